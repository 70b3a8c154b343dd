//! An interactor and a submission that talk through pipes, with a result that does not depend on which is quicker.
//!
//! The caller keeps both reading ends open, so that neither side dies of `SIGPIPE`. It also keeps the submission's
//! writing end, so the interactor sees the end of its input only when the caller closes that. After a submission has
//! failed, the caller first lets the interactor get as far as it can. So it is always known whether the interactor
//! decided on what the submission wrote, or on the end of its input.

use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use crate::activity::{Activity, Side};
use crate::error::Error;
use crate::job::{Ending, Job, Outcome};
use crate::sandbox::{CANCEL_INTERVAL, Running, Sandbox};
use crate::system;

/// An interactor that has read all its input is taken to wait for more once it sleeps for this many samples.
const SHORT_SLEEP: u32 = 3;
/// One that has input left, or has closed its output and may be about to exit, gets this many samples.
const LONG_SLEEP: u32 = 50;
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A submission that has written this much more than the interactor has read is not waiting for answers.
const BACKLOG_BYTES: u64 = 4096;

/// What both sides did. Their standard output went to each other, and is not kept.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Interaction {
    /// The interactor's outcome.
    pub interactor: Outcome,
    /// The submission's outcome.
    pub submission: Outcome,
    /// How it came to an end.
    pub end: InteractionEnd,
}

/// How an [`Interaction`] came to an end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InteractionEnd {
    /// The interactor ended without having seen the end of its input.
    InteractorFirst,
    /// The submission ended, and then the interactor's input was closed.
    SubmissionFirst,
    /// The submission passed a limit while much of its output was unread, and the interactor was killed.
    Backlog,
}

impl Sandbox<'_> {
    /// Runs `job` here as the interactor, and `other_job` in `other` as the submission. Each reads what the other
    /// writes. Time in which one waits for the other to compute does not count against its wall limit. If the
    /// interactor ends first, the submission is killed unless the interactor's exit status is in `successes`.
    pub fn interact(
        &self,
        job: &Job,
        other: &Sandbox,
        other_job: &Job,
        successes: &[i32],
    ) -> Result<Interaction, Error> {
        let (from_interactor, to_submission) = io::pipe()?;
        let (from_submission, to_interactor) = io::pipe()?;
        let activity = Activity::new()?;
        let on = |side: Side| Some((side, &activity));
        let mut interactor =
            self.begin(job, from_submission.as_fd(), to_submission.as_fd(), on(Side::Interactor))?;
        drop(to_submission);
        let mut submission =
            other.begin(other_job, from_interactor.as_fd(), to_interactor.as_fd(), on(Side::Submission))?;

        while !interactor.has_ended(Some(submission.socket()), CANCEL_INTERVAL)? {
            if !submission.has_ended(None, Duration::ZERO)? {
                continue;
            }
            let submission = submission.finish()?;
            activity.note(Side::Submission, true)?;
            let end = match submission.ending {
                Ending::Exited(0) => InteractionEnd::SubmissionFirst,
                Ending::Exceeded(_) if unread(&from_submission)? >= BACKLOG_BYTES => InteractionEnd::Backlog,
                _ => let_catch_up(&interactor, &activity, &from_submission, &from_interactor)?,
            };
            if end == InteractionEnd::Backlog {
                interactor.kill();
            }
            drop(to_interactor);
            return Ok(Interaction { interactor: finish(interactor, &from_interactor)?, submission, end });
        }
        let interactor = interactor.finish()?;
        activity.note(Side::Interactor, true)?;
        if !matches!(interactor.ending, Ending::Exited(status) if successes.contains(&status)) {
            submission.kill();
        }
        let submission = finish(submission, &from_submission)?;
        Ok(Interaction { interactor, submission, end: InteractionEnd::InteractorFirst })
    }
}

/// Waits until the interactor has ended, or can do no more until its input is closed.
fn let_catch_up(
    interactor: &Running,
    activity: &Activity,
    input: &PipeReader,
    output: &PipeReader,
) -> Result<InteractionEnd, Error> {
    let mut left = unread(input)?;
    let mut is_open = true;
    let mut earlier = activity.sleep_of(Side::Interactor);
    while !interactor.has_ended(is_open.then(|| output.as_fd()), POLL_INTERVAL)? {
        let discarded = discard(output)?;
        let before = std::mem::replace(&mut left, unread(input)?);
        let samples = activity.sleep_of(Side::Interactor);
        is_open = discarded.is_some();
        // If it has read or written between two samples, then the samples so far belong to an earlier sleep.
        earlier = if discarded > Some(0) || left != before { samples } else { earlier.min(samples) };
        if samples - earlier >= if is_open && left == 0 { SHORT_SLEEP } else { LONG_SLEEP } {
            return Ok(InteractionEnd::SubmissionFirst);
        }
    }
    Ok(InteractionEnd::InteractorFirst)
}

/// Waits for the side that is left. Its `output` has no reader any more, so it is discarded to keep it from blocking.
fn finish(side: Running, output: &PipeReader) -> Result<Outcome, Error> {
    let mut is_open = true;
    while !side.has_ended(is_open.then(|| output.as_fd()), CANCEL_INTERVAL)? {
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
