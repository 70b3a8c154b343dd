//! What a problem's validators have said so far. Most right submissions print the same bytes, so this saves runs.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::feedback::Decision;
use crate::error::Result;
use crate::hash::Key;
use crate::plugin::Validation;
use crate::problem::{ProgramId, TestData};

/// When the validations take about this much memory, they are all forgotten.
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct ValidationCache(Mutex<State>);

#[derive(Default)]
struct State {
    validations: HashMap<String, Validation>,
    bytes: usize,
    scored_rejections: BTreeSet<ProgramId>,
}

impl ValidationCache {
    /// `submission` is a hash of the submission's files, if the validator is shown them.
    pub(super) fn key(
        validator: ProgramId,
        data: TestData,
        output: &[u8],
        submission: Option<&str>,
    ) -> String {
        let TestData { input, answer, settings } = data;
        let rules =
            format!("{validator} {:?} {:?} {submission:?}", settings.scale, settings.validator_arguments);
        Key::default().add(rules).add(input).add(answer.unwrap_or_default()).add(output).name()
    }

    /// Gives the decision that is known under `key`, or else calls `decide` and remembers its result.
    pub(super) fn recall_or(
        &self,
        key: String,
        decide: impl FnOnce() -> Result<Decision>,
    ) -> Result<Decision> {
        if let Some(validation) = self.state().validations.get(&key) {
            return Ok(Decision::Final(validation.clone()));
        }
        let decision = decide()?;
        if let Decision::Final(validation) = &decision {
            let mut state = self.state();
            if state.bytes > MOST_BYTES {
                state.validations = HashMap::new();
                state.bytes = 0;
            }
            state.bytes += size_of::<Validation>() + key.len() + validation.message.len();
            state.bytes += validation.explanation.as_ref().map_or(0, String::len);
            state.validations.insert(key, validation.clone());
        }
        Ok(decision)
    }

    pub(super) fn note_scored_rejection(&self, validator: ProgramId) {
        self.state().scored_rejections.insert(validator);
    }

    /// Whether this validator has written a score of 0 for an output that it rejected.
    pub(crate) fn has_scored_rejection(&self, validator: ProgramId) -> bool {
        self.state().scored_rejections.contains(&validator)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
