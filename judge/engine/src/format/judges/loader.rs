//! What the loaders of other judges' formats share: finding a package's files, and adding its programs.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use serde::de::DeserializeOwned;

use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::location::Location;
use crate::paths;
use crate::problem::{
    Channel, Check, Communication, Example, Expectation, GeneratorRun, Implementation, InputSource, Matching,
    NormalForm, PackageFolder, Problem, Program, ProgramId, Protocol, Report, Role, Sources, Surroundings,
    Timing,
};
use crate::text::DATA_LIMIT;

/// The endings of sources, each with the id of its language in the built-in config.
const LANGUAGES: [(&str, &str); 18] = [
    ("cpp", "cpp"),
    ("cc", "cpp"),
    ("cxx", "cpp"),
    ("c", "c"),
    ("py", "python"),
    ("java", "java"),
    ("pas", "pascal"),
    ("dpr", "pascal"),
    ("rs", "rust"),
    ("go", "go"),
    ("kt", "kotlin"),
    ("cs", "csharp"),
    ("hs", "haskell"),
    ("ml", "ocaml"),
    ("js", "javascript"),
    ("php", "php"),
    ("rb", "ruby"),
    ("sh", "bash"),
];
const HEADERS: [&str; 3] = ["h", "hpp", "hh"];
const LONGEST_TIME_LIMIT: f64 = 24.0 * 3600.0;
const LARGEST_MEMORY_LIMIT: f64 = (1u64 << 40) as f64;

pub(super) struct Loader {
    pub(super) problem: Problem,
    /// The programs that are added from now on are given these.
    pub(super) surroundings: Surroundings,
    generators_folder: Option<PackageFolder>,
}

impl Loader {
    pub(super) fn new(id: String, folder: Location) -> Self {
        let mut problem = Problem::new(id, folder.clone(), folder.clone());
        problem.allows_any_language = true;
        // None of these judges asks for a margin around the time limit.
        problem.limits.timing = Timing { accepted: 1.0, too_slow: 1.0, step: None };
        problem.limits.run.output = Some(DATA_LIMIT);
        problem.validation.validates_any_input = false;
        problem.validation.needs_full_marks = true;
        problem.verification.allows_repeats = true;
        Self { problem, surroundings: Surroundings::new(folder), generators_folder: None }
    }

    /// The place at a path that the judge itself knows.
    pub(super) fn at(&self, path: &str) -> Location {
        self.problem.folder.join(path)
    }

    /// The file at a path that the settings give.
    pub(super) fn file(&self, path: &str) -> Result<Location> {
        file_in(&self.problem.folder, path)
    }

    /// The limits come from the settings at `place`. The memory is in bytes.
    pub(super) fn set_limits(
        &mut self,
        place: impl Display,
        seconds: Option<f64>,
        bytes: Option<f64>,
    ) -> Result<()> {
        if seconds.is_some_and(|seconds| !(0.001..=LONGEST_TIME_LIMIT).contains(&seconds)) {
            return Err(Error::file(place, "the time limit must be from a millisecond to a day"));
        } else if bytes.is_some_and(|bytes| !(1.0..=LARGEST_MEMORY_LIMIT).contains(&bytes)) {
            return Err(Error::file(place, "the memory limit must be above 0 and at most 1 TiB"));
        }
        self.problem.limits.run.time = seconds.map(Duration::from_secs_f64);
        self.problem.limits.run.memory = bytes.map(|bytes| ByteSize(bytes as u64));
        Ok(())
    }

    /// An empty name stands for the standard stream. The names come from the settings at `place`.
    pub(super) fn set_files(&mut self, place: impl Display, input: &str, output: &str) -> Result<()> {
        if let Some(name) = [input, output].into_iter().find(|name| !name.is_empty() && !is_plain_name(name))
        {
            return Err(Error::file(place, format!("`{name}` must be the name of a file, without a folder")));
        } else if !input.is_empty() && input == output {
            return Err(Error::file(place, "one file for both the input and the output is not supported"));
        }
        self.problem.submissions.channel = Channel::of_files(input, output);
        Ok(())
    }

    pub(super) fn sources(&self, file: Location) -> Sources {
        self.sources_with(file, |_| {})
    }

    /// Like [`Self::sources`], with a `change` to the usual surroundings.
    pub(super) fn sources_with(&self, file: Location, change: impl FnOnce(&mut Surroundings)) -> Sources {
        let mut surroundings = self.surroundings.clone();
        // A file that is named like a script may be a link to one of the system's programs.
        surroundings.is_executable =
            file.has_ending(&["sh"]) && file.text().is_some_and(|bytes| bytes.starts_with(b"\x7fELF"));
        change(&mut surroundings);
        let language = match &*file.ending() {
            "py" if is_python_2(&file) => Some("python2".to_owned()),
            "dpr" => Some("pascal".to_owned()),
            _ => None,
        };
        Sources {
            language,
            entry: Some(file.name()),
            surroundings: Some(Arc::new(surroundings)),
            location: file,
        }
    }

