//! The problems that one process has ready. A server's come from its [`Library`], and a worker's [`follow`] those.

mod brief;
mod follow;
mod library;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_engine::{Cancel, Error, Station};

use self::brief::Brief;
pub(crate) use self::follow::Follower;
pub(crate) use self::library::Library;
use crate::lock;

/// How long a problem that failed to open is left alone.
const REST: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Shelf(Mutex<BTreeMap<String, Arc<Ready>>>);

pub(crate) struct Ready {
    pub(crate) station: Station,
    pub(crate) brief: Brief,
    /// A warning for the teacher, if the test data was made by another generator or reference.
    pub(crate) stale_data: Option<String>,
    is_broken: AtomicBool,
}

impl Shelf {
    pub(crate) fn get(&self, id: &str) -> Option<Arc<Ready>> {
        lock(&self.0).get(id).cloned()
    }

    /// In the order of their ids.
    pub(crate) fn all(&self) -> Vec<Arc<Ready>> {
        lock(&self.0).values().cloned().collect()
    }

    /// Those that can be judged here, with spaces between them.
    pub(crate) fn revisions(&self) -> String {
        let sound = self.all().into_iter().filter(|ready| !ready.is_broken());
        sound.map(|ready| ready.station.revision().to_owned() + " ").collect()
    }

    /// What is being judged keeps its own.
    fn replace(&self, all: BTreeMap<String, Arc<Ready>>) {
        let earlier = std::mem::replace(&mut *lock(&self.0), all);
        drop(earlier);
    }

    fn by_id(&self) -> BTreeMap<String, Arc<Ready>> {
        lock(&self.0).clone()
    }
}

impl Ready {
    fn new(station: Station) -> Result<Arc<Self>, Error> {
        let brief = Brief::of(&station)?;
        let stale_data = judge_engine::internal::stale_data(station.problem());
        Ok(Arc::new(Self { station, brief, stale_data, is_broken: AtomicBool::new(false) }))
    }

    pub(crate) fn id(&self) -> &str {
        self.station.problem().id()
    }

    /// After a failure: if it can no longer run anything, it is opened anew.
    pub(crate) fn examine(&self) {
        if !self.station.is_sound() {
            self.is_broken.store(true, Ordering::Relaxed);
        }
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed) || !self.station.has_its_files()
    }
}

/// Sleeps, and tells whether to go on.
pub(crate) fn pause(time: Duration, stop: &Cancel) -> bool {
    let end = Instant::now() + time;
    while !stop.is_set() && Instant::now() < end {
        std::thread::sleep(Duration::from_millis(50).min(time));
    }
    !stop.is_set()
}
