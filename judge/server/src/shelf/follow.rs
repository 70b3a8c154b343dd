//! Keeps a worker's problems the same as the server's.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use judge_engine::{Error, Station};
use tracing::{error, info};

use super::{REST, Ready, Shelf, pause};
use crate::Machine;
use crate::db::Signal;
use crate::store::Edition;

const POLL: Duration = Duration::from_millis(500);

pub(crate) struct Follower<'a> {
    machine: &'a Machine,
    shelf: &'a Shelf,
    /// When each revision last failed to open.
    failures: BTreeMap<String, Instant>,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(machine: &'a Machine, shelf: &'a Shelf) -> Self {
        Self { machine, shelf, failures: BTreeMap::new() }
    }

    /// Until the worker stops. While the database is lost, the shelf stays as it is.
    pub(crate) fn run(mut self) {
        loop {
            if let Ok(editions) = self.machine.database.editions() {
                self.catch_up(&editions);
            }
            if !pause(POLL, &self.machine.options.cancel) {
                return;
            }
        }
    }

    fn catch_up(&mut self, editions: &[Edition]) {
        let mut all = self.shelf.by_id();
        let is_wanted =
            |ready: &Ready| editions.iter().any(|edition| edition.revision == ready.station.revision());
        all.retain(|_, ready| is_wanted(ready) && !ready.is_broken());
        self.shelf.replace(all.clone());
        self.failures.retain(|_, time| time.elapsed() < REST);
        for edition @ Edition { id, revision, .. } in editions {
            if all.contains_key(id) || self.failures.contains_key(revision) {
                continue;
            }
            match self
                .open(Path::new(id), edition)
                .or_else(|own| self.fetch(edition)?.ok_or(own))
                .and_then(Ready::new)
            {
                Ok(ready) => {
                    info!(problem = id, revision = &revision[..12], "problem ready");
                    all.insert(id.clone(), ready);
                    self.shelf.replace(all.clone());
                    self.machine.database.signals().raise(Signal::Queued);
                }
                Err(Error::Interrupted) => return,
                Err(fault) => {
                    error!(problem = id, cause = fault.to_string(), "problem is left to other workers");
                    self.failures.insert(revision.clone(), Instant::now());
                }
            }
        }
    }

    /// `None` if the server has sent no files.
    fn fetch(&self, edition: &Edition) -> Result<Option<Station>, Error> {
        let database = &self.machine.database;
        if !database.has_parcel(&edition.revision)? || edition.id.contains('/') {
            return Ok(None);
        }
        let temporary = |error: std::io::Error| Error::io("a temporary file", &error);
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .prefix("judge-parcel-")
            .permissions(private)
            .tempdir()
            .map_err(temporary)?;
        let zip = folder.path().join(format!("{}.zip", edition.id));
        database.get_parcel(&edition.revision, &mut File::create(&zip).map_err(temporary)?)?;
        self.open(&zip, edition).map(Some)
    }

    fn open(&self, name: &Path, edition: &Edition) -> Result<Station, Error> {
        let station = self.machine.open(name, Some(edition.limits()))?;
        if station.revision() == edition.revision {
            return Ok(station);
        }
        let cause = "it is not the same here as on the server: run the same release of judge on both, and let \
                     `judge gen` store every answer";
        Err(Error::Failed(cause.to_owned()))
    }
}
