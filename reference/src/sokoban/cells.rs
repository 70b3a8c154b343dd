//! The cells of a feature space, each with its own queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Lower features are better, and lower entries come first.
pub(super) struct Cells<F, E> {
    queues: Vec<(F, BinaryHeap<Reverse<E>>)>,
    /// The queues' numbers, best first.
    order: Vec<u32>,
    turn: usize,
    pops: usize,
}

impl<F: Ord + Copy, E: Ord> Cells<F, E> {
    pub(super) fn new() -> Self {
        Self { queues: Vec::new(), order: Vec::new(), turn: 0, pops: 0 }
    }

    /// The number of the cell for `features`.
    pub(super) fn cell(&mut self, features: F) -> u32 {
        let found = self.order.binary_search_by_key(&features, |&cell| self.features(cell));
        let place = found.unwrap_or_else(|place| {
            self.order.insert(place, self.queues.len() as u32);
            self.queues.push((features, BinaryHeap::new()));
            place
        });
        self.order[place]
    }

    pub(super) fn features(&self, cell: u32) -> F {
        self.queues[cell as usize].0
    }

    pub(super) fn push(&mut self, cell: u32, entry: E) {
        self.queues[cell as usize].1.push(Reverse(entry));
    }

    /// Takes from the best cell and from each of the others, in turns.
    pub(super) fn pop(&mut self) -> Option<(u32, E)> {
        self.pops += 1;
        let is_best = self.pops.is_multiple_of(2);
        let first = if is_best { 0 } else { self.turn };
        let has_entries = |&place: &usize| !self.queues[self.order[place] as usize].1.is_empty();
        let place = (first..self.order.len()).chain(0..first).find(has_entries)?;
        if !is_best {
            self.turn = (place + 1) % self.order.len();
        }
        let cell = self.order[place];
        self.queues[cell as usize].1.pop().map(|Reverse(entry)| (cell, entry))
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.queues.iter().map(|(_, queue)| queue.len()).sum::<usize>() * size_of::<E>()
    }
}
