//! Takes a program's build from the cache, or else searches for the layout and the standard with which it compiles.

use std::path::PathBuf;
use std::time::Instant;

use judge_sandbox::{Ending, Isolation, Limits, Runner};

use super::attempt::{Attempt, Build};
use super::cache::Cache;
use super::executable::Executable;
use super::header::Precompiled;
use super::toolchain::{Toolchain, ToolchainError};
use super::workspace::Workspace;
use super::{class_archive, compiler_cache, header, messages, start_probe};
use crate::config::{Conventions, placeholders};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::results::{Compilation, Listener};
use crate::scoring::failure;
use crate::submission::Layout;

pub(crate) struct Compiler<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) toolchain: &'a Toolchain<'a>,
    /// The cache, and the toolchain's part of each key.
    pub(crate) cache: Option<(&'a Cache, Key)>,
    /// No program can read these paths, even if they lie among the toolchain's or the system's files.
    pub(crate) hidden: Vec<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) run_limits: Limits,
    pub(crate) listener: Listener<'a>,
    /// Whether programs may be spared their runtime's start-up.
    pub(crate) starts_fast: bool,
    /// The toolchain of the sources' language and its part of each key, if a script builds them as a whole folder.
    pub(crate) of_sources: Option<(&'a Toolchain<'a>, Key)>,
}

