//! Builds the router and its OpenAPI document together, so that neither has a route that the other lacks.

use std::sync::Arc;

use axum::Router;
use axum::handler::Handler;
use axum::routing::{MethodRouter, delete, get, post};
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::documents::ErrorDocument;
use crate::http::app::App;

const DESCRIPTION: &str = "Submit programs and check outputs. Later releases may add keys and routes, and keep \
    these with their meanings. A body may have 4 MiB, and a run's 16 MiB. A student sees only their own submissions, \
    and nothing of hidden tests.";
const EXAMPLE_RUN: &str = "6f1c2a9e-3b7d-4e58-9a40-d2c81f5e7b63";

/// `get`, `post` and `delete` add an operation. The other methods describe the operation that was added last.
pub(super) struct Api {
    pub(super) router: Router<Arc<App>>,
    paths: Value,
    last_path: String,
    last_method: &'static str,
    /// There are two generators, because a request may leave out a null key and a response never does.
    requests: SchemaGenerator,
    responses: SchemaGenerator,
}

impl Api {
    pub(super) fn new() -> Self {
        let mut settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(prefer_one_of));
        settings.definitions_path = "/components/schemas".into();
        let requests = settings.clone().for_deserialize().into();
        let responses = settings.for_serialize().into();
        let paths = json!({});
        Self { router: Router::new(), paths, last_path: String::new(), last_method: "", requests, responses }
    }

    pub(super) fn get<T: 'static>(&mut self, path: &str, handler: impl Handler<T, Arc<App>>) -> &mut Self {
        self.add(path, "get", get(handler))
    }

    pub(super) fn post<T: 'static>(&mut self, path: &str, handler: impl Handler<T, Arc<App>>) -> &mut Self {
        self.add(path, "post", post(handler))
    }

    pub(super) fn delete<T: 'static>(&mut self, path: &str, handler: impl Handler<T, Arc<App>>) -> &mut Self {
        self.add(path, "delete", delete(handler))
    }

    fn add(&mut self, path: &str, method: &'static str, route: MethodRouter<Arc<App>>) -> &mut Self {
        self.router = std::mem::take(&mut self.router).route(path, route);
        self.last_path = path.to_owned();
        self.last_method = method;
        if let Some(id) = id_parameter(path) {
            self.paths[path]["parameters"] = json!([id]);
        }
        self.set("responses", json!({ "default": { "$ref": "#/components/responses/Error" } }))
    }

    fn key(&mut self, key: &str) -> &mut Value {
        &mut self.paths[&self.last_path][self.last_method][key]
    }

    fn set(&mut self, key: &str, value: Value) -> &mut Self {
        *self.key(key) = value;
        self
    }

    pub(super) fn named(&mut self, id: &str, summary: &str) -> &mut Self {
        self.set("operationId", id.into()).set("summary", summary.into())
    }

    pub(super) fn needs_no_token(&mut self) -> &mut Self {
        self.set("security", json!([]))
    }

    /// Each field of `T` is an optional parameter. `place` is `query` or `header`.
    pub(super) fn parameters<T: JsonSchema>(&mut self, place: &str) -> &mut Self {
        let mut fields = schema::<T>(&mut self.requests);
        let parameters = fields["properties"].as_object_mut().into_iter().flatten().map(|(name, schema)| {
            // A parameter may be missing, but is never null.
            if let Some(Value::Array(types)) = schema.get_mut("type") {
                schema["type"] = types.remove(0);
            }
            let mut parameter = json!({ "name": name, "in": place, "schema": schema });
            if let Some(description) = schema.get("description") {
                parameter["description"] = description.clone();
            }
            parameter
        });
        let earlier = self.key("parameters").as_array().cloned().unwrap_or_default();
        self.set("parameters", earlier.into_iter().chain(parameters).collect())
    }

    /// The body may be left out if `T` has no key that is required.
    pub(super) fn takes<T: JsonSchema>(&mut self, example: Value) -> &mut Self {
        let schema = schema::<T>(&mut self.requests);
        let content = json!({ "application/json": { "schema": schema, "example": example } });
        self.set("requestBody", json!({ "required": schema.get("required").is_some(), "content": content }))
    }

    pub(super) fn gives<T: JsonSchema>(&mut self, status: u16, description: &str) -> &mut Self {
        self.key("responses")[status.to_string()] = self.response::<T>("application/json", description);
        self
    }

    pub(super) fn gives_text(&mut self, media_type: &str, description: &str) -> &mut Self {
        self.key("responses")["200"] = self.response::<String>(media_type, description);
        self
    }

    fn response<T: JsonSchema>(&mut self, media_type: &str, description: &str) -> Value {
        json!({ "description": description, "content": { media_type: { "schema": schema::<T>(&mut self.responses) } } })
    }

    pub(super) fn into_document(mut self) -> Value {
        let why = "Why there is no result. With 429 and 503, Retry-After says when to try again.";
        let error = self.response::<ErrorDocument>("application/json", why);
        let mut schemas = self.responses.take_definitions(true);
        schemas.extend(self.requests.take_definitions(true));
        let token = json!({ "type": "http", "scheme": "bearer", "description": "From `judge token add`" });
        json!({
            "openapi": "3.1.0",
            "info": { "title": "judge", "version": "1", "description": DESCRIPTION },
            "security": [{ "token": [] }],
            "paths": self.paths,
            "components": { "securitySchemes": { "token": token }, "responses": { "Error": error }, "schemas": schemas },
        })
    }
}

fn id_parameter(path: &str) -> Option<Value> {
    let (schema, example) = match path.split_once("/{id}")?.0 {
        "/api/v1/submissions" => (json!({ "type": "integer", "format": "int64", "minimum": 1 }), json!(1)),
        "/api/v1/runs" => (json!({ "type": "string", "format": "uuid" }), json!(EXAMPLE_RUN)),
        _ => (json!({ "type": "string" }), json!("sokoban")),
    };
    Some(json!({ "name": "id", "in": "path", "required": true, "schema": schema, "example": example }))
}

fn schema<T: JsonSchema>(generator: &mut SchemaGenerator) -> Value {
    let mut schema = T::json_schema(generator);
    RecursiveTransform(prefer_one_of).transform(&mut schema);
    schema.into()
}

/// The alternatives in these documents exclude each other, which `oneOf` says and `anyOf` does not.
fn prefer_one_of(schema: &mut Schema) {
    if let Some(alternatives) = schema.remove("anyOf") {
        schema.insert("oneOf".to_owned(), alternatives);
    }
}
