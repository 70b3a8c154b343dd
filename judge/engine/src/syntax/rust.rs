//! The items of a source in Rust, such as functions and modules, with their attributes.

use super::{Edits, Syntax, Token, closing, has_at, nesting, span, texts, tokens};

/// A file with this ending holds the teacher's tests from the file whose name ends with `.rs` in its place.
const TESTS_ENDING: &str = ".tests.rs";

/// An attribute of the enclosing module, as in `#![…]`, is an item that has only that attribute.
pub(crate) struct Item<'a, 't> {
    pub(crate) tokens: &'a [Token<'t>],
    /// What stands between the square brackets of each.
    pub(crate) attributes: Vec<&'a [Token<'t>]>,
    /// The tokens after the attributes, up to the body or the semicolon.
    pub(crate) head: &'a [Token<'t>],
    /// What stands between its braces.
    pub(crate) body: Option<&'a [Token<'t>]>,
}

impl<'t> Item<'_, 't> {
    /// Its name, if it is defined by this `keyword`.
    pub(crate) fn name_after(&self, keyword: &str) -> Option<&'t str> {
        let pair = self.head.windows(2).find(|pair| pair[0].text == keyword && pair[1].text != "(")?;
        Some(pair[1].text)
    }

    pub(crate) fn is_inner_attribute(&self) -> bool {
        has_at(self.tokens, 0, &["#", "!"])
    }

    /// Whether it is a test, or has one in it.
    pub(crate) fn has_test(&self) -> bool {
        has_test(self.tokens)
    }

    /// Whether it is only there for tests. The declaration of a module in another file does not count.
    fn is_for_tests(&self) -> bool {
        let is_marked = self.attributes.iter().any(|attribute| texts(attribute) == ["cfg", "(", "test", ")"]);
        let is_declaration = self.body.is_none() && self.name_after("mod").is_some();
        self.has_test() || (is_marked && !is_declaration && !self.is_inner_attribute())
    }
}

pub(crate) fn has_test(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|index| has_at(tokens, index, &["#", "[", "test", "]"]))
}

/// The items at the top of these tokens.
pub(crate) fn items<'a, 't>(mut tokens: &'a [Token<'t>]) -> Vec<Item<'a, 't>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        let item = first_item(tokens);
        tokens = &tokens[item.tokens.len()..];
        items.push(item);
    }
    items
}

fn first_item<'a, 't>(tokens: &'a [Token<'t>]) -> Item<'a, 't> {
    if let Some(close) = closing(tokens, 2, "[").filter(|_| has_at(tokens, 0, &["#", "!"])) {
        return Item {
            tokens: &tokens[..=close],
            attributes: vec![&tokens[3..close]],
            head: &[],
            body: None,
        };
    }
    let mut attributes = Vec::new();
    let mut start = 0;
    while let Some(close) = closing(tokens, start + 1, "[").filter(|_| tokens[start].text == "#") {
        attributes.push(&tokens[start + 2..close]);
        start = close + 1;
    }
    let mut keywords = tokens[start..].iter().map(|token| token.text);
    let keyword =
        keywords.find(|word| ["use", "=", "fn", "impl", "struct", "enum", "trait", "{", ";"].contains(word));
    // The braces of an import or of a value are no body.
    let ends_with_semicolon = matches!(keyword, Some("use" | "="));
    let mut index = start;
    while let Some(token) = tokens.get(index).filter(|token| token.text != ";") {
        if nesting(token) <= 0 {
            index += 1;
            continue;
        }
        // A bracket that is never closed takes the rest of the file.
        let close = closing(tokens, index, token.text).unwrap_or(tokens.len() - 1);
        if token.text == "{" && !ends_with_semicolon {
            let body = tokens.get(index + 1..close);
            return Item { tokens: &tokens[..=close], attributes, head: &tokens[start..index], body };
        }
        index = close + 1;
    }
    Item {
        tokens: &tokens[..tokens.len().min(index + 1)],
        attributes,
        head: &tokens[start..index],
        body: None,
    }
}

/// The path at which the tests are kept that the teacher has written into the source at `path`.
pub(crate) fn tests_path(path: &str) -> String {
    format!("{}{TESTS_ENDING}", path.strip_suffix(".rs").unwrap_or(path))
}

/// The reverse of [`tests_path`].
pub(crate) fn tested_path(path: &str) -> Option<String> {
    Some(format!("{}.rs", path.strip_suffix(TESTS_ENDING)?))
}

/// Splits a source into its code and its tests. Both keep the numbers of their lines. Its brackets must match.
pub(crate) fn split(text: &str) -> Option<(String, String)> {
    let tokens = tokens(text, Syntax::Rust);
    if tokens.iter().map(nesting).sum::<isize>() != 0 {
        return None;
    }
    let mut code = Edits::default();
    let mut tests = Edits::default();
    tests.remove(0..tokens.first().map_or(0, |first| first.start));
    tests.remove(tokens.last().map_or(0, Token::end)..text.len());
    for item in items(&tokens) {
        let other = if item.is_for_tests() { &mut code } else { &mut tests };
        other.remove(span(item.tokens));
    }
    Some((code.applied_to(text), tests.applied_to(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_split_into_code_and_tests() {
        let text = "//! Sums.\n#![allow(unused)]\nconst A: S = S { a: 1 }.b();\nfn f() -> impl I<T = u8> { 1 }\n\
                    #[cfg(test)] mod other;\n/// Checks.\n#[cfg(test)]\nuse a::{b, c};\n#[test] fn g() {}\n// secret";
        let (code, tests) = split(text).unwrap();
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words(&code).ends_with("{ 1 } #[cfg(test)] mod other; // secret"), "{code}");
        assert_eq!(words(&tests), "/// Checks. #[cfg(test)] use a::{b, c}; #[test] fn g() {}");
        assert_eq!(tests.lines().nth(8), Some("#[test] fn g() {} "));
        assert_eq!(split("fn f() {\n#[test] fn g() {}"), None);
    }
}
