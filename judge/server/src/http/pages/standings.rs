//! The standings. A student sees no name but their own, unless the server is told otherwise.

use judge_engine::Verdict;
use judge_report::html::{badge, figure, table};
use judge_report::text::one_line;
use maud::{Markup, html};

use super::frame::Page;
use crate::http::access::{Visitor, expect_service_problems};
use crate::http::app::Shared;
use crate::http::error::HttpResult;
use crate::http::query::Scope;
use crate::standings::{FULL_MARKS, Placing, caveat};
use crate::store::{Best, shown_name};

/// These first rows are in sight even on a phone. If the reader's own is not among them, it is repeated above them.
const ROWS_IN_SIGHT: usize = 3;

pub(super) async fn page(app: Shared, visitor: Visitor) -> HttpResult {
    expect_service_problems(&visitor.caller)?;
    let mut standings = app.work(&visitor.caller, |app, _| Scope::default().standings(app)).await?;
    let caller = &visitor.caller;
    let is_teacher = caller.is_teacher();
    let shows_names = is_teacher || app.service.names_in_standings;
    if !shows_names {
        // Students who are level are in the order of their names, which would hint at who they are.
        standings.placings.sort_by_cached_key(|placing| {
            let scores = placing.parts.iter().map(|(best, _)| best.score.map(f64::to_bits));
            (placing.rank, placing.user != caller.name, Vec::from_iter(scores))
        });
    }
    let row = |placing: &Placing| {
        let is_own = placing.user == caller.name;
        let name = html! {
            (shown_name(&placing.user, &placing.full_name))
            @if is_teacher && !placing.full_name.is_empty() { " " span.dim { (placing.user) } }
        };
        let cells = [
            html! { @if let Some(rank) = placing.rank { (rank) } },
            html! {
                @if is_own { strong.own { (name) } } @else if shows_names { (name) } @else { span.dim { "a classmate" } }
            },
            html! { strong { (placing.total.map(figure).unwrap_or_default()) } },
        ];
        let marks = placing.parts.iter().map(|(best, _)| cell(best, is_own || is_teacher));
        cells.into_iter().chain(marks).collect()
    };
    let mut headings = [">rank", "student", ">total"].map(str::to_owned).to_vec();
    headings.extend(standings.problems.iter().map(|id| format!(">{}", one_line(id))));
    standings.placings.retain(|placing| is_teacher || placing.rank.is_some());
    let own_place = standings.placings.iter().skip(ROWS_IN_SIGHT).find(|placing| placing.user == caller.name);
    Ok(Page::new("Standings", Some(&visitor)).with(html! {
        h1 { "Standings" }
        (missing_problems(&standings.missing))
        p.dim {
            "The best submission to each problem counts. Full marks in a problem add " (FULL_MARKS) " to the total."
            @if is_teacher { " " a href="/api/v1/grades.csv" { "Download grades.csv" } }
        }
        div #standings data-live="15" {
            @if let Some(own) = own_place {
                h2 { "Your place" }
                (table(&headings, [row(own)].into_iter()))
                h2 { "Everyone" }
            }
            @if standings.placings.is_empty() { p { "No student has a result yet." } }
            @else { (table(&headings, standings.placings.iter().map(row))) }
        }
    }))
}

pub(super) fn missing_problems(missing: &[String]) -> Markup {
    html! { @for id in missing {
        p.note.alarm { "The problem " strong { (one_line(id)) } " is missing. Its marks are kept, but do not count until it is back." }
    } }
}

/// Shows a score, which links to its submission if the reader `may_open` that.
pub(super) fn cell(best: &Best, may_open: bool) -> Markup {
    let verdict = best.verdict.as_deref().and_then(Verdict::from_code);
    let mark = html! {
        (best.score.map(figure).unwrap_or_default())
        @if let Some(max) = best.max_score.filter(|_| best.is_outdated) { "/" (figure(max)) }
        @if let Some(verdict) = verdict { " " (badge(verdict)) }
        @if let Some(caveat) = caveat(best) { small.caveat { (caveat) } }
    };
    html! { @match best.submission {
        Some(id) if may_open => a.bare href={ "/submissions/" (id) } { (mark) },
        Some(_) => (mark),
        None => span.dim { @if best.unmarked > 0 { "not judged" } @else { "–" } },
    } }
}
