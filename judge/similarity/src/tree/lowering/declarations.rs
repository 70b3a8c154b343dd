//! Lowers what introduces names: classes, functions, parameters and variables.

use super::Lowering;
use super::forms::assignment;
use crate::language::Language;
use crate::tree::node::{Kind, Node};
use crate::tree::syntax::Syntax;

const LONGEST_TYPE: usize = 200;
const PRIMITIVE_TYPES: [&str; 3] = ["primitive_type", "sized_type_specifier", "placeholder_type_specifier"];

impl Lowering {
    pub(super) fn declaration<'s>(self, syntax: &Syntax<'s>) -> Option<Node<'s>> {
        let lines = syntax.lines;
        Some(match syntax.kind {
            "class_specifier"
            | "struct_specifier"
            | "union_specifier"
            | "enum_specifier"
            | "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "class_definition"
            | "struct_item"
            | "enum_item"
            | "trait_item" => match syntax.field(&["body"]) {
                Some(_) => Node::new(Kind::Class, name(syntax), lines, [self.body(syntax, &["body"])]),
                None => self.part(syntax, &["name"])?,
            },
            "function_definition"
            | "function_declaration"
            | "function_expression"
            | "function_item"
            | "method_declaration"
            | "method_definition"
            | "constructor_declaration"
            | "arrow_function"
            | "lambda_expression"
            | "lambda"
            | "closure_expression" => self.function(syntax),
            "field_declaration" if syntax.field(&["declarator"]).and_then(parameter_list).is_some() => {
                self.function(syntax)
            }
            "declaration"
            | "field_declaration"
            | "local_variable_declaration"
            | "lexical_declaration"
            | "variable_declaration"
            | "type_definition"
                if syntax.field(&["name"]).is_none() =>
            {
                self.variables(syntax)
            }
            "field_declaration" | "let_declaration" | "const_item" | "static_item" | "enumerator"
            | "enum_variant" | "alias_declaration" | "type_item" | "field_definition" | "assignment"
            | "named_expression" => {
                let pattern = syntax.field(&["name", "pattern", "property", "left"])?;
                let of_type = self.declared_type(syntax.field(&["type"]));
                self.variable(pattern, of_type.as_ref(), self.part(syntax, &["value", "right"]), syntax)
            }
            "enum_constant" => {
                let body = syntax.field(&["body"]).map(|_| self.body(syntax, &["body"]));
                let contents = self.part(syntax, &["arguments"]).into_iter().chain(body);
                let declaration = Node::leaf(Kind::Declaration, name(syntax), lines);
                Node::sequence(lines, [declaration].into_iter().chain(contents))
            }
            "preproc_def" | "preproc_function_def" => {
                let value = syntax.field(&["value"]).map(|value| value.text.trim());
                let number = value.filter(|value| value.parse::<f64>().is_ok());
                let number = number.map(|number| Node::leaf(Kind::Number, number, lines));
                self.variable(syntax.field(&["name"])?, None, number, syntax)
            }
            "field_initializer" if syntax.children.len() == 2 => {
                let target = Node::leaf(Kind::Field, syntax.children[0].text, lines);
                assignment(target, without_brackets(self.lower(&syntax.children[1])), lines)
            }
            "for_in_clause" | "let_condition" | "match_arm" => {
                let parameters = self.parameters(syntax.field(&["left", "pattern"])?, None);
                Node::list(
                    Kind::Other,
                    syntax.kind,
                    lines,
                    [parameters].into_iter().chain(self.named(syntax)),
                )
            }
            "parameter_declaration" | "catch_formal_parameter" | "as_pattern_target" => {
                self.parameters(syntax, None)
            }
            "global_statement" | "nonlocal_statement" => {
                Node::sequence(lines, syntax.named().map(|name| Node::leaf(Kind::Global, name.text, lines)))
            }
            _ => return None,
        })
    }

    fn function<'s>(self, syntax: &Syntax<'s>) -> Node<'s> {
        let lines = syntax.lines;
        let parameters = parameter_list(syntax).map(|list| self.parameters(list, None));
        // A constructor's initialisers are the first assignments of its body.
        let initialisers = syntax.named().filter(|child| child.kind == "field_initializer_list");
        let initialisers = initialisers.flat_map(|list| self.named(list));
        let body = Node::block(lines, initialisers.chain(self.part(syntax, &["body"])));
        Node::list(Kind::Function, name(syntax), lines, parameters.into_iter().chain([body]))
    }

    /// Gives a parameter for each name in a list or a pattern.
    pub(super) fn parameters<'s>(self, pattern: &Syntax<'s>, of_type: Option<&Syntax<'s>>) -> Node<'s> {
        let mut names = Vec::new();
        bound_names(pattern, of_type, &mut names);
        let parameter = |(name, of_type): Bound<'_, 's>| {
            Node::list(Kind::Parameter, name.text, name.lines, self.declared_type(of_type))
        };
        Node::sequence(pattern.lines, names.into_iter().map(parameter))
    }

    /// Lowers a declaration such as `int a = 1, *b;`, whose type may itself define a class.
    fn variables<'s>(self, syntax: &Syntax<'s>) -> Node<'s> {
        let mut stated = syntax.field(&["type"]);
        let class = stated.take_if(|stated| stated.field(&["body"]).is_some());
        let mut statements = Vec::from_iter(class.map(|class| self.lower(class)));
        let of_type = self.declared_type(stated);
        let is_primitive = stated.is_some_and(|stated| PRIMITIVE_TYPES.contains(&stated.kind));
        let mut children = syntax.named().peekable();
        while let Some(child) = children.next() {
            let is_declarator = child.field == "declarator" || child.kind == "variable_declarator";
            let default = children.next_if(|next| next.field == "default_value");
            let arguments = misread_arguments(child);
            let is_prototype =
                arguments.is_none() && parameter_list(child).is_some() && !name(child).is_empty();
            if is_declarator && !is_prototype {
                let mut value =
                    child.field(&["value"]).or(default).map(|value| self.lower(value)).or(arguments);
                if is_primitive && inner_declarator(child).is_some_and(|name| name.children.is_empty()) {
                    value = value.map(without_brackets);
                }
                statements.push(self.variable(child, of_type.as_ref(), value, child));
            }
        }
        Node::sequence(syntax.lines, statements)
    }

    /// Declares the names in `pattern`, and assigns any `value` to it. A lambda becomes a function of that name.
    fn variable<'s>(
        self,
        pattern: &Syntax<'s>,
        of_type: Option<&Node<'s>>,
        mut value: Option<Node<'s>>,
        whole: &Syntax<'s>,
    ) -> Node<'s> {
        let lines = whole.lines;
        let mut names = Vec::new();
        bound_names(pattern, None, &mut names);
        if let [(name, _)] = names[..]
            && let Some(lambda) = value.take_if(|value| value.kind == Kind::Function)
        {
            return Node { text: name.text, ..lambda };
        }
        let declare =
            |(name, _): &Bound<'_, 's>| Node::list(Kind::Declaration, name.text, lines, of_type.cloned());
        let names_alone = names.iter().map(|(name, _)| Node::leaf(Kind::Name, name.text, lines));
        let target = match &names[..] {
            // A target in Python can also be a member or an item, which binds no name.
            _ if whole.kind == "assignment" => self.lower(pattern),
            [(name, _)] => Node::leaf(Kind::Name, name.text, lines),
            _ => Node::list(Kind::Other, "pattern", lines, names_alone),
        };
        let assigned = value.map(|value| assignment(target, value, lines));
        Node::sequence(lines, names.iter().map(declare).chain(assigned))
    }

    /// Python's annotations are left out, since they have no effect. So is a type that is too large to give to each of
    /// several names, or that has code in it.
    fn declared_type<'s>(self, stated: Option<&Syntax<'s>>) -> Option<Node<'s>> {
        let stated =
            stated.filter(|stated| self.language != Language::Python && stated.text.len() <= LONGEST_TYPE);
        stated.filter(|stated| !stated.text.contains('{')).map(|stated| self.lower(stated))
    }
}

