//! Writes the small YAML files of a package. Every text is quoted, so that none can be read as anything else.

use std::fmt::Write;

/// Keys with their values, which are already written out.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Table(Vec<(String, String)>);

impl Table {
    pub(super) fn text(&mut self, key: &str, text: &str) -> &mut Self {
        self.set(key, format!(" {}", quoted(text)))
    }

    pub(super) fn number(&mut self, key: &str, number: f64) -> &mut Self {
        self.set(key, format!(" {number}"))
    }

    pub(super) fn flag(&mut self, key: &str, flag: bool) -> &mut Self {
        self.set(key, format!(" {flag}"))
    }

    pub(super) fn bounds(&mut self, key: &str, (low, high): (f64, f64)) -> &mut Self {
        let finite = |bound: f64| bound.clamp(-1e15, 1e15);
        self.set(key, format!(" [{}, {}]", finite(low), finite(high)))
    }

    /// An empty list is left out.
    pub(super) fn list(&mut self, key: &str, texts: &[impl AsRef<str>]) -> &mut Self {
        let items = Vec::from_iter(texts.iter().map(|text| quoted(text.as_ref())));
        if items.is_empty() { self } else { self.set(key, format!(" [{}]", items.join(", "))) }
    }

    /// An empty table is left out.
    pub(super) fn table(&mut self, key: &str, table: &Self) -> &mut Self {
        let lines: String = table.written().lines().flat_map(|line| ["\n  ", line]).collect();
        if table.is_empty() { self } else { self.set(key, lines) }
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn written(&self) -> String {
        if self.is_empty() {
            return "{}\n".to_owned();
        }
        self.0.iter().flat_map(|(key, value)| [key.as_str(), ":", value, "\n"]).collect()
    }

    fn set(&mut self, key: &str, value: String) -> &mut Self {
        // YAML 1.1 reads some short words, such as the code `no` for Norwegian, as truth values.
        let is_plain = regex!(r"\A[a-z_]{4,}\z").is_match(key) && !["true", "false", "null"].contains(&key);
        self.0.push((if is_plain { key.to_owned() } else { quoted(key) }, value));
        self
    }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let is_special = matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            _ if is_special || character.is_control() => {
                _ = write!(quoted, "\\u{:04x}", u32::from(character))
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn any_text_is_read_back_as_it_was() {
        for text in ["no", "1e3", "a: b\n- c", "\"\\", "&x *y !z #", "å\u{85}\u{2028}\u{1b}[0m", ""] {
            let mut inner = Table::default();
            inner.text(text, text).list("list", &[text]).number("number", 0.5);
            let written = Table::default().table("outer", &inner).written();
            let read: Value = serde_saphyr::from_str(&written).unwrap();
            assert_eq!(read, json!({"outer": {text: text, "list": [text], "number": 0.5}}), "{written}");
        }
    }
}
