//! Walks the tree of a statement, and writes each command and environment as Markdown.

use std::collections::HashMap;

use super::environment::{Kind, Place};
use super::output::{Numbering, Output};
use super::paragraph::{Font, LINE_BREAK, Style};
use super::punctuation::{ligature, skip_length};
use super::{picture, table};
use crate::dollars::delimited;
use crate::formula::is_symbol;
use crate::markdown::{code_block, destination, escape, indented};
use crate::samples::{NEXT_SAMPLE, REMAINING_SAMPLES, Sample};
use crate::tex::{Cursor, Node, Token, plain_text, source, symbol};
use crate::warnings::{Warnings, quoted};

pub(super) struct Converter {
    pub(super) title: String,
    pub(super) numbering: Numbering,
    pub(super) warnings: Warnings,
    /// The labels that the pass before has found.
    labels: HashMap<String, usize>,
    output: Output,
    place: Place,
}

impl Converter {
    pub(super) fn new(labels: HashMap<String, usize>, warnings: Warnings) -> Self {
        Self {
            title: String::new(),
            numbering: Numbering::default(),
            warnings,
            labels,
            output: Output::default(),
            place: Place::TOP,
        }
    }

    /// Converts nodes apart from the output so far.
    pub(super) fn blocks(&mut self, nodes: &[Node], style: Style) -> Vec<String> {
        let outer = std::mem::take(&mut self.output);
        self.write(nodes, style);
        std::mem::replace(&mut self.output, outer).into_blocks()
    }

    fn line(&mut self, nodes: &[Node], style: Style) -> String {
        self.blocks(nodes, style).join(" ").replace(LINE_BREAK, " ").replace('\n', " ")
    }

    fn write(&mut self, nodes: &[Node], mut style: Style) {
        let mut cursor = Cursor(nodes);
        while let Some(node) = cursor.next() {
            match node {
                Node::Token(Token::Command(name)) => self.command(name, &mut cursor, &mut style),
                Node::Token(Token::Character('~')) => self.text("\u{a0}", style),
                Node::Token(Token::Character(character)) => {
                    let ligature =
                        if style.has(Font::Code) { None } else { ligature(*character, &mut cursor) };
                    self.text(ligature.unwrap_or(character.encode_utf8(&mut [0; 4])), style);
                }
                Node::Token(Token::Paragraph) => self.output.end_paragraph(),
                Node::Token(Token::Code(code)) => self.text(code, style.with(Font::Code)),
                Node::Token(Token::Verbatim(text)) => self.verbatim(text, style),
                Node::Token(_) => self.text(" ", style),
                Node::Group(nodes) => self.write(nodes, style),
                Node::Formula { is_display, nodes } => self.formula(nodes, *is_display, style),
                Node::Environment(name, nodes) => self.environment(node, name, Cursor(nodes), style),
            }
        }
    }

    fn text(&mut self, text: &str, style: Style) {
        self.output.paragraph.text(text, style);
    }

    fn verbatim(&mut self, text: &str, style: Style) {
        if self.place.is_in_cell {
            for line in text.lines() {
                self.text(line, style.with(Font::Code));
                self.output.paragraph.break_line();
            }
        } else if !text.is_empty() {
            self.output.block(code_block("", text));
        }
    }

    fn formula(&mut self, nodes: &[Node], is_display: bool, style: Style) {
        let source = source(nodes);
        if source.trim_matches([' ', '\\']).is_empty() {
            self.text(" ", style);
        } else if is_display {
            self.output.block(delimited(&source, true));
        } else {
            self.output.paragraph.markup(delimited(&source, false), style);
        }
    }

