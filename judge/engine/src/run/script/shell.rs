//! Makes the lines that bash runs for a test, and finds out whether the programs that they need are installed.

use std::collections::BTreeSet;
use std::ffi::OsString;

use judge_sandbox::{Ending, Limits};

use crate::build::WorkFolder;
use crate::error::{Error, Result};
use crate::problem::{Input, Invocation, Prerequisite, Script};

/// It makes C's `printf` write at once, so that a prompt appears before the program reads, as it does in a terminal.
pub(super) const UNBUFFERED: [&str; 2] = ["stdbuf", "-o0"];
/// The search for leaks traces the program, which no confinement allows. `stdbuf` loads its library before that of the
/// sanitizer, which does no harm.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:verify_asan_link_order=0";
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

/// Joins words into a line that bash splits into the same words.
pub(super) fn quoted<'w>(words: impl IntoIterator<Item = &'w str>) -> Result<String> {
    shlex::try_join(words).map_err(|error| Error::Failed(format!("a word of the test's command: {error}")))
}

/// The command that has bash run `line` with the script's variables. `wrapper` is the command that starts bash.
pub(super) fn command(script: &Script, wrapper: &[&str], line: &str) -> Result<Vec<OsString>> {
    // Bash itself sets the variables, since a `PATH` among them must not hide bash or the wrapper.
    let line = format!("export ASAN_OPTIONS={SANITIZER_OPTIONS} {}; {line}", assignments(script)?);
    Ok([&["/usr/bin/env"], wrapper, &["bash", "-c", &line]]
        .concat()
        .into_iter()
        .map(OsString::from)
        .collect())
}

/// The script's variables as the shell's words `NAME=VALUE`.
pub(super) fn assignments(script: &Script) -> Result<String> {
    let assign = |(name, value): &(String, String)| Ok(format!("{name}={}", quoted([value.as_str()])?));
    Ok(script.variables.iter().map(assign).collect::<Result<Vec<_>>>()?.join(" "))
}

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
pub(super) fn find_programs(
    folder: &WorkFolder,
    script: &Script,
    others: &[&str],
    limits: Limits,
) -> Result<()> {
    let mut names: Vec<&str> =
        script.needs.iter().map(String::as_str).chain(others.iter().copied()).collect();
    // With a `PATH` of the test's own, a bare name may be that of the student's program.
    if let Invocation::Shell(line) = &script.command
        && script.variables.iter().all(|(name, _)| name != "PATH")
    {
        let first_word = regex!(r"^\s*([A-Za-z][\w.+-]*)(?:\s*$|\s+[^\s(])").captures(line);
        names.extend(first_word.and_then(|found| found.get(1)).map(|word| word.as_str()));
    }
    if matches!(script.input, Input::Dialogue(_)) {
        names.push(UNBUFFERED[0]);
    }
    if names.is_empty() {
        return Ok(());
    }
    let search = r#"do command -v -- "$name" >/dev/null || echo "$name"; done"#;
    let outcome = folder.shell(&format!("for name in {}; {search}", quoted(names)?), &[], &[], limits)?;
    let missing = String::from_utf8_lossy(&outcome.stdout);
    let Some(name) = missing.lines().next() else { return Ok(()) };
    let known = INSTALLED_BY.iter().find(|(program, _)| *program == name);
    let install = known.map_or(format!("sudo apt install {name}"), |(_, command)| (*command).to_owned());
    Err(Error::Toolchain(format!("`{name}` is not installed for tests to use; to install it: {install}")))
}
