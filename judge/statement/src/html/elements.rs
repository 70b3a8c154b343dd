//! The HTML that a statement may have of its own: elements that structure text, without their attributes.

use std::collections::HashSet;

use super::references::{Find, Picture, link};
use crate::limits::MOST_DEPTH;
use crate::tag::{Tag, escaped, unescaped};
use crate::warnings::Warnings;

const ELEMENTS: &str = "a b big blockquote br caption center code col colgroup dd del details div dl dt em \
    figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s samp small span strike strong sub \
    summary sup table tbody td tfoot th thead tr tt u ul var wbr";
const WITHOUT_END: [&str; 4] = ["br", "col", "hr", "wbr"];
const WITH_OPTIONAL_END: [&str; 4] = ["li", "td", "th", "tr"];
/// These are kept if their values are numbers.
const ATTRIBUTES: [&str; 3] = ["colspan", "rowspan", "start"];

/// The statement's own elements that are open. Each is closed by the end of the part of Markdown that it began in,
/// so it cannot take in the rest of the page.
pub(super) struct OpenElements {
    /// The elements that count as HTML in this statement.
    allowed: Vec<&'static str>,
    names: Vec<String>,
    /// For each open part of Markdown, this is how many elements were open at its start.
    outer_counts: Vec<usize>,
    /// The names of the elements whose start tags were shown as text.
    refused: HashSet<String>,
}

impl OpenElements {
    /// An element that the `markdown` never ends is no HTML, but a placeholder as in `add <a> <b>`.
    pub(super) fn new(markdown: &str) -> Self {
        let lower_case = markdown.to_ascii_lowercase();
        let needs_no_end =
            |name: &&str| *name == "img" || WITHOUT_END.contains(name) || WITH_OPTIONAL_END.contains(name);
        let allowed = ELEMENTS
            .split(' ')
            .filter(|name| needs_no_end(name) || lower_case.contains(&format!("</{name}>")));
        Self {
            allowed: allowed.collect(),
            names: Vec::new(),
            outer_counts: Vec::new(),
            refused: HashSet::new(),
        }
    }

    /// A tag with a script's attribute is shown as text too.
    pub(super) fn allows(&self, tag: &Tag) -> bool {
        self.allowed.contains(&tag.name.as_str())
            && !tag.attributes.iter().any(|(key, _)| key.starts_with("on"))
    }

    pub(super) fn enter_markdown(&mut self) {
        self.outer_counts.push(self.names.len());
    }

    /// Gives the end tags of the elements that the part has left open.
    pub(super) fn leave_markdown(&mut self) -> String {
        let count = self.outer_counts.pop().unwrap_or(0);
        self.close_from(count)
    }

    pub(super) fn is_in_code(&self) -> bool {
        self.names.iter().any(|name| name == "pre" || name == "code")
    }

    /// Gives the HTML that stands for one of the statement's tags.
    pub(super) fn tag(&mut self, tag: &Tag, find: Find, warnings: &mut Warnings) -> String {
        let name = tag.name.as_str();
        if !self.allows(tag) {
            self.refused.insert(tag.name.clone());
            return escaped(tag.source);
        } else if tag.is_end {
            return self.end(tag);
        } else if WITHOUT_END.contains(&name) {
            return format!("<{name}>");
        }
        let value = |key: &str| unescaped(tag.attribute(key).unwrap_or_default());
        if name == "img" {
            let description = value("alt");
            let caption = escaped(&description);
            let picture = Picture {
                name: &value("src"),
                layout: &value("width"),
                description: &description,
                caption: &caption,
            };
            return picture.html(find, warnings);
        } else if self.names.len() >= MOST_DEPTH {
            return String::new();
        }
        // The end tags of these may be left out, so a new one ends the one before.
        let is_repeated =
            (name == "p" || WITH_OPTIONAL_END.contains(&name)) && self.names.last() == Some(&tag.name);
        let before = if is_repeated { self.end(tag) } else { String::new() };
        self.names.push(tag.name.clone());
        if name == "a" {
            return link(&value("href"), find).unwrap_or_else(|| "<a>".to_owned());
        }
        let number = |key: &&str| Some(format!(" {key}=\"{}\"", value(key).parse::<u8>().ok()?));
        format!("{before}<{name}{}>", String::from_iter(ATTRIBUTES.iter().filter_map(number)))
    }

    fn end(&mut self, tag: &Tag) -> String {
        let outer = self.outer_counts.last().copied().unwrap_or(0);
        match self.names[outer..].iter().rposition(|name| *name == tag.name) {
            Some(position) => self.close_from(outer + position),
            None if self.refused.contains(&tag.name) => escaped(tag.source),
            None => String::new(),
        }
    }

    fn close_from(&mut self, count: usize) -> String {
        self.names.drain(count..).rev().map(|name| format!("</{name}>")).collect()
    }
}
