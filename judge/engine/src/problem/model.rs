//! A problem, whichever form it came in: its rules, its tests, and the programs that it names.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Limits;
use tempfile::TempDir;

use super::additions::Additions;
use super::example::Example;
use super::group::Group;
use super::program::{Constants, Program, ProgramId, Role};
use super::suite::Suite;
use super::test::TestSettings;
use crate::config::{Config, Language, LimitChanges, SETTINGS_LIMIT, Selection};
use crate::error::Error;
use crate::format::{Harness, Scoring};
use crate::location::Location;
use crate::plugin::{Generator, Replay, Solver, Validator};
use crate::run::Test;

/// A problem whose settings have been read and checked.
pub struct Problem {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) kind: Kind,
    pub(crate) folder: Location,
    /// The folder with a folder of tests for each group.
    pub(crate) data: Location,
    pub(crate) statement: Location,
    pub(crate) constants: Constants,
    /// The folder that a zip was unpacked into, which goes with the problem.
    pub(crate) _unpacked: Option<TempDir>,

    pub(crate) plan: Plan,
    /// For tests that are not its own.
    pub(crate) usual_case: TestSettings,
    pub(crate) scoring: Scoring,
    pub(crate) minimizes: bool,

    pub(crate) limits: LimitChanges,
    pub(crate) language_limits: Vec<(String, LimitChanges)>,
    /// What compilers get at least.
    pub(crate) compile_limits: LimitChanges,
    pub(crate) timing: Timing,
    /// Those that submissions may be in; all if there are none.
    pub(crate) languages: Vec<String>,
    /// Each language that the config must have, and the file and line that name it.
    pub(crate) named_languages: Vec<(String, String)>,
    pub(crate) code_limit: Option<ByteSize>,
    pub(crate) harnesses: BTreeMap<String, Harness>,
    /// Whether a whole program may take the place of the function that a harness calls. By default it may where the
    /// function is missing or does not compile with the harness.
    pub(crate) whole_programs: Option<bool>,
    /// A folder with files to add to a submission for each language.
    pub(crate) includes: Option<Location>,
    pub(crate) additions: OnceLock<Result<Additions, Error>>,
    pub(crate) allows_writing: bool,
    /// Its validator starts among the submission's files.
    pub(crate) shows_submission: bool,
    /// A student who checks an output on an input of their own may be told the reference's answer.
    pub(crate) reveals_answers: bool,

    pub(crate) programs: Vec<Program>,
    pub(crate) checker: Checker,
    pub(crate) interactor: Option<ProgramId>,
    /// How often a submission may be run on one test.
    pub(crate) passes: u32,
    pub(crate) needs_answers: bool,
    /// By name, which is empty for the usual one.
    pub(crate) generators: BTreeMap<String, Implementation<dyn Generator>>,
    pub(crate) input_validators: Vec<ProgramId>,
    /// The first that can be built here is the reference.
    pub(crate) references: Vec<Implementation<dyn Solver>>,
    pub(crate) examples: Vec<Example>,
    pub(crate) self_tests: Vec<(SelfTest, Test)>,
    /// What `verify` should say of parts that are passed over.
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Manifest,
    Package,
    Bare,
}

pub(crate) enum Plan {
    /// Their tests may have yet to be made.
    Groups(Vec<Group>),
    Stored(Suite),
}

/// What decides whether an output is right.
pub(crate) enum Checker {
    Puzzle(String, Arc<dyn Validator>),
    Matching,
    /// All must accept it.
    Programs(Vec<ProgramId>),
}

pub(crate) enum Implementation<T: ?Sized> {
    Builtin(Arc<T>),
    Program(ProgramId),
}

impl<T: ?Sized> Implementation<T> {
    pub(crate) fn program(&self) -> Option<ProgramId> {
        if let Self::Program(program) = self { Some(*program) } else { None }
    }
}

/// What a package's test of its own validators is meant to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SelfTest {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

