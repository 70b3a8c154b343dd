//! Trades a launch's ticket for a session, outside any frame.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect};

use super::ticket::{Arrival, Ticket};
use crate::http::access::{Visitor, named_cookie, set_cookie};
use crate::http::app::{App, Shared, blocking};
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::form::Form;
use crate::secret::random;
use crate::store::CourseRole;

/// This cookie carries a ticket to the page that sets a course up, so that reload and Back work there.
const SET_UP_COOKIE: &str = "judge_set_up";

pub(super) async fn open(app: Shared, visitor: HttpResult<Visitor>, request: Request) -> HttpResult {
    let (head, body) = request.into_parts();
    let ticket = Ticket::of(&Form::without_session(&app, &head, body).await?);
    let app = Arc::clone(&app);
    blocking(move || {
        let arrival = ticket.redeem(&app)?;
        match arrival.course {
            Some(course) => enter(&app, &arrival, course, visitor.as_ref().ok(), &head.headers),
            None if arrival.launch.person.role == CourseRole::Teacher => to_set_up(&app, &ticket),
            None => Err(HttpError::forbidden("your teacher has not set this course up in the judge yet")),
        }
    })
    .await
}

/// Signs the person in, and sends them to the link's assignment. If they cannot see that, they get the course.
pub(super) fn enter(
    app: &App,
    arrival: &Arrival,
    course: i64,
    visitor: Option<&Visitor>,
    request: &HeaderMap,
) -> HttpResult {
    let cookie = random::<32>()?;
    arrival.admit(app, course, visitor, Some(&cookie))?;
    let assignment = arrival.launch.assignment.map(|id| app.database.assignment(id)).transpose()?.flatten();
    let is_staff = arrival.launch.person.role > CourseRole::Student;
    let next = match assignment.filter(|found| found.course == course && (is_staff || found.has_opened())) {
        Some(assignment) => format!("/assignments/{}", assignment.id),
        None => format!("/courses/{course}"),
    };
    Ok(([(SET_COOKIE, set_cookie(Some(&cookie), request))], Redirect::to(&next)).into_response())
}

fn to_set_up(app: &App, Ticket { ticket, secret }: &Ticket) -> HttpResult {
    let secure = if app.tool.address.is_https() { "; Secure" } else { "" };
    let cookie =
        format!("{SET_UP_COOKIE}={ticket}.{secret}; Path=/lti/set-up; HttpOnly; SameSite=Lax{secure}");
    Ok(([(SET_COOKIE, cookie)], Redirect::to("/lti/set-up")).into_response())
}

pub(super) fn set_up_ticket(request: &HeaderMap) -> Ticket {
    let cookie = named_cookie(request, SET_UP_COOKIE).unwrap_or_default();
    let (ticket, secret) = cookie.split_once('.').unwrap_or_default();
    Ticket { ticket: ticket.to_owned(), secret: secret.to_owned() }
}
