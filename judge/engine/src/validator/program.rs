//! One validator or interactor on one test: what it is given, and what its exit status and files mean.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use judge_sandbox::{Ending, Outcome, Sandbox};
use regex_lite::Regex;

use crate::build::{BuiltProgram, Command, Exchange, Executable};
use crate::error::Error;
use crate::plugin::Validation;
use crate::problem::{Kind, Problem, Protocol, Role, Scale};
use crate::run::TestData;
use crate::text::{self, DATA_LIMIT, shorten};

const MESSAGE_CHARACTERS: usize = 300;
const EXPLANATION_BYTES: usize = 4096;
const NEXT_PASS: &str = "nextpass.in";
const OUTPUT: &str = "output";

/// Its folder of feedback lasts through the passes of a test.
pub(crate) struct ValidatorRun<'t> {
    tool: &'t BuiltProgram,
    /// Only `drop` takes it.
    exchange: Option<Exchange>,
    /// Where that goes afterwards.
    unused: &'t Mutex<Vec<Exchange>>,
    problem: &'t Problem,
}

pub(crate) enum Ruling {
    Final(Validation),
    /// Run the submission again, on this input.
    Again(Vec<u8>),
}

/// What a validator has said.
#[derive(Default)]
struct Feedback {
    accepted: bool,
    for_staff: String,
    for_student: String,
    score: Option<String>,
    share: Option<String>,
}

impl<'t> ValidatorRun<'t> {
    /// With a `submission`, it starts among that one's files.
    pub(crate) fn new(
        tool: &'t BuiltProgram,
        problem: &'t Problem,
        submission: Option<&'t Executable>,
    ) -> Result<Self, Error> {
        let unused = submission.map_or(&tool.exchanges, |submission| &submission.exchanges);
        let exchange = unused.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let exchange = exchange.map_or_else(|| tool.executable.exchange(submission), Ok)?;
        Ok(Self { tool, exchange: Some(exchange), unused, problem })
    }

    pub(crate) fn tool(&self) -> &'t BuiltProgram {
        self.tool
    }

    pub(crate) fn sandbox(&self) -> &Sandbox<'static> {
        &self.exchange().sandbox
    }

    /// The exit statuses that accept.
    pub(crate) fn assent(&self) -> &'static [i32] {
        if self.tool.helper.protocol == Protocol::Icpc { &[42] } else { &[0, 7] }
    }

    /// Writes its files, and gives its command.
    pub(crate) fn stage(&self, sample: TestData, output: &[u8]) -> Result<Command<'t>, Error> {
        let exchange = self.exchange();
        let helper = &self.tool.helper;
        let give = |name: &str, bytes: &[u8]| {
            let path = exchange.given().join(name);
            fs::write(&path, bytes).map(|()| path).map_err(Error::temporary)
        };
        let input = give("input", sample.input)?;
        let answer = give("answer", sample.answer.unwrap_or_default())?;
        let files = match (helper.protocol, helper.role) {
            (Protocol::Icpc, _) => [input, answer, exchange.open().join("")],
            (Protocol::Testlib, Role::Interactor) => [input, exchange.open().join(OUTPUT), answer],
            (Protocol::Testlib, _) => [input, give(OUTPUT, output)?, answer],
        };
        let words =
            helper.arguments.iter().chain(sample.case.validator_arguments.of(&helper.sources.location));
        self.tool.executable.command(files.map(OsString::from).into_iter().chain(words.map(Into::into)), None)
    }

    /// Runs it on an output that is complete.
    pub(crate) fn hear(&self, sample: TestData, output: &[u8]) -> Result<Ruling, Error> {
        let stage = self.stage(sample, output)?;
        self.ruling(&self.sandbox().run(&stage.job(output, self.tool.helper.limits))?, sample.case.scale)
    }

    /// What an interactor in testlib's style has left for the validator.
    pub(crate) fn output(&self) -> Result<Vec<u8>, Error> {
        Ok(self.file(OUTPUT)?.unwrap_or_default())
    }

    pub(crate) fn ruling(&self, outcome: &Outcome, scale: Scale) -> Result<Ruling, Error> {
        let fault = |cause: &str| Error::Failed(format!("{} {cause}", self.tool.helper.title()));
        let feedback = match self.tool.helper.protocol {
            Protocol::Icpc => self.icpc(outcome)?,
            Protocol::Testlib => self.testlib(outcome)?,
        };
        match self.file(NEXT_PASS)? {
            Some(_) if !feedback.accepted => Err(fault("rejected the output, yet asked for another pass")),
            Some(next) => {
                fs::remove_file(self.exchange().open().join(NEXT_PASS)).map_err(Error::temporary)?;
                Ok(Ruling::Again(next))
            }
            None => {
                let is_discreet = self.problem.kind == Kind::Package;
                feedback.validation(scale, is_discreet).map(Ruling::Final).map_err(|cause| fault(&cause))
            }
        }
    }

    fn icpc(&self, outcome: &Outcome) -> Result<Feedback, Error> {
        let accepted = match outcome.ending {
            Ending::Exited(42) => true,
            Ending::Exited(43) => false,
            Ending::Exited(_) => return Err(self.breakdown(outcome, "; 42 accepts and 43 rejects")),
            _ => return Err(self.breakdown(outcome, "")),
        };
        let text = |name: &str| Ok::<_, Error>(self.file(name)?.map(|bytes| excerpt(&bytes)));
        let for_staff = text("judgemessage.txt")?;
        let for_student = text("teammessage.txt")?.unwrap_or_default();
        let remarks = || if for_student.is_empty() { excerpt(&outcome.stderr) } else { String::new() };
        let for_staff = for_staff.filter(|text| !text.is_empty()).unwrap_or_else(remarks);
        let mut scores = [text("score.txt")?, text("score_multiplier.txt")?];
        // The format forbids a score for a rejected output, but a score of 0 can only mean what the rejection does.
        for score in &mut scores {
            if !accepted && score.take_if(|text| text.parse() == Ok(0.0)).is_some() {
                self.tool.has_scored_rejection.store(true, Ordering::Relaxed);
            }
        }
        let [score, share] = scores;
        Ok(Feedback { accepted, for_staff, for_student, score, share })
    }

    fn testlib(&self, outcome: &Outcome) -> Result<Feedback, Error> {
        // Python, Java and Node exit with 1 when they crash, as a checker does when it rejects.
        let crash =
            regex!(r#"(?m)^(?:Traceback \(most recent call last\)|Exception in thread "|Node\.js v\d)"#);
        let words = excerpt(if outcome.stderr.is_empty() { &outcome.stdout } else { &outcome.stderr });
        // Its verdict follows whatever it has logged, which may lack a line end.
        let last = |pattern: &Regex| pattern.captures_iter(&words).last().map(|found| found[1].to_owned());
        let points = last(regex!(r"(?m)^points (\S+)")).or_else(|| last(regex!(r"points (-?[\d.]+)")));
        let is_worthless = |points: &str| points.parse() == Ok(0.0) && !self.problem.minimizes;
        let printed = excerpt(&outcome.stdout);
        let (accepted, score) = match (outcome.ending, points) {
            _ if regex!("(?m)^partially correct").is_match(&words) => {
                return Err(self.breakdown(outcome, "; `_pc` is not supported, so use `quitp`"));
            }
            (Ending::Exited(0), _)
                if regex!(r"(?i)\A(?:0(?:\.\d*)?|wa|wrong.*|incorrect.*)(?:\n|\z)").is_match(&printed) =>
            {
                let cause = format!(
                    ", which accepts, yet printed {printed:?}; only testlib's exit statuses are understood"
                );
                return Err(self.breakdown(outcome, &cause));
            }
            (Ending::Exited(0), _) => (true, None),
            (Ending::Exited(7), Some(points)) if is_worthless(&points) => (false, None),
            (Ending::Exited(7), Some(points)) => (true, Some(points)),
            (Ending::Exited(1 | 2 | 4 | 8), _) if !crash.is_match(&words) => (false, None),
            _ => return Err(self.breakdown(outcome, "")),
        };
        let for_staff = words.trim_start_matches("ok ").trim_start_matches("wrong answer ").to_owned();
        Ok(Feedback { accepted, for_staff, score, ..Feedback::default() })
    }

    fn breakdown(&self, outcome: &Outcome, advice: &str) -> Error {
        Error::Failed(self.tool.with_last_words(self.tool.breakdown(outcome) + advice, outcome))
    }

    /// A file that it has written. No link is followed, and nothing special is waited for.
    fn file(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let read = || {
            let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
            let file =
                File::options().read(true).custom_flags(flags).open(self.exchange().open().join(name))?;
            text::read_up_to(file, 0, DATA_LIMIT)?.ok_or(io::Error::from(io::ErrorKind::FileTooLarge))
        };
        match read() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => {
                Err(Error::Failed(format!("cannot read {name} of {}: {error}", self.tool.helper.title())))
            }
            Ok(bytes) => Ok(Some(bytes)),
        }
    }

    fn exchange(&self) -> &Exchange {
        self.exchange.as_ref().expect("it is there until the end")
    }
}

