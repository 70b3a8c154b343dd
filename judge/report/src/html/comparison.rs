//! The page about several submissions on the same tests.

use judge_engine::{Comparison, Contestant, Problem, TestResult};
use maud::{Markup, html};

use super::parts::{SHEET_STYLE, frame, table};
use super::plot::{Axis, COLOURS, Point, plot};
use crate::comparison::{Table, short_names, tables, winner};
use crate::text::{count, one_line};

/// Writes the page with a comparison's tables and plots.
pub fn comparison_page(problem: &Problem, comparison: &Comparison) -> String {
    let (start, end) = frame(&format!("{}: comparison", problem.id()), SHEET_STYLE, &[]);
    let body = html! {
        header {
            p.student { (count(comparison.contestants.len(), "submission")) " on " (count(comparison.sizes.len(), "test")) }
            h1 { (one_line(problem.title())) }
        }
        @if let Some(winner) = winner(comparison) { p.winner { (winner) } }
        @for (place, one) in tables(comparison).iter().enumerate() {
            (explained(one))
            @if place == 0 { (plots(comparison)) }
        }
    };
    start + &body.0 + &end
}

/// A table with its title, and below it what each column means.
fn explained(one: &Table) -> Markup {
    let cell = |(text, heading): (&String, &String)| {
        html! { @if heading.starts_with('>') { (text) } @else { span.name { (text) } } }
    };
    html! {
        h2 { (one.title) }
        (table(&one.headings, one.rows.iter().map(|row| row.iter().zip(&one.headings).map(cell).collect())))
        dl.columns { @for (heading, meaning) in one.columns { dt { (heading.trim_start_matches('>')) } dd { (meaning) } } }
    }
}

fn plots(comparison: &Comparison) -> Markup {
    let ranking = comparison.ranking();
    let names = short_names(comparison);
    let names = Vec::from_iter(ranking.iter().map(|&place| names[place].clone()));
    let contestants = ranking.iter().map(|&place| &comparison.contestants[place]);
    let by_size = |value: &dyn Fn(&TestResult, f64) -> f64| -> Vec<Vec<Point>> {
        let series = |(one, name): (&Contestant, &String)| {
            let tests = one.judgement.tests().zip(&one.relative).zip(&comparison.sizes);
            let point = |((test, &relative), &size): ((&TestResult, &f64), &usize)| {
                let label = format!("{name}, {}: {}", one_line(&test.name), test.verdict);
                (size as f64, value(test, relative), label)
            };
            tests.map(point).collect()
        };
        contestants.clone().zip(&names).map(series).collect()
    };
    let scores = by_size(&|_, relative| 100.0 * relative);
    let times = by_size(&|test, _| 1e3 * test.cpu.as_secs_f64());
    let sorted = |one: &Contestant| {
        let mut shares = one.relative.clone();
        shares.sort_by(|a, b| b.total_cmp(a));
        let step = 100.0 / shares.len() as f64;
        let steps =
            shares.into_iter().zip(0..).flat_map(|(share, place)| [place, place + 1].map(|end| (end, share)));
        steps.map(|(end, share)| (f64::from(end) * step, 100.0 * share, String::new())).collect()
    };
    let lowest = scores.iter().flatten().map(|point| point.1).fold(99.0, f64::min);
    let relative = Axis::linear("% of the best", lowest.floor(), 100.0);
    let size = Axis::fitting("input, bytes", comparison.sizes.iter().map(|&size| size as f64));
    let time = Axis::fitting("CPU time, ms", times.iter().flatten().map(|point| point.1));
    let share = Axis::linear("% of the tests, its best first", 0.0, 100.0);
    html! {
        ul.legend { @for (number, name) in names.iter().enumerate() { li class={ "series-" (number % COLOURS) } { (name) } } }
        div.plots {
            (plot("Relative scores, sorted", [&share, &relative], &contestants.clone().map(sorted).collect::<Vec<_>>(), true))
            (plot("Relative score by size", [&size, &relative], &scores, false))
            (plot("Time by size", [&size, &time], &times, false))
        }
    }
}
