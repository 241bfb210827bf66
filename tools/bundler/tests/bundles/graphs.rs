//! Seeded graphs of crates print the same from a bundle as from the cargo build.
//!
//! The crates have mixed editions, share dependencies, call them by clashing names, and all have macros
//! of the same names. Every value tells which crate, macro or edition gave it.

use crate::fixture::{self, trial};
use crate::scratch::{Scratch, judge, manifest, output_of};
use anyhow::{Result, ensure};
use libtest_mimic::Trial;

const SEEDS: std::ops::Range<u64> = 0..6;
const CRATES: usize = 5;
const USES_EACH: usize = 6;
const NAMES: [&str; CRATES] = ["base", "math", "io", "pick", "tree"];

/// `@` is the crate's number.
const COUNTER: &str = "
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
static TICKS: AtomicU32 = AtomicU32::new(@00);
pub fn tick() -> u32 { TICKS.fetch_add(1, Relaxed) }
pub fn idle() -> u32 { 123456 }";

const MACROS: &str = "
EXPORT macro_rules! pick { () => { @1 }; }
EXPORT macro_rules! outer { () => { pick!() + @000 }; }
EXPORT macro_rules! line { () => { 0 }; }";

/// Items, and a value. `DEP` is a dependency. These stand before the crate's macros.
const EARLY: [[&str; 2]; 11] = [
    ["", "DEP::tick()"],
    ["", "::DEP::tick() + DEP::pick!()"],
    ["use DEP::{outer, pick};", "outer!()"],
    ["use DEP::pick as chosen;", "chosen!()"],
    ["macro_rules! pick { () => { 7 }; }", "DEP::outer!()"],
    ["macro_rules! call { ($c:ident) => { $c::tick() }; }", "call!(DEP)"],
    ["pub use DEP as again;", "again::tick()"],
    ["mod f { pub fn DEP() -> u32 { 5 } } use f::DEP;", "DEP() + DEP::tick()"],
    ["mod m { pub mod DEP { pub fn tick() -> u32 { 6 } } } use m::*;", "DEP::tick()"],
    ["extern crate DEP as outside;", "outside::tick()"],
    ["", "line!().min(1)"],
];

/// These stand after them.
const LATE: [[&str; 2]; 4] = [
    ["", "pick!() + line!()"],
    ["", "outer!()"],
    ["", "DEP::outer!()"],
    ["macro_rules! pick { () => { 8 }; }", "outer!()"],
];

/// The first and last edition that accept a value.
const BY_EDITION: [(u16, u16, &str); 6] = [
    (
        2018,
        2024,
        "{ let b: Box<[u8]> = Box::new([1]); std::mem::size_of_val(&b.into_iter().next()) as u32 }",
    ),
    (2018, 2024, "std::mem::size_of_val(&[1u8].into_iter().next()) as u32"),
    (
        2018,
        2024,
        "{ let c = std::cell::RefCell::new(None::<u8>); let n = if let Some(_) = *c.borrow() { 0 } else { c.try_borrow_mut().is_ok() as u32 }; n }",
    ),
    (
        2018,
        2021,
        "{ let gen = [true].iter().enumerate().filter(|(_, &on)| on).count(); gen as u32 }",
    ),
    (2018, 2018, "match 3 { 0...5 => 1, _ => 2 }"),
    (2024, 2024, "if let Some(x) = Some(4) && x > 0 { x } else { 0 }"),
];

/// The manifest and the code of a crate that depends on some of those before it.
fn write_crate(number: usize, random: &mut fastrand::Rng) -> [String; 2] {
    let is_solution = number == CRATES;
    let year = random.choice([2018, 2021, 2024]).unwrap();
    let mut names = NAMES;
    random.shuffle(&mut names);
    let below: Vec<usize> =
        (0..number).filter(|other| other + 1 == number || random.bool()).collect();
    let line = |&n: &usize| format!("{} = {{ package = 'c{n}', path = '../c{n}' }}\n", names[n]);
    let mut tables = format!("[dependencies]\n{}", below.iter().map(line).collect::<String>());
    tables += if is_solution { "[workspace]\n[profile.dev]\ndebug = false" } else { "" };

    let (mut code, mut values) = (COUNTER.to_owned(), Vec::new());
    let by_edition = BY_EDITION.iter().filter(|(first, last, _)| (first..=last).contains(&&year));
    let by_edition: Vec<[&str; 2]> = by_edition.map(|&(.., value)| ["", value]).collect();
    for (group, uses) in [&EARLY[..], &LATE, &by_edition].into_iter().enumerate() {
        if group == 1 {
            let macros = MACROS.replace("EXPORT", if is_solution { "" } else { "#[macro_export]" });
            let wrapped = format!("\n#[macro_use] mod macros {{ {macros} }}");
            code += if random.bool() { &wrapped } else { &macros };
        }
        for _ in 0..USES_EACH / (group + 1) {
            let [items, value] = random.choice(uses).unwrap();
            let module =
                format!("\nmod u{} {{ {items} pub fn f() -> u32 {{ {value} }} }}", values.len());
            match random.choice(&below) {
                Some(&other) => code += &module.replace("DEP", names[other]),
                None if module.contains("DEP") => continue,
                None => code += &module,
            }
            values.push(format!("u{}::f()", values.len()));
        }
    }
    let previous =
        below.last().map(|&other| format!("{}::run();", names[other])).unwrap_or_default();
    let (name, values) = (if is_solution { "main" } else { "run" }, values.join(", "));
    code += &format!("\npub fn {name}() {{ {previous} println!(\"{{:?}}\", [{values}]); }}\n");
    let code = code.replace('@', &(number + 1).to_string());
    let code = if is_solution { code.replace("123456", "0") } else { code };
    [manifest(&format!("c{number}"), year, &tables), code]
}

pub fn trials() -> Vec<Trial> {
    SEEDS.map(|seed| trial(format!("graphs::seed_{seed}"), move || check(seed))).collect()
}

fn check(seed: u64) -> Result<()> {
    let (mut random, mut files) = (fastrand::Rng::with_seed(seed), Vec::new());
    for number in 0..=CRATES {
        let [manifest, code] = write_crate(number, &mut random);
        let file = if number == CRATES { "bin/a.rs" } else { "lib.rs" };
        files.push((format!("c{number}/Cargo.toml"), manifest));
        files.push((format!("c{number}/src/{file}"), code));
    }
    let project = Scratch::beside(&format!("graph-{seed}"), &format!("c{CRATES}"), files);
    let expected = fixture::run(&fixture::build_binary(&project.root, "a")?, "")?;
    ensure!(expected.lines().count() == CRATES + 1, "a crate did not run: {expected}");
    let mut options = judge(if seed.is_multiple_of(2) { "codeforces" } else { "atcoder" });
    options.may_raise_edition = true;
    let bundle = project.bundle("a", &options)?;
    let printed = output_of(&bundle)?;
    ensure!(printed == expected, "the bundle prints\n{printed}and cargo's build\n{expected}");
    ensure!(bundle.objections.is_empty(), "{:?}", bundle.objections);
    ensure!(!bundle.text().contains("123456"), "it holds unused code");
    Ok(())
}
