//! Finds the variables whose type debug code decides, by comparing the MIR of the two builds.
//!
//! Only a number changes its type in silence, as it falls back to `i32` or `f64`. So two types are
//! compared by the number types in them, and their paths do not matter.

use crate::crates::{Crate, CrateId, Root};
use crate::rustc::FILE_NAME;
use crate::syntax::{Origin, offsets_in};
use crate::{Bundle, Crates};
use anyhow::Result;
use cargo_metadata::Artifact;
use cf_project::{Fault, Profile, text, toolchain};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

const NUMBERS: &str = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64";
const DEBUG_CONDITIONS: [&str; 4] = ["feature", "debug_assertions", "ONLINE_JUDGE", "atcoder"];
const RESULT: &str = "a closure's result";

/// The number types in the type of each variable, by its line and name. A line may have several.
type Variables = BTreeMap<(Origin, String), Vec<Vec<&'static str>>>;
/// Maps rustc's file, line and column to the user's file and line.
type Locate<'a> = dyn Fn(&str, usize, usize) -> Option<Origin> + 'a;

pub fn objections(bundle: &Bundle, crates: &Crates, folder: &Path) -> Result<Vec<String>> {
    let with_debug_code = bundle.sections.iter().filter(|section| {
        section.users_files.iter().any(|file| text::read(file).is_ok_and(|t| has_debug_code(&t)))
    });
    let mut ids: BTreeSet<CrateId> = with_debug_code.map(|section| section.id).collect();
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    // A library's macro brings its debug code into the solution.
    ids.insert(CrateId::Solution);
    let libraries: Vec<Artifact> = match crates.project.cargo(Profile::Tested).library() {
        Err(error) if error.is::<Fault>() => return Ok(Vec::new()),
        built => built?,
    };
    let (mut tested, mut pasted) = (Variables::new(), Variables::new());
    for id in ids {
        let krate: &Crate = &crates.all[&id];
        let (root, kind) = match (id, &krate.root) {
            (CrateId::Library(_), Root::File(root)) => (root, "--crate-type=lib"),
            _ => (&bundle.solution, "--crate-type=bin"),
        };
        toolchain::output(as_cargo_does(krate, crates, &libraries, folder).arg(kind).arg(root))?;
        let as_written = |file: &str, line, _| Some(Origin { file: Path::new(file).into(), line });
        take_mir(folder, &mut tested, &as_written);
    }
    bundle.ask(&mut for_mir(folder), bundle.text(), folder)?;
    let offset_at = offsets_in(bundle.text());
    take_mir(folder, &mut pasted, &|file, line, column| {
        bundle.source.origin(offset_at(line, column)?).filter(|_| file == FILE_NAME).cloned()
    });

    let mut objections: Vec<String> = Vec::new();
    // A `for` loop has a hidden variable called `iter`, so the names that are surely the user's come first.
    let mut pasted = Vec::from_iter(pasted);
    pasted.sort_by_key(|((_, name), _)| name == "`iter`" || name == RESULT);
    for (key, in_paste) in pasted {
        let (mut in_test, mut changed) = (tested.remove(&key).unwrap_or_default(), Vec::new());
        for numbers in in_paste {
            match in_test.iter().position(|was| *was == numbers) {
                Some(same) => drop(in_test.swap_remove(same)),
                None => changed.push(numbers),
            }
        }
        let alike = |is: &Vec<&str>| in_test.iter().find(|was| was.len() == is.len());
        let mut pairs = changed.iter().filter_map(|is| Some(alike(is)?.iter().zip(is))).flatten();
        if let (Some((was, is)), (origin, name)) = (pairs.find(|(was, is)| was != is), key) {
            objections.push(format!(
                "{origin}: debug code decides the type of {name}: {was} as tested, {is} in the \
                 paste; write the type out"
            ));
        }
    }
    Ok(objections)
}

/// A module that is only switched on matters only through other debug code.
fn has_debug_code(code: &str) -> bool {
    let mut heads = code.split("cfg").skip(1).filter_map(|rest| rest.split([';', '{']).next());
    heads.any(|head| {
        DEBUG_CONDITIONS.iter().any(|condition| head.contains(condition))
            && (!head.contains("\nmod ") || head.contains("not("))
    })
}

/// A stable rustc gives each variable's line only with this variable set.
fn for_mir(folder: &Path) -> Command {
    let mut rustc: Command = toolchain::rustc(folder);
    rustc.env("RUSTC_BOOTSTRAP", "1").args(["--emit=mir", "--cap-lints=allow"]);
    rustc.args(["-Zmir-include-spans=yes", "-Zmir-opt-level=0", "-Zno-codegen"]);
    rustc.args(["--crate-name=types", "--out-dir"]).arg(folder);
    rustc
}

fn as_cargo_does(krate: &Crate, crates: &Crates, libraries: &[Artifact], folder: &Path) -> Command {
    let mut rustc: Command = for_mir(folder);
    rustc.args(["--edition", krate.package.edition.as_str()]);
    rustc.envs(["CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "CARGO_BIN_NAME"].map(|name| (name, "")));
    rustc.args(krate.features.on_locally.iter().map(|name| format!("--cfg=feature={name:?}")));
    for library in libraries {
        let mut known = krate.dependencies.iter();
        let alias = known.find(|(_, id)| crates.all[id].package.id == library.package_id);
        // The crates that only `local` turns on are not among the known ones.
        let own_name = Some(&library.target.name).filter(|n| !krate.dependencies.contains_key(*n));
        let name: Option<&String> = alias.map(|(name, _)| name).or(own_name);
        rustc.args(toolchain::link_arguments(library, name.map(String::as_str)));
    }
    rustc
}

/// Takes the MIR out of `folder`.
fn take_mir(folder: &Path, all: &mut Variables, origin: &Locate) {
    let path: PathBuf = folder.join("types.mir");
    let mir: String = std::fs::read_to_string(&path).unwrap_or_default();
    let _ = std::fs::remove_file(path);
    // A variable's line reads `debug total => _1; // in scope 1 at a.rs:6:9: 6:18`.
    let variable = |text: &str, function: &str| {
        let (name, local) = match text.split(';').next()?.split_once(" => ") {
            Some((name, local)) => (format!("`{}`", name.trim().strip_prefix("debug ")?), local),
            None => text.contains("// return place in").then(|| (RESULT.to_owned(), "_0"))?,
        };
        let span: &str = text.split_once(" // ")?.1.split_once(" at ")?.1;
        let mut place = span.rsplitn(5, ':').skip(2);
        let (column, line) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?);
        let Origin { file, line } = origin(place.next()?, line, column)?;
        let key = (Origin { file: std::path::absolute(file).ok()?.into(), line }, name);
        Some((key, numbers_in(function, local)?))
    };
    for function in mir.split("\n}\n") {
        for (key, numbers) in function.lines().filter_map(|text| variable(text, function)) {
            all.entry(key).or_default().push(numbers);
        }
    }
}

/// A local is declared as `let _1: i32; // ..`, or among parameters as `(_1: i32, _2: u8) -> ..`.
fn numbers_in(function: &str, local: &str) -> Option<Vec<&'static str>> {
    let mut declared: &str = function.split_once(&format!("{local}: "))?.1.lines().next()?;
    for end in [" // ", ", _", ") -> "] {
        declared = declared.split(end).next()?;
    }
    let words = declared.split(|c: char| !c.is_alphanumeric() && c != '_');
    Some(words.filter_map(|word| NUMBERS.split(' ').find(|number| *number == word)).collect())
}
