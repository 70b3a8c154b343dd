//! Keeps the different pictures of the lowest costs, each with the best position that was seen for it.

use rustc_hash::FxHashMap;

use crate::sliding_tree::grid::Picture;
use crate::sliding_tree::plan::Position;

pub(super) struct Pool {
    wanted: usize,
    pictures: FxHashMap<Picture, (i32, Position)>,
    /// A picture must cost less than this to get in, since the pool has enough that cost no more.
    bar: i32,
}

impl Pool {
    pub(super) fn new(wanted: usize) -> Self {
        Self { wanted, pictures: FxHashMap::default(), bar: i32::MAX }
    }

    pub(super) fn offer(&mut self, picture: &Picture, position: &Position, cost: i32) {
        if cost >= self.bar || self.pictures.get(picture).is_some_and(|&(known, _)| known <= cost) {
            return;
        }
        self.pictures.insert(*picture, (cost, *position));
        if self.pictures.len() == 2 * self.wanted {
            let best = self.ranking();
            self.bar = best[self.wanted - 1].0;
            best[self.wanted..].iter().for_each(|(_, picture)| _ = self.pictures.remove(picture));
        }
    }

    pub(super) fn into_best(self) -> impl Iterator<Item = (Picture, Position)> {
        let best = self.ranking().into_iter().take(self.wanted);
        best.map(move |(_, picture)| (picture, self.pictures[&picture].1))
    }

    /// The order is total, so it does not depend on the map's.
    fn ranking(&self) -> Vec<(i32, Picture)> {
        let mut ranking: Vec<_> =
            self.pictures.iter().map(|(&picture, &(cost, _))| (cost, picture)).collect();
        ranking.sort_unstable();
        ranking
    }
}
