//! What a validator has said, and the decision that follows from it.

use crate::plugin::Validation;
use crate::problem::Scale;
use crate::text::shorten;

const EXPLANATION_BYTES: usize = 4096;
const MESSAGE_CHARACTERS: usize = 300;

/// What the checks make of one run.
pub(crate) enum Decision {
    /// The program crashed or passed a limit, so the way in which it ended gives the verdict.
    RunFailed,
    Final(Validation),
    /// The submission is to be run again, on this input.
    NextPass(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Feedback {
    pub(super) accepted: bool,
    pub(super) for_staff: String,
    pub(super) for_student: String,
    pub(super) score: Option<String>,
    pub(super) share: Option<String>,
}

/// The start and the end of what a validator has written.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    shorten(bytes.trim_ascii(), EXPLANATION_BYTES, EXPLANATION_BYTES)
}

impl Decision {
    pub(super) fn accepts(&self) -> bool {
        matches!(self, Self::Final(Validation { accepted: true, .. }))
    }
}

impl Feedback {
    /// An error is the end of a sentence that starts with the validator's name.
    pub(super) fn validation(self, scale: Scale, hides_staff_text: bool) -> Result<Validation, String> {
        let (score, share) =
            if self.accepted || scale != Scale::Free { self.score(scale)? } else { (0.0, None) };
        let usual = if self.accepted { "the validator accepts it" } else { "the validator rejects it" };
        let whole = format!("{}\n{}", self.for_student, self.for_staff);
        // A validator that keeps a log ends it with its conclusion.
        let last_line = |text: &str| match text.trim().lines().next_back() {
            Some(line) => line.trim().chars().take(MESSAGE_CHARACTERS).collect(),
            None => usual.to_owned(),
        };
        let message: String = last_line(&whole);
        Ok(Validation {
            accepted: self.accepted,
            score,
            share,
            explanation: Some(whole.trim().to_owned()).filter(|whole| !whole.is_empty() && *whole != message),
            for_student: (hides_staff_text && !self.for_staff.is_empty())
                .then(|| last_line(&self.for_student)),
            message,
            ..Validation::default()
        })
    }

    /// Gives the score, and the share of the test's points.
    fn score(&self, scale: Scale) -> Result<(f64, Option<f64>), String> {
        let number = |text: &Option<String>, what: &str, (low, high): (f64, f64)| {
            let Some(text) = text else { return Ok(None) };
            match text.parse::<f64>().ok().filter(|number| number.is_finite()) {
                Some(number) if (low..=high + 1e-9).contains(&number) => Ok(Some(number.min(high))),
                Some(number) => Err(format!("gave the {what} {number}, which is not from {low} to {high}")),
                None => Err(format!("gave the {what} {text:?}, which is not a number")),
            }
        };
        let bounds = match scale {
            Scale::From(low) => (low, f64::INFINITY),
            Scale::UpTo(high) => (0.0, high),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        };
        let score = number(&self.score, "score", bounds)?;
        let share = number(&self.share, "multiplier", (0.0, 1.0))?;
        match (scale, score, share) {
            (_, None, None) if !self.accepted => Ok((0.0, None)),
            _ if !self.accepted => Err("rejected the output, yet gave it a score".into()),
            (_, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
            (Scale::From(_), None, _) => Err("gave no score (score.txt), which this test must have".into()),
            (Scale::UpTo(most), Some(score), _) => Ok((score, (most > 0.0).then_some(score / most))),
            (Scale::UpTo(most), None, share) => Ok((most * share.unwrap_or(1.0), share)),
            (_, None, None) => Ok((1.0, None)),
            (Scale::Nothing, ..) => Err("gave a score to a test that is only passed or failed".into()),
            (Scale::Share, Some(_), _) => {
                let advice = "write score_multiplier.txt, or give the groups a `max_score`";
                Err(format!("wrote score.txt, which drafts of the format read in two ways: {advice}"))
            }
            (_, score, share) => Ok((score.or(share).unwrap_or(1.0), share)),
        }
    }
}
