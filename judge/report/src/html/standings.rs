//! The pages about a set of problems: the standings, and one student's totals.

use judge_engine::{Member, ProblemSet, Standings, Verdict};
use maud::{Markup, html};

use super::mark_steps::MarkSteps;
use super::parts::{SHEET_STYLE, badge, figure, frame, table};
use super::similarity::similarity_link;
use crate::text::{count, one_line};

/// One student in the standings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Placing {
    /// Ranks start at 1, and students who are level share one. A student without a total has none.
    pub rank: Option<usize>,
    /// The student's id on the course platform.
    pub id: String,
    /// The name that the pages show for the student.
    pub name: String,
    /// The address of their page, from the standings.
    pub page: String,
    /// `None` if some part could not be judged.
    pub total: Option<f64>,
    /// In ICPC standings, the minutes from the start to each accepted hand-in, added up.
    pub minutes: Option<u64>,
    /// What the teacher should know.
    pub note: String,
    /// There is a part for each problem of the set, which is `None` if nothing was handed in.
    pub parts: Vec<Option<Share>>,
}

/// What one problem adds to a student's total.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Share {
    /// `None` if the hand-in could not be judged.
    pub verdict: Option<Verdict>,
    /// The points, which already include the problem's weight.
    pub points: Option<f64>,
    /// The address of its feedback page, from the standings.
    pub page: String,
}

/// The teacher's page. `class_pages` are the addresses of the pages about each problem, where there is one.
pub fn standings_page(set: &ProblemSet, class_pages: &[Option<String>], placings: &[Placing]) -> String {
    let (start, end) = frame(&format!("{}: standings", set.id), SHEET_STYLE, &[]);
    let has_times = placings.iter().any(|placing| placing.minutes.is_some());
    let mut headings = [">rank", "name", ">total"].map(str::to_owned).to_vec();
    headings.extend(has_times.then(|| ">minutes".to_owned()));
    headings.extend(set.members.iter().map(|member| format!(">{}", member.name)).chain(["note".to_owned()]));
    let row = |placing: &Placing| {
        let mut cells = vec![
            html! { @if let Some(rank) = placing.rank { (rank) } },
            html! { a.name href=(placing.page) { (one_line(&placing.name)) } },
            html! { strong { (placing.total.map(figure).unwrap_or_default()) } },
        ];
        cells.extend(has_times.then(|| html! { @if let Some(minutes) = placing.minutes { (minutes) } }));
        cells.extend(placing.parts.iter().map(|part| share(part.as_ref(), &str::to_owned)));
        cells.push(html! { span.dim { (one_line(&placing.note)) } });
        cells
    };
    let rule = match set.standings {
        Standings::Icpc => "by accepted problems, and then by time",
        Standings::Relative => "by each test's score beside the best of the class",
        _ => "by points",
    };
    let body = html! {
        header { p.student { (count(placings.len(), "student")) ", ranked " (rule) } h1 { (one_line(&set.title)) } }
        p { "The class in each problem:"
            @for (member, page) in set.members.iter().zip(class_pages) { " " a href=[page] { (member.name) } }
        }
        (similarity_link())
        (table(&headings, placings.iter().map(row)))
    };
    start + &body.0 + &end
}

/// A student's page, which lies one folder below the standings. It shows nobody else's result, and no rank.
pub fn totals_page(set: &ProblemSet, placing: &Placing) -> String {
    totals_page_with(set, placing, &MarkSteps::default(), &|_, page| format!("../{page}"))
}

/// Like [`totals_page`], with the `steps` to the total. `link` is given a problem and the address of the student's page
/// about it from the standings, and gives its address from this page.
pub fn totals_page_with(
    set: &ProblemSet,
    placing: &Placing,
    steps: &MarkSteps,
    link: &dyn Fn(&Member, &str) -> String,
) -> String {
    let (start, end) = frame(&format!("{}: {}", set.id, placing.name), SHEET_STYLE, &[]);
    let rows = set.members.iter().zip(&placing.parts).map(|(member, part)| {
        vec![
            html! { (member.name) },
            html! { span.name { (one_line(member.problem.title())) } },
            share(part.as_ref(), &|page| link(member, page)),
            html! { (figure(member.weight)) },
        ]
    });
    let most: f64 = set.members.iter().map(|member| member.weight).sum();
    let body = html! {
        header { p.student { (one_line(&placing.name)) } h1 { (one_line(&set.title)) } }
        @match placing.total {
            Some(total) => p { strong { (figure(total)) } " / " (figure(most)) " points" },
            None => p { "There is no total yet. That is not a zero." },
        }
        (table(&["problem", "", ">points", ">of"], rows))
        (steps.markup())
    };
    start + &body.0 + &end
}

fn share(share: Option<&Share>, link: &dyn Fn(&str) -> String) -> Markup {
    html! { @match share {
        None => span.dim title="nothing was handed in" { "–" },
        Some(share) => a href=(link(&share.page)) {
            (share.points.map_or("not judged".to_owned(), figure))
            @if let Some(verdict) = share.verdict { " " (badge(verdict)) }
        },
    } }
}
