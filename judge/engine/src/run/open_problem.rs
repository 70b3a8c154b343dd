//! A problem that stays ready for as long as a service runs.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_sandbox::{Cancel, Limits};
use self_cell::self_cell;

use super::check::{Check, check};
use super::compile::{Compiled, compile};
use super::context::Context;
use super::judging::Judging;
use super::prepared_problem::PreparedProblem;
use super::prepared_suite::{PreparedSuite, PreparedTest};
use super::statement::{Statements, samples};
use crate::config::{Config, Language, LanguageSummary, LimitChanges, Options};
use crate::error::{Error, Result};
use crate::format;
use crate::hash::Key;
use crate::paths;
use crate::problem::{FILE_LIMIT, Problem, PublicFile, Role, TestSummary};
use crate::results::{Event, Excerpt, Listener, SpooledJudgement, TestKind, Verdict};
use crate::submission::{HandIn, JudgingError, Submission};
use crate::text::Document;

type Parts = (Arc<Config>, Problem, Options);

self_cell!(
    struct Owned {
        owner: Parts,
        #[not_covariant]
        dependent: PreparedProblem,
    }
);

/// A problem whose tests are checked and copied, and whose validator is built. It judges by the files as they
/// were when it was opened, on any threads.
pub struct OpenProblem {
    owned: Owned,
    revision: String,
    /// This empty file is never touched. If a cleaner of old temporary files has removed it, others may be gone too.
    marker: PathBuf,
}

impl OpenProblem {
    /// If `limits` are given, they are those that another machine uses, and hold here whatever this one's config and
    /// speed. No submission can read the `private` paths. The program's `main` must have called
    /// [`crate::serve_if_supervisor`].
    pub fn open(
        config: Arc<Config>,
        mut problem: Problem,
        options: &Options,
        limits: Option<Limits>,
        private: &[&Path],
    ) -> Result<Self> {
        let mut options = Options { keep_data: true, copies_tests: true, ..options.clone() };
        if let Some(Limits { cpu, memory, output, .. }) = limits {
            problem.limits.run = LimitChanges { time: Some(cpu), memory: Some(memory), output: Some(output) };
            options.time_limit = problem.infers_time_limit().then_some(cpu);
        }
        let owned = Owned::try_new((config, problem, options), |(config, problem, options)| {
            PreparedProblem::new(config, problem, options, private, &|_| {})
        })?;
        let (marker, revision) = owned.with_dependent(|(_, problem, _), prepared| {
            let programs = &prepared.context.programs;
            let marker = programs.builder()?.runner.scratch().join("marker");
            File::create(&marker).map_err(Error::temporary)?;
            problem.programs_in(Role::Grader).try_for_each(|grader| programs.get(grader).map(drop))?;
            let revision =
                Key::default().add(env!("CARGO_PKG_VERSION")).add(problem.id()).add(prepared.terms()).name();
            Ok::<_, Error>((marker, revision))
        })?;
        Ok(Self { owned, revision, marker })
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

    /// The terms on which marks are given: a hash like [`Self::revision`], which a new release does not change.
    #[doc(hidden)]
    pub fn terms(&self) -> &str {
        self.owned.with_dependent(|_, prepared| prepared.terms())
    }

    /// The limits of one test, for a language that has none of its own.
    pub fn limits(&self) -> Limits {
        self.owned.with_dependent(|(config, problem, _), prepared| {
            let time = prepared.context.chosen_time_limit();
            LimitChanges { time, ..LimitChanges::default() }.applied_to(problem.limits(config))
        })
    }

    /// Whether it can still start a run. It cannot once its temporary folder is gone, or its confinement fails.
    pub fn is_sound(&self) -> bool {
        self.has_its_files()
            && self.owned.with_dependent(|_, prepared| {
                prepared.context.programs.builder().is_ok_and(|builder| builder.runner.probe().is_ok())
            })
    }

    /// Whether the temporary folder has been left alone. If not, no result that it has just given can be trusted.
    #[doc(hidden)]
    pub fn has_its_files(&self) -> bool {
        self.marker.exists()
    }

    /// The languages that it takes, apart from optional ones that are not installed.
    pub fn languages(&self) -> Vec<LanguageSummary> {
        let (config, problem, _) = self.owned.borrow_owner();
        let summary = |language: &Language| LanguageSummary {
            id: language.id.clone(),
            name: language.name().to_owned(),
            endings: [language.extensions(), language.headers()].concat(),
        };
        let is_offered = |language: &&Language| problem.takes(language) && !language.is_absent();
        let mut languages = Vec::from_iter(config.languages.iter().filter(is_offered).map(summary));
        // The files of an output-only task are chosen and sent as sources are.
        let names = &problem.submissions.output_names;
        let endings = BTreeSet::from_iter(names.iter().map(|name| paths::ending(name).to_owned()));
        if !endings.is_empty() {
            languages.push(LanguageSummary {
                endings: Vec::from_iter(endings),
                ..summary(Language::of_outputs())
            });
        }
        languages
    }

    /// Its statements, with the samples of the tests that it judges by.
    pub fn statements(&self) -> Result<Statements> {
        let samples = self
            .owned
            .with_dependent(|(_, problem, _), prepared| samples::of_prepared(problem, &prepared.suite));
        Ok(Statements::new(self.problem(), samples?))
    }

    /// The input and answer of the first few tests that are not hidden. [`Self::statements`] has whole samples.
    pub fn samples(&self) -> Result<Vec<(Excerpt, Option<Excerpt>)>> {
        self.owned.with_dependent(|(_, problem, _), prepared| samples::excerpts(problem, &prepared.suite))
    }

    /// Its statement, if that is only a PDF. [`Self::statements`] has every language and form.
    pub fn pdf(&self) -> Result<Option<Vec<u8>>> {
        let statements = Statements::new(self.problem(), Vec::new());
        let usual = statements.translations.first().filter(|statement| statement.is_only_pdf());
        usual.and_then(|statement| statement.pdf.as_ref()).map(PublicFile::bytes).transpose()
    }

    /// All its tests, in order.
    pub fn tests(&self) -> Vec<TestSummary> {
        self.owned.with_dependent(|_, prepared| prepared.suite.tests.iter().map(TestSummary::of).collect())
    }

    /// The input and the answer of one of [`Self::tests`], which must have data.
    pub fn test_data(&self, index: usize) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        self.owned.with_dependent(|_, prepared| {
            let test = prepared.suite.get(index)?;
            Ok((test.input()?, test.answer()?))
        })
    }

