//! The Test Anything Protocol, versions 12 to 14. Each test point at the top level is a test. The lines of its
//! subtests, its YAML block and the comments after it say why it failed.

use super::{MOST_REPORTED, Report, ReportedTest, Status, too_many_tests};

const SUBTEST_INDENT: &str = "    ";

#[derive(Default)]
struct Reader {
    report: Report,
    /// The sum of the plans. There are several where the outputs of several files follow each other.
    planned: Option<usize>,
    highest_number: usize,
    /// The lines of the subtests that the next test point sums up.
    subtests: String,
    /// Whether a comment or a YAML block at this place is about the last test point.
    follows_test: bool,
    is_in_yaml: bool,
}

pub(super) fn parse(text: &str) -> Result<Report, String> {
    let mut reader = Reader::default();
    for line in text.lines() {
        reader.read(line);
        if reader.report.flaw.is_some() {
            return Ok(reader.report);
        } else if reader.report.tests.len() > MOST_REPORTED {
            return Err(too_many_tests());
        }
    }
    let Reader { report, planned, highest_number, .. } = reader;
    let count = report.tests.len();
    let flaw = match planned {
        None if count == 0 => return Err("it has no line of TAP".to_owned()),
        None => Some("it has no plan, such as 1..5".to_owned()),
        Some(planned) if planned != count => Some(format!("it plans {planned} tests and has {count}")),
        Some(_) if highest_number > count => Some(format!("test {highest_number} is outside its plan")),
        Some(_) => None,
    };
    Ok(Report { flaw, ..report })
}

impl Reader {
    /// As the protocol asks, a line that is not TAP is ignored.
    fn read(&mut self, line: &str) {
        self.is_in_yaml &= line.is_empty() || line.starts_with("  ");
        let last = self.report.tests.last_mut().filter(|_| self.follows_test);
        if last.is_some() && ["  ---", "  ..."].contains(&line.trim_end()) {
            self.is_in_yaml = line.starts_with("  -");
        } else if let Some(test) = last.filter(|_| self.is_in_yaml || is_diagnostic(line)) {
            add_diagnostic(test, line);
        } else if let Some(reason) = strip_ignoring_case(line.trim_start(), "Bail out!") {
            self.report.flaw = Some(format!("the runner bailed out: {}", unescaped(reason.trim())));
        } else if let Some(inner) = line.strip_prefix(SUBTEST_INDENT) {
            self.subtests += &format!("{inner}\n");
        } else if let Some(planned) = plan(line) {
            self.planned = Some(planned.saturating_add(self.planned.unwrap_or(0)));
            self.follows_test = false;
        } else if let Some(rest) = after_word(line, "ok") {
            self.add_test(Status::Passed, rest);
        } else if let Some(rest) = after_word(line, "not ok") {
            self.add_test(Status::Failed, rest);
        } else if line.starts_with("# Subtest") {
            self.follows_test = false;
        }
    }

    /// `rest` is `[NUMBER] [-] [DESCRIPTION] [# DIRECTIVE]`. A test without a description is named by its place.
    fn add_test(&mut self, status: Status, rest: &str) {
        let (first, others) = rest.split_once(' ').unwrap_or((rest, ""));
        let number = first.parse::<usize>().ok();
        let rest = if number.is_some() { others.trim_start() } else { rest };
        let (description, is_skipped) = split_directive(after_word(rest, "-").unwrap_or(rest));
        // With some options, bats and node-tap put the time after the description.
        let timing = regex!(r"(?: in \d+ms| # time=\S+| # timeout after \S+)$");
        let description = unescaped(&timing.replace(description, ""));
        let number = number.unwrap_or(self.report.tests.len() + 1);
        self.highest_number = self.highest_number.max(number);
        self.follows_test = true;
        self.report.tests.push(ReportedTest {
            name: if description.is_empty() { number.to_string() } else { description },
            status: if is_skipped { Status::Skipped } else { status },
            details: std::mem::take(&mut self.subtests),
            ..ReportedTest::default()
        });
    }
}

fn is_diagnostic(line: &str) -> bool {
    line.starts_with('#') && !line.starts_with("# Subtest")
}

/// Adds a comment or a line of YAML to a test. The YAML has no standard keys, but the usual ones give the message.
fn add_diagnostic(test: &mut ReportedTest, line: &str) {
    let message = line.strip_prefix("  message: ").or(line.strip_prefix("  error: "));
    if let Some(message) = message.filter(|value| !value.starts_with(['|', '>'])) {
        let unquoted = |quote| message.strip_prefix(quote)?.strip_suffix(quote);
        test.message = unquoted('\'').or(unquoted('"')).unwrap_or(message).to_owned();
    }
    let text = ["# ", "#", "  "].into_iter().find_map(|start| line.strip_prefix(start)).unwrap_or(line);
    // bats first says where the test has failed, and then which command.
    if test.message.is_empty() && text.ends_with("' failed") {
        test.message = text.trim_start().to_owned();
    }
    test.details += &format!("{text}\n");
}

