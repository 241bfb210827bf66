use crate::scratch::{SUM, Scratch};

#[test]
fn only_the_bundle_goes_to_stdout() {
    let project = Scratch::new("bundling");
    project.add("sum", SUM).add("not-done", "fn main() {");
    let printed = project.run("bundle sum");
    printed.expect(0, &["KB of 64 KB", "edition 2021, compiles"]);
    assert!(printed.stdout.starts_with(SUM));
    assert_eq!(printed.text[printed.stdout.len()..].lines().count(), 1);

    let written = project.run("bundle sum --no-check -o out.rs");
    assert_eq!(written.expect(0, &["not compiled, written to out.rs"]).stdout, "");
    assert_eq!(project.read("out.rs"), printed.stdout);

    let outside = tempfile::Builder::new().prefix("a b").suffix(".rs").tempfile().unwrap();
    std::fs::write(&outside, SUM).unwrap();
    let from_path = project.command("bundle --no-check").arg(outside.path()).output().unwrap();
    assert_eq!(from_path.stdout, printed.stdout.as_bytes());
}

#[test]
fn a_failure_changes_no_file() {
    let project = Scratch::new("refusals");
    project.add("good", SUM).add("mistyped", "fn main() {\n let _: u8 = \"\"; }");
    project.write("out.rs", "old").write("free.rs", SUM);
    let before = project.snapshot();
    for (arguments, status, message) in [
        ("god -o out.rs", 2, "did you mean `good`?"),
        ("gone.rs -o out.rs", 2, "there is no file gone.rs"),
        ("good --edition 2018", 2, "use 2021 or 2024"),
        ("mistyped -o out.rs", 1, "src/bin/mistyped.rs:2: mismatched types"),
        ("good -o samples/../src/bin/good.rs", 1, "-o will not overwrite it"),
        ("good -o src/bin/mistyped.rs", 1, "-o will not overwrite it"),
        ("good -o src/lib.rs", 1, "-o will not overwrite it"),
        ("good -o samples/good/1.out", 1, "-o will not overwrite it"),
        ("free.rs -o free.rs", 1, "-o will not overwrite it"),
        ("good -o nowhere/out.rs", 1, "its folder does not exist"),
        #[cfg(target_os = "linux")]
        ("good --copy -o out.rs", 1, "cannot copy: there is no X11 or XWayland display"),
    ] {
        let ran = project.run(&format!("bundle {arguments}"));
        assert_eq!(ran.expect(status, &[message]).stdout, "");
        assert!(project.snapshot() == before, "{arguments}");
    }
    project.run("bundle mistyped --no-check").expect(0, &["not compiled"]);
}