    fn command(&mut self, name: &str, arguments: &mut Cursor, style: &mut Style) {
        let own = *style;
        match name {
            "text" => self.write(arguments.argument(), own),
            "textbf" => self.write(arguments.argument(), own.with(Font::Bold)),
            "textit" => self.write(arguments.argument(), own.with(Font::Italic)),
            "texttt" => self.write(arguments.argument(), own.with(Font::Code)),
            "underline" => self.write(arguments.argument(), own.with(Font::Underlined)),
            "sout" => self.write(arguments.argument(), own.with(Font::Struck)),
            "textsuperscript" => self.write(arguments.argument(), own.with(Font::Raised)),
            "textsubscript" => self.write(arguments.argument(), own.with(Font::Lowered)),
            "bf" => *style = own.with(Font::Bold),
            "it" => *style = own.with(Font::Italic),
            "tt" => *style = own.with(Font::Code),
            "rm" => *style = Style::default(),
            "sf" | "hline" => {}
            "color" | "textcolor" | "hspace" => {
                arguments.skip('*');
                arguments.optional();
                arguments.argument();
                self.text(if name == "hspace" { " " } else { "" }, own);
            }
            "vskip" | "hskip" | "kern" | "itemsep" | "parskip" | "parindent" | "tabcolsep" => {
                skip_length(arguments)
            }
            "xspace"
                if arguments
                    .0
                    .first()
                    .and_then(Node::character)
                    .is_some_and(|next| next.is_ascii_punctuation()) => {}
            "xspace" => self.text(" ", own),
            "par" | "item" => self.output.end_paragraph(),
            "newline" => self.output.paragraph.break_line(),
            "\\" => {
                arguments.skip('*');
                if arguments.0.first().and_then(Node::character) == Some('[') {
                    arguments.optional();
                }
                self.output.paragraph.break_line();
            }
            "ensuremath" => self.formula(arguments.argument(), false, own),
            "label" => self.numbering.label(plain_text(arguments.argument())),
            "ref" => {
                let number = self.labels.get(&plain_text(arguments.argument()));
                self.text(&number.map_or("?".to_owned(), usize::to_string), own);
            }
            _ => {
                if let Some(block) = self.block_command(name, arguments, own) {
                    self.output.block(block);
                } else if let Some(markup) = self.inline_command(name, arguments, own) {
                    self.output.paragraph.markup(markup, own);
                } else {
                    self.other_command(name, arguments, own);
                }
            }
        }
    }

    /// Gives the Markdown of a command that stands between paragraphs.
    fn block_command(&mut self, name: &str, arguments: &mut Cursor, style: Style) -> Option<String> {
        Some(match name {
            "problemname" => {
                if matches!(arguments.0.first(), Some(Node::Group(_))) {
                    self.title = self.line(arguments.argument(), Style::default());
                }
                String::new()
            }
            "section" => self.heading("##", arguments),
            "subsection" => self.heading("###", arguments),
            "subsubsection" | "paragraph" | "subparagraph" => self.heading("####", arguments),
            "nextsample" => NEXT_SAMPLE.to_owned(),
            "remainingsamples" => REMAINING_SAMPLES.to_owned(),
            "exmp" => {
                let input = plain_text(arguments.argument());
                let answer = plain_text(arguments.argument());
                Sample::Files(input, Some(answer)).markdown(self.numbering.next("Sample"))
            }
            "illustration" => {
                let width = arguments.argument();
                let file = arguments.argument();
                picture::illustration(file, width, &self.line(arguments.argument(), style))
            }
            "caption" => {
                let kind = self.place.caption.filter(|_| !arguments.skip('*'));
                let start = kind.map(|kind| format!("*{kind} {}:* ", self.numbering.next(kind)));
                arguments.optional();
                start.unwrap_or_default() + &self.line(arguments.argument(), style)
            }
            _ => return None,
        })
    }

    fn heading(&mut self, marker: &str, arguments: &mut Cursor) -> String {
        arguments.skip('*');
        arguments.optional();
        let text = self.line(arguments.argument(), Style::default());
        if text.is_empty() { text } else { format!("{marker} {text}") }
    }

