//! Builds operations and assignments in the one form that all their spellings get.
//!
//! A condition and its negation get the same form. That one rule covers swapped branches, De Morgan's laws and a
//! test that is turned into an early exit.

use crate::profile::Lines;
use crate::tree::node::{Kind, Node};

/// `!true` is `false`. Any other operand stays as it is, since a condition counts as the same as its negation.
pub(super) fn negation(operand: Node) -> Node {
    match operand.truth() {
        Some(truth) => Node::boolean(!truth, operand.lines),
        None => operand,
    }
}

/// The value of a comparison of two numbers, such as the `1 > 2` that guards inserted code.
fn constant_comparison(operator: &str, left: &Node, right: &Node) -> Option<bool> {
    let number = |node: &Node| node.text.parse::<f64>().ok().filter(|_| node.kind == Kind::Number);
    let order = number(left)?.partial_cmp(&number(right)?)?;
    Some(match operator {
        "==" | "===" => order.is_eq(),
        "!=" | "!==" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        _ => return None,
    })
}

/// Gives comparisons and logical operators one spelling each, and drops operations that change nothing.
pub(super) fn operation<'s>(
    operator: &'s str,
    left: Node<'s>,
    mut right: Node<'s>,
    lines: Lines,
) -> Node<'s> {
    if let Some(value) = constant_comparison(operator, &left, &right) {
        return Node::boolean(value, lines);
    }
    let is_boolean = |node: &Node| node.kind == Kind::Constant && node.text != "null";
    let is_minus_one = |node: &Node| {
        node.is(Kind::Operator, "-") && matches!(&node.children[..], [_, one] if one.is(Kind::Number, "1"))
    };
    let (operator, operands) = match operator {
        "==" | "!=" | "===" | "!==" | "is" | "is not" if is_boolean(&right) => return left,
        "==" | "!=" | "===" | "!==" | "is" | "is not" => ("==", [left, right]),
        "+" | "-" if right.is(Kind::Number, "0") => return left,
        "*" | "/" if right.is(Kind::Number, "1") => return left,
        "<=" | ">" if is_minus_one(&right) => ("<", [left, right.children.remove(0)]),
        "<" | ">=" => ("<", [left, right]),
        ">" | "<=" => ("<", [right, left]),
        "&&" | "||" | "and" | "or" => ("&&", [left, right]),
        "not in" => ("in", [left, right]),
        _ => (operator, [left, right]),
    };
    Node::new(Kind::Operator, operator, lines, operands)
}

pub(super) fn assignment<'s>(target: Node<'s>, value: Node<'s>, lines: Lines) -> Node<'s> {
    if target.is_name() {
        expand_conditional(value, |value| Node::new(Kind::Assignment, "", lines, [target.clone(), value]))
    } else {
        Node::new(Kind::Assignment, "", lines, [target, value])
    }
}

/// The `operator` is `+` for `+=`, and empty for `=`.
pub(super) fn compound_assignment<'s>(
    operator: &'s str,
    target: Node<'s>,
    value: Node<'s>,
    lines: Lines,
) -> Node<'s> {
    if operator.is_empty() || !target.is_small() {
        return assignment(target, value, lines);
    }
    assignment(target.clone(), operation(operator, target, value, lines), lines)
}

pub(super) fn increment<'s>(operator: &'s str, target: Node<'s>, lines: Lines) -> Node<'s> {
    compound_assignment(operator, target, Node::leaf(Kind::Number, "1", lines), lines)
}

/// Gives `statement(value)`. If the value is `a ? b : c`, it gives `if (a) statement(b) else statement(c)` instead.
pub(super) fn expand_conditional<'s>(value: Node<'s>, statement: impl Fn(Node<'s>) -> Node<'s>) -> Node<'s> {
    if !value.is(Kind::Operator, "?") {
        return statement(value);
    }
    let lines = value.lines;
    let mut operands = value.children.into_iter();
    let condition = operands.next();
    let branches = operands.map(|value| Node::block(lines, [statement(value)]));
    Node::new(Kind::If, "", lines, Vec::from_iter(condition.into_iter().chain(branches)))
}
