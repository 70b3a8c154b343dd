//! How a run is claimed, and leaves the queue with one result. The rules are those of `queue`.

use std::collections::BTreeSet;

use judge_engine::internal::{RunRequest, RunResult};
use judge_report::internal::compact;

use super::encoding::parsed;
use super::queue::{Claim, LEASE_MS};
use super::run_room::{LARGE_BYTES, make_room_for_runs};
use crate::db::{Database, DbResult, Mode, Signal, Value, numbered, row, values};

const REVISION: &str = "COALESCE((SELECT revision FROM problems WHERE problems.id = runs.problem), '')";
/// A run that has ever been tried is claimed only by itself, so that it can be blamed if it kills its worker.
const MAY_FOLLOW: &str = "finished IS NULL AND attempts = 0 AND failures = 0 AND problem = ''";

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

impl Database {
    /// Claims the next run that has no problem, or whose problem has one of these `revisions` or is no longer served.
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
    /// its lane that need no problem. It divides their number by `shares` and claims only that many, so that the other
    /// cores have work too.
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
            session.signal(Signal::Queued);
            Ok(())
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
            for &(id, ..) in &stored {
                session.signal(Signal::Changed(id));
            }
            let grown = BTreeSet::from_iter(
                stored.iter().filter(|&&(.., bytes)| bytes > LARGE_BYTES).map(|(_, token, _)| token),
            );
            grown.into_iter().try_for_each(|token| make_room_for_runs(session, token))?;
            Ok(stored.iter().map(|&(id, ..)| id).collect())
        })
    }
}
