//! Feeds a program its whole input, and waits for its end.

use crate::process::{Process, Step};
use crate::program::Launch;
use crate::{CaseResult, Ruling};
use anyhow::{Context, Result};
use cf_project::Config;
use std::fs;
use std::path::{Path, PathBuf};

/// `rule` gets the exit status and stderr of a program that kept its limits.
pub fn run(launch: &Launch, input: &[u8], rule: impl FnOnce(i32, &str) -> Ruling) -> CaseResult {
    let mut process: Process = match Process::start(launch) {
        Ok(process) => process,
        Err(fault) => return Err(fault).into(),
    };
    process.send(input.to_vec());
    process.close_input();
    let mut output: Vec<u8> = Vec::new();
    let ruling: Ruling = loop {
        match process.read() {
            Ok(Step::Output(bytes)) => output.extend(bytes),
            Ok(Step::Quiet) => {}
            Ok(Step::Ended(code)) => break rule(code, &process.stderr()),
            Err(fault) => break Err(fault),
        }
    };
    CaseResult { output, ..CaseResult::of_process(&mut process, ruling) }
}

/// Runs a solution or a brute force. In a scratch folder it also finds its input under the problem's
/// `input-file`, and an `output-file` that it writes stands for its output.
pub fn solve(
    launch: &Launch,
    input: &[u8],
    config: &Config,
    rule: fn(i32, &str) -> Ruling,
) -> Result<CaseResult> {
    let file = |name: &Option<String>| Some(launch.folder.as_ref()?.join(name.as_ref()?));
    let (input_file, output_file) = (file(&config.input_file), file(&config.output_file));
    if let Some(path) = &input_file {
        write(path, input)?;
    }
    let mut findings: CaseResult = run(launch, input, rule);
    if let Some(path) = output_file.filter(|path: &PathBuf| findings.passed() && path.is_file()) {
        let written: Vec<u8> = read(&path)?;
        if input_file != Some(path) || written != input {
            findings.output = written;
        }
    }
    Ok(findings)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
