//! A problem's example submissions, and what is expected of each.

use std::fmt;

use super::sources::Sources;
use crate::hash::Tree;
use crate::results::Verdict;

pub(crate) struct Example {
    /// `FOLDER/NAME`.
    pub(crate) name: String,
    pub(crate) sources: Sources,
    /// Its files, if they have been gathered already and are not read from `sources`.
    pub(crate) files: Option<Tree>,
    /// All of these must be met. An example that has none is not run.
    pub(crate) expectations: Vec<Expectation>,
    /// Whether the expectations also concern the tests that judging would skip.
    pub(crate) runs_all: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Expectation {
    /// This glob selects the tests and groups that are concerned. By default all are.
    pub(crate) tests: Option<String>,
    /// Every test must get one of these verdicts.
    pub(crate) permitted: VerdictSet,
    /// Some test must get one of these verdicts.
    pub(crate) required: VerdictSet,
    pub(crate) verdict: Option<Verdict>,
    /// The example must earn some points, but not all.
    pub(crate) is_partial: bool,
    /// Whether some test must be passed with only a part of its points, or none may.
    pub(crate) partial_tests: Option<bool>,
    /// Some test must fail, or earn only a part of its points.
    pub(crate) loses_points: bool,
    /// Whether the example must get full marks, or must not.
    pub(crate) full_marks: Option<bool>,
    /// The example is starter code, which may fail in any way, and need not even compile.
    pub(crate) is_unfinished: bool,
    pub(crate) score: Option<(f64, f64)>,
    /// The validator must say these words on some test.
    pub(crate) message: Option<String>,
    /// The example has no bearing on the time limit.
    pub(crate) is_untimed: bool,
}

/// A set of the four verdicts that expectations tell apart. By default it has them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct VerdictSet(u8);

impl VerdictSet {
    const CODES: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
    pub(crate) const TOO_SLOW: Self = Self(0b0100);
    pub(crate) const IN_TIME: Self = Self(0b1011);

    pub(crate) fn parse<T: AsRef<str>>(codes: impl IntoIterator<Item = T>) -> Result<Self, String> {
        codes.into_iter().try_fold(Self(0), |set, code| {
            let place = Self::CODES.iter().position(|known| *known == code.as_ref());
            let place =
                place.ok_or_else(|| format!("`{}` is not one of AC, WA, TLE and RTE", code.as_ref()))?;
            Ok(Self(set.0 | 1 << place))
        })
    }

    /// Running out of memory or past the output limit counts as a crash.
    pub(crate) fn has(self, verdict: Verdict) -> bool {
        let place = match verdict {
            Verdict::Accepted => 0,
            Verdict::WrongAnswer => 1,
            Verdict::TimeLimit => 2,
            Verdict::RunTimeError | Verdict::MemoryLimit | Verdict::OutputLimit => 3,
            _ => return false,
        };
        self.0 >> place & 1 == 1
    }
}

impl Default for VerdictSet {
    fn default() -> Self {
        Self(0b1111)
    }
}

impl fmt::Display for VerdictSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes = Self::CODES.iter().zip(0..).filter(|(_, place)| self.0 >> place & 1 == 1);
        f.write_str(&codes.map(|(code, _)| *code).collect::<Vec<_>>().join(" or "))
    }
}

impl Expectation {
    /// The submission as a whole must get this verdict.
    pub(crate) fn of_verdict(verdict: Verdict) -> Self {
        Self { verdict: Some(verdict), ..Self::default() }
    }

    /// Whether it concerns the test or group of this name.
    pub(crate) fn covers(&self, name: &str) -> bool {
        self.tests.as_ref().is_none_or(|glob| matches(glob, name))
    }

    /// Whether the time limit must be well above what each of its tests takes.
    pub(crate) fn must_be_fast(&self) -> bool {
        !self.is_untimed
            && (!self.permitted.has(Verdict::TimeLimit) || self.verdict == Some(Verdict::Accepted))
    }

    /// Whether the time limit must be well below what one of its tests takes.
    pub(crate) fn must_be_too_slow(&self) -> bool {
        !self.is_untimed
            && (self.required == VerdictSet::TOO_SLOW || self.verdict == Some(Verdict::TimeLimit))
    }
}

impl Example {
    pub(crate) fn must_be_fast(&self) -> bool {
        self.expectations.iter().any(Expectation::must_be_fast)
    }
}

/// Whether `glob` matches the path, or a folder that it is in.
pub(crate) fn matches(glob: &str, path: &str) -> bool {
    let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
    ends.into_iter().any(|end| fast_glob::glob_match(glob.trim_end_matches('/'), &path[..end]))
}
