//! Keeps a server's course problems in step with the database: it opens those that are stored, and draws the secret
//! tests that assignments ask for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_engine::internal::pack_with_secret_tests;
use judge_engine::{Error, Problem};
use tracing::{error, info};

use super::archive::Archive;
use super::keys::id_in;
use super::publisher::Publisher;
use super::served::{RETRY_AFTER_FAILURE, ServedProblem};
use crate::secret::{hash, random};
use crate::settings::Machine;
use crate::store::{AssignedProblem, Assignment, CourseProblem};
use crate::threads::{lock, pause};

pub(super) const POLL: Duration = Duration::from_secs(1);

pub(crate) struct Library {
    pub(crate) publisher: Arc<Publisher>,
    /// This maps the key of each open problem to its origin. Its lock lets one change happen at a time.
    origins: Mutex<BTreeMap<String, String>>,
    failures: Mutex<BTreeMap<String, Failure>>,
}

/// Why a problem could not be opened or drawn.
struct Failure {
    origin: String,
    cause: String,
    time: Instant,
}

impl Library {
    /// Opens all problems before any is published, since a queued submission whose problem is missing becomes `JE`.
    pub(crate) fn open(machine: Machine, named: Vec<PathBuf>) -> Result<Self, Error> {
        let publisher = Arc::new(Publisher::new(machine, named));
        let library = Self { publisher, origins: Mutex::default(), failures: Mutex::default() };
        library.publisher.start(library.open_changed(&mut lock(&library.origins))?)?;
        Ok(library)
    }

    /// Runs until the service stops. While the database cannot be reached, the problems stay as they are.
    pub(crate) fn keep_current(&self) {
        while pause(POLL, &self.machine().options.cancel) {
            let _ = self.follow_database().and_then(|()| self.draw_secret_tests());
        }
    }

    /// Tells why the problem with this key is not served, or not as it should be.
    pub(crate) fn failure(&self, key: &str) -> Option<String> {
        lock(&self.failures).get(key).map(|failure| failure.cause.clone())
    }

    /// Stores and serves an upload. If it cannot be opened, an earlier problem with its key stays as it was.
    pub(crate) fn upload(&self, course: i64, key: String, archive: &Archive) -> Result<(), Error> {
        self.add(CourseProblem { key, course, is_upload: true, origin: random::<16>()? }, archive)
    }

    /// Opens the stored problems that are new or have changed, and closes those that are gone.
    pub(crate) fn follow_database(&self) -> Result<(), Error> {
        let mut origins = lock(&self.origins);
        let earlier = origins.clone();
        let opened = self.open_changed(&mut origins)?;
        let gone = Vec::from_iter(earlier.into_keys().filter(|key| !origins.contains_key(key)));
        if opened.is_empty() && gone.is_empty() {
            return Ok(());
        }
        // After a failure the earlier origins are unknown, so that the next call opens everything again.
        self.publisher.change(opened, &gone).inspect_err(|_| origins.clear())
    }

    /// Tells whether the assignment's problem is judged by the tests that it should be. It is not while they are drawn.
    pub(crate) fn is_current(&self, assignment: &Assignment, problem: &AssignedProblem) -> bool {
        let Some(served) = self.publisher.problems.get(&problem.served) else { return false };
        let source =
            self.publisher.problems.get(&problem.source).filter(|_| problem.source != problem.served);
        source.is_none_or(|source| served.origin == secret_origin(assignment, &source))
    }

    /// Writes a stored problem into a temporary zip.
    pub(super) fn fetch(&self, key: &str) -> Result<Archive, Error> {
        let (archive, mut zip) = Archive::new(id_in(key))?;
        self.machine().database.get_course_problem(key, &mut zip)?;
        Ok(archive)
    }

    pub(super) fn machine(&self) -> &Machine {
        &self.publisher.machine
    }

    fn add(&self, problem: CourseProblem, archive: &Archive) -> Result<(), Error> {
        let served = self.open_archive(&problem, archive)?;
        if !served.has_full_marks() && self.machine().database.is_assigned(&problem.key)? {
            let cause = "is assigned, but this version has no score that counts as full marks";
            return Err(Error::Request(format!("{} {cause}; give its groups points", served.id())));
        }
        let mut origins = lock(&self.origins);
        self.machine().database.put_course_problem(&problem, &mut archive.read()?)?;
        self.publisher.change(BTreeMap::from([(problem.key.clone(), served)]), &[])?;
        lock(&self.failures).remove(&problem.key);
        origins.insert(problem.key, problem.origin);
        Ok(())
    }

