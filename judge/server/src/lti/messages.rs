//! The JSON that this service gives to platforms.

use judge_marks::internal::timestamp;
use serde_json::{Value, json};

use super::address::PublicUrl;
use super::launch::{ASSIGNMENT, DeepLinking};
use crate::store::Assignment;
use crate::store::lti::{Score, Settings};

pub(super) const ROSTER_SCOPE: &str =
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly";
pub(super) const LINE_ITEM_SCOPE: &str = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem";
pub(super) const SCORE_SCOPE: &str = "https://purl.imsglobal.org/spec/lti-ags/scope/score";

/// A signed message is valid for this many seconds.
const LIFETIME: i64 = 300;
/// A message is dated this many seconds back, since platforms refuse one that is dated in their future.
const BACKDATED: i64 = 5;

/// An assignment as a column of a platform's gradebook.
pub(crate) struct Column {
    assignment: i64,
    title: String,
    maximum: f64,
}

impl Column {
    pub(crate) fn of(assignment: &Assignment) -> Self {
        Self {
            assignment: assignment.id,
            title: assignment.rules.title.clone(),
            maximum: assignment.maximum(),
        }
    }

    /// The platform keeps this with the line item, and finds the line item by it.
    pub(super) fn resource_id(&self) -> String {
        format!("judge-assignment-{}", self.assignment)
    }

    pub(super) fn line_item(&self) -> Value {
        json!({ "label": self.title, "scoreMaximum": self.maximum, "resourceId": self.resource_id() })
    }

    /// The link asks for a window of its own, since the service's pages are not shown in a frame.
    pub(super) fn resource_link(&self, launch_url: &str) -> Value {
        let mut link = json!({
            "type": "ltiResourceLink",
            "title": self.title,
            "url": launch_url,
            "custom": { ASSIGNMENT: self.assignment.to_string() },
            "window": { "targetName": "_blank" },
        });
        if self.maximum > 0.0 {
            link["lineItem"] = self.line_item();
        }
        link
    }
}

/// Gives the claims with which the service asks for an access token. `now` is in seconds.
pub(super) fn client_assertion(settings: &Settings, nonce: &str, now: i64) -> Value {
    json!({
        "iss": settings.client_id,
        "sub": settings.client_id,
        "aud": settings.token_url,
        "iat": now - BACKDATED,
        "exp": now + LIFETIME,
        "jti": nonce,
    })
}

pub(super) fn deep_linking_response(
    settings: &Settings,
    deployment: &str,
    request: &DeepLinking,
    link: Value,
    nonce: &str,
    now: i64,
) -> Value {
    let mut claims = json!({
        "iss": settings.client_id,
        "aud": settings.issuer,
        "iat": now - BACKDATED,
        "exp": now + LIFETIME,
        "nonce": nonce,
        "jti": nonce,
        "https://purl.imsglobal.org/spec/lti/claim/version": "1.3.0",
        "https://purl.imsglobal.org/spec/lti/claim/message_type": "LtiDeepLinkingResponse",
        "https://purl.imsglobal.org/spec/lti/claim/deployment_id": deployment,
        "https://purl.imsglobal.org/spec/lti-dl/claim/content_items": [link],
    });
    if let Some(data) = &request.data {
        claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] = data.clone();
    }
    claims
}

/// Without a `score`, the message clears the one that the platform has. `now` is in milliseconds.
pub(super) fn score(subject: &str, score: Option<Score>, now: i64) -> Value {
    let mut message = json!({
        "userId": subject,
        "timestamp": timestamp(now),
        "activityProgress": if score.is_some() { "Completed" } else { "Initialized" },
        "gradingProgress": if score.is_some() { "FullyGraded" } else { "NotReady" },
        // Otherwise Canvas counts each score as an attempt that was made now, and so as a late one.
        "https://canvas.instructure.com/lti/submission": { "new_submission": false },
    });
    if let Some(Score { points, maximum }) = score {
        message["scoreGiven"] = points.into();
        message["scoreMaximum"] = maximum.into();
    }
    message
}

/// Gives what an administrator pastes into a developer key of Canvas.
pub(crate) fn canvas_configuration(own: &PublicUrl, platform: i64) -> Value {
    let launch = own.launch(platform);
    let picker = |placement| json!({ "placement": placement, "message_type": "LtiDeepLinkingRequest" });
    let menu = json!({
        "placement": "course_navigation",
        "message_type": "LtiResourceLinkRequest",
        "windowTarget": "_blank",
    });
    let placements = [menu, picker("assignment_selection"), picker("link_selection")];
    json!({
        "title": "judge",
        "description": "Judges programming assignments",
        "oidc_initiation_url": own.login(platform),
        "target_link_uri": launch,
        "public_jwk_url": own.keys(platform),
        "scopes": [LINE_ITEM_SCOPE, SCORE_SCOPE, ROSTER_SCOPE],
        "extensions": [{
            "platform": "canvas.instructure.com",
            "domain": own.domain(),
            "privacy_level": "public",
            "settings": { "text": "judge", "placements": placements },
        }],
    })
}
