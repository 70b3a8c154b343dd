//! The tests in a file for Unity: functions that `RUN_TEST` names, and the `TEST`s of Unity's fixtures.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::syntax::preprocessor::Preprocessed;
use crate::syntax::{Token, closing, has_at, texts};

/// In a file that has no runner, Unity's script takes the functions whose names start so.
const PREFIXES: [&str; 3] = ["test", "spec", "should"];

/// A function, or a macro that is followed by a body. The numbers are indices of tokens.
pub(super) struct Function<'t> {
    pub(super) name: &'t str,
    /// The first word of its definition.
    pub(super) first: usize,
    pub(super) name_index: usize,
    pub(super) parameters: Range<usize>,
    /// What stands between its braces.
    pub(super) body: Range<usize>,
}

pub(super) struct Test<'t> {
    pub(super) name: String,
    pub(super) function: Function<'t>,
    /// The group and the name of a fixture's test.
    pub(super) fixture: Option<(&'t str, &'t str)>,
    /// The tokens of a `TEST_IGNORE()` with which its body starts.
    pub(super) ignoring: Option<Range<usize>>,
}

impl Function<'_> {
    /// All its tokens from its name on.
    pub(super) fn tokens(&self) -> Range<usize> {
        self.name_index..self.body.end + 1
    }
}

impl Test<'_> {
    pub(super) fn is_skipped(&self) -> bool {
        self.ignoring.is_some() || self.function.name == "IGNORE_TEST"
    }
}

pub(super) fn functions<'t>(code: &[Token<'t>]) -> Vec<Function<'t>> {
    let mut functions = Vec::new();
    let mut first = 0;
    let mut index = 0;
    while index < code.len() {
        let close = closing(code, index + 1, "(").filter(|_| code[index].is_name());
        if let Some((close, end)) = close.and_then(|close| Some((close, closing(code, close + 1, "{")?))) {
            let name = code[index].text;
            let parameters = index + 2..close;
            functions.push(Function { name, first, name_index: index, parameters, body: close + 2..end });
            index = end;
        }
        if [";", "{", "}"].contains(&code[index].text) {
            first = index + 1;
        }
        index += 1;
    }
    functions
}

/// The names of the tests that a file starts, with their lines. That of a fixture's test is `GROUP.NAME`.
pub(super) fn started(file: &Preprocessed) -> Vec<(String, usize)> {
    let own_macros = file.macros_using(|name| name == "RUN_TEST");
    let mut names = Vec::new();
    for (index, token) in file.code.iter().enumerate() {
        let is_start = ["RUN_TEST", "run_test"].contains(&token.text) || own_macros.contains(&token.text);
        match texts(&file.code[index + 1..file.code.len().min(index + 6)])[..] {
            ["(", group, ",", name, ")"] if token.text == "RUN_TEST_CASE" => {
                names.push((format!("{group}.{name}"), token.line));
            }
            ["(", name, ")" | ",", ..] if is_start => names.push((name.to_owned(), token.line)),
            _ => {}
        }
    }
    names
}

/// The tests that `code` defines and that are among those `started`. If none is, all that look like tests count.
pub(super) fn tests<'t>(code: &[Token<'t>], started: &BTreeSet<String>) -> Vec<Test<'t>> {
    let mut tests: Vec<Test> =
        functions(code).into_iter().filter_map(|function| as_test(code, function)).collect();
    if tests.iter().any(|test| started.contains(&test.name)) {
        tests.retain(|test| started.contains(&test.name));
    } else {
        let has_prefix = |test: &Test| PREFIXES.iter().any(|prefix| test.name.starts_with(prefix));
        tests.retain(|test| test.fixture.is_some() || has_prefix(test));
    }
    tests
}

pub(super) fn as_test<'t>(code: &[Token<'t>], function: Function<'t>) -> Option<Test<'t>> {
    let parameters = texts(&code[function.parameters.clone()]);
    let returns_nothing =
        code[function.first..function.name_index].last().is_some_and(|token| token.text == "void");
    let (name, fixture) = match (function.name, &parameters[..]) {
        ("TEST" | "IGNORE_TEST", &[group, ",", name]) => (format!("{group}.{name}"), Some((group, name))),
        (name, [] | ["void"]) if returns_nothing => (name.to_owned(), None),
        _ => return None,
    };
    let start = function.body.start;
    let is_ignoring = has_at(code, start, &["TEST_IGNORE"]) || has_at(code, start, &["TEST_IGNORE_MESSAGE"]);
    let ignoring = closing(code, start + 1, "(").filter(|_| is_ignoring).map(|close| start..close + 1);
    Some(Test { name, function, fixture, ignoring })
}
