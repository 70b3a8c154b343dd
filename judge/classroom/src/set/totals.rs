//! Turns each student's marks in the problems of a set into a total and a rank.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::{Member, ProblemSet, Standings, Verdict};
use judge_marks::internal::{ClassScores, Moment, ScoresByTest, contest_minutes, most_share, ranks, total};
use judge_report::html::{Placing, Share};

use crate::mark::{LeftOut, Mark};
use crate::names::slug;
use crate::store::{Store, page_file};
use crate::student::{Student, sorted};

pub(super) const PROBLEMS: &str = "problems";

/// A student, and their mark in each problem that they have one in.
pub(super) struct StudentMarks {
    pub(super) student: Student,
    pub(super) marks: Vec<Option<Mark>>,
}

/// The folder of one problem's results, within that of the set.
pub(super) fn folder_of(member: &Member) -> String {
    format!("{PROBLEMS}/{}", member.name)
}

/// Gathers each student's stored marks. Moodle gives a student another id in each assignment, so there students are
/// known `by_name`, unless two share a name.
pub(super) fn read_marks(set: &ProblemSet, out: &Path, by_name: bool) -> Vec<StudentMarks> {
    let mut class = BTreeMap::new();
    for (problem, member) in set.members.iter().enumerate() {
        let marks: Vec<_> = Store::marks_except(&out.join(folder_of(member)), []).collect();
        let names: Vec<String> = marks.iter().map(|mark| slug(&mark.student.name)).collect();
        for (mark, name) in marks.into_iter().zip(&names) {
            let goes_by_name = by_name && names.iter().filter(|&other| other == name).count() == 1;
            let key = if goes_by_name { name } else { &mark.student.id };
            let own = class.entry(key.clone()).or_insert_with(|| StudentMarks {
                student: mark.student.clone(),
                marks: set.members.iter().map(|_| None).collect(),
            });
            own.marks[problem] = Some(mark);
        }
    }
    sorted(class.into_values(), |own| &own.student)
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
    for placing in &mut placings {
        placing.total = total(placing.parts.iter().flatten().map(|part| part.points));
    }
    let ranks = ranks(placings.iter().map(|placing| (placing.total, placing.minutes)));
    placings.iter_mut().zip(ranks).for_each(|(placing, rank)| placing.rank = rank);
    placings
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
        placing.note = self.note(set);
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
        let verdict = match placing.total {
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
            notes: Some(placing.note.clone()).into_iter().filter(|note| !note.is_empty()).collect(),
            verdict,
            score: placing.total,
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
