//! Rewrites a formula in the part of TeX that the typesetter reads. That takes text only as plain characters.

use crate::tex::{Cursor, Node, Token, plain_text, symbol};

const TEXT_COMMANDS: [&str; 4] = ["text", "textbf", "textit", "texttt"];

/// A formula may have several lines without an environment for them, as KaTeX allows.
pub(super) fn whole(nodes: &[Node]) -> String {
    let has_lines = nodes.iter().any(|node| node.command() == Some("\\"));
    if has_lines { environment("gathered", nodes) } else { formula(nodes) }
}

/// `{a \over b}` is plain TeX's way to write `\frac{a}{b}`.
fn formula(nodes: &[Node]) -> String {
    let infix = nodes.iter().enumerate().find_map(|(position, node)| match node.command()? {
        "over" => Some((position, "frac")),
        "choose" => Some((position, "binom")),
        _ => None,
    });
    match infix {
        Some((position, name)) => {
            format!("\\{name}{{{}}}{{{}}}", row(&nodes[..position]), row(&nodes[position + 1..]))
        }
        None => row(nodes),
    }
}

fn row(nodes: &[Node]) -> String {
    let mut written = String::new();
    let mut cursor = Cursor(nodes);
    while let Some(node) = cursor.next() {
        written += &match node {
            Node::Token(Token::Command(name)) => command(name, &mut cursor),
            Node::Token(Token::Character('~')) => "\\ ".to_owned(),
            // Otherwise `1,2` would be one number.
            Node::Token(Token::Character(',')) => ", ".to_owned(),
            Node::Token(Token::Character('#')) => "\\#".to_owned(),
            Node::Token(Token::Character(character)) => character.to_string(),
            Node::Token(Token::Code(code)) => characters("texttt", code),
            Node::Token(_) => " ".to_owned(),
            // This is how a decimal comma is written.
            Node::Group(inner) if matches!(&inner[..], [only] if only.character() == Some(',')) => {
                ",".to_owned()
            }
            Node::Group(nodes) | Node::Formula { nodes, .. } => format!("{{{}}}", formula(nodes)),
            Node::Environment(name, nodes) => environment(name, nodes),
        };
    }
    written
}

fn command(name: &str, arguments: &mut Cursor) -> String {
    match name {
        _ if TEXT_COMMANDS.contains(&name) => format!("{{{}}}", text(name, arguments.argument())),
        "operatorname" => {
            arguments.skip('*');
            format!(
                "\\operatorname{{{}}}",
                plain_text(arguments.argument()).replace(['{', '}', '%', '\\'], "")
            )
        }
        "label" => {
            arguments.argument();
            String::new()
        }
        "ensuremath" | "par" => String::new(),
        "mod" => "\\;\\bmod ".to_owned(),
        // The typesetter's own macros would have limits of their own for each formula.
        "futurelet" => "\\unsupported ".to_owned(),
        _ if name.starts_with("text") && name != "textstyle" && name != "textcolor" => {
            symbol(name, arguments).map_or_else(|| format!("\\{name} "), |text| characters("text", &text))
        }
        _ if name.starts_with(|first: char| first.is_ascii_alphabetic()) => format!("\\{name} "),
        _ => format!("\\{name}"),
    }
}

/// Equations are not numbered, so each environment becomes its form without numbers.
fn environment(name: &str, nodes: &[Node]) -> String {
    let mut cursor = Cursor(nodes);
    let name = match name.trim_end_matches('*') {
        "equation" | "displaymath" | "math" => return whole(nodes),
        "align" | "flalign" | "split" => "aligned",
        "eqnarray" => return format!("\\begin{{array}}{{rcl}}{}\\end{{array}}", formula(nodes)),
        "alignat" => {
            cursor.argument();
            "aligned"
        }
        "gather" | "multline" => "gathered",
        _ => name,
    };
    format!("\\begin{{{name}}}{}\\end{{{name}}}", formula(cursor.0))
}

/// Writes the argument of a command such as `\text`, which may hold symbols, other fonts and formulas.
fn text(font: &str, nodes: &[Node]) -> String {
    let mut written = String::new();
    let mut plain = String::new();
    let mut cursor = Cursor(nodes);
    while let Some(node) = cursor.next() {
        let other = match node {
            Node::Token(Token::Command(name)) if TEXT_COMMANDS.contains(&&**name) => {
                text(name, cursor.argument())
            }
            Node::Token(Token::Command(name)) => match symbol(name, &mut cursor) {
                Some(symbol) => {
                    plain += &symbol;
                    continue;
                }
                None => command(name, &mut cursor),
            },
            Node::Token(Token::Character(character)) if *character != '~' => {
                plain.push(*character);
                continue;
            }
            Node::Token(Token::Code(code)) => characters("texttt", code),
            Node::Token(_) => {
                plain.push(' ');
                continue;
            }
            Node::Group(nodes) => format!("{{{}}}", text(font, nodes)),
            Node::Environment(..) | Node::Formula { .. } => formula(std::slice::from_ref(node)),
        };
        written += &characters(font, &std::mem::take(&mut plain));
        written += &other;
    }
    written + &characters(font, &plain)
}

/// The characters that would end the typesetter's text are written as symbols between its pieces.
fn characters(font: &str, text: &str) -> String {
    const SPECIAL: [char; 4] = ['{', '}', '%', '\\'];
    let piece = |piece: &str| {
        let plain = piece.trim_end_matches(SPECIAL);
        let plain_part = if plain.is_empty() { String::new() } else { format!("\\{font}{{{plain}}}") };
        match &piece[plain.len()..] {
            "" => plain_part,
            "\\" => plain_part + "\\backslash ",
            special => format!("{plain_part}\\{special}"),
        }
    };
    text.split_inclusive(SPECIAL).map(piece).collect()
}
