//! The results of `judge run` and `judge check`.

use anstyle::AnsiColor;
use comfy_table::{Cell, Color};
use judge_engine::{
    Check, Error, Judgement, SpooledJudgement, TestResult, Validation, Verdict, show_size, show_time,
};
use judge_report::text::choices;

use super::{BOLD, DIM, Table, count, one_line, out_of, plain, points, print};

/// Notes in the table are cut to this width. The first failure's note is given in full below the table.
const NOTE_WIDTH: usize = 44;
/// A table is laid out in memory, so after this many rows a new one begins.
const TABLE_ROWS: usize = 200;

/// The figures and the failure that are printed below the table of tests.
#[derive(Default)]
struct Overview {
    tests: usize,
    passed: usize,
    /// Each reason for skipping tests, and their number.
    skipped: Vec<(String, usize)>,
    /// The judge's first error, or else the first failure that a student can see, or else the first that is hidden.
    failed: Option<TestResult>,
}

/// Prints a heading, a row for each test and the first failure. The verdict comes last, so that it stays on the screen.
pub(crate) fn print_judgement(spooled: &SpooledJudgement) -> Result<(), Error> {
    let judgement = spooled.summary();
    let overview = overview(spooled)?;
    let mut text = heading(judgement);
    text.extend(choices(&judgement.compilation).iter().map(|choice| one_line(choice) + "\n"));
    let log = judgement.compilation.log.trim_end();
    if judgement.verdict == Verdict::CompileError {
        return print(&format!("{text}\n{}\n\n{}", plain(log), totals(judgement, &overview)));
    }
    if !log.is_empty() {
        text += &format!("\n{BOLD}The compiler's messages{BOLD:#}\n{}", indented(log));
    }
    let is_skipped = |test: &TestResult| test.verdict == Verdict::Skipped;
    let mut ran = spooled.tests().filter(|test| !test.as_ref().is_ok_and(is_skipped)).peekable();
    while ran.peek().is_some() {
        print(&format!("{text}\n{}", table(ran.by_ref().take(TABLE_ROWS))?))?;
        text.clear();
    }
    for (reason, tests) in &overview.skipped {
        text += &format!("{DIM}{} {}{DIM:#}\n", count(*tests, "test"), one_line(reason));
    }
    if let Some(test) = &overview.failed {
        text += &format!("\n{BOLD}First failure: {}{BOLD:#}\n{}", one_line(&test.name), failure(test));
    }
    print(&format!("{text}\n{}", totals(judgement, &overview)))
}

fn overview(judgement: &SpooledJudgement) -> Result<Overview, Error> {
    let mut overview = Overview::default();
    for test in judgement.tests() {
        let test = test?;
        let weight = |test: &TestResult| (test.verdict == Verdict::JudgeError, !test.hidden);
        overview.tests += 1;
        match test.verdict {
            Verdict::Accepted => overview.passed += 1,
            Verdict::Skipped => match overview.skipped.last_mut() {
                Some((reason, tests)) if *reason == test.validation.message => *tests += 1,
                _ => overview.skipped.push((test.validation.message, 1)),
            },
            _ if overview.failed.as_ref().is_none_or(|first| weight(&test) > weight(first)) => {
                overview.failed = Some(test)
            }
            _ => {}
        }
    }
    Ok(overview)
}

pub(crate) fn check(check: &Check) -> String {
    let result = |validation: &Validation| {
        format!("{} (score {})", one_line(&validation.message), points(validation.score))
    };
    let mut text = format!("{}: {}\n", badge(check.verdict), result(&check.validation));
    if let Some(reference) = &check.reference {
        text += &format!("reference: {}\n", result(reference));
    }
    text + &explanation(&check.validation)
}

fn explanation(validation: &Validation) -> String {
    validation.explanation.as_ref().map_or(String::new(), |text| format!("\n{}", indented(text)))
}

