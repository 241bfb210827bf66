//! The files in `samples/<problem>/`.

mod save;

pub use save::{find, free_name, save, save_as};

use crate::{Config, Problem, ProblemKind, name_of, text};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// How the names of the cases that `cargo stress` saves begin.
pub const STRESS_PREFIX: &str = "stress";
/// The same for the cases that are typed into a round.
pub const TYPED_PREFIX: &str = "typed";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Case {
    /// The input is piped to the solution.
    Batch { input: String, answer: Option<String> },
    /// Only the referee sees this.
    Secret(String),
}

impl Case {
    /// The input or the secret.
    pub fn text(&self) -> &str {
        let (Self::Batch { input: text, .. } | Self::Secret(text)) = self;
        text
    }

    pub fn answer(&self) -> Option<&str> {
        match self {
            Self::Batch { answer, .. } => answer.as_deref(),
            Self::Secret(_) => None,
        }
    }
}

/// A `.in` file with its `.out`, or a `.secret` file.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The name of the `.in` or `.secret` file.
    pub name: String,
    path: PathBuf,
    answer: Option<PathBuf>,
}

impl Sample {
    /// Any file as a case. A `.in` has its answer, if that lies beside it.
    pub fn of_file(path: &Path) -> Result<Self> {
        let beside = ["out", "ans"].map(|extension| path.with_extension(extension));
        let mut answers = beside.into_iter().filter(|file| has(path, "in") && file.is_file());
        let answer: Option<PathBuf> = answers.next();
        ensure!(answers.next().is_none(), "{} has both a .out and a .ans", path.display());
        Ok(Self { name: name_of(path), path: path.to_owned(), answer })
    }

    pub fn read(&self) -> Result<Case> {
        let content: String = text::read(&self.path)?;
        let answer: Option<String> = self.answer.as_deref().map(text::read).transpose()?;
        Ok(match answer {
            None if has(&self.path, "secret") => Case::Secret(text::with_lf(&content)),
            _ => Case::Batch { input: content, answer: answer.as_deref().map(text::with_lf) },
        })
    }

    /// Whether it has the case's input, and its answer if the case has one.
    pub fn holds(&self, case: &Case) -> bool {
        self.read().is_ok_and(|own| {
            text::with_lf(own.text()) == text::with_lf(case.text())
                && case.answer().is_none_or(|answer| own.answer() == Some(&text::with_lf(answer)))
        })
    }

    /// Whether a name means this sample, with or without its extension.
    pub fn is_named(&self, name: &str) -> bool {
        let is_file = |path: &PathBuf| path.file_name().is_some_and(|own| own == name);
        self.path.file_stem().is_some_and(|stem| stem == name)
            || self.answer.iter().chain([&self.path]).any(is_file)
    }

    /// A typed case may have no answer, and neither has a crash that `cargo stress` saves with no brute
    /// force. It then only has to run.
    pub fn may_lack_answer(&self) -> bool {
        matches!(self.name.split_once('-'), Some((STRESS_PREFIX | TYPED_PREFIX, _)))
    }
}

/// Lists a problem's samples. It is an error to have none, or a file that looks like one but would not
/// be run.
pub fn list(problem: &Problem) -> Result<Vec<Sample>> {
    let (samples, strays) = with_strays(problem)?;
    ensure!(strays.is_empty(), "{}", strays[0]);
    let name: &str = &problem.name;
    ensure!(!samples.is_empty(), "samples/{name} has no samples; {}", first_step(problem));
    Ok(samples)
}

