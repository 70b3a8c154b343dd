//! Turns the syntax of any of the grammars into the common tree, in which equivalent spellings have one form.
//!
//! The grammars share most of their names for nodes, so one table serves them all.

mod control;
mod declarations;
mod expressions;
mod forms;

use super::node::{Kind, Node};
use super::syntax::Syntax;
use crate::language::Language;

#[derive(Clone, Copy)]
pub(super) struct Lowering {
    pub(super) language: Language,
}

impl Lowering {
    pub(super) fn lower<'s>(self, syntax: &Syntax<'s>) -> Node<'s> {
        if is_ignored(syntax) {
            return Node::nothing(syntax.lines);
        }
        // A rule gives `None` for syntax that is not its own, or that lacks a part because of a syntax error.
        self.expression(syntax)
            .or_else(|| self.control(syntax))
            .or_else(|| self.declaration(syntax))
            .unwrap_or_else(|| Node::list(Kind::Other, syntax.kind, syntax.lines, self.named(syntax)))
    }

    fn named<'s>(self, syntax: &Syntax<'s>) -> impl Iterator<Item = Node<'s>> {
        syntax.named().map(move |child| self.lower(child))
    }

    /// Lowers the child that has one of these roles.
    fn part<'s>(self, syntax: &Syntax<'s>, roles: &[&str]) -> Option<Node<'s>> {
        syntax.field(roles).map(|child| self.lower(child))
    }

    /// Like [`Self::part`], but always gives a block, whether the source has braces or not.
    fn body<'s>(self, syntax: &Syntax<'s>, roles: &[&str]) -> Node<'s> {
        Node::block(syntax.lines, self.part(syntax, roles))
    }
}

/// Whether it can be added or changed at will without changing what the program does.
fn is_ignored(syntax: &Syntax) -> bool {
    match syntax.kind {
        "preproc_include"
        | "preproc_call"
        | "using_declaration"
        | "use_declaration"
        | "package_declaration" => true,
        "import_declaration" | "import_statement" | "import_from_statement" | "future_import_statement" => {
            true
        }
        "modifiers" | "type_qualifier" | "storage_class_specifier" | "access_specifier" | "throws" => true,
        "mutable_specifier"
        | "visibility_modifier"
        | "attribute_item"
        | "friend_declaration"
        | "lifetime" => true,
        "pass_statement" | "empty_statement" | "hash_bang_line" | "self_parameter" => true,
        // A string by itself is a comment in Python.
        "expression_statement" => matches!(&syntax.children[..], [only] if only.kind == "string"),
        _ => false,
    }
}
