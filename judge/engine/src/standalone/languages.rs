//! The languages that a run without a problem can be in.

use std::sync::OnceLock;

use crate::config::Language;

/// A language of the config, as this machine has it.
#[derive(Debug)]
pub struct RunLanguage {
    /// As `--language` names it.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// The endings of its sources, without a dot. There is at least one.
    pub endings: Vec<String>,
    /// Whether a compiler makes a program of its sources.
    pub is_compiled: bool,
    /// Whether this machine has its programs.
    pub is_installed: bool,
    /// The command that compiles a source or checks its syntax, with its placeholders.
    pub compile: Vec<String>,
    /// The command that starts a program, with its placeholders.
    pub run: Vec<String>,
    pub(super) version: OnceLock<Option<String>>,
}

impl RunLanguage {
    pub(super) fn new(language: &Language) -> Self {
        Self {
            id: language.id.clone(),
            name: language.name().to_owned(),
            endings: language.extensions().to_vec(),
            is_compiled: language.is_compiled(),
            is_installed: language.is_installed(),
            compile: language.compile().to_vec(),
            run: language.run().to_vec(),
            version: OnceLock::new(),
        }
    }
}

/// Finds the number in what a compiler says of its version.
pub(super) fn version_number(line: &str) -> Option<String> {
    regex!(r"\d+(?:\.\d+)+").find(line).map(|found| found.as_str().to_owned())
}
