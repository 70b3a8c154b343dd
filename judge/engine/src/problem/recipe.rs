//! How `judge gen` makes a test.

use std::sync::Arc;

use crate::location::Location;
use crate::units::Seeds;

#[derive(Debug, Clone)]
pub(crate) struct Recipe {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    /// Where its files are stored, if not in its group's folder.
    pub(crate) folder: Option<Location>,
    /// The generator's arguments if the seed is drawn from a secret, where they differ from the usual ones.
    pub(crate) secret_arguments: Option<Arc<[String]>>,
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
    pub(crate) fn new(name: String, origin: Origin) -> Self {
        Self { name, origin, folder: None, secret_arguments: None }
    }

    /// The test is named by the seed, padded to four digits.
    pub(crate) fn for_seed(seed: u64, call: &GeneratorCall) -> Self {
        Self::new(format!("{seed:04}"), Origin::Seed(seed, call.clone()))
    }

    pub(super) fn is_named_after_seed(&self) -> bool {
        matches!(self.origin, Origin::Seed(seed, _) if self.name == format!("{seed:04}"))
    }

    /// The test that a secret gives in its place, which has this `seed` and is stored in `folder`.
    pub(crate) fn drawn(&self, name: String, seed: u64, folder: Location) -> Self {
        let mut origin = self.origin.clone();
        if let Origin::Seed(listed, call) = &mut origin {
            *listed = seed;
            call.arguments = Arc::clone(self.secret_arguments.as_ref().unwrap_or(&call.arguments));
        }
        Self { folder: Some(folder), ..Self::new(name, origin) }
    }

    pub(crate) fn for_seeds(seeds: &Seeds, generator: &str, arguments: &[String]) -> Vec<Self> {
        let call = GeneratorCall { generator: generator.into(), arguments: arguments.into() };
        seeds.0.clone().map(|seed| Self::for_seed(seed, &call)).collect()
    }

    /// Where in its group's `folder` the input is stored.
    pub(crate) fn input_file(&self, folder: &Location) -> Location {
        self.folder.as_ref().unwrap_or(folder).join(format!("{}.in", self.name))
    }
}
