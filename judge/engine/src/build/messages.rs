//! Reads a compiler's messages, and rewords them for a student.

use judge_sandbox::Ending;

use crate::submission::Layout;

/// What GCC and Clang say when it is the linker that fails.
const LINKING: [&str; 3] = ["collect2", "linker", "fuse-ld"];
/// What compilers say when the machine fails them, or kills a program that they have started.
const HOST_FAILURES: [&str; 8] = [
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Too many open files in system",
    "Killed signal terminated program",
    "terminated with signal 9",
    "unable to execute command: Killed",
    "(signal: 9, SIGKILL)",
];

pub(super) fn is_from_linker(log: &str) -> bool {
    LINKING.iter().any(|words| log.contains(words))
}

/// The file and line of the first error in a source.
pub(super) fn first_error(log: &str) -> Option<&str> {
    let found = regex!(r"(?m)^(.+:\d+):\d+: error|^error.*\n *--> (.+:\d+):\d+").captures(log)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// The `compiled` sources that have an error, in themselves or in a file that they include.
pub(super) fn failed_sources<'c>(log: &str, compiled: &'c [String]) -> Vec<&'c String> {
    let mut failed = Vec::new();
    let mut current = None;
    for line in log.lines() {
        let place = regex!(r"^(?:(?:In file included| +) from )?([^:]+):").captures(line);
        current = place.and_then(|place| compiled.iter().find(|name| **name == place[1])).or(current);
        if line.contains(" error: ") && !is_from_linker(line) {
            failed.extend(current);
        }
    }
    failed
}

/// Says why the machine, and not the program, has made a build fail, if it has. A program can make its compiler print
/// anything, so words that also stand in its sources do not count.
pub(super) fn host_failure(ending: Ending, log: &str, layout: &Layout) -> Option<&'static str> {
    let is_sent_from_outside =
        |signal: i32| [libc::SIGKILL, libc::SIGTERM, libc::SIGHUP, libc::SIGINT].contains(&signal);
    match ending {
        Ending::Exited(0) | Ending::Exceeded(_) => None,
        // A shell reports a signal as the status 128 plus the signal's number.
        Ending::Signalled(signal) | Ending::Exited(signal @ 129..) if is_sent_from_outside(signal % 128) => {
            Some("it was killed by a signal that the judge did not send")
        }
        _ => {
            let is_quoted = |words: &str| layout.reached_texts().any(|text| text.contains(words));
            HOST_FAILURES.into_iter().find(|words| log.contains(words) && !is_quoted(words))
        }
    }
}

/// Rewords the log of a failed build, so that it speaks of the student's own files and not of the harness.
pub(super) fn for_student(log: &str, layout: &Layout) -> String {
    let own = layout.harness.as_ref().map_or(&layout.steps.entry, |(_, own)| own);
    let text = String::from_utf8_lossy(layout.file(own).unwrap_or_default());
    if let Some(function) = missing_function(log, layout) {
        let name = function.split('(').next().unwrap_or(function);
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let lookalike = words.find(|word| word.eq_ignore_ascii_case(name) && *word != name);
        let hint =
            lookalike.map_or(String::new(), |other| format!("; it has `{other}`, and capitals matter"));
        return format!("{own}: error: there is no function `{function}`{hint}\n");
    }
    if let Some(name) = layout.absent_crates.iter().find(|name| log.contains(&format!("`{name}`"))) {
        return format!(
            "Cargo.toml: error: the crate `{name}` is not handed in, and the judge downloads nothing\n\n{log}"
        );
    } else if layout.harness.is_none() {
        return log.to_owned();
    }
    // The compiler blames the harness for a brace that the student has not closed.
    let last_line = text.lines().count().max(1);
    let end = format!("{own}:{last_line}: error: a `}}` is missing before the end of the file\n");
    let mut lines = String::new();
    let mut is_in_harness = false;
    for line in log.split_inclusive('\n') {
        let is_quote = line.starts_with(' ') && line.contains('|');
        if !is_quote {
            is_in_harness = line.contains("judge-harness");
        }
        let is_include_chain = regex!(r"^(?:In file included| +) from ").is_match(line);
        match is_in_harness {
            true if line.contains("at end of input") => lines += if lines.contains(&end) { "" } else { &end },
            true if is_include_chain || line.contains(": In function") || lines.ends_with(&end) => {}
            _ => lines += line,
        }
    }
    lines
}

/// Finds `main` or the function that the harness calls, if its absence is the only error of the build.
fn missing_function<'l>(log: &'l str, layout: &Layout) -> Option<&'l str> {
    let harness =
        layout.harness.as_ref().and_then(|(name, _)| layout.file(name)).map(String::from_utf8_lossy);
    let is_called = |function: &&str| {
        let name = function.split('(').next().unwrap_or(function);
        harness.as_ref().map_or(name == "main", |harness| harness.contains(&format!("{name}(")))
    };
    let pattern = regex!(
        r"undefined reference to [`']([^'\n]+)'|judge-harness[^\n]*error: [‘'](\w+)[’'] was not declared"
    );
    let mut missing =
        pattern.captures_iter(log).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    missing.find(is_called).filter(|_| first_error(log).is_none_or(|place| place.contains("judge-harness")))
}
