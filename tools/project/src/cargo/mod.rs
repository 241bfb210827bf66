//! Builds one target at a time, so that a broken problem blocks no other.

mod rebuild;
mod reply;

use crate::{DEFAULT_STACK_BYTES, Fault, Problem, Project, library_of, scratch, toolchain};
use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Package};
use reply::Reply;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A profile of its own, so that no setting of the user's turns the checks off. It is quick to build,
/// with the line numbers that a backtrace needs. It is not incremental: rustc 1.93 for Windows can
/// crash on the library that way.
const TESTED: [&str; 9] = [
    "inherits='release'",
    "overflow-checks=true",
    "debug-assertions=true",
    "opt-level=1",
    "incremental=false",
    "lto='off'",
    "debug='line-tables-only'",
    "strip=false",
    "panic='unwind'",
];

#[derive(Clone, Copy, Debug)]
pub enum Profile {
    Debug,
    Release,
    /// Release, without the settings that a program must share with the libraries that it links.
    Linkable,
    /// Optimised, with overflow checks, debug assertions and line tables.
    Tested,
    /// That of the commands themselves. An editor's `cargo check` locks the dev profile, but not this.
    Tools,
}

pub struct BuiltSolution {
    pub executable: PathBuf,
    /// The compiler's warnings for the solution's own files, a line each.
    pub warnings: Vec<String>,
}

/// Cargo in one profile, made to go by what files hold and not by their times. Code that does not
/// compile gives a [`Fault`] as the error.
#[derive(Clone, Copy)]
pub struct Cargo<'a> {
    project: &'a Project,
    profile: &'static str,
    /// What makes the profile, if cargo does not have it.
    settings: &'static [&'static str],
    trusts_others: bool,
    stack_bytes: Option<u64>,
}

impl Project {
    pub fn cargo(&self, profile: Profile) -> Cargo<'_> {
        let (profile, settings): (&str, &[&str]) = match profile {
            Profile::Debug => ("dev", &[]),
            Profile::Release => ("release", &[]),
            Profile::Linkable => ("release", &["lto=false", "panic='unwind'"]),
            Profile::Tested => ("tested", &TESTED),
            Profile::Tools => ("tools", &["inherits='dev'"]),
        };
        Cargo { project: self, profile, settings, trusts_others: false, stack_bytes: None }
    }
}

impl Cargo<'_> {
    /// Takes a build that was made elsewhere as current. `cargo test` has just made one.
    pub fn trusting(self) -> Self {
        Self { trusts_others: true, ..self }
    }

    /// `build.rs` passes the size on, where the linker fixes it. A change rebuilds the library there.
    pub fn with_stack(self, bytes: u64) -> Self {
        Self { stack_bytes: (bytes != DEFAULT_STACK_BYTES).then_some(bytes), ..self }
    }

    pub fn solution(self, problem: &Problem) -> Result<BuiltSolution> {
        self.executable("--bin", &problem.name, problem.solution()?)
    }

    pub fn referee(self, problem: &Problem) -> Result<Option<PathBuf>> {
        if !problem.referee.exists() {
            return Ok(None);
        }
        let example = self.project.referee_target(problem).with_context(|| {
            let lines = problem.referee_registration();
            format!("the referee is not registered; add this to Cargo.toml:\n{}", lines.trim_end())
        })?;
        let built: Result<BuiltSolution> = self.executable("--example", example, &problem.referee);
        Ok(Some(built.map_err(|error| Fault::in_build_of("referee", error))?.executable))
    }

    /// Builds the crates that any referee needs.
    pub fn prepare_referees(self) -> Result<()> {
        let _turn = self.wait_for_turn()?;
        self.run(&["test", "--lib", "--no-run"])?.success().map(drop)
    }

    /// Builds the project's library, and lists it with all that it depends on.
    pub fn library(self) -> Result<Vec<Artifact>> {
        // Without a library, a binary has cargo build the dependencies. It need not compile itself.
        let has_library: bool = library_of(&self.project.package).is_some();
        let binary =
            self.project.binaries().find(|b| !has_library && b.required_features.is_empty());
        let target: String = binary.map_or("--lib".to_owned(), |b| format!("--bin={}", b.name));
        let mut reply: Reply = self.build(&["build", &target], &self.project.manifest())?;
        let is_binarys_fault: bool = reply.failed_targets().iter().any(|target| target.is_bin());
        reply.failure.take_if(|_| is_binarys_fault);
        reply.artifacts.retain(|artifact| !artifact.target.is_bin());
        Ok(reply.success()?.artifacts)
    }

    /// Does the same for a crate that the project depends on.
    pub fn dependency(self, package: &Package) -> Result<Vec<Artifact>> {
        let _turn = self.wait_for_turn()?;
        Ok(self.run(&["build", "--lib", "--package", &package.id.repr])?.success()?.artifacts)
    }

    fn executable(self, kind: &str, name: &str, root: &Path) -> Result<BuiltSolution> {
        let reply: Reply = self.build(&["build", kind, name], root)?.success()?;
        let executable = reply.artifacts.iter().find_map(|artifact| artifact.executable.clone());
        let executable = executable.with_context(|| format!("cargo did not build {name}"))?;
        Ok(BuiltSolution { executable: executable.into(), warnings: reply.warnings(root) })
    }

    /// Runs a cargo command in this project and profile.
    fn run(self, arguments: &[&str]) -> Result<Reply> {
        let mut command: Command = toolchain::cargo(&self.project.work_folder());
        command.current_dir(&self.project.root).args(arguments).args(["--profile", self.profile]);
        let define = |setting: &&str| format!("--config=profile.{}.{setting}", self.profile);
        command.args(self.settings.iter().map(define));
        // Cargo's lists of sources are read from the root, whatever the user's own setting is.
        command.env("CARGO_BUILD_DEP_INFO_BASEDIR", &self.project.root);
        command.envs(self.stack_bytes.map(|bytes| ("CF_STACK_BYTES", bytes.to_string())));
        Reply::of(command, arguments)
    }

    fn wait_for_turn(self) -> Result<File> {
        scratch::lock(&self.project.work_folder().join(format!("{}.lock", self.profile)))
    }
}
