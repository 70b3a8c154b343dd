//! The list of a contest's problems, with how the reader's team stands in each.

use judge_engine::{show_size, show_time};
use judge_marks::internal::{Cell, Scoring, show_length};
use judge_report::html::table;
use judge_report::text::one_line;
use maud::{Markup, html};

use super::board::score;
use super::parts::label;
use crate::contest::{Audience, Snapshot};
use crate::http::error::HttpResult;
use crate::http::pages::frame::time;
use crate::http::pages::visit::Visit;
use crate::http::scope::problem_address;

pub(super) fn show(visit: &Visit) -> HttpResult {
    let snapshot = visit.app.contest()?.current();
    let clock = snapshot.state.clock;
    let caller = visit.caller();
    let team = snapshot.team_of(caller.id);
    visit.page("Problems", html! {
        h1 { "Problems" }
        div #problems data-live="10" {
            @if team.is_some_and(|team| team.is_disqualified) { p.note.alarm { "The jury has disqualified your team." } }
            @if snapshot.shows_problems_to(Audience::of(Some(caller))) { (list(visit, &snapshot)) }
            @else { p.note { "The problems appear here when the contest starts." } }
            p.dim {
                "The contest starts " (time(clock.starts)) " and lasts " (show_length(clock.length())) ". "
                @if let Some(freezes) = clock.freezes {
                    "The scoreboard is frozen for the last " (show_length(clock.ends - freezes)) ". "
                }
                (rules(snapshot.file.scoring))
            }
        }
    })
}

fn list(visit: &Visit, snapshot: &Snapshot) -> Markup {
    let scoring = snapshot.file.scoring;
    let public = snapshot.public_rows();
    // The team is ranked alone, so that its cells cannot depend on another team's frozen results.
    let own_team = Vec::from_iter(snapshot.team_number(visit.caller().id));
    let own_row = snapshot.scoreboard_of(&own_team, |submission| submission.outcome.clone()).pop();
    let mut headings = vec!["", "problem", ">time", ">memory"];
    headings.extend((scoring != Scoring::Relative).then_some(">solved by"));
    headings.extend(own_row.is_some().then_some("your team"));
    let row = |number: usize| {
        let problem = &snapshot.problems()[number];
        let served = visit.app.problems.get(&problem.id)?;
        let limits = served.opened.limits();
        let mut cells = vec![
            label(problem),
            html! { a href=(problem_address(None, &problem.id)) { (one_line(&served.outline.title)) } },
            html! { (show_time(limits.cpu)) },
            html! { (show_size(limits.memory)) },
        ];
        let solvers = public.iter().filter(|row| row.cells[number].is_solved).count();
        cells.extend((scoring != Scoring::Relative).then(|| html! { (solvers) }));
        cells.extend(own_row.iter().map(|row| standing(&row.cells[number], scoring)));
        Some(cells)
    };
    table(&headings, (0..snapshot.problems().len()).filter_map(row))
}

fn standing(cell: &Cell, scoring: Scoring) -> Markup {
    html! { @if cell.judged + cell.pending > 0 {
        @if cell.is_solved { span.badge.AC { "solved" } " " }
        @else if scoring == Scoring::Ioi { span.badge.PA { (score(cell.score)) " points" } " " }
        span.dim { (cell.judged) " judged" @if cell.pending > 0 { ", " (cell.pending) " pending" } }
    } }
}

fn rules(scoring: Scoring) -> String {
    match scoring {
        Scoring::Icpc { penalty_minutes } => format!(
            "More solved problems win, and then less penalty time. A solved problem adds its minute, and \
             {penalty_minutes} minutes for each rejection before it. A compile error costs nothing."
        ),
        Scoring::Ioi => "Each subtask counts with its best score in any of your submissions.".to_owned(),
        Scoring::Relative => {
            "Your latest submission that compiles counts, and its scores are measured against the best team's.".to_owned()
        }
    }
}
