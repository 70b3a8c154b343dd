//! Where a problem's tests are, and the choice between them and tests that the user names.

use std::collections::HashMap;

use super::list::TestList;
use super::recipe::Recipe;
use super::suite::{Group, MOST_TESTS, Scoring, Suite, SuiteBuilder, too_many_tests};
use super::test::{Source, TestSettings};
use crate::config::Selection;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::text::DATA_LIMIT;

pub(crate) struct TestPlan {
    /// This folder holds a folder of tests for each group.
    pub(crate) data: Location,
    pub(crate) listing: Listing,
    /// These tests come after those of [`Listing::Groups`].
    pub(crate) listed: TestList,
    /// Tests that are not the problem's own get these settings.
    pub(crate) usual: TestSettings,
    pub(crate) scoring: Scoring,
    /// A file with this ending beside a sample is shown in place of an answer that only the validator understands.
    pub(crate) shown_output_ending: Option<&'static str>,
    /// Whether tests that were drawn from a secret have taken the place of some of the listed ones.
    pub(crate) is_drawn: bool,
}

pub(crate) enum Listing {
    /// The tests are listed when they are needed, because `judge gen` may have yet to make them.
    Groups(Vec<Group>),
    Stored(Suite),
}

impl TestPlan {
    pub(super) fn new(data: Location) -> Self {
        Self {
            data,
            listing: Listing::Groups(Vec::new()),
            listed: TestList::default(),
            usual: TestSettings::default(),
            scoring: Scoring::Points,
            shown_output_ending: None,
            is_drawn: false,
        }
    }

    /// The groups whose tests `judge gen` makes, unless the problem's tests are only stored.
    pub(crate) fn groups(&self) -> Option<&[Group]> {
        if let Listing::Groups(groups) = &self.listing { Some(groups) } else { None }
    }

    /// A group with the usual settings and no rules of its own.
    pub(crate) fn group(&self, name: &str) -> Group {
        Group { name: name.to_owned(), settings: self.usual.clone(), ..Group::default() }
    }

    /// The test in the file `input`, which `is_own` if it belongs to the problem.
    pub(crate) fn source(&self, input: Location, is_own: bool) -> Source {
        Source::File { input, answers: self.answer_endings(), is_own }
    }

    /// Beside a puzzle's input, a `.out` file is more likely some program's output than an answer.
    fn answer_endings(&self) -> &'static [&'static str] {
        if self.usual.puzzle().is_some() { &["ans"] } else { &["ans", "out"] }
    }

    /// Whether a file with the answer lies beside `input`.
    pub(crate) fn has_answer(&self, input: &Location) -> bool {
        self.answer_endings().iter().any(|ending| input.with_extension(ending).is_file())
    }

    pub(crate) fn own(&self) -> Result<Suite> {
        let groups = match &self.listing {
            Listing::Stored(suite) => return Ok(suite.clone()),
            Listing::Groups(groups) => groups,
        };
        let mut suite = SuiteBuilder::default();
        for group in groups {
            suite.add(group, self.own_sources(group)?, self.scoring);
        }
        self.listed.add_to(&mut suite)?;
        Ok(suite.finish())
    }

    pub(crate) fn select(&self, selection: &Selection) -> Result<Suite> {
        let (name, sources) = match selection {
            Selection::Own => return self.own(),
            Selection::Folder(path) => ("data", self.outside_sources(&Location::on_disk(path))?),
            Selection::Seeds(seeds, arguments) => {
                let recipes = Recipe::for_seeds(seeds, "", arguments).into_iter();
                ("seeds", recipes.map(|recipe| (recipe.name.clone(), Source::Recipe(recipe))).collect())
            }
        };
        let group = Group { hidden: Some(false), ..self.group(name) };
        Ok(Suite::of_groups([(&group, sources)], self.scoring))
    }

    fn own_sources(&self, group: &Group) -> Result<Vec<(String, Source)>> {
        let folder = self.data.join(&group.name);
        let files = match &group.recipes[..] {
            [] => inputs_in(&folder, &[])?,
            recipes => {
                recipes.iter().map(|recipe| (recipe.name.clone(), recipe.input_file(&folder))).collect()
            }
        };
        Ok(files.into_iter().map(|(name, file)| (name, self.source(file, true))).collect())
    }

    /// The tests in a folder or a file that the user has named.
    fn outside_sources(&self, place: &Location) -> Result<Vec<(String, Source)>> {
        let endings = self.usual.puzzle().map_or(&[][..], |(_, puzzle)| puzzle.collection_endings());
        let files =
            if place.is_file() { vec![(place.stem(), place.clone())] } else { inputs_in(place, endings)? };
        let mut sources = Vec::new();
        for (name, file) in files {
            let inputs = self.split_collection(&file)?;
            let digits = inputs.len().to_string().len();
            if inputs.is_empty() {
                sources.push((name.clone(), self.source(file, false)));
            }
            for (text, number) in inputs.into_iter().zip(1..) {
                sources.push((format!("{name}-{number:0digits$}"), Source::Text(text)));
            }
            if sources.len() > MOST_TESTS {
                return Err(too_many_tests(place));
            }
        }
        Ok(sources)
    }

    /// The inputs in a file that holds several. There are none if it is no such file.
    fn split_collection(&self, file: &Location) -> Result<Vec<Vec<u8>>> {
        if let Some((_, puzzle)) = self.usual.puzzle()
            && !puzzle.collection_endings().is_empty()
            && !file.has_ending(&["in"])
            && let text = file.read(DATA_LIMIT)?.into_clean()?
            && puzzle.read_input(&text).is_err()
        {
            return puzzle.split(&text).map_err(|fault| fault.about(file));
        }
        Ok(Vec::new())
    }
}

/// The inputs in `folder` with the names of their tests. Files with the `collection_endings` count too.
pub(crate) fn inputs_in(folder: &Location, collection_endings: &[&str]) -> Result<Vec<(String, Location)>> {
    let mut files = folder.entries()?;
    let is_collection = |file: &Location| collection_endings.contains(&&*file.ending().to_lowercase());
    files.retain(|file| (file.has_ending(&["in", "txt"]) || is_collection(file)) && file.is_file());
    if files.is_empty() {
        return Err(Error::file(folder, "it holds no inputs (files named *.in or *.txt)"));
    }
    let mut times = HashMap::new();
    files.iter().for_each(|file| *times.entry(file.stem()).or_insert(0) += 1);
    let name = |file: &Location| if times[&file.stem()] > 1 { file.name() } else { file.stem() };
    Ok(files.into_iter().map(|file| (name(&file), file)).collect())
}
