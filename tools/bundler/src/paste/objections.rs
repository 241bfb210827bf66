//! Lists what is known, without compiling, to speak against submitting a bundle.

use super::{Bundle, size};
use crate::assembly::{Assembly, Warning};
use crate::crates::CrateId;
use crate::rustc::externs;
use anyhow::Result;
use cargo_metadata::DependencyKind;
use cf_project::{Site, text};

pub fn add(bundle: &mut Bundle, assembly: &Assembly) -> Result<()> {
    let site: &Site = bundle.compiler.site;
    bundle.objections.extend(size::objection(bundle)?);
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