    /// Gives the Markdown of a link, a picture or a footnote's mark.
    fn inline_command(&mut self, name: &str, arguments: &mut Cursor, style: Style) -> Option<String> {
        Some(match name {
            "url" | "href" => {
                let address = plain_text(arguments.argument()).replace('\n', "");
                let text = if name == "url" {
                    escape(&address)
                } else {
                    self.line(arguments.argument(), Style::default())
                };
                format!("[{text}]({})", destination(&address))
            }
            "includegraphics" => {
                arguments.skip('*');
                let options = arguments.optional();
                picture::picture(arguments.argument(), options, self.place.room)
            }
            "subfigure" | "subfloat" => {
                let caption = arguments.optional().map(|caption| self.line(caption, style));
                format!("{} {}", self.line(arguments.argument(), style), caption.unwrap_or_default())
            }
            "footnote" => {
                arguments.optional();
                let text = self.blocks(arguments.argument(), Style::default()).join("\n\n");
                self.numbering.footnote(&text)
            }
            _ => return None,
        })
    }

    /// An unknown command stays in the text, so that the reader sees that something is missing.
    fn other_command(&mut self, name: &str, arguments: &mut Cursor, style: Style) {
        let command = format!("\\{name}");
        if let Some(text) = symbol(name, arguments) {
            self.text(&text, style);
        } else if is_symbol(name) {
            self.output.paragraph.markup(delimited(&command, false), style);
        } else {
            self.warnings.add(format!("the command {} is not known", quoted(&command)));
            self.text(&(command + " "), style.with(Font::Code));
        }
    }

    fn environment(&mut self, whole: &Node, name: &str, mut body: Cursor, style: Style) {
        let outer = self.place;
        match self.place.enter(name, &mut body) {
            Kind::Formula { is_display } => self.formula(std::slice::from_ref(whole), is_display, style),
            Kind::List { is_numbered } => self.list(body, is_numbered, style),
            Kind::Table => self.table(body, style),
            Kind::Quotation => {
                let text = self.blocks(body.0, style).join("\n\n");
                self.output.block(indented(&text, "> ", "> "));
            }
            Kind::Drawing => {
                self.warnings
                    .add(format!("a drawing in {} is left out, since only TeX can draw it", quoted(name)));
                self.output.block(escape("[a drawing that needs TeX]"));
            }
            Kind::Solution => {}
            kind @ (Kind::Layout | Kind::Unknown) => {
                if matches!(kind, Kind::Unknown) {
                    self.warnings.add(format!("the environment {} is not known", quoted(name)));
                }
                self.output.end_paragraph();
                self.write(body.0, style);
                self.output.end_paragraph();
            }
        }
        self.place = outer;
    }

    fn list(&mut self, mut body: Cursor, is_numbered: bool, style: Style) {
        body.optional();
        let mut parts = body.0.split(|node| node.command() == Some("item"));
        self.write(parts.next().unwrap_or_default(), style);
        let mut items = Vec::new();
        for (part, number) in parts.zip(1..) {
            let mut item = Cursor(part);
            let label = item.optional().map(|label| self.line(label, style.with(Font::Bold)) + " ");
            let text = label.unwrap_or_default() + &self.blocks(item.0, style).join("\n\n");
            let marker = if is_numbered { format!("{number}. ") } else { "- ".to_owned() };
            items.push(indented(&text, &marker, &" ".repeat(marker.len())));
        }
        self.output.block(items.join("\n"));
    }

    fn table(&mut self, mut body: Cursor, style: Style) {
        body.optional();
        let columns = body.argument();
        let is_nested = std::mem::replace(&mut self.place.is_in_cell, true);
        let mut rows = Vec::new();
        for row in table::rows(body.0) {
            rows.push(Vec::from_iter(row.into_iter().map(|cell| table::cell(&self.blocks(cell, style)))));
        }
        rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()));
        if is_nested {
            rows.iter().for_each(|cells| self.output.block(cells.join(" ")));
        } else {
            self.output.block(table::markdown(columns, &rows));
        }
    }
}
