//! From a problem to all that is needed to judge its cases.

use crate::program::ROLE_LIMITS;
use crate::{Fault, Problem, Profile, Program, Project, Role, Ruling};
use anyhow::{Context, Result, anyhow};
use cf_project::threads::joined;
use cf_project::{Compiled, Config, Invocation, Scratch};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

/// Two cargos take turns to read the dependencies. The solution's has the longer way to go.
const HEAD_START: Duration = Duration::from_millis(60);

/// What to build.
#[derive(Clone)]
pub struct Plan {
    pub purpose: Purpose,
    /// The solution's profile. Without one, [`Setup::with_solution`] supplies the program.
    pub solution: Option<Profile>,
    /// Whether to run the debug build too, and name what its checks find.
    pub finds_overflow: bool,
}

#[derive(Clone)]
pub enum Purpose {
    /// Samples, for a command.
    Samples,
    /// Samples, for a test. Cargo has just built the project.
    Test,
    /// Generated cases. The problem's brute force may be replaced by a solution or another program.
    Stress { against: Option<PathBuf> },
    /// Generated cases, with no brute force.
    Limits,
}

/// A problem's programs and settings. It makes any number of [judges](Self::judge).
#[derive(Clone)]
pub struct Setup {
    pub program: Program,
    pub config: Config,
    /// What the compiler and the settings warn of, a line each.
    pub warnings: Vec<String>,
    pub(crate) name: String,
    pub(crate) debug_build: Option<PathBuf>,
    pub(crate) referee: Option<PathBuf>,
    pub(crate) outside: BTreeMap<Role, Program>,
    /// The problem whose generator this one uses.
    pub(crate) lender: Option<Box<Setup>>,
    pub(crate) root: PathBuf,
    pub(crate) work_folder: PathBuf,
    /// Holds copies of the programs, so that a build in another terminal cannot swap them.
    pub(crate) pinned: Option<Arc<Scratch>>,
}

impl Setup {
    /// Reads the problem's settings and builds its programs. A fault is one that does not compile.
    pub fn prepare(project: &Project, problem: &Problem, plan: &Plan) -> Result<Ruling<Self>> {
        let config: Config = Config::read(&problem.samples)?;
        let trusts_others: bool = matches!(plan.purpose, Purpose::Test);
        let cargo = |profile: Profile| project.cargo(profile).trusting(trusts_others);
        // Each profile has a lock of its own, so they build side by side.
        let (solution, referee, debug) = thread::scope(|scope| {
            let referees =
                if trusts_others { cargo(Profile::Debug) } else { project.tools_cargo() };
            let referee = scope.spawn(move || referees.referee(problem));
            let debug = plan.finds_overflow.then(|| {
                scope.spawn(|| {
                    thread::sleep(HEAD_START);
                    project.cargo(Profile::Tested).solution(problem)
                })
            });
            let solution = plan.solution.map(|profile| cargo(profile).solution(problem));
            (solution, joined(referee.join()), debug.map(|debug| joined(debug.join())))
        });
        let solution: Option<Compiled> = match solution.transpose()? {
            Some(Err(fault)) => return Ok(Err(fault)),
            built => built.and_then(Result::ok),
        };
        let referee: Option<PathBuf> = match referee? {
            Some(Err(fault)) => return Ok(Err(fault)),
            built => built.and_then(Result::ok),
        };

        let (path, mut warnings) = solution.map(|s| (s.executable, s.warnings)).unwrap_or_default();
        warnings.extend(config.warning());
        let debug: Option<Ruling<Compiled>> = debug.transpose()?;
        if let (Some(Err(_)), Some(_)) = (&debug, plan.solution) {
            warnings.push("not checked for overflow: the debug build does not compile".to_owned());
        }
        let is_long: bool = matches!(plan.purpose, Purpose::Stress { .. } | Purpose::Limits);
        let mut setup = Self {
            program: Program::new(path, config.limits()),
            config,
            warnings,
            name: problem.name.clone(),
            debug_build: debug.and_then(Result::ok).map(|compiled| compiled.executable),
            referee,
            outside: BTreeMap::new(),
            lender: None,
            root: project.root.clone(),
            work_folder: project.work_folder(),
            pinned: is_long
                .then(|| Scratch::new(&project.work_folder()))
                .transpose()?
                .map(Arc::new),
        };
        if plan.solution.is_some() {
            setup.program.path = setup.pin(&setup.program.path, "solution")?;
        }
        setup.debug_build =
            setup.debug_build.as_ref().map(|p| setup.pin(p, "debug")).transpose()?;
        setup.referee = setup.referee.as_ref().map(|p| setup.pin(p, "referee")).transpose()?;

        for (role, source) in setup.outside_sources(problem, &plan.purpose) {
            let errors = setup.add_outside(project, role, &source);
            if let Some(errors) = errors.with_context(|| format!("the {role}"))? {
                let cause = format!("it does not compile\n{errors}");
                return Ok(Err(Fault::of_role(&role.to_string(), cause)));
            }
        }
        Ok(Ok(setup))
    }

