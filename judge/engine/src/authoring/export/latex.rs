//! Turns a statement into the LaTeX of a package, which is the only kind that BAPCtools reads.

use std::fmt::Write;

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// pdfLaTeX has none of these characters outside a formula.
#[rustfmt::skip]
const SYMBOLS: [(char, &str); 16] = [
    ('≤', "le"), ('≥', "ge"), ('≠', "ne"), ('≈', "approx"), ('−', "mathord-"), ('∞', "infty"), ('∈', "in"),
    ('∑', "sum"), ('√', "surd"), ('⊕', "oplus"), ('⋅', "cdot"), ('π', "pi"), ('⌊', "lfloor"), ('⌋', "rfloor"),
    ('⌈', "lceil"), ('⌉', "rceil"),
];

#[derive(Default)]
struct Converter {
    latex: String,
    is_in_code: bool,
    /// The description of a picture is not shown.
    is_in_picture: bool,
    is_first_cell: bool,
}

/// Converts Markdown whose formulas stand between dollars. HTML in it is left out.
pub(super) fn of_markdown(markdown: &str) -> String {
    let mut converter = Converter::default();
    for event in Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES) {
        converter.add(event);
    }
    converter.latex.trim_end().to_owned() + "\n"
}

/// Replaces what Polygon's style has and that of a package lacks. The examples go, since the samples are shown anyway.
pub(super) fn without_polygons_commands(latex: &str) -> String {
    let start = regex!(r"\\begin\{problem\}(?:\s*\{(?:[^{}]|\{[^{}]*\})*\})*");
    let examples =
        regex!(r"(?s)\\Examples?\b\s*\\begin\{example\w*\}.*?\\end\{example\w*\}|\\end\{problem\}");
    let heading = regex!(r"\\(Input|Output)File\b|\\(Interaction|Scoring|Notes?)\b");
    if !start.is_match(latex) {
        return latex.to_owned();
    }
    let latex = start.replace(latex, "");
    heading.replace_all(&examples.replace_all(&latex, ""), r"\section*{${1}${2}}").into_owned()
}

impl Converter {
    fn add(&mut self, event: Event) {
        let text = match event {
            Event::End(TagEnd::Image) => return self.is_in_picture = false,
            _ if self.is_in_picture => return,
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag).to_owned(),
            Event::Text(text) if self.is_in_code => text.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(text) => escaped(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escaped(&code).replace('-', "-{}")),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::SoftBreak => "\n".to_owned(),
            Event::HardBreak => "\\newline\n".to_owned(),
            Event::Rule => "\\medskip\n\n".to_owned(),
            _ => return,
        };
        self.latex += &text;
    }

    fn start(&mut self, tag: Tag) -> String {
        let command = match tag {
            Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
            Tag::Heading { .. } => "\\subsection*{",
            Tag::BlockQuote(_) => "\\begin{quote}\n",
            Tag::List(None) => "\n\\begin{itemize}\n",
            Tag::List(Some(_)) => "\n\\begin{enumerate}\n",
            Tag::Item => "\\item{} ",
            Tag::Emphasis => "\\emph{",
            Tag::Strong => "\\textbf{",
            Tag::CodeBlock(_) => {
                self.is_in_code = true;
                "\\begin{verbatim}\n"
            }
            Tag::TableHead | Tag::TableRow => {
                self.is_first_cell = true;
                "{}"
            }
            Tag::TableCell if !std::mem::take(&mut self.is_first_cell) => " & ",
            Tag::Table(columns) => {
                let letter = |column: &Alignment| if *column == Alignment::Right { 'r' } else { 'l' };
                return format!("\\begin{{tabular}}{{{}}}\n", String::from_iter(columns.iter().map(letter)));
            }
            Tag::Image { dest_url, .. } if regex!(r"\A[\w./-]+\.(png|jpe?g|pdf)\z").is_match(&dest_url) => {
                self.is_in_picture = true;
                return format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}");
            }
            _ => "",
        };
        command.to_owned()
    }

    fn end(&mut self, tag: TagEnd) -> &'static str {
        match tag {
            TagEnd::Paragraph => "\n\n",
            TagEnd::Heading(_) => "}\n\n",
            TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
            TagEnd::List(false) => "\\end{itemize}\n\n",
            TagEnd::List(true) => "\\end{enumerate}\n\n",
            TagEnd::Item => "\n",
            TagEnd::Emphasis | TagEnd::Strong => "}",
            TagEnd::CodeBlock => {
                self.is_in_code = false;
                "\\end{verbatim}\n\n"
            }
            TagEnd::TableHead => " \\\\ \\hline\n",
            TagEnd::TableRow => " \\\\\n",
            TagEnd::Table => "\\end{tabular}\n\n",
            _ => "",
        }
    }
}

fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        let symbol = SYMBOLS.iter().find(|(known, _)| *known == character);
        match (character, symbol) {
            (_, Some((_, command))) => _ = write!(latex, "$\\{command}$"),
            ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => latex.extend(['\\', character]),
            ('\\', _) => latex += "\\textbackslash{}",
            ('^', _) => latex += "\\textasciicircum{}",
            ('~', _) => latex += "\\textasciitilde{}",
            ('<', _) => latex += "\\textless{}",
            ('>', _) => latex += "\\textgreater{}",
            _ => latex.push(character),
        }
    }
    latex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let table = [
            ("## A *b*", "\\section*{A \\emph{b}}\n"),
            ("5% of $a_1$ ≤ `\\input{x}`", "5\\% of $a_1$ $\\le$ \\texttt{\\textbackslash{}input\\{x\\}}\n"),
            ("```\n#\\end{verbatim}\n```", "\\begin{verbatim}\n#\\end {verbatim}\n\\end{verbatim}\n"),
            (
                "![a map](map.png) ![far](http://x/}.png)",
                "\\includegraphics[width=0.6\\textwidth]{map.png} far\n",
            ),
            ("a|b\n-|-:\n1|2", "\\begin{tabular}{lr}\n{}a & b \\\\ \\hline\n{}1 & 2 \\\\\n\\end{tabular}\n"),
            ("1. [a]", "\n\\begin{enumerate}\n\\item{} [a]\n\\end{enumerate}\n"),
        ];
        for (markdown, latex) in table {
            assert_eq!(of_markdown(markdown), latex);
        }
    }

    #[test]
    fn polygons_frame_and_headings_are_replaced() {
        let polygon = "\\begin{problem}{A \\emph{b}}{in}{out}{1 s}{9 MB}\nAdd.\\InputFile Two.\n\
                       \\Examples\n\\begin{example}\\exmpfile{a}{b}\\end{example}\\Note No.\\end{problem}";
        assert_eq!(without_polygons_commands(polygon), "\nAdd.\\section*{Input} Two.\n\\section*{Note} No.");
    }
}
