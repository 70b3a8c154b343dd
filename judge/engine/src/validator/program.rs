//! One validator or interactor on one test: what it is given, and what its exit status and files mean.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use judge_sandbox::{Ending, Limits, Outcome, Sandbox};
use regex_lite::Regex;

use super::cache::ValidationCache;
use super::feedback::{Decision, Feedback, excerpt};
use super::reports::{self, Left};
use crate::build::{BuiltProgram, Command, Exchange, Executable, Programs};
use crate::error::{Error, Result};
use crate::problem::{Problem, ProgramId, Protocol, Report, Role, Scale, TestData};
use crate::text::{self, DATA_LIMIT};

const SCORE: &str = "score";
const MESSAGE: &str = "message";
const NEXT_PASS: &str = "nextpass.in";
const OUTPUT: &str = "output";

pub(crate) struct ValidatorRun<'a> {
    id: ProgramId,
    built: &'a BuiltProgram<'a>,
    problem: &'a Problem,
    validation_cache: &'a ValidationCache,
    /// This holds its folder of feedback. Only `drop` takes it, to put it back into the `pool`.
    exchange: Option<Exchange>,
    pool: &'a Mutex<Vec<Exchange>>,
}

impl<'a> ValidatorRun<'a> {
    /// If a `submission` is given, the validator starts in a copy of its files.
    pub(super) fn new(
        programs: &'a Programs,
        id: ProgramId,
        validation_cache: &'a ValidationCache,
        submission: Option<&'a Executable>,
    ) -> Result<Self> {
        let built = programs.get(id)?;
        let pool = &submission.unwrap_or(&built.executable).exchanges;
        let unused = pool.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let exchange = unused.map_or_else(|| built.executable.exchange(submission), Ok)?;
        Ok(Self { id, built, problem: programs.problem, validation_cache, exchange: Some(exchange), pool })
    }

    pub(super) fn limits(&self) -> Limits {
        self.built.program.limits
    }

