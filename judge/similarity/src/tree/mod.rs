//! Profiles the sources that have a grammar.
//!
//! They are parsed and lowered to one kind of tree. The passes in [`Program::add_to`] then give the same tree to
//! programs that differ only by the usual disguises.

mod dead_code;
mod features;
mod inlining;
mod lowering;
mod node;
mod ordering;
mod symbols;
mod syntax;
mod usage;
mod wrappers;

use std::time::Duration;

use self::features::Collector;
use self::lowering::Lowering;
use self::node::Node;
use self::symbols::Resolver;
use self::syntax::Syntax;
use crate::language::Language;
use crate::left_out::Cause;
use crate::parser;
use crate::profile::{Origin, Profile};

/// The parser has this much CPU time for each byte, which is about ten times what it needs.
const TIME_FOR_BYTE: Duration = Duration::from_micros(3);
/// All files of a hand-in together have this much more.
const SPARE_TIME: Duration = Duration::from_secs(2);

/// The parsed files of one hand-in.
pub(crate) struct Program<'s> {
    trees: Vec<Node<'s>>,
    /// For each tree, where it is from and its language.
    origins: Vec<(Origin, Language)>,
    /// The CPU time that is left for parsing.
    time: Duration,
}

impl<'s> Program<'s> {
    pub(crate) fn new() -> Self {
        Self { trees: Vec::new(), origins: Vec::new(), time: SPARE_TIME }
    }

    pub(crate) fn parse(&mut self, origin: Origin, language: Language, text: &'s str) -> Result<(), Cause> {
        self.time += TIME_FOR_BYTE * text.len() as u32;
        let syntax = Syntax::new(&parser::parse(language, text, &mut self.time)?, text)?;
        self.trees.push(Node::block(syntax.lines, [Lowering { language }.lower(&syntax)]));
        self.origins.push((origin, language));
        Ok(())
    }

    pub(crate) fn add_to(self, profile: &mut Profile) {
        let Self { mut trees, origins, .. } = self;
        let mut resolver = Resolver::default();
        trees.iter().for_each(|tree| resolver.declare_globals(tree, false));
        for (tree, (_, language)) in trees.iter_mut().zip(&origins) {
            resolver.has_block_scopes = *language != Language::Python;
            resolver.resolve(tree);
            wrappers::remove(tree);
        }
        let roles = resolver.roles;
        dead_code::remove(&mut trees, &roles);
        inlining::inline(&mut trees, &roles);
        let mut collector = Collector::new(profile, roles.len());
        for (tree, (origin, _)) in trees.iter_mut().zip(origins) {
            ordering::order(tree);
            collector.add_file(origin, tree);
        }
    }
}
