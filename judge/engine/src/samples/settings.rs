//! `samples.toml`, which holds what a problem's statement says about how its samples are run.

use std::path::Path;

use serde::Deserialize;

use crate::config::{Format, LimitChanges, SETTINGS_LIMIT, Text};
use crate::error::{Error, Result};
use crate::text::Document;

pub(super) const SETTINGS_FILE: &str = "samples.toml";
const LONGEST_FILE_NAME: usize = 200;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    pub(super) format: Format,
    pub(super) name: Option<String>,
    pub(super) url: Option<String>,
    pub(super) interactive: bool,
    /// The program reads this file in place of standard input.
    pub(super) input_file: Option<String>,
    /// The program writes this file in place of standard output.
    pub(super) output_file: Option<String>,
    pub(super) tolerance: Option<f64>,
    pub(super) ignore_case: bool,
    pub(super) limits: LimitChanges,
}

impl Settings {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = Document::open_up_to(path, SETTINGS_LIMIT)?.into_string()?;
        let settings: Self = Text::new(path.display(), text).toml()?;
        settings.check().map_err(|cause| Error::file(path.display(), cause))?;
        Ok(settings)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let is_plain = |name: &str| {
            let has_bad_letter = name.contains(|letter: char| letter.is_control() || "/\\".contains(letter));
            !has_bad_letter && !["", ".", ".."].contains(&name) && name.len() <= LONGEST_FILE_NAME
        };
        if let Some(name) = self.input_file.iter().chain(&self.output_file).find(|name| !is_plain(name)) {
            return Err(format!("`{name:.100}` is not the plain name of a file, such as input.txt"));
        }
        match self.tolerance {
            Some(tolerance) if !(0.0..f64::INFINITY).contains(&tolerance) => {
                Err(format!("the tolerance {tolerance} is not a number from 0 up, such as 1e-6"))
            }
            _ => Ok(()),
        }
    }

    /// The text of its file, with the keys that a received problem can have.
    pub(super) fn to_toml(&self) -> String {
        let mut text = "format = 1\n".to_owned();
        let texts = [
            ("name", &self.name),
            ("url", &self.url),
            ("input_file", &self.input_file),
            ("output_file", &self.output_file),
        ];
        for (key, value) in texts {
            // A string without control characters is written alike in JSON and in TOML.
            let value =
                value.as_ref().map(|value| serde_json::Value::from(value.replace(char::is_control, " ")));
            text.extend(value.map(|value| format!("{key} = {value}\n")));
        }
        if self.interactive {
            text += "interactive = true\n";
        }
        text += "\n[limits]\n";
        text.extend(self.limits.time.map(|time| format!("time = \"{}ms\"\n", time.as_millis())));
        text.extend(self.limits.memory.map(|size| format!("memory = \"{}MiB\"\n", size.as_u64() >> 20)));
        text
    }
}
