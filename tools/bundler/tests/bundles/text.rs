//! What a bundle's text holds, and what it leaves out.

use crate::fixture::{bundle_text, compile_and_run};
use cf_project::Edition;

const SOLUTION: &str = "//! A header.
use itertools::Itertools;

fn main() {
    proconio::input! { a:   [u32] } // Odd spacing stays.
    println!(\"{:?}\", a.iter().tuple_windows::<(_, _)>().collect_vec());
}
";

fn text(solution: impl AsRef<[u8]>) -> String {
    bundle_text(solution, Edition::E2021).unwrap().text().to_owned()
}

#[test]
fn the_solution_comes_first_as_written() {
    let bundle = text(SOLUTION);
    let rest = bundle.strip_prefix(SOLUTION).unwrap();
    assert!(rest.lines().take(4).any(|line| line.starts_with("// LIBRARY CODE")));
    assert_eq!(text("fn main() {}\n"), "fn main() {}\n// Made by `cargo bundle`.\n");
}

#[test]
fn the_bytes_do_not_depend_on_the_run_or_on_how_the_file_was_saved() {
    let (bundle, crlf) = (text(SOLUTION), format!("\u{FEFF}{}", SOLUTION.replace('\n', "\r\n")));
    let utf16: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [SOLUTION.as_bytes(), crlf.as_bytes(), &utf16] {
        assert!(text(saved) == bundle);
    }
}

#[test]
fn only_what_is_reached_is_kept() {
    let bundle = text(SOLUTION);
    for kept in ["fn tuple_windows", "fn collect_vec", "struct TupleWindows"] {
        assert!(bundle.contains(kept), "{kept}");
    }
    for dropped in ["fn sorted", "Permutations", "CircularTupleWindows", "mod either", "Usize1"] {
        assert!(!bundle.contains(dropped), "{dropped}");
    }
    let bundle = text("use awkward::{generated::Metres, prelude::*}; fn main() { 1.doubled(); }");
    assert!(bundle.contains("Metres, \"m\"") && bundle.contains("fn doubled"));
    assert!(!bundle.contains("Seconds") && !bundle.contains("never_called"));
}

#[test]
fn library_code_is_the_original_text() {
    let bundle = text("fn main() { awkward::times!(1, 2); }");
    assert!(bundle.contains("{\n\t($x:expr, $y:expr) => { $x * $y };\n}"), "{bundle}");
}

#[test]
fn each_crate_is_credited() {
    let bundle = text(format!("{SOLUTION}type E = itertools::Either<u8, u8>;"));
    let lock = include_str!("../../../../Cargo.lock");
    for name in ["proconio", "itertools", "either"] {
        let entry = lock.split_once(&format!("name = \"{name}\"\nversion = \"")).unwrap().1;
        let heading = format!("// {name} {}\n", entry.split('"').next().unwrap());
        let credits = bundle.split_once(&heading).unwrap().1.split("pub mod").next().unwrap();
        for part in ["Source: https://", "Authors: ", "Licence: MIT OR Apache-2.0", "Copyright"] {
            assert!(credits.contains(part), "{name} has no {part}");
        }
    }
    assert!(bundle.contains("// Permission is hereby granted, free of charge"));
}

#[test]
fn the_judges_compiler_settles_its_own_conditions() {
    let solution = r#"
        #[cfg(not(ONLINE_JUDGE))] fn place() -> &'static str { "home" }
        #[cfg(ONLINE_JUDGE)] fn place() -> &'static str { "judge" }
        fn main() { print!("{} {:?}", place(), awkward::conditions::for_the_judge()); }"#;
    let bundle = bundle_text(solution, Edition::E2021).unwrap();
    assert!(bundle.text().contains("cfg(any(windows, unix))"));
    for (flag, assertions) in [("-Cdebug-assertions=off", false), ("-Cdebug-assertions=on", true)] {
        let printed = compile_and_run(&[flag], &bundle, "").unwrap();
        assert_eq!(printed, format!("judge [{assertions}, {}]", cfg!(windows)));
    }
}

#[test]
fn fastout_buffers_its_functions_output() {
    let solution = r#"
        fn plain() { println!("first"); }
        #[proconio::fastout] fn main() { println!("second"); plain(); }"#;
    let bundle = bundle_text(solution, Edition::E2021).unwrap();
    let printed = compile_and_run(&[], &bundle, "").unwrap();
    assert_eq!(printed, "first\nsecond\n");
}

/// There are more routes between these modules than could ever be followed one by one.
#[test]
fn modules_that_all_open_one_another_are_resolved() {
    let globs: String = (0..20).map(|n| format!("pub use crate::m{n}::*; ")).collect();
    let module =
        |n| format!("mod m{n} {{ {globs} pub use itertools::Itertools; use std::fmt; }}\n");
    let modules: String = (0..20).map(module).collect();
    let main = "fn main() { print!(\"{}\", (1..4).join(\"+\")); }";
    let bundle = text(format!("{modules}use m0::*;\n{main}"));
    assert!(bundle.contains("fn join(&mut self") && !bundle.contains("fn sorted"));
}

#[test]
fn a_small_program_makes_a_small_paste() {
    let bundle = text(
        "use proconio::input;
        fn main() { input! { n: usize, a: [i64; n] } println!(\"{}\", a.iter().sum::<i64>()); }",
    );
    assert!(bundle.len() <= 13_500, "{} bytes", bundle.len());
    assert!(!bundle.contains("@dyn_kind") && !bundle.contains("RuntimeReadable"));

    let bundle = text(
        "use proconio::source::Source;
        struct Ones;
        impl Source<&[u8]> for Ones {
            fn next_token(&mut self) -> Option<&str> { Some(\"1\") }
            fn is_empty(&mut self) -> bool { false }
        }
        fn main() { proconio::input! { from Ones, _n: u8 } }",
    );
    assert!(!bundle.contains("LineSource") && !bundle.contains("Mutex"), "{bundle}");
}

#[test]
fn derive_readable_takes_a_where_clause() {
    let solution = r#"
        use proconio::{derive_readable, input};
        #[derive_readable] struct Named where u8: Copy, { a: u8 }
        #[derive_readable] struct Tuple(u8) where u8: Copy;
        fn main() { input! { x: Named, y: Tuple } print!("{}", x.a + y.0); }"#;
    let bundle = bundle_text(solution, Edition::E2021).unwrap();
    assert_eq!(compile_and_run(&[], &bundle, "1 2").unwrap(), "3");
}
