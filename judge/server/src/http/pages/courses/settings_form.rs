//! The form with an assignment's settings: how it is shown, and how it is read.

use std::ops::Range;
use std::time::Duration;

use judge_engine::internal::has_drawable_tests;
use judge_marks::internal::{Counted, LateRate, LateRule, Period, Zone};
use maud::{Markup, html};

use super::parts::{choice_field, field, minute_fields, number_field};
use super::problems::uploads;
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::fields::MOST_POINTS;
use crate::http::pages::form::Form;
use crate::http::pages::frame::text_area;
use crate::http::pages::visit::Visit;
use crate::problems::{id_in, is_of_course, secret_key};
use crate::store::{AssignedProblem, Course, Rules};

const MOST_PROBLEMS: usize = 50;
/// The form shows this many rows for problems besides those that are filled in.
const EMPTY_ROWS: usize = 2;
/// This many more rows can be unfolded.
const FOLDED_ROWS: usize = 15;
const INSTRUCTION_CHARACTERS: usize = 20_000;
const MOST_ATTEMPTS: u32 = 10_000;
const MOST_GRACE_MINUTES: u32 = 14 * 24 * 60;

/// A problem as the form names it, before the assignment's id is known.
#[derive(Debug)]
pub(super) struct Chosen {
    source: String,
    weight: f64,
    gets_secret_tests: bool,
}

pub(super) fn fields(
    visit: &Visit,
    course: &Course,
    rules: &Rules,
    problems: &[AssignedProblem],
) -> HttpResult<Markup> {
    let zone = &course.zone;
    let number = |name: &str, label: &str, usual: Option<f64>| {
        number_field(
            name,
            label,
            &visit.value(name, &usual.map(|number| number.to_string()).unwrap_or_default()),
        )
    };
    let choice = |name: &str, label: &str, options, usual| {
        choice_field(name, label, options, &visit.value(name, usual))
    };
    let tick = |name: &str, label: &str, usual: bool| {
        let is_ticked = if visit.error.is_some() { visit.form.given(name).is_some() } else { usual };
        html! { label.tick { input type="checkbox" name=(name) checked[is_ticked]; " " (label) } }
    };
    let LateRule { rate, cap, grace } = rules.late;
    let periods = vec![
        ("", "once"),
        ("hour", "for each hour begun"),
        ("day", "for each day begun"),
        ("week", "for each week begun"),
    ];
    let counted = vec![("best", "the best"), ("latest", "the latest")];
    Ok(html! {
        div.fields.wide { (field("title", "Title", &visit.value("title", &rules.title))) }
        label for="instructions" { "Instructions, in Markdown, if the problems' statements are not enough" }
        (text_area("instructions", 3, &visit.value("instructions", &rules.instructions)))
        fieldset { legend { "Problems" } (problem_rows(visit, course, problems)?)
            (tick("secret", "Draw the hidden tests from a secret seed, so that nobody can make them", rules.has_secret_tests))
        }
        fieldset { legend { "Times, in " (zone.name()) }
            div.fields { (minute_fields(visit, "opens", "Opens", zone, rules.opens)) }
            div.fields { (minute_fields(visit, "due", "Deadline", zone, rules.due)) }
            p.dim { "Without an opening time it opens at once. The deadline lasts to the end of its minute." }
        }
        fieldset { legend { "After the deadline" }
            div.fields { (number("grace", "Grace, in minutes", Some(grace.as_secs() as f64 / 60.0).filter(|&minutes| minutes > 0.0))) }
            (tick("late", "Take late submissions", rules.takes_late))
            div.fields {
                (number("penalty", "Penalty, in %", Some(rate.percent).filter(|&percent| percent > 0.0)))
                (choice("period", "Taken off", periods, rate.period.map_or("", Period::name)))
                (number("cap", "At most, in %", cap))
            }
        }
        fieldset { legend { "Submissions" }
            div.fields {
                (number("attempts", "Attempts for each problem, if limited", rules.attempts.map(|attempts| attempts as f64)))
                (choice("counted", "The submission that counts", counted, rules.counted.name()))
            }
            (tick("no-own-input", "Do not let students run a program on their own input", rules.refuses_own_input))
        }
    })
}

