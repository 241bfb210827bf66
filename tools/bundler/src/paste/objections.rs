//! Lists what is known, without compiling, to speak against submitting a bundle.

use super::Bundle;
use super::notice::is_ours;
use crate::assembly::{Assembly, Lexed, Warning};
use crate::crates::CrateId;
use crate::rustc::externs;
use crate::syntax::tokens::{Token, find, text_at};
use anyhow::Result;
use cargo_metadata::DependencyKind;
use cf_project::{Site, text};
use std::cmp::Reverse;
use std::path::PathBuf;

const FILES_SHOWN: usize = 6;

pub fn add(bundle: &mut Bundle, assembly: &Assembly) -> Result<()> {
    let site: &Site = bundle.compiler.site;
    let (size, limit) = (site.size_of(bundle.text()), site.size_limit);
    if size > limit {
        // rustc cannot say what is unused in code that has an error, so the error is the cause.
        bundle.fail_on_errors(&bundle.type_check()?)?;
        let (unit, kb, parts) = (site.size_unit(), limit / 1024, largest_parts(bundle));
        let text =
            format!("the paste is {size} {unit}, over the limit of {limit} ({kb} KB)\n{parts}");
        bundle.objections.push(text);
    }
    for id in assembly.ids().filter(|&id| is_configured_by_script(assembly, id)) {
        let name: &str = &assembly.krate(id).package.name;
        bundle.objections.push(format!(
            "the build script of `{name}` configures its code, and no judge runs that script"
        ));
    }
    for krate in externs::named_by(assembly)?.into_iter().map(|id| assembly.krate(id)) {
        let (name, version, judge) = (&krate.package.name, &krate.package.version, site.name);
        if krate.is_own || !site.may_offer(name) {
            let text = format!("`{name}` is left to the judge, and {judge} does not have it");
            bundle.objections.push(text);
        } else {
            bundle.warnings.push(format!(
                "`{name}` is left to the judge, which may lack it or have another version than {version}"
            ));
        }
    }
    for Warning { lines, text } in &assembly.warnings {
        let (list, text) = match lines.first() {
            _ if !lines.iter().all(|line| bundle.source.has_line(line)) => continue,
            Some(line) => (&mut bundle.objections, format!("{line}: {text}")),
            None => (&mut bundle.warnings, text.clone()),
        };
        if !list.contains(&text) {
            list.push(text);
        }
    }
    Ok(())
}

/// The first line that takes one of std's streams, other than to flush it, in a paste that has our buffer.
pub fn beside_buffer(assembly: &Assembly, lexed: &Lexed, stream: &str) -> Option<String> {
    let mut files = assembly.ids().flat_map(|id| assembly.source(id).files().map(move |f| (id, f)));
    files.find(|&(id, file)| is_ours(assembly.krate(id), file) && file.ends_with("output.rs"))?;
    let takes_it = |list: &[Token], index: usize| {
        (list[index].text, text_at(list, index + 1)) == (stream, "()")
            && text_at(list, index.wrapping_sub(2)) != "Input"
            && text_at(list, index + 3) != "flush"
    };
    lexed.iter().find_map(|(&id, tokens)| {
        let calls = find(tokens, takes_it).into_iter();
        let mut lines = calls.filter_map(|call| assembly.source(id).origin(call.start));
        lines.find(|line| !is_ours(assembly.krate(id), &line.file)).map(ToString::to_string)
    })
}

/// A script that only passes flags to the linker, as ours does, changes nothing in the code.
fn is_configured_by_script(assembly: &Assembly, id: CrateId) -> bool {
    let (package, source) = (&assembly.krate(id).package, assembly.source(id));
    let Some(script) = package.targets.iter().find(|target| target.is_custom_build()) else {
        return false;
    };
    let code: String = text::read(script.src_path.as_ref()).unwrap_or_default();
    let has_helpers: bool = package.dependencies.iter().any(|d| d.kind == DependencyKind::Build);
    (has_helpers || code.contains("rustc-cfg") || code.contains("rustc-env"))
        && ["cfg", "cfg_attr", "option_env"].iter().any(|word| source.has_word(word))
}

/// A crate's files are named after its adaptors, so they show which calls cost the most.
fn largest_parts(bundle: &Bundle) -> String {
    let list = |mut parts: Vec<(String, usize)>, most: usize| -> String {
        parts.sort_unstable_by_key(|(name, size)| (Reverse(*size), name.clone()));
        parts.iter().take(most).map(|(name, size)| format!("\n{size:>9} bytes  {name}")).collect()
    };
    let files = bundle.source.bytes_by_file().into_iter().map(|(file, size)| {
        let last_three: PathBuf = file.iter().skip(file.iter().count().saturating_sub(3)).collect();
        (last_three.display().to_string(), size)
    });
    let parts = bundle.sections.iter().map(|section| (section.name.clone(), section.range.len()));
    let (parts, files) = (list(parts.collect(), usize::MAX), list(files.collect(), FILES_SHOWN));
    format!("its parts:{parts}\nthe files that it takes the most from:{files}")
}
