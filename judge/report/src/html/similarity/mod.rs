//! The teacher's page about hand-ins that are alike.
//!
//! The markup has no names and no sources. The script takes them from the page's data, so that a page whose names
//! are hidden does not show them while it loads.

mod data;
mod overview;

use judge_similarity::internal::Comparison;
use maud::{Markup, html};

use self::data::Data;
use self::overview::Overview;
use super::parts::{CLASS_STYLE, FOLDING, frame, policy, script};
use crate::text::one_line;

/// The name of the page's file, which lies beside the class page or the standings.
pub const SIMILARITY_PAGE: &str = "similar.html";

const HEADING: &str = "Similar hand-ins";
const STYLE: &str = include_str!("../../../assets/similarity/style.css");
const MODULES: [&str; 6] = [
    FOLDING,
    include_str!("../../../assets/similarity/data.js"),
    include_str!("../../../assets/similarity/names.js"),
    include_str!("../../../assets/similarity/tokens.js"),
    include_str!("../../../assets/similarity/pair.js"),
    include_str!("../../../assets/similarity/page.js"),
];
/// The page lists this many of the most suspect pairs.
pub const MOST_LISTED_PAIRS: usize = 250;

/// The whole report. `notes` are sentences about how the hand-ins were read, and about those that could not be.
/// If there is a `back` address, the page links to it.
pub fn similarity_page(title: &str, comparison: &Comparison, notes: &[String], back: Option<&str>) -> String {
    let pairs = &comparison.pairs[..comparison.pairs.len().min(MOST_LISTED_PAIRS)];
    let data = Data::new(title, comparison, pairs);
    let overview = Overview { comparison, pairs, data: &data, notes };
    let (start, end) = frame(HEADING, &[CLASS_STYLE, STYLE].concat(), &MODULES);
    let body = html! {
        header {
            div {
                p.student { @if let Some(back) = back { a href=(back) { "‹ Back" } " · " } (HEADING) }
                h1 #title {}
            }
            label { input #hide type="checkbox" role="switch" autocomplete="off"; " Hide the names" }
        }
        p #caution {
            "This is evidence for a person to read. It changes no mark and accuses nobody: "
            "honest work can be alike, and a copy can go unnoticed."
        }
        noscript { p { "This page needs JavaScript to show names and sources." } }
        div #overview hidden { (overview.markup()) }
        (pair_view())
        (data.element())
    };
    start + &body.0 + &end
}

/// The content security policy that the report states for itself, for a server to send with it.
pub fn similarity_policy() -> String {
    policy(&script(&MODULES))
}

/// Stands in for the report until `command` has made it.
pub fn similarity_placeholder(title: &str, command: &str) -> String {
    let (start, end) = frame(&format!("{title}: similar hand-ins"), "", &[]);
    let body = html! {
        header { p.student { (HEADING) } h1 { (one_line(title)) } }
        p { "This report has not been made yet. Run this command, and then load the page again:" }
        p { code style="user-select: all" { (one_line(command)) } }
    };
    start + &body.0 + &end
}

/// Leads from a teacher's page to the report beside it.
pub(super) fn similarity_link() -> Markup {
    html! { p { a href=(SIMILARITY_PAGE) { (HEADING) } " ranks the pairs that are alike, even after disguise." } }
}

/// The script fills this in for the chosen pair.
fn pair_view() -> Markup {
    html! { section #pair hidden {
        nav aria-label="Pairs" {
            a href="#" { "All pairs" }
            a #previous-pair { "‹ Previous" }
            a #next-pair { "Next ›" }
        }
        h2 #pair-heading tabindex="-1" {}
        p #no-sources.dim {
            "The page has no room for the sources of this pair. Compare fewer hand-ins to see them."
        }
        div #sources {
            div.steps {
                button #previous-match aria-label="Previous match" { "↑" }
                button #next-match aria-label="Next match" { "↓" }
                output #match {}
            }
            div #sides {}
            p.dim.legend {
                "Regions that match have the same number and colour. Choose one to see its counterpart. "
                "Grey ones are code that much of the class has, and starter code is not marked. "
                span.keys { "Keys: n and p for the next and the previous match, j and k for pairs." }
            }
        }
        div #outputs {}
    } }
}

#[cfg(test)]
mod tests {
    use judge_similarity::internal::{File, HandIn};

    use super::*;

    #[test]
    fn the_page_has_each_source_once_and_says_what_it_cuts() {
        let file =
            File { path: "a.py".to_owned(), text: "for a in range(9):\n    print(a * a + 1)\n".to_owned() };
        let hand_in =
            |id: usize| HandIn { id: id.to_string(), files: vec![file.clone(); 4], ..HandIn::default() };
        let mut comparison = Comparison::new((0..24).map(hand_in).collect(), vec![], None);
        let page = similarity_page("", &comparison, &[], None);
        assert_eq!(page.matches("range(9)").count(), 24 * 4);
        assert!(page.contains("The page lists the first 250 of 276 pairs."));
        assert!(!page.contains("listed pairs."));

        // Each hand-in then shows 400 kB, so 20 of them fill the page.
        for file in comparison.hand_ins.iter_mut().flat_map(|hand_in| &mut hand_in.files) {
            file.text += &"#".repeat(100_000);
        }
        let page = similarity_page("", &comparison, &[], None);
        assert_eq!(page.matches(r#""isCut":true"#).count(), 20 * 4);
        assert!(page.contains("listed pairs."));
    }
}
