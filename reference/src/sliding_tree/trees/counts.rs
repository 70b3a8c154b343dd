//! Counts a tree's tiles against the board's. Only a tree with the same number of each kind can be built.

use crate::sliding_tree::grid::{Grid, KINDS, Kind, Picture};

#[derive(Clone, Copy)]
pub(super) struct Counts {
    /// For each kind, the tree's tiles less the board's.
    surplus: [i8; KINDS],
}

impl Counts {
    pub(super) fn new(grid: &Grid, board: &Picture, tree: &Picture) -> Self {
        let mut counts = Self { surplus: [0; KINDS] };
        grid.cells.iter().for_each(|&cell| counts.change(board[cell], tree[cell]));
        counts
    }

    fn surplus(&self, kind: Kind) -> i32 {
        i32::from(self.surplus[usize::from(kind) % KINDS])
    }

    pub(super) fn is_exact(&self) -> bool {
        self.surplus == [0; KINDS]
    }

    /// The tiles too many and too few, of all kinds.
    pub(super) fn errors(&self) -> i32 {
        self.surplus.iter().map(|surplus| i32::from(surplus.unsigned_abs())).sum()
    }

    pub(super) fn worst(&self) -> usize {
        self.surplus.iter().fold(0, |worst, surplus| worst.max(surplus.unsigned_abs())).into()
    }

    /// One cell of the tree changes its kind.
    pub(super) fn change(&mut self, old: Kind, new: Kind) {
        self.surplus[usize::from(old) % KINDS] -= 1;
        self.surplus[usize::from(new) % KINDS] += 1;
    }

    /// The faults that two such changes would add. A kind's first error is one fault, its second two more, and so on.
    pub(super) fn faults_of(&self, [(old_a, new_a), (old_b, new_b)]: [(Kind, Kind); 2]) -> i32 {
        let one_more = |surplus: i32| surplus + i32::from(surplus >= 0);
        let after_a = |kind: Kind| self.surplus(kind) + i32::from(kind == new_a) - i32::from(kind == old_a);
        one_more(self.surplus(new_a)) - one_more(self.surplus(old_a) - 1) + one_more(after_a(new_b))
            - one_more(after_a(old_b) - 1)
    }
}

/// Whether the board's lines could pair up as the edges of a spanning tree.
pub(super) fn lines_pair_up(grid: &Grid, board: &Picture) -> bool {
    let [left, up, right, down] =
        [1, 2, 4, 8].map(|line| grid.cells.iter().filter(|&&cell| board[cell] & line != 0).count());
    left == right && up == down && left + up == grid.cells.len() - 2
}
