//! The tree that the syntax of every language is turned into.

use std::cell::Cell;

use crate::profile::Lines;

/// Lowering and inlining copy some nodes to several places. So that a tree grows no faster than its source, they copy
/// none that has more nodes than this, or a longer text than [`LONGEST_COPY`].
const LARGEST_COPY: usize = 40;
const LONGEST_COPY: usize = 200;

/// The index of something that the hand-in itself declares.
pub(super) type SymbolId = usize;

/// Each kind says what its children are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// Statements in a scope of their own.
    Block,
    /// Any number of nodes, which take its place in a list. An empty one stands for nothing.
    Sequence,
    /// A block of members. The text is its name.
    Class,
    /// The parameters and a block. The text is its name, which a lambda lacks.
    Function,
    /// The parts of the type of a variable. The text is the variable's name.
    Declaration,
    /// A variable that a function, a loop or a pattern gives its value, with the parts of its type.
    Parameter,
    /// Python's statement that a name is not local.
    Global,
    /// A target and a value.
    Assignment,
    /// A condition and a block, and until the branches are ordered a second block.
    If,
    /// A condition and a block.
    Loop,
    /// A collection, the parameters that take its items, and a block.
    ForEach,
    /// `return`, `throw`, `break` or `continue`, with any value.
    Jump,
    /// What is called, and the arguments.
    Call,
    /// An object and a field.
    Member,
    /// A name that is looked up from the innermost scope outwards.
    Name,
    /// A name that is never local.
    Field,
    /// The operands. The text is the operator.
    Operator,
    Number,
    String,
    /// `true`, `false` or the null value.
    Constant,
    /// Any other syntax. The text is what the grammar calls it.
    Other,
}

#[derive(Debug, Clone)]
pub(super) struct Node<'s> {
    pub(super) kind: Kind,
    pub(super) text: &'s str,
    /// What a name refers to. A library's names have no symbol.
    pub(super) symbol: Option<SymbolId>,
    pub(super) lines: Lines,
    pub(super) children: Vec<Self>,
}

impl<'s> Node<'s> {
    /// The children keep their places, so an empty sequence among them stays.
    pub(super) fn new(kind: Kind, text: &'s str, lines: Lines, children: impl Into<Vec<Self>>) -> Self {
        Self { kind, text, symbol: None, lines, children: children.into() }
    }

    pub(super) fn leaf(kind: Kind, text: &'s str, lines: Lines) -> Self {
        Self::new(kind, text, lines, [])
    }

    /// Each sequence among the `items` is replaced by its own children.
    pub(super) fn list(
        kind: Kind,
        text: &'s str,
        lines: Lines,
        items: impl IntoIterator<Item = Self>,
    ) -> Self {
        let mut children = Vec::new();
        for item in items {
            if item.kind == Kind::Sequence { children.extend(item.children) } else { children.push(item) }
        }
        Self::new(kind, text, lines, children)
    }

    pub(super) fn block(lines: Lines, statements: impl IntoIterator<Item = Self>) -> Self {
        Self::list(Kind::Block, "", lines, statements)
    }

    pub(super) fn sequence(lines: Lines, items: impl IntoIterator<Item = Self>) -> Self {
        Self::list(Kind::Sequence, "", lines, items)
    }

    pub(super) fn nothing(lines: Lines) -> Self {
        Self::leaf(Kind::Sequence, "", lines)
    }

    pub(super) fn boolean(value: bool, lines: Lines) -> Self {
        Self::leaf(Kind::Constant, if value { "true" } else { "false" }, lines)
    }

    /// The value that a literal has as a condition.
    pub(super) fn truth(&self) -> Option<bool> {
        match (self.kind, self.text) {
            (Kind::Constant, "true") | (Kind::Number, "1") => Some(true),
            (Kind::Constant, "false") | (Kind::Number, "0") => Some(false),
            _ => None,
        }
    }

    /// Takes the node out, and leaves nothing in its place.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::nothing(self.lines))
    }

    pub(super) fn is(&self, kind: Kind, text: &str) -> bool {
        self.kind == kind && self.text == text
    }

    pub(super) fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::String | Kind::Constant) && self.children.is_empty()
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Field)
    }

    /// Gives `b` for the member `a.b`, and the node itself if it is no member.
    pub(super) fn field_or_self(&self) -> &Self {
        if self.kind == Kind::Member { &self.children[1] } else { self }
    }

    /// Whether `test` holds for it, or for any node in it.
    pub(super) fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.has(test))
    }

    /// The variable that an assignment gives a whole new value.
    pub(super) fn assigned(&self) -> Option<SymbolId> {
        self.children.first().filter(|target| self.kind == Kind::Assignment && target.is_name())?.symbol
    }

    /// Whether it may be copied.
    pub(super) fn is_small(&self) -> bool {
        let size = Cell::new(0);
        // The search stops at the first node past a limit, so a large tree is not counted to its end.
        !self.has(&|node| {
            size.set(size.get() + 1);
            size.get() > LARGEST_COPY || node.text.len() > LONGEST_COPY
        })
    }
}
