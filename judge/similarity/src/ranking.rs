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

#[derive(Default)]
pub(crate) struct Ranking {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) distribution: [usize; BINS],
    /// The notable pairs, whether they are among the best or not.
    links: Vec<(usize, usize)>,
}

impl Ranking {
    pub(crate) fn new(hand_ins: &[HandIn], index: &Index, top: Option<usize>) -> Self {
        let rows = (0..hand_ins.len()).into_par_iter().map(|later| Self::row(hand_ins, index, later));
        let mut ranking = rows.reduce(Self::default, |one, other| one.merge(other, top));
        ranking.pairs.par_sort_unstable_by(most_similar_first);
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
            row.pairs.push(Pair { a, b, similarity });
            row.distribution[((similarity * BINS as f64) as usize).min(BINS - 1)] += 1;
            if similarity >= NOTABLE {
                row.links.push((a, b));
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

    /// The sets of hand-ins that notable pairs connect, with the largest set first.
    pub(crate) fn clusters(&self, hand_ins: usize) -> Vec<Vec<usize>> {
        let mut cluster_of = Vec::from_iter(0..hand_ins);
        let mut clusters = Vec::from_iter((0..hand_ins).map(|hand_in| vec![hand_in]));
        for &(a, b) in &self.links {
            let kept = cluster_of[a].min(cluster_of[b]);
            let joined = cluster_of[a].max(cluster_of[b]);
            if kept != joined {
                let members = std::mem::take(&mut clusters[joined]);
                members.iter().for_each(|&member| cluster_of[member] = kept);
                clusters[kept].extend(members);
            }
        }
        clusters.retain(|cluster| cluster.len() > 1);
        clusters.iter_mut().for_each(|cluster| cluster.sort_unstable());
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
        clusters
    }
}

fn most_similar_first(one: &Pair, other: &Pair) -> Ordering {
    other.similarity.total_cmp(&one.similarity).then((one.a, one.b).cmp(&(other.a, other.b)))
}