/// How the time limit relates to the times of the examples.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Timing {
    /// The limit is at least this many times what an accepted one takes.
    pub(crate) accepted: f64,
    /// One that is too slow takes at least this many times the limit.
    pub(crate) too_slow: f64,
    /// If the limit is to be inferred, it is a multiple of this.
    pub(crate) step: Option<Duration>,
}

/// The outline of a group of tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GroupSummary {
    /// Its name.
    pub name: String,
    /// The number of its tests.
    pub tests: usize,
    /// What it is worth; `None` where the validator's scores are added up.
    pub max_score: Option<f64>,
    /// Whether a failure in it rejects the submission.
    pub gate: bool,
}

impl Problem {
    /// One without tests, whose outputs are compared by tokens.
    pub(crate) fn new(id: String, kind: Kind, folder: Location, data: Location) -> Self {
        Self {
            title: id.clone(),
            id,
            kind,
            statement: folder.join("statement.md"),
            folder,
            data,
            constants: Constants::default(),
            _unpacked: None,
            plan: Plan::Groups(Vec::new()),
            usual_case: TestSettings::default(),
            scoring: Scoring::Points,
            minimizes: false,
            limits: LimitChanges::default(),
            language_limits: Vec::new(),
            compile_limits: LimitChanges::default(),
            timing: Timing { accepted: 2.0, too_slow: 1.5, step: None },
            languages: Vec::new(),
            named_languages: Vec::new(),
            code_limit: None,
            harnesses: BTreeMap::new(),
            includes: None,
            additions: OnceLock::new(),
            whole_programs: None,
            allows_writing: true,
            shows_submission: false,
            reveals_answers: false,
            programs: Vec::new(),
            checker: Checker::Matching,
            interactor: None,
            passes: 1,
            needs_answers: true,
            generators: BTreeMap::new(),
            input_validators: Vec::new(),
            references: Vec::new(),
            examples: Vec::new(),
            self_tests: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The name of its folder or zip.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name for people.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its folder or zip, or `None` if it is bundled.
    pub fn folder(&self) -> Option<&Path> {
        (!self.folder.is_bundled()).then(|| self.folder.origin())
    }

    /// The name of its validator among the [`crate::Builtins`], which tells what its inputs and outputs mean.
    /// It is empty for any other validator.
    pub fn validator_name(&self) -> &str {
        if let Checker::Puzzle(name, _) = &self.checker { name } else { "" }
    }

    /// Its validator's replay, if it has one.
    pub fn replay(&self) -> Option<Replay> {
        self.puzzle()?.replay()
    }

    /// The limits of one test, for a language that has none of its own. See also [`Self::infers_time_limit`].
    pub fn limits(&self, config: &Config) -> Limits {
        self.limits.applied_to(config.limits)
    }

    /// Whether its time limit is not that of [`Self::limits`], but comes from running its examples.
    pub fn infers_time_limit(&self) -> bool {
        self.timing.step.is_some()
    }

    /// Whether a lower score is the better one.
    pub fn minimizes(&self) -> bool {
        self.minimizes
    }

    /// Whether it has programs of its own, which need a [`Config`] and confinement.
    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    /// Its groups, in order.
    pub fn summary(&self) -> Result<Vec<GroupSummary>, Error> {
        Ok(Suite::select(self, &Selection::Own)?.summary())
    }

    /// The points to be had; `None` where there is no maximum.
    pub fn max_score(&self) -> Result<Option<f64>, Error> {
        Ok(Suite::select(self, &Selection::Own)?.scheme.maximum)
    }

    /// Its statement, in Markdown. That of a package may be in LaTeX, or only say where the PDF is.
    pub fn statement(&self) -> Result<String, Error> {
        match &self.statement {
            file if file.has_ending(&["pdf"]) => {
                Ok(format!("# {}\n\nThe statement is in {file}.\n", self.title))
            }
            file if self.kind != Kind::Manifest && !file.is_file() => Ok(format!("# {}\n", self.title)),
            file => self.constants.fill(file.read(SETTINGS_LIMIT)?.into_string()?, file),
        }
    }

    /// Makes the program at `path` its generator, and the only one.
    pub fn set_generator(&mut self, path: &Path) {
        let program = self.add(Program::new(Role::Generator, Location::on_disk(path)));
        self.generators = BTreeMap::from([(String::new(), Implementation::Program(program))]);
        if let Plan::Groups(groups) = &mut self.plan {
            groups.iter_mut().for_each(|group| group.recipes.clear());
        }
    }

    /// Makes the submission at `path` its reference.
    pub fn set_reference(&mut self, path: &Path) {
        self.references =
            vec![Implementation::Program(self.add(Program::new(Role::Reference, Location::on_disk(path))))];
    }

    pub(crate) fn add(&mut self, program: Program) -> ProgramId {
        self.programs.push(program);
        self.programs.len() - 1
    }

    pub(crate) fn harness(&self, language: &str) -> Option<&Harness> {
        self.harnesses.get(language)
    }

    pub(crate) fn takes(&self, language: &Language) -> bool {
        self.languages.is_empty() || self.languages.iter().any(|name| language.is_called(name))
    }

    pub(crate) fn language_limits(&self, language: &Language) -> LimitChanges {
        let own = self.language_limits.iter().find(|(name, _)| language.is_called(name));
        own.map(|&(_, limits)| limits).unwrap_or_default()
    }

    pub(crate) fn puzzle(&self) -> Option<&dyn Validator> {
        if let Checker::Puzzle(_, puzzle) = &self.checker { Some(&**puzzle) } else { None }
    }

    /// The programs that decide a verdict, in the order in which they run.
    pub(crate) fn judges(&self) -> impl Iterator<Item = ProgramId> {
        let validators = if let Checker::Programs(programs) = &self.checker { &programs[..] } else { &[] };
        self.interactor.into_iter().chain(validators.iter().copied())
    }

    pub(crate) fn programs_in(&self, role: Role) -> impl Iterator<Item = ProgramId> {
        (0..self.programs.len()).filter(move |&program| self.programs[program].role == role)
    }

    /// Whether a run leaves an output to be checked, of which an answer is an example.
    pub(crate) fn has_outputs(&self) -> bool {
        self.passes == 1 && !matches!(&self.checker, Checker::Programs(programs) if programs.is_empty())
    }

    /// Whether its input validators can judge any input. Those of a package may need a group's arguments.
    pub(crate) fn admits_inputs(&self) -> bool {
        self.kind != Kind::Package
    }

    pub(crate) fn has_reference(&self) -> bool {
        !self.references.is_empty()
    }

    /// Whether the reference's result says anything beside the submission's.
    pub(crate) fn is_worth_solving(&self) -> bool {
        self.has_outputs() || self.scoring == Scoring::Sum
    }

    /// Beside a puzzle's input, a `.out` file is more likely some program's output than an answer.
    pub(crate) fn answer_endings(&self, is_own: bool) -> &'static [&'static str] {
        if self.puzzle().is_some() || (is_own && self.kind == Kind::Package) {
            &["ans"]
        } else {
            &["ans", "out"]
        }
    }

    /// The input called `name`, in the exact form that submissions get.
    pub(crate) fn read_input(&self, input: Vec<u8>, name: impl Display) -> Result<Vec<u8>, Error> {
        match self.puzzle() {
            Some(puzzle) => puzzle.read_input(&input).map_err(|fault| fault.about(name)),
            None => Ok(input),
        }
    }

    /// The error of a command that needs a generator or a reference.
    pub(crate) fn lacks(&self, role: Role) -> Error {
        let role = role.name();
        match self.kind {
            Kind::Manifest => Error::file(
                self.folder.join("problem.toml"),
                format!("it has no [{role}], which this command needs"),
            ),
            _ => Error::file(&self.folder, format!("it has no {role}, which this command needs")),
        }
    }
}
