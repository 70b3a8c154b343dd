//! A package's YAML files, whose keys take several shapes, with errors that name the line and the key.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{self, Error, Result};
use crate::location::Location;
use crate::problem::Constants;

pub(super) struct Yaml {
    text: Text,
    root: Value,
}

enum Value {
    Null,
    Scalar(String),
    /// A number or a truth value, until its spelling has been taken from these bytes of the file.
    Typed(Range<usize>),
    List(Vec<Value>),
    /// Each key has its line.
    Table(Vec<(String, usize, Value)>),
}

/// A key and its value.
#[derive(Clone, Copy)]
pub(super) struct Entry<'y> {
    pub(super) key: &'y str,
    text: &'y Text,
    line: usize,
    value: &'y Value,
}

impl Yaml {
    pub(super) fn read(file: &Location, constants: &Constants) -> Result<Self> {
        let text = Text::new(file, constants.fill(file.read(SETTINGS_LIMIT)?.into_string()?, file)?);
        // `no` is the code for Norwegian, so it must not be read as a truth value.
        let options = serde_saphyr::options! { with_snippet: false, strict_booleans: true };
        let root: Option<Value> =
            serde_saphyr::from_str_with_options(&text.text, options).map_err(|error| {
                let line = error.location().map(|place| place.line() as usize);
                text.error_on(line, format!("it is not valid YAML: {error}"))
            })?;
        let mut root = root.unwrap_or(Value::Null);
        root.restore_spelling(&text.text);
        let yaml = Self { text, root };
        yaml.top().entries().map(drop).map(|()| yaml)
    }

    /// Stands for a file that is missing.
    pub(super) fn empty(file: &Location) -> Self {
        Self { text: Text::new(file, String::new()), root: Value::Null }
    }

    pub(super) fn top(&self) -> Entry<'_> {
        Entry { key: "", text: &self.text, line: 0, value: &self.root }
    }
}

impl<'y> Entry<'y> {
    pub(super) fn error(self, cause: impl Display) -> Error {
        let key = if self.key.is_empty() { String::new() } else { format!("`{}`: ", self.key) };
        self.text.error_on(Some(self.line), format!("{key}{cause}"))
    }

    pub(super) fn is_table(self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    pub(super) fn entries(self) -> Result<Vec<Self>> {
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Table(rows) => {
                Ok(rows.iter().map(|(key, line, value)| Self { key, line: *line, value, ..self }).collect())
            }
            _ => Err(self.error("expected keys with values")),
        }
    }

    /// A key without a value counts as missing.
    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.any_of(&[key])
    }

    pub(super) fn any_of(self, keys: &[&str]) -> Option<Self> {
        let mut entries = self.entries().ok()?.into_iter();
        entries.find(|entry| keys.contains(&entry.key) && !matches!(entry.value, Value::Null))
    }

    /// Refuses any key that is in none of these lists.
    pub(super) fn allow(self, lists: &[&[&str]]) -> Result<Self> {
        let known = lists.concat();
        match self.entries()?.into_iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => Err(entry.unknown(&known)),
            None => Ok(self),
        }
    }

    /// The error that says that its key is none of the `known` ones.
    pub(super) fn unknown(self, known: &[&str]) -> Error {
        self.text.error_on(Some(self.line), error::unknown("key", self.key, known))
    }

    pub(super) fn text(self) -> Result<&'y str> {
        if let Value::Scalar(text) = self.value {
            Ok(text)
        } else {
            Err(self.error("expected a single value"))
        }
    }

    /// The items of a list, or the words of a string.
    pub(super) fn words(self) -> Result<Vec<String>> {
        match self.value {
            Value::List(items) => {
                items.iter().map(|value| Self { value, ..self }.text().map(str::to_owned)).collect()
            }
            Value::Null => Ok(Vec::new()),
            _ => Ok(self.text()?.split_whitespace().map(str::to_owned).collect()),
        }
    }

    pub(super) fn is_list(self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// The items of a list. One that is a table has the line of its first key.
    pub(super) fn items(self) -> Result<Vec<Self>> {
        let Value::List(items) = self.value else { return Err(self.error("expected a list")) };
        let item = |value: &'y Value| match value {
            Value::Table(rows) => Self { line: rows.first().map_or(self.line, |row| row.1), value, ..self },
            _ => Self { value, ..self },
        };
        Ok(items.iter().map(item).collect())
    }

    /// Its value, which must be one of these.
    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let names = choices.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        chosen.map(|&(_, value)| value).ok_or_else(|| self.error(error::unknown("value", text, &names)))
    }

    pub(super) fn flag(self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false), ("yes", true), ("no", false)])
    }

    pub(super) fn number(self, low: f64, high: f64) -> Result<f64> {
        let number =
            self.text()?.replace('_', "").parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| self.error(format!("expected a number from {low} to {high}")))
    }

    /// A lower and an upper bound, or one number that is both.
    pub(super) fn bounds(self) -> Result<(f64, f64)> {
        let number =
            |word: &String| word.to_lowercase().replace(".inf", "inf").replace('_', "").parse::<f64>().ok();
        match self.words()?.iter().map(number).collect::<Option<Vec<f64>>>().as_deref() {
            Some(&[both]) if both.is_finite() => Ok((both, both)),
            Some(&[low, high]) if low <= high => Ok((low, high)),
            _ => Err(self.error("expected a lower and an upper bound")),
        }
    }
}

impl Value {
    /// A constant or an argument such as `1e9` or `0.10` is passed on as it is written.
    fn restore_spelling(&mut self, file: &str) {
        match self {
            Self::Typed(place) => {
                *self = Self::Scalar(file.get(place.clone()).unwrap_or_default().to_owned())
            }
            Self::List(items) => items.iter_mut().for_each(|item| item.restore_spelling(file)),
            Self::Table(rows) => rows.iter_mut().for_each(|(_, _, value)| value.restore_spelling(file)),
            Self::Null | Self::Scalar(_) => {}
        }
    }

    fn with_span(found: Spanned<Self>) -> Self {
        let span = found.defined.span();
        match (found.value, span.byte_offset().zip(span.byte_len())) {
            (Self::Typed(_), Some((start, length))) => Self::Typed(start as usize..(start + length) as usize),
            (value, _) => value,
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyValue)
    }
}

struct AnyValue;

macro_rules! typed {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, _: $type) -> Result<Value, E> {
            Ok(Value::Typed(0..0))
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Scalar(text.to_owned()))
    }

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.map(|item| item.map(Value::with_span)).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let mut rows = Vec::new();
        while let Some((key, value)) = table.next_entry::<Spanned<String>, Spanned<Value>>()? {
            rows.push((key.value, key.referenced.line() as usize, Value::with_span(value)));
        }
        Ok(Value::Table(rows))
    }
}
