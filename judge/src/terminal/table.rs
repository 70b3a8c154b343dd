//! Tables without borders.

use comfy_table::{Attribute, Cell, CellAlignment, presets};

pub(crate) struct Table(comfy_table::Table);

impl Table {
    /// A heading that starts with `>` marks a column of numbers, which is aligned to the right.
    pub(crate) fn new(headings: &[impl AsRef<str>]) -> Self {
        let headings = headings.iter().map(AsRef::as_ref);
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).enforce_styling().style_text_only();
        let titles = headings.clone().map(|heading| heading.strip_prefix('>').unwrap_or(heading));
        table.set_header(titles.map(|title| Cell::new(title).add_attribute(Attribute::Dim)));
        for (column, heading) in table.column_iter_mut().zip(headings) {
            column.set_padding((0, 2));
            if heading.starts_with('>') {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        Self(table)
    }

    pub(crate) fn add(&mut self, row: impl IntoIterator<Item = impl Into<Cell>>) {
        self.0.add_row(row.into_iter().collect::<Vec<_>>());
    }

    pub(crate) fn finish(self) -> String {
        self.0.trim_fmt() + "\n"
    }
}
