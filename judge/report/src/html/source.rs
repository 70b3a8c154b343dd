//! A submission's files on a page, with line numbers and colours.

use judge_engine::Document;
use maud::{Markup, html};

use super::colours::{Coloured, Colourer};
use crate::text::{count, one_line, plain};

/// A page shows this much of one file.
const FILE_ROOM: Room = Room { bytes: 100_000, lines: 5_000 };
/// A page shows this much of all files together.
const PAGE_ROOM: Room = Room { bytes: 400_000, lines: 10_000 };

#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    lines: usize,
}

/// The files of a submission, as far as one page shows them. Files count from 0, and lines from 1.
#[derive(Default)]
pub struct SourceFiles {
    pub(super) files: Vec<SourceFile>,
}

pub(super) struct SourceFile {
    pub(super) name: String,
    /// The part that is shown, with `\n` as its only line end. It is `None` if the file is not text.
    pub(super) text: Option<String>,
    /// The number of lines that are shown.
    pub(super) lines: usize,
    bytes: usize,
    pub(super) is_cut: bool,
}

/// The id of a line's element.
pub fn line_anchor(file: usize, line: usize) -> String {
    format!("file-{file}-line-{line}")
}

impl SourceFiles {
    /// Takes the names and the contents of the files, which may be in any encoding.
    pub fn new<'f>(files: impl IntoIterator<Item = (&'f str, &'f [u8])>) -> Self {
        let mut room = PAGE_ROOM;
        Self {
            files: files.into_iter().map(|(name, bytes)| SourceFile::new(name, bytes, &mut room)).collect(),
        }
    }

    /// Lists every file under its name. `below` is given a file and a line, and what it gives comes under that line.
    ///
    /// A listing has its file in `data-file` and that file's name in `data-name`. The number of each line is a link
    /// to the line, and has it in `data-line`.
    pub fn listings(&self, below: &dyn Fn(usize, usize) -> Option<Markup>) -> Markup {
        let mut colourer = Colourer::new();
        let colours =
            self.files.iter().map(|file| colourer.colours(&file.name, file.text.as_deref().unwrap_or("")));
        let colours: Vec<_> = colours.collect();
        html! { @if !self.files.is_empty() { section #sources {
            h2 { "Sources" }
            @for (index, (file, colours)) in self.files.iter().zip(&colours).enumerate() {
                h3.file { (one_line(&file.name)) }
                @match &file.text {
                    None => p.dim { (count(file.bytes, "byte")) ", which are not text." },
                    Some(_) if file.bytes == 0 => p.dim { "This file is empty." },
                    Some(text) if text.is_empty() => {},
                    Some(text) => div.listing data-file=(index) data-name=(file.name) {
                        (lines(index, text, colours, &|line| below(index, line)))
                    },
                }
                @if file.is_cut { p.dim { "The rest is left out." } }
            }
        } } }
    }
}

impl SourceFile {
    /// Takes what it shows of the file out of the page's `room`.
    fn new(name: &str, bytes: &[u8], room: &mut Room) -> Self {
        let start = &bytes[..bytes.len().min(room.bytes).min(FILE_ROOM.bytes)];
        let mut file =
            Self { name: name.to_owned(), text: None, lines: 0, bytes: bytes.len(), is_cut: false };
        let Some(text) = decoded(name, start) else { return file };
        let mut lines = text.split_inclusive('\n');
        let shown: String = lines.by_ref().take(room.lines.min(FILE_ROOM.lines)).collect();
        file.is_cut = start.len() < bytes.len() || lines.next().is_some();
        file.lines = shown.lines().count();
        file.text = Some(shown);
        room.bytes -= start.len();
        room.lines -= file.lines;
        file
    }
}

fn decoded(name: &str, bytes: &[u8]) -> Option<String> {
    Document::read(name, bytes).and_then(Document::into_string).ok().filter(|text| !text.contains('\0'))
}

/// The style sheet draws the numbers, so that they are not copied with the text.
fn lines(
    file: usize,
    text: &str,
    mut colours: &[Coloured],
    below: &dyn Fn(usize) -> Option<Markup>,
) -> Markup {
    let mut start = 0;
    let mut line_of = |line: &str| {
        let markup = coloured(text, start, start + line.len(), &mut colours);
        start += line.len();
        markup
    };
    html! { @for (line, number) in text.split_inclusive('\n').zip(1..) {
        @let anchor = line_anchor(file, number);
        code id=(anchor) {
            a href={ "#" (anchor) } data-line=(number) tabindex="-1" aria-label={ "Line " (number) } {}
            (line_of(line))
        }
        @if let Some(markup) = below(number) { div.below { (markup) } }
    } }
}

/// Shows the text from `start` to `end`, and drops the colours that end within it.
fn coloured(text: &str, mut start: usize, end: usize, colours: &mut &[Coloured]) -> Markup {
    let mut parts = Vec::new();
    while let Some(((range, class), rest)) = colours.split_first().filter(|((range, _), _)| range.start < end)
    {
        let from = range.start.max(start);
        let to = range.end.min(end);
        if let (Some(before), Some(part)) = (text.get(start..from), text.get(from..to)) {
            parts.push((before, *class, part));
            start = to;
        }
        if range.end > end {
            break;
        }
        *colours = rest;
    }
    html! {
        @for (before, class, part) in parts { (plain(before)) span class=(class) { (plain(part)) } }
        (plain(&text[start..end]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(name: &str, bytes: &[u8]) -> String {
        SourceFiles::new([(name, bytes)]).listings(&|_, line| (line == 1).then(|| html! { "Why?" })).0
    }

    #[test]
    fn a_colour_goes_on_over_lines_and_around_a_comment() {
        let page = listing("a.c", b"/* <a>\n\x1b */ b");
        assert!(
            page.contains(
                "<span class=\"comment\">/* &lt;a&gt;\n</span></code><div class=\"below\">Why?</div>"
            )
        );
        assert!(page.contains("aria-label=\"Line 2\"></a><span class=\"comment\">\\x1b */</span> b</code>"));
    }

    #[test]
    fn line_ends_and_encodings_do_not_show() {
        let utf_16: Vec<u8> = "\u{feff}a = 'é'\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for variant in ["\u{feff}a = 'é'\r\nb\r\n".as_bytes(), "a = 'é'\rb\r".as_bytes(), &utf_16] {
            assert_eq!(listing("a.py", variant), listing("a.py", "a = 'é'\nb\n".as_bytes()));
        }
        assert!(listing("a.png", b"\x89PNG\0\0").contains("6 bytes, which are not text."));
    }

    #[test]
    fn a_page_shows_a_limited_number_of_lines() {
        let empty_lines = [b'\n'; 6_000];
        let page = SourceFiles::new([("a", &empty_lines[..]); 3]).listings(&|_, _| None).0;
        assert_eq!(page.matches("<code").count(), PAGE_ROOM.lines);
        assert_eq!(page.matches("The rest is left out.").count(), 3);
    }
}
