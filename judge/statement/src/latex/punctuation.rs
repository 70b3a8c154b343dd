//! The runs of characters that TeX sets as one, and the lengths that a command takes without braces.

use crate::tex::{Cursor, Node};

/// A longer run comes before one that it starts with. `"---` is the dash of Russian texts.
const LIGATURES: [(&str, &str); 9] = [
    ("\"---", "—"),
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("<<", "«"),
    (">>", "»"),
    ("`", "‘"),
    ("'", "’"),
];

/// Gives what the character `first` is set as together with the next ones, and skips those.
pub(super) fn ligature(first: char, rest: &mut Cursor) -> Option<&'static str> {
    LIGATURES.iter().find_map(|(run, ligature)| {
        let mut after = *rest;
        run.strip_prefix(first)?.chars().all(|character| after.skip(character)).then(|| {
            *rest = after;
            *ligature
        })
    })
}

/// Skips a length such as `=-1.5em` or `2\baselineskip`.
pub(super) fn skip_length(cursor: &mut Cursor) {
    let is_part =
        |node: &Node| node.is_space() || node.character().is_some_and(|own| "=+-.0123456789".contains(own));
    let count = cursor.0.iter().take_while(|node| is_part(node)).count();
    let has_number = cursor.0[..count].iter().any(|node| !node.is_space());
    let unit = match &cursor.0[count..] {
        [first, second, ..] if has_number && first.character().and(second.character()).is_some() => 2,
        [first, ..] if has_number && first.command().is_some() => 1,
        _ => 0,
    };
    cursor.0 = &cursor.0[count + unit..];
}
