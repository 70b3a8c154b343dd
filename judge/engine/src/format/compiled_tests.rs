//! Recognises the unit tests in C, C++ and Rust among a teacher's files.

use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored;
use crate::location::Location;
use crate::paths::{ending, is_within};
use crate::problem::Assignment;
use crate::syntax::rust::{has_test, split, tests_path};
use crate::syntax::{Syntax, tokens};

/// A file that only has helpers, or only starts the tests of other files, does not count.
pub(super) fn is_for_unity(text: &str) -> bool {
    let has_own_runner = text.contains("RUN_TEST(") && text.contains("TEST_ASSERT");
    let has_test = regex!(r"\bvoid\s+(?:test|spec|should)\w*\s*\(\s*(?:void)?\s*\)\s*\{|(?m)^\s*TEST\s*\(");
    let uses_unity = regex!(r#"#\s*include\s*["<](?:.*/)?unity(?:_fixture)?\.h|\bUNITY_BEGIN\b"#);
    uses_unity.is_match(text) && (has_own_runner || has_test.is_match(text))
}

/// doctest and Boost have macros of the same or a similar name.
pub(super) fn is_for_catch2(text: &str) -> bool {
    regex!(r"\b(?:CATCH_|TEMPLATE_\w*)?(?:TEST_CASE|SCENARIO)\w*\s*\(").is_match(text)
        && !regex!(r"#\s*include.*doctest").is_match(text)
}

pub(super) fn is_for_cargo(path: &str, text: &str) -> bool {
    (is_within(path, "tests") || is_within(path, "src"))
        && (has_test(&tokens(text, Syntax::Rust))
            || regex!(r"#\[(?:\w+::test|rstest|test_case)\b").is_match(text))
}

/// Students write the package's library if the teacher's folder shows no other source and the tests start no program.
pub(super) fn expect_rust_library(assignment: &mut Assignment) {
    let mut paths = assignment.expected.iter().chain(assignment.fallback.keys());
    let starts_program = |bytes: &Vec<u8>| memchr::memmem::find(bytes, b"CARGO_BIN_EXE_").is_some();
    if !paths.any(|path| is_within(path, "src")) && !assignment.provided.values().any(starts_program) {
        assignment.expected.push("src/lib.rs".to_owned());
    }
}

/// Moves the tests in the sources that students write to files of their own, which can then be provided alone.
pub(super) fn take_out_of_rust_sources(folder: &Location, tree: &mut Tree) -> Result<()> {
    let is_source =
        |path: &str| ending(path) == "rs" && is_within(path, "src") && !ignored::is_for_tests(path);
    let mut parts = Tree::new();
    for (path, bytes) in tree.iter().filter(|(path, _)| is_source(path)) {
        let text = String::from_utf8_lossy(bytes);
        if is_for_cargo(path, &text) {
            let unmatched = || Error::file(folder.join(path), "its brackets do not match");
            let (code, tests) = split(&text).ok_or_else(unmatched)?;
            parts.extend([(path.clone(), code.into()), (tests_path(path), tests.into())]);
        }
    }
    tree.extend(parts);
    Ok(())
}
