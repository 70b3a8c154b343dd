//! The changes that a file of tests in Rust gets before it is compiled. Every line keeps its number.

use super::listing::Test;
use crate::problem::Case;
use crate::syntax::{Edits, Syntax, has_at, span, tokens};

/// The names of the tests that the judge adds start so.
pub(super) const PREFIX: &str = "judge_test_";

/// Cuts out each test that has no case. Each of the others is followed by a test that passes it to the driver.
pub(super) fn for_driver<'a>(
    text: &str,
    tests: impl Iterator<Item = (&'a Test<'a, 'a>, Option<Case>)>,
) -> String {
    let mut edits = Edits::default();
    for (test, case) in tests {
        let place = span(test.tokens);
        let Some(Case { id, file, .. }) = case else {
            edits.remove(place);
            continue;
        };
        let on_one_line = |literal: &str| regex!(r"\\\n\s*").replace_all(literal, "").replace('\n', "\\n");
        let panic = test
            .expected_panic
            .map_or("None".to_owned(), |literal| format!("Some({})", on_one_line(literal)));
        let call = format!("judge_driver::run({id:?}, {file:?}, {panic}, {})", test.function);
        edits.insert(place.end, format!(" #[test] fn {PREFIX}{:09}() {{ {call} }}", place.end));
    }
    edits.applied_to(text)
}

/// Whether the `source` has a module of this name in another file.
pub(super) fn declares(source: &[u8], module: &str) -> bool {
    let text = String::from_utf8_lossy(source);
    let tokens = tokens(&text, Syntax::Rust);
    (0..tokens.len()).any(|index| has_at(&tokens, index, &["mod", module, ";"]))
}

/// Adds a module of tests to a student's `source` that does not have it.
pub(super) fn declare(source: &mut Vec<u8>, module: &str) {
    if !declares(source, module) {
        source.extend(format!("\n#[cfg(test)] mod {module};\n").bytes());
    }
}

/// The `text` with whole modules imported in place of single names of the `package`, if it imports any of those.
pub(super) fn lenient(text: &str, package: &str) -> Option<String> {
    let mut edits = Edits::default();
    for import in regex!(r"\buse\s+(\w+)(?:::\w+)*::(\w+|\{[\w\s,]*\})\s*;").captures_iter(text) {
        let is_own = ["crate", "super", &package.replace('-', "_")].contains(&&import[1]);
        let names =
            import.get(2).filter(|names| is_own && !regex!(r"\b(?:self|as)\b").is_match(names.as_str()));
        if let Some(names) = names {
            edits.replace(names.range(), "*");
        }
    }
    Some(edits.applied_to(text)).filter(|changed| changed != text)
}
