//! Finds the tags of an XML text with their places, so that some can be replaced and every other byte kept.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

pub(super) struct Tag<'x> {
    /// Its name, with the prefix of its namespace if it has one.
    name: &'x str,
    /// An end tag has none.
    start: Option<BytesStart<'x>>,
    /// Whether it ends its element, as an end tag and an empty element do.
    pub(super) is_end: bool,
    pub(super) place: Range<usize>,
}

/// Calls `visit` with each tag of `xml`, in order.
pub(super) fn visit_tags<'x>(xml: &'x str, mut visit: impl FnMut(Tag<'x>)) -> Result<(), String> {
    // The reader does not count a byte-order mark.
    let text = xml.trim_start_matches('\u{feff}');
    let position = |reader: &Reader<&[u8]>| xml.len() - text.len() + reader.buffer_position() as usize;
    let mut reader = Reader::from_str(text);
    loop {
        let from = position(&reader);
        let (start, is_end) = match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(start) => (Some(start), false),
            Event::Empty(start) => (Some(start), true),
            Event::End(_) => (None, true),
            Event::Eof => return Ok(()),
            _ => continue,
        };
        let place = from..position(&reader);
        let inside = xml.get(place.clone()).unwrap_or_default().trim_start_matches(['<', '/']);
        let name = inside.split(['>', '/', ' ', '\t', '\r', '\n']).next().unwrap_or_default();
        visit(Tag { name, start, is_end, place });
    }
}

/// `xml` with each of these places replaced by its text. They do not overlap, and equal ones keep their order.
pub(super) fn edited(xml: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(place, _)| (place.start, place.end));
    let mut text = String::with_capacity(xml.len());
    let mut at = 0;
    for (place, new) in edits {
        text += &xml[at..place.start.max(at)];
        text += &new;
        at = place.end.max(at);
    }
    text + &xml[at..]
}

impl<'x> Tag<'x> {
    pub(super) fn local_name(&self) -> &'x str {
        &self.name[self.prefix().len()..]
    }

    /// The prefix of its namespace with the colon, or nothing.
    pub(super) fn prefix(&self) -> &'x str {
        self.name.find(':').map_or("", |colon| &self.name[..=colon])
    }

    pub(super) fn is_start(&self) -> bool {
        self.start.is_some()
    }

    /// The value of the attribute with this name, in any namespace.
    pub(super) fn attribute(&self, name: &str) -> Option<String> {
        let mut attributes = self.start.as_ref()?.attributes().flatten();
        let attribute = attributes.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub(super) fn number(&self, attribute: &str) -> Option<usize> {
        self.attribute(attribute)?.parse().ok()
    }
}
