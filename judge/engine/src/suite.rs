//! The tests of one run: which they are, their inputs, and the reference's result on each.

use std::path::PathBuf;

use crate::cache::Key;
use crate::check::{read_input, review_answer, run_reference};
use crate::parallel::Workers;
use crate::problem::{self, Location, Recipe, Scoring};
use crate::score::Worth;
use crate::spool::{Slot, Spool};
use crate::text::DATA_LIMIT;
use crate::{Document, Error, Event, Fault, GroupSummary, Listener, Problem, Seeds, Validation};

const SMALL_BYTES: usize = 1 << 20;

/// Which tests to run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum Selection {
    /// The problem's own groups.
    #[default]
    Own,
    /// The `*.in` and `*.txt` files of a folder, as one plain group.
    Folder(PathBuf),
    /// Inputs generated from these seeds and generator arguments, as one plain group.
    Seeds(Seeds, Vec<String>),
}

pub(crate) struct Suite {
    pub(crate) groups: Vec<Group>,
}

pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) gate: bool,
    pub(crate) worth: Worth,
    pub(crate) tests: Vec<Test>,
}

pub(crate) struct Test {
    /// `GROUP/NAME`.
    pub(crate) name: String,
    pub(crate) hidden: bool,
    source: Source,
}

enum Source {
    /// An input, with its answer beside it if it has one.
    File(Location),
    Recipe(Recipe),
}

/// A test whose input is known to be good. What is not in a file of its own is in the spool.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Prepared {
    input: Option<Slot>,
    answer: Option<Slot>,
    pub(crate) reference: Option<Validation>,
    /// A hash of its name, input and answer, once it is [`Self::for_reuse`].
    pub(crate) key: String,
}

/// A suite whose tests are all [`Prepared`].
pub(crate) struct ReadySuite {
    suite: Suite,
    prepared: Vec<Vec<Slot>>,
    pub(crate) spool: Spool,
}

impl ReadySuite {
    /// Each group, and where in the spool its tests are.
    pub(crate) fn groups(&self) -> impl Iterator<Item = (&Group, &Vec<Slot>)> {
        self.suite.groups.iter().zip(&self.prepared)
    }
}

impl Prepared {
    /// The same with its key. Small data moves into the spool, so that it is not checked for each submission.
    pub(crate) fn for_reuse(mut self, test: &Test, problem: &Problem, spool: &Spool) -> Result<Self, Error> {
        let (input, answer) = (test.input(problem, &self, spool)?, test.answer(&self, spool)?);
        self.key = Key::default().add(&test.name).add(&input).add(answer.as_deref().unwrap_or(b"")).name();
        for (slot, bytes) in [(&mut self.input, Some(input)), (&mut self.answer, answer)] {
            if let Some(bytes) = bytes.filter(|bytes| slot.is_none() && bytes.len() <= SMALL_BYTES) {
                *slot = Some(spool.put_bytes(&bytes)?);
            }
        }
        Ok(self)
    }
}

impl Suite {
    pub(crate) fn select(problem: &Problem, selection: &Selection) -> Result<Self, Error> {
        let group = |name: &str, own: Option<&problem::Group>, sources: Vec<(String, Source)>| Group {
            name: name.to_owned(),
            gate: own.is_some_and(|own| own.gate),
            worth: match (own.and_then(|own| own.points), problem.scoring()) {
                (Some(points), _) => Worth::Points(points),
                (None, _) if own.is_some_and(|own| own.gate) => Worth::Points(0.0),
                (None, Scoring::Points) => Worth::Points(sources.len() as f64),
                (None, Scoring::Sum) => Worth::Scores,
            },
            tests: sources
                .into_iter()
                .map(|(test, source)| Test {
                    name: format!("{name}/{test}"),
                    hidden: own.is_some_and(|own| own.hides(&test)),
                    source,
                })
                .collect(),
        };
        let stored = |files: Vec<(String, Location)>| {
            files.into_iter().map(|(name, file)| (name, Source::File(file))).collect()
        };
        let groups = match selection {
            Selection::Own => problem
                .groups()
                .iter()
                .map(|own| Ok(group(&own.name, Some(own), stored(own_files(problem, own)?))))
                .collect::<Result<_, Error>>()?,
            Selection::Folder(path) => {
                vec![group("data", None, stored(inputs_in(&Location::on_disk(path))?))]
            }
            Selection::Seeds(seeds, arguments) => {
                let recipes = Recipe::for_seeds(seeds, arguments).into_iter();
                vec![group(
                    "seeds",
                    None,
                    recipes.map(|recipe| (recipe.name.clone(), Source::Recipe(recipe))).collect(),
                )]
            }
        };
        Ok(Self { groups })
    }

