//! Finds the cases of a problem that does not list them, by the numbers in the names of its files.

use std::collections::BTreeMap;

use regex_lite::{Regex, RegexBuilder};
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::format::yaml::Entry;
use crate::location::Location;

/// The last number in a name is that of the case, and one before it that of the batch.
const NUMBERS: &str = r"^.*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// A number, or else a word, which comes before all numbers.
type Position = (Option<u64>, String);

/// A batch, or a case that is in none.
#[derive(Default)]
pub(super) struct Found {
    pub(super) is_batch: bool,
    /// The paths of each case's input and answer.
    pub(super) cases: BTreeMap<Position, [Option<String>; 2]>,
}

/// The `formats` may have patterns of their own for the names.
pub(super) fn find(data: &Location, formats: Option<Entry>) -> Result<Vec<Found>> {
    let top = std::path::Path::new(".").join(data.path());
    let files = WalkDir::new(&top).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let paths = Vec::from_iter(
        files.filter_map(|entry| Some(entry.path().strip_prefix(&top).ok()?.to_str()?.to_owned())),
    );
    let mut found = BTreeMap::<Position, Found>::new();
    for (side, (key, word)) in [("input_format", "in"), ("output_format", "out")].into_iter().enumerate() {
        let own = formats.and_then(|formats| formats.get(key));
        let pattern = pattern(own)?;
        let has_word = |path: &&String| {
            let path = path.to_lowercase();
            own.is_some() || path.starts_with(word) || path.contains(&format!(".{word}"))
        };
        for path in paths.iter().filter(has_word) {
            let Some(parts) = pattern.captures(path) else { continue };
            let case = parts.name("case").map(|part| position(part.as_str()));
            let case = case.ok_or_else(|| {
                Error::file(data.join(path), format!("`{key}` finds no `case` in this name"))
            })?;
            let batch = parts.name("batch").map(|part| position(part.as_str()));
            let group = found.entry(batch.clone().unwrap_or(case.clone())).or_default();
            group.is_batch |= batch.is_some();
            group.cases.entry(case).or_default()[side] = Some(path.clone());
        }
    }
    Ok(found.into_values().collect())
}

fn pattern(own: Option<Entry>) -> Result<Regex> {
    let Some(key) = own else { return Ok(regex!(NUMBERS).clone()) };
    let built = RegexBuilder::new(&format!("^(?:{})", key.text()?)).case_insensitive(true).build();
    built.map_err(|error| key.error(format!("this regular expression is not supported: {error}")))
}

fn position(part: &str) -> Position {
    part.parse().map_or_else(|_| (None, part.to_owned()), |number| (Some(number), String::new()))
}
