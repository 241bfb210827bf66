use cargo_metadata::Package;
use cf_project::{Project, write_whole};
use std::fs;
use std::path::Path;

fn write(folder: &Path, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| write_whole(&folder.join(name), text).unwrap());
}

fn package(root: &Path, name: &str) -> Package {
    let graph = Project::find(root).unwrap().graph("x86_64-unknown-linux-gnu").unwrap();
    graph.packages.into_iter().find(|package| *package.name == name).unwrap()
}

#[test]
fn the_graph_is_kept_until_anything_that_cargo_reads_changes() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, root) = (scratch.path(), scratch.path().join("mine"));
    let own = "package.name = 'mine'\ndependencies.dsu.path = '../theirs/dsu'\n[workspace]";
    let workspace = |year| format!("[workspace]\nmembers = ['dsu']\npackage.edition = '{year}'");
    let library = "[package]\nname = 'dsu'\nedition.workspace = true";
    write(folder, &[("mine/Cargo.toml", own), ("mine/src/main.rs", "")]);
    write(folder, &[("theirs/Cargo.toml", &workspace(2018))]);
    write(folder, &[("theirs/dsu/Cargo.toml", library), ("theirs/dsu/src/lib.rs", "")]);
    assert_eq!(package(&root, "dsu").edition.as_str(), "2018");

    let work_folder = Project::find(&root).unwrap().work_folder();
    let kept = work_folder.join("graph-x86_64-unknown-linux-gnu.json");
    fs::write(&kept, fs::read_to_string(&kept).unwrap().replace("2018", "2024")).unwrap();
    assert_eq!(package(&root, "dsu").edition.as_str(), "2024", "cargo was asked again");
    fs::write(&kept, "{").unwrap();
    assert_eq!(package(&root, "dsu").edition.as_str(), "2018");

    write(folder, &[("theirs/Cargo.toml", &workspace(2021))]);
    assert_eq!(package(&root, "dsu").edition.as_str(), "2021");
    write(folder, &[("theirs/dsu/Cargo.toml", &format!("{library}\n[features]\nfast = []"))]);
    assert!(package(&root, "dsu").features.contains_key("fast"));
    write(folder, &[("theirs/dsu/build.rs", "fn main() {}")]);
    assert!(package(&root, "dsu").targets.iter().any(|target| target.is_custom_build()));
    write(folder, &[("mine/src/lib.rs", "")]);
    assert!(package(&root, "mine").targets.iter().any(|target| target.is_lib()));
}
