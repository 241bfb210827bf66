//! What a bundle's text holds, and what it leaves out.

use crate::fixture::{bundle_text, compile_and_run};
use cf_project::Edition;
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    trials![
        the_solution_comes_first_as_written,
        the_bytes_do_not_depend_on_the_run_or_on_how_the_file_was_saved,
        a_lone_carriage_return_does_not_end_a_comment,
        only_what_is_reached_is_kept,
        library_code_is_the_original_text,
        each_crate_is_credited,
        the_judges_compiler_settles_its_own_conditions,
        modules_that_all_open_one_another_are_resolved,
    ]
}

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

fn the_solution_comes_first_as_written() {
    let bundle = text(SOLUTION);
    let rest = bundle.strip_prefix(SOLUTION).unwrap();
    assert!(rest.lines().take(4).any(|line| line.starts_with("// LIBRARY CODE")));
    assert_eq!(text("fn main() {}\n"), "fn main() {}\n// Made by `cargo bundle`.\n");
}

fn the_bytes_do_not_depend_on_the_run_or_on_how_the_file_was_saved() {
    let (bundle, crlf) = (text(SOLUTION), format!("\u{FEFF}{}", SOLUTION.replace('\n', "\r\n")));
    let utf16: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [SOLUTION.as_bytes(), crlf.as_bytes(), &utf16] {
        assert!(text(saved) == bundle);
    }
}

fn a_lone_carriage_return_does_not_end_a_comment() {
    let solution = "fn main() {\n print!(\"a\"); // \r print!(\"b\");\n print!(\"c\"); }\n";
    let bundle = bundle_text(solution, Edition::E2021).unwrap();
    assert_eq!(compile_and_run(&[], &bundle, "").unwrap(), "ac");
    assert!(!bundle.text().contains('\r'));
}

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

fn library_code_is_the_original_text() {
    let bundle = text("fn main() { awkward::times!(1, 2); }");
    assert!(bundle.contains("{\n\t($x:expr, $y:expr) => { $x * $y };\n}"), "{bundle}");
}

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

/// There are more routes between these modules than could ever be followed one by one.
fn modules_that_all_open_one_another_are_resolved() {
    let globs: String = (0..20).map(|n| format!("pub use crate::m{n}::*; ")).collect();
    let module =
        |n| format!("mod m{n} {{ {globs} pub use itertools::Itertools; use std::fmt; }}\n");
    let modules: String = (0..20).map(module).collect();
    let main = "fn main() { print!(\"{}\", (1..4).join(\"+\")); }";
    let bundle = text(format!("{modules}use m0::*;\n{main}"));
    assert!(bundle.contains("fn join(&mut self") && !bundle.contains("fn sorted"));
}