/// Lists a problem's samples, and says of each file that looks like one why it would not be run.
pub fn with_strays(problem: &Problem) -> Result<(Vec<Sample>, Vec<String>)> {
    problem.solution()?;
    let folder = format!("samples/{}", problem.name);
    let config: Config = Config::sound_part(&problem.samples);
    let programs: Vec<PathBuf> = config.programs().map(|path| problem.samples.join(path)).collect();
    let (mut samples, mut answers, mut strays) = (Vec::new(), BTreeMap::new(), Vec::new());
    for path in files(&problem.samples)? {
        let name: String = name_of(&path);
        let stray = |cause: &str| format!("{folder}/{name} is {cause}");
        match FileRole::of(&path) {
            _ if programs.iter().any(|program| program.starts_with(&path)) => {}
            None => {}
            Some(FileRole::Folder) => strays.push(stray("a folder; move its samples up")),
            Some(FileRole::Misnamed) => strays.push(stray("never read; remove .txt from its name")),
            Some(FileRole::Input) => samples.push(Sample { name, path, answer: None }),
            Some(FileRole::Answer) => {
                let twin = answers.insert(path.with_extension(""), path).map(|twin| name_of(&twin));
                strays.extend(twin.map(|t| format!("{folder} has both {name} and {t}; keep one")));
            }
        }
    }
    samples.sort_by_cached_key(|sample| natural_order(&sample.name));
    for sample in &mut samples {
        if has(&sample.path, "in") || config.interactor.is_some() {
            sample.answer = answers.remove(&sample.path.with_extension(""));
        }
    }
    strays
        .extend(answers.values().map(|file| format!("{folder}/{} has no .in file", name_of(file))));
    Ok((samples, strays))
}

/// Whether a problem's cases are its interactor's secrets.
pub fn are_played(problem: &Problem) -> bool {
    let config: Config = Config::sound_part(&problem.samples);
    let has_secret: bool = entries(&problem.samples).iter().any(|file| has(file, "secret"));
    config.kind.is_some() || config.interactor.is_some() || has_secret
}

/// What matters in a samples folder. Notes and an editor's leftovers do not.
enum FileRole {
    Input,
    Answer,
    Folder,
    Misnamed,
}

impl FileRole {
    fn of(path: &Path) -> Option<Self> {
        match name_of(path).to_lowercase().split('.').collect::<Vec<&str>>()[..] {
            ["", ..] | ["__pycache__"] => None,
            _ if path.is_dir() => Some(Self::Folder),
            [_, .., "in" | "secret"] => Some(Self::Input),
            [_, .., "out" | "ans"] => Some(Self::Answer),
            [_, .., "in" | "out" | "secret" | "toml", "txt"] => Some(Self::Misnamed),
            _ => None,
        }
    }
}

/// Whether a file is named as the stress test names the cases that it saves.
pub fn is_from_stress(file: &Path) -> bool {
    name_of(file).starts_with(&format!("{STRESS_PREFIX}-")) && FileRole::of(file).is_some()
}

/// All in a folder that [`list`] goes by.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = files(folder).unwrap_or_default();
    entries.retain(|path| FileRole::of(path).is_some());
    entries.sort_unstable();
    entries
}

/// What to do for a problem with no samples.
pub fn first_step(problem: &Problem) -> String {
    let config: Config = Config::sound_part(&problem.samples);
    if problem.referee.exists() || config.interactor.is_some() {
        return "add NAME.in and NAME.out, or NAME.secret for an interactor".to_owned();
    }
    match config.kind.or_else(|| kind_of_old_import(problem)) {
        None => "add NAME.in and NAME.out, or NAME.secret".to_owned(),
        Some(kind) => format!(
            "it needs an interactor: start one with `cargo new-problem {} --add-referee {}`, or name \
             one in problem.toml, and put a case in 1.secret",
            problem.name,
            kind.referee()
        ),
    }
}

/// Before `problem.toml` had a `kind`, an import left only a note in the solution's header, and the
/// statement's transcript.
fn kind_of_old_import(problem: &Problem) -> Option<ProblemKind> {
    let source: String = text::read(problem.source.as_deref()?).unwrap_or_default();
    if source.contains("//! Run twice:") {
        return Some(ProblemKind::RunTwice);
    }
    let has_transcript: bool = problem.samples.join("transcript.txt").exists();
    (source.contains("//! Interactive:") || has_transcript).then_some(ProblemKind::Interactive)
}

fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = folder.read_dir().and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
    paths.with_context(|| format!("cannot read {}", folder.display()))
}

fn has(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Sorts `2.in` before `10.in`.
fn natural_order(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let width = |run: &[u8]| if run[0].is_ascii_digit() { 20 } else { 0 };
    runs.map(|run| format!("{:0>1$}", String::from_utf8_lossy(run), width(run))).collect()
}
