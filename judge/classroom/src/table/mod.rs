//! A file of separated values, or a workbook, that can be changed cell by cell, with everything else kept.
//!
//! The `csv` crate does not tell where a field lies, and its writer would quote the others its own way.

pub(crate) mod headings;
pub(crate) mod limits;
pub(crate) mod number;
mod workbook;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use judge_engine::Error;

use self::limits::{FILE_LIMIT, check_place, check_size};
use self::workbook::Workbook;
use crate::names::legacy_encoding;

/// The headings are within this many rows of the top.
pub(crate) const TOP_ROWS: usize = 50;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// A file's contents. UTF-16 is held as UTF-8, so that separators and quotes are single bytes in every encoding.
pub(crate) struct Text {
    bytes: Vec<u8>,
    saved_as: &'static Encoding,
    /// The workbook, if the bytes are the values of one of its worksheets. Commas then separate them.
    workbook: Option<Arc<Workbook>>,
}

pub(crate) struct Table {
    text: Text,
    pub(crate) separator: u8,
    /// Where each cell is, with its quotes.
    rows: Vec<Vec<Range<u32>>>,
    changes: BTreeMap<(usize, usize), String>,
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(FILE_LIMIT.as_u64() + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::io(path.display(), &error))?;
    check_size(&bytes).map_err(|cause| Error::file(path.display(), cause))?;
    Ok(bytes)
}

impl Text {
    /// Of a workbook, it takes the first worksheet whose top rows have the headings that the caller looks for.
    pub(crate) fn new(bytes: Vec<u8>, has_headings: impl Fn(&Table) -> bool) -> Result<Self, String> {
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("it is an .xls workbook, or has a password; save it as .xlsx without one, or as CSV"
                .to_owned());
        } else if !bytes.starts_with(b"PK\x03\x04") {
            return Ok(Self::of_separated_values(bytes)?);
        }
        let text = |bytes, workbook| Self { bytes, saved_as: UTF_8, workbook };
        let fit = |values: &[u8]| {
            text(values.to_vec(), None).table(b',', TOP_ROWS).is_ok_and(|top| has_headings(&top))
        };
        let (workbook, values) = Workbook::read(bytes, fit)?;
        Ok(text(values, Some(Arc::new(workbook))))
    }

    fn of_separated_values(bytes: Vec<u8>) -> Result<Self, &'static str> {
        let saved_as = match (Encoding::for_bom(&bytes), &bytes[..]) {
            (Some((encoding, _)), _) if encoding != UTF_8 => encoding,
            (None, [1..=255, 0, ..]) => UTF_16LE,
            (None, [0, 1..=255, ..]) => UTF_16BE,
            _ if str::from_utf8(&bytes).is_ok() || bytes.starts_with(b"\xef\xbb\xbf") => UTF_8,
            _ => legacy_encoding(&bytes),
        };
        if saved_as.output_encoding() == saved_as {
            return Ok(Self { bytes, saved_as, workbook: None });
        }
        let text = saved_as.decode_without_bom_handling_and_without_replacement(&bytes);
        let text = text.ok_or("it is damaged: it starts as UTF-16 and does not go on so")?;
        Ok(Self { bytes: text.into_owned().into(), saved_as, workbook: None })
    }

    /// The top rows, as each of the usual separators would divide them.
    pub(crate) fn starts(&self) -> [Result<Table, String>; 4] {
        SEPARATORS.map(|separator| self.table(separator, TOP_ROWS))
    }

    /// Divides the first `most` rows into cells.
    pub(crate) fn table(&self, separator: u8, most: usize) -> Result<Table, String> {
        let bytes = &self.bytes;
        let separator = if self.workbook.is_some() { b',' } else { separator };
        let mut rows = Vec::new();
        let mut at = if bytes.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        while at < bytes.len() && rows.len() < most {
            let mut cells = Vec::new();
            loop {
                let end = cell_end(bytes, at, separator)
                    .ok_or_else(|| format!("the quotation mark in row {} is never closed", rows.len() + 1))?;
                cells.push(at as u32..end as u32);
                check_place(rows.len(), cells.len() - 1)?;
                at = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
                if bytes.get(end) != Some(&separator) {
                    break;
                }
            }
            rows.push(cells);
        }
        let text =
            Self { bytes: bytes[..at.min(bytes.len())].to_vec(), workbook: self.workbook.clone(), ..*self };
        Ok(Table { text, separator, rows, changes: BTreeMap::new() })
    }
}

/// Finds the end of the cell that begins at `start`. There is none if its quotation mark is never closed.
fn cell_end(bytes: &[u8], start: usize, separator: u8) -> Option<usize> {
    let mut at = start + bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
    // A doubled quote closes the text and opens it again.
    while bytes.get(at) == Some(&b'"') {
        at += 2 + memchr::memchr(b'"', &bytes[at + 1..])?;
    }
    Some(memchr::memchr3(separator, b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length))
}

impl Table {
    pub(crate) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn width(&self, row: usize) -> usize {
        self.rows[row].len()
    }

