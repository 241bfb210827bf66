//! What another configuration needs stays in a paste.

use crate::fixture::compile_and_run;
use crate::scratch::{Scratch, judge, output_of};
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    trials![what_only_another_configuration_uses_stays]
}

fn what_only_another_configuration_uses_stays() {
    let library = r#"
        pub trait Name { fn name(&self) -> u8 { 0 } }
        pub struct Home;
        pub struct Away;
        impl Name for Home {}
        impl Name for Away {}
        impl Away { pub fn name(&self) -> u8 { 1 } }
        impl Home { pub fn sort(&self) -> u32 { 123456 } }
        #[cfg(debug_assertions)] pub type Chosen = Away;
        #[cfg(not(debug_assertions))] pub type Chosen = Home;
        #[cfg_attr(windows, path = "windows.rs")] pub mod system;
        #[macro_export] macro_rules! pick { (special) => { 2 }; ($other:tt) => { 0 }; }"#;
    let solution = r#"
        use mine::*;
        #[cfg(windows)] macro_rules! on_windows { ($x:expr) => { $x }; }
        #[cfg(not(windows))] macro_rules! on_windows { ($x:expr) => { 0 }; }
        fn main() {
            [0].sort();
            print!("{}{}{}{}", Chosen {}.name(), pick!(x), on_windows!(pick!(special)), system::NAME);
        }"#;
    let files = [
        ("src/lib.rs", library),
        ("src/windows.rs", "pub const NAME: u8 = 3;"),
        ("src/system.rs", "pub const NAME: u8 = 0;"),
        ("src/bin/a.rs", solution),
    ];
    let project = Scratch::new("configurations", "", &files);
    let bundle = project.bundle("a", &judge("codeforces")).unwrap();
    assert!(!bundle.text().contains("123456"));
    let flags = &["-Cdebug-assertions=on"];
    assert!(compile_and_run(flags, &bundle, "").unwrap().starts_with('1'));

    // The other system's compiler is played by this one, with the condition turned round.
    let flipped = bundle.text().replace("windows", "not(windows)").replace("on_not(windows)", "on");
    std::fs::write(project.root.join("src/bin/flipped.rs"), flipped).unwrap();
    let flipped = project.bundle("flipped", &judge("codeforces")).unwrap();
    let mut printed = [&bundle, &flipped].map(|bundle| output_of(bundle).unwrap());
    printed.sort();
    assert_eq!(printed, ["0000", "0023"]);
}
