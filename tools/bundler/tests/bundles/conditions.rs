//! `local` never reaches a paste, and what another configuration needs does.

use crate::fixture::{self, compile_and_run};
use crate::scratch::{Scratch, judge, manifest, output_of};

const TABLES: &str = "
[features]
default = ['local', 'always']
always = ['other/steady']
local = ['trace', 'dep:secret', 'other/loud']
trace = []
[dependencies]
secret = { path = 'secret', optional = true }
other.path = 'other'";

const LIBRARY: &str = r#"
#[cfg(feature = "local")] pub mod secret_file;
#[cfg_attr(feature = "local", path = "secret_file.rs")]
#[cfg_attr(not(feature = "local"), path = "plain.rs")]
pub mod either;
#[macro_export]
macro_rules! trace { ($($x:expr),*) => {
    #[cfg(feature = "local")] eprintln!("secret");
    $( #[cfg(feature = "trace")] eprintln!("secret {}", $x); )*
}; }"#;

const SOLUTION: &str = r#"
#[cfg_attr(feature = "local", derive(Debug), doc = "secret")]
struct Pair { #[cfg(feature = "local")] secret: Result<u8, u8>, left: u8 }
enum Step { #[cfg(feature = "local")] Secret { secret: u8 }, Plain }
fn add(#[cfg(feature = "local")] secret: Result<u8, u8>, x: u8) -> u8 { x + 1 }
fn main() {
    #[cfg(feature = "local")] let secret = secret::VALUE;
    #[cfg(feature = "trace")] if secret < 1 { eprintln!("secret") } else { eprintln!("secret") }
    let pair = Pair { #[cfg(feature = "local")] secret: Ok(secret), left: 1 };
    let single = (#[cfg(feature = "local")] secret, 2);
    let list = vec![#[cfg(feature = "local")] secret, 3];
    match Step::Plain {
        #[cfg(feature = "local")] Step::Secret { secret } => { eprintln!("{secret}") }
        Step::Plain => print!("{} {single:?} {list:?} ", add(#[cfg(feature = "local")] Ok(secret), pair.left)),
    }
    if cfg!(feature = "local") { eprintln!("secret"); }
    if pair.left > 0 && cfg!(feature = "trace") { eprintln!("secret"); }
    let a = if cfg!(feature = "local") { "secret" } else { "a" };
    let b = if !cfg!(feature = "local") { "b" } else if pair.left > 0 { "secret" } else { "secret" };
    mine::trace!(a, b);
    print!("{a}{b} {} {:?} {}", mine::either::NAME, other::FEATURES, other::callers_always!());
}"#;

#[test]
fn local_code_and_all_that_it_turns_on_stay_at_home() {
    let features = "[features]\ndefault = ['local']\nlocal = []\nloud = []\nsteady = []";
    let other = r#"
        pub const FEATURES: [bool; 3] = [cfg!(feature = "local"), cfg!(feature = "loud"), cfg!(feature = "steady")];
        #[macro_export] macro_rules! callers_always { () => { cfg!(feature = "always") }; }"#;
    let files = [
        ("src/lib.rs", LIBRARY),
        ("src/secret_file.rs", "pub const NAME: &str = \"secret\";"),
        ("src/plain.rs", "pub const NAME: &str = \"plain\";"),
        ("src/bin/a.rs", SOLUTION),
        ("secret/Cargo.toml", &manifest("secret", 2021, "")),
        ("secret/src/lib.rs", "pub const VALUE: u8 = 9;"),
        ("other/Cargo.toml", &manifest("other", 2021, features)),
        ("other/src/lib.rs", other),
    ];
    let project = Scratch::new("local", TABLES, &files);
    let at_home = fixture::run(&fixture::build_binaries(&project.root).join("a"), "").unwrap();
    assert!(at_home.ends_with("secret [true, true, true] true"), "{at_home}");

    let mut whole = judge("kattis");
    whole.keep.push("mine".to_owned());
    for options in [judge("codeforces"), whole] {
        let bundle = project.bundle("a", &options).unwrap();
        assert!(!bundle.text().to_lowercase().contains("secret"), "{}", bundle.text());
        assert_eq!(output_of(&bundle).unwrap(), "2 (2,) [3] ab plain [true, false, true] true");
    }
}

#[test]
fn a_local_branch_still_types_the_other_one() {
    let solution = r#"
        fn main() {
            let n = if cfg!(feature = "local") { 10_u64 } else { 1_000_000 };
            let m = if !cfg!(feature = "local") { 200 } else if n > 5 { 1_u8 } else { 2 };
            if cfg!(feature = "local") { eprintln!("secret") } else { print!("{} {}", n * n, !m) }
        }"#;
    let features = "[features]\ndefault = ['local']\nlocal = []";
    let project = Scratch::new("typed", features, &[("src/bin/a.rs", solution)]);
    let bundle = project.bundle("a", &judge("codeforces")).unwrap();
    assert!(!bundle.text().contains("secret"), "{}", bundle.text());
    assert_eq!(output_of(&bundle).unwrap(), "1000000000000 55");
}

#[test]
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
