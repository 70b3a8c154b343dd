//! How the supervisors of a dialogue, and their caller, know whether each side is asleep.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use rustix::fs::MemfdFlags;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Host,
    Guest,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        if self == Self::Host { Self::Guest } else { Self::Host }
    }
}

/// A file in memory, which no command inherits. For each side it holds the number of samples in a row that have
/// found it asleep.
pub(crate) struct Beacon(pub(crate) File);

impl Beacon {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self(rustix::fs::memfd_create("beacon", MemfdFlags::CLOEXEC)?.into()))
    }

    pub(crate) fn sleep_of(&self, side: Side) -> u32 {
        let mut bytes = [0; 4];
        self.0.read_exact_at(&mut bytes, 4 * side as u64).map_or(0, |()| u32::from_ne_bytes(bytes))
    }

    pub(crate) fn note(&self, side: Side, is_asleep: bool) -> io::Result<()> {
        let samples = if is_asleep { self.sleep_of(side).saturating_add(1) } else { 0 };
        self.0.write_all_at(&samples.to_ne_bytes(), 4 * side as u64)
    }
}
