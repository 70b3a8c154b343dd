//! Shows a run as Judge0 shows a submission.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_engine::internal::{RunRequest, RunResult};
use judge_marks::internal::timestamp;
use serde_json::{Map, Value, json};

use super::client::Query;
use super::request::Details;
use super::status::{self, Status};
use crate::db::DbResult;
use crate::http::error::{HttpError, HttpResult, start_of};
use crate::store::{State, StoredRun};

const USUAL_FIELDS: &str = "stdout time memory stderr token compile_output message status";
/// Judge0's own client fails on any other key.
const ALL_FIELDS: &str = "source_code language_id stdin expected_output stdout status_id created_at finished_at time \
    memory stderr token number_of_runs cpu_time_limit cpu_extra_time wall_time_limit memory_limit stack_limit \
    max_processes_and_or_threads enable_per_process_and_thread_time_limit enable_per_process_and_thread_memory_limit \
    max_file_size compile_output exit_code exit_signal message wall_time compiler_options command_line_arguments \
    redirect_stderr_to_stdout callback_url additional_files enable_network status language";

/// Which fields a reply has, and how it writes their bytes.
pub(super) struct ReplyFormat {
    fields: Vec<&'static str>,
    is_base64: bool,
}

/// A field has bytes that are not UTF-8, and the client has not asked for Base64.
pub(super) struct NotText;

pub(super) struct Submission<'a> {
    run: &'a StoredRun,
    details: Details,
    request: Option<RunRequest>,
    result: Option<RunResult>,
}

impl ReplyFormat {
    pub(super) fn asked(query: &Query) -> HttpResult<Self> {
        let asked = Vec::from_iter(
            query.get("fields").unwrap_or_default().split(',').filter(|name| !name.is_empty()),
        );
        let known = |name: &&str| ALL_FIELDS.split(' ').find(|known| known == name);
        let invalid =
            Vec::from_iter(asked.iter().copied().filter(|name| *name != "*" && known(name).is_none()));
        let fields = if !invalid.is_empty() {
            return Err(HttpError::malformed(format!("invalid fields: [{}]", start_of(&invalid.join(", ")))));
        } else if asked.is_empty() {
            USUAL_FIELDS.split(' ').collect()
        } else {
            ALL_FIELDS.split(' ').filter(|name| asked.contains(name) || asked.contains(&"*")).collect()
        };
        Ok(Self { fields, is_base64: query.is_on("base64_encoded") })
    }

    pub(super) fn of_callback() -> Self {
        Self { fields: USUAL_FIELDS.split(' ').collect(), is_base64: true }
    }

    pub(super) fn in_base64(self) -> Self {
        Self { is_base64: true, ..self }
    }

    /// Whether the run must be read with its request.
    pub(super) fn wants_request(&self) -> bool {
        self.fields.iter().any(|name| ["source_code", "stdin"].contains(name))
    }

    fn bytes(&self, bytes: Option<&[u8]>) -> Result<Value, NotText> {
        match bytes {
            None => Ok(Value::Null),
            Some(bytes) if self.is_base64 => Ok(BASE64_STANDARD.encode(bytes).into()),
            Some(bytes) => str::from_utf8(bytes).map(Value::from).map_err(|_| NotText),
        }
    }
}

impl<'a> Submission<'a> {
    pub(super) fn new(run: &'a StoredRun) -> DbResult<Self> {
        Ok(Self { run, details: run.details()?, request: run.request()?, result: run.result()? })
    }

    pub(super) fn status(&self) -> Status {
        let expected = self.details.expected_output.as_ref().map(|bytes| &bytes.0[..]);
        match &self.result {
            Some(result) => Status::of(result, expected),
            None if self.run.state() == State::Running => Status::Processing,
            None => Status::InQueue,
        }
    }

    /// `language_name` is asked for the name of an id only if the form has that field.
    pub(super) fn document(
        &self,
        reply_format: &ReplyFormat,
        language_name: impl Fn(i64) -> String,
    ) -> Result<Value, NotText> {
        let mut document = Map::new();
        for &name in &reply_format.fields {
            let id = self.details.language_id;
            let value = if name == "language" {
                json!({ "id": id, "name": language_name(id) })
            } else {
                self.field(name, reply_format)?
            };
            document.insert(name.to_owned(), value);
        }
        Ok(document.into())
    }

    fn field(&self, name: &str, reply_format: &ReplyFormat) -> Result<Value, NotText> {
        let Self { run, details, request, result } = self;
        let result = result.as_ref();
        let ran = result.filter(|result| result.status.has_run());
        let output = |bytes: Option<&[u8]>| reply_format.bytes(bytes.filter(|bytes| !bytes.is_empty()));
        let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
        Ok(match name {
            "token" => run.name.clone().into(),
            "created_at" => timestamp(run.created).into(),
            "finished_at" => run.finished.map(timestamp).into(),
            "status" => self.status().document(),
            "status_id" => (self.status() as usize).into(),
            "language_id" => details.language_id.into(),
            "source_code" => {
                let source = request.as_ref().zip(details.source_file.as_ref());
                reply_format
                    .bytes(source.and_then(|(request, file)| Some(&request.program.files.get(file)?.0[..])))?
            }
            "stdin" => reply_format
                .bytes(request.as_ref().filter(|_| details.has_stdin).map(|request| &request.input.0[..]))?,
            "expected_output" => {
                reply_format.bytes(details.expected_output.as_ref().map(|bytes| &bytes.0[..]))?
            }
            "stdout" => output(ran.map(|result| &result.stdout.0[..]))?,
            "stderr" => output(ran.map(|result| &result.stderr.0[..]))?,
            "compile_output" => output(result.map(|result| result.compiler_log.as_bytes()))?,
            "message" => output(result.and_then(status::message).as_deref().map(str::as_bytes))?,
            "time" => ran.map(|result| seconds(result.cpu)).into(),
            "wall_time" => ran.map(|result| seconds(result.wall)).into(),
            "memory" => ran.map(|result| result.memory_bytes >> 10).into(),
            "exit_code" => ran.map(|result| status::exit(result).0).into(),
            "exit_signal" => ran.and_then(|result| status::exit(result).1).into(),
            _ => details.fields.get(name).cloned().unwrap_or_default(),
        })
    }
}
