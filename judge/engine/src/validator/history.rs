//! What the validator's programs have said of an output before. Most right submissions print the same bytes.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::hash::Key;
use crate::plugin::Validation;
use crate::run::TestData;

/// About what is kept. When it is reached, everything is forgotten.
const MOST_BYTES: usize = 4 << 20;

/// With their size.
#[derive(Default)]
pub(crate) struct Precedents(Mutex<(HashMap<String, Validation>, usize)>);

impl Precedents {
    /// `submission` is a hash of the submission's files, if the validator is shown them.
    pub(crate) fn key(
        TestData { input, answer, case }: TestData,
        output: &[u8],
        submission: Option<&str>,
    ) -> String {
        let rules = format!("{:?} {:?} {submission:?}", case.scale, case.validator_arguments);
        Key::default().add(rules).add(input).add(answer.unwrap_or_default()).add(output).name()
    }

    pub(crate) fn get(&self, key: &str) -> Option<Validation> {
        self.all().0.get(key).cloned()
    }

    pub(crate) fn put(&self, key: String, validation: &Validation) {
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
