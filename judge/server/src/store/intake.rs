//! Takes in submissions.

use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_engine::HandIn;
use serde::{Deserialize, Serialize};

use super::accounts::Caller;
use super::assignments::begin_change;
use super::encoding::unpacked;
use super::queue::NEXT_TURN;
use super::teams::TEAM;
use crate::db::{Database, DbError, DbResult, Mode, Session, Signal, values};
use crate::limits::WAITING_SUBMISSIONS;

const MINUTE_MS: i64 = 60_000;

/// A hand-in as it is stored. Keys may be added with a default; any other change needs a migration.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sources {
    files: Vec<(String, String)>,
    language: Option<String>,
    entry: Option<String>,
    /// Their contents are in Base64. The key is left out if there are none, so that digests of format 1 stay valid.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    binary_files: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<String>,
}

pub(crate) struct NewSubmission {
    pub(crate) caller: Caller,
    pub(crate) problem: String,
    /// The problem is served under this key.
    pub(crate) served: String,
    pub(crate) conditions: Option<Conditions>,
    /// In a contest, it counts at this time, when its last byte arrived. Any other counts when it is stored.
    pub(crate) received: Option<Instant>,
    pub(crate) language: String,
    pub(crate) key: Option<String>,
    /// A submission that equals the caller's latest one to the problem is taken for that one, if that was made since
    /// this time.
    pub(crate) merges_since: Option<i64>,
    /// This is a hash of the problem and the sources.
    pub(crate) digest: String,
    /// These are the packed [`Sources`].
    pub(crate) sources: Vec<u8>,
}

/// The conditions on which an assignment takes a submission.
#[derive(Clone, Copy)]
pub(crate) struct Conditions {
    pub(crate) assignment: i64,
    /// From this time on it is refused.
    pub(crate) closes: Option<i64>,
    pub(crate) attempts: Option<i64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Receipt {
    Stored(i64),
    /// The same submission was stored before.
    Repeated(i64),
    KeyTaken,
    /// The student must wait this many milliseconds.
    TooFast(i64),
    TooManyWaiting,
    Closed,
    /// The student or their team has used this many attempts, which is all.
    NoAttemptLeft(i64),
}

impl From<HandIn> for Sources {
    fn from(HandIn { files, binary_files, left_out, language, entry, .. }: HandIn) -> Self {
        let encoded = binary_files.into_iter().map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes)));
        Self { files, language, entry, binary_files: encoded.collect(), left_out }
    }
}

fn unpack_hand_in(bytes: &[u8]) -> DbResult<HandIn> {
    let sources: Sources = unpacked(bytes)?;
    let mut hand_in = HandIn::default();
    hand_in.files = sources.files;
    hand_in.language = sources.language;
    hand_in.entry = sources.entry;
    hand_in.left_out = sources.left_out;
    for (name, text) in sources.binary_files {
        let damaged = |error| DbError(format!("{name} is damaged: {error}"));
        let bytes = BASE64_STANDARD.decode(text).map_err(damaged)?;
        hand_in.binary_files.push((name, bytes));
    }
    Ok(hand_in)
}

impl Database {
    /// Stores them all in one commit. A student may have made `rate` submissions in the last minute.
    pub(crate) fn add_submissions(&self, submissions: &[NewSubmission], rate: u32) -> DbResult<Vec<Receipt>> {
        self.with(Mode::Transaction, |session| {
            session.signal(Signal::Queued);
            submissions.iter().map(|submission| add_submission(session, submission, rate)).collect()
        })
    }

    /// The inner error means that the sources are damaged, which no retry can mend.
    pub(crate) fn hand_in(&self, id: i64) -> DbResult<DbResult<HandIn>> {
        let sql = "SELECT hand_in FROM sources WHERE submission = $1";
        Ok(unpack_hand_in(&self.read::<Vec<u8>>(sql, values![id])?.pop().unwrap_or_default()))
    }
}

