//! What cannot be bundled gets a message that names the place and the cause.

use crate::fixture::{bundle_text, compile_and_run};
use cf_project::Edition;

#[track_caller]
fn assert_fails(solution: &str, parts: &[&str]) {
    let built =
        bundle_text(solution, Edition::E2021).and_then(|bundle| compile_and_run(&[], &bundle, ""));
    let error = format!("{:#}", built.unwrap_err());
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn a_syntax_error_names_its_line() {
    assert_fails("fn main() {\n\n    let x = ;\n}", &["main.rs:3: syntax error"]);
    assert_fails("\nfn main() {\n", &["main.rs:2: syntax error: this `{` is never closed"]);
    assert_fails("\n\nconst S: &str = \"", &["main.rs:3: syntax error: this string never ends"]);
    assert_fails(&"(".repeat(100_000), &["nested more than 200 deep"]);
}

#[test]
fn a_compile_error_names_the_users_line_even_inside_a_macro() {
    let start = "#[cfg(test)]\nmod tests {\n}\n#[proconio::fastout]\nfn main() {\n";
    assert_fails(&format!("{start}let x: u8 = \"\";\n}}"), &["main.rs:6: mismatched types"]);
    let unreadable = format!("{start}\nproconio::input! {{ a: Vec<u8> }}\n}}");
    assert_fails(&unreadable, &["main.rs:7: ", "Vec<u8>"]);
}

#[test]
fn a_missing_file_is_named() {
    assert_fails("\nmod gone;\nfn main() {}", &["main.rs:2: there is no file", "gone.rs"]);
    assert_fails("#[path = \"main.rs\"] mod again;", &["includes itself"]);
}

#[test]
fn a_crate_that_cannot_be_bundled_is_named_with_the_reason() {
    assert_fails("\nuse rand::Rng;\nfn main() {}", &["main.rs:2: `rand`", "[dependencies]"]);
    assert_fails("fn main() { procedural::same!(1); }", &["`procedural`", "procedural macro"]);
    assert_fails("fn main() { scripted::ANSWER; }", &["`scripted`", "build script"]);
}

#[test]
fn a_bundle_over_the_limit_lists_its_largest_parts() {
    let padding = "// padding\n".repeat(5500);
    let solution = format!("{padding}fn main() {{ proconio::input!(_n: u8); }}");
    let parts =
        ["over the limit of 65536", "bytes  the solution\n", "bytes  proconio\n", "once.rs"];
    let objection = bundle_text(solution, Edition::E2021).unwrap().objections().concat();
    assert!(parts.iter().all(|part| objection.contains(part)), "{objection}");
}
