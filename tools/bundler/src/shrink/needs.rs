//! Reads the header of an impl, to learn what the impl cannot apply without.

use crate::names::header::{Header, split_generics};
use crate::names::mentions::{Mentions, rest_of_path, words};
use crate::names::resolve::Resolver;
use crate::names::standard;
use crate::names::tree::{Id, Kind, Namespace};
use crate::syntax::tokens::{self, Token, is_macro_call, spelled, text_at, text_before, walk};

const MAX_ALIASES: usize = 4;

/// What one name in a header may mean in the bundle.
pub enum Named {
    OneOf(Vec<Id>),
    /// One of these, or something from outside.
    Perhaps(Vec<Id>),
    /// Only the compiler can tell.
    Anything,
}

impl Named {
    pub fn certain(&self) -> Option<Vec<Id>> {
        if let Self::OneOf(ids) = self { Some(ids.clone()) } else { None }
    }

    /// All that some names may mean, if that is known.
    pub fn all(names: &[Self]) -> Option<Vec<Id>> {
        let each = names.iter().map(|named| match named {
            Self::OneOf(ids) | Self::Perhaps(ids) => Some(&ids[..]),
            Self::Anything => None,
        });
        Some(each.collect::<Option<Vec<&[Id]>>>()?.concat())
    }
}

pub fn names_in(header: &Header, resolver: &Resolver, module: Id) -> Vec<Named> {
    let reader =
        Reader { parameters: parameters(header.generics), ..Reader::new(resolver, module) };
    let (mut names, own) = (reader.names(header.trait_), reader.names(header.self_type));
    // rustc infers the arguments of a trait from its only impl for a type. Without that impl, a
    // method call or an index would go on to another type in silence, where an operator is an error.
    let is_index: bool = matches!(own[..], [Named::OneOf(_), ..])
        && words(header.trait_).iter().any(|word| word.starts_with("Index"));
    if names.len() > 1 && (is_index || matches!(names[0], Named::OneOf(_))) {
        let key = |it: &Header| {
            [it.trait_.split(|t| t.text == "<").next().unwrap_or_default(), it.self_type]
                .map(spelled)
        };
        let siblings = resolver.tree.nodes[module].children.iter();
        let impls = siblings.filter_map(|&id| resolver.tree.nodes[id].impl_header());
        if impls.filter(|other| key(other) == key(header)).count() < 2 {
            names.truncate(1);
        }
    }
    names.extend(own);
    names
}

/// The trait that an impl is of, if that has to be one of the bundle's.
pub fn trait_of(header: &Header, resolver: &Resolver, module: Id) -> Option<Vec<Id>> {
    Reader::new(resolver, module).names(header.trait_).first()?.certain()
}

/// The types that a macro could put into a header from its arguments.
pub fn types_in(arguments: &[Token], resolver: &Resolver, module: Id) -> Vec<Named> {
    let reader = Reader::new(resolver, module);
    let mut names: Vec<Named> = Vec::new();
    walk(arguments, &mut |list, index| {
        let ends_projection = list[index].text == ">"
            && text_at(list, index + 1) == "::"
            && list[..index].iter().any(|token| token.text == "as");
        names.extend((ends_projection || is_macro_call(list, index)).then_some(Named::Anything));
    });
    let paths = Mentions::of(arguments).paths;
    names.extend(
        paths.iter().map(|mention| reader.name(&mention.path, false).unwrap_or(Named::Anything)),
    );
    names
}

struct Reader<'r, 'a> {
    resolver: &'r Resolver<'a>,
    module: Id,
    parameters: Vec<&'a str>,
    /// How many aliases have been followed.
    depth: usize,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(resolver: &'r Resolver<'a>, module: Id) -> Self {
        Self { resolver, module, parameters: Vec::new(), depth: 0 }
    }

    fn names(&self, tokens: &[Token<'a>]) -> Vec<Named> {
        let (mut is_computed, mut bindings) = (false, Vec::new());
        walk(tokens, &mut |list, index| {
            is_computed |= match list[index].text {
                // `<A as B>::C` and `[u8; A::LENGTH]` may be types that have no need of `A`.
                "as" | "!" => true,
                ";" => list[index..].iter().any(|token| token.text == "::"),
                "::" => text_at(list, index + 1).starts_with('$'),
                _ => list[index].kind == tokens::Kind::Braces,
            };
            bindings.extend((list[index].text == "=").then(|| text_before(list, index)));
        });
        // Of such a type, only the outermost name is sure.
        let outermost = rest_of_path(tokens, 0).0 + 1;
        let sure = match text_at(tokens, outermost) {
            _ if !is_computed => tokens,
            "<" if tokens[0].kind == tokens::Kind::Word => &tokens[..outermost],
            _ => &[],
        };
        let paths = Mentions::of(sure).paths.into_iter().map(|mention| mention.path);
        let paths = paths.filter(|path| !self.parameters.contains(&path[0]));
        let names = paths.map(|path| self.name(&path, bindings.contains(&path[0])));
        names
            .map(|named| named.unwrap_or(Named::Anything))
            .chain(is_computed.then_some(Named::Anything))
            .collect()
    }

    fn name(&self, path: &[&'a str], is_binding: bool) -> Option<Named> {
        let meaning = self.resolver.path(self.module, path, Namespace::Type);
        // Where the bundle has a namesake, either may be meant.
        let is_in_prelude: bool = standard::is_in_prelude(path[0]);
        let is_constant = || {
            let values = self.resolver.path(self.module, path, Namespace::Value).targets;
            values.iter().any(|value| !meaning.targets.contains(value))
        };
        let mut is_certain =
            !(meaning.is_foreign || meaning.is_guessed || is_in_prelude || is_binding);
        let mut candidates = Vec::new();
        for &target in &meaning.targets {
            let node = &self.resolver.tree.nodes[target];
            match node.kind {
                Kind::Module => is_certain = false,
                Kind::Alias if self.depth < MAX_ALIASES => {
                    let keyword = node.tokens.iter().position(|token| token.text == "type")?;
                    let (generics, rest) = split_generics(node.tokens.get(keyword + 2..)?);
                    let (parameters, depth) = (words(generics), self.depth + 1);
                    let reader =
                        Self { parameters, depth, ..Self::new(self.resolver, node.module) };
                    let inner = reader.names(rest.get(1..rest.len().checked_sub(1)?)?);
                    let sure = inner.iter().find_map(Named::certain);
                    is_certain &= sure.is_some();
                    candidates.extend(sure.or_else(|| Named::all(&inner))?);
                }
                Kind::Alias => return None,
                Kind::MacroCall if node.hidden.declares_aliases => return None,
                // That a macro declares a name is a guess.
                Kind::MacroCall => {
                    is_certain &= !meaning.may_be_foreign && !is_constant();
                    candidates.push(target);
                }
                _ => candidates.push(target),
            }
        }
        let is_certain = is_certain && !candidates.is_empty();
        Some(if is_certain { Named::OneOf(candidates) } else { Named::Perhaps(candidates) })
    }
}

/// The names that generics declare, and a few of those in their bounds.
fn parameters<'a>(generics: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    walk(generics, &mut |list, index| {
        let is_declared = !matches!(text_before(list, index), ":" | "::" | "+" | "=");
        names.extend(is_declared.then(|| list[index].name()));
    });
    names
}
