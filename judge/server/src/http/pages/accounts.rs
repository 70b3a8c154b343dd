//! Where a teacher gives out and revokes tokens.

use std::sync::Arc;

use axum::extract::State;
use judge_classroom::Roster;
use judge_engine::Error;
use judge_report::html::table;
use judge_report::text::count;
use maud::{Markup, html};
use tracing::info;

use super::form::{Form, Posted};
use super::frame::{Page, alarm, buttons, choice, csrf, escaped, text_area};
use crate::http::access::{Visitor, expect_teacher};
use crate::http::{Answer, App, Fault, Lane, Shared};
use crate::{Account, Database, Role, token_sheet};

pub(super) async fn page(State(app): Shared, visitor: Visitor) -> Answer {
    expect_teacher(&visitor.caller)?;
    show(&app, &visitor, &Form::default(), Ok(html! {})).await
}

pub(super) async fn act(State(app): Shared, Posted(visitor, form): Posted) -> Answer {
    expect_teacher(&visitor.caller)?;
    let fields = Arc::clone(&form);
    let news = app.work(&visitor.caller, Lane::Quick, move |app, teacher| {
        let news = change(&app.database, &fields).map_err(Fault::of_store)?;
        info!(
            user = teacher.name,
            action = fields.text("action"),
            subject = fields.text("subject"),
            "accounts changed"
        );
        Ok(news)
    });
    match news.await {
        Ok(news) => show(&app, &visitor, &Form::default(), Ok(news)).await,
        fault => show(&app, &visitor, &form, fault).await,
    }
}

fn change(database: &Database, form: &Form) -> Result<Markup, Error> {
    let name = form.text("subject");
    match form.text("action").as_str() {
        "enrol" => {
            let roster = Roster::read("the list", form.file_or_text("roster"))?;
            let people = &roster.people;
            let added =
                database.enrol_roster(&roster, Role::called(&form.text("role")).unwrap_or(Role::Student))?;
            Ok(html! {
                p { (count(added.len(), "account")) " made, and " (people.len() - added.len()) " left as they were." }
                (tokens(&added))
            })
        }
        "add" => Ok(tokens(&[[name.clone(), String::new(), database.add_token(&name, None)?]])),
        "revoke" => Ok(
            html! { p role="status" { (count(database.revoke(&name)?, "token")) " of " (name) " revoked." } },
        ),
        _ => Err(Error::Request("the form names no action".to_owned())),
    }
}

fn tokens(people: &[[String; 3]]) -> Markup {
    html! { @if !people.is_empty() { section.result.PA {
        p { "Keep these now. Tokens are not stored, so they cannot be shown again." }
        pre #tokens tabindex="0" { (token_sheet(people)) }
    } } }
}

async fn show(app: &Arc<App>, visitor: &Visitor, form: &Form, news: Result<Markup, Fault>) -> Answer {
    // New tokens are shown even if the list cannot be read now.
    let accounts = app
        .work(&visitor.caller, Lane::Quick, |app, _| app.database.accounts().map_err(Fault::of_store))
        .await;
    let fault = news.as_ref().err().or(accounts.as_ref().err());
    let row = |Account { name, full_name, role, tokens, .. }: &Account| {
        let actions =
            [("add", "New token", None), ("revoke", "Revoke", Some(format!("Revoke all tokens of {name}?")))];
        // A teacher cannot lock themselves out by a slip.
        let may_revoke = *tokens > 0 && *name != visitor.caller.name;
        vec![
            html! { a href={ "/submissions?user=" (escaped(name)) } { (name) } },
            html! { (full_name) },
            html! { (role.name()) },
            html! { (tokens) },
            buttons(visitor, name, &actions[..1 + usize::from(may_revoke)]),
        ]
    };
    Ok(Page::new("Accounts", Some(visitor)).after(fault).with(html! {
        h1 { "Accounts" }
        (alarm(fault))
        @if let Ok(news) = &news { (news) }
        form method="post" enctype="multipart/form-data" {
            (csrf(visitor))
            label for="roster" { "Add people: a login on each line, and after a comma perhaps a name" }
            (text_area("roster", 4, &form.text("roster")))
            div.fields {
                div {
                    label for="file" { "or choose the course's export (CSV)" }
                    input #file name="roster" type="file";
                }
                div {
                    label for="role" { "Role" }
                    (choice("role", Role::ALL.iter().map(|role| (role.name(), role.name())), None))
                }
                button.main name="action" value="enrol" { "Make tokens" }
            }
        }
        (table(&["account", "name", "role", ">tokens", ""], accounts.iter().flatten().map(row)))
    }))
}
