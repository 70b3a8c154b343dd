//! A problem that stays ready for as long as a service runs.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use judge_sandbox::Limits;
use self_cell::self_cell;

use crate::cache::Key;
use crate::problem::Role;
use crate::settings::LimitChanges;
use crate::{
    ByteSize, Cancel, Check, Config, Document, Error, Event, Examiner, Excerpt, HandIn, Listener, Options,
    Problem, SpooledJudgement, Submission, Verdict,
};

const MOST_SAMPLES: usize = 3;
const SAMPLE_BYTES: usize = 4096;
const PDF_LIMIT: ByteSize = ByteSize::mib(16);

type Parts = (Arc<Config>, Problem, Options);

self_cell!(
    struct Owned {
        owner: Parts,
        #[not_covariant]
        dependent: Examiner,
    }
);

/// A problem whose tests are checked and copied, and whose validator is built. It judges by the files as they
/// were when it was opened, on any threads.
pub struct Station {
    owned: Owned,
    revision: String,
    /// Of the files that tests find in their working folder, which alone are read for each run.
    loose_files: String,
}

/// A language that a problem takes.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LanguageSummary {
    /// As `--language` names it.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// The endings of its sources and headers, without a dot.
    pub endings: Vec<String>,
}

impl Station {
    /// `limits` are those of another machine's station, to hold here whatever the config and the speed of this
    /// one. No submission can read the `private` paths. The program's `main` must have called
    /// [`crate::serve_if_supervisor`].
    pub fn open(
        config: Arc<Config>,
        mut problem: Problem,
        options: &Options,
        limits: Option<Limits>,
        private: &[&Path],
    ) -> Result<Self, Error> {
        let mut options = Options { keep_data: true, copies_tests: true, ..options.clone() };
        if let Some(Limits { cpu, memory, output, .. }) = limits {
            problem.limits = LimitChanges { time: Some(cpu), memory: Some(memory), output: Some(output) };
            options.time_limit = problem.infers_time_limit().then_some(cpu);
        }
        let owned = Owned::try_new((config, problem, options), |(config, problem, options)| {
            Examiner::new(config, problem, options, private, &|_| {})
        })?;
        let mut station = Self { owned, revision: String::new(), loose_files: String::new() };
        (station.revision, station.loose_files) = (station.hash()?, station.hash_loose_files()?);
        Ok(station)
    }

    /// Its problem.
    pub fn problem(&self) -> &Problem {
        &self.owned.borrow_owner().1
    }

    /// A hash that is the same on two machines only if they judge by the same tests, points, limits, validator,
    /// harness and release.
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// The limits of one test, for a language that has none of its own.
    pub fn limits(&self) -> Limits {
        self.owned.with_dependent(|(config, problem, options), examiner| {
            let time = options.time_limit.or(examiner.jury.inferred.get().copied());
            LimitChanges { time, ..LimitChanges::default() }.applied_to(problem.limits(config))
        })
    }

    /// Whether it can still start a run. It cannot once its helper process or its temporary folder is gone.
    pub fn is_sound(&self) -> bool {
        self.owned.with_dependent(|_, examiner| {
            examiner.jury.workshop().is_ok_and(|workshop| workshop.runner.probe().is_ok())
        })
    }

    /// The languages that it takes.
    pub fn languages(&self) -> Vec<LanguageSummary> {
        let (config, Problem { languages: allowed, .. }, _) = self.owned.borrow_owner();
        let all = config.languages.iter();
        all.filter(|language| allowed.is_empty() || allowed.iter().any(|name| language.is_called(name)))
            .map(|language| LanguageSummary {
                id: language.id.clone(),
                name: language.name().to_owned(),
                endings: [language.extensions(), language.headers()].concat(),
            })
            .collect()
    }

