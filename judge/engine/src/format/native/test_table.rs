//! A `[[tests]]` table as it is written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::alternatives::{ListOr, OneOrMore, TextOr};
use crate::config::LimitChanges;
use crate::problem::MemoryCheck;

/// A string, or `{ file = "PATH" }`.
pub(super) type Contents = TextOr<FileTable>;
pub(super) type Comparisons = Spanned<OneOrMore<TextOr<ComparisonTable>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct TestTable {
    pub(super) name: Option<Spanned<String>>,
    pub(super) title: Option<String>,
    pub(super) hint: Option<String>,
    pub(super) points: Option<Spanned<f64>>,
    pub(super) group: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) hidden: bool,

    pub(super) args: Option<Spanned<Vec<String>>>,
    pub(super) run: Option<Spanned<String>>,
    pub(super) input: Option<Spanned<Contents>>,
    pub(super) dialogue: Option<Spanned<Vec<Spanned<TurnTable>>>>,
    #[serde(default)]
    pub(super) env: BTreeMap<String, Spanned<String>>,
    pub(super) files: Option<Spanned<ListOr<String, BTreeMap<String, Contents>>>>,
    pub(super) before: Option<Spanned<OneOrMore<String>>>,
    pub(super) after: Option<Spanned<OneOrMore<String>>>,
    pub(super) continues: Option<Spanned<bool>>,
    #[serde(default)]
    pub(super) limits: LimitChanges,
    #[serde(default)]
    pub(super) needs: Vec<String>,

    pub(super) status: Option<Spanned<toml::Value>>,
    pub(super) stdout: Option<Comparisons>,
    pub(super) stderr: Option<Comparisons>,
    #[serde(default)]
    pub(super) writes: BTreeMap<String, Comparisons>,
    pub(super) memory_check: Option<Spanned<MemoryCheck>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FileTable {
    pub(super) file: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ComparisonTable {
    /// The text in this file is compared by tokens.
    pub(super) file: Option<String>,
    pub(super) tokens: Option<Contents>,
    pub(super) exact: Option<Contents>,
    pub(super) contains: Option<Contents>,
    pub(super) regex: Option<Contents>,
    pub(super) lines: Option<Contents>,
    #[serde(default)]
    pub(super) ignore_case: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { prompt = \"Height: \", send = \"4\" }")]
pub(super) struct TurnTable {
    #[serde(default)]
    pub(super) prompt: String,
    pub(super) send: String,
    #[serde(default)]
    pub(super) rejected: bool,
}
