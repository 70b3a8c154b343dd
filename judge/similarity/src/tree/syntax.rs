//! Copies a tree of tree-sitter's without its comments and punctuation.

use tree_sitter::{Tree, TreeCursor};

use crate::left_out::{Cause, DEEPEST};
use crate::profile::Lines;

/// A node of a grammar's own syntax tree.
pub(super) struct Syntax<'s> {
    pub(super) kind: &'static str,
    /// The role that it has in its parent, or an empty text.
    pub(super) field: &'static str,
    /// It is false for a keyword or an operator.
    pub(super) is_named: bool,
    pub(super) text: &'s str,
    pub(super) lines: Lines,
    pub(super) children: Vec<Self>,
}

impl<'s> Syntax<'s> {
    pub(super) fn new(tree: &Tree, text: &'s str) -> Result<Self, Cause> {
        Self::copy(&mut tree.walk(), tree.root_node().kind(), text, 0)
    }

    fn copy(cursor: &mut TreeCursor, kind: &'static str, text: &'s str, depth: usize) -> Result<Self, Cause> {
        if depth > DEEPEST {
            return Err(Cause::DeeplyNested);
        }
        let node = cursor.node();
        let field = cursor.field_name().unwrap_or_default();
        let mut children = Vec::new();
        if cursor.goto_first_child() {
            loop {
                let child = cursor.node();
                let kind = child.kind();
                if !is_punctuation(kind) && !kind.ends_with("comment") && !child.is_missing() {
                    children.push(Self::copy(cursor, kind, text, depth + 1)?);
                }
                if !cursor.goto_next_sibling() {
                    break;
                }
            }
            cursor.goto_parent();
        }
        Ok(Self {
            kind,
            field,
            is_named: node.is_named(),
            text: text.get(node.byte_range()).unwrap_or_default(),
            lines: Lines::from_rows(node.start_position().row, node.end_position().row),
            children,
        })
    }

    /// The first child that has one of these roles. Grammars differ in what they call the same role.
    pub(super) fn field(&self, roles: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| roles.contains(&child.field))
    }

    /// All children that have one of these roles.
    pub(super) fn fields<'a>(&'a self, roles: &'a [&str]) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(|child| roles.contains(&child.field))
    }

    /// The children that are neither keywords nor operators.
    pub(super) fn named(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.is_named)
    }

    /// Its first keyword or operator.
    pub(super) fn operator(&self) -> &'static str {
        self.children.iter().find(|child| !child.is_named).map_or("", |child| child.kind)
    }
}

fn is_punctuation(kind: &str) -> bool {
    matches!(
        kind,
        "(" | ")" | "{" | "}" | "[" | "]" | ";" | "," | ":" | "." | "::" | "\"" | "'" | "line_continuation"
    )
}
