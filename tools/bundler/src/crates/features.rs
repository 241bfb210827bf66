//! Works out which features and optional dependencies are on in a bundle.
//!
//! `cargo metadata` cannot say: it has `local` on, and adds what the tools and tests ask for.

use cargo_metadata::{Dependency, DependencyKind, Metadata, NodeDep, Package, PackageId, Target};
use cf_project::library_of;
use std::collections::{BTreeSet, HashMap};

/// The root package's feature that is off in every bundle.
pub const LOCAL: &str = "local";

/// The entry of a package that is built at all.
const BUILT: &str = "";

pub struct Features {
    pub on: BTreeSet<String>,
    /// With `local` on, as under cargo.
    pub on_locally: BTreeSet<String>,
}

/// Each package with its `[dependencies]` on this platform, and what cargo resolved them to.
pub type Graph<'a> = HashMap<&'a PackageId, (&'a Package, Vec<(&'a Dependency, &'a NodeDep)>)>;

pub fn graph(metadata: &Metadata) -> Graph<'_> {
    let mut graph: Graph =
        metadata.packages.iter().map(|package| (&package.id, (package, Vec::new()))).collect();
    for node in metadata.resolve.iter().flat_map(|resolve| &resolve.nodes) {
        let (package, mut edges) = (graph[&node.id].0, Vec::new());
        // What a procedural macro asks for holds only inside the compiler.
        let is_procedural: bool = package.targets.iter().any(Target::is_proc_macro);
        for edge in node.deps.iter().filter(|_| !is_procedural) {
            let resolved: &Package = graph[&edge.pkg].0;
            let declared = package.dependencies.iter().filter(|d| d.name == *resolved.name);
            edges.extend(declared.filter(|d| leads_to(d, edge, resolved)).map(|d| (d, edge)));
        }
        graph.insert(&node.id, (package, edges));
    }
    graph
}

fn leads_to(declared: &Dependency, edge: &NodeDep, resolved: &Package) -> bool {
    let name = declared.rename.as_ref().or(library_of(resolved).map(|library| &library.name));
    let mut kinds = edge.dep_kinds.iter();
    declared.kind == DependencyKind::Normal
        && kinds.any(|info| info.kind == declared.kind && info.target == declared.target)
        && name.is_none_or(|name| name.replace('-', "_") == edge.name)
}

/// All that a build of the root package turns on, spelled as in `[features]`.
pub struct Activation<'a> {
    graph: &'a Graph<'a>,
    entries: HashMap<&'a PackageId, BTreeSet<String>>,
}

impl<'a> Activation<'a> {
    pub fn of(graph: &'a Graph<'a>, root: &'a PackageId, without: Option<&str>) -> Self {
        let mut activation = Self { graph, entries: HashMap::new() };
        let mut pending = vec![(root, BUILT.to_owned()), (root, "default".to_owned())];
        while let Some((id, entry)) = pending.pop() {
            let is_barred = id == root && Some(entry.as_str()) == without;
            if !is_barred && activation.entries.entry(id).or_default().insert(entry.clone()) {
                pending.extend(activation.implied_by(id, &entry));
            }
        }
        activation
    }

    pub fn features(&self, id: &PackageId) -> BTreeSet<String> {
        self.graph[id].0.features.keys().filter(|name| self.has(id, name)).cloned().collect()
    }

    pub fn dependencies(&self, id: &PackageId) -> impl Iterator<Item = &'a NodeDep> {
        let edges = self.graph[id].1.iter();
        edges.filter(|(declared, _)| self.has(id, &entry_of(declared))).map(|&(_, edge)| edge)
    }

    fn has(&self, id: &PackageId, entry: &str) -> bool {
        self.entries.get(id).is_some_and(|entries| entries.contains(entry))
    }

    fn implied_by(&self, id: &'a PackageId, entry: &str) -> Vec<(&'a PackageId, String)> {
        let (package, edges) = &self.graph[id];
        let features = package.features.get(entry).into_iter().flatten();
        let mut implied: Vec<_> = features.map(|feature| (id, feature.clone())).collect();
        for &(declared, NodeDep { pkg, .. }) in edges {
            let key: &str = key_of(declared);
            if entry == BUILT && !declared.optional {
                implied.push((id, entry_of(declared)));
            } else if entry.strip_prefix("dep:") == Some(key) {
                let default = declared.uses_default_features.then_some("default");
                let asked = declared.features.iter().map(String::as_str).chain(default);
                let waiting = self.entries[id].iter().filter_map(|entry| feature_of(key, entry));
                implied.extend(asked.chain(waiting).chain([BUILT]).map(|f| (pkg, f.to_owned())));
            } else if let Some(feature) = feature_of(key, entry) {
                if declared.optional && !entry.contains('?') {
                    implied.extend([(id, key.to_owned()), (id, entry_of(declared))]);
                }
                implied
                    .extend(self.has(id, &entry_of(declared)).then(|| (pkg, feature.to_owned())));
            }
        }
        implied
    }
}

/// The feature in `key/feature` or `key?/feature`.
fn feature_of<'e>(key: &str, entry: &'e str) -> Option<&'e str> {
    entry.strip_prefix(key)?.trim_start_matches('?').strip_prefix('/')
}

fn key_of(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

fn entry_of(dependency: &Dependency) -> String {
    format!("dep:{}", key_of(dependency))
}