    fn open_archive(&self, problem: &CourseProblem, archive: &Archive) -> Result<Arc<ServedProblem>, Error> {
        // A course's teacher must not reach the database or another course's problems through an upload.
        let check =
            |loaded: &Problem| if problem.is_upload { loaded.expect_self_contained() } else { Ok(()) };
        let opened = self.machine().open_if(&archive.path(), None, check);
        let served = opened.and_then(|opened| ServedProblem::of_origin(opened, problem.origin.clone()));
        served.inspect(|_| info!(problem = problem.key, "problem ready")).map_err(|error| match error {
            Error::Interrupted => error,
            _ => Error::Request(archive.without_folder(&error.to_string())),
        })
    }

    /// Gives the problems that it has opened, and brings `origins` up to date.
    fn open_changed(
        &self,
        origins: &mut BTreeMap<String, String>,
    ) -> Result<BTreeMap<String, Arc<ServedProblem>>, Error> {
        let stored = self.machine().database.course_problems()?;
        origins.retain(|key, _| stored.iter().any(|problem| problem.key == *key));
        let mut opened = BTreeMap::new();
        for problem in stored {
            let is_sound =
                self.publisher.problems.get(&problem.key).is_some_and(|served| !served.is_known_broken());
            if is_sound && origins.get(&problem.key) == Some(&problem.origin) {
                continue;
            }
            let open = || self.open_archive(&problem, &self.fetch(&problem.key)?);
            if let Some(served) = self.attempt(&problem, open)? {
                opened.insert(problem.key.clone(), served);
                origins.insert(problem.key, problem.origin);
            }
        }
        Ok(opened)
    }

    fn draw_secret_tests(&self) -> Result<(), Error> {
        let database = &self.machine().database;
        let stored = database.course_problems()?;
        let assignments = database.assignments_with_secret_tests()?;
        for assignment in &assignments {
            for problem in assignment.problems.iter().filter(|problem| problem.source != problem.served) {
                let Some(source) = self.publisher.problems.get(&problem.source) else { continue };
                let origin = secret_origin(assignment, &source);
                if !stored.iter().any(|copy| copy.key == problem.served && copy.origin == origin) {
                    let key = problem.served.clone();
                    let copy = CourseProblem { key, course: assignment.course, is_upload: false, origin };
                    self.attempt(&copy, || self.draw(copy.clone(), &source, &assignment.secret))?;
                }
            }
        }
        let used = Vec::from_iter(assignments.iter().flat_map(|assignment| &assignment.problems));
        for copy in stored.iter().filter(|copy| !copy.is_upload) {
            if used.iter().all(|problem| problem.served != copy.key) {
                database.remove_course_problem(&copy.key)?;
            }
        }
        Ok(())
    }

    fn draw(&self, copy: CourseProblem, source: &ServedProblem, secret: &str) -> Result<(), Error> {
        let (archive, mut zip) = Archive::new(source.id())?;
        let problem = source.opened.problem();
        self.machine().with_context(problem, |context| pack_with_secret_tests(context, secret, &mut zip))?;
        self.add(copy, &archive)
    }

    /// Does `work` unless it has lately failed on this problem, and records a failure. Only an interruption is an
    /// error.
    fn attempt<T>(
        &self,
        problem: &CourseProblem,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let is_recent = |failure: &Failure| {
            failure.origin == problem.origin && failure.time.elapsed() < RETRY_AFTER_FAILURE
        };
        if lock(&self.failures).get(&problem.key).is_some_and(is_recent) {
            return Ok(None);
        }
        match work() {
            Ok(done) => {
                lock(&self.failures).remove(&problem.key);
                Ok(Some(done))
            }
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(error) => {
                let cause = error.to_string();
                error!(problem = problem.key, cause, "problem cannot be loaded");
                let failure = Failure { origin: problem.origin.clone(), cause, time: Instant::now() };
                lock(&self.failures).insert(problem.key.clone(), failure);
                Ok(None)
            }
        }
    }
}

/// Hashes all that a copy with secret tests is made from.
fn secret_origin(assignment: &Assignment, source: &ServedProblem) -> String {
    let (statement, _) = source.statements.usual();
    hash(format!("{} {} {} {}", assignment.secret, source.opened.terms(), source.origin, statement.text))
}
