//! Finds what an address asks for: one submission's id, a page of submissions, or the standings.

use axum::http::Uri;
use judge_engine::Verdict;
use judge_marks::internal::parse_deadline;
use judge_report::internal::VerdictCode;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::app::{App, Shared};
use super::error::{HttpError, HttpResult, start_of};
use crate::limits::PAGE_SIZE;
use crate::name_search::NameSearch;
use crate::standings::Standings;
use crate::store::{Caller, Filter, State, Submission};

const USUAL_PAGE_SIZE: i64 = 50;

/// The values stay text until they are checked, so that an error can say what each must be.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Listing {
    pub(super) user: Option<String>,
    /// Only people whose names have these parts are listed, whatever the letter case and the accents.
    pub(super) name: Option<String>,
    pub(super) problem: Option<String>,
    #[schemars(with = "i64", range(min = 1))]
    pub(super) assignment: Option<String>,
    #[schemars(with = "VerdictCode")]
    pub(super) verdict: Option<String>,
    #[schemars(with = "State")]
    state: Option<String>,
    /// More than 500 counts as 500.
    #[schemars(with = "i64", range(min = 1), extend("default" = USUAL_PAGE_SIZE))]
    limit: Option<String>,
    /// Only lower ids are listed.
    #[schemars(with = "i64", range(min = 1))]
    before: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Within {
    /// The id of an assignment. A student of a course needs it only if several open ones have the problem.
    #[schemars(with = "i64", range(min = 1))]
    pub(super) assignment: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Translated {
    /// The language of the statement, such as `sv`.
    pub(super) lang: Option<String>,
}

/// An unknown key is refused, so that a misspelt deadline is not ignored.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Scope {
    /// Only this problem counts.
    pub(super) problem: Option<String>,
    /// Later submissions do not count.
    #[schemars(extend("format" = "date-time"))]
    until: Option<String>,
}

/// A key with an empty value counts as missing, because a form sends its blank fields that way.
pub(super) fn parse<T: DeserializeOwned>(uri: &Uri) -> HttpResult<T> {
    let query = uri.query().unwrap_or_default();
    let pairs: Vec<&str> = query.split('&').filter(|pair| !pair.ends_with('=')).collect();
    if pairs.iter().any(|pair| pair.contains("%00")) {
        return Err(HttpError::malformed("the query holds a null character"));
    }
    serde_urlencoded::from_str(&pairs.join("&"))
        .map_err(|error| HttpError::malformed(format!("the query is wrong: {error}")))
}

pub(super) fn submission_id(text: &str) -> HttpResult<i64> {
    text.parse().map_err(|_| HttpError::no_submission(text))
}

pub(super) fn verdict(code: Option<&str>) -> HttpResult<Option<Verdict>> {
    let codes = "AC, PA, WA, TLE, MLE, OLE, RE, CE or JE";
    value("verdict", code, codes, |code| Verdict::from_code(&code.to_uppercase()))
}

fn number(key: &str, text: Option<&str>) -> HttpResult<Option<i64>> {
    value(key, text, "a number from 1 up", |text| text.parse().ok().filter(|&number| number > 0))
}

/// Reads the value of `key`, if it is given. `form` tells the caller what it must look like.
fn value<T>(key: &str, text: Option<&str>, form: &str, read: fn(&str) -> Option<T>) -> HttpResult<Option<T>> {
    let wrong = |text| HttpError::malformed(format!("`{key}` must be {form}, not `{}`", start_of(text)));
    text.map(|text| read(text).ok_or_else(|| wrong(text))).transpose()
}

impl Listing {
    /// Gives one page of submissions, and the query of the next page if there is one.
    pub(super) async fn read(
        &self,
        app: &Shared,
        caller: &Caller,
    ) -> HttpResult<(Vec<Submission>, Option<String>)> {
        let filter = Filter {
            user: self.user.clone(),
            name: self.name.as_deref().map(NameSearch::new),
            problem: self.problem.as_deref().map(|name| app.id_of_label(name).to_owned()),
            assignment: number("assignment", self.assignment.as_deref())?,
            team_of: None,
            verdict: verdict(self.verdict.as_deref())?,
            state: value("state", self.state.as_deref(), "queued, running or done", State::called)?,
            before: number("before", self.before.as_deref())?,
        };
        let size = number("limit", self.limit.as_deref())?.unwrap_or(USUAL_PAGE_SIZE).min(PAGE_SIZE);
        let read = app.work(caller, move |app, by| Ok(app.database.submissions(by, &filter, size + 1)?));
        let mut submissions = read.await?;
        let has_more = submissions.len() as i64 > size;
        submissions.truncate(size as usize);
        let last = submissions.last().filter(|_| has_more);
        let next = last.map(|last| Self { before: Some(last.id.to_string()), ..self.clone() });
        Ok((submissions, next.and_then(|next| serde_urlencoded::to_string(next).ok())))
    }
}

impl Scope {
    /// Names the sheet, like `grades-cube-until-2026-03-02-23.59.csv`. The time stays in the zone that it was given in.
    pub(super) fn file_name(&self) -> String {
        let minute = |time: &str| format!("{time:.16}").replace('T', "-").replace(':', ".");
        let problem = self.problem.as_ref().map(|problem| format!("-{problem}"));
        let deadline = self.until.as_ref().map(|time| format!("-until-{}", minute(time)));
        format!("grades{}{}.csv", problem.unwrap_or_default(), deadline.unwrap_or_default())
    }

    pub(super) fn standings(&self, app: &App) -> HttpResult<Standings> {
        let form = "a time with its zone, like 2026-03-02T23:59:59+01:00";
        let until = value("until", self.until.as_deref(), form, parse_deadline)?.unwrap_or(i64::MAX);
        let (problems, missing) = match &self.problem {
            Some(id) => (vec![app.problem(app.id_of_label(id))?], Vec::new()),
            None => (app.problems.of_service(), app.database.missing_problems()?),
        };
        let problems: Vec<_> = problems.iter().map(|served| &served.opened).collect();
        Ok(Standings { missing, ..Standings::of(&app.database, &problems, until)? })
    }
}
