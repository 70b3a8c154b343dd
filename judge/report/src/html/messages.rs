//! Links the places that a compiler's message or a traceback names to their lines in the sources.

use std::ops::Range;

use maud::{Markup, html};

use super::source::{SourceFile, SourceFiles, line_anchor};
use crate::text::plain;

/// What compilers and interpreters write between a file's name and a line's number.
const SEPARATORS: [&str; 5] = [":", "\", line ", ": line ", " on line ", "("];
/// A path with one of these parts is a library's, even if it ends like the name of a source.
const LIBRARY_FOLDERS: [&str; 3] = ["/usr/", "/rustc/", "node:internal/"];
/// One text gets at most this many links.
const MOST_LINKS: usize = 200;

/// Shows `text` with a link at each place that is a line of the `sources`.
pub(super) fn linked(text: &str, sources: &SourceFiles) -> Markup {
    let mut shown = 0;
    let mut parts = Vec::new();
    for (range, anchor) in numbers(text).filter_map(|number| place(text, number, sources)).take(MOST_LINKS) {
        if range.start >= shown {
            parts.push((&text[shown..range.start], anchor, &text[range.clone()]));
            shown = range.end;
        }
    }
    html! {
        @for (before, anchor, place) in parts { (plain(before)) a href={ "#" (anchor) } { (plain(place)) } }
        (plain(&text[shown..]))
    }
}

/// Lists the runs of digits.
fn numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|character: char| character.is_ascii_digit())?;
        end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
        Some(start..end)
    })
}

/// Gives the range from the file's name to the `number`, and the line's anchor, if the number is that of a line.
fn place(text: &str, number: Range<usize>, sources: &SourceFiles) -> Option<(Range<usize>, String)> {
    let before = SEPARATORS.iter().find_map(|separator| text[..number.start].strip_suffix(separator))?;
    let line = text[number.clone()].parse().ok()?;
    let (file, name) = file_at_end(before, sources).or_else(|| java_file_at_end(before, sources))?;
    let is_shown = (1..=sources.files[file].lines).contains(&line);
    is_shown.then(|| (before.len() - name.len()..number.end, line_anchor(file, line)))
}

/// Finds the source that `text` ends with, and gives the name by which it does so.
fn file_at_end<'s>(text: &str, sources: &'s SourceFiles) -> Option<(usize, &'s str)> {
    let names = || sources.files.iter().map(|file| file.name.trim_start_matches("./")).enumerate();
    let is_named = |name: &str| text.strip_suffix(name).is_some_and(may_precede_name);
    let by_path = names().filter(|(_, name)| is_named(name)).max_by_key(|(_, name)| name.len());
    by_path.or_else(|| {
        // Java's stack traces have no folders, and the judge may have moved a file to where the tests look for it.
        let base_names = names().filter_map(|(file, name)| Some((file, name.rsplit_once('/')?.1)));
        let mut matches = base_names.filter(|(_, name)| is_named(name));
        matches.next().filter(|_| matches.next().is_none())
    })
}

/// The judge names a source in Java after its class, whatever its student has called it.
fn java_file_at_end<'t>(text: &'t str, sources: &SourceFiles) -> Option<(usize, &'t str)> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let stem = text.strip_suffix(".java")?;
    let start = stem.trim_end_matches(is_in_word).len();
    let declaration = format!("class {}", &stem[start..]);
    let declares = |source: &str| {
        source
            .match_indices(&declaration)
            .any(|(at, found)| !source[at + found.len()..].starts_with(is_in_word))
    };
    let is_meant =
        |file: &SourceFile| file.name.ends_with(".java") && file.text.as_deref().is_some_and(declares);
    Some((sources.files.iter().position(is_meant)?, &text[start..]))
}

fn may_precede_name(text: &str) -> bool {
    let folder = text.rsplit([' ', '\n', '"', '(']).next().unwrap_or_default();
    let is_within_word = text.ends_with(|last: char| last.is_alphanumeric() || "_-.".contains(last));
    !is_within_word && !LIBRARY_FOLDERS.iter().any(|library| folder.contains(library))
}

#[test]
fn places_in_the_sources_become_links() {
    let names = ["main.c", "my lib/main.c", "src/app/Main.java", "a.py", "a.rs", "a.js", "a.sh", "A.cs"];
    let sources = SourceFiles::new(names.map(|name| (name, &b"class Twice {\n2\n3\n"[..])));
    let cases = [
        ("main.c:2:5: error", Some((0, "main.c:2"))),
        ("from ./my lib/main.c:2,", Some((1, "my lib/main.c:2"))),
        ("\tat app.Main.main(Main.java:2)", Some((2, "Main.java:2"))),
        ("  File \"/work/a.py\", line 2, in f", Some((3, "a.py&quot;, line 2"))),
        (" --> a.rs:2:1", Some((4, "a.rs:2"))),
        ("    at f (file:///work/a.js:2:7)", Some((5, "a.js:2"))),
        ("a.sh: line 2: no such command", Some((6, "a.sh: line 2"))),
        ("Twice.java:2: error", Some((2, "Twice.java:2"))),
        ("at java.util.Twi.next(Twi.java:2)", None),
        ("A.cs(2,1): error", Some((7, "A.cs(2"))),
        ("domain.c:2 main.c:4 main.c:0 main.c:99999999999999999999", None),
        ("File \"/usr/lib/python3/a.py\", line 2", None),
    ];
    for (message, link) in cases {
        let page = linked(message, &sources).0;
        assert_eq!(page.matches("<a ").count(), usize::from(link.is_some()), "{page}");
        let link = link.map(|(file, text)| format!("<a href=\"#file-{file}-line-2\">{text}</a>"));
        assert!(page.contains(&link.unwrap_or_default()), "{page}");
    }
}
