//! Decides what becomes of a key that a package's version of the format does not have.
//!
//! DOMjudge and BAPCtools pass over such keys, so many published packages have some. The judge passes over them too,
//! unless the key looks as if it was meant to change a verdict or a score.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::yaml::Entry;
use crate::error::Result;

/// The keys of any version that bear on judging.
#[rustfmt::skip]
const DECISIVE: &[&str] = &[
    "problem_format_version", "type", "limits", "validation", "validator_flags", "grading", "scoring", "objective",
    "languages", "allow_file_writing", "constants",
    "time_limit", "memory", "output", "code", "time_multiplier", "time_multipliers", "time_resolution",
    "ac_to_time_limit", "validation_passes",
    "args", "output_validator_args", "output_validator_flags", "full_feedback",
    "on_reject", "grader_flags", "accept_score", "reject_score", "range",
    "max_score", "score_aggregation", "require_pass",
];

/// It collects a warning for each key that is passed over.
#[derive(Default)]
pub(super) struct UnknownKeys {
    warnings: RefCell<BTreeSet<String>>,
}

impl UnknownKeys {
    /// Checks the keys of `table` that are in none of these lists.
    pub(super) fn check<'y>(&self, table: Entry<'y>, lists: &[&[&str]]) -> Result<Entry<'y>> {
        let known = lists.concat();
        for entry in table.entries()?.into_iter().filter(|entry| !known.contains(&entry.key)) {
            if looks_decisive(entry.key) {
                return Err(entry.unknown(&known));
            }
            let warning = entry.error("this version of the format has no such key, so it is ignored");
            self.warnings.borrow_mut().insert(warning.to_string());
        }
        Ok(table)
    }

    pub(super) fn take_warnings(&self) -> BTreeSet<String> {
        self.warnings.take()
    }
}

fn looks_decisive(key: &str) -> bool {
    let key = key.to_lowercase();
    DECISIVE.iter().any(|decisive| {
        let most_slips = if decisive.len() <= 6 { 1 } else { 2 };
        key.len() < 40 && strsim::damerau_levenshtein(&key, decisive) <= most_slips
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_key_near_one_that_bears_on_judging_is_refused() {
        for key in ["memroy", "timelimit", "Limits", "validation", "accept-score"] {
            assert!(looks_decisive(key), "{key}");
        }
        for key in ["tags", "authors", "licence", "source_url", "difficulty", "generator_time", "verified"] {
            assert!(!looks_decisive(key), "{key}");
        }
    }
}
