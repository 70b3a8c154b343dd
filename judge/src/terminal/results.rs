//! The results of `judge run` and `judge check`.

use anstyle::AnsiColor;
use comfy_table::{Cell, Color};
use judge_engine::{
    Check, Error, Excerpt, Judgement, SpooledJudgement, TestKind, TestResult, Validation, Verdict, show_size,
    show_time,
};
use judge_report::text::{busy_machine, choices, label};

use super::{BOLD, DIM, Table, WARNING, count, one_line, out_of, plain, points, print};

/// Notes in the table are cut to this width. The first failure's note is given in full below the table.
const NOTE_WIDTH: usize = 44;
/// A test's title is cut where it makes the first column wider than this.
const LABEL_WIDTH: usize = 56;
/// This much is shown of what a failed test has printed.
const SHOWN_LINES: usize = 30;
const SHOWN_CHARACTERS: usize = 2000;
/// A table is laid out in memory, so after this many rows a new one begins.
const TABLE_ROWS: usize = 200;

/// The figures and the failure that are printed below the table of tests.
#[derive(Default)]
struct Overview {
    tests: usize,
    passed: usize,
    /// Whether any test can have a reference's result, as unit tests and command-line tests cannot.
    has_reference: bool,
    /// Each reason for skipping tests, and their number.
    skipped: Vec<(String, usize)>,
    /// The judge's first error, or else the first failure that a student can see, or else the first that is hidden.
    failed: Option<TestResult>,
    /// The names of the tests whose times a busy machine has made doubtful.
    doubtful: Vec<String>,
}

/// Prints a heading, a row for each test and the first failure. The verdict comes last, so that it stays on the screen.
pub(crate) fn print_judgement(spooled: &SpooledJudgement) -> Result<(), Error> {
    let judgement = spooled.summary();
    let overview = overview(spooled)?;
    let mut text = heading(judgement);
    text.extend(choices(&judgement.compilation).iter().map(|choice| one_line(choice) + "\n"));
    let log = judgement.compilation.log.trim_end();
    if !judgement.has_compiled() {
        return print(&format!("{text}\n{}\n\n{}", plain(log), totals(judgement, &overview)));
    }
    if !log.is_empty() {
        text += &format!("\n{BOLD}The compiler's messages{BOLD:#}\n{}", indented(log));
    }
    let is_skipped = |test: &TestResult| test.verdict == Verdict::Skipped;
    let mut ran = spooled.tests().filter(|test| !test.as_ref().is_ok_and(is_skipped)).peekable();
    while ran.peek().is_some() {
        print(&format!("{text}\n{}", table(ran.by_ref().take(TABLE_ROWS), overview.has_reference)?))?;
        text.clear();
    }
    for (reason, tests) in &overview.skipped {
        text += &format!("{DIM}{} {}{DIM:#}\n", count(*tests, "test"), one_line(reason));
    }
    if let Some(test) = &overview.failed {
        let label = label(&test.name, test.title.as_deref());
        text += &format!("\n{BOLD}First failure: {label}{BOLD:#}\n{}", failure(test));
    }
    print(&format!("{text}\n{}{}", busy_warning(&overview.doubtful), totals(judgement, &overview)))
}

/// The line that names the tests whose times are doubtful, or nothing if there are none.
pub(super) fn busy_warning(names: &[String]) -> String {
    busy_machine(names).map_or(String::new(), |warning| format!("{WARNING}{warning}{WARNING:#}\n"))
}

