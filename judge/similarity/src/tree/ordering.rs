//! Gives branches and operands one order, and takes away nesting that means nothing.

use super::node::{Kind, Node};
use crate::hash::hash;

const COMMUTATIVE: [&str; 7] = ["==", "&&", "+", "*", "&", "|", "^"];

/// Orders a tree, and gives a hash of it that depends neither on its names nor on its order.
pub(super) fn order(node: &mut Node) -> u64 {
    merge_nested_ifs(node);
    move_last_jump_to_else(node);
    let hashes = Vec::from_iter(node.children.iter_mut().map(order));
    let name = if node.symbol.is_some() || node.is_name() { "" } else { node.text };
    let children = hashes.iter().fold(0, |sum: u64, child| sum.wrapping_add(*child));
    let is_flattened = matches!(node.kind, Kind::Block | Kind::Sequence);
    let whole = if is_flattened { children } else { hash((node.is_name(), name, children)) };
    match node.kind {
        Kind::Operator if COMMUTATIVE.contains(&node.text) && hashes.len() == 2 && hashes[0] > hashes[1] => {
            node.children.swap(0, 1);
        }
        Kind::If if node.children[1..].iter().all(returns_truth) => {
            *node = Node::new(Kind::Jump, "return", node.lines, [node.children[0].take()]);
        }
        Kind::If => order_branches(node, &hashes),
        Kind::Loop => move_exit_to_condition(node),
        Kind::Block => flatten(node),
        _ => {}
    }
    whole
}

/// One branch stays in the `if`, and the other one follows it. So a chain of `else if`, a `switch` and a row of early
/// returns all become a row of `if` statements.
fn order_branches(node: &mut Node, hashes: &[u64]) {
    let rank = |place: usize| {
        let statements = &node.children[place].children;
        let jumps = ends_with_jump(&node.children[place]);
        let is_chain = statements.first().is_some_and(|first| first.kind == Kind::If);
        (statements.is_empty(), is_chain, !jumps, statements.len(), hashes[place])
    };
    let following = node.children.remove(if rank(1) > rank(2) { 1 } else { 2 });
    *node = Node::sequence(node.lines, [node.take()].into_iter().chain(following.children));
}

/// `if (a) if (b) …` is `if (a && b) …`.
fn merge_nested_ifs(node: &mut Node) {
    while node.kind == Kind::If
        && let [condition, body, otherwise] = &mut node.children[..]
        && let Some(inner) = only_statement(body).filter(|inner| inner.kind == Kind::If)
        && otherwise.children.is_empty()
        && inner.children[2].children.is_empty()
    {
        *condition =
            Node::new(Kind::Operator, "&&", condition.lines, [condition.take(), inner.children[0].take()]);
        *body = inner.children[1].take();
    }
}

/// `if (a) return b; return c;` is `if (a) return b; else return c;`, whose branches can then be ordered.
fn move_last_jump_to_else(node: &mut Node) {
    if node.kind == Kind::Block
        && let [.., branching, last] = &mut node.children[..]
        && branching.kind == Kind::If
        && last.kind == Kind::Jump
        && branching.children[2].children.is_empty()
        && ends_with_jump(&branching.children[1])
    {
        branching.children[2].children.push(last.take());
    }
}

fn ends_with_jump(block: &Node) -> bool {
    let is_jump = |last: &Node| last.kind == Kind::Jump || (last.kind == Kind::Block && ends_with_jump(last));
    block.children.last().is_some_and(is_jump)
}

/// Whether the block is only `return true` or `return false`.
fn returns_truth(block: &Node) -> bool {
    let [only] = &block.children[..] else { return false };
    only.is(Kind::Jump, "return") && only.children.first().and_then(Node::truth).is_some()
}

fn only_statement<'a, 's>(block: &'a mut Node<'s>) -> Option<&'a mut Node<'s>> {
    let [only] = &mut block.children[..] else { return None };
    if only.kind == Kind::Block { only_statement(only) } else { Some(only) }
}

/// `while (true) { if (done) break; … }` is `while (!done) { … }`.
fn move_exit_to_condition(node: &mut Node) {
    let [condition, body] = &mut node.children[..] else { return };
    let is_exit = |statement: &Node| {
        statement.kind == Kind::If
            && matches!(&statement.children[1].children[..], [only] if only.is(Kind::Jump, "break"))
    };
    if condition.is(Kind::Constant, "true") && body.children.first().is_some_and(is_exit) {
        *condition = body.children.remove(0).children.remove(0);
    }
}

fn flatten(block: &mut Node) {
    for statement in std::mem::take(&mut block.children) {
        match statement.kind {
            Kind::Block | Kind::Sequence => block.children.extend(statement.children),
            _ => block.children.push(statement),
        }
    }
}
