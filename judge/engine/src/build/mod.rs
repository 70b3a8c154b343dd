//! Compiles a submission once, confined, into a program that can be run.

mod attempts;
mod builder;
mod cache;
mod command;
mod executable;
mod header;
mod messages;
mod programs;
mod runnable;
mod toolchain;
mod workspace;

use std::path::PathBuf;
use std::time::Instant;

use judge_sandbox::{Access, Ending, Isolation, Job, Limit, Limits, Runner};

pub(crate) use self::builder::Builder;
pub(crate) use self::cache::Cache;
pub(crate) use self::executable::{Command, Exchange, Executable};
use self::header::Header;
pub(crate) use self::programs::BuiltProgram;
pub(crate) use self::runnable::Runnable;
pub(crate) use self::toolchain::Toolchain;
use self::workspace::Workspace;
use crate::config::placeholders;
use crate::error::Error;
use crate::hash::Key;
use crate::results::{Compilation, Listener};
use crate::scoring::failure;
use crate::submission::Layout;
use crate::text::shorten;
use crate::units::show_size;

/// The first errors are the ones that matter.
const LOG_BYTES: usize = 16 * 1024;
/// A compiler spends much of a short build on page faults. Large pages save about a twentieth of it.
const LARGE_PAGES: &str =
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608:glibc.malloc.mmap_threshold=33554432";

pub(crate) struct Compiler<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) toolchain: &'a Toolchain<'a>,
    /// The cache, and the toolchain's part of each key.
    pub(crate) cache: Option<(&'a Cache, Key)>,
    /// What must stay out of reach even if it lies among the toolchain's or the system's files.
    pub(crate) hidden: Vec<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) run_limits: Limits,
    pub(crate) listener: Listener<'a>,
}

#[derive(Clone, Copy)]
struct Inputs<'a> {
    layout: &'a Layout,
    /// Empty in a language that has none.
    standard: &'a str,
    header: Option<&'a Header<'a>>,
    /// More words for the end of the command.
    flags: &'a [String],
    /// Instead of the compiler's own.
    linker: Option<&'a str>,
}

impl<'a> Inputs<'a> {
    fn of(layout: &'a Layout, compiler: &Compiler<'a>) -> Self {
        let standard = layout.steps.standard.as_ref().or(compiler.standards().first());
        Self { layout, standard: standard.map_or("", String::as_str), header: None, flags: &[], linker: None }
    }
}

struct Build {
    workspace: Workspace,
    log: String,
    ending: Ending,
    is_cached: bool,
}

impl Build {
    fn has_succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

impl Compiler<'_> {
    /// Builds the first of the `layouts` that compiles. If none does, there is no executable.
    pub(crate) fn compile(&self, layouts: &[Layout]) -> Result<(Compilation, Option<Executable>), Error> {
        let (compilation, executable) = self.compile_unchecked(layouts)?;
        if executable.is_none() {
            self.compile_probe()?;
        }
        Ok((compilation, executable))
    }

    /// The same, but a failure may yet be the toolchain's, which [`Self::compile_probe`] tells.
    pub(crate) fn compile_unchecked(
        &self,
        layouts: &[Layout],
    ) -> Result<(Compilation, Option<Executable>), Error> {
        let started = Instant::now();
        let (place, build) = self.build_or_restore(layouts)?;
        let layout = &layouts[place];
        let compilation = Compilation {
            language_name: self.toolchain.language.name().to_owned(),
            entry: layout.own_entry.clone(),
            harness: layout.harness.is_some(),
            log: if build.has_succeeded() {
                build.log.clone()
            } else {
                messages::for_student(&build.log, layout)
            },
            wall: started.elapsed(),
            cached: build.is_cached,
            ..Compilation::default()
        };
        Ok((compilation, build.has_succeeded().then(|| Executable::new(self, layout, build.workspace))))
    }

    /// A compiler that cannot compile a known good program is at fault itself, as when its linker is missing.
    /// So this never takes the build from the cache.
    pub(crate) fn compile_probe(&self) -> Result<(), Error> {
        let Some(layout) = self.probe() else { return Ok(()) };
        let build = self.build_in_newest(&layout)?;
        if build.has_succeeded() { Ok(()) } else { Err(self.broken("its compiler fails on", &build.log)) }
    }

    /// Runs the known good program, with the compiler's generous limits.
    pub(crate) fn run_probe(&self) -> Result<(), Error> {
        let Some(layout) = self.probe() else { return Ok(()) };
        let (compilation, program) = self.compile_unchecked(&[layout])?;
        let program = program.ok_or_else(|| self.broken("its compiler fails on", &compilation.log))?;
        let outcome = program.command([""; 0], None)?.run(&[], self.limits)?;
        match failure(&(&outcome).into(), &self.limits) {
            Some((_, cause)) => {
                Err(self
                    .broken("it cannot run", &format!("it {cause}\n{}", program.stderr_excerpt(&outcome))))
            }
            None => Ok(()),
        }
    }

