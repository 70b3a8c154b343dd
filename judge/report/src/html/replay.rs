//! The replay of one checked output, for a page that has no list of tests.

use judge_engine::{Check, Document, Verdict};
use maud::{Markup, html};

use crate::text::{one_line, plain};

/// A replay gets this much of each text, as on a feedback page.
const REPLAYED_BYTES: usize = 64 << 10;

/// Gives the elements that `player.js` draws a replay from. They show nothing until it does.
pub fn replay_of_check(check: &Check, input: &[u8], output: &[u8], answer: Option<&[u8]>) -> Markup {
    let was_validated = [Verdict::Accepted, Verdict::WrongAnswer].contains(&check.verdict);
    html! { @if was_validated { details.checked open {
        summary hidden { "Replay" }
        div.body data-verdict=(check.verdict.code()) data-moves=[check.validation.details.get("moves")] {
            div.replay {}
            div hidden {
                p.yours { (one_line(&check.validation.message)) }
                @if let Some(reference) = &check.reference { p.theirs { (one_line(&reference.message)) } }
                (text("input", input))
                (text("output", output))
                @if let Some(answer) = answer { (text("answer", answer)) }
            }
        }
    } } }
}

fn text(class: &str, bytes: &[u8]) -> Markup {
    let start = &bytes[..bytes.len().min(REPLAYED_BYTES)];
    let text = Document::read(class, start).and_then(Document::into_string).unwrap_or_default();
    html! { div class=(class) data-cut[start.len() < bytes.len()] { (plain(&text)) } }
}
