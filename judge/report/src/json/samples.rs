//! The documents of `judge test` and `judge listen`.

use std::path::Path;

use judge_engine::internal::{Place, ReceivedProblem, SampleResult, SampleRun};

use super::document::{VerdictCode, Versioned, compact, kib, milliseconds, print};
use super::run::{Compile, LimitsDocument, Text};

crate::documents! {
    struct SampleRunDocument from (source: &Path, run: &SampleRun) {
        source: String = source.display().to_string(),
        language: String = run.language.clone(),
        isolation: &'static str = run.isolation.name(),
        verdict: Option<VerdictCode> = run.verdict.map(VerdictCode),
        limits: LimitsDocument = LimitsDocument::new(run.limits),
        compile: Compile = Compile::new(&run.compilation),
        notes: Vec<String> = run.notes.clone(),
        tests: Vec<SampleDocument> = run.samples.iter().map(SampleDocument::new).collect(),
    }

    struct SampleDocument from (sample: &SampleResult) {
        name: String = sample.test.name.clone(),
        verdict: Option<VerdictCode> = sample.verdict().map(VerdictCode),
        cpu_ms: f64 = milliseconds(sample.test.cpu),
        wall_ms: f64 = milliseconds(sample.test.wall),
        #[serde(skip_serializing_if = "Option::is_none")]
        busy_wait_ms: Option<f64> = sample.test.busy_wait.map(milliseconds),
        memory_kib: u64 = kib(sample.test.memory),
        attempts: u32 = sample.test.attempts,
        message: String = sample.test.validation.message.clone(),
        hint: Option<String> = sample.test.hint.clone(),
        crash: Option<PlaceDocument> = sample.crash.place.as_ref().map(PlaceDocument::new),
        input: Option<Text> = sample.test.input.as_ref().map(Text::new),
        answer: Option<Text> = sample.test.answer.as_ref().map(Text::new),
        output: Option<Text> = sample.test.output.as_ref().map(Text::new),
        stderr: String = sample.test.stderr.clone(),
    }

    struct PlaceDocument from (place: &Place) {
        file: String = place.file.clone(),
        line: usize = place.line,
        text: String = place.text.clone(),
    }

    struct Listening from (port: u16) {
        port: u16 = port,
    }

    struct Received from (problem: &ReceivedProblem, folder: &Path, is_new: bool) {
        name: String = problem.name(),
        folder: String = folder.display().to_string(),
        new: bool = is_new,
        samples: usize = problem.sample_count(),
        cpu_ms: Option<u64> = problem.time_limit().map(|time| time.as_millis() as u64),
        memory_kib: Option<u64> = problem.memory_limit().map(kib),
    }
}

/// The document of `judge test`. One of a series `is_one_line`, so that a reader can tell where it ends.
#[doc(hidden)]
pub fn sample_run(source: &Path, run: &SampleRun, is_one_line: bool) -> String {
    let document = SampleRunDocument::new(source, run);
    if is_one_line { line(document) } else { print(document) }
}

/// The first line of `judge listen`.
#[doc(hidden)]
pub fn listening(port: u16) -> String {
    line(Listening::new(port))
}

/// The line of `judge listen` for one problem.
#[doc(hidden)]
pub fn received(problem: &ReceivedProblem, folder: &Path, is_new: bool) -> String {
    line(Received::new(problem, folder, is_new))
}

fn line(body: impl serde::Serialize) -> String {
    compact(Versioned::new(body)) + "\n"
}
