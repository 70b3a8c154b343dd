//! Puts the values of constants, of aliases, and of variables that are used once, in the places where they are used.

use super::node::{Kind, Node};
use super::symbols::Role;
use super::usage::{self, Usage};

pub(super) fn inline<'s>(files: &mut [Node<'s>], roles: &[Role]) {
    let usages = usage::count(files, roles.len());
    let mut inliner = Inliner { roles, usages, values: vec![None; roles.len()] };
    // A constant can be used before its definition, or in another file, so the first pass only collects those.
    files.iter_mut().for_each(|file| inliner.take_constants(file));
    files.iter_mut().for_each(|file| inliner.substitute(file));
}

struct Inliner<'a, 's> {
    roles: &'a [Role],
    usages: Vec<Usage>,
    /// The value of each variable whose assignment has been taken out.
    values: Vec<Option<Node<'s>>>,
}

impl<'s> Inliner<'_, 's> {
    fn take_constants(&mut self, node: &mut Node<'s>) {
        node.children.iter_mut().for_each(|child| self.take_constants(child));
        if node.kind == Kind::Block {
            node.children.retain_mut(|statement| !self.take(statement, false));
        }
    }

    fn substitute(&mut self, node: &mut Node<'s>) {
        let value = node.symbol.and_then(|symbol| self.values[symbol].as_ref());
        match value {
            Some(_) if node.kind == Kind::Declaration => *node = Node::nothing(node.lines),
            // A constant may come from another file, whose lines mean nothing here.
            Some(value) if node.is_name() && value.children.is_empty() => {
                *node = Node { lines: node.lines, ..value.clone() }
            }
            Some(value) if node.is_name() => *node = value.clone(),
            _ if node.kind == Kind::Block => node.children.retain_mut(|statement| {
                self.substitute(statement);
                !self.take(statement, true)
            }),
            _ => node.children.iter_mut().for_each(|child| self.substitute(child)),
        }
        // `limits.MOST` may have become `limits.10`.
        if node.kind == Kind::Member && node.children[1].is_literal() {
            *node = node.children[1].take();
        }
    }

    /// Takes the value out of a `statement` that is the only assignment to a constant, or `also_temporaries` to a
    /// variable that is read once. Tells whether it did.
    fn take(&mut self, statement: &mut Node<'s>, also_temporaries: bool) -> bool {
        let Some(variable) = statement.assigned() else { return false };
        let Usage { reads, writes } = self.usages[variable];
        let value = &mut statement.children[1];
        let role = self.roles[variable];
        let is_alias = role == Role::Local
            && value.is_name()
            && value.symbol.is_none_or(|other| self.usages[other].writes == 0);
        // An empty string is the start of one that is filled by methods.
        let is_constant = (value.is_literal() || is_alias) && !value.text.is_empty();
        let is_temporary = also_temporaries && role == Role::Local && reads == 1;
        let is_taken =
            writes == 1 && role != Role::Parameter && (is_constant || is_temporary) && value.is_small();
        if is_taken {
            self.values[variable] = Some(value.take());
        }
        is_taken
    }
}
