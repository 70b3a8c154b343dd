//! Checks every test before any is run, so that bad data is an error and never a verdict.

use std::collections::HashMap;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::os::unix::fs::MetadataExt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::context::Context;
use super::generated;
use super::inputs::load_input;
use super::reference::{run_reference, validate_answer};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::location::Location;
use crate::plugin::{Fault, Validation};
use crate::problem::{Action, Scoring, Source, Suite, Test, TestData};
use crate::results::{Event, Listener};
use crate::scoring::Node;
use crate::spool::{Slot, Spool};
use crate::text::Document;
use crate::validator::validate_input;

/// For reuse, a file up to this size is copied into the spool, so that it is not checked for each submission.
const SMALL_BYTES: usize = 1 << 20;

/// How far tests are prepared.
#[derive(Clone, Copy)]
pub(crate) struct Preparation {
    pub(crate) solving: Solving,
    /// Tests that serve many submissions are hashed, and the small ones are copied.
    pub(crate) is_for_reuse: bool,
}

/// When the reference is run on a test that has no answer file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Solving {
    /// Nothing will be run on the tests, so none is solved or even generated.
    Never,
    /// A test is solved if the validator cannot do without an answer.
    IfNeeded,
    Always,
}

/// Tests whose inputs are known to be good. What is known of each lies in a temporary file, as there may be many.
pub(crate) struct PreparedSuite {
    pub(crate) tests: Vec<Test>,
    pub(crate) scheme: Node,
    slots: Vec<Slot>,
    spool: Spool,
}

/// One test of a [`PreparedSuite`].
pub(crate) struct PreparedTest<'a> {
    test: &'a Test,
    spool: &'a Spool,
    pub(crate) facts: Facts,
}

/// What preparing a test has found. Data that has no slot in the spool is read from the test's own files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Facts {
    input: Option<Slot>,
    answer: Option<Slot>,
    /// The test had no answer when it was prepared for reuse, so one that appears later is not read.
    has_no_answer: bool,
    /// For each [`Part`], this is a hash of the sizes and times that its files had before they were first read.
    stamps: [u64; 2],
    pub(crate) input_size: usize,
    pub(crate) reference: Option<Validation>,
    /// This says how the validator failed on the answer, which makes the test `JE`.
    pub(crate) validator_failure: Option<String>,
    /// A hash of the test's name, data and settings. It is empty unless the test is prepared for reuse.
    pub(crate) key: String,
}

/// The files of a test that are read together.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Input,
    Answer,
}

impl Preparation {
    pub(crate) const PLAIN: Self = Self { solving: Solving::IfNeeded, is_for_reuse: false };
    pub(crate) const FOR_REUSE: Self = Self { is_for_reuse: true, ..Self::PLAIN };

    /// Also gets the reference's results, to show them beside a submission's, unless the options skip that.
    pub(super) fn with_reference(self, context: &Context) -> Self {
        if context.options.skip_reference { self } else { Self { solving: Solving::Always, ..self } }
    }
}

impl PreparedSuite {
    pub(super) fn new(context: &Context, suite: Suite, how: Preparation, listener: Listener) -> Result<Self> {
        Self::recovering(context, suite, how, listener, |_, error| Err(error))
    }

    /// Passes the error of a bad test to `recover`. If that returns `Ok`, the work goes on, but the test is unusable.
    pub(crate) fn recovering(
        context: &Context,
        suite: Suite,
        how: Preparation,
        listener: Listener,
        recover: impl Fn(&Test, Error) -> Result<()> + Sync,
    ) -> Result<Self> {
        listener(Event::Preparing(suite.tests.len()));
        let spool = Spool::new()?;
        // The data of a test that is in several groups is made only once.
        let shared: HashMap<usize, OnceLock<Result<Facts>>> =
            suite.tests.iter().filter_map(|test| Some((test.identity()?, OnceLock::new()))).collect();
        let slots = context.workers.map(&suite.tests, |test| {
            let mut prepared = PreparedTest { test, spool: &spool, facts: Facts::default() };
            let once = test.identity().map(|identity| &shared[&identity]);
            prepared.prepare(context, how, once).or_else(|error| recover(test, error))?;
            spool.put(&prepared.facts).inspect(|_| listener(Event::Prepared))
        })?;
        Ok(Self { tests: suite.tests, scheme: suite.scheme, slots, spool })
    }

    pub(crate) fn get(&self, index: usize) -> Result<PreparedTest<'_>> {
        let facts = self.spool.get(self.slots[index])?;
        Ok(PreparedTest { test: &self.tests[index], spool: &self.spool, facts })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<PreparedTest<'_>>> {
        (0..self.tests.len()).map(|index| self.get(index))
    }

    /// The tests that students may see.
    pub(super) fn samples(&self) -> impl Iterator<Item = Result<PreparedTest<'_>>> {
        (0..self.tests.len()).filter(|&index| !self.tests[index].hidden).map(|index| self.get(index))
    }
}

