//! Finds the Java sources that have JUnit's tests. Their annotations tell, whatever their files are called.

use std::collections::BTreeSet;

use crate::hash::Tree;
use crate::paths::{ending, stem};

/// The paths of the sources that define tests, inherit them, or have an annotation that the teacher has made for them.
pub(super) fn files(tree: &Tree) -> BTreeSet<&String> {
    let sources = tree.iter().filter(|(path, _)| ending(path) == "java");
    let texts = Vec::from_iter(sources.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))));
    let defining = texts.iter().filter(|(_, text)| defines_tests(text));
    let mut found = BTreeSet::from_iter(defining.map(|&(path, _)| path));
    let mut latest = found.clone();
    while !latest.is_empty() {
        let classes = BTreeSet::from_iter(latest.iter().map(|path| stem(path)));
        let others = texts.iter().filter(|(path, _)| !found.contains(path));
        latest = others.filter(|(_, text)| builds_on(text, &classes)).map(|&(path, _)| path).collect();
        found.extend(&latest);
    }
    found
}

fn defines_tests(text: &str) -> bool {
    // A line with a star or a slash before the word is a comment.
    let annotation = regex!(
        r"(?m)^[^*/\n]*@[\w.]*\b(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate|Theory)\b"
    );
    let old_style = regex!(r"(?m)^[^*/\n]*extends +[\w.]*TestCase\b");
    text.contains("junit.") && (annotation.is_match(text) || old_style.is_match(text))
}

/// Whether the source has one of these `classes` as a parent or as an annotation.
fn builds_on(text: &str, classes: &BTreeSet<&str>) -> bool {
    let places = regex!(r"\b(?:extends|implements)\s[^{;]*|@[\w.]+").find_iter(text);
    let mut words = places.flat_map(|place| regex!(r"\w+").find_iter(place.as_str()));
    words.any(|word| classes.contains(word.as_str()))
}
