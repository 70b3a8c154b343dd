//! Takes a job through its work on a thread of its own, and stores what came of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::time::Instant;

use judge_engine::Error;
use judge_engine::internal::RunResult;
use tracing::info;

use super::job::{Ending, Job, retry};
use super::{judging, running};
use crate::db::Signal;
use crate::problems::ServedProblems;
use crate::settings::Machine;
use crate::store::{Claim, JobKind};

pub(super) fn carry_out(job: &Job, machine: &Machine, problems: &ServedProblems) {
    let Machine { database, options, .. } = machine;
    let stop = &options.cancel;
    let claim @ Claim { id, kind, problem, .. } = &job.claim;
    let started = Instant::now();
    let work = || match kind {
        JobKind::Submission => judging::judge(job, database, problems, stop),
        JobKind::Run => running::run(job, machine, problems),
    };
    let ending = catch_unwind(AssertUnwindSafe(|| job.refusal().unwrap_or_else(work)));
    let ending = match ending.unwrap_or_else(|_| job.failed(&Error::Failed("this is a bug in judge".into())))
    {
        Ending::GivenUp { for_student, .. } if *kind == JobKind::Run => {
            Ending::Ran(RunResult::of_judge_error(&for_student))
        }
        Ending::GivenUp { for_student, cause } => {
            Ending::Judged(judging::given_up(claim, &for_student, &cause))
        }
        ending => ending,
    };
    let time = started.elapsed();
    let free_core = || {
        job.is_judged.store(true, Ordering::Release);
        database.signals().raise(Signal::Queued);
    };
    // If another worker has the lease by now, this changes nothing.
    let give_back = |has_failed| _ = retry(stop, || database.give_back(claim, has_failed));
    match ending {
        Ending::Judged(outcome) => {
            free_core();
            if retry(stop, || database.finish(claim, &outcome)) == Some(true) {
                info!(
                    submission = id,
                    problem,
                    verdict = outcome.verdict.code(),
                    ms = time.as_millis() as u64,
                    "judged"
                );
            } else {
                give_back(false);
            }
        }
        Ending::Ran(result) => {
            job.followers.run(machine, claim, result, time);
            free_core();
            retry(stop, || job.followers.settle(database, &claim.lease));
        }
        ending => {
            free_core();
            give_back(matches!(ending, Ending::Failed));
        }
    }
    job.has_ended.store(true, Ordering::Release);
    database.signals().raise(Signal::Queued);
}
