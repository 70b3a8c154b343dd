//! The settings that a test shares with others of its group.

use std::collections::BTreeMap;

use super::program::{Constants, read_tree};
use crate::error::Error;
use crate::hash::Key;
use crate::location::Location;
use crate::scoring::Worth;
use crate::validator::Matching;

#[derive(Debug, Clone, Default)]
pub(crate) struct TestSettings {
    pub(crate) worth: Worth,
    pub(crate) scale: Scale,
    /// For the built-in comparison.
    pub(crate) matching: Matching,
    /// For the submission.
    pub(crate) arguments: Vec<String>,
    /// A folder whose files the submission finds in its own.
    pub(crate) files: Option<Location>,
    pub(crate) validator_arguments: Arguments,
    pub(crate) input_arguments: Arguments,
}

/// What a validator may say of an accepted output's score.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Scale {
    /// Anything or nothing.
    #[default]
    Free,
    Nothing,
    /// It must give a score, which is at least this.
    From(f64),
    /// It may give a share, or a score up to this.
    UpTo(f64),
    /// It may give a share. The versions of the format differ on what a score would mean.
    Share,
}

/// Words for several programs.
#[derive(Debug, Clone, Default)]
pub(crate) struct Arguments {
    pub(crate) common: Vec<String>,
    /// More for the programs with these names, with or without their endings.
    pub(crate) named: BTreeMap<String, Vec<String>>,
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

impl TestSettings {
    /// Adds all that a run depends on. The points are given afterwards.
    pub(crate) fn add_to(&self, key: &mut Key) -> Result<(), Error> {
        let Self { scale, matching, arguments, validator_arguments, .. } = self;
        key.add(format!("{scale:?} {matching:?} {arguments:?} {validator_arguments:?}"));
        if let Some(files) = &self.files {
            key.add_tree(&read_tree(files, &Constants::default())?);
        }
        Ok(())
    }
}
