//! The results of `judge run` and `judge check`.

use anstyle::{AnsiColor, Style};
use comfy_table::{Cell, Color};
use judge_engine::{Check, Judgement, TestResult, Validation, Verdict, show_size, show_time};

use super::{Table, count, one_line, plain, points};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// Notes in the table are cut to this; the first failure's is given whole below it.
const NOTE_WIDTH: usize = 44;

/// A heading, a row for each test, the first failure explained, and the verdict last, where the eye ends.
pub(crate) fn judgement(judgement: &Judgement) -> String {
    let mut parts = vec![heading(judgement)];
    let log = judgement.compilation.log.trim_end();
    if judgement.verdict == Verdict::CompileError {
        parts.push(plain(log) + "\n");
    } else {
        if !log.is_empty() {
            parts.push(format!("{BOLD}The compiler's messages{BOLD:#}\n{}", indented(log)));
        }
        parts.push(table(judgement));
        let first = |is_wanted: fn(Verdict) -> bool| judgement.tests().find(|test| is_wanted(test.verdict));
        let failed = first(|verdict| verdict == Verdict::JudgeError)
            .or_else(|| first(|verdict| verdict != Verdict::Accepted));
        parts.extend(failed.map(failure));
    }
    parts.push(totals(judgement));
    parts.join("\n")
}

pub(crate) fn check(check: &Check) -> String {
    let result = |validation: &Validation| {
        format!("{} (score {})", one_line(&validation.message), points(validation.score))
    };
    let mut text = format!("{}: {}\n", badge(check.verdict), result(&check.validation));
    if let Some(reference) = &check.reference {
        text += &format!("reference: {}\n", result(reference));
    }
    if let Some(explanation) = &check.validation.explanation {
        text += &format!("\n{}", indented(explanation));
    }
    text
}

fn heading(judgement: &Judgement) -> String {
    let Judgement { compilation, limits, .. } = judgement;
    format!(
        "{BOLD}{}{BOLD:#}: {} ({}{})  {DIM}{}, {}, isolation: {}{DIM:#}\n",
        one_line(&judgement.problem),
        one_line(&compilation.entry),
        one_line(&compilation.language_name),
        if compilation.harness { ", with the harness" } else { "" },
        show_time(limits.cpu),
        show_size(limits.memory),
        judgement.isolation.name(),
    )
}

fn table(judgement: &Judgement) -> String {
    let mut table = Table::new(&["test", "", ">points", ">ref", ">time", ">memory", "result", "reference"]);
    let ran = || judgement.tests().filter(|test| test.verdict != Verdict::Skipped);
    for test in ran() {
        table.add([
            Cell::new(one_line(&test.name)),
            Cell::new(test.verdict).fg(colours(test.verdict).1),
            Cell::new(points(test.score)),
            Cell::new(test.reference_score.map_or("-".to_owned(), points)),
            Cell::new(format!("{} ms", test.cpu.as_millis())),
            Cell::new(format!("{:.1} MiB", test.memory.as_mib())),
            Cell::new(note(&test.validation)),
            Cell::new(test.reference.as_ref().map(note).unwrap_or_default()),
        ]);
    }
    let mut text = table.finish();
    if let Some(skipped) = judgement.tests().find(|test| test.verdict == Verdict::Skipped) {
        let tests = count(judgement.tests().count() - ran().count(), "test");
        text += &format!("{DIM}{tests} {}{DIM:#}\n", one_line(&skipped.validation.message));
    }
    text
}

fn note(validation: &Validation) -> String {
    let line = one_line(&validation.message);
    if line.chars().count() <= NOTE_WIDTH {
        line
    } else {
        line.chars().take(NOTE_WIDTH - 1).chain(['…']).collect()
    }
}

fn failure(test: &TestResult) -> String {
    let (name, message) = (one_line(&test.name), one_line(&test.validation.message));
    let mut text = format!("{BOLD}First failure: {name}{BOLD:#}\n{}: {message}\n", badge(test.verdict));
    if let Some(explanation) = &test.validation.explanation {
        text += &format!("\n{}", indented(explanation));
    }
    if !test.stderr.trim().is_empty() {
        text += &format!("\n{DIM}It wrote to standard error:{DIM:#}\n{}", indented(&test.stderr));
    }
    text
}

fn totals(judgement: &Judgement) -> String {
    let out_of = |score: f64, max: Option<f64>| {
        points(score) + &max.map_or(String::new(), |max| format!("/{}", points(max)))
    };
    let mut text = String::new();
    if judgement.groups.len() > 1 && judgement.verdict != Verdict::CompileError {
        let groups = judgement.groups.iter().map(|group| match group.max_score {
            Some(0.0) => format!("{} {}", group.name, group.verdict),
            max => format!("{} {} {}", group.name, group.verdict, out_of(group.score, max)),
        });
        text += &format!("{DIM}groups: {}{DIM:#}\n", groups.collect::<Vec<_>>().join(", "));
    }
    let passed = judgement.tests().filter(|test| test.verdict == Verdict::Accepted).count();
    text += &format!(
        "{}: {BOLD}{} points{BOLD:#}",
        badge(judgement.verdict),
        out_of(judgement.score, judgement.max_score)
    );
    text += &match (judgement.reference_score, judgement.max_score) {
        (Some(reference), None) if reference > 0.0 => {
            format!(", {:.1}% of the reference's {}", 100.0 * judgement.score / reference, points(reference))
        }
        (Some(reference), _) => format!(" (reference: {})", points(reference)),
        (None, _) => String::new(),
    };
    text + &format!(", {passed} of {} passed\n", count(judgement.tests().count(), "test"))
}

fn badge(verdict: Verdict) -> String {
    let style = colours(verdict).0.on_default().bold();
    format!("{style}{verdict} {}{style:#}", verdict.words())
}

/// The same colour for text and for tables.
fn colours(verdict: Verdict) -> (AnsiColor, Color) {
    match verdict {
        Verdict::Accepted => (AnsiColor::Green, Color::DarkGreen),
        Verdict::PartlyAccepted => (AnsiColor::Yellow, Color::DarkYellow),
        Verdict::JudgeError => (AnsiColor::Magenta, Color::DarkMagenta),
        _ => (AnsiColor::Red, Color::DarkRed),
    }
}

/// Someone else's lines, set in so that none can pass for the judge's.
fn indented(text: &str) -> String {
    plain(text).lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}
