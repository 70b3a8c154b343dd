//! The zip that a workbook is, and the parts in it that say which worksheets there are.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read, Write};

use judge_engine::{ByteSize, show_size};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::xml::{edited, visit_tags};

const UNPACKED_LIMIT: ByteSize = ByteSize::mib(64);
const MOST_PARTS: usize = 5000;
pub(super) const WORKBOOK: &str = "xl/workbook.xml";
const RELATIONSHIPS: &str = "xl/_rels/workbook.xml.rels";
const STYLES: &str = "xl/styles.xml";
/// These number formats are `0%` and `0.00%` in every workbook.
const PERCENT_FORMATS: [usize; 2] = [9, 10];
/// In `workbook.xml`, the settings for calculating come right after these elements.
const BEFORE_CALCULATION: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];

pub(super) struct Package<'b>(ZipArchive<Cursor<&'b [u8]>>);

pub(super) struct Worksheet {
    pub(super) name: String,
    /// The path of its XML in the zip.
    pub(super) part: String,
}

impl<'b> Package<'b> {
    pub(super) fn open(bytes: &'b [u8]) -> Result<Self, String> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    /// Unpacks every part into nothing, since the sizes that a zip states may be false.
    pub(super) fn check_size(&mut self) -> Result<(), String> {
        let too_large = || {
            format!(
                "it unpacks to more than the limit of {} in {MOST_PARTS} files",
                show_size(UNPACKED_LIMIT)
            )
        };
        let mut room = UNPACKED_LIMIT.as_u64();
        if self.0.len() > MOST_PARTS || self.0.decompressed_size() > Some(room.into()) {
            return Err(too_large());
        }
        for index in 0..self.0.len() {
            let part = self.0.by_index(index).map_err(damaged)?;
            let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
            room = room.checked_sub(size).ok_or_else(too_large)?;
        }
        Ok(())
    }

    pub(super) fn text(&mut self, part: &str) -> Result<String, String> {
        let text = self.0.by_name(part).map_err(io::Error::from).and_then(io::read_to_string);
        text.map_err(|error| damaged(format!("{part}: {error}")))
    }

    /// The worksheets that are not hidden. The one that was in front when the workbook was saved comes first.
    pub(super) fn worksheets(&mut self) -> Result<Vec<Worksheet>, String> {
        if self.0.index_for_name(WORKBOOK).is_none() {
            return Err("it is a zip, but no .xlsx workbook; save it as .xlsx or as CSV".to_owned());
        }
        let mut parts = BTreeMap::new();
        let relationships = visit_tags(&self.text(RELATIONSHIPS)?, |tag| {
            let is_worksheet = tag.attribute("Type").is_some_and(|kind| kind.ends_with("/worksheet"));
            let target = tag.attribute("Target").filter(|_| is_worksheet);
            let part =
                target.map(|target| target.strip_prefix('/').map_or(format!("xl/{target}"), str::to_owned));
            parts.extend(tag.attribute("id").or(tag.attribute("Id")).zip(part));
        });
        relationships.map_err(damaged)?;
        let mut front = None;
        let mut tabs = Vec::new();
        let listed = visit_tags(&self.text(WORKBOOK)?, |tag| match tag.local_name() {
            "workbookView" => front = front.or(tag.number("activeTab")),
            "sheet" if tag.is_start() => {
                let is_shown = tag.attribute("state").is_none_or(|state| state == "visible");
                let part = tag.attribute("id").and_then(|id| parts.remove(&id)).filter(|_| is_shown);
                tabs.push(tag.attribute("name").zip(part).map(|(name, part)| Worksheet { name, part }));
            }
            _ => {}
        });
        listed.map_err(damaged)?;
        let front = front.and_then(|front| tabs.get_mut(front)?.take());
        Ok(front.into_iter().chain(tabs.into_iter().flatten()).collect())
    }

    /// The numbers of the styles that show 0.1 as `10%`.
    pub(super) fn percent_styles(&mut self) -> Result<BTreeSet<usize>, String> {
        let xml = if self.0.index_for_name(STYLES).is_some() { self.text(STYLES)? } else { String::new() };
        let mut formats = BTreeSet::from(PERCENT_FORMATS);
        let mut is_of_cells = false;
        let mut styles = Vec::new();
        // A sign in quotation marks or after a backslash is only a text.
        let is_percent = |code: String| regex!(r#""[^"]*"|\\."#).replace_all(&code, "").contains('%');
        let listed = visit_tags(&xml, |tag| match tag.local_name() {
            "numFmt" if styles.is_empty() && tag.attribute("formatCode").is_some_and(is_percent) => {
                formats.extend(tag.number("numFmtId"))
            }
            "cellXfs" => is_of_cells = !tag.is_end,
            "xf" if is_of_cells && tag.is_start() => styles.push(tag.number("numFmtId").unwrap_or(0)),
            _ => {}
        });
        listed.map_err(damaged)?;
        Ok((0..styles.len()).filter(|&style| formats.contains(&styles[style])).collect())
    }

    /// `workbook.xml` with the request to work out all formulas when it is opened, as some may use the new grades.
    pub(super) fn recalculating(&mut self) -> Result<String, String> {
        let xml = self.text(WORKBOOK)?;
        let mut edit = None;
        visit_tags(&xml, |tag| match tag.local_name() {
            name if BEFORE_CALCULATION.contains(&name) && tag.is_end => {
                edit = Some((
                    tag.place.end..tag.place.end,
                    format!(r#"<{}calcPr fullCalcOnLoad="1"/>"#, tag.prefix()),
                ));
            }
            "calcPr" if tag.is_start() => {
                let others =
                    regex!(r#"\sfullCalcOnLoad\s*=\s*["'][^"']*["']"#).replace(&xml[tag.place.clone()], "");
                edit = Some((tag.place, others.replacen("calcPr", r#"calcPr fullCalcOnLoad="1""#, 1)));
            }
            _ => {}
        })?;
        Ok(edited(&xml, Vec::from_iter(edit)))
    }

    /// The zip with these new texts for some of its parts. The others are copied without being unpacked.
    pub(super) fn with_parts(&mut self, parts: &[(&str, String)]) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.0.len() {
            match parts.iter().find(|(name, _)| self.0.index_for_name(name) == Some(index)) {
                Some((name, text)) => {
                    zip.start_file(*name, SimpleFileOptions::default())?;
                    zip.write_all(text.as_bytes())?;
                }
                None => zip.raw_copy_file(self.0.by_index_raw(index)?)?,
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is a damaged workbook: {cause}")
}