/// The number of tests in a line such as `1..5` or `1..0 # reason`.
fn plan(line: &str) -> Option<usize> {
    line.strip_prefix("1..")?.split('#').next()?.trim_end().parse().ok()
}

/// Gives the description, and whether `SKIP` or `TODO` follows it. Any other directive stays in the description.
fn split_directive(text: &str) -> (&str, bool) {
    let Some(found) = regex!(r"(?:^|\s|(?:^|[^\\])(?:\\\\)+)#").find(text) else { return (text, false) };
    let directive = text[found.end()..].trim_start();
    let is_skipped = ["skip", "todo"].iter().any(|word| strip_ignoring_case(directive, word).is_some());
    (if is_skipped { text[..found.end() - 1].trim_end() } else { text }, is_skipped)
}

fn unescaped(text: &str) -> String {
    regex!(r"\\([\\#])").replace_all(text, "$1").into_owned()
}

/// What follows `word` in `text`, if that starts with the whole word.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(word)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim())
}

fn strip_ignoring_case<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (first, rest) = text.split_at_checked(start.len())?;
    first.eq_ignore_ascii_case(start).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::super::tests::statuses;
    use super::Status::*;
    use super::*;

    #[test]
    fn a_test_point_is_split_as_the_protocol_says() {
        let table = [
            ("ok", "1", Passed),
            ("not ok 7", "7", Failed),
            ("ok 1 adds up", "adds up", Passed),
            ("ok 1 - adds up", "adds up", Passed),
            ("ok - 2 and 2", "2 and 2", Passed),
            ("ok 1 -1 is odd", "-1 is odd", Passed),
            ("ok 1 # skip no network", "1", Skipped),
            ("ok 1 - slow #SkIpped: for now", "slow", Skipped),
            ("not ok 1 - later # TODO # soon", "later", Skipped),
            (r"ok 1 - a \# SKIP", "a # SKIP", Passed),
            (r"ok 1 - a \\# todo", r"a \", Skipped),
            (r"ok 1 - a \\\# todo", r"a \# todo", Passed),
            ("ok 1 - page.html#skip", "page.html#skip", Passed),
            ("ok 1 - a # b # todo", "a # b # todo", Passed),
            ("ok 1 quick in 12ms", "quick", Passed),
            ("ok 1 - quick # time=1.5ms", "quick", Passed),
        ];
        for (line, name, status) in table {
            assert_eq!(statuses(&parse(line).unwrap()), [(name, status)], "{line}");
        }
        assert_eq!(parse("okay\nOK 1\n ok 2\nnot okay\n"), Err("it has no line of TAP".to_owned()));
    }

    #[test]
    fn subtests_comments_and_yaml_explain_their_own_test() {
        let lines = [
            "TAP version 14",
            "not ok 1 - first",
            "  ---",
            "  message: 'too small'",
            "  output: |",
            "    Bail out!",
            "  ...",
            "# at line 3",
            "# Subtest: second",
            "    not ok 1 - inner",
            "    1..1",
            "not ok 2 - second",
            "1..2",
            "# 2 tests failed",
        ];
        let report = parse(&lines.join("\n")).unwrap();
        assert_eq!(statuses(&report), [("first", Failed), ("second", Failed)]);
        assert_eq!(report.flaw, None);
        assert_eq!(report.tests[0].message, "too small");
        assert_eq!(report.tests[0].details, "message: 'too small'\noutput: |\n  Bail out!\nat line 3\n");
        assert_eq!(report.tests[1].details, "not ok 1 - inner\n1..1\n");
    }

    #[test]
    fn a_stream_that_does_not_keep_its_plan_has_a_flaw() {
        let table = [
            ("1..2\nok 2\nok 1", None),
            ("1..1\nok 1 a\n1..1\nok 1 b", None),
            ("ok 1\nok 2", Some("it has no plan, such as 1..5")),
            ("1..3\nok\nok", Some("it plans 3 tests and has 2")),
            ("1..2\nok 1\nok 4", Some("test 4 is outside its plan")),
            ("1..3\nok\nok\n    bail OUT! no \\# 1\nok", Some("the runner bailed out: no # 1")),
        ];
        for (text, flaw) in table {
            let report = parse(text).unwrap();
            assert_eq!((report.tests.len(), report.flaw.as_deref()), (2, flaw), "{text}");
        }
    }
}
