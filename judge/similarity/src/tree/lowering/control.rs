//! Lowers blocks, branches, loops and jumps. All loops become one kind, and `switch` becomes `if`.

use super::Lowering;
use super::forms::{assignment, expand_conditional, increment, operation};
use crate::profile::Lines;
use crate::tree::node::{Kind, Node};
use crate::tree::syntax::Syntax;

impl Lowering {
    pub(super) fn control<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let lines = syntax.lines;
        Some(match syntax.kind {
            "compound_statement" | "block" | "statement_block" | "constructor_body" => {
                Node::block(lines, self.named(syntax))
            }
            "translation_unit"
            | "program"
            | "module"
            | "source_file"
            | "ERROR"
            | "expression_statement"
            | "class_body"
            | "field_declaration_list"
            | "declaration_list"
            | "else_clause"
            | "comma_expression"
            | "sequence_expression"
            | "export_statement" => Node::sequence(lines, self.named(syntax)),
            "namespace_definition" | "mod_item" | "impl_item" => self.part(syntax, &["body"])?,
            "preproc_if" if syntax.field(&["condition"])?.text == "0" => self.body(syntax, &["alternative"]),
            "preproc_if" | "preproc_ifdef" | "preproc_else" | "preproc_elif" => {
                // As a block, it keeps a `return` in it from ending the code that follows.
                let contents = syntax.named().filter(|child| child.field.is_empty());
                let block = Node::block(lines, contents.map(|child| self.lower(child)));
                Node::sequence(lines, [block].into_iter().chain(self.part(syntax, &["alternative"])))
            }
            "template_declaration" => self.named(syntax).last()?,
            "if_statement" | "if_expression" => self.branches(syntax)?,
            "switch_statement" | "switch_expression" => self.switch(syntax)?,
            "while_statement" | "while_expression" | "do_statement" | "loop_expression" => {
                let body = self.body(syntax, &["body"]);
                match self.part(syntax, &["condition"]) {
                    Some(condition) if syntax.kind == "do_statement" && condition.truth() == Some(false) => {
                        body
                    }
                    condition => repetition(condition, body, lines),
                }
            }
            "for_statement" if syntax.field(&["right"]).is_none() => self.three_part_loop(syntax),
            "for_statement"
            | "for_in_statement"
            | "for_range_loop"
            | "enhanced_for_statement"
            | "for_expression" => self.for_each(syntax)?,
            "return_statement" | "return_expression" => match self.named(syntax).next() {
                Some(value) => {
                    expand_conditional(value, |value| Node::new(Kind::Jump, "return", lines, [value]))
                }
                None => Node::leaf(Kind::Jump, "return", lines),
            },
            "throw_statement" | "raise_statement" => {
                Node::list(Kind::Jump, "throw", lines, self.named(syntax))
            }
            "break_statement" | "break_expression" => Node::leaf(Kind::Jump, "break", lines),
            "continue_statement" | "continue_expression" => Node::leaf(Kind::Jump, "continue", lines),
            _ => return None,
        })
    }

    /// Lowers an `if` with its `else`. Each `elif` of Python becomes an `if` after it,
    /// as `ordering` does for `else if`.
    fn branches<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let (further, last): (Vec<_>, Vec<_>) =
            syntax.fields(&["alternative"]).partition(|clause| clause.kind == "elif_clause");
        let mut chain = Vec::new();
        for clause in [syntax].into_iter().chain(further) {
            let condition = self.part(clause, &["condition"]).unwrap_or(Node::nothing(clause.lines));
            chain.push(branch(condition, self.body(clause, &["consequence"]), clause.lines));
        }
        chain.last_mut()?.children[2] =
            Node::block(syntax.lines, last.into_iter().map(|last| self.lower(last)));
        Some(Node::sequence(syntax.lines, chain))
    }

    fn switch<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let cases = syntax.field(&["body"])?;
        let mut subject = self.part(syntax, &["condition", "value"])?;
        let mut statements = Vec::new();
        if !subject.is_small() {
            statements.push(subject.take());
        }
        // A case without statements shares those of the next one.
        let mut tests = Vec::new();
        for case in cases.named() {
            let lines = case.lines;
            let mut body = Vec::new();
            for child in case.named() {
                let test = |value| operation("==", subject.clone(), value, lines);
                match (child.kind, child.field) {
                    ("switch_label", _) => tests.extend(self.named(child).map(test)),
                    (_, "value") => tests.push(test(self.lower(child))),
                    _ => body.push(self.lower(child)),
                }
            }
            if body.is_empty() {
                continue;
            }
            let mut body = Node::block(lines, body);
            remove_last_break(&mut body);
            match (tests.len(), statements.last_mut()) {
                (0, Some(Node { kind: Kind::If, children, .. })) => children[2] = body,
                (0, _) => statements.push(body),
                (1, _) => statements.push(branch(tests.remove(0), body, lines)),
                _ => {
                    // The tree writes `||` as `&&`.
                    let any_test = Node::list(Kind::Operator, "&&", lines, tests.drain(..));
                    statements.push(branch(any_test, body, lines));
                }
            }
        }
        Some(Node::block(syntax.lines, statements))
    }

    fn three_part_loop<'s>(self, syntax: &Syntax<'s>) -> Node<'s> {
        let lines = syntax.lines;
        let start = syntax.fields(&["init", "initializer"]).map(|child| self.lower(child));
        let steps = syntax.fields(&["update", "increment"]).map(|child| self.lower(child));
        let body = Node::block(lines, [self.body(syntax, &["body"])].into_iter().chain(steps));
        Node::block(lines, start.chain([repetition(self.part(syntax, &["condition"]), body, lines)]))
    }

    fn for_each<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let lines = syntax.lines;
        let header = lines.only_first();
        let pattern = syntax.field(&["left", "declarator", "name", "pattern"])?;
        let collection = self.part(syntax, &["right", "value"])?;
        let body = self.body(syntax, &["body"]);
        let Some((start, end)) = bounds(&collection).filter(|_| pattern.kind == "identifier") else {
            let parameters = self.parameters(pattern, syntax.field(&["type"]));
            return Some(Node::new(Kind::ForEach, "", lines, [collection, parameters, body]));
        };
        let counter = || Node::leaf(Kind::Name, pattern.text, header);
        let body = Node::block(lines, [body, increment("+", counter(), header)]);
        let declaration = Node::leaf(Kind::Declaration, pattern.text, header);
        let repeated = repetition(Some(operation("<", counter(), end, header)), body, lines);
        Some(Node::block(lines, [declaration, assignment(counter(), start, header), repeated]))
    }
}

