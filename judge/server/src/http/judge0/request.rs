//! Checks a submission as Judge0 does, and turns it into a run.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_engine::internal::{Bytes, CommandOptions, RunLimits, RunProgram, RunRequest};
use judge_report::internal::compact;
use judge_sandbox::Restrictions;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::additional_files::unpacked;
use super::languages::Language;
use super::settings::{Setting, settings};
use crate::http::app::App;
use crate::http::error::HttpResult;
use crate::http::protocols::{from_base64, number, text};
use crate::store::{Api, NewRun};

const OPTION_CHARACTERS: usize = 512;
/// The kernel could not start a program with its arguments on a smaller stack.
const LEAST_STACK_BYTES: u64 = 512 << 10;
pub(super) const FLAGS: [&str; 4] = [
    "enable_per_process_and_thread_time_limit",
    "enable_per_process_and_thread_memory_limit",
    "redirect_stderr_to_stdout",
    "enable_network",
];

/// What is wrong with each field of a submission that is refused.
pub(super) type Faults = BTreeMap<&'static str, Vec<String>>;

/// What is stored of a submission beside its run. Keys may be added with a default.
#[derive(Serialize, Deserialize)]
pub(super) struct Details {
    pub(super) language_id: i64,
    pub(super) source_file: Option<String>,
    pub(super) has_stdin: bool,
    pub(super) expected_output: Option<Bytes>,
    /// The other fields of the request, as a reply shows them.
    pub(super) fields: Map<String, Value>,
}

struct Reader<'a> {
    given: &'a Value,
    is_base64: bool,
    faults: Faults,
    fields: Map<String, Value>,
}

/// The outer error is the judge's own.
pub(super) fn admit(app: &App, given: &Value, is_base64: bool) -> HttpResult<Result<NewRun, Faults>> {
    let mut reader = Reader { given, is_base64, faults: Faults::new(), fields: Map::new() };
    let language = reader.language(app);
    let source = reader.bytes("source_code");
    let stdin = reader.bytes("stdin");
    let expected_output = reader.bytes("expected_output").map(Bytes);
    let mut files = reader.additional_files();
    let options = reader.words("compiler_options");
    let arguments = reader.words("command_line_arguments");
    let (limits, repeats) = reader.limits(app);
    let [.., merges_streams, wants_network] = FLAGS.map(|name| reader.flag(name));
    let callback = reader.callback(app);
    if wants_network {
        reader.refuse("enable_network", "enabling network is not allowed");
    }
    reader.check_program(language.map(|(_, language)| language), source.as_deref(), &options);
    let Reader { faults, fields, .. } = reader;
    let Some((language_id, language)) = language.filter(|_| faults.is_empty()) else {
        return Ok(Err(faults));
    };

    let source_file = language.file().map(str::to_owned);
    files.extend(source_file.clone().zip(source.map(Bytes)));
    let options = CommandOptions {
        compiler: [language.usual_options(), options].concat(),
        ..CommandOptions::default()
    };
    let program = RunProgram { files, start: language.start(), options };
    let details = Details { language_id, source_file, has_stdin: stdin.is_some(), expected_output, fields };
    let input = Bytes(stdin.unwrap_or_default());
    let request = RunRequest { program, input, arguments, limits, merges_streams, repeats };
    match app.admit_run(Api::Judge0, &request, compact(details)) {
        Ok(run) => Ok(Ok(NewRun { callback, ..run })),
        Err(error) if error.status.is_client_error() => {
            Ok(Err(Faults::from([("additional_files", vec![error.message])])))
        }
        Err(error) => Err(error),
    }
}