fn add_submission(session: &mut Session, submission: &NewSubmission, rate: u32) -> DbResult<Receipt> {
    let NewSubmission { caller, problem, served, conditions, language, key, digest, sources, .. } =
        submission;
    if let Some(id) = equal_latest(session, submission)? {
        return Ok(Receipt::Repeated(id));
    } else if let Some(receipt) = earlier(session, submission)? {
        return Ok(receipt);
    } else if let Some(refusal) = unmet_condition(session, submission)? {
        return Ok(refusal);
    } else if !caller.is_teacher() {
        let sql = "SELECT (SELECT created FROM submissions WHERE account = $1
                           ORDER BY id DESC LIMIT 1 OFFSET $2) + $3 - {now},
                          (SELECT count(*) FROM queue WHERE lane = $1)";
        match session.one::<(Option<i64>, i64)>(sql, values![caller.id, i64::from(rate) - 1, MINUTE_MS])? {
            (Some(wait @ 1..), _) => return Ok(Receipt::TooFast(wait.min(MINUTE_MS))),
            (_, WAITING_SUBMISSIONS..) => return Ok(Receipt::TooManyWaiting),
            _ => {}
        }
    }
    let add =
        "INSERT INTO submissions (account, problem, language, created, idempotency_key, digest, assignment)
               VALUES ($1, $2, $3, {now} - $7, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id";
    let assignment = conditions.map(|conditions| conditions.assignment);
    let waited = submission.received.map_or(0, |received| received.elapsed().as_millis() as i64);
    let Some(id) = session
        .first(add, values![caller.id, problem, language, key.as_deref(), digest, assignment, waited])?
    else {
        // Another server has just stored it.
        return Ok(earlier(session, submission)?.unwrap_or(Receipt::KeyTaken));
    };
    session.run("INSERT INTO sources (submission, hand_in) VALUES ($1, $2)", values![id, &sources[..]])?;
    let sql = format!("INSERT INTO queue (lane, submission, problem, turn) VALUES ($1, $2, $3, {NEXT_TURN})");
    session.run(&sql, values![caller.id, id, served])?;
    Ok(Receipt::Stored(id))
}

/// Finds the team's latest submission to the problem if it has the same sources, unless the judge has failed on it.
fn equal_latest(session: &mut Session, submission: &NewSubmission) -> DbResult<Option<i64>> {
    let NewSubmission { caller, problem, conditions, digest, merges_since: Some(since), .. } = submission
    else {
        return Ok(None);
    };
    let sql = format!(
        "SELECT id FROM submissions WHERE digest = $4 AND COALESCE(verdict, '') <> 'JE' AND created >= $5 AND id = (
             SELECT max(id) FROM submissions
             WHERE account IN ({TEAM}) AND problem = $3 AND COALESCE(assignment, 0) = $1)"
    );
    let assignment = conditions.map_or(0, |conditions| conditions.assignment);
    session.first(&sql, values![assignment, caller.id, problem, digest, *since])
}

fn unmet_condition(session: &mut Session, submission: &NewSubmission) -> DbResult<Option<Receipt>> {
    let Some(Conditions { assignment, closes, attempts }) = submission.conditions else { return Ok(None) };
    // Without the lock, two servers could both give out the last attempt.
    let now = begin_change(session, assignment)?;
    if now.is_none() || (closes.is_some() && closes <= now) {
        return Ok(Some(Receipt::Closed));
    }
    let Some(attempts) = attempts else { return Ok(None) };
    let sql = format!(
        "SELECT count(*) FROM submissions WHERE assignment = $1 AND account IN ({TEAM}) AND problem = $3
         AND (score IS NOT NULL OR EXISTS (SELECT 1 FROM queue WHERE submission = id))"
    );
    let used: i64 = session.one(&sql, values![assignment, submission.caller.id, &submission.problem])?;
    Ok((used >= attempts).then_some(Receipt::NoAttemptLeft(used)))
}

fn earlier(session: &mut Session, submission: &NewSubmission) -> DbResult<Option<Receipt>> {
    let Some(key) = &submission.key else { return Ok(None) };
    let sql = "SELECT id, digest FROM submissions WHERE account = $1 AND idempotency_key = $2";
    let found: Option<(i64, String)> = session.first(sql, values![submission.caller.id, key])?;
    let Some((id, digest)) = found else { return Ok(None) };
    Ok(Some(if digest == submission.digest { Receipt::Repeated(id) } else { Receipt::KeyTaken }))
}