fn overview(judgement: &SpooledJudgement) -> Result<Overview, Error> {
    let mut overview = Overview::default();
    for test in judgement.tests() {
        let test = test?;
        let weight = |test: &TestResult| (test.verdict == Verdict::JudgeError, !test.hidden);
        overview.tests += 1;
        overview.has_reference |= test.kind == TestKind::Program;
        overview.doubtful.extend(test.busy_wait.map(|_| test.name.clone()));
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

/// Where there is no reference, each test's points stand beside its maximum.
fn table(
    tests: impl Iterator<Item = Result<TestResult, Error>>,
    has_reference: bool,
) -> Result<String, Error> {
    let mut table = match has_reference {
        true => Table::new(&["test", "", ">points", ">ref", ">time", ">memory", "result", "reference"]),
        false => Table::new(&["test", "", ">points", ">of", ">time", ">memory", "result"]),
    };
    for test in tests {
        let test = test?;
        let compared = if has_reference { test.reference_score } else { test.max_score };
        let width = LABEL_WIDTH.max(label(&test.name, None).chars().count());
        let title = test.title.as_deref().filter(|_| width == LABEL_WIDTH);
        let cells = [
            Cell::new(cut(label(&test.name, title), width)),
            verdict_cell(test.verdict),
            Cell::new(if test.verdict == Verdict::JudgeError { "-".to_owned() } else { points(test.score) }),
            Cell::new(compared.map_or("-".to_owned(), points)),
            Cell::new(format!("{} ms", test.cpu.as_millis())),
            Cell::new(format!("{:.1} MiB", test.memory.as_mib())),
            Cell::new(note(&test.validation)),
        ];
        table.add(cells.into_iter().chain(test.reference.as_ref().map(note).map(Cell::new)));
    }
    Ok(table.finish())
}

pub(super) fn note(validation: &Validation) -> String {
    cut(one_line(&validation.message), NOTE_WIDTH)
}

fn cut(line: String, width: usize) -> String {
    let fits = line.chars().count() <= width;
    if fits { line } else { line.chars().take(width - 1).chain(['…']).collect() }
}

pub(super) fn failure(test: &TestResult) -> String {
    let mut text = format!("{}: {}\n", badge(test.verdict), one_line(&test.validation.message));
    text += &explanation(&test.validation);
    let printed = test.output.as_ref().filter(|_| test.kind == TestKind::Unit);
    let parts = [
        ("In a terminal:", test.terminal.as_ref().map(first_lines)),
        ("Printed during the test:", printed.map(first_lines)),
        ("It wrote to standard error:", Some(test.stderr.clone())),
        ("Hint:", test.hint.clone()),
    ];
    for (heading, part) in parts {
        if let Some(part) = part.filter(|part| !part.trim().is_empty()) {
            text += &format!("\n{DIM}{heading}{DIM:#}\n{}", indented(&part));
        }
    }
    text
}

pub(super) fn first_lines(excerpt: &Excerpt) -> String {
    let lines = excerpt.text.split_inclusive('\n').take(SHOWN_LINES);
    let shown: String = lines.flat_map(str::chars).take(SHOWN_CHARACTERS).collect();
    let is_whole = shown.len() == excerpt.text.len() && excerpt.left_out.as_u64() == 0;
    if is_whole { shown } else { format!("{}\n[... shortened]", shown.trim_end()) }
}

fn totals(judgement: &Judgement, overview: &Overview) -> String {
    let badge = badge(judgement.verdict);
    let passed = format!("{} of {} passed", overview.passed, count(overview.tests, "test"));
    if judgement.verdict == Verdict::JudgeError {
        return format!("{badge}: {BOLD}no mark{BOLD:#}, {passed}\n");
    }
    let mut text = String::new();
    if judgement.groups.len() > 1 && judgement.has_compiled() {
        let groups = judgement.groups.iter().map(|group| match group.max_score {
            Some(0.0) => format!("{} {}", group.name, group.verdict),
            max => format!("{} {} {}", group.name, group.verdict, out_of(group.score, max)),
        });
        text += &format!("{DIM}groups: {}{DIM:#}\n", one_line(&groups.collect::<Vec<_>>().join(", ")));
    }
    if judge_report::internal::has_failed_unseen(judgement, overview.passed, overview.tests) {
        return format!("{text}{badge}: a hidden test has failed\n");
    } else if judgement.max_score == Some(0.0) {
        return format!("{text}{badge}: {passed}\n");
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
