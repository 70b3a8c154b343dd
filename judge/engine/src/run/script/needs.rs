//! Finds out whether the programs that a script needs are installed, so that a missing one never costs a point.

use std::collections::BTreeSet;

use judge_sandbox::{Ending, Limits};

use super::shell::{UNBUFFERED, quoted};
use crate::build::WorkFolder;
use crate::error::{Error, Result};
use crate::problem::{Assignment, Input, Invocation, Prerequisite, Script};

/// These are looked for wherever a line starts one of them. Any other program is only looked for as its first word,
/// since it would take a shell to tell a program from any other word.
#[rustfmt::skip]
const CHECKERS: [&str; 14] = [
    "valgrind", "cppcheck", "clang-tidy", "clang-format", "shellcheck", "checkstyle", "eslint", "style50", "pylint",
    "flake8", "pycodestyle", "mypy", "black", "ruff",
];
/// These programs are not installed by the Debian package of their own name.
const INSTALLED_BY: [(&str, &str); 9] = [
    ("stdbuf", "sudo apt install coreutils"),
    ("java", "sudo apt install default-jdk-headless"),
    ("javac", "sudo apt install default-jdk-headless"),
    ("mvn", "sudo apt install maven"),
    ("node", "sudo apt install nodejs"),
    ("python", "sudo apt install python-is-python3"),
    ("pytest", "sudo apt install python3-pytest"),
    ("ruff", "sudo pip install ruff"),
    ("style50", "sudo pip install style50"),
];

/// Fails if one of the `scripts` lacks a prerequisite.
pub(super) fn find_prerequisites(folder: &WorkFolder, scripts: &[Script], limits: Limits) -> Result<()> {
    for Prerequisite { probe, missing } in
        BTreeSet::from_iter(scripts.iter().flat_map(|script| &script.prerequisites))
    {
        if folder.shell(probe, &[], &[], limits)?.ending != Ending::Exited(0) {
            return Err(Error::Toolchain(missing.clone()));
        }
    }
    Ok(())
}

/// Fails if a program that the script needs is not installed, or if one of the `others` is not.
pub(super) fn look_for(folder: &WorkFolder, script: &Script, others: &[&str], limits: Limits) -> Result<()> {
    let mut programs: Vec<&str> =
        script.needs.iter().map(String::as_str).chain(others.iter().copied()).collect();
    if matches!(script.input, Input::Dialogue(_)) {
        programs.push(UNBUFFERED[0]);
    }
    let mut modules = Vec::new();
    for line in deciding_lines(script) {
        let first_word = regex!(r"^\s*([A-Za-z][\w.+-]*)(?:\s*$|\s+[^\s(])").captures(line);
        programs.extend(first_word.and_then(|found| found.get(1)).map(|word| word.as_str()));
        for found in regex!(r"(?:^|[;&|\n])\s*(python3? +-m +)?([\w-]+)(?:[ \t]|$)").captures_iter(line) {
            let Some(name) = CHECKERS.iter().find(|name| **name == &found[2]) else { continue };
            if found.get(1).is_some() { modules.push(*name) } else { programs.push(name) }
        }
    }
    if let Some(name) = first_missing(folder, &programs, r#"command -v -- "$name""#, limits)? {
        return Err(missing_program(&name));
    }
    match first_missing(folder, &modules, r#"python3 -I -c "import $name""#, limits)? {
        Some(name) => Err(not_installed(&name, &format!("python3 -m pip install {name}"))),
        None => Ok(()),
    }
}

/// Fails if the `log` of a failed command says that a shell or `make` has not found a program of the teacher's build
/// or scripts. A submission can print the same words, so the program must be named there, and really be missing.
pub(in crate::run) fn rule_out_missing_program(assignment: &Assignment, log: &str) -> Result<()> {
    let complaints = regex!(
        r"(?m)(?:\d|make|make\[\d+\]): ([A-Za-z][\w+-]*): (?:command not found|not found|No such file or directory)$"
    );
    let texts = || assignment.scripts().chain(assignment.command.as_deref());
    let is_started = |name: &&str| texts().flat_map(str::lines).any(|line| needs_program(line, name));
    let names = complaints.captures_iter(log).filter_map(|found| Some(found.get(1)?.as_str()));
    names
        .filter(is_started)
        .find(|name| which::which(name).is_err())
        .map_or(Ok(()), |name| Err(missing_program(name)))
}

/// Whether a `line` of a script or a makefile starts the program `name`, and has no other to try in its place, as
/// `python a.py || python3 a.py` has.
fn needs_program(line: &str, name: &str) -> bool {
    let gives_up = regex!(r"^\s*(?:[{(:]|\w+=|(?:exit|return|echo|printf|true|false|die|fail\w*)\b)");
    let has_alternative = line.split("||").skip(1).any(|rest| !gives_up.is_match(rest));
    // In `CC = gcc`, the value may be a program, but the variable's name is not one.
    let mut commands = regex!(r"[;|&!]|\w+\s*[:+?]?=").split(line);
    let starts_it = |command: &str| {
        command.trim_start_matches([' ', '\t', '@', '-']).split_whitespace().next() == Some(name)
    };
    !has_alternative && commands.any(starts_it)
}

/// The shell lines whose failure fails the test. With a `PATH` of the test's own there are none to go by, since a bare
/// name may then be that of the student's program.
fn deciding_lines(script: &Script) -> Vec<&str> {
    if script.variables.iter().any(|(name, _)| name == "PATH") {
        return Vec::new();
    }
    let own = if let Invocation::Shell(line) = &script.command { Some(line) } else { None };
    let others = script.before.iter().chain(&script.after).filter(|line| line.must_succeed);
    own.into_iter().chain(others.map(|line| &line.text)).map(String::as_str).collect()
}

/// The first of the `names` for which the command `search` fails. It finds each in the variable `name`.
fn first_missing(
    folder: &WorkFolder,
    names: &[&str],
    search: &str,
    limits: Limits,
) -> Result<Option<String>> {
    if names.is_empty() {
        return Ok(None);
    }
    let names = quoted(names.iter().copied())?;
    let line = format!(r#"for name in {names}; do {search} >/dev/null || echo "$name"; done"#);
    let outcome = folder.shell(&line, &[], &[], limits)?;
    Ok(String::from_utf8_lossy(&outcome.stdout).lines().next().map(str::to_owned))
}

fn missing_program(name: &str) -> Error {
    let known = INSTALLED_BY.iter().find(|(program, _)| *program == name);
    not_installed(
        name,
        &known.map_or(format!("sudo apt install {name}"), |(_, command)| (*command).to_owned()),
    )
}

fn not_installed(name: &str, install: &str) -> Error {
    Error::Toolchain(format!("`{name}` is not installed for tests to use; to install it: {install}"))
}
