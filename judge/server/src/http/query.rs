//! What an address says: a submission's id, a filter for a list, and a problem and a deadline for the standings.

use axum::http::Uri;
use judge_engine::Verdict;
use judge_marks::internal::parse_deadline;
use judge_report::internal::VerdictCode;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::{HttpError, HttpResult, start_of};
use crate::limits::PAGE_SIZE;
use crate::store::{Filter, State, Submission};

const USUAL_PAGE_SIZE: i64 = 50;

/// The values stay text until they are checked, so that an error can say what each must be.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(super) struct Listing {
    pub(super) user: Option<String>,
    pub(super) problem: Option<String>,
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
    let pairs: Vec<&str> =
        uri.query().unwrap_or_default().split('&').filter(|pair| !pair.ends_with('=')).collect();
    if pairs.iter().any(|pair| pair.contains("%00")) {
        return Err(HttpError::malformed("the query holds a null character"));
    }
    serde_urlencoded::from_str(&pairs.join("&"))
        .map_err(|error| HttpError::malformed(format!("the query is wrong: {error}")))
}

pub(super) fn submission_id(text: &str) -> HttpResult<i64> {
    text.parse().map_err(|_| no_submission(text))
}

/// Another student's submission gets the same error, which hides whether it exists.
pub(super) fn no_submission(id: impl ToString) -> HttpError {
    HttpError::not_found(format!("you have no submission {}", start_of(&id.to_string())))
}

pub(super) fn verdict(code: Option<&str>) -> HttpResult<Option<Verdict>> {
    value("verdict", code, "AC, PA, WA, TLE, MLE, OLE, RE, CE or JE", |code| {
        Verdict::from_code(&code.to_uppercase())
    })
}

fn value<T>(
    key: &str,
    text: Option<&str>,
    form: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> HttpResult<Option<T>> {
    let wrong =
        |text: &str| HttpError::malformed(format!("`{key}` must be {form}, not `{}`", start_of(text)));
    text.map(|text| parse(text).ok_or_else(|| wrong(text))).transpose()
}

impl Listing {
    /// Gives the filter, and the size of a page.
    pub(super) fn filter(&self) -> HttpResult<(Filter, i64)> {
        let number = |key: &str, text: &Option<String>| {
            value(key, text.as_deref(), "a number from 1 up", |text| {
                text.parse().ok().filter(|&number: &i64| number > 0)
            })
        };
        let filter = Filter {
            user: self.user.clone(),
            problem: self.problem.clone(),
            verdict: verdict(self.verdict.as_deref())?,
            state: value("state", self.state.as_deref(), "queued, running or done", State::called)?,
            before: number("before", &self.before)?,
        };
        Ok((filter, number("limit", &self.limit)?.unwrap_or(USUAL_PAGE_SIZE).min(PAGE_SIZE)))
    }

    /// Cuts `submissions` to a page of that `size`, and gives the query of the next page if there is one.
    pub(super) fn next(&self, submissions: &mut Vec<Submission>, size: i64) -> Option<String> {
        let has_more = submissions.len() as i64 > size;
        submissions.truncate(size as usize);
        let before = Some(submissions.last().filter(|_| has_more)?.id.to_string());
        serde_urlencoded::to_string(Self { before, ..self.clone() }).ok()
    }
}

impl Scope {
    /// Names the sheet, like `grades-cube-until-2026-03-02-23.59.csv`. The time stays in the zone that it was given in.
    pub(super) fn file_name(&self) -> String {
        let minute =
            |time: &String| time.chars().take(16).collect::<String>().replace('T', "-").replace(':', ".");
        let problem = self.problem.as_ref().map(|problem| format!("-{problem}"));
        let deadline = self.until.as_ref().map(|time| format!("-until-{}", minute(time)));
        format!("grades{}{}.csv", problem.unwrap_or_default(), deadline.unwrap_or_default())
    }

    /// Gives the deadline in milliseconds since 1970, as the database keeps times.
    pub(super) fn until(&self) -> HttpResult<Option<i64>> {
        let form = "a time with its zone, like 2026-03-02T23:59:59+01:00";
        value("until", self.until.as_deref(), form, parse_deadline)
    }
}
