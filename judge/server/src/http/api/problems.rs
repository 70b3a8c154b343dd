//! The problems, and the check of one output.

use axum::extract::Path;
use axum::http::Uri;
use judge_engine::Excerpt;
use judge_report::internal::CheckDocument;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reply::ok;
use crate::documents::ProblemDocument;
use crate::http::app::{App, Shared};
use crate::http::body::{Body, RawBody};
use crate::http::checking::{self, Texts};
use crate::http::error::HttpResult;
use crate::http::query::{self, Within};
use crate::problems::ServedProblem;
use crate::store::Caller;

#[derive(Deserialize, JsonSchema)]
pub(super) struct CheckRequest {
    input: String,
    output: String,
    answer: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ProblemList {
    problems: Vec<ProblemDocument>,
}

judge_report::documents! {
    #[derive(JsonSchema)]
    pub(super) struct ProblemDetails from (served: &ServedProblem) {
        #[serde(flatten)]
        problem: ProblemDocument = ProblemDocument::new(served),
        /// It is Markdown, but that of a package may be LaTeX.
        statement: String = served.statement.clone(),
        /// Up to three small tests that are not hidden.
        samples: Vec<Sample> = served.samples.iter().map(|(input, answer)| Sample::new(input, answer)).collect(),
    }

    #[derive(JsonSchema)]
    pub(super) struct Sample from (input: &Excerpt, answer: &Option<Excerpt>) {
        input: String = input.text.clone(),
        answer: Option<String> = answer.as_ref().map(|answer| answer.text.clone()),
    }
}

pub(super) async fn list(app: Shared, caller: Caller) -> HttpResult {
    let problems = app.work(&caller, App::own_problems).await?;
    ok(ProblemList { problems: problems.iter().map(|served| ProblemDocument::new(served)).collect() })
}

pub(super) async fn show(app: Shared, caller: Caller, Path(id): Path<String>, uri: Uri) -> HttpResult {
    let Within { assignment } = query::parse(&uri)?;
    let own = app.work(&caller, move |app, caller| app.own_problem(caller, assignment.as_deref(), &id));
    ok(ProblemDetails::new(&own.await?.served))
}

pub(super) async fn check(
    app: Shared,
    caller: Caller,
    id: Path<String>,
    uri: Uri,
    body: RawBody,
) -> HttpResult {
    let Within { assignment } = query::parse(&uri)?;
    let mut body = Body::read(&app, Some(&caller), body).await?;
    let texts = move || {
        let CheckRequest { input, output, answer } = body.json()?;
        Ok(Texts { input: input.into(), output: output.into(), answer: answer.map(Into::into) })
    };
    ok(CheckDocument::new(&checking::check(&app, &caller, assignment, &id, texts).await?))
}
