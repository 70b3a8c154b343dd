//! The document of `judge run`.

use std::collections::BTreeMap;

use judge_engine::{
    Compilation, Error, Excerpt, GroupResult, Judgement, Limits, SpooledJudgement, TestKind, TestResult,
    Validation,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::{Score, VerdictCode, Versioned, indented, kib, milliseconds};

crate::documents! {
    /// The document of `judge run --json`.
    #[derive(Deserialize, JsonSchema)]
    pub struct Run from (judgement: &Judgement, groups: Vec<Group>, tests: Vec<TestDocument>) {
        problem: String = judgement.problem.clone(),
        language: String = judgement.language.clone(),
        isolation: String = judgement.isolation.name().to_owned(),
        verdict: VerdictCode = VerdictCode(judgement.verdict),
        score: Score = Score(judgement.score),
        max_score: Option<Score> = judgement.max_score.map(Score),
        reference_score: Option<Score> = judgement.reference_score.map(Score),
        minimizes: bool = judgement.minimizes,
        limits: LimitsDocument = LimitsDocument::new(judgement.limits),
        compile: Compile = Compile::new(&judgement.compilation),
        /// It is there only if the service withholds that many hidden tests. The rest is then about the others alone.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        withheld_tests: Option<usize> = None,
        groups: Vec<Group> = groups,
        tests: Vec<TestDocument> = tests,
    }

    // The times are null only where `judge list` shows a problem that has yet to infer its time limit.
    #[derive(Deserialize, JsonSchema)]
    #[schemars(rename = "Limits")]
    pub struct LimitsDocument from (limits: Limits) {
        #[schemars(with = "u64")]
        cpu_ms: Option<u64> = Some(limits.cpu.as_millis() as u64),
        #[schemars(with = "u64")]
        wall_ms: Option<u64> = Some(limits.wall.as_millis() as u64),
        memory_kib: u64 = kib(limits.memory),
        output_kib: u64 = kib(limits.output),
    }

    // The oldest stored results lack `reason` and `left_out`, so the schema does not require them.
    #[derive(Deserialize, JsonSchema)]
    pub struct Compile from (compilation: &Compilation) {
        language_name: String = compilation.language_name.clone(),
        log: String = compilation.log.clone(),
        entry: String = compilation.entry.clone(),
        /// Why the entry was chosen, if there were others.
        #[schemars(skip_serializing_if = "Option::is_none")]
        reason: Option<String> = compilation.reason.clone(),
        #[serde(default)]
        #[schemars(skip_serializing_if = "Vec::is_empty")]
        left_out: Vec<String> = compilation.left_out.clone(),
        harness: bool = compilation.harness,
        wall_ms: f64 = milliseconds(compilation.wall),
        cached: bool = compilation.cached,
    }

    #[derive(Deserialize, JsonSchema)]
    pub struct Group from (group: &GroupResult, tests: usize) {
        name: String = group.name.clone(),
        gate: bool = group.gate,
        verdict: VerdictCode = VerdictCode(group.verdict),
        score: Score = Score(group.score),
        max_score: Option<Score> = group.max_score.map(Score),
        reference_score: Option<Score> = group.reference_score.map(Score),
        tests: usize = tests,
    }

    #[derive(Deserialize, JsonSchema)]
    #[schemars(rename = "Test")]
    pub struct TestDocument from (test: &TestResult) {
        name: String = test.name.clone(),
        verdict: VerdictCode = VerdictCode(test.verdict),
        score: Score = Score(test.score),
        max_score: Option<Score> = test.max_score.map(Score),
        reference_score: Option<Score> = test.reference_score.map(Score),
        hidden: bool = test.hidden,
        cpu_ms: f64 = milliseconds(test.cpu),
        wall_ms: f64 = milliseconds(test.wall),
        memory_kib: u64 = kib(test.memory),
        attempts: u32 = test.attempts,
        message: String = test.validation.message.clone(),
        explanation: Option<String> = test.validation.explanation.clone(),
        details: BTreeMap<String, u64> = test.validation.details.clone(),
        stderr: String = test.stderr.clone(),
        reference: Option<Reference> = test.reference.as_ref().map(Reference::new),
        /// It is `command` for a command-line test and `unit` for a unit test, and missing for any other.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kind: Option<String> = (test.kind != TestKind::Program).then(|| test.kind.name().to_owned()),
        /// What the test is about, in the teacher's words.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String> = test.title.clone(),
        /// The teacher's advice, if the test has failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hint: Option<String> = test.hint.clone(),
        /// The run as a terminal would have shown it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        terminal: Option<Text> = test.terminal.as_ref().map(Text::new),
        /// What was printed during a unit test.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        printed: Option<Text> = test.output.as_ref().filter(|_| test.kind == TestKind::Unit).map(Text::new),
        /// How long it waited for a core. It is there only if a busy machine makes its time, near the limit, doubtful.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        busy_wait_ms: Option<f64> = test.busy_wait.map(milliseconds),
        // Only a stored result has the test's data, for its page.
        #[serde(flatten)]
        #[schemars(skip)]
        data: Data = Data::default(),
    }

    #[derive(Deserialize, JsonSchema)]
    pub struct Reference from (validation: &Validation) {
        message: String = validation.message.clone(),
        details: BTreeMap<String, u64> = validation.details.clone(),
    }

    #[derive(Default, Deserialize)]
    pub struct Data from (test: &TestResult) {
        #[serde(skip_serializing_if = "Option::is_none")]
        input: Option<Text> = test.input.as_ref().map(Text::new),
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<Text> = test.output.as_ref().filter(|_| test.kind != TestKind::Unit).map(Text::new),
        #[serde(skip_serializing_if = "Option::is_none")]
        answer: Option<Text> = test.answer.as_ref().map(Text::new),
    }

    #[derive(Deserialize, JsonSchema)]
    pub struct Text from (excerpt: &Excerpt) {
        text: String = excerpt.text.clone(),
        /// How many more bytes there were.
        left_out: u64 = excerpt.left_out.as_u64(),
    }
}

/// Writes the document of `judge run` in pieces, of which only one is in memory at a time.
pub fn spooled_judgement(judgement: &SpooledJudgement) -> impl Iterator<Item = Result<String, Error>> {
    // The tests are the last key, so the document without any is cut off where their list is open.
    let head = indented(Versioned::new(run(judgement, Vec::new()))).trim_end_matches("]\n}").to_owned();
    let tests = judgement.tests().enumerate().map(|(index, test)| {
        let text = format!("{}\n{}", if index == 0 { "" } else { "," }, indented(TestDocument::new(&test?)));
        // JSON escapes the line ends within strings, so this indents only the document's own lines.
        Ok(text.replace('\n', "\n    "))
    });
    std::iter::once(Ok(head)).chain(tests).chain([Ok("\n  ]\n}\n".to_owned())])
}

pub(super) fn run(judgement: &SpooledJudgement, tests: Vec<TestDocument>) -> Run {
    let groups = judgement.groups().map(|(group, tests)| Group::new(group, tests));
    Run::new(judgement.summary(), groups.collect(), tests)
}
