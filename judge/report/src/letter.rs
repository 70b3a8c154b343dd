//! A student's feedback as plain text, for a platform that would not show a page.

use judge_engine::{Error, ProblemSet, Verdict};

use crate::html::mark_steps::MarkSteps;
use crate::html::{FeedbackPage, Placing};
use crate::text::{choices, label, one_line, out_of, plain};
use crate::view::{View, describe, verdict_line};

/// The text has the details of this many failed tests.
const MOST_DESCRIBED: usize = 10;

/// What `page` says, without the sources and the replays. A hand-in that was not judged has no `view`.
pub fn feedback_text(page: &FeedbackPage, view: Option<View>) -> Result<String, Error> {
    let mut text =
        format!("{}: {}\n", one_line(page.problem.title()), one_line(page.student.unwrap_or("feedback")));
    let judgement = view.map(View::summary);
    text += &judgement.map_or("Not judged".to_owned(), |judgement| verdict_line(judgement.verdict));
    text += &match page.score.or(judgement.map(|judgement| judgement.score)) {
        Some(score) => {
            format!(": {} points\n", out_of(score, judgement.and_then(|judgement| judgement.max_score)))
        }
        None => ". This hand-in has no mark yet. That is not a zero.\n".to_owned(),
    };
    text.extend(page.steps.map(MarkSteps::text));
    text.extend(page.notes.iter().map(|note| format!("\n{}\n", plain(note))));
    let Some(view) = view else { return Ok(text) };
    let compilation = &view.summary().compilation;
    text.extend(choices(compilation).iter().map(|choice| format!("\n{}\n", plain(choice))));
    if !compilation.log.trim().is_empty() {
        text += &format!("\nThe compiler's messages:\n{}\n", plain(compilation.log.trim_end()));
    }
    Ok(if view.summary().has_compiled() { text + &tests(view)? } else { text })
}

/// A line for each test, and then the details of the first failures that are not hidden.
fn tests(view: View) -> Result<String, Error> {
    let mut lines = "\nTests:\n".to_owned();
    let mut details = Vec::new();
    for test in view.tests() {
        let test = test?;
        let name = label(&test.name, test.title.as_deref());
        lines +=
            &format!("  {:<4}  {name}{}\n", test.verdict.code(), if test.hidden { " (hidden)" } else { "" });
        let has_failed = ![Verdict::Accepted, Verdict::Skipped].contains(&test.verdict);
        if has_failed && !view.conceals(&test) && details.len() < MOST_DESCRIBED {
            details.push(format!("\n---- {name} ----\n{}", describe(&test)));
        }
    }
    Ok(lines + &details.concat())
}

/// What a student's page of totals says.
pub fn totals_text(set: &ProblemSet, placing: &Placing, steps: &MarkSteps) -> String {
    let most = set.members.iter().map(|member| member.weight).sum();
    let mut text = format!("{}: {}\n", one_line(&set.title), one_line(&placing.name));
    text += &match placing.total {
        Some(total) => format!("{} points\n\n", out_of(total, Some(most))),
        None => "There is no total yet. That is not a zero.\n\n".to_owned(),
    };
    for (member, part) in set.members.iter().zip(&placing.parts) {
        let points = part.as_ref().map(|part| {
            part.points.map_or("not judged".to_owned(), |points| out_of(points, Some(member.weight)))
        });
        text += &format!("  {}: {}\n", member.name, points.as_deref().unwrap_or("nothing was handed in"));
    }
    text + &steps.text()
}
