//! Replaces those events of Markdown's parser that would be unsafe as they are, or that it cannot write itself.

use std::iter::Peekable;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::elements::OpenElements;
use super::references::{Find, Picture, link};
use super::sample;
use crate::dollars::formulas;
use crate::samples::Part;
use crate::tag::{Piece, escaped, escaped_but_entities, pieces, unescaped};
use crate::tex::Expander;
use crate::warnings::{Converted, Warnings, quoted};
use crate::{formula, markdown};

/// A formula cannot be broken into lines, so one with more MathML than this scrolls on a narrow screen.
const LONG_FORMULA_BYTES: usize = 250;

type Events<'a> = Peekable<std::vec::IntoIter<Event<'a>>>;

/// Where a text's dollar signs mark formulas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    /// It may speak of prices and variables, so `$5-$10` and `$HOME/$USER` are text.
    Prose,
    /// They do everywhere but in code.
    Contest,
    /// They do in code too, unless that is a sample or names its language. Library Checker describes inputs so.
    FormulasInCode,
}

pub(super) struct Writer<'a> {
    flavor: Flavor,
    find: Find<'a>,
    expander: Expander,
    warnings: Warnings,
    elements: OpenElements,
    /// For each open link, this tells whether it is kept.
    links: Vec<bool>,
    table: Table,
}

#[derive(Default)]
struct Table {
    alignments: Vec<Alignment>,
    column: usize,
    is_in_head: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn convert(markdown: &str, flavor: Flavor, find: Find<'a>) -> Converted {
        let writer = Self {
            flavor,
            find,
            expander: Expander::new(),
            warnings: Warnings::default(),
            elements: OpenElements::new(markdown),
            links: Vec::new(),
            table: Table::default(),
        };
        writer.write(markdown)
    }

    fn write(mut self, markdown: &str) -> Converted {
        let events = markdown::parser(markdown).into_offset_iter().map(|(event, range)| {
            let goes_on = markdown[range.end..]
                .starts_with(|next: char| next.is_ascii_digit() || next.is_ascii_uppercase());
            match event {
                Event::InlineMath(_) if self.flavor == Flavor::Prose && goes_on => {
                    Event::Text(markdown[range].into())
                }
                other => other,
            }
        });
        let events = Vec::from_iter(events);
        let text = self.html(events) + &self.elements.leave_markdown();
        self.expander.warnings.0.into_iter().for_each(|warning| self.warnings.add(warning));
        Converted { text, warnings: self.warnings.0 }
    }

