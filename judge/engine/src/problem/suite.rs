//! The tests of one run: which they are, and the tree that scores them.

use std::collections::HashMap;
use std::sync::Arc;

use super::group::{Group, Recipe};
use super::model::{GroupSummary, Plan, Problem};
use super::test::TestSettings;
use crate::config::Selection;
use crate::error::Error;
use crate::format::Scoring;
use crate::hash::Key;
use crate::location::Location;
use crate::results::{Event, Listener};
use crate::run::{Jury, Prepared, Source, Test};
use crate::scoring::Node;
use crate::spool::{Slot, Spool};
use crate::text::DATA_LIMIT;

pub(crate) const MOST_TESTS: usize = 100_000;
const INPUT_ENDINGS: [&str; 2] = ["in", "txt"];

#[derive(Clone, Default)]
pub(crate) struct Suite {
    pub(crate) tests: Vec<Test>,
    pub(crate) scheme: Node,
}

/// A suite whose tests are all [`Prepared`].
pub(crate) struct PreparedSuite {
    pub(crate) tests: Vec<Test>,
    pub(crate) scheme: Node,
    prepared: Vec<Slot>,
    pub(crate) spool: Spool,
}

impl PreparedSuite {
    pub(crate) fn test(&self, place: usize) -> Result<(&Test, Prepared), Error> {
        Ok((&self.tests[place], self.spool.get(self.prepared[place])?))
    }

    /// The places of the first few tests that students may see.
    pub(crate) fn samples(&self, most: usize) -> Vec<usize> {
        (0..self.tests.len()).filter(|&place| !self.tests[place].hidden).take(most).collect()
    }

    /// Adds the tests and their points, once each is [`Prepared::for_reuse`].
    pub(crate) fn add_to(&self, key: &mut Key, jury: &Jury) -> Result<(), Error> {
        key.add(format!("{:?} {} {}", self.scheme, jury.problem.minimizes, jury.options.all_tests));
        for place in 0..self.tests.len() {
            let (test, prepared) = self.test(place)?;
            key.add(prepared.key).add(format!("{} {:?}", test.hidden, test.case.worth));
        }
        Ok(())
    }
}

impl Suite {
    pub(crate) fn select(problem: &Problem, selection: &Selection) -> Result<Self, Error> {
        let mut suite = Self::default();
        let groups = match (selection, &problem.plan) {
            (Selection::Own, Plan::Stored(suite)) => return Ok(suite.clone()),
            (Selection::Own, Plan::Groups(groups)) => {
                let add = |group: &Group| Ok(suite.add(problem, group, own_sources(problem, group)?));
                groups.iter().map(add).collect::<Result<_, Error>>()?
            }
            (Selection::Folder(path), _) => {
                let sources = outside_sources(problem, &Location::on_disk(path))?;
                vec![suite.add(problem, &Group::plain("data", problem), sources)]
            }
            (Selection::Seeds(seeds, arguments), _) => {
                let recipes = Recipe::for_seeds(seeds, "", arguments).into_iter();
                let sources = recipes.map(|recipe| (recipe.name.clone(), Source::Recipe(recipe))).collect();
                vec![suite.add(problem, &Group::plain("seeds", problem), sources)]
            }
        };
        Ok(Self { scheme: Node::of_groups("", groups).lenient(), ..suite })
    }

    /// Adds a group's tests, and gives its part of the tree.
    pub(crate) fn add(&mut self, problem: &Problem, group: &Group, sources: Vec<(String, Source)>) -> Node {
        let start = self.tests.len();
        let count = sources.len();
        let points = match (group.points, problem.scoring) {
            (Some(points), _) => Some(points),
            (None, _) if group.gate => Some(0.0),
            (None, Scoring::Points) => Some(count as f64),
            (None, Scoring::Sum) => None,
        };
        let node = Node {
            gate: group.gate,
            stops: group.gate,
            requires: group.requires.clone(),
            ..Node::of_tests(&group.name, start..start + count)
        };
        let (node, worth) = group.aggregation.of_tests(node, points);
        let case = Arc::new(TestSettings { worth, ..group.case.clone() });
        self.tests.extend(sources.into_iter().map(|(name, source)| Test {
            name: format!("{}/{name}", group.name),
            hidden: group.hides(&name),
            case: Arc::clone(&case),
            source,
        }));
        node
    }

