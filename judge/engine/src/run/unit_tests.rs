//! Builds a submission's unit tests and runs them. Many run in one process, and when that process hangs, crashes or
//! exits, only the test at hand is lost.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::sync::OnceLock;
use std::time::Duration;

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
    runs: OnceLock<Result<Runs>>,
}

#[derive(Clone, Default)]
pub(super) struct Runs {
    pub(super) results: Results,
    /// How long each case has taken that has come to its end without ending its process.
    times: BTreeMap<String, Duration>,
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
            let (compilation, built) = compiler.compile_unchecked(&[layout.clone().built_by(&script)])?;
            if let Some(built) = built {
                let cases = cases.into_iter().cloned().collect();
                let driver = Some((built, plan.command));
                return Ok(Self { cases, driver, uncompiled, failure: None, runs: OnceLock::new() });
            }
            let mut blamed = framework.blamed(teacher, &layout, &compilation.log, &cases)?;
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
        Ok(Self { cases: Vec::new(), driver: None, uncompiled, failure, runs: OnceLock::new() })
    }

    /// Whether the case was wanted, and does not compile.
    pub(super) fn has_cut_out(&self, case: &Case) -> bool {
        self.uncompiled.contains_key(&case.id)
    }

    /// What its cases have come to. The first call runs those that the `earlier` batch has no result for.
    pub(super) fn runs(&self, earlier: Option<&Self>, limits: Limits) -> Result<&Runs> {
        let run_all = || {
            let mut runs =
                earlier.map(|batch| batch.runs(None, limits).cloned()).transpose()?.unwrap_or_default();
            for (id, result) in &self.uncompiled {
                runs.results.entry(id.clone()).or_insert_with(|| result.clone());
            }
            while self.cases.iter().any(|case| !runs.results.contains_key(&case.id)) {
                self.run_next(&mut runs, limits)?;
            }
            Ok(runs)
        };
        self.runs.get_or_init(run_all).as_ref().map_err(Error::clone)
    }

    /// Starts the driver once on the cases that have no result. It adds a result, or else leaves nothing to repeat.
    fn run_next(&self, runs: &mut Runs, limits: Limits) -> Result<()> {
        let (built, command) = self.driver.as_ref().expect("a batch with cases has been built");
        let (cases, repeated_time) = runs.next_cases(&self.cases, limits.cpu);
        let extended = Limits::new(limits.cpu + repeated_time, limits.memory, limits.output);
        let start = || run_driver(built, command, &cases, extended);
        let mut run = cores::shared(start)?;
        if cores::is_doubtful(&run.0, extended.cpu) {
            run = cores::alone(start)?;
        }
        let (outcome, Progress { mut ended, mut current, unended }) = run;
        let is_new: Vec<bool> = cases.iter().map(|case| !runs.results.contains_key(&case.id)).collect();
        let has_begun = !ended.is_empty() || !current.is_empty();
        ended.retain(|&(index, _)| is_new[index]);
        current.retain(|&index| is_new[index]);
        let new_time = ended.iter().fold(Duration::ZERO, |sum, (_, said)| sum.saturating_add(said.time));
        let is_first = ended.is_empty() && is_new.iter().all(|&is_new| is_new);
        let stopped = match outcome.ending {
            _ if !has_begun || (is_first && current.is_empty()) => {
                (0..cases.len()).filter(|&index| is_new[index]).collect()
            }
            _ if is_first => current,
            Ending::Exited(_) | Ending::Signalled(_) => current,
            Ending::Exceeded(Limit::Cpu | Limit::Wall) if new_time < limits.cpu / 20 => current,
            // Earlier cases have used a part of the limit, so the current one starts again with all of it.
            Ending::Exceeded(_) => Vec::new(),
        };
        if ended.is_empty() && stopped.is_empty() {
            runs.times.clear();
        }
        for index in stopped {
            runs.results.insert(cases[index].id.clone(), stopped_result(built, &outcome, &unended, limits));
        }
        for (index, report) in ended {
            runs.times.insert(cases[index].id.clone(), report.time);
            let result = TestResult { memory: outcome.memory, ..ended_result(built, report, limits) };
            runs.results.insert(cases[index].id.clone(), result);
        }
        Ok(())
    }
}

impl Runs {
    /// The cases for the next process, in order. A test may need what an earlier one has left behind, such as a
    /// program that it has compiled. So the earlier cases are repeated as far as `most_time` allows, and the time
    /// that they have taken is given too.
    fn next_cases<'c>(&self, all: &'c [Case], most_time: Duration) -> (Vec<&'c Case>, Duration) {
        let is_new = |case: &Case| !self.results.contains_key(&case.id);
        let end = all.iter().rposition(is_new).map_or(0, |last| last + 1);
        let mut cases = Vec::new();
        let mut total = Duration::ZERO;
        for case in &all[..end] {
            let time = self.times.get(&case.id).filter(|&&time| time <= most_time - total);
            if is_new(case) || time.is_some() {
                cases.push(case);
                total += time.copied().unwrap_or_default();
            }
        }
        (cases, total)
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
    let output = (!outcome.stdout.is_empty()).then(|| Excerpt::of(&outcome.stdout));
    TestResult { cpu, wall, memory, attempts: 1, output, stderr: built.stderr_excerpt(outcome), ..result }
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
