//! Nests tokens in groups, environments and formulas. Whatever a statement leaves open is closed for it.

use std::sync::Arc;

use super::tokens::Token;
use crate::limits::{MOST_DEPTH, Refusal};

/// An argument in square brackets has at most this many nodes, which bounds the search for its end.
const LONGEST_OPTION: usize = 200;

#[derive(Debug)]
pub(crate) enum Node {
    Token(Token),
    Group(Vec<Node>),
    Environment(Arc<str>, Vec<Node>),
    Formula { is_display: bool, nodes: Vec<Node> },
}

#[derive(PartialEq)]
enum Opener {
    Group,
    Environment(Arc<str>),
    Formula { is_display: bool },
}

#[derive(Default)]
struct Builder {
    /// The nodes of the innermost part that is open.
    nodes: Vec<Node>,
    /// Each part that is open, with the nodes that came before it.
    open: Vec<(Opener, Vec<Node>)>,
}

pub(crate) fn parse(tokens: Vec<Token>) -> Result<Vec<Node>, Refusal> {
    const INLINE: Opener = Opener::Formula { is_display: false };
    const DISPLAY: Opener = Opener::Formula { is_display: true };
    let mut builder = Builder::default();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            Token::Open => builder.begin(Opener::Group)?,
            Token::Close => builder.end(&Opener::Group),
            Token::Begin(name) => builder.begin(Opener::Environment(name))?,
            Token::End(name) => builder.end(&Opener::Environment(name)),
            Token::Dollar | Token::Paragraph if builder.is_in(&INLINE) => builder.end(&INLINE),
            Token::Dollar => match (tokens.next_if_eq(&Token::Dollar), builder.is_in(&DISPLAY)) {
                (_, true) => builder.end(&DISPLAY),
                (Some(_), false) => builder.begin(DISPLAY)?,
                (None, false) => builder.begin(INLINE)?,
            },
            Token::Command(name) => match &*name {
                "(" => builder.begin(INLINE)?,
                ")" => builder.end(&INLINE),
                "[" => builder.begin(DISPLAY)?,
                "]" => builder.end(&DISPLAY),
                _ => builder.nodes.push(Node::Token(Token::Command(name))),
            },
            other => builder.nodes.push(Node::Token(other)),
        }
    }
    builder.end_from(0);
    Ok(builder.nodes)
}

impl Builder {
    fn is_in(&self, opener: &Opener) -> bool {
        self.open.last().is_some_and(|(innermost, _)| innermost == opener)
    }

    fn begin(&mut self, opener: Opener) -> Result<(), Refusal> {
        self.open.push((opener, std::mem::take(&mut self.nodes)));
        if self.open.len() > MOST_DEPTH { Err(Refusal::Depth) } else { Ok(()) }
    }

    fn end(&mut self, opener: &Opener) {
        if let Some(depth) = self.open.iter().rposition(|(own, _)| own == opener) {
            self.end_from(depth);
        }
    }

    fn end_from(&mut self, depth: usize) {
        for (opener, outer) in self.open.split_off(depth).into_iter().rev() {
            let nodes = std::mem::replace(&mut self.nodes, outer);
            self.nodes.push(match opener {
                Opener::Group => Node::Group(nodes),
                Opener::Environment(name) => Node::Environment(name, nodes),
                Opener::Formula { is_display } => Node::Formula { is_display, nodes },
            });
        }
    }
}

impl Node {
    pub(crate) fn command(&self) -> Option<&str> {
        if let Self::Token(Token::Command(name)) = self { Some(name) } else { None }
    }

    pub(crate) fn character(&self) -> Option<char> {
        if let Self::Token(Token::Character(character)) = self { Some(*character) } else { None }
    }

    pub(crate) fn is_space(&self) -> bool {
        matches!(self, Self::Token(Token::Space | Token::Paragraph))
    }
}

/// Reads nodes one after another, and the arguments of the commands among them.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a>(pub(crate) &'a [Node]);

impl<'a> Cursor<'a> {
    pub(crate) fn next(&mut self) -> Option<&'a Node> {
        self.0.split_off_first()
    }

    /// Skips the next node if it is this character.
    pub(crate) fn skip(&mut self, character: char) -> bool {
        self.0.first().and_then(Node::character) == Some(character) && self.next().is_some()
    }

    pub(crate) fn skip_spaces(&mut self) {
        while self.0.first().is_some_and(Node::is_space) {
            self.next();
        }
    }

    /// Takes the contents of a group, or else one node.
    pub(crate) fn argument(&mut self) -> &'a [Node] {
        self.skip_spaces();
        match self.next() {
            Some(Node::Group(nodes)) => nodes,
            Some(other) => std::slice::from_ref(other),
            None => &[],
        }
    }

    /// Takes an argument in square brackets, if one is next.
    pub(crate) fn optional(&mut self) -> Option<&'a [Node]> {
        let mut rest = *self;
        if matches!(rest.0.first(), Some(Node::Token(Token::Space))) {
            rest.next();
        }
        let nodes = rest.skip('[').then_some(rest.0)?;
        let end = nodes.iter().take(LONGEST_OPTION).position(|node| node.character() == Some(']'))?;
        self.0 = &nodes[end + 1..];
        Some(&nodes[..end])
    }
}

/// Gives the characters of an argument that is a name or an address.
pub(crate) fn plain_text(nodes: &[Node]) -> String {
    let text = |node: &Node| match node {
        Node::Token(Token::Character(character)) => character.to_string(),
        Node::Token(Token::Space) => " ".to_owned(),
        Node::Token(Token::Code(text) | Token::Verbatim(text)) => text.to_string(),
        Node::Token(Token::Command(name)) if !is_word(name) => name.to_string(),
        Node::Group(nodes) => plain_text(nodes),
        _ => String::new(),
    };
    nodes.iter().map(text).collect()
}

fn is_word(command: &str) -> bool {
    command.starts_with(|first: char| first.is_ascii_alphabetic())
}

/// Writes nodes as TeX again, on one line.
pub(crate) fn source(nodes: &[Node]) -> String {
    let mut text = String::new();
    let mut follows_word = false;
    for node in nodes {
        let own = match node {
            Node::Token(Token::Command(name)) => format!("\\{name}"),
            Node::Token(Token::Character(character)) => character.to_string(),
            Node::Token(Token::Code(code)) => format!("\\verb`{code}`"),
            Node::Token(_) => " ".to_owned(),
            Node::Group(nodes) => format!("{{{}}}", source(nodes)),
            Node::Environment(name, nodes) => format!("\\begin{{{name}}}{}\\end{{{name}}}", source(nodes)),
            Node::Formula { nodes, .. } => format!("\\({}\\)", source(nodes)),
        };
        if follows_word && own.starts_with(|first: char| first.is_alphanumeric() || first == '\\') {
            text.push(' ');
        }
        follows_word = node.command().is_some_and(is_word);
        text += &own;
    }
    text
}
