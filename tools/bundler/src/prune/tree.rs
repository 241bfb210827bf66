//! The bundle as a tree of parts that can each be kept or dropped, with the names that they declare.

use super::generated::Generated;
use super::mentions::Mentions;
use crate::Unit;
use crate::imports::{self, Import};
use crate::items::{Item, items};
use crate::tokens::{self, Token};
use std::collections::HashMap;

pub type Id = usize;
/// The top of the bundle, which is the solution's top level.
pub const ROOT: Id = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

/// A node, and the namespace of its name. No namespace means any.
pub type Declaration = (Id, Option<Namespace>);

pub enum Kind<'a> {
    Module,
    /// A whole `use` declaration. Its children are its imports.
    Use,
    Import(Import<'a>),
    Trait,
    Impl,
    /// An item of a trait or impl. It is optional if it can be dropped by itself.
    Member {
        is_optional: bool,
        arguments: Option<usize>,
    },
    Enum {
        variants: Vec<&'a str>,
    },
    Alias,
    Named,
    Macro,
    MacroCall(Generated<'a, 'a>),
    /// Anything else: it lives with its module.
    Unnamed,
}

pub struct Node<'a> {
    pub kind: Kind<'a>,
    pub name: &'a str,
    pub unit: usize,
    pub parent: Id,
    /// The module whose names the node sees. For a module, the one that holds it.
    pub module: Id,
    pub is_public: bool,
    pub tokens: &'a [Token<'a>],
    pub mentions: Mentions<'a>,
    pub children: Vec<Id>,
}

#[derive(Default)]
pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The top module of each unit.
    pub roots: Vec<Id>,
    /// What each module declares or imports by name.
    pub names: HashMap<(Id, &'a str), Vec<Declaration>>,
    pub globs: HashMap<Id, Vec<Id>>,
    /// `macro_rules!` by unit and name. Where in the unit they are in scope is not tracked.
    pub macros: HashMap<(usize, &'a str), Vec<Id>>,
}

impl<'a> Tree<'a> {
    /// `lexed` holds each unit, and then the solution's glue.
    pub fn build(units: &'a [Unit], home: &'a str, lexed: &'a [Vec<Token<'a>>]) -> Self {
        let mut tree = Self::default();
        tree.add_crate_module(ROOT, 0, "", &[]);
        let home = tree.add_crate_module(ROOT, 0, home, &[]);
        for (index, tokens) in lexed.iter().enumerate() {
            let library = units.get(index).filter(|_| index > 0);
            let root = library
                .map_or(ROOT, |unit| tree.add_crate_module(home, index, &unit.krate.name, tokens));
            tree.roots.push(root);
            items(tokens).for_each(|item| tree.add_item(root, item, false));
        }
        (0..tree.nodes.len()).for_each(|id| tree.declare_generated(id));
        tree
    }

    fn add_crate_module(
        &mut self,
        parent: Id,
        unit: usize,
        name: &'a str,
        tokens: &'a [Token<'a>],
    ) -> Id {
        let (kind, mentions, children) = (Kind::Module, Mentions::default(), Vec::new());
        self.nodes.push(Node {
            kind,
            name,
            unit,
            parent,
            module: parent,
            is_public: true,
            tokens,
            mentions,
            children,
        });
        let id = self.nodes.len() - 1;
        if id != ROOT {
            self.declare(parent, name, id, Some(Namespace::Type));
        }
        id
    }

    fn add_item(&mut self, module: Id, item: Item<'a, 'a>, under_cfg: bool) {
        // All of the solution lives, so only a library's items are taken apart.
        let is_library = self.nodes[module].unit > 0;
        let (kind, namespaces) = classify(item, is_library);
        let mentions = match kind {
            Kind::Module => Mentions::default(),
            Kind::Use if is_library => Mentions::default(),
            Kind::Trait | Kind::Impl => Mentions::of(item.header(), under_cfg),
            _ => Mentions::of(item.tokens, under_cfg),
        };
        let id = self.add(module, kind, item.name(), item.tokens, mentions);
        namespaces
            .iter()
            .for_each(|&namespace| self.declare(module, item.name(), id, Some(namespace)));

        match self.nodes[id].kind {
            Kind::Module => {
                let under_cfg = under_cfg || item.has_attribute("cfg");
                items(item.body()).for_each(|inner| self.add_item(id, inner, under_cfg));
            }
            Kind::Use if is_library => {
                let parsed =
                    (0..item.tokens.len()).find_map(|index| imports::parse(item.tokens, index));
                parsed
                    .into_iter()
                    .flat_map(|(imports, _)| imports)
                    .for_each(|import| self.add_import(id, import));
            }
            Kind::Trait | Kind::Impl => {
                items(item.body()).for_each(|member| self.add_member(id, member))
            }
            Kind::Macro => {
                self.macros.entry((self.nodes[id].unit, item.name())).or_default().push(id);
                if item.has_attribute("macro_export") {
                    self.declare(ROOT, item.name(), id, Some(Namespace::Macro));
                }
            }
            _ => {}
        }
    }

    fn add_member(&mut self, owner: Id, member: Item<'a, 'a>) {
        let is_optional = match member.keyword {
            "fn" => member.tokens.last().is_some_and(|last| last.text != ";"),
            keyword => keyword == "const" && member.tokens.iter().any(|token| token.text == "="),
        };
        let kind = Kind::Member { is_optional, arguments: method_arguments(member) };
        self.add(owner, kind, member.name(), member.tokens, Mentions::of(member.tokens, true));
    }

    fn add(
        &mut self,
        parent: Id,
        kind: Kind<'a>,
        name: &'a str,
        tokens: &'a [Token<'a>],
        mentions: Mentions<'a>,
    ) -> Id {
        let Node { unit, module, .. } = self.nodes[parent];
        let module = if matches!(self.nodes[parent].kind, Kind::Module) { parent } else { module };
        let is_public =
            tokens.iter().any(|token| token.text == "pub" || token.attribute() == "macro_export");
        let (id, inner_imports) = (self.nodes.len(), mentions.imports.clone());
        self.nodes.push(Node {
            kind,
            name,
            unit,
            parent,
            module,
            is_public,
            tokens,
            mentions,
            children: Vec::new(),
        });
        self.nodes[parent].children.push(id);
        // An import inside a function counts for the whole module, which can only keep more.
        inner_imports.into_iter().for_each(|import| self.add_import(id, import));
        id
    }

    fn add_import(&mut self, parent: Id, import: Import<'a>) {
        let Node { unit, module, is_public, .. } = self.nodes[parent];
        let (id, binding) = (self.nodes.len(), import.binding());
        let is_in_use = matches!(self.nodes[parent].kind, Kind::Use);
        self.nodes.push(Node {
            kind: Kind::Import(import),
            name: binding.unwrap_or_default(),
            unit,
            // One inside an item must not keep that item alive.
            parent: if is_in_use { parent } else { module },
            module,
            is_public: is_public && is_in_use,
            tokens: &[],
            mentions: Mentions::default(),
            children: Vec::new(),
        });
        if is_in_use {
            self.nodes[parent].children.push(id);
        }
        match binding {
            Some(name) => self.declare(module, name, id, None),
            None => self.globs.entry(module).or_default().push(id),
        }
    }

    fn declare_generated(&mut self, id: Id) {
        let Node { kind: Kind::MacroCall(_), unit, module, tokens, .. } = self.nodes[id] else {
            return;
        };
        let rules = |id: &Id| {
            self.nodes[*id].tokens.iter().rfind(|t| t.is_group()).map(|t| t.children.as_slice())
        };
        let generated = Generated::by(tokens, &|name| {
            self.macros.get(&(unit, name)).into_iter().flatten().filter_map(rules).collect()
        });
        generated.names.iter().for_each(|name| self.declare(module, name, id, None));
        self.nodes[id].is_public = true;
        self.nodes[id].kind = Kind::MacroCall(generated);
    }

    fn declare(&mut self, module: Id, name: &'a str, id: Id, namespace: Option<Namespace>) {
        self.names.entry((module, name)).or_default().push((id, namespace));
    }
}

