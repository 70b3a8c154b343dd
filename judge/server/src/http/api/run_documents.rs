//! The documents of the routes for runs.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use judge_engine::internal::{Bytes, RunLimits, RunResult};
use judge_engine::{ByteSize, Limits};
use judge_marks::internal::timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::db::DbResult;
use crate::documents::Files;
use crate::http::app::App;
use crate::http::error::{HttpError, HttpResult};
use crate::store::{State, StoredRun};

/// An unknown key is refused, so that a misspelt limit is not ignored.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RunOrder {
    /// The sources, and any files that the program reads.
    pub(super) files: Files,
    /// The language to use, instead of detecting it.
    pub(super) language: Option<String>,
    /// The file to start from, if there are several programs.
    pub(super) entry: Option<String>,
    stdin: Option<String>,
    /// It takes the place of `stdin` if that is no text.
    stdin_base64: Option<String>,
    /// No shell reads them.
    #[serde(default)]
    pub(super) arguments: Vec<String>,
    /// They go before the sources.
    #[serde(default)]
    pub(super) compiler_options: Vec<String>,
    #[serde(default)]
    pub(super) limits: AskedLimits,
    /// The program is built like a submission to this problem, and runs under its limits.
    pub(super) problem: Option<String>,
    /// The id of an assignment. A student of a course needs it only if several open ones have the problem.
    pub(super) assignment: Option<i64>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AskedLimits {
    cpu_ms: Option<u64>,
    /// By default it is twice the CPU time and one second more.
    wall_ms: Option<u64>,
    memory_kib: Option<u64>,
    /// It holds for each stream and each file.
    output_kib: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Run")]
pub(super) struct RunDocument {
    #[schemars(extend("format" = "uuid"))]
    id: String,
    #[schemars(extend("format" = "date-time"))]
    created: String,
    state: State,
    /// It is null until the run is done.
    result: Option<RunResultDocument>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RunResult")]
struct RunResultDocument {
    /// It is OK, or else the verdict that a test would get for the failure: CE, RE, TLE, MLE, OLE or JE.
    status: String,
    /// Why it failed, in words.
    message: String,
    compiler_log: String,
    /// It is null unless the program has exited by itself.
    exit_code: Option<i32>,
    /// The signal that the program died of, unless the judge has stopped it.
    signal: Option<i32>,
    /// Bytes that are not UTF-8 are replaced.
    stdout: String,
    stderr: String,
    /// These two have the exact bytes of a stream that is not UTF-8, and are null otherwise.
    stdout_base64: Option<String>,
    stderr_base64: Option<String>,
    /// Whether only the start of a stream is kept.
    truncated: bool,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct LanguageList {
    languages: Vec<InstalledLanguage>,
    /// The limits of a run that asks for none.
    usual_limits: LimitsDocument,
    highest_limits: LimitsDocument,
}

#[derive(Serialize, JsonSchema)]
struct InstalledLanguage {
    id: String,
    name: String,
    /// It is null if only the workers have the compiler.
    version: Option<String>,
    endings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RunLimits")]
struct LimitsDocument {
    cpu_ms: u64,
    wall_ms: u64,
    memory_kib: u64,
    output_kib: u64,
}

impl RunOrder {
    pub(super) fn input(&self) -> HttpResult<Vec<u8>> {
        let damaged = |error| HttpError::malformed(format!("`stdin_base64` is not Base64: {error}"));
        match (&self.stdin, &self.stdin_base64) {
            (Some(_), Some(_)) => Err(HttpError::malformed("give `stdin` or `stdin_base64`, but not both")),
            (None, Some(encoded)) => BASE64_STANDARD.decode(encoded).map_err(damaged),
            (text, None) => Ok(text.clone().unwrap_or_default().into_bytes()),
        }
    }

    pub(super) fn has_own_settings(&self) -> bool {
        !self.arguments.is_empty()
            || !self.compiler_options.is_empty()
            || self.limits != AskedLimits::default()
    }
}

impl AskedLimits {
    pub(super) fn within(&self, usual: Limits, most: Limits) -> HttpResult<RunLimits> {
        let usual = LimitsDocument::from(usual);
        let most = LimitsDocument::from(most);
        let checked = |key: &str, asked: Option<u64>, most: u64| match asked {
            Some(number) if !(1..=most).contains(&number) => {
                Err(HttpError::refused(format!("`limits.{key}` must be from 1 to {most} on this server")))
            }
            _ => Ok(asked),
        };
        let mut limits = Limits::new(
            Duration::from_millis(checked("cpu_ms", self.cpu_ms, most.cpu_ms)?.unwrap_or(usual.cpu_ms)),
            ByteSize::kib(
                checked("memory_kib", self.memory_kib, most.memory_kib)?.unwrap_or(usual.memory_kib),
            ),
            ByteSize::kib(
                checked("output_kib", self.output_kib, most.output_kib)?.unwrap_or(usual.output_kib),
            ),
        );
        limits.wall =
            checked("wall_ms", self.wall_ms, most.wall_ms)?.map_or(limits.wall, Duration::from_millis);
        Ok(limits.into())
    }
}

impl From<Limits> for LimitsDocument {
    fn from(Limits { cpu, wall, memory, output, .. }: Limits) -> Self {
        Self {
            cpu_ms: cpu.as_millis() as u64,
            wall_ms: wall.as_millis() as u64,
            memory_kib: memory.as_u64() >> 10,
            output_kib: output.as_u64() >> 10,
        }
    }
}

impl RunDocument {
    pub(super) fn new(run: &StoredRun) -> DbResult<Self> {
        let result = run.result()?.map(RunResultDocument::new);
        Ok(Self { id: run.name.clone(), created: timestamp(run.created), state: run.state(), result })
    }
}

impl RunResultDocument {
    fn new(result: RunResult) -> Self {
        let text = |Bytes(bytes): &Bytes| String::from_utf8_lossy(bytes).into_owned();
        let encoded =
            |Bytes(bytes): &Bytes| str::from_utf8(bytes).is_err().then(|| BASE64_STANDARD.encode(bytes));
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        Self {
            status: result.status.verdict().map_or("OK", |verdict| verdict.code()).to_owned(),
            exit_code: result.exit_code,
            signal: result.signal,
            stdout: text(&result.stdout),
            stderr: text(&result.stderr),
            stdout_base64: encoded(&result.stdout),
            stderr_base64: encoded(&result.stderr),
            truncated: result.is_cut,
            cpu_ms: milliseconds(result.cpu),
            wall_ms: milliseconds(result.wall),
            memory_kib: result.memory_bytes >> 10,
            message: result.message,
            compiler_log: result.compiler_log,
        }
    }
}

impl LanguageList {
    /// The first call asks each compiler for its version, and so blocks.
    pub(super) fn new(app: &App) -> Self {
        let languages = app.run_languages().map(|language| InstalledLanguage {
            id: language.id.clone(),
            name: language.name.clone(),
            version: app.runner.version(language).map(str::to_owned),
            endings: language.endings.clone(),
        });
        Self {
            languages: languages.collect(),
            usual_limits: app.runner.usual_limits().into(),
            highest_limits: app.runner.most_limits().into(),
        }
    }
}
