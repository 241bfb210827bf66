//! Makes a checker, interactor, generator or brute force ready to run, whatever its language.

use crate::snapshot::hash;
use crate::stamp::Stamp;
use crate::text::clip;
use crate::{DEFAULT_STACK_BYTES, Fault, Profile, Project, Ruling, Snapshot, Verdict};
use crate::{files_named_in, path_of, platform, scratch, toolchain};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Dependency, DependencyKind};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::SystemTime;

const ERROR_LINES_SHOWN: usize = 20;
const PROGRAM: &str = "program";

/// How to start a program.
#[derive(Clone, Debug)]
pub enum Invocation {
    Built(PathBuf),
    /// The user's own executable, or an interpreter with its arguments. It must stay where it is.
    Given(PathBuf, Vec<String>),
}

impl Project {
    /// Builds a program, unless it was built from the same sources. A [`Fault`] has the compiler's errors.
    /// One in Rust links the crates of the tested build, which no `panic` or `lto` of the user's changes.
    pub fn build_program(&self, source: &Path, stack_bytes: u64) -> Result<Invocation> {
        ensure!(source.is_file(), "there is no file {}", source.display());
        let source: PathBuf = std::path::absolute(source)?;
        let extension = source.extension().unwrap_or_default().to_ascii_lowercase();
        let home: PathBuf =
            self.work_folder().join("programs").join(format!("{:x}", hash(&source)));
        let built: PathBuf = home.join(PROGRAM).with_extension(env::consts::EXE_EXTENSION);
        // The leading dot keeps a name such as `-o.cpp` or `@a.cpp` from being read as options.
        let file: PathBuf = Path::new(".").join(source.file_name().unwrap_or_default());
        let compiler: BuildCommand = match extension.to_str() {
            Some("py") => {
                let script: &str = source.to_str().context("its path is not Unicode")?;
                // -B keeps `__pycache__` out of the samples folder.
                let arguments = ["-B", "-X", "utf8", script].map(str::to_owned);
                return Ok(Invocation::Given(python(&self.work_folder())?, arguments.into()));
            }
            Some(extension @ ("c" | "cpp" | "cc")) => gcc(extension == "c", &file, &home, &built),
            Some("rs") => {
                let libraries = self.cargo(Profile::Tested).with_stack(stack_bytes).library()?;
                self.rustc(&libraries, &file, &home)
            }
            _ if platform::is_executable(&source) => return Ok(Invocation::Given(source, vec![])),
            _ => bail!(
                "{} is not a .rs, .c, .cpp, .cc or .py file, or an executable",
                source.display()
            ),
        };
        let _turn = scratch::lock(&home.join("lock"))?;
        self.compile(&source, compiler, &built).map(|()| Invocation::Built(built))
    }

    fn compile(&self, source: &Path, compiler: BuildCommand, built: &Path) -> Result<()> {
        let BuildCommand { mut command, advice, library_times } = compiler;
        let folder: &Path = source.parent().unwrap_or(source);
        command.current_dir(folder);
        let recipe: u64 = hash((format!("{command:?}"), library_times));
        let stamp = Stamp { built: built.to_owned(), folder: folder.to_owned(), recipe };
        let attempt = |before: &Snapshot| {
            if stamp.is_fresh() == Some(true) {
                return Ok((Ok(()), stamp.sources()));
            }
            // A running command may hold a link to the old file.
            let _ = std::fs::remove_file(built);
            let output: Output = run(&mut command, advice)?;
            let mut read: Vec<PathBuf> = stamp.sources();
            if output.status.success() {
                stamp.record(before.as_read_since(read.clone()))?;
                return Ok((Ok(()), read));
            }
            let stderr = String::from_utf8_lossy(&output.stderr);
            let lines: Vec<String> = stderr.lines().take(ERROR_LINES_SHOWN).map(clip).collect();
            read.push(source.to_owned());
            read.extend(files_named_in(&lines.join("\n"), folder));
            Ok((Err(Fault::new(Verdict::CompileError, lines.join("\n"))), read))
        };
        // What a build that failed has read counts too.
        let compiles: Ruling = self.reading(source, attempt)?;
        Ok(compiles?)
    }

