//! What a browser shows to come back to a verified launch, and how that launch lets its person in.

use maud::{Markup, html};
use tracing::info;

use crate::http::access::Visitor;
use crate::http::app::App;
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::form::Form;
use crate::lti::{Launch, Login};
use crate::secret::{hash, random};
use crate::store::lti::{Admission, Barred, Platform, StoredLaunch};

/// Only the browser that received the launch has the `ticket`, and only the one that began its login has the `secret`.
#[derive(Clone)]
pub(super) struct Ticket {
    pub(super) ticket: String,
    pub(super) secret: String,
}

/// A launch that is known to be this browser's.
pub(super) struct Arrival {
    pub(super) platform: Platform,
    pub(super) launch: Launch,
    /// This is the course that the launch's context is linked to.
    pub(super) course: Option<i64>,
    nonce: String,
}

impl Ticket {
    pub(super) fn of(form: &Form) -> Self {
        Self { ticket: form.text("ticket"), secret: form.text("secret") }
    }

    pub(super) fn fields(&self) -> Markup {
        html! {
            input type="hidden" name="ticket" value=(self.ticket);
            input type="hidden" name="secret" value=(self.secret);
        }
    }

    pub(super) fn redeem(&self, app: &App) -> HttpResult<Arrival> {
        let refused = |cause| HttpError::forbidden(format!("{cause}; open the link at the platform again"));
        let expired = || refused("this launch has expired");
        let StoredLaunch { nonce, platform, json } =
            app.database.launch(&self.ticket)?.ok_or_else(expired)?;
        if !Login::is_begun_with(&self.secret, platform, &nonce) {
            return Err(refused("this launch was not begun in this browser"));
        }
        let launch: Launch = serde_json::from_str(&json).map_err(|_| expired())?;
        let course = app.database.linked_course(platform, &launch.context)?;
        Ok(Arrival { platform: app.database.platform(platform)?.ok_or_else(expired)?, launch, course, nonce })
    }
}

impl Arrival {
    /// Makes the person a member of the linked `course`, and starts a session if there is a `cookie` for one.
    pub(super) fn admit(
        &self,
        app: &App,
        course: i64,
        visitor: Option<&Visitor>,
        cookie: Option<&str>,
    ) -> HttpResult<()> {
        let Launch { person, context, .. } = &self.launch;
        let spare_token = &hash(random::<32>()?);
        let signed_in = visitor.map(|visitor| visitor.caller.id);
        let admission =
            Admission { nonce: &self.nonce, course, context, person, spare_token, cookie, signed_in };
        app.database.admit(&self.platform, &admission)?.map_err(barred)?;
        if let Some((assignment, line_item)) = self.launch.assignment.zip(self.launch.line_item.as_ref()) {
            app.database.keep_line_item(course, assignment, line_item, true)?;
        }
        info!(platform = self.platform.id, course, role = person.role.name(), "launched");
        Ok(())
    }
}

fn barred(cause: Barred) -> HttpError {
    HttpError::forbidden(match cause {
        Barred::OutOfReach => {
            "your account also has rights here that this platform cannot give, so sign in with your token"
        }
        Barred::Revoked => {
            "your tokens have changed; sign in with your token once, and then open this link again"
        }
    })
}
