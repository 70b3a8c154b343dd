//! How documents are declared and printed, and the values that many of them have.

use std::time::Duration;

use judge_engine::{ByteSize, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// Declares structs that are written as JSON, with the value of each key beside its type.
///
/// `struct Size from (text: &str) { bytes: usize = text.len(), }` gives a struct with the field `bytes`, and
/// `Size::new(text)`, which fills it in.
#[doc(hidden)]
#[macro_export]
macro_rules! documents {
    ($($(#[$attribute:meta])* $visibility:vis struct $name:ident from ($($parameter:ident: $source:ty),*) {
        $($(#[$key_attribute:meta])* $key:ident: $type:ty = $value:expr,)*
    })*) => {$(
        #[doc(hidden)]
        #[derive(Clone, serde::Serialize)]
        $(#[$attribute])*
        $visibility struct $name { $($(#[$key_attribute])* $visibility $key: $type,)* }

        impl $name {
            $visibility fn new($($parameter: $source),*) -> Self {
                Self { $($key: $value,)* }
            }
        }
    )*};
}

/// A whole document, whose first key is the version of the format.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Versioned<T> {
    #[schemars(extend("const" = 1))]
    format: u32,
    /// Its keys follow the version, in the same object.
    #[serde(flatten)]
    pub body: T,
}

impl<T> Versioned<T> {
    /// Puts the current version before the keys of `body`.
    pub fn new(body: T) -> Self {
        Self { format: 1, body }
    }
}

/// A score, which is written as an integer if it is whole.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Score(pub f64);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { whole.serialize(serializer) } else { self.0.serialize(serializer) }
    }
}

/// A verdict in its short form.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(rename = "Verdict", with = "String")]
#[schemars(extend("enum" = ["AC", "PA", "WA", "TLE", "MLE", "OLE", "RE", "CE", "JE", "SKIP"]))]
pub struct VerdictCode(pub Verdict);

impl Serialize for VerdictCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.code().serialize(serializer)
    }
}

impl TryFrom<String> for VerdictCode {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        Verdict::from_code(&code).map(Self).ok_or_else(|| format!("unknown verdict {code}"))
    }
}

/// A measured time, rounded down to a tenth of a millisecond.
pub(super) fn milliseconds(time: Duration) -> f64 {
    (time.as_micros() / 100) as f64 / 10.0
}

/// A size in whole KiB.
pub(super) fn kib(size: ByteSize) -> u64 {
    size.as_u64() / 1024
}

/// The text that a command prints for the document with the keys of `body`.
pub fn print(body: impl Serialize) -> String {
    indented(Versioned::new(body)) + "\n"
}

/// Writes a document on one line.
pub fn compact(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("every key is a string")
}

pub(crate) fn indented(value: impl Serialize) -> String {
    serde_json::to_string_pretty(&value).expect("every key is a string")
}