    /// Gives a lone file the crates and features that a solution has.
    fn rustc(&self, libraries: &[Artifact], file: &Path, home: &Path) -> BuildCommand {
        // Cargo lists its crates in any order, and the command is part of the stamp.
        let mut arguments: BTreeSet<String> = BTreeSet::new();
        for library in libraries.iter().filter(|library| !library.target.is_custom_build()) {
            let is_own: bool = library.package_id == self.package.id;
            let declared = self.package.dependencies.iter().find(|it| leads_to(it, library));
            let name = declared.and_then(|d| d.rename.as_ref()).unwrap_or(&library.target.name);
            let name: Option<String> =
                (is_own || declared.is_some()).then(|| name.replace('-', "_"));
            arguments.extend(toolchain::link_arguments(library, name.as_deref()));
            if is_own {
                arguments.extend(library.features.iter().map(|f| format!("--cfg=feature={f:?}")));
            }
        }
        let mut command = toolchain::rustc(home);
        command.args(["--edition", self.package.edition.as_str(), "-O", "-Awarnings"]);
        command.args(["--crate-name", PROGRAM, "--emit=link,dep-info", "--out-dir"]).arg(home);
        let stack: Option<String> = platform::stack_link_arg(DEFAULT_STACK_BYTES);
        command.args(stack.map(|flag| format!("-Clink-arg={flag}")));
        command.args(arguments).arg(file);

        let files = libraries.iter().flat_map(|library| &library.filenames);
        let times = files.filter_map(|file| file.metadata().ok()?.modified().ok());
        BuildCommand { command, advice: "install Rust", library_times: times.collect() }
    }
}

/// A package's id ends in `#name@version`, or in `#version` if its URL ends in the name.
fn leads_to(dependency: &Dependency, library: &Artifact) -> bool {
    let (url, end) = library.package_id.repr.rsplit_once('#').unwrap_or_default();
    let (name, version) = end.split_once('@').unwrap_or((path_of(url).pop().unwrap_or(""), end));
    let has_version: bool = dependency.req.comparators.is_empty()
        || version.parse().is_ok_and(|version| dependency.req.matches(&version));
    let is_meant: bool = match &dependency.path {
        Some(folder) => library.manifest_path.parent() == Some(folder),
        None => name == dependency.name && has_version,
    };
    dependency.kind == DependencyKind::Normal && is_meant
}

struct BuildCommand {
    command: Command,
    /// What to do if it cannot be started.
    advice: &'static str,
    /// When the crates that it links were built.
    library_times: BTreeSet<SystemTime>,
}

/// For C or else C++, with any compiler that takes gcc's options.
fn gcc(is_c: bool, file: &Path, home: &Path, built: &Path) -> BuildCommand {
    let (variable, usual, standard, language, advice) = match is_c {
        true => ("CC", "cc", "-std=gnu11", "-xc", "install a C compiler, or name one in CC"),
        false => {
            ("CXX", "g++", "-std=gnu++2a", "-xc++", "install a C++ compiler, or name one in CXX")
        }
    };
    let mut command: Command = toolchain::tool(variable, usual, home);
    command.args(["-O2", "-w", "-I.", "-MMD", "-MT", PROGRAM, "-MF"]);
    command.arg(built.with_extension("d")).args(platform::gnu_stack_link_arg(DEFAULT_STACK_BYTES));
    command.arg("-o").arg(built).args([standard, language]).arg(file).arg("-lm");
    BuildCommand { command, advice, library_times: BTreeSet::new() }
}

/// Asks Python where it really is. A launcher in front of it would slow down every case.
fn python(scratch: &Path) -> Result<PathBuf> {
    const MISSING: &str = "install Python 3, or name it in PYTHON";
    let mut command = toolchain::tool("PYTHON", platform::PYTHON, scratch);
    command.args(["-I", "-X", "utf8", "-c", "import sys; print(sys.executable)"]);
    let output: Output = run(&mut command, MISSING)?;
    let path = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
    ensure!(path.is_file(), "cannot run {}; {MISSING}", command.get_program().display());
    Ok(path)
}

fn run(command: &mut Command, advice: &str) -> Result<Output> {
    let output = toolchain::output(command);
    output.with_context(|| format!("cannot run {} ({advice})", command.get_program().display()))
}
