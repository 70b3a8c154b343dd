//! What the judge and a driver tell each other.
//!
//! A driver's standard input has a line `TOKEN<TAB>ID` for each case to run. It reads them all, and replaces its
//! standard input by an empty one, before any code of the student's is loaded. It then appends lines to the file that
//! `JUDGE_REPORT` names, and flushes each. A line is one of these words, and then a tab and its text if it has any:
//!
//! | word | text | meaning |
//! |---|---|---|
//! | `broken` | any token, a tab and the cause | The framework cannot work on this machine. |
//! | `load` | the start of some ids | The code that these cases share is being loaded. |
//! | `start` | an id | The case begins, with its set-up. |
//! | `message` | a line | This is why the case fails. |
//! | `detail` | a line, repeated | These lines say more. |
//! | `output` | a line, repeated | The case has printed this. |
//! | `time` | seconds | The case has taken this long. |
//! | `pass` | the case's token, and perhaps a tab and its share from 0 to 1 | The case has passed. |
//! | `fail` | | An assertion has failed. |
//! | `error` | | An exception was not caught. |
//! | `uncompiled` | | The student's code has a syntax error. |
//!
//! A token is random, and is written only once its case has passed. So nothing that a submission prints, or reads
//! from the report and writes to it, can pass a test.

use std::collections::HashMap;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::problem::Case;

pub(crate) const REPORT_VARIABLE: &str = "JUDGE_REPORT";
/// This much is kept of each text about a case.
const TEXT_BYTES: usize = 4096;
const MESSAGE_CHARACTERS: usize = 300;

/// The cases that one process of a driver is to run.
pub(crate) struct Request<'c> {
    cases: &'c [&'c Case],
    tokens: Vec<String>,
}

/// What a driver has said of one case.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Report {
    /// This is `None` if the case has not ended.
    pub(crate) conclusion: Option<Conclusion>,
    pub(crate) message: String,
    pub(crate) details: String,
    pub(crate) output: String,
    pub(crate) time: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Conclusion {
    /// It has the case's share of the points, if that is not all.
    Passed(Option<f64>),
    Failed,
    Error,
    Uncompiled,
}

/// How far a driver has come. Cases are given by their places in the request.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub(crate) ended: Vec<(usize, Report)>,
    /// The cases that were being loaded or run when the report ended.
    pub(crate) current: Vec<usize>,
    /// What has been said of those.
    pub(crate) unended: Report,
}

impl<'c> Request<'c> {
    pub(crate) fn new(cases: &'c [&'c Case]) -> Result<Self> {
        let token = |_| {
            let mut bytes = [0; 16];
            rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())
                .map_err(|error| Error::Failed(format!("there are no random numbers: {error}")))?;
            Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        Ok(Self { cases, tokens: cases.iter().map(token).collect::<Result<_>>()? })
    }

    /// The driver's standard input.
    pub(crate) fn input(&self) -> String {
        self.tokens.iter().zip(self.cases).map(|(token, case)| format!("{token}\t{}\n", case.id)).collect()
    }

    /// Reads a driver's report. Only the first conclusion of a case counts, and lines that make no sense are passed over.
    pub(crate) fn progress(&self, report: &str) -> Result<Progress> {
        let mut open: HashMap<&str, usize> =
            self.cases.iter().map(|case| case.id.as_str()).zip(0..).collect();
        let mut ended = Vec::new();
        let mut loading = None;
        let mut running = None;
        let mut said = Report::default();
        for line in report.lines() {
            let (word, text) = line.split_once('\t').unwrap_or((line, ""));
            let (token, rest) = text.split_once('\t').unwrap_or((text, ""));
            match word {
                "broken" if self.tokens.iter().any(|known| known == token) => {
                    return Err(Error::Toolchain(rest.to_owned()));
                }
                "load" | "start" => {
                    loading = (word == "load").then_some(text);
                    running = open.get(text).copied().filter(|_| word == "start");
                    said = Report::default();
                }
                "message" if said.message.is_empty() => {
                    said.message = text.chars().take(MESSAGE_CHARACTERS).collect()
                }
                "detail" => add_line(&mut said.details, text),
                "output" => add_line(&mut said.output, text),
                "time" => said.time = seconds(text).unwrap_or_default(),
                "pass" if running.is_some_and(|index| self.tokens[index] == token) => {
                    let share = rest.parse().ok().filter(|share| (0.0..1.0).contains(share));
                    said.conclusion = Some(Conclusion::Passed(share));
                }
                "fail" => said.conclusion = Some(Conclusion::Failed),
                "error" => said.conclusion = Some(Conclusion::Error),
                "uncompiled" => said.conclusion = Some(Conclusion::Uncompiled),
                _ => {}
            }
            if let Some(index) = running.take_if(|_| said.conclusion.is_some()) {
                open.remove(self.cases[index].id.as_str());
                ended.push((index, std::mem::take(&mut said)));
            }
        }
        let is_loading = |id: &str| loading.is_some_and(|start| id.starts_with(start));
        let loaded = open.into_iter().filter(|(id, _)| is_loading(id)).map(|(_, index)| index);
        Ok(Progress { ended, current: loaded.chain(running).collect(), unended: said })
    }
}

fn add_line(text: &mut String, line: &str) {
    let room = TEXT_BYTES.saturating_sub(text.len());
    if room > 0 {
        text.extend(line.chars().take(room));
        text.push_str(if text.len() + 1 >= TEXT_BYTES { "\n[... shortened ...]\n" } else { "\n" });
    }
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cases_own_token_passes_it_and_only_its_first_conclusion_counts() {
        let cases = ["a::x", "a::y", "b::z", "b::w"].map(|id| Case { id: id.to_owned(), ..Case::default() });
        let cases = Vec::from_iter(&cases);
        let request = Request::new(&cases).unwrap();
        let [x, y, ..] = &request.tokens[..] else { unreachable!() };
        let report = format!(
            "start\ta::x\npass\t{x}\t0.5\nstart\ta::y\npass\t{x}\npass\nbroken\tguess\tno\nmessage\t1 != 2\nfail\n\
             start\ta::y\npass\t{y}\nnonsense\nload\tb::\n"
        );
        let mut progress = request.progress(&report).unwrap();
        let ended =
            Vec::from_iter(progress.ended.iter().map(|(index, said)| (*index, said.conclusion.unwrap())));
        assert_eq!(ended, [(0, Conclusion::Passed(Some(0.5))), (1, Conclusion::Failed)]);
        assert_eq!(progress.ended[1].1.message, "1 != 2");
        progress.current.sort();
        assert_eq!(progress.current, [2, 3]);
        assert!(request.progress(&format!("broken\t{y}\tno pytest")).is_err());
    }
}
