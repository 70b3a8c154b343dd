//! The documents of `judge doctor`, `check`, `solve`, `gen`, `list` and `show`.

use std::collections::BTreeMap;

use judge_engine::internal::{Statements, TestSummary};
use judge_engine::{
    CacheDiagnosis, Check, Config, Diagnosis, Error, Generation, GroupSummary, Isolation, LanguageDiagnosis,
    Limits, Obstacle, Problem, Solution, TierDiagnosis,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::document::{Score, VerdictCode, kib, print};
use super::run::{LimitsDocument, Reference};
use super::statement::StatementDocument;

crate::documents! {
    struct Doctor from (diagnosis: &Diagnosis) {
        healthy: bool = diagnosis.is_healthy(),
        isolation: Option<&'static str> = diagnosis.isolation.map(Isolation::name),
        tiers: Vec<Tier> = diagnosis.tiers.iter().map(Tier::new).collect(),
        languages: Vec<Language> = diagnosis.languages.iter().map(Language::new).collect(),
        optional_languages: Vec<Language> = diagnosis.optional_languages.iter().map(Language::new).collect(),
        cache: Option<Cache> = diagnosis.cache.as_ref().ok().map(Cache::new),
    }

    struct Tier from (tier: &TierDiagnosis) {
        name: &'static str = tier.isolation.name(),
        works: bool = tier.obstacle.is_none(),
        enforces: &'static [&'static str] = tier.enforces,
        obstacle: Option<ObstacleDocument> = tier.obstacle.as_ref().map(ObstacleDocument::new),
    }

    struct Language from (language: &LanguageDiagnosis) {
        id: String = language.id.clone(),
        works: bool = language.obstacle.is_none(),
        absent: bool = language.is_absent,
        tried: bool = language.was_tried,
        program: Option<String> = language.program.as_ref().map(|path| path.display().to_string()),
        version: Option<String> = language.version.clone(),
        obstacle: Option<ObstacleDocument> = language.obstacle.as_ref().map(ObstacleDocument::new),
        fast_start: Option<FastStart> = language.fast_start.as_ref().map(FastStart::new),
    }

    struct FastStart from (tried: &Result<(), String>) {
        works: bool = tried.is_ok(),
        cause: Option<String> = tried.clone().err(),
    }

    struct ObstacleDocument from (obstacle: &Obstacle) {
        cause: String = obstacle.cause.clone(),
        fix: Option<String> = obstacle.fix.clone(),
    }

    struct Cache from (cache: &CacheDiagnosis) {
        folder: String = cache.folder.display().to_string(),
        size_kib: u64 = kib(cache.size),
        bound_kib: u64 = kib(cache.bound),
    }

    #[derive(JsonSchema)]
    pub struct CheckDocument from (check: &Check) {
        verdict: VerdictCode = VerdictCode(check.verdict),
        score: Score = Score(check.validation.score),
        reference_score: Option<Score> = check.reference.as_ref().map(|reference| Score(reference.score)),
        message: String = check.validation.message.clone(),
        explanation: Option<String> = check.validation.explanation.clone(),
        details: BTreeMap<String, u64> = check.validation.details.clone(),
        reference: Option<Reference> = check.reference.as_ref().map(Reference::new),
    }

    struct Solve from (solution: &Solution) {
        answer: String = String::from_utf8_lossy(&solution.answer).into_owned(),
        score: Score = Score(solution.validation.score),
        message: String = solution.validation.message.clone(),
        details: BTreeMap<String, u64> = solution.validation.details.clone(),
    }

    struct Generate from (generation: &Generation) {
        folder: String = generation.folder.clone(),
        tests: usize = generation.tests,
        outdated: Vec<String> = generation.outdated.clone(),
        stray: Vec<String> = generation.stray.clone(),
        reused: usize = generation.reused,
    }

    struct List from (problems: Vec<Outline>) {
        problems: Vec<Outline> = problems,
    }

    struct Show from (outline: Outline, statement: StatementDocument, tests: &[TestSummary]) {
        #[serde(flatten)]
        outline: Outline = outline,
        #[serde(flatten)]
        statement: StatementDocument = statement,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tests: Vec<TestOutline> = tests.iter().map(TestOutline::new).collect(),
    }

    struct TestOutline from (test: &TestSummary) {
        name: String = test.name.clone(),
        title: Option<String> = test.title.clone(),
        max_score: Option<Score> = test.max_score.map(Score),
        hidden: bool = test.hidden,
    }

    #[derive(Deserialize, JsonSchema)]
    pub struct Outline from (problem: &Problem, limits: Limits, groups: &[GroupSummary], max_score: Option<f64>) {
        id: String = problem.id().to_owned(),
        title: String = problem.title().to_owned(),
        // The service leaves this key out, so as not to reveal its folders. For a bundled problem it is null.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(skip)]
        folder: Option<Option<String>> = Some(problem.folder().map(|path| path.display().to_string())),
        limits: LimitsDocument = LimitsDocument::new(limits),
        max_score: Option<Score> = max_score.map(Score),
        groups: Vec<GroupOutline> = groups.iter().map(GroupOutline::new).collect(),
        /// The files that a student writes, if the problem names any.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        hand_in: Vec<String> = problem.files_to_hand_in(),
        /// The teacher's files that are added to each submission, if there are any.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        provided: Vec<String> = problem.provided_files(),
        /// The teacher's files that are added to a submission which lacks them, if there are any.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        fallback: Vec<String> = problem.fallback_files(),
    }

    #[derive(Deserialize, JsonSchema)]
    pub struct GroupOutline from (group: &GroupSummary) {
        name: String = group.name.clone(),
        gate: bool = group.gate,
        tests: usize = group.tests,
        max_score: Option<Score> = group.max_score.map(Score),
    }
}

