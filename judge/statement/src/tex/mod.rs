//! Reads TeX in three steps: text becomes tokens, macros are expanded, and the tokens become a tree.

mod macros;
mod pending;
mod symbols;
mod tokens;
mod tree;

pub(crate) use self::macros::Expander;
pub(crate) use self::symbols::symbol;
pub(crate) use self::tokens::Token;
pub(crate) use self::tree::{Cursor, Node, parse, plain_text, source};
