//! One test: its input, its answer, and the reference's result on it.

use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use walkdir::WalkDir;

use super::context::{Jury, TestData};
use crate::error::Error;
use crate::hash::Key;
use crate::location::Location;
use crate::plugin::{Fault, Validation};
use crate::problem::{Problem, Recipe, TestSettings};
use crate::spool::{Slot, Spool};
use crate::text::{DATA_LIMIT, Document};

const SMALL_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct Test {
    /// `GROUP/NAME`.
    pub(crate) name: String,
    pub(crate) hidden: bool,
    pub(crate) case: Arc<TestSettings>,
    pub(crate) source: Source,
}

#[derive(Clone)]
pub(crate) enum Source {
    /// An input, with its answer beside it under the first of these endings, if it has one.
    File {
        input: Location,
        answers: &'static [&'static str],
        is_own: bool,
    },
    Recipe(Recipe),
    /// One input of a collection.
    Text(Vec<u8>),
}

/// When the reference is run on a test that has no answer file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Solving {
    Never,
    /// Where the validator cannot do without an answer.
    IfNeeded,
    Always,
}

/// A test whose input is known to be good. What is not in a file of its own is in the spool.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Prepared {
    input: Option<Slot>,
    answer: Option<Slot>,
    /// It had none when it was prepared for reuse, so one that appears later is not read.
    has_no_answer: bool,
    pub(crate) input_size: usize,
    pub(crate) reference: Option<Validation>,
    /// How the validator broke down on the answer, which makes the test `JE`.
    pub(crate) breakdown: Option<String>,
    /// A hash of its name, data and settings, once it is [`Self::for_reuse`].
    pub(crate) key: String,
    /// For each [`Part`], a hash of the sizes and times that its files had before they were first read.
    stamps: Option<[u64; 2]>,
}

impl Source {
    /// One of the problem's own inputs.
    pub(crate) fn stored(problem: &Problem, input: Location) -> Self {
        Self::File { input, answers: problem.answer_endings(true), is_own: true }
    }

    pub(crate) fn outside(problem: &Problem, input: Location) -> Self {
        Self::File { input, answers: problem.answer_endings(false), is_own: false }
    }
}

/// The files of a test that are read together.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Input,
    Answer,
}

impl Prepared {
    /// The same with its key. Small data moves into the spool, so that it is not checked for each submission.
    pub(crate) fn for_reuse(mut self, test: &Test, jury: &Jury, spool: &Spool) -> Result<Self, Error> {
        let input = test.input(jury, &self, spool)?;
        let answer = test.answer(&self, spool)?;
        let mut key = Key::default();
        test.case.add_to(key.add(&test.name).add(&input).add(answer.as_deref().unwrap_or(b"")))?;
        self.key = key.name();
        self.has_no_answer = answer.is_none();
        let most = if jury.options.copies_tests { usize::MAX } else { SMALL_BYTES };
        for (slot, bytes) in [(&mut self.input, Some(input)), (&mut self.answer, answer)] {
            if let Some(bytes) = bytes.filter(|bytes| slot.is_none() && bytes.len() <= most) {
                *slot = Some(spool.put_bytes(&bytes)?);
            }
        }
        Ok(self)
    }
}

impl Test {
    /// Checks the input, and gets the reference's result from the answer file or by solving.
    pub(crate) fn prepare(&self, jury: &Jury, solving: Solving, spool: &Spool) -> Result<Prepared, Error> {
        let problem = jury.problem;
        let stamps = Some([Part::Input, Part::Answer].map(|part| self.stamp(part)));
        let mut prepared = Prepared { stamps, ..Prepared::default() };
        let input = self.load_input(jury)?;
        let sample = TestData { input: &input, answer: None, case: &self.case };
        // The problem's own are for `gen` and `verify` to check.
        if matches!(self.source, Source::File { is_own: false, .. }) {
            jury.admit(sample, &self.origin())?;
        }
        let is_needed = problem.needs_answers && solving != Solving::Never;
        if let Some(answer) = self.answer_file()? {
            match jury.review_answer(sample, &answer) {
                Err(Error::Failed(cause)) if problem.puzzle().is_none() => prepared.breakdown = Some(cause),
                review => prepared.reference = review?,
            }
        } else if problem.has_reference()
            && (is_needed || (solving == Solving::Always && problem.is_worth_solving()))
        {
            match jury.run_reference(sample)? {
                Ok(solution) => {
                    prepared.answer = Some(spool.put_bytes(&solution.answer)?);
                    prepared.reference = Some(solution.validation);
                }
                // A submission may well solve what the reference cannot.
                Err(Fault::Failed(message)) if !is_needed => {
                    prepared.reference = Some(Validation { message, ..Validation::default() })
                }
                Err(fault) => return Err(fault.about(self.origin())),
            }
        } else if is_needed {
            return Err(Error::file(
                self.origin(),
                "it has no answer file, and the problem no reference to make one",
            ));
        }
        prepared.input_size = input.len();
        prepared.input = self.is_generated().then(|| spool.put_bytes(&input)).transpose()?;
        Ok(prepared)
    }

