//! Works out the marks of an assignment from its submissions, its rules and the decisions of its staff.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use judge_marks::internal::{Adjustment, Attempt, total};

use crate::db::{Database, DbResult};
use crate::store::{Assignment, Decision, DecisionKind, StoredAttempt};

/// The marks of all students in one assignment.
pub(crate) struct Marks {
    /// This maps each member of a team to the team's first account, under which its mark is kept.
    first_accounts: HashMap<i64, i64>,
    by_account: HashMap<i64, Mark>,
    /// This is the mark of everybody who has no submission and no decision.
    blank: Mark,
}

/// The marks of all students in the assignments of a course that have opened.
pub(crate) struct CourseMarks {
    pub(crate) assignments: Vec<(Assignment, Arc<Marks>)>,
}

/// The mark of one student or one team, and how it was reached.
#[derive(Clone)]
pub(crate) struct Mark {
    /// This is their own deadline, which an extension may have moved.
    pub(crate) due: Option<i64>,
    /// There is a part for each of the assignment's problems.
    pub(crate) parts: Vec<Part>,
    pub(crate) adjustment: Adjustment,
    /// There is no total if nothing was handed in, or if a submission that counts is not judged.
    pub(crate) total: Option<f64>,
    /// These include the decisions that were withdrawn.
    pub(crate) decisions: Vec<Decision>,
}

/// What a student or a team has done in one problem.
#[derive(Clone, Default)]
pub(crate) struct Part {
    pub(crate) counted: Option<CountedSubmission>,
    /// This many submissions use up an attempt, which those that the judge failed on do not.
    pub(crate) used: usize,
    /// This many submissions are in the queue.
    pub(crate) waiting: usize,
    /// This many submissions have left the queue without a mark.
    pub(crate) failed: usize,
}

#[derive(Clone)]
pub(crate) struct CountedSubmission {
    pub(crate) stored: StoredAttempt,
    pub(crate) is_late: bool,
    pub(crate) penalty: Option<f64>,
    /// This is its share of the problem's weight after the penalty, if it is judged.
    pub(crate) points: Option<f64>,
}

/// All that one mark is made from.
#[derive(Default)]
struct Work {
    /// The key is the problem's place in the assignment.
    attempts: HashMap<usize, Vec<StoredAttempt>>,
    decisions: Vec<Decision>,
}

impl Marks {
    /// Counts the students and teams that have a submission or a decision.
    pub(crate) fn count(&self) -> usize {
        self.by_account.len()
    }

    pub(crate) fn of_student(&self, account: i64) -> &Mark {
        let first = self.first_accounts.get(&account).unwrap_or(&account);
        self.by_account.get(first).unwrap_or(&self.blank)
    }

    /// Works out the marks of everybody, or `only` of one student's team. The `waiting` submissions are in the queue.
    pub(crate) fn read(
        database: &Database,
        assignment: &Assignment,
        teams: &[Vec<i64>],
        waiting: &HashSet<i64>,
        only: Option<i64>,
    ) -> DbResult<Self> {
        let pairs = teams.iter().flat_map(|team| team.iter().map(|&account| (account, team[0])));
        let first_accounts: HashMap<i64, i64> = pairs.collect();
        let first_of = |account: i64| first_accounts.get(&account).copied().unwrap_or(account);
        let mut all: HashMap<i64, Work> = HashMap::new();
        for (place, problem) in assignment.problems.iter().enumerate() {
            let attempts = database.attempts(assignment.id, &problem.name, only)?;
            for own in attempts.chunk_by(|one, other| one.account == other.account) {
                let work = all.entry(first_of(own[0].account)).or_default();
                work.attempts.entry(place).or_default().extend(own);
            }
        }
        for decision in database.decisions(assignment.id, only)? {
            all.entry(first_of(decision.account)).or_default().decisions.push(decision);
        }
        let by_account =
            all.into_iter().map(|(account, work)| (account, work.mark(assignment, waiting))).collect();
        Ok(Self { first_accounts, by_account, blank: Work::default().mark(assignment, waiting) })
    }
}

impl CourseMarks {
    pub(crate) fn maximum(&self) -> f64 {
        self.assignments.iter().fold(0.0, |sum, (assignment, _)| sum + assignment.maximum())
    }

    /// Adds up a student's marks. There is no total while a hand-in of theirs has no mark.
    pub(crate) fn total(&self, student: i64) -> Option<f64> {
        let marks = self.assignments.iter().map(|(_, marks)| marks.of_student(student));
        total(marks.filter(|mark| mark.has_handed_in() || mark.total.is_some()).map(|mark| mark.total))
    }
}

impl Part {
    pub(crate) fn points(&self) -> Option<f64> {
        self.counted.as_ref()?.points
    }
}

impl Mark {
    /// Works out one student's mark, without reading anything about the rest of the class.
    pub(crate) fn of(database: &Database, assignment: &Assignment, student: i64) -> DbResult<Self> {
        let team = database.team_of(assignment.id, student)?;
        let waiting = database.waiting_attempts(assignment.id, Some(student))?;
        Ok(Marks::read(database, assignment, &[team], &waiting, Some(student))?.of_student(student).clone())
    }

    pub(crate) fn counted(&self) -> impl Iterator<Item = &CountedSubmission> {
        self.parts.iter().flat_map(|part| &part.counted)
    }

