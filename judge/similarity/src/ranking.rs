//! Scores every pair, and keeps the most similar ones, their distribution and the clusters.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::hand_in::HandIn;
use crate::index::Index;

/// Pairs with at least this similarity are worth a look, and make up the clusters.
pub const NOTABLE: f64 = 0.5;
pub(crate) const BINS: usize = 20;

/// Two hand-ins, by their indices.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    /// It is never from an archive.
    pub a: usize,
    /// The other one.
    pub b: usize,
    /// It is from 0 to 1.
    pub similarity: f64,
}

impl Pair {
    /// The similarity as people read it. It is rounded down, so that 100% is a full match and 50% is notable.
    pub fn percentage(&self) -> String {
        format!("{}%", (self.similarity * 100.0).floor())
    }
}

#[derive(Default)]
pub(crate) struct Ranking {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) distribution: [usize; BINS],
    /// The notable pairs, whether they are among the best or not.
    links: Vec<Pair>,
}

impl Ranking {
    pub(crate) fn new(hand_ins: &[HandIn], index: &Index, top: Option<usize>) -> Self {
        let rows = (0..hand_ins.len()).into_par_iter().map(|later| Self::row(hand_ins, index, later));
        let mut ranking = rows.reduce(Self::default, |one, other| one.merge(other, top));
        ranking.pairs.par_sort_unstable_by(most_similar_first);
        ranking.links.par_sort_unstable_by(most_similar_first);
        ranking
    }

    /// Ranks the pairs of one hand-in with those before it.
    fn row(hand_ins: &[HandIn], index: &Index, later: usize) -> Self {
        let mut row = Self::default();
        for (earlier, similarity) in index.similarities(later).enumerate() {
            if !hand_ins[earlier].is_paired_with(&hand_ins[later]) {
                continue;
            }
            let (a, b) = if hand_ins[earlier].is_archived { (later, earlier) } else { (earlier, later) };
            let pair = Pair { a, b, similarity };
            row.pairs.push(pair);
            row.distribution[((similarity * BINS as f64) as usize).min(BINS - 1)] += 1;
            if similarity >= NOTABLE {
                row.links.push(pair);
            }
        }
        row
    }

    fn merge(mut self, other: Self, top: Option<usize>) -> Self {
        self.pairs.extend(other.pairs);
        if let Some(top) = top.filter(|&top| top < self.pairs.len()) {
            self.pairs.select_nth_unstable_by(top, most_similar_first);
            self.pairs.truncate(top);
        }
        self.distribution.iter_mut().zip(other.distribution).for_each(|(count, more)| *count += more);
        self.links.extend(other.links);
        self
    }

    /// The sets of hand-ins that notable pairs connect, in the order of their most similar pairs.
    pub(crate) fn clusters(&self, hand_ins: usize) -> Vec<Vec<usize>> {
        let mut cluster_of = Vec::from_iter(0..hand_ins);
        let mut clusters = Vec::from_iter((0..hand_ins).map(|hand_in| vec![hand_in]));
        for &Pair { a, b, .. } in &self.links {
            let kept = cluster_of[a].min(cluster_of[b]);
            let joined = cluster_of[a].max(cluster_of[b]);
            if kept != joined {
                let members = std::mem::take(&mut clusters[joined]);
                members.iter().for_each(|&member| cluster_of[member] = kept);
                clusters[kept].extend(members);
            }
        }
        let taken = self.links.iter().map(|link| std::mem::take(&mut clusters[cluster_of[link.a]]));
        let mut ordered = Vec::from_iter(taken.filter(|cluster| !cluster.is_empty()));
        ordered.iter_mut().for_each(|cluster| cluster.sort_unstable());
        ordered
    }
}

fn most_similar_first(one: &Pair, other: &Pair) -> Ordering {
    other.similarity.total_cmp(&one.similarity).then((one.a, one.b).cmp(&(other.a, other.b)))
}
