//! Builds a submission's unit tests and runs them. Many run in one process, and when that process hangs, crashes or
//! exits, only the test at hand is lost.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::sync::OnceLock;

use bytesize::ByteSize;
use judge_sandbox::{Ending, Limit, Limits, Outcome};

use super::cores;
use crate::build::{Compiler, Executable};
use crate::error::{Error, Result};
use crate::frameworks::{Conclusion, Progress, REPORT_VARIABLE, Report, Request, Teacher};
use crate::plugin::Validation;
use crate::problem::Case;
use crate::results::{Excerpt, TestResult, Verdict};
use crate::scoring::{Measurements, failure};
use crate::submission::Layout;

/// No more is read of a driver's report. The cases beyond it are run again.
const REPORT_LIMIT: ByteSize = ByteSize::mib(32);
const REPORT_FILE: &str = "report";
/// A compiler lists only so many errors, so tests are cut out in up to this many rounds.
const MOST_BUILDS: usize = 12;

/// Results by the ids of their cases.
type Results = BTreeMap<String, TestResult>;

/// Cases that are built and run together, with the other cases cut out of the sources.
pub(super) struct Batch {
    /// These cases have been built.
    cases: Vec<Case>,
    /// The build, and the line that starts its driver. There is none if no case is left to run.
    driver: Option<(Executable, String)>,
    /// The results of the cases that do not compile.
    uncompiled: Results,
    /// The compiler's messages, if the build has failed and nothing is left to run.
    pub(super) failure: Option<String>,
    results: OnceLock<Result<Results>>,
}

impl Batch {
    /// Builds the `wanted` ones of `all` cases. Those that the compiler blames are cut out, and the rest built again.
    pub(super) fn build(
        teacher: &Teacher,
        compiler: &Compiler,
        layout: &Layout,
        all: &[&Case],
        wanted: &[&Case],
    ) -> Result<Self> {
        let framework = teacher.framework();
        let mut cases = wanted.to_vec();
        let mut uncompiled = Results::new();
        let mut failure = None;
        for round in 1..=MOST_BUILDS {
            let mut layout = teacher.keeping(layout, all, &cases);
            let plan = framework.plan(teacher, &layout, &cases)?;
            layout.added.extend(plan.files);
            let own_build = teacher.assignment.command.iter().map(|line| format!("({line}\n)\n"));
            let script: String = own_build.chain([plan.script]).collect();
            let (compilation, built) = compiler.compile_unchecked(&[layout.built_by(&script)])?;
            if let Some(built) = built {
                let cases = cases.into_iter().cloned().collect();
                let driver = Some((built, plan.command));
                return Ok(Self { cases, driver, uncompiled, failure: None, results: OnceLock::new() });
            }
            let mut blamed = framework.blamed(&compilation.log, &cases);
            if blamed.is_empty() || round == MOST_BUILDS {
                blamed = cases.iter().map(|case| (case.id.clone(), compilation.log.clone())).collect();
            }
            cases.retain(|case| !blamed.contains_key(&case.id));
            uncompiled.extend(blamed.into_iter().map(|(id, errors)| (id, compile_error(errors))));
            failure = Some(compilation.log);
            if cases.is_empty() {
                break;
            }
        }
        Ok(Self { cases: Vec::new(), driver: None, uncompiled, failure, results: OnceLock::new() })
    }

    /// The result of one of its cases, without a name. The first call runs them all.
    pub(super) fn result(&self, case: &Case, limits: Limits) -> Result<TestResult> {
        let results = self.results.get_or_init(|| self.run_all(limits)).as_ref().map_err(Error::clone)?;
        let result = results.get(&case.id).cloned();
        result.ok_or_else(|| Error::Failed(format!("the test {} was not built", case.name)))
    }

    /// Starts the driver until every case has a result. Each start gives at least one.
    fn run_all(&self, limits: Limits) -> Result<Results> {
        let mut results = self.uncompiled.clone();
        let Some((built, command)) = &self.driver else { return Ok(results) };
        loop {
            let pending: Vec<&Case> =
                self.cases.iter().filter(|case| !results.contains_key(&case.id)).collect();
            if pending.is_empty() {
                return Ok(results);
            }
            let start = || run_driver(built, command, &pending, limits);
            let mut run = cores::shared(start)?;
            if cores::is_doubtful(&run.0, limits.cpu) {
                run = cores::alone(start)?;
            }
            let (outcome, progress) = run;
            let stopped = stopped_result(built, &outcome, &progress.unended, limits);
            for index in stopped_cases(&progress, outcome.ending, limits, pending.len()) {
                results.insert(pending[index].id.clone(), stopped.clone());
            }
            for (index, report) in progress.ended {
                let result = TestResult { memory: outcome.memory, ..ended_result(built, report, limits) };
                results.insert(pending[index].id.clone(), result);
            }
        }
    }
}

