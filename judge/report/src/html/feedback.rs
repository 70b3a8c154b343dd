//! The page about one submission.

use judge_engine::{Error, Judgement, Problem, TestKind, Verdict, show_size, show_time};
use maud::{Markup, html};

use super::mark_steps::MarkSteps;
use super::messages::linked;
use super::parts::{FEEDBACK_STYLE, PLAYER, badge, figure, frame};
use super::source::SourceFiles;
use super::test::TestList;
use crate::json::withheld::has_failed_unseen;
use crate::text::{busy_machine, choices, count, label, one_line, plain};
use crate::view::View;

/// What a page says beside the judgement.
#[non_exhaustive]
pub struct FeedbackPage<'a> {
    pub(crate) problem: &'a Problem,
    /// Whose submission it is.
    pub student: Option<&'a str>,
    /// The points that count, if they are not the judgement's.
    pub score: Option<f64>,
    /// Sentences to show at the top.
    pub notes: &'a [String],
    /// How the score was reached.
    #[doc(hidden)]
    pub steps: Option<&'a MarkSteps>,
    /// The names and the contents of the submission's files, which the page lists at its end.
    pub sources: Vec<(&'a str, &'a [u8])>,
}

/// What the top of the page says of the tests.
#[derive(Default)]
struct Overview {
    tests: usize,
    passed: usize,
    hidden: usize,
    /// The page opens on the first failed test that has data, or else on the first test that has data.
    featured: Option<(bool, usize)>,
    first_failure: Option<Markup>,
    /// The names of the tests whose times a busy machine has made doubtful.
    doubtful: Vec<String>,
}

impl<'a> FeedbackPage<'a> {
    /// A page with no student, no notes and no sources.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, student: None, score: None, notes: &[], steps: None, sources: Vec::new() }
    }

    /// The page about a judgement.
    pub fn judged(&self, view: View) -> Result<String, Error> {
        let replay = self.problem.replay();
        let style = [FEEDBACK_STYLE, replay.map_or("", |replay| replay.style)].concat();
        let scripts = replay.map_or(Vec::new(), |replay| vec![PLAYER, replay.script]);
        let (start, end) = frame(&self.title(), &style, &scripts);
        let sources = SourceFiles::new(self.sources.iter().copied());
        let report = report(view, self.score, self.remarks(), &sources)?;
        Ok(start + &self.heading().0 + &report + &sources.listings(&|_, _| None).0 + &end)
    }

    /// The page about a hand-in that has no mark, which the notes explain.
    pub fn unjudged(&self) -> String {
        let (start, end) = frame(&self.title(), FEEDBACK_STYLE, &[]);
        let body = html! {
            (self.heading())
            section.result.JE {
                p.verdict { "Not judged" }
                @match self.score {
                    Some(score) => p.score { strong { (figure(score)) } " points" },
                    None => p { "This hand-in has no mark yet. That is not a zero." },
                }
            }
            (self.remarks())
            (SourceFiles::new(self.sources.iter().copied()).listings(&|_, _| None))
        };
        start + &body.0 + &end
    }

    fn remarks(&self) -> Markup {
        html! { @if let Some(steps) = self.steps { (steps.markup()) } (paragraphs(self.notes)) }
    }

    fn title(&self) -> String {
        format!("{}: {}", self.problem.id(), self.student.unwrap_or("feedback"))
    }

    fn heading(&self) -> Markup {
        html! { header {
            @if let Some(student) = self.student { p.student { (one_line(student)) } }
            h1 { (one_line(self.problem.title())) }
        } }
    }
}

/// All of a feedback page below its heading. The page that shows it must load the [`asset`](super::asset)s
/// `page.css` and `feedback.css`, and the problem's [`replay`](Problem::replay) if it has one.
pub fn feedback_body(view: View) -> Result<String, Error> {
    feedback_with_links(view, &SourceFiles::default())
}

/// Like [`feedback_body`], for a page that also has the listings of the `sources`. Messages link to their lines.
pub fn feedback_with_links(view: View, sources: &SourceFiles) -> Result<String, Error> {
    report(view, None, Markup::default(), sources)
}