    fn html(&mut self, events: Vec<Event>) -> String {
        let mut events = events.into_iter().peekable();
        let mut safe = Vec::new();
        while let Some(event) = events.next() {
            let html = match event {
                Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind, &mut events),
                Event::Start(Tag::HtmlBlock) => self.html_block(&text_until(TagEnd::HtmlBlock, &mut events)),
                Event::Start(Tag::Image { dest_url, title, .. }) => {
                    self.picture(&dest_url, &title, &mut events)
                }
                Event::Html(html) | Event::InlineHtml(html) => self.own_html(&html),
                Event::InlineMath(source) => self.formula(&source, false),
                Event::DisplayMath(source) => self.formula(&source, true),
                Event::Code(code) => format!("<code>{}</code>", self.code(&code)),
                Event::FootnoteReference(name) => {
                    safe.push(Event::FootnoteReference(footnote_id(&name).into()));
                    continue;
                }
                Event::Start(tag) => {
                    self.elements.enter_markdown();
                    safe.push(self.start(tag));
                    continue;
                }
                Event::End(tag) => {
                    safe.extend(
                        Some(self.elements.leave_markdown()).filter(|ends| !ends.is_empty()).map(markup),
                    );
                    safe.push(self.end(tag));
                    continue;
                }
                other => {
                    safe.push(other);
                    continue;
                }
            };
            safe.push(markup(html));
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, safe.into_iter());
        html
    }

    fn start<'e>(&mut self, tag: Tag<'e>) -> Event<'e> {
        match &tag {
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                let start = link(&format!("{scheme}{dest_url}"), self.find);
                self.links.push(start.is_some());
                return markup(start.unwrap_or_default());
            }
            Tag::FootnoteDefinition(name) => {
                return Event::Start(Tag::FootnoteDefinition(footnote_id(name).into()));
            }
            Tag::Table(alignments) => self.table.alignments.clone_from(alignments),
            Tag::TableHead | Tag::TableRow => {
                self.table.column = 0;
                self.table.is_in_head = tag == Tag::TableHead;
            }
            // The parser's own cells have inline styles, which the pages' content security policy forbids.
            Tag::TableCell => {
                let class = match self.table.alignments.get(self.table.column) {
                    Some(Alignment::Center) => " class=\"center\"",
                    Some(Alignment::Right) => " class=\"right\"",
                    _ => "",
                };
                self.table.column += 1;
                return markup(format!("<{}{class}>", if self.table.is_in_head { "th" } else { "td" }));
            }
            _ => {}
        }
        Event::Start(tag)
    }

    fn end<'e>(&mut self, tag: TagEnd) -> Event<'e> {
        match tag {
            TagEnd::Link if self.links.pop() != Some(true) => markup(String::new()),
            other => Event::End(other),
        }
    }

    /// A formula that cannot be typeset is shown as its source.
    fn formula(&mut self, source: &str, is_display: bool) -> String {
        match formula::to_mathml(source, is_display, &mut self.expander) {
            Ok(mathml) if is_display => format!("<span class=\"display-formula\">{mathml}</span>"),
            Ok(mathml) if mathml.len() > LONG_FORMULA_BYTES => {
                format!("<span class=\"long-formula\">{mathml}</span>")
            }
            Ok(mathml) => mathml,
            Err(cause) => {
                self.warnings.add(format!("the formula {} is shown as source: {cause}", quoted(source)));
                format!("<code>${}$</code>", escaped(source))
            }
        }
    }

    /// Converts text in which Markdown's parser has not looked for formulas.
    fn with_formulas(&mut self, text: &str, is_html: bool) -> String {
        let escape = if is_html { escaped_but_entities } else { escaped };
        let mut html = String::new();
        let mut copied = 0;
        for found in formulas(text) {
            let source = if is_html { unescaped(found.source) } else { found.source.to_owned() };
            html += &escape(&text[copied..found.range.start]);
            html += &self.formula(&source, found.is_display);
            copied = found.range.end;
        }
        html + &escape(&text[copied..])
    }

    fn code(&mut self, code: &str) -> String {
        if self.flavor == Flavor::FormulasInCode { self.with_formulas(code, false) } else { escaped(code) }
    }

    fn code_block(&mut self, kind: &CodeBlockKind, events: &mut Events) -> String {
        let text = text_until(TagEnd::CodeBlock, events);
        let Some((part, number)) = Part::of_label(label(kind)) else {
            let code = if label(kind).is_empty() { self.code(&text) } else { escaped(&text) };
            return format!("<pre><code>{code}</code></pre>\n");
        };
        let mut parts = sample::part(part, number, &text);
        let is_its_answer = |next: &Event| matches!(next, Event::Start(Tag::CodeBlock(kind)) if Part::of_label(label(kind)) == Some((Part::Output, number)));
        if events.next_if(is_its_answer).is_some() {
            parts += &sample::part(Part::Output, number, &text_until(TagEnd::CodeBlock, events));
        }
        format!("<div class=\"sample\">{parts}</div>\n")
    }

    fn html_block(&mut self, html: &str) -> String {
        match pieces(html.trim_start()).first() {
            Some(Piece::Tag(tag)) if !self.elements.allows(tag) => {
                format!("<pre><code>{}</code></pre>\n", escaped(html))
            }
            _ => self.own_html(html),
        }
    }

    fn own_html(&mut self, html: &str) -> String {
        let piece = |piece| match piece {
            Piece::Tag(tag) => self.elements.tag(&tag, self.find, &mut self.warnings),
            Piece::Text(text) if self.flavor == Flavor::Prose || self.elements.is_in_code() => {
                escaped_but_entities(text)
            }
            Piece::Text(text) => self.with_formulas(text, true),
        };
        pieces(html).into_iter().map(piece).collect()
    }

    /// A picture within the description of another counts only as its text.
    fn picture(&mut self, name: &str, layout: &str, events: &mut Events) -> String {
        let mut inner = Vec::new();
        let mut depth = 0;
        for event in events {
            match event {
                Event::Start(Tag::Image { .. }) => depth += 1,
                Event::End(TagEnd::Image) if depth == 0 => break,
                Event::End(TagEnd::Image) => depth -= 1,
                other => inner.push(other),
            }
        }
        let description = String::from_iter(inner.iter().filter_map(text_of));
        self.elements.enter_markdown();
        let caption = self.html(inner) + &self.elements.leave_markdown();
        Picture { name, layout, description: &description, caption: &caption }
            .html(self.find, &mut self.warnings)
    }
}

fn markup<'e>(html: String) -> Event<'e> {
    Event::Html(html.into())
}

/// The prefix keeps a statement from choosing an id that the page's scripts look for.
fn footnote_id(name: &str) -> String {
    format!("footnote-{name}")
}

fn label<'k>(kind: &'k CodeBlockKind) -> &'k str {
    if let CodeBlockKind::Fenced(label) = kind { label } else { "" }
}

fn text_of<'e>(event: &'e Event) -> Option<&'e str> {
    match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineMath(text) => Some(text),
        _ => None,
    }
}

fn text_until(end: TagEnd, events: &mut Events) -> String {
    let inner = Vec::from_iter(events.take_while(|event| *event != Event::End(end)));
    inner.iter().filter_map(text_of).collect()
}
