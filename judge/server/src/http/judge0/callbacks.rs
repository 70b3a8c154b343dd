//! Sends each finished submission to the address that it names.

use std::thread::{Builder, ScopedJoinHandle};
use std::time::Duration;

use axum::http::Request;
use axum::http::header::CONTENT_TYPE;
use judge_report::internal::compact;
use tracing::warn;

use super::document::{ReplyFormat, Submission};
use crate::db::{Database, DbResult};
use crate::http::callback_hosts::CallbackHosts;
use crate::outgoing::{Agents, origin};
use crate::settings::Machine;
use crate::store::Callback;
use crate::threads::pause;

pub(super) const TIMEOUT: Duration = Duration::from_secs(5);
/// The next try starts this long after the last one has started.
const RETRY: Duration = Duration::from_secs(TIMEOUT.as_secs() + 1);
const POLL: Duration = Duration::from_millis(50);
const MOST_AT_ONCE: usize = 32;

/// Runs until it is told to stop. The tries are counted in the database, so a restart loses no callback.
pub(crate) fn send_callbacks(machine: &Machine, hosts: &CallbackHosts) {
    let Machine { database, options, .. } = machine;
    let agents = &Agents::default();
    std::thread::scope(|scope| {
        let mut sending: Vec<ScopedJoinHandle<_>> = Vec::new();
        while !hosts.is_empty() && pause(POLL, &options.cancel) {
            sending.retain(|thread| !thread.is_finished());
            // The worker and the handlers log an outage of the database.
            for callback in database.claim_callbacks(MOST_AT_ONCE - sending.len(), RETRY).unwrap_or_default()
            {
                sending.extend(
                    Builder::new().spawn_scoped(scope, move || send(database, agents, hosts, &callback)),
                );
            }
        }
    });
}

/// As in Judge0, any answer ends the tries, whatever its status.
fn send(database: &Database, agents: &Agents, hosts: &CallbackHosts, callback: &Callback) -> DbResult<()> {
    let Callback { id, token, name, address } = callback;
    // The operator may have taken the host off the list since the submission came.
    let Some(run) = database.run(token, name, false)?.filter(|_| hosts.allow(address)) else {
        return database.end_callback(*id);
    };
    let document =
        Submission::new(&run)?.document(&ReplyFormat::of_callback(), |_| String::new()).unwrap_or_default();
    let request = Request::put(address).header(CONTENT_TYPE, "application/json").body(compact(document));
    match agents.run(request, TIMEOUT).and_then(|answer| answer.map_err(|error| error.to_string())) {
        Ok(_) => database.end_callback(*id),
        Err(cause) => {
            warn!(run = id, host = origin(address), cause, "a callback failed");
            Ok(())
        }
    }
}