impl Reader<'_> {
    fn refuse(&mut self, name: &'static str, cause: impl Into<String>) {
        self.faults.entry(name).or_default().push(cause.into());
    }

    fn text(&mut self, name: &'static str) -> Option<String> {
        if self.given[name].is_array() || self.given[name].is_object() {
            self.refuse(name, "must be a string");
        }
        text(&self.given[name])
    }

    /// Reads a field that replies show as it was sent, and gives it unless it is blank.
    fn shown_text(&mut self, name: &'static str) -> Option<String> {
        let text = self.text(name);
        self.fields.insert(name.to_owned(), text.clone().into());
        text.filter(|text| !text.trim().is_empty())
    }

    fn decoded(&mut self, name: &'static str, text: &str) -> Vec<u8> {
        from_base64(text).unwrap_or_else(|| {
            self.refuse(name, "is not valid Base64");
            Vec::new()
        })
    }

    fn bytes(&mut self, name: &'static str) -> Option<Vec<u8>> {
        let text = self.text(name)?;
        Some(if self.is_base64 { self.decoded(name, &text) } else { text.into() })
    }

    fn language<'l>(&mut self, app: &'l App) -> Option<(i64, Language<'l>)> {
        let name = "language_id";
        let id = number(&self.given[name]).map(|id| id as i64);
        let language = id.and_then(|id| Some((id, Language::with_id(app, id)?)));
        if id.is_none() {
            self.refuse(name, "can't be blank");
        }
        if language.is_none() {
            self.refuse(
                name,
                format!("language with id {} doesn't exist", id.map(|id| id.to_string()).unwrap_or_default()),
            );
        }
        language
    }

    fn check_program(&mut self, language: Option<Language>, source: Option<&[u8]>, options: &[String]) {
        let has_source = source.is_some_and(|source| !source.trim_ascii().is_empty());
        let is_multi_file = matches!(language, Some(Language::MultiFile));
        if has_source == is_multi_file && !self.faults.contains_key("source_code") {
            self.refuse("source_code", if has_source { "must be blank" } else { "can't be blank" });
        }
        if is_multi_file && self.given["additional_files"].as_str().is_none_or(|zip| zip.trim().is_empty()) {
            self.refuse("additional_files", "can't be blank");
        }
        if !options.is_empty() && language.is_some_and(|language| !language.is_compiled()) {
            self.refuse(
                "compiler_options",
                "setting compiler options is only allowed for compiled languages",
            );
        }
    }

    /// The text is split as a shell would split it, but nothing in it is expanded.
    fn words(&mut self, name: &'static str) -> Vec<String> {
        let line = self.shown_text(name).unwrap_or_default();
        let cause = match shlex::split(&line) {
            _ if line.chars().count() > OPTION_CHARACTERS => {
                format!("is too long (maximum is {OPTION_CHARACTERS} characters)")
            }
            _ if line.contains('\0') => "has a null character".to_owned(),
            None => "has a quotation mark that is not closed".to_owned(),
            Some(words) => return words,
        };
        self.refuse(name, cause);
        Vec::new()
    }

    fn flag(&mut self, name: &'static str) -> bool {
        let is_off = |text: String| ["", "0", "f", "false", "off"].contains(&text.to_lowercase().as_str());
        let is_on = !self.text(name).is_none_or(is_off);
        self.fields.insert(name.to_owned(), is_on.into());
        is_on
    }

    fn number(&mut self, &Setting { name, usual, least, most, is_time }: &Setting) -> f64 {
        let is_given = self.text(name).is_some_and(|text| !text.trim().is_empty());
        let asked = if is_given { number(&self.given[name]) } else { Some(usual) };
        match asked {
            None => self.refuse(name, "is not a number"),
            Some(asked) if asked > most => self.refuse(name, format!("must be less than or equal to {most}")),
            Some(asked) if asked < least => {
                self.refuse(name, format!("must be greater than or equal to {least}"))
            }
            Some(_) => {}
        }
        let taken = asked.filter(|asked| (least..=most).contains(asked)).unwrap_or(usual);
        // Judge0 writes a decimal as a string.
        self.fields.insert(
            name.to_owned(),
            if is_time { format!("{taken:?}").into() } else { (taken as u64).into() },
        );
        // A limit of 0 is none in Judge0.
        if taken > 0.0 { taken } else { most }
    }

    /// Gives the limits, and the number of runs.
    fn limits(&mut self, app: &App) -> (RunLimits, u32) {
        let numbers = settings(app.runner.most_limits()).map(|setting| self.number(&setting));
        let [cpu, _, wall, memory, stack, processes, output, repeats] = numbers;
        let bytes = |kib: f64| (kib * 1024.0) as u64;
        let limits = RunLimits {
            cpu: Duration::from_secs_f64(cpu),
            wall: Duration::from_secs_f64(wall),
            memory_bytes: bytes(memory),
            output_bytes: bytes(output),
            kept_bytes: bytes(output),
            restrictions: Restrictions {
                processes: Some(processes as u64),
                stack_bytes: Some(bytes(stack).max(LEAST_STACK_BYTES)),
                address_space_bytes: None,
            },
        };
        (limits, repeats as u32)
    }

    fn callback(&mut self, app: &App) -> Option<String> {
        let name = "callback_url";
        let address = self.shown_text(name)?.trim().to_owned();
        if app.callback_hosts.is_empty() {
            self.refuse(name, "setting callback is not allowed");
        } else if !app.callback_hosts.allow(&address) {
            self.refuse(name, "setting callback is not allowed for this host and port");
        }
        Some(address)
    }

    fn additional_files(&mut self) -> BTreeMap<String, Bytes> {
        let name = "additional_files";
        let zip = self.shown_text(name).map(|text| self.decoded(name, &text)).unwrap_or_default();
        if zip.is_empty() {
            return BTreeMap::new();
        }
        unpacked(&zip).unwrap_or_else(|error| {
            self.refuse(name, error.message);
            BTreeMap::new()
        })
    }
}
