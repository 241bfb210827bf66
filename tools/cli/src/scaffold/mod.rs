//! Creates a problem's files from the templates.

mod files;
pub mod names;
mod templates;

pub use files::paragraph_after;
pub use templates::Constants;

use anyhow::{Result, ensure};
use cf_project::{Config, Problem, ProblemKind, Project, text};
use clap::ValueEnum;
use files::create_all;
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

impl RefereeKind {
    fn problem_kind(self) -> Option<ProblemKind> {
        match self {
            Self::BruteForce | Self::Checker => None,
            Self::Interactor => Some(ProblemKind::Interactive),
            Self::RunTwice => Some(ProblemKind::RunTwice),
        }
    }
}

/// A problem that is about to be created.
#[derive(Default)]
pub struct NewProblem {
    pub name: String,
    /// Its `kind` picks the solution's template.
    pub config: Config,
    pub constants: Constants,
    pub referee: Option<RefereeKind>,
    /// Names and contents of the files for the samples folder.
    pub samples: Vec<(String, String)>,
    /// What the contestant has to know. It is shown, and kept in the solution's header.
    pub notes: Vec<String>,
}

impl NewProblem {
    pub fn blank(name: &str, referee: Option<RefereeKind>) -> Self {
        let config = Config {
            title: Some(name.to_owned()),
            time_limit_ms: Some(Config::DEFAULT_TIME_LIMIT_MS),
            memory_limit_mb: Some(Config::DEFAULT_MEMORY_LIMIT_MB),
            kind: referee.and_then(RefereeKind::problem_kind),
            ..Config::default()
        };
        Self { name: name.to_owned(), config, referee, ..Self::default() }
    }

    fn source(&self, project: &Project) -> Result<String> {
        let title = self.config.title.iter().map(|title| format!("# {title}"));
        let link = self.config.url.iter().map(|url| format!("<{url}>"));
        let paragraphs = title.chain(link).chain(self.notes.iter().cloned());
        let header: Vec<String> =
            paragraphs.map(|text| format!("//! {}\n", names::one_line(&text))).collect();
        let template: &str = match self.config.kind {
            None => "batch.rs",
            Some(ProblemKind::Interactive) => "interactive.rs",
            Some(ProblemKind::RunTwice) => "run-twice.rs",
        };
        let code: String = templates::fill(project, template, &self.constants)?;
        Ok(format!("{}\n{code}", header.join("//!\n")))
    }
}

/// Makes all the files or none. If it is killed, it can be run again: the solution comes after the
/// samples, and samples with no solution do not stop the same problem's import.
pub fn create(project: &Project, new: &NewProblem) -> Result<()> {
    let source = project.root.join("src").join("bin").join(format!("{}.rs", new.name));
    let problem = Problem { source: Some(source.clone()), ..project.problem_named(&new.name) };
    let mut files = vec![(problem.samples.join(Config::FILE), toml::to_string(&new.config)?)];
    files.retain(|(settings, _)| !settings.exists());
    files.extend(new.samples.iter().map(|(name, text)| (problem.samples.join(name), text.clone())));
    files.push((source, new.source(project)?));
    create_all(&files, || {
        new.referee.map_or(Ok(()), |kind| add_referee(project, &problem, kind).map(drop))
    })
}

/// Creates and registers a referee that has the solution's constants, and gives its path.
pub fn add_referee(project: &Project, problem: &Problem, kind: RefereeKind) -> Result<PathBuf> {
    let constants = Constants::of(&text::read(problem.solution()?)?);
    ensure!(!problem.referee.exists(), "{} exists already", problem.referee.display());
    let name = kind.to_possible_value().expect("no kind is skipped");
    let code = templates::fill(project, &format!("referee-{}.rs", name.get_name()), &constants)?;
    let source: String = format!("//! The referee of {}.\n\n{code}", problem.name);
    create_all(&[(problem.referee.clone(), source)], || match project.referee_target(problem) {
        // A deleted referee may have left its registration behind.
        Some(_) => Ok(()),
        None => files::append(&project.manifest(), &problem.referee_registration()),
    })?;
    let has_no_kind: bool = Config::read(&problem.samples).is_ok_and(|c| c.kind.is_none());
    if let Some(kind) = kind.problem_kind().filter(|_| has_no_kind) {
        Config::set(&problem.samples, "kind", toml::Value::try_from(kind)?)?;
    }
    Ok(problem.referee.clone())
}

/// Copies the solution to the samples folder, beside any earlier copy, and makes it the brute force.
pub fn keep_as_brute_force(problem: &Problem) -> Result<PathBuf> {
    let source: String = text::read(problem.solution()?)?;
    let mut names = (1..).map(|number| format!("brute-force-{number}.rs"));
    let name: String = names.find(|name| !problem.samples.join(name).exists()).unwrap_or_default();
    let name_it = || Config::set(&problem.samples, "brute-force", &*name);
    create_all(&[(problem.samples.join(&name), source)], name_it)?;
    Ok(problem.samples.join(name))
}
