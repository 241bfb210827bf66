//! What a path means. Where it could mean several things, it means them all.

use super::tree::{Id, Kind, Namespace, Node, ROOT, Tree};
use std::cell::RefCell;
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Meaning<'a> {
    pub targets: Vec<Id>,
    /// The modules and imports on the way.
    pub via: Vec<Id>,
    /// The segments after a type, trait or unknown name, such as `new` in `Self::new`.
    pub members: Vec<&'a str>,
    /// Whether it may lead out of the bundle: to std, or to a local name.
    pub is_foreign: bool,
}

impl Meaning<'_> {
    fn is_found(&self) -> bool {
        self.is_foreign || !self.targets.is_empty()
    }

    fn absorb(&mut self, other: Self) {
        self.targets.extend(other.targets);
        self.via.extend(other.via);
        self.members.extend(other.members);
        self.is_foreign |= other.is_foreign;
    }

    fn without_repeats(mut self) -> Self {
        for ids in [&mut self.targets, &mut self.via] {
            ids.sort_unstable();
            ids.dedup();
        }
        self.members.sort_unstable();
        self.members.dedup();
        self
    }
}

pub struct Resolver<'a> {
    pub tree: &'a Tree<'a>,
    /// The modules and enums that each glob opens.
    opened: HashMap<Id, Vec<Id>>,
    /// Each import is followed once. Meanwhile it means nothing, so that cycles end.
    followed: RefCell<HashMap<(Id, Namespace), Meaning<'a>>>,
}

/// One name on its way through the globs.
struct Lookup<'a> {
    name: &'a str,
    namespace: Namespace,
    /// What each module gave, by whether its private names were visible. Modules that open one another
    /// would otherwise be searched along every route between them.
    searched: HashMap<(Id, bool), Meaning<'a>>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let mut resolver = Self { tree, opened: HashMap::new(), followed: RefCell::default() };
        // One glob's path may start at a name that another glob brings in.
        loop {
            let open = |&glob: &Id| (glob, resolver.import(glob, Namespace::Type).targets);
            let opened: HashMap<Id, Vec<Id>> = tree.globs.values().flatten().map(open).collect();
            if opened == resolver.opened {
                return resolver;
            }
            resolver = Self { tree, opened, followed: RefCell::default() };
        }
    }

    pub fn import(&self, id: Id, namespace: Namespace) -> Meaning<'a> {
        let Node { kind: Kind::Import(import), module, .. } = &self.tree.nodes[id] else {
            return Meaning::default();
        };
        if let Some(known) = self.followed.borrow().get(&(id, namespace)) {
            return known.clone();
        }
        self.followed.borrow_mut().insert((id, namespace), Meaning::default());
        let meaning = self.path(*module, &import.path(), namespace).without_repeats();
        self.followed.borrow_mut().insert((id, namespace), meaning.clone());
        meaning
    }

    pub fn path(&self, module: Id, path: &[&'a str], namespace: Namespace) -> Meaning<'a> {
        let nodes = &self.tree.nodes;
        let mut meaning = Meaning { targets: vec![module], ..Meaning::default() };
        for (index, &segment) in path.iter().enumerate() {
            let namespace = if index + 1 == path.len() { namespace } else { Namespace::Type };
            // Types are capitalised, which keeps `std::cmp::max` from naming a method.
            let after_type = index > 0 && !path[index - 1].starts_with(char::is_lowercase);
            if meaning.is_foreign && (after_type || index == 1) && !path[index - 1].is_empty() {
                meaning.members.push(segment);
            }
            for id in std::mem::take(&mut meaning.targets) {
                if !matches!(nodes[id].kind, Kind::Module) {
                    meaning.targets.push(id);
                    meaning.members.push(segment);
                    continue;
                }
                meaning.via.push(id);
                match segment {
                    "crate" | "$crate" => meaning.targets.push(ROOT),
                    "self" => meaning.targets.push(id),
                    "super" => meaning.targets.push(nodes[id].module),
                    _ => {
                        let mut lookup =
                            Lookup { name: segment, namespace, searched: HashMap::new() };
                        meaning.absorb(self.look_up(id, true, &mut lookup));
                    }
                }
            }
            if index == 0 && namespace == Namespace::Macro {
                meaning.targets.extend(
                    self.tree.macros.get(&(nodes[module].unit, segment)).into_iter().flatten(),
                );
            }
            meaning.is_foreign |= index == 0 && meaning.targets.is_empty();
        }
        meaning
    }

    fn look_up(&self, module: Id, sees_all: bool, lookup: &mut Lookup<'a>) -> Meaning<'a> {
        if let Some(known) = lookup.searched.get(&(module, sees_all)) {
            return known.clone();
        }
        lookup.searched.insert((module, sees_all), Meaning::default());
        let meaning = self.search(module, sees_all, lookup).without_repeats();
        lookup.searched.insert((module, sees_all), meaning.clone());
        meaning
    }

    fn search(&self, module: Id, sees_all: bool, lookup: &mut Lookup<'a>) -> Meaning<'a> {
        let (nodes, name, namespace) = (&self.tree.nodes, lookup.name, lookup.namespace);
        let mut meaning = Meaning::default();
        let mut hides_globs = false;
        for &(id, declared) in self.tree.names.get(&(module, name)).into_iter().flatten() {
            if declared.is_some_and(|declared| declared != namespace)
                || !(sees_all || nodes[id].is_public)
            {
                continue;
            }
            if matches!(nodes[id].kind, Kind::Import(_)) {
                let imported = self.import(id, namespace);
                if imported.is_found() {
                    meaning.via.push(id);
                    meaning.absorb(imported);
                }
            } else if declared.is_some() || namespace != Namespace::Macro {
                meaning.targets.push(id);
                hides_globs |=
                    declared.is_some() && !nodes[id].tokens.iter().any(|t| t.attribute() == "cfg");
            }
        }
        if hides_globs {
            return meaning;
        }

        for &glob in self
            .tree
            .globs
            .get(&module)
            .into_iter()
            .flatten()
            .filter(|&&g| sees_all || nodes[g].is_public)
        {
            for &opened in self.opened.get(&glob).into_iter().flatten() {
                let found = match &nodes[opened].kind {
                    // A glob sees private names only from inside.
                    Kind::Module => self.look_up(opened, self.is_within(module, opened), lookup),
                    Kind::Enum { variants } if !variants.contains(&name) => {
                        continue;
                    }
                    _ => Meaning { via: vec![opened], is_foreign: true, ..Meaning::default() },
                };
                if found.is_found() {
                    meaning.via.push(glob);
                    meaning.absorb(found);
                }
            }
        }
        meaning
    }

    fn is_within(&self, mut inner: Id, outer: Id) -> bool {
        while inner != outer && inner != ROOT {
            inner = self.tree.nodes[inner].module;
        }
        inner == outer
    }
}
