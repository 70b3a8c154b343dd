//! The queue: whose turn it is, who holds a submission, and how it leaves with one result.
//!
//! The queue has a `lane` for each account, and lanes take turns. A worker claims a submission under a random lease,
//! which expires unless it is renewed. Every later change names the lease, so a worker that has lost it changes nothing.
//! Runs wait in a table of their own, under the same rules.

use std::time::Duration;

use judge_engine::{Judgement, Verdict};

use super::assignments::begin_change;
use crate::db::{Database, DbResult, Mode, Session, Signal, named, row, values};

pub(crate) const LEASE: Duration = Duration::from_secs(8);
pub(super) const LEASE_MS: i64 = LEASE.as_millis() as i64;

/// This gives the turn of a new submission in lane `$1`: after that lane's last, and after the turn being served.
pub(super) const NEXT_TURN: &str = "1 + (SELECT COALESCE(max(turn), 0) FROM (
    SELECT min(turn) AS turn FROM queue UNION ALL SELECT max(turn) FROM queue WHERE lane = $1) AS bounds)";
/// This gives the server's revision of a queued submission's problem, which is empty if the problem is not served.
const REVISION: &str = "COALESCE((SELECT revision FROM problems WHERE id = queue.problem), '')";
/// This holds if a queued submission's problem is a copy with secret tests, which is served only once they are drawn.
const HAS_SECRET_TESTS: &str =
    "EXISTS (SELECT 1 FROM assigned_problems AS copy WHERE copy.problem = queue.problem
    AND copy.problem <> source)";
pub(super) const REJUDGING_LANE: i64 = 0;

named! {
    /// What a worker can claim.
    #[derive(Default)]
    pub(crate) enum JobKind {
        #[default]
        Submission = "submission",
        Run = "run",
    }
}

row! {
    #[derive(Default)]
    pub(crate) struct Claim {
        pub(crate) kind: JobKind,
        pub(crate) id: i64,
        pub(crate) lease: String,
        /// It is empty for a run that belongs to no problem.
        pub(crate) problem: String,
        /// It is empty for every run.
        pub(crate) language: String,
        pub(crate) revision: String,
        /// The count includes the current attempt.
        pub(crate) attempts: i64,
        pub(crate) failures: i64,
    }
}

/// What is stored of a judged submission.
pub(crate) struct Outcome {
    pub(crate) verdict: Verdict,
    /// If there are hidden tests, this is the verdict on the others.
    pub(crate) visible_verdict: Option<Verdict>,
    /// The verdict `JE` has no mark.
    pub(crate) mark: Option<Mark>,
    /// It has no mark because it holds several programs.
    pub(crate) is_tie: bool,
    /// These are the packed records of the result, without and with the hidden tests' data.
    pub(crate) for_student: Vec<u8>,
    pub(crate) for_teacher: Vec<u8>,
}

pub(crate) struct Mark {
    pub(crate) summary: Box<Judgement>,
    /// If the verdict is `PA`, this is that of the first test that failed.
    pub(crate) first_failure: Option<Verdict>,
    /// This identifies the rules by which the mark was given.
    pub(crate) terms: String,
}

/// Which submissions are judged again.
pub(crate) struct Rejudge<'a> {
    pub(crate) assignment: Option<i64>,
    /// The submissions call their problem by this name, and it is served under this key.
    pub(crate) problem: &'a str,
    pub(crate) key: &'a str,
    /// These select only the submissions that have them.
    pub(crate) id: Option<i64>,
    pub(crate) verdict: Option<Verdict>,
}

impl Claim {
    /// Gives its id as a submission's or else as a run's, for the log.
    pub(crate) fn ids(&self) -> (Option<i64>, Option<i64>) {
        if self.kind == JobKind::Submission { (Some(self.id), None) } else { (None, Some(self.id)) }
    }
}

/// Of two marks on one scale, that with the higher merit is the better.
fn merit(summary: &Judgement) -> f64 {
    match summary.verdict {
        Verdict::Accepted | Verdict::PartlyAccepted if summary.minimizes => -summary.score,
        Verdict::Accepted | Verdict::PartlyAccepted => summary.score,
        // A failed submission scores 0, but must rank below every accepted one, whose merit may be negative.
        _ => f64::MIN,
    }
}

impl Database {
    /// Claims the next submission whose problem has one of these `revisions`, or is no longer served.
    pub(crate) fn claim_submission(
        &self,
        worker: &str,
        lease: &str,
        revisions: &str,
    ) -> DbResult<Option<Claim>> {
        let sql = format!(
            "UPDATE queue SET lease = $2, worker = $1, expires = {{now}} + $4, attempts = attempts + 1,
                 avoided = 0, progress = ''
             WHERE submission = (
                 SELECT submission FROM queue
                 WHERE expires < {{now}} AND (worker <> $1 OR avoided < {{now}}) AND $3 LIKE '%' || {REVISION} || '%'
                     AND ({REVISION} <> '' OR NOT {HAS_SECRET_TESTS})
                 ORDER BY turn, submission LIMIT 1 {{skip_locked}})
             RETURNING 'submission', submission, lease, problem,
                 (SELECT language FROM submissions WHERE id = submission), {REVISION}, attempts, failures"
        );
        self.with(Mode::Autocommit, |session| {
            let claim: Option<Claim> = session.first(&sql, values![worker, lease, revisions, LEASE_MS])?;
            if let Some(claim) = &claim {
                session.signal(Signal::Changed(claim.id));
            }
            Ok(claim)
        })
    }

