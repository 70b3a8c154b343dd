//! Keeps a worker's problems the same as the server's.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use judge_engine::Error;
use judge_engine::internal::OpenProblem;
use tracing::{error, info};

use super::served::{RETRY_AFTER_FAILURE, ServedProblem, ServedProblems};
use crate::db::Signal;
use crate::settings::Machine;
use crate::store::PublishedProblem;
use crate::threads::pause;

const POLL: Duration = Duration::from_millis(500);

/// Runs until the worker stops. While the database cannot be reached, the problems stay as they are.
pub(crate) fn follow(machine: &Machine, problems: &ServedProblems) {
    let mut failures = BTreeMap::new();
    while !machine.options.cancel.is_set() {
        catch_up(machine, problems, &mut failures);
        pause(POLL, &machine.options.cancel);
    }
}

/// `failures` holds the time at which each revision last failed to open.
fn catch_up(machine: &Machine, problems: &ServedProblems, failures: &mut BTreeMap<String, Instant>) {
    let Ok(wanted) = machine.database.published_problems() else { return };
    let mut all = problems.by_id();
    let is_wanted = |revision: &str| wanted.iter().any(|published| published.revision == revision);
    all.retain(|_, served| is_wanted(served.opened.revision()) && !served.is_broken());
    problems.replace(all.clone());
    failures.retain(|_, time| time.elapsed() < RETRY_AFTER_FAILURE);
    for published @ PublishedProblem { id, revision, .. } in &wanted {
        if all.contains_key(id) || failures.contains_key(revision) {
            continue;
        }
        let own = open(machine, Path::new(id), published);
        let opened = own.or_else(|error| fetch(machine, published)?.ok_or(error));
        match opened.and_then(ServedProblem::new) {
            Ok(served) => {
                info!(problem = id, revision = &revision[..12], "problem ready");
                all.insert(id.clone(), served);
                problems.replace(all.clone());
                machine.database.signals().raise(Signal::Queued);
            }
            Err(Error::Interrupted) => return,
            Err(error) => {
                error!(problem = id, cause = error.to_string(), "problem is left to other workers");
                failures.insert(revision.clone(), Instant::now());
            }
        }
    }
}

/// Opens the copy that the server has stored in the database, if there is one.
fn fetch(machine: &Machine, published: &PublishedProblem) -> Result<Option<OpenProblem>, Error> {
    let database = &machine.database;
    if !database.has_archive(&published.revision)? || published.id.contains('/') {
        return Ok(None);
    }
    let temporary = |error: std::io::Error| Error::io("a temporary file", &error);
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let folder = tempfile::Builder::new().prefix("judge-parcel-").permissions(private).tempdir();
    let folder = folder.map_err(temporary)?;
    let zip = folder.path().join(format!("{}.zip", published.id));
    database.get_archive(&published.revision, &mut File::create(&zip).map_err(temporary)?)?;
    open(machine, &zip, published).map(Some)
}

fn open(machine: &Machine, name: &Path, published: &PublishedProblem) -> Result<OpenProblem, Error> {
    let opened = machine.open(name, Some(published.limits()))?;
    if opened.revision() == published.revision {
        return Ok(opened);
    }
    let cause = "it is not the same here as on the server: run the same release of judge on both, give \
                 them the same libraries, and let `judge gen` store every answer";
    Err(Error::Failed(cause.to_owned()))
}