    pub(crate) fn prepare(
        self,
        jury: &Jury,
        listener: Listener,
        prepare: impl Fn(&Test, &Spool) -> Result<Prepared, Error> + Sync,
    ) -> Result<PreparedSuite, Error> {
        listener(Event::Preparing(self.tests.len()));
        let spool = Spool::new()?;
        let one = |test: &Test| spool.put(&prepare(test, &spool)?).inspect(|_| listener(Event::Prepared));
        let prepared = jury.workers.map(&self.tests, one)?;
        Ok(PreparedSuite { tests: self.tests, scheme: self.scheme, prepared, spool })
    }

    pub(crate) fn summary(&self) -> Vec<GroupSummary> {
        let summary = |group: &Node| GroupSummary {
            name: group.name.clone(),
            tests: group.tests.len(),
            max_score: group.maximum,
            gate: group.gate,
        };
        self.scheme.listed().into_iter().map(summary).collect()
    }
}

fn own_sources(problem: &Problem, group: &Group) -> Result<Vec<(String, Source)>, Error> {
    let folder = problem.data.join(&group.name);
    let mut files: Vec<_> =
        group.recipes.iter().map(|recipe| (recipe.name.clone(), recipe.input_file(&folder))).collect();
    if files.is_empty() {
        files = inputs_in(&folder, &[])?;
    }
    Ok(files.into_iter().map(|(name, file)| (name, Source::stored(problem, file))).collect())
}

/// The tests in a folder or a file that the user has named.
fn outside_sources(problem: &Problem, place: &Location) -> Result<Vec<(String, Source)>, Error> {
    let endings = problem.puzzle().map_or(&[][..], |puzzle| puzzle.collection_endings());
    let files =
        if place.is_file() { vec![(place.stem(), place.clone())] } else { inputs_in(place, endings)? };
    let mut sources = Vec::new();
    for (name, file) in files {
        let mut inputs = Vec::new();
        if let Some(puzzle) = problem.puzzle().filter(|_| !endings.is_empty() && !file.has_ending(&["in"])) {
            let text = file.read(DATA_LIMIT)?.into_clean()?;
            if puzzle.read_input(&text).is_err() {
                inputs = puzzle.split(&text).map_err(|fault| fault.about(&file))?;
            }
        }
        let digits = inputs.len().to_string().len();
        if inputs.is_empty() {
            sources.push((name.clone(), Source::outside(problem, file)));
        }
        let numbered = inputs.into_iter().zip(1..);
        sources
            .extend(numbered.map(|(text, number)| (format!("{name}-{number:0digits$}"), Source::Text(text))));
        if sources.len() > MOST_TESTS {
            return Err(too_many_tests(place));
        }
    }
    Ok(sources)
}

pub(crate) fn too_many_tests(place: &Location) -> Error {
    Error::file(place, format!("it holds more than the limit of {MOST_TESTS} tests"))
}

/// The inputs in `folder`, which may have these `endings` too, and their tests' names.
pub(crate) fn inputs_in(folder: &Location, endings: &[&str]) -> Result<Vec<(String, Location)>, Error> {
    let mut files = folder.entries()?;
    let is_collection = |file: &Location| endings.contains(&&*file.ending().to_lowercase());
    files.retain(|file| (file.has_ending(&INPUT_ENDINGS) || is_collection(file)) && file.is_file());
    if files.is_empty() {
        return Err(Error::file(folder, "it holds no inputs (files named *.in or *.txt)"));
    }
    let mut times = HashMap::new();
    files.iter().for_each(|file| *times.entry(file.stem()).or_insert(0) += 1);
    let name = |file: &Location| if times[&file.stem()] > 1 { file.name() } else { file.stem() };
    Ok(files.into_iter().map(|file| (name(&file), file)).collect())
}
