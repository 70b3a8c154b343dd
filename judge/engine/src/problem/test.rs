//! A test: the folder that a submission starts in, the command that runs it, and the checks of its outcome.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use super::assignment::Case;
use super::comparison::{Comparison, NormalForm};
use super::program::ProgramId;
use super::recipe::Recipe;
use super::script::Step;
use super::sources::{Constants, read_tree};
use super::test_files::TestFiles;
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::location::Location;
use crate::plugin::Validator;
use crate::results::TestKind;
use crate::scoring::Worth;
use crate::text::{DATA_LIMIT, Document};

#[derive(Clone)]
pub(crate) struct Test {
    /// `GROUP/NAME`.
    pub(crate) name: String,
    pub(crate) hidden: bool,
    pub(crate) settings: Arc<TestSettings>,
    pub(crate) source: Source,
}

/// Where a test's standard input comes from.
#[derive(Clone)]
pub(crate) enum Source {
    /// The answer, if there is one, lies beside the input and has the first of the endings in `answers`.
    File {
        input: Location,
        answers: &'static [&'static str],
        is_own: bool,
    },
    Recipe(Recipe),
    /// One input out of a file that holds several.
    Text(Vec<u8>),
    Named(Arc<TestFiles>),
}

/// All of a test but its input and answer. The tests of a group usually share it.
#[derive(Clone)]
pub(crate) struct TestSettings {
    pub(crate) action: Action,
    /// What the test is about, in the teacher's words.
    pub(crate) title: Option<String>,
    /// The teacher's advice to a student who fails it.
    pub(crate) hint: Option<String>,
    /// The submission finds the files of this folder in its working folder.
    pub(crate) files: Option<Location>,
    /// The arguments of the submission's command.
    pub(crate) arguments: Vec<String>,
    /// The outcome must pass all of these, in this order.
    pub(crate) checks: Vec<Check>,
    pub(crate) validator_arguments: Arguments,
    /// The arguments of the input validators.
    pub(crate) input_arguments: Arguments,
    /// If this is set, only these runs of input validators check the input.
    pub(crate) input_checks: Option<Vec<InputCheck>>,
    pub(crate) worth: Worth,
    pub(crate) scale: Scale,
}

/// An input validator with its arguments, in which `{input}` stands for a file with the input.
pub(crate) type InputCheck = (ProgramId, Vec<String>);

/// What a test runs.
#[derive(Clone)]
pub(crate) enum Action {
    /// It runs the submission's program on its input.
    Program,
    /// It runs one of the teacher's unit tests.
    Unit(Arc<Case>),
    /// It runs the commands of a command-line test, whose script also has its input and its checks.
    Script(Step),
}

/// A condition on one part of a run's outcome. The `validator` layer applies it.
#[derive(Clone)]
pub(crate) enum Check {
    /// The program must exit with status 0.
    ExitStatus,
    /// Standard output must match the answer.
    Matching(Matching),
    /// Standard output must match the answer, once both are in this form.
    Normalized(NormalForm, Matching),
    /// Standard output must contain the answer, match it as a regular expression, or have its lines.
    Comparison(Comparison),
    /// The built-in validator of this name must accept standard output.
    Puzzle(String, Arc<dyn Validator>),
    /// This program of the problem's must accept standard output.
    Program(ProgramId),
}

/// How an output is compared with the answer. By default the tokens must be equal byte for byte, and the white space
/// between them does not matter.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Matching {
    pub(crate) ignores_case: bool,
    pub(crate) keeps_spaces: bool,
    pub(crate) absolute: Option<f64>,
    pub(crate) relative: Option<f64>,
}

/// What a validator may say of an accepted output's score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Scale {
    /// It may give any score, or none.
    Free,
    /// It must give no score.
    Nothing,
    /// It must give a score that is at least this.
    From(f64),
    /// It may give a share, or a score up to this.
    UpTo(f64),
    /// It may give a share, but no score.
    Share,
}

/// The arguments for all programs of one role.
#[derive(Debug, Clone, Default)]
pub(crate) struct Arguments {
    pub(crate) common: Vec<String>,
    /// Further arguments for single programs, by the program's name with or without its ending.
    pub(crate) named: BTreeMap<String, Vec<String>>,
}

/// A test whose files have been read.
#[derive(Clone, Copy)]
pub(crate) struct TestData<'a> {
    pub(crate) input: &'a [u8],
    pub(crate) answer: Option<&'a [u8]>,
    pub(crate) settings: &'a TestSettings,
}

impl Test {
    /// The file that holds its input, if there is one.
    pub(crate) fn file(&self) -> Option<&Location> {
        match &self.source {
            Source::File { input, .. } => Some(input),
            Source::Named(files) => files.input_file(),
            Source::Recipe(_) | Source::Text(_) => None,
        }
    }

    pub(crate) fn named_files(&self) -> Option<&TestFiles> {
        if let Source::Named(files) = &self.source { Some(files) } else { None }
    }

    /// A number that is the same for all copies of a test that is in several groups. Other tests have none.
    pub(crate) fn identity(&self) -> Option<usize> {
        if let Source::Named(files) = &self.source { Some(Arc::as_ptr(files).addr()) } else { None }
    }

