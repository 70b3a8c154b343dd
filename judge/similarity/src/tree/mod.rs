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

use self::features::Collector;
use self::lowering::Lowering;
use self::node::Node;
use self::symbols::Resolver;
use self::syntax::Syntax;
use crate::language::Language;
use crate::left_out::Cause;
use crate::profile::Profile;

/// The parsed files of one hand-in.
#[derive(Default)]
pub(crate) struct Program<'s> {
    trees: Vec<Node<'s>>,
    /// For each tree, the index of its file and its language.
    origins: Vec<(u32, Language)>,
}

/// Whether unused code is removed and variables are inlined.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Simplified,
    Whole,
}

impl<'s> Program<'s> {
    /// Tells whether the file has been added, which it is not if the parser gives up.
    pub(crate) fn parse(&mut self, file: u32, language: Language, text: &'s str) -> Result<bool, Cause> {
        let Some(syntax) = Syntax::parse(language, text)? else { return Ok(false) };
        self.trees.push(Node::block(syntax.lines, [Lowering { language }.lower(&syntax)]));
        self.origins.push((file, language));
        Ok(true)
    }

    pub(crate) fn add_to(self, profile: &mut Profile, form: Form) {
        let Self { mut trees, origins } = self;
        let mut resolver = Resolver::default();
        trees.iter().for_each(|tree| resolver.declare_globals(tree, false));
        for (tree, (_, language)) in trees.iter_mut().zip(&origins) {
            resolver.has_block_scopes = *language != Language::Python;
            resolver.resolve(tree);
        }
        let roles = resolver.roles;
        if form == Form::Simplified {
            dead_code::remove(&mut trees, &roles);
            inlining::inline(&mut trees, &roles);
        }
        let mut collector = Collector::new(profile, roles.len());
        for (tree, (file, _)) in trees.iter_mut().zip(origins) {
            ordering::order(tree);
            collector.add_file(file, tree);
        }
    }
}
