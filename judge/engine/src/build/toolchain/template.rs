//! Fills in the placeholders of a command.

use std::ffi::{OsStr, OsString};

use crate::config::placeholders;

/// The values of each placeholder. A word is repeated for each value, and is dropped if there is no value.
pub(crate) type Values<'a> = [(&'a str, Vec<OsString>)];

/// Values are not searched for placeholders, so a file called `{out}.c` keeps its name.
pub(crate) fn expand(word: &str, values: &Values) -> Vec<OsString> {
    let first = placeholders(word).find_map(|name| values.iter().find(|(known, _)| *known == name));
    let Some((name, choices)) = first else { return vec![word.into()] };
    let (before, after) = word.split_once(&format!("{{{name}}}")).expect("the word has this placeholder");
    let endings = expand(after, values);
    let pairs = choices.iter().flat_map(|choice| endings.iter().map(move |ending| (choice, ending)));
    pairs.map(|(choice, ending)| OsString::from_iter([OsStr::new(before), choice, ending])).collect()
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
