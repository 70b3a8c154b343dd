//! Turns each student's marks in the problems of a set into a total and a rank.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::{Member, ProblemSet, Standings, Verdict};
use judge_marks::internal::{ClassScores, Moment, ScoresByTest, contest_minutes, most_share, ranks, total};
use judge_report::html::{Placing, Share};

use crate::adjust::Changes;
use crate::change::Change;
use crate::mark::{LeftOut, Mark};
use crate::names::slug;
use crate::store::{Store, page_file};
use crate::student::{Student, sorted};

pub(crate) const PROBLEMS: &str = "problems";

/// A student, and their mark in each problem that they have one in.
pub(super) struct StudentMarks {
    pub(super) student: Student,
    pub(super) marks: Vec<Option<Mark>>,
    /// What the teacher changes in the total.
    pub(super) change: Change,
}

/// The folder of one problem's results, within that of the set.
pub(super) fn folder_of(member: &Member) -> String {
    format!("{PROBLEMS}/{}", member.name)
}

/// The keys that tell which of the `students` of one problem are those of another. Moodle gives a student another id in
/// each assignment, so there students are known `by_name`, unless two share a name.
pub(crate) fn keys<'s>(students: impl Iterator<Item = &'s Student> + Clone, by_name: bool) -> Vec<String> {
    let names: Vec<String> = students.clone().map(|student| slug(&student.name)).collect();
    let goes_by_name = |name: &String| by_name && names.iter().filter(|&other| other == name).count() == 1;
    students
        .zip(&names)
        .map(|(student, name)| if goes_by_name(name) { name } else { &student.id }.clone())
        .collect()
}

/// Gathers each student's stored marks, and adds the students who have only a total that was set by hand.
pub(super) fn read_marks(
    set: &ProblemSet,
    out: &Path,
    by_name: bool,
    changes: &Changes,
) -> Vec<StudentMarks> {
    let without_marks = |student: &Student| StudentMarks {
        student: student.clone(),
        marks: set.members.iter().map(|_| None).collect(),
        change: changes.of(student),
    };
    let mut class = BTreeMap::new();
    for (problem, member) in set.members.iter().enumerate() {
        let marks: Vec<_> = Store::marks_except(&out.join(folder_of(member)), []).collect();
        let keys = keys(marks.iter().map(|mark| &mark.student), by_name);
        for (mark, key) in marks.into_iter().zip(keys) {
            let own = class.entry(key).or_insert_with(|| without_marks(&mark.student));
            own.marks[problem] = Some(mark);
        }
    }
    sorted(class.into_values().chain(changes.marked_by_hand().map(without_marks)), |own| &own.student)
}

/// Each student's points, total and rank, in the order of `class`.
pub(super) fn placings(set: &ProblemSet, start: Option<Moment>, class: &[StudentMarks]) -> Vec<Placing> {
    let mut placings: Vec<Placing> = class.iter().map(|own| own.placing(set, start)).collect();
    for (problem, member) in set.members.iter().enumerate() {
        let marks: Vec<Option<&Mark>> = class.iter().map(|own| own.marks[problem].as_ref()).collect();
        for (placing, share) in placings.iter_mut().zip(shares(set.standings, member, &marks)) {
            if let Some(part) = &mut placing.parts[problem] {
                part.points = share.map(|share| share * member.weight);
            }
        }
    }
    for (placing, own) in placings.iter_mut().zip(class) {
        placing.total = own.change.adjustment().apply(earned(placing));
        let notes = [own.note(set)].into_iter().chain(own.change.notes(placing.total.is_some()));
        placing.note = Vec::from_iter(notes.filter(|note| !note.is_empty())).join("; ");
    }
    let ranks = ranks(placings.iter().map(|placing| (placing.total, placing.minutes)));
    placings.iter_mut().zip(ranks).for_each(|(placing, rank)| placing.rank = rank);
    placings
}

/// The total before the teacher's changes.
fn earned(placing: &Placing) -> Option<f64> {
    total(placing.parts.iter().flatten().map(|part| part.points))
}

