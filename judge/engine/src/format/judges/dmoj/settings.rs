//! The keys of `init.yml`. A case takes a key that it lacks from its batch, and the batch from the top of the file.

use crate::error::Result;
use crate::format::yaml::Entry;

/// The keys that change how a submission is judged, and that the judge cannot honour.
const UNSUPPORTED: [(&str, &str); 4] = [
    ("symlinks", "links in the submission's folder"),
    ("generator_in", "generators that read an input"),
    ("output_only", "output-only problems"),
    ("communication", "problems with a manager"),
];

/// A table with those that it lies in, the innermost last.
#[derive(Clone)]
pub(super) struct Settings<'y>(Vec<Entry<'y>>);

impl<'y> Settings<'y> {
    pub(super) fn of(top: Entry<'y>) -> Result<Self> {
        Self(Vec::new()).with(top)
    }

    pub(super) fn with(&self, table: Entry<'y>) -> Result<Self> {
        for entry in table.entries()? {
            if entry.key.ends_with('+') {
                return Err(entry.error("keys whose values are computed by Python are not supported"));
            } else if entry.key == "binary_data" && entry.flag()? {
                return Err(entry.error("tests that are not text are not supported"));
            } else if let Some((_, what)) = UNSUPPORTED.iter().find(|(key, _)| *key == entry.key) {
                return Err(entry.error(format!("{what} are not supported")));
            }
        }
        Ok(Self([&self.0[..], &[table]].concat()))
    }

    pub(super) fn get(&self, key: &str) -> Option<Entry<'y>> {
        self.0.iter().rev().find_map(|table| table.get(key))
    }

    /// Like [`Self::get`], but not from the top of the file.
    pub(super) fn get_inner(&self, key: &str) -> Option<Entry<'y>> {
        self.0[1..].iter().rev().find_map(|table| table.get(key))
    }

    pub(super) fn points(&self) -> Result<f64> {
        self.get("points").map_or(Ok(1.0), |key| key.number(0.0, 1e9))
    }
}