    fn probe(&self) -> Option<Layout> {
        let language = self.toolchain.language;
        Some(Layout::of_text(language, language.probe.as_ref()?))
    }

    fn broken(&self, failing: &str, log: &str) -> Error {
        let hint = match self.runner.isolation() {
            Isolation::None => String::new(),
            _ => format!(
                "\nIf it needs files outside its own folders, list them as `readable` under [languages.{}] in config.toml.",
                self.toolchain.language.id
            ),
        };
        self.toolchain.error(&format!("{failing} a correct program:\n{}{hint}", log.trim_end()))
    }

    /// The build comes with the place of its layout.
    fn build_or_restore(&self, layouts: &[Layout]) -> Result<(usize, Build), Error> {
        let language = self.toolchain.language;
        let Some((cache, identity)) = self.cache.as_ref().filter(|_| !language.compile().is_empty()) else {
            return self.search(layouts);
        };
        let mut key = identity.clone();
        // The compiler's limits are part of it, so that a build is not served where it would be refused.
        key.add(format!("{language:?} {:?}", self.limits));
        // These placeholders are filled in from the run's memory limit.
        let is_memory_size = |name: &str| name.ends_with("_mib") || name.ends_with("_kib");
        if language.compile().iter().flat_map(|word| placeholders(word)).any(is_memory_size) {
            key.add(self.run_limits.memory.as_u64().to_le_bytes());
        }
        layouts.iter().for_each(|layout| layout.add_to(&mut key));
        if let Some(Ok((place, workspace, log))) =
            cache.get(&key).map(|file| Workspace::restore(self.runner.scratch(), layouts, file))
        {
            return Ok((place, Build { workspace, log, ending: Ending::Exited(0), is_cached: true }));
        }
        let (place, build) = self.search(layouts)?;
        if build.has_succeeded() {
            cache.put(&key, |file| build.workspace.save(layouts, place, &build.log, file));
        }
        Ok((place, build))
    }

    /// A build that the machine spoils is tried once more, and is then an error.
    fn build(&self, inputs: Inputs, limits: Limits) -> Result<Build, Error> {
        let trouble = |build: &Build| messages::hosts_trouble(build.ending, &build.log, inputs.layout);
        let first = self.build_once(inputs, limits)?;
        if trouble(&first).is_none() {
            return Ok(first);
        }
        drop(first);
        let second = self.build_once(inputs, limits)?;
        match trouble(&second) {
            Some(cause) => Err(Error::Failed(format!("the compiler could not do its work: {cause}"))),
            None => Ok(second),
        }
    }

    fn build_once(&self, inputs: Inputs, limits: Limits) -> Result<Build, Error> {
        let workspace = Workspace::new(self.runner.scratch(), inputs.layout).map_err(Error::temporary)?;
        let mut build = Build { workspace, log: String::new(), ending: Ending::Exited(0), is_cached: false };
        if self.toolchain.language.compile().is_empty() {
            return Ok(build);
        }
        let workspace = &build.workspace;
        let sources = workspace.sources();
        let mut access = self.access();
        access.writable = vec![sources.clone(), workspace.out()];
        if let Some(header) = inputs.header {
            header.place(&Header::folder(workspace)).map_err(Error::temporary)?;
            access.readable.extend([Header::folder(workspace), header.file()]);
        }
        let sandbox = self.runner.sandbox(&access);
        let mut environment = self.environment(inputs, workspace);
        environment.push(("GLIBC_TUNABLES".into(), LARGE_PAGES.into()));

        for command in self.commands(inputs, workspace) {
            let mut job = Job::new(&command, limits);
            job.environment = &environment;
            job.folder = Some(&sources);
            let outcome = sandbox.run(&job)?;
            let log =
                workspace.unveil(&shorten(&[&outcome.stdout[..], &outcome.stderr].concat(), LOG_BYTES, 0));
            // A driver such as `gcc` outlives the linker that the limit has killed, and tells of it in these words.
            let made_too_much =
                ["File size limit exceeded", "File too large"].iter().any(|words| log.contains(words));
            build.ending = outcome.ending;
            build.log = match (outcome.ending, failure(&(&outcome).into(), &limits)) {
                (Ending::Exceeded(Limit::Waiting), Some((_, cause))) => {
                    return Err(Error::Failed(format!("the compiler {cause}")));
                }
                (Ending::Exited(1..), _) if made_too_much => {
                    format!(
                        "the compiled program is larger than the {} allowed\n{log}",
                        show_size(limits.output)
                    )
                }
                // GCC remarks on the standard of C++ for each file in C that it is given with it.
                (Ending::Exited(_), _) | (_, None) => {
                    log.split_inclusive('\n').filter(|line| !line.ends_with("but not for C\n")).collect()
                }
                (_, Some((_, cause))) => format!("the compiler was stopped: it {cause}\n{log}"),
            };
            if !build.has_succeeded() {
                break;
            }
        }
        Ok(build)
    }

    fn access(&self) -> Access {
        let mut access = Access::default();
        access.readable.clone_from(&self.toolchain.readable);
        access.hidden.clone_from(&self.hidden);
        access
    }
}
