//! One attempt to compile one layout: it fills in the language's commands, runs them, and keeps their messages.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use judge_sandbox::{Ending, Job, Limit, Limits, Outcome, Runner};

use super::messages;
use super::toolchain::{Toolchain, Values, expand};
use super::workspace::Workspace;
use crate::config::placeholders;
use crate::error::{Error, Result};
use crate::scoring::failure;
use crate::submission::Layout;
use crate::text::shorten;
use crate::units::show_size;

/// Only the start of a compiler's messages is kept, since the first errors are the ones that matter.
const LOG_BYTES: usize = 16 * 1024;
/// A compiler spends much of a short build on page faults. Large pages save about a twentieth of it.
const LARGE_PAGES: &str =
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608:glibc.malloc.mmap_threshold=33554432";
/// A runtime such as Java's needs this much memory beside its heap.
const RUNTIME_MIB: u64 = 40;

#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) runner: &'a Runner,
    pub(super) toolchain: &'a Toolchain<'a>,
    pub(super) hidden: &'a [PathBuf],
    /// The compiler's limits.
    pub(super) limits: Limits,
    /// The memory limit that the program will run under.
    pub(super) run_memory: ByteSize,
    pub(super) layout: &'a Layout,
    /// It is empty in a language that has no standards.
    pub(super) standard: &'a str,
    /// The name and the file of the precompiled header, if one is used.
    pub(super) header: Option<(&'a str, &'a Path)>,
    /// The archive with which the compiler's own cache starts.
    pub(super) compiler_cache: Option<&'a Path>,
    /// The class-data archive of `javac`.
    pub(super) class_archive: Option<&'a Path>,
    /// More words for the end of each command.
    pub(super) flags: &'a [String],
    /// The linker to use in place of the compiler's own.
    pub(super) linker: Option<&'a str>,
}

/// The result of an attempt, whether it has succeeded or not.
pub(super) struct Build {
    pub(super) workspace: Workspace,
    pub(super) log: String,
    pub(super) ending: Ending,
    pub(super) is_cached: bool,
}

impl Build {
    pub(super) fn has_succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

impl Attempt<'_> {
    /// Builds with the language's quicker linker, and then with the flags of each of its `retries` that applies.
    pub(super) fn run_with_retries(self) -> Result<Build> {
        let linker = self.toolchain.linker();
        let mut build = Attempt { linker, ..self }.run()?;
        // If linking fails, the compiler's own linker decides, so that the quicker one changes no verdict.
        if linker.is_some() && !build.has_succeeded() && messages::is_from_linker(&build.log) {
            build = self.run()?;
        }
        let mut flags = Vec::new();
        for retry in self.toolchain.language.retries() {
            if !build.has_succeeded() && retry.when.0.is_match(&build.log) {
                flags.extend_from_slice(&retry.with);
                build = Attempt { flags: &flags, ..self }.run()?;
            }
        }
        Ok(build)
    }

    /// Builds the language's probe in place of the layout, with `prefix` before its text.
    pub(super) fn run_on_probe(self, prefix: &str) -> Result<Option<Build>> {
        self.toolchain.probe(prefix).map(|layout| Attempt { layout: &layout, ..self }.run()).transpose()
    }

    /// If the machine makes the build fail, as with a full disk, it is tried once more and is then an error.
    pub(super) fn run(self) -> Result<Build> {
        let host_failure = |build: &Build| messages::host_failure(build.ending, &build.log, self.layout);
        let first = self.run_once()?;
        if host_failure(&first).is_none() {
            return Ok(first);
        }
        drop(first);
        let second = self.run_once()?;
        let Some(cause) = host_failure(&second) else { return Ok(second) };
        Err(Error::Failed(format!("the compiler could not do its work: {cause}")))
    }

