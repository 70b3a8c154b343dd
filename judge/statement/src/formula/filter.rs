//! Keeps only those elements and attributes of MathML that typeset. None of them can link, load or run anything.

use crate::tag::{Piece, Tag, escaped_but_entities, pieces};

const ELEMENTS: &str = "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover \
    munderover mtable mtr mtd mstyle mpadded mphantom";
const ATTRIBUTES: &str = "display displaystyle scriptlevel mathvariant stretchy symmetric largeop movablelimits \
    minsize maxsize linethickness width height depth accent accentunder lspace rspace class";

pub(super) fn known_markup(mathml: &str) -> String {
    // Few fonts can stretch the bar of `\overline`, so the style sheet draws it.
    let mathml = mathml.replace("<mi>‾</mi></mover>", "<mspace class=\"overline\"/></mover>");
    let piece = |piece| match piece {
        Piece::Tag(tag) if is_in(ELEMENTS, &tag.name) => rewritten(&tag),
        Piece::Tag(Tag { source: text, .. }) | Piece::Text(text) => escaped_but_entities(text),
    };
    pieces(&mathml).into_iter().map(piece).collect()
}

fn is_in(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn rewritten(tag: &Tag) -> String {
    let name = &tag.name;
    if tag.is_end {
        return format!("</{name}>");
    }
    let is_plain =
        |value: &str| value.chars().all(|own| own.is_ascii_alphanumeric() || " .-%()".contains(own));
    let attribute = |(key, value): &(String, &str)| {
        // The pages' content security policy forbids inline styles, and a colour is the one that carries meaning.
        let colour =
            value.strip_prefix("color: ").filter(|_| key == "style").and_then(|rest| rest.split(';').next());
        let (key, value) = match colour {
            Some(colour) => ("mathcolor", colour),
            None => is_in(ATTRIBUTES, key).then_some((key.as_str(), *value))?,
        };
        is_plain(value).then(|| format!(" {key}=\"{value}\""))
    };
    let attributes = String::from_iter(tag.attributes.iter().filter_map(attribute));
    let end = if tag.source.ends_with("/>") { "/" } else { "" };
    format!("<{name}{attributes}{end}>")
}
