//! One platform's page: the addresses to enter there, and the form for what it gives in return.

use axum::extract::Path;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use tracing::info;

use crate::http::access::{Visitor, expect_teacher};
use crate::http::app::{App, Shared};
use crate::http::error::{HttpError, HttpResult, start_of};
use crate::http::pages::form::{Form, Posted};
use crate::http::pages::frame::{Page, alert, buttons, csrf, text_area};
use crate::lti::{PublicUrl, canvas_configuration, check_address};
use crate::store::Caller;
use crate::store::lti::{Platform, Settings};

const LONGEST_ID: usize = 255;
const MOST_DEPLOYMENTS: usize = 1000;

pub(super) async fn page(app: Shared, visitor: Visitor, Path(id): Path<String>, uri: Uri) -> HttpResult {
    let platform = app.work(&visitor.caller, move |app, caller| own_platform(app, caller, &id)).await?;
    Ok(show(&app, &visitor, &platform, Ok(uri.query() == Some("saved"))))
}

pub(super) async fn act(app: Shared, Path(id): Path<String>, Posted(visitor, form): Posted) -> HttpResult {
    app.work(&visitor.caller.clone(), move |app, teacher| {
        let platform = own_platform(app, teacher, &id)?;
        let entered = Platform { settings: entered(&form), ..platform.clone() };
        let (shown, next) = match form.text("action").as_str() {
            "remove" => (&platform, remove(app, teacher, &platform)),
            _ => (&entered, save(app, teacher, &platform, &entered.settings)),
        };
        Ok(match next {
            Ok(next) => Redirect::to(&next).into_response(),
            Err(error) => show(app, &visitor, shown, Err(&error)),
        })
    })
    .await
}

fn own_platform(app: &App, caller: &Caller, id: &str) -> HttpResult<Platform> {
    expect_teacher(caller)?;
    let own =
        app.database.platforms_of(caller.id)?.into_iter().find(|platform| id.parse() == Ok(platform.id));
    own.ok_or_else(|| HttpError::not_found(format!("you have no platform {}", start_of(id))))
}

fn entered(form: &Form) -> Settings {
    let field = |name| form.given(name).unwrap_or_default();
    let deployments = form.text("deployments");
    let ids = deployments.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|id| !id.is_empty());
    Settings {
        issuer: field("issuer"),
        client_id: field("client_id"),
        deployments: Vec::from_iter(ids).join("\n"),
        login_url: field("login_url"),
        token_url: field("token_url"),
        keys_url: field("keys_url"),
    }
}

fn check(settings: &Settings) -> Result<(), String> {
    let check_id =
        |what: &str, id: &str| match (1..=LONGEST_ID).contains(&id.len()) && !id.contains(char::is_control) {
            true => Ok(()),
            false => Err(format!("{what} must have from 1 to {LONGEST_ID} bytes, and no control character")),
        };
    check_id("the issuer", &settings.issuer)?;
    check_id("the client id", &settings.client_id)?;
    if !(1..=MOST_DEPLOYMENTS).contains(&settings.deployments.lines().count()) {
        return Err(format!("there must be from 1 to {MOST_DEPLOYMENTS} deployment ids"));
    }
    settings.deployments.lines().try_for_each(|id| check_id("a deployment id", id))?;
    check_address("the authentication URL", &settings.login_url)?;
    check_address("the access token URL", &settings.token_url)?;
    check_address("the key set URL", &settings.keys_url)
}

/// Whoever names the keys can launch as any of the platform's users. So once it reaches other teachers' courses, only
/// its deployments can change.
fn save(app: &App, teacher: &Caller, platform: &Platform, settings: &Settings) -> HttpResult<String> {
    check(settings).map_err(HttpError::refused)?;
    let is_same =
        *settings == Settings { deployments: settings.deployments.clone(), ..platform.settings.clone() };
    if !is_same && app.database.reaches_other_courses(platform.id, teacher.id)? {
        let cause = "this platform's users are in courses that you do not teach";
        return Err(HttpError::forbidden(format!("{cause}, so only its deployment ids can be changed")));
    }
    app.database.change_platform(platform.id, settings)?;
    info!(user = teacher.name, platform = platform.id, "platform changed");
    Ok(format!("/platforms/{}?saved", platform.id))
}

fn remove(app: &App, teacher: &Caller, platform: &Platform) -> HttpResult<String> {
    if !app.database.remove_platform(platform.id, teacher.id)? {
        return Err(HttpError::forbidden("this platform is linked to courses that you do not teach"));
    }
    info!(user = teacher.name, platform = platform.id, "platform removed");
    Ok("/platforms".to_owned())
}

fn show(app: &App, visitor: &Visitor, platform: &Platform, is_saved: Result<bool, &HttpError>) -> Response {
    let Platform { id, name, settings, .. } = platform;
    let field = |name: &str, label: &str, value: &str| {
        html! { label for=(name) { (label) } input.address id=(name) name=(name) value=(value) required; }
    };
    let question = format!("Remove {name}? Its users can then no longer reach their accounts from there.");
    Page::new(name, Some(visitor)).after(is_saved.err()).with(html! {
        p.trail { a href="/platforms" { "Platforms" } }
        h1 { (name) }
        (alert(is_saved.err()))
        @if matches!(is_saved, Ok(true)) {
            p.note role="status" { "Saved. Now open the judge from a course at " (name) ", as its teacher." }
        }
        h2 { "1. Enter these at the platform" }
        (own_addresses(&app.tool.address, *id))
        h2 { "2. Enter what the platform then shows" }
        form method="post" action={ "/platforms/" (id) } {
            (csrf(visitor))
            (field("issuer", "Issuer, or platform ID", &settings.issuer))
            (field("client_id", "Client ID", &settings.client_id))
            label for="deployments" { "Deployment IDs, one on each line" }
            (text_area("deployments", 2, &settings.deployments))
            (field("login_url", "Authentication URL", &settings.login_url))
            (field("token_url", "Access token URL", &settings.token_url))
            (field("keys_url", "Key set URL", &settings.keys_url))
            p { button.main { "Save" } }
        }
        (buttons(visitor, "", &[("remove", "Remove this platform", Some(question))]))
    })
}

fn own_addresses(own: &PublicUrl, platform: i64) -> Markup {
    let addresses = [
        ("own-launch", "Tool URL, redirection URI and deep linking URL", own.launch(platform)),
        ("own-login", "Login URL", own.login(platform)),
        ("own-keys", "Public key set (JWKS)", own.keys(platform)),
    ];
    html! {
        @if !own.is_https() {
            p.note {
                "This service takes its address to be " code { (own.as_str()) } ". A platform on another machine needs "
                "one with https, which " code { "judge serve --public-url" } " gives."
            }
        }
        @for (id, label, address) in addresses {
            label for=(id) { (label) }
            input.address id=(id) value=(address) readonly;
        }
        details.source {
            summary { "All of it as JSON, for a developer key of Canvas" }
            pre #canvas tabindex="0" { (format!("{:#}", canvas_configuration(own, platform))) }
        }
    }
}
