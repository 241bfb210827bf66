//! `problem.toml`.

use crate::{Link, Problem, Site, is_plain_file_name, text};
use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use std::fs;
use std::ops::Not;
use std::path::{Path, PathBuf};
use std::time::Duration;
use toml_parser::lexer::Token;

const MAX_RUNS: u64 = 100;
const MAX_LINES_TRIED: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default, deny_unknown_fields)]
pub struct Config {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    /// What the problem is, if it is no batch problem.
    pub kind: Option<ProblemKind>,
    pub tolerance: Option<Tolerance>,
    #[serde(skip_serializing_if = "Not::not")]
    pub ignore_case: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub exact_lines: bool,
    /// An output that differs from the sample's may be right too. A checker rules, if there is one.
    #[serde(skip_serializing_if = "Not::not")]
    pub several_answers: bool,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Where the paste goes, if the link does not tell.
    pub judge: Option<String>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub brute_force: Option<PathBuf>,
    pub convention: Option<Convention>,
    pub runs: Option<u64>,
    /// For an outside checker or interactor, after its usual arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validator_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
}

/// How far a real number may be from the answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[serde(expecting = "tolerance must be a number such as 1e-6, with no quotes, or \"rounding\"")]
pub enum Tolerance {
    /// An import's guess: the rounding of each answer as it is printed, or 1e-6.
    Rounding,
    /// This absolute or relative error.
    #[serde(untagged)]
    Within(f64),
}

/// A problem that only an interactor can judge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    Interactive,
    RunTwice,
}

impl ProblemKind {
    /// What `--add-referee` calls the referee that it needs.
    pub fn referee(self) -> &'static str {
        match self {
            Self::Interactive => "interactor",
            Self::RunTwice => "run-twice",
        }
    }
}

/// How an outside checker or interactor gets its files and gives its verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    #[default]
    Testlib,
    Kattis,
}

impl Config {
    pub const FILE: &str = "problem.toml";
    pub const DEFAULT_TIME_LIMIT_MS: u64 = 2000;
    pub const DEFAULT_MEMORY_LIMIT_MB: u64 = 256;
    pub const MAX_TIME_LIMIT_MS: u64 = 3_600_000;
    pub const MAX_MEMORY_LIMIT_MB: u64 = 1 << 20;