fn heading(judgement: &Judgement) -> String {
    let Judgement { problem, compilation, limits, isolation, .. } = judgement;
    let harness = if compilation.harness { ", with the harness" } else { "" };
    let program = one_line(&format!("{} ({}{harness})", compilation.entry, compilation.language_name));
    let limits = format!("{}, {}", show_time(limits.cpu), show_size(limits.memory));
    let isolation = isolation.name();
    format!("{BOLD}{}{BOLD:#}: {program}  {DIM}{limits}, isolation: {isolation}{DIM:#}\n", one_line(problem))
}

fn table(tests: impl Iterator<Item = Result<TestResult, Error>>) -> Result<String, Error> {
    let mut table = Table::new(&["test", "", ">points", ">ref", ">time", ">memory", "result", "reference"]);
    for test in tests {
        let test = test?;
        table.add([
            Cell::new(one_line(&test.name)),
            verdict_cell(test.verdict),
            Cell::new(if test.verdict == Verdict::JudgeError { "-".to_owned() } else { points(test.score) }),
            Cell::new(test.reference_score.map_or("-".to_owned(), points)),
            Cell::new(format!("{} ms", test.cpu.as_millis())),
            Cell::new(format!("{:.1} MiB", test.memory.as_mib())),
            Cell::new(note(&test.validation)),
            Cell::new(test.reference.as_ref().map(note).unwrap_or_default()),
        ]);
    }
    Ok(table.finish())
}

fn note(validation: &Validation) -> String {
    let line = one_line(&validation.message);
    let fits = line.chars().count() <= NOTE_WIDTH;
    if fits { line } else { line.chars().take(NOTE_WIDTH - 1).chain(['…']).collect() }
}

pub(super) fn failure(test: &TestResult) -> String {
    let mut text = format!("{}: {}\n", badge(test.verdict), one_line(&test.validation.message));
    text += &explanation(&test.validation);
    if !test.stderr.trim().is_empty() {
        text += &format!("\n{DIM}It wrote to standard error:{DIM:#}\n{}", indented(&test.stderr));
    }
    text
}

fn totals(judgement: &Judgement, overview: &Overview) -> String {
    let badge = badge(judgement.verdict);
    let passed = format!("{} of {} passed", overview.passed, count(overview.tests, "test"));
    if judgement.verdict == Verdict::JudgeError {
        return format!("{badge}: {BOLD}no mark{BOLD:#}, {passed}\n");
    }
    let mut text = String::new();
    if judgement.groups.len() > 1 && judgement.verdict != Verdict::CompileError {
        let groups = judgement.groups.iter().map(|group| match group.max_score {
            Some(0.0) => format!("{} {}", group.name, group.verdict),
            max => format!("{} {} {}", group.name, group.verdict, out_of(group.score, max)),
        });
        text += &format!("{DIM}groups: {}{DIM:#}\n", one_line(&groups.collect::<Vec<_>>().join(", ")));
    }
    let score = out_of(judgement.score, judgement.max_score);
    let reference = match (judgement.reference_score, judgement.max_score) {
        (Some(reference), None) if reference > 0.0 => {
            format!(", {:.1}% of the reference's {}", 100.0 * judgement.score / reference, points(reference))
        }
        (Some(reference), _) => format!(" (reference: {})", points(reference)),
        (None, _) => String::new(),
    };
    format!("{text}{badge}: {BOLD}{score} points{BOLD:#}{reference}, {passed}\n")
}

pub(super) fn verdict_cell(verdict: Verdict) -> Cell {
    Cell::new(verdict).fg(colours(verdict).1)
}

pub(super) fn badge(verdict: Verdict) -> String {
    let style = colours(verdict).0.on_default().bold();
    format!("{style}{verdict} {}{style:#}", verdict.words())
}

/// Gives a verdict's colour in the type for text and in the type for tables.
fn colours(verdict: Verdict) -> (AnsiColor, Color) {
    match verdict {
        Verdict::Accepted => (AnsiColor::Green, Color::DarkGreen),
        Verdict::PartlyAccepted => (AnsiColor::Yellow, Color::DarkYellow),
        Verdict::JudgeError => (AnsiColor::Magenta, Color::DarkMagenta),
        _ => (AnsiColor::Red, Color::DarkRed),
    }
}

/// Indents a program's lines, so that none of them can be mistaken for the judge's own.
pub(super) fn indented(text: &str) -> String {
    plain(text).lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}
