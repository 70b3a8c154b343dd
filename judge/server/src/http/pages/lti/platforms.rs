//! The list of a teacher's platforms, with the form that adds one.

use axum::response::{IntoResponse, Redirect};
use judge_report::html::table;
use judge_report::text::one_line;
use maud::html;
use tracing::info;

use crate::http::access::{Visitor, expect_teacher};
use crate::http::app::Shared;
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::form::Posted;
use crate::http::pages::frame::{Page, alert, csrf, form_key};
use crate::store::lti::Platform;

const LONGEST_NAME: usize = 40;

pub(super) async fn page(app: Shared, visitor: Visitor) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    show(app, visitor, "", None).await
}

pub(super) async fn add(app: Shared, Posted(visitor, form): Posted) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    let name = one_line(form.text("name").trim());
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
        let error = HttpError::refused(format!("the name must have from 1 to {LONGEST_NAME} characters"));
        return show(app, visitor, &name, Some(&error)).await;
    }
    let owner = visitor.caller.id;
    let key = form.key_for(owner, &name)?;
    let id = app.query(move |database| database.add_platform(&name, owner, &key)).await?;
    info!(user = visitor.caller.name, platform = id, "platform added");
    Ok(Redirect::to(&format!("/platforms/{id}")).into_response())
}

async fn show(app: Shared, visitor: Visitor, name: &str, error: Option<&HttpError>) -> HttpResult {
    let teacher = visitor.caller.id;
    let platforms = app.query(move |database| database.platforms_of(teacher)).await?;
    let row = |Platform { id, name, settings, .. }: &Platform| {
        let issuer = if settings.is_complete() { &settings.issuer } else { "not filled in yet" };
        vec![html! { a href={ "/platforms/" (id) } { (name) } }, html! { (issuer) }]
    };
    Ok(Page::new("Platforms", Some(&visitor)).after(error).with(html! {
        p.trail { a href="/courses" { "Courses" } }
        h1 { "Platforms" }
        (alert(error))
        p {
            "Register Canvas, Moodle or another platform that speaks LTI 1.3. "
            "Students then come from there without a token, and their marks go back."
        }
        form method="post" {
            (csrf(&visitor)) (form_key())
            div.fields {
                div {
                    label for="name" { "The platform's name, such as Canvas" }
                    input #name name="name" value=(name) maxlength=(LONGEST_NAME) required;
                }
                button.main { "Add a platform" }
            }
        }
        @if !platforms.is_empty() { (table(&["platform", "issuer"], platforms.iter().map(row))) }
    }))
}
