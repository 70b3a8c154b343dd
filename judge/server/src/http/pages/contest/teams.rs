//! The jury's list of teams, on which it makes their slips and disqualifies them.

use judge_report::html::table;
use judge_report::text::{count, one_line};
use maud::{Markup, html};

use super::parts::team_name;
use crate::contest::Snapshot;
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::frame::buttons;
use crate::http::pages::new_tokens::key_of;
use crate::http::pages::visit::Visit;
use crate::percent::escaped;
use crate::store::Asker;
use crate::store::contest::Team;

const ADDRESS: &str = "/jury/teams";

pub(super) fn show(visit: &Visit) -> HttpResult {
    let snapshot = visit.jury_snapshot()?;
    let with_tokens = visit.app.database.accounts_with_tokens()?;
    let locked_out = snapshot.locked_out_teams(&with_tokens).len();
    let make_slips = format!("Make slips for {}", count(locked_out, "team"));
    let replace_all = Some("All teams are signed out, and their slips stop working. Go on?".to_owned());
    let may_read = snapshot.file.teams.is_some() && snapshot.state.finalized.is_none();
    let mut actions = Vec::from_iter((locked_out > 0).then_some(("slips", make_slips.as_str(), None)));
    actions.extend((locked_out < snapshot.teams.len()).then_some((
        "all-slips",
        "Replace all slips",
        replace_all,
    )));
    actions.extend(may_read.then_some(("read", "Read the list of teams again", None)));
    let rows = snapshot.teams.iter().map(|team| cells(visit, team, with_tokens.contains(&team.account)));
    visit.jury_page(
        "Teams",
        html! {
            @if snapshot.file.teams.is_none() { p.dim {
                "The contest's file names no list of teams, so every student among the "
                a href="/accounts" { "accounts" } " is one."
            } }
            div.actions { (buttons(visit.visitor, "", &actions)) }
            @if !snapshot.teams.is_empty() {
                (disqualifying_form(visit, &snapshot))
                (table(&["team", "login", "affiliation", "category", "room", ""], rows))
            }
        },
    )
}

pub(super) fn act(visit: &Visit) -> HttpResult<String> {
    let snapshot = visit.jury_snapshot()?;
    let database = &visit.app.database;
    match visit.form.text("action").as_str() {
        "slips" => {
            let locked_out = snapshot.locked_out_teams(&database.accounts_with_tokens()?);
            make_slips(visit, locked_out.iter().map(|team| team.account).collect())
        }
        "all-slips" => make_slips(visit, snapshot.teams.iter().map(|team| team.account).collect()),
        "slip" => make_slips(visit, vec![visit.chosen_team(&snapshot, "subject")?.account]),
        "read" => {
            visit.app.contest()?.read_teams_again().map_err(HttpError::of_store)?;
            visit.after_refresh(ADDRESS)
        }
        action @ ("disqualify" | "reinstate") => {
            let team = visit.chosen_team(&snapshot, "team")?;
            let mut ruling = visit.reasoned_ruling(team.account)?;
            ruling.team = Some(team.account);
            visit.after_change(database.set_disqualified(&ruling, action == "disqualify"), ADDRESS)
        }
        _ => Err(HttpError::no_action()),
    }
}

fn make_slips(visit: &Visit, accounts: Vec<i64>) -> HttpResult<String> {
    let form = key_of(visit.form)?;
    let asker = Asker::Page { cookie: &visit.visitor.cookie, form: &form };
    visit.app.database.give_short_tokens(asker, &accounts).map_err(HttpError::of_store)?;
    Ok(format!("/jury/slips?made={form}"))
}

fn cells(visit: &Visit, team: &Team, has_token: bool) -> Vec<Markup> {
    let name = html! {
        a href={ "/submissions?user=" (escaped(&team.login)) } { (team_name(team)) }
        @if team.is_disqualified { " " span.badge.WA { "disqualified" } }
        @if team.is_hidden { " " span.badge.SKIP { "hidden" } }
    };
    let question = has_token.then(|| format!("Sign {} out, and end its earlier slip?", one_line(&team.name)));
    let slip = buttons(visit.visitor, &team.account.to_string(), &[("slip", "New slip", question)]);
    let texts =
        [&team.login, &team.affiliation, &team.category, &team.room].map(|text| html! { (one_line(text)) });
    [name].into_iter().chain(texts).chain([slip]).collect()
}

fn disqualifying_form(visit: &Visit, snapshot: &Snapshot) -> Markup {
    html! { details.source open[visit.was_refused("ruling")] {
        summary { "Disqualify or reinstate a team" }
        p.dim { "A disqualified team leaves the scoreboard. Its submissions are kept, so it can be reinstated." }
        form.fields method="post" {
            (visit.hidden_fields("ruling"))
            div { label for="team" { "Team" } (visit.team_field(snapshot, "choose one")) }
            (visit.reason_field(true))
            button.danger name="action" value="disqualify" { "Disqualify" }
            button name="action" value="reinstate" { "Reinstate" }
        }
    } }
}
