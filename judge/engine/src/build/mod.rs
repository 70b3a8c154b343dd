//! Compiles a submission once, confined, into a program that can be run.

mod executable;
mod header;
mod program;
mod workspace;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use judge_sandbox::{Access, Ending, Isolation, Job, Limit, Limits, Runner};

pub(crate) use self::executable::{Annex, Executable, Stage};
use self::header::Header;
pub(crate) use self::program::Program;
use self::workspace::Workspace;
use crate::cache::{Cache, Key};
use crate::submission::Layout;
use crate::text::shorten;
use crate::toolchain::Toolchain;
use crate::{Compilation, Error, Listener, show_size, verdict};

/// The first errors are the ones that matter.
const LOG_BYTES: usize = 16 * 1024;
/// What a runtime such as Java's needs beside its heap.
const RUNTIME_MIB: u64 = 40;
/// What GCC and Clang say when it is the linker that fails.
const LINKING: [&str; 3] = ["collect2", "linker", "fuse-ld"];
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
    layout: &'a Layout<'a>,
    header: Option<&'a Header<'a>>,
    /// More words for the end of the command.
    flags: &'a [String],
    /// Instead of the compiler's own.
    linker: Option<&'a str>,
}

impl<'a> Inputs<'a> {
    fn of(layout: &'a Layout<'a>) -> Self {
        Self { layout, header: None, flags: &[], linker: None }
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
        let started = Instant::now();
        let compilation = |layout: &Layout, build: &Build| Compilation {
            language_name: self.toolchain.language.name().to_owned(),
            entry: layout.own_entry.clone(),
            harness: layout.has_harness,
            log: build.log.clone(),
            wall: started.elapsed(),
            cached: build.is_cached,
        };
        let mut failures = Vec::new();
        for layout in layouts {
            let build = self.build_or_restore(layout)?;
            if build.has_succeeded() {
                return Ok((
                    compilation(layout, &build),
                    Some(Executable::new(self, layout, build.workspace)),
                ));
            }
            let was_stopped = matches!(build.ending, Ending::Exceeded(_));
            failures.push(build);
            if was_stopped {
                break;
            }
        }
        let failed = compilation(&layouts[0], &failures[0]);
        self.compile_probe()?;
        Ok((failed, None))
    }

    /// A compiler that cannot compile a known good program is at fault itself, as when its linker is missing.
    /// So this never takes the build from the cache.
    pub(crate) fn compile_probe(&self) -> Result<(), Error> {
        let Some(layout) = self.probe() else { return Ok(()) };
        let build = self.build(Inputs::of(&layout), self.limits)?;
        if build.has_succeeded() { Ok(()) } else { Err(self.broken("its compiler fails on", &build.log)) }
    }

    /// Runs the known good program, with the compiler's generous limits.
    pub(crate) fn run_probe(&self) -> Result<(), Error> {
        let Some(layout) = self.probe() else { return Ok(()) };
        let build = self.build_or_restore(&layout)?;
        if !build.has_succeeded() {
            return Err(self.broken("its compiler fails on", &build.log));
        }
        let program = Executable::new(self, &layout, build.workspace);
        let outcome = program.stage([""; 0], None)?.run(&[], self.limits)?;
        match verdict::failure(&(&outcome).into(), &self.limits) {
            Some((_, cause)) => {
                Err(self.broken("it cannot run", &format!("it {cause}\n{}", program.last_words(&outcome))))
            }
            None => Ok(()),
        }
    }

    fn probe(&self) -> Option<Layout<'_>> {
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

    fn build_or_restore(&self, layout: &Layout) -> Result<Build, Error> {
        let Some((cache, identity)) =
            self.cache.as_ref().filter(|_| !self.toolchain.language.compile().is_empty())
        else {
            return self.build_with_remedies(layout);
        };
        let mut key = identity.clone();
        // The compiler's limits are part of it, so that a build is not served where it would be refused.
        let command = self.command(Inputs::of(layout), None);
        key.add(format!("{command:?} {:?} {:?}", self.toolchain.language.retry, self.limits));
        layout.add_to(&mut key);
        if let Some(Ok((workspace, log))) =
            cache.get(&key).map(|file| Workspace::restore(self.runner.scratch(), file))
        {
            return Ok(Build { workspace, log, ending: Ending::Exited(0), is_cached: true });
        }
        let build = self.build_with_remedies(layout)?;
        if build.has_succeeded() {
            cache.put(&key, |file| build.workspace.save(&build.log, file));
        }
        Ok(build)
    }

