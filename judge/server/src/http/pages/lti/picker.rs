//! Deep linking: a teacher chooses an assignment within the platform's frame, and the platform gets a link to it.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::Response;
use maud::{Markup, html};

use super::framed::framed;
use super::ticket::Ticket;
use crate::http::app::{App, Shared, blocking};
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::form::Form;
use crate::lti::Column;
use crate::store::Assignment;

pub(super) async fn pick(app: Shared, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let page = async {
        let form = Form::without_session(&app, &head, body).await?;
        let app = Arc::clone(&app);
        blocking(move || page(&app, &form)).await
    };
    framed(page.await)
}

fn page(app: &App, form: &Form) -> HttpResult<Markup> {
    let ticket = Ticket::of(form);
    let arrival = ticket.redeem(app)?;
    let launch = &arrival.launch;
    let request =
        launch.deep_linking.as_ref().ok_or_else(|| HttpError::forbidden("this launch asks for no link"))?;
    let Some(course) = arrival.course else { return Ok(list(&ticket, None)) };
    arrival.admit(app, course, None, None)?;
    let assignments = app.database.assignments(course)?;
    let Some(id) = form.given("assignment") else { return Ok(list(&ticket, Some(&assignments))) };
    let chosen = assignments.iter().find(|assignment| id.parse() == Ok(assignment.id));
    let chosen = chosen.ok_or_else(|| HttpError::not_found("the course has no such assignment"))?;
    let message =
        app.tool.deep_link(&arrival.platform, &launch.context.deployment, request, &Column::of(chosen))?;
    Ok(html! { form #reply method="post" action=(request.return_url) {
        input type="hidden" name="JWT" value=(message);
        p { "Adding " (chosen.rules.title) " to " (arrival.platform.name) "…" }
    } })
}

/// A course that is not linked has no `assignments`.
fn list(ticket: &Ticket, assignments: Option<&[Assignment]>) -> Markup {
    html! { form method="post" action="/lti/pick" {
        (ticket.fields())
        h1 { "Choose an assignment" }
        @match assignments {
            None => p { "This course is not set up in the judge yet." },
            Some([]) => p { "The course has no assignment yet." },
            Some(assignments) => @for assignment in assignments {
                p { button.main name="assignment" value=(assignment.id) { (assignment.rules.title) } }
            },
        }
        p {
            button formaction="/lti/open" formtarget="_blank" { "Open the course in a new tab" } " "
            button { "Look again" }
        }
    } }
}