    /// Whether the reference's score is known on every test.
    pub fn has_reference_scores(&self) -> bool {
        let has_score = |test: Result<PreparedTest>| test.is_ok_and(|test| test.facts.reference.is_some());
        self.owned.with_dependent(|_, prepared| prepared.suite.iter().all(has_score))
    }

    /// The paths of the files in its folder, apart from inputs and answers.
    pub fn files(&self) -> Vec<String> {
        format::files_of(self.problem())
    }

    /// The contents of a file, if that is one of [`Self::files`].
    pub fn file(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let is_listed = self.files().iter().any(|listed| listed == path);
        is_listed.then(|| self.problem().folder.join(path).bytes(FILE_LIMIT)).transpose()
    }

    /// The paths and the contents of the teacher's own versions of the files that students write.
    pub fn starter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.problem().assignment.starter.iter().map(|(path, bytes)| (path.as_str(), &bytes[..]))
    }

    /// Writes the problem as a zip that [`crate::Catalog::find`] loads.
    pub fn pack(&self, zip: &mut File) -> Result<()> {
        format::pack(self.problem(), zip)
    }

    /// The id of the language that `hand_in` is in, or why it cannot be judged.
    pub fn admit(&self, hand_in: &HandIn) -> Result<String> {
        let (config, problem, _) = self.owned.borrow_owner();
        let language = Submission::of_hand_in(hand_in, config, Some(problem))?.language();
        if language.is_absent() {
            let cause = format!("it is in {}, which is not installed on this server", language.name());
            return Err(Error::file("the submission", cause));
        }
        Ok(language.id.clone())
    }

    /// Whether any of the programs in `hand_in` is in the language with this id.
    #[doc(hidden)]
    pub fn finds_language(&self, hand_in: &HandIn, id: &str) -> bool {
        let (config, problem, _) = self.owned.borrow_owner();
        let submission = Submission::of_hand_in(hand_in, config, Some(problem));
        submission.is_ok_and(|found| found.candidates.iter().any(|candidate| candidate.language.id == id))
    }

    /// The files with which the programs in `hand_in` start, the likeliest first.
    #[doc(hidden)]
    pub fn entries(&self, hand_in: &HandIn) -> Vec<String> {
        let (config, problem, _) = self.owned.borrow_owner();
        let candidates = Submission::of_hand_in(hand_in, config, Some(problem)).map(|found| found.candidates);
        candidates.iter().flatten().map(|candidate| candidate.entry().to_owned()).collect()
    }

    /// Judges `hand_in`. With `abandon` set, no further test is begun.
    #[doc(hidden)]
    pub fn judge_hand_in(
        &self,
        hand_in: &HandIn,
        listener: Listener,
        abandon: &Cancel,
    ) -> Result<SpooledJudgement, JudgingError> {
        self.with_compiled(hand_in, listener, |context, suite, compiled| {
            listener(Event::Running(suite.tests.len()));
            let judging = Judging { listener, ..Judging::new(context, suite) };
            judging.run_with(&compiled, |runner, test| {
                if abandon.is_set() { Err(Error::Interrupted) } else { runner.run(test) }
            })
        })
    }

    /// Waits for a free core, compiles `hand_in`, and hands the result to `work`.
    pub(crate) fn with_compiled<T>(
        &self,
        hand_in: &HandIn,
        listener: Listener,
        work: impl FnOnce(&Context, &PreparedSuite, Compiled) -> Result<T>,
    ) -> Result<T, JudgingError> {
        self.owned.with_dependent(|(config, problem, options), PreparedProblem { context, suite, .. }| {
            let _core = options.seats.take();
            let submission = Submission::of_hand_in(hand_in, config, Some(problem))?;
            let compiled = compile(context, &submission, Some(suite), listener)?;
            Ok(work(context, suite, compiled)?)
        })
    }

    /// Validates `output`. A student is told nothing that the problem's programs wrote for the staff.
    pub fn check(
        &self,
        input: &Document,
        output: &Document,
        answer: Option<&Document>,
        is_for_student: bool,
    ) -> Result<Check> {
        let check = self.owned.with_dependent(|_, prepared| check(&prepared.context, input, output, answer));
        let rules = &self.problem().validation;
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
                // The message would quote the answer that the reference has just worked out.
                if answer.is_none() && rules.needs_answers && !rules.reveals_answers {
                    check.validation.for_student =
                        Some(check.verdict.conceal(check.validation.message.clone(), TestKind::Program));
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
}
