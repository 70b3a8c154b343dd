//! A problem's example submissions, and what is expected of each.

use std::fmt;

use super::program::Sources;
use crate::error::Error;
use crate::location::Location;
use crate::results::Verdict;

/// The names of the folders whose examples must get exactly this verdict.
const BY_VERDICT: [Verdict; 8] = [
    Verdict::Accepted,
    Verdict::PartlyAccepted,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RunTimeError,
    Verdict::CompileError,
];

pub(crate) struct Example {
    /// `FOLDER/NAME`.
    pub(crate) name: String,
    pub(crate) sources: Sources,
    /// All must hold. Without any, it is not run.
    pub(crate) demands: Vec<Expectation>,
    /// Its demands concern even the tests that judging it would skip.
    pub(crate) runs_all: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Expectation {
    /// A glob for the tests and groups that it concerns; by default all.
    pub(crate) tests: Option<String>,
    /// Every test ends in one of these ways.
    pub(crate) permitted: VerdictSet,
    /// Some test does.
    pub(crate) required: VerdictSet,
    pub(crate) verdict: Option<Verdict>,
    /// It earns points, but not all.
    pub(crate) is_partial: bool,
    pub(crate) score: Option<(f64, f64)>,
    /// Words of the validator on some test.
    pub(crate) message: Option<String>,
    /// It has no bearing on the time limit.
    pub(crate) is_untimed: bool,
}

/// A set of the four verdicts that packages know. By default it has them all.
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
    /// What a folder of this name asks of its examples. The legacy format lets more go wrong beside the main fault.
    pub(crate) fn of_folder(name: &str, is_legacy: bool) -> Option<Self> {
        const ANY: &str = "AC WA TLE RTE";
        let (permitted, required) = match (name, is_legacy) {
            ("accepted", _) => ("AC", ANY),
            ("wrong_answer", _) => ("AC WA", "WA"),
            ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
            ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
            ("run_time_error", true) => (ANY, "RTE"),
            ("run_time_error", false) => ("AC RTE", "RTE"),
            ("rejected", _) => (ANY, "WA TLE RTE"),
            ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
            ("partially_accepted", _) => return Some(Self { is_partial: true, ..Self::default() }),
            _ => {
                let verdict = BY_VERDICT.into_iter().find(|verdict| verdict.code() == name)?;
                return Some(Self { verdict: Some(verdict), ..Self::default() });
            }
        };
        let [permitted, required] =
            [permitted, required].map(|codes| VerdictSet::parse(codes.split(' ')).ok());
        let is_untimed = is_legacy && name == "wrong_answer";
        Some(Self { permitted: permitted?, required: required?, is_untimed, ..Self::default() })
    }

    /// Whether it concerns the test or group of this name.
    pub(crate) fn covers(&self, name: &str) -> bool {
        self.tests.as_ref().is_none_or(|glob| matches(glob, name))
    }

    /// The time limit must be well above what its tests take.
    pub(crate) fn is_lower_bound(&self) -> bool {
        !self.is_untimed
            && (!self.permitted.has(Verdict::TimeLimit) || self.verdict == Some(Verdict::Accepted))
    }

    /// The time limit must be well below what one of them takes.
    pub(crate) fn is_upper_bound(&self) -> bool {
        !self.is_untimed
            && (self.required == VerdictSet::TOO_SLOW || self.verdict == Some(Verdict::TimeLimit))
    }
}

impl Example {
    /// Those in the folders within `submissions`, each with the demand of its folder.
    pub(crate) fn all_in(submissions: &Location, is_legacy: bool) -> Result<Vec<Self>, Error> {
        let mut examples = Vec::new();
        for folder in submissions.entries().unwrap_or_default().into_iter().filter(Location::is_dir) {
            examples.extend(folder.entries()?.into_iter().map(|entry| Self {
                name: format!("{}/{}", folder.name(), entry.name()),
                sources: entry.into(),
                demands: Expectation::of_folder(&folder.name(), is_legacy).into_iter().collect(),
                runs_all: false,
            }));
        }
        examples.sort_by_key(|example| !example.is_accepted());
        Ok(examples)
    }

    pub(crate) fn is_accepted(&self) -> bool {
        ["accepted/", "AC/"].iter().any(|folder| self.name.starts_with(folder))
    }
}

/// Whether `glob` matches the path, or a folder that it is in.
pub(crate) fn matches(glob: &str, path: &str) -> bool {
    let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
    ends.into_iter().any(|end| fast_glob::glob_match(glob.trim_end_matches('/'), &path[..end]))
}
