//! Tells a student how their mark was reached.

use judge_marks::internal::LateRule;
use judge_report::html::figure;
use judge_report::internal::MarkSteps;
use judge_report::text::count;

use crate::change::OwnDeadline;
use crate::mark::Mark;
use crate::platform::status::Delay;

/// `earned` is what the tests gave, and `source` is what the first step calls it.
pub(crate) fn of_mark(mark: &Mark, source: &str, earned: Option<f64>, rule: &LateRule) -> MarkSteps {
    let signed = |change: f64| format!("{}{}", if change < 0.0 { '−' } else { '+' }, figure(change.abs()));
    let mut steps = Vec::new();
    match mark.change.due {
        Some(OwnDeadline::At(due)) => steps.push((format!("Your deadline was {due}"), String::new())),
        Some(OwnDeadline::Waived) => steps.push(("You had no deadline".to_owned(), String::new())),
        None => {}
    }
    if let Some((earned, judged)) = earned.zip(mark.judged_score) {
        steps.extend(
            lateness(mark, rule)
                .map(|words| (words, mark.penalty.map_or(String::new(), |_| signed(judged - earned)))),
        );
        if mark.change.add != 0.0 && mark.change.set.is_none() {
            let words =
                if mark.change.add < 0.0 { "Taken off by your teacher" } else { "Added by your teacher" };
            let is_cut = mark.score > Some(judged + mark.change.add);
            let limit = if is_cut { ", as far as there are points" } else { "" };
            steps.push((format!("{words}{limit}"), signed(mark.change.add)));
        }
    }
    steps.extend(mark.change.set.map(|set| ("Set by your teacher".to_owned(), figure(set))));
    if !steps.is_empty() {
        steps.splice(0..0, earned.map(|earned| (source.to_owned(), figure(earned))));
        steps.extend(mark.score.map(|score| ("Your mark".to_owned(), figure(score))));
    }
    MarkSteps { steps, comments: mark.change.comments.clone() }
}

fn lateness(mark: &Mark, rule: &LateRule) -> Option<String> {
    let Delay { least, most } = mark.delay;
    let late = if most == u64::MAX { "Late".to_owned() } else { format!("{} late", duration(least)) };
    let Some(penalty) = mark.penalty else {
        return (least > 0 && !mark.late).then(|| format!("{late}, which is within the grace"));
    };
    let rate = rule
        .rate
        .period
        .map(|period| format!(", at {}% for each {} begun", rule.rate.percent, period.name()));
    let cap = if rule.cap == Some(penalty) { ", which is the most" } else { "" };
    Some(format!("{late}{}: {penalty}% off{cap}", rate.unwrap_or_default()))
}

/// Writes a time in its two largest units that are not 0, like `1 day 5 minutes`.
fn duration(seconds: u64) -> String {
    let parts = [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    let words = parts
        .into_iter()
        .filter(|&(number, _)| number > 0)
        .map(|(number, unit)| count(number as usize, unit));
    words.take(2).collect::<Vec<_>>().join(" ")
}
