//! Lowers expressions.

use super::Lowering;
use super::forms::{compound_assignment, increment, negation, operation};
use crate::language::Language;
use crate::profile::Lines;
use crate::tree::node::{Kind, Node};
use crate::tree::syntax::Syntax;

impl Lowering {
    pub(super) fn expression<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let lines = syntax.lines;
        let leaf = |kind| Node::leaf(kind, syntax.text, lines);
        Some(match syntax.kind {
            "this" | "self" => Node::leaf(Kind::Other, "this", lines),
            "identifier" if syntax.text == "NULL" => Node::leaf(Kind::Constant, "null", lines),
            "identifier" | "shorthand_property_identifier" => leaf(Kind::Name),
            "type_identifier"
            | "field_identifier"
            | "property_identifier"
            | "private_property_identifier"
            | "statement_identifier"
            | "primitive_type"
            | "integral_type"
            | "floating_point_type" => leaf(Kind::Field),
            "number_literal"
            | "number"
            | "integer"
            | "float"
            | "integer_literal"
            | "float_literal"
            | "decimal_integer_literal"
            | "hex_integer_literal"
            | "decimal_floating_point_literal" => leaf(Kind::Number),
            "true" | "false" => Node::leaf(Kind::Constant, syntax.kind, lines),
            "boolean_literal" => leaf(Kind::Constant),
            "null" | "null_literal" | "none" | "nullptr" => Node::leaf(Kind::Constant, "null", lines),
            "string_literal" | "string" | "char_literal" | "character_literal" | "template_string"
            | "raw_string_literal" => self.string(syntax),

            "not_operator" => negation(self.named(syntax).next()?),
            "parenthesized_expression"
            | "condition_clause"
            | "reference_expression"
            | "subscript_argument_list"
            | "interpolation"
            | "template_substitution"
            | "type_descriptor" => {
                let mut parts = Node::sequence(lines, self.named(syntax));
                if parts.children.len() == 1 { parts.children.remove(0) } else { parts }
            }
            "cast_expression" | "type_cast_expression" => self.part(syntax, &["value"])?,
            "qualified_identifier"
            | "scoped_identifier"
            | "template_function"
            | "template_method"
            | "generic_function" => self.unqualified(syntax)?,
            "unary_expression" | "unary_operator" | "pointer_expression" | "range_expression" => {
                match syntax.operator() {
                    "!" | "not" => negation(self.named(syntax).next()?),
                    operator => Node::list(Kind::Operator, operator, lines, self.named(syntax)),
                }
            }
            "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => {
                self.binary(syntax)?
            }
            "conditional_expression" | "ternary_expression" => {
                let operands: [_; 3] = Vec::from_iter(syntax.named()).try_into().ok()?;
                let mut operands = operands.map(|operand| self.lower(operand));
                if self.language == Language::Python {
                    operands.swap(0, 1);
                }
                Node::new(Kind::Operator, "?", lines, operands)
            }
            "update_expression" => increment(syntax.operator().get(..1)?, self.named(syntax).next()?, lines),
            "assignment_expression"
            | "augmented_assignment"
            | "augmented_assignment_expression"
            | "compound_assignment_expr" => {
                let [target, operator, value] = &syntax.children[..] else { return None };
                compound_assignment(
                    operator.kind.strip_suffix('=')?,
                    self.lower(target),
                    self.lower(value),
                    lines,
                )
            }

            "field_expression" | "field_access" | "member_expression" | "attribute" => {
                let [object, field] = Vec::from_iter(syntax.named()).try_into().ok()?;
                self.member(Some(object), field)
            }
            "call_expression" | "call" => {
                let arguments = syntax.field(&["arguments"])?;
                self.call(self.part(syntax, &["function"])?, arguments, lines)
            }
            "method_invocation" => {
                let arguments = syntax.field(&["arguments"])?;
                self.call(self.member(syntax.field(&["object"]), syntax.field(&["name"])?), arguments, lines)
            }
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => {
                // The clauses declare the names that the first part uses, so they come before it.
                let parts = syntax.named().skip(1).chain(syntax.named().take(1));
                Node::list(Kind::Other, "comprehension", lines, parts.map(|part| self.lower(part)))
            }
            _ => return None,
        })
    }

    /// Python's `a < b < c` is `a < b and b < c`.
    fn binary<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let apply = |left, operator: &Syntax, right| {
            operation(operator.kind, self.lower(left), self.lower(right), syntax.lines)
        };
        match &syntax.children[..] {
            [left, operator, right] => Some(apply(left, operator, right)),
            [left, first, middle, second, right] if middle.children.is_empty() => {
                Some(operation("&&", apply(left, first, middle), apply(middle, second, right), syntax.lines))
            }
            _ => None,
        }
    }

    /// The expressions within a string become its children.
    fn string<'s>(self, syntax: &Syntax<'s>) -> Node<'s> {
        let lines = syntax.lines;
        let inner =
            syntax.named().filter(|child| matches!(child.kind, "interpolation" | "template_substitution"));
        let mut children = Vec::from_iter(inner.map(|child| self.lower(child)));
        if self.language == Language::Rust {
            let names = syntax.text.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
            children.extend(
                names.filter(|name| !name.is_empty()).map(|name| Node::leaf(Kind::Name, name, lines)),
            );
        }
        // The text of such a string has names in it, so only its start is kept.
        let text =
            if children.is_empty() { syntax.text } else { syntax.text.split('{').next().unwrap_or("") };
        let without_prefix = text.trim_start_matches(char::is_alphanumeric);
        Node::new(Kind::String, without_prefix.trim_matches(['"', '\'', '`']), lines, children)
    }

    /// `std::max<int>` is `max`, and `Student::name` is the field `name`.
    fn unqualified<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let name = self.part(syntax, &["name", "function"])?;
        Some(if syntax.field(&["scope", "path"]).is_some() { as_field(name) } else { name })
    }

    /// `this.x` is the field `x`.
    fn member<'s>(self, object: Option<&Syntax<'s>>, field: &Syntax<'s>) -> Node<'s> {
        let field = as_field(self.lower(field));
        match object.map(|object| self.lower(object)).filter(|object| !object.is(Kind::Other, "this")) {
            Some(object) => Node::new(Kind::Member, "", object.lines, [object, field]),
            None => field,
        }
    }

    fn call<'s>(self, function: Node<'s>, arguments: &Syntax<'s>, lines: Lines) -> Node<'s> {
        let arguments = match arguments.kind {
            "argument_list" | "arguments" => Node::sequence(lines, self.named(arguments)),
            _ => self.lower(arguments),
        };
        Node::list(Kind::Call, "", lines, [function, arguments])
    }
}

/// A name after a dot or a `::` is never that of a local variable.
fn as_field(node: Node) -> Node {
    if node.kind == Kind::Name { Node { kind: Kind::Field, ..node } } else { node }
}
