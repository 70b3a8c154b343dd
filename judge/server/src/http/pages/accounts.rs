//! The page where a teacher gives out and revokes tokens. It redirects after a change, so a reload repeats nothing.

use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use judge_classroom::Roster;
use judge_engine::Error;
use judge_report::html::table;
use judge_report::text::count;
use maud::{Markup, html};
use serde::Deserialize;
use tracing::info;

use super::form::{Form, Posted};
use super::frame::{Page, alert, buttons, choice, csrf, form_key, text_area};
use crate::db::Database;
use crate::documents::escaped;
use crate::http::access::{Visitor, expect_teacher};
use crate::http::app::Shared;
use crate::http::error::{HttpError, HttpResult};
use crate::http::query;
use crate::secret::{hash, random};
use crate::sheet::token_sheet;
use crate::store::{Account, Asker, Role, SHOWN_FOR};

/// This value of `made` shows the tokens of all forms.
const ALL: &str = "all";

/// An action redirects to an address with this query.
#[derive(Clone, Default, Deserialize)]
struct ActionResult {
    /// This is the key of the form whose tokens are shown.
    made: Option<String>,
    /// This many people were on that form's list.
    listed: Option<usize>,
    revoked: Option<String>,
}

pub(super) async fn page(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    show(app, visitor, &Form::default(), Ok(query::parse(&uri)?)).await
}

pub(super) async fn act(app: Shared, Posted(visitor, form): Posted) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    let fields = form.clone();
    let cookie = visitor.cookie.clone();
    let result = app.work(&visitor.caller, move |app, teacher| {
        let result = change(&app.database, &fields, &cookie).map_err(HttpError::of_store)?;
        let action = fields.text("action");
        info!(user = teacher.name, action, subject = fields.text("subject"), "accounts changed");
        Ok(result)
    });
    match result.await {
        Ok(result) => Ok(Redirect::to(&format!("/accounts?{result}")).into_response()),
        Err(error) => show(app, visitor, &form, Err(error)).await,
    }
}

/// Gives the query of the [`ActionResult`].
fn change(database: &Database, form: &Form, cookie: &str) -> Result<String, Error> {
    let name = form.text("subject");
    let list = form.file_or_text("roster");
    // A second click sends the same key, while a form that was edited and sent again does not.
    let key = hash(format!("{} {name} {}", form.given("key").map_or_else(random::<16>, Ok)?, hash(&list)));
    let asker = Asker::Page { cookie, form: &key };
    match form.text("action").as_str() {
        "enrol" => {
            let roster = Roster::read("the list", list)?;
            let role = Role::called(&form.text("role")).unwrap_or(Role::Student);
            database.enrol_for(asker, &database.newcomers(&roster)?, role)?;
            Ok(format!("made={key}&listed={}", roster.people.len()))
        }
        "add" => database.add_token_for(asker, &name, None).map(|_| format!("made={key}")),
        "revoke" => database.revoke(&name).map(|_| format!("revoked={}", escaped(&name))),
        _ => Err(Error::Request("the form names no action".to_owned())),
    }
}

fn outcome(result: &ActionResult, issued: &[[String; 3]], accounts: &[Account]) -> Markup {
    let revoked = accounts.iter().find(|account| Some(&account.name) == result.revoked.as_ref());
    let minutes = SHOWN_FOR.as_secs() / 60;
    html! {
        @if let Some(account) = revoked.filter(|account| account.tokens == 0) {
            p.note role="status" { "All tokens of " (account.name) " are revoked." }
        }
        @if let Some(listed) = result.listed {
            p { (count(issued.len(), "account")) " made, and " (listed.saturating_sub(issued.len())) " left as they were." }
        }
        @match (&result.made, issued) {
            (Some(_), []) if result.listed.is_none() => p.note { "These tokens can no longer be shown." },
            (_, []) => {},
            (Some(_), _) => section.result.PA {
                p { "Keep these now. They can be shown again only in this browser, and only for " (minutes) " minutes." }
                pre #tokens tabindex="0" { (token_sheet(issued)) }
            },
            (None, _) => p { a href={ "/accounts?made=" (ALL) } {
                "Show the " (count(issued.len(), "token")) " that you made in the last " (minutes) " minutes"
            } },
        }
    }
}

async fn show(app: Shared, visitor: Visitor, form: &Form, action: HttpResult<ActionResult>) -> HttpResult {
    let error = action.as_ref().err();
    let result = action.clone().unwrap_or_default();
    let cookie = visitor.cookie.clone();
    let made = result.made.clone().filter(|made| made != ALL);
    let read = app.work(&visitor.caller, move |app, _| {
        let accounts = app.database.accounts().map_err(HttpError::of_store)?;
        Ok((accounts, app.database.issued(&cookie, made.as_deref())?))
    });
    // A list that was refused comes back even if the database cannot be read now.
    let (accounts, issued) = if error.is_some() { read.await.unwrap_or_default() } else { read.await? };
    let row = |Account { name, full_name, role, tokens, .. }: &Account| {
        let question = format!("Revoke all tokens of {name}?");
        let actions = [("add", "New token", None), ("revoke", "Revoke", Some(question))];
        // A teacher cannot lock themselves out by a slip.
        let may_revoke = *tokens > 0 && *name != visitor.caller.name;
        vec![
            html! { a href={ "/submissions?user=" (escaped(name)) } { (name) } },
            html! { (full_name) },
            html! { (role.name()) },
            html! { (tokens) },
            buttons(&visitor, name, &actions[..1 + usize::from(may_revoke)]),
        ]
    };
    Ok(Page::new("Accounts", Some(&visitor)).after(error).with(html! {
        h1 { "Accounts" }
        (alert(error))
        (outcome(&result, &issued, &accounts))
        form method="post" enctype="multipart/form-data" {
            (csrf(&visitor)) (form_key())
            label for="roster" { "Add people: a login on each line, and after a comma perhaps a name" }
            (text_area("roster", 4, &form.text("roster")))
            div.fields {
                div {
                    label for="file" { "or choose the course's export (CSV)" }
                    input #file name="roster" type="file";
                }
                div {
                    label for="role" { "Role" }
                    (choice("role", Role::ALL.iter().map(|role| (role.name(), role.name())).collect(), None))
                }
                button.main name="action" value="enrol" { "Make tokens" }
            }
        }
        (table(&["account", "name", "role", ">tokens", ""], accounts.iter().map(row)))
    }))
}
