//! The API of Judge0 CE 1.13.1, whose submissions are the judge's own runs.
//!
//! The protocol is that of <https://github.com/judge0/judge0>. `submissions` has the routes that make and show
//! submissions, and `information` the others. `request` reads a submission, `document` shows one, and `callbacks`
//! sends it to its client.

mod additional_files;
mod callbacks;
mod client;
mod document;
mod information;
mod languages;
mod request;
mod settings;
mod status;
mod submissions;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;

pub(crate) use self::callbacks::send_callbacks;
use super::app::App;
use super::error::HttpError;
use super::protocols;

pub(super) const PREFIX: &str = "/judge0";

pub(super) fn routes(app: &App) -> Router<Arc<App>> {
    if !app.service.has_judge0_api {
        return Router::new();
    }
    let routes = vec![
        ("/submissions", get(submissions::list).post(submissions::add)),
        ("/submissions/batch", get(submissions::show_batch).post(submissions::add_batch)),
        ("/submissions/{token}", get(submissions::show).delete(submissions::remove)),
        ("/languages", get(information::languages)),
        ("/languages/all", get(information::all_languages)),
        ("/languages/{id}", get(information::language)),
        ("/statuses", get(information::statuses)),
        ("/config_info", get(information::configuration)),
        ("/system_info", get(information::system)),
        ("/workers", get(information::workers)),
        ("/about", get(information::about)),
        ("/version", get(information::version)),
        ("/isolate", get(information::identity)),
        ("/license", get(information::identity)),
        ("/authenticate", post(information::authenticate)),
        ("/authorize", post(information::authenticate)),
    ];
    protocols::router(&[PREFIX], &routes)
}

/// A key is refused without a body, and anything else with its message as `error`.
pub(super) fn error(app: &App, error: &HttpError) -> Response {
    if !app.service.has_judge0_api {
        let advice = "Judge0's API is off; start the judge with --api judge0";
        return protocols::json(StatusCode::NOT_FOUND, json!({ "error": advice }));
    } else if error.status == StatusCode::UNAUTHORIZED {
        return error.status.into_response();
    }
    protocols::json(error.status, json!({ "error": error.message }))
}
