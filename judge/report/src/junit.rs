//! JUnit XML, as CI services read it: a suite for each group, and a case for each test.

use std::fmt::Write;
use std::time::Duration;

use judge_engine::{Error, Verdict};

use crate::text::{one_line, out_of, plain};
use crate::view::View;
use crate::view::describe;

/// The cases of one suite, and their counts.
#[derive(Default)]
struct Suite {
    cases: String,
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    time: Duration,
}

/// The report of a judgement. Its first suite has the one case `compile`.
pub fn report(view: View) -> Result<String, Error> {
    let judgement = view.summary();
    let problem = &judgement.problem;
    let compilation = &judgement.compilation;
    let compiled = Some(judgement.verdict).filter(|&verdict| verdict == Verdict::CompileError);
    let mut build = Suite::default();
    let verdict = compiled.unwrap_or(Verdict::Accepted);
    build.add(problem, "compile", verdict, verdict.words(), &compilation.log, compilation.wall);
    let mut suites = vec![(problem.clone(), None, build)];

    for group in view.groups() {
        let (group, tests) = group?;
        let name = format!("{problem}.{}", group.name);
        let mut suite = Suite::default();
        for (_, test) in tests {
            suite.add(&name, &test.name, test.verdict, &test.validation.message, &describe(&test), test.wall);
        }
        suites.push((name, Some(out_of(group.score, group.max_score)), suite));
    }
    Ok(document(problem, &suites))
}

/// The report when there is no judgement, for this `cause`.
pub fn failure(cause: &str) -> String {
    let mut suite = Suite::default();
    suite.add("judge", "judge", Verdict::JudgeError, cause, cause, Duration::ZERO);
    document("judge", &[("judge".to_owned(), None, suite)])
}

impl Suite {
    fn add(&mut self, class: &str, name: &str, verdict: Verdict, message: &str, body: &str, time: Duration) {
        let message = attribute(message);
        let body = escape(&plain(body));
        let fault = |tag: &str| format!(r#"<{tag} type="{verdict}" message="{message}">{body}</{tag}>"#);
        let (counter, inner) = match verdict {
            Verdict::Accepted => (&mut 0, format!("<system-out>{body}</system-out>")),
            Verdict::Skipped => (&mut self.skipped, format!(r#"<skipped message="{message}"/>"#)),
            Verdict::JudgeError => (&mut self.errors, fault("error")),
            _ => (&mut self.failures, fault("failure")),
        };
        *counter += 1;
        self.tests += 1;
        self.time += time;
        let class = attribute(class);
        let name = attribute(name);
        let time = time.as_secs_f64();
        let case = format!(r#"<testcase classname="{class}" name="{name}" time="{time:.3}">"#);
        let _ = writeln!(self.cases, "    {case}{inner}</testcase>");
    }
}

/// Each suite comes with its name and its points.
fn document(name: &str, suites: &[(String, Option<String>, Suite)]) -> String {
    let counts = |name: &str, suites: &[(String, Option<String>, Suite)]| {
        let sum = |count: fn(&Suite) -> usize| suites.iter().map(|(.., suite)| count(suite)).sum::<usize>();
        format!(
            r#"name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
            attribute(name),
            sum(|suite| suite.tests),
            sum(|suite| suite.failures),
            sum(|suite| suite.errors),
            sum(|suite| suite.skipped),
            suites.iter().map(|(.., suite)| suite.time.as_secs_f64()).sum::<f64>(),
        )
    };
    let mut text =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", counts(name, suites));
    for entry @ (name, points, suite) in suites {
        let _ = writeln!(text, "  <testsuite {}>", counts(name, std::slice::from_ref(entry)));
        if let Some(points) = points {
            let _ =
                writeln!(text, r#"    <properties><property name="points" value="{points}"/></properties>"#);
        }
        let _ = writeln!(text, "{}  </testsuite>", suite.cases);
    }
    text + "</testsuites>\n"
}

fn attribute(text: &str) -> String {
    escape(&one_line(text))
}

/// Escapes text that has no control characters. XML escapes as HTML does, but forbids two more characters.
fn escape(text: &str) -> String {
    maud::html! { (text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")) }.into_string()
}
