//! Shows the tokens that this session has just made, on a page and as a download.

use axum::http::Uri;
use judge_engine::Error;
use maud::{Markup, html};
use serde::Deserialize;

use super::form::Form;
use super::frame::Page;
use super::sign_in::is_own_page;
use crate::http::access::Visitor;
use crate::http::app::{App, Shared};
use crate::http::download::download;
use crate::http::error::{HttpError, HttpResult};
use crate::http::query;
use crate::percent::escaped;
use crate::secret::{hash, random};
use crate::sheet::token_sheet;
use crate::store::SHOWN_FOR;

/// This value of `made` shows the tokens of all forms.
pub(super) const ALL: &str = "all";
const GONE: &str = "These tokens can no longer be shown.";

#[derive(Deserialize)]
struct Address {
    /// This is the key of the form whose tokens are shown.
    made: Option<String>,
    /// The page links back to this address.
    back: Option<String>,
}

/// Gives the key under which a form's tokens are made. A second click gives the same key, while a form that was
/// edited and sent again does not.
pub(super) fn key_of(form: &Form) -> Result<String, Error> {
    let key = form.given("key").map_or_else(random::<16>, Ok)?;
    let [action, subject] = ["action", "subject"].map(|name| form.text(name));
    Ok(hash(format!("{key} {action} {subject} {}", hash(form.file_or_text("roster")))))
}

/// Gives the address of the page that shows the tokens of the form with this key.
pub(super) fn address(key: &str, back: &str) -> String {
    format!("/tokens?made={key}&back={}", escaped(back))
}

pub(super) async fn page(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    let Address { made, back } = query::parse(&uri)?;
    let issued = issued(&app, &visitor, made.as_deref()).await?;
    Ok(Page::new("New tokens", Some(&visitor)).with(html! {
        h1 { @if issued.len() == 1 { "New token" } @else { "New tokens" } }
        (section(&issued, made.as_deref().unwrap_or(ALL)))
        @if let Some(back) = back.filter(|back| is_own_page(back)) { p { a href=(back) { "Go back" } } }
    }))
}

/// The byte-order mark makes a spreadsheet read the names as UTF-8.
pub(super) async fn sheet(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    let Address { made, .. } = query::parse(&uri)?;
    match &issued(&app, &visitor, made.as_deref()).await?[..] {
        [] => Err(HttpError::not_found(GONE)),
        issued => {
            let sheet = format!("\u{feff}{}", token_sheet(issued));
            Ok(download("tokens.csv", "text/csv; charset=utf-8", sheet))
        }
    }
}

pub(super) async fn issued(app: &App, visitor: &Visitor, made: Option<&str>) -> HttpResult<Vec<[String; 3]>> {
    let cookie = visitor.cookie.clone();
    let form = made.filter(|&made| made != ALL).map(str::to_owned);
    app.query(move |database| database.issued(&cookie, form.as_deref())).await
}

pub(super) fn section(issued: &[[String; 3]], made: &str) -> Markup {
    let minutes = SHOWN_FOR.as_secs() / 60;
    html! { @if issued.is_empty() { p.note { (GONE) } } @else { section.result.PA {
        p { "Keep these now. They can be shown again only in this browser, and only for " (minutes) " minutes." }
        pre #tokens tabindex="0" { (token_sheet(issued)) }
        p { a href={ "/tokens.csv?made=" (escaped(made)) } { "Download tokens.csv" } }
    } } }
}
