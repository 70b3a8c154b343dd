//! Splits a `tabular` into cells, and writes it as a table in Markdown.

use super::paragraph::LINE_BREAK;
use crate::limits::MOST_COLUMNS;
use crate::tex::{Cursor, Node, plain_text};

/// Gives the contents of each row's cells. A cell that spans columns is followed by empty ones.
pub(super) fn rows(nodes: &[Node]) -> Vec<Vec<&[Node]>> {
    let rows = nodes.split(|node| node.command() == Some("\\")).enumerate().map(|(index, row)| {
        let mut row = Cursor(row);
        // The space that may follow `\\` is written like `[2mm]`.
        if index > 0 && row.0.first().and_then(Node::character) == Some('[') {
            row.optional();
        }
        row.0.split(|node| node.character() == Some('&')).flat_map(cells).take(MOST_COLUMNS).collect()
    });
    rows.collect()
}

fn cells(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    let mut cursor = Cursor(nodes);
    let mut span = 1;
    if let Some(position) = nodes.iter().position(|node| node.command() == Some("multicolumn")) {
        cursor = Cursor(&nodes[position + 1..]);
        span = plain_text(cursor.argument()).trim().parse().unwrap_or(1);
        cursor.argument();
    }
    std::iter::once(cursor.0).chain(std::iter::repeat_n(&[][..], usize::saturating_sub(span, 1)))
}

/// Puts the blocks of a cell on one line.
pub(super) fn cell(blocks: &[String]) -> String {
    blocks.join("\n").replace(LINE_BREAK, "\n").replace('\n', "<br>")
}

/// The first row becomes the heading. `columns` is the argument that aligns them, such as `|l|c|`.
pub(super) fn markdown(columns: &[Node], rows: &[Vec<String>]) -> String {
    let Some((heading, body)) = rows.split_first() else { return String::new() };
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let rules = columns.iter().filter_map(|node| match node.character()? {
        'c' => Some(":-:"),
        'r' => Some("--:"),
        other => other.is_alphabetic().then_some("---"),
    });
    let rules = Vec::from_iter(rules.chain(std::iter::repeat("---")).take(count));
    let mut heading = heading.clone();
    heading.resize(count, String::new());
    let line = |cells: &Vec<String>| {
        format!("| {} |", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "))
    };
    let lines = [line(&heading), format!("|{}|", rules.join("|"))].into_iter().chain(body.iter().map(line));
    Vec::from_iter(lines).join("\n")
}
