//! Finds the cause and the line of a crash in what a sanitizer, a library or a runtime has printed.

use regex_lite::Regex;

use crate::hash::Tree;
use crate::ignored::base_name;

/// What a failed run's standard error says about its end.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Crash {
    /// What a sanitizer or a library's check has found.
    pub cause: Option<String>,
    /// The innermost line of the user's own files.
    pub place: Option<Place>,
}

/// A line of a source.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    /// The file's name, as the compiler's messages have it.
    pub file: String,
    /// The line's number, from 1.
    pub line: usize,
    /// What the line says.
    pub text: String,
}

/// Reads `stderr`, which must name files by their paths in `sources`.
pub(super) fn read(stderr: &str, sources: &Tree) -> Crash {
    // A failed check aborts, which the sanitizer reports too. So the checks come first.
    let causes = [
        regex!(r"(?m)^Error: ((?:.+\n)+)\nObjects involved"),
        regex!(r"(Assertion .* failed)"),
        regex!(r"(terminate called after throwing .*(?:\n +what\(\):.*)?)"),
        regex!(r":\d+:\d+: runtime error: (.*)"),
        regex!(r"SUMMARY: AddressSanitizer: (\S+)"),
    ];
    let cause = causes.iter().find_map(|pattern| Some(pattern.captures(stderr)?.get(1)?.as_str()));
    let cause = cause.map(|cause| format!("{:.300}", Vec::from_iter(cause.split_whitespace()).join(" ")));

    // These are a sanitizer, `assert`, Java, Rust and Node, which all print the innermost call first.
    let innermost_first = [
        regex!(r"(?m)^(.+):(\d+):\d+: runtime error: "),
        regex!(r"(?m)^ +#\d+ 0x\w+ in .* (\S+?):(\d+)(?::\d+)?$"),
        regex!(r"(?m)^\S+: (.+?):(\d+): .*Assertion "),
        regex!(r"(?m)^\tat .*\((.+):(\d+)\)$"),
        regex!(r"panicked at (.+):(\d+):\d+"),
        regex!(r"(?m)^ +at (?:.*\()?(.+):(\d+):\d+\)?$"),
        regex!(r#"(?m)^ +File "(.+)", line (\d+) in "#),
    ];
    let of_python = || places(regex!(r#"(?m)^ +File "(.+)", line (\d+),"#), stderr, sources).last();
    let place = innermost_first.iter().find_map(|pattern| places(pattern, stderr, sources).next());
    Crash { cause, place: place.or_else(of_python) }
}

/// Removes what tells a contestant nothing from a sanitizer's report: the calls within libraries, the repeated calls of
/// a recursion, the map of memory, and the account of an abort whose cause stands above it.
pub(super) fn without_internals(stderr: &str, sources: &Tree) -> String {
    let report = stderr.split("Shadow bytes around the buggy address").next().unwrap_or_default();
    let noise =
        regex!(r"^(?:AddressSanitizer(?::DEADLY| can not)|.*AddressSanitizer: ABRT |==\d+==ABORTING|={65}$)");
    let mut shown = String::new();
    let mut last_call = None;
    for line in report.split_inclusive('\n') {
        if line.starts_with("    #") && regex!(r"^ +#\d+ 0x").is_match(line) {
            let call = places(regex!(r" (\S+?):(\d+)(?::\d+)?\s*$"), line, sources).next();
            if call.is_some() && call != last_call {
                shown += line;
                last_call = call;
            }
        } else if !(line.contains("Sanitizer") || line.starts_with("==")) || !noise.is_match(line.trim_end())
        {
            shown += line;
            last_call = None;
        }
    }
    shown
}

/// The lines of the `sources` that `pattern` finds, whose groups are a file and a number.
fn places<'a>(pattern: &'a Regex, text: &'a str, sources: &'a Tree) -> impl Iterator<Item = Place> + 'a {
    pattern.captures_iter(text).filter_map(|found| {
        let written = Some(&found[1]).filter(|path| !path.starts_with('/'))?;
        // A compiler keeps the `..` of an include in the path, and Java prints no folder at all.
        let namesake = || sources.iter().find(|(name, _)| base_name(name) == base_name(written));
        let (file, bytes) = sources.get_key_value(written).or_else(namesake)?;
        let line: usize = found[2].parse().ok()?;
        let text = bytes.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?;
        Some(Place {
            file: file.clone(),
            line,
            text: format!("{:.200}", String::from_utf8_lossy(text).trim()),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_own_line_is_found_in_each_kind_of_trace() {
        let table = [
            ("a.c", "a.c:3: debugging\na.c:2:9: runtime error: division by zero\n", Some("division by zero")),
            (
                "a.c",
                "    #0 0x7f in f /usr/include/a.c:1\n    #1 0x55 in g ./a.c:2\n    #2 0x56 in main ./a.c:3\n\
                 SUMMARY: AddressSanitizer: stack-overflow ./a.c:2 in g\n",
                Some("stack-overflow"),
            ),
            ("a.c", "program: a.c:2: main: Assertion `n > 0' failed.\n", Some("Assertion `n > 0' failed")),
            (
                "a.py",
                "  File \"a.py\", line 3, in <module>\n  File \"a.py\", line 2, in f\nKeyError: 1\n",
                None,
            ),
            (
                "A.java",
                "\tat java.base/java.util.List.get(List.java:1)\n\tat A.f(A.java:2)\n\tat A.main(A.java:3)\n",
                None,
            ),
            ("a.rs", "thread 'main' panicked at a.rs:2:5:\nattempt to add with overflow\n", None),
            ("a.js", "TypeError: x\n    at f (a.js:2:7)\n    at Object.<anonymous> (a.js:3:1)\n", None),
        ];
        for (file, stderr, cause) in table {
            let crash = read(stderr, &Tree::from([(file.to_owned(), b"one\n  two\nthree\n".to_vec())]));
            let place = Place { file: file.to_owned(), line: 2, text: "two".to_owned() };
            assert_eq!(crash, Crash { cause: cause.map(str::to_owned), place: Some(place) });
        }
    }

    #[test]
    fn a_line_that_the_source_lacks_is_no_place() {
        let sources = Tree::from([("a.rs".to_owned(), b"one".to_vec())]);
        for line in ["0", "2", "99999999999999999999999"] {
            assert_eq!(read(&format!("panicked at a.rs:{line}:1"), &sources), Crash::default());
        }
    }
}
