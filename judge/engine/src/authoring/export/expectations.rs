//! Turns what a problem expects of an example into a folder of `submissions`, and rules for `submissions.yaml`.

use super::folders::DataFolder;
use super::package::PackageVersion;
use super::yaml::Table;
use crate::problem::{Example, Expectation, Suite};
use crate::results::Verdict::{self, Accepted, RunTimeError, TimeLimit, WrongAnswer};

const CODES: [(Verdict, &str); 4] =
    [(Accepted, "AC"), (WrongAnswer, "WA"), (TimeLimit, "TLE"), (RunTimeError, "RTE")];

/// For each of [`CODES`], whether it is in the set.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Verdicts([bool; 4]);

/// What is expected of an example on all tests together.
pub(super) struct Label {
    pub(super) folder: &'static str,
    permitted: Verdicts,
    required: Verdicts,
    /// Whether the time limit may be derived from it.
    is_timed: bool,
    is_scoring: bool,
}

impl Verdicts {
    const ANY: Self = Self([true; 4]);

    fn those(is_in: impl Fn(Verdict) -> bool) -> Self {
        Self(CODES.map(|(verdict, _)| is_in(verdict)))
    }

    fn has(self, verdict: Verdict) -> bool {
        CODES.iter().zip(self.0).any(|((known, _), is_in)| is_in && *known == verdict)
    }

    fn codes(self) -> Vec<&'static str> {
        CODES.iter().zip(self.0).filter(|(_, is_in)| *is_in).map(|((_, code), _)| *code).collect()
    }
}

impl Label {
    /// `runs_all` says whether the expectations concern skipped tests too. The error says why the format has no place
    /// for the example.
    pub(super) fn of(
        expectations: &[Expectation],
        runs_all: bool,
        is_scoring: bool,
        version: PackageVersion,
    ) -> Result<Self, &'static str> {
        if expectations.is_empty() {
            return Err("nothing is expected of it");
        }
        let overall = Vec::from_iter(expectations.iter().filter(|one| one.tests.is_none()));
        let verdict = overall.iter().find_map(|one| one.verdict);
        let full_marks = overall.iter().find_map(|one| one.full_marks);
        let is_partial = verdict == Some(Verdict::PartlyAccepted)
            || overall.iter().any(|one| one.is_partial || one.partial_tests == Some(true));
        let mut permitted = Verdicts::those(|verdict| overall.iter().all(|one| one.permitted.has(verdict)));
        let mut required = Verdicts::those(|verdict| overall.iter().all(|one| one.required.has(verdict)));
        match verdict {
            Some(Verdict::CompileError) => return Err("the format has no folder for what does not compile"),
            Some(Verdict::OutputLimit) if version == PackageVersion::Draft => {
                return Err("problemtools has no folder for too much output");
            }
            Some(Accepted) => permitted = Verdicts::those(|verdict| verdict == Accepted),
            Some(Verdict::MemoryLimit | Verdict::OutputLimit) => {
                required = Verdicts::those(|one| one == RunTimeError)
            }
            Some(failure @ (WrongAnswer | TimeLimit | RunTimeError)) => {
                required = Verdicts::those(|one| one == failure)
            }
            _ if full_marks == Some(true) => permitted = Verdicts::those(|verdict| verdict == Accepted),
            _ => {}
        }
        let folder = match (&permitted.codes()[..], &required.codes()[..]) {
            _ if is_partial && is_scoring => "partially_accepted",
            _ if is_partial || full_marks == Some(false) => "rejected",
            _ if !is_scoring && overall.iter().any(|one| one.loses_points) => "rejected",
            (["AC"], _) => "accepted",
            (_, ["WA"]) => "wrong_answer",
            (_, ["TLE"]) => "time_limit_exceeded",
            (_, ["RTE"]) => "run_time_error",
            _ if required.has(Accepted) => "other",
            _ => "rejected",
        };
        if version == PackageVersion::Draft && ["rejected", "other"].contains(&folder) {
            return Err("problemtools has no folder for an example that may get several verdicts");
        } else if folder == "rejected" {
            required = Verdicts::those(|verdict| verdict != Accepted && required.has(verdict));
        }
        // The package runs every test, and nothing is known of those that the problem skips after a failure.
        if !runs_all && folder != "accepted" {
            permitted = Verdicts::ANY;
        }
        let is_timed = !overall.iter().any(|one| one.is_untimed);
        Ok(Self { folder, permitted, required, is_timed, is_scoring })
    }

    /// The rule for the example alone, whose folder already limits it to the `permitted` verdicts.
    pub(super) fn own_rule(
        &self,
        example: &Example,
        permitted: Verdicts,
        suite: &Suite,
        data: &DataFolder,
    ) -> Table {
        let mut rule = Table::default();
        if self.permitted != permitted {
            rule.list("permitted", &self.permitted.codes());
        }
        if ["rejected", "other"].contains(&self.folder) && self.required != usual_rule(self.folder).1 {
            rule.list("required", &self.required.codes());
        }
        if !rule.is_empty() && !self.is_timed {
            rule.flag("use_for_time_limit", false);
        }
        let overall = || example.expectations.iter().filter(|one| one.tests.is_none());
        let score = overall().find_map(|one| one.score);
        self.add_details(score, overall().find_map(|one| one.message.as_ref()), &mut rule);

        let mut keys = Vec::new();
        for expected in example.expectations.iter().filter(|one| one.tests.is_some()) {
            let Some(key) = glob_of(expected, suite, data).filter(|key| !keys.contains(key)) else {
                continue;
            };
            let mut scoped = Table::default();
            for (name, set) in [("permitted", expected.permitted), ("required", expected.required)] {
                let verdicts = Verdicts::those(|verdict| set.has(verdict));
                if verdicts != Verdicts::ANY {
                    scoped.list(name, &verdicts.codes());
                }
            }
            self.add_details(expected.score, expected.message.as_ref(), &mut scoped);
            if !scoped.is_empty() && expected.is_untimed {
                scoped.flag("use_for_time_limit", false);
            }
            rule.table(&key, &scoped);
            keys.push(key);
        }
        rule
    }

    fn add_details(&self, score: Option<(f64, f64)>, message: Option<&String>, rule: &mut Table) {
        if let Some(bounds) = score.filter(|_| self.is_scoring) {
            rule.bounds("score", bounds);
        }
        if let Some(message) = message {
            rule.text("message", message);
        }
    }
}

