//! What `config.toml` and `problem.toml` share: the format's version, limits, patterns, and errors that name the line.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Limits;
use regex_lite::Regex;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};

use crate::{Error, Seeds, parse_size, parse_time};

/// The most that is read of a settings file, a statement or a harness.
pub(crate) const SETTINGS_LIMIT: ByteSize = ByteSize::mib(4);
const FORMAT: u32 = 1;

/// Reads the TOML file called `name`.
pub(crate) fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<u32>,
    }
    toml::from_str(text).map_err(|error| {
        // A later format's new keys are not typing mistakes.
        if let Ok(Header { format: Some(format) }) = toml::from_str(text)
            && let Err(cause) = Format::check(format)
        {
            return Error::file(name, cause);
        }
        let Some(span) = error.span() else { return Error::file(name, error.message()) };
        let line = text.as_bytes().iter().take(span.start).filter(|&&byte| byte == b'\n').count();
        let source: String = text.lines().nth(line).unwrap_or_default().trim().chars().take(100).collect();
        let quote = if source.is_empty() { source } else { format!("\n    {source}") };
        Error::file(format!("{name}:{}", line + 1), format!("{}{quote}", error.message().trim_end()))
    })
}

/// The `format` key. A file without one is of format 1.
#[derive(Debug, Default)]
pub(crate) struct Format;

impl Format {
    fn check(format: u32) -> Result<Self, String> {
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
        Limits::new(
            self.time.unwrap_or(limits.cpu),
            self.memory.unwrap_or(limits.memory),
            self.output.unwrap_or(limits.output),
        )
    }
}

/// A regular expression.
#[derive(Debug, Clone)]
pub(crate) struct Pattern(pub(crate) Regex);

fn parsed<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    parse(&String::deserialize(from)?).map_err(D::Error::custom)
}

fn time<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    parsed(from, parse_time).map(Some)
}

fn size<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ByteSize>, D::Error> {
    parsed(from, parse_size).map(Some)
}

pub(crate) fn size_or_zero<'de, D: Deserializer<'de>>(from: D) -> Result<Option<ByteSize>, D::Error> {
    parsed(from, |text| if text.parse() == Ok(ByteSize(0)) { Ok(ByteSize(0)) } else { parse_size(text) })
        .map(Some)
}

pub(crate) fn seeds<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Seeds>, D::Error> {
    parsed(from, str::parse).map(Some)
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        parsed(from, |text| {
            Regex::new(text).map(Self).map_err(|error| format!("not a regular expression: {error}"))
        })
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::check(u32::deserialize(from)?).map_err(D::Error::custom)
    }
}

/// Replaces a leading `~`, as a shell would; `None` if there is no home folder to put there.
pub(crate) fn expand_home(path: &Path) -> Option<PathBuf> {
    path.strip_prefix("~").map_or(Some(path.to_owned()), |rest| Some(std::env::home_dir()?.join(rest)))
}
