//! Reads the report of a runner that the judge has no driver for: JUnit XML, TAP or Gradescope's `results.json`.
//!
//! A student's code may have written any part of a report, so nothing in it is trusted to be well formed or short.

mod gradescope;
mod junit_xml;
mod tap;

use std::time::Duration;

use bytesize::ByteSize;

use crate::problem::ReportFormat;

/// The most that is read of a report.
pub(crate) const REPORT_LIMIT: ByteSize = ByteSize::mib(8);
const MOST_REPORTED: usize = 10_000;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Report {
    pub(crate) tests: Vec<ReportedTest>,
    /// Why these may not be all the tests, or not the whole score.
    pub(crate) flaw: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ReportedTest {
    pub(crate) name: String,
    pub(crate) status: Status,
    /// The runner's summary of a failure. Like the next two, it may be empty.
    pub(crate) message: String,
    pub(crate) details: String,
    /// What the test printed.
    pub(crate) output: String,
    pub(crate) time: Duration,
    pub(crate) score: Option<f64>,
    pub(crate) max_score: Option<f64>,
    pub(crate) hidden: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Status {
    Passed,
    /// An assertion has failed.
    #[default]
    Failed,
    /// An exception was not caught.
    Error,
    Skipped,
}

/// Reads a report, or says what is wrong with it.
pub(crate) fn parse(format: ReportFormat, text: &str) -> Result<Report, String> {
    let text = text.replace("\r\n", "\n");
    let mut report = match format {
        ReportFormat::Junit => junit_xml::parse(&text),
        ReportFormat::Tap => tap::parse(&without_colours(&text)),
        ReportFormat::Gradescope => gradescope::parse(&text),
    }?;
    for test in &mut report.tests {
        test.name = plain_name(&test.name);
    }
    if report.tests.len() > MOST_REPORTED { Err(too_many_tests()) } else { Ok(report) }
}

/// The format that a report seems to have. Only the teacher's own report may decide that, since a student could
/// otherwise print TAP into a report of another format and have it believed.
pub(crate) fn guess_format(text: &str) -> ReportFormat {
    match text.trim_start().chars().next() {
        Some('<') => ReportFormat::Junit,
        Some('{') => ReportFormat::Gradescope,
        _ => ReportFormat::Tap,
    }
}

/// A name on one line of at most 200 characters, with single spaces between its words.
pub(crate) fn plain_name(name: &str) -> String {
    format!("{:.200}", Vec::from_iter(name.split_whitespace()).join(" "))
}

fn too_many_tests() -> String {
    format!("it has more than the limit of {MOST_REPORTED} tests")
}

/// Removes the escapes that colour text on a terminal. XML cannot hold the escape character, and has `&#27;` for it.
fn without_colours(text: &str) -> String {
    regex!(r"(?:\x1b|&#27;|&#x1[bB];)\[[0-9;]{0,30}m").replace_all(text, "").into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const FORMATS: [ReportFormat; 3] = [ReportFormat::Junit, ReportFormat::Tap, ReportFormat::Gradescope];

    /// The name and status of each test of a report.
    pub(super) fn statuses(report: &Report) -> Vec<(&str, Status)> {
        report.tests.iter().map(|test| (test.name.as_str(), test.status)).collect()
    }

    /// The report of tests with these names, each of which has passed or not.
    fn written(format: ReportFormat, tests: &[(String, bool)]) -> String {
        let each = |write: fn(&str, bool) -> String| {
            Vec::from_iter(tests.iter().map(|(name, has_passed)| write(name, *has_passed)))
        };
        match format {
            ReportFormat::Junit => {
                let cases = each(|name, has_passed| {
                    let name = name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
                    let failure = if has_passed { "" } else { "<failure/>" };
                    format!("<testcase name=\"{name}\">{failure}</testcase>\n")
                });
                format!("<testsuite>\n{}</testsuite>", cases.concat())
            }
            ReportFormat::Tap => {
                let lines = each(|name, has_passed| {
                    let name = name.replace('\\', "\\\\").replace('#', "\\#");
                    format!("{} - {name}\n", if has_passed { "ok" } else { "not ok" })
                });
                format!("{}1..{}\n", lines.concat(), tests.len())
            }
            ReportFormat::Gradescope => {
                let tests = each(|name, has_passed| {
                    serde_json::json!({"name": name, "score": u8::from(has_passed), "max_score": 1})
                        .to_string()
                });
                format!("{{\"tests\": [\n{}]}}", tests.join(",\n"))
            }
        }
    }

    fn any_tests() -> impl Strategy<Value = Vec<(String, bool)>> {
        prop::collection::vec((r#"[a-z0-9é]([a-c<&"\\#-]|# skip| b){0,9}[a-z]"#, any::<bool>()), 1..9)
    }

    #[test]
    fn too_many_tests_are_refused() {
        let tests = vec![("a".to_owned(), true); MOST_REPORTED + 1];
        for format in FORMATS {
            assert_eq!(parse(format, &written(format, &tests)), Err(too_many_tests()));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_is_read_however_it_is_saved(tests in any_tests(), is_from_windows: bool) {
            let status = |has_passed| if has_passed { Status::Passed } else { Status::Failed };
            let expected = Vec::from_iter(tests.iter().map(|(name, passed)| (name.as_str(), status(*passed))));
            for format in FORMATS {
                let text = written(format, &tests);
                let text = if is_from_windows { text.replace('\n', "\r\n") } else { text };
                let report = parse(format, &text).unwrap();
                prop_assert_eq!(guess_format(&text), format);
                prop_assert_eq!(statuses(&report), &expected[..]);
                prop_assert_eq!(report.flaw, None);
            }
        }

        #[test]
        fn a_report_that_is_cut_short_is_never_taken_for_whole(tests in any_tests(), cut: prop::sample::Index) {
            for format in FORMATS {
                let text = written(format, &tests);
                let start = &text.as_bytes()[..cut.index(text.trim_end().len())];
                let report = parse(format, &String::from_utf8_lossy(start));
                prop_assert!(report.is_err() || report.is_ok_and(|report| report.flaw.is_some()));
            }
        }

        #[test]
        fn one_wrong_byte_adds_at_most_one_test(tests in any_tests(), place: prop::sample::Index, byte: u8) {
            for format in FORMATS {
                let mut bytes = written(format, &tests).into_bytes();
                *place.get_mut(&mut bytes) = byte;
                let report = parse(format, &String::from_utf8_lossy(&bytes));
                prop_assert!(report.unwrap_or_default().tests.len() <= tests.len() + 1);
            }
        }
    }
}
