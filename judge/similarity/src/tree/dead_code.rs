//! Removes statements that are never run, or whose results are never used.

use rustc_hash::FxHashMap;

use super::node::{Kind, Node, SymbolId};
use super::symbols::Role;
use super::usage::{self, Usage};

/// Each round removes the variables that only the dead code of the round before has read.
const ROUNDS: usize = 4;

pub(super) fn remove(files: &mut [Node], roles: &[Role]) {
    for _ in 0..ROUNDS {
        let mut round = Round { roles, usages: usage::count(files, roles.len()), has_removed: false };
        files.iter_mut().for_each(|file| round.prune(file));
        if !round.has_removed {
            break;
        }
    }
}

struct Round<'a> {
    roles: &'a [Role],
    usages: Vec<Usage>,
    has_removed: bool,
}

impl Round<'_> {
    fn prune(&mut self, node: &mut Node) {
        node.children.iter_mut().for_each(|child| self.prune(child));
        let before = node.children.len();
        match (node.kind, node.children.first().and_then(Node::truth)) {
            (Kind::If, Some(truth)) => {
                *node = Node::block(node.lines, [node.children[if truth { 1 } else { 2 }].take()])
            }
            (Kind::Loop, Some(false)) => *node = Node::nothing(node.lines),
            (Kind::Assignment, _) if assigns_to_itself(node) => *node = Node::nothing(node.lines),
            (Kind::Assignment, _) if self.is_unread(node) && matters_if_unread(&node.children[1]) => {
                *node = node.children[1].take()
            }
            (Kind::Block, _) => self.prune_statements(&mut node.children),
            _ => {}
        }
        self.has_removed |= node.children.len() < before;
    }

    fn prune_statements(&self, statements: &mut Vec<Node>) {
        let mut is_reached = true;
        statements.retain(|statement| {
            // A function or a label can be reached although a jump comes before it.
            is_reached |= statement.kind == Kind::Function || statement.is(Kind::Other, "labeled_statement");
            let is_kept = is_reached && !self.is_dead(statement);
            is_reached &= statement.kind != Kind::Jump;
            is_kept
        });
    }

    fn is_unread(&self, assignment: &Node) -> bool {
        assignment.assigned().is_some_and(|variable| self.usages[variable].reads == 0)
    }

    fn is_dead(&self, statement: &Node) -> bool {
        if statement.kind == Kind::Declaration {
            return statement.symbol.is_some_and(|variable| self.usages[variable].reads == 0);
        }
        let mut assigned = Vec::new();
        if !only_assigns(statement, &mut assigned) {
            return false;
        }
        let mut own_reads = FxHashMap::<SymbolId, usize>::default();
        usage::visit(statement, &mut |symbol, usage| *own_reads.entry(symbol).or_default() += usage.reads);
        // The caller may read a parameter that it has passed by reference.
        assigned.into_iter().all(|variable| {
            self.roles[variable] != Role::Parameter && own_reads[&variable] >= self.usages[variable].reads
        })
    }
}

/// Whether it is `x = x`, which is also what lowering makes of `x += 0`.
fn assigns_to_itself(assignment: &Node) -> bool {
    assignment.assigned().is_some_and(|variable| assignment.children[1].symbol == Some(variable))
}

/// Whether the statement does nothing but give values to variables, which are added to `assigned`.
fn only_assigns(statement: &Node, assigned: &mut Vec<SymbolId>) -> bool {
    let mut parts = statement.children.iter();
    match statement.kind {
        Kind::Assignment if matters_if_unread(&statement.children[1]) => false,
        Kind::Assignment => statement.assigned().map(|variable| assigned.push(variable)).is_some(),
        Kind::Block | Kind::Sequence => parts.all(|part| only_assigns(part, assigned)),
        Kind::If | Kind::Loop | Kind::ForEach => {
            parts.next().is_some_and(|head| !has_effect(head))
                && parts.all(|part| only_assigns(part, assigned))
        }
        Kind::Other if matches!(statement.text, "try_statement" | "catch_clause" | "except_clause") => {
            // The other parts say what is caught.
            let is_code = |part: &&Node| part.kind == Kind::Block || part.text.ends_with("_clause");
            parts.filter(is_code).all(|part| only_assigns(part, assigned))
        }
        Kind::Parameter => true,
        _ => false,
    }
}

/// Whether a value counts even if nothing reads it. That holds for a function, and for a call that involves anything of
/// the hand-in's own. A call like `Math.sqrt(4)` is only padding.
fn matters_if_unread(value: &Node) -> bool {
    let is_own = |node: &Node| node.symbol.is_some();
    value.has(&|node| node.kind == Kind::Function) || (value.kind == Kind::Call && value.has(&is_own))
}

fn has_effect(expression: &Node) -> bool {
    expression.has(&|node| matches!(node.kind, Kind::Call | Kind::Assignment) || usage::is_input(node))
}
