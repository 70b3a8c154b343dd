//! A server's problems: loaded from its folder, and published to the workers.

use std::collections::BTreeMap;
use std::io::Seek;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_engine::{Error, Station};
use tracing::{error, info, warn};

use super::{REST, Ready, Shelf, pause};
use crate::db::Signal;
use crate::{Machine, lock};

pub(crate) struct Library {
    pub(crate) shelf: Shelf,
    machine: Machine,
    /// The only problems to serve, if there are any.
    named: Vec<PathBuf>,
    /// What each was loaded from, by its id. The lock lets one load run at a time.
    origins: Mutex<BTreeMap<String, PathBuf>>,
    /// Why a problem could not be loaded when that was last tried, by what it is loaded from.
    faults: Mutex<BTreeMap<PathBuf, String>>,
}

impl Library {
    /// A broken problem is left out, unless it is named or no other works either.
    pub(crate) fn open(machine: Machine, named: Vec<PathBuf>) -> Result<Self, Error> {
        let library = Self {
            shelf: Shelf::default(),
            machine,
            named,
            origins: Mutex::default(),
            faults: Mutex::default(),
        };
        library.load(None, true)?;
        Ok(library)
    }

    /// Reads one problem again, or all and any new ones. One that is broken now stays as it was, and is told of.
    pub(crate) fn reload(&self, only: Option<&str>) -> Result<Vec<Error>, Error> {
        self.load(only, false)
    }

    /// What is wrong with each problem that could not be loaded.
    pub(crate) fn faults(&self) -> Vec<String> {
        lock(&self.faults).values().cloned().collect()
    }

    /// Opens anew what can no longer run anything, until the service stops.
    pub(crate) fn tend(&self) {
        let mut rest = Duration::ZERO;
        while pause(rest + Duration::from_millis(200), &self.machine.options.cancel) {
            let broken = self.shelf.by_id().into_iter().filter(|(_, ready)| ready.is_broken());
            let failed =
                broken.filter(|(id, _)| !self.reload(Some(id)).is_ok_and(|faults| faults.is_empty()));
            rest = if failed.count() > 0 { REST } else { Duration::ZERO };
        }
    }

    fn load(&self, only: Option<&str>, is_first: bool) -> Result<Vec<Error>, Error> {
        let mut origins = lock(&self.origins);
        let earlier = self.shelf.by_id();
        let mut faults = Vec::new();
        let (names, mut all) = match only {
            Some(id) => (Vec::from_iter(origins.get(id).cloned()), earlier.clone()),
            None if self.named.is_empty() => {
                (self.machine.catalog.ids().into_iter().map(Into::into).collect(), BTreeMap::new())
            }
            None => (self.named.clone(), BTreeMap::new()),
        };
        for name in names.iter().cloned() {
            match self.machine.open(&name, None).and_then(Ready::new) {
                Ok(ready) => {
                    let station = &ready.station;
                    let id = station.problem().id().to_owned();
                    if origins.insert(id.clone(), name).is_some() && is_first {
                        return Err(Error::Request(format!("two of the problems are called {id}")));
                    }
                    self.send_files(station)?;
                    info!(problem = id, revision = &station.revision()[..12], "problem ready");
                    if let Some(cause) = &ready.stale_data {
                        warn!(problem = id, cause, "test data is stale");
                    }
                    all.insert(id, ready);
                }
                Err(error) if matches!(error, Error::Interrupted) || (is_first && !self.named.is_empty()) => {
                    return Err(error);
                }
                Err(error) => {
                    let kept = earlier.iter().filter(|(id, _)| origins.get(*id) == Some(&name));
                    all.extend(kept.map(|(id, ready)| (id.clone(), Arc::clone(ready))));
                    faults.push((name, error));
                }
            }
        }
        if all.is_empty() && !faults.is_empty() {
            return Err(faults.swap_remove(0).1);
        }
        for (name, fault) in &faults {
            error!(problem = ?name, cause = fault.to_string(), "problem cannot be loaded");
        }
        let mut known = lock(&self.faults);
        known.retain(|name, _| only.is_some() && !names.contains(name));
        known.extend(faults.iter().map(|(name, fault)| (name.clone(), fault.to_string())));
        drop(known);

        let database = &self.machine.database;
        database.publish(
            &all.values().map(|ready| (&ready.station, ready.brief.max_score())).collect::<Vec<_>>(),
        )?;
        self.shelf.replace(all);
        database.signals().raise(Signal::Queued);
        Ok(faults.into_iter().map(|(_, fault)| fault).collect())
    }

    /// Workers have the bundled problems, and those beside an SQLite file have the server's folder.
    fn send_files(&self, station: &Station) -> Result<(), Error> {
        let database = &self.machine.database;
        let problem = station.problem();
        if problem.folder().is_none()
            || database.file().is_some()
            || database.has_parcel(station.revision())?
        {
            return Ok(());
        }
        let pack = || {
            let temporary = |error: std::io::Error| Error::io("a temporary file", &error);
            let mut zip = tempfile::tempfile().map_err(temporary)?;
            station.pack(&mut zip)?;
            zip.rewind().map(|()| zip).map_err(temporary)
        };
        match pack() {
            Ok(mut zip) => database.put_parcel(station.revision(), &mut zip)?,
            Err(fault) => {
                warn!(problem = problem.id(), cause = fault.to_string(), "workers need their own copy")
            }
        }
        Ok(())
    }
}
