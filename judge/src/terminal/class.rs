//! The result of `judge grade`. What needs the teacher's attention comes last, so that it stays on the screen.

use std::collections::BTreeMap;

use judge_classroom::{FilledSheet, Graded, Platform, Request, SetSummary, Summary, Work};
use judge_engine::{ProblemSet, Verdict};

use super::{BOLD, DIM, Table, count, list, one_line, path, points};

/// Shows the top of the standings, and then the totals as if the set were one problem.
pub(crate) fn standings(set: &ProblemSet, summary: &SetSummary, request: &Request) -> String {
    const SHOWN: usize = 20;
    let has_times = summary.standings.iter().any(|placing| placing.minutes.is_some());
    let mut headings = [">rank", "name", ">total"].map(str::to_owned).to_vec();
    headings.extend(has_times.then(|| ">minutes".to_owned()));
    headings.extend(set.members.iter().map(|member| format!(">{}", member.name)));
    let mut table = Table::new(&headings);
    for placing in summary.standings.iter().take(SHOWN) {
        let rank = placing.rank.map(|rank| rank.to_string());
        let mut cells = vec![rank, Some(one_line(&placing.name)), placing.total.map(points)];
        cells.extend(has_times.then(|| placing.minutes.map(|minutes| minutes.to_string())));
        let earned =
            placing.parts.iter().map(|part| Some(part.as_ref()?.points.map_or("?".to_owned(), points)));
        table.add(cells.into_iter().chain(earned).map(|cell| cell.unwrap_or("-".to_owned())));
    }
    let more = match summary.standings.len().saturating_sub(SHOWN) {
        0 => String::new(),
        more => format!("{DIM}and {more} more in standings.csv{DIM:#}\n"),
    };
    format!("{}{more}\n{}", table.finish(), class(&summary.totals, request))
}

pub(crate) fn class(summary: &Summary, request: &Request) -> String {
    let students = &summary.students;
    let problem = one_line(&summary.problem);
    let hand_ins = count(students.len(), "hand-in");
    let mut text = format!("{BOLD}{problem}{BOLD:#}: {hand_ins} ({})\n", summary.platform.name());
    text += &format!("{}\n{}\n\n", verdicts(students), work(students));
    text += &format!("marks     {}\n", path(&summary.grades));
    text += &format!("class     {}\n", path(&summary.class_page));
    text += &format!("students  {}/\n", path(&summary.pages));
    text += &format!("feedback  {}\n", path(&summary.feedback));
    text += &summary.sheet.as_ref().map(sheet).unwrap_or_default();
    if request.late_penalty.is_some() && !students.iter().any(|student| student.late) {
        let advice = match summary.platform {
            Platform::Moodle if summary.sheet.is_none() => {
                ": Moodle tells that only in the worksheet, so give --sheet"
            }
            Platform::Blackboard | Platform::D2l | Platform::Gradescope if request.due.is_none() => {
                ": give the deadline with --due"
            }
            _ => "",
        };
        text += &format!("\nNo hand-in is known to be late{advice}.\n");
    }

    let moved = students.iter().filter_map(|student| {
        let (verdict, score) = student.before?;
        Some(line(student, &format!("{} -> {}", mark(verdict, score), mark(student.verdict, student.score))))
    });
    let noted = |is_listed: fn(&Graded) -> bool| {
        students.iter().filter(move |student| is_listed(student)).map(|student| line(student, &student.note))
    };
    let left_out = summary.sheet.iter().flat_map(|sheet| &sheet.left_out);
    let left_out = left_out.map(|(student, cause)| line(&students[*student], cause));
    let failed = noted(|student| matches!(student.work, Work::Failed(_)));
    let replacements = summary.sheet.iter().flat_map(|sheet| &sheet.replacements);
    let replaced = replacements
        .map(|(student, before, after)| line(&students[*student], &format!("{before} -> {after}")));
    text += &list("Marks that moved", moved);
    text += &list("Grades in the sheet that were replaced", replaced);
    text += &list("Drafts, which were graded like the others", noted(|student| student.draft));
    text += &list("Edited files that were moved aside", summary.kept.iter().map(|kept| path(kept)));
    text += &list("Ignored, as no student's", summary.ignored.iter().map(|name| one_line(name)));
    text +=
        &list("No longer in the download; --prune drops them", noted(|student| student.work == Work::Absent));
    let without_feedback =
        summary.without_feedback.iter().map(|(student, cause)| line(&students[*student], cause));
    text += &list("Not in feedback.zip", without_feedback);
    text += &list("Adjustments that were not applied", summary.unapplied.iter().map(|what| one_line(what)));
    text += &list("Not entered in the sheet", left_out);
    text +=
        &list("Without a mark", noted(|student| student.work == Work::Refused && student.score.is_none()));
    text + &list("Not graded, because the judge failed", failed)
}

fn verdicts(students: &[Graded]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for student in students {
        let kind = student.score.map(|_| student.verdict.map_or("marked by hand", Verdict::code));
        *counts.entry(kind.unwrap_or("without a mark")).or_default() += 1;
    }
    let counts: Vec<String> = counts.iter().map(|(verdict, times)| format!("{times} {verdict}")).collect();
    let scores: Vec<f64> = students.iter().filter_map(|student| student.score).collect();
    let mean = match scores.len() {
        0 => String::new(),
        marked => format!("; mean score {}", points(scores.iter().sum::<f64>() / marked as f64)),
    };
    counts.join(", ") + &mean
}

fn work(students: &[Graded]) -> String {
    let times = |work: Work| students.iter().filter(|student| student.work == work).count();
    let tests_run =
        |student: &Graded| if let Work::Judged(tests) = student.work { Some(tests) } else { None };
    let judged: Vec<usize> = students.iter().filter_map(tests_run).collect();
    let reused = times(Work::Reused);
    let unchanged = times(Work::Unchanged);
    let mut text = format!("{} judged ({} run)", judged.len(), count(judged.iter().sum(), "test"));
    if reused > 0 {
        text += &format!(", {reused} marked from the results of the same code");
    }
    if unchanged > 0 {
        text += &format!(", {unchanged} unchanged");
    }
    if unchanged > 0 && students.iter().all(|student| student.before.is_none()) {
        text += "; no mark moved";
    }
    format!("{DIM}{text}{DIM:#}")
}

fn sheet(sheet: &FilledSheet) -> String {
    let out_of = sheet.max_points.map_or(String::new(), |max| format!(" out of {}", points(max)));
    let replaced = match sheet.replaced {
        0 => String::new(),
        replaced => format!(", {replaced} in place of another grade"),
    };
    let entered = count(sheet.entered, "grade");
    let column = one_line(&sheet.column);
    format!("upload    {}  {DIM}{entered}{out_of} in \"{column}\"{replaced}{DIM:#}\n", path(&sheet.path))
}

fn mark(verdict: Option<Verdict>, score: Option<f64>) -> String {
    let verdict = verdict.map_or(String::new(), |verdict| format!("{verdict} "));
    score.map_or("no mark".to_owned(), |score| verdict + &points(score))
}

fn line(student: &Graded, words: &str) -> String {
    format!("{}: {}", super::student(&student.id, &student.name), one_line(words))
}