    /// The input and answer of the first few tests that are not hidden.
    pub fn samples(&self) -> Result<Vec<(Excerpt, Option<Excerpt>)>, Error> {
        self.owned.with_dependent(|(_, problem, _), Examiner { jury, suite, .. }| {
            let open = (0..suite.tests.len()).filter(|&place| !suite.tests[place].hidden);
            let sample = |place: usize| {
                let (test, prepared) = suite.test(place)?;
                let excerpt = |bytes: Vec<u8>| Excerpt::up_to(&bytes, SAMPLE_BYTES);
                let answer = test.answer(&prepared, &suite.spool)?.map(excerpt);
                Ok((excerpt(test.input(jury, &prepared, &suite.spool)?), answer))
            };
            // The files of an interactive test are not what the submission reads and writes.
            open.filter(|_| problem.has_outputs()).take(MOST_SAMPLES).map(sample).collect()
        })
    }

    /// Its statement, if that is a PDF.
    pub fn pdf(&self) -> Result<Option<Vec<u8>>, Error> {
        let statement = &self.problem().statement;
        statement.has_ending(&["pdf"]).then(|| statement.bytes(PDF_LIMIT)).transpose()
    }

    /// Writes the problem as a zip that [`crate::Catalog::find`] loads.
    pub fn pack(&self, zip: &mut File) -> Result<(), Error> {
        self.problem().pack(zip)
    }

    /// The id of the language that `hand_in` is in, or why it cannot be judged.
    pub fn admit(&self, hand_in: &HandIn) -> Result<String, Error> {
        let (config, problem, _) = self.owned.borrow_owner();
        Ok(Submission::of_hand_in(hand_in, config, problem)?.language.id.clone())
    }

    /// Judges `hand_in`. With `abandon` set, no further test is begun.
    pub fn judge(
        &self,
        hand_in: &HandIn,
        listener: Listener,
        abandon: &Cancel,
    ) -> Result<SpooledJudgement, Error> {
        if self.hash_loose_files()? != self.loose_files {
            return Err(Error::Failed("the files of a test have changed; reload the problem".to_owned()));
        }
        self.owned.with_dependent(|(config, problem, options), Examiner { jury, suite, .. }| {
            let _seat = options.seats.take();
            let submission = Submission::of_hand_in(hand_in, config, problem)?;
            let entrant = jury.enter(&submission, listener)?;
            listener(Event::Running(suite.tests.len()));
            jury.round(suite, entrant.language, options.all_tests, listener).run_until(&entrant, abandon)
        })
    }

    /// [`crate::Jury::check`]. A student is told nothing that the problem's programs wrote for the staff.
    pub fn check(
        &self,
        input: &Document,
        output: &Document,
        answer: Option<&Document>,
        is_for_student: bool,
    ) -> Result<Check, Error> {
        let check = self.owned.with_dependent(|_, examiner| examiner.jury.check(input, output, answer));
        if !is_for_student || !self.problem().has_programs() {
            return check;
        }
        let is_given =
            |name: &str| name == input.name() || answer.is_some_and(|answer| name == answer.name());
        match check {
            Ok(mut check) => {
                if check.verdict == Verdict::JudgeError {
                    check.validation.for_student = Some(Verdict::JudgeError.words().to_owned());
                }
                check.reference.iter_mut().chain([&mut check.validation]).for_each(|said| said.conceal());
                Ok(check)
            }
            // What a program printed follows the first line.
            Err(Error::File { name, cause }) if is_given(&name) => {
                Err(Error::file(name, cause.lines().next().unwrap_or_default()))
            }
            Err(error @ (Error::Request(_) | Error::Interrupted)) => Err(error),
            Err(_) => Err(Error::Failed("one of the problem's programs failed on this input".to_owned())),
        }
    }

    fn hash(&self) -> Result<String, Error> {
        self.owned.with_dependent(|(_, problem, _), examiner| {
            for grader in problem.programs_in(Role::Grader) {
                examiner.jury.tool(grader)?;
            }
            Ok(Key::default()
                .add(env!("CARGO_PKG_VERSION"))
                .add(problem.id())
                .add(examiner.revision())
                .name())
        })
    }

    fn hash_loose_files(&self) -> Result<String, Error> {
        self.owned.with_dependent(|_, examiner| {
            let (mut key, tests) = (Key::default(), examiner.suite.tests.iter());
            tests.filter(|test| test.case.files.is_some()).try_for_each(|test| test.case.add_to(&mut key))?;
            Ok(key.name())
        })
    }
}