    /// A cell's text, without its quotes and the white space around it. It is empty past the end of a row.
    pub(crate) fn cell(&self, row: usize, column: usize) -> String {
        let text = self.text.saved_as.output_encoding().decode_without_bom_handling(self.raw(row, column)).0;
        match text.trim().strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(quoted) => quoted.replace("\"\"", "\"").trim().to_owned(),
            None => text.trim().to_owned(),
        }
    }

    pub(crate) fn row(&self, row: usize) -> Vec<String> {
        (0..self.width(row)).map(|column| self.cell(row, column)).collect()
    }

    pub(crate) fn is_workbook(&self) -> bool {
        self.text.workbook.is_some()
    }

    pub(crate) fn has_formula(&self, row: usize, column: usize) -> bool {
        self.text.workbook.as_ref().is_some_and(|workbook| workbook.has_formula((row, column)))
    }

    /// Whether a row has text past this `width`, which shows that a separator within a text has shifted its cells.
    pub(crate) fn has_stray_cells(&self, row: usize, width: usize) -> bool {
        !self.is_workbook() && self.row(row).iter().skip(width).any(|cell| !cell.is_empty())
    }

    pub(crate) fn set(&mut self, row: usize, column: usize, text: String) {
        self.changes.insert((row, column), text);
    }

    /// The table with an empty column after the last heading in the row `top`.
    pub(crate) fn with_column(mut self, top: usize, heading: &str) -> Result<Self, String> {
        // In a workbook, notes may stand to the right of the headings.
        let rows = top..if self.is_workbook() { self.height() } else { top + 1 };
        let column = rows.map(|row| self.width(row)).max().unwrap_or(0);
        self.set(top, column, heading.to_owned());
        for row in top + 1..self.height() {
            if (2..=column).contains(&self.width(row)) {
                self.set(row, column, String::new());
            }
        }
        let text = Text {
            workbook: self.text.workbook.clone(),
            ..Text::of_separated_values(self.separated_values())?
        };
        let mut table = text.table(self.separator, usize::MAX)?;
        // A workbook is saved from the changes alone.
        table.set(top, column, heading.to_owned());
        Ok(table)
    }

    /// The file with its changes.
    pub(crate) fn save(&self) -> io::Result<Vec<u8>> {
        self.text
            .workbook
            .as_ref()
            .map_or_else(|| Ok(self.separated_values()), |workbook| workbook.save(&self.changes))
    }

    fn separated_values(&self) -> Vec<u8> {
        let Text { bytes, saved_as, .. } = &self.text;
        let mut saved = Vec::with_capacity(bytes.len());
        let mut at = 0;
        // The row and the column of the cell that was last added to a short row.
        let mut added = (0, 0);
        for (&(row, column), text) in &self.changes {
            let cells = &self.rows[row];
            let last = self.width(row) - 1;
            let place = cells.get(column).cloned().unwrap_or(cells[last].end..cells[last].end);
            saved.extend(&bytes[at..place.start as usize]);
            if column > last {
                let reached = if added.0 == row { added.1.max(last) } else { last };
                saved.extend(std::iter::repeat_n(self.separator, column - reached));
                added = (row, column);
            }
            let is_quoted = self.raw(row, column).trim_ascii_start().starts_with(b"\"");
            let needs_quotes = text.contains([char::from(self.separator), '"', '\r', '\n']);
            let quoted = format!("\"{}\"", text.replace('"', "\"\""));
            let text = if is_quoted || needs_quotes { &quoted } else { text };
            saved.extend(&*saved_as.encode(text).0);
            at = place.end as usize;
        }
        saved.extend(&bytes[at..]);
        let units = || String::from_utf8_lossy(&saved).encode_utf16().collect::<Vec<_>>().into_iter();
        match *saved_as {
            encoding if encoding == UTF_16LE => units().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => units().flat_map(u16::to_be_bytes).collect(),
            _ => saved,
        }
    }

    fn raw(&self, row: usize, column: usize) -> &[u8] {
        let Some(cell) = self.rows[row].get(column) else { return &[] };
        &self.text.bytes[cell.start as usize..cell.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_short_row_grows_to_its_new_cells() {
        let mut table =
            Text::of_separated_values(b"a,b,c,d\r1\r2,x".to_vec()).unwrap().table(b',', 9).unwrap();
        for (row, column, text) in [(1, 1, "p"), (1, 3, "q,"), (2, 1, "r"), (2, 2, "s")] {
            table.set(row, column, text.to_owned());
        }
        assert_eq!(table.separated_values(), b"a,b,c,d\r1,p,,\"q,\"\r2,r,s");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_bytes_are_saved_as_they_were(bytes in "(\u{feff})?[a,\"\r\n é\0]{0,30}", is_cut: bool) {
            let bytes = &bytes.as_bytes()[usize::from(is_cut).min(bytes.len())..];
            if let Ok(Ok(table)) = Text::of_separated_values(bytes.to_vec()).map(|text| text.table(b',', 99)) {
                prop_assert_eq!(table.separated_values(), bytes);
            }
        }

        #[test]
        fn the_csv_crate_sees_one_cell_change(
            mut rows in prop::collection::vec(prop::array::uniform3("(é[a,;\t\"\r\n ]{0,4}z)?"), 1..5),
            text in "[a,;\t\"\n]{1,4}",
            separator in prop::sample::select(&SEPARATORS[..]),
            place in 0..12usize,
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let mut table = Text::of_separated_values(writer.into_inner().unwrap()).unwrap().table(separator, 99).unwrap();
            prop_assert_eq!(&(0..table.height()).map(|row| table.row(row)).collect::<Vec<_>>(), &rows);

            let row = place / 3 % rows.len();
            let column = place % 3;
            table.set(row, column, text.clone());
            rows[row][column] = text;
            let saved = table.separated_values();
            let mut reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(&saved[..]);
            prop_assert_eq!(reader.deserialize().map(Result::unwrap).collect::<Vec<[String; 3]>>(), rows);
        }
    }
}
