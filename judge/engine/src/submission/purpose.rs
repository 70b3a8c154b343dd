//! What a source file seems to be for, by its path and by a few telling words in it.

use super::project::Source;
use crate::config::Language;
use crate::paths::{folder_of, stem};

/// Whether it is a test, an example, documentation or a build script, and so not the student's program.
pub(super) fn is_auxiliary(source: &Source) -> bool {
    let folders = regex!(
        r"(?i)(?:^|/)(?:tests?|testing|__tests__|spec|examples?|benche?s?|benchmarks?|docs?|javadoc|apidocs|html|htmlcov|coverage|target|venv|vendor|third_party)(?:/|$)"
    );
    let stems = regex!(
        r"^(?:[Tt]ests?[_-].+|Test[A-Z].*|.+[_.-](?:tests?|spec)|.+[a-z0-9](?:Tests?|Tester)|conftest|setup|build|.+\.(?:config|min))$"
    );
    let frameworks = regex!(
        r#"(?m)^\s*(?:import\s+(?:static\s+)?(?:org\.junit|junit\.|org\.testng)|#\s*include\s*["<](?:gtest/|catch2?[/.]|doctest|unity\.h|check\.h|CUnit/))"#
    );
    // The plain search rules most files out at a fraction of the pattern's cost.
    let words = ["junit", "test", "catch", "unity", "check.h", "CUnit"];
    folders.is_match(folder_of(&source.name))
        || stems.is_match(stem(&source.name))
        || (words.iter().any(|word| source.text.contains(word)) && frameworks.is_match(&source.text))
}

/// Whether its path says that it is an earlier version, a copy or a trial.
pub(super) fn is_draft(name: &str) -> bool {
    regex!(r"(?i)(?:^|[/_ .(-])(?:old|draft|backup|bak|copy|scratch|te?mp|unused|tests?|debug|deprecated)\d*[/_ .)-]").is_match(name)
}

/// Whether it is still the greeting that an editor or `cargo new` writes into a new project.
pub(super) fn is_template(source: &Source) -> bool {
    source.text.len() < 1000
        && regex!(r"(?i)hello,? world|hello and welcome|print_hi").is_match(&source.text)
        && !reads_input(source.language, &source.text)
}

pub(super) fn reads_input(language: &Language, text: &str) -> bool {
    if let Some(pattern) = &language.reads_input {
        return pattern.0.is_match(text);
    }
    let words = ["stdin", "scanf", "cin", "getchar", "gets", "System.in", "input", "readl", "(0"];
    let reading = regex!(
        r"\b(?:stdin|scanf(?:_s)?|w?cin|getchar\w*|gets|System\.in|input\(|IO\.readln|readline|fileinput|(?:open|read|readFileSync)\(0)"
    );
    // The plain search rules most lines out at a fraction of the pattern's cost.
    text.lines().any(|line| words.iter().any(|word| line.contains(word)) && reading.is_match(line))
}
