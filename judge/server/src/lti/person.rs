//! Reads who someone is. A launch and a roster say that in nearly the same words.

use serde::Deserialize;
use serde_json::Value;

use super::roles::course_role;
use crate::store::lti::Person;

/// LTI limits every id to this length.
const LONGEST_ID: usize = 255;

/// A platform's privacy settings may withhold all of these.
#[derive(Deserialize)]
pub(super) struct Names {
    name: Option<String>,
    given_name: Option<String>,
    family_name: Option<String>,
    email: Option<String>,
    preferred_username: Option<String>,
    /// Moodle's rosters have the login here.
    ext_user_username: Option<String>,
    /// Moodle's launches have the login in here.
    #[serde(default, rename = "https://purl.imsglobal.org/spec/lti/claim/ext")]
    extension: Value,
}

impl Names {
    /// Gives `None` for someone who is neither a teacher, an assistant nor a student of the course.
    pub(super) fn person(self, subject: String, roles: &[String]) -> Option<Person> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let parts: Vec<String> = [self.given_name, self.family_name].into_iter().filter_map(given).collect();
        let moodles = self.extension["user_username"].as_str().map(str::to_owned);
        let logins = [self.preferred_username, self.ext_user_username, moodles, self.email];
        Some(Person {
            subject,
            full_name: given(self.name).unwrap_or_else(|| parts.join(" ")),
            logins: logins.into_iter().filter_map(given).collect(),
            role: course_role(roles)?,
        })
    }
}

/// Reads an id, which some versions of Moodle write as a number.
pub(super) fn id(value: &Value) -> Option<String> {
    let text = value.as_str().map(str::to_owned).or_else(|| value.as_u64().map(|number| number.to_string()));
    text.filter(|text| (1..=LONGEST_ID).contains(&text.len()) && !text.contains(char::is_control))
}
