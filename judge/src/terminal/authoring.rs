//! The results of `judge verify`, `judge stress` and `judge compare`.

use std::path::Path;

use comfy_table::Cell;
use judge_engine::{
    ByteSize, Comparison, Counterexample, Finding, Stress, Verdict, Verification, show_size, show_time,
};

use super::results::{badge, busy_warning, failure, indented, verdict_cell};
use super::{BAD, BOLD, DIM, GOOD, Table, WARNING, count, one_line, plain, points};

/// Only so many findings of one check are shown, since one broken program can fail on every test.
const MOST_FINDINGS: usize = 10;
const MOST_SHOWN_BYTES: usize = 1000;
const MOST_SHOWN_LINES: usize = 25;

pub(crate) fn verification(verification: &Verification) -> String {
    let Verification { problem, tests, faults, warnings, examples, .. } = verification;
    let inferred = if verification.is_inferred { " (inferred)" } else { "" };
    let limit = verification.time_limit.map(show_time);
    let limit = limit.map_or(String::new(), |limit| format!(", time limit {limit}{inferred}"));
    let mut text = format!("{BOLD}{}{BOLD:#}: {}{limit}\n", one_line(problem), count(*tests, "test"));
    if !examples.is_empty() {
        let mut table = Table::new(&["example", "", ">points", ">slowest", ""]);
        for example in examples {
            let score = Cell::new(points(example.score));
            let slowest = Cell::new(format!("{} ms", example.slowest.as_millis()));
            let result = example.verdict.map(|verdict| [verdict_cell(verdict), score, slowest]);
            let [verdict, score, slowest] = result.unwrap_or([""; 3].map(Cell::new));
            let remark = match &example.skipped {
                Some(cause) => format!("skipped: {}", one_line(cause)),
                None => if example.is_as_expected { "as expected" } else { "FAULT" }.to_owned(),
            };
            table.add([one_line(&example.name).into(), verdict, score, slowest, remark.into()]);
        }
        text += &format!("\n{}", table.finish());
    }
    text += &findings(&format!("{WARNING}warning:{WARNING:#}"), warnings);
    text += &findings(&format!("{BAD}fault:{BAD:#}"), faults);
    let (style, found) =
        if faults.is_empty() { (GOOD, "no faults".to_owned()) } else { (BAD, count(faults.len(), "fault")) };
    format!("{text}\n{style}{found}{style:#}, {}\n", count(warnings.len(), "warning"))
}

fn findings(label: &str, findings: &[Finding]) -> String {
    let mut text = if findings.is_empty() { "" } else { "\n" }.to_owned();
    for alike in findings.chunk_by(|a, b| a.check == b.check) {
        for finding in alike.iter().take(MOST_FINDINGS) {
            let (first, rest) = finding.message.split_once('\n').unwrap_or((&finding.message, ""));
            text += &format!("{label} {}\n{}", one_line(first), indented(rest));
        }
        if let more @ 1.. = alike.len().saturating_sub(MOST_FINDINGS) {
            text += &format!("{DIM}and {more} more of this kind, which --json lists{DIM:#}\n");
        }
    }
    text
}

/// `saved` is the file of the failing input, and the command that repeats it. If it `shows_outputs`, the answer and
/// the output follow the input.
pub(crate) fn stress(stress: &Stress, saved: Option<(&Path, &str)>, shows_outputs: bool) -> String {
    let tried = format!("{} in {:.1} s", count(stress.tried as usize, "input"), stress.elapsed.as_secs_f64());
    let Some((found, (file, command))) = stress.counterexample.as_ref().zip(saved) else {
        let log = stress.compilation.log.trim_end();
        return match stress.verdict {
            Verdict::CompileError => format!("{}\n\n{}\n", plain(log), badge(stress.verdict)),
            _ => format!("{GOOD}No failure{GOOD:#} on {tried}\n"),
        };
    };
    let size = show_size(ByteSize(found.input.len() as u64));
    let mut text =
        format!("{BOLD}The smallest failure on {tried}{BOLD:#}: {}, {size}\n", one_line(&origin(found)));
    text += &failure(&found.result);
    text += &busy_warning(found.result.busy_wait.map(|_| found.result.name.clone()).as_slice());
    let answer = found.answer.as_deref().filter(|_| shows_outputs);
    let output = found.result.output.as_ref().filter(|_| shows_outputs).map(|output| output.text.as_bytes());
    for (heading, bytes) in [("The input:", Some(&found.input[..])), ("Expected:", answer), ("Got:", output)]
    {
        let Some(data) = bytes.map(String::from_utf8_lossy) else { continue };
        if data.len() <= MOST_SHOWN_BYTES && data.lines().count() <= MOST_SHOWN_LINES {
            text += &format!("\n{DIM}{heading}{DIM:#}\n{}", indented(&data));
        }
    }
    let file = one_line(&file.to_string_lossy());
    format!("{text}\nIt is saved as {file}. To repeat it:\n  {}\n", one_line(command))
}

/// Says how the input was generated, as in `seed 7 (boxes=2)`.
pub(crate) fn origin(found: &Counterexample) -> String {
    match format!("{} {}", found.generator, found.arguments.join(" ")).trim() {
        "" => format!("seed {}", found.seed),
        words => format!("seed {} ({words})", found.seed),
    }
}

pub(crate) fn comparison(comparison: &Comparison) -> String {
    let mut text = String::new();
    for contestant in &comparison.contestants {
        let name = one_line(&contestant.name);
        let judgement = &contestant.judgement;
        if !judgement.has_compiled() {
            text +=
                &format!("{BOLD}{name} does not compile{BOLD:#}\n{}\n", indented(&judgement.compilation.log));
        } else if let Some(test) = judgement.tests().find(|test| test.verdict == Verdict::JudgeError) {
            text += &format!("{BOLD}{name} on {}{BOLD:#}\n{}\n", one_line(&test.name), failure(test));
        }
    }
    text.extend(judge_report::comparison::winner(comparison).map(|winner| format!("{winner}\n\n")));
    let tables = judge_report::comparison::tables(comparison).into_iter().map(|one| {
        let mut table = Table::new(&one.headings);
        one.rows.into_iter().for_each(|row| table.add(row));
        format!("{BOLD}{}{BOLD:#}\n{}", one.title, table.finish())
    });
    text + &tables.collect::<Vec<_>>().join("\n")
}
