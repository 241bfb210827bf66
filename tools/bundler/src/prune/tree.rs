//! The bundle as a tree of parts that can each be kept or dropped, with the names that they declare.

use super::generated::Generated;
use super::mentions::Mentions;
use crate::Unit;
use crate::imports::{self, Import};
use crate::tokens::{Token, body_of, tokens_of};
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
    /// An item of a trait or impl. It has a name if it can be dropped by itself.
    Member {
        name: Option<&'a str>,
        arguments: Option<usize>,
    },
    Enum {
        variants: Vec<String>,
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
    /// `parsed` holds each unit, and then the solution's glue.
    pub fn build(
        units: &'a [Unit],
        home: &'a str,
        parsed: &'a [(Vec<Token<'a>>, syn::File)],
    ) -> Self {
        let mut tree = Self::default();
        tree.add_crate_module(ROOT, 0, "", &[]);
        let home = tree.add_crate_module(ROOT, 0, home, &[]);
        for (index, (tokens, file)) in parsed.iter().enumerate() {
            let library = units.get(index).filter(|_| index > 0);
            let root = library
                .map_or(ROOT, |unit| tree.add_crate_module(home, index, &unit.krate.name, tokens));
            tree.roots.push(root);
            tree.add_items(root, &file.items, tokens, false);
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

    fn add_items(
        &mut self,
        module: Id,
        items: &[syn::Item],
        tokens: &'a [Token<'a>],
        under_cfg: bool,
    ) {
        use syn::Item;
        let is_library = self.nodes[module].unit > 0;
        for item in items {
            let own = tokens_of(item, tokens);
            let (header, body) = (&own[..own.len().saturating_sub(1)], body_of(own));
            let (types, values) = (Some(Namespace::Type), Some(Namespace::Value));
            let (kind, ident, namespace) = match item {
                Item::Mod(item) => (Kind::Module, Some(&item.ident), types),
                Item::Use(_) => (Kind::Use, None, None),
                Item::Trait(item) if is_library => (Kind::Trait, Some(&item.ident), types),
                Item::Trait(item) => (Kind::Named, Some(&item.ident), types),
                Item::Impl(_) if is_library => (Kind::Impl, None, None),
                Item::Enum(item) => {
                    let variants =
                        item.variants.iter().map(|variant| variant.ident.to_string()).collect();
                    (Kind::Enum { variants }, Some(&item.ident), types)
                }
                Item::Type(item) => (Kind::Alias, Some(&item.ident), types),
                Item::Struct(item) => (Kind::Named, Some(&item.ident), types),
                Item::Union(item) => (Kind::Named, Some(&item.ident), types),
                Item::Fn(item) => (Kind::Named, Some(&item.sig.ident), values),
                Item::Const(item) if item.ident != "_" => (Kind::Named, Some(&item.ident), values),
                Item::Static(item) => (Kind::Named, Some(&item.ident), values),
                Item::Macro(syn::ItemMacro { ident: Some(ident), .. }) => {
                    (Kind::Macro, Some(ident), None)
                }
                Item::Macro(_) => (Kind::MacroCall(Generated::default()), None, None),
                _ => (Kind::Unnamed, None, None),
            };
            let mentions = match kind {
                Kind::Module => Mentions::default(),
                Kind::Use if is_library => Mentions::default(),
                Kind::Trait | Kind::Impl => Mentions::of(header, under_cfg),
                _ => Mentions::of(own, under_cfg),
            };
            let name = ident.map_or("", |ident| name_of(ident, own));
            let id = self.add(module, kind, name, own, mentions);
            if namespace.is_some() {
                self.declare(module, name, id, namespace);
            }

            match item {
                Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
                    let inner = body.iter().filter(|token| token.is_inner_attribute());
                    let has_cfg =
                        header.iter().chain(inner).any(|token| token.attribute() == "cfg");
                    self.add_items(id, items, body, under_cfg || has_cfg);
                }
                Item::Use(_) if is_library => {
                    let imports = (0..own.len()).find_map(|index| imports::parse(own, index));
                    imports
                        .into_iter()
                        .flat_map(|(imports, _)| imports)
                        .for_each(|import| self.add_import(id, import));
                }
                Item::Struct(item) if !matches!(item.fields, syn::Fields::Named(_)) => {
                    self.declare(module, name, id, values)
                }
                Item::Trait(item) if is_library => {
                    item.items.iter().for_each(|member| self.add_trait_member(id, member, body))
                }
                Item::Impl(item) if is_library => {
                    item.items.iter().for_each(|member| self.add_impl_member(id, member, body))
                }
                Item::Macro(_) if !name.is_empty() => {
                    self.macros.entry((self.nodes[id].unit, name)).or_default().push(id);
                    if own.iter().any(|token| token.attribute() == "macro_export") {
                        self.declare(ROOT, name, id, Some(Namespace::Macro));
                    }
                }
                _ => {}
            }
        }
    }

    fn add_trait_member(&mut self, owner: Id, member: &syn::TraitItem, body: &'a [Token<'a>]) {
        let (ident, signature, is_provided) = match member {
            syn::TraitItem::Fn(item) => {
                (Some(&item.sig.ident), Some(&item.sig), item.default.is_some())
            }
            syn::TraitItem::Const(item) => (Some(&item.ident), None, item.default.is_some()),
            _ => (None, None, false),
        };
        self.add_member(owner, tokens_of(member, body), ident, signature, is_provided);
    }

    fn add_impl_member(&mut self, owner: Id, member: &syn::ImplItem, body: &'a [Token<'a>]) {
        let (ident, signature) = match member {
            syn::ImplItem::Fn(item) => (Some(&item.sig.ident), Some(&item.sig)),
            syn::ImplItem::Const(item) => (Some(&item.ident), None),
            _ => (None, None),
        };
        self.add_member(owner, tokens_of(member, body), ident, signature, ident.is_some());
    }

    fn add_member(
        &mut self,
        owner: Id,
        own: &'a [Token<'a>],
        ident: Option<&syn::Ident>,
        signature: Option<&syn::Signature>,
        is_optional: bool,
    ) {
        let name = ident.map_or("", |ident| name_of(ident, own));
        let arguments = signature.filter(|s| s.receiver().is_some()).map(|s| s.inputs.len() - 1);
        let kind = Kind::Member { name: is_optional.then_some(name), arguments };
        self.add(owner, kind, name, own, Mentions::of(own, true));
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
            let named =
                self.macros.iter().filter(|((owner, known), _)| *owner == unit && *known == name);
            named.flat_map(|(_, ids)| ids).filter_map(rules).collect()
        });
        generated.names.iter().for_each(|name| self.declare(module, name, id, None));
        self.nodes[id].is_public = true;
        self.nodes[id].kind = Kind::MacroCall(generated);
    }

    fn declare(&mut self, module: Id, name: &'a str, id: Id, namespace: Option<Namespace>) {
        self.names.entry((module, name)).or_default().push((id, namespace));
    }
}

fn name_of<'a>(ident: &syn::Ident, item: &[Token<'a>]) -> &'a str {
    tokens_of(ident, item).first().map_or("", Token::name)
}
