//! Counts how often each variable is read and written.

use super::node::{Kind, Node, SymbolId};

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) reads: usize,
    pub(super) writes: usize,
}

/// Gives the usage of each of the hand-in's `symbols`.
pub(super) fn count(files: &[Node], symbols: usize) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); symbols];
    for file in files {
        visit(file, &mut |symbol, usage| {
            usages[symbol].reads += usage.reads;
            usages[symbol].writes += usage.writes;
        });
    }
    usages
}

/// Calls `found` for each use of a symbol within `node`.
pub(super) fn visit(node: &Node, found: &mut impl FnMut(SymbolId, Usage)) {
    let write = Usage { reads: 0, writes: 1 };
    let mut children = &node.children[..];
    if let Some(variable) = node.assigned() {
        found(variable, write);
        children = &children[1..];
    } else if let Some(symbol) = node.symbol.filter(|_| node.is_name()) {
        found(symbol, Usage { reads: 1, writes: 0 });
    } else if is_input(node)
        && let Some(variable) = children.last().and_then(|operand| operand.symbol)
    {
        found(variable, write);
    }
    children.iter().for_each(|child| visit(child, found));
}

/// Whether it may be `cin >> x`, or the `&x` of `scanf`.
pub(super) fn is_input(node: &Node) -> bool {
    node.is(Kind::Operator, ">>") || (node.is(Kind::Operator, "&") && node.children.len() == 1)
}
