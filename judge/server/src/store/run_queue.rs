//! How a run enters the queue, is claimed, and leaves it with one result. The rules are those of `queue`.

use judge_engine::internal::{RunRequest, RunResult};
use judge_report::internal::compact;

use super::accounts::Caller;
use super::encoding::parsed;
use super::queue::{Claim, LEASE_MS};
use super::run_room::{LARGE_BYTES, counted_bytes, make_room_for_runs};
use super::runs::Api;
use crate::db::{Database, DbResult, Mode, Signal, values};
use crate::limits::{WAITING_RUNS, WAITING_RUNS_SIZE};

const REVISION: &str = "COALESCE((SELECT revision FROM problems WHERE problems.id = runs.problem), '')";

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
        let add =
            "INSERT INTO runs (name, token, api, created, bytes, problem, lane, turn, callback, callback_due)
                   VALUES ($1, $2, $3, {now}, $4, $5, $6, $7, $8, $9) RETURNING id";
        let add_request = "INSERT INTO run_requests (run, details, request) VALUES ($1, $2, $3)";
        self.with(Mode::Transaction, |session| {
            let (count, bytes, last_turn, served_turn): (i64, i64, i64, i64) =
                session.one(lane, values![caller.id])?;
            if !NewRun::fit_into_lane(runs, count, bytes) {
                return Ok(None);
            }
            let mut queued = Vec::new();
            for (run, turn) in runs.iter().zip(last_turn.max(served_turn) + 1..) {
                let NewRun { name, api, problem, request, details, callback } = run;
                let due = callback.as_ref().map(|_| 0_i64);
                let Caller { id: lane, token, .. } = caller;
                let row = values![
                    name,
                    token,
                    api.name(),
                    run.bytes(),
                    problem,
                    *lane,
                    turn,
                    callback.as_deref(),
                    due
                ];
                let id = session.one(add, row)?;
                session.run(add_request, values![id, details.as_bytes(), request.as_bytes()])?;
                queued.push(QueuedRun { id, name: name.clone() });
            }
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

    /// Stores the result, or gives `false` if the lease is lost. It does not wait for the disk: after a power cut, the
    /// run is simply done again.
    pub(crate) fn finish_run(&self, claim: &Claim, result: &RunResult) -> DbResult<bool> {
        let sql = "UPDATE runs SET finished = {now}, result = $3, bytes = bytes + $4, lease = ''
                   WHERE id = $1 AND lease = $2 RETURNING token";
        let result = compact(result);
        let bytes = result.len() as i64;
        self.with(Mode::Autocommit, |session| {
            let row = values![claim.id, &claim.lease, result.as_bytes(), bytes];
            let Some(token) = session.first::<String>(sql, row)? else { return Ok(false) };
            if bytes > LARGE_BYTES {
                make_room_for_runs(session, &token)?;
            }
            session.signal(Signal::Changed(claim.id)).map(|()| true)
        })
    }
}
