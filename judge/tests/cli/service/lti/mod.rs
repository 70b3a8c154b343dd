//! LTI, against a platform whose protocol we did not write. What needs a browser is in `tests/browser/lti.test.js`.

mod launches;
mod marks;
mod people;
mod platform;

use self::platform::*;
use super::browser::Browser;
use super::client::Answer;
use super::*;

/// Gives the page once the sender has done all that is due.
#[track_caller]
fn settled(teacher: &Browser, path: &str) -> Answer {
    let is_settled =
        |page: &Answer| !["being read", "being sent"].iter().any(|words| page.text.contains(words));
    eventually("the sender", || Some(teacher.get(path)).filter(is_settled))
}

/// Gives the id at the end of the address that a form has led to.
#[track_caller]
fn made(answer: Answer) -> i64 {
    answer.with(303, &[]).header("location").rsplit('/').next().unwrap().parse().unwrap()
}

fn new_course(teacher: &Browser) -> i64 {
    made(teacher.post("/courses", "title=Programming&zone=UTC"))
}

/// It is worth 20 points.
fn new_assignment(teacher: &Browser, course: i64, title: &str) -> i64 {
    made(teacher.post(
        &format!("/courses/{course}/new-assignment"),
        &format!("title={title}&problem-0=twice&weight-0=20"),
    ))
}

fn add_people(teacher: &Browser, course: i64, logins: &str, role: &str) {
    let form = format!("action=add&role={role}&roster=Username%0A{}", logins.replace(',', "%0A"));
    teacher.post(&format!("/courses/{course}/people"), &form).with(303, &[]);
}

fn release_marks(teacher: &Browser, assignment: i64) {
    teacher.post(&format!("/assignments/{assignment}"), "action=release&released=marks").with(303, &[]);
}

/// Makes the first decision about this student.
fn set_mark(teacher: &Browser, assignment: i64, account: &str, mark: &str) {
    let form = format!("action=set&seen=0&set-reason=Oral&mark={mark}");
    teacher.post(&format!("/assignments/{assignment}/students/{account}"), &form).with(303, &[]);
}
