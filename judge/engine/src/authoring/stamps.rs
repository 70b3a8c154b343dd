//! Records what `judge gen` has done. The stamp of a step is a hash of all that went into it and came out of it.
//!
//! It only saves work. A file that is missing, damaged or of another release means that all is made again.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::hash::Key;
use crate::location::Location;
use crate::text;

const FILE: &str = ".stamps";
/// Starts the line with a hash of all that the whole of the data was made from.
const ORIGIN: &str = "origin ";

#[derive(Default)]
pub(crate) struct Stamps {
    earlier: BTreeSet<String>,
    current: Mutex<BTreeSet<String>>,
    reused: AtomicUsize,
}

impl Stamps {
    pub(crate) fn read(data: &Location) -> Self {
        let text = data.join(FILE).text().unwrap_or_default();
        let earlier = String::from_utf8_lossy(&text).lines().map(str::to_owned).collect();
        Self { earlier, ..Self::default() }
    }

    /// A run that is not `complete` also keeps the stamps that it did not get to.
    pub(crate) fn write(self, data: &Location, is_complete: bool) -> Result<()> {
        let mut stamps = self.current.into_inner().unwrap_or_else(PoisonError::into_inner);
        stamps.extend(self.earlier.iter().filter(|_| !is_complete).cloned());
        if stamps == self.earlier {
            return Ok(());
        }
        let file = data.join(FILE);
        let lines = stamps.into_iter().map(|stamp| stamp + "\n").collect::<String>();
        text::replace(file.path(), lines.as_bytes()).map_err(|error| Error::io(&file, &error))
    }

    pub(crate) fn note_origin(&self, origin: &Key) {
        self.keep(Some(format!("{ORIGIN}{}", origin.name())));
    }

    /// Whether the data is known to have been made from something else.
    pub(crate) fn has_other_origin(&self, origin: &Key) -> bool {
        let mut known = self.earlier.iter().filter_map(|line| line.strip_prefix(ORIGIN));
        known.next().is_some_and(|known| known != origin.name())
    }

    pub(crate) fn files_reused(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// Does `work`, unless it has succeeded before under this key.
    pub(crate) fn step(&self, key: Option<Key>, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let stamp = key.map(|key| stamp(&key, &[]));
        if !stamp.as_ref().is_some_and(|stamp| self.earlier.contains(stamp)) {
            work()?;
        }
        self.keep(stamp);
        Ok(())
    }

    /// Calls `make`, unless `file` still holds what it gave earlier under this key.
    pub(crate) fn file(
        &self,
        key: Option<Key>,
        file: &Location,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let Some(key) = key else { return make() };
        let stored =
            file.bytes(text::DATA_LIMIT).ok().filter(|stored| self.earlier.contains(&stamp(&key, stored)));
        self.reused.fetch_add(usize::from(stored.is_some()), Ordering::Relaxed);
        let bytes = stored.map_or_else(make, Ok)?;
        self.keep(Some(stamp(&key, &bytes)));
        Ok(bytes)
    }

    fn keep(&self, stamp: Option<String>) {
        self.current.lock().unwrap_or_else(PoisonError::into_inner).extend(stamp);
    }
}

fn stamp(key: &Key, product: &[u8]) -> String {
    key.clone().add(env!("CARGO_PKG_VERSION")).add(product).name()
}
