//! JUnit XML, as CI services read it: a suite for each group, and a case for each test.

use std::time::Duration;

use judge_engine::{Error, Judgement, Verdict};

use crate::text::{one_line, out_of, plain};
use crate::view::{View, describe};

#[derive(Default)]
struct Suite {
    name: String,
    points: Option<String>,
    /// This is the XML of the cases so far.
    cases: String,
    verdicts: Vec<Verdict>,
    time: Duration,
}

/// Writes the report of a judgement. Its first suite has the one case `compile`.
pub fn report(view: View) -> Result<String, Error> {
    let Judgement { problem, compilation, .. } = view.summary();
    let verdict = if view.summary().has_compiled() { Verdict::Accepted } else { Verdict::CompileError };
    let mut build = Suite { name: problem.clone(), ..Suite::default() };
    build.add("compile", verdict, verdict.words(), &compilation.log, compilation.wall);
    let mut suites = vec![build];
    for group in view.groups() {
        let (group, tests) = group?;
        let points = Some(out_of(group.score, group.max_score));
        let mut suite = Suite { name: format!("{problem}.{}", group.name), points, ..Suite::default() };
        for (_, test) in tests {
            let title = test.title.as_ref().map_or(String::new(), |title| one_line(title) + "\n");
            let body = title + &describe(&test);
            suite.add(&test.name, test.verdict, &test.validation.message, &body, test.wall);
        }
        suites.push(suite);
    }
    Ok(document(problem, &suites))
}

/// Writes the report when there is no judgement, for this `cause`.
pub fn failure(cause: &str) -> String {
    let mut suite = Suite { name: "judge".to_owned(), ..Suite::default() };
    suite.add("judge", Verdict::JudgeError, cause, cause, Duration::ZERO);
    document("judge", &[suite])
}

impl Suite {
    fn add(&mut self, name: &str, verdict: Verdict, message: &str, body: &str, time: Duration) {
        let message = attribute(message);
        let body = escape(&plain(body));
        let inner = match verdict {
            Verdict::Accepted => format!("<system-out>{body}</system-out>"),
            Verdict::Skipped => format!(r#"<skipped message="{message}"/>"#),
            Verdict::JudgeError => format!(r#"<error type="{verdict}" message="{message}">{body}</error>"#),
            _ => format!(r#"<failure type="{verdict}" message="{message}">{body}</failure>"#),
        };
        let names = format!(r#"classname="{}" name="{}""#, attribute(&self.name), attribute(name));
        let seconds = time.as_secs_f64();
        self.cases += &format!("    <testcase {names} time=\"{seconds:.3}\">{inner}</testcase>\n");
        self.verdicts.push(verdict);
        self.time += time;
    }
}

fn document(name: &str, suites: &[Suite]) -> String {
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    text += &format!("<testsuites {}>\n", totals(name, suites));
    for suite in suites {
        text += &format!("  <testsuite {}>\n", totals(&suite.name, std::slice::from_ref(suite)));
        if let Some(points) = &suite.points {
            text += &format!("    <properties><property name=\"points\" value=\"{points}\"/></properties>\n");
        }
        text += &format!("{}  </testsuite>\n", suite.cases);
    }
    text + "</testsuites>\n"
}

/// Writes the attributes of the element that holds the cases of these suites.
fn totals(name: &str, suites: &[Suite]) -> String {
    let verdicts = suites.iter().flat_map(|suite| &suite.verdicts);
    let count = |wanted| verdicts.clone().filter(|&&verdict| verdict == wanted).count();
    let [passed, errors, skipped] = [Verdict::Accepted, Verdict::JudgeError, Verdict::Skipped].map(count);
    let tests = verdicts.count();
    let failures = tests - passed - errors - skipped;
    let time: f64 = suites.iter().map(|suite| suite.time.as_secs_f64()).sum();
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}""#);
    format!(r#"name="{}" {counts} time="{time:.3}""#, attribute(name))
}

fn attribute(text: &str) -> String {
    escape(&one_line(text))
}

/// Escapes text that has no control characters. XML escapes as HTML does, but forbids two more characters.
fn escape(text: &str) -> String {
    maud::html! { (text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")) }.into_string()
}
