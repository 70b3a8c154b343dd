//! The keys under which problems are served. A problem of the service has its id as its key. That of a course has
//! a path that ends in its id, so courses cannot clash with each other or with the service.

/// Gives the key of a problem that was uploaded to a course.
pub(crate) fn upload_key(course: i64, id: &str) -> String {
    format!("courses/{course}/{id}")
}

/// Gives the key of a copy whose hidden tests are drawn for one assignment.
pub(crate) fn secret_key(assignment: i64, id: &str) -> String {
    format!("assignments/{assignment}/{id}")
}

pub(crate) fn is_of_course(key: &str) -> bool {
    key.contains('/')
}

pub(crate) fn id_in(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}
