//! Says which files of a course's folder check the work, which are the work, and which would give it away.

use std::collections::BTreeSet;

use super::autograding::Definition;
use super::shell::{self, Command};
use crate::format::teacher_files::{Rules, is_backup, is_solution};
use crate::format::test_usage::{imports, is_source};
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::paths::{ending, folder_of, stem};
use crate::problem::matches;
use crate::python_modules::is_library;

/// The teacher's files that check a student's work, beside those that are named like tests.
const CHECKERS: [&str; 6] = [
    ".*",
    "**/{check,verify,validate,grade,autograde,setup,install}*.sh",
    "**/run{,_,-}test*",
    "run.sh",
    "**/{expected*,*[_-]expected*,{correct,golden}{,[_-]*}.txt,*.{in,out,ans,expected}}",
    "**/{catch,catch_amalgamated,doctest,acutest,unity,unity_internals,munit}.{h,hpp,c,cpp}",
];
/// These check the work if they are started. If the tests only import one, it is what they test.
const CHECKING_PROGRAMS: &str = "**/{check,checker,verify,validate,grader,autograde,autograder}.{py,js}";
const INTERPRETERS: [&str; 6] = ["sh", "bash", "dash", "python", "python3", "node"];

/// The globs of the files in the teacher's `tree` with which these shell `lines` check the work.
pub(super) fn checkers(tree: &Tree, lines: &[&str]) -> Vec<String> {
    let scripts =
        tree.iter().filter(|(path, bytes)| ignored::is_script(path, bytes) || *path == "package.json");
    let texts = scripts.filter_map(|(_, bytes)| str::from_utf8(bytes).ok()).chain(lines.iter().copied());
    let named: BTreeSet<&str> = texts.flat_map(shell::paths).map(base_name).collect();
    let is_started = |path: &&String| named.contains(base_name(path)) || named.contains(stem(path));
    let programs = tree.keys().filter(|path| matches(CHECKING_PROGRAMS, path)).filter(is_started);
    programs.cloned().chain(CHECKERS.map(String::from)).collect()
}

/// The scripts that students write, although they are named like the teacher's, as `check_prime.sh` is. A test runs
/// such a script alone, with an input or arguments, and compares what it prints. The teacher's uses no other file.
pub(super) fn exercises(definitions: &[Definition], tree: &Tree) -> BTreeSet<String> {
    let is_exercise = |path: &&str| {
        let text = tree.get(*path).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        let mut globs = CHECKERS.iter().chain([&CHECKING_PROGRAMS]);
        let has_checkers_name = ignored::is_for_tests(path) || globs.any(|glob| matches(glob, path));
        has_checkers_name && !path.contains('/') && !uses_other_files(path, &text)
    };
    let mut found = BTreeSet::new();
    for test in definitions.iter().filter(|test| !test.output.is_empty()) {
        let (feeders, others): (Vec<_>, Vec<_>) = shell::commands(&test.run)
            .into_iter()
            .partition(|command| ["echo", "printf"].contains(&command.program()));
        let [command] = &others[..] else { continue };
        let Some((path, arguments)) = started_script(command) else { continue };
        let is_fed = !test.input.is_empty() || !arguments.is_empty() || !feeders.is_empty();
        if is_fed && !arguments.iter().any(|word| is_source(word)) && is_exercise(&path) {
            found.insert(path.to_owned());
        }
    }
    found
}

/// Finds a script that the `commands` start in a folder of tests, and that the teacher lacks, so that students could
/// bring their own. The search ends at the first command that may make files or change the folder.
pub(super) fn missing_checker(commands: &[Command], tree: &Tree) -> Option<String> {
    let changes_paths = |command: &Command| {
        ["cd", "cp", "mv", "ln", "tar", "unzip", "mkdir", "make"].contains(&command.program())
    };
    let is_missing = |path: &&str| ignored::is_for_tests(folder_of(path)) && !tree.contains_key(*path);
    let started = commands.iter().take_while(|command| !changes_paths(command)).filter_map(started_script);
    started.map(|(path, _)| path).find(is_missing).map(str::to_owned)
}

