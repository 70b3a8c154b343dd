//! The test cases in a file for Catch2.

use crate::syntax::preprocessor::Preprocessed;
use crate::syntax::{Token, arguments, closing, texts};

pub(super) struct Test<'a, 't> {
    pub(super) name: String,
    /// Its tags as they are written, such as `[.][slow]`.
    tags: String,
    pub(super) tokens: &'a [Token<'t>],
}

impl Test<'_, '_> {
    /// Whether Catch2 runs it only when it is asked for.
    pub(super) fn is_skipped(&self) -> bool {
        regex!(r"\[(?:\.|!?hide\]|!benchmark\])").is_match(&self.tags)
    }

    /// The points of a tag such as `[weight=2]`.
    pub(super) fn weight(&self) -> Option<f64> {
        regex!(r"\[weight=([\d.]+)\]").captures(&self.tags)?[1].parse().ok()
    }
}

fn defines_test(name: &str) -> bool {
    regex!(
        r"(?x) ^ (?:CATCH_)?
        (?: (?:TEMPLATE_(?:PRODUCT_|LIST_)?|METHOD_AS_|REGISTER_|ANON_)? TEST_CASE | SCENARIO )
        (?:_METHOD)? (?:_SIG|_PERSISTENT_FIXTURE)? $"
    )
    .is_match(name)
}

/// Each use of a macro of the teacher's that defines tests is one test, which is named as it is written.
pub(super) fn tests<'a, 't>(file: &'a Preprocessed<'t>) -> Vec<Test<'a, 't>> {
    let code = &file.code;
    let own_macros = file.macros_using(defines_test);
    let mut tests: Vec<Test> = Vec::new();
    for (index, token) in code.iter().enumerate() {
        let is_own = own_macros.contains(&token.text);
        if !is_own && !defines_test(token.text) {
            continue;
        }
        let close = closing(code, index + 1, "(").unwrap_or(index);
        let last = closing(code, close + 1, "{").unwrap_or(close);
        let mut strings =
            arguments(code.get(index + 2..close).unwrap_or_default()).into_iter().filter_map(string);
        let name = match strings.next().filter(|name| !is_own && !name.trim().is_empty()) {
            Some(name) if token.text.contains("SCENARIO") => format!("Scenario: {name}"),
            Some(name) => name,
            None => texts(&code[index..=close]).concat(),
        };
        let mut name = Vec::from_iter(name.split_whitespace()).join(" ");
        if tests.iter().any(|test| test.name == name) {
            name += &format!(" (line {})", token.line);
        }
        tests.push(Test { name, tags: strings.next().unwrap_or_default(), tokens: &code[index..=last] });
    }
    tests
}

/// The text of an argument that consists of string literals.
fn string(argument: &[Token]) -> Option<String> {
    argument.iter().map(Token::string).collect()
}
