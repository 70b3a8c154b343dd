//! Decides which of the inputs in a folder are meant for a source, where the folder may serve several.

use super::names::{is_number, words};

/// These words in a sample's name do not name a problem.
const GENERAL_WORDS: [&str; 10] =
    ["sample", "samples", "test", "tests", "testcase", "case", "example", "custom", "random", "handmade"];
/// `judge stress` puts this word after the source's name.
pub(super) const STRESS_WORD: &str = "stress";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    /// Its name has that of the source.
    Source,
    /// Its name fits any source.
    Anyone,
    /// Its name has that of another source.
    OtherSource,
    /// It seems to be for a problem that has no source yet.
    OtherProblem,
}

/// Gives the owner of each of the `labels`. The stems are the names of sources without their endings.
pub(super) fn owners(stem: &str, other_stems: &[String], labels: &[&[String]]) -> Vec<Owner> {
    let own = words(stem);
    let mut others: Vec<Vec<String>> = other_stems.iter().map(|stem| words(stem)).collect();
    others.retain(|other| !other.iter().all(|word| is_general(word)));
    let is_named = |label: &[String], name: &[String]| {
        let Some(rest) = after(label, name) else { return false };
        // `a2.in` may be the second sample of `a.cpp`, even beside `a2.cpp`.
        let is_numbered = name == own && matches!(rest, [number] if is_number(number));
        is_numbered || others.iter().all(|other| other.len() <= name.len() || after(label, other).is_none())
    };
    // A source such as `a_slow.cpp` that has no samples of its own takes those of `a`.
    let given = || labels.iter().filter(|label| !label.iter().any(|word| word == STRESS_WORD));
    let mut names = (1..=own.len()).rev().map(|length| &own[..length]);
    let name = names.find(|name| given().any(|label| is_named(label, name)));
    let owner = |label: &&[String]| {
        if is_named(label, &own) || name.is_some_and(|name| is_named(label, name)) {
            Owner::Source
        } else if others.iter().any(|other| after(label, other).is_some()) {
            Owner::OtherSource
        } else if !is_general_label(label) && (name.is_some() || (is_lettered(&own) && is_lettered(label))) {
            Owner::OtherProblem
        } else {
            Owner::Anyone
        }
    };
    labels.iter().map(owner).collect()
}

/// The rest of `label`, if it starts with `name`. A general word may come first, as in `sample-a-1`.
fn after<'l>(label: &'l [String], name: &[String]) -> Option<&'l [String]> {
    let after_general_word = || match label {
        [first, rest @ ..] if is_general(first) && !is_number(rest.first()?) => rest.strip_prefix(name),
        _ => None,
    };
    label.strip_prefix(name).or_else(after_general_word).filter(|_| !name.is_empty())
}

fn is_general(word: &str) -> bool {
    GENERAL_WORDS.contains(&word)
}

fn is_general_label(label: &[String]) -> bool {
    match label {
        [] => true,
        [only] => is_number(only) || is_general(only),
        [first, ..] => is_general(first),
    }
}

/// Whether the name starts with a problem's letter.
fn is_lettered(name: &[String]) -> bool {
    name.first().is_some_and(|word| word.len() == 1 && !is_number(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_source_gets_its_own_samples_and_those_that_fit_any() {
        // The columns are the source, the other sources, the inputs, and those of them that the source gets.
        let table = [
            ("a", "b", "a1 a2 b1 A_3 1 sample-1", "a1 a2 A_3 1 sample-1"),
            ("a", "", "a1 ab1 b1 big", "a1"),
            ("c", "a", "a1 b1 big", "big"),
            ("main", "gen", "a hello.01 big", "a hello.01 big"),
            ("e1", "e2", "e1_1 e2_1 e1", "e1_1 e1"),
            ("a", "a2", "a1 a2 a2_1", "a1 a2"),
            ("a_slow", "a b", "a1 b1 a.stress-4", "a1 a.stress-4"),
            ("a_fast", "a", "a1 a_fast.stress-4", "a1 a_fast.stress-4"),
            ("fast", "slow", "big fast.stress-4 slow.stress-5", "big fast.stress-4"),
            ("b", "a test", "sample-a-1 sample-b-1 test1", "sample-b-1 test1"),
            ("1", "2", "1_1 2_1 3_1 sample-2", "1_1 sample-2"),
            ("1", "", "1 2 3", "1 2 3"),
            ("_", "", "1 big", "1 big"),
        ];
        for (stem, others, inputs, expected) in table {
            let others = Vec::from_iter(others.split_whitespace().map(str::to_owned));
            let labels = Vec::from_iter(inputs.split(' ').map(words));
            let owners = owners(stem, &others, &Vec::from_iter(labels.iter().map(Vec::as_slice)));
            let taken = inputs
                .split(' ')
                .zip(owners)
                .filter(|(_, owner)| matches!(owner, Owner::Source | Owner::Anyone));
            assert_eq!(Vec::from_iter(taken.map(|(name, _)| name)).join(" "), expected, "{stem}");
        }
    }
}