fn problem_rows(visit: &Visit, course: &Course, problems: &[AssignedProblem]) -> HttpResult<Markup> {
    let mut keys = offered(visit, course)?;
    // A problem that is missing just now stays in the form, so that saving does not drop it.
    let missing = Vec::from_iter(
        problems.iter().map(|problem| problem.source.clone()).filter(|key| !keys.contains(key)),
    );
    keys.extend(missing);
    let label =
        |key: &String| format!("{}{}", id_in(key), if is_of_course(key) { " (uploaded)" } else { "" });
    let labels = Vec::from_iter(keys.iter().map(label));
    let options = Vec::from_iter(
        [("", "none")].into_iter().chain(keys.iter().zip(&labels).map(|(key, label)| (&**key, &**label))),
    );
    let typed = (0..MOST_PROBLEMS).rfind(|row| visit.form.given(&format!("problem-{row}")).is_some());
    let filled = typed.map_or(problems.len(), |last| last + 1);
    let shown = MOST_PROBLEMS.min(filled + EMPTY_ROWS);
    let folded = shown..MOST_PROBLEMS.min(shown + FOLDED_ROWS);
    let rows = |rows: Range<usize>| {
        html! { @for row in rows {
            @let [problem, weight] = ["problem", "weight"].map(|name| format!("{name}-{row}"));
            @let usual = problems.get(row);
            @let source = visit.value(&problem, usual.map_or("", |usual| &usual.source));
            @let worth = visit.value(&weight, &usual.map_or(100.0, |usual| usual.weight).to_string());
            div.fields {
                (choice_field(&problem, &format!("Problem {}", row + 1), options.clone(), &source))
                (number_field(&weight, &format!("Points for problem {}", row + 1), &worth))
            }
        } }
    };
    Ok(html! {
        (rows(0..shown))
        @if !folded.is_empty() { details.source { summary { "More problems" } (rows(folded)) } }
    })
}

/// Lists the keys of the problems that the course may assign.
fn offered(visit: &Visit, course: &Course) -> HttpResult<Vec<String>> {
    Ok([uploads(visit.app, course.id)?, visit.app.problems.ids()].concat())
}

pub(super) fn read_rules(form: &Form, zone: &Zone) -> HttpResult<Rules> {
    let period = Period::ALL.into_iter().find(|period| period.name() == form.text("period"));
    let grace = form.whole_number("grace", "The grace", 0..=MOST_GRACE_MINUTES)?.unwrap_or(0);
    let rules = Rules {
        title: form.title()?,
        instructions: form.prose("instructions", "The text of the instructions", INSTRUCTION_CHARACTERS)?,
        opens: form.minute("opens", "The opening time", zone)?,
        due: form.deadline(zone)?,
        takes_late: form.given("late").is_some(),
        late: LateRule {
            rate: LateRate { percent: form.percent("penalty", "The penalty")?.unwrap_or(0.0), period },
            cap: form.percent("cap", "The greatest penalty")?,
            grace: Duration::from_secs(60 * grace as u64),
        },
        attempts: form.whole_number("attempts", "The number of attempts", 1..=MOST_ATTEMPTS)?,
        counted: Counted::called(&form.text("counted")).unwrap_or_default(),
        has_secret_tests: form.given("secret").is_some(),
        refuses_own_input: form.given("no-own-input").is_some(),
    };
    match (rules.opens, rules.due) {
        (Some(opens), Some(due)) if due < opens => {
            Err(HttpError::refused("The deadline is before the opening time"))
        }
        (_, None) if rules.late.rate.percent > 0.0 => Err(HttpError::refused("A penalty needs a deadline")),
        _ if rules.late.rate.percent > 0.0 && !rules.takes_late => {
            Err(HttpError::refused("A penalty needs late submissions, so take them or leave it empty"))
        }
        _ => Ok(rules),
    }
}

pub(super) fn read_problems(visit: &Visit, course: &Course, rules: &Rules) -> HttpResult<Vec<Chosen>> {
    let offered = offered(visit, course)?;
    let mut chosen: Vec<Chosen> = Vec::new();
    for row in 0..MOST_PROBLEMS {
        let Some(source) = visit.form.given(&format!("problem-{row}")) else { continue };
        let refused = |cause: &str| HttpError::refused(format!("Problem {} {cause}", row + 1));
        let served = visit.app.problems.get(&source).filter(|_| offered.contains(&source));
        let served =
            served.ok_or_else(|| refused("is not one that this course has, or it cannot be loaded"))?;
        if chosen.iter().any(|earlier| id_in(&earlier.source) == served.id()) {
            return Err(refused("is chosen twice, or has the same name as an earlier one"));
        } else if !served.has_full_marks() {
            return Err(refused(
                "has no score that counts as full marks, so it cannot earn points; give its groups points",
            ));
        }
        let label = format!("The points for problem {}", row + 1);
        let weight = visit.form.number(&format!("weight-{row}"), &label, 0.0..=MOST_POINTS)?;
        let weight = weight.ok_or_else(|| refused("needs its points"))?;
        let gets_secret_tests = rules.has_secret_tests && has_drawable_tests(served.opened.problem());
        chosen.push(Chosen { source, weight, gets_secret_tests });
    }
    if chosen.is_empty() {
        return Err(HttpError::refused("Choose at least one problem"));
    } else if rules.has_secret_tests && !chosen.iter().any(|problem| problem.gets_secret_tests) {
        let cause = "A secret seed would change nothing, since no problem here makes hidden tests from seeds";
        return Err(HttpError::refused(cause));
    }
    Ok(chosen)
}

pub(super) fn assigned(chosen: &[Chosen], assignment: i64) -> Vec<AssignedProblem> {
    let assign = |Chosen { source, weight, gets_secret_tests }: &Chosen| {
        let name = id_in(source).to_owned();
        let served = if *gets_secret_tests { secret_key(assignment, &name) } else { source.clone() };
        AssignedProblem { name, source: source.clone(), served, weight: *weight }
    };
    chosen.iter().map(assign).collect()
}