    fn run_once(self) -> Result<Build> {
        let language = self.toolchain.language;
        let workspace = Workspace::new(self.runner.scratch(), self.layout).map_err(Error::temporary)?;
        let mut build = Build { workspace, log: String::new(), ending: Ending::Exited(0), is_cached: false };
        if language.compile().is_empty() || self.layout.needs_no_build {
            return Ok(build);
        }
        let workspace = &build.workspace;
        let sources = workspace.sources();
        let mut access = self.toolchain.access(self.hidden);
        access.writable = vec![sources.clone(), workspace.out()];
        if let Some((name, file)) = self.header {
            workspace.add_header(name, file).map_err(Error::temporary)?;
            access.readable.extend([workspace.header_folder(), file.to_owned()]);
        }
        let mut environment = self.environment(workspace);
        if let Some(settings) = &language.compiler_cache {
            let folder = workspace.add_compiler_cache(self.compiler_cache).map_err(Error::temporary)?;
            environment.push((settings.variable.clone().into(), folder.clone().into()));
            access.writable.push(folder);
        }
        if let Some(archive) = self.class_archive {
            access.readable.push(archive.to_owned());
            // A script that builds a folder has no placeholders.
            environment.push(("JUDGE_CLASS_ARCHIVE".into(), archive.into()));
        }
        let sandbox = self.runner.sandbox(&access);
        environment.push(("GLIBC_TUNABLES".into(), LARGE_PAGES.into()));
        for command in self.commands(workspace) {
            let mut job = Job::new(&command, self.limits);
            job.environment = &environment;
            job.folder = Some(&sources);
            let outcome = sandbox.run(&job)?;
            build.ending = outcome.ending;
            build.log = self.log(&outcome, workspace)?;
            if !build.has_succeeded() {
                break;
            }
        }
        // Some compilers take a library for a program, and then make nothing that could be run.
        if build.has_succeeded() && self.lacks_program(workspace) {
            build.ending = Ending::Exited(1);
            build.log += &format!("{}: error: it has no main program\n", self.layout.steps.entry);
        }
        Ok(build)
    }

    /// Whether the compiler was told to write the file that `run` starts, and has not done so.
    fn lacks_program(self, workspace: &Workspace) -> bool {
        let language = self.toolchain.language;
        let Some(program) = language.run().first() else { return false };
        let is_missing = |name: &str| workspace.out().join(name).symlink_metadata().is_err();
        language.compile().iter().any(|word| word.ends_with(program))
            && program.strip_prefix("{out}/").is_some_and(is_missing)
    }

    /// The compiler's messages, after a line about the limit that has stopped it, if one has.
    fn log(self, outcome: &Outcome, workspace: &Workspace) -> Result<String> {
        let log = shorten(&[&outcome.stdout[..], &outcome.stderr].concat(), LOG_BYTES, 0);
        let log = workspace.without_own_path(&log);
        // A driver such as `gcc` outlives the linker that the limit has killed, and reports that in these words.
        let is_too_large =
            ["File size limit exceeded", "File too large"].iter().any(|words| log.contains(words));
        match (outcome.ending, failure(&outcome.into(), &self.limits)) {
            (Ending::Exceeded(Limit::Waiting), Some((_, cause))) => {
                Err(Error::Failed(format!("the compiler {cause}")))
            }
            (Ending::Exited(1..), _) if is_too_large => {
                let limit = show_size(self.limits.output);
                Ok(format!("the compiled program is larger than the {limit} allowed\n{log}"))
            }
            // GCC warns for each file in C that the flag for the standard of C++ does not apply to it.
            (Ending::Exited(_), _) | (_, None) => {
                Ok(log.split_inclusive('\n').filter(|line| !line.ends_with("but not for C\n")).collect())
            }
            (_, Some((_, cause))) => Ok(format!("the compiler was stopped: it {cause}\n{log}")),
        }
    }

    /// The commands that build the libraries, followed by the one that builds the program.
    fn commands(self, workspace: &Workspace) -> Vec<Vec<OsString>> {
        let language = self.toolchain.language;
        let steps = &self.layout.steps;
        let usual = self.values(workspace);
        let mut commands = Vec::new();
        for library in steps.libraries.iter().filter(|_| !language.library().is_empty()) {
            let own = [
                ("name", vec![library.name.clone().into()]),
                ("entry", vec![as_argument(&library.entry)]),
                ("standard", vec![library.standard.clone().into()]),
            ];
            let template = [language.library(), &library.flags, self.flags].concat();
            commands.push(self.toolchain.command(&template, &[&own[..], &usual].concat()));
        }
        let template = [language.compile(), &steps.flags, self.flags].concat();
        let mut last = self.with_options(&template, &usual, &steps.options.compiler);
        last.extend(steps.options.linker.iter().map(OsString::from));
        commands.push(last);
        commands
    }

    /// Fills in one of the language's commands that start the program.
    pub(super) fn run_command(self, template: &[String], workspace: &Workspace) -> Vec<OsString> {
        let steps = &self.layout.steps;
        let mut values = self.values(workspace);
        if self.layout.runs_its_copy {
            values.splice(0..0, [("start", vec![as_argument(&steps.entry)]), ("folder", vec![".".into()])]);
        }
        self.with_options(template, &values, &steps.options.runtime)
    }

