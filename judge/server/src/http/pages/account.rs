//! The page of one account. Its owner replaces the token there, and a teacher also renames or removes it.

use axum::extract::Path;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use judge_report::text::count;
use maud::{Markup, html};
use tracing::info;

use super::account_rights::{may_change, may_lock_out, may_replace_token, seen};
use super::form::{Form, Posted};
use super::frame::{Page, alert, buttons, choice, csrf};
use super::new_tokens;
use crate::db::Database;
use crate::http::access::Visitor;
use crate::http::app::Shared;
use crate::http::error::{HttpError, HttpResult};
use crate::percent::escaped;
use crate::store::{Asker, Caller, Person, Role};

pub(super) async fn page(app: Shared, visitor: Visitor, Path(id): Path<String>, uri: Uri) -> HttpResult {
    let person = app.work(&visitor.caller, move |app, caller| find(&app.database, caller, &id)).await?;
    let top = html! { @if uri.query() == Some("saved") { p.note role="status" { "The change is saved." } } };
    Ok(Page::new(person.shown_name(), Some(&visitor)).with(body(&visitor, &person, &Form::default(), top)))
}

pub(super) async fn act(app: Shared, Path(id): Path<String>, Posted(visitor, form): Posted) -> HttpResult {
    let caller = visitor.caller.clone();
    app.work(&caller, move |app, caller| {
        let person = find(&app.database, caller, &id)?;
        Ok(match change(&app.database, &visitor, &person, &form) {
            Ok(address) => {
                info!(
                    user = caller.name,
                    action = form.text("action"),
                    subject = person.name,
                    "accounts changed"
                );
                Redirect::to(&address).into_response()
            }
            Err(error) => {
                let body = body(&visitor, &person, &form, alert(Some(&error)));
                Page::new(person.shown_name(), Some(&visitor)).after(Some(&error)).with(body)
            }
        })
    })
    .await
}

fn find(database: &Database, caller: &Caller, id: &str) -> HttpResult<Person> {
    let found = id.parse().ok().map(|id| database.person(caller, id)).transpose()?;
    seen(caller, found.flatten(), id)
}

/// Gives the address that shows the result.
fn change(database: &Database, visitor: &Visitor, person: &Person, form: &Form) -> HttpResult<String> {
    let caller = &visitor.caller;
    let own_page = format!("/accounts/{}", person.id);
    let changed = match form.text("action").as_str() {
        "replace" => return replace_token(database, visitor, person, form, &own_page),
        "rename" => {
            may_change(caller, person)?;
            database.rename_account(
                &person.name,
                form.text("name").trim(),
                Some(form.text("full_name").trim()),
            )
        }
        "role" => {
            may_lock_out(caller, person)?;
            let role =
                Role::called(&form.text("role")).ok_or_else(|| HttpError::malformed("choose a role"))?;
            database.set_role(&person.name, role)
        }
        "remove" => {
            may_lock_out(caller, person)?;
            if form.text("confirmation").trim() != person.name {
                return Err(HttpError::refused(format!(
                    "to remove this account, type its name: {}",
                    person.name
                )));
            }
            let submissions = database.remove_account(&person.name).map_err(HttpError::of_store)?;
            return Ok(format!("/accounts?removed={submissions}"));
        }
        _ => return Err(HttpError::no_action()),
    };
    changed.map(|()| own_page + "?saved").map_err(HttpError::of_store)
}

/// Gives the address of the page that shows the new token, and links `back`.
pub(super) fn replace_token(
    database: &Database,
    visitor: &Visitor,
    person: &Person,
    form: &Form,
    back: &str,
) -> HttpResult<String> {
    may_replace_token(&visitor.caller, person)?;
    let key = new_tokens::key_of(form)?;
    let asker = Asker::Page { cookie: &visitor.cookie, form: &key };
    database.replace_token_for(asker, &person.name).map_err(HttpError::of_store)?;
    Ok(new_tokens::address(&key, back))
}

/// Gives the button that replaces a person's token, as [`buttons`] takes it.
pub(super) fn replace_button(person: &Person) -> (&'static str, &'static str, Option<String>) {
    let question =
        format!("Replace the token of {}? The old one stops working at once.", person.shown_name());
    ("replace", "Replace token", Some(question))
}

fn body(visitor: &Visitor, person: &Person, form: &Form, top: Markup) -> Markup {
    let caller = &visitor.caller;
    html! {
        p.student { "The account " (person.name) ", a " (person.role.name()) " with " (count(person.tokens as usize, "token")) }
        h1 { (person.shown_name()) }
        (top)
        @if caller.is_teacher() { p { a href={ "/submissions?user=" (escaped(&person.name)) } { "Its submissions" } } }
        @if may_replace_token(caller, person).is_ok() {
            h2 { "A lost token" }
            p {
                "A new token takes the place of all earlier ones, and signs out every browser that used them."
                @if person.id == caller.id { " You stay signed in here." }
            }
            (buttons(visitor, &person.name, &[replace_button(person)]))
        }
        @match may_change(caller, person) {
            Ok(()) => (renaming(visitor, person, form)),
            Err(refusal) => @if caller.is_teacher() { p.note { (refusal.message) "." } },
        }
        @if may_lock_out(caller, person).is_ok() { (role_and_removal(visitor, person)) }
    }
}

fn renaming(visitor: &Visitor, person: &Person, form: &Form) -> Markup {
    let value = |field, stored: &String| if form.has(field) { form.text(field) } else { stored.clone() };
    html! {
        h2 { "Names" }
        form.fields method="post" {
            (csrf(visitor))
            div { label for="name" { "Account" } input #name name="name" required value=(value("name", &person.name)); }
            div {
                label for="full_name" { "Full name" }
                input #full_name name="full_name" value=(value("full_name", &person.full_name));
            }
            button name="action" value="rename" { "Rename" }
        }
    }
}

fn role_and_removal(visitor: &Visitor, person: &Person) -> Markup {
    html! {
        h2 { "Role" }
        form.fields method="post" {
            (csrf(visitor)) (role_field(person.role))
            button name="action" value="role" { "Change the role" }
        }
        h2 { "Removal" }
        p { "This removes the account for good, with its submissions and marks. Its teams lose those submissions too." }
        form.fields method="post" {
            (csrf(visitor))
            div {
                label for="confirmation" { "To confirm, type " code { (person.name) } }
                input #confirmation name="confirmation" required autocomplete="off";
            }
            button.danger name="action" value="remove" { "Remove the account" }
        }
    }
}

pub(super) fn role_field(chosen: Role) -> Markup {
    let roles = Role::ALL.iter().map(|role| (role.name(), role.name())).collect();
    html! { div { label for="role" { "Role" } (choice("role", roles, Some(chosen.name()))) } }
}
