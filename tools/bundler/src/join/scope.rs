//! The names that cargo gives a crate, and those that a module has of its own, which hide them.

use super::exports::{self, Exports};
use crate::assembly::{Assembly, Lexed, Place};
use crate::crates::CrateId;
use crate::names::{Calls, Expansion, NAMESPACES, Namespace, Resolver, standard};
use crate::syntax::imports::{self, Import, extern_crate};
use crate::syntax::tokens::{Kind, Token, find, text_at, text_before};
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub owner: CrateId,
    pub body: &'a [Token<'a>],
    /// The top of a crate has none.
    pub braces: Option<&'a Token<'a>>,
}

impl<'a> Module<'a> {
    /// The module inside this one whose braces are at `index`.
    pub fn inner(self, tokens: &'a [Token<'a>], index: usize) -> Option<Self> {
        let braces = &tokens[index];
        (braces.kind == Kind::Braces && text_at(tokens, index.wrapping_sub(2)) == "mod")
            .then_some(Self { owner: self.owner, body: &braces.children, braces: Some(braces) })
    }

    /// Functions and variables do not count: they live in another namespace than crates do.
    pub fn declares_type(self, name: &str) -> bool {
        (0..self.body.len()).any(|index| match self.body[index].text {
            "mod" | "struct" | "enum" | "union" | "trait" | "type" => {
                text_at(self.body, index + 1) == name
            }
            _ => extern_crate(self.body, index).is_some_and(|(_, _, alias)| alias == name),
        })
    }
}

