//! The pages that a platform may show in its frame. They have no menu, and no session gives them any power.

use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::assets::links_with;
use crate::http::pages::frame::alert;

/// Any site may frame them, since a platform's pages are often at another host than all that it registers. Browsers
/// ignore `X-Frame-Options` beside this policy. Forms may go anywhere, because a deep link is posted to the platform.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; frame-ancestors *";

/// Shows a page, or the error in its place.
pub(super) fn framed(body: HttpResult<Markup>) -> Response {
    let status = body.as_ref().map_or_else(|error| error.status, |_| StatusCode::OK);
    let page = html! { (DOCTYPE) html lang="en" {
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "judge" }
            (links_with("lti.js"))
        }
        body { main {
            (body.unwrap_or_else(|error| refusal(&error)))
            noscript { p { "Coming from a course platform needs JavaScript." } }
        } }
    } };
    let headers = [(CONTENT_SECURITY_POLICY, POLICY), (REFERRER_POLICY, "strict-origin")];
    (status, headers, Html(page.0)).into_response()
}

fn refusal(error: &HttpError) -> Markup {
    html! { h1 { "The judge cannot be opened" } (alert(Some(error))) }
}
