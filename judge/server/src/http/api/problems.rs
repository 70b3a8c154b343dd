//! The problems, and the check of one output.

use axum::extract::Path;
use axum::http::Uri;
use judge_report::internal::{CheckDocument, StatementDocument};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reply::ok;
use crate::documents::ProblemDocument;
use crate::http::app::{App, Shared};
use crate::http::body::{Body, RawBody};
use crate::http::checking::{self, Texts};
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::{self, Translated, Within};
use crate::problems::{ServedProblem, file_address};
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
    pub(super) struct ProblemDetails from (served: &ServedProblem, statement: StatementDocument) {
        #[serde(flatten)]
        problem: ProblemDocument = ProblemDocument::new(served),
        #[serde(flatten)]
        statement: StatementDocument = statement,
    }
}

pub(super) async fn list(app: Shared, caller: Caller) -> HttpResult {
    let problems = app.work(&caller, App::own_problems).await?;
    ok(ProblemList { problems: problems.iter().map(|served| ProblemDocument::new(served)).collect() })
}

pub(super) async fn show(app: Shared, caller: Caller, Path(id): Path<String>, uri: Uri) -> HttpResult {
    let Within { assignment } = query::parse(&uri)?;
    let own = app.work(&caller, move |app, caller| app.own_problem(caller, assignment.as_deref(), &id));
    let own = own.await?;
    let statements = &own.served.statements;
    let Translated { lang } = query::parse(&uri)?;
    let chosen = statements.choose(lang.as_deref());
    let (statement, rendered) = chosen.map_err(|error| HttpError::not_found(error.to_string()))?;
    let locate = |file: &_| own.address() + &file_address(file);
    ok(ProblemDetails::new(
        &own.served,
        StatementDocument::new(&statements.all, statement, rendered, &locate),
    ))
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
