//! Turns Jobe's `run_spec` into a run, with the defaults that Jobe has for each language.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_engine::Limits;
use judge_engine::internal::{
    Bytes, CommandOptions, RunLanguage, RunLimits, RunProgram, RunRequest, Start, public_java_class,
};
use judge_sandbox::Restrictions;
use serde_json::Value;

use crate::http::app::App;
use crate::http::error::{HttpError, HttpResult, start_of};
use crate::http::protocols::{number, text};
use crate::http::running::check_amount_of_files;
use crate::limits::NAME_BYTES;
use crate::store::Caller;

/// Jobe's megabyte is 1,000 KiB.
const MEGABYTE: f64 = 1_024_000.0;
const FORBIDDEN_IN_NAMES: &str = "<>:\"/\\|?*#[]@!$&'()+,;={}^~`";

pub(super) struct RunSpec<'a> {
    spec: &'a Value,
    pub(super) language: &'a RunLanguage,
    pub(super) source: String,
}

/// What Jobe does in a language unless a parameter says otherwise.
#[derive(Default)]
struct Defaults {
    compiler: &'static str,
    interpreter: &'static str,
    megabytes: Option<f64>,
}

pub(super) fn jobe_name(language: &RunLanguage) -> &str {
    match language.id.as_str() {
        "python" => "python3",
        "javascript" => "nodejs",
        id => id,
    }
}

