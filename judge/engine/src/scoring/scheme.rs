//! The rules by which groups of tests are run, skipped and scored: one tree for every kind of problem.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::Error;
use crate::problem::ProgramId;
use crate::results::Verdict;

/// A group of tests and of other groups.
#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// Its own and those of its groups, by their places in the suite.
    pub(crate) tests: Range<usize>,
    pub(crate) parts: Vec<Part>,
    pub(crate) aggregate: Aggregate,
    /// Turns the aggregate into points: this many for so many of its units.
    pub(crate) points: Option<(f64, usize)>,
    pub(crate) passing: Passing,
    /// It ends with the first part that fails.
    pub(crate) stops: bool,
    /// A failure in it also ends the group that it is part of.
    pub(crate) gate: bool,
    /// Earlier groups, without whose passing it is not run.
    pub(crate) requires: Vec<String>,
    pub(crate) maximum: Option<f64>,
    /// A score outside these bounds is the problem's fault.
    pub(crate) bounds: Option<(f64, f64)>,
    /// Results list it. Each test is in exactly one such group.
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
    /// 1 if the group is passed, and otherwise 0.
    All,
    /// The verdict and score of its last part.
    Last,
    /// A grader, given these arguments, decides the verdict and score.
    Program(ProgramId, Vec<String>),
}

impl Aggregate {
    /// `None` where the scores alone do not tell.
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
    /// Only that of a gate counts.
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

/// Why the tests from some place on are not run.
pub(crate) enum Halt<'s> {
    /// The test in this place failed, in a gate or not.
    Failed(usize, bool),
    Requires(&'s str),
}

/// Where a walk gets its results.
pub(crate) trait Grades {
    /// The standings of these tests, or if it `stops`, of those up to the first that fails.
    fn tests(&mut self, tests: Range<usize>, stops: bool) -> Result<Vec<Grade>, Error>;
    fn grade(&self, grader: ProgramId, arguments: &[String], parts: &[Grade]) -> Result<Grade, Error>;
}

/// What a walk through the tree found.
#[derive(Default)]
pub(crate) struct Walk<'s> {
    /// Of the groups that were reached.
    standings: BTreeMap<&'s str, Grade>,
    /// In order, each with the place of the first test that it concerns.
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

    /// The same, scoring `points` if it is passed and otherwise nothing.
    pub(crate) fn all_or_nothing(self, points: f64) -> Self {
        let aggregate = Aggregate::All;
        let maximum = Some(points);
        Self { aggregate, points: Some((points, 1)), maximum, stops: true, ..self }
    }

    /// The same, scoring whatever its parts earn unless a gate fails.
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
        let rank = |verdict: &Verdict| {
            [RunTimeError, MemoryLimit, TimeLimit, OutputLimit]
                .iter()
                .take_while(|worse| *worse != verdict)
                .count()
        };
        let failure = match self.passing.failure {
            _ if self.passing.by_any && parts.iter().any(Grade::has_passed) => None,
            Failure::First => failures.next(),
            Failure::Worst => failures.min_by_key(rank),
            Failure::Ignored => None,
        };
        failure.unwrap_or(Verdict::Accepted)
    }

    fn combine(&self, parts: &[Grade], witness: &dyn Grades) -> Result<Grade, Error> {
        let verdict = self.verdict(parts);
        let scores = parts.iter().map(|part| part.score).collect::<Vec<_>>();
        let units = match (&self.aggregate, parts.last()) {
            (Aggregate::All, _) => f64::from(verdict == Verdict::Accepted),
            (Aggregate::Last, Some(&last)) => return Ok(last),
            (Aggregate::Program(..), _) if parts.iter().any(|part| part.verdict == Verdict::JudgeError) => {
                return Ok(Grade { verdict: Verdict::JudgeError, score: 0.0 });
            }
            (Aggregate::Program(grader, arguments), _) => return witness.grade(*grader, arguments, parts),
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
    pub(crate) fn through(root: &'s Node, witness: &mut dyn Grades) -> Result<Self, Error> {
        let mut walk = Self::default();
        walk.visit(root, witness).map(|_| walk)
    }

    pub(crate) fn standing(&self, group: &Node) -> Grade {
        self.standings.get(&*group.name).copied().unwrap_or(Grade::UNRUN)
    }

    /// Why the test in this place was not asked for.
    pub(crate) fn halt(&self, test: usize) -> Option<&Halt<'s>> {
        self.halts.iter().rfind(|(from, _)| *from <= test).map(|(_, halt)| halt)
    }

    fn visit(&mut self, node: &'s Node, witness: &mut dyn Grades) -> Result<Grade, Error> {
        let is_unmet = |name: &&String| !self.standings.get(name.as_str()).is_some_and(Grade::has_passed);
        if let Some(unmet) = node.requires.iter().find(is_unmet) {
            self.halts.push((node.tests.start, Halt::Requires(unmet)));
            return Ok(Grade::UNRUN);
        }
        let mut parts = Vec::new();
        let mut shut_gate = None;
        for part in &node.parts {
            let is_gate = match part {
                Part::Tests(tests) => {
                    let ran = witness.tests(tests.clone(), node.stops)?;
                    let failure = ran.iter().rposition(|test| !test.has_passed());
                    self.last_failure = failure.map_or(self.last_failure, |place| tests.start + place);
                    parts.extend(ran);
                    false
                }
                Part::Group(group) => {
                    parts.push(self.visit(group, witness)?);
                    group.gate
                }
            };
            if let Some(failed) = parts.last().filter(|last| (node.stops || is_gate) && !last.has_passed()) {
                self.halts.push((self.last_failure + 1, Halt::Failed(self.last_failure, is_gate)));
                shut_gate = is_gate.then_some(failed.verdict);
                break;
            }
        }
        let Grade { verdict, score } = node.combine(&parts, witness)?;
        let standing = Grade { verdict: shut_gate.unwrap_or(verdict), score };
        let is_outside = |&(low, high): &(f64, f64)| score < low - 1e-6 || score > high + 1e-6;
        if let Some((low, high)) = node.bounds.filter(|bounds| standing.has_passed() && is_outside(bounds)) {
            let name = &node.name;
            return Err(Error::Failed(format!(
                "the score {score} of `{name}` is outside its range, {low} to {high}"
            )));
        }
        self.standings.insert(&node.name, standing);
        Ok(standing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A digit is an accepted test's score, and any other character a wrong answer.
    struct Given(&'static str, Vec<usize>);

    impl Grades for Given {
        fn tests(&mut self, tests: Range<usize>, stops: bool) -> Result<Vec<Grade>, Error> {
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

        fn grade(&self, _: ProgramId, _: &[String], _: &[Grade]) -> Result<Grade, Error> {
            unreachable!("these trees have no grader")
        }
    }

    /// Whether it passes, its score, and the tests that were run.
    fn walk(root: &Node, tests: &'static str) -> (bool, f64, Vec<usize>) {
        let mut given = Given(tests, Vec::new());
        let standing = Walk::through(root, &mut given).unwrap().standing(root);
        (standing.has_passed(), standing.score, given.1)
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
