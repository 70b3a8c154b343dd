//! Builds and runs programs that belong to no problem.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use judge_sandbox::{Limits, Restrictions};
use self_cell::self_cell;

use super::builds::{Build, RecentBuilds};
use super::languages::{RunLanguage, version_number};
use super::layouts::{layouts, name_with_ending};
use super::request::{RunProgram, RunRequest, Start};
use super::result::{RunResult, RunStatus};
use crate::build::{Builder, Command, Executable, WorkingFolder};
use crate::config::{Config, Options, restore_temporary_folder};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::run::cores;

self_cell!(
    struct OwnedBuilder {
        owner: (Arc<Config>, Options),
        #[not_covariant]
        dependent: Builder,
    }
);

/// Runs programs on any threads, with the confinement and the build cache that submissions have. Nothing is set up
/// until it is needed, and then the program's `main` must have called [`crate::serve_if_supervisor`].
pub struct StandaloneRunner {
    config: Arc<Config>,
    options: Options,
    private: Vec<PathBuf>,
    languages: OnceLock<Vec<RunLanguage>>,
    state: Mutex<Option<Arc<State>>>,
}

/// All that lives in the temporary folder.
struct State {
    builds: RecentBuilds,
    /// A language's entry is set once a correct program in it has been seen to work.
    working: BTreeMap<String, OnceLock<()>>,
    /// This empty file is never touched. If a cleaner of old temporary files has removed it, others may be gone too.
    marker: PathBuf,
    builder: OwnedBuilder,
}

impl StandaloneRunner {
    /// No program can read the `private` paths.
    pub fn new(config: Arc<Config>, options: Options, private: Vec<PathBuf>) -> Self {
        Self { config, options, private, languages: OnceLock::new(), state: Mutex::default() }
    }

    /// The limits of a run that asks for none.
    pub fn usual_limits(&self) -> Limits {
        let usual = self.config.limits;
        let most = self.most_limits();
        Limits::new(usual.cpu.min(most.cpu), usual.memory.min(most.memory), usual.output.min(most.output))
    }

    /// The most that a run may ask for.
    pub fn most_limits(&self) -> Limits {
        self.config.run_limits
    }

    /// The languages of the config, apart from optional ones that are not installed.
    pub fn languages(&self) -> &[RunLanguage] {
        let present = || self.config.languages.iter().filter(|language| !language.is_absent());
        self.languages.get_or_init(|| present().map(RunLanguage::new).collect())
    }

    /// The one of [`Self::languages`] with this id, name or alias.
    pub fn language(&self, name: &str) -> Option<&RunLanguage> {
        let by_id = |id: &str| self.languages().iter().find(|language| language.id == id);
        by_id(name).or_else(|| by_id(&self.config.language(name).ok()?.id))
    }

    /// The number of the version of the language's compiler. The first call starts the compiler to ask for it.
    pub fn version<'l>(&self, language: &'l RunLanguage) -> Option<&'l str> {
        let ask = || {
            self.state()?.builder.with_dependent(|(config, _), builder| {
                let compiler = builder.compiler(config.language(&language.id)?, config.limits, &|_| {})?;
                compiler.toolchain.version(&builder.runner, builder.compile_limits)
            })
        };
        language.version.get_or_init(|| version_number(&ask().ok()??)).as_deref()
    }

    /// Checks the program without running anything, and gives its language's id. A program that is built by its own
    /// commands has no language.
    pub fn admit(&self, program: &RunProgram) -> Result<Option<&str>> {
        let (language, _) = layouts(program, &self.config)?;
        Ok((!matches!(program.start, Start::Commands { .. })).then_some(&language.id))
    }

    /// Runs with the same `owner` may share a build and the process that it is forked from. Others share neither.
    pub fn run(&self, request: &RunRequest, owner: &str) -> Result<RunResult> {
        let _core = self.options.seats.take();
        let state = self.state()?;
        let result = state.run(request, owner);
        if !state.marker.exists() {
            return Err(Error::Failed("the temporary folder was removed during the run".to_owned()));
        }
        result
    }

    fn state(&self) -> Result<Arc<State>> {
        let mut current = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(state) = current.as_ref().filter(|state| state.marker.exists()) {
            return Ok(Arc::clone(state));
        }
        *current = None;
        restore_temporary_folder();
        let builder =
            OwnedBuilder::try_new((Arc::clone(&self.config), self.options.clone()), |(config, options)| {
                Builder::without_problem(config, options, &self.private)
            })?;
        let marker = builder.with_dependent(|_, builder| builder.runner.scratch().join("marker"));
        File::create(&marker).map_err(Error::temporary)?;
        let working = self.config.languages.iter().map(|language| (language.id.clone(), OnceLock::new()));
        let state = State { builds: RecentBuilds::default(), working: working.collect(), marker, builder };
        Ok(Arc::clone(current.insert(Arc::new(state))))
    }
}

