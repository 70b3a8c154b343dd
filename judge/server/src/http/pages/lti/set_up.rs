//! The page where an instructor's first launch makes a course, or links one of theirs.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use tracing::info;

use super::open::{enter, set_up_ticket};
use super::ticket::{Arrival, Ticket};
use crate::http::access::Visitor;
use crate::http::app::{App, Shared, blocking};
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::courses::zone_field;
use crate::http::pages::form::Form;
use crate::http::pages::frame::{Page, alert, choice};
use crate::store::{Course, CourseRole};

struct SetUp<'a> {
    app: &'a App,
    ticket: Ticket,
    arrival: Arrival,
    visitor: Option<&'a Visitor>,
    /// This is the visitor's account if they have registered the platform. Nobody else can offer it their courses.
    owner: Option<i64>,
    /// The owner may say that the launch is theirs, unless the platform has an account for them already.
    may_identify: bool,
    linkable: Vec<Course>,
}

pub(super) async fn page(app: Shared, visitor: HttpResult<Visitor>, headers: HeaderMap) -> HttpResult {
    let app = Arc::clone(&app);
    blocking(move || {
        let set_up = SetUp::new(&app, set_up_ticket(&headers), visitor.as_ref().ok())?;
        Ok(match set_up.arrival.course {
            Some(course) => Redirect::to(&format!("/courses/{course}")).into_response(),
            None => set_up.show(&Form::default(), None),
        })
    })
    .await
}

pub(super) async fn act(app: Shared, visitor: HttpResult<Visitor>, request: Request) -> HttpResult {
    let (head, body) = request.into_parts();
    let form = Form::without_session(&app, &head, body).await?;
    let app = Arc::clone(&app);
    blocking(move || {
        let set_up = SetUp::new(&app, Ticket::of(&form), visitor.as_ref().ok())?;
        // A second click finds the course linked.
        match set_up.arrival.course.map_or_else(|| set_up.link(&form), Ok) {
            Ok(course) => enter(&app, &set_up.arrival, course, set_up.visitor, &head.headers)
                .inspect(|_| app.sender.hurry(course)),
            Err(error) => Ok(set_up.show(&form, Some(&error))),
        }
    })
    .await
}

impl<'a> SetUp<'a> {
    fn new(app: &'a App, ticket: Ticket, visitor: Option<&'a Visitor>) -> HttpResult<Self> {
        let arrival = ticket.redeem(app)?;
        let person = &arrival.launch.person;
        if person.role != CourseRole::Teacher {
            return Err(HttpError::forbidden("only a teacher of the course can set it up"));
        }
        let owner = visitor.map(|visitor| visitor.caller.id).filter(|&id| arrival.platform.owner == Some(id));
        let linkable = app.database.linkable_courses(arrival.platform.id, &person.subject, owner)?;
        let is_known =
            owner.map(|owner| app.database.knows_either(arrival.platform.id, &person.subject, owner));
        let may_identify = is_known.transpose()? == Some(false);
        Ok(Self { app, ticket, arrival, visitor, owner, may_identify, linkable })
    }

    fn link(&self, form: &Form) -> HttpResult<i64> {
        let database = &self.app.database;
        let Arrival { platform, launch, .. } = &self.arrival;
        let unlinkable = || HttpError::forbidden("that course is not yours, or is linked already");
        let chosen = |id: String| {
            self.linkable.iter().find(|course| id.parse() == Ok(course.id)).ok_or_else(unlinkable)
        };
        match form.given("course").map(chosen).transpose()? {
            Some(course) => database.link_course(platform.id, &launch.context, course.id)?,
            None => database.link_new_course(platform.id, &launch.context, &form.zone()?)?,
        }
        let course = database.linked_course(platform.id, &launch.context)?.ok_or_else(unlinkable)?;
        if let Some(owner) = self.owner.filter(|_| form.given("is_me").is_some()) {
            database.identify_owner(platform.id, &launch.person.subject, owner)?;
        }
        info!(platform = platform.id, course, "course linked");
        Ok(course)
    }

    fn show(&self, form: &Form, error: Option<&HttpError>) -> Response {
        let Arrival { platform, launch, .. } = &self.arrival;
        let owner = platform.owner_name.as_deref().unwrap_or("a teacher who has left");
        let head = html! { script type="module" src="/assets/courses.js" {} };
        Page { head, ..Page::new("Set up a course", self.visitor) }.after(error).with(html! {
            h1 { "Set up " (launch.context.title) }
            (alert(error))
            p {
                "You come from " (platform.name) ", which " (owner) " has registered. "
                "It will decide who is in the course, and get the marks that you release."
            }
            form method="post" {
                (self.ticket.fields())
                (self.choices(form))
                @if let Some(visitor) = self.visitor.filter(|_| self.may_identify) {
                    label {
                        input type="checkbox" name="is_me" checked;
                        " From now on, let " (platform.name) " sign me in as " (visitor.caller.name)
                    }
                }
                p { button.main { "Set up" } }
            }
            @if self.owner.is_none() {
                p.dim { "To link a course of " (owner) ", sign in as them, and then open the link again." }
            }
        })
    }

    fn choices(&self, form: &Form) -> Markup {
        let ids = Vec::from_iter(self.linkable.iter().map(|course| course.id.to_string()));
        let own = ids.iter().zip(&self.linkable).map(|(id, course)| (id.as_str(), course.title.as_str()));
        html! {
            @if !self.linkable.is_empty() {
                label for="course" { "Course" }
                (choice("course", [("", "A new course")].into_iter().chain(own).collect(), Some(&form.text("course"))))
            }
            (zone_field(&form.text("zone")))
            @if !self.linkable.is_empty() { small.caveat { "A course that you already have keeps its own zone." } }
        }
    }
}
