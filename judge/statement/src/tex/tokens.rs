//! Splits TeX into tokens. Comments end here, and verbatim text becomes one token.

use std::sync::Arc;

const VERBATIM_ENVIRONMENTS: [&str; 5] = ["verbatim", "verbatim*", "Verbatim", "lstlisting", "minted"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Token {
    /// It has the name without the backslash.
    Command(Arc<str>),
    /// A command that `\let` has saved, and that a later macro of its name does not replace.
    Saved(Arc<str>),
    Character(char),
    Space,
    Paragraph,
    Open,
    Close,
    Dollar,
    Parameter(usize),
    Begin(Arc<str>),
    End(Arc<str>),
    /// Text within a line that is shown as it is.
    Code(Arc<str>),
    /// Lines that are shown as they are.
    Verbatim(Arc<str>),
}

impl Token {
    /// About how many characters it stands for.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Command(text) | Self::Saved(text) | Self::Begin(text) | Self::End(text) => 1 + text.len(),
            Self::Code(text) | Self::Verbatim(text) => 1 + text.len(),
            _ => 1,
        }
    }
}

pub(super) fn tokens(source: &str) -> Vec<Token> {
    let mut lexer = Lexer { rest: source, tokens: Vec::new() };
    while let Some(character) = lexer.rest.chars().next() {
        if character.is_ascii_whitespace() {
            lexer.white_space(true);
            continue;
        }
        lexer.rest = &lexer.rest[character.len_utf8()..];
        match character {
            '\\' => lexer.command(),
            '%' => lexer.comment(),
            '{' => lexer.tokens.push(Token::Open),
            '}' => lexer.tokens.push(Token::Close),
            '$' => lexer.tokens.push(Token::Dollar),
            '#' => lexer.parameter(),
            other => lexer.tokens.push(Token::Character(other)),
        }
    }
    lexer.tokens
}

struct Lexer<'a> {
    rest: &'a str,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a> {
    fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|character| !is_taken(character)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Takes the text up to `end`, and skips that. Without one it takes all.
    fn take_until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn skip(&mut self, start: char) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// An empty line ends a paragraph even where a space does not count.
    fn white_space(&mut self, counts: bool) {
        let white_space = self.take_while(|character| character.is_ascii_whitespace());
        if white_space.matches('\n').count() > 1 {
            self.tokens.push(Token::Paragraph);
        } else if counts {
            self.tokens.push(Token::Space);
        }
    }

    fn comment(&mut self) {
        self.take_while(|character| character != '\n');
        self.white_space(false);
    }

    fn parameter(&mut self) {
        let number = ('1'..='9').position(|digit| self.skip(digit));
        self.tokens.push(number.map_or(Token::Character('#'), Token::Parameter));
    }

    fn command(&mut self) {
        let name = self.take_while(|character| character.is_ascii_alphabetic());
        match name {
            "" => return self.symbol_command(),
            "verb" | "lstinline" => return self.code(),
            "begin" | "end" if self.rest.trim_start().starts_with('{') => return self.environment(name),
            _ => self.tokens.push(Token::Command(name.into())),
        }
        self.white_space(false);
        match name {
            "url" | "href" => self.address(),
            "exmp" => (0..2).for_each(|_| self.verbatim_argument()),
            _ => {}
        }
    }

    fn symbol_command(&mut self) {
        let Some(symbol) = self.rest.chars().next() else { return };
        if symbol.is_ascii_whitespace() {
            self.tokens.push(Token::Command(" ".into()));
            self.white_space(false);
        } else {
            self.skip(symbol);
            self.tokens.push(Token::Command(symbol.to_string().into()));
        }
    }

    fn code(&mut self) {
        self.skip('*');
        let Some(start) = self.rest.chars().next() else { return };
        let end = if start == '{' { '}' } else { start };
        self.skip(start);
        let text = self.take_while(|character| character != end && character != '\n');
        self.skip(end);
        self.tokens.push(Token::Code(text.into()));
    }

    fn environment(&mut self, command: &str) {
        self.take_until("{");
        let name = self.take_until("}").trim();
        if command == "end" {
            self.tokens.push(Token::End(name.into()));
        } else if name == "comment" {
            self.take_until("\\end{comment}");
        } else if VERBATIM_ENVIRONMENTS.contains(&name) {
            let text = self.take_until(&format!("\\end{{{name}}}"));
            let has_options = !name.starts_with("verbatim") && text.starts_with(['[', '{']);
            let text = if has_options { text.split_once('\n').unwrap_or_default().1 } else { text };
            self.tokens.push(Token::Verbatim(without_outer_lines(text).into()));
        } else {
            self.tokens.push(Token::Begin(name.into()));
        }
    }

    /// In an address, `%`, `#` and `~` are ordinary characters.
    fn address(&mut self) {
        if !self.rest.starts_with("{#") && !self.rest.starts_with("{\\") && self.skip('{') {
            let address = self.take_until("}").replace(['\\', '\n'], "");
            self.tokens.push(Token::Code(address.trim().into()));
        }
    }

    fn verbatim_argument(&mut self) {
        self.rest = self.rest.trim_start_matches(|next: char| next.is_ascii_whitespace() || next == '%');
        if !self.skip('{') {
            return;
        }
        let mut depth = 1;
        let end = self.rest.find(|character| {
            depth += i32::from(character == '{') - i32::from(character == '}');
            depth == 0
        });
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        self.skip('}');
        self.tokens.push(Token::Verbatim(without_outer_lines(text).into()));
    }
}

/// Removes the rest of the line on which verbatim text starts, and the indentation of its end.
fn without_outer_lines(text: &str) -> &str {
    text.trim_start_matches([' ', '\t']).strip_prefix('\n').unwrap_or(text).trim_end_matches([' ', '\t'])
}