impl Drop for ValidatorRun<'_> {
    fn drop(&mut self) {
        let clear = |exchange: &Exchange| {
            fs::read_dir(exchange.open())?.try_for_each(|entry| fs::remove_file(entry?.path()))
        };
        let cleared = self.exchange.take().filter(|exchange| clear(exchange).is_ok());
        self.unused.lock().unwrap_or_else(PoisonError::into_inner).extend(cleared);
    }
}

impl Feedback {
    /// The error completes a sentence about the validator.
    fn validation(self, scale: Scale, is_discreet: bool) -> Result<Validation, String> {
        let (score, share) =
            if self.accepted || scale != Scale::Free { self.score(scale)? } else { (0.0, None) };
        let usual = if self.accepted { "the validator accepts it" } else { "the validator rejects it" };
        let whole = format!("{}\n{}", self.for_student, self.for_staff);
        // A validator that keeps a log ends it with its conclusion.
        let gist = |text: &str| match text.trim().lines().next_back() {
            Some(line) => line.trim().chars().take(MESSAGE_CHARACTERS).collect(),
            None => usual.to_owned(),
        };
        let message: String = gist(&whole);
        Ok(Validation {
            accepted: self.accepted,
            score,
            share,
            explanation: Some(whole.trim().to_owned()).filter(|whole| !whole.is_empty() && *whole != message),
            for_student: (is_discreet && !self.for_staff.is_empty()).then(|| gist(&self.for_student)),
            message,
            ..Validation::default()
        })
    }

    /// The score, and the share of the test's points.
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
                Err("wrote score.txt, which drafts of the format read in two ways: write \
                                               score_multiplier.txt, or give the groups a `max_score`"
                    .into())
            }
            (_, score, share) => Ok((score.or(share).unwrap_or(1.0), share)),
        }
    }
}

fn excerpt(bytes: &[u8]) -> String {
    shorten(bytes.trim_ascii(), EXPLANATION_BYTES, EXPLANATION_BYTES)
}
