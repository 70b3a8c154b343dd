//! The parts of the API that the server shares with the client or with workers.
//!
//! Keys may be added, but none is ever renamed or removed. Comments on them also appear in the OpenAPI document.

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_engine::{HandIn, LanguageSummary};
use judge_marks::internal::timestamp;
use judge_report::internal::{Outline, Score, TestDocument, VerdictCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{FILES, NAME_BYTES};
use crate::problems::ServedProblem;
use crate::store::{State, Submission};

judge_report::documents! {
    #[derive(Deserialize, JsonSchema)]
    #[schemars(rename = "Problem")]
    pub(crate) struct ProblemDocument from (served: &ServedProblem) {
        #[serde(flatten)]
        outline: Outline = served.outline.clone(),
        languages: Vec<Language> = served.opened.languages().into_iter().map(Language::new).collect(),
        /// A hash of all that it is judged by.
        revision: String = served.opened.revision().to_owned(),
    }

    #[derive(Deserialize, JsonSchema)]
    pub(crate) struct Language from (language: LanguageSummary) {
        id: String = language.id,
        name: String = language.name,
        endings: Vec<String> = language.endings,
    }

    #[derive(Deserialize, JsonSchema)]
    pub(crate) struct SubmitRequest from (problem: &str, assignment: Option<i64>, hand_in: &HandIn, key: String) {
        problem: String = problem.to_owned(),
        /// The id of an assignment. A student of a course needs it only if several open ones have the problem.
        #[serde(skip_serializing_if = "Option::is_none")]
        assignment: Option<i64> = assignment,
        files: Files = Files::of(hand_in),
        /// Files that there was no room for, to be named in the result.
        #[serde(default)]
        left_out: Vec<String> = hand_in.left_out.iter().take(FILES).cloned().collect(),
        /// The language to use, instead of detecting it.
        language: Option<String> = hand_in.language.clone(),
        /// The file to start from, if there are several programs.
        entry: Option<String> = hand_in.entry.clone(),
        /// With the same key, the same submission is stored only once. Another submission with it gets 409.
        #[schemars(length(min = 1, max = NAME_BYTES))]
        idempotency_key: Option<String> = Some(key),
    }

    #[derive(JsonSchema)]
    #[schemars(rename = "Submission")]
    pub(crate) struct SubmissionDocument from (submission: &Submission) {
        #[schemars(range(min = 1))]
        id: i64 = submission.id,
        user: String = submission.user.clone(),
        problem: String = submission.problem.clone(),
        /// It is there only if the submission is to an assignment.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "i64")]
        assignment: Option<i64> = submission.assignment,
        language: String = submission.language.clone(),
        #[schemars(extend("format" = "date-time"))]
        created: String = timestamp(submission.created),
        state: State = submission.state,
        verdict: Option<VerdictCode> = submission.verdict().map(VerdictCode),
        score: Option<Score> = submission.points().0.map(Score),
        max_score: Option<Score> = submission.points().1.map(Score),
    }

    /// The event `test` has only what a student may know of any test.
    #[derive(Deserialize)]
    pub(crate) struct TestEvent from (test: &TestDocument) {
        name: String = test.name.clone(),
        verdict: VerdictCode = test.verdict,
        score: Score = test.score,
        cpu_ms: f64 = test.cpu_ms,
        memory_kib: u64 = test.memory_kib,
    }
}

// The client skips `S` and keeps `R` as it came, so that `judge submit --json` also prints a newer server's keys.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct WithResult<S, R> {
    #[serde(flatten)]
    pub(crate) submission: S,
    /// It is null until the submission is done.
    pub(crate) result: R,
}

/// The event `state`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct StateEvent {
    pub(crate) state: State,
    pub(crate) ahead: Option<i64>,
    pub(crate) tests: Option<usize>,
}

/// One line of the progress that a worker stores in the queue.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum ProgressLine {
    Compiled { tests: usize },
    Tested(TestEvent),
    TestedHidden { hidden: TestEvent },
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stored {
    #[schemars(range(min = 1))]
    pub(crate) id: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct ErrorDocument {
    /// A message for people.
    pub(crate) error: String,
    /// One of malformed (400), unauthorized (401), forbidden (403), closed (403), no_attempt_left (403),
    /// not_started (403), not_found (404), wrong_method (405), too_slow (408), key_taken (409), too_large (413),
    /// refused (422), too_many (429), failed (500), unavailable (503).
    #[serde(default)]
    #[schemars(!default)]
    pub(crate) code: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Files(#[schemars(length(min = 1, max = FILES))] Vec<File>);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct File {
    /// A relative path, with / between its parts.
    #[schemars(length(min = 1, max = NAME_BYTES))]
    name: String,
    content: String,
    /// The content is the file's text unless this says base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Encoding {
    #[serde(rename = "base64")]
    Base64,
    #[serde(rename = "utf-8", alias = "utf8")]
    Text,
}

impl Files {
    pub(crate) fn of(hand_in: &HandIn) -> Self {
        let file = |name: &String, content, encoding| File { name: name.clone(), content, encoding };
        let texts = hand_in.files.iter().map(|(name, text)| file(name, text.clone(), None));
        let encoded = hand_in.binary_files.iter().map(|(name, bytes)| (name, BASE64_STANDARD.encode(bytes)));
        Self(texts.chain(encoded.map(|(name, text)| file(name, text, Some(Encoding::Base64)))).collect())
    }

    pub(crate) fn into_hand_in(self) -> Result<HandIn, String> {
        let mut hand_in = HandIn::default();
        for File { name, content, encoding } in self.0 {
            if let Some(Encoding::Base64) = encoding {
                let damaged = |error| format!("the content of {name:.80} is not Base64: {error}");
                let bytes = BASE64_STANDARD.decode(content).map_err(damaged)?;
                hand_in.binary_files.push((name, bytes));
            } else {
                hand_in.files.push((name, content));
            }
        }
        Ok(hand_in)
    }
}