impl Compiler<'_> {
    /// Builds the first of the `layouts` that compiles. If none does, there is no executable.
    pub(crate) fn compile(&self, layouts: &[Layout]) -> Result<(Compilation, Option<Executable>)> {
        let (compilation, executable) = self.compile_unchecked(layouts)?;
        if executable.is_none() {
            self.compile_probe()?;
        }
        Ok((compilation, executable))
    }

    /// Like [`Self::compile`], but the caller must use [`Self::compile_probe`] before it blames the program.
    pub(crate) fn compile_unchecked(&self, layouts: &[Layout]) -> Result<(Compilation, Option<Executable>)> {
        let started = Instant::now();
        let (index, build) = self.restore_or_search(layouts)?;
        let layout = &layouts[index];
        let has_succeeded = build.has_succeeded();
        let compilation = Compilation {
            language_name: self.toolchain.source_language.name().to_owned(),
            entry: layout.own_entry.clone(),
            harness: layout.harness.is_some(),
            log: if has_succeeded { build.log } else { messages::for_student(&build.log, layout) },
            wall: started.elapsed(),
            cached: build.is_cached,
            ..Compilation::default()
        };
        if !has_succeeded {
            return Ok((compilation, None));
        }
        let attempt = self.attempt(layout);
        let starts_fast = self.starts_fast && start_probe::is_safe(attempt, self.cache.as_ref())?;
        Ok((compilation, Some(Executable::new(attempt, build.workspace, starts_fast))))
    }

    /// Compiles the language's probe, a program that is known to be correct. If that fails, the toolchain is at
    /// fault, as when its linker is missing. The cache is not used, because it would hide such a fault.
    pub(crate) fn compile_probe(&self) -> Result<()> {
        let Some(layout) = self.toolchain.probe("") else { return Ok(()) };
        let build = self.build_in_newest_standard(&layout)?;
        if build.has_succeeded() {
            return Ok(());
        }
        Err(self.broken("its compiler fails on", &build.log).into_error(self.toolchain.language))
    }

    /// Compiles the language's probe and starts it afresh, under the compiler's generous limits. If it has one, the
    /// result is the program.
    pub(crate) fn run_probe(&self) -> Result<Option<Executable>, ToolchainError> {
        let Some(layout) = self.toolchain.probe("") else { return Ok(None) };
        let layouts = [layout];
        let (_, build) = self.restore_or_search(&layouts)?;
        if !build.has_succeeded() {
            return Err(self.broken("its compiler fails on", &build.log));
        }
        let program = Executable::new(self.attempt(&layouts[0]), build.workspace, self.starts_fast);
        let command = program.command([""; 0], None)?;
        let outcome = command.sandbox().run(&command.job(&[], self.limits)).map_err(Error::from)?;
        drop(command);
        let Some((_, cause)) = failure(&(&outcome).into(), &self.limits) else { return Ok(Some(program)) };
        Err(self.broken("it cannot run", &format!("it {cause}\n{}", program.stderr_excerpt(&outcome))))
    }

    fn broken(&self, failing: &str, log: &str) -> ToolchainError {
        let mut cause = format!("{failing} a correct program:\n{}", log.trim_end());
        if self.runner.isolation() != Isolation::None {
            let id = &self.toolchain.language.id;
            cause += "\nIf it needs files outside its own folders, ";
            cause += &format!("list them as `readable` under [languages.{id}] in config.toml.");
        }
        ToolchainError::Broken(cause)
    }

    /// Returns the build with the index of its layout.
    fn restore_or_search(&self, layouts: &[Layout]) -> Result<(usize, Build)> {
        let language = self.toolchain.language;
        let has_work = !language.compile().is_empty() && !layouts[0].needs_no_build;
        let Some((cache, identity)) = self.cache.as_ref().filter(|_| has_work) else {
            return self.search(layouts);
        };
        let mut key = identity.clone();
        // The compiler's limits are part of the key, so that the cache serves no build that they would stop.
        key.add(format!("{language:?} {:?}", self.limits));
        // These placeholders are filled in from the run's memory limit.
        let is_memory_size = |name: &str| name.ends_with("_mib") || name.ends_with("_kib");
        if language.compile().iter().flat_map(|word| placeholders(word)).any(is_memory_size) {
            key.add(self.run_limits.memory.as_u64().to_le_bytes());
        }
        layouts.iter().for_each(|layout| layout.add_to(&mut key));
        if let Some(file) = cache.get(&key)
            && let Ok((index, workspace, log)) = Workspace::restore(self.runner.scratch(), layouts, file)
        {
            return Ok((index, Build { workspace, log, ending: Ending::Exited(0), is_cached: true }));
        }
        let (index, build) = self.search(layouts)?;
        if build.has_succeeded() {
            cache.put(&key, |file| build.workspace.save(&layouts[index], index, &build.log, file));
        }
        Ok((index, build))
    }

    /// Returns the first build that succeeds, or else the failure to report, with the index of its layout.
    fn search(&self, layouts: &[Layout]) -> Result<(usize, Build)> {
        let mut failures: Vec<Build> = Vec::new();
        for (index, layout) in layouts.iter().enumerate() {
            let build = self.build_in_newest_standard(layout)?;
            if build.has_succeeded() {
                return Ok((index, build));
            }
            failures.push(build);
            // A compiler that was stopped gets one more try, since the files that held it up may not be needed.
            if failures.iter().filter(|failure| matches!(failure.ending, Ending::Exceeded(_))).count() == 2 {
                break;
            }
        }
        let mut lasting_errors = Vec::new();
        for (index, (layout, failure)) in layouts.iter().zip(&failures).enumerate() {
            if let Some(build) = self.build_in_older_standard(layout, failure, &mut lasting_errors)? {
                return Ok((index, build));
            }
        }
        let reported = layouts[..failures.len()].iter().rposition(|layout| layout.is_reported).unwrap_or(0);
        let failure = failures.swap_remove(reported);
        Ok((reported, self.build_without_broken(&layouts[reported], &failure.log)?.unwrap_or(failure)))
    }

    /// Looks for the newest of the older standards that mends this `failure`. `lasting_errors` collects the errors
    /// that no standard mends, so that other layouts with the same error are not tried.
    fn build_in_older_standard<'f>(
        &self,
        layout: &Layout,
        failure: &'f Build,
        lasting_errors: &mut Vec<&'f str>,
    ) -> Result<Option<Build>> {
        let [_, between @ .., oldest] = self.toolchain.standards() else { return Ok(None) };
        let may_help = layout.steps.standard.is_none() && matches!(failure.ending, Ending::Exited(_));
        let error = messages::first_error(&failure.log).filter(|error| !lasting_errors.contains(error));
        let Some(error) = error.filter(|_| may_help) else { return Ok(None) };
        let in_oldest = Attempt { standard: oldest, ..self.attempt(layout) }.run_with_retries()?;
        // If the newest and the oldest standard give the same error, so do those between them.
        if !in_oldest.has_succeeded() && messages::first_error(&in_oldest.log) == Some(error) {
            lasting_errors.push(error);
            return Ok(None);
        }
        for standard in between {
            let build = Attempt { standard, ..self.attempt(layout) }.run_with_retries()?;
            if build.has_succeeded() {
                return Ok(Some(build));
            }
        }
        Ok(Some(in_oldest).filter(Build::has_succeeded))
    }

    /// Builds a program in C or C++ without the sources that have errors. Such a source may only seem to be needed,
    /// because of a call that the preprocessor removes. If it is needed after all, linking fails.
    fn build_without_broken(&self, layout: &Layout, log: &str) -> Result<Option<Build>> {
        let broken = messages::failed_sources(log, &layout.steps.compiled);
        let is_linked = self.toolchain.language.follows(Conventions::C);
        if !is_linked || broken.is_empty() || broken.contains(&&layout.steps.entry) {
            return Ok(None);
        }
        let mut rest = layout.clone();
        rest.steps.compiled.retain(|name| !broken.contains(&name));
        Ok(Some(self.build_in_newest_standard(&rest)?).filter(Build::has_succeeded))
    }

    /// After a failure it checks that neither the standard nor the precompiled header is to blame.
    fn build_in_newest_standard(&self, layout: &Layout) -> Result<Build> {
        let standards = self.toolchain.standards();
        let compiler_cache = compiler_cache::prepared(self.attempt(layout), self.cache.as_ref())?;
        let class_archive = self.class_archive(layout)?;
        let plain = Attempt {
            compiler_cache: compiler_cache.as_deref(),
            class_archive: class_archive.as_deref(),
            ..self.attempt(layout)
        };
        let header = header::precompiled(plain, self.cache.as_ref(), self.listener)?;
        let attempt = Attempt { header: header.as_ref().map(Precompiled::name_and_file), ..plain };
        let build = attempt.run_with_retries()?;
        if build.has_succeeded() {
            return Ok(build);
        }
        // Asking the compiler for its standards would slow every run down, while its refusal of the flag is quick.
        let is_refusal =
            |build: &Build| build.log.lines().next().is_some_and(|line| line.contains(plain.standard));
        if standards.len() > 1
            && standards[0] == plain.standard
            && is_refusal(&build)
            && plain.run_on_probe("")?.is_some_and(|probe| is_refusal(&probe))
        {
            self.toolchain.keep_oldest_standards(standards.len() - 1);
            return self.build_in_newest_standard(layout);
        }
        if let Some(header) = &header
            && let Some(probe) = attempt.run_on_probe(&header::include(&header.name))?
            && !probe.has_succeeded()
        {
            let _ = std::fs::remove_file(&header.file);
            return plain.run_with_retries();
        }
        Ok(build)
    }

    fn class_archive(&self, layout: &Layout) -> Result<Option<PathBuf>> {
        let Some((cache, identity)) =
            self.cache.as_ref().filter(|_| self.starts_fast && !layout.needs_no_build)
        else {
            return Ok(None);
        };
        let (toolchain, identity) = self.of_sources.clone().unwrap_or((self.toolchain, identity.clone()));
        class_archive::prepared(Attempt { toolchain, ..self.attempt(layout) }, cache, identity)
    }

    /// A plain attempt, in the standard that the layout states or else in the newest.
    fn attempt<'s>(&'s self, layout: &'s Layout) -> Attempt<'s> {
        let standard = layout.steps.standard.as_ref().or(self.toolchain.standards().first());
        let factor =
            if self.toolchain.language.compiler_cache.is_some() { compiler_cache::TIME_FACTOR } else { 1 };
        Attempt {
            runner: self.runner,
            toolchain: self.toolchain,
            hidden: &self.hidden,
            limits: Limits::new(
                self.limits.cpu.saturating_mul(factor),
                self.limits.memory,
                self.limits.output,
            ),
            run_memory: self.run_limits.memory,
            layout,
            standard: standard.map_or("", String::as_str),
            header: None,
            compiler_cache: None,
            class_archive: None,
            flags: &[],
            linker: None,
        }
    }
}
