//! Seeded libraries print the same from a bundle as from the cargo build.
//!
//! Each case has a type with an impl that changes what is printed and that the program would compile
//! without. Its names end in its number, so that no case keeps another's code alive.

use crate::fixture;
use crate::scratch::{Scratch, judge, output_of};
use anyhow::ensure;
use libtest_mimic::Trial;

pub fn trials() -> Vec<Trial> {
    trials![seeded_libraries_behave_as_their_cargo_builds]
}

const SEED: u64 = 7;
const PROGRAMS: usize = 4;
const CASES_EACH: usize = 40;

/// The declaration, the impl's generics, the type in the impl, and a value. `@` is the case's number.
const TYPES: [[&str; 4]; 7] = [
    ["pub struct T@;", "", "T@", "T@"],
    ["pub enum T@ { A }", "", "T@", "T@::A"],
    ["pub struct T@<X>(pub X); pub struct X;", "<X>", "T@<X>", "T@(1u8)"],
    ["pub struct T@<const N: usize>;", "<const N: usize>", "T@<N>", "T@::<3>"],
    ["pub struct T@<'a>(pub &'a str);", "<'a>", "T@<'a>", "T@(\"\")"],
    ["pub struct T@; pub type Same@ = T@;", "", "Same@", "T@"],
    ["macro_rules! make { ($n:ident) => { pub struct $n; } } make!(T@);", "", "T@", "T@"],
];

/// What would apply without the impl, the impl's trait, its members, and a use of `value`.
const EFFECTS: [[&str; 4]; 6] = [
    ["", "Drop for", "fn drop(&mut self) { print!(\"yes\"); }", "drop(value)"],
    [
        "pub trait A@ { fn f@(&self) { print!(\"no\"); } fn g@(&self) { self.f@() } }",
        "A@ for",
        "fn f@(&self) { print!(\"yes\"); }",
        "value.g@()",
    ],
    [
        "pub trait A@ { const C@: &'static str = \"no\"; fn g@(&self) { print!(\"{}\", Self::C@) } }",
        "A@ for",
        "const C@: &'static str = \"yes\";",
        "value.g@()",
    ],
    [
        "pub trait A@ { fn f@(&self) { print!(\"no\"); } } impl<Y> A@ for Y {}",
        "",
        "pub fn f@(&self) { print!(\"yes\"); }",
        "value.f@()",
    ],
    [
        "pub trait A@ { fn f@(&self) { print!(\"no\"); } } impl<Y> A@ for Y {}
         pub trait B@ { fn f@(self); }",
        "B@ for",
        "fn f@(self) { print!(\"yes\"); }",
        "value.f@()",
    ],
    [
        "",
        "Iterator for",
        "type Item = u8; fn next(&mut self) -> Option<u8> { None }
         fn count(self) -> usize { print!(\"yes\"); 0 }",
        "{ value.count(); }",
    ],
];

const WRITINGS: [&str; 6] = [
    "impl GENERICS TRAIT TYPE { MEMBERS }",
    "macro_rules! m@ { () => { impl GENERICS TRAIT TYPE { MEMBERS } } } m@!();",
    "macro_rules! m@ { ($t:ty) => { impl GENERICS TRAIT $t { MEMBERS } } } m@!(TYPE);",
    "macro_rules! m@ { ($($h:tt)*) => { impl $($h)* { MEMBERS } } } m@!(GENERICS TRAIT TYPE);",
    "macro_rules! m@ { ($i:item) => { $i } } m@!(impl GENERICS TRAIT TYPE { MEMBERS });",
    "macro_rules! m@ { () => { MEMBERS } } impl GENERICS TRAIT TYPE { m@!(); }",
];

const PLACES: [&str; 6] = [
    "IMPL",
    "mod far { use super::*; IMPL }",
    "const _: () = { IMPL };",
    "fn idle@() { IMPL }",
    "struct Idle@; impl Idle@ { fn idle@() { IMPL } }",
    "macro_rules! far { ($($t:tt)*) => { mod far { use super::*; $($t)* } } } far! { IMPL }",
];

/// What the library adds, and what the solution does.
const USES: [[&str; 2]; 4] = [
    ["", "let value = VALUE; USE;"],
    ["pub fn run@() { let value = VALUE; USE; }", "run@();"],
    ["pub fn make@() -> impl FnOnce() { || { let value = VALUE; USE; } }", "make@()();"],
    ["#[macro_export] macro_rules! run@ { () => { let value = VALUE; USE; } }", "mine::run@!();"],
];

/// A module of the library, and a module of the solution whose `run` uses it.
fn case(number: usize, random: &mut fastrand::Rng) -> [String; 2] {
    let [declaration, generics, name, value] = random.choice(TYPES).unwrap();
    let [otherwise, trait_, members, effect] = random.choice(EFFECTS).unwrap();
    let (writing, place) = (random.choice(WRITINGS).unwrap(), random.choice(PLACES).unwrap());
    let [helper, statement] = random.choice(USES).unwrap();
    let library = format!("pub mod c@ {{\n{declaration}\n{otherwise}\n{place}\n{helper}\n}}\n");
    let solution = format!("mod c@ {{ use mine::c@::*; pub fn run() {{ {statement} }} }}\n");
    let number = number.to_string();
    let blanks = [
        ("IMPL", writing),
        ("GENERICS", generics),
        ("TRAIT", trait_),
        ("TYPE", name),
        ("MEMBERS", members),
        ("VALUE", value),
        ("USE", effect),
        ("@", &number),
    ];
    [library, solution].map(|text| blanks.iter().fold(text, |text, (a, b)| text.replace(a, b)))
}

fn seeded_libraries_behave_as_their_cargo_builds() {
    let mut random = fastrand::Rng::with_seed(SEED);
    let (mut library, mut programs) = (String::new(), Vec::new());
    for program in 0..PROGRAMS {
        let (mut modules, mut calls) = (String::new(), String::new());
        for number in program * CASES_EACH..(program + 1) * CASES_EACH {
            let [in_library, in_solution] = case(number, &mut random);
            library += &in_library;
            modules += &in_solution;
            calls += &format!("print!(\"\\n{number} \"); c{number}::run();\n");
        }
        programs.push((format!("p{program}"), format!("{modules}fn main() {{\n{calls}}}")));
    }
    let binaries = programs.iter().map(|(name, text)| (format!("src/bin/{name}.rs"), text));
    let files: Vec<_> = binaries.chain([("src/lib.rs".to_owned(), &library)]).collect();
    let project = Scratch::new("seeded", "", &files);
    fixture::check_all(&programs, |name, _| {
        let expected = fixture::run(&fixture::build_binary(&project.root, name)?, "")?;
        ensure!(expected.matches("yes").count() == CASES_EACH, "a case has no effect: {expected}");
        let bundle = project.bundle(name, &judge("kattis"))?;
        let printed = output_of(&bundle)?;
        ensure!(printed == expected, "seed {SEED}: the bundle prints {printed}");
        // Keeping everything would pass too.
        let kept = bundle.text().matches("print!(\"yes").count()
            + bundle.text().matches("= \"yes").count();
        ensure!(kept < 2 * CASES_EACH, "{kept} impls were kept");
        Ok(())
    });
}