    /// Adds the checked build, for [`Judge::recheck`](crate::Judge::recheck).
    pub fn with_checks(mut self, project: &Project, problem: &Problem) -> Result<Self> {
        let built: Compiled = (project.cargo(Profile::Tested).solution(problem)?)
            .map_err(|fault| anyhow!("the debug build does not compile\n{}", fault.reason))?;
        self.debug_build = Some(self.pin(&built.executable, "debug")?);
        Ok(self)
    }

    /// Takes its cases from another problem's generator.
    pub fn with_generator_of(self, lender: Self) -> Self {
        Self { lender: Some(Box::new(lender)), ..self }
    }

    /// The same roles and limits for another program, such as the compiled bundle.
    pub fn with_solution(mut self, path: PathBuf) -> Self {
        self.program.path = path;
        self
    }

    /// The outside programs that a purpose needs. A broken one does not block the others' purposes.
    fn outside_sources(&self, problem: &Problem, purpose: &Purpose) -> Vec<(Role, PathBuf)> {
        let Config { checker, interactor, generator, brute_force, .. } = &self.config;
        let named = |path: &Option<PathBuf>| path.as_ref().map(|path| problem.samples.join(path));
        let (generator, brute_force) = match purpose {
            Purpose::Samples | Purpose::Test => (None, None),
            Purpose::Stress { against } => {
                (named(generator), against.clone().or(named(brute_force)))
            }
            Purpose::Limits => (named(generator), None),
        };
        let sources = [named(checker), named(interactor), generator, brute_force];
        let roles = [Role::Checker, Role::Interactor, Role::Generator, Role::BruteForce];
        roles.into_iter().zip(sources).filter_map(|(role, source)| Some((role, source?))).collect()
    }

    /// Builds an outside program, and gives the compiler's errors if it has any. A file that is some
    /// problem's solution is built as that.
    fn add_outside(
        &mut self,
        project: &Project,
        role: Role,
        source: &Path,
    ) -> Result<Option<String>> {
        let built = match project.problem_at(source).filter(|_| source.is_file()) {
            Some(problem) => (project.build_solution(&problem, Profile::Release)?)
                .map(Invocation::Built)
                .map_err(|fault| fault.reason),
            None => project.build_program(source)?,
        };
        let (path, args) = match built {
            Ok(Invocation::Built(path)) => (self.pin(&path, &role.to_string())?, Vec::new()),
            Ok(Invocation::Given(path, args)) => (path, args),
            Err(errors) => return Ok(Some(errors)),
        };
        self.outside.insert(role, Program { path, args, limits: ROLE_LIMITS });
        Ok(None)
    }

    fn pin(&self, program: &Path, name: &str) -> Result<PathBuf> {
        self.pinned.as_ref().map_or(Ok(program.to_owned()), |scratch| scratch.pin(program, name))
    }
}