fn report(view: View, score: Option<f64>, remarks: Markup, sources: &SourceFiles) -> Result<String, Error> {
    let judgement = view.summary();
    let overview = overview(view)?;
    let mut page = top(judgement, &overview, score, remarks).0;
    page += &compiler_messages(&judgement.compilation.log, sources).0;
    page += &hidden_tests(view, overview.hidden).0;
    let list = TestList { view, sources, featured: overview.featured.map(|(_, index)| index) };
    for group in view.groups().filter(|_| judgement.has_compiled()) {
        let (group, tests) = group?;
        page += &list.group(group, &tests).0;
    }
    Ok(page)
}

fn paragraphs(notes: &[String]) -> Markup {
    html! { @for note in notes { p.note { (plain(note)) } } }
}

fn top(judgement: &Judgement, overview: &Overview, score: Option<f64>, remarks: Markup) -> Markup {
    let Judgement { verdict, compilation, limits, .. } = judgement;
    html! {
        section.result.(verdict.code()) {
            p.verdict { (badge(*verdict)) " " (verdict.words()) }
            @if *verdict == Verdict::JudgeError {
                p { "The judge failed on a test, so this run gives no mark. That is not a zero." }
            } @else if judgement.max_score != Some(0.0) || score.is_some() {
                p.score {
                    strong { (figure(score.unwrap_or(judgement.score))) }
                    @if let Some(max) = judgement.max_score { " / " (figure(max)) }
                    " points"
                }
            }
            p {
                @if has_failed_unseen(judgement, overview.passed, overview.tests) { "A hidden test has failed." }
                @else { (overview.passed) " of " (count(overview.tests, "test")) " passed." }
                @if let Some(reference) = judgement.reference_score {
                    " The reference scores " (figure(reference))
                    @if judgement.max_score.is_none() && reference > 0.0 && *verdict != Verdict::JudgeError {
                        (format!("; this is {:.1}% of that", 100.0 * judgement.score / reference))
                    }
                    "."
                }
            }
            p.dim {
                (one_line(&compilation.entry)) " · " (one_line(&compilation.language_name)) " · "
                (show_time(limits.cpu)) " and " (show_size(limits.memory)) " for each test"
            }
        }
        (remarks)
        (paragraphs(&choices(compilation)))
        (paragraphs(busy_machine(&overview.doubtful).as_slice()))
        @if let Some(failure) = &overview.first_failure { (failure) }
    }
}

fn compiler_messages(log: &str, sources: &SourceFiles) -> Markup {
    html! { @if !log.trim().is_empty() { section {
        h2 { "The compiler's messages" }
        pre #compiler tabindex="0" { (linked(log.trim_end(), sources)) }
    } } }
}

fn hidden_tests(view: View, hidden: usize) -> Markup {
    html! { @if hidden > 0 && view.summary().has_compiled() { p.dim {
        @if view.shows_hidden { "The problem marks " (count(hidden, "test")) " as hidden. This page shows the data." }
        @else { "The data of " (count(hidden, "test")) " is hidden. Open any other test to see it." }
    } } }
}

fn overview(view: View) -> Result<Overview, Error> {
    let mut overview = Overview::default();
    for (index, test) in view.tests().enumerate() {
        let test = test?;
        let has_failed = ![Verdict::Accepted, Verdict::Skipped].contains(&test.verdict);
        overview.tests += 1;
        overview.passed += usize::from(test.verdict == Verdict::Accepted);
        overview.hidden += usize::from(test.hidden);
        overview.doubtful.extend(test.busy_wait.map(|_| test.name.clone()));
        let is_explained = has_failed && test.kind != TestKind::Program && !view.conceals(&test);
        let has_data = test.input.is_some() || is_explained;
        let is_better = has_data && overview.featured.is_none_or(|(failed, _)| has_failed && !failed);
        if is_better {
            overview.featured = Some((has_failed, index));
        }
        if has_failed && (is_better || overview.first_failure.is_none()) {
            let title = test.title.as_deref();
            overview.first_failure = Some(html! { p.note {
                "Start with " a href={ "#test-" (index) } { (label(&test.name, title)) } ": "
                (one_line(&test.validation.message))
            } });
        }
    }
    Ok(overview)
}
