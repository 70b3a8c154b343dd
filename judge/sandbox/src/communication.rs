//! A manager and several processes that talk through named pipes.
//!
//! Opening a named pipe waits until its other end is opened too. So once one side has ended, the caller keeps opening
//! and closing its pipes, which lets the other side go on and find them closed.

use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};

use crate::activity::{Activity, Side};
use crate::error::Error;
use crate::job::{Job, Outcome};
use crate::sandbox::{Running, Sandbox, captured, input_file, output_file};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// One of the processes that a manager talks with.
#[derive(Debug)]
pub struct Process<'a> {
    /// Where it runs.
    pub sandbox: &'a Sandbox<'a>,
    /// What it runs.
    pub job: Job<'a>,
    /// The named pipes between it and the manager.
    pub pipes: &'a [PathBuf],
}

/// A run, until it has ended, and then its outcome.
enum State<'a> {
    Running(Running<'a>),
    Ended(Outcome),
}

impl Sandbox<'_> {
    /// Runs `job` here as the manager, beside the `processes`, until all have ended. It gives the manager's outcome and
    /// theirs. Time in which a process waits for the manager to compute does not count against its wall limit.
    #[doc(hidden)]
    pub fn communicate(&self, job: &Job, processes: &[Process]) -> Result<(Outcome, Vec<Outcome>), Error> {
        let activity = Activity::new()?;
        let stdin = input_file(job.input)?;
        let stdout = output_file()?;
        let manager = self.begin(job, stdin.as_fd(), stdout.as_fd(), Some((Side::Interactor, &activity)))?;
        let mut states = vec![State::Running(manager)];
        for Process { sandbox, job, .. } in processes {
            let side = Some((Side::Submission, &activity));
            let run = sandbox.begin(job, input_file(job.input)?.as_fd(), output_file()?.as_fd(), side)?;
            states.push(State::Running(run));
        }

        while let Some(first) = states.iter().position(|state| !state.has_ended()) {
            let wait = |index: usize| if index == first { POLL_INTERVAL } else { Duration::ZERO };
            let updated = states.into_iter().enumerate().map(|(index, state)| state.after(wait(index)));
            states = updated.collect::<Result<_, _>>()?;
            if states[0].has_ended() {
                activity.note(Side::Interactor, true)?;
            }
            for (process, state) in processes.iter().zip(&states[1..]) {
                if state.has_ended() != states[0].has_ended() {
                    process.release_pipes();
                }
            }
        }
        let mut outcomes = Vec::from_iter(states.into_iter().filter_map(State::into_outcome));
        let manager = Outcome { stdout: captured(&stdout, job.limits.output)?, ..outcomes.remove(0) };
        Ok((manager, outcomes))
    }
}

impl Process<'_> {
    fn release_pipes(&self) {
        for pipe in self.pipes {
            // If it cannot be opened, the side that is left runs into its wall limit.
            let flags = OFlags::RDWR | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            let _ = rustix::fs::open(pipe, flags, Mode::empty());
        }
    }
}

impl State<'_> {
    fn has_ended(&self) -> bool {
        matches!(self, Self::Ended(_))
    }

    /// Waits up to `time` for the run's end.
    fn after(self, time: Duration) -> Result<Self, Error> {
        match self {
            Self::Running(run) if run.has_ended(None, time)? => run.finish().map(Self::Ended),
            state => Ok(state),
        }
    }

    fn into_outcome(self) -> Option<Outcome> {
        if let Self::Ended(outcome) = self { Some(outcome) } else { None }
    }
}