/// The rule for the folder that has examples with these labels, and the verdicts that it permits. A rule for one
/// example can only be stricter, so the folder permits what any of them may get.
pub(super) fn folder_rule(labels: &[&Label]) -> (Table, Verdicts) {
    let folder = labels[0].folder;
    let (usual, required) = usual_rule(folder);
    let permitted = Verdicts::those(|verdict| {
        usual.has(verdict) || labels.iter().any(|label| label.permitted.has(verdict))
    });
    let is_timed = labels.iter().all(|label| label.is_timed);
    let mut rule = Table::default();
    if permitted != usual || !is_timed || ["partially_accepted", "other"].contains(&folder) {
        rule.list("permitted", &permitted.codes());
        if required != Verdicts::ANY {
            rule.list("required", &required.codes());
        }
    }
    if !is_timed {
        rule.flag("use_for_time_limit", false);
    }
    (rule, permitted)
}

/// The verdicts that the format permits and requires in a folder.
fn usual_rule(folder: &str) -> (Verdicts, Verdicts) {
    let failure = match folder {
        "accepted" => return (Verdicts::those(|verdict| verdict == Accepted), Verdicts::ANY),
        "rejected" => return (Verdicts::ANY, Verdicts::those(|verdict| verdict != Accepted)),
        "wrong_answer" => WrongAnswer,
        "time_limit_exceeded" => TimeLimit,
        "run_time_error" => RunTimeError,
        _ => return (Verdicts::ANY, Verdicts::ANY),
    };
    (
        Verdicts::those(|verdict| [Accepted, failure].contains(&verdict)),
        Verdicts::those(|verdict| verdict == failure),
    )
}

/// A glob for the folders and tests of the package that the expectation concerns, whose names may have changed.
fn glob_of(expected: &Expectation, suite: &Suite, data: &DataFolder) -> Option<String> {
    if expected.tests.as_deref() == Some("secret") {
        return expected.tests.clone();
    }
    let mut paths = Vec::new();
    for (path, folder) in data.all().into_iter().filter(|(_, folder)| !folder.is_repetition) {
        let path = path.trim_start_matches("data/");
        let covered = Vec::from_iter(
            folder.tests.iter().filter(|(_, index)| expected.covers(&suite.tests[*index].name)),
        );
        if covered.len() < folder.tests.len() {
            paths.extend(covered.iter().map(|(name, _)| format!("{path}/{name}")));
        } else if !covered.is_empty() {
            paths.push(path.to_owned());
        }
    }
    // A score concerns the group, and not the copies of its tests among the samples.
    if expected.score.is_some() {
        paths.retain(|path| path.starts_with("secret"));
    }
    let inner: Option<Vec<&str>> = paths.iter().map(|path| path.strip_prefix("secret/")).collect();
    match (&paths[..], inner) {
        ([], _) => None,
        ([only], _) => Some(only.clone()),
        (_, Some(inner)) => Some(format!("secret/{{{}}}", inner.join(","))),
        (_, None) => Some(format!("{{{}}}", paths.join(","))),
    }
}
