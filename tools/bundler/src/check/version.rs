//! Finds what is newer than the judge's Rust: with that toolchain if it is installed, else with clippy.

use crate::Bundle;
use crate::names::standard;
use crate::syntax::extent;
use crate::syntax::tokens::{Token, is_macro_body, text_at, text_before};
use cf_project::toolchain;
use std::path::Path;
use std::process::Command;

const LINT: &str = "clippy::incompatible_msrv";

/// There is no answer if the judge's version is not known, or nothing here can hold code to it.
pub fn objections(bundle: &Bundle, tokens: &[Token], folder: &Path) -> Option<Vec<String>> {
    let version: &str = bundle.compiler.site.rust_version?;
    let wanted: u32 = minor_of(version)?;
    if minor_of_rustc(toolchain::rustc(folder))? <= wanted {
        return Some(Vec::new());
    }
    let judges: String = format!("{} has Rust {version}", bundle.compiler.site.name);
    let by_toolchain = || {
        let mut rustc: Command = installed(version, wanted)?;
        let diagnosis = bundle.ask(rustc.arg("--emit=metadata"), bundle.text(), folder).ok()?;
        let objection = |e| bundle.at(e, format!("{judges}, which says: {}", e.message));
        Some(diagnosis.errors().map(objection).collect())
    };
    let by_clippy = || {
        std::fs::write(folder.join("clippy.toml"), format!("msrv = '{version}'")).ok()?;
        // Under another tool's name, `#[clippy::msrv]` and `cfg(clippy)` mean as little as on the judge.
        let text: String = bundle.respelled(tokens, &["clippy"], |_| "miri  ".to_owned());
        let mut clippy = Command::new("clippy-driver");
        clippy.env("CLIPPY_CONF_DIR", folder);
        clippy.args(["--emit=metadata", "--cap-lints=allow", "--force-warn", LINT]);
        let diagnosis = bundle.ask(&mut clippy, &text, folder).ok().filter(|it| it.compiles)?;
        let findings = diagnosis.findings().filter(|(lint, ..)| *lint == LINT);
        let objections = findings.map(|(_, finding, span)| {
            let since: &str = finding.message.rsplit('`').nth(1).unwrap_or_default();
            let code: &str = bundle.code_at(span).unwrap_or("this");
            bundle.at(finding, format!("`{code}` needs Rust {since}, and {judges}"))
        });
        let syntax = new_syntax(tokens).into_iter().filter(|&(.., minor)| minor > wanted);
        let syntax = syntax.map(|(offset, what, minor)| {
            let text: String = format!("{what} needs Rust 1.{minor}, and {judges}");
            bundle.source.error(offset, text).to_string()
        });
        Some(objections.chain(syntax).collect())
    };
    // Another toolchain cannot read the crates that were built here.
    bundle.compiler.externs.is_empty().then(by_toolchain).flatten().or_else(by_clippy)
}

/// What clippy's lint does not look for, each with its offset and the minor version that brought it.
fn new_syntax(list: &[Token]) -> Vec<(usize, &'static str, u32)> {
    let has_arms: bool = list.iter().any(|token| token.text == "=>");
    let is_guard = |index: usize| has_arms && extent::body(list, index).is_none();
    let mut found = Vec::new();
    for (index, token) in list.iter().enumerate() {
        // A macro may have a syntax of its own.
        let called: &str = text_at(list, index.wrapping_sub(2));
        let takes_code: bool = standard::is_macro(called) && called != "thread_local";
        if (takes_code || text_before(list, index) != "!") && !is_macro_body(list, index) {
            found.extend(new_syntax(&token.children));
        }
        let (what, minor) = match (token.text, text_at(list, index + 1)) {
            ("const", block) if block.starts_with('{') => ("a `const` block", 79),
            ("..", _) if text_at(list, index + 2) == "=>" => ("the pattern `a..b`", 80),
            ("raw", "const" | "mut") => ("`&raw`", 82),
            ("if", "let") if is_guard(index) => ("an `if let` guard", 95),
            ("cfg_select", "!") => ("`cfg_select!`", 95),
            _ => continue,
        };
        found.push((token.start, what, minor));
    }
    found
}

/// The rustc of rustup's toolchain of a version. A name such as `stable` does not tell its version.
fn installed(version: &str, minor: u32) -> Option<Command> {
    let list: String = printed_by(Command::new("rustup").args(["toolchain", "list"]))?;
    let names = list.lines().filter_map(|line| line.split(' ').next());
    let others = ["1.", "nightly", "beta"];
    let may_fit =
        |name: &&str| name.starts_with(version) || !others.iter().any(|s| name.starts_with(s));
    names.filter(may_fit).find(|name| minor_of_rustc(rustc_of(name)) == Some(minor)).map(rustc_of)
}

/// Unlike `rustc +NAME`, this never downloads a toolchain.
fn rustc_of(toolchain: &str) -> Command {
    let mut rustup = Command::new("rustup");
    rustup.args(["run", toolchain, "rustc"]);
    rustup
}

fn minor_of_rustc(mut rustc: Command) -> Option<u32> {
    minor_of(&printed_by(rustc.arg("--version"))?)
}

/// The 89 of `1.89` or of `rustc 1.89.0 (..)`.
fn minor_of(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}

fn printed_by(command: &mut Command) -> Option<String> {
    String::from_utf8(toolchain::output(command).ok()?.stdout).ok()
}