    pub(crate) fn counts(&self, submission: i64) -> bool {
        self.counted().any(|counted| counted.stored.id == submission)
    }

    pub(crate) fn has_handed_in(&self) -> bool {
        self.counted().next().is_some()
    }

    /// Lists the ids of the submissions that count, with spaces between them.
    pub(crate) fn counted_ids(&self) -> String {
        Vec::from_iter(self.counted().map(|counted| counted.stored.id.to_string())).join(" ")
    }

    /// Tells whether the staff have finished with the submissions that count now.
    pub(crate) fn is_marked(&self) -> bool {
        self.in_force(DecisionKind::Marked).any(|marked| marked.content.covered == Some(self.counted_ids()))
    }

    pub(crate) fn awaits_marking(&self) -> bool {
        self.has_handed_in() && !self.is_marked()
    }

    /// Tells whether a submission is in the queue.
    pub(crate) fn is_waiting(&self) -> bool {
        self.parts.iter().any(|part| part.waiting > 0)
    }

    /// Tells whether the judge has failed on a submission.
    fn has_failure(&self) -> bool {
        self.parts.iter().any(|part| part.failed > 0)
    }

    /// Lists in a few words each what a reader of the gradebook should know about this mark.
    pub(crate) fn remarks(&self, assignment: &Assignment) -> Vec<&'static str> {
        let all = [
            (!self.has_handed_in(), "nothing handed in"),
            (self.counted().any(|counted| counted.is_late), "late"),
            (self.due != assignment.rules.due, "extension"),
            (self.adjustment != Adjustment::default(), "changed by hand"),
            (self.is_waiting(), "a submission is in the queue"),
            (self.has_failure(), "a submission could not be judged"),
            (self.is_marked(), "marked"),
        ];
        all.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark).collect()
    }

    /// Tells whether there is a total, and no submission that is still to be judged can change it.
    pub(crate) fn is_final(&self) -> bool {
        self.adjustment.set.is_some() || (self.total.is_some() && !self.is_waiting() && !self.has_failure())
    }

    /// Lists the decisions of one kind that have not been withdrawn.
    pub(crate) fn in_force(&self, kind: DecisionKind) -> impl Iterator<Item = &Decision> {
        in_force(&self.decisions, kind)
    }
}

/// Gives the deadline of a team with these decisions. If its members had several extensions, the longest holds.
pub(crate) fn deadline(assignment: &Assignment, decisions: &[Decision]) -> Option<i64> {
    let extensions = in_force(decisions, DecisionKind::Extension).filter_map(|decision| decision.content.due);
    // An extension never shortens the time, even if the assignment's own deadline has since been moved past it.
    assignment.rules.due.map(|due| extensions.fold(due, i64::max))
}

fn in_force(decisions: &[Decision], kind: DecisionKind) -> impl Iterator<Item = &Decision> {
    decisions.iter().filter(move |decision| decision.content.kind == kind && decision.withdrawn.is_none())
}

impl Work {
    fn mark(mut self, assignment: &Assignment, waiting: &HashSet<i64>) -> Mark {
        let mut decisions = self.decisions;
        decisions.shrink_to_fit();
        let due = deadline(assignment, &decisions);
        let parts = Vec::from_iter(assignment.problems.iter().enumerate().map(|(place, problem)| {
            let mut attempts = self.attempts.remove(&place).unwrap_or_default();
            attempts.sort_unstable_by_key(|attempt| attempt.id);
            // A later submission answers the question that a tie asks.
            let latest = attempts.last().map(|attempt| attempt.id);
            attempts
                .retain(|attempt| !attempt.is_tie || attempt.score.is_some() || Some(attempt.id) == latest);
            let is_waiting = |attempt: &&StoredAttempt| waiting.contains(&attempt.id);
            let failed =
                attempts.iter().filter(|attempt| attempt.score.is_none() && !is_waiting(attempt)).count();
            Part {
                counted: counted(assignment, due, problem.weight, &attempts),
                used: attempts.len() - failed,
                waiting: attempts.iter().filter(is_waiting).count(),
                failed,
            }
        }));
        let counted = parts.iter().flat_map(|part| &part.counted);
        let judged = total(counted.map(|counted| counted.points));
        let points = |kind| in_force(&decisions, kind).map(|decision| decision.content.points);
        let adjustment =
            Adjustment { add: points(DecisionKind::Add).sum(), set: points(DecisionKind::Set).last() };
        Mark { due, parts, adjustment, total: adjustment.apply(judged), decisions }
    }
}

fn counted(
    assignment: &Assignment,
    due: Option<i64>,
    weight: f64,
    stored: &[StoredAttempt],
) -> Option<CountedSubmission> {
    let attempts = Vec::from_iter(stored.iter().map(|stored| Attempt {
        score: stored.score,
        full_score: stored.full_score,
        seconds_late: assignment.seconds_late(stored.created, due),
    }));
    let rule = &assignment.rules.late;
    let place = assignment.rules.counted.pick(&attempts, rule)?;
    let attempt = attempts[place];
    Some(CountedSubmission {
        stored: stored[place],
        is_late: rule.is_late(attempt.seconds_late),
        penalty: rule.penalty(attempt.seconds_late),
        points: attempt.share(rule).map(|share| share * weight),
    })
}
