//! Builds the crates that are left to the judge or refused, so that the bundle can be compiled here too.

use crate::assembly::Assembly;
use crate::crates::{Crate, CrateId};
use crate::rustc::fault;
use crate::{Crates, MachineFault};
use anyhow::{Result, bail};
use cargo_metadata::Message;
use cf_project::toolchain;
use std::collections::BTreeSet;

/// The crates left to the judge that the code names.
pub fn named_by(assembly: &Assembly) -> Result<BTreeSet<CrateId>> {
    if assembly.left_to_judge.is_empty() {
        return Ok(BTreeSet::new());
    }
    let lexed = assembly.lex()?;
    let named = lexed.iter().flat_map(|(&id, tokens)| assembly.named_by(id, tokens));
    Ok(named
        .map(|(other, _)| other)
        .filter(|other| assembly.left_to_judge.contains(other))
        .collect())
}

/// Gives the arguments that make them known to rustc. A judge has one version of each.
pub fn build(assembly: &Assembly) -> Result<Vec<String>> {
    let (mut arguments, mut built) = (BTreeSet::new(), BTreeSet::new());
    for krate in named_by(assembly)?.into_iter().map(|id| assembly.krate(id)) {
        if built.insert(krate.library_name()) {
            arguments.extend(build_one(assembly.crates, krate, krate.library_name())?);
        }
    }
    for krate in assembly.refused().map(|id| assembly.krate(id)) {
        arguments.extend(build_one(assembly.crates, krate, &krate.extern_name())?);
    }
    Ok(arguments.into_iter().collect())
}

/// cargo cannot be asked for a member of the workspace and for another crate at once.
fn build_one(crates: &Crates, krate: &Crate, name: &str) -> Result<Vec<String>> {
    let scratch = super::scratch(&crates.project.work_folder())?;
    let mut cargo = toolchain::cargo(scratch.path());
    cargo
        .current_dir(&crates.project.root)
        .args(["build", "--release", "--lib", "--color=never"])
        .arg("--message-format=json-render-diagnostics")
        // A library that was built for these settings links only into a program that has them too.
        .args(["--config=profile.release.lto=false", "--config=profile.release.panic='unwind'"])
        .arg(format!("--package={}", krate.package.id));
    let output = toolchain::cargo_output(&mut cargo)
        .map_err(|cause| MachineFault::of("run cargo", cause))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        let message = format!("cannot build `{}`:\n{}", krate.name, stderr.trim_end());
        if fault::blames_machine(&stderr) {
            bail!(MachineFault(message));
        }
        bail!(message);
    }

    let mut arguments: Vec<String> = Vec::new();
    for message in Message::parse_stream(output.stdout.as_slice()) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        let name = (artifact.package_id == krate.package.id).then_some(name);
        arguments.extend(toolchain::link_arguments(&artifact, name));
    }
    Ok(arguments)
}