    /// What messages call the test.
    pub(crate) fn display_name(&self) -> String {
        self.file().map_or_else(|| format!("test {}", self.name), Location::to_string)
    }

    /// Reads an input that is stored, and gives it in the exact form that submissions get.
    pub(crate) fn read_input(&self) -> Result<Vec<u8>> {
        match &self.source {
            Source::Text(text) => Ok(text.clone()),
            Source::Named(files) if files.generator().is_none() => files.read_input(),
            Source::File { input, .. } if input.is_file() => {
                self.settings.normalized(input.read(DATA_LIMIT)?.into_clean()?, input)
            }
            _ => Err(Error::file(self.display_name(), "no such test; `judge gen` makes the test data")),
        }
    }

    pub(crate) fn answer_file(&self) -> Result<Option<Document>> {
        match self.named_files() {
            Some(files) => files.read_answer(),
            None => self.answer_location().map(|file| file.read(DATA_LIMIT)).transpose(),
        }
    }

    /// The file that holds its answer, if there is one.
    pub(crate) fn answer_location(&self) -> Option<Location> {
        match &self.source {
            Source::File { input, answers, .. } => {
                answers.iter().map(|ending| input.with_extension(ending)).find(Location::is_file)
            }
            Source::Named(files) => files.answer_file().cloned(),
            Source::Recipe(_) | Source::Text(_) => None,
        }
    }
}

/// The plain case has no files and no arguments, and expects status 0 and the answer's tokens.
impl Default for TestSettings {
    fn default() -> Self {
        Self {
            action: Action::Program,
            title: None,
            hint: None,
            files: None,
            arguments: Vec::new(),
            checks: vec![Check::ExitStatus, Check::Matching(Matching::default())],
            validator_arguments: Arguments::default(),
            input_arguments: Arguments::default(),
            input_checks: None,
            worth: Worth::Nothing,
            scale: Scale::Free,
        }
    }
}

impl TestSettings {
    /// Replaces the checks of standard output.
    pub(crate) fn check_output_by(&mut self, checks: impl IntoIterator<Item = Check>) {
        self.checks.retain(|check| !check.reads_output());
        self.checks.extend(checks);
    }

    /// The unit test that it runs, if it runs one.
    pub(crate) fn case(&self) -> Option<&Case> {
        if let Action::Unit(case) = &self.action { Some(case) } else { None }
    }

    pub(crate) fn matching(&self) -> Option<Matching> {
        self.checks
            .iter()
            .find_map(|check| if let Check::Matching(rules) = check { Some(*rules) } else { None })
    }

    /// The built-in validator with its name, if one checks the output.
    pub(crate) fn puzzle(&self) -> Option<(&str, &dyn Validator)> {
        self.checks.iter().find_map(|check| match check {
            Check::Puzzle(name, puzzle) => Some((name.as_str(), &**puzzle)),
            _ => None,
        })
    }

    /// Gives the input called `name` in the exact form that submissions get.
    pub(crate) fn normalized(&self, input: Vec<u8>, name: impl Display) -> Result<Vec<u8>> {
        match self.puzzle() {
            Some((_, puzzle)) => puzzle.read_input(&input).map_err(|fault| fault.about(name)),
            None => Ok(input),
        }
    }

    /// Adds all that a run depends on to `key`. The points are left out, because they are given after the run.
    pub(crate) fn add_to(&self, key: &mut Key) -> Result<()> {
        let Self { scale, arguments, validator_arguments, .. } = self;
        let matching = self.matching().unwrap_or_default();
        key.add(format!("{scale:?} {matching:?} {arguments:?} {validator_arguments:?}"));
        for check in &self.checks {
            match check {
                Check::Comparison(comparison) => _ = key.add(format!("{comparison:?}")),
                Check::Normalized(form, matching) => _ = key.add(format!("{form:?} {matching:?}")),
                _ => {}
            }
        }
        if let Some(files) = &self.files {
            key.add_tree(&read_tree(files, &Constants::default())?);
        }
        if self.title.is_some() || self.hint.is_some() {
            key.add(format!("{:?} {:?}", self.title, self.hint));
        }
        match &self.action {
            Action::Program => {}
            Action::Script(step) => drop(key.add(step.hash())),
            Action::Unit(case) => drop(key.add(&case.id)),
        }
        Ok(())
    }
}

impl Action {
    pub(crate) fn kind(&self) -> TestKind {
        match self {
            Self::Program => TestKind::Program,
            Self::Unit(_) => TestKind::Unit,
            Self::Script(_) => TestKind::Command,
        }
    }
}

impl Check {
    pub(crate) fn reads_output(&self) -> bool {
        match self {
            Self::ExitStatus => false,
            Self::Matching(_) | Self::Normalized(..) | Self::Comparison(_) => true,
            Self::Puzzle(..) | Self::Program(_) => true,
        }
    }
}

impl Arguments {
    pub(crate) fn of(&self, program: &Location) -> impl Iterator<Item = &String> {
        let own = self.named.get(&program.name()).or_else(|| self.named.get(&program.stem()));
        self.common.iter().chain(own.into_iter().flatten())
    }
}

impl From<Vec<String>> for Arguments {
    fn from(common: Vec<String>) -> Self {
        Self { common, named: BTreeMap::new() }
    }
}