    pub(crate) fn prepare(
        self,
        workers: &Workers,
        listener: Listener,
        prepare: impl Fn(&Test, &Spool) -> Result<Prepared, Error> + Sync,
    ) -> Result<ReadySuite, Error> {
        listener(Event::Preparing(self.test_count()));
        let spool = Spool::new()?;
        let one = |test: &Test| spool.put(&prepare(test, &spool)?).inspect(|_| listener(Event::Prepared));
        let prepared =
            self.groups.iter().map(|group| workers.map(&group.tests, one)).collect::<Result<_, _>>()?;
        Ok(ReadySuite { suite: self, prepared, spool })
    }

    pub(crate) fn summary(&self) -> Vec<GroupSummary> {
        let summary = |group: &Group| GroupSummary {
            name: group.name.clone(),
            tests: group.tests.len(),
            max_score: group.worth.maximum(),
            gate: group.gate,
        };
        self.groups.iter().map(summary).collect()
    }

    pub(crate) fn test_count(&self) -> usize {
        self.groups.iter().map(|group| group.tests.len()).sum()
    }
}

fn own_files(problem: &Problem, group: &problem::Group) -> Result<Vec<(String, Location)>, Error> {
    let folder = problem.data.join(&group.name);
    let listed: Vec<_> =
        group.recipes().map(|recipe| (recipe.name.clone(), recipe.input_file(&folder))).collect();
    if listed.is_empty() { inputs_in(&folder) } else { Ok(listed) }
}

/// The inputs in `folder` and their tests' names.
pub(crate) fn inputs_in(folder: &Location) -> Result<Vec<(String, Location)>, Error> {
    let mut files = folder.entries()?;
    files.retain(|file| {
        file.path().extension().is_some_and(|ending| ending == "in" || ending == "txt") && file.is_file()
    });
    if files.is_empty() {
        return Err(Error::file(folder, "it holds no inputs (files named *.in or *.txt)"));
    }
    let named = |file: Location| {
        let has_twin = ["in", "txt"].iter().all(|ending| file.with_extension(ending).is_file());
        let name = if has_twin { file.path().file_name() } else { file.path().file_stem() };
        (name.unwrap_or_default().to_string_lossy().into_owned(), file)
    };
    Ok(files.into_iter().map(named).collect())
}

impl Test {
    /// Checks the input, and gets the reference's result from the answer file or, if `may_solve`, by solving.
    pub(crate) fn prepare(
        &self,
        problem: &Problem,
        may_solve: bool,
        spool: &Spool,
    ) -> Result<Prepared, Error> {
        let mut prepared = Prepared::default();
        let input = self.load_input(problem)?;
        if let Some(answer) = self.answer_file()? {
            prepared.reference = Some(review_answer(problem, &input, &answer)?);
        } else if may_solve && problem.solver().is_ok() {
            match run_reference(problem, &input, None)? {
                Ok(solution) => {
                    (prepared.answer, prepared.reference) =
                        (Some(spool.put_bytes(&solution.answer)?), Some(solution.validation))
                }
                // A submission may well solve what the reference cannot.
                Err(Fault::Failed(message)) => {
                    prepared.reference = Some(Validation { message, ..Validation::default() })
                }
                Err(fault) => return Err(fault.about(self.origin())),
            }
        }
        prepared.input = self.is_generated().then(|| spool.put_bytes(&input)).transpose()?;
        Ok(prepared)
    }

    pub(crate) fn input(
        &self,
        problem: &Problem,
        prepared: &Prepared,
        spool: &Spool,
    ) -> Result<Vec<u8>, Error> {
        prepared.input.map_or_else(|| self.load_input(problem), |slot| spool.bytes(slot))
    }

    pub(crate) fn answer(&self, prepared: &Prepared, spool: &Spool) -> Result<Option<Vec<u8>>, Error> {
        match prepared.answer {
            Some(slot) => spool.bytes(slot).map(Some),
            None => self.answer_file()?.map(Document::into_bytes).transpose(),
        }
    }

    pub(crate) fn is_generated(&self) -> bool {
        matches!(self.source, Source::Recipe(_))
    }

    fn load_input(&self, problem: &Problem) -> Result<Vec<u8>, Error> {
        match &self.source {
            Source::Recipe(recipe) => problem.make_input(recipe),
            Source::File(file) if file.is_file() => read_input(problem, &file.read(DATA_LIMIT)?),
            Source::File(file) => Err(Error::file(file, "no such test; `judge gen` makes the test data")),
        }
    }

    fn answer_file(&self) -> Result<Option<Document>, Error> {
        let Source::File(input) = &self.source else { return Ok(None) };
        Some(input.with_extension("ans"))
            .filter(Location::is_file)
            .map(|file| file.read(DATA_LIMIT))
            .transpose()
    }

    fn origin(&self) -> String {
        match &self.source {
            Source::File(file) => file.to_string(),
            Source::Recipe(_) => format!("test {}", self.name),
        }
    }
}
