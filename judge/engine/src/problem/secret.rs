//! Tests that were drawn from a secret, and take the place of the problem's own.
//!
//! Their folder has a folder of inputs and answers for each group, and a list of their seeds.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{Listing, TestPlan};
use super::recipe::{Origin, Recipe};
use super::suite::Group;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::text::DATA_LIMIT;

/// A packed problem has its secret tests in this folder of its test data.
pub(crate) const SECRET_FOLDER: &str = "secret+tests";
/// Each line is `GROUP/NAME SEED`, with the name that the test has in `problem.toml`.
pub(crate) const SEED_LIST: &str = "seeds.txt";
/// If a secret hides a public group, this many of its tests stay as examples.
const EXAMPLES: usize = 3;

impl Group {
    /// Whether a secret replaces this test of the group.
    pub(crate) fn draws(&self, recipe: &Recipe) -> bool {
        matches!(recipe.origin, Origin::Seed(..)) && (self.is_secret || self.hides(&recipe.name))
    }

    /// The tests that a secret replaces, by their places in the group, with the names that they then have. A test
    /// that is named after its seed gets a number instead.
    pub(crate) fn drawn_names(&self) -> Vec<(usize, String)> {
        let taken = BTreeSet::from_iter(self.recipes.iter().map(|recipe| recipe.name.as_str()));
        let mut numbered = (1..).map(|number| format!("secret-{number:02}"));
        let mut names = Vec::new();
        for (index, recipe) in self.recipes.iter().enumerate().filter(|(_, recipe)| self.draws(recipe)) {
            let free = || numbered.find(|name| !taken.contains(name.as_str()));
            let name = recipe.is_named_after_seed().then(free).flatten();
            names.push((index, name.unwrap_or_else(|| recipe.name.clone())));
        }
        names
    }

    /// A group of its first few tests, which earns nothing. They are read from the folder `data`.
    fn examples(&self, data: &Location) -> Self {
        let folder = data.join(&self.name);
        let example = |recipe: &Recipe| Recipe { folder: Some(folder.clone()), ..recipe.clone() };
        Self {
            name: format!("{}-examples", self.name),
            points: Some(0.0),
            hidden: Some(false),
            settings: self.settings.clone(),
            recipes: self.recipes.iter().take(EXAMPLES).map(example).collect(),
            place: self.place.clone(),
            ..Self::default()
        }
    }
}

impl TestPlan {
    /// Puts the tests in the folder `secret` in place of those that they were drawn for.
    pub(crate) fn use_secret_tests(&mut self, secret: &Location) -> Result<()> {
        let list = secret.join(SEED_LIST);
        let text = list.read(DATA_LIMIT)?.into_string()?;
        let seeds: BTreeMap<&str, &str> = text.lines().filter_map(|line| line.split_once(' ')).collect();
        let Listing::Groups(groups) = &mut self.listing else { return Ok(()) };
        let names = BTreeSet::from_iter(groups.iter().map(|group| group.name.clone()));
        for mut group in std::mem::take(groups) {
            if group.is_secret {
                groups.extend(Some(group.examples(&self.data)).filter(|added| !names.contains(&added.name)));
                group.hidden = Some(true);
            }
            for (index, name) in group.drawn_names() {
                let recipe = &mut group.recipes[index];
                let test = format!("{}/{}", group.name, recipe.name);
                let seed = seeds.get(test.as_str()).and_then(|seed| seed.parse().ok());
                let seed = seed.ok_or_else(|| Error::file(&list, format!("it has no seed for {test}")))?;
                *recipe = recipe.drawn(name, seed, secret.join(&group.name));
            }
            groups.push(group);
        }
        self.is_drawn = true;
        Ok(())
    }
}
