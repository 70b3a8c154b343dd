//! Checks the claims of a launch whose signature is verified, and keeps what the service needs of them.

use judge_report::text::one_line;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::address;
use super::person::{Names, id};
use crate::outgoing::is_loopback;
use crate::store::CourseRole;
use crate::store::lti::{Context, Person, Settings};

/// The clocks of the platform and the service may differ by this many seconds.
const LEEWAY: f64 = 60.0;
/// An older launch counts as expired, whatever it says itself. Its nonce is remembered for longer than this.
const OLDEST: f64 = 600.0;
const LONGEST_TITLE: usize = 200;

/// The name of the custom parameter that holds the id of an assignment.
pub(super) const ASSIGNMENT: &str = "judge_assignment";

#[derive(Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) person: Person,
    pub(crate) context: Context,
    /// This is what the platform calls the link that was followed.
    pub(crate) title: Option<String>,
    pub(crate) assignment: Option<i64>,
    pub(crate) line_item: Option<String>,
    /// A launch that has this asks a teacher to choose an assignment.
    pub(crate) deep_linking: Option<DeepLinking>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DeepLinking {
    #[serde(rename = "deep_link_return_url")]
    pub(crate) return_url: String,
    accept_types: Vec<String>,
    pub(super) data: Option<Value>,
}

#[derive(Deserialize)]
struct Claims {
    iss: String,
    aud: Value,
    azp: Option<String>,
    exp: f64,
    iat: f64,
    nbf: Option<f64>,
    nonce: String,
    #[serde(default)]
    sub: Value,
    #[serde(flatten)]
    names: Names,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/version")]
    version: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/message_type")]
    message_type: String,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti/claim/deployment_id")]
    deployment: Value,
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti/claim/roles")]
    roles: Vec<String>,
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti/claim/context")]
    context: Value,
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti/claim/resource_link")]
    resource_link: Value,
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti/claim/custom")]
    custom: Value,
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint")]
    grade_service: Value,
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice")]
    roster_service: Value,
    #[serde(rename = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings")]
    deep_linking: Option<DeepLinking>,
}

impl Launch {
    /// `now` is in seconds. The error is the cause for which the launch is refused.
    pub(super) fn read(claims: &[u8], settings: &Settings, nonce: &str, now: i64) -> Result<Self, String> {
        let unreadable = |error| format!("its claims are not those of LTI 1.3: {error}");
        let mut claims: Claims = serde_json::from_slice(claims).map_err(unreadable)?;
        claims.check_parties(settings)?;
        claims.check_times(now as f64)?;
        if claims.nonce != nonce {
            return Err("its nonce is not that of its login".to_owned());
        }
        let deep_linking = claims.take_deep_linking()?;
        let context = claims.context(settings)?;
        let subject = id(&claims.sub).ok_or("it names no user")?;
        let person = claims.names.person(subject, &claims.roles);
        let person = person.ok_or("you are not a teacher, an assistant or a student of this course")?;
        if deep_linking.is_some() && person.role != CourseRole::Teacher {
            return Err("only a teacher of the course can choose an assignment".to_owned());
        }
        Ok(Self {
            person,
            context,
            title: title(&claims.resource_link["title"]),
            assignment: id(&claims.custom[ASSIGNMENT]).and_then(|id| id.parse().ok()),
            line_item: service(settings, &claims.grade_service["lineitem"])?,
            deep_linking,
        })
    }
}

impl Claims {
    fn check_parties(&self, settings: &Settings) -> Result<(), &'static str> {
        let client = settings.client_id.as_str();
        let audiences = self.aud.as_array().map_or(std::slice::from_ref(&self.aud), Vec::as_slice);
        let is_authorized = self.azp.as_ref().map_or(audiences.len() == 1, |party| party == client);
        if self.iss != settings.issuer {
            Err("it comes from another issuer than the one that is registered")
        } else if !is_authorized || !audiences.iter().any(|audience| audience == client) {
            Err("it is meant for another client id than the one that is registered")
        } else if self.version != "1.3.0" {
            Err("its version of LTI is not 1.3.0")
        } else {
            Ok(())
        }
    }

    fn check_times(&self, now: f64) -> Result<(), &'static str> {
        if now > self.exp.min(self.iat + OLDEST) + LEEWAY {
            Err("it has expired; open the link at the platform again")
        } else if now < self.iat.max(self.nbf.unwrap_or_default()) - LEEWAY {
            Err("it is dated in the future, so the clock of the platform or of this server is wrong")
        } else {
            Ok(())
        }
    }

    fn take_deep_linking(&mut self) -> Result<Option<DeepLinking>, String> {
        match self.message_type.as_str() {
            "LtiResourceLinkRequest" if id(&self.resource_link["id"]).is_some() => Ok(None),
            "LtiResourceLinkRequest" => Err("it names no resource link".to_owned()),
            "LtiDeepLinkingRequest" => {
                let settings = self.deep_linking.take().ok_or("it has no settings for deep linking")?;
                address::check("its return address", &settings.return_url)?;
                if !settings.accept_types.iter().any(|kind| kind == "ltiResourceLink") {
                    return Err("the platform takes no link to an assignment in this place".to_owned());
                }
                Ok(Some(settings))
            }
            _ => Err("its type of message is neither a resource link nor deep linking".to_owned()),
        }
    }

    fn context(&self, settings: &Settings) -> Result<Context, String> {
        let deployment = id(&self.deployment).ok_or("it names no deployment")?;
        if !settings.deployments.lines().any(|known| known == deployment) {
            return Err(format!("it comes from the deployment {deployment}, which is not registered"));
        }
        let name = title(&self.context["title"]).or_else(|| title(&self.context["label"]));
        Ok(Context {
            deployment,
            id: id(&self.context["id"]).ok_or("it does not come from within a course")?,
            title: name.unwrap_or_else(|| "Untitled course".to_owned()),
            members_url: service(settings, &self.roster_service["context_memberships_url"])?,
            line_items_url: service(settings, &self.grade_service["lineitems"])?,
        })
    }
}

fn title(claim: &Value) -> Option<String> {
    let text = claim.as_str().map(str::trim).filter(|text| !text.is_empty())?;
    Some(one_line(text).chars().take(LONGEST_TITLE).collect())
}

fn service(settings: &Settings, claim: &Value) -> Result<Option<String>, String> {
    let address = claim.as_str().filter(|address| !address.is_empty());
    address.map(|address| check_service(settings, address).map(|()| address.to_owned())).transpose()
}

/// Checks an address that the platform has named. Only a platform on this machine may name one on this machine.
pub(super) fn check_service(settings: &Settings, address: &str) -> Result<(), String> {
    if is_loopback(address) && !is_loopback(&settings.token_url) {
        return Err("the platform names a service on this server's own machine".to_owned());
    }
    address::check("the address of the platform's service", address)
}
