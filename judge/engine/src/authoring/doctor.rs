//! Tries out what judging needs on this machine.

use std::path::PathBuf;

use bytesize::ByteSize;
use judge_sandbox::{Cancel, Isolation, Runner};

use crate::build::{Cache, Compiler, Toolchain, ToolchainError};
use crate::config::{Config, Language, is_acceptable, remedy, try_tier};
use crate::error::{Error, Result};
use crate::parallel::Workers;

/// What works on this machine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The tier that submissions would get; `None` if the one that is wanted does not work.
    pub isolation: Option<Isolation>,
    /// Every tier, the strongest first.
    pub tiers: Vec<TierDiagnosis>,
    /// Every configured language that is not optional.
    pub languages: Vec<LanguageDiagnosis>,
    /// The languages that are used only where they are installed.
    pub optional_languages: Vec<LanguageDiagnosis>,
    /// The cache of builds, or why there is none.
    pub cache: Result<CacheDiagnosis, String>,
}

/// Something that does not work.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Obstacle {
    /// What went wrong.
    pub cause: String,
    /// The command or the step that is likely to mend it.
    pub fix: Option<String>,
}

/// One tier of confinement, after it was set up in full.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TierDiagnosis {
    /// Which it is.
    pub isolation: Isolation,
    /// What it enforces, in a few words each.
    pub enforces: &'static [&'static str],
    /// Why it does not work.
    pub obstacle: Option<Obstacle>,
}

/// One language, after its `probe` was compiled and run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LanguageDiagnosis {
    /// Its id.
    pub id: String,
    /// The compiler, or else the interpreter.
    pub program: Option<PathBuf>,
    /// Whether it is optional, and not installed.
    pub is_absent: bool,
    /// What that program says of its version.
    pub version: Option<String>,
    /// Whether it has a `probe`. Without one, only its programs were looked for.
    pub was_tried: bool,
    /// Why it does not work.
    pub obstacle: Option<Obstacle>,
    /// Whether its programs are spared their runtime's start-up, or why not. It is `None` if the language has no fast
    /// start, or was not run.
    pub fast_start: Option<Result<(), String>>,
}

/// The cache of builds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CacheDiagnosis {
    /// Where it is.
    pub folder: PathBuf,
    /// What it holds.
    pub size: ByteSize,
    /// The most that it may hold.
    pub bound: ByteSize,
}

impl Diagnosis {
    /// Whether a submission in any language but the optional ones can be judged. One working tier is enough, and no
    /// cache is needed.
    pub fn is_healthy(&self) -> bool {
        self.isolation.is_some() && self.languages.iter().all(|language| language.obstacle.is_none())
    }
}

/// Sets up each tier, and compiles and runs a small program in each language. `wanted` replaces the config's
/// tier. The program's `main` must have called [`crate::serve_if_supervisor`].
pub fn diagnose(config: &Config, wanted: Option<Isolation>, cancel: &Cancel) -> Result<Diagnosis> {
    let wanted = wanted.or(config.isolation);
    let mut tiers = Vec::new();
    let mut runners = Vec::new();
    for &tier in Isolation::ALL {
        let tried = try_tier(tier, cancel)?.map(|runner| runners.push(runner));
        let obstacle = tried.err().map(|cause| Obstacle { cause, fix: Some(remedy(tier)) });
        tiers.push(TierDiagnosis { isolation: tier, enforces: enforces(tier), obstacle });
    }
    let chosen = runners.iter().find(|runner| is_acceptable(runner.isolation(), wanted));
    // The programs are the config's own, so without confinement they can still be tried.
    let runner = chosen.or(runners.last()).ok_or(Error::Failed("no program can be started".to_owned()))?;
    let mut all = Vec::from_iter(&config.languages);
    all.sort_by_key(|language| (language.is_optional(), &language.id));
    let mut languages =
        Workers::new(None, cancel).map(&all, |language| examine(language, config, runner, cancel))?;
    let optional_languages = languages.split_off(all.partition_point(|language| !language.is_optional()));
    Ok(Diagnosis {
        isolation: chosen.map(Runner::isolation),
        tiers,
        languages,
        optional_languages,
        cache: Cache::open(&config.cache).map(|cache| CacheDiagnosis {
            folder: cache.folder().to_owned(),
            size: cache.size(),
            bound: cache.bound(),
        }),
    })
}

fn examine(
    language: &Language,
    config: &Config,
    runner: &Runner,
    cancel: &Cancel,
) -> Result<LanguageDiagnosis> {
    let mut program = None;
    let mut version = None;
    let mut fast_start = None;
    let tried = Toolchain::find(language, None, runner.isolation(), config.compile_limits, cancel).and_then(
        |toolchain| {
            program = toolchain.program().map(PathBuf::from);
            version = toolchain.version(runner, config.compile_limits)?;
            let compiler = Compiler {
                runner,
                toolchain: &toolchain,
                cache: None,
                hidden: Vec::new(),
                limits: config.compile_limits,
                run_limits: config.limits,
                listener: &|_| {},
                starts_fast: config.starts_fast,
                of_sources: None,
            };
            if let Some(probe) = compiler.run_probe()? {
                fast_start = probe.try_fast_start(config.limits)?;
            }
            Ok(())
        },
    );
    let obstacle = match tried {
        Ok(()) => None,
        Err(ToolchainError::Other(Error::Interrupted)) => return Err(Error::Interrupted),
        Err(error) => Some(Obstacle { cause: error.to_string(), fix: language.install.clone() }),
    };
    let was_tried = language.probe.is_some();
    let is_absent = language.is_absent();
    Ok(LanguageDiagnosis {
        id: language.id.clone(),
        program,
        is_absent,
        version,
        was_tried,
        obstacle,
        fast_start,
    })
}

fn enforces(tier: Isolation) -> &'static [&'static str] {
    const NO_CONTACT: &str = "no network, and no signal to or trace of another process";
    const PROCESSES: &str = "at most 64 processes and 256 threads";
    const LIMITS: &str = "limits on time, memory and output";
    match tier {
        Isolation::Namespaces => &[
            "sees only the system's programs, the toolchain and its own files",
            "writes only to its working folder, which has a quota",
            NO_CONTACT,
            PROCESSES,
            LIMITS,
        ],
        Isolation::Landlock => &[
            "opens only the system's programs, the toolchain and its own files, but can tell that others exist",
            "writes only to its working folder, and is stopped when that grows too large",
            NO_CONTACT,
            PROCESSES,
            LIMITS,
        ],
        _ => &[LIMITS, "nothing else: it has all your rights"],
    }
}
