//! The inputs are valid, the answers current, and no test is there twice.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Mutex, PoisonError};

use super::Verifier;
use crate::error::Error;
use crate::hash::Key;
use crate::problem::{Kind, PreparedSuite, ProgramId, SelfTest};
use crate::results::Event;
use crate::run::{Prepared, Solving, Test, TestData};
use crate::scoring::Aggregate;
use crate::text;

impl Verifier<'_, '_> {
    /// The suite, unless some test of it cannot be run.
    pub(super) fn check_data(&self) -> Result<Option<PreparedSuite>, Error> {
        let jury = self.jury;
        let problem = self.jury.problem;
        let Some(suite) = self.blame("inputs", jury.own_suite())? else { return Ok(None) };
        self.edit(|verification| verification.tests = suite.tests.len());
        if problem.kind == Kind::Package && !suite.tests.iter().any(|test| test.name.starts_with("secret/")) {
            self.warn("problem", "it has no secret tests");
        }
        let errors = Mutex::new(BTreeMap::new());
        let suite = suite.prepare(jury, jury.listener, |test, spool| {
            let prepared = test
                .prepare(jury, Solving::IfNeeded, spool)
                .and_then(|ready| ready.for_reuse(test, jury, spool));
            prepared.or_else(|error| {
                errors.lock().unwrap_or_else(PoisonError::into_inner).insert(test.name.clone(), error);
                Ok(Prepared::default())
            })
        })?;
        let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
        let is_whole = errors.is_empty();
        for error in errors.into_values() {
            let is_answer = matches!(&error, Error::File { name, .. } if name.ends_with(".ans"));
            self.blame::<()>(if is_answer { "answers" } else { "inputs" }, Err(error))?;
        }
        if is_whole {
            self.check_inputs(&suite)?;
        }
        if problem.kind == Kind::Manifest {
            self.check_generation()?;
        }
        Ok(is_whole.then_some(suite))
    }

    /// Runs the input validators that can be run here.
    pub(super) fn admit(&self, test: &Test, input: &[u8]) -> Result<(), Error> {
        let sample = TestData { input, answer: None, case: &test.case };
        self.input_validators()
            .try_for_each(|validator| self.jury.admit_by(validator, sample, &test.origin()))
    }

    fn input_validators(&self) -> impl Iterator<Item = ProgramId> {
        self.jury
            .problem
            .input_validators
            .iter()
            .copied()
            .filter(|&validator| self.jury.tool(validator).is_ok())
    }

    fn check_inputs(&self, suite: &PreparedSuite) -> Result<(), Error> {
        let jury = self.jury;
        let places = Vec::from_iter(0..suite.tests.len());
        (jury.listener)(Event::Stage("validating the inputs", places.len()));
        let checked = jury.workers.map(&places, |&place| {
            let (test, prepared) = suite.test(place)?;
            let input = test.input(jury, &prepared, &suite.spool)?;
            let mut key = Key::default();
            key.add(&input).add(format!("{:?} {:?}", test.case.arguments, test.case.files));
            // An interactor may take the whole test from its answer file or its arguments.
            if !jury.problem.has_outputs() {
                test.case.add_to(key.add(test.answer(&prepared, &suite.spool)?.unwrap_or_default()))?;
            }
            let admission = self.admit(test, &input);
            (jury.listener)(Event::Judged);
            Ok((admission, key.name()))
        })?;
        let mut keys = Vec::new();
        for (admission, key) in checked {
            self.blame("inputs", admission)?;
            keys.push(key);
        }
        self.check_repeats(suite, &keys);

        if self.input_validators().next().is_some() {
            if self.admit(&suite.tests[0], super::validators::WORDS).is_ok() {
                self.warn("inputs", "the input validators admit a line of junk");
            }
            for (_, test) in
                jury.problem.self_tests.iter().filter(|(kind, _)| *kind == SelfTest::InvalidInput)
            {
                let file = test.file().map(|file| file.bytes(text::DATA_LIMIT)).transpose();
                if self.blame("inputs", file)?.flatten().is_some_and(|input| self.admit(test, &input).is_ok())
                {
                    self.fault(
                        "inputs",
                        format!("{}: it is meant to be invalid, but is admitted", test.origin()),
                    );
                }
            }
        } else if jury.problem.puzzle().is_none() {
            self.warn("inputs", "no input validator was run, so the inputs are unchecked");
        }
        Ok(())
    }

    /// A link repeats a test on purpose, and so may a group that is scored as a whole.
    fn check_repeats(&self, suite: &PreparedSuite, keys: &[String]) {
        let groups = suite.scheme.listed();
        let has_subtasks = suite.scheme.aggregate != Aggregate::All
            && groups.iter().any(|group| group.maximum != Some(0.0) && group.aggregate != Aggregate::Sum);
        let mut seen: BTreeMap<_, &Test> = BTreeMap::new();
        for (number, group) in groups.iter().enumerate() {
            for place in group.tests.clone() {
                let test = &suite.tests[place];
                if test.file().is_some_and(|file| file.path().is_symlink()) {
                    continue;
                }
                match seen.entry((&keys[place], has_subtasks.then_some(number))) {
                    Entry::Vacant(free) => drop(free.insert(test)),
                    Entry::Occupied(first) => {
                        let first: &Test = first.get();
                        let message = format!("{} is the same as {}", test.name, first.name);
                        // Setters often repeat a sample, so that it counts towards the points.
                        let is_sample =
                            |test: &Test| test.name.split('/').any(|part| part.starts_with("sample"));
                        if is_sample(first) == is_sample(test) {
                            self.fault("repeats", message)
                        } else {
                            self.warn("repeats", message)
                        }
                    }
                }
            }
        }
    }

    fn check_generation(&self) -> Result<(), Error> {
        let Some(generation) = self.blame("answers", self.jury.check_test_data())? else { return Ok(()) };
        for file in generation.outdated {
            let check = if file.ends_with(".ans") { "answers" } else { "inputs" };
            self.fault(check, format!("{file} is missing, or not what `judge gen` makes now"));
        }
        generation
            .stray
            .iter()
            .for_each(|file| self.fault("inputs", format!("{file} is not in problem.toml")));
        Ok(())
    }
}
