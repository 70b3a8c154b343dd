//! Finds what each name refers to, so that the names which a student can change need not be compared.

use rustc_hash::FxHashMap;

use super::node::{Kind, Node, SymbolId};

/// What a symbol is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Class,
    Function,
    /// A variable outside any function, which a function uses. Fields of one name count as one, whatever their class.
    Global,
    /// A variable that is used only within one function, or only outside functions.
    Local,
    Parameter,
}

#[derive(Default)]
pub(super) struct Resolver<'s> {
    /// The role of each symbol.
    pub(super) roles: Vec<Role>,
    /// The classes and the functions. Their names are apart from those of variables, as in `size` and `size()`.
    callables: FxHashMap<&'s str, SymbolId>,
    globals: FxHashMap<&'s str, SymbolId>,
    /// The scopes within functions, with the innermost last.
    scopes: Vec<FxHashMap<&'s str, SymbolId>>,
    /// It is false for Python, where a variable lives in its whole function.
    pub(super) has_block_scopes: bool,
}

impl<'s> Resolver<'s> {
    /// Learns the names that can be used before they are declared, or from other files.
    pub(super) fn declare_globals(&mut self, node: &Node<'s>, is_in_function: bool) {
        match node.kind {
            Kind::Class | Kind::Function if !node.text.is_empty() => {
                let role = if node.kind == Kind::Class { Role::Class } else { Role::Function };
                let id = *self.callables.entry(node.text).or_insert_with(|| add(&mut self.roles, role));
                // A constructor may have come first.
                if role == Role::Class {
                    self.roles[id] = role;
                }
            }
            Kind::Declaration if !is_in_function => self.declare_global(node.text),
            // Python and JavaScript declare a field by assigning to it.
            Kind::Assignment => {
                let field = node.children[0].field_or_self();
                if field.kind == Kind::Field {
                    self.declare_global(field.text);
                }
            }
            _ => {}
        }
        let is_in_function = node.kind == Kind::Function || (is_in_function && node.kind != Kind::Class);
        node.children.iter().for_each(|child| self.declare_globals(child, is_in_function));
    }

    fn declare_global(&mut self, name: &'s str) {
        self.globals.entry(name).or_insert_with(|| add(&mut self.roles, Role::Local));
    }

    /// Gives each name its symbol. The declarations of local variables are removed, since they can stand anywhere.
    pub(super) fn resolve(&mut self, node: &mut Node<'s>) {
        match node.kind {
            Kind::Name => node.symbol = self.local(node.text).or_else(|| self.global(node.text)),
            Kind::Field => node.symbol = self.global(node.text),
            Kind::Class | Kind::Function => node.symbol = self.callables.get(node.text).copied(),
            Kind::Global => {
                let symbol = self.local(node.text).or_else(|| self.global(node.text));
                if let Some((scope, symbol)) = self.scopes.last_mut().zip(symbol) {
                    scope.insert(node.text, symbol);
                }
                *node = Node::nothing(node.lines);
            }
            _ => {}
        }
        self.resolve_children(node);
        match node.kind {
            Kind::Declaration | Kind::Parameter => self.declare(node),
            Kind::Call => self.resolve_callee(&mut node.children),
            Kind::Member if self.is_namespace(&node.children[0]) => *node = node.children[1].take(),
            _ => {}
        }
    }

    fn resolve_children(&mut self, node: &mut Node<'s>) {
        let outer_scopes = (node.kind == Kind::Class).then(|| std::mem::take(&mut self.scopes));
        let is_inner_block = matches!(node.kind, Kind::Block | Kind::ForEach) && !self.scopes.is_empty();
        let opens_scope = node.kind == Kind::Function || (is_inner_block && self.has_block_scopes);
        if opens_scope {
            self.scopes.push(FxHashMap::default());
        }
        node.children.iter_mut().for_each(|child| self.resolve(child));
        if opens_scope {
            self.scopes.pop();
        }
        if let Some(scopes) = outer_scopes {
            self.scopes = scopes;
        }
    }

    fn declare(&mut self, node: &mut Node<'s>) {
        let is_parameter = node.kind == Kind::Parameter;
        let role = if is_parameter { Role::Parameter } else { Role::Local };
        let scope = self.scopes.last_mut().unwrap_or(&mut self.globals);
        let id = *scope.entry(node.text).or_insert_with(|| add(&mut self.roles, role));
        node.symbol = Some(id);
        // Python declares by assigning, so its declarations say nothing more.
        if !is_parameter && (!self.scopes.is_empty() || !self.has_block_scopes) {
            *node = Node::nothing(node.lines);
        }
    }

    /// A field that is called is a method, even if some variable has the same name.
    fn resolve_callee(&self, call: &mut [Node<'s>]) {
        let Some(mut callee) = call.first_mut() else { return };
        if callee.kind == Kind::Member {
            callee = &mut callee.children[1];
        }
        if callee.kind == Kind::Field {
            callee.symbol = self.callables.get(callee.text).copied();
        }
    }

    fn local(&self, name: &str) -> Option<SymbolId> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)).copied()
    }

    /// Looks a name up outside all functions, and notes if it is used within one.
    fn global(&mut self, name: &str) -> Option<SymbolId> {
        let Some(&variable) = self.globals.get(name) else { return self.callables.get(name).copied() };
        if !self.scopes.is_empty() && self.roles[variable] == Role::Local {
            self.roles[variable] = Role::Global;
        }
        Some(variable)
    }

    /// `Limits.MOST` is the field `MOST`, and `math.sqrt` is `sqrt`. So it does not matter which class a constant is
    /// moved to, or how a library is imported.
    fn is_namespace(&self, object: &Node) -> bool {
        object.is_name() && object.symbol.is_none_or(|symbol| self.roles[symbol] == Role::Class)
    }
}

fn add(roles: &mut Vec<Role>, role: Role) -> SymbolId {
    roles.push(role);
    roles.len() - 1
}
