//! Rewrites single cells in the XML of a worksheet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::xml::{Tag, edited, visit_tags};

/// A row and a column, which count from 0.
pub(super) type Place = (usize, usize);

/// Follows the tags of a worksheet. A row or a cell that does not say where it is comes after the one before.
#[derive(Default)]
struct Cursor {
    next_row: usize,
    next_column: usize,
    place: Place,
    is_in_data: bool,
}

/// Collects the edits that give cells their new texts.
struct Editor {
    cursor: Cursor,
    changes: BTreeMap<Place, String>,
    edits: Vec<(Range<usize>, String)>,
    /// A new cell takes the style of its column. Each range of columns counts from 1.
    column_styles: Vec<(Range<usize>, usize)>,
    /// Where the current cell starts, and its style.
    cell: (usize, Option<usize>),
}

impl Cursor {
    /// Moves on to `tag`, and gives its name if it is among the cells.
    fn advance<'x>(&mut self, tag: &Tag<'x>) -> Option<&'x str> {
        match tag.local_name() {
            "sheetData" => self.is_in_data = !tag.is_end,
            "row" if tag.is_start() => {
                self.place.0 = tag.number("r").map_or(self.next_row, |number| number.saturating_sub(1));
                self.next_row = self.place.0.saturating_add(1);
                self.next_column = 0;
            }
            "c" if tag.is_start() => {
                self.place.1 =
                    tag.attribute("r").and_then(|name| column_of(&name)).unwrap_or(self.next_column);
                self.next_column = self.place.1.saturating_add(1);
            }
            _ => {}
        }
        self.is_in_data.then(|| tag.local_name())
    }
}

/// The cells that have a formula. Of an array's cells, only the first has it.
pub(super) fn formulas(xml: &str) -> Result<BTreeSet<Place>, String> {
    let mut cursor = Cursor::default();
    let mut places = BTreeSet::new();
    visit_tags(xml, |tag| places.extend((cursor.advance(&tag) == Some("f")).then_some(cursor.place)))?;
    Ok(places)
}

/// The worksheet with these texts in its cells, which keep their styles. A text that is a number becomes one.
pub(super) fn with_changes(xml: &str, changes: &BTreeMap<Place, String>) -> Result<String, String> {
    let changes = changes.clone();
    let mut editor = Editor {
        cursor: Cursor::default(),
        changes,
        edits: Vec::new(),
        column_styles: Vec::new(),
        cell: (0, None),
    };
    visit_tags(xml, |tag| editor.visit(&tag))?;
    match editor.changes.first_key_value() {
        Some(((row, _), _)) => Err(format!("row {} cannot be found in it", row + 1)),
        None => Ok(edited(xml, editor.edits)),
    }
}

impl Editor {
    fn visit(&mut self, tag: &Tag) {
        let name = self.cursor.advance(tag);
        let place = self.cursor.place;
        match (name, tag.local_name()) {
            (Some("c"), _) => {
                if tag.is_start() {
                    self.add_cells_before(place.1, tag);
                    self.cell = (tag.place.start, tag.number("s"));
                }
                if tag.is_end
                    && let Some(text) = self.changes.remove(&place)
                {
                    let (start, style) = self.cell;
                    self.edits.push((start..tag.place.end, cell(tag.prefix(), place, style, &text)));
                }
            }
            (Some("row"), _) if !tag.is_start() => self.add_cells_before(usize::MAX, tag),
            (None, "col") => {
                let columns =
                    tag.number("min").zip(tag.number("max")).map(|(min, max)| min..max.saturating_add(1));
                self.column_styles.extend(columns.zip(tag.number("style")));
            }
            (None, "dimension") => self.widen(tag),
            _ => {}
        }
    }

    /// Adds the changed cells of the current row that come before `column`, and that the worksheet has left out.
    fn add_cells_before(&mut self, column: usize, next: &Tag) {
        let row = self.cursor.place.0;
        let missing = Vec::from_iter(self.changes.range((row, 0)..(row, column)).map(|(&place, _)| place));
        for place in missing {
            let style = self.column_styles.iter().find(|(columns, _)| columns.contains(&(place.1 + 1)));
            let text = self.changes.remove(&place).unwrap_or_default();
            let new = cell(next.prefix(), place, style.map(|&(_, style)| style), &text);
            self.edits.push((next.place.start..next.place.start, new));
        }
    }

    /// Makes the stated range of the worksheet take in a column that has been added.
    fn widen(&mut self, dimension: &Tag) {
        let range = dimension.attribute("ref").unwrap_or_default();
        let Some(parts) = regex!(r"^([A-Z]+\d+):([A-Z]+)(\d+)$").captures(&range) else { return };
        let widest = self.changes.keys().map(|&(_, column)| column).max();
        if let Some(widest) = widest.filter(|_| dimension.is_end && widest > column_of(&parts[2])) {
            let new = format!(
                r#"<{}dimension ref="{}:{}{}"/>"#,
                dimension.prefix(),
                &parts[1],
                letters(widest),
                &parts[3]
            );
            self.edits.push((dimension.place.clone(), new));
        }
    }
}

fn cell(prefix: &str, (row, column): Place, style: Option<usize>, text: &str) -> String {
    let style = style.map_or(String::new(), |style| format!(r#" s="{style}""#));
    let start = format!(r#"<{prefix}c r="{}{}"{style}"#, letters(column), row + 1);
    if regex!(r"^-?\d+(?:\.\d+)?$").is_match(text) {
        return format!("{start}><{prefix}v>{text}</{prefix}v></{prefix}c>");
    }
    // XML allows no control characters, so workbooks have a spelling of their own for them.
    let spelled =
        |found: &regex_lite::Captures| format!("_x{:04X}_", found[0].chars().next().map_or(0, u32::from));
    let text = regex!("[\\x00-\\x08\\x0b-\\x1f\u{fffe}\u{ffff}]").replace_all(text, spelled);
    let text = quick_xml::escape::escape(text);
    format!(
        r#"{start} t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is></{prefix}c>"#
    )
}

/// The column of a cell's name such as `AB12`.
fn column_of(name: &str) -> Option<usize> {
    let mut letters = name.bytes().take_while(u8::is_ascii_alphabetic);
    let add = |number: usize, letter: u8| {
        number.checked_mul(26)?.checked_add(usize::from(letter.to_ascii_uppercase() - b'A') + 1)
    };
    letters.try_fold(0, add)?.checked_sub(1)
}

fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_named_by_letters() {
        assert_eq!([0, 25, 26, 701, 702].map(letters), ["A", "Z", "AA", "ZZ", "AAA"]);
        assert!((0..2000).all(|column| column_of(&format!("{}7", letters(column))) == Some(column)));
    }

    #[test]
    fn cells_are_found_without_their_names_and_in_a_namespace() {
        let xml = "\u{feff}<x:w><x:sheetData><x:row/><x:row><x:c/><x:c s='2'><x:v>é</x:v></x:c><x:c><x:f/></x:c></x:row></x:sheetData></x:w>";
        assert_eq!(formulas(xml), Ok([(1, 2)].into()));
        let changed = with_changes(xml, &[((1, 1), "7.5".to_owned()), ((1, 4), "<\u{1}".to_owned())].into());
        let added = r#"<x:c r="E2" t="inlineStr"><x:is><x:t xml:space="preserve">&lt;_x0001_</x:t></x:is></x:c></x:row>"#;
        let expected =
            xml.replace("<x:c s='2'><x:v>é", r#"<x:c r="B2" s="2"><x:v>7.5"#).replace("</x:row>", added);
        assert_eq!(changed, Ok(expected));
    }
}
