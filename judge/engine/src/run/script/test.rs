//! Takes one script through its working folder, and gives it its verdict.

use std::borrow::Cow;

use judge_sandbox::{Ending, Limit, Limits, Outcome};

use super::memory_check::{self, Finding, VALGRIND, ValgrindLog};
use super::needs;
use super::shell::{self, Lines};
use crate::build::{
    FileContents, Runnable, STDERR_BYTES, TestBuild, WorkFolder, room_for_files, size_of_files,
};
use crate::error::{Error, Result};
use crate::plugin::Validation;
use crate::problem::{Input, Invocation, MemoryCheck, Output, OutputCheck, Script, ShellLine, Status, Turn};
use crate::results::{Excerpt, TestResult, Verdict};
use crate::run::context::Context;
use crate::run::cores;
use crate::scoring::{busy_wait, failure, is_crash};
use crate::text::shorten;
use crate::units::show_size;
use crate::validator::{Dialogue, compare_by};

/// The terminal shows this much of each end of a command's output.
const SHOWN_BYTES: usize = 4096;
/// A shell adds this to the number of the signal that has ended a command, and makes that its status.
const SIGNAL_STATUS: i32 = 128;

/// What all of a submission's scripts share.
#[derive(Clone, Copy)]
pub(crate) struct ScriptRunner<'a, 'c> {
    pub(crate) context: &'a Context<'c>,
    pub(crate) program: &'a Runnable<'a>,
    /// The limits of a test that has none of its own.
    pub(crate) limits: Limits,
    pub(crate) retries_near_misses: bool,
}

pub(super) struct ScriptRun<'a, 'c> {
    runner: ScriptRunner<'a, 'c>,
    script: &'a Script,
    build: TestBuild<'a>,
    folder: &'a WorkFolder,
    lines: Lines<'a>,
    /// What a terminal would have shown so far.
    terminal: String,
    /// Whether other work on the machine may have made one of the commands fail.
    pub(super) is_doubtful: bool,
}

/// What the test's own command has done.
struct Observation {
    outcome: Outcome,
    /// In a dialogue, this is how much it had printed each time that it asked for a line.
    requests: Vec<usize>,
    finding: Option<Finding>,
}

impl<'a, 'c> ScriptRun<'a, 'c> {
    pub(super) fn new(
        runner: ScriptRunner<'a, 'c>,
        script: &'a Script,
        build: TestBuild<'a>,
        folder: &'a WorkFolder,
    ) -> Self {
        let lines = Lines { script, build };
        Self { runner, script, build, folder, lines, terminal: String::new(), is_doubtful: false }
    }

    /// Runs the script. The result has no name.
    pub(super) fn result(&mut self) -> Result<TestResult> {
        let script = self.script;
        let tools = if self.build.check == Some(MemoryCheck::Valgrind) { &[VALGRIND][..] } else { &[] };
        needs::look_for(self.folder, script, tools, self.generous_limits()?)?;
        self.write_files()?;
        self.empty_made_answers()?;
        let mut result = match self.run_lines(&script.before, "before", Verdict::RunTimeError)? {
            Some(failed) => failed,
            None => self.run_command()?,
        };
        if matches!(result.verdict, Verdict::RunTimeError | Verdict::WrongAnswer) {
            let printed = format!("{}\n{}", result.stderr, self.terminal);
            needs::rule_out_missing_program(&self.runner.context.problem.assignment, &printed)?;
        }
        // What comes after a failure has no part in it, so it is not shown.
        let terminal_so_far = self.terminal.len();
        let failed_after = self.run_lines(&script.after, "after", Verdict::WrongAnswer)?;
        match failed_after {
            Some(TestResult { verdict, validation, stderr, .. }) if result.verdict == Verdict::Accepted => {
                result = TestResult { verdict, validation, stderr, ..result };
            }
            _ => self.terminal.truncate(terminal_so_far),
        }
        let is_shown = result.verdict != Verdict::Accepted || self.runner.context.options.keep_data;
        let terminal = is_shown.then(|| Excerpt::of(self.terminal.as_bytes()));
        Ok(TestResult { terminal, attempts: 1, ..result })
    }

