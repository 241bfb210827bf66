//! The extension's message, and the problem that it describes.

use crate::scaffold::{Constants, NewProblem};
use cf_project::{Config, ProblemKind, Site, Tolerance, is_plain_file_name};
use serde::Deserialize;
use std::collections::BTreeSet;

/// What statements call the two runs, in any letter case.
const RUN_NAMES: [[&str; 2]; 4] =
    [["first", "second"], ["alice", "bob"], ["encode", "decode"], ["encoder", "decoder"]];

/// The fields that matter here, of `src/models/Task.ts` in jmerle/competitive-companion.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionTask {
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    interactive: bool,
    /// Milliseconds. A limit that the extension could not read arrives as `null`.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    pub tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    #[serde(default)]
    pub batch: Batch,
}

#[derive(Deserialize)]
pub struct Test {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
    pattern: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: u64,
}

impl CompanionTask {
    pub fn config(&self) -> Config {
        let usable = |limit: Option<f64>, most: u64| {
            limit.map(|n| n as u64).filter(|n| (1..=most).contains(n))
        };
        // The extension knows AtCoder's interactive tasks by a sentence that many of them lack.
        let is_unmarked: bool = self.tests.is_empty() && self.is_from("atcoder");
        let interactive = (self.interactive || is_unmarked).then_some(ProblemKind::Interactive);
        let kind: Option<ProblemKind> = self.runs().map(|_| ProblemKind::RunTwice).or(interactive);
        let mut answers = self.tests.iter().flat_map(|test| test.output.split_whitespace());
        Config {
            title: Some(self.name.clone()),
            url: Some(self.url.clone()).filter(|url| !url.is_empty()),
            time_limit_ms: usable(self.time_limit, Config::MAX_TIME_LIMIT_MS),
            memory_limit_mb: usable(self.memory_limit, Config::MAX_MEMORY_LIMIT_MB),
            input_file: self.input.as_ref().and_then(Stream::plain_file_name),
            output_file: self.output.as_ref().and_then(Stream::plain_file_name),
            kind,
            tolerance: (kind.is_none() && answers.any(is_rounded)).then_some(Tolerance::Rounding),
            ignore_case: kind.is_none() && self.is_from("kattis"),
            ..Config::default()
        }
    }

    pub fn new_problem(&self, name: String, config: Config) -> NewProblem {
        let mut notes: Vec<String> = self.notes(&config);
        let mut samples: Vec<(String, String)> = Vec::new();
        let tests: Vec<&Test> = self.tests.iter().filter(|test| !test.is_blank()).collect();
        if let Some(kind) = config.kind {
            let label: &str = match kind {
                ProblemKind::RunTwice => "Run twice",
                _ if self.interactive => "Interactive",
                _ => "Taken as interactive, since AtCoder gave no samples",
            };
            let mut note: String = format!(
                "{label}: start its referee with `cargo new-problem {name} --add-referee {}`, \
                 and put a case in samples/{name}/1.secret.",
                kind.referee()
            );
            // The statement shows one possible talk. Diffing it would fail a right solution.
            if !tests.is_empty() {
                samples.push(("transcript.txt".into(), tests.iter().map(|t| t.talk()).collect()));
                note += " The statement's talk is in transcript.txt.";
            }
            notes.push(note);
        } else {
            for (number, test) in (1..).zip(&self.tests) {
                samples.push((format!("{number}.in"), test.input.clone()));
                samples.push((format!("{number}.out"), test.output.clone()));
            }
            let none = format!("No samples came with it: put 1.in and 1.out in samples/{name}.");
            notes.extend(samples.is_empty().then_some(none));
        }
        let has_t: bool = tests.iter().all(|test| test.starts_with_t(self.interactive));
        let has_t: Option<bool> = (!tests.is_empty()).then_some(has_t);
        let constants = Constants { has_t, runs: self.runs().map(|runs| format!("{runs:?}")) };
        NewProblem { name, config, constants, referee: None, samples, notes }
    }

    /// The extension does not mark a problem that runs twice, but each of its tests names its run.
    fn runs(&self) -> Option<[&str; 2]> {
        let starts: BTreeSet<&str> =
            self.tests.iter().filter_map(|test| lines(&test.input).next()).collect();
        let spelled = |name: &str| starts.iter().copied().find(|s| s.eq_ignore_ascii_case(name));
        let mut pairs = RUN_NAMES.iter().filter(|_| starts.len() == 2);
        pairs.find_map(|[first, second]| Some([spelled(first)?, spelled(second)?]))
    }

    fn is_from(&self, judge: &str) -> bool {
        Site::of_url(&self.url).is_some_and(|site| site.name == judge)
    }

    fn notes(&self, config: &Config) -> Vec<String> {
        let streams = [(&self.input, "reads"), (&self.output, "writes")].into_iter();
        let mut notes: Vec<String> =
            streams.filter_map(|(s, verb)| s.as_ref()?.note(verb)).collect();
        let mut note = |applies: bool, text: &str| notes.extend(applies.then(|| text.to_owned()));
        note(
            config.time_limit_ms.and(config.memory_limit_mb).is_none(),
            "A limit did not come through, so its default applies: see problem.toml.",
        );
        note(
            config.memory_limit_mb.is_some_and(|megabytes| megabytes <= 2),
            "An empty Rust program takes about 2 MB: raise memory-limit-mb to judge it here.",
        );
        note(
            config.tolerance == Some(Tolerance::Rounding),
            "The answers are real numbers, so problem.toml sets tolerance = \"rounding\". \
             If the statement allows a larger error, write that instead, such as 1e-4.",
        );
        note(config.ignore_case, "Kattis ignores case, so problem.toml sets ignore-case = true.");
        notes
    }
}

impl Test {
    fn is_blank(&self) -> bool {
        self.input.trim().is_empty() && self.output.trim().is_empty()
    }

    fn talk(&self) -> String {
        format!("The judge says:\n{}\nThe solution says:\n{}\n", self.input, self.output)
    }

    /// Whether the first line could be the number of cases: each has a line of input and an answer.
    fn starts_with_t(&self, is_interactive: bool) -> bool {
        let t: usize = lines(&self.input).next().and_then(|line| line.parse().ok()).unwrap_or(0);
        // In a talk, most lines are queries.
        let has_marks: bool = is_interactive && self.output.contains('!');
        let answers = lines(&self.output).filter(|line| !has_marks || line.starts_with('!'));
        t >= 1 && lines(&self.input).count() > t && answers.count() >= t
    }
}

impl Stream {
    fn plain_file_name(&self) -> Option<String> {
        self.file_name.clone().filter(|name| self.kind == "file" && is_plain_file_name(name))
    }

    fn note(&self, verb: &str) -> Option<String> {
        let name: &str = self.file_name.as_deref().or(self.pattern.as_deref()).unwrap_or_default();
        let caveat: &str = match self.plain_file_name() {
            _ if matches!(&*self.kind, "stdin" | "stdout") => return None,
            Some(_) => "",
            None => " (not a plain name, so problem.toml leaves it out)",
        };
        Some(format!("On the judge the solution {verb} the file {name:?}{caveat}: use `File`."))
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r', '\u{FEFF}']).map(str::trim).filter(|line| !line.is_empty())
}

/// An answer with fewer than four decimals is usually meant to be printed just so.
fn is_rounded(word: &str) -> bool {
    let (_, fraction) = word.split_once('.').unwrap_or_default();
    word.parse::<f64>().is_ok() && fraction.bytes().take_while(u8::is_ascii_digit).count() >= 4
}
