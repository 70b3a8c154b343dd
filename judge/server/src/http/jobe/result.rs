//! Turns a run's result into Jobe's.

use judge_engine::internal::{Bytes, RunResult, RunStatus};
use serde::Serialize;

const COMPILE_ERROR: u8 = 11;
const RUNTIME_ERROR: u8 = 12;
const TIME_LIMIT: u8 = 13;
const SUCCESS: u8 = 15;
const MEMORY_LIMIT: u8 = 17;
const INTERNAL_ERROR: u8 = 20;
const OVERLOAD: u8 = 21;

/// In these languages Jobe takes any message of the compiler for an error, even a warning.
const STRICT_LANGUAGES: [&str; 4] = ["c", "cpp", "java", "python"];

#[derive(Default, Serialize)]
pub(super) struct JobeResult {
    run_id: Option<String>,
    outcome: u8,
    cmpinfo: String,
    stdout: String,
    stderr: String,
}

impl JobeResult {
    pub(super) fn overloaded() -> Self {
        Self { outcome: OVERLOAD, ..Self::default() }
    }

    /// Jobe goes by standard error and not by the exit status, and CodeRunner takes any text there for a crash.
    pub(super) fn new(name: String, language: &str, result: RunResult) -> Self {
        let run_id = Some(name);
        let has_warning = STRICT_LANGUAGES.contains(&language) && !result.compiler_log.trim().is_empty();
        if result.status == RunStatus::CompileError || has_warning {
            let cmpinfo = Some(result.compiler_log).filter(|log| !log.is_empty());
            let cmpinfo = cmpinfo.unwrap_or_else(|| "the compiler failed without a message".to_owned());
            return Self { run_id, outcome: COMPILE_ERROR, cmpinfo, ..Self::default() };
        }
        let mut stderr = text(result.stderr);
        if language == "java" {
            stderr = stderr.replace("\n\t", "\n        ");
        }
        let (outcome, stderr) = match result.status {
            RunStatus::JudgeError => (INTERNAL_ERROR, result.message),
            // Jobe drops the output past its limit, so a program that prints for ever runs out of time there.
            RunStatus::TimeLimit | RunStatus::WallTimeLimit | RunStatus::OutputLimit => {
                (TIME_LIMIT, String::new())
            }
            RunStatus::MemoryLimit if stderr.is_empty() => (MEMORY_LIMIT, stderr),
            _ if result.signal.is_some() => {
                (RUNTIME_ERROR, format!("{stderr}The program {}\n", result.message))
            }
            _ if stderr.is_empty() => (SUCCESS, stderr),
            _ => (RUNTIME_ERROR, stderr),
        };
        Self { run_id, outcome, cmpinfo: String::new(), stdout: text(result.stdout), stderr }
    }
}

/// In a stream that is not UTF-8, each byte that is not printable ASCII is written like `\xc0`.
fn text(Bytes(bytes): Bytes) -> String {
    let shown = |&byte: &u8| match byte {
        b' '..=b'~' | b'\n' | b'\r' | b'\t' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().map(shown).collect())
}
