//! The way of a submission into the queue, from the API or from a page.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::sync::{Arc, mpsc};

use axum::http::StatusCode;
use judge_engine::{HandIn, show_size};
use tokio::sync::oneshot;
use tracing::info;

use super::fault::start_of;
use super::{App, Fault, Lane, PATIENCE};
use crate::db::{Database, Lost};
use crate::limits::{BODY, FILES, NAME_BYTES, WAITING_SUBMISSIONS};
use crate::secret::hash;
use crate::store::{Arrival, Caller, Receipt, Sources, packed};

const MOST_IN_A_COMMIT: usize = 64;

pub(super) struct Offer {
    pub(super) problem: String,
    pub(super) hand_in: HandIn,
    pub(super) key: Option<String>,
}

/// A thread that stores all that has arrived in one commit, so that a rush waits for the disk only once.
pub(super) struct Intake(mpsc::Sender<(Arrival, oneshot::Sender<Result<Receipt, Lost>>)>);

impl Intake {
    pub(super) fn start(database: Database, rate: NonZeroU32) -> Self {
        let (sender, waiting) = mpsc::channel::<(_, oneshot::Sender<_>)>();
        std::thread::spawn(move || {
            for first in &waiting {
                let batch =
                    std::iter::once(first).chain(waiting.try_iter()).filter(|(_, reply)| !reply.is_closed());
                let (arrivals, replies): (Vec<_>, Vec<_>) = batch.take(MOST_IN_A_COMMIT).unzip();
                let receipts = database.take_in(&arrivals, rate.get());
                for (place, reply) in replies.into_iter().enumerate() {
                    let _ =
                        reply.send(receipts.as_ref().map(|receipts| receipts[place]).map_err(Lost::clone));
                }
            }
        });
        Self(sender)
    }

    async fn store(&self, arrival: Arrival) -> Result<Receipt, Lost> {
        let (reply, receipt) = oneshot::channel();
        let _ = self.0.send((arrival, reply));
        let receipt = tokio::time::timeout(PATIENCE, receipt).await.ok().and_then(Result::ok);
        receipt.unwrap_or_else(|| Err(Lost("it is too slow".to_owned())))
    }
}

/// The submission's id once it is on disk, and whether it is new.
pub(super) async fn submit(
    app: &Arc<App>,
    caller: &Caller,
    offer: impl FnOnce(&App) -> Result<Offer, Fault> + Send + 'static,
) -> Result<(i64, bool), Fault> {
    let arrival = app.work(caller, Lane::Quick, |app, caller| admit(app, caller, offer(app)?)).await?;
    let problem = arrival.problem.clone();
    match app.intake.store(arrival).await? {
        Receipt::Stored(id) => {
            info!(submission = id, user = caller.name, problem, "submitted");
            Ok((id, true))
        }
        Receipt::Repeated(id) => Ok((id, false)),
        Receipt::KeyTaken => Err(Fault::new(
            StatusCode::CONFLICT,
            "key_taken",
            "this idempotency key was used for another submission",
        )),
        Receipt::TooFast(milliseconds) => {
            let seconds = (milliseconds as u64).div_ceil(1000);
            let rate = app.service.rate;
            Err(Fault::too_many(
                format!("past the rate limit of {rate} submissions a minute; try again in {seconds} s"),
                seconds,
            ))
        }
        Receipt::TooManyWaiting => Err(Fault::too_many(
            format!("you have reached the limit of {WAITING_SUBMISSIONS} submissions in the queue"),
            10,
        )),
    }
}

fn admit(app: &App, caller: &Caller, Offer { problem, mut hand_in, key }: Offer) -> Result<Arrival, Fault> {
    let ready = app.problem(&problem)?;
    let is_plain = |key: &str| (1..=NAME_BYTES).contains(&key.len()) && !key.contains(char::is_control);
    if !key.as_deref().is_none_or(is_plain) {
        return Err(Fault::malformed(format!(
            "an idempotency key must be a line within the limit of {NAME_BYTES} bytes"
        )));
    }
    check_size(&hand_in)?;
    check_names(&hand_in)?;
    // They are only told of in the report, which names the first few.
    hand_in.left_out = hand_in.left_out.iter().take(FILES).map(|name| start_of(name)).collect();
    let language = ready.station.admit(&hand_in)?;
    let sources = Sources::from(hand_in);
    let digest = hash(serde_json::to_vec(&(&problem, &sources)).map_err(Fault::internal)?);
    Ok(Arrival { caller: caller.clone(), problem, language, key, digest, sources: packed(&sources) })
}

pub(super) fn check_size(hand_in: &HandIn) -> Result<(), Fault> {
    if hand_in.contents().count() > FILES {
        Err(Fault::too_large(format!("the submission has more than the limit of {FILES} files")))
    } else if hand_in.contents().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > BODY.as_u64() {
        Err(Fault::too_large(format!("its sources are larger than the limit of {}", show_size(BODY))))
    } else {
        Ok(())
    }
}

fn check_names(hand_in @ HandIn { language, entry, .. }: &HandIn) -> Result<(), Fault> {
    if hand_in.contents().next().is_none() {
        return Err(Fault::malformed("the submission has no files"));
    } else if [language, entry].into_iter().flatten().any(|name| name.len() > NAME_BYTES) {
        return Err(Fault::malformed(format!(
            "`language` or `entry` is longer than the limit of {NAME_BYTES} bytes"
        )));
    }
    let mut seen = BTreeSet::new();
    for (name, _) in hand_in.contents() {
        let mut parts = name.trim_start_matches("./").split('/');
        let cause = match () {
            () if name.len() > NAME_BYTES => format!("is longer than the limit of {NAME_BYTES} bytes"),
            () if name.contains(|character: char| character.is_control() || "\\\"".contains(character)) => {
                "must have no control character, backslash or quotation mark".to_owned()
            }
            () if parts.any(|part| ["", ".", ".."].contains(&part)) => {
                "must be a path inside the submission, like src/main.c".to_owned()
            }
            () if !seen.insert(name.trim_start_matches("./")) => "is used twice".to_owned(),
            () => continue,
        };
        return Err(Fault::malformed(format!("the file name {:?} {cause}", start_of(name))));
    }
    Ok(())
}
