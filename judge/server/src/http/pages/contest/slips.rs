//! The slips with which teams sign in, laid out for printing and cutting.

use std::collections::HashMap;

use judge_report::text::one_line;
use maud::html;
use serde::Deserialize;

use super::parts::team_name;
use crate::http::error::HttpResult;
use crate::http::pages::visit::Visit;
use crate::percent::escaped;
use crate::store::SHOWN_FOR;

#[derive(Deserialize)]
struct Address {
    /// This is the key of the form that made the slips.
    made: String,
}

pub(super) fn show(visit: &Visit) -> HttpResult {
    let snapshot = visit.jury_snapshot()?;
    let Address { made } = visit.query()?;
    let issued = visit.app.database.issued(&visit.visitor.cookie, Some(&made))?;
    let tokens: HashMap<&String, &String> = issued.iter().map(|[login, _, token]| (login, token)).collect();
    let mut slips =
        Vec::from_iter(snapshot.teams.iter().filter_map(|team| Some((team, *tokens.get(&team.login)?))));
    // The slips are handed out room by room, and there in the order of the teams' numbers.
    slips.sort_by_key(|(team, _)| (&team.room, team.id.len(), &team.id));
    let site = visit.app.service.public_url.as_deref().map(|url| url.trim_end_matches('/'));
    visit.jury_page("Slips", html! {
        @if slips.is_empty() { p.note { "These slips can no longer be shown. Make new ones on the page Teams." } } @else {
            p.note {
                "Print these now. They can be shown again only in this browser, and only for "
                (SHOWN_FOR.as_secs() / 60) " minutes. "
                a href={ "/tokens.csv?made=" (escaped(&made)) } { "Download tokens.csv" }
            }
        }
        div.slips { @for (team, token) in slips { section {
            p.dim {
                (snapshot.file.title) " · " (one_line(&team.login))
                @if !team.room.is_empty() { " · " (one_line(&team.room)) }
            }
            h2 { (team_name(team)) }
            p { (one_line(&team.affiliation)) }
            dl.times {
                // Without a public address, the page's script adds the one that the jury's browser uses.
                dt { "Address" } dd { code data-own-site[site.is_none()] { (site.unwrap_or_default()) "/sign-in" } }
                dt { "Token" } dd { code.token { (token) } }
            }
        } } }
    })
}
