//! Who may change which account on the pages. The operator's `judge token` may change any.

use crate::http::error::{HttpError, HttpResult, start_of};
use crate::store::{Caller, Person, Role};

/// Refuses an account that the caller does not see, as if there were none.
pub(super) fn seen(caller: &Caller, found: Option<Person>, asked: &str) -> HttpResult<Person> {
    let is_seen = |person: &Person| caller.is_teacher() || person.id == caller.id || person.taught > 0;
    found.filter(is_seen).ok_or_else(|| {
        let advice = "only the operator's `judge token` reaches the accounts of other courses";
        HttpError::not_found(format!("you have no account called {}; {advice}", start_of(asked)))
    })
}

/// Whoever has an account's token can act in all its courses. So a teacher may change only an account that is in no
/// course but theirs.
pub(super) fn may_change(caller: &Caller, person: &Person) -> HttpResult<()> {
    if !caller.is_teacher() {
        return Err(HttpError::forbidden("this is for teachers"));
    }
    expect_only_own_courses(person)
}

/// A teacher cannot lock themselves out by a slip.
pub(super) fn may_lock_out(caller: &Caller, person: &Person) -> HttpResult<()> {
    may_change(caller, person)?;
    let message = "you cannot do this to your own account; ask another teacher, or the operator";
    if person.id == caller.id { Err(HttpError::forbidden(message)) } else { Ok(()) }
}

/// Everyone may replace their own token. A course's teacher may replace those of its members even without the role
/// teacher. They can add anybody to their course, though, so they must gain neither that role nor other work by it.
pub(super) fn may_replace_token(caller: &Caller, person: &Person) -> HttpResult<()> {
    if person.id == caller.id {
        Ok(())
    } else if person.taught > 0 && person.role != Role::Teacher && !person.has_service_marks {
        expect_only_own_courses(person)
    } else {
        may_change(caller, person)
    }
}

fn expect_only_own_courses(person: &Person) -> HttpResult<()> {
    if person.taught == person.courses {
        return Ok(());
    }
    let advice = "only the operator can change this account, with `judge token`";
    Err(HttpError::forbidden(format!("{} is in a course that you do not teach, so {advice}", person.name)))
}