pub(super) fn is_file_id(id: &str) -> bool {
    (8..=NAME_BYTES).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

impl<'a> RunSpec<'a> {
    pub(super) fn read(app: &'a App, document: &'a Value) -> HttpResult<Self> {
        let spec = Some(&document["run_spec"]).filter(|spec| spec.is_object());
        let spec = spec.ok_or_else(|| HttpError::malformed("No run_spec attribute found in post data"))?;
        let required = |key: &str| {
            let missing =
                || HttpError::malformed(format!("run_spec is missing the required attribute '{key}'"));
            text(&spec[key]).ok_or_else(missing)
        };
        let source = required("sourcecode")?;
        let name = required("language_id")?.to_lowercase();
        let language = app.run_languages().find(|language| jobe_name(language) == name);
        let unknown = || HttpError::malformed(format!("Language '{}' is not known", start_of(&name)));
        Ok(Self { spec, language: language.ok_or_else(unknown)?, source })
    }

    /// It reads the files that the caller has uploaded, and so blocks.
    pub(super) fn request(&self, app: &App, caller: &Caller) -> HttpResult<RunRequest> {
        let limits = self.limits(app.runner.most_limits())?;
        let path = self.file_name()?;
        let mut files = self.support_files(app, caller)?;
        files.entry(path.clone()).or_insert_with(|| Bytes(self.source.clone().into()));
        let language = self.language.id.clone();
        let checks_syntax = language != "javascript";
        let class = self.parameter("main_class").as_str().map(str::to_owned);
        if class.as_ref().is_some_and(|class| class.len() > NAME_BYTES || class.contains(char::is_control)) {
            return Err(HttpError::malformed("main_class is no name of a class"));
        }
        let start = Start::Entry { language, path, class, checks_syntax };
        let program = RunProgram { files, start, options: self.options()? };
        let mut request =
            RunRequest::new(program, text(&self.spec["input"]).unwrap_or_default().into(), limits);
        request.arguments = self.words("runargs", "")?;
        Ok(request)
    }

    fn parameter(&self, name: &str) -> &Value {
        &self.spec["parameters"][name]
    }

    fn defaults(&self) -> Defaults {
        let none = Defaults::default();
        match self.language.id.as_str() {
            "c" => Defaults { compiler: "-Wall -Werror -std=c99 -x c", ..none },
            "cpp" => Defaults { compiler: "-Wall -Werror", ..none },
            "java" => Defaults { interpreter: "-Xrs -Xss8m -Xmx200m", ..none },
            "javascript" => Defaults { interpreter: "--use_strict", ..none },
            "python" => Defaults { megabytes: Some(1000.0), ..none },
            _ => none,
        }
    }

    fn file_name(&self) -> HttpResult<String> {
        let is_forbidden = |character: char| character.is_control() || FORBIDDEN_IN_NAMES.contains(character);
        // Old releases of CodeRunner call every program in Java `prog.java`.
        match text(&self.spec["sourcefilename"]).filter(|name| !name.is_empty() && name != "prog.java") {
            Some(name) if name.contains(is_forbidden) || name.starts_with(['.', '-']) => {
                Err(HttpError::malformed("The sourcefilename for the run_spec is illegal"))
            }
            Some(name) => Ok(name),
            None => {
                let class = (self.language.id == "java").then(|| public_java_class(&self.source)).flatten();
                Ok(format!("{}.{}", class.as_deref().unwrap_or("prog"), self.language.endings[0]))
            }
        }
    }

    fn support_files(&self, app: &App, caller: &Caller) -> HttpResult<BTreeMap<String, Bytes>> {
        let is_name = |name: &&str| !name.is_empty() && !name.contains('/');
        let missing = || HttpError::not_found("One or more of the specified files is missing/unavailable");
        let listed = self.spec["file_list"].as_array().map_or(&[][..], Vec::as_slice);
        let mut files = BTreeMap::new();
        let mut bytes = 0;
        for file in listed {
            let pair = file[0].as_str().filter(|id| is_file_id(id)).zip(file[1].as_str().filter(is_name));
            let invalid =
                || HttpError::malformed(format!("Invalid file specifier: {}", start_of(&file.to_string())));
            let (id, name) = pair.ok_or_else(invalid)?;
            let contents = app.database.run_file(&caller.token, id)?.ok_or_else(missing)?;
            bytes += contents.len() as u64;
            check_amount_of_files(listed.len(), bytes)?;
            files.insert(name.to_owned(), Bytes(contents));
        }
        Ok(files)
    }

    fn options(&self) -> HttpResult<CommandOptions> {
        let defaults = self.defaults();
        let mut options = CommandOptions {
            runtime: self.words("interpreterargs", defaults.interpreter)?,
            ..CommandOptions::default()
        };
        if self.language.is_compiled {
            options.compiler = self.words("compileargs", defaults.compiler)?;
        }
        if self.is_in_c_family() {
            // Jobe does not optimise, and both the warnings and the faults of a program depend on that.
            options.compiler.insert(0, "-O0".to_owned());
            options.linker = self.words("linkargs", "")?;
        }
        Ok(options)
    }

    fn is_in_c_family(&self) -> bool {
        ["c", "cpp"].contains(&self.language.id.as_str())
    }

    /// Jobe joins a list with spaces for a shell. It is split again as a shell would, but nothing in it is expanded.
    fn words(&self, name: &str, usual: &str) -> HttpResult<Vec<String>> {
        let line = match self.parameter(name) {
            Value::Null => Some(usual.to_owned()),
            Value::Array(items) => {
                items.iter().map(text).collect::<Option<Vec<_>>>().map(|items| items.join(" "))
            }
            other => text(other),
        };
        let wrong = || {
            HttpError::malformed(format!("{name} must be a list of strings whose quotation marks are closed"))
        };
        line.as_deref().and_then(shlex::split).ok_or_else(wrong)
    }

    fn limits(&self, most: Limits) -> HttpResult<RunLimits> {
        let seconds = self.capped("cputime", 5.0, most.cpu.as_secs_f64(), "secs")?;
        let most_megabytes = most.output.as_u64() as f64 / MEGABYTE;
        let file_megabytes = self.capped("disklimit", 20.0, most_megabytes, "MB")?;
        let stream_megabytes = self.capped("streamsize", 2.0, most_megabytes, "MB")?;
        // This limits the address space in Jobe, so questions ask for far more than they use.
        // Jobe ignores it for Java.
        let megabytes = number(self.parameter("memorylimit")).or(self.defaults().megabytes).unwrap_or(400.0);
        let asked_bytes =
            (megabytes > 0.0 && self.language.id != "java").then_some((megabytes * MEGABYTE) as u64);
        let restrictions = Restrictions {
            processes: Some(
                number(self.parameter("numprocs")).filter(|&count| count >= 1.0).unwrap_or(30.0) as u64
            ),
            stack_bytes: None,
            address_space_bytes: asked_bytes
                .filter(|_| self.is_in_c_family() || self.language.id == "pascal"),
        };
        Ok(RunLimits {
            cpu: Duration::from_secs_f64(seconds),
            wall: Duration::from_secs_f64(2.0 * seconds),
            memory_bytes: asked_bytes.unwrap_or(u64::MAX).min(most.memory.as_u64()),
            output_bytes: (file_megabytes.max(stream_megabytes) * MEGABYTE) as u64,
            kept_bytes: (stream_megabytes * MEGABYTE) as u64,
            restrictions,
        })
    }

    /// Reads a limit that the operator caps. A number that is not positive stands for the `most` there is.
    fn capped(&self, name: &str, usual: f64, most: f64, unit: &str) -> HttpResult<f64> {
        match number(self.parameter(name)) {
            None => Ok(usual.min(most)),
            Some(asked) if asked > most => {
                let most = most.floor();
                Err(HttpError::malformed(format!(
                    "{name} exceeds maximum allowed on this Jobe server ({most} {unit})"
                )))
            }
            Some(asked) => Ok(if asked > 0.0 { asked } else { most }),
        }
    }
}
