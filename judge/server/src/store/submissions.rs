//! Reads submissions. Whatever a caller may not see is not found.

use judge_engine::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::accounts::Caller;
use super::encoding::unpacked;
use crate::db::{Database, DbResult, FromRow, Value, row, values};

const STATE: &str =
    "CASE WHEN expires IS NULL THEN 'done' WHEN expires < {now} THEN 'queued' ELSE 'running' END";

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
        packed_record: Option<Vec<u8>>,
    }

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

    /// Gives the stored result, if that was read with the submission. Another release may have written it.
    pub(crate) fn record(&self) -> DbResult<Option<serde_json::Value>> {
        self.packed_record.as_deref().map(unpacked).transpose()
    }

    /// Gives the score and the maximum score.
    pub(crate) fn points(&self) -> (Option<f64>, Option<f64>) {
        match self.verdict() {
            None | Some(Verdict::JudgeError) => (None, None),
            Some(_) => (self.score, self.max_score),
        }
    }
}

/// Begins a query for [`Submission`]s. `record` is the expression for the last column.
fn select(record: &str) -> String {
    format!(
        "SELECT submissions.id, name, submissions.problem, language, submissions.created, {STATE}, verdict,
             score, max_score, {record}
         FROM submissions JOIN accounts ON accounts.id = account LEFT JOIN queue ON queue.submission = submissions.id"
    )
}

/// Gives the only account whose submissions the caller may see. A teacher may see all.
fn own_account(caller: &Caller) -> Option<i64> {
    (!caller.is_teacher()).then_some(caller.id)
}

impl Database {
    /// Finds a submission. Its record comes with it only if that is wanted and the submission is done.
    pub(crate) fn submission(&self, by: &Caller, id: i64, with_record: bool) -> DbResult<Option<Submission>> {
        let column = if by.is_teacher() { "for_teacher" } else { "for_student" };
        let record = format!("(SELECT {column} FROM results WHERE submission = $1 AND expires IS NULL)");
        let sql = select(if with_record { &record } else { "NULL" });
        let sql = sql + " WHERE submissions.id = $1 AND account = COALESCE($2, account)";
        Ok(self.read(&sql, values![id, own_account(by)])?.pop())
    }

    /// Lists the newest submission first.
    pub(crate) fn submissions(&self, by: &Caller, filter: &Filter, most: i64) -> DbResult<Vec<Submission>> {
        let Filter { user, problem, verdict, state, before } = filter;
        let conditions = [
            ("account = $", own_account(by).map(Value::from)),
            ("account = (SELECT id FROM accounts WHERE name = $)", user.as_ref().map(Value::from)),
            ("submissions.problem = $", problem.as_ref().map(Value::from)),
            ("expires IS NULL AND verdict = $", verdict.map(Verdict::code).map(Value::from)),
            (&format!("{STATE} = $"), state.map(State::name).map(Value::from)),
            ("submissions.id < $", before.map(Value::from)),
        ];
        let mut sql = select("NULL") + " WHERE true";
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