    pub(super) fn sandbox(&self) -> &Sandbox<'static> {
        &self.exchange().sandbox
    }

    /// The folder that it can write to.
    pub(super) fn folder(&self) -> PathBuf {
        self.exchange().open()
    }

    pub(super) fn accepting_statuses(&self) -> &'static [i32] {
        if self.built.program.protocol == Protocol::Icpc { &[42] } else { &[0, 7] }
    }

    /// Writes the files that the protocol gives the program, and returns its command.
    pub(super) fn command(&self, data: TestData, output: &[u8]) -> Result<Command<'a>> {
        let exchange = self.exchange();
        let program = self.built.program;
        let give = |name: &str, bytes: &[u8]| {
            let path = exchange.given().join(name);
            fs::write(&path, bytes).map(|()| path).map_err(Error::temporary)
        };
        let input = give("input", data.input)?;
        let answer = give("answer", data.answer.unwrap_or_default())?;
        let output = || match program.role {
            Role::Interactor => Ok(self.folder().join(OUTPUT)),
            _ => give(OUTPUT, output),
        };
        let files = match program.protocol {
            Protocol::Icpc => [input, answer, self.folder().join("")],
            Protocol::Testlib => [input, output()?, answer],
            Protocol::Templated(_) => return self.templated_command([input, output()?, answer], data),
        };
        let words =
            program.arguments.iter().chain(data.settings.validator_arguments.of(&program.sources.location));
        Ok(self.built.executable.command(files, None)?.with_arguments(words))
    }

    /// Fills the paths into the program's own arguments. It starts in its folder, where it finds the files too.
    fn templated_command(
        &self,
        [input, output, answer]: [PathBuf; 3],
        data: TestData,
    ) -> Result<Command<'a>> {
        let folder = self.folder();
        for (name, file) in
            [("input", &input), ("input.txt", &input), ("user_out", &output), ("answer", &answer)]
        {
            let link = folder.join(name);
            if !link.is_symlink() {
                symlink(file, link).map_err(Error::temporary)?;
            }
        }
        let points = if let Scale::UpTo(points) = data.settings.scale { points } else { 0.0 };
        let filled = self.built.program.arguments.iter().map(|word| match word.as_str() {
            "{input}" => input.clone(),
            "{output}" => output.clone(),
            "{answer}" => answer.clone(),
            "{points}" => points.to_string().into(),
            "{score}" => folder.join(SCORE),
            "{message}" => folder.join(MESSAGE),
            word => word.into(),
        });
        Ok(self.built.executable.command(filled, None)?.in_folder(folder.clone()))
    }

    /// Runs it on an output that is complete.
    pub(super) fn run(&self, data: TestData, output: &[u8]) -> Result<Decision> {
        let command = self.command(data, output)?;
        let job = command.fast_start().warmed(command.job(output, self.limits()));
        let outcome = self.sandbox().run(&job)?;
        command.fast_start().note(&outcome);
        self.decision(&outcome, data.settings.scale)
    }

    /// What an interactor in testlib's style has left for the validator.
    pub(super) fn output(&self) -> Result<Vec<u8>> {
        Ok(self.file(OUTPUT)?.unwrap_or_default())
    }

    /// Reads what it has decided from its `outcome` and its files.
    pub(super) fn decision(&self, outcome: &Outcome, scale: Scale) -> Result<Decision> {
        let fault = |cause: &str| Error::Failed(format!("{} {cause}", self.built.program.title()));
        let feedback = match self.built.program.protocol {
            Protocol::Icpc => self.icpc(outcome)?,
            Protocol::Testlib | Protocol::Templated(Report::Testlib) => self.testlib(outcome)?,
            Protocol::Templated(report) => {
                let text = |name: &str| Ok::<_, Error>(excerpt(&self.file(name)?.unwrap_or_default()));
                let left = Left { outcome, score_file: text(SCORE)?, message_file: text(MESSAGE)? };
                reports::read(report, &left).map_err(|advice| self.failure(outcome, &advice))?
            }
        };
        match self.file(NEXT_PASS)? {
            Some(_) if !feedback.accepted => Err(fault("rejected the output, yet asked for another pass")),
            Some(next) => {
                fs::remove_file(self.exchange().open().join(NEXT_PASS)).map_err(Error::temporary)?;
                Ok(Decision::NextPass(next))
            }
            None => {
                let validation = feedback.validation(scale, self.problem.validation.hides_judge_messages);
                validation.map(Decision::Final).map_err(|cause| fault(&cause))
            }
        }
    }

    fn icpc(&self, outcome: &Outcome) -> Result<Feedback> {
        let accepted = match outcome.ending {
            Ending::Exited(42) => true,
            Ending::Exited(43) => false,
            Ending::Exited(_) => return Err(self.failure(outcome, "; 42 accepts and 43 rejects")),
            _ => return Err(self.failure(outcome, "")),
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
                self.validation_cache.note_scored_rejection(self.id);
            }
        }
        let [score, share] = scores;
        Ok(Feedback { accepted, for_staff, for_student, score, share })
    }

    fn testlib(&self, outcome: &Outcome) -> Result<Feedback> {
        // Python, Java and Node exit with 1 when they crash, as a checker does when it rejects.
        let crash =
            regex!(r#"(?m)^(?:Traceback \(most recent call last\)|Exception in thread "|Node\.js v\d)"#);
        let words = excerpt(if outcome.stderr.is_empty() { &outcome.stdout } else { &outcome.stderr });
        // Its verdict follows whatever it has logged, which may lack a line end.
        let last = |pattern: &Regex| pattern.captures_iter(&words).last().map(|found| found[1].to_owned());
        let points = last(regex!(r"(?m)^points (\S+)")).or_else(|| last(regex!(r"points (-?[\d.]+)")));
        let is_worthless = |points: &str| points.parse() == Ok(0.0) && !self.problem.minimizes;
        let printed = excerpt(&outcome.stdout);
        let rejection = regex!(r"(?i)\A(?:0(?:\.\d*)?|wa|wrong.*|incorrect.*)(?:\n|\z)");
        let (accepted, score) = match (outcome.ending, points) {
            _ if regex!("(?m)^partially correct").is_match(&words) => {
                return Err(self.failure(outcome, "; `_pc` is not supported, so use `quitp`"));
            }
            (Ending::Exited(0), _) if rejection.is_match(&printed) => {
                let advice = "only testlib's exit statuses are understood";
                let cause = format!(", which accepts, yet printed {printed:?}; {advice}");
                return Err(self.failure(outcome, &cause));
            }
            (Ending::Exited(0), _) => (true, None),
            (Ending::Exited(7), Some(points)) if is_worthless(&points) => (false, None),
            (Ending::Exited(7), Some(points)) => (true, Some(points)),
            (Ending::Exited(1 | 2 | 4 | 8), _) if !crash.is_match(&words) => (false, None),
            _ => return Err(self.failure(outcome, "")),
        };
        let for_staff = words.trim_start_matches("ok ").trim_start_matches("wrong answer ").to_owned();
        Ok(Feedback { accepted, for_staff, score, ..Feedback::default() })
    }

    fn failure(&self, outcome: &Outcome, advice: &str) -> Error {
        Error::Failed(self.built.with_stderr(self.built.failure(outcome) + advice, outcome))
    }

    /// Reads a file that it has written, without following a link or waiting for a pipe.
    fn file(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let read = || {
            let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
            let file =
                File::options().read(true).custom_flags(flags).open(self.exchange().open().join(name))?;
            text::read_up_to(file, 0, DATA_LIMIT)?.ok_or(io::Error::from(io::ErrorKind::FileTooLarge))
        };
        match read() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => {
                Err(Error::Failed(format!("cannot read {name} of {}: {error}", self.built.program.title())))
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
        self.pool.lock().unwrap_or_else(PoisonError::into_inner).extend(cleared);
    }
}
