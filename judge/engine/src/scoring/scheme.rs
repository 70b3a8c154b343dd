//! The rules by which groups of tests are run, skipped and scored: one tree for every kind of problem.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::{Error, Result};
use crate::results::Verdict;

/// A group of tests and of other groups.
#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// The indices in the suite of its own tests and those of its groups.
    pub(crate) tests: Range<usize>,
    pub(crate) parts: Vec<Part>,
    pub(crate) aggregate: Aggregate,
    /// `(points, units)` says that an aggregate of `units` is worth `points`. Without it the aggregate is the score.
    pub(crate) points: Option<(f64, usize)>,
    pub(crate) passing: Passing,
    /// It ends with the first part that fails.
    pub(crate) stops: bool,
    /// A failure in it also ends the group that it is part of.
    pub(crate) gate: bool,
    /// It is only run if these earlier groups were passed.
    pub(crate) requires: Vec<String>,
    pub(crate) maximum: Option<f64>,
    /// A score outside these bounds is the problem's fault.
    pub(crate) bounds: Option<(f64, f64)>,
    /// Whether results list this group. Each test is in exactly one listed group.
    pub(crate) is_listed: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Part {
    Tests(Range<usize>),
    Group(Node),
}

/// How the scores of a group's parts become one.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Aggregate {
    #[default]
    Sum,
    Mean,
    Least,
    Most,
    /// The score is 1 if the group is passed, and otherwise 0.
    All,
    /// The group has the verdict and score of its last part.
    Last,
    /// The grader, which is the problem's program with this index, decides. It gets these arguments.
    Program(usize, Vec<String>),
}

impl Aggregate {
    /// Gives `None` if the scores alone do not decide.
    pub(crate) fn of_scores(&self, scores: &[f64]) -> Option<f64> {
        let all = scores.iter().copied();
        match self {
            Self::Sum => all.reduce(|sum, score| sum + score),
            Self::Mean => Some(Self::Sum.of_scores(scores)? / scores.len() as f64),
            Self::Least => all.reduce(f64::min),
            Self::Most => all.reduce(f64::max),
            Self::Last => scores.last().copied(),
            Self::All | Self::Program(..) => None,
        }
    }
}

/// The verdict of a group of which some part has failed.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Passing {
    pub(crate) failure: Failure,
    /// One part that is accepted is enough.
    pub(crate) by_any: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Failure {
    #[default]
    First,
    Worst,
    /// Only the failure of a gate counts.
    Ignored,
}

/// How a test or a group did.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Grade {
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
}

impl Grade {
    pub(crate) const UNRUN: Self = Self { verdict: Verdict::Skipped, score: 0.0 };

    pub(crate) fn has_passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// Why the tests from some index on are not run. A failure comes with the index of the test that failed.
pub(crate) enum Halt<'s> {
    TestFailed(usize),
    GateFailed(usize),
    Requires(&'s str),
}

/// It gives the grades of a range of tests. If the flag is set, it may end with the first that fails.
type TestSource<'a> = dyn FnMut(Range<usize>, bool) -> Result<Vec<Grade>> + 'a;

/// It runs the program of an [`Aggregate::Program`] on the grades of a group's parts.
type Grader<'a> = dyn Fn(usize, &[String], &[Grade]) -> Result<Grade> + 'a;

/// What a walk through the tree found.
#[derive(Default)]
pub(crate) struct Walk<'s> {
    /// The grades of the groups that were reached, by their names.
    grades: BTreeMap<&'s str, Grade>,
    /// These are in order, and each comes with the index of the first test that it concerns.
    halts: Vec<(usize, Halt<'s>)>,
    last_failure: usize,
}

impl Node {
    pub(crate) fn of_tests(name: &str, tests: Range<usize>) -> Self {
        let parts = vec![Part::Tests(tests.clone())];
        Self { name: name.to_owned(), tests, parts, is_listed: true, ..Self::default() }
    }

    pub(crate) fn of_groups(name: &str, groups: Vec<Self>) -> Self {
        let ends = groups.first().zip(groups.last());
        let tests = ends.map_or(0..0, |(first, last)| first.tests.start..last.tests.end);
        let maximum = groups.iter().map(|group| group.maximum).sum();
        let parts = groups.into_iter().map(Part::Group).collect();
        Self { name: name.to_owned(), tests, parts, maximum, ..Self::default() }
    }

