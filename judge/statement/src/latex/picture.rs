//! Writes pictures. The title of one says how wide it is, as in `![](a.png "40%")`.

use crate::markdown::destination;
use crate::tex::{Node, plain_text, source};

/// The width of the text on paper, in each of TeX's units.
const TEXT_WIDTHS: [(&str, f64); 7] =
    [("\\", 1.0), ("cm", 16.5), ("mm", 165.0), ("in", 6.5), ("pt", 470.0), ("px", 700.0), ("em", 45.0)];

/// `room` is the share of the text's width that the box around the picture has.
pub(super) fn picture(file: &[Node], options: Option<&[Node]>, room: f64) -> String {
    let options = options.map(source).unwrap_or_default();
    let width =
        options.split(',').find_map(|option| option.trim().strip_prefix("width")?.trim().strip_prefix('='));
    let title = width.and_then(|width| share(width, room)).map(|share| format!(" \"{}\"", percent(share)));
    format!("![]({}{})", address(file), title.unwrap_or_default())
}

/// A picture that floats at the right of the text, above its caption.
pub(super) fn illustration(file: &[Node], width: &[Node], caption: &str) -> String {
    let share = plain_text(width).trim().parse().unwrap_or(0.3);
    format!("![{caption}]({} \"{} right\")", address(file), percent(share))
}

/// Gives the share of the text's width that a length such as `5cm` or `0.4\textwidth` is.
pub(super) fn share(length: &str, room: f64) -> Option<f64> {
    let length = length.trim().trim_start_matches('{');
    let unit = length.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    let number = length[..length.len() - unit.len()].parse().unwrap_or(1.0);
    let &(name, width) = TEXT_WIDTHS.iter().find(|(name, _)| unit.trim_start().starts_with(name))?;
    Some(number / width * if name == "\\" { room } else { 1.0 })
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0).round().clamp(1.0, 100.0))
}

fn address(file: &[Node]) -> String {
    destination(plain_text(file).replace('\n', " ").trim().trim_matches('"'))
}
