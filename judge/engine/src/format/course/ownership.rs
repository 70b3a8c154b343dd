//! Says which files of a course's folder check the work, which are the work, and which would give it away.

use std::collections::BTreeSet;

use super::autograding::Definition;
use super::shell::{self, Command};
use crate::format::teacher_files::{is_backup, is_solution};
use crate::format::test_usage::{imports, is_source};
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::paths::{ending, folder_of};
use crate::problem::matches;
use crate::python_modules::is_library;

/// The teacher's files that check a student's work, beside those that are named like tests.
pub(super) const CHECKERS: [&str; 7] = [
    ".*",
    "**/{check,verify,validate,grade,autograde,setup,install}*.sh",
    "**/{check,checker,verify,validate,grader,autograde,autograder}.{py,js}",
    "**/run{,_,-}test*",
    "run.sh",
    "**/{expected*,*[_-]expected*,{correct,golden}{,[_-]*}.txt,*.{in,out,ans,expected}}",
    "**/{catch,catch_amalgamated,doctest,acutest,unity,unity_internals,munit}.{h,hpp,c,cpp}",
];
const INTERPRETERS: [&str; 6] = ["sh", "bash", "dash", "python", "python3", "node"];

/// The scripts that students write, although they are named like the teacher's, as `check_prime.sh` is. A test gives
/// such a script an input or arguments and compares what it prints, and the teacher's version starts no other code.
pub(super) fn exercises(definitions: &[Definition], tree: &Tree) -> BTreeSet<String> {
    let is_exercise = |path: &&str| {
        let text = tree.get(*path).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        let has_checkers_name =
            ignored::is_for_tests(path) || CHECKERS.iter().any(|glob| matches(glob, path));
        has_checkers_name && !path.contains('/') && !starts_other_code(path, &text)
    };
    let mut found = BTreeSet::new();
    for test in definitions.iter().filter(|test| !test.output.is_empty()) {
        for command in shell::commands(&test.run) {
            let is_fed = |(_, arguments): &(&str, &[String])| !test.input.is_empty() || !arguments.is_empty();
            let path = started_script(&command).filter(is_fed).map(|(path, _)| path);
            found.extend(path.filter(is_exercise).map(str::to_owned));
        }
    }
    found
}

/// Finds a script that the `line` starts in a folder of tests, and that the teacher lacks. Students could bring their own.
pub(super) fn missing_checker(line: &str, tree: &Tree) -> Option<String> {
    let is_missing = |path: &&str| {
        let is_named_once = shell::paths(line).filter(|word| word == path).count() == 1;
        ignored::is_for_tests(folder_of(path)) && is_named_once && !tree.contains_key(*path)
    };
    let commands = shell::commands(line);
    let before_cd = commands.iter().take_while(|command| command.program() != "cd");
    before_cd.filter_map(started_script).map(|(path, _)| path).find(is_missing).map(str::to_owned)
}

/// Removes the backups and solutions that lie among the tests or are no sources. They stay if one of the `lines`, or a
/// script or a test in the `tree`, has such a name, or if one of the `provided` globs matches them.
pub(super) fn remove_solutions(tree: &mut Tree, lines: &[&str], provided: &[String]) {
    for is_of_kind in [is_backup, is_solution] {
        let is_reader = |(path, bytes): &(&String, &Vec<u8>)| {
            !is_of_kind(path) && (ignored::is_script(path, bytes) || ignored::is_for_tests(path))
        };
        let texts = tree.iter().filter(is_reader).filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        let are_named = texts.chain(lines.iter().copied()).flat_map(shell::paths).any(is_of_kind);
        if !are_named {
            tree.retain(|path, _| {
                let is_sorted_later = is_source(path) && !ignored::is_for_tests(path);
                !is_of_kind(path) || is_sorted_later || provided.iter().any(|glob| matches(glob, path))
            });
        }
    }
}

/// Removes what a run of the teacher's own solution has left behind: a file that is named like an output, and that
/// already equals the file with which one of the `lines` compares it.
pub(super) fn remove_leftover_outputs(tree: &mut Tree, lines: &[&str]) {
    let is_output = |path: &str| {
        regex!(r"(?i)^(?:out|result|actual|student|my)").is_match(base_name(path))
            && !ignored::is_for_tests(folder_of(path))
    };
    let commands = lines.iter().copied().flat_map(shell::commands);
    for command in commands.filter(|command| ["diff", "cmp"].contains(&command.program())) {
        let operands = command.call().iter().map(|word| word.trim_start_matches("./"));
        let (outputs, answers): (Vec<&str>, Vec<&str>) =
            operands.filter(|path| tree.contains_key(*path)).partition(|path| is_output(path));
        if let ([output], [answer]) = (&outputs[..], &answers[..])
            && tree[*output] == tree[*answer]
        {
            tree.remove(*output);
        }
    }
}

/// The path of the script that a command starts, and its arguments.
fn started_script(command: &Command) -> Option<(&str, &[String])> {
    let skipped = usize::from(INTERPRETERS.contains(&command.program()));
    let (script, arguments) = command.call()[skipped..].split_first()?;
    let path = script.trim_start_matches("./");
    regex!(r"^\w[\w/.-]*\.(?:sh|py|js)$").is_match(path).then_some((path, arguments))
}

/// Whether the `text` of the script at `path` starts, builds or imports anything but a library.
fn starts_other_code(path: &str, text: &str) -> bool {
    let sign = regex!(r#"\./|\b(?:subprocess|make|gcc|javac?|exec)\b|\w\.(?:py|js|c|cpp|sh)\b|^\s*"\$1""#);
    let mut code = text.lines().filter(|line| !regex!(r"^\s*(?:#|//)").is_match(line));
    code.any(|line| sign.is_match(&line.replace(path, "")))
        || (ending(path) == "py" && imports(path, text).iter().any(|module| !is_library(module)))
}
