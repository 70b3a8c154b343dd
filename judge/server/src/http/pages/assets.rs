//! The style sheets and scripts. Pages name them under a hash of them all, so that a browser may keep them.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use judge_engine::Problem;
use judge_report::internal::{FEEDBACK_STYLE, PAGE_STYLE, PLAYER, SAMPLES_SCRIPT, STATEMENT_STYLE};
use maud::{Markup, html};

use crate::http::app::Shared;
use crate::http::error::{HttpError, HttpResult};
use crate::secret::hash;

/// Lists the names and the texts of files in the folder `assets`.
macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../assets/", $name)))),*] };
}

const OWN_FILES: &[(&str, &str)] = files![
    "check.js",
    "contest.css",
    "contest.js",
    "courses.css",
    "courses.js",
    "deadline.js",
    "drafts.js",
    "editor.js",
    "forms.js",
    "icon.svg",
    "live.js",
    "lti.js",
    "progress.js",
    "reveal.js",
    "scoreboard.js",
    "session.js",
    "site.css",
    "site.js",
    "submit.js",
    "times.js"
];
pub(super) const SCOREBOARD_STYLE: &str = include_str!("../../../assets/scoreboard.css");
/// Pages that are saved as files have these too.
const REPORTS_FILES: &[(&str, &str)] = &[
    ("scoreboard.css", SCOREBOARD_STYLE),
    ("page.css", PAGE_STYLE),
    ("feedback.css", FEEDBACK_STYLE),
    ("player.js", PLAYER),
    ("statement.css", STATEMENT_STYLE),
    ("samples.js", SAMPLES_SCRIPT),
];

static VERSION: LazyLock<String> =
    LazyLock::new(|| hash(String::from_iter(all().map(|file| file.1)))[..16].into());

fn all() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    OWN_FILES.iter().chain(REPORTS_FILES)
}

/// Gives what the head of every page loads.
pub(super) fn links() -> Markup {
    links_with("site.js")
}

pub(super) fn links_with(script: &str) -> Markup {
    let folder = format!("/assets/{}/", *VERSION);
    html! {
        link rel="icon" href={ (folder) "icon.svg" };
        @for style in ["page", "feedback", "site"] { link rel="stylesheet" href={ (folder) (style) ".css" }; }
        script type="module" src={ (folder) (script) } {}
    }
}

/// Gives what a page with a statement or an assignment's instructions loads besides.
pub(super) fn statement_links() -> Markup {
    html! {
        link rel="stylesheet" href={ "/assets/" (*VERSION) "/statement.css" };
        script type="module" src={ "/assets/" (*VERSION) "/samples.js" } {}
    }
}

/// Gives what the pages of courses and of a contest's jury load besides.
pub(super) fn course_links() -> Markup {
    html! {
        link rel="stylesheet" href={ "/assets/" (*VERSION) "/courses.css" };
        script type="module" src={ "/assets/" (*VERSION) "/courses.js" } {}
        (statement_links())
    }
}

/// Gives what the pages load besides while the server runs a contest.
pub(super) fn contest_links() -> Markup {
    html! {
        @for style in ["contest", "scoreboard"] { link rel="stylesheet" href={ "/assets/" (*VERSION) "/" (style) ".css" }; }
        script type="module" src={ "/assets/" (*VERSION) "/contest.js" } {}
    }
}

/// Gives what the head of a page loads to draw the problem's replay, if it has one.
pub(super) fn replay_links(problem: &Problem) -> Markup {
    html! { @if problem.replay().is_some() {
        link rel="stylesheet" href={ "/assets/" (problem.validator_name()) ".css" };
        script type="module" src={ "/assets/" (problem.validator_name()) ".js" } {}
    } }
}

/// Serves the site's own files, those of a report, and a puzzle's replay under the name of its validator.
pub(super) async fn file(app: Shared, Path(name): Path<String>) -> HttpResult {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let text = match (all().find(|file| file.0 == name), ending, app.publisher.machine.catalog.replay(stem)) {
        (Some((_, text)), ..) => text,
        (_, "css", Some(replay)) => replay.style,
        (_, "js", Some(replay)) => replay.script,
        _ => return Err(HttpError::not_found("there is no such file")),
    };
    let kind = match ending {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(CONTENT_TYPE, kind)], text).into_response())
}

/// A page of another release gets today's file, which its browser must not keep under that release's address.
pub(super) async fn versioned_file(app: Shared, Path((version, name)): Path<(String, String)>) -> HttpResult {
    let mut response = file(app, Path(name)).await?;
    if version == *VERSION {
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("max-age=31536000, immutable"));
    }
    Ok(response)
}
