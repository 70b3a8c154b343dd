//! Compiles a source, runs it on each sample, and compares what it prints with the answer.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use judge_sandbox::{Isolation, Limits, Outcome};

use super::crash::{self, Crash};
use super::find::{Content, Found, Sample};
use super::settings::Settings;
use super::source::SourceFiles;
use crate::build::{FileContents, Runnable, prepare_for_debugging};
use crate::config::{Config, Conventions, LimitChanges, Options};
use crate::error::Result;
use crate::hash::Tree;
use crate::location::Location;
use crate::problem::{Check, Matching, Problem, TestData, TestSettings};
use crate::results::{Compilation, Event, Excerpt, Listener, TestResult, Verdict};
use crate::run::{Context, compile, cores};
use crate::scoring::{busy_wait, failure};
use crate::text;

/// Sanitizers make a program slower and larger, so a build for debugging gets more than the problem allows.
const DEBUG_TIME_FACTOR: u32 = 5;
const DEBUG_MORE_MEMORY: ByteSize = ByteSize::mib(512);
/// This much of the end of standard error is searched for the report of a crash.
const REPORT_BYTES: usize = 128 * 1024;
/// This much is kept of each end of standard error.
const STDERR_BYTES: usize = 4096;
/// A wrong output is tried with this tolerance too, which is the one that statements ask for most.
const USUAL_TOLERANCE: f64 = 1e-6;

/// What `judge test` takes beside the [`Options`].
#[derive(Debug, Clone, Default)]
pub struct SampleOptions {
    /// Inputs and folders of samples, to take in place of those beside the source.
    pub samples: Vec<PathBuf>,
    /// Numbers may be off by this much, absolutely or relatively.
    pub tolerance: Option<f64>,
    /// Whether `YES` matches `yes`.
    pub ignores_case: bool,
    /// More words for the end of the compiler's command.
    pub flags: Vec<String>,
    /// Whether to build with the language's checks for debugging.
    pub is_debugging: bool,
}

/// What a source has done on its samples.
#[derive(Debug, Clone)]
pub struct SampleRun {
    /// The language's id.
    pub language: String,
    /// What confined the program.
    pub isolation: Isolation,
    /// The limits of each sample.
    pub limits: Limits,
    /// How it was compiled.
    pub compilation: Compilation,
    /// `CE`, or that of the first sample that failed, or else `AC`. It is `None` if no sample has a verdict.
    pub verdict: Option<Verdict>,
    /// There are none if it does not compile.
    pub samples: Vec<SampleResult>,
    /// These sentences tell what was found and not used.
    pub notes: Vec<String>,
}

/// What a source has done on one sample.
#[derive(Debug, Clone)]
pub struct SampleResult {
    /// It has the sample's data, and standard error even if the sample is passed.
    pub test: TestResult,
    /// It is empty unless the verdict is `RE`.
    pub crash: Crash,
}

struct Runner<'a> {
    context: &'a Context<'a>,
    program: &'a Runnable<'a>,
    sources: &'a Tree,
    settings: &'a Settings,
    limits: Limits,
    /// Whether it is in C or C++, whose crashes only sanitizers can place.
    can_have_sanitizers: bool,
    is_debugging: bool,
}

impl SampleResult {
    /// A run that ends well on an input without an answer has no verdict.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.test.verdict).filter(|&verdict| verdict != Verdict::Accepted || self.test.answer.is_some())
    }
}

/// A problem without tests, which has only the limits and the comparison that apply to `source`.
pub(super) fn problem_for(source: &Path, settings: &Settings, choices: &SampleOptions) -> Problem {
    let source = Location::on_disk(source);
    let mut problem = Problem::new(source.stem(), source.parent(), source.parent());
    let tolerance = choices.tolerance.or(settings.tolerance);
    problem.limits.run = settings.limits;
    problem.tests.usual = compared_with(tolerance, choices.ignores_case || settings.ignore_case);
    problem
}

fn compared_with(tolerance: Option<f64>, ignores_case: bool) -> TestSettings {
    let matching = Matching { absolute: tolerance, relative: tolerance, ignores_case, keeps_spaces: false };
    let mut settings = TestSettings::default();
    settings.check_output_by([Check::Matching(matching)]);
    settings
}

pub(super) fn run(
    config: &Config,
    options: &Options,
    choices: &SampleOptions,
    source: &Path,
    (files, found): &(SourceFiles, Found),
    listener: Listener,
) -> Result<SampleRun> {
    let mut problem = problem_for(source, &found.settings, choices);
    let mut submission = files.submission(config, options, &choices.flags)?;
    let language = submission.language();
    if choices.is_debugging {
        let layouts = submission.candidates.iter_mut().flat_map(|candidate| &mut candidate.layouts);
        layouts.for_each(|layout| prepare_for_debugging(layout, language));
        let usual = problem.limits(config);
        let time = Some(usual.cpu.saturating_mul(DEBUG_TIME_FACTOR));
        let memory = Some(usual.memory + DEBUG_MORE_MEMORY);
        problem.limits.run = LimitChanges { time, memory, output: Some(usual.output) };
    }
    let context = Context::new(Some(config), &problem, options, listener);
    let limits = context.limits(Some(language));
    listener(Event::Compiling(language.name()));
    let compiled = compile(&context, &submission, None, listener)?;

    let mut samples = Vec::new();
    let mut verdict = Some(Verdict::CompileError);
    if let Some(program) = &compiled.program {
        let runner = Runner {
            context: &context,
            program,
            sources: &files.tree,
            settings: &found.settings,
            limits,
            can_have_sanitizers: language.follows(Conventions::C),
            is_debugging: choices.is_debugging,
        };
        samples = context.stage("running", &found.samples, |sample| runner.run(sample))?;
        verdict = overall(&samples);
    }
    let mut notes = found.notes.clone();
    if found.settings.interactive {
        notes.push("The problem is interactive, and each sample is given as a plain input.".to_owned());
    }
    Ok(SampleRun {
        language: language.id.clone(),
        isolation: context.programs.builder()?.runner.isolation(),
        limits,
        compilation: compiled.compilation.clone(),
        verdict,
        samples,
        notes,
    })
}