    fn write_files(&self) -> Result<()> {
        let size = size_of_files(&self.script.files);
        let room = room_for_files(self.own_limits());
        if size > room {
            let cause =
                format!("its `files` are larger than {}; raise its limit on `output`", show_size(room));
            return Err(Error::file(&self.script.place, cause));
        }
        self.folder.write(&self.script.files)
    }

    /// Runs the lines that come at this `time`. If one fails that must not, the test fails, by default with `verdict`.
    fn run_lines(&mut self, lines: &[ShellLine], time: &str, verdict: Verdict) -> Result<Option<TestResult>> {
        let limits = self.generous_limits()?;
        for ShellLine { text, must_succeed } in lines {
            let command =
                shell::command(self.script, &[], &Invocation::with_program(text, &self.lines.program()?))?;
            let outcome = self.folder.run(&command, &[], &[], limits)?;
            self.is_doubtful |= cores::is_doubtful(&outcome, limits.cpu);
            self.show(&Invocation::with_program(text, &self.lines.shown_program()?), &outcome.stdout);
            let (verdict, cause) = match (outcome.ending, failure(&(&outcome).into(), &limits)) {
                (_, None) => continue,
                (ending, _) if !must_succeed && ending != Ending::Exceeded(Limit::Waiting) => continue,
                (Ending::Exited(status), _) => (verdict, format!("exited with status {status}")),
                (_, Some(failure)) => failure,
            };
            // The message does not quote the line, since a student sees that of a limit even in a hidden test.
            let result = failed(verdict, format!("a command {time} the test {cause}"));
            return Ok(Some(TestResult { stderr: self.stderr(&outcome), ..result }));
        }
        Ok(None)
    }

    fn run_command(&mut self) -> Result<TestResult> {
        let limits = self.own_limits();
        let allowed = if self.runner.retries_near_misses { cores::lenient(limits) } else { limits };
        let answers = self.take_answers(limits)?;
        let Observation { outcome, requests, finding } = self.observe(allowed)?;
        self.is_doubtful |= cores::is_doubtful(&outcome, limits.cpu);
        let dialogue = Dialogue { turns: self.turns(), requests: &requests, stdout: &outcome.stdout };
        self.show(&self.lines.shown_command()?, &dialogue.shown());

        let mut result = if let Some(Finding { message, report }) = finding {
            let mut result = failed(Verdict::RunTimeError, self.without_own_paths(&message));
            result.validation.explanation = Some(self.without_own_paths(&report));
            result
        } else if let Some((verdict, message)) = self.failure(&outcome, dialogue, limits) {
            self.blamed(&outcome, verdict, message)?
        } else {
            self.apply_checks(&answers, dialogue.rest(), &outcome.stderr, limits)?
        };
        if result.verdict != Verdict::Accepted {
            result.stderr = self.stderr(&outcome);
        }
        if let Input::Bytes(input) = &self.script.input {
            result.input = self.kept(input).filter(|_| !input.is_empty());
        }
        result.busy_wait = busy_wait(&outcome, &limits);
        Ok(TestResult { cpu: outcome.cpu, wall: outcome.wall, memory: outcome.memory, ..result })
    }

