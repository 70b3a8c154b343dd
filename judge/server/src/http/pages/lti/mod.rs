//! The pages of LTI: those that a launch passes through, and those where a teacher registers a platform.
//!
//! A launch goes from `login` by way of the platform to `launch`. Its ticket then opens a session or the picker of
//! assignments, after the set-up if its course is not linked yet.

mod framed;
mod launch;
mod open;
mod picker;
mod platforms;
mod registration;
mod set_up;
mod ticket;

use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};

use crate::http::app::App;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/lti/{id}/keys", get(launch::keys))
        .route("/lti/{id}/login", get(launch::login).post(launch::login))
        .route("/lti/{id}/launch", post(launch::launch))
        .route("/lti/open", post(open::open))
        .route("/lti/set-up", get(set_up::page).post(set_up::act))
        .route("/lti/pick", post(picker::pick))
        .route("/platforms", get(platforms::page).post(platforms::add))
        .route("/platforms/{id}", get(registration::page).post(registration::act))
}
