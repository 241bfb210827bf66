//! Reads the header of an impl, to learn what the impl cannot apply without.

use crate::names::{
    Header, Id, Mentions, Namespace, NodeKind, Resolver, rest_of_path, split_generics, standard,
    words,
};
use crate::syntax::tokens::{
    self, Token, find, is_macro_call, spelled, text_at, text_before, walk,
};

const MAX_ALIASES: usize = 4;

/// What one name in a header may mean in the bundle.
pub enum Targets {
    OneOf(Vec<Id>),
    /// One of these, or something from outside.
    Perhaps(Vec<Id>),
    /// Only the compiler can tell.
    Anything,
}

impl Targets {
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

pub struct Reader<'r, 'a> {
    resolver: &'r Resolver<'a>,
    module: Id,
    parameters: Vec<&'a str>,
    /// How many aliases have been followed.
    depth: usize,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(resolver: &'r Resolver<'a>, module: Id) -> Self {
        Self { resolver, module, parameters: Vec::new(), depth: 0 }
    }

    pub fn header(&self, header: &Header<'a>) -> Vec<Targets> {
        let reader = Self { parameters: parameters(header.generics), ..*self };
        let (mut names, own) = (reader.names(header.trait_), reader.names(header.self_type));
        // rustc infers the arguments of a trait from its only impl for a type. Without that impl, a
        // method call or an index would go on to another type in silence, where an operator is an error.
        let is_index: bool = matches!(own[..], [Targets::OneOf(_), ..])
            && words(header.trait_).iter().any(|word| word.starts_with("Index"));
        if names.len() > 1 && (is_index || matches!(names[0], Targets::OneOf(_))) {
            let key = |it: &Header| {
                let without_arguments = it.trait_.split(|t| t.text == "<").next();
                (without_arguments.map(spelled), spelled(it.self_type))
            };
            let siblings = self.resolver.tree.nodes[self.module].children.iter();
            let impls = siblings.filter_map(|&id| self.resolver.tree.nodes[id].impl_header());
            if impls.filter(|other| key(other) == key(header)).count() < 2 {
                names.truncate(1);
            }
        }
        names.extend(own);
        names
    }

    /// The types that a macro could put into a header from its arguments.
    pub fn arguments(&self, arguments: &[Token<'a>]) -> Vec<Targets> {
        let computed = find(arguments, |list, index| {
            let ends_projection = list[index].text == ">"
                && text_at(list, index + 1) == "::"
                && list[..index].iter().any(|token| token.text == "as");
            ends_projection || is_macro_call(list, index)
        });
        let paths = Mentions::of(arguments).paths;
        let names = paths.iter().map(|it| self.name(&it.path, false).unwrap_or(Targets::Anything));
        computed.iter().map(|_| Targets::Anything).chain(names).collect()
    }

    pub fn names(&self, tokens: &[Token<'a>]) -> Vec<Targets> {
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
        let names = paths
            .map(|path| self.name(&path, bindings.contains(&path[0])).unwrap_or(Targets::Anything));
        names.chain(is_computed.then_some(Targets::Anything)).collect()
    }

    fn name(&self, path: &[&'a str], is_binding: bool) -> Option<Targets> {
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
                NodeKind::Module => is_certain = false,
                NodeKind::Alias if self.depth < MAX_ALIASES => {
                    let keyword = node.tokens.iter().position(|token| token.text == "type")?;
                    let (generics, rest) = split_generics(node.tokens.get(keyword + 2..)?);
                    let (parameters, depth) = (words(generics), self.depth + 1);
                    let reader = Self { module: node.module, parameters, depth, ..*self };
                    let inner = reader.names(rest.get(1..rest.len().checked_sub(1)?)?);
                    let sure = inner.iter().find_map(Targets::certain);
                    is_certain &= sure.is_some();
                    candidates.extend(sure.or_else(|| Targets::all(&inner))?);
                }
                NodeKind::Alias => return None,
                NodeKind::MacroCall if node.hidden.declares_aliases => return None,
                // That a macro declares a name is a guess.
                NodeKind::MacroCall => {
                    is_certain &= !meaning.may_be_foreign && !is_constant();
                    candidates.push(target);
                }
                _ => candidates.push(target),
            }
        }
        let is_certain = is_certain && !candidates.is_empty();
        Some(if is_certain { Targets::OneOf(candidates) } else { Targets::Perhaps(candidates) })
    }
}

/// The names that generics declare, and a few of those in their bounds.
fn parameters<'a>(generics: &[Token<'a>]) -> Vec<&'a str> {
    let declared =
        find(generics, |list, index| !matches!(text_before(list, index), ":" | "::" | "+" | "="));
    declared.into_iter().map(Token::name).collect()
}