    /// What each of the checks expects.
    fn take_answers(&self, limits: Limits) -> Result<Vec<Cow<'a, [u8]>>> {
        let answer = |check: &'a OutputCheck| match &check.made_at {
            None => Ok(Cow::from(&check.expected)),
            Some(path) => match self.folder.read(path, limits.output)? {
                FileContents::Bytes(bytes) => Ok(bytes.into()),
                _ => Err(Error::file(
                    &self.script.place,
                    format!("the lines before it leave no {path} to compare with"),
                )),
            },
        };
        let answers = self.script.checks.iter().map(answer).collect::<Result<_>>()?;
        self.empty_made_answers().map(|()| answers)
    }

    fn empty_made_answers(&self) -> Result<()> {
        let paths = self.script.checks.iter().filter_map(|check| check.made_at.clone());
        self.folder.write(&paths.map(|path| (path, Vec::new())).collect())
    }

    fn observe(&self, limits: Limits) -> Result<Observation> {
        let has_valgrind = self.build.check == Some(MemoryCheck::Valgrind);
        let log = has_valgrind.then(|| ValgrindLog::new(self.folder)).transpose()?;
        let prelude = log.as_ref().map_or("", |log| &log.prelude);
        // The program takes the shell's place, so that its ending is its own.
        let exec = if matches!(self.script.command, Invocation::Program(_)) { "exec " } else { "" };
        let watch = if has_valgrind { memory_check::under_valgrind } else { str::to_owned };
        let line = format!("{prelude}{exec}{}", self.lines.line(&self.lines.program()?, watch)?);
        let (mut outcome, requests) = match &self.script.input {
            Input::Bytes(input) => {
                (self.folder.run(&shell::command(self.script, &[], &line)?, &[], input, limits)?, Vec::new())
            }
            Input::Dialogue(turns) => {
                let replies = Vec::from_iter(turns.iter().filter_map(|turn| turn.reply.as_deref()));
                let command = shell::command(self.script, &shell::UNBUFFERED, &line)?;
                let run = self.folder.run_typing(&command, &replies, limits)?;
                (run.outcome, run.requests)
            }
        };
        outcome.ending = self.meant_ending(outcome.ending);
        let finding = match log {
            Some(log) => log.finding()?,
            None if self.build.check.is_some() => memory_check::take_sanitizer_finding(&mut outcome.stderr),
            None => None,
        };
        Ok(Observation { outcome, requests, finding })
    }

    /// A shell passes a crash on either as the signal or as a status, and a test may expect that status.
    fn meant_ending(&self, ending: Ending) -> Ending {
        let Script { command: Invocation::Shell(_), status: expected, .. } = *self.script else {
            return ending;
        };
        let status = match ending {
            Ending::Exited(status) => status,
            Ending::Signalled(signal) => SIGNAL_STATUS + signal,
            Ending::Exceeded(_) => return ending,
        };
        let signalled = Ending::Signalled(status - SIGNAL_STATUS);
        if expected == Status::Is(status) {
            Ending::Exited(status)
        } else if signalled == Ending::Signalled(libc::SIGXFSZ) {
            Ending::Exceeded(Limit::Output)
        } else if is_crash(signalled) {
            signalled
        } else {
            ending
        }
    }

    /// The verdict and its cause if the command has passed a limit, crashed, left the dialogue or given a wrong status.
    fn failure(&self, outcome: &Outcome, dialogue: Dialogue, limits: Limits) -> Option<(Verdict, String)> {
        let expected = self.script.status;
        let measurements = self.build.executable.measurements(outcome);
        let usual = failure(&measurements, &limits);
        let Ending::Exited(status) = outcome.ending else { return usual };
        // A test may ask a program to survive a refused allocation, and to say so by its status.
        let has_died_of_refusal = measurements.refused_memory.is_some() && !expected.allows(status);
        if status != 0 && (measurements.complained_of_memory || has_died_of_refusal) {
            return usual;
        } else if let Some(fault) = dialogue.fault() {
            return Some((Verdict::WrongAnswer, fault));
        }
        let verdict = if expected == Status::Is(0) { Verdict::RunTimeError } else { Verdict::WrongAnswer };
        let message = format!("exited with status {status}, where {expected} is expected");
        (!expected.allows(status)).then_some((verdict, message))
    }

    /// The result of a failure, unless the toolchain or valgrind is at fault.
    fn blamed(&self, outcome: &Outcome, verdict: Verdict, message: String) -> Result<TestResult> {
        if matches!(outcome.ending, Ending::Exited(1..) | Ending::Signalled(_)) {
            self.runner.program.rule_out_toolchain(outcome)?;
            if self.build.check == Some(MemoryCheck::Valgrind) {
                memory_check::try_valgrind(self.folder, self.generous_limits()?)?;
            }
        }
        let is_plain_crash = verdict == Verdict::RunTimeError && is_crash(outcome.ending);
        Ok(TestResult { is_plain_crash: Some(is_plain_crash), ..failed(verdict, message) })
    }

    /// Applies the checks in order, until one fails.
    fn apply_checks(
        &self,
        answers: &[Cow<[u8]>],
        stdout: &[u8],
        stderr: &[u8],
        limits: Limits,
    ) -> Result<TestResult> {
        for (OutputCheck { output, comparison, .. }, expected) in self.script.checks.iter().zip(answers) {
            let contents;
            let written = match output {
                Output::Stdout => stdout,
                Output::Stderr => stderr,
                Output::File(path) => {
                    contents = self.folder.read(path, limits.output)?;
                    match &contents {
                        FileContents::Bytes(bytes) => bytes,
                        other => return Ok(unreadable(path, other, limits)),
                    }
                }
            };
            let mut validation = compare_by(*comparison, expected, written)?;
            if !validation.accepted {
                validation.message = format!("{output}: {}", validation.message);
                let result = TestResult { validation, ..failed(Verdict::WrongAnswer, String::new()) };
                return Ok(TestResult { output: self.kept(written), answer: self.kept(expected), ..result });
            }
        }
        let validation = Validation::right("does what is expected");
        Ok(TestResult { validation, ..TestResult::unrun("", Verdict::Accepted, String::new()) })
    }

    fn turns(&self) -> &'a [Turn] {
        if let Input::Dialogue(turns) = &self.script.input { turns } else { &[] }
    }

    /// The limits of the test's command. Those that the user has asked for win over the test's.
    fn own_limits(&self) -> Limits {
        let usual = self.runner.limits;
        let with_room =
            |limits| if self.build.check.is_some() { memory_check::raised(limits) } else { limits };
        let mut changes = self.script.limits;
        changes.time = changes.time.filter(|_| self.runner.context.options.time_limit.is_none());
        changes.memory = changes.memory.filter(|_| self.runner.context.options.memory_limit.is_none());
        changes.applied_to(with_room(usual))
    }

    /// The limits of the other commands.
    fn generous_limits(&self) -> Result<Limits> {
        let own = self.own_limits();
        let compiler = self.runner.context.programs.builder()?.compile_limits;
        Ok(Limits::new(
            own.cpu.max(compiler.cpu),
            own.memory.max(compiler.memory),
            own.output.max(compiler.output),
        ))
    }

    /// Adds a command and what it printed to the terminal.
    fn show(&mut self, command: &str, printed: &[u8]) {
        let printed = self.without_own_paths(&shorten(printed, SHOWN_BYTES, SHOWN_BYTES));
        let line_end = if self.terminal.is_empty() || self.terminal.ends_with('\n') { "" } else { "\n" };
        self.terminal += &format!("{line_end}$ {}\n{printed}", command.trim());
    }

    fn stderr(&self, outcome: &Outcome) -> String {
        self.without_own_paths(&shorten(&outcome.stderr, STDERR_BYTES, STDERR_BYTES))
    }

    fn without_own_paths(&self, text: &str) -> String {
        self.folder.without_own_path(&self.build.executable.without_own_path(text))
    }

    fn kept(&self, data: &[u8]) -> Option<Excerpt> {
        self.runner.context.options.keep_data.then(|| Excerpt::of(data))
    }
}

fn failed(verdict: Verdict, message: String) -> TestResult {
    TestResult { is_plain_crash: Some(false), ..TestResult::unrun("", verdict, message) }
}

/// The result of a test whose file at `path` cannot be compared.
fn unreadable(path: &str, contents: &FileContents, limits: Limits) -> TestResult {
    match contents {
        FileContents::Missing => failed(Verdict::WrongAnswer, format!("{path}: it was not written")),
        FileContents::TooLarge => {
            let limit = show_size(limits.output);
            failed(Verdict::OutputLimit, format!("left a file larger than the {limit} of output allowed"))
        }
        _ => failed(Verdict::WrongAnswer, format!("{path}: it is not a plain file that can be read")),
    }
}
