//! The results of `judge test` and `judge listen`.

use std::path::Path;

use comfy_table::Cell;
use judge_engine::internal::{ReceivedProblem, SampleResult, SampleRun};
use judge_engine::{Excerpt, Verdict, show_size, show_time};

use super::results::{badge, busy_warning, first_lines, indented, note, verdict_cell};
use super::{BOLD, DIM, Table, WARNING, count, one_line, path, plain};

/// The data of only so many samples is shown, so that the first of them stays within reach.
const MOST_SHOWN: usize = 5;

/// If the user `is_debugging`, what a passed sample has written to standard error is shown too.
pub(crate) fn sample_run(source: &Path, run: &SampleRun, is_debugging: bool) -> String {
    let language = one_line(&run.compilation.language_name);
    let build = if is_debugging { ", for debugging" } else { "" };
    let limits = format!("{}, {}", show_time(run.limits.cpu), show_size(run.limits.memory));
    let mut text = format!("{BOLD}{}{BOLD:#} ({language}{build})  {DIM}{limits}{DIM:#}\n", path(source));
    text.extend(run.notes.iter().map(|note| format!("{WARNING}{}{WARNING:#}\n", one_line(note))));
    let log = run.compilation.log.trim_end();
    if run.verdict == Some(Verdict::CompileError) {
        return format!("{text}\n{}\n\n{}\n", plain(log), badge(Verdict::CompileError));
    } else if !log.is_empty() {
        text += &format!("\n{BOLD}The compiler's messages{BOLD:#}\n{}", indented(log));
    }
    text += &format!("\n{}", table(&run.samples));

    let has_details = |sample: &&SampleResult| {
        sample.verdict() != Some(Verdict::Accepted) || (is_debugging && !sample.test.stderr.trim().is_empty())
    };
    let mut shown = Vec::from_iter(run.samples.iter().filter(has_details));
    shown.sort_by_key(|sample| sample.test.verdict == Verdict::Accepted);
    text.extend(shown.iter().take(MOST_SHOWN).map(|sample| details(sample)));
    if let more @ 1.. = shown.len().saturating_sub(MOST_SHOWN) {
        text +=
            &format!("\n{DIM}{more} more are not shown; name a sample after the source to see it.{DIM:#}\n");
    }
    let doubtful = run.samples.iter().filter(|sample| sample.test.busy_wait.is_some());
    let doubtful = Vec::from_iter(doubtful.map(|sample| sample.test.name.clone()));
    format!("{text}\n{}{}\n", busy_warning(&doubtful), totals(run))
}

fn table(samples: &[SampleResult]) -> String {
    let mut table = Table::new(&["sample", "", ">time", ">memory", "result"]);
    for sample @ SampleResult { test, .. } in samples {
        table.add([
            Cell::new(one_line(&test.name)),
            sample.verdict().map_or(Cell::new("-"), verdict_cell),
            Cell::new(format!("{} ms", test.cpu.as_millis())),
            Cell::new(format!("{:.1} MiB", test.memory.as_mib())),
            Cell::new(note(&test.validation)),
        ]);
    }
    table.finish()
}

fn details(sample: &SampleResult) -> String {
    let test = &sample.test;
    let verdict = sample.verdict().map_or(String::new(), |verdict| format!("{}: ", badge(verdict)));
    let message = one_line(&test.validation.message);
    let mut text = format!("\n{BOLD}{}{BOLD:#}\n{verdict}{message}\n", one_line(&test.name));
    if let Some(place) = &sample.crash.place {
        text += &format!(
            "at {BOLD}{}:{}{BOLD:#}: {}\n",
            one_line(&place.file),
            place.line,
            one_line(&place.text)
        );
    }
    text.extend(test.hint.iter().map(|hint| format!("{hint}\n")));
    let parts = [("Input:", &test.input), ("Expected:", &test.answer), ("Got:", &test.output)];
    for (heading, excerpt) in parts.into_iter().filter(|_| sample.verdict() != Some(Verdict::Accepted)) {
        text.extend(excerpt.iter().map(|excerpt| data(heading, excerpt)));
    }
    // The difference may lie in the part of a long output that is not shown.
    let is_cut =
        [&test.answer, &test.output].into_iter().flatten().any(|data| first_lines(data) != data.text);
    if let Some(difference) = test.validation.explanation.as_ref().filter(|_| is_cut) {
        text += &format!("{DIM}The first difference:{DIM:#}\n{}", indented(difference));
    }
    if !test.stderr.trim().is_empty() {
        text += &format!("{DIM}Standard error:{DIM:#}\n{}", indented(test.stderr.trim_end()));
    }
    text
}

fn data(heading: &str, excerpt: &Excerpt) -> String {
    match excerpt.text.is_empty() {
        true => format!("{DIM}{heading} nothing{DIM:#}\n"),
        false => format!("{DIM}{heading}{DIM:#}\n{}", indented(&first_lines(excerpt))),
    }
}

fn totals(run: &SampleRun) -> String {
    let verdicts = Vec::from_iter(run.samples.iter().filter_map(SampleResult::verdict));
    let passed = verdicts.iter().filter(|&&verdict| verdict == Verdict::Accepted).count();
    let unchecked = run.samples.len() - verdicts.len();
    let ran = format!("{} ran without an answer", count(unchecked, "input"));
    let Some(verdict) = run.verdict else { return ran };
    let passed = format!("{}: {passed} of {} passed", badge(verdict), count(verdicts.len(), "sample"));
    if unchecked == 0 { passed } else { format!("{passed}, and {ran}") }
}

/// The line of `judge listen` for one problem.
pub(crate) fn received(problem: &ReceivedProblem, folder: &Path, is_new: bool) -> String {
    let mut facts = vec![count(problem.sample_count(), "sample")];
    facts.extend(problem.time_limit().map(show_time));
    facts.extend(problem.memory_limit().map(show_size));
    facts.extend((!is_new).then(|| "already there".to_owned()));
    format!(
        "{BOLD}{}/{BOLD:#}  {}  {DIM}{}{DIM:#}\n",
        path(folder),
        one_line(&problem.name()),
        facts.join(", ")
    )
}