impl PreparedTest<'_> {
    pub(crate) fn input(&self) -> Result<Vec<u8>> {
        match self.facts.input {
            Some(slot) => self.spool.bytes(slot),
            None => self.if_unchanged(Part::Input, self.read_input()),
        }
    }

    /// The answer as it is stored, with any byte-order mark and CRLF.
    pub(crate) fn answer(&self) -> Result<Option<Vec<u8>>> {
        let read = || self.answer_file()?.map(Document::into_bytes).transpose();
        match self.facts.answer {
            Some(slot) => self.spool.bytes(slot).map(Some),
            None if self.facts.has_no_answer => Ok(None),
            None => self.if_unchanged(Part::Answer, read()),
        }
    }

    /// Passes on a result that came from the test's files, provided that they have not changed since preparation.
    pub(super) fn if_unchanged<T>(&self, part: Part, result: Result<T>) -> Result<T> {
        if self.facts.stamps[part as usize] != self.stamp(part) {
            return Err(Error::Failed(format!("{} was changed during the run", self.display_name())));
        }
        result
    }

    fn is_generated(&self) -> bool {
        matches!(self.source, Source::Recipe(_))
            || self.named_files().is_some_and(|files| files.generator().is_some())
    }

    /// If the test's data is shared with other tests, `once` holds what the first of them has found.
    fn prepare(
        &mut self,
        context: &Context,
        how: Preparation,
        once: Option<&OnceLock<Result<Facts>>>,
    ) -> Result<()> {
        if self.is_generated() && how.solving == Solving::Never {
            return Ok(());
        }
        match once {
            Some(once) => {
                let find = || self.find_data(context, how).map(|()| self.facts.clone());
                self.facts = once.get_or_init(find).clone()?;
            }
            None => self.find_data(context, how)?,
        }
        if how.is_for_reuse { self.hash_and_copy(context) } else { Ok(()) }
    }

    /// Reads or makes the input and the answer.
    fn find_data(&mut self, context: &Context, how: Preparation) -> Result<()> {
        let test = self.test;
        self.facts.stamps = [Part::Input, Part::Answer].map(|part| self.stamp(part));
        let (input, answer) = match test.named_files().and_then(|files| Some((files, files.generator()?))) {
            Some((files, run)) => generated::generate(context, files, run, &test.display_name())?,
            None => (load_input(context, test)?, None),
        };
        self.facts.answer = answer.map(|answer| self.spool.put_bytes(&answer)).transpose()?;
        let data = TestData { input: &input, answer: None, settings: &test.settings };
        // The problem's own inputs are checked by `gen` and `verify`.
        if matches!(test.source, Source::File { is_own: false, .. }) {
            validate_input(&context.programs, data, &test.display_name())?;
        }
        if matches!(test.settings.action, Action::Program) && self.facts.answer.is_none() {
            self.find_reference_result(context, data, how.solving)?;
        }
        self.facts.input_size = input.len();
        self.facts.input = self.is_generated().then(|| self.spool.put_bytes(&input)).transpose()?;
        Ok(())
    }

    /// The result comes from the answer file if there is one, and otherwise from running the reference.
    fn find_reference_result(&mut self, context: &Context, data: TestData, solving: Solving) -> Result<()> {
        let problem = context.problem;
        let is_needed = problem.validation.needs_answers && solving != Solving::Never;
        let is_worth_showing = problem.has_outputs() || problem.tests.scoring == Scoring::Sum;
        if let Some(answer) = self.answer_file()? {
            match validate_answer(context, data, &answer) {
                Err(Error::Failed(cause)) if problem.puzzle().is_none() => {
                    self.facts.validator_failure = Some(cause)
                }
                validation => self.facts.reference = validation?,
            }
        } else if problem.has_reference() && (is_needed || (solving == Solving::Always && is_worth_showing)) {
            let solve = if self.named_files().is_some() { generated::solve } else { run_reference };
            self.facts.reference = Some(match solve(context, data)? {
                Ok(solution) => {
                    self.facts.answer = Some(self.spool.put_bytes(&solution.answer)?);
                    solution.validation
                }
                // A submission may well solve what the reference cannot.
                Err(Fault::Failed(message)) if !is_needed => Validation { message, ..Validation::default() },
                Err(fault) => return Err(fault.about(self.display_name())),
            });
        } else if is_needed {
            let cause = "it has no answer file, and the problem no reference to make one";
            return Err(Error::file(self.display_name(), cause));
        }
        Ok(())
    }

    fn hash_and_copy(&mut self, context: &Context) -> Result<()> {
        let input = self.input()?;
        let answer = self.answer()?;
        let mut key = Key::default();
        self.settings.add_to(key.add(&self.name).add(&input).add(answer.as_deref().unwrap_or(b"")))?;
        self.facts.key = key.name();
        self.facts.has_no_answer = answer.is_none();
        let most = if context.options.copies_tests { usize::MAX } else { SMALL_BYTES };
        for (slot, bytes) in [(&mut self.facts.input, Some(input)), (&mut self.facts.answer, answer)] {
            if let Some(bytes) = bytes.filter(|bytes| slot.is_none() && bytes.len() <= most) {
                *slot = Some(self.spool.put_bytes(&bytes)?);
            }
        }
        Ok(())
    }

    fn stamp(&self, part: Part) -> u64 {
        let Some(input) = self.file() else { return 0 };
        let about = |file: &Location| file.path().metadata().ok();
        let walk = |folder: &Location| WalkDir::new(folder.path()).follow_links(true).sort_by_file_name();
        let files: Vec<Metadata> = match part {
            _ if input.is_bundled() => Vec::new(),
            Part::Answer => Vec::from_iter(self.answer_location().as_ref().and_then(about)),
            Part::Input => {
                let given = self.settings.files.iter().flat_map(walk).flatten();
                given.filter_map(|entry| entry.path().metadata().ok()).chain(about(input)).collect()
            }
        };
        let mut hasher = DefaultHasher::new();
        for file in files {
            (file.ino(), file.len(), file.ctime(), file.ctime_nsec()).hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Deref for PreparedTest<'_> {
    type Target = Test;

    fn deref(&self) -> &Test {
        self.test
    }
}
