//! Finds the parts of a source that get a colour, with tree-sitter's grammars.
//!
//! The colours follow from the kinds of the syntax tree's nodes. The grammars' own queries for highlighting are not
//! used, because compiling one of them would take much of the time that a page has.

use std::ops::Range;
use std::time::Duration;

use judge_similarity::internal::syntax_tree;
use tree_sitter::{Node, Tree};

/// One page colours at most this much source.
const PAGE_BYTES: usize = 200_000;
/// The parser has this much CPU time for one page. A source that it has not finished by then has no colours.
const PAGE_TIME: Duration = Duration::from_millis(100);

/// A range of a source's bytes, and the class of `feedback.css` that colours it.
pub(super) type Coloured = (Range<usize>, &'static str);

/// Colours the sources of one page, within the page's limits.
pub(super) struct Colourer {
    bytes: usize,
    time: Duration,
}

impl Colourer {
    pub(super) fn new() -> Self {
        Self { bytes: 0, time: PAGE_TIME }
    }

    /// Lists the coloured ranges in order. They do not overlap.
    pub(super) fn colours(&mut self, name: &str, text: &str) -> Vec<Coloured> {
        self.bytes += text.len();
        if self.bytes > PAGE_BYTES {
            return Vec::new();
        }
        syntax_tree(name, text, &mut self.time).map_or_else(Vec::new, |tree| ranges(&tree))
    }
}

/// Walks the tree without recursion, since a source can nest as deeply as it likes.
fn ranges(tree: &Tree) -> Vec<Coloured> {
    let mut ranges = Vec::new();
    let mut cursor = tree.walk();
    loop {
        match class(cursor.node()) {
            Some(class) => ranges.push((cursor.node().byte_range(), class)),
            None if cursor.goto_first_child() => continue,
            None => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return ranges;
            }
        }
    }
}

fn class(node: Node) -> Option<&'static str> {
    let kind = node.kind();
    if !node.is_named() {
        // A token without a name is its own text, so a word among them is a keyword.
        let is_word =
            kind.trim_start_matches(['#', '@']).starts_with(|first: char| first.is_ascii_alphabetic());
        return is_word.then_some("keyword");
    }
    match kind {
        "comment" | "line_comment" | "block_comment" => Some("comment"),
        "string" | "string_literal" | "raw_string_literal" | "template_string" | "system_lib_string" => {
            Some("string")
        }
        "char_literal" | "character_literal" | "regex" => Some("string"),
        "number" | "number_literal" | "integer" | "float" | "float_literal" => Some("constant"),
        "true" | "false" | "boolean_literal" | "none" | "null" | "null_literal" | "undefined" => {
            Some("constant")
        }
        _ if kind.ends_with("integer_literal") || kind.ends_with("floating_point_literal") => {
            Some("constant")
        }
        "type_identifier" | "primitive_type" | "sized_type_specifier" => Some("type"),
        "integral_type" | "floating_point_type" | "boolean_type" | "void_type" => Some("type"),
        "this" | "self" | "super" | "crate" | "auto" | "mutable_specifier" => Some("keyword"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(name: &str, text: &str) -> String {
        let colours = Colourer::new().colours(name, text).into_iter();
        colours.map(|(range, class)| format!("{class}[{}]", &text[range])).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_grammar_has_its_colours() {
        let cases = [
            (
                "a.c",
                "#include <a.h>\nint a = 1; // é",
                "keyword[#include] string[<a.h>] type[int] constant[1] comment[// é]",
            ),
            (
                "a.cpp",
                "class A { auto b = R\"(c)\"; };",
                "keyword[class] type[A] keyword[auto] string[R\"(c)\"]",
            ),
            (
                "A.java",
                "class A { int b = 0x1; /* c */ }",
                "keyword[class] type[int] constant[0x1] comment[/* c */]",
            ),
            ("a.js", "const a = `b` ?? null;", "keyword[const] string[`b`] constant[null]"),
            ("a.py", "if a: b = 'c' # d", "keyword[if] string['c'] comment[# d]"),
            ("a.rs", "fn a(mut b: u8) { 'c'; }", "keyword[fn] keyword[mut] type[u8] string['c']"),
            ("a.txt", "if 1", ""),
        ];
        for (name, text, expected) in cases {
            assert_eq!(coloured(name, text), expected);
        }
    }

    #[test]
    fn a_source_past_the_limits_has_no_colours() {
        assert_eq!(coloured("a.py", &"1\n".repeat(PAGE_BYTES)), "");
        let mut late = Colourer { bytes: 0, time: Duration::ZERO };
        assert_eq!(late.colours("a.py", "1").len(), 1);
        assert_eq!(late.colours("a.py", &"1\n".repeat(8_000)), []);
        assert_eq!(coloured("A.java", &format!("g({}", "a=>".repeat(2_600))), "");
    }
}
