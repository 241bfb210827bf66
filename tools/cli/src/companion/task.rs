//! The extension's message, and the problem that it describes.

use crate::display;
use crate::scaffold::{Draft, RefereeKind};
use cf_project::{Config, Kind, Site, Tolerance, is_plain_file_name};
use serde::Deserialize;

/// A Rust program that does nothing takes about 2 MB.
const LEAST_MEMORY_MB: u64 = 3;

/// An answer with fewer decimals is usually meant to be printed just so.
const LEAST_DECIMALS: usize = 4;

/// The fields that matter here, of `src/models/Task.ts` in jmerle/competitive-companion.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    interactive: bool,
    /// Milliseconds. A limit that the extension could not read arrives as `null`.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    #[serde(default)]
    pub batch: Batch,
}

#[derive(Deserialize)]
struct Test {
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

impl Task {
    pub fn config(&self) -> Config {
        let usable = |limit: Option<f64>, most: u64| {
            limit.map(|n| n as u64).filter(|n| (1..=most).contains(n))
        };
        let mut config = Config::default();
        config.title = Some(self.name.clone());
        config.url = Some(self.url.clone()).filter(|url| !url.is_empty());
        config.time_limit_ms = usable(self.time_limit, Config::MAX_TIME_LIMIT_MS);
        config.memory_limit_mb = usable(self.memory_limit, Config::MAX_MEMORY_LIMIT_MB);
        config.input_file = self.input.as_ref().and_then(Stream::plain_file_name);
        config.output_file = self.output.as_ref().and_then(Stream::plain_file_name);
        config.kind = self.kind();
        if config.kind.is_none() {
            config.tolerance = self.tolerance().map(Tolerance::Within);
            config.ignore_case = self.is_from("kattis");
        }
        config
    }

    /// The kind of problem, or else how many samples it has.
    pub fn summary(&self) -> String {
        match self.kind() {
            Some(Kind::RunTwice) => "run twice".to_owned(),
            Some(_) => "interactive".to_owned(),
            None => display::count(self.tests.len() as u64, "sample"),
        }
    }

    pub fn into_draft(self, name: String, config: Config) -> Draft {
        let mut draft = Draft::blank(&name, None);
        draft.config = config;
        draft.notes.extend(self.file_note());
        draft.notes.extend(limit_notes(&draft.config));
        draft.notes.extend(comparison_notes(&draft.config));

        let Some(kind) = self.kind() else {
            if self.tests.is_empty() {
                draft.notes.push(format!(
                    "No samples came with it: put 1.in and 1.out in samples/{name}, \
                     then run `cargo judge {name}`."
                ));
            }
            for (number, test) in (1..).zip(self.tests) {
                draft.samples.push((format!("{number}.in"), test.input));
                draft.samples.push((format!("{number}.out"), test.output));
            }
            return draft;
        };

        let (label, referee) = match kind {
            Kind::RunTwice => ("Run twice", RefereeKind::RunTwice),
            _ if self.interactive => ("Interactive", RefereeKind::Interactor),
            _ => ("Taken as interactive, since AtCoder gave no samples", RefereeKind::Interactor),
        };
        draft.template = referee.solution();
        let mut note = format!(
            "{label}: start its referee with `cargo new-problem {name} --add-referee {}`, \
             and put a case in samples/{name}/1.secret.",
            kind.referee()
        );
        // The statement shows one possible talk. Diffing it would fail a right solution.
        let transcript: String = self.tests.iter().filter_map(Test::talk).collect();
        if !transcript.is_empty() {
            draft.samples.push(("transcript.txt".to_owned(), transcript));
            note += " The statement's talk is in transcript.txt.";
        }
        draft.notes.push(note);
        draft
    }