    /// Renews the lease and adds lines of progress. Gives `false` if the lease is lost or the problem has changed.
    pub(crate) fn renew(&self, claim: &Claim, progress: &str) -> DbResult<bool> {
        if claim.kind == JobKind::Run {
            // The lease may have passed on to the run's followers.
            let sql =
                "UPDATE runs SET expires = {now} + $2 WHERE finished IS NULL AND lease = $1 RETURNING id";
            let renew = |session: &mut Session| session.first::<i64>(sql, values![&claim.lease, LEASE_MS]);
            return Ok(self.with(Mode::Autocommit, renew)?.is_some());
        }
        let sql = format!(
            "UPDATE queue SET expires = {{now}} + $3, progress = progress || $4 WHERE submission = $1 AND lease = $2
             RETURNING {REVISION}"
        );
        self.with(Mode::Autocommit, |session| {
            let revision = session.first(&sql, values![claim.id, &claim.lease, LEASE_MS, progress])?;
            if !progress.is_empty() {
                session.signal(Signal::Changed(claim.id));
            }
            Ok(revision.as_ref() == Some(&claim.revision))
        })
    }

    /// Returns the job to its place in the queue. After a failure, another worker is preferred if there is one.
    pub(crate) fn give_back(&self, claim: &Claim, has_failed: bool) -> DbResult<()> {
        let (table, key, progress) = match claim.kind {
            JobKind::Submission => ("queue", "submission", "progress = '',"),
            JobKind::Run => ("runs", "id", ""),
        };
        let sql = &format!(
            "UPDATE {table} SET lease = '', expires = 0, {progress} attempts = attempts - 1, failures = failures + $3,
                 avoided = {{now}} + $3 * CASE
                     WHEN EXISTS (SELECT 1 FROM workers WHERE workers.id <> {table}.worker AND seen > {{now}} - $4
                                  AND revisions LIKE '%' || $5 || '%')
                     THEN 60000 ELSE 200 END
             WHERE {key} = $1 AND lease = $2"
        );
        let failures = i64::from(has_failed);
        self.with(Mode::Autocommit, |session| {
            session.run(sql, values![claim.id, &claim.lease, failures, LEASE_MS, &claim.revision])?;
            session.signal(Signal::Changed(claim.id));
            session.signal(Signal::Queued);
            Ok(())
        })
    }

    /// Stores the result. If the lease is lost or the problem has changed, it stores nothing and gives `false`.
    pub(crate) fn finish(&self, claim: &Claim, outcome: &Outcome) -> DbResult<bool> {
        let Claim { id, lease, revision, .. } = claim;
        let Outcome { verdict, visible_verdict, mark, is_tie, for_student, for_teacher } = outcome;
        let visible_verdict = visible_verdict.map(Verdict::code);
        self.with(Mode::Transaction, |session| {
            let leave = format!("DELETE FROM queue WHERE submission = $1 AND lease = $2 AND {REVISION} = $3
                                 RETURNING worker");
            let Some(worker) = session.first::<String>(&leave, values![*id, lease, revision])? else { return Ok(false) };
            let keep = "INSERT INTO results (submission, revision, worker, judged, for_student, for_teacher)
                        VALUES ($1, $2, $3, {now}, $4, $5)
                        ON CONFLICT (submission) DO UPDATE SET revision = $2, worker = $3,
                            judged = {now}, for_student = $4, for_teacher = $5";
            session.run(keep, values![*id, revision, &worker, &for_student[..], &for_teacher[..]])?;
            match mark {
                Some(Mark { summary, first_failure, terms }) => session.run(
                    "UPDATE submissions SET verdict = $2, score = $3, max_score = $4, full_score = $5, merit = $6,
                         terms = $7, language = $8, visible_verdict = $9, first_failure = $10, is_tie = 0
                     WHERE id = $1",
                    values![*id, verdict.code(), summary.score, summary.max_score, summary.full_score(),
                            merit(summary), terms, &summary.language, visible_verdict, first_failure.map(Verdict::code)],
                )?,
                // The judge's failure in a rejudge leaves the earlier mark, and so costs no point.
                None => session.run(
                    "UPDATE submissions SET verdict = $2, visible_verdict = $3, is_tie = $4 WHERE id = $1",
                    values![*id, verdict.code(), visible_verdict, i64::from(*is_tie)],
                )?,
            }
            session.signal(Signal::Changed(*id));
            Ok(true)
        })
    }

    /// Queues submissions in a lane of their own, unless they are queued already, and gives their number.
    pub(crate) fn rejudge(&self, selection: &Rejudge) -> DbResult<usize> {
        let Rejudge { assignment, problem, key, id, verdict } = *selection;
        let verdict = verdict.map(Verdict::code);
        let sql = "INSERT INTO queue (lane, submission, problem, turn)
                   SELECT $1, id, $7, $2 - 1 + row_number() OVER (ORDER BY id) FROM submissions
                   WHERE id BETWEEN $3 AND $4 AND problem = $5 AND verdict = COALESCE($6, verdict)
                       AND COALESCE(assignment, 0) = COALESCE($8, 0)
                   ON CONFLICT DO NOTHING";
        let (first, last) = id.map_or((0, i64::MAX), |id| (id, id));
        self.with(Mode::LongTransaction, |session| {
            assignment.map(|assignment| begin_change(session, assignment)).transpose()?;
            let turn: i64 = session.one(&format!("SELECT {NEXT_TURN}"), values![REJUDGING_LANE])?;
            session
                .run(sql, values![REJUDGING_LANE, turn, first, last, problem, verdict, key, assignment])?;
            let count = "SELECT count(*) FROM queue WHERE lane = $1 AND turn >= $2";
            let queued: i64 = session.one(count, values![REJUDGING_LANE, turn])?;
            session.signal(Signal::Queued);
            Ok(queued as usize)
        })
    }
}