fn classify<'a>(item: Item<'a, 'a>, is_library: bool) -> (Kind<'a>, &'static [Namespace]) {
    use Namespace::{Type, Value};
    let is_call =
        matches!(tokens::text_at(item.after_keyword, 0), "!" | "::") || item.keyword == "::";
    match item.keyword {
        "mod" => (Kind::Module, &[Type]),
        "use" => (Kind::Use, &[]),
        "trait" if is_library => (Kind::Trait, &[Type]),
        "impl" if is_library => (Kind::Impl, &[]),
        "impl" => (Kind::Unnamed, &[]),
        "enum" => (Kind::Enum { variants: item.body().iter().map(Token::name).collect() }, &[Type]),
        "type" => (Kind::Alias, &[Type]),
        "struct" if item.tokens.last().is_some_and(|last| last.text == ";") => {
            (Kind::Named, &[Type, Value])
        }
        "struct" | "union" | "trait" => (Kind::Named, &[Type]),
        "fn" | "const" | "static" if item.name() != "_" => (Kind::Named, &[Value]),
        "macro_rules" => (Kind::Macro, &[]),
        _ if is_call => (Kind::MacroCall(Generated::default()), &[]),
        _ => (Kind::Unnamed, &[]),
    }
}

/// How many arguments a method takes after `self`. Each has one `:`, and `self: Box<Self>` has one too.
fn method_arguments(member: Item) -> Option<usize> {
    let is_method = |token: &&Token| token.children.iter().take(4).any(|word| word.text == "self");
    let parameters = &member
        .after_keyword
        .iter()
        .find(is_method)
        .filter(|token| token.kind == tokens::Kind::Parens)?
        .children;
    let is_argument = |&index: &usize| {
        parameters[index].text == ":" && tokens::text_before(parameters, index) != "self"
    };
    Some((0..parameters.len()).filter(is_argument).count())
}
