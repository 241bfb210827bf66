//! Creates a problem's files from the templates.

mod changes;
pub mod names;

use anyhow::Result;
use cf_judge::{Problem, Project, Settings};
use changes::Changes;
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum RefereeKind {
    /// A slow, sure solution to compare with
    BruteForce,
    /// For problems with several right answers
    Checker,
    /// For interactive problems
    Interactor,
    /// For problems that run the solution twice
    RunTwice,
}

impl RefereeKind {
    pub fn plays_secrets(self) -> bool {
        matches!(self, Self::Interactor | Self::RunTwice)
    }

    /// The template of the solution that goes with this kind of referee.
    pub fn solution(self) -> &'static str {
        match self {
            Self::BruteForce | Self::Checker => include_str!("../../templates/batch.rs"),
            Self::Interactor => include_str!("../../templates/interactive.rs"),
            Self::RunTwice => include_str!("../../templates/run-twice.rs"),
        }
    }

    fn referee(self) -> &'static str {
        match self {
            Self::BruteForce => include_str!("../../templates/referee-brute-force.rs"),
            Self::Checker => include_str!("../../templates/referee-checker.rs"),
            Self::Interactor => include_str!("../../templates/referee-interactor.rs"),
            Self::RunTwice => include_str!("../../templates/referee-run-twice.rs"),
        }
    }
}

/// A problem that is about to be created.
pub struct Draft {
    pub name: String,
    pub settings: Settings,
    pub template: &'static str,
    pub referee: Option<RefereeKind>,
    /// Names and contents of the files for the samples folder.
    pub samples: Vec<(String, String)>,
    /// What the contestant has to know. It is shown, and kept in the solution's header.
    pub notes: Vec<String>,
}

impl Draft {
    pub fn blank(name: &str, referee: Option<RefereeKind>) -> Self {
        let settings = Settings {
            title: Some(name.to_owned()),
            time_limit_ms: Some(Settings::DEFAULT_TIME_LIMIT_MS),
            memory_limit_mb: Some(Settings::DEFAULT_MEMORY_LIMIT_MB),
            ..Settings::default()
        };
        let template = referee.unwrap_or(RefereeKind::BruteForce).solution();
        Self {
            name: name.to_owned(),
            settings,
            template,
            referee,
            samples: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn source(&self) -> String {
        let title = self.settings.title.iter().map(|title| format!("# {title}"));
        let link = self.settings.url.iter().map(|url| format!("<{url}>"));
        let paragraphs = title.chain(link).chain(self.notes.iter().cloned());
        let header: Vec<String> =
            paragraphs.map(|text| format!("//! {}\n", names::one_line(&text))).collect();
        format!("{}\n{}", header.join("//!\n"), self.template)
    }
}

/// Makes all the files or none, and returns them.
pub fn create(project: &Project, draft: &Draft) -> Result<Vec<PathBuf>> {
    let problem = project.problem_named(&draft.name);
    let mut changes = Changes::default();
    changes.create(
        project.root.join("src").join("bin").join(format!("{}.rs", draft.name)),
        &draft.source(),
    )?;
    changes.create(problem.samples.join(Settings::FILE), &draft.settings.to_toml()?)?;
    for (name, content) in &draft.samples {
        changes.create(problem.samples.join(name), content)?;
    }
    if let Some(kind) = draft.referee {
        create_referee(project, &problem, kind, &mut changes)?;
    }
    Ok(changes.keep())
}

pub fn add_referee(
    project: &Project,
    problem: &Problem,
    kind: RefereeKind,
) -> Result<Vec<PathBuf>> {
    problem.solution()?;
    let mut changes = Changes::default();
    create_referee(project, problem, kind, &mut changes)?;
    Ok(changes.keep())
}

/// Must be the last change, since the registration is not undone.
fn create_referee(
    project: &Project,
    problem: &Problem,
    kind: RefereeKind,
    changes: &mut Changes,
) -> Result<()> {
    changes.create(
        problem.referee.clone(),
        &format!("//! The referee of {}.\n\n{}", problem.name, kind.referee()),
    )?;
    // A deleted referee may have left its registration behind.
    if project.referee_target(problem).is_none() {
        changes::append(&project.root.join("Cargo.toml"), &problem.referee_registration())?;
    }
    Ok(())
}
