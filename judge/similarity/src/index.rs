//! Weighs each feature by how rare it is in the class, and scores pairs of hand-ins by the features that they share.

use rustc_hash::FxHashMap;

use crate::hash::hash;
use crate::profile::Features;

/// The weight of a feature that at most two hand-ins have. Weights are whole numbers, so that sums do not depend on
/// their order.
const FULL_WEIGHT: f64 = 1024.0;
/// A hand-in with less weight than this many rare features, which is about five unusual lines, says little either way.
/// Its similarities are scaled down.
const ENOUGH_FEATURES: f64 = 40.0;
/// Above 1, this lowers the weight of what a fair part of the class has, such as one of a few natural solutions.
const RARITY_EXPONENT: f64 = 1.5;
/// What two hand-ins share is measured against a geometric mean of their weights, in which the smaller has this share.
/// So padding a copy hides little.
const SHARE_OF_SMALLER: f64 = 0.9;
/// Equal names can close this share of the gap between the similarity of the structure and 1.
const SHARE_OF_NAMING: f64 = 0.5;

/// The features of one sort that the hand-ins have.
struct Table {
    /// For each hand-in, its features that have a weight and that another hand-in has too.
    shared: Vec<Vec<u32>>,
    /// For each hand-in, the weight of all its features.
    totals: Vec<f64>,
    weights: Vec<u32>,
    /// The hand-ins that have the feature `f` are `holders[starts[f]..starts[f + 1]]`, in order.
    starts: Vec<usize>,
    holders: Vec<u16>,
}

pub(crate) struct Index {
    structure: Table,
    naming: Table,
}

impl Index {
    /// The features of the `base` have no weight. The hand-ins must be few enough to be numbered in 16 bits.
    pub(crate) fn new(hand_ins: Vec<Features>, base: Features) -> Self {
        let (structure, naming) = hand_ins.into_iter().map(|one| (one.structure, one.naming)).unzip();
        let (structure, naming) =
            rayon::join(|| Table::new(structure, base.structure), || Table::new(naming, base.naming));
        Self { structure, naming }
    }

    /// The similarities of a hand-in to each one before it, from 0 to 1.
    pub(crate) fn similarities(&self, hand_in: usize) -> impl Iterator<Item = f64> {
        let shares = self.structure.shares(hand_in).zip(self.naming.shares(hand_in));
        let totals = &self.structure.totals;
        shares.zip(totals).map(move |((structure, naming), other_total)| {
            let evidence = totals[hand_in].min(*other_total) / (ENOUGH_FEATURES * FULL_WEIGHT);
            (structure + (1.0 - structure) * SHARE_OF_NAMING * naming) * evidence.min(1.0).sqrt()
        })
    }
}

impl Table {
    fn new(hand_ins: Vec<Vec<u64>>, base: Vec<u64>) -> Self {
        let class = hand_ins.iter().filter(|features| !features.is_empty()).count();
        let mut numbering = Numbering::default();
        let in_base = numbering.add(base).len();
        let mut shared = Vec::from_iter(hand_ins.into_iter().map(|features| numbering.add(features)));
        let Numbering { counts, repeats, numbers } = numbering;
        drop(numbers);

        let mut weights =
            Vec::from_iter(counts.iter().zip(repeats).map(|(&count, repeat)| weight(count, class, repeat)));
        weights[..in_base].fill(0);
        let total = |features: &Vec<u32>| {
            features.iter().map(|&feature| u64::from(weights[feature as usize])).sum::<u64>() as f64
        };
        let totals = shared.iter().map(total).collect();

        let is_shared = |feature: usize| weights[feature] > 0 && counts[feature] > 1;
        let mut starts = vec![0];
        for (feature, &count) in counts.iter().enumerate() {
            starts.push(starts[feature] + if is_shared(feature) { count as usize } else { 0 });
        }
        let mut holders = vec![0; starts[counts.len()]];
        let mut free = starts.clone();
        for (features, hand_in) in shared.iter_mut().zip(0..) {
            features.retain(|&feature| is_shared(feature as usize));
            for &feature in features.iter() {
                holders[free[feature as usize]] = hand_in;
                free[feature as usize] += 1;
            }
        }
        Self { shared, totals, weights, starts, holders }
    }

    /// For each hand-in before this one, the share of their weight that the two have in common.
    fn shares(&self, hand_in: usize) -> impl Iterator<Item = f64> {
        let mut common = vec![0_u64; hand_in];
        for feature in self.shared[hand_in].iter().map(|&feature| feature as usize) {
            let weight = u64::from(self.weights[feature]);
            let holders = self.holders[self.starts[feature]..].iter().map(|&holder| usize::from(holder));
            holders.take_while(|&holder| holder < hand_in).for_each(|holder| common[holder] += weight);
        }
        let own = self.totals[hand_in];
        common.into_iter().zip(&self.totals).map(move |(common, &other)| {
            let smaller = own.min(other);
            let mean = smaller * (own.max(other) / smaller).powf(1.0 - SHARE_OF_SMALLER);
            if common == 0 { 0.0 } else { common as f64 / mean }
        })
    }
}

/// Numbers the distinct features. The second time that a hand-in has a feature counts as another feature, and so on.
#[derive(Default)]
struct Numbering {
    numbers: FxHashMap<u64, u32>,
    /// For each feature, how many hand-ins have it.
    counts: Vec<u32>,
    /// For each feature, which time it is that a hand-in has it, from 1.
    repeats: Vec<u32>,
}

impl Numbering {
    fn add(&mut self, mut features: Vec<u64>) -> Vec<u32> {
        features.sort_unstable();
        let mut numbers = Vec::with_capacity(features.len());
        for (feature, repeat) in features.chunk_by(u64::eq).flat_map(|equal| equal.iter().zip(1..)) {
            let number = *self.numbers.entry(hash((feature, repeat))).or_insert_with(|| {
                self.counts.push(0);
                self.repeats.push(repeat);
                self.counts.len() as u32 - 1
            });
            self.counts[number as usize] += 1;
            numbers.push(number);
        }
        numbers
    }
}

/// A feature that `count` hand-ins of the `class` have weighs by its inverse document frequency. One of them is not
/// counted, since a copy makes nothing more usual. What a hand-in repeats weighs less each time.
fn weight(count: u32, class: usize, repeat: u32) -> u32 {
    let class = class as f64 + 1.0;
    let rarity = (class / f64::from(count.max(2) - 1)).ln() / class.ln();
    (FULL_WEIGHT * rarity.powf(RARITY_EXPONENT) / f64::from(repeat).sqrt()) as u32
}
