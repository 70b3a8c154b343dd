//! Removes the library calls that only wrap, unwrap or copy a value.

use super::node::{Kind, Node};

/// These functions have one argument.
const WRAPPERS: [&str; 8] = ["of", "ofNullable", "valueOf", "move", "static_cast", "Some", "Ok", "bool"];
/// These methods have no arguments.
const UNWRAPPERS: [&str; 6] = ["get", "intValue", "booleanValue", "unwrap", "clone", "into"];

/// The names must have been resolved, since a student's own function may have one of these names.
pub(super) fn remove(node: &mut Node) {
    node.children.iter_mut().for_each(remove);
    let is_among = |names: &[&str], name: &Node| name.symbol.is_none() && names.contains(&name.text);
    match (node.kind, &mut node.children[..]) {
        (Kind::Call, [function, argument]) if is_among(&WRAPPERS, function.field_or_self()) => {
            *node = argument.take()
        }
        (Kind::Call, [method])
            if method.kind == Kind::Member && is_among(&UNWRAPPERS, method.field_or_self()) =>
        {
            *node = method.children[0].take();
        }
        _ => {}
    }
}
