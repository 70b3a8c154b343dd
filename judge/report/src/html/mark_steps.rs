//! How a mark was reached, for a student whose mark is not just the tests' points.

use maud::{Markup, html};

use crate::text::plain;

/// The way from the tests' points to the mark. The default has nothing to say.
#[derive(Debug, Default)]
pub struct MarkSteps {
    /// Each step has its words and its points, which may be empty.
    pub steps: Vec<(String, String)>,
    /// What the teacher has written to the student.
    pub comments: Vec<String>,
}

impl MarkSteps {
    pub(super) fn markup(&self) -> Markup {
        html! {
            @if !self.steps.is_empty() { section #mark-steps {
                h2 { "How your mark was reached" }
                table { @for (words, points) in &self.steps { tr { th scope="row" { (words) } td.number { (points) } } } }
            } }
            @if !self.comments.is_empty() { section #mark-comments {
                h2 { "Your teacher's comment" }
                @for comment in &self.comments { blockquote { (plain(comment)) } }
            } }
        }
    }

    pub(crate) fn text(&self) -> String {
        let step = |(words, points): &(String, String)| format!("{points:>10}  {words}\n");
        let comments =
            self.comments.iter().map(|comment| format!("\nYour teacher's comment: {}\n", plain(comment)));
        let heading = (!self.steps.is_empty()).then(|| "\nHow your mark was reached:\n".to_owned());
        heading.into_iter().chain(self.steps.iter().map(step)).chain(comments).collect()
    }
}
