//! What DOMjudge adds to the format: `domjudge-problem.ini`, `.timelimit`, and labels in the examples' sources.

use std::time::Duration;

use crate::config::SETTINGS_LIMIT;
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::location::Location;
use crate::problem::{Expectation, VerdictSet};
use crate::results::Verdict;
use crate::units::parse_time;

pub(super) const SETTINGS: &str = "domjudge-problem.ini";

#[derive(Default)]
pub(super) struct Settings {
    pub(super) name: Option<String>,
    pub(super) time_limit: Option<Duration>,
    /// The key that names a program on the server, if one does.
    program_key: Option<&'static str>,
}

impl Settings {
    /// The time limit in `.timelimit` counts before the one in the settings, as it does in DOMjudge. A program
    /// that the settings name is taken to be the problem's own, so they are refused unless it `has_validator`.
    pub(super) fn read(folder: &Location, has_validator: bool) -> Result<Self> {
        let file = folder.join(SETTINGS);
        let mut settings = Self::default();
        for line in text_of(&file)?.unwrap_or_default().lines() {
            let setting = regex!(r#"^\s*(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|["']?([^;#]*))"#);
            let Some(parts) = setting.captures(line) else { continue };
            let value = (2..=4).find_map(|group| parts.get(group)).map_or("", |value| value.as_str().trim());
            match (parts[1].to_lowercase().as_str(), value) {
                // Every server has the programs `compare` and `run`, which do what the format does by default.
                (_, "") | ("special_compare", "compare") | ("special_run", "run") => {}
                ("name", name) => settings.name = Some(name.to_owned()),
                ("timelimit", time) => settings.time_limit = Some(seconds(&file, time)?),
                ("special_run", _) => settings.program_key = Some("special_run"),
                ("special_compare", _) => _ = settings.program_key.get_or_insert("special_compare"),
                _ => {}
            }
        }
        if let Some(key) = settings.program_key.filter(|_| !has_validator) {
            let advice = "put that into the package as its output validator";
            return Err(Error::file(file, format!("`{key}` names a program on a DOMjudge server; {advice}")));
        }
        let file = folder.join(".timelimit");
        if let Some(time) = text_of(&file)? {
            settings.time_limit = Some(seconds(&file, &time)?);
        }
        Ok(settings)
    }

    /// Whether the outputs go to a program of the problem's own.
    pub(super) fn names_program(&self) -> bool {
        self.program_key.is_some()
    }

    /// Whether that program talks with the submission.
    pub(super) fn names_interactor(&self) -> bool {
        self.program_key == Some("special_run")
    }
}

/// The time limit that DOMjudge's files give a plain folder of tests.
pub(in crate::format) fn domjudge_time_limit(folder: &Location) -> Result<Option<Duration>> {
    Ok(Settings::read(folder, false)?.time_limit)
}

/// Reads a label such as `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`, which lists the verdicts that an example may get.
/// Where its folder `has_label` too, only a list of several says more than that, and a single one is often stale.
pub(super) fn label_in(sources: &Tree, has_label: bool) -> Option<Expectation> {
    let label = regex!(r"@EXPECTED_RESULTS@:([\w ,-]+)");
    let labelled = sources.values().find(|bytes| memchr::memmem::find(bytes, b"@EXPECTED_").is_some())?;
    let text = String::from_utf8_lossy(labelled);
    let found = label.captures(&text)?;
    let codes: Vec<&str> = found[1].split([',', ' ']).filter_map(verdict_code).collect();
    if has_label && codes.len() < 2 {
        return None;
    } else if codes == ["CE"] {
        return Some(Expectation::of_verdict(Verdict::CompileError));
    }
    let required = VerdictSet::parse(&codes).ok().filter(|_| !codes.is_empty())?;
    let permitted = VerdictSet::parse(codes.iter().chain(&["AC"])).ok()?;
    Some(Expectation { permitted, required, is_untimed: codes != ["AC"], ..Expectation::default() })
}

/// DOMjudge takes both its own names of verdicts and those of the format's folders.
fn verdict_code(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().replace('-', "_").as_str() {
        "correct" | "accepted" => "AC",
        "wrong_answer" | "no_output" => "WA",
        "timelimit" | "time_limit_exceeded" => "TLE",
        "run_error" | "run_time_error" | "output_limit" => "RTE",
        "compiler_error" => "CE",
        _ => return None,
    })
}

fn text_of(file: &Location) -> Result<Option<String>> {
    file.is_file().then(|| file.read(SETTINGS_LIMIT)?.into_string()).transpose()
}

fn seconds(file: &Location, text: &str) -> Result<Duration> {
    parse_time(text.trim())
        .map_err(|_| Error::file(file, "its time limit is not a number of seconds, like 2.5"))
}
