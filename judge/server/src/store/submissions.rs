//! Reads submissions. Whatever a caller may not see is not found.

use judge_engine::Verdict;
use judge_report::internal::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::accounts::Caller;
use super::encoding::unpacked;
use crate::db::{Database, DbResult, FromRow, Value, row, values};

const STATE: &str =
    "CASE WHEN expires IS NULL THEN 'done' WHEN expires < {now} THEN 'queued' ELSE 'running' END";
const TABLES: &str =
    "submissions JOIN accounts ON accounts.id = account LEFT JOIN queue ON queue.submission = submissions.id";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Queued,
    Running,
    Done,
}

row! {
    /// A submission as a list shows it.
    pub(crate) struct Submission {
        pub(crate) id: i64,
        pub(crate) user: String,
        pub(crate) problem: String,
        pub(crate) language: String,
        pub(crate) created: i64,
        pub(crate) state: State,
        verdict: Option<String>,
        score: Option<f64>,
        max_score: Option<f64>,
    }
}

row! {
    /// How far a submission in the queue has got.
    pub(crate) struct Progress {
        pub(crate) state: State,
        pub(crate) lease: String,
        /// The worker has added these lines of JSON.
        pub(crate) lines: String,
        /// While it waits, this many submissions come before it.
        pub(crate) ahead: Option<i64>,
    }
}

#[derive(Default)]
pub(crate) struct Filter {
    pub(crate) user: Option<String>,
    pub(crate) problem: Option<String>,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) state: Option<State>,
    pub(crate) before: Option<i64>,
}

impl State {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Done => "done",
        }
    }

    pub(crate) fn called(name: &str) -> Option<Self> {
        [Self::Queued, Self::Running, Self::Done].into_iter().find(|state| state.name() == name)
    }
}

impl FromRow for State {
    fn from_row(columns: &mut dyn Iterator<Item = Value<'static>>) -> Option<Self> {
        Self::called(&String::from_row(columns)?)
    }
}

impl Submission {
    /// A submission has no verdict while it is being judged again.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.verdict.as_deref().and_then(Verdict::from_code).filter(|_| self.state == State::Done)
    }

    /// Gives the score and the maximum score.
    pub(crate) fn points(&self) -> (Option<f64>, Option<f64>) {
        match self.verdict() {
            None | Some(Verdict::JudgeError) => (None, None),
            Some(_) => (self.score, self.max_score),
        }
    }
}

fn columns() -> String {
    let about = "submissions.id, name, submissions.problem, language, submissions.created";
    format!("{about}, {STATE}, verdict, score, max_score")
}

/// Gives the only account whose submissions the caller may see. A teacher may see all.
fn own_account(caller: &Caller) -> Option<i64> {
    (!caller.is_teacher()).then_some(caller.id)
}

impl Database {
    /// Finds a submission. Its record comes with it only if that is wanted and the submission is done.
    pub(crate) fn submission(
        &self,
        caller: &Caller,
        id: i64,
        wants_record: bool,
    ) -> DbResult<Option<(Submission, Option<Record>)>> {
        let record = match wants_record {
            false => "NULL",
            true if caller.is_teacher() => "for_teacher",
            true => "for_student",
        };
        let sql = format!(
            "SELECT {}, (SELECT {record} FROM results WHERE results.submission = $1 AND expires IS NULL)
             FROM {TABLES} WHERE submissions.id = $1 AND account = COALESCE($2, account)",
            columns()
        );
        let found: Option<(Submission, Option<Vec<u8>>)> =
            self.read(&sql, values![id, own_account(caller)])?.pop();
        found
            .map(|(submission, record)| Ok((submission, record.as_deref().map(unpacked).transpose()?)))
            .transpose()
    }

    /// Lists the newest submission first.
    pub(crate) fn submissions(
        &self,
        caller: &Caller,
        filter: &Filter,
        most: i64,
    ) -> DbResult<Vec<Submission>> {
        let Filter { user, problem, verdict, state, before } = filter;
        let text = |text: Option<&str>| text.map(|text| Value::Text(Some(text.to_owned().into())));
        let conditions = [
            ("account = $", own_account(caller).map(Value::from)),
            ("account = (SELECT id FROM accounts WHERE name = $)", text(user.as_deref())),
            ("submissions.problem = $", text(problem.as_deref())),
            ("expires IS NULL AND verdict = $", text(verdict.map(Verdict::code))),
            (&format!("{STATE} = $"), text(state.map(State::name))),
            ("submissions.id < $", before.map(Value::from)),
        ];
        let mut sql = format!("SELECT {} FROM {TABLES} WHERE true", columns());
        let mut parameters = vec![most.into()];
        for (condition, value) in conditions {
            let Some(value) = value else { continue };
            parameters.push(value);
            sql += &format!(" AND {}", condition.replace('$', &format!("${}", parameters.len())));
        }
        self.read(&(sql + " ORDER BY submissions.id DESC LIMIT $1"), &parameters)
    }

    /// Gives `None` once the submission has left the queue. It skips the first `known` characters written under `lease`.
    pub(crate) fn progress(&self, id: i64, lease: &str, known: usize) -> DbResult<Option<Progress>> {
        let sql = format!(
            "SELECT {STATE}, lease, CASE WHEN lease = $2 THEN substr(progress, CAST($3 AS INTEGER)) ELSE progress END,
                 CASE WHEN expires < {{now}} THEN (SELECT count(*) FROM queue AS other
                     WHERE (other.turn, other.submission) < (queue.turn, queue.submission)) END
             FROM queue WHERE submission = $1"
        );
        Ok(self.read(&sql, values![id, lease, known as i64 + 1])?.pop())
    }
}