/// Removes the files that are named like backups or solutions, unless the `rules` provide them. All of one kind stay if
/// the `lines`, the tests or any code mention such a name, since the tests may then read them. Sources outside the
/// tests stay too, and are sorted with the teacher's other files.
pub(super) fn remove_solutions(tree: &mut Tree, lines: &[&str], rules: &Rules) {
    for is_of_kind in [is_backup, is_solution] {
        let is_reader = |(path, bytes): &(&String, &Vec<u8>)| {
            let is_code = is_source(path) || ignored::is_script(path, bytes);
            !is_of_kind(path) && (is_code || ignored::is_for_tests(path))
        };
        let texts = tree.iter().filter(is_reader).filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        let are_named = texts.chain(lines.iter().copied()).flat_map(shell::paths).any(is_of_kind);
        if !are_named {
            tree.retain(|path, _| {
                let is_sorted_later = is_source(path) && !ignored::is_for_tests(path);
                !is_of_kind(path) || is_sorted_later || rules.provides(path)
            });
        }
    }
}

/// Removes what a run of the teacher's own solution has left behind: a file that is named like an output, and that
/// already equals the file with which one of the `commands` compares it.
pub(super) fn remove_leftover_outputs(tree: &mut Tree, commands: &[Command]) {
    let is_output = |path: &str| {
        regex!(r"(?i)^(?:out|result|actual|student|my)").is_match(base_name(path))
            && !regex!(r"(?i)expect|correct|gold|ans|ref|sol|key").is_match(path)
            && !ignored::is_for_tests(folder_of(path))
    };
    for command in commands.iter().filter(|command| ["diff", "cmp"].contains(&command.program())) {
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

/// The names of the files that the `lines` or the `provided` files name, and that are not provided themselves.
pub(super) fn named_files<'t>(lines: impl Iterator<Item = &'t str>, provided: &'t Tree) -> BTreeSet<String> {
    let texts = provided.values().filter_map(|bytes| str::from_utf8(bytes).ok());
    let names = lines.chain(texts).flat_map(shell::paths).map(base_name);
    let mut names: BTreeSet<&str> = names.filter(|name| regex!(r"^[\w-]+\.\w+$").is_match(name)).collect();
    provided.keys().for_each(|path| _ = names.remove(base_name(path)));
    names.into_iter().map(str::to_owned).collect()
}

/// The path of the script that a command starts, and its arguments.
fn started_script(command: &Command) -> Option<(&str, &[String])> {
    let skipped = usize::from(INTERPRETERS.contains(&command.program()));
    let (script, arguments) = command.call()[skipped..].split_first()?;
    let path = script.trim_start_matches("./");
    regex!(r"^\w[\w/.-]*\.(?:sh|py|js)$").is_match(path).then_some((path, arguments))
}

/// Whether the `text` of the script at `path` may start, read or import any file that is not a library's.
fn uses_other_files(path: &str, text: &str) -> bool {
    let sign = match ending(path) {
        "py" => regex!(r"\b(?:subprocess|importlib|runpy|pathlib|__import__|os\.\w+|open\(|exec\()"),
        "js" => regex!(r#"["']\.\.?/|child_process|File(?:Sync)?\(\s*["'`]\w"#),
        _ => regex!(r#"\./|\w\.[A-Za-z]|\b(?:make|java|cargo|go|dotnet|npm|pytest|python3?)\b|^\s*"?\$[1@]"#),
    };
    let mut code = text.lines().filter(|line| !regex!(r"^\s*(?:#|//)").is_match(line));
    code.any(|line| sign.is_match(&line.replace(path, "")))
        || (ending(path) == "py" && imports(path, text).iter().any(|module| !is_library(module)))
}
