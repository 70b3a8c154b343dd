//! How a run enters the queue, is claimed, and leaves it with one result. The rules are those of `queue`.

use std::collections::BTreeSet;

use judge_engine::internal::{RunRequest, RunResult};
use judge_report::internal::compact;

use super::accounts::Caller;
use super::encoding::parsed;
use super::queue::{Claim, LEASE_MS};
use super::run_room::{LARGE_BYTES, counted_bytes, make_room_for_runs};
use super::runs::Api;
use crate::db::{Database, DbResult, Mode, Session, Signal, Value, numbered, row, values};
use crate::limits::{WAITING_RUNS, WAITING_RUNS_SIZE};

const REVISION: &str = "COALESCE((SELECT revision FROM problems WHERE problems.id = runs.problem), '')";
/// A run that has ever been tried is claimed only by itself, so that it can be blamed if it kills its worker.
const MAY_FOLLOW: &str = "finished IS NULL AND attempts = 0 AND failures = 0 AND problem = ''";

pub(crate) struct NewRun {
    pub(crate) name: String,
    pub(crate) api: Api,
    /// The problem is served under this key, which is empty if there is none.
    pub(crate) problem: String,
    /// These two are JSON.
    pub(crate) request: String,
    pub(crate) details: String,
    pub(crate) callback: Option<String>,
}

#[derive(Clone)]
pub(crate) struct QueuedRun {
    pub(crate) id: i64,
    pub(crate) name: String,
}

row! {
    /// A run that is claimed together with others.
    pub(crate) struct Follower {
        pub(crate) id: i64,
        pub(crate) token: String,
        request: Vec<u8>,
    }
}

impl Follower {
    pub(crate) fn request(&self) -> DbResult<RunRequest> {
        parsed(&self.request)
    }
}

impl NewRun {
    fn bytes(&self) -> i64 {
        counted_bytes(self.request.len() + self.details.len())
    }

    /// Whether the `runs` fit into a lane in which `count` others wait, which have this many `bytes`.
    pub(crate) fn fit_into_lane(runs: &[Self], count: i64, bytes: i64) -> bool {
        let bytes = bytes + runs.iter().map(Self::bytes).sum::<i64>();
        count + runs.len() as i64 <= WAITING_RUNS && bytes <= WAITING_RUNS_SIZE.as_u64() as i64
    }
}

impl Database {
    /// Stores them all in one commit. If the caller's lane has no room for all, it stores none and gives `None`.
    pub(crate) fn add_runs(&self, caller: &Caller, runs: &[NewRun]) -> DbResult<Option<Vec<QueuedRun>>> {
        let lane = "SELECT count(*), CAST(COALESCE(sum(bytes), 0) AS BIGINT), COALESCE(max(turn), 0),
                        (SELECT COALESCE(min(turn), 0) FROM runs WHERE finished IS NULL)
                    FROM runs WHERE lane = $1 AND finished IS NULL";
        self.with(Mode::Transaction, |session| {
            let (count, bytes, last_turn, served_turn): (i64, i64, i64, i64) =
                session.one(lane, values![caller.id])?;
            if !NewRun::fit_into_lane(runs, count, bytes) {
                return Ok(None);
            }
            let queued = insert(session, caller, runs, last_turn.max(served_turn) + 1)?;
            if runs.iter().any(|run| run.bytes() > LARGE_BYTES) {
                make_room_for_runs(session, &caller.token)?;
            }
            session.signal(Signal::Queued).map(|()| Some(queued))
        })
    }

    /// Claims the next run that needs no problem, or one with one of these `revisions`, or one that is no longer served.
    pub(crate) fn claim_run(&self, worker: &str, lease: &str, revisions: &str) -> DbResult<Option<Claim>> {
        let sql = format!(
            "UPDATE runs SET lease = $2, worker = $1, expires = {{now}} + $4, attempts = attempts + 1, avoided = 0
             WHERE id = (
                 SELECT id FROM runs
                 WHERE finished IS NULL AND expires < {{now}} AND (worker <> $1 OR avoided < {{now}})
                     AND (problem = '' OR $3 LIKE '%' || {REVISION} || '%')
                 ORDER BY turn, id LIMIT 1 {{skip_locked}})
             RETURNING 'run', id, lease, problem, '', {REVISION}, attempts, failures"
        );
        self.with(Mode::Autocommit, |session| {
            session.first(&sql, values![worker, lease, revisions, LEASE_MS])
        })
    }

    /// Gives the hash of the run's token with its request, unless the run has been removed. The inner error means that
    /// the request is damaged, which no retry can mend.
    pub(crate) fn run_request(&self, id: i64) -> DbResult<Option<(String, DbResult<RunRequest>)>> {
        let sql = "SELECT token, request FROM runs JOIN run_requests ON run = id WHERE id = $1";
        let found = self.read::<(String, Vec<u8>)>(sql, values![id])?.pop();
        Ok(found.map(|(token, request)| (token, parsed(&request))))
    }

