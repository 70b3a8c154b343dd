//! Fills in the placeholders of a command.

use std::ffi::{OsStr, OsString};

use crate::config::placeholders;

/// The values of each placeholder. A word is repeated once for each value, so none drops it.
pub(crate) type Values<'a> = [(&'a str, Vec<OsString>)];

/// Values are never read again, so a file called `{out}.c` stays that.
pub(crate) fn expand(word: &str, values: &Values) -> Vec<OsString> {
    let first = placeholders(word).find_map(|name| values.iter().find(|(known, _)| *known == name));
    let Some(((before, after), choices)) =
        first.and_then(|(name, choices)| Some((word.split_once(&format!("{{{name}}}"))?, choices)))
    else {
        return vec![word.into()];
    };
    let endings = expand(after, values);
    choices
        .iter()
        .flat_map(|choice| {
            endings.iter().map(|ending| [OsStr::new(before), choice, ending].into_iter().collect())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_repeated_for_each_value_and_values_stay_text() {
        let values = [
            ("sources", vec!["a b.c".into(), "{out}.c".into()]),
            ("out", vec!["/o".into()]),
            ("none", vec![]),
        ];
        assert_eq!(expand("{out}/{sources}!", &values), ["/o/a b.c!", "/o/{out}.c!"]);
        assert_eq!(expand("-I{none}", &values), [""; 0]);
        assert_eq!(expand("{ print $1 } ${out}", &values), ["{ print $1 } ${out}"]);
    }
}
