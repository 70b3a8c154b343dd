//! How often a search has had a box, or the player, on each square, counted apart for each cell of its feature space.

use super::level::{Cell, Level, PerCell};

#[derive(Default)]
pub(super) struct Novelty {
    /// The counts for a box and for the player.
    counts: Vec<PerCell<[u32; 2]>>,
}

impl Novelty {
    /// Counts a position, and returns the logarithm of its lowest count: 0 if anything in it is new.
    pub(super) fn count(&mut self, level: &Level, cell: u32, boxes: &[Cell], reached: &[Cell]) -> u32 {
        if self.counts.len() <= cell as usize {
            self.counts.resize_with(cell as usize + 1, || level.table([0; 2]));
        }
        let counts = &mut self.counts[cell as usize];
        let mut lowest = u32::MAX;
        for (kind, squares) in [boxes, reached].into_iter().enumerate() {
            for &square in squares {
                counts[square][kind] += 1;
                lowest = lowest.min(counts[square][kind]);
            }
        }
        lowest.ilog2()
    }

    pub(super) fn bytes(&self) -> usize {
        self.counts.iter().map(|counts| size_of_val(&counts.0[..])).sum()
    }
}
