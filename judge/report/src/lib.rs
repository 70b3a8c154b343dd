//! Renders the engine's results: as pages for people, and as documents for programs.

pub mod comparison;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod text;

mod letter;
mod view;
mod wrong_output;

pub use view::View;

/// What the judge's crates offer each other. It is no interface, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::html::feedback::feedback_with_links;
    pub use crate::html::mark_steps::MarkSteps;
    pub use crate::html::parts::{FEEDBACK_STYLE, PAGE_STYLE, PLAYER};
    pub use crate::html::replay::replay_of_check;
    pub use crate::html::similarity::{
        MOST_LISTED_PAIRS, SIMILARITY_PAGE, similarity_page, similarity_placeholder, similarity_policy,
    };
    pub use crate::html::source::{SourceFiles, line_anchor};
    pub use crate::html::standings::totals_page_with;
    pub use crate::html::statement::{
        SAMPLES_SCRIPT, STATEMENT_STYLE, pdf_link, statement_body, statement_page,
    };
    pub use crate::json::commands::{CheckDocument, Outline, problem_with};
    pub use crate::json::document::{Score, VerdictCode, Versioned, compact, print};
    pub use crate::json::record::Record;
    pub use crate::json::run::TestDocument;
    pub use crate::json::statement::StatementDocument;
    pub use crate::json::withheld::has_failed_unseen;
    pub use crate::letter::{feedback_text, totals_text};
    pub use crate::wrong_output::wrong_output;
}
