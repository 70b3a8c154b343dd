//! The documents of `judge verify`, `stress` and `compare`.

use std::path::Path;

use judge_engine::{
    Comparison, Contestant, Counterexample, Duel, ExampleResult, Finding, SizeBand, Stress, TestResult,
    Verification,
};

use super::document::{Score, VerdictCode, milliseconds, print};
use super::record::CompileLog;
use super::run::TestDocument;

crate::documents! {
    struct Verify from (verifications: &[Verification]) {
        ok: bool = verifications.iter().all(|verification| verification.faults.is_empty()),
        problems: Vec<VerifiedProblem> = verifications.iter().map(VerifiedProblem::new).collect(),
    }

    struct VerifiedProblem from (verification: &Verification) {
        problem: String = verification.problem.clone(),
        ok: bool = verification.faults.is_empty(),
        tests: usize = verification.tests,
        time_limit_ms: Option<u64> = verification.time_limit.map(|limit| limit.as_millis() as u64),
        time_limit_inferred: bool = verification.is_inferred,
        faults: Vec<FindingDocument> = verification.faults.iter().map(FindingDocument::new).collect(),
        warnings: Vec<FindingDocument> = verification.warnings.iter().map(FindingDocument::new).collect(),
        submissions: Vec<Example> = verification.examples.iter().map(Example::new).collect(),
    }

    struct FindingDocument from (finding: &Finding) {
        check: &'static str = finding.check,
        message: String = finding.message.clone(),
    }

    struct Example from (example: &ExampleResult) {
        name: String = example.name.clone(),
        ok: bool = example.is_as_expected,
        verdict: Option<VerdictCode> = example.verdict.map(VerdictCode),
        score: Option<Score> = example.verdict.map(|_| Score(example.score)),
        slowest_ms: Option<f64> = example.verdict.map(|_| milliseconds(example.slowest)),
        skipped: Option<String> = example.skipped.clone(),
    }

    struct StressDocument from (problem: &str, stress: &Stress, failure: Option<FailingInput>) {
        problem: String = problem.to_owned(),
        verdict: VerdictCode = VerdictCode(stress.verdict),
        compile: CompileLog = CompileLog::new(&stress.compilation.log),
        tried: u64 = stress.tried,
        wall_ms: f64 = milliseconds(stress.elapsed),
        failure: Option<FailingInput> = failure,
    }

    struct FailingInput from (found: &Counterexample, file: &Path, command: &str) {
        seed: u64 = found.seed,
        generator: String = found.generator.clone(),
        args: Vec<String> = found.arguments.clone(),
        input: String = file.display().to_string(),
        input_bytes: usize = found.input.len(),
        command: String = command.to_owned(),
        test: TestDocument = TestDocument::new(&found.result),
    }

    struct Compare from (problem: &str, comparison: &Comparison) {
        problem: String = problem.to_owned(),
        input_bytes: Vec<usize> = comparison.sizes.clone(),
        submissions: Vec<Compared> = comparison.contestants.iter().map(Compared::new).collect(),
        pairs: Vec<Pair> = comparison.duels.iter().map(|pair| Pair::new(pair, comparison)).collect(),
        sizes: Vec<Band> = comparison.bands.iter().map(Band::new).collect(),
    }

    struct Compared from (submission: &Contestant) {
        name: String = submission.name.clone(),
        language: String = submission.judgement.language.clone(),
        verdict: VerdictCode = VerdictCode(submission.judgement.verdict),
        score: Score = Score(submission.judgement.score),
        max_score: Option<Score> = submission.judgement.max_score.map(Score),
        relative: f64 = submission.mean_relative(),
        wins: usize = submission.wins,
        losses: usize = submission.losses,
        slowest_ms: f64 = milliseconds(submission.slowest()),
        tests: Vec<ComparedTest> = submission.judgement.tests().zip(&submission.scores).zip(&submission.relative)
            .map(|((test, score), relative)| ComparedTest::new(test, *score, *relative))
            .collect(),
    }

    struct ComparedTest from (test: &TestResult, score: Option<f64>, relative: f64) {
        name: String = test.name.clone(),
        verdict: VerdictCode = VerdictCode(test.verdict),
        score: Option<Score> = score.map(Score),
        relative: f64 = relative,
        cpu_ms: f64 = milliseconds(test.cpu),
    }

    struct Pair from (pair: &Duel, comparison: &Comparison) {
        leader: String = comparison.contestants[pair.leader].name.clone(),
        trailer: String = comparison.contestants[pair.trailer].name.clone(),
        wins: usize = pair.wins,
        losses: usize = pair.losses,
        ties: usize = comparison.sizes.len() - pair.wins - pair.losses,
        lead: f64 = pair.lead,
        p_value: f64 = pair.p_value,
        significant: bool = pair.is_significant(),
    }

    struct Band from (band: &SizeBand) {
        min_bytes: usize = band.smallest,
        max_bytes: usize = band.largest,
        tests: usize = band.tests,
        relative: Vec<f64> = band.relative.clone(),
    }
}

/// The document of `judge verify`.
pub fn verifications(verifications: &[Verification]) -> String {
    print(Verify::new(verifications))
}

/// The document of `judge stress`. `saved` is the file of the failing input, and the command that repeats it.
pub fn stress(problem: &str, stress: &Stress, saved: Option<(&Path, &str)>) -> String {
    let found = stress.counterexample.as_ref().zip(saved);
    let failure = found.map(|(found, (file, command))| FailingInput::new(found, file, command));
    print(StressDocument::new(problem, stress, failure))
}

/// The document of `judge compare`.
pub fn comparison(problem: &str, comparison: &Comparison) -> String {
    print(Compare::new(problem, comparison))
}
