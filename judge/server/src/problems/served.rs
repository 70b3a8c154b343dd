//! A problem that is ready to be judged and shown, and the set of all such problems.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_engine::Error;
use judge_engine::internal::OpenProblem;
use judge_report::internal::Outline;

use super::keys::is_of_course;
use super::statement::ServedStatements;
use crate::threads::lock;

/// A problem that failed to open is left alone for this long.
pub(super) const RETRY_AFTER_FAILURE: Duration = Duration::from_secs(30);
/// The files of all problems are looked at this often. Those of one problem are also looked at whenever it is used.
const INSPECTION_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct ServedProblems {
    all: Mutex<BTreeMap<String, Arc<ServedProblem>>>,
    inspected: Mutex<Option<Instant>>,
}

/// All that students are shown is read when the problem is opened, so that it is of the revision that judges them.
pub(crate) struct ServedProblem {
    pub(crate) opened: OpenProblem,
    pub(crate) outline: Outline,
    pub(crate) statements: ServedStatements,
    /// This warns the teacher if the test data was made by another generator or reference.
    pub(crate) stale_data: Option<String>,
    /// For a course's problem, this is a hash of all that its files were made from.
    pub(super) origin: String,
    is_broken: AtomicBool,
}

impl ServedProblems {
    pub(crate) fn get(&self, key: &str) -> Option<Arc<ServedProblem>> {
        lock(&self.all).get(key).cloned()
    }

    /// Lists those that belong to no course, in the order of their ids.
    pub(crate) fn of_service(&self) -> Vec<Arc<ServedProblem>> {
        self.by_key().into_iter().filter(|(key, _)| !is_of_course(key)).map(|(_, served)| served).collect()
    }

    /// Lists the ids of those that belong to no course.
    pub(crate) fn ids(&self) -> Vec<String> {
        lock(&self.all).keys().filter(|key| !is_of_course(key)).cloned().collect()
    }

    /// Lists the revisions that can be judged here, with a space after each.
    pub(crate) fn revisions(&self) -> String {
        let all = lock(&self.all);
        let working = all.values().filter(|served| !served.is_known_broken());
        working.flat_map(|served| [served.opened.revision(), " "]).collect()
    }

    /// Lists the keys of the problems that have to be opened again. It is cheap enough to be called all the time.
    pub(super) fn broken(&self) -> Vec<String> {
        if self.begins_inspection() {
            return self
                .by_key()
                .into_iter()
                .filter(|(_, served)| served.is_broken())
                .map(|(key, _)| key)
                .collect();
        }
        lock(&self.all)
            .iter()
            .filter(|(_, served)| served.is_known_broken())
            .map(|(key, _)| key.clone())
            .collect()
    }

    fn begins_inspection(&self) -> bool {
        let mut inspected = lock(&self.inspected);
        let is_due = inspected.is_none_or(|time| time.elapsed() >= INSPECTION_INTERVAL);
        if is_due {
            *inspected = Some(Instant::now());
        }
        is_due
    }

    /// A submission that is being judged keeps the problem that it started with.
    pub(super) fn replace(&self, all: BTreeMap<String, Arc<ServedProblem>>) {
        // Closing a problem takes time, so the earlier ones are dropped after the lock is released.
        let _earlier = std::mem::replace(&mut *lock(&self.all), all);
    }

    pub(super) fn by_key(&self) -> BTreeMap<String, Arc<ServedProblem>> {
        lock(&self.all).clone()
    }
}

impl ServedProblem {
    pub(super) fn new(opened: OpenProblem) -> Result<Arc<Self>, Error> {
        Self::of_origin(opened, String::new())
    }

    pub(super) fn of_origin(opened: OpenProblem, origin: String) -> Result<Arc<Self>, Error> {
        let problem = opened.problem();
        let outline = Outline { folder: None, ..Outline::of(problem, opened.limits())? };
        let statements = ServedStatements::new(problem.id(), opened.statements()?);
        let stale_data = judge_engine::internal::stale_data(problem);
        let is_broken = AtomicBool::new(false);
        Ok(Arc::new(Self { opened, outline, statements, stale_data, origin, is_broken }))
    }

    pub(crate) fn id(&self) -> &str {
        &self.outline.id
    }

    /// There is no maximum where the tests' scores are summed.
    pub(crate) fn max_score(&self) -> Option<f64> {
        self.outline.max_score.map(|score| score.0)
    }

    /// Tells whether a score can be measured against a maximum or against the reference's score.
    pub(crate) fn has_full_marks(&self) -> bool {
        !self.opened.problem().minimizes()
            && self.max_score().map_or(self.opened.has_reference_scores(), |max| max > 0.0)
    }

    /// Call this after a failure. If the problem cannot run anything any more, it is marked to be opened again.
    pub(crate) fn check_health(&self) {
        if !self.opened.is_sound() {
            self.is_broken.store(true, Ordering::Relaxed);
        }
    }

    /// Looks at its temporary files too. If they are gone, it is marked to be opened again.
    pub(crate) fn is_broken(&self) -> bool {
        if !self.opened.has_its_files() {
            self.is_broken.store(true, Ordering::Relaxed);
        }
        self.is_known_broken()
    }

    pub(super) fn is_known_broken(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed)
    }
}
