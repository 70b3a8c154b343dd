//! Runs a submission together with the problem's interactor.

use judge_sandbox::{Ending, Interaction, InteractionEnd, Limit, Limits, Outcome};

use super::feedback::Decision;
use super::program::ValidatorRun;
use crate::build::Command;
use crate::error::Result;
use crate::plugin::Validation;
use crate::problem::TestData;
use crate::text;

const ENDED_EARLY: &str =
    "The interactor ended the dialogue there, so an error at the end of the input is not the cause.";

/// Gives the submission's outcome and the interactor's decision. If both the submission fails and the interactor
/// rejects, whichever came first decides. It gives `None` if the test must be repeated with a fresh start.
pub(crate) fn interact(
    interactor: &ValidatorRun,
    submission: &Command,
    limits: Limits,
    data: TestData,
) -> Result<Option<(Outcome, Decision, InteractionEnd)>> {
    let answer = data.answer.map(text::cleaned);
    let command = interactor.command(TestData { answer: answer.as_deref(), ..data }, &[])?;
    let mut own_limits = interactor.limits();
    own_limits.wall += limits.wall;
    let own_job = command.fast_start().warmed(command.job(&[], own_limits));
    let job = submission.fast_start().warmed(submission.job(&[], limits));
    let Interaction { interactor: own, submission: mut outcome, end, .. } = interactor.sandbox().interact(
        &own_job,
        submission.sandbox(),
        &job,
        interactor.accepting_statuses(),
    )?;
    command.fast_start().note(&own);
    if submission.fast_start().needs_fresh_start(&job, &outcome) {
        return Ok(None);
    }
    if end == InteractionEnd::Backlog {
        return Ok(Some((outcome, Decision::RunFailed, end)));
    }
    let mut decision = interactor.decision(&own, data.settings.scale)?;
    // Each side is within its own time, but they have been taking turns for far too long.
    if outcome.ending == Ending::Exceeded(Limit::Waiting) && outcome.cpu + own.cpu > limits.wall {
        outcome.ending = Ending::Exceeded(Limit::Wall);
    }
    if let Decision::Final(rejection @ Validation { accepted: false, .. }) = &mut decision
        && end == InteractionEnd::InteractorFirst
    {
        if !outcome.stderr.is_empty() {
            let said = rejection.explanation.take().map_or(String::new(), |said| said + "\n");
            rejection.explanation = Some(said + ENDED_EARLY);
        }
    } else if outcome.ending != Ending::Exited(0) {
        decision = Decision::RunFailed;
    }
    outcome.stdout = interactor.output()?;
    Ok(Some((outcome, decision, end)))
}
