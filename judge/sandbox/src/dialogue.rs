//! Two commands that talk through pipes, with a result that does not depend on which is quicker.
//!
//! The caller keeps both reading ends, so nobody dies of `SIGPIPE`, and the guest's writing end, so the host
//! learns of the guest's end only when the caller says so. After a guest has failed, the host first gets as far
//! as it can without that news. So a host that ends has either decided on what the guest wrote, or was told.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use crate::beacon::{Beacon, Side};
use crate::sandbox::{Begun, PATIENCE};
use crate::{Ending, Error, Job, Outcome, Sandbox, system};

/// The samples in a row after which a sleeping host is taken to wait for input, if it has read all there is.
const WAITING: u32 = 3;
/// The same if it has not, or has closed its output as if to leave.
const LONG_WAITING: u32 = 50;
const GLANCE: Duration = Duration::from_millis(5);
/// A guest that is this far ahead of the host is not waiting for its answers.
const FLOOD_BYTES: u64 = 4096;

/// What both sides did. Their standard output went to each other, and is not kept.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dialogue {
    /// The command that leads.
    pub host: Outcome,
    /// The other.
    pub guest: Outcome,
    /// How it came to an end.
    pub parting: Parting,
}

/// How a [`Dialogue`] came to an end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parting {
    /// The host ended without knowing of the guest's end.
    HostLeft,
    /// The guest ended, and the host was told by the end of its input.
    GuestLeft,
    /// The guest passed a limit while far ahead of the host, which was then killed.
    Flood,
}

impl Sandbox<'_> {
    /// Runs `job` as the host, and `guest_job` in `guest`, each reading what the other writes. Time in which one
    /// waits for the other to compute does not count against its wall limit. If the host ends first, the guest
    /// is killed unless the host's exit status is one of the `farewells`.
    pub fn converse(
        &self,
        job: &Job,
        guest: &Sandbox,
        guest_job: &Job,
        farewells: &[i32],
    ) -> Result<Dialogue, Error> {
        let (guest_reads, host_writes) = io::pipe()?;
        let (host_reads, guest_writes) = io::pipe()?;
        let beacon = Beacon::new()?;
        let seat = |side: Side| Some((side, &beacon));
        let mut host = self.begin(job, host_reads.as_fd(), host_writes.as_fd(), seat(Side::Host))?;
        drop(host_writes);
        let mut guest =
            guest.begin(guest_job, guest_reads.as_fd(), guest_writes.as_fd(), seat(Side::Guest))?;

        while !host.has_ended(guest.signal(), PATIENCE)? {
            if !guest.has_ended(None, Duration::ZERO)? {
                continue;
            }
            let guest = guest.finish()?;
            beacon.note(Side::Guest, true)?;
            let parting = match guest.ending {
                Ending::Exited(0) => Parting::GuestLeft,
                Ending::Exceeded(_) if unread(&host_reads)? >= FLOOD_BYTES => Parting::Flood,
                _ => let_catch_up(&host, &beacon, &host_reads, &guest_reads)?,
            };
            if parting == Parting::Flood {
                host.kill();
            }
            drop(guest_writes);
            return Ok(Dialogue { host: finish(host, &guest_reads)?, guest, parting });
        }
        let host = host.finish()?;
        beacon.note(Side::Host, true)?;
        if !matches!(host.ending, Ending::Exited(status) if farewells.contains(&status)) {
            guest.kill();
        }
        Ok(Dialogue { host, guest: finish(guest, &host_reads)?, parting: Parting::HostLeft })
    }
}

/// Waits until the host has ended, or can do no more without the end of its input.
fn let_catch_up(
    host: &Begun,
    beacon: &Beacon,
    input: &PipeReader,
    output: &PipeReader,
) -> Result<Parting, Error> {
    let mut left = unread(input)?;
    let mut is_open = true;
    let mut earlier = beacon.sleep_of(Side::Host);
    while !host.has_ended(is_open.then(|| output.as_fd()), GLANCE)? {
        let discarded = discard(output)?;
        let before = std::mem::replace(&mut left, unread(input)?);
        let samples = beacon.sleep_of(Side::Host);
        is_open = discarded.is_some();
        // It may have read or written between two samples, and the sleep before that was not this wait.
        earlier = if discarded > Some(0) || left != before { samples } else { earlier.min(samples) };
        if samples - earlier >= if is_open && left == 0 { WAITING } else { LONG_WAITING } {
            return Ok(Parting::GuestLeft);
        }
    }
    Ok(Parting::HostLeft)
}

/// Waits for the side that is left, whose `output` nobody reads any more.
fn finish(side: Begun, output: &PipeReader) -> Result<Outcome, Error> {
    let mut is_open = true;
    while !side.has_ended(is_open.then(|| output.as_fd()), PATIENCE)? {
        is_open = discard(output)?.is_some();
    }
    side.finish()
}

/// Drops some of what is in the pipe, and tells how much; `None` at its end.
fn discard(mut pipe: &PipeReader) -> io::Result<Option<usize>> {
    if system::ready([Some(pipe.as_fd())], Duration::ZERO)? == [false] {
        return Ok(Some(0));
    }
    // Its writer could have opened it for reading too, and emptied it since.
    rustix::io::ioctl_fionbio(pipe, true)?;
    match pipe.read(&mut [0; 1 << 16]) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(Some(0)),
        size => Ok(Some(size?).filter(|&size| size > 0)),
    }
}

fn unread(pipe: &PipeReader) -> io::Result<u64> {
    Ok(rustix::io::ioctl_fionread(pipe)?)
}