fn branch<'s>(condition: Node<'s>, body: Node<'s>, lines: Lines) -> Node<'s> {
    Node::new(Kind::If, "", lines, [condition, body, Node::block(lines, [])])
}

fn repetition<'s>(condition: Option<Node<'s>>, body: Node<'s>, lines: Lines) -> Node<'s> {
    let condition =
        condition.filter(|condition| condition.kind != Kind::Sequence && condition.truth() != Some(true));
    Node::new(Kind::Loop, "", lines, [condition.unwrap_or(Node::boolean(true, lines)), body])
}

/// The start and the end of Python's `range` or of Rust's `..`.
fn bounds<'s>(range: &Node<'s>) -> Option<(Node<'s>, Node<'s>)> {
    let operands = match range.children.split_first()? {
        (function, arguments) if range.kind == Kind::Call && function.is(Kind::Name, "range") => arguments,
        _ if range.is(Kind::Operator, "..") => &range.children,
        _ => return None,
    };
    match operands {
        [end] => Some((Node::leaf(Kind::Number, "0", range.lines), end.clone())),
        [start, end] => Some((start.clone(), end.clone())),
        _ => None,
    }
}

fn remove_last_break(block: &mut Node) {
    match block.children.last_mut() {
        Some(last) if last.kind == Kind::Block => remove_last_break(last),
        Some(last) if last.is(Kind::Jump, "break") => drop(block.children.pop()),
        _ => {}
    }
}