    /// Makes the group score `points` if it is passed, and otherwise nothing.
    pub(crate) fn all_or_nothing(self, points: f64) -> Self {
        let maximum = Some(points);
        Self { aggregate: Aggregate::All, points: Some((points, 1)), maximum, stops: true, ..self }
    }

    /// Makes the group score whatever its parts earn, unless a gate fails.
    pub(crate) fn lenient(self) -> Self {
        Self { passing: Passing { failure: Failure::Ignored, by_any: false }, ..self }
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| if let Part::Group(group) = part { Some(group) } else { None })
    }

    /// The groups that results list, in order.
    pub(crate) fn listed(&self) -> Vec<&Self> {
        if self.is_listed { vec![self] } else { self.groups().flat_map(Self::listed).collect() }
    }

    fn verdict(&self, parts: &[Grade]) -> Verdict {
        use Verdict::{MemoryLimit, OutputLimit, RunTimeError, TimeLimit};
        let mut failures = parts.iter().filter(|part| !part.has_passed()).map(|part| part.verdict);
        let worst_first = [RunTimeError, MemoryLimit, TimeLimit, OutputLimit];
        let rank = |verdict: &Verdict| worst_first.iter().take_while(|worse| *worse != verdict).count();
        let failure = match self.passing.failure {
            _ if self.passing.by_any && parts.iter().any(Grade::has_passed) => None,
            Failure::First => failures.next(),
            Failure::Worst => failures.min_by_key(rank),
            Failure::Ignored => None,
        };
        failure.unwrap_or(Verdict::Accepted)
    }

    fn combine(&self, parts: &[Grade], grader: &Grader) -> Result<Grade> {
        let verdict = self.verdict(parts);
        let scores = parts.iter().map(|part| part.score).collect::<Vec<_>>();
        let units = match (&self.aggregate, parts.last()) {
            (Aggregate::All, _) => f64::from(verdict == Verdict::Accepted),
            (Aggregate::Last, Some(&last)) => return Ok(last),
            (Aggregate::Program(..), _) if parts.iter().any(|part| part.verdict == Verdict::JudgeError) => {
                return Ok(Grade { verdict: Verdict::JudgeError, score: 0.0 });
            }
            (Aggregate::Program(id, arguments), _) => return grader(*id, arguments, parts),
            (aggregate, _) => aggregate.of_scores(&scores).unwrap_or(0.0),
        };
        // Dividing last keeps full marks exact.
        let score = match self.points {
            Some((points, among)) if units == among as f64 => points,
            Some((points, among)) => points * units / among as f64,
            None => units,
        };
        Ok(Grade { verdict, score })
    }
}

impl<'s> Walk<'s> {
    /// Goes through the tree, and asks `source` for the tests that are needed.
    pub(crate) fn through(root: &'s Node, source: &mut TestSource, grader: &Grader) -> Result<Self> {
        let mut walk = Self::default();
        walk.visit(root, source, grader).map(|_| walk)
    }

    pub(crate) fn grade(&self, group: &Node) -> Grade {
        self.grades.get(&*group.name).copied().unwrap_or(Grade::UNRUN)
    }