    /// Reads the file in a samples folder. Without it, all keys are left at their defaults.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&text::with_lf(&text::read(&path)?)).with_context(|| path.display().to_string())
    }

    /// The same for work that goes on if the file is broken. It leaves out the lines that are at fault.
    pub fn sound_part(folder: &Path) -> Self {
        Self::read(folder).unwrap_or_else(|_| {
            let text: String =
                text::with_lf(&text::read(&folder.join(Self::FILE)).unwrap_or_default());
            let sound = text.lines().take(MAX_LINES_TRIED).fold(String::new(), |sound, line| {
                let longer: String = format!("{sound}{line}\n");
                if Self::parse(&longer).is_ok() { longer } else { sound }
            });
            Self::parse(&sound).unwrap_or_default()
        })
    }

    /// Like [`read`](Self::read), but it also knows a tolerance that an earlier import guessed. That
    /// import spelled the number out in full, and left a note of it in the solution's header.
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut config: Self = Self::read(&problem.samples)?;
        if let (Some(Tolerance::Within(error)), Some(source)) = (config.tolerance, &problem.source)
        {
            let note =
                format!("real numbers, so problem.toml sets tolerance = {error:e}. Check it");
            let line = format!("tolerance = {error}");
            let stored: String = text::with_lf(&text::read(&problem.samples.join(Self::FILE))?);
            let is_noted: bool = text::read(source).is_ok_and(|source| source.contains(&note));
            if is_noted && stored.lines().any(|stored| stored == line) {
                config.tolerance = Some(Tolerance::Rounding);
            }
        }
        Ok(config)
    }

    /// Sets one key in a samples folder's file. All else in it stays, and so does its encoding.
    pub fn set(folder: &Path, key: &str, value: impl Into<toml::Value>) -> Result<()> {
        Self::read(folder)?;
        let (path, value): (PathBuf, String) = (folder.join(Self::FILE), value.into().to_string());
        let mut text: String = if path.exists() { text::read(&path)? } else { String::new() };
        // Neither change moves a byte, so a value's place fits `text` too.
        let plain: String = with_plain_spaces(&text.replace('\r', "\n"));
        if let Some(old) = toml::de::DeTable::parse(&plain)?.get_ref().get(key) {
            text.replace_range(old.span(), &value);
        } else {
            let end: &str = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let start: &str = if plain.is_empty() || plain.ends_with('\n') { "" } else { end };
            text += &format!("{start}{key} = {value}{end}");
        }
        let marked: String = format!("\u{FEFF}{text}");
        let bytes: Vec<u8> = match fs::read(&path).unwrap_or_default()[..] {
            [0xFF, 0xFE, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xFE, 0xFF, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [0xEF, 0xBB, 0xBF, ..] => marked.into(),
            _ => text.into(),
        };
        crate::write_whole(&path.canonicalize().unwrap_or(path), bytes)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_millis(self.time_limit_ms.unwrap_or(Self::DEFAULT_TIME_LIMIT_MS)),
            memory_bytes: self.memory_limit_mb.unwrap_or(Self::DEFAULT_MEMORY_LIMIT_MB) << 20,
        }
    }

    /// The judge that `judge` names, or else the link. Codeforces stands in for any other.
    pub fn site(&self) -> Result<&'static Site> {
        let Some(judge) = &self.judge else {
            return Ok(self.url.as_deref().and_then(Site::of_url).unwrap_or(Site::codeforces()));
        };
        Site::named(&judge.trim().to_lowercase()).with_context(|| {
            let names: String = Site::names().join(", ");
            format!("{}: there is no judge {judge:?}; use one of {names}", Self::FILE)
        })
    }

    /// The same for a local run, which needs only a stack. An unknown `judge` does not stop that.
    pub fn site_or_codeforces(&self) -> &'static Site {
        self.site().unwrap_or(Site::codeforces())
    }

    /// The contest and the letter, if the link names them.
    pub fn link(&self) -> Option<Link> {
        Link::with_title(self.url.as_ref()?, self.title.as_deref().unwrap_or_default())
    }

    /// The paths of the outside programs, from the samples folder.
    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.checker, &self.interactor, &self.generator, &self.brute_force].into_iter().flatten()
    }

    pub fn is_kattis(&self) -> bool {
        self.convention == Some(Convention::Kattis)
    }

    /// A value that is allowed, but is most likely a slip.
    pub fn warning(&self) -> Option<String> {
        let Tolerance::Within(tolerance @ 1.0..) = self.tolerance? else { return None };
        Some(format!(
            "tolerance = {tolerance} accepts almost any number; a millionth is written 1e-6"
        ))
    }

    fn parse(source: &str) -> Result<Self> {
        let source: String = with_plain_spaces(source);
        let config: Self = toml::from_str(&source).map_err(|error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            anyhow!("line {}: {}", before.split('\n').count(), error.message())
        })?;
        config.validate().map(|()| config)
    }

    fn validate(&self) -> Result<()> {
        for (key, value, most) in [
            ("time-limit-ms", self.time_limit_ms, Self::MAX_TIME_LIMIT_MS),
            ("memory-limit-mb", self.memory_limit_mb, Self::MAX_MEMORY_LIMIT_MB),
            ("runs", self.runs, MAX_RUNS),
        ] {
            ensure!((1..=most).contains(&value.unwrap_or(1)), "{key} must be from 1 to {most}");
        }
        if let Some(Tolerance::Within(error)) = self.tolerance {
            ensure!(error.is_finite() && error >= 0.0, "tolerance must be a number, 0 or more");
        }
        for (key, name) in [("input-file", &self.input_file), ("output-file", &self.output_file)] {
            ensure!(
                name.as_deref().is_none_or(is_plain_file_name),
                "{key} must be a plain file name with no folder, such as \"sum.txt\""
            );
        }
        let by_validator = self.checker.is_some() && self.is_kattis();
        ensure!(
            self.runs.unwrap_or(1) == 1 || self.interactor.is_some() || by_validator,
            "runs needs an interactor, or a checker with convention = \"kattis\"; \
             a Rust referee calls `solution.restart()` instead"
        );
        Ok(())
    }
}

/// Text copied from a web page may have no-break spaces, which TOML allows only in strings.
fn with_plain_spaces(source: &str) -> String {
    // Two spaces take as many bytes as the one that they replace, so a token's place fits both texts.
    let plain: String = source.replace('\u{A0}', "  ");
    let text_of = |token: Token| {
        let is_string = token.kind().encoding().is_some();
        &(if is_string { source } else { &plain })[token.span().start()..token.span().end()]
    };
    toml_parser::Source::new(&plain).lex().map(text_of).collect()
}
