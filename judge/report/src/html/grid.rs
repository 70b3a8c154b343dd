//! The class page's table of every student and test, with its filter and its legend.

use std::collections::BTreeMap;

use judge_engine::Verdict;
use maud::{Markup, html};

use super::parts::{badge, figure};
use crate::text::one_line;

/// The codes that the filter takes for verdicts, whether or not anybody has them.
const CODES: &str = "AC PA WA TLE MLE OLE RE CE JE";

/// A row of the page shows one student's result.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Row {
    /// The student's id on the course platform.
    pub id: String,
    /// The name that the page shows for the student.
    pub name: String,
    /// The address of their page, from the class page.
    pub page: String,
    /// `None` if the hand-in could not be judged.
    pub verdict: Option<Verdict>,
    /// `None` if it has no mark.
    pub score: Option<f64>,
    /// Whether it was late.
    pub late: bool,
    /// Whether the teacher has changed the mark by hand.
    pub adjusted: bool,
    /// What the teacher should know.
    pub note: String,
    /// The verdict and points of each of the page's tests, where they are known.
    pub tests: Vec<Option<(Verdict, f64)>>,
    /// Hand-ins with the same sources have the same fingerprint.
    pub fingerprint: Option<u128>,
}

/// What has to be known of all rows before the first is written.
pub(super) struct Grid {
    /// The problem has no maximum, so passing a test says little.
    is_scored: bool,
    columns: Vec<Column>,
    /// The number of students of each kind that the filter offers, by its words and its key.
    kinds: BTreeMap<(String, &'static str), usize>,
    /// The failures that some cell shows, by their codes.
    failures: BTreeMap<&'static str, Verdict>,
}

/// The least and the greatest score of those who passed one test.
#[derive(Clone, Copy)]
struct Column {
    least: f64,
    most: f64,
}

impl Row {
    pub(super) fn link(&self) -> Markup {
        html! { a href=(self.page) { (one_line(&self.name)) } }
    }

    /// The kinds of student that it is found under, each with its words and its key.
    fn kinds(&self) -> impl Iterator<Item = (String, &'static str)> {
        let verdict = self.verdict.map(|verdict| (format!("{verdict} {}", verdict.words()), verdict.code()));
        let others = [
            (self.late, "late", "late"),
            (self.adjusted, "marked by hand", "adjusted"),
            (self.score.is_none(), "without a mark", "unmarked"),
        ];
        let others = others.into_iter().filter(|&(holds, ..)| holds);
        verdict.into_iter().chain(others.map(|(_, words, key)| (words.to_owned(), key)))
    }
}

impl Grid {
    pub(super) fn new(tests: usize, is_scored: bool) -> Self {
        let columns = vec![Column { least: f64::INFINITY, most: f64::NEG_INFINITY }; tests];
        Self { is_scored, columns, kinds: BTreeMap::new(), failures: BTreeMap::new() }
    }

    pub(super) fn count(&mut self, row: &Row) {
        row.kinds().for_each(|kind| *self.kinds.entry(kind).or_default() += 1);
        for (column, test) in self.columns.iter_mut().zip(&row.tests) {
            match *test {
                Some((Verdict::Accepted, score)) => {
                    *column = Column { least: column.least.min(score), most: column.most.max(score) };
                }
                Some((Verdict::Skipped, _)) | None => {}
                Some((verdict, _)) => drop(self.failures.insert(verdict.code(), verdict)),
            }
        }
    }

    /// Whether a column's passed tests show their scores, where a tick would hide how they differ.
    fn shows_scores(&self, &Column { least, most }: &Column) -> bool {
        least < most || (self.is_scored && least == most && most != 0.0)
    }

    pub(super) fn filter(&self) -> Markup {
        html! { div.filter {
            label {
                "Find "
                input #filter type="search" autocomplete="off" data-verdicts=(CODES) placeholder="name, id or note";
            }
            label { "Show " select #kind autocomplete="off" {
                option value="" { "everybody" }
                @for ((words, key), students) in &self.kinds { option value=(key) { (words) " (" (students) ")" } }
            } }
            output #shown .dim {}
        } }
    }

    pub(super) fn legend(&self) -> Markup {
        html! { ul #legend aria-label="What the cells of the tests mean" {
            @if self.columns.iter().any(|column| !self.shows_scores(column)) { li { span.cell.AC { "✓" } " passed" } }
            @if self.columns.iter().any(|column| self.shows_scores(column)) {
                li { span.cell.AC { "12" } " passed, with this score" }
            }
            @for (code, verdict) in &self.failures {
                li {
                    span.cell.(code) { (&code[..1]) } " " (verdict.words())
                    @if *verdict == Verdict::PartlyAccepted { ", with its points" }
                }
            }
            li { span.cell {} " not run" }
        } }
    }

    /// A cell sorts by its `data-value`, or else by its text.
    pub(super) fn row(&self, row: &Row) -> Markup {
        html! { tr data-kinds=(Vec::from_iter(row.kinds().map(|(_, key)| key)).join(" ")) {
            th.searched scope="row" { (row.link()) }
            td.searched.id { (one_line(&row.id)) }
            td { @if let Some(verdict) = row.verdict { (badge(verdict)) } }
            td.number data-value=(row.score.unwrap_or(-1.0)) { (row.score.map(figure).unwrap_or_default()) }
            td { @if row.late { "late" } }
            @for (test, column) in row.tests.iter().zip(&self.columns) { (cell(*test, self.shows_scores(column))) }
            td.searched.dim { (one_line(&row.note)) }
        } }
    }
}

fn cell(test: Option<(Verdict, f64)>, shows_score: bool) -> Markup {
    html! { @match test {
        Some((Verdict::Accepted, score)) if shows_score => td.cell.scored.AC data-value=(score) { (figure(score)) },
        Some((Verdict::Accepted, score)) => td.cell.AC data-value=(score) title=(figure(score)) { "✓" },
        Some((Verdict::PartlyAccepted, score)) => td.cell.scored.PA data-value=(score) { "P " (figure(score)) },
        Some((Verdict::Skipped, _)) | None => td.cell data-value="-2" {},
        Some((verdict, _)) => td.cell.(verdict.code()) data-value="-1" title=(verdict.words()) { (&verdict.code()[..1]) },
    } }
}