    /// Fills in a command, and puts the `options` before the word that names the program's files, or else at the end.
    fn with_options(self, template: &[String], values: &Values, options: &[String]) -> Vec<OsString> {
        let names_files = |word: &String| {
            word == "-jar"
                || placeholders(word).any(|name| ["sources", "entry", "start", "class"].contains(&name))
        };
        let place = template.iter().skip(1).position(names_files).map_or(template.len(), |place| place + 1);
        let (before, after) = template.split_at(place);
        let mut command = self.toolchain.command(before, values);
        command.extend(options.iter().map(OsString::from));
        command.extend(after.iter().flat_map(|word| expand(word, values)));
        command
    }

    /// The variables of the toolchain and of the layout. Where both set a search path, the layout's part comes first.
    pub(super) fn environment(self, workspace: &Workspace) -> Vec<(OsString, OsString)> {
        let mut environment = self.toolchain.environment.clone();
        let sizes = self.sizes();
        for (_, value) in &mut environment {
            if let Some(filled) = value.to_str().and_then(|text| expand(text, &sizes).pop()) {
                *value = filled;
            }
        }
        let folder = [("folder", vec![workspace.sources().into()])];
        for (name, value) in &self.layout.steps.variables {
            let mut values = expand(value, &folder);
            values.extend(
                environment.extract_if(.., |(known, _)| known == name.as_str()).map(|(_, value)| value),
            );
            environment.push((name.into(), values.join(OsStr::new(":"))));
        }
        environment
    }

    /// The values of each placeholder that a language's commands may use.
    fn values(self, workspace: &Workspace) -> Vec<(&'static str, Vec<OsString>)> {
        let steps = &self.layout.steps;
        let arguments = |paths: &[String]| Vec::from_iter(paths.iter().map(|path| as_argument(path)));
        let mut sources = arguments(&steps.compiled_as_c);
        if !sources.is_empty() {
            sources = [vec!["-x".into(), "c".into()], sources, vec!["-x".into(), "none".into()]].concat();
        }
        sources.extend(arguments(&steps.compiled));
        let jars = Vec::from_iter(self.toolchain.jars.iter().map(OsString::from));
        let mut class_path = [vec![workspace.out().into_os_string()], jars.clone()].concat();
        class_path.extend(steps.class_path.iter().map(|path| workspace.sources().join(path).into()));
        let start = match &steps.module {
            Some(module) => vec!["-m".into(), module.into()],
            None => vec![workspace.sources().join(&steps.entry).into()],
        };
        let folder_of = |path: &String| path.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
        let source_folders = BTreeSet::from_iter(self.layout.reached.iter().map(folder_of));
        // The JVM goes on without an archive that does not fit it, and its warning must not reach the student.
        let archive_options = self.class_archive.into_iter().flat_map(|archive| {
            [
                OsString::from_iter(["-XX:SharedArchiveFile=".as_ref(), archive.as_os_str()]),
                "-Xlog:cds*=off".into(),
            ]
        });
        let mut values = vec![
            ("sources", sources),
            ("source_folders", arguments(&Vec::from_iter(source_folders))),
            ("include_folders", arguments(&steps.include_folders)),
            ("header_folders", arguments(&steps.header_folders)),
            ("entry", vec![as_argument(&steps.entry)]),
            ("start", start),
            ("class", vec![steps.class.clone().into()]),
            ("class_path", vec![class_path.join(OsStr::new(":"))]),
            ("jars", jars),
            ("standard", Vec::from_iter((!self.standard.is_empty()).then(|| self.standard.into()))),
            ("folder", vec![workspace.sources().into()]),
            ("out", vec![workspace.out().into()]),
            ("precompiled", Vec::from_iter(self.header.map(|_| workspace.header_folder().into()))),
            ("class_archive", archive_options.collect()),
            ("linker", Vec::from_iter(self.linker.map(Into::into))),
        ];
        values.extend(self.sizes());
        values
    }

    /// The values of the placeholders that follow from the memory limit.
    fn sizes(self) -> [(&'static str, Vec<OsString>); 4] {
        let memory = self.run_memory.as_u64();
        let mib = memory >> 20;
        let number = |number: u64| vec![number.to_string().into()];
        [
            ("memory_mib", number(mib)),
            ("heap_mib", number(mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8))),
            ("stack_kib", number((memory >> 11).min(1 << 20))),
            ("full_stack_kib", number((memory >> 10).clamp(1 << 10, 1 << 20))),
        ]
    }
}

/// Keeps a compiler from taking a file's name for an option or a response file.
fn as_argument(path: &str) -> OsString {
    match path {
        "" => ".".into(),
        _ if path.starts_with(['-', '@']) => format!("./{path}").into(),
        _ => path.into(),
    }
}