    pub(crate) fn input(&self, jury: &Jury, prepared: &Prepared, spool: &Spool) -> Result<Vec<u8>, Error> {
        match prepared.input {
            Some(slot) => spool.bytes(slot),
            None => self.unchanged(Part::Input, prepared, self.load_input(jury)),
        }
    }

    /// The answer as it is stored, with any byte-order mark and CRLF.
    pub(crate) fn answer(&self, prepared: &Prepared, spool: &Spool) -> Result<Option<Vec<u8>>, Error> {
        match prepared.answer {
            Some(slot) => spool.bytes(slot).map(Some),
            None if prepared.has_no_answer => Ok(None),
            None => self.unchanged(
                Part::Answer,
                prepared,
                self.answer_file().and_then(|file| file.map(Document::into_bytes).transpose()),
            ),
        }
    }

    /// What has just been read of its files counts only if they are still those that were prepared.
    pub(crate) fn unchanged<T>(
        &self,
        part: Part,
        prepared: &Prepared,
        read: Result<T, Error>,
    ) -> Result<T, Error> {
        if prepared.stamps.is_none_or(|stamps| stamps[part as usize] == self.stamp(part)) {
            read
        } else {
            Err(Error::Failed(format!("{} was changed during the run", self.origin())))
        }
    }

    fn stamp(&self, part: Part) -> u64 {
        let Source::File { input, answers, .. } = &self.source else { return 0 };
        let about = |file: &Location| file.path().metadata().ok();
        let files: Vec<Metadata> = match part {
            _ if input.is_bundled() => Vec::new(),
            Part::Answer => {
                answers.iter().find_map(|ending| about(&input.with_extension(ending))).into_iter().collect()
            }
            Part::Input => {
                let walk =
                    |folder: &Location| WalkDir::new(folder.path()).follow_links(true).sort_by_file_name();
                let given = self
                    .case
                    .files
                    .iter()
                    .flat_map(walk)
                    .flatten()
                    .filter_map(|entry| entry.path().metadata().ok());
                given.chain(about(input)).collect()
            }
        };
        let mut hasher = DefaultHasher::new();
        files
            .iter()
            .for_each(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()).hash(&mut hasher));
        hasher.finish()
    }

    pub(crate) fn is_generated(&self) -> bool {
        matches!(self.source, Source::Recipe(_))
    }

    pub(crate) fn file(&self) -> Option<&Location> {
        if let Source::File { input, .. } = &self.source { Some(input) } else { None }
    }

    pub(crate) fn load_input(&self, jury: &Jury) -> Result<Vec<u8>, Error> {
        match &self.source {
            Source::Recipe(recipe) => jury.make_input(recipe, &self.case),
            Source::Text(text) => Ok(text.clone()),
            Source::File { input, .. } if input.is_file() => {
                jury.problem.read_input(input.read(DATA_LIMIT)?.into_clean()?, input)
            }
            Source::File { input, .. } => {
                Err(Error::file(input, "no such test; `judge gen` makes the test data"))
            }
        }
    }

    pub(crate) fn answer_file(&self) -> Result<Option<Document>, Error> {
        let Source::File { input, answers, .. } = &self.source else { return Ok(None) };
        let mut files = answers.iter().map(|ending| input.with_extension(ending));
        files.find(Location::is_file).map(|file| file.read(DATA_LIMIT)).transpose()
    }

    pub(crate) fn origin(&self) -> String {
        self.file().map_or_else(|| format!("test {}", self.name), Location::to_string)
    }
}