fn overall(samples: &[SampleResult]) -> Option<Verdict> {
    let verdicts = samples.iter().filter_map(SampleResult::verdict);
    verdicts.min_by_key(|&verdict| (verdict != Verdict::JudgeError, verdict == Verdict::Accepted))
}

impl Runner<'_> {
    fn run(&self, sample: &Sample) -> Result<SampleResult> {
        let input = sample.input.read()?;
        let answer = sample.answer.as_ref().map(Content::read).transpose()?;
        let mut attempts = 1;
        let (mut outcome, mut written) = cores::shared(|| self.execute(&input, cores::lenient(self.limits)))?;
        if cores::is_doubtful(&outcome, self.limits.cpu) {
            attempts = 2;
            (outcome, written) = cores::alone(|| self.execute(&input, self.limits))?;
        }
        let output = match &written {
            Some(FileContents::Bytes(bytes)) => bytes,
            _ => &outcome.stdout,
        };

        let executable = &self.program.executable;
        let stderr = executable.without_own_path(&text::shorten(&outcome.stderr, STDERR_BYTES, REPORT_BYTES));
        let unchecked = |verdict, message| TestResult::unrun(&sample.name, verdict, message);
        let mut crash = Crash::default();
        let mut result = match (failure(&executable.measurements(&outcome), &self.limits), &answer) {
            (Some((Verdict::RunTimeError, message)), _) => {
                self.program.rule_out_toolchain(&outcome)?;
                crash = crash::read(&stderr, self.sources);
                unchecked(
                    Verdict::RunTimeError,
                    crash.cause.as_ref().map_or(message, |cause| format!("crashed: {cause}")),
                )
            }
            (Some((verdict, message)), _) => unchecked(verdict, message),
            (None, _) if !matches!(written, None | Some(FileContents::Bytes(_))) => {
                let name = self.settings.output_file.as_deref().unwrap_or_default();
                unchecked(Verdict::WrongAnswer, format!("did not write its output to the file {name}"))
            }
            (None, None) => unchecked(Verdict::Accepted, "there is no answer to compare with".to_owned()),
            (None, Some(answer)) => self.compare(&sample.name, answer, output)?,
        };
        let suggests_debugging =
            result.verdict == Verdict::RunTimeError && self.can_have_sanitizers && !self.is_debugging;
        if suggests_debugging && crash.place.is_none() {
            result.hint = Some("With --debug, the judge looks for the line.".to_owned());
        }
        let stderr = crash::without_internals(&stderr, self.sources);
        let test = TestResult {
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            attempts,
            busy_wait: busy_wait(&outcome, &self.limits),
            stderr: text::shorten(stderr.as_bytes(), STDERR_BYTES, STDERR_BYTES),
            input: Some(Excerpt::of(&input)),
            output: Some(Excerpt::of(output)),
            answer: answer.as_deref().map(Excerpt::of),
            ..result
        };
        Ok(SampleResult { test, crash })
    }

    /// Gives the outcome, and what is in the file for the output if the problem names one.
    fn execute(&self, input: &[u8], limits: Limits) -> Result<(Outcome, Option<FileContents>)> {
        let executable = &self.program.executable;
        let Settings { input_file, output_file, .. } = self.settings;
        let has_sanitizers = self.can_have_sanitizers && self.is_debugging;
        if input_file.is_none() && output_file.is_none() && !has_sanitizers {
            return Ok((executable.command([""; 0], None)?.run(input, limits)?, None));
        }
        let folder = executable.work_folder()?;
        folder.write(&input_file.iter().map(|name| (name.clone(), input.to_vec())).collect())?;
        let mut command = Vec::new();
        if has_sanitizers {
            // An endless recursion must end at the stack's limit and not at that of memory, or no line is reported.
            let script =
                format!("ulimit -S -s {} 2>/dev/null; exec \"$@\"", limits.memory.as_u64() / 2 / 1024);
            command.extend(["/bin/sh", "-c", &script, "sh"].map(OsString::from));
        }
        command.extend(executable.words().into_iter().map(OsString::from));
        let outcome = folder.run(&command, &[], if input_file.is_some() { &[] } else { input }, limits)?;
        Ok((outcome, output_file.as_ref().map(|name| folder.read(name, limits.output)).transpose()?))
    }

    fn compare(&self, name: &str, answer: &[u8], output: &[u8]) -> Result<TestResult> {
        let validate = |settings: &TestSettings| {
            self.context.validate(TestData { input: &[], answer: Some(answer), settings }, output, &name)
        };
        let usual = &self.context.problem.tests.usual;
        let rules = usual.matching().unwrap_or_default();
        let validation = validate(usual)?;
        let may_need_tolerance = !validation.accepted && rules.absolute.is_none() && answer.contains(&b'.');
        let is_close = may_need_tolerance
            && validate(&compared_with(Some(USUAL_TOLERANCE), rules.ignores_case))?.accepted;
        let hint = is_close.then(|| format!("It would pass with --tolerance {USUAL_TOLERANCE:e}."));
        let verdict = Verdict::of(&validation);
        Ok(TestResult { validation, hint, ..TestResult::unrun(name, verdict, String::new()) })
    }
}
