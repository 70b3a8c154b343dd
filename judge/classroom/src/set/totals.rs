//! Turns each student's marks in the problems of a set into a total and a rank.

use judge_engine::{Member, ProblemSet, Standings, Verdict};
use judge_marks::internal::{
    ClassScores, ScoresByTest, contest_minutes, most_share, ranks, share_of_full, total,
};
use judge_report::html::{Placing, Share};

use super::files::NOTHING;
use super::folder_of;
use crate::Moment;
use crate::download::Student;
use crate::mark::Mark;

/// A student, and their mark in each problem that they have one in.
pub(super) struct Record {
    pub(super) student: Student,
    pub(super) marks: Vec<Option<Mark>>,
}

/// In the order of the records.
pub(super) fn placings(set: &ProblemSet, start: Option<Moment>, records: &[Record]) -> Vec<Placing> {
    let mut placings: Vec<Placing> = records.iter().map(|record| record.placing(set, start)).collect();
    for (problem, member) in set.members.iter().enumerate() {
        let marks: Vec<Option<&Mark>> = records.iter().map(|record| record.marks[problem].as_ref()).collect();
        for (placing, share) in placings.iter_mut().zip(shares(set.standings, member, &marks)) {
            placing.parts[problem]
                .iter_mut()
                .for_each(|part| part.points = share.map(|share| share * member.weight));
        }
    }
    for placing in &mut placings {
        placing.total = total(placing.parts.iter().flatten().map(|part| part.points));
    }
    let ranks = ranks(placings.iter().map(|placing| (placing.total, placing.minutes)));
    placings.iter_mut().zip(ranks).for_each(|(placing, rank)| placing.rank = rank);
    placings
}

/// The part of the problem's weight that each mark earns.
fn shares(standings: Standings, member: &Member, marks: &[Option<&Mark>]) -> Vec<Option<f64>> {
    let judged = marks.iter().flatten().filter(|mark| mark.score.is_some());
    let by_test = Vec::from_iter(judged.clone().map(|mark| mark.test_scores()));
    let by_test = ScoresByTest::new(&by_test, member.problem.minimizes());
    let by_score = ClassScores::new(judged.filter_map(|mark| mark.score), false);
    let share = |mark: &Mark| {
        let score = mark.score?;
        let most = most_share(mark.penalty);
        Some(match (standings, mark.full_score) {
            (Standings::Icpc, _) => most * f64::from(mark.verdict == Some(Verdict::Accepted)),
            // A problem with a maximum gives its points by groups, which the scores of tests need not add up to.
            (Standings::Relative, _) if mark.max_score.is_some() && score <= 0.0 => 0.0,
            (Standings::Relative, _) if mark.max_score.is_some() => by_score.share(Some(score)),
            (Standings::Relative, _) | (_, None) => most * by_test.share(&mark.test_scores()),
            (_, Some(full)) => share_of_full(score, full, mark.penalty),
        })
    };
    marks.iter().map(|mark| share((*mark)?)).collect()
}

impl Record {
    /// All but the points and the rank.
    fn placing(&self, set: &ProblemSet, start: Option<Moment>) -> Placing {
        let mut placing = Placing::default();
        let mut notes = Vec::<(String, &String)>::new();
        (placing.id, placing.name, placing.page) =
            (self.student.id.clone(), self.student.name.clone(), self.student.page());
        for (member, mark) in set.members.iter().zip(&self.marks) {
            let is_left_out = |mark: &Mark| mark.notes.first().is_some_and(|note| note.contains(NOTHING));
            let own = mark.iter().flat_map(|mark| &mark.notes).filter(|note| !note.ends_with(NOTHING));
            for note in own {
                match notes.iter_mut().find(|(_, same)| *same == note) {
                    Some((names, _)) => *names += &format!(", {}", member.name),
                    None => notes.push((member.name.clone(), note)),
                }
            }
            placing.parts.push(mark.as_ref().filter(|mark| !is_left_out(mark)).map(|mark| {
                let mut share = Share::default();
                (share.verdict, share.page) = (mark.verdict, format!("{}/{}", folder_of(member), mark.page));
                share
            }));
        }
        let accepted = self.marks.iter().flatten().filter(|mark| mark.verdict == Some(Verdict::Accepted));
        let start = start.filter(|_| set.standings == Standings::Icpc);
        placing.minutes = start.and_then(|start| contest_minutes(start, accepted.map(|mark| mark.time)));
        placing.note =
            notes.iter().map(|(names, note)| format!("{names}: {note}")).collect::<Vec<_>>().join("; ");
        placing
    }

    /// The mark of the whole set, in which each problem stands as a group and as a test.
    pub(super) fn total(&self, set: &ProblemSet, placing: &Placing) -> Mark {
        let parts = || {
            set.members.iter().zip(&placing.parts).map(|(member, part)| (member.name.clone(), part.as_ref()))
        };
        let verdict_of =
            |part: Option<&Share>| part.and_then(|part| part.verdict).unwrap_or(Verdict::Skipped);
        let tests: Vec<_> = parts()
            .map(|(name, part)| (name, verdict_of(part), part.and_then(|part| part.points).unwrap_or(0.0)))
            .collect();
        let mut verdicts = tests.iter().map(|(_, verdict, _)| *verdict);
        let verdict = match placing.total {
            None => verdicts.find(|&verdict| verdict == Verdict::JudgeError),
            Some(_) if verdicts.clone().all(|verdict| verdict == Verdict::Accepted) => {
                Some(Verdict::Accepted)
            }
            Some(total) if total > 0.0 => Some(Verdict::PartlyAccepted),
            Some(_) => verdicts
                .find(|verdict| ![Verdict::Accepted, Verdict::Skipped].contains(verdict))
                .or(Some(Verdict::PartlyAccepted)),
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
            groups: parts()
                .filter_map(|(name, part)| Some((name, part.map_or(Some(0.0), |part| part.points)?)))
                .collect(),
            tests,
            is_total: true,
            is_draft: self.marks.iter().flatten().any(|mark| mark.is_draft),
            ..Mark::default()
        }
    }
}
