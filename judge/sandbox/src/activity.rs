//! The two supervisors of an interaction, and their caller, share a record of whether each side is asleep.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::fs::MemfdFlags;
use serde::{Deserialize, Serialize};

/// The record is three numbers: one for each side, and then the interactor's time.
const INTERACTOR_TIME: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Interactor,
    Submission,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        if self == Self::Interactor { Self::Submission } else { Self::Interactor }
    }
}

/// The record is a file in memory, which no command inherits.
pub(crate) struct Activity(pub(crate) File);

impl Activity {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self(rustix::fs::memfd_create("activity", MemfdFlags::CLOEXEC)?.into()))
    }

    /// The number of samples in a row that have found `side` waiting for the other side.
    pub(crate) fn sleep_of(&self, side: Side) -> u32 {
        self.read(side as u64)
    }

    pub(crate) fn note(&self, side: Side, is_asleep: bool) -> io::Result<()> {
        self.write(side as u64, if is_asleep { self.sleep_of(side).saturating_add(1) } else { 0 })
    }

    /// The time for which the interactor has computed or slept. Time spent waiting for a core is left out.
    pub(crate) fn interactor_time(&self) -> Duration {
        Duration::from_millis(self.read(INTERACTOR_TIME).into())
    }

    pub(crate) fn note_interactor_time(&self, time: Duration) -> io::Result<()> {
        self.write(INTERACTOR_TIME, time.as_millis() as u32)
    }

    fn read(&self, place: u64) -> u32 {
        let mut bytes = [0; 4];
        self.0.read_exact_at(&mut bytes, 4 * place).map_or(0, |()| u32::from_ne_bytes(bytes))
    }

    fn write(&self, place: u64, number: u32) -> io::Result<()> {
        self.0.write_all_at(&number.to_ne_bytes(), 4 * place)
    }
}
