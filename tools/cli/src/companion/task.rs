//! The extension's message, and the problem that it describes.

use crate::scaffold::{Draft, RefereeKind};
use cf_judge::Settings;
use serde::Deserialize;

/// The fields that matter here, of `src/models/Task.ts` in jmerle/competitive-companion.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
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

impl Task {
    pub fn into_draft(self, name: String) -> Draft {
        let mut draft = Draft::blank(&name, None);
        draft.notes.extend(self.file_note());
        let usable = |limit: Option<f64>, most: u64| {
            limit.map(|n| n as u64).filter(|n| (1..=most).contains(n))
        };
        draft.settings = Settings {
            title: Some(self.name),
            url: Some(self.url).filter(|url| !url.is_empty()),
            time_limit_ms: usable(self.time_limit, Settings::MAX_TIME_LIMIT_MS),
            memory_limit_mb: usable(self.memory_limit, Settings::MAX_MEMORY_LIMIT_MB),
            tolerance: None,
        };
        if draft.settings.time_limit_ms.and(draft.settings.memory_limit_mb).is_none() {
            draft.notes.push(
                "A limit did not come through, so its default applies: see problem.toml."
                    .to_owned(),
            );
        }

        if self.interactive {
            draft.template = RefereeKind::Interactor.solution();
            // The statement shows one possible talk. Diffing it would fail a right solution.
            let talk = |test: &Test| {
                format!("The judge says:\n{}\nThe solution says:\n{}\n", test.input, test.output)
            };
            draft
                .samples
                .push(("transcript.txt".to_owned(), self.tests.iter().map(talk).collect()));
            draft.notes.push(format!(
                "Interactive: start its referee with `cargo new-problem {name} --add-referee interactor`, \
                 and put a case in samples/{name}/1.secret. The statement's talk is in transcript.txt."
            ));
        } else {
            for (number, test) in (1..).zip(self.tests) {
                draft.samples.extend([
                    (format!("{number}.in"), test.input),
                    (format!("{number}.out"), test.output),
                ]);
            }
        }
        draft
    }

    fn file_note(&self) -> Option<String> {
        let file = |stream: &Option<Stream>, verb: &str| {
            let stream =
                stream.as_ref().filter(|stream| !matches!(&*stream.kind, "stdin" | "stdout"))?;
            let name =
                stream.file_name.as_ref().or(stream.pattern.as_ref()).map_or("", String::as_str);
            Some(format!("{verb} the file {name:?}"))
        };
        let files: Vec<String> = [file(&self.input, "reads"), file(&self.output, "writes")]
            .into_iter()
            .flatten()
            .collect();
        (!files.is_empty()).then(|| {
            format!(
                "On the judge this problem {}. The samples here use stdin and stdout, \
                 so open the files under `cfg(ONLINE_JUDGE)`.",
                files.join(" and ")
            )
        })
    }
}
