//! Released names that the judge itself does not use.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

pub use crate::ignored::is_ignored as is_litter;
use crate::internal::{self, Context};

pub use crate::internal::{CorePool as Seats, OpenProblem as Station, PreparedProblem as Examiner};
use crate::{
    Cancel, Check, Comparison, Config, Document, Error, Generation, HandIn, Listener, Options, Problem,
    Seeds, Solution, SpooledJudgement, Stress, StressRequest, Submission, Transcript, Verification,
};

/// A problem with all that it takes to run its programs. Nothing is set up until it is needed, and then the
/// program's `main` must have called [`crate::serve_if_supervisor`].
pub struct Jury<'a>(Context<'a>);

impl<'a> Jury<'a> {
    /// Without a `config`, the built-in one is used.
    pub fn new(
        config: Option<&'a Config>,
        problem: &'a Problem,
        options: &'a Options,
        listener: Listener<'a>,
    ) -> Self {
        Self(Context::new(config, problem, options, listener))
    }

    /// No program can read these paths, even where they lie among the system's files.
    pub fn hiding(self, paths: &[&Path]) -> Self {
        Self(self.0.hiding(paths))
    }

    /// Validates `output`, as `judge check` does.
    pub fn check(
        &self,
        input: &Document,
        output: &Document,
        answer: Option<&Document>,
    ) -> Result<Check, Error> {
        internal::check(&self.0, input, output, answer)
    }

    /// Runs the reference, as `judge solve` does.
    pub fn solve(&self, input: &Document, time_limit: Option<Duration>) -> Result<Solution, Error> {
        internal::solve(&self.0, input, time_limit)
    }

    /// Writes the problem's test data, as `judge gen` does.
    pub fn rebuild_test_data(&self) -> Result<Generation, Error> {
        internal::rebuild_test_data(&self.0)
    }

    /// Makes all the test data anew and compares it with what is there.
    pub fn check_test_data(&self) -> Result<Generation, Error> {
        internal::check_test_data(&self.0)
    }

    /// Writes `NNNN.in`, and `NNNN.ans` if `answers` is set, into `folder` for each seed.
    pub fn generate_seeds(
        &self,
        seeds: &Seeds,
        arguments: &[String],
        folder: &Path,
        answers: bool,
    ) -> Result<Generation, Error> {
        internal::generate_seeds(&self.0, seeds, arguments, folder, answers)
    }

    /// Checks the whole problem, as `judge verify` does.
    pub fn verify(&self) -> Result<Verification, Error> {
        internal::verify(&self.0)
    }

    /// Runs the submission at `path` on generated inputs.
    pub fn stress(&self, path: &Path, request: &StressRequest) -> Result<Stress, Error> {
        internal::stress(&self.0, path, request)
    }

    /// Runs the submissions at these paths on all the selected tests.
    pub fn compare(&self, paths: &[&Path]) -> Result<Comparison, Error> {
        internal::compare(&self.0, paths)
    }
}

impl Examiner<'_> {
    /// The earlier name of [`Self::terms`].
    #[doc(hidden)]
    pub fn revision(&self) -> &str {
        self.terms()
    }

    /// Judges `submission`, taking from `transcript` what it has and adding the rest. Also gives the number of
    /// tests that were run, or `None` if it was not even compiled.
    pub fn judge(
        &self,
        submission: &Submission,
        transcript: &mut Transcript,
    ) -> Result<(SpooledJudgement, Option<usize>), Error> {
        Ok(self.judge_submission(submission, transcript)?)
    }
}

impl Station {
    /// Judges `hand_in`. With `abandon` set, no further test is begun.
    pub fn judge(
        &self,
        hand_in: &HandIn,
        listener: Listener,
        abandon: &Cancel,
    ) -> Result<SpooledJudgement, Error> {
        Ok(self.judge_hand_in(hand_in, listener, abandon)?)
    }
}

/// [`Jury::check`] with the built-in config.
pub fn check(
    problem: &Problem,
    input: &Document,
    output: &Document,
    answer: Option<&Document>,
) -> Result<Check, Error> {
    Jury::new(None, problem, &Options::default(), &|_| {}).check(input, output, answer)
}

/// [`Jury::solve`] with the built-in config.
pub fn solve(problem: &Problem, input: &Document, time_limit: Option<Duration>) -> Result<Solution, Error> {
    Jury::new(None, problem, &Options::default(), &|_| {}).solve(input, time_limit)
}

/// [`Jury::rebuild_test_data`] with the built-in config.
pub fn rebuild_test_data(
    problem: &Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    Jury::new(None, problem, &Options { jobs, ..Options::default() }, listener).rebuild_test_data()
}

/// [`Jury::check_test_data`] with the built-in config.
pub fn check_test_data(
    problem: &Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    Jury::new(None, problem, &Options { jobs, ..Options::default() }, listener).check_test_data()
}

/// [`Jury::generate_seeds`] with the built-in config.
pub fn generate_seeds(
    problem: &Problem,
    seeds: &Seeds,
    arguments: &[String],
    folder: &Path,
    answers: bool,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    let options = Options { jobs, ..Options::default() };
    Jury::new(None, problem, &options, listener).generate_seeds(seeds, arguments, folder, answers)
}
