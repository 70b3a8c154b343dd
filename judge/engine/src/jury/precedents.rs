//! What the validator's programs have said of an output before. Most right submissions print the same bytes.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Sample;
use crate::Validation;
use crate::cache::Key;

/// About what is kept. When it is reached, everything is forgotten.
const MOST_BYTES: usize = 4 << 20;

/// With their size.
#[derive(Default)]
pub(super) struct Precedents(Mutex<(HashMap<String, Validation>, usize)>);

impl Precedents {
    /// `submission` is a hash of the submission's files, if the validator is shown them.
    pub(super) fn key(
        Sample { input, answer, case }: Sample,
        output: &[u8],
        submission: Option<&str>,
    ) -> String {
        let rules = format!("{:?} {:?} {submission:?}", case.scale, case.validator_arguments);
        Key::default().add(rules).add(input).add(answer.unwrap_or_default()).add(output).name()
    }

    pub(super) fn get(&self, key: &str) -> Option<Validation> {
        self.all().0.get(key).cloned()
    }

    pub(super) fn put(&self, key: String, validation: &Validation) {
        let (known, size) = &mut *self.all();
        if *size > MOST_BYTES {
            (*known, *size) = Default::default();
        }
        *size += size_of::<Validation>() + key.len() + validation.message.len();
        *size += validation.explanation.as_ref().map_or(0, String::len);
        known.insert(key, validation.clone());
    }

    fn all(&self) -> MutexGuard<'_, (HashMap<String, Validation>, usize)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
