//! Spares a run most of its runtime's start-up, and decides whether the result can stand for that of a fresh start.
//!
//! Once a result cannot, the program is started afresh for good. So a slow program loses at most one run on each thread.

mod python;

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Ending, Job, Limit, Limits, Outcome, Sandbox, WarmStart};

use super::attempt::Attempt;
use super::workspace::Workspace;
use crate::config::Conventions;
use crate::error::Result;

/// A longer run would gain more from the runtime's better compiler than it loses at the start.
const LONGEST_SHORT_RUN: Duration = Duration::from_millis(250);
/// The margin below the memory limit. A forked child seems smaller than a fresh start, because it has not read the parts
/// of the interpreter's files that the start-up needs.
const UNCOUNTED_BYTES: u64 = 32 << 20;

/// How one program is started. Each method takes the job of a fresh start.
pub(crate) struct FastStart {
    way: Way,
    is_given_up: AtomicBool,
}

enum Way {
    /// The language has no fast start.
    None,
    /// The language has a fast start, but this program cannot use it, for this reason.
    Refused(String),
    /// Each run is forked from an interpreter that has started up.
    Warm(WarmStart),
    /// The language's `short_run` is tried first, in place of the first `replaced` words of the command.
    ShortRun { command: Vec<OsString>, replaced: usize },
}

impl FastStart {
    /// For runs that always start afresh.
    pub(super) fn none() -> &'static Self {
        static NONE: FastStart = FastStart { way: Way::None, is_given_up: AtomicBool::new(false) };
        &NONE
    }

    /// For the program that a fresh start runs with this `command` and `environment`.
    pub(super) fn new(
        attempt: Attempt,
        workspace: &Workspace,
        command: &[OsString],
        environment: &[(OsString, OsString)],
        is_allowed: bool,
    ) -> Self {
        let language = attempt.toolchain.language;
        let is_python = language.follows(Conventions::Python);
        let way = if !is_python && language.short_run().is_empty() {
            Way::None
        } else if !is_allowed {
            Way::Refused("`fast_start` is off in config.toml".to_owned())
        } else if !attempt.layout.steps.options.runtime.is_empty() {
            Way::Refused("the runtime is given options".to_owned())
        } else if is_python {
            let folder = workspace.out().join("warm");
            python::warm_start(attempt, command, environment, &folder).map_or_else(Way::Refused, Way::Warm)
        } else if let Some(pattern) = &language.short_run_unless
            && attempt.layout.reached_texts().any(|text| pattern.0.is_match(&text))
        {
            Way::Refused("the program matches `short_run_unless`".to_owned())
        } else {
            let short = attempt.run_command(language.short_run(), workspace);
            Way::ShortRun { command: short, replaced: command.len() }
        };
        Self { way, is_given_up: AtomicBool::new(false) }
    }

    /// Runs the job the fast way, and again afresh if that could have changed the result.
    pub(super) fn run(&self, sandbox: &Sandbox, job: &Job) -> Result<Outcome> {
        if let Some(outcome) = self.run_short(sandbox, job)? {
            return Ok(outcome);
        }
        let warm_job = self.warmed(job.clone());
        let outcome = sandbox.run(&warm_job)?;
        Ok(if self.needs_fresh_start(&warm_job, &outcome) { sandbox.run(job)? } else { outcome })
    }

    /// Runs the job the fast way, and says why that does not work. It is `None` if the language has no such way.
    pub(super) fn try_out(&self, sandbox: &Sandbox, job: &Job) -> Result<Option<Result<(), String>>> {
        let failure = match &self.way {
            Way::None => return Ok(None),
            Way::Refused(cause) => Some(cause.clone()),
            Way::Warm(_) => {
                let Outcome { ending, warm_start_failure, .. } = sandbox.run(&self.warmed(job.clone()))?;
                let cause = "a correct program fails when it is forked";
                warm_start_failure.or((ending != Ending::Exited(0)).then(|| cause.to_owned()))
            }
            Way::ShortRun { .. } => {
                let cause = "a correct program fails with `short_run`, or takes too long";
                self.run_short(sandbox, job)?.is_none().then(|| cause.to_owned())
            }
        };
        Ok(Some(failure.map_or(Ok(()), Err)))
    }

    /// Has the job forked from a warm process, if the program has one. Its outcome is for [`Self::note`].
    pub(crate) fn warmed<'j>(&'j self, mut job: Job<'j>) -> Job<'j> {
        if let Way::Warm(start) = self.way() {
            job.warm_start = Some(start);
        }
        job
    }

    /// Keeps a warm start that has failed from being tried for each run.
    pub(crate) fn note(&self, outcome: &Outcome) {
        if outcome.warm_start_failure.is_some() {
            self.give_up();
        }
    }

    /// Does what [`Self::note`] does, and tells whether the job was forked and came near a limit. If so, the program's
    /// later jobs start afresh.
    pub(crate) fn needs_fresh_start(&self, job: &Job, outcome: &Outcome) -> bool {
        self.note(outcome);
        let was_forked = job.warm_start.is_some() && outcome.warm_start_failure.is_none();
        let is_needed = was_forked && is_near_limit(outcome, job.limits);
        if is_needed {
            self.give_up();
        }
        is_needed
    }

    /// The outcome of the language's `short_run`, if it has that command and the outcome can stand.
    fn run_short(&self, sandbox: &Sandbox, job: &Job) -> Result<Option<Outcome>> {
        let Way::ShortRun { command, replaced } = self.way() else { return Ok(None) };
        let command = [command, &job.command[*replaced..]].concat();
        let mut job = job.clone();
        job.command = &command;
        // These limits are so far below the real ones that a fresh start would keep those too.
        job.limits.cpu = LONGEST_SHORT_RUN.min(job.limits.cpu / 3);
        job.limits.wall /= 2;
        job.limits.memory = ByteSize(job.limits.memory.as_u64() / 2);
        let outcome = sandbox.run(&job)?;
        // A runtime exits with 1 when it cannot start, and when the program runs out of stack or memory.
        if matches!(outcome.ending, Ending::Exited(status) if status != 1) && outcome.wall < job.limits.wall {
            return Ok(Some(outcome));
        }
        self.give_up();
        Ok(None)
    }

    fn give_up(&self) {
        self.is_given_up.store(true, Ordering::Relaxed);
    }

    fn way(&self) -> &Way {
        if self.is_given_up.load(Ordering::Relaxed) { &Way::None } else { &self.way }
    }
}

/// Whether a fresh start could end on the other side of a limit than this forked run.
fn is_near_limit(outcome: &Outcome, limits: Limits) -> bool {
    // The child has passed these limits even without the start-up, so a fresh start would pass them too.
    if matches!(outcome.ending, Ending::Exceeded(Limit::Cpu | Limit::Wall | Limit::Output | Limit::Space)) {
        return false;
    }
    let is_near = |used: Duration, limit: Duration| used > limit - limit / 4;
    let memory = limits.memory.as_u64();
    is_near(outcome.cpu, limits.cpu)
        || is_near(outcome.wall.saturating_sub(outcome.waited), limits.wall)
        || outcome.memory.as_u64() + UNCOUNTED_BYTES.min(memory / 2) > memory
}
