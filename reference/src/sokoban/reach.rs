//! Where a box could go if it were alone, apart from some boxes that never move.

use std::collections::VecDeque;

use super::barriers::Barriers;
use super::level::{Cell, Level, PerCell, Ring, SIDES, Way, bit, directions, places};

/// A set of a level's targets. Past 64 of them, several share a bit, which can only hide a deadlock.
pub(super) type Targets = u64;

pub(super) struct Reach {
    /// The targets that a box on each cell can reach.
    pub(super) targets: PerCell<Targets>,
    /// The sides of it where the player may be, if it is to reach any.
    pub(super) live: PerCell<Ring>,
    pub(super) work: usize,
}

impl Reach {
    /// Afterwards, `barriers` holds the `fixed` boxes and no others.
    pub(super) fn new(level: &Level, way: Way, barriers: &mut Barriers, fixed: &[Cell]) -> Self {
        let ends = level.targets(way).iter().enumerate().map(|(number, &cell)| (number, cell, SIDES));
        Self::towards(level, way, barriers, fixed, ends)
    }

    /// This is like [`Self::new`], but `ends` gives the targets, each with its number and the sides where the player
    /// may end. Each target's bit spreads from its cell by undoing moves.
    pub(super) fn towards(
        level: &Level,
        way: Way,
        barriers: &mut Barriers,
        fixed: &[Cell],
        ends: impl Iterator<Item = (usize, Cell, Ring)>,
    ) -> Self {
        barriers.arrange(fixed);
        let mut targets = level.table(0);
        let mut live = level.table(0);
        let mut by_side: PerCell<[Targets; 4]> = level.table([0; 4]);
        let mut pending = VecDeque::new();
        for (number, cell, sides) in ends {
            targets[cell] = 1 << (number % 64);
            live[cell] = sides;
            directions(sides).for_each(|side| by_side[cell][side] = targets[cell]);
            if !fixed.contains(&cell) {
                pending.push_back(cell);
            }
        }
        let mut is_pending = level.table(false);
        let mut work = level.cell_count();
        while let Some(cell) = pending.pop_front() {
            is_pending[cell] = false;
            work += 4;
            for side in directions(live[cell] & !barriers.taken[cell]) {
                let Some(before) = barriers.shift(way.reverse(), cell, side) else { continue };
                let found = by_side[cell][side];
                if found & !by_side[before][side] != 0 {
                    let sides = barriers.cut(before, bit(side)).sides;
                    directions(sides).for_each(|side| by_side[before][side] |= found);
                    targets[before] |= found;
                    live[before] |= sides;
                    if !std::mem::replace(&mut is_pending[before], true) {
                        pending.push_back(before);
                    }
                }
            }
        }
        Self { targets, live, work }
    }
}

/// Finds out whether every box can have a target of its own, by augmenting paths.
#[derive(Default)]
pub(super) struct Matching {
    /// The choices of the box that holds each target.
    holders: Vec<Targets>,
    /// These three have 64 targets to a word.
    offered: Vec<u64>,
    vacant: Vec<u64>,
    untried: Vec<u64>,
}

impl Matching {
    /// `is_offered` tells for each of the level's targets whether it may be used.
    pub(super) fn offer(&mut self, is_offered: impl ExactSizeIterator<Item = bool>) {
        self.holders.resize(is_offered.len(), 0);
        self.offered.clear();
        self.offered.resize(is_offered.len().div_ceil(64), 0);
        for (index, is_offered) in is_offered.enumerate() {
            self.offered[index / 64] |= u64::from(is_offered) << (index % 64);
        }
        self.vacant.clone_from(&self.offered);
        self.untried.clone_from(&self.offered);
    }

    /// Takes back the offer of one target, before any box is added.
    pub(super) fn withdraw(&mut self, index: usize) {
        for set in [&mut self.offered, &mut self.vacant, &mut self.untried] {
            set[index / 64] &= !(1 << (index % 64));
        }
    }

    /// Finds a target for one more box, if need be by giving others another. Returns whether there is one.
    pub(super) fn add(&mut self, choices: Targets) -> bool {
        let is_placed = self.place(choices);
        if is_placed {
            self.untried.iter_mut().zip(&self.offered).for_each(|(untried, offered)| *untried = *offered);
        }
        is_placed
    }

    /// The targets that are vacant or can be made so. One more box finds a place if it can reach any of them.
    pub(super) fn spare(&self) -> Targets {
        let mut spare = self.vacant.iter().fold(0, |all, word| all | word);
        loop {
            let before = spare;
            for (word, (offered, vacant)) in self.offered.iter().zip(&self.vacant).enumerate() {
                for place in places(offered & !vacant & !spare) {
                    spare |= u64::from(self.holders[64 * word + place] & spare != 0) << place;
                }
            }
            if spare == before {
                return spare;
            }
        }
    }

    fn place(&mut self, choices: Targets) -> bool {
        if let Some(word) = self.vacant.iter().position(|vacant| vacant & choices != 0) {
            let place = (self.vacant[word] & choices).trailing_zeros() as usize;
            self.vacant[word] ^= 1 << place;
            self.holders[64 * word + place] = choices;
            return true;
        }
        for word in 0..self.untried.len() {
            let tried = self.untried[word] & choices;
            self.untried[word] ^= tried;
            if let Some(place) = places(tried).find(|place| self.place(self.holders[64 * word + place])) {
                self.holders[64 * word + place] = choices;
                return true;
            }
        }
        false
    }
}
