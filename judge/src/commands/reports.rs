//! The files that `judge run` writes beside its usual output.

use std::path::{Path, PathBuf};

use judge_engine::{Error, Problem, SpooledJudgement};
use judge_report::html::FeedbackPage;
use judge_report::{View, gradescope, junit};

use crate::arguments::parse_points;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub(crate) struct Reports {
    /// Write a feedback page with replays, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write JUnit XML, for a CI service
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Scale the scores for Gradescope to this maximum
    #[arg(long, value_name = "N", requires = "gradescope", value_parser = parse_points)]
    max_points: Option<f64>,
    /// Put the data of hidden tests into these files
    #[arg(long)]
    show_hidden: bool,
}

impl Reports {
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.html, &self.junit, &self.gradescope].into_iter().flatten()
    }

    pub(crate) fn are_wanted(&self) -> bool {
        self.files().next().is_some()
    }

    pub(crate) fn show_sources(&self) -> bool {
        self.html.is_some()
    }

    /// Checks the paths, so that the user learns of a bad one before the tests are run.
    pub(crate) fn check(&self, submission: &Path) -> Result<(), Error> {
        self.files().try_for_each(|file| check_path(file, &[submission]))?;
        // Gradescope reads the file even if it had to stop the judge, so a failure stands there until the result does.
        write(self.gradescope.as_deref(), || Ok(gradescope::failure()))
    }

    pub(crate) fn write(
        &self,
        problem: &Problem,
        judgement: &SpooledJudgement,
        sources: &[(String, Vec<u8>)],
    ) -> Result<(), Error> {
        let view = View::new(judgement, self.show_hidden);
        let mut page = FeedbackPage::new(problem);
        page.sources = sources.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
        write(self.html.as_deref(), || page.judged(view))?;
        write(self.junit.as_deref(), || junit::report(view))?;
        write(self.gradescope.as_deref(), || gradescope::results(view, self.max_points))
    }

    /// Tells the programs that wait for a report why there is no judgement. Only an error about the submission
    /// is quoted: any other may hold test data.
    pub(crate) fn write_error(&self, error: &Error, submission: &Path) -> Result<(), Error> {
        let own = submission.display().to_string();
        if submission.exists() && matches!(error, Error::File { name, .. } if *name == own) {
            write(self.gradescope.as_deref(), || Ok(gradescope::refusal(&error.to_string())))?;
            write(self.junit.as_deref(), || Ok(junit::failure(&error.to_string())))
        } else {
            write(self.junit.as_deref(), || Ok(junit::failure("the judge failed; its log says why")))
        }
    }
}

/// Refuses a path that a report cannot or must not be written to, and makes its folder.
pub(super) fn check_path(file: &Path, submissions: &[&Path]) -> Result<(), Error> {
    let mut real_submissions = submissions.iter().flat_map(|path| path.canonicalize());
    if file.canonicalize().is_ok_and(|real| real_submissions.any(|submission| submission == real)) {
        return Err(unwritable(file, "it is the submission"));
    } else if file.is_dir() {
        return Err(unwritable(file, "it is a folder"));
    }
    file.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(file, error))
}

pub(super) fn write(file: Option<&Path>, text: impl FnOnce() -> Result<String, Error>) -> Result<(), Error> {
    file.map_or(Ok(()), |file| std::fs::write(file, text()?).map_err(|error| unwritable(file, error)))
}

fn unwritable(file: &Path, cause: impl std::fmt::Display) -> Error {
    Error::file(file.display(), format!("cannot write the report: {cause}"))
}
