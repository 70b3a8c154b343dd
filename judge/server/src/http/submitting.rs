//! Checks a submission from the API or from a page, and puts it into the queue.

use std::collections::BTreeSet;

use axum::http::StatusCode;
use judge_engine::{HandIn, show_size};
use tracing::info;

use super::app::{App, Shared};
use super::error::{Cause, HttpError, HttpResult, start_of};
use crate::limits::{BODY, FILES, NAME_BYTES, WAITING_SUBMISSIONS};
use crate::secret::hash;
use crate::store::{Caller, NewSubmission, Receipt, Sources, packed};

pub(super) struct Upload {
    pub(super) problem: String,
    pub(super) hand_in: HandIn,
    pub(super) key: Option<String>,
}

/// Gives the submission's id once it is on disk, and tells whether the submission is new.
pub(super) async fn submit(
    app: &Shared,
    caller: &Caller,
    upload: impl FnOnce(&App) -> HttpResult<Upload> + Send + 'static,
) -> HttpResult<(i64, bool)> {
    let submission = app.work(caller, |app, caller| admit(app, caller, upload(app)?)).await?;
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
    }
}

fn admit(app: &App, caller: &Caller, upload: Upload) -> HttpResult<NewSubmission> {
    let Upload { problem, mut hand_in, key } = upload;
    let served = app.problem(&problem)?;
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
    let digest = hash(serde_json::to_vec(&(&problem, &sources)).map_err(HttpError::internal)?);
    Ok(NewSubmission { caller: caller.clone(), problem, language, key, digest, sources: packed(&sources) })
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

fn check_names(hand_in @ HandIn { language, entry, .. }: &HandIn) -> HttpResult<()> {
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