impl Outline {
    /// Describes a problem whose limits are known.
    pub fn of(problem: &Problem, limits: Limits) -> Result<Self, Error> {
        Ok(Self::new(problem, limits, &problem.summary()?, problem.max_score()?))
    }
}

/// The document of `judge doctor`.
pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    print(Doctor::new(diagnosis))
}

/// The document of `judge check`.
pub fn check(check: &Check) -> String {
    print(CheckDocument::new(check))
}

/// The document of `judge solve`.
pub fn solution(solution: &Solution) -> String {
    print(Solve::new(solution))
}

/// The document of `judge gen`.
pub fn generation(generation: &Generation) -> String {
    print(Generate::new(generation))
}

/// The document of `judge list`.
pub fn problems(problems: &[Problem], config: &Config) -> Result<String, Error> {
    Ok(print(List::new(problems.iter().map(|problem| outline(problem, config)).collect::<Result<_, _>>()?)))
}

/// The document of `judge show`.
pub fn problem(problem: &Problem, config: &Config) -> Result<String, Error> {
    problem_with(problem, config, &Statements::stored(problem), 0)
}

/// The document of `judge show`, with the statement at this `position` among the translations.
pub fn problem_with(
    problem: &Problem,
    config: &Config,
    statements: &Statements,
    position: usize,
) -> Result<String, Error> {
    let statement = &statements.translations[position];
    let rendered = statements.render(statement, &statement.whole, &mut |_| Some(String::new()));
    let mut document =
        StatementDocument::new(statements, statement, &rendered, &|file| file.path().to_owned());
    document.statement.extend(statement.note_on_pdf().filter(|_| statement.is_only_pdf()));
    Ok(print(Show::new(outline(problem, config)?, document, &problem.listed_tests()?)))
}

fn outline(problem: &Problem, config: &Config) -> Result<Outline, Error> {
    let mut outline = Outline::of(problem, problem.limits(config))?;
    if problem.infers_time_limit() {
        outline.limits = LimitsDocument { cpu_ms: None, wall_ms: None, ..outline.limits };
    }
    Ok(outline)
}
