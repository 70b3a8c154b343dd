//! Checks a submission from the API or from a page, and puts it into the queue.

use std::collections::BTreeSet;
use std::time::Instant;

use axum::http::StatusCode;
use judge_engine::{HandIn, show_size};
use tracing::info;

use super::app::{App, Shared};
use super::error::{Cause, HttpError, HttpResult, start_of};
use super::scope::{OwnAssignment, OwnProblem};
use crate::limits::{BODY, FILES, NAME_BYTES, WAITING_SUBMISSIONS};
use crate::secret::hash;
use crate::store::{Caller, Conditions, NewSubmission, Receipt, Sources, packed};

pub(super) struct Upload {
    pub(super) problem: OwnProblem,
    pub(super) hand_in: HandIn,
    pub(super) key: Option<String>,
    /// With this, an upload that equals the caller's latest one to the problem is taken for that one.
    pub(super) merges_with_latest: bool,
}

/// Gives the submission's id once it is on disk, and tells whether the submission is new.
pub(super) async fn submit(
    app: &Shared,
    caller: &Caller,
    upload: impl FnOnce(&App, &Caller) -> HttpResult<Upload> + Send + 'static,
) -> HttpResult<(i64, bool)> {
    let received = app.contest.is_some().then(Instant::now);
    let submission =
        app.work(caller, move |app, caller| admit(app, caller, upload(app, caller)?, received)).await?;
    let problem = submission.problem.clone();
    match app.writer.store(submission).await? {
        Receipt::Stored(id) => {
            info!(submission = id, user = caller.name, problem, "submitted");
            Ok((id, true))
        }
        Receipt::Repeated(id) => Ok((id, false)),
        Receipt::KeyTaken => {
            let message = "this idempotency key was used for another submission";
            Err(HttpError::new(StatusCode::CONFLICT, "key_taken", message))
        }
        Receipt::TooFast(milliseconds) => {
            let seconds = (milliseconds as u64).div_ceil(1000);
            let limit = format!("past the rate limit of {} submissions a minute", app.service.rate);
            Err(HttpError::too_many(format!("{limit}; try again in {seconds} s"), seconds))
        }
        Receipt::TooManyWaiting => {
            let limit = format!("the limit of {WAITING_SUBMISSIONS} submissions in the queue");
            Err(HttpError::too_many(format!("you have reached {limit}"), 10))
        }
        Receipt::Closed => {
            let message = "the deadline has passed, and this assignment takes no late submissions";
            Err(HttpError::new(StatusCode::FORBIDDEN, "closed", message))
        }
        Receipt::NoAttemptLeft(used) => {
            let message = format!("no attempt is left for this problem: you have used {used}");
            Err(HttpError::new(StatusCode::FORBIDDEN, "no_attempt_left", message))
        }
    }
}

fn admit(app: &App, caller: &Caller, upload: Upload, received: Option<Instant>) -> HttpResult<NewSubmission> {
    let served_key = upload.problem.served_key();
    let Upload { problem: OwnProblem { served, within }, mut hand_in, key, merges_with_latest } = upload;
    let problem = served.id().to_owned();
    let is_plain = |key: &str| (1..=NAME_BYTES).contains(&key.len()) && !key.contains(char::is_control);
    if !key.as_deref().is_none_or(is_plain) {
        let message = format!("an idempotency key must be a line within the limit of {NAME_BYTES} bytes");
        return Err(HttpError::malformed(message));
    }
    check_size(&hand_in)?;
    check_names(&hand_in)?;
    // These names can be cut short, since only the report uses them, and it lists only the first few.
    hand_in.left_out = hand_in.left_out.iter().take(FILES).map(|name| start_of(name)).collect();
    let language = served.opened.admit(&hand_in)?;
    let sources = Sources::from(hand_in);
    let conditions = within.as_ref().map(|own| conditions(app, caller, own)).transpose()?;
    let target =
        conditions.map_or(problem.clone(), |conditions| format!("{}/{problem}", conditions.assignment));
    // What was sent before a contest's start does not count in it, and so must be sent again.
    let since = app.contest.as_ref().map_or(0, |contest| contest.current().state.clock.starts);
    Ok(NewSubmission {
        caller: caller.clone(),
        served: served_key,
        problem,
        conditions,
        received,
        language,
        key,
        merges_since: merges_with_latest.then_some(since),
        digest: hash(serde_json::to_vec(&(target, &sources)).map_err(HttpError::internal)?),
        sources: packed(&sources),
    })
}

/// The staff may try an assignment's problems at any time, and as often as they like.
fn conditions(app: &App, caller: &Caller, own: &OwnAssignment) -> HttpResult<Conditions> {
    let assignment = &own.assignment;
    if own.membership.is_staff() {
        return Ok(Conditions { assignment: assignment.id, closes: None, attempts: None });
    }
    let closes = assignment.closing_time(own.due(app, caller)?);
    Ok(Conditions { assignment: assignment.id, closes, attempts: assignment.rules.attempts })
}

pub(super) fn check_size(hand_in: &HandIn) -> HttpResult<()> {
    if hand_in.contents().count() > FILES {
        Err(HttpError::too_large(format!("the submission has more than the limit of {FILES} files")))
    } else if hand_in.contents().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > BODY.as_u64() {
        Err(HttpError::too_large(format!("its sources are larger than the limit of {}", show_size(BODY))))
    } else {
        Ok(())
    }
}

pub(super) fn check_names(hand_in @ HandIn { language, entry, .. }: &HandIn) -> HttpResult<()> {
    if hand_in.contents().next().is_none() {
        return Err(HttpError::malformed("the submission has no files"));
    } else if [language, entry].into_iter().flatten().any(|name| name.len() > NAME_BYTES) {
        let message = format!("`language` or `entry` is longer than the limit of {NAME_BYTES} bytes");
        return Err(HttpError { cause: Some(Cause::Entry), ..HttpError::malformed(message) });
    }
    let is_forbidden = |character: char| character.is_control() || "\\\"".contains(character);
    let mut seen = BTreeSet::new();
    for (name, _) in hand_in.contents() {
        let path = name.trim_start_matches("./");
        let cause = if name.len() > NAME_BYTES {
            &format!("is longer than the limit of {NAME_BYTES} bytes")
        } else if name.contains(is_forbidden) {
            "must have no control character, backslash or quotation mark"
        } else if path.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            "must be a path inside the submission, like src/main.c"
        } else if !seen.insert(path) {
            "is used twice"
        } else {
            continue;
        };
        return Err(HttpError::malformed(format!("the file name {:?} {cause}", start_of(name))));
    }
    Ok(())
}