/// The share of the problem's weight that each mark earns.
fn shares(standings: Standings, member: &Member, marks: &[Option<&Mark>]) -> Vec<Option<f64>> {
    let judged = marks.iter().flatten().filter(|mark| mark.score.is_some());
    let by_test = Vec::from_iter(judged.clone().map(|mark| mark.test_scores()));
    let by_test = ScoresByTest::new(&by_test, member.problem.minimizes());
    let by_score = ClassScores::new(judged.filter_map(|mark| mark.score), false);
    let share = |mark: &Mark| {
        let score = mark.score?;
        let most = most_share(mark.penalty);
        Some(match (standings, mark.share()) {
            (Standings::Icpc, _) => most * f64::from(mark.verdict == Some(Verdict::Accepted)),
            // A problem with a maximum gives its points by groups, which the scores of tests need not add up to.
            (Standings::Relative, _) if mark.max_score.is_some() && score <= 0.0 => 0.0,
            (Standings::Relative, _) if mark.max_score.is_some() => by_score.share(Some(score)),
            (Standings::Relative, _) | (_, None) => most * by_test.share(&mark.test_scores()),
            (_, Some(share)) => share,
        })
    };
    marks.iter().map(|mark| share((*mark)?)).collect()
}

impl StudentMarks {
    /// The placing, as yet without the points and the rank, which depend on the rest of the class.
    fn placing(&self, set: &ProblemSet, start: Option<Moment>) -> Placing {
        let mut placing = Placing::default();
        placing.id = self.student.id.clone();
        placing.name = self.student.name.clone();
        placing.page = page_file(&self.student);
        for (member, mark) in set.members.iter().zip(&self.marks) {
            placing.parts.push(mark.as_ref().filter(|mark| mark.left_out().is_none()).map(|mark| {
                let mut share = Share::default();
                share.verdict = mark.verdict;
                share.page = format!("{}/{}", folder_of(member), mark.page);
                share
            }));
        }
        let accepted = self.marks.iter().flatten().filter(|mark| mark.verdict == Some(Verdict::Accepted));
        let start = start.filter(|_| set.standings == Standings::Icpc);
        placing.minutes = start.and_then(|start| contest_minutes(start, accepted.map(|mark| mark.time)));
        placing
    }

    /// Joins the notes of all problems. Each is there once, after the names of the problems that it is about.
    fn note(&self, set: &ProblemSet) -> String {
        let mut notes = Vec::<(String, &String)>::new();
        for (member, mark) in set.members.iter().zip(&self.marks) {
            let Some(mark) = mark else { continue };
            // That a student has skipped a problem is not worth a note.
            for note in mark.notes.iter().skip(usize::from(mark.left_out() == Some(LeftOut::Skipped))) {
                match notes.iter_mut().find(|(_, same)| *same == note) {
                    Some((names, _)) => *names += &format!(", {}", member.name),
                    None => notes.push((member.name.clone(), note)),
                }
            }
        }
        notes.iter().map(|(names, note)| format!("{names}: {note}")).collect::<Vec<_>>().join("; ")
    }

    /// The mark of the whole set, in which each problem stands as a group and as a test.
    pub(super) fn total(&self, set: &ProblemSet, placing: &Placing) -> Mark {
        let mut groups = Vec::new();
        let mut tests = Vec::new();
        for (member, part) in set.members.iter().zip(&placing.parts) {
            let verdict = part.as_ref().and_then(|part| part.verdict);
            let points = part.as_ref().map_or(Some(0.0), |part| part.points);
            groups.extend(points.map(|points| (member.name.clone(), points)));
            tests.push((member.name.clone(), verdict.unwrap_or(Verdict::Skipped), points.unwrap_or(0.0)));
        }
        let mut verdicts = tests.iter().map(|(_, verdict, _)| *verdict);
        let is_failure = |verdict: &Verdict| ![Verdict::Accepted, Verdict::Skipped].contains(verdict);
        let is_accepted = verdicts.clone().all(|verdict| verdict == Verdict::Accepted);
        let verdict = match earned(placing) {
            None => verdicts.find(|&verdict| verdict == Verdict::JudgeError),
            Some(_) if is_accepted => Some(Verdict::Accepted),
            Some(total) if total > 0.0 => Some(Verdict::PartlyAccepted),
            Some(_) => verdicts.find(is_failure).or(Some(Verdict::PartlyAccepted)),
        };
        let most = placing.total.map(|_| set.members.iter().map(|member| member.weight).sum());
        Mark {
            student: self.student.clone(),
            page: placing.page.clone(),
            late: self.marks.iter().flatten().any(|mark| mark.late),
            notes: Some(self.note(set)).into_iter().filter(|note| !note.is_empty()).collect(),
            verdict,
            score: placing.total,
            judged_score: earned(placing),
            change: self.change.clone(),
            max_score: most,
            full_score: most.filter(|&most| most > 0.0),
            groups,
            tests,
            is_total: true,
            is_draft: self.marks.iter().flatten().any(|mark| mark.is_draft),
            ..Mark::default()
        }
    }
}
