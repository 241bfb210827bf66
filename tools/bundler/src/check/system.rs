//! Finds what the judge's system lacks, without that system's standard library.
//!
//! The words that name other systems are respelled throughout: `unix` becomes `uniX`. The code's own
//! names still agree with each other, while `cfg(uniX)` is off and `std::os::uniX` does not resolve.

use crate::Bundle;
use crate::rustc::{Diagnosis, FILE_NAME};
use crate::syntax::Source;
use crate::syntax::tokens::{Token, find, text_before, walk};
use anyhow::Result;
use cf_project::toolchain;
use std::path::Path;
use std::process::Command;

struct System {
    name: &'static str,
    /// Its own modules in `std::os`.
    modules: &'static [&'static str],
    /// The values of [`CONDITIONS`].
    values: [&'static str; 3],
}

const WINDOWS: System =
    System { name: "Windows", modules: &["windows"], values: ["windows", "windows", "msvc"] };
const LINUX: System =
    System { name: "Linux", modules: &["unix", "linux", "fd"], values: ["linux", "unix", "gnu"] };
const MODULES: [&str; 6] = ["windows", "unix", "linux", "fd", "macos", "darwin"];
const CONDITIONS: [&str; 3] = ["target_os", "target_family", "target_env"];
/// The C functions that contestants declare and Windows lacks, besides all that end in `_unlocked`.
const UNIX_FUNCTIONS: &str = "mmap munmap mremap madvise mprotect brk sbrk posix_memalign getrlimit setrlimit \
    getrusage syscall sysconf ioctl fcntl pread getline fork clock_gettime gettimeofday nanosleep usleep \
    drand48 lrand48 srand48 srandom memmem";
/// With one of these words, a statement is ready for a file that does not open.
const FALLBACKS: &str =
    "if match Ok ok is_ok is_err exists or_else unwrap_or_else map_or map_or_else";
const ENDS: [char; 3] = [';', '{', '}'];

pub fn objections(bundle: &Bundle, tokens: &[Token], folder: &Path) -> Result<Vec<String>> {
    let site = bundle.compiler.site;
    let system: &System = if site.runs_windows { &WINDOWS } else { &LINUX };
    let suspects =
        if site.runs_windows { unix_suspects(bundle.text(), tokens) } else { Vec::new() };
    // Our own library has such conditions too, and is tested on each system.
    let is_users = |token: &Token| {
        let mut files = bundle.sections.iter().flat_map(|section| &section.users_files);
        bundle.source.origin(token.start).is_some_and(|at| files.any(|file| **file == *at.file))
    };
    let mentions = find(tokens, |list, index| {
        let word: &str = list[index].text;
        let is_condition: bool = matches!(word, "unix" | "windows") || CONDITIONS.contains(&word);
        (word == "os" || (is_condition && is_users(&list[index])))
            && text_before(list, index) != "."
    });
    let is_this_system: bool = system.name.eq_ignore_ascii_case(std::env::consts::OS);
    if is_this_system || (mentions.is_empty() && suspects.is_empty()) {
        return Ok(Vec::new());
    }

    let lacking: Vec<&str> = MODULES.into_iter().filter(|m| !system.modules.contains(m)).collect();
    let text: String = bundle.respelled(tokens, &[&lacking[..], &CONDITIONS].concat(), respell);
    let mut rustc: Command = toolchain::rustc(folder);
    rustc.arg(if suspects.is_empty() { "--emit=metadata" } else { "--emit=llvm-ir" });
    rustc.args(["--cap-lints=allow", "-Cno-prepopulate-passes"]);
    rustc.args(["--cfg", if site.runs_windows { "windows" } else { "unix" }]);
    for (key, value) in CONDITIONS.into_iter().zip(system.values) {
        rustc.arg(format!("--cfg={}={value:?}", respell(key)));
    }
    let diagnosis: Diagnosis = bundle.ask(&mut rustc, &text, folder)?;

    let runs: String = format!("{} runs {}", site.name, system.name);
    let mut objections: Vec<String> = Vec::new();
    for (code, error, span) in diagnosis.findings() {
        let mut path = bundle.code_at(span).unwrap_or_default().split([':', ' ']);
        if let ("E0432" | "E0433", Some(module)) = (code, path.find(|m| lacking.contains(m))) {
            objections.push(bundle.at(error, format!("{runs}, which has no `{module}` module")));
        }
    }
    // Other errors are the judge's too, unless they may come from respelling or from this system's std.
    let is_doubtful = |message: &str| MODULES.iter().any(|m| message.to_lowercase().contains(m));
    if !diagnosis.errors().any(|error| is_doubtful(&error.message)) {
        let objection = |e| bundle.at(e, format!("{runs}, where rustc says: {}", e.message));
        objections.extend(diagnosis.errors().map(objection));
    }
    // LLVM is given only the code that `main` can reach.
    let reached = std::fs::read_to_string(folder.join(FILE_NAME).with_extension("ll"));
    for (token, trace) in suspects {
        if reached.as_ref().is_ok_and(|code| code.contains(&trace)) {
            let text: String = format!("{runs}, which has no `{}`", token.text.trim_matches('"'));
            objections.push(bundle.source.error(token.start, text).to_string());
        }
    }
    Ok(objections)
}

fn respell(word: &str) -> String {
    let (start, last) = word.split_at(word.len() - 1);
    start.to_owned() + &last.to_uppercase()
}

/// Unix's C functions, and its devices where the code counts on opening them, each as LLVM writes it.
fn unix_suspects<'t>(text: &str, tokens: &'t [Token]) -> Vec<(&'t Token<'t>, String)> {
    let mut suspects: Vec<(&Token, String)> = Vec::new();
    walk(tokens, &mut |list, index| {
        let (token, name) = (&list[index], list[index].text);
        let has_fallback = || {
            let start: usize = text[..token.start].rfind(ENDS).map_or(0, |end| end + 1);
            let statement = Source::generated(text[start..].split(ENDS).next().unwrap_or_default());
            FALLBACKS.split(' ').any(|word| statement.has_word(word))
        };
        if text_before(list, index) == "fn"
            && (UNIX_FUNCTIONS.split(' ').any(|known| known == name) || name.ends_with("_unlocked"))
        {
            suspects.push((token, format!("@{name}(")));
        } else if (name.starts_with("\"/dev/") || name.starts_with("\"/proc/")) && !has_fallback() {
            suspects.push((token, format!("c{name}")));
        }
    });
    suspects
}