    /// The program in `folder` whose name is one of the `stems`. A source is preferred to what was built from it.
    pub(super) fn program_in(&self, folder: &Location, stems: &[&str]) -> Option<Sources> {
        let named = |ending: &str| {
            let mut files = stems.iter().map(|stem| folder.join(format!("{stem}{ending}")));
            files.find(Location::is_file)
        };
        match LANGUAGES.iter().find_map(|(ending, _)| named(&format!(".{ending}"))) {
            Some(source) => Some(self.sources(source)),
            None => named("").map(|file| self.sources_with(file, |ready| ready.is_executable = true)),
        }
    }

    /// Adds a generator or an input validator, unless the problem has it already.
    pub(super) fn program(&mut self, role: Role, sources: Sources) -> ProgramId {
        let is_it = |known: &Program| {
            known.role == role
                && known.sources.location.path() == sources.location.path()
                && known.sources.flags() == sources.flags()
        };
        match self.problem.programs.iter().position(is_it) {
            Some(id) => id,
            None => self.problem.add(program_of(role, sources)),
        }
    }

    /// The generators start in the folder `start`, and can read those of the `readable` folders that are there.
    pub(super) fn start_generators_in(&mut self, start: &str, readable: &[&str]) {
        let readable = Vec::from_iter(readable.iter().map(|name| self.at(name)).filter(Location::is_dir));
        self.generators_folder =
            (!readable.is_empty()).then(|| PackageFolder { start: self.at(start), readable });
    }

    /// The run of a generator that prints an input.
    pub(super) fn generator_run(&mut self, mut generator: Sources, arguments: Vec<String>) -> GeneratorRun {
        if let Some(surroundings) = &mut generator.surroundings {
            Arc::make_mut(surroundings).working_folder = self.generators_folder.clone();
        }
        GeneratorRun { program: self.program(Role::Generator, generator), arguments, file: None }
    }

    pub(super) fn generated(&mut self, generator: Sources, arguments: Vec<String>) -> InputSource {
        InputSource::Generator(self.generator_run(generator, arguments))
    }

    /// Defines a macro for the submissions in C, C++ and Pascal.
    pub(super) fn define(&mut self, name: &str) {
        for (language, option) in [("c", "-D"), ("cpp", "-D"), ("pascal", "-d")] {
            self.problem
                .submissions
                .flags
                .entry(language.to_owned())
                .or_default()
                .push(format!("{option}{name}"));
        }
    }

    /// Has a built-in comparison check the outputs.
    pub(super) fn compare_in(&mut self, form: NormalForm) {
        self.problem.tests.usual.check_output_by([Check::Normalized(form, Matching::default())]);
    }

    /// Has this program check the outputs. Its `arguments` are those of a templated protocol.
    pub(super) fn check_with(&mut self, checker: Sources, protocol: Protocol, arguments: &[&str]) {
        let check = self.checker(checker, protocol, arguments);
        self.problem.tests.usual.check_output_by([check]);
        self.problem.validation.needs_answers = true;
    }

    pub(super) fn checker(&mut self, checker: Sources, protocol: Protocol, arguments: &[&str]) -> Check {
        Check::Program(self.add_speaking(Role::Validator, checker, protocol, arguments))
    }

    /// Has this program decide the verdict alone, unless a checker is added afterwards.
    pub(super) fn interact_with(&mut self, interactor: Sources, protocol: Protocol, arguments: &[&str]) {
        self.add_speaking(Role::Interactor, interactor, protocol, arguments);
        self.problem.tests.usual.check_output_by([]);
        self.problem.validation.needs_answers = false;
    }

    /// Like [`Self::interact_with`], for a manager.
    pub(super) fn communicate_with(
        &mut self,
        manager: Sources,
        report: Report,
        rules: Communication,
    ) -> Result<()> {
        let most = Communication::MOST_PROCESSES;
        if !(1..=most).contains(&rules.processes) {
            return Err(Error::file(
                &manager.location,
                format!("a manager may have from 1 to {most} processes"),
            ));
        }
        self.interact_with(manager, Protocol::Templated(report), &[]);
        self.problem.submissions.channel = Channel::Manager(rules);
        Ok(())
    }

    /// Links graders to the submissions. Each of the `files` goes to those in its language, and a header to those in C
    /// and C++. The problem then takes only languages that have a grader. The `module` is what a grader imports.
    pub(super) fn link_graders(&mut self, files: &[Location], module: &str) -> Result<()> {
        let rules = &mut self.problem.submissions;
        for file in files {
            if let Some(language) = language_of(file) {
                let grader = rules.graders.files.entry(language.to_owned()).or_default();
                grader.insert(file.name(), file.bytes(SETTINGS_LIMIT)?);
            }
        }
        let headers = read_files(files.iter().filter(|file| file.has_ending(&HEADERS)))?;
        for (_, grader) in
            rules.graders.files.iter_mut().filter(|(id, _)| ["c", "cpp"].contains(&id.as_str()))
        {
            grader.extend(headers.clone());
        }
        rules.graders.module = Some(module.to_owned()).filter(|module| is_plain_name(module));
        rules.languages = rules.graders.files.keys().cloned().collect();
        Ok(())
    }

