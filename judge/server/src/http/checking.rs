//! Checks one output, for the API or for a page.

use std::sync::Arc;

use judge_engine::{Check, Document, Error};

use super::{App, Fault, Lane};
use crate::store::Caller;

pub(super) struct Texts {
    pub(super) input: Vec<u8>,
    pub(super) output: Vec<u8>,
    pub(super) answer: Option<Vec<u8>>,
}

pub(super) async fn check(
    app: &Arc<App>,
    caller: &Caller,
    problem: &str,
    texts: impl FnOnce() -> Result<Texts, Fault> + Send + 'static,
) -> Result<Check, Fault> {
    let ready = app.problem(problem)?;
    let lane = if ready.station.problem().has_programs() { Lane::Confined } else { Lane::Quick };
    app.work(caller, lane, move |_, caller| {
        let Texts { input, output, answer } = texts()?;
        let read = |name: &str, bytes: Vec<u8>| Document::read(name, &bytes[..]);
        let input = read("the input", input)?;
        let output = read("the output", output)?;
        let answer = answer.map(|answer| read("the answer", answer)).transpose()?;
        let check = ready.station.check(&input, &output, answer.as_ref(), !caller.is_teacher());
        if ready.is_broken() {
            return Err(Fault::unavailable("the problem is being opened anew; try again"));
        } else if check.as_ref().map_or_else(
            |error| !error.is_callers_mistake(),
            |check| check.verdict == judge_engine::Verdict::JudgeError,
        ) {
            ready.examine();
        }
        check.map_err(|error| match error {
            // It has been made fit for this caller.
            Error::Failed(cause) => Fault { message: cause.clone(), ..Fault::internal(cause) },
            other => other.into(),
        })
    })
    .await
}
