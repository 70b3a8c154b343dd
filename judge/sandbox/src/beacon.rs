//! How the supervisors of a dialogue, and their caller, know whether each side is asleep.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use rustix::fs::MemfdFlags;
use serde::{Deserialize, Serialize};

/// The place of the host's own time, after those of the two sides.
const HOSTS_TIME: u64 = 2;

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
/// found it waiting for the other. It also holds the time for which the host has computed or slept.
pub(crate) struct Beacon(pub(crate) File);

impl Beacon {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self(rustix::fs::memfd_create("beacon", MemfdFlags::CLOEXEC)?.into()))
    }

    pub(crate) fn sleep_of(&self, side: Side) -> u32 {
        self.read(side as u64)
    }

    pub(crate) fn note(&self, side: Side, is_asleep: bool) -> io::Result<()> {
        self.write(side as u64, if is_asleep { self.sleep_of(side).saturating_add(1) } else { 0 })
    }

    /// It leaves out the time in which the machine has kept the host from running.
    pub(crate) fn hosts_time(&self) -> Duration {
        Duration::from_millis(self.read(HOSTS_TIME).into())
    }

    pub(crate) fn note_hosts_time(&self, time: Duration) -> io::Result<()> {
        self.write(HOSTS_TIME, time.as_millis() as u32)
    }

    fn read(&self, place: u64) -> u32 {
        let mut bytes = [0; 4];
        self.0.read_exact_at(&mut bytes, 4 * place).map_or(0, |()| u32::from_ne_bytes(bytes))
    }

    fn write(&self, place: u64, number: u32) -> io::Result<()> {
        self.0.write_all_at(&number.to_ne_bytes(), 4 * place)
    }
}
