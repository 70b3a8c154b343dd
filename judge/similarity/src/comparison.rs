//! Compares a class, and answers questions about its pairs.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::analyse;
use crate::hand_in::{File, HandIn, WrongOutput};
use crate::index::Index;
use crate::left_out::LeftOut;
use crate::profile::Statement;
use crate::ranking::{BINS, Pair, Ranking};
use crate::regions::{self, Match};
use crate::starter::Starter;

/// The caller must refuse a larger class, with its archives.
pub const MOST_HAND_INS: usize = 10_000;
/// The passes over a tree recurse. This is enough for the deepest tree, also in a build without optimisation.
const STACK_BYTES: usize = 64 << 20;
/// A statement is common if more than three hand-ins have it, and more than one in this many.
const COMMON_STATEMENT: usize = 4;

/// The result of comparing a class.
pub struct Comparison {
    /// They lack the files that were left out.
    pub hand_ins: Vec<HandIn>,
    /// The most similar pair comes first.
    pub pairs: Vec<Pair>,
    /// How many of all the pairs have a similarity from 0, from 0.05, and so on.
    pub distribution: [usize; BINS],
    /// The sets of hand-ins that notable pairs connect, in the order of their most similar pairs.
    pub clusters: Vec<Vec<usize>>,
    /// The files that were not compared.
    pub left_out: Vec<LeftOut>,
    statements: Vec<Vec<Statement>>,
    base: Vec<Statement>,
    /// How many hand-ins have a statement of each shape.
    shape_counts: FxHashMap<u64, usize>,
    /// How many hand-ins have each wrong output.
    output_counts: FxHashMap<u64, usize>,
}

/// A wrong output that both hand-ins of a pair have.
#[derive(Debug)]
pub struct SharedOutput<'c> {
    /// The first hand-in's output. The other's differs at most in white space.
    pub output: &'c WrongOutput,
    /// How many hand-ins have it, with these two.
    pub hand_ins: usize,
}

impl Comparison {
    /// Code from the `base` counts for nothing. Only the `top` pairs are kept, or all of them without that limit.
    pub fn new(hand_ins: Vec<HandIn>, base: Vec<File>, top: Option<usize>) -> Self {
        assert!(hand_ins.len() <= MOST_HAND_INS);
        let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        threads.expect("threads can be started").install(|| Self::compute(hand_ins, base, top))
    }

    fn compute(mut hand_ins: Vec<HandIn>, mut base: Vec<File>, top: Option<usize>) -> Self {
        let (in_base, mut left_out) = analyse(&mut base, None, &Starter::default());
        let starter = Starter::new(&base);
        let each = hand_ins.par_iter_mut().enumerate();
        let analysed: Vec<_> =
            each.map(|(index, hand_in)| analyse(&mut hand_in.files, Some(index), &starter)).collect();

        let mut features = Vec::new();
        let mut statements = Vec::new();
        for (profile, files) in analysed {
            features.push(profile.features);
            statements.push(profile.statements);
            left_out.extend(files);
        }
        let ranking = Ranking::new(&hand_ins, &Index::new(features, in_base.features), top);
        Self {
            clusters: ranking.clusters(hand_ins.len()),
            pairs: ranking.pairs,
            distribution: ranking.distribution,
            shape_counts: count_holders(
                statements.iter().map(|own| own.iter().map(|statement| statement.shape)),
            ),
            output_counts: count_holders(
                hand_ins.iter().map(|own| own.wrong_outputs.iter().map(|output| output.key)),
            ),
            hand_ins,
            left_out,
            statements,
            base: in_base.statements,
        }
    }

    /// The regions that match, in the order of the first hand-in. Starter code is in none of them.
    pub fn matches(&self, pair: &Pair) -> Vec<Match> {
        let most_for_rare = (self.hand_ins.len() / COMMON_STATEMENT).max(3);
        let is_common = |statement: &Statement| self.shape_counts[&statement.shape] > most_for_rare;
        regions::matches(&self.statements[pair.a], &self.statements[pair.b], &self.base, is_common)
    }

    /// The wrong outputs that both have and that few others have, with the rarest first. Few is the square root of
    /// the number of hand-ins.
    pub fn shared_wrong_outputs(&self, pair: &Pair) -> Vec<SharedOutput<'_>> {
        let most_for_rare = self.hand_ins.len().isqrt().max(2);
        let others =
            FxHashSet::from_iter(self.hand_ins[pair.b].wrong_outputs.iter().map(|output| output.key));
        let in_both =
            self.hand_ins[pair.a].wrong_outputs.iter().filter(|output| others.contains(&output.key));
        let counted =
            in_both.map(|output| SharedOutput { output, hand_ins: self.output_counts[&output.key] });
        let mut rare = Vec::from_iter(counted.filter(|shared| shared.hand_ins <= most_for_rare));
        rare.sort_by_key(|shared| shared.hand_ins);
        rare
    }
}

/// Counts, for each key, the hand-ins that have it at least once.
fn count_holders(hand_ins: impl Iterator<Item = impl Iterator<Item = u64>>) -> FxHashMap<u64, usize> {
    let mut counts = FxHashMap::default();
    for key in hand_ins.flat_map(FxHashSet::from_iter) {
        *counts.entry(key).or_default() += 1;
    }
    counts
}
