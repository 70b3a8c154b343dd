//! The verdicts, with their short and long names.

use std::fmt;

use super::kind::TestKind;
use crate::plugin::Validation;

/// How a test, a group or a submission ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// `AC`.
    Accepted,
    /// `PA`: some tests failed, but it earned points or passed a gate. A unit test has it for a part of its points.
    PartlyAccepted,
    /// `WA`.
    WrongAnswer,
    /// `TLE`.
    TimeLimit,
    /// `MLE`.
    MemoryLimit,
    /// `OLE`.
    OutputLimit,
    /// `RE`.
    RunTimeError,
    /// `CE`. A test has it only if it is a unit test that does not compile with the submission.
    CompileError,
    /// `JE`: the judge failed, so nothing is known of the submission.
    JudgeError,
    /// `SKIP`: the test was not run.
    Skipped,
}

impl Verdict {
    /// Its short form, such as `TLE`.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// The one with this short form.
    pub fn from_code(code: &str) -> Option<Self> {
        use Verdict::*;
        let passes = [Accepted, PartlyAccepted, Skipped];
        let failures =
            [WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError, CompileError, JudgeError];
        passes.into_iter().chain(failures).find(|verdict| verdict.code() == code)
    }

    /// Its long form, such as `time limit exceeded`.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::PartlyAccepted => ("PA", "partly accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RunTimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "the judge's error"),
            Self::Skipped => ("SKIP", "not run"),
        }
    }

    /// Replaces a test's `message` if it may hold test data, or a number that the submission chose.
    pub(crate) fn conceal(self, message: String, kind: TestKind) -> String {
        match self {
            Self::TimeLimit | Self::OutputLimit | Self::Skipped => message,
            Self::Accepted if kind != TestKind::Program => "the test passes".to_owned(),
            Self::WrongAnswer if kind != TestKind::Program => "the test fails".to_owned(),
            Self::RunTimeError if kind != TestKind::Program => "the test ends with an error".to_owned(),
            Self::RunTimeError => "was killed, or exited with a status other than 0".to_owned(),
            Self::MemoryLimit => "needed more memory than is allowed".to_owned(),
            Self::Accepted => "the output is right".to_owned(),
            Self::WrongAnswer => "the output is wrong".to_owned(),
            _ => self.words().to_owned(),
        }
    }

    pub(crate) fn of(validation: &Validation) -> Self {
        if validation.accepted { Self::Accepted } else { Self::WrongAnswer }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