    /// The extension does not mark a problem that runs twice, but each of its tests names its run.
    fn kind(&self) -> Option<Kind> {
        let mut first_lines: Vec<&str> = (self.tests.iter())
            .map(|test| test.input.trim_start().lines().next().unwrap_or_default().trim_end())
            .collect();
        first_lines.sort_unstable();
        first_lines.dedup();
        if first_lines == ["first", "second"] {
            return Some(Kind::RunTwice);
        }
        // The extension knows AtCoder's interactive tasks by a sentence that many of them lack.
        let is_unmarked: bool = self.tests.is_empty() && self.is_from("atcoder");
        (self.interactive || is_unmarked).then_some(Kind::Interactive)
    }

    /// The last digit of the answer that was rounded the most, so that a right solution passes them all.
    fn tolerance(&self) -> Option<f64> {
        let words = self.tests.iter().flat_map(|test| test.output.split_whitespace());
        match words.filter_map(decimals).filter(|&count| count >= LEAST_DECIMALS).min()? {
            4 => Some(1e-4),
            5 => Some(1e-5),
            _ => Some(1e-6),
        }
    }

    fn is_from(&self, judge: &str) -> bool {
        Site::of_url(&self.url).is_some_and(|site| site.name == judge)
    }

    fn file_note(&self) -> Option<String> {
        let describe = |(stream, verb): (&Option<Stream>, &str)| {
            let stream = stream.as_ref().filter(|s| !matches!(&*s.kind, "stdin" | "stdout"))?;
            let name =
                stream.file_name.as_deref().or(stream.pattern.as_deref()).unwrap_or_default();
            let caveat = match stream.plain_file_name() {
                Some(_) => "",
                None => " (not a plain name, so problem.toml leaves it out)",
            };
            Some(format!("{verb} the file {name:?}{caveat}"))
        };
        let streams = [(&self.input, "reads"), (&self.output, "writes")];
        let files: Vec<String> = streams.into_iter().filter_map(describe).collect();
        (!files.is_empty()).then(|| {
            format!(
                "On the judge this problem {}. The paste must use `File::open` or `File::create` for \
                 that. `cargo judge` offers the files in problem.toml, but also passes a solution \
                 that uses stdin and stdout.",
                files.join(" and ")
            )
        })
    }
}

impl Test {
    fn talk(&self) -> Option<String> {
        let Self { input, output } = self;
        let is_blank = input.trim().is_empty() && output.trim().is_empty();
        (!is_blank).then(|| format!("The judge says:\n{input}\nThe solution says:\n{output}\n"))
    }
}

impl Stream {
    fn plain_file_name(&self) -> Option<String> {
        self.file_name.clone().filter(|name| self.kind == "file" && is_plain_file_name(name))
    }
}

/// How many digits follow the point, if the word is a real number.
fn decimals(word: &str) -> Option<usize> {
    let (_, fraction) = word.parse::<f64>().ok().and(word.split_once('.'))?;
    Some(fraction.bytes().take_while(u8::is_ascii_digit).count())
}

fn comparison_notes(config: &Config) -> impl Iterator<Item = String> + use<> {
    let tolerance = config.tolerance.map(|tolerance| {
        let tolerance: f64 = if let Tolerance::Within(error) = tolerance { error } else { 1e-6 };
        format!(
            "The answers are real numbers, so problem.toml sets tolerance = {tolerance:e}. \
             Check it against the statement."
        )
    });
    let case = config.ignore_case.then(|| {
        "Kattis ignores letter case by default, so problem.toml sets ignore-case = true.".to_owned()
    });
    tolerance.into_iter().chain(case)
}

fn limit_notes(config: &Config) -> impl Iterator<Item = String> + use<> {
    let missing = config.time_limit_ms.and(config.memory_limit_mb).is_none().then(|| {
        "A limit did not come through, so its default applies: see problem.toml.".to_owned()
    });
    let too_small = config.memory_limit_mb.filter(|&mb| mb < LEAST_MEMORY_MB).map(|mb| {
        format!(
            "The memory limit is {mb} MB, and an empty Rust program takes about 2 MB. \
             To judge it here, raise memory-limit-mb in problem.toml."
        )
    });
    missing.into_iter().chain(too_small)
}