    /// Adds an example solution. One without `expectations` is listed, but not run.
    pub(super) fn add_example(&mut self, sources: Sources, expectations: Vec<Expectation>) {
        let path = sources.location.path();
        let name =
            path.strip_prefix(self.problem.folder.path()).unwrap_or(path).to_string_lossy().into_owned();
        let languages = &self.problem.submissions.languages;
        let lacks_grader = language_of(&sources.location)
            .is_some_and(|own| !languages.is_empty() && languages.iter().all(|taken| taken != own));
        if lacks_grader {
            let warning = format!("{name} is skipped: the problem does not take its language");
            self.problem.verification.warnings.push(("submissions", warning));
        } else {
            self.problem.verification.examples.push(Example {
                name,
                sources,
                files: None,
                expectations,
                runs_all: false,
            });
        }
    }

    /// Notes that an example is not run, because the judge does not know its `label`.
    pub(super) fn skip_example(&mut self, file: &Location, label: &str) {
        let warning = format!("{file} is skipped: the label `{label}` is not supported");
        self.problem.verification.warnings.push(("submissions", warning));
    }

    /// Adds a solution that makes the answers which are not stored.
    pub(super) fn add_reference(&mut self, sources: Sources) {
        let reference = self.problem.add(program_of(Role::Reference, sources));
        self.problem.references.push(Implementation::Program(reference));
    }

    fn add_speaking(
        &mut self,
        role: Role,
        sources: Sources,
        protocol: Protocol,
        arguments: &[&str],
    ) -> ProgramId {
        let arguments = arguments.iter().map(|&word| word.to_owned()).collect();
        self.problem.add(Program { protocol, arguments, ..program_of(role, sources) })
    }
}

fn program_of(role: Role, sources: Sources) -> Program {
    Program { sources: sources.clone(), ..Program::new(role, sources.location) }
}

/// The place at a path that a package gives. It must lie within `folder`, and not be hidden.
pub(super) fn place_in(folder: &Location, path: &str) -> Result<Location> {
    match paths::join("", &path.replace('\\', "/")) {
        Some(inner) if !inner.split('/').any(|part| part.starts_with('.')) => Ok(folder.join(inner)),
        Some(_) => {
            Err(Error::file(folder, format!("its settings name {path}, which is hidden and not read")))
        }
        None => Err(Error::file(folder, format!("its settings name {path}, which is outside it"))),
    }
}

/// Like [`place_in`], for a file that must be there.
pub(super) fn file_in(folder: &Location, path: &str) -> Result<Location> {
    let file = place_in(folder, path)?;
    if file.is_file() {
        Ok(file)
    } else {
        Err(Error::file(file, "no such file, although the problem's settings name it"))
    }
}

/// The files in a folder, which need not be there.
pub(super) fn files_in(folder: &Location) -> Vec<Location> {
    folder.entries().unwrap_or_default().into_iter().filter(Location::is_file).collect()
}

pub(super) fn read_text(file: &Location) -> Result<String> {
    file.read(SETTINGS_LIMIT)?.into_string()
}

pub(super) fn read_json<T: DeserializeOwned>(file: &Location) -> Result<T> {
    let text = Text::new(file, read_text(file)?);
    serde_json::from_str(&text.text).map_err(|error| text.error_on(Some(error.line()), error))
}

/// Reads the files by their names.
pub(super) fn read_files<'f>(files: impl IntoIterator<Item = &'f Location>) -> Result<Tree> {
    files.into_iter().map(|file| Ok((file.name(), file.bytes(SETTINGS_LIMIT)?))).collect()
}

pub(super) fn language_of(file: &Location) -> Option<&'static str> {
    LANGUAGES.iter().find(|(ending, _)| file.has_ending(&[ending])).map(|&(_, language)| language)
}

pub(super) fn is_header(file: &Location) -> bool {
    file.has_ending(&HEADERS)
}

/// Splits a line of arguments as a shell does. The error is for the line at `place`.
pub(super) fn words_of(line: &str, place: impl Display) -> Result<Vec<String>> {
    shlex::split(line).ok_or_else(|| Error::file(place, format!("a quote is not closed in `{line:.100}`")))
}

pub(super) fn is_plain_name(name: &str) -> bool {
    regex!(r"\A\w[\w.+-]*\z").is_match(name)
}

/// A script is in Python 2 if its first line says so, or if it has the `print` statement.
fn is_python_2(script: &Location) -> bool {
    let text = String::from_utf8_lossy(&script.text().unwrap_or_default()).into_owned();
    match regex!(r"\A#!.*\b(?:python|pypy)(\d?)").captures(&text).as_ref().map(|found| (&found[0], &found[1]))
    {
        Some((_, "3")) => false,
        Some((line, version)) if version == "2" || line.ends_with("pypy") => true,
        _ => regex!(r#"(?m)^\s*print +[\w"'>]"#).is_match(&text),
    }
}
