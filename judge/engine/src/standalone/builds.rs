//! The builds that were used last. They stay ready, since one program is often run on many inputs in a row.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::build::Executable;
use crate::error::Result;

const MOST_BUILDS: usize = 16;

pub(super) struct Build {
    /// The id of its language.
    pub(super) language: String,
    pub(super) log: String,
    /// This is `None` if it does not compile.
    pub(super) executable: Option<Executable>,
    pub(super) has_runtime: bool,
}

type Slot = Arc<OnceLock<Result<Arc<Build>>>>;

/// The build that was used last comes first.
#[derive(Default)]
pub(super) struct RecentBuilds(Mutex<VecDeque<(String, Slot)>>);

impl RecentBuilds {
    /// Gives the build with this `key`. If several threads need a new one at once, one builds it and the others wait.
    pub(super) fn get(&self, key: &str, build: impl FnOnce() -> Result<Build>) -> Result<Arc<Build>> {
        let slot = self.slot(key);
        let built = slot.get_or_init(|| build().map(Arc::new)).clone();
        if built.is_err() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|(known, _)| known != key);
        }
        built
    }

    fn slot(&self, key: &str) -> Slot {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = slots.iter().position(|(known, _)| known == key).and_then(|place| slots.remove(place));
        let slot = known.map(|(_, slot)| slot).unwrap_or_default();
        slots.push_front((key.to_owned(), Arc::clone(&slot)));
        let oldest = (slots.len() > MOST_BUILDS).then(|| slots.pop_back());
        // Its folder is removed only once other threads can go on.
        drop(slots);
        drop(oldest);
        slot
    }
}