/// In C++, `int a(1)` and `int a{1}` are `int a = 1`.
fn without_brackets(mut value: Node) -> Node {
    let is_list = value.kind == Kind::Other && matches!(value.text, "argument_list" | "initializer_list");
    if is_list && value.children.len() == 1 { value.children.remove(0) } else { value }
}

/// The C++ grammar reads `vector<int> row(size);` as a function whose parameter has the type `size`.
fn misread_arguments<'s>(declarator: &Syntax<'s>) -> Option<Node<'s>> {
    let argument = |parameter: &Syntax<'s>| match &parameter.children[..] {
        [only] if only.kind == "type_identifier" => Some(Node::leaf(Kind::Name, only.text, only.lines)),
        _ => None,
    };
    let arguments: Vec<_> =
        declarator.field(&["parameters"])?.named().map(argument).collect::<Option<_>>()?;
    (!arguments.is_empty()).then(|| Node::new(Kind::Other, "argument_list", declarator.lines, arguments))
}

/// A name, and its type if that is stated.
type Bound<'a, 's> = (&'a Syntax<'s>, Option<&'a Syntax<'s>>);

/// Finds the names that a pattern, a declarator or a list of parameters introduces.
fn bound_names<'a, 's>(
    pattern: &'a Syntax<'s>,
    of_type: Option<&'a Syntax<'s>>,
    names: &mut Vec<Bound<'a, 's>>,
) {
    match pattern.kind {
        "identifier"
        | "field_identifier"
        | "property_identifier"
        | "shorthand_property_identifier_pattern"
        | "shorthand_field_identifier" => names.push((pattern, of_type)),
        "type_identifier" if matches!(pattern.field, "declarator" | "name") => names.push((pattern, of_type)),
        "attribute" | "subscript" | "scoped_identifier" | "modifiers" => {}
        _ => {
            let of_type = pattern.field(&["type"]).or(of_type);
            let not_bound = ["type", "value", "right", "size", "default_value", "parameters", "condition"];
            for child in pattern.named().filter(|child| !not_bound.contains(&child.field)) {
                bound_names(child, of_type, names);
            }
        }
    }
}

/// In C and C++, the parameters lie within the declarator.
fn parameter_list<'a, 's>(function: &'a Syntax<'s>) -> Option<&'a Syntax<'s>> {
    function.field(&["parameters", "parameter"]).or_else(|| parameter_list(inner_declarator(function)?))
}

/// The name of a class or a function, without the class that qualifies it. It is empty if there is none.
fn name<'s>(syntax: &Syntax<'s>) -> &'s str {
    match syntax.field(&["name"]).or(inner_declarator(syntax)) {
        Some(inner) => name(inner),
        None if syntax.kind.ends_with("identifier") => syntax.text,
        None => "",
    }
}

fn inner_declarator<'a, 's>(syntax: &'a Syntax<'s>) -> Option<&'a Syntax<'s>> {
    if syntax.kind == "reference_declarator" { syntax.named().next() } else { syntax.field(&["declarator"]) }
}
