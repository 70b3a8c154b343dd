//! Shows the parts of a sample.

use crate::samples::Part;
use crate::tag::escaped;

/// The page's script shows the button, which does nothing without it.
pub(super) fn part(part: Part, number: usize, text: &str) -> String {
    let (name, contents) = match part {
        Part::Input => ("Input", escaped(text)),
        Part::Output => ("Answer", escaped(text)),
        Part::Interaction => return interaction(number, text),
    };
    let button = format!(
        "<button type=\"button\" class=\"copy\" aria-label=\"Copy {name} {number}\" hidden>Copy</button>"
    );
    // A browser drops a line end that directly follows the tag.
    format!("<section><header><h3>{name} {number}</h3>{button}</header><pre>\n{contents}</pre></section>")
}

/// What the submission reads stands at the left, and what it writes at the right.
fn interaction(number: usize, text: &str) -> String {
    let lines = Vec::from_iter(text.lines());
    let turn = |lines: &[&str]| {
        let (class, label) = match lines[0].chars().next() {
            Some('<') => ("read", "Read"),
            Some('>') => ("written", "Write"),
            _ if lines[0].trim() == "---" => return "<p>Next pass</p>".to_owned(),
            _ if lines[0].is_empty() => return String::new(),
            _ => return format!("<pre>{}</pre>", escaped(&lines.join("\n"))),
        };
        let text = Vec::from_iter(lines.iter().map(|line| &line[1..])).join("\n");
        format!("<div class=\"{class}\"><small>{label}</small><pre>\n{}</pre></div>", escaped(&text))
    };
    let turns =
        String::from_iter(lines.chunk_by(|one, other| one.chars().next() == other.chars().next()).map(turn));
    format!("<section class=\"interaction\"><header><h3>Interaction {number}</h3></header>{turns}</section>")
}