    /// Claims up to `most` more runs under the lease of one that has just been done. They are the next small ones in
    /// its lane that need no problem. It takes only one of `shares` equal shares of those, so that no core stays idle.
    pub(crate) fn claim_followers(
        &self,
        first: &Claim,
        most: usize,
        shares: usize,
    ) -> DbResult<Vec<Follower>> {
        let count = format!(
            "SELECT lane, worker, (SELECT count(*) FROM (
                 SELECT 1 FROM runs WHERE lane = own.lane AND {MAY_FOLLOW} LIMIT $2) AS waiting)
             FROM runs AS own WHERE id = $1"
        );
        let claim = format!(
            "UPDATE runs SET lease = $3, worker = $2, expires = {{now}} + $4, attempts = 1
             WHERE id IN (SELECT id FROM runs WHERE lane = $1 AND {MAY_FOLLOW} AND bytes <= $5
                          ORDER BY turn LIMIT $6 {{skip_locked}})
             RETURNING id, token, (SELECT request FROM run_requests WHERE run = id)"
        );
        let counted =
            self.read::<(i64, String, i64)>(&count, values![first.id, (most * shares) as i64])?.pop();
        let Some((lane, worker, waiting @ 1..)) = counted else { return Ok(Vec::new()) };
        let share = (waiting as usize).div_ceil(shares) as i64;
        let mut followers: Vec<Follower> = self.with(Mode::Autocommit, |session| {
            session.all(&claim, values![lane, &worker, &first.lease, LEASE_MS, LARGE_BYTES, share])
        })?;
        followers.sort_by_key(|follower| follower.id);
        Ok(followers)
    }

    /// Returns followers that are still under this `lease` to the queue, as if they had never been claimed.
    pub(crate) fn give_back_followers(&self, lease: &str, ids: &[i64]) -> DbResult<()> {
        let listed = numbered("?", ids.len(), 2).join(", ");
        let sql = format!(
            "UPDATE runs SET lease = '', expires = 0, attempts = 0 WHERE id IN ({listed}) AND lease = $1"
        );
        let parameters = Vec::from_iter([lease.into()].into_iter().chain(ids.iter().map(|&id| id.into())));
        self.with(Mode::Autocommit, |session| {
            session.run(&sql, &parameters)?;
            session.signal(Signal::Queued)
        })
    }

    /// Stores the results of those runs that are still under this `lease`, and gives their ids.
    pub(crate) fn finish_runs(&self, lease: &str, results: &[(i64, RunResult)]) -> DbResult<Vec<i64>> {
        let texts = Vec::from_iter(results.iter().map(|(_, result)| compact(result)));
        let ids = numbered("?", results.len(), 2);
        let values = numbered("?", results.len(), 2 + results.len());
        let cases: String =
            ids.iter().zip(values).map(|(id, value)| format!("WHEN {id} THEN {value} ")).collect();
        let sql = format!(
            "UPDATE runs SET finished = {{now}}, lease = '', result = CASE id {cases} END,
                 bytes = bytes + length(CASE id {cases} END)
             WHERE id IN ({}) AND lease = $1 RETURNING id, token, bytes",
            ids.join(", ")
        );
        let mut parameters = vec![Value::from(lease)];
        parameters.extend(results.iter().map(|&(id, _)| Value::from(id)));
        parameters.extend(texts.iter().map(|text| Value::from(text.as_bytes())));
        self.with(Mode::Transaction, |session| {
            let stored: Vec<(i64, String, i64)> = session.all(&sql, &parameters)?;
            session.signal_all(&Vec::from_iter(stored.iter().map(|&(id, ..)| Signal::Changed(id))))?;
            let grown = BTreeSet::from_iter(
                stored.iter().filter(|&&(.., bytes)| bytes > LARGE_BYTES).map(|(_, token, _)| token),
            );
            grown.into_iter().try_for_each(|token| make_room_for_runs(session, token))?;
            Ok(stored.iter().map(|&(id, ..)| id).collect())
        })
    }
}

/// The runs get the turns from `first_turn` on.
fn insert(
    session: &mut Session,
    caller: &Caller,
    runs: &[NewRun],
    first_turn: i64,
) -> DbResult<Vec<QueuedRun>> {
    let rows = numbered("($1, $2, {now}, ?, ?, ?, ?, ?, ?, ?)", runs.len(), 3).join(", ");
    let sql = format!(
        "INSERT INTO runs (token, lane, created, turn, name, api, bytes, problem, callback, callback_due)
         VALUES {rows} RETURNING turn, id"
    );
    let mut parameters = values![&caller.token, caller.id].to_vec();
    for (run, turn) in runs.iter().zip(first_turn..) {
        let callback = run.callback.as_deref();
        let due = callback.map(|_| 0_i64);
        parameters.extend_from_slice(values![
            turn,
            &run.name,
            run.api.name(),
            run.bytes(),
            &run.problem,
            callback,
            due
        ]);
    }
    let mut added: Vec<(i64, i64)> = session.all(&sql, &parameters)?;
    added.sort_unstable();

    let rows = numbered("(?, ?, ?)", runs.len(), 1).join(", ");
    let mut parameters = Vec::new();
    let mut queued = Vec::new();
    for (run, (_, id)) in runs.iter().zip(added) {
        parameters.extend_from_slice(values![id, run.details.as_bytes(), run.request.as_bytes()]);
        queued.push(QueuedRun { id, name: run.name.clone() });
    }
    session.run(&format!("INSERT INTO run_requests (run, details, request) VALUES {rows}"), &parameters)?;
    Ok(queued)
}
