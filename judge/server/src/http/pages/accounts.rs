//! The page where a teacher finds people and gives out tokens. A change redirects, so a reload repeats nothing.

use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use judge_classroom::Roster;
use judge_report::html::table;
use judge_report::text::count;
use maud::{Markup, html};
use serde::Deserialize;
use tracing::info;

use super::account::{replace_button, replace_token, role_field};
use super::account_rights::{may_change, may_lock_out, may_replace_token, seen};
use super::form::{Form, Posted};
use super::frame::{Page, alert, buttons, csrf, form_key};
use super::new_tokens;
use super::roster_fields::roster_fields;
use crate::db::Database;
use crate::http::access::{Visitor, expect_teacher};
use crate::http::app::Shared;
use crate::http::error::{HttpError, HttpResult};
use crate::http::query;
use crate::name_search::NameSearch;
use crate::percent::escaped;
use crate::store::{Asker, Person, Role, SHOWN_FOR};

/// An action redirects to an address with this query.
#[derive(Clone, Default, Deserialize)]
struct Address {
    /// This is the key of the form whose tokens are shown.
    made: Option<String>,
    /// This many people were on that form's list.
    listed: Option<usize>,
    revoked: Option<String>,
    /// An account with this many submissions was removed.
    removed: Option<usize>,
    /// Only the people whom this search finds are listed.
    name: Option<String>,
}

pub(super) async fn page(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    show(app, visitor, &Form::default(), Ok(query::parse(&uri)?)).await
}

/// Other pages may post the action `replace` here, with an account's name as `subject` and their address as `back`.
pub(super) async fn act(app: Shared, Posted(visitor, form): Posted) -> HttpResult {
    if form.text("action") != "replace" {
        expect_teacher(&visitor.caller)?;
    }
    let fields = form.clone();
    let actor = visitor.clone();
    let result = app.work(&visitor.caller, move |app, caller| {
        let address = change(&app.database, &actor, &fields)?;
        let action = fields.text("action");
        info!(user = caller.name, action, subject = fields.text("subject"), "accounts changed");
        Ok(address)
    });
    match result.await {
        Ok(address) => Ok(Redirect::to(&address).into_response()),
        Err(error) if form.has("back") || !visitor.caller.is_teacher() => Err(error),
        Err(error) => show(app, visitor, &form, Err(error)).await,
    }
}

/// Gives the address that shows the result.
fn change(database: &Database, visitor: &Visitor, form: &Form) -> HttpResult<String> {
    let caller = &visitor.caller;
    let name = form.text("subject");
    let subject = || seen(caller, database.person_called(caller, &name)?, &name);
    let key = new_tokens::key_of(form)?;
    let asker = Asker::Page { cookie: &visitor.cookie, form: &key };
    let query = match form.text("action").as_str() {
        "enrol" => Roster::read("the list", form.file_or_text("roster")).and_then(|roster| {
            let role = Role::called(&form.text("role")).unwrap_or(Role::Student);
            database.enrol_for(asker, &database.newcomers(&roster)?, role)?;
            Ok(format!("made={key}&listed={}", roster.people.len()))
        }),
        "add" => {
            may_change(caller, &subject()?)?;
            database.add_token_for(asker, &name, None).map(|_| format!("made={key}"))
        }
        "revoke" => {
            may_lock_out(caller, &subject()?)?;
            database.revoke(&name).map(|_| format!("revoked={}", escaped(&name)))
        }
        "replace" => {
            let back = form.given("back").unwrap_or_else(|| "/accounts".to_owned());
            return replace_token(database, visitor, &subject()?, form, &back);
        }
        _ => return Err(HttpError::refused("the form names no action")),
    };
    query.map(|query| format!("/accounts?{query}")).map_err(HttpError::of_store)
}

async fn show(app: Shared, visitor: Visitor, form: &Form, action: HttpResult<Address>) -> HttpResult {
    let error = action.as_ref().err();
    let address = action.clone().unwrap_or_default();
    let read = async {
        let people = app.work(&visitor.caller, |app, caller| Ok(app.database.people(caller)?)).await?;
        HttpResult::Ok((people, new_tokens::issued(&app, &visitor, address.made.as_deref()).await?))
    };
    // A list that was refused comes back even if the database cannot be read now.
    let (people, issued) = if error.is_some() { read.await.unwrap_or_default() } else { read.await? };
    let search = NameSearch::new(address.name.as_deref().unwrap_or_default());
    let found = Vec::from_iter(people.iter().filter(|person| search.finds(&person.name, &person.full_name)));
    Ok(Page::new("Accounts", Some(&visitor)).after(error).with(html! {
        h1 { "Accounts" }
        (alert(error))
        (outcome(&address, &issued, &people))
        (enrolment(&visitor, form))
        form.fields role="search" action="/accounts" {
            div { label for="name" { "Find people by name" } input #name name="name" type="search" value=[&address.name]; }
            button { "Find" }
        }
        @if found.is_empty() { p.dim { "Nobody has such a name." } }
        @else { (table(&["name", "account", "role", ">tokens", ""], found.iter().map(|person| row(&visitor, person)))) }
    }))
}

fn outcome(address: &Address, issued: &[[String; 3]], people: &[Person]) -> Markup {
    let revoked = people.iter().find(|person| Some(&person.name) == address.revoked.as_ref());
    html! {
        @if let Some(person) = revoked.filter(|person| person.tokens == 0) {
            p.note role="status" { "All tokens of " (person.name) " are revoked." }
        }
        @if let Some(submissions) = address.removed {
            p.note role="status" { "The account is removed, with " (count(submissions, "submission")) "." }
        }
        @if let Some(listed) = address.listed {
            p { (count(issued.len(), "account")) " made, and " (listed.saturating_sub(issued.len())) " left as they were." }
        }
        @match (&address.made, issued) {
            (Some(_), []) if address.listed.is_some() => {},
            (Some(made), _) => (new_tokens::section(issued, made)),
            (None, []) => {},
            (None, _) => p { a href={ "/accounts?made=" (new_tokens::ALL) } {
                "Show the " (count(issued.len(), "token")) " that you made in the last "
                (SHOWN_FOR.as_secs() / 60) " minutes"
            } },
        }
    }
}

fn enrolment(visitor: &Visitor, form: &Form) -> Markup {
    html! { form method="post" enctype="multipart/form-data" {
        (csrf(visitor)) (form_key())
        (roster_fields(form, html! {
            (role_field(Role::called(&form.text("role")).unwrap_or(Role::Student)))
            button.main name="action" value="enrol" { "Make tokens" }
        }))
    } }
}

fn row(visitor: &Visitor, person: &Person) -> Vec<Markup> {
    let caller = &visitor.caller;
    let question = format!("Revoke all tokens of {}?", person.shown_name());
    let actions = [
        (may_replace_token(caller, person).is_ok(), replace_button(person)),
        (may_change(caller, person).is_ok(), ("add", "New token", None)),
        (may_lock_out(caller, person).is_ok() && person.tokens > 0, ("revoke", "Revoke", Some(question))),
    ];
    let actions =
        Vec::from_iter(actions.into_iter().filter_map(|(is_offered, action)| is_offered.then_some(action)));
    vec![
        html! { a href={ "/accounts/" (person.id) } { (person.shown_name()) } },
        html! { a href={ "/submissions?user=" (escaped(&person.name)) } { (person.name) } },
        html! { (person.role.name()) },
        html! { (person.tokens) },
        html! {
            @if actions.is_empty() { span.dim { "also in another course" } }
            @else { (buttons(visitor, &person.name, &actions)) }
        },
    ]
}
