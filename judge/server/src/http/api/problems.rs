//! The problems, and the check of one output.

use axum::extract::{Path, State};
use judge_engine::Excerpt;
use judge_report::json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ok;
use crate::http::body::Body;
use crate::http::checking::{self, Texts};
use crate::http::{Answer, Fault, Shared};
use crate::shelf::Ready;
use crate::store::Caller;

#[derive(Deserialize)]
struct Checked {
    input: String,
    output: String,
    answer: Option<String>,
}

pub(super) async fn list(State(app): Shared, _: Caller) -> Answer {
    let problems: Value = app.library.shelf.all().iter().map(|ready| outline(ready)).collect();
    ok(json!({ "problems": problems }))
}

pub(super) async fn show(State(app): Shared, _: Caller, Path(id): Path<String>) -> Answer {
    let ready = app.problem(&id)?;
    let mut document = outline(&ready);
    let brief = &ready.brief;
    document["statement"] = json!(brief.statement);
    document["samples"] = brief.samples.iter().map(sample).collect();
    ok(document)
}

pub(super) async fn check(
    State(app): Shared,
    caller: Caller,
    Path(id): Path<String>,
    body: axum::body::Body,
) -> Answer {
    let mut body = Body::read(&app, Some(&caller), body).await?;
    let texts = move || {
        let Checked { input, output, answer } = body.json()?;
        Ok::<_, Fault>(Texts { input: input.into(), output: output.into(), answer: answer.map(Into::into) })
    };
    ok(json::check_value(&checking::check(&app, &caller, &id, texts).await?))
}

fn sample((input, answer): &(Excerpt, Option<Excerpt>)) -> Value {
    json!({ "input": input.text, "answer": answer.as_ref().map(|answer| &answer.text) })
}

fn outline(Ready { station, brief, .. }: &Ready) -> Value {
    let mut outline = brief.outline.clone();
    let languages = station.languages().into_iter();
    outline["languages"] = languages
        .map(|language| json!({ "id": language.id, "name": language.name, "endings": language.endings }))
        .collect();
    outline["revision"] = station.revision().into();
    outline
}
