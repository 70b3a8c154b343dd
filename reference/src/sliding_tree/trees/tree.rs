//! A spanning tree of every cell but one, the hole, and the exchanges of edges that keep it one.

use crate::sliding_tree::grid::{ByCell, Cell, Direction, Grid, Kind, LEFT, Picture, UP};

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) from: Cell,
    pub(super) to: Cell,
    /// The line that it draws on each of the two.
    lines: [Kind; 2],
}

impl Edge {
    pub(super) fn new(from: Cell, direction: Direction) -> Self {
        Self { from, to: from.next(direction), lines: [1 << direction, 1 << (direction ^ 2)] }
    }

    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, lines: [self.lines[1], self.lines[0]] }
    }

    /// Each end, with its line.
    pub(super) fn ends(self) -> [(Cell, Kind); 2] {
        [(self.from, self.lines[0]), (self.to, self.lines[1])]
    }

    fn toggle(self, picture: &mut Picture) {
        self.ends().into_iter().for_each(|(cell, line)| picture[cell] ^= line);
    }
}

pub(super) struct Tree {
    pub(super) picture: Picture,
    hole: Cell,
    /// For each cell, its edge towards the root. The root's leads to a wall.
    upward: ByCell<Edge>,
}

impl Tree {
    /// The tree whose spine is the first column and whose teeth are the rows.
    pub(super) fn comb(grid: &Grid) -> Self {
        let hole = Cell::at(grid.size - 1, grid.size - 1);
        let mut tree = Self { picture: Picture::filled(0), hole, upward: ByCell::filled(Edge::default()) };
        for &cell in grid.cells[1..].iter().filter(|&&cell| cell != hole) {
            tree.upward[cell] = Edge::new(cell, if cell.column() == 0 { UP } else { LEFT });
            tree.upward[cell].toggle(&mut tree.picture);
        }
        tree
    }

    pub(super) fn has(&self, edge: Edge) -> bool {
        self.picture[edge.from] & edge.lines[0] != 0
    }

    /// Visits the edges that `added` could replace, which are those of the cycle that it closes. An edge at the
    /// hole closes none, but fills the hole; then a leaf is cut off, and is the next hole.
    #[inline(always)]
    pub(super) fn for_each_cut(&mut self, grid: &Grid, added: Edge, mut visit: impl FnMut(Edge)) {
        let added = self.oriented(added);
        self.make_root(added.to);
        if added.from == self.hole {
            let is_leaf = |&&cell: &&Cell| self.picture[cell].is_power_of_two() && cell != added.to;
            grid.cells.iter().filter(is_leaf).for_each(|&leaf| visit(self.upward[leaf]));
        } else {
            let mut edge = self.upward[added.from];
            while edge.to != Cell::WALL {
                visit(edge);
                edge = self.upward[edge.to];
            }
        }
    }

    /// `cut` is one of the edges that were just visited for `added`.
    pub(super) fn exchange(&mut self, added: Edge, cut: Edge) {
        let added = self.oriented(added);
        added.toggle(&mut self.picture);
        cut.toggle(&mut self.picture);
        self.upward[cut.from] = Edge::default();
        if added.from == self.hole {
            self.hole = cut.from;
        }
        self.make_root(added.from);
        self.upward[added.from] = added;
    }

    /// Reverses an edge that leads to the hole, so that it leads from it.
    fn oriented(&self, edge: Edge) -> Edge {
        if edge.to == self.hole { edge.reversed() } else { edge }
    }

    /// Reverses the edges from `cell` up to its root, which makes `cell` the root.
    fn make_root(&mut self, cell: Cell) {
        let mut edge = std::mem::take(&mut self.upward[cell]);
        while edge.to != Cell::WALL {
            edge = std::mem::replace(&mut self.upward[edge.to], edge.reversed());
        }
    }
}
