//! Turns a platform's roles into a role in a course.

use crate::store::CourseRole;

/// Roles of an institution or a system have other prefixes, and say nothing about a course.
const PREFIXES: [&str; 3] = [
    "http://purl.imsglobal.org/vocab/lis/v2/membership#",
    "http://purl.imsglobal.org/vocab/lis/v2/membership/",
    "urn:lti:role:ims/lis/",
];

/// Canvas sends `Instructor` for its assistants too, so an assistant's role is looked for first. Observers and
/// designers get no role.
pub(super) fn course_role(roles: &[String]) -> Option<CourseRole> {
    let names: Vec<Vec<&str>> = roles.iter().map(|role| name(role).split(['#', '/']).collect()).collect();
    let is_assistant = |part: &&str| part.starts_with("TeachingAssistant") || *part == "Grader";
    let mut staff = names.iter().filter(|name| ["Instructor", "TeachingAssistant"].contains(&name[0]));
    if staff.clone().flatten().any(is_assistant) {
        Some(CourseRole::Assistant)
    } else if staff.next().is_some() {
        Some(CourseRole::Teacher)
    } else {
        names.iter().any(|name| name[0] == "Learner").then_some(CourseRole::Student)
    }
}

/// Gives a course role without its prefix, such as `Instructor#Grader`. Moodle's rosters leave the prefix out.
fn name(role: &str) -> &str {
    let bare = if role.contains(':') { "" } else { role };
    PREFIXES.iter().find_map(|prefix| role.strip_prefix(prefix)).unwrap_or(bare)
}
