//! Takes in runs.

use super::accounts::Caller;
use super::run_room::{LARGE_BYTES, counted_bytes, make_room_for_runs};
use super::runs::Api;
use crate::db::{Database, DbResult, Mode, Session, Signal, numbered, values};
use crate::limits::{WAITING_RUNS, WAITING_RUNS_SIZE};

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
            session.signal(Signal::Queued);
            Ok(Some(queued))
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
