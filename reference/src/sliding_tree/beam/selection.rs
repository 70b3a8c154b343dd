//! Picks the beam's next positions from the candidates, in a few passes and without sorting.
//!
//! The cheapest candidates alone would soon all have the empty square in one place, and stall together. So
//! candidates are grouped by that place and by parity, and a group whose best cost is high gets a discount.

use super::node::Node;
use crate::sliding_tree::grid::ByCell;

/// A group's discount is this share of the gap between its best cost and the best of all.
const DISCOUNT_PERCENT: i32 = 35;
/// Costs are counted into this many ranks, from the lowest up.
const RANKS: usize = 512;
const COST_OF_A_RANK: i32 = 4;

#[derive(Default)]
pub(super) struct Selection {
    ranks: Vec<u16>,
    /// An open hash table of the chosen nodes: each one's index plus one.
    seen: Vec<u32>,
    /// How many of the candidates that were taken last time were repeats. As many are expected again.
    repeats: usize,
}

impl Selection {
    /// Fills `chosen` with about `width` different candidates, and returns the index of the cheapest.
    pub(super) fn choose(
        &mut self,
        candidates: &[Node],
        width: usize,
        odd_cost: i32,
        chosen: &mut Vec<Node>,
    ) -> usize {
        let cost = |node: &Node| node.cost + if node.is_odd() { odd_cost } else { 0 };
        let wanted = width + self.repeats.min(width);
        let counts = self.rank(candidates, cost);
        let mut last_rank = 0;
        let mut room = wanted as u32;
        while last_rank < RANKS - 1 && counts[last_rank] < room {
            room -= counts[last_rank];
            last_rank += 1;
        }

        chosen.clear();
        self.repeats = 0;
        self.seen.clear();
        self.seen.resize((2 * wanted).next_power_of_two(), 0);
        for (index, candidate) in candidates.iter().enumerate() {
            let rank = usize::from(self.ranks[index]);
            if rank < last_rank || (rank == last_rank && room > 0) {
                room -= u32::from(rank == last_rank);
                self.take(*candidate, chosen);
            }
        }
        let cheapest = (0..chosen.len()).min_by_key(|&index| cost(&chosen[index]));
        cheapest.expect("the empty square can always move on")
    }

    /// Gives each candidate its rank, and returns how many there are of each.
    fn rank(&mut self, candidates: &[Node], cost: impl Fn(&Node) -> i32) -> [u32; RANKS] {
        let mut leaders = ByCell::filled([i32::MAX; 2]);
        let mut lowest = i32::MAX;
        for node in candidates {
            let leader = &mut leaders[node.step.empty][usize::from(node.is_odd())];
            *leader = cost(node).min(*leader);
            lowest = cost(node).min(lowest);
        }
        let mut counts = [0; RANKS];
        self.ranks.clear();
        self.ranks.extend(candidates.iter().map(|node| {
            let lag = leaders[node.step.empty][usize::from(node.is_odd())] - lowest;
            let above = cost(node) - lowest - lag * DISCOUNT_PERCENT / 100;
            let rank = ((above / COST_OF_A_RANK) as usize).min(RANKS - 1);
            counts[rank] += 1;
            rank as u16
        }));
        counts
    }

    /// Of two candidates with one hash, the cheaper stays.
    fn take(&mut self, candidate: Node, chosen: &mut Vec<Node>) {
        let mask = self.seen.len() - 1;
        let mut slot = candidate.hash as usize & mask;
        while let Some(index) = (self.seen[slot] as usize).checked_sub(1) {
            if chosen[index].hash == candidate.hash {
                self.repeats += 1;
                if candidate.cost < chosen[index].cost {
                    chosen[index] = candidate;
                }
                return;
            }
            slot = (slot + 1) & mask;
        }
        chosen.push(candidate);
        self.seen[slot] = chosen.len() as u32;
    }
}
