//! Runs a problem's grader, which combines the results of a group's parts.

use judge_sandbox::Ending;

use crate::build::BuiltProgram;
use crate::error::{Error, Result};
use crate::results::Verdict::{self, Accepted, RunTimeError, TimeLimit, WrongAnswer};
use crate::scoring::Grade;
use crate::text;

const CODES: [(&str, Verdict); 4] =
    [("AC", Accepted), ("WA", WrongAnswer), ("TLE", TimeLimit), ("RTE", RunTimeError)];

/// The grader reads a verdict and a score for each part, and prints those of the group.
pub(crate) fn run_grader(grader: &BuiltProgram, arguments: &[String], parts: &[Grade]) -> Result<Grade> {
    let line = |part: &Grade| {
        let code = CODES.iter().find(|(_, verdict)| *verdict == part.verdict).map_or("RTE", |(code, _)| code);
        format!("{code} {}\n", part.score)
    };
    let outcome = grader.run(arguments, None, parts.iter().map(line).collect::<String>().as_bytes())?;
    let printed = text::shorten(outcome.stdout.trim_ascii(), 200, 0);
    let grade = printed.split_once(char::is_whitespace).and_then(|(given, score)| {
        let (_, verdict) = CODES.into_iter().find(|(code, _)| *code == given)?;
        Some(Grade { verdict, score: score.trim().parse().ok().filter(|score: &f64| score.is_finite())? })
    });
    let cause = match (outcome.ending, grade) {
        (Ending::Exited(0), Some(grade)) => return Ok(grade),
        (Ending::Exited(0), None) => {
            format!("{} printed {printed:?}, not a verdict and a score", grader.program.title())
        }
        _ => grader.failure(&outcome),
    };
    Err(Error::Failed(grader.with_stderr(cause, &outcome)))
}
