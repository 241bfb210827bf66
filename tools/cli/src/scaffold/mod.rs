//! Creates a problem's files from the templates.

mod changes;
pub mod names;
mod templates;

pub use changes::paragraph_after;

use anyhow::{Result, ensure};
use cf_project::{Config, Problem, Project};
use changes::Changes;
use std::path::PathBuf;
use templates::Template;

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
    pub fn solution(self) -> Template {
        match self {
            Self::BruteForce | Self::Checker => Template("batch.rs"),
            Self::Interactor => Template("interactive.rs"),
            Self::RunTwice => Template("run-twice.rs"),
        }
    }

    fn referee(self) -> Template {
        match self {
            Self::BruteForce => Template("referee-brute-force.rs"),
            Self::Checker => Template("referee-checker.rs"),
            Self::Interactor => Template("referee-interactor.rs"),
            Self::RunTwice => Template("referee-run-twice.rs"),
        }
    }
}

/// A problem that is about to be created.
pub struct Draft {
    pub name: String,
    pub config: Config,
    pub template: Template,
    pub referee: Option<RefereeKind>,
    /// Names and contents of the files for the samples folder.
    pub samples: Vec<(String, String)>,
    /// What the contestant has to know. It is shown, and kept in the solution's header.
    pub notes: Vec<String>,
}

impl Draft {
    pub fn blank(name: &str, referee: Option<RefereeKind>) -> Self {
        let mut config = Config::default();
        config.title = Some(name.to_owned());
        config.time_limit_ms = Some(Config::DEFAULT_TIME_LIMIT_MS);
        config.memory_limit_mb = Some(Config::DEFAULT_MEMORY_LIMIT_MB);
        let template = referee.unwrap_or(RefereeKind::BruteForce).solution();
        Self {
            name: name.to_owned(),
            config,
            template,
            referee,
            samples: Vec::new(),
            notes: Vec::new(),
        }
    }

    fn source(&self, project: &Project) -> Result<String> {
        let title = self.config.title.iter().map(|title| format!("# {title}"));
        let link = self.config.url.iter().map(|url| format!("<{url}>"));
        let paragraphs = title.chain(link).chain(self.notes.iter().cloned());
        let header: Vec<String> =
            paragraphs.map(|text| format!("//! {}\n", names::one_line(&text))).collect();
        Ok(format!("{}\n{}", header.join("//!\n"), self.template.read(project)?))
    }
}

/// Makes all the files or none, and returns them. If it is killed, it can be run again: the solution
/// comes after the samples, and samples with no solution do not stop the same problem's import.
pub fn create(project: &Project, draft: &Draft) -> Result<Vec<PathBuf>> {
    let problem = project.problem_named(&draft.name);
    let mut changes = Changes::default();
    let settings: PathBuf = problem.samples.join(Config::FILE);
    if !settings.exists() {
        changes.create(settings, &draft.config.to_toml()?)?;
    }
    for (name, content) in &draft.samples {
        changes.create(problem.samples.join(name), content)?;
    }
    let source = project.root.join("src").join("bin").join(format!("{}.rs", draft.name));
    changes.create(source.clone(), &draft.source(project)?)?;
    if let Some(kind) = draft.referee {
        create_referee(project, &problem, kind, &mut changes)?;
    }
    let mut created: Vec<PathBuf> = changes.keep();
    created.sort_by_key(|path| *path != source);
    Ok(created)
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
    ensure!(!problem.referee.exists(), "{} exists already", problem.referee.display());
    changes.create(
        problem.referee.clone(),
        &format!("//! The referee of {}.\n\n{}", problem.name, kind.referee().read(project)?),
    )?;
    // A deleted referee may have left its registration behind.
    if project.referee_target(problem).is_none() {
        changes::append(&project.root.join("Cargo.toml"), &problem.referee_registration())?;
    }
    Ok(())
}
