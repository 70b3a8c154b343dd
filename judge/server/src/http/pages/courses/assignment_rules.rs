//! Says an assignment's rules in sentences.

use judge_marks::internal::{Counted, LateRule, Zone};
use judge_report::text::count;
use maud::{Markup, html};

use crate::gradebook::Part;
use crate::http::pages::statement;
use crate::http::scope::OwnAssignment;
use crate::store::Assignment;

/// Says how many attempts are used, like `2 of 5`.
pub(super) fn attempts(assignment: &Assignment, part: &Part) -> String {
    assignment.rules.attempts.map_or(part.used.to_string(), |limit| format!("{} of {limit}", part.used))
}

/// Says the assignment's rules in sentences, for someone whose deadline is `due`.
pub(super) fn rules(OwnAssignment { membership, assignment }: &OwnAssignment, due: Option<i64>) -> Markup {
    let zone = &membership.course.zone;
    let rules = &assignment.rules;
    html! {
        @if !rules.instructions.is_empty() { article { (statement::instructions(&rules.instructions)) } }
        p {
            @if let Some(opens) = rules.opens.filter(|_| !assignment.has_opened()) { "It opens on " (zone.show(opens)) ". " }
            strong { (standing(assignment, zone, due)) }
            @if due != rules.due { " That includes your extension." }
            @if due.is_some() { " " (late_rule(rules.takes_late, &rules.late)) }
            @match rules.counted {
                Counted::Best => " The best submission to each problem counts.",
                Counted::Latest => " The latest submission to each problem counts.",
            }
        }
    }
}

/// Says how the present time stands to the deadline.
pub(super) fn standing(assignment: &Assignment, zone: &Zone, due: Option<i64>) -> String {
    let Some(time) = due else { return "There is no deadline.".to_owned() };
    let passed = format!("The deadline was {}", zone.show(time));
    match assignment.rules.late.penalty(assignment.seconds_late(assignment.now, due)) {
        _ if !assignment.is_overdue(due) => format!("It is due on {}.", zone.show(time)),
        _ if assignment.is_closed(due) => format!("{passed}, so it is closed."),
        Some(percent) => format!("{passed}, so a submission now loses {percent}%."),
        None => format!("{passed}."),
    }
}

fn late_rule(takes_late: bool, LateRule { rate, cap, grace }: &LateRule) -> String {
    let minutes = grace.as_secs() as usize / 60;
    let grace = if minutes > 0 {
        format!("There is a grace of {}. ", count(minutes, "minute"))
    } else {
        String::new()
    };
    let period = rate.period.map(|period| format!(" for each {} begun", period.name())).unwrap_or_default();
    let cap = cap.map(|cap| format!(", up to {cap}%")).unwrap_or_default();
    match (takes_late, rate.percent > 0.0) {
        (false, _) => format!("{grace}Late submissions are not taken."),
        (true, false) => format!("{grace}Late submissions are taken without a penalty."),
        (true, true) => format!("{grace}A late submission loses {}%{period}{cap}.", rate.percent),
    }
}