    /// Why the test with this index was not asked for.
    pub(crate) fn halt(&self, test: usize) -> Option<&Halt<'s>> {
        self.halts.iter().rfind(|(from, _)| *from <= test).map(|(_, halt)| halt)
    }

    fn visit(&mut self, node: &'s Node, source: &mut TestSource, grader: &Grader) -> Result<Grade> {
        let is_unmet = |name: &&String| !self.grades.get(name.as_str()).is_some_and(Grade::has_passed);
        if let Some(unmet) = node.requires.iter().find(is_unmet) {
            self.halts.push((node.tests.start, Halt::Requires(unmet)));
            return Ok(Grade::UNRUN);
        }
        let mut parts = Vec::new();
        let mut gate_verdict = None;
        for part in &node.parts {
            let is_gate = match part {
                Part::Tests(tests) => {
                    let ran = source(tests.clone(), node.stops)?;
                    let failure = ran.iter().rposition(|test| !test.has_passed());
                    self.last_failure = failure.map_or(self.last_failure, |place| tests.start + place);
                    parts.extend(ran);
                    false
                }
                Part::Group(group) => {
                    parts.push(self.visit(group, source, grader)?);
                    group.gate
                }
            };
            if let Some(failed) = parts.last().filter(|last| (node.stops || is_gate) && !last.has_passed()) {
                let halt = if is_gate { Halt::GateFailed } else { Halt::TestFailed };
                self.halts.push((self.last_failure + 1, halt(self.last_failure)));
                gate_verdict = is_gate.then_some(failed.verdict);
                break;
            }
        }
        let Grade { verdict, score } = node.combine(&parts, grader)?;
        let grade = Grade { verdict: gate_verdict.unwrap_or(verdict), score };
        let is_outside = |&(low, high): &(f64, f64)| score < low - 1e-6 || score > high + 1e-6;
        if let Some((low, high)) = node.bounds.filter(|bounds| grade.has_passed() && is_outside(bounds)) {
            let cause = format!("the score {score} of `{}` is outside its range, {low} to {high}", node.name);
            return Err(Error::Failed(cause));
        }
        self.grades.insert(&node.name, grade);
        Ok(grade)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A digit is an accepted test's score, and any other character a wrong answer.
    struct Given(&'static str, Vec<usize>);

    impl Given {
        fn tests(&mut self, tests: Range<usize>, stops: bool) -> Result<Vec<Grade>> {
            let mut ran = Vec::new();
            for test in tests {
                let score = char::from(self.0.as_bytes()[test]).to_digit(10);
                let verdict = score.map_or(Verdict::WrongAnswer, |_| Verdict::Accepted);
                ran.push(Grade { verdict, score: score.unwrap_or(0).into() });
                self.1.push(test);
                if stops && score.is_none() {
                    break;
                }
            }
            Ok(ran)
        }
    }

    /// Whether it passes, its score, and the tests that were run.
    fn walk(root: &Node, tests: &'static str) -> (bool, f64, Vec<usize>) {
        let mut given = Given(tests, Vec::new());
        let no_grader = |_, _: &[String], _: &[Grade]| unreachable!("these trees have no grader");
        let grade = Walk::through(root, &mut |tests, stops| given.tests(tests, stops), &no_grader)
            .unwrap()
            .grade(root);
        (grade.has_passed(), grade.score, given.1)
    }

    #[test]
    fn each_way_to_aggregate() {
        let table = [
            (Aggregate::Sum, None, "142", 7.0),
            (Aggregate::Mean, None, "153", 3.0),
            (Aggregate::Least, None, "412", 1.0),
            (Aggregate::Most, None, "1x4", 4.0),
            (Aggregate::Sum, Some((80.0, 40)), "1x1", 4.0),
            (Aggregate::Sum, Some((0.7, 3)), "111", 0.7),
            (Aggregate::All, Some((9.0, 1)), "000", 9.0),
            (Aggregate::All, Some((9.0, 1)), "11x", 0.0),
        ];
        for (aggregate, points, tests, score) in table {
            let group = Node { aggregate, points, ..Node::of_tests("a", 0..3) };
            assert_eq!(walk(&group, tests).1, score, "{group:?}");
        }
    }

    #[test]
    fn a_gate_ends_everything_and_a_requirement_only_those_who_depend_on_it() {
        let needs = |name: &str, tests, other: &str| Node {
            requires: vec![other.into()],
            ..Node::of_tests(name, tests)
        };
        let groups = vec![
            Node { gate: true, stops: true, ..Node::of_tests("gate", 0..2) },
            Node::of_tests("a", 2..3),
            needs("b", 3..4, "a"),
            needs("c", 4..5, "b"),
            Node::of_tests("d", 5..6),
        ];
        let root = Node::of_groups("", groups).lenient();
        assert_eq!(walk(&root, "001248"), (true, 15.0, vec![0, 1, 2, 3, 4, 5]));
        assert_eq!(walk(&root, "00x248"), (true, 8.0, vec![0, 1, 2, 5]));
        assert_eq!(walk(&root, "x01248"), (false, 0.0, vec![0]));
    }
}
