//! How `judge gen` makes a test.

use std::sync::Arc;

use crate::location::Location;
use crate::units::Seeds;

#[derive(Debug, Clone)]
pub(crate) struct Recipe {
    pub(crate) name: String,
    pub(crate) origin: Origin,
}

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    Seed(u64, GeneratorCall),
    /// An input that is written out, and perhaps its answer.
    Text(String, Option<String>),
}

/// A generator with its arguments.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct GeneratorCall {
    /// The name is empty for the default generator.
    pub(crate) generator: Arc<str>,
    pub(crate) arguments: Arc<[String]>,
}

impl Recipe {
    /// The test is named by the seed, padded to four digits.
    pub(crate) fn for_seed(seed: u64, call: &GeneratorCall) -> Self {
        Self { name: format!("{seed:04}"), origin: Origin::Seed(seed, call.clone()) }
    }

    pub(crate) fn for_seeds(seeds: &Seeds, generator: &str, arguments: &[String]) -> Vec<Self> {
        let call = GeneratorCall { generator: generator.into(), arguments: arguments.into() };
        seeds.0.clone().map(|seed| Self::for_seed(seed, &call)).collect()
    }

    /// Where in its group's `folder` the input is stored.
    pub(crate) fn input_file(&self, folder: &Location) -> Location {
        folder.join(format!("{}.in", self.name))
    }
}
