//! What the settings files share: the format's version, limits, patterns, and errors that name the line.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Limits;
use regex_lite::Regex;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::error::{Error, Result};
use crate::units::{parse_size, parse_time};

/// The most that is read of a settings file, a statement or a harness.
pub(crate) const SETTINGS_LIMIT: ByteSize = ByteSize::mib(4);
const FORMAT: u32 = 1;

/// A settings file, for errors that name and quote a line of it.
pub(crate) struct Text {
    name: String,
    pub(crate) text: String,
}

impl Text {
    pub(crate) fn new(name: impl Display, text: String) -> Self {
        Self { name: name.to_string(), text }
    }

    pub(crate) fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<u32>,
        }
        toml::from_str(&self.text).map_err(|error| {
            // A file of a later format has unknown keys, which must not be reported as typing mistakes.
            if let Ok(Header { format: Some(format) }) = toml::from_str(&self.text)
                && let Err(cause) = Format::try_from(format)
            {
                return Error::file(&self.name, cause);
            }
            self.error_on(error.span().map(|span| self.line(span.start)), error.message().trim_end())
        })
    }

    /// Gives `FILE:LINE` for the byte at this offset.
    pub(crate) fn place(&self, at: usize) -> String {
        format!("{}:{}", self.name, self.line(at))
    }

    pub(crate) fn error<T>(&self, value: &Spanned<T>, cause: impl Display) -> Error {
        self.error_at(value.span().start, cause)
    }

    pub(crate) fn error_at(&self, at: usize, cause: impl Display) -> Error {
        self.error_on(Some(self.line(at)), cause)
    }

    /// The error names and quotes the `line`, if there is one. Lines count from 1.
    pub(crate) fn error_on(&self, line: Option<usize>, cause: impl Display) -> Error {
        let Some(line) = line.filter(|&line| line > 0) else { return Error::file(&self.name, cause) };
        let source = self.text.lines().nth(line - 1).unwrap_or_default().trim();
        let quote = if source.is_empty() { String::new() } else { format!("\n    {source:.100}") };
        Error::file(format!("{}:{line}", self.name), format!("{cause}{quote}"))
    }

    fn line(&self, at: usize) -> usize {
        self.text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// The `format` key. A file without one is of format 1.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Format;

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(format: u32) -> Result<Self, String> {
        match format {
            FORMAT => Ok(Self),
            _ => Err(format!("it is of format {format}, and this release of judge reads format {FORMAT}")),
        }
    }
}

/// A `[limits]` table, each key of which replaces a default.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LimitChanges {
    #[serde(default, deserialize_with = "time")]
    pub(crate) time: Option<Duration>,
    #[serde(default, deserialize_with = "size")]
    pub(crate) memory: Option<ByteSize>,
    #[serde(default, deserialize_with = "size")]
    pub(crate) output: Option<ByteSize>,
}

impl LimitChanges {
    pub(crate) fn applied_to(self, limits: Limits) -> Limits {
        let cpu = self.time.unwrap_or(limits.cpu);
        Limits::new(cpu, self.memory.unwrap_or(limits.memory), self.output.unwrap_or(limits.output))
    }
}

/// A regular expression.
#[derive(Debug, Clone)]
pub(crate) struct Pattern(pub(crate) Regex);

fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    parse_time(&String::deserialize(from)?).map(Some).map_err(D::Error::custom)
}

fn size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ByteSize>, D::Error> {
    parse_size(&String::deserialize(from)?).map(Some).map_err(D::Error::custom)
}

pub(super) fn size_or_zero<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ByteSize>, D::Error> {
    let text = String::deserialize(from)?;
    let size = if text.parse() == Ok(ByteSize(0)) { Ok(ByteSize(0)) } else { parse_size(&text) };
    size.map(Some).map_err(D::Error::custom)
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let regex = Regex::new(&String::deserialize(from)?);
        regex.map(Self).map_err(|error| D::Error::custom(format!("not a regular expression: {error}")))
    }
}

/// Replaces a leading `~`, as a shell would. Returns `None` if there is no home folder to put there.
pub(crate) fn expand_home(path: &Path) -> Option<PathBuf> {
    path.strip_prefix("~").map_or(Some(path.to_owned()), |rest| Some(std::env::home_dir()?.join(rest)))
}