    /// Builds again where the failure may not be the submission's.
    fn build_with_remedies(&self, layout: &Layout) -> Result<Build, Error> {
        let language = self.toolchain.language;
        let header = Header::for_layout(self, layout)?;
        let (inputs, linker) =
            (Inputs { header: header.as_ref(), ..Inputs::of(layout) }, self.toolchain.linker());
        let mut build = self.build(Inputs { linker, ..inputs }, self.limits)?;
        // The compiler's own linker has the last word, so that the quicker one changes no verdict.
        if linker.is_some() && !build.has_succeeded() && LINKING.iter().any(|words| build.log.contains(words))
        {
            build = self.build(inputs, self.limits)?;
        }
        if build.has_succeeded() {
            return Ok(build);
        }
        if let Some(retry) = language.retry.as_ref().filter(|retry| retry.when.0.is_match(&build.log)) {
            return self.build(Inputs { flags: &retry.with, ..inputs }, self.limits);
        }
        let Some((header, probe)) = header.as_ref().zip(language.probe.as_ref()) else { return Ok(build) };
        let text = header.include() + probe;
        let trial = Inputs { layout: &Layout::of_text(language, &text), ..inputs };
        if self.build(trial, self.limits)?.has_succeeded() {
            return Ok(build);
        }
        header.discard();
        self.build(Inputs::of(layout), self.limits)
    }

    fn build(&self, inputs: Inputs, limits: Limits) -> Result<Build, Error> {
        let workspace = Workspace::new(self.runner.scratch(), inputs.layout).map_err(Error::temporary)?;
        if self.toolchain.language.compile().is_empty() {
            return Ok(Build { workspace, log: String::new(), ending: Ending::Exited(0), is_cached: false });
        }
        let (sources, mut access) = (workspace.sources(), self.access());
        access.writable = vec![sources.clone(), workspace.out()];
        if let Some(header) = inputs.header {
            header.place(&Header::folder(&workspace)).map_err(Error::temporary)?;
            access.readable.extend([Header::folder(&workspace), header.file()]);
        }
        let command = self.command(inputs, Some(&workspace));
        let mut environment = self.toolchain.environment.clone();
        environment.push(("GLIBC_TUNABLES".into(), LARGE_PAGES.into()));
        let mut job = Job::new(&command, limits);
        (job.environment, job.folder) = (&environment, Some(sources.as_path()));
        let outcome = self.runner.sandbox(&access).run(&job)?;

        let mut log =
            workspace.unveil(&shorten(&[&outcome.stdout[..], &outcome.stderr].concat(), LOG_BYTES, 0));
        // A driver such as `gcc` outlives the linker that the limit has killed, and tells of it in these words.
        let made_too_much =
            ["File size limit exceeded", "File too large"].iter().any(|words| log.contains(words));
        match (outcome.ending, verdict::failure(&(&outcome).into(), &limits)) {
            (Ending::Exceeded(Limit::Waiting), Some((_, cause))) => {
                return Err(Error::Failed(format!("the compiler {cause}")));
            }
            (Ending::Exited(1..), _) if made_too_much => {
                log = format!(
                    "the compiled program is larger than the {} allowed\n{log}",
                    show_size(limits.output)
                )
            }
            (Ending::Exited(_), _) | (_, None) => {}
            (_, Some((_, cause))) => log = format!("the compiler was stopped: it {cause}\n{log}"),
        }
        Ok(Build { workspace, log, ending: outcome.ending, is_cached: false })
    }

    fn access(&self) -> Access {
        let mut access = Access::default();
        (access.readable, access.hidden) = (self.toolchain.readable.clone(), self.hidden.clone());
        access
    }

    fn command(&self, inputs: Inputs, workspace: Option<&Workspace>) -> Vec<OsString> {
        let mut command =
            self.toolchain.command(self.toolchain.language.compile(), &self.values(inputs, workspace));
        command.extend(inputs.flags.iter().map(Into::into));
        command
    }

    /// Without a workspace, its folders keep their placeholders.
    fn values(&self, inputs: Inputs, workspace: Option<&Workspace>) -> Vec<(&'static str, Vec<OsString>)> {
        let Inputs { layout, header, linker, .. } = inputs;
        let folder_of = |path: &String| path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned();
        let header_folders: BTreeSet<String> = layout.headers.iter().map(folder_of).collect();
        let (memory, number) =
            (self.run_limits.memory.as_u64(), |number: u64| vec![number.to_string().into()]);
        let mib = memory >> 20;
        let place = |path: Option<PathBuf>, name: &str| vec![path.map_or(name.into(), Into::into)];
        vec![
            ("sources", layout.compiled.iter().map(|path| as_argument(path)).collect()),
            ("header_folders", header_folders.iter().map(|path| as_argument(path)).collect()),
            ("entry", vec![as_argument(&layout.entry)]),
            ("class", vec![layout.class.clone().into()]),
            ("folder", place(workspace.map(Workspace::sources), "{folder}")),
            ("out", place(workspace.map(Workspace::out), "{out}")),
            (
                "precompiled",
                header.and(workspace).map(|workspace| Header::folder(workspace).into()).into_iter().collect(),
            ),
            ("linker", linker.into_iter().map(Into::into).collect()),
            ("memory_mib", number(mib)),
            ("heap_mib", number(mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8))),
            ("stack_kib", number((memory >> 11).min(1 << 20))),
            ("full_stack_kib", number((memory >> 10).clamp(1 << 10, 1 << 20))),
        ]
    }
}

/// Keeps a compiler from taking a file's name for an option or a response file.
fn as_argument(path: &str) -> OsString {
    if path.starts_with(['-', '@']) { format!("./{path}").into() } else { path.into() }
}
