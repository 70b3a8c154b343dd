//! The teacher's page about a whole class.

use std::collections::BTreeMap;
use std::io::{self, Write};

use judge_engine::{Problem, Verdict};
use maud::{Markup, PreEscaped, html};

use super::grid::{Grid, Row};
use super::parts::{Bar, CLASS_STYLE, FOLDING, figure, frame, histogram};
use super::similarity::similarity_link;
use crate::text::{count, label, one_line};

const SCRIPT: &str = include_str!("../../assets/class.js");
const BINS: usize = 10;
const MOST_FAILED: usize = 10;

/// The page is made in two passes, so that the rows need not be in memory together: [`Self::count`] each one,
/// and then [`Self::write`] them.
pub struct ClassPage<'a> {
    problem: &'a Problem,
    tests: &'a [&'a str],
    /// The titles of those tests that have one, by their names.
    titles: BTreeMap<String, String>,
    links: Vec<PreEscaped<Box<str>>>,
    scores: Vec<f64>,
    /// For each test, how often it ended with each verdict but `AC` and `SKIP`.
    failures: Vec<BTreeMap<&'static str, usize>>,
    fingerprints: Vec<(u128, usize)>,
    unmarked: Vec<(usize, String)>,
    grid: Grid,
}

impl<'a> ClassPage<'a> {
    /// A page with a column for each of these tests.
    pub fn new(problem: &'a Problem, tests: &'a [&'a str]) -> Self {
        let failures = vec![BTreeMap::new(); tests.len()];
        let listed = problem.listed_tests().unwrap_or_default().into_iter();
        Self {
            problem,
            tests,
            titles: listed.filter_map(|test| Some((test.name, test.title?))).collect(),
            links: vec![],
            scores: vec![],
            failures,
            fingerprints: vec![],
            unmarked: vec![],
            grid: Grid::new(tests.len(), matches!(problem.max_score(), Ok(None))),
        }
    }

    /// Adds a student to the statistics.
    pub fn count(&mut self, row: &Row) {
        self.grid.count(row);
        let index = self.links.len();
        let named = html! { (row.link()) @if row.id != row.name { " (" (one_line(&row.id)) ")" } };
        self.links.push(PreEscaped(named.0.into()));
        match row.score {
            Some(score) => self.scores.push(score),
            None => self.unmarked.push((index, row.note.clone())),
        }
        self.fingerprints.extend(row.fingerprint.map(|fingerprint| (fingerprint, index)));
        for (failures, test) in self.failures.iter_mut().zip(&row.tests) {
            let verdict = test.map_or(Verdict::Skipped, |(verdict, _)| verdict);
            if ![Verdict::Accepted, Verdict::Skipped].contains(&verdict) {
                *failures.entry(verdict.code()).or_default() += 1;
            }
        }
    }

    /// Writes the page. `full_score` is the top of the histogram's scale, if there is one.
    pub fn write(
        mut self,
        full_score: Option<f64>,
        rows: impl Iterator<Item = io::Result<Row>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.scores.sort_by(f64::total_cmp);
        self.fingerprints.sort_unstable();
        let (start, end) =
            frame(&format!("{}: the class", self.problem.id()), CLASS_STYLE, &[FOLDING, SCRIPT]);
        let top = html! {
            header { p.student { "The class" } h1 { (one_line(self.problem.title())) } }
            (self.figures(full_score))
            div.panels { (self.histogram(full_score)) (self.most_failed()) }
            (self.unmarked())
            (self.identical())
            h2 { "Every student and test" }
            (self.grid.filter())
            (self.grid.legend())
        };
        write!(out, "{start}{}", top.0)?;
        write!(out, r#"<div class="scroll" tabindex="0"><table id="grid">{}<tbody>"#, self.headings().0)?;
        for row in rows {
            out.write_all(self.grid.row(&row?).0.as_bytes())?;
        }
        write!(out, "</tbody></table></div>{end}")
    }

    fn figures(&self, full_score: Option<f64>) -> Markup {
        let scores = &self.scores;
        let marked = self.scores.len();
        html! { ul.figures {
            li { strong { (self.links.len()) } " hand-ins" }
            li { strong { (self.unmarked.len()) } " without a mark" }
            @if marked > 0 {
                li { strong { (figure(scores.iter().sum::<f64>() / marked as f64)) } " mean" }
                li { strong { (figure((scores[(marked - 1) / 2] + scores[marked / 2]) / 2.0)) } " median" }
            }
            @if let Some(full) = full_score { li { strong { (figure(full)) } " for full marks" } }
        } }
    }

    fn histogram(&self, full_score: Option<f64>) -> Markup {
        let top = full_score.or(self.scores.last().copied()).filter(|&top| top > 0.0).unwrap_or(1.0);
        let mut bins = [0; BINS];
        for score in &self.scores {
            bins[((score * BINS as f64 / top) as usize).min(BINS - 1)] += 1;
        }
        let bars = bins.into_iter().enumerate().map(|(bin, students)| Bar {
            title: format!("{} from {}%", count(students, "student"), 100 * bin / BINS),
            value: students.to_string(),
            height: students as f64,
            label: format!("{}+", 100 * bin / BINS),
            is_faint: false,
        });
        html! { section { h2 { "Scores " span.dim { "in percent of " (figure(top)) } } (histogram(bars)) } }
    }

    fn most_failed(&self) -> Markup {
        let totals = self.failures.iter().map(|verdicts| verdicts.values().sum::<usize>());
        let mut failed: Vec<(usize, usize)> = totals.enumerate().filter(|&(_, total)| total > 0).collect();
        failed.sort_by_key(|&(_, total)| std::cmp::Reverse(total));
        html! { section {
            h2 { "The tests most often failed" }
            @if failed.is_empty() { p.dim { "No test was failed." } }
            table #failed { @for &(test, total) in failed.iter().take(MOST_FAILED) { tr {
                th scope="row" { (self.label(self.tests[test])) }
                td.number { (total) }
                td { meter value=(total) max=(self.links.len()) {} }
                td.dim { @for (code, times) in &self.failures[test] { span { (times) " " (code) } " " } }
            } } }
        } }
    }

    fn unmarked(&self) -> Markup {
        html! { @if !self.unmarked.is_empty() { section {
            h2 { "Without a mark" }
            ul #unmarked { @for (student, note) in &self.unmarked { li { (self.links[*student]) ": " (one_line(note)) } } }
        } } }
    }

    fn identical(&self) -> Markup {
        let mut sets = Vec::from_iter(self.fingerprints.chunk_by(|a, b| a.0 == b.0));
        sets.retain(|set| set.len() > 1);
        sets.sort_by_key(|set| set[0].1);
        html! { section {
            h2 { "Identical hand-ins" }
            p.dim {
                @if sets.is_empty() { "No two have" } @else { "Each set has" }
                " the same sources, leaving aside file names, indentation and blank lines."
            }
            ul #identical { @for set in sets { li {
                @for (place, &(_, student)) in set.iter().enumerate() { @if place > 0 { ", " } (self.links[student]) }
            } } }
            (similarity_link())
        } }
    }

    fn label(&self, test: &str) -> String {
        label(test, self.titles.get(test).map(String::as_str))
    }

    fn headings(&self) -> Markup {
        html! { thead { tr {
            @for heading in ["name", "id", "verdict", "score", "late"] { th scope="col" { button { (heading) } } }
            @for test in self.tests {
                th.upright scope="col" title=(self.label(test)) { button { (one_line(test)) } }
            }
            th scope="col" { button { "note" } }
        } } }
    }
}