impl State {
    fn run(&self, request: &RunRequest, owner: &str) -> Result<RunResult> {
        let limits = request.limits.for_sandbox();
        let mut key = Key::default();
        // A runtime's options follow from the memory limit.
        request.program.add_to(key.add(owner).add(limits.memory.as_u64().to_le_bytes()));
        let build = self.builds.get(&key.name(), || self.build(&request.program, limits))?;
        let result = match &build.executable {
            Some(executable) => repeated(request, || run_once(executable, build.has_runtime, request))?,
            None => RunResult::of_compile_error(String::new()),
        };
        if matches!(result.status, RunStatus::CompileError | RunStatus::RunTimeError) {
            self.rule_out_toolchain(&build.language)?;
        }
        Ok(RunResult { compiler_log: build.log.clone(), ..result })
    }

    fn build(&self, program: &RunProgram, limits: Limits) -> Result<Build> {
        self.builder.with_dependent(|(config, _), builder| {
            let (language, layouts) = layouts(program, config)?;
            let compiler = match &program.start {
                Start::Commands { .. } => builder.command_compiler(limits)?,
                _ => builder.compiler(language, limits, &|_| {})?,
            };
            let (compilation, mut executable) = compiler.compile_unchecked(&layouts)?;
            let mut log = compilation.log;
            let mut has_runtime = compiler.toolchain.has_runtime();
            match &program.start {
                Start::Commands { run, .. } => {
                    executable = executable.map(|executable| executable.started_by(run));
                    has_runtime = true;
                }
                Start::Entry { path, .. } => {
                    if let Some(copy) = name_with_ending(language, path) {
                        log = log.replace(&copy, path);
                    }
                }
                Start::Detected { .. } => {}
            }
            let executable = executable.map(|executable| executable.starting_in(WorkingFolder::Copy));
            Ok(Build { language: language.id.clone(), log, executable, has_runtime })
        })
    }

    /// A failure is the toolchain's if the language's probe fails too.
    fn rule_out_toolchain(&self, id: &str) -> Result<()> {
        let Some(is_working) = self.working.get(id).filter(|is_working| is_working.get().is_none()) else {
            return Ok(());
        };
        self.builder.with_dependent(|(config, _), builder| {
            let language = config.language(id)?;
            let probed = builder.compiler(language, config.limits, &|_| {})?.run_probe();
            probed.map(drop).map_err(|error| error.into_error(language))
        })?;
        is_working.get_or_init(|| ());
        Ok(())
    }
}

fn run_once(executable: &Executable, has_runtime: bool, request: &RunRequest) -> Result<RunResult> {
    let limits = request.limits.for_sandbox();
    let asked = request.limits.restrictions;
    // A runtime reserves far more than it uses, and is told the size of its stack by the language's command.
    let restrictions = if has_runtime {
        Restrictions { processes: asked.processes, ..Restrictions::default() }
    } else {
        asked
    };
    let run = |command: &Command| {
        let mut job = command.job(&request.input.0, limits);
        job.merges_streams = request.merges_streams;
        job.restrictions = restrictions;
        command.run_job(&job)
    };
    // Scripts that other judges' clients send often compile a program and then start it.
    let may_start_files = has_runtime && !matches!(request.program.start, Start::Detected { .. });
    let command = if may_start_files {
        executable.command_that_starts_files()
    } else {
        executable.command([""; 0], None)
    };
    let mut command = command?.with_arguments(&request.arguments);
    // A run may take minutes, so it must not hold the lock for which a repeated test waits.
    cores::wait_for_repeats();
    let mut outcome = run(&command);
    // An option such as `-c` gives a file that cannot be started, which `env` reports as a shell would.
    if matches!(outcome, Err(Error::Failed(_))) && !has_runtime {
        command = command.started_through(["/usr/bin/env".into()]);
        outcome = run(&command);
    }
    RunResult::of_outcome(&command, outcome?, &limits, request.limits.kept_bytes)
}

fn repeated(request: &RunRequest, run: impl Fn() -> Result<RunResult>) -> Result<RunResult> {
    let mut sum = run()?;
    let mut count = 1;
    while count < request.repeats && sum.status == RunStatus::Ok && sum.wall < request.limits.wall {
        let next = run()?;
        let memory_bytes = sum.memory_bytes + next.memory_bytes;
        sum = RunResult { cpu: sum.cpu + next.cpu, wall: sum.wall + next.wall, memory_bytes, ..next };
        count += 1;
    }
    let memory_bytes = sum.memory_bytes / u64::from(count);
    Ok(RunResult { cpu: sum.cpu / count, wall: sum.wall / count, memory_bytes, ..sum })
}
