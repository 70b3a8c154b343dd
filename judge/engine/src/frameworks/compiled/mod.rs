//! What the frameworks for C, C++ and Rust share. They list the tests by reading the teacher's sources, since there
//! may be no solution to compile those with. Each file of tests becomes a program, which is linked with the driver.

pub(super) mod c;

use std::sync::PoisonError;

use super::{Blamed, Plan, Teacher, blame};
use crate::error::Result;
use crate::hash::Tree;
use crate::paths::{inside, is_within};
use crate::problem::Case;
use crate::syntax::{self, Token};

/// Catch2 alone takes most of the compiler's usual time, so a driver may take this many times as long.
const DRIVER_TIMES: u32 = 4;
const START: &str = ".judge/start";
/// `steps.sh` copies the files in this folder over those of the submission.
const REWRITTEN: &str = ".judge/rewritten";

/// The case that these `tokens` of `file` define. It is in the program that is built from the file `root`.
pub(super) fn case(root: &str, file: &str, name: String, tokens: &[Token]) -> Case {
    let id = format!("{root}::{file}::{}", syntax::span(tokens).end);
    Case { id, name, file: file.to_owned(), lines: syntax::lines(tokens), ..Case::default() }
}

/// The files from which the programs of these cases are built.
pub(super) fn roots<'c>(cases: &[&'c Case]) -> Vec<&'c str> {
    let mut roots = Vec::from_iter(cases.iter().filter_map(|case| case.id.split("::").next()));
    roots.sort_unstable();
    roots.dedup();
    roots
}

pub(super) fn is_among(case: &Case, cases: &[&Case]) -> bool {
    cases.iter().any(|other| other.id == case.id)
}

/// The text of one of the teacher's files, with all its tests.
pub(super) fn text_of(teacher: &Teacher, path: &str) -> String {
    String::from_utf8_lossy(teacher.assignment.provided.get(path).map_or(&[], Vec::as_slice)).into_owned()
}

/// `script` can use the steps of `steps.sh`. The `files` take their places only after the teacher's own build.
pub(super) fn plan(files: Tree, script: &str) -> Plan {
    let aside = |path: String| if is_within(&path, ".judge") { path } else { inside(REWRITTEN, &path) };
    let mut files: Tree = files.into_iter().map(|(path, bytes)| (aside(path), bytes)).collect();
    files.insert(START.to_owned(), include_str!("start.sh").into());
    let script = format!("{}{script}stop_after_failure\n", include_str!("steps.sh"));
    Plan { files, script, command: format!("bash {START}") }
}

/// Gives the file `product` that `script` makes of `files`. It is built once, and the cache keeps it between runs.
pub(super) fn driver(teacher: &Teacher, files: Tree, script: &str, product: &str) -> Result<Vec<u8>> {
    let mut known = teacher.tests.driver.lock().unwrap_or_else(PoisonError::into_inner);
    if known.is_empty() {
        let cause = |log| teacher.fault("", format!("the framework of its tests does not compile:\n{log}"));
        *known = teacher.build_slowly(files, script, DRIVER_TIMES)?.map_err(cause)?.product(product)?;
    }
    Ok(known.clone())
}

/// Joins words for bash.
pub(super) fn quoted(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| super::quoted(word.as_ref()))).join(" ")
}

/// The log has a heading for each program that has failed. If the first error there is on no test's lines, the later
/// ones may only follow from it, and so it is shown for all the tests of that program.
pub(super) fn blamed(log: &str, cases: &[&Case]) -> Blamed {
    let heading = regex!(r"(?m)^In the tests of (.+):\n");
    let mut blamed = Blamed::new();
    for (root, messages) in heading.captures_iter(log).zip(heading.split(log).skip(1)) {
        let own = Vec::from_iter(cases.iter().copied().filter(|case| roots(&[case]) == [&root[1]]));
        let errors = blame::errors(&with_instantiations(messages));
        if errors.first().is_some_and(|first| !blame::by_lines(first, &own).is_empty()) {
            blamed.extend(blame::by_lines(&errors.concat(), &own));
        } else {
            blamed.extend(own.iter().map(|case| (case.id.clone(), messages.to_owned())));
        }
    }
    blamed
}

/// GCC says before the errors in a template where that was used. This repeats the line after each of them.
fn with_instantiations(log: &str) -> String {
    let mut joined = String::new();
    let mut place = None;
    for line in log.lines() {
        if line.ends_with("required from here") {
            place = Some(line);
        } else if regex!(r"^\S+: (?:In|At) ").is_match(line) {
            place = None;
        }
        joined.extend([line, "\n"]);
        joined.extend(place.filter(|_| line.contains(": error: ")).map(|place| format!("  {place}\n")));
    }
    joined
}
