//! The tokens that are still to be expanded, and the ways to take a macro's arguments from them.

use std::sync::Arc;

use super::tokens::Token;

/// The next token is the last one.
#[derive(Default)]
pub(super) struct Pending(Vec<Token>);

impl Pending {
    pub(super) fn next(&mut self) -> Option<Token> {
        self.0.pop()
    }

    pub(super) fn peek(&self) -> Option<&Token> {
        self.0.last()
    }

    pub(super) fn put_first(&mut self, tokens: Vec<Token>) {
        self.0.extend(tokens.into_iter().rev());
    }

    /// Skips spaces, and then this character if it is next.
    pub(super) fn skip(&mut self, character: char) -> bool {
        self.skip_spaces();
        self.0.pop_if(|next| *next == Token::Character(character)).is_some()
    }

    fn skip_spaces(&mut self) {
        while self.0.pop_if(|next| *next == Token::Space).is_some() {}
    }

    /// Takes the contents of a group, or else one token.
    pub(super) fn argument(&mut self) -> Vec<Token> {
        self.skip_spaces();
        match self.0.pop_if(|next| *next != Token::Close) {
            Some(Token::Open) => self.until(&Token::Close),
            other => Vec::from_iter(other),
        }
    }

    /// Takes an argument in square brackets, if one is next.
    pub(super) fn optional(&mut self) -> Option<Vec<Token>> {
        self.skip('[').then(|| self.until(&Token::Character(']')))
    }

    /// Takes an argument that is the name of a file or an environment, or a number.
    pub(super) fn word(&mut self) -> String {
        word(&self.argument())
    }

    /// Takes an argument that is a command, and gives its name.
    pub(super) fn command(&mut self) -> Option<Arc<str>> {
        let name = |token| if let Token::Command(name) = token { Some(name) } else { None };
        self.argument().into_iter().find_map(name)
    }

    /// Takes the tokens up to the first `end` that is in no group of theirs.
    fn until(&mut self, end: &Token) -> Vec<Token> {
        let mut taken = Vec::new();
        let mut depth = 0_usize;
        while let Some(token) = self.next().filter(|token| depth > 0 || token != end) {
            match token {
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            taken.push(token);
        }
        taken
    }
}

pub(super) fn word(tokens: &[Token]) -> String {
    let character = |token: &Token| match token {
        Token::Character(character) => Some(*character),
        Token::Space => Some(' '),
        Token::Command(name) if &**name == "_" => Some('_'),
        _ => None,
    };
    String::from_iter(tokens.iter().filter_map(character)).trim().to_owned()
}
