//! Creates a problem's files from the templates.

mod changes;
pub mod names;
mod templates;

pub use changes::paragraph_after;
pub use templates::Constants;

use anyhow::{Result, ensure};
use cf_project::{Config, Kind, Problem, Project, text};
use changes::Changes;
use clap::ValueEnum;
use std::path::PathBuf;

#[derive(Clone, Copy, ValueEnum)]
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

/// A problem that is about to be created.
#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub config: Config,
    /// Picks the solution's template.
    pub kind: Option<Kind>,
    pub constants: Constants,
    pub referee: Option<RefereeKind>,
    /// Names and contents of the files for the samples folder.
    pub samples: Vec<(String, String)>,
    /// What the contestant has to know. It is shown, and kept in the solution's header.
    pub notes: Vec<String>,
}

impl Draft {
    pub fn blank(name: &str, referee: Option<RefereeKind>) -> Self {
        let config = Config {
            title: Some(name.to_owned()),
            time_limit_ms: Some(Config::DEFAULT_TIME_LIMIT_MS),
            memory_limit_mb: Some(Config::DEFAULT_MEMORY_LIMIT_MB),
            ..Config::default()
        };
        let kind: Option<Kind> = match referee {
            Some(RefereeKind::Interactor) => Some(Kind::Interactive),
            Some(RefereeKind::RunTwice) => Some(Kind::RunTwice),
            _ => None,
        };
        Self { name: name.to_owned(), config, kind, referee, ..Self::default() }
    }

    fn source(&self, project: &Project) -> Result<String> {
        let title = self.config.title.iter().map(|title| format!("# {title}"));
        let link = self.config.url.iter().map(|url| format!("<{url}>"));
        let paragraphs = title.chain(link).chain(self.notes.iter().cloned());
        let header: Vec<String> =
            paragraphs.map(|text| format!("//! {}\n", names::one_line(&text))).collect();
        let template: &str = match self.kind {
            None => "batch.rs",
            Some(Kind::Interactive) => "interactive.rs",
            Some(Kind::RunTwice) => "run-twice.rs",
        };
        let code: String = templates::fill(project, template, &self.constants)?;
        Ok(format!("{}\n{code}", header.join("//!\n")))
    }
}

/// Makes all the files or none, and returns them. If it is killed, it can be run again: the solution
/// comes after the samples, and samples with no solution do not stop the same problem's import.
pub fn create(project: &Project, draft: &Draft) -> Result<Vec<PathBuf>> {
    let mut problem: Problem = project.problem_named(&draft.name);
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
    problem.source = Some(source.clone());
    let referee = draft.referee.map(|kind| add_referee(project, &problem, kind)).transpose()?;
    let mut created: Vec<PathBuf> = changes.keep().into_iter().chain(referee).collect();
    created.sort_by_key(|path| *path != source);
    Ok(created)
}

/// Creates and registers a referee that has the solution's constants, and gives its path.
pub fn add_referee(project: &Project, problem: &Problem, kind: RefereeKind) -> Result<PathBuf> {
    let constants = Constants::of(&text::read(problem.solution()?)?);
    ensure!(!problem.referee.exists(), "{} exists already", problem.referee.display());
    let kind = kind.to_possible_value().expect("no kind is skipped");
    let code = templates::fill(project, &format!("referee-{}.rs", kind.get_name()), &constants)?;
    let mut changes = Changes::default();
    let source: String = format!("//! The referee of {}.\n\n{code}", problem.name);
    changes.create(problem.referee.clone(), &source)?;
    // A deleted referee may have left its registration behind.
    if project.referee_target(problem).is_none() {
        changes::append(&project.root.join("Cargo.toml"), &problem.referee_registration())?;
    }
    changes.keep();
    Ok(problem.referee.clone())
}

/// Copies the solution to the samples folder, beside any earlier copy, and makes it the brute force.
pub fn keep_as_brute_force(problem: &Problem) -> Result<PathBuf> {
    let source: String = text::read(problem.solution()?)?;
    let mut names = (1..).map(|number| format!("brute-force-{number}.rs"));
    let name: String = names.find(|name| !problem.samples.join(name).exists()).unwrap_or_default();
    let mut changes = Changes::default();
    changes.create(problem.samples.join(&name), &source)?;
    Config::set(&problem.samples, "brute-force", &*name)?;
    changes.keep();
    Ok(problem.samples.join(name))
}