/// Runs the driver once, in a fresh copy of the build.
fn run_driver(
    built: &Executable,
    command: &str,
    cases: &[&Case],
    limits: Limits,
) -> Result<(Outcome, Progress)> {
    let folder = built.work_folder()?;
    let path = folder.beside(REPORT_FILE);
    // The file is read through this handle, whatever the submission puts in its place.
    let file = File::create_new(&path).map_err(Error::temporary)?;
    let request = Request::new(cases)?;
    let variables = [(REPORT_VARIABLE.into(), path.into())];
    let mut outcome =
        folder.shell(&format!("exec {command}"), &variables, request.input().as_bytes(), limits)?;
    let mut report = Vec::new();
    file.take(REPORT_LIMIT.as_u64()).read_to_end(&mut report).map_err(Error::temporary)?;
    let report = folder.without_own_path(&String::from_utf8_lossy(&report));
    outcome.stderr = folder.without_own_path(&String::from_utf8_lossy(&outcome.stderr)).into();

    Ok((outcome, request.progress(&report)?))
}

/// The cases that are to blame for the way in which the driver's process has ended.
fn stopped_cases(progress: &Progress, ending: Ending, limits: Limits, count: usize) -> Vec<usize> {
    let Progress { ended, current, .. } = progress;
    let earlier_time =
        ended.iter().fold(std::time::Duration::ZERO, |sum, (_, said)| sum.saturating_add(said.time));
    match ending {
        _ if ended.is_empty() && current.is_empty() => (0..count).collect(),
        _ if ended.is_empty() => current.clone(),
        Ending::Exceeded(Limit::Cpu | Limit::Wall) if earlier_time < limits.cpu / 20 => current.clone(),
        // The earlier cases have used a part of the limit, so the current one starts again with all of it.
        Ending::Exceeded(_) => Vec::new(),
        Ending::Exited(_) | Ending::Signalled(_) => current.clone(),
    }
}

/// The result of a case during which the process has ended.
fn stopped_result(built: &Executable, outcome: &Outcome, said: &Report, limits: Limits) -> TestResult {
    let (verdict, message) = match (outcome.ending, failure(&built.measurements(outcome), &limits)) {
        (Ending::Exited(status), None | Some((Verdict::RunTimeError, _))) => (
            Verdict::RunTimeError,
            format!("the program exited with status {status} before the test had ended"),
        ),
        (_, failure) => failure.unwrap_or((Verdict::JudgeError, "the test did not report".to_owned())),
    };
    let mut result = TestResult::unrun("", verdict, message);
    result.validation.explanation = Some(said.details.trim_end().to_owned()).filter(|text| !text.is_empty());
    let Outcome { cpu, wall, memory, .. } = *outcome;
    TestResult { cpu, wall, memory, attempts: 1, stderr: built.stderr_excerpt(outcome), ..result }
}

/// The result of a case that has come to its end.
fn ended_result(built: &Executable, said: Report, limits: Limits) -> TestResult {
    let Report { conclusion, message, details, output, time } = said;
    let (verdict, usual) = match conclusion {
        Some(Conclusion::Passed(None)) => (Verdict::Accepted, "the test passes"),
        Some(Conclusion::Passed(Some(_))) => (Verdict::PartlyAccepted, "the test gives a part of its points"),
        Some(Conclusion::Uncompiled) => (Verdict::CompileError, "the code that it needs does not compile"),
        Some(Conclusion::Error) => (Verdict::RunTimeError, "an error was not caught"),
        _ => (Verdict::WrongAnswer, "the test fails"),
    };
    let is_out_of_memory = verdict == Verdict::RunTimeError && built.complains_of_memory(&message);
    let (verdict, message) = match failure(&Measurements::out_of_memory(), &limits) {
        Some(failure) if is_out_of_memory => failure,
        _ => (verdict, if message.is_empty() { usual.to_owned() } else { message }),
    };
    let mut validation = Validation { message, ..Validation::default() };
    validation.explanation = Some(details.trim_end().to_owned()).filter(|text| !text.is_empty());
    if let Some(Conclusion::Passed(share)) = conclusion {
        validation = Validation { accepted: true, score: share.unwrap_or(1.0), share, ..validation };
    }
    let output = (!output.is_empty()).then(|| Excerpt::of(output.as_bytes()));
    let unrun = TestResult::unrun("", verdict, String::new());
    TestResult { cpu: time, wall: time, attempts: 1, validation, output, ..unrun }
}

/// The result of a case that the compiler blames for these `errors`.
fn compile_error(errors: String) -> TestResult {
    let cause = regex!(r"error[^:\n]*: (.+)|(undefined reference.+)").captures(&errors);
    let cause = cause.and_then(|found| found.get(1).or(found.get(2))).map_or("", |cause| cause.as_str());
    let message = format!("the test does not compile with this submission: {cause:.200}");
    let mut result =
        TestResult::unrun("", Verdict::CompileError, message.trim_end_matches([':', ' ']).to_owned());
    result.validation.explanation = Some(crate::text::shorten(errors.trim_end().as_bytes(), 2048, 0));
    result
}
