//! Collects the features and the statements of a normalised tree.

use super::node::{Kind, Node, SymbolId};
use crate::hash::hash;
use crate::profile::{Origin, Profile};

/// Hashes of a node. None of them covers the blocks within it.
#[derive(Clone, Copy, Default)]
struct Hashes {
    /// The node alone.
    label: u64,
    /// The node with the labels of its children.
    shallow: u64,
    /// The whole node, without the student's own names.
    shape: u64,
    /// The whole node, without any names or the values of literals.
    outline: u64,
    /// The whole node with all its names.
    named: u64,
}

/// What a statement holds.
#[derive(Default)]
struct Contents<'n, 's> {
    size: u32,
    blocks: Vec<&'n Node<'s>>,
    symbols: Vec<SymbolId>,
}

/// The last statement that has used a symbol.
#[derive(Clone, Copy)]
struct LastUse {
    /// The number of the function, class or file that it is in.
    body: usize,
    shape: u64,
}

pub(super) struct Collector<'p> {
    profile: &'p mut Profile,
    origin: Origin,
    last_uses: Vec<Option<LastUse>>,
    /// How many functions, classes and files have been entered. It gives each a number.
    bodies: usize,
}

impl<'p> Collector<'p> {
    pub(super) fn new(profile: &'p mut Profile, symbols: usize) -> Self {
        Self { profile, origin: Origin::default(), last_uses: vec![None; symbols], bodies: 0 }
    }

    pub(super) fn add_file(&mut self, origin: Origin, tree: &Node) {
        self.origin = origin;
        self.bodies += 1;
        self.add_block(tree, Hashes::default(), self.bodies);
    }

    /// No feature links a function or a class to what stands beside it, so their order does not matter.
    fn add_block(&mut self, block: &Node, parent: Hashes, body: usize) {
        let mut previous: Option<Hashes> = None;
        for statement in &block.children {
            let mut contents = Contents::default();
            let own = self.add_node(statement, &mut contents);
            let lines =
                if contents.blocks.is_empty() { statement.lines } else { statement.lines.only_first() };
            self.profile.statements.push(self.origin.statement(own.shape, contents.size, lines));

            let is_definition = matches!(statement.kind, Kind::Function | Kind::Class);
            self.bodies += usize::from(is_definition);
            let body = if is_definition { self.bodies } else { body };
            let before = if is_definition { None } else { previous.replace(own) };
            if !self.origin.is_starter(lines) {
                self.add_neighbours(own, parent, before);
                self.add_data_flow(&contents.symbols, LastUse { body, shape: own.shape });
            }
            contents.blocks.into_iter().for_each(|block| self.add_block(block, own, body));
        }
    }

    fn add_neighbours(&mut self, own: Hashes, parent: Hashes, before: Option<Hashes>) {
        let features = &mut self.profile.features;
        features.add("outline in its parent", (parent.outline, own.outline));
        features.add("shape in its parent", (parent.shape, own.shape));
        features.add_named((parent.named, own.named));
        if let Some(before) = before {
            features.add("outlines in a row", (before.outline, own.outline));
            features.add("shapes in a row", (before.shape, own.shape));
        }
    }

    /// Links a statement to the one before it that uses the same symbol, whatever has been put between the two.
    fn add_data_flow(&mut self, symbols: &[SymbolId], this: LastUse) {
        for &symbol in symbols {
            if let Some(last) = self.last_uses[symbol].replace(this).filter(|last| last.body == this.body) {
                self.profile.features.add("uses in a row", (last.shape, this.shape));
            }
        }
    }

    fn add_node<'n, 's>(&mut self, node: &'n Node<'s>, contents: &mut Contents<'n, 's>) -> Hashes {
        let mut own = labels(node);
        contents.size += 1;
        if node.kind == Kind::Block {
            contents.blocks.push(node);
            return own;
        }
        contents.symbols.extend(node.symbol);
        let mut two_levels = own.label;
        for child in &node.children {
            let child = self.add_node(child, contents);
            two_levels = hash((two_levels, child.shallow));
            own.shallow = hash((own.shallow, child.label));
            own.shape = hash((own.shape, child.shape));
            own.outline = hash((own.outline, child.outline));
            own.named = hash((own.named, child.named));
        }
        if self.origin.is_starter(node.lines) {
            return own;
        }
        let features = &mut self.profile.features;
        if !node.children.is_empty() {
            features.add("one level", own.shallow);
        }
        if two_levels != own.shallow {
            features.add("two levels", two_levels);
        }
        if matches!(node.kind, Kind::Number | Kind::String) {
            features.add_literal(node.text);
        }
        own
    }
}

/// The hashes that a node would have without children.
fn labels(node: &Node) -> Hashes {
    let kind = if node.is_name() { Kind::Name } else { node.kind };
    let with_text = hash((kind, node.text));
    let without_text = hash(kind);
    let label = if node.symbol.is_some() { without_text } else { with_text };
    let is_fixed = matches!(kind, Kind::Jump | Kind::Operator | Kind::Constant | Kind::Other);
    let outline = if is_fixed { with_text } else { without_text };
    Hashes { label, shallow: label, shape: label, outline, named: with_text }
}
