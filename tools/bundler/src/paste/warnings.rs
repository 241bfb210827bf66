//! Says where a bundle may behave differently from the cargo build.

use crate::Bundle;
use crate::assembly::{Assembly, Warning};
use crate::crates::CrateId;
use crate::rustc::externs;
use crate::syntax::lexer::lex;
use crate::syntax::source::Source;
use crate::syntax::tokens::find;
use anyhow::Result;

pub fn about(bundle: &Bundle, assembly: &Assembly) -> Result<Vec<String>> {
    let (solution, site) = (assembly.source(CrateId::Solution), bundle.compiler.site);
    let mut warnings: Vec<String> = Vec::new();
    if let Some(offset) = branch(solution)? {
        let verb = if site.sets_online_judge { "sets" } else { "does not set" };
        let text = format!("the solution branches on ONLINE_JUDGE, which {} {verb}", site.name);
        warnings.push(solution.error(offset, text).to_string());
    }
    for krate in assembly.libraries().map(|part| assembly.krate(part)) {
        let has_script = krate.package.targets.iter().any(|target| target.is_custom_build());
        if has_script && !krate.is_own {
            warnings
                .push(format!("`{}` is bundled without what its build script does", krate.name));
        }
    }
    for package in
        externs::named_by(assembly)?.into_iter().map(|part| &assembly.krate(part).package)
    {
        let (name, version) = (&package.name, &package.version);
        warnings.push(format!(
            "`{name}` is left to the judge, which may lack it or have another version than {version}"
        ));
    }
    for Warning { origin, text } in &assembly.warnings {
        let warning: String = match origin {
            Some(origin) if bundle.source.has_line(origin) => format!("{origin}: {text}"),
            Some(_) => continue,
            None => text.clone(),
        };
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

/// Where code first names `ONLINE_JUDGE`.
pub fn branch(source: &Source) -> Result<Option<usize>> {
    let tokens = lex(source)?;
    let flags = find(&tokens, |list, index| list[index].text.trim_matches('"') == "ONLINE_JUDGE");
    Ok(flags.first().map(|flag| flag.start))
}
