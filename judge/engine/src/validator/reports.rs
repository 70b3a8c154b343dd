//! Reads what a checker or a manager of another judge has decided.

use judge_sandbox::{Ending, Outcome};

use super::feedback::{Feedback, excerpt};
use crate::problem::Report;

/// What a program has left.
pub(super) struct Left<'a> {
    pub(super) outcome: &'a Outcome,
    /// The contents of the files `{score}` and `{message}`.
    pub(super) score_file: String,
    pub(super) message_file: String,
}

/// The error is advice to put after the words that say how the program ended.
pub(super) fn read(report: Report, left: &Left) -> Result<Feedback, String> {
    let Ending::Exited(status) = left.outcome.ending else { return Err(String::new()) };
    let stdout = excerpt(&left.outcome.stdout);
    let stderr = excerpt(&left.outcome.stderr);
    let both = || format!("{stderr}\n{stdout}").trim().to_owned();
    let number = |text: &str| {
        let first = text.split_whitespace().next().unwrap_or_default();
        first.parse::<f64>().map_err(|_| format!(", and gave {first:?} where a score was expected"))
    };
    match (report, status) {
        (Report::Output, 0) => Ok(with_share(1.0, String::new())),
        (Report::Cms, 0) => Ok(with_share(number(&stdout)?, cms_message(&stderr))),
        (Report::Percent, 0) => Ok(with_share(number(&stdout)? / 100.0, stderr)),
        (Report::ScoreFile, 0) => {
            let points = number(&left.score_file)?;
            let score = (points > 0.0).then(|| points.to_string());
            Ok(Feedback {
                accepted: score.is_some(),
                score,
                for_staff: left.message_file.clone(),
                ..Feedback::default()
            })
        }
        (Report::Status | Report::ZeroOrOne | Report::Coci, 0) => Ok(with_share(1.0, both())),
        (Report::Status, _) | (Report::ZeroOrOne, 1) | (Report::Coci, 1 | 2) => Ok(with_share(0.0, both())),
        (Report::Coci, 7) => {
            let parts = regex!(r"(?m)^partial (\d+)/(\d+)$").captures(&stderr);
            let parts = parts.ok_or(", without a line such as `partial 1/2`")?;
            Ok(with_share(number(&parts[1])? / number(&parts[2])?, stdout))
        }
        (Report::Hydro, _) if stderr.starts_with("FAIL") || (status != 0 && stderr.is_empty()) => {
            Err(String::new())
        }
        (Report::Hydro, _) => {
            let share = match regex!(r"\A(?:points |partially correct \()([\d.]+)").captures(&stderr) {
                Some(found) => number(&found[1]).map(|part| if part > 1.0 { part / 100.0 } else { part })?,
                None => f64::from(stderr == "ok" || stderr.starts_with("ok ")),
            };
            Ok(with_share(share, stderr))
        }
        _ => Err(String::new()),
    }
}

/// A share of 0 rejects the output.
fn with_share(share: f64, for_staff: String) -> Feedback {
    let is_part = share != 0.0 && share != 1.0;
    Feedback {
        accepted: share != 0.0,
        share: is_part.then(|| share.to_string()),
        for_staff,
        ..Feedback::default()
    }
}

/// Puts the message on one line, and spells out the three that CMS translates.
fn cms_message(stderr: &str) -> String {
    let lines = stderr.lines().map(|line| match line.trim() {
        "translate:success" => "Output is correct",
        "translate:partial" => "Output is partially correct",
        "translate:wrong" => "Output is not correct",
        line => line,
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(": ")
}