pub struct Scopes<'a> {
    pub assembly: &'a Assembly<'a>,
    pub calls: &'a Calls<'a>,
    pub exports: Exports<'a>,
    /// The crates that each crate can name anywhere, if the name has to change in a paste.
    pub crates: HashMap<(CrateId, &'a str), CrateId>,
    /// The names that a library gives to std's crates. `extern crate` does that only at a crate's top.
    pub std_crates: HashSet<(CrateId, &'a str)>,
    /// The names of crates that a module or an import in some crate also has, with that crate.
    namesakes: HashSet<(CrateId, &'a str)>,
    /// The names of crates that each crate passes to a macro which may start a path with them.
    pub passed: BTreeSet<(CrateId, &'a str)>,
    resolver: &'a dyn Fn() -> &'a Resolver<'a>,
}

impl<'a> Scopes<'a> {
    pub fn new(
        assembly: &'a Assembly<'a>,
        lexed: &'a Lexed<'a>,
        calls: &'a Calls<'a>,
        resolver: &'a dyn Fn() -> &'a Resolver<'a>,
    ) -> Self {
        let (mut crates, mut std_crates) = (HashMap::new(), HashSet::new());
        for (&id, tokens) in lexed {
            for (name, &other) in &assembly.krate(id).dependencies {
                let is_renamed = name != assembly.krate(other).library_name();
                if lexed.contains_key(&other)
                    || (is_renamed && assembly.left_to_judge.contains(&other))
                {
                    crates.insert((id, name.as_str()), other);
                }
            }
            for (_, name, alias) in (0..tokens.len()).filter_map(|i| extern_crate(tokens, i)) {
                let is_itself = name == "self" && id != CrateId::Solution;
                let other = crates.get(&(id, name)).copied().or(is_itself.then_some(id));
                crates.extend(other.map(|other| ((id, alias), other)));
                let is_new =
                    matches!(name, "std" | "core" | "alloc") && !matches!(alias, "std" | "core");
                std_crates.extend((is_new && id != CrateId::Solution).then_some((id, alias)));
            }
        }
        let names: BTreeSet<&str> =
            crates.keys().chain(&std_crates).map(|&(_, name)| name).collect();
        let mut namesakes: HashSet<(CrateId, &str)> = HashSet::new();
        for (&id, tokens) in lexed {
            let modules = find(tokens, |list, index| text_before(list, index) == "mod");
            let imports: Vec<Import> = imports::at_any_depth(tokens);
            for &name in &names {
                let hides = |import: &Import| brings(import, name) && import.path()[0] != name;
                if modules.iter().any(|module| module.text == name) || imports.iter().any(hides) {
                    namesakes.insert((id, name));
                }
            }
        }
        let (exports, passed) = (exports::find_all(assembly, calls), BTreeSet::new());
        let mut scopes =
            Self { assembly, calls, exports, crates, std_crates, namesakes, passed, resolver };
        for &call @ (id, _) in calls.made.keys() {
            let names = scopes.passed_at(call, true);
            scopes.passed.extend(names.into_iter().map(|name| (id, name)));
        }
        scopes
    }

    /// The crates among a call's arguments that an import beside the call may not serve.
    pub fn passed_at(&self, place: Place, counts_paths: bool) -> Vec<&'a str> {
        let Some((_, expansion)) = self.calls.made.get(&place) else { return Vec::new() };
        let is_crate = |list: &[Token<'a>], index: usize| {
            self.crates.contains_key(&(place.0, list[index].text))
                && !matches!(text_before(list, index), "::" | ".")
                && match text_at(list, index + 1) {
                    "." | ":" | "!" => false,
                    "::" => counts_paths && self.writes_module(expansion),
                    _ => self.calls.writes(expansion, starts_path),
                }
        };
        let names = expansion.arguments.iter().flat_map(|group| find(&group.children, is_crate));
        names.map(|name| name.text).collect()
    }

    pub fn writes_module(&self, expansion: &Expansion) -> bool {
        self.calls.writes(expansion, |list, index| list[index].text == "mod")
    }

    /// Where a crate is in a paste.
    pub fn path(&self, id: CrateId) -> String {
        let krate = self.assembly.krate(id);
        match id {
            CrateId::Solution => "crate".to_owned(),
            _ if self.assembly.left_to_judge.contains(&id) => format!("::{}", krate.library_name()),
            _ => format!("crate::{}::{}", self.assembly.home, krate.name),
        }
    }

    /// Whether a module declares or imports a type or module by a name, or imports a macro by it.
    pub fn has(&self, module: Module<'a>, name: &'a str, namespace: Namespace) -> bool {
        let is_type: bool = namespace == Namespace::Type;
        let all: Vec<Import> = imports::all_in(module.body).collect();
        let is_named: bool = all.iter().any(|import| import.binding() == Some(name));
        // What std has at its top are modules and macros.
        let is_plain = |import: &Import| match import.path()[..] {
            ["std" | "core" | "alloc"] => is_type && brings(import, name),
            [_] | ["std" | "core" | "alloc", _] => import.binding() == Some(name),
            _ => false,
        };
        if (is_type && module.declares_type(name)) || all.iter().any(is_plain) {
            return true;
        }
        let has_namesake = || self.namesakes.iter().any(|(_, other)| *other == name);
        let may_come_by_glob = || is_type && all.iter().any(Import::is_glob) && has_namesake();
        if !is_named && !may_come_by_glob() {
            return false;
        }
        let resolver: &Resolver = (self.resolver)();
        let Some(id) = resolver.tree.module_at(module.owner, module.braces) else {
            return is_named;
        };
        let meaning = resolver.name(id, name, namespace);
        let mut way = meaning.via.iter().filter_map(|&id| resolver.tree.nodes[id].import());
        !meaning.is_guessed && (!meaning.targets.is_empty() || way.any(is_plain))
    }

    /// Whether a crate's name may mean something else in some module of either of two crates.
    pub fn may_be_hidden(&self, crates: [CrateId; 2], name: &str) -> bool {
        crates.iter().any(|&id| self.namesakes.contains(&(id, name)))
    }

    /// Whether a path leads to the same item from the tops of two crates, as after a `use library::*`.
    pub fn have_same_item(&self, crates: [CrateId; 2], path: &[&'a str]) -> bool {
        let resolver: &Resolver = (self.resolver)();
        let [one, other] = crates.map(|id| {
            let top = resolver.tree.roots.get(&id)?;
            Some(NAMESPACES.map(|namespace| resolver.path(*top, path, namespace).targets))
        });
        one == other && one.iter().flatten().any(|targets| !targets.is_empty())
    }

    /// Whether a crate has a macro at its top, of its own or passed on from another.
    pub fn offers_macro(&self, id: CrateId, name: &'a str) -> bool {
        let resolver: &Resolver = (self.resolver)();
        let Some(&top) = resolver.tree.roots.get(&id) else { return false };
        !resolver.public_name(top, name, Namespace::Macro).targets.is_empty()
    }
}

fn brings(import: &Import, name: &str) -> bool {
    let opens_std = || import.is_glob() && matches!(import.path()[..], ["std" | "core" | "alloc"]);
    import.binding() == Some(name) || (opens_std() && standard::is_module(name))
}

fn starts_path(tokens: &[Token], index: usize) -> bool {
    tokens[index].kind == Kind::Variable
        && (text_at(tokens, index + 1) == "::"
            || matches!(text_before(tokens, index), "use" | "crate" | "::"))
}
