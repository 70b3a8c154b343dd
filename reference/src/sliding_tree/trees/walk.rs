//! A random walk over spanning trees, one exchange of edges at a time.
//!
//! Few exchanges keep the count of every kind, so the walk passes through trees that cannot be built, at a penalty
//! for each fault in their census.

use fastrand::Rng;

use super::census::Census;
use super::fit::{Change, Fit};
use super::matching::{SPARE, UNMATCHED};
use super::tree::{Edge, Tree};
use crate::sliding_tree::annealing::tolerance;
use crate::sliding_tree::grid::{ByCell, Cell, DOWN, Grid, KINDS, Kind, Picture, RIGHT};

/// An exchange is costed in full unless the guess is too high by more than this.
const GUESS_SLACK: i32 = 28;
/// A tile is guessed to cost this much of its fare, since others can often shift to make way.
const GUESS_PERCENT: i32 = 65;

/// What a step is judged by.
#[derive(Clone, Copy)]
pub(super) struct Climate {
    pub(super) temperature: i32,
    /// For each fault.
    pub(super) penalty: i32,
}

pub(super) struct Walk<'a> {
    grid: &'a Grid,
    pub(super) tree: Tree,
    pub(super) census: Census,
    /// Without it, steps are judged by the guess alone.
    pub(super) fit: Option<Fit<'a>>,
    /// For each cell and kind, a guess at the fare of fetching such a tile.
    guesses: Box<ByCell<[i32; KINDS]>>,
    /// They are taken in turn, row by row. Neighbours are mostly near in the tree too, which keeps re-rooting short.
    edges: Vec<Edge>,
    turn: usize,
    /// Those that the guess lets through, each with the most that it may add to the cost.
    cuts: Vec<(Edge, i32)>,
    random: Rng,
}

impl<'a> Walk<'a> {
    pub(super) fn new(grid: &'a Grid, board: &Picture) -> Self {
        let mut guesses = Box::new(ByCell::filled([0; KINDS]));
        for kind in 1..KINDS {
            let tiles = grid.cells_of(board, kind as Kind);
            for &cell in &grid.cells {
                let mut fares: Vec<i32> = tiles.iter().map(|&tile| grid.fare(tile, cell)).collect();
                fares.sort_unstable();
                // Another cell may need the nearest tile, so the second nearest counts too.
                let fare = match fares[..] {
                    [] => 0,
                    [only] => only,
                    [nearest, second, ..] => (4 * nearest + second) / 5,
                };
                guesses[cell][kind] = fare * GUESS_PERCENT / 100;
            }
        }
        let tree = Tree::comb(grid);
        let census = Census::new(grid, board, &tree.picture);
        let edges = grid.cells.iter().flat_map(|&cell| [Edge::new(cell, RIGHT), Edge::new(cell, DOWN)]);
        let edges: Vec<Edge> = edges.filter(|edge| grid.contains(edge.to)).collect();
        Self {
            grid,
            tree,
            census,
            fit: None,
            guesses,
            edges,
            turn: 0,
            cuts: Vec::new(),
            random: Rng::with_seed(0),
        }
    }

    /// Takes the next edge that the tree lacks, and makes an exchange for it if one is good enough.
    /// Returns whether it did.
    pub(super) fn step(&mut self, climate: Climate) -> bool {
        let added = loop {
            self.turn = if self.turn == 0 { self.edges.len() } else { self.turn } - 1;
            if !self.tree.has(self.edges[self.turn]) {
                break self.edges[self.turn];
            }
        };
        let mut picture = self.tree.picture;
        let mut census = self.census;
        let (faults, fares) = guess(&self.guesses, &picture, &census, added);
        toggle(added, &mut picture, &mut census);
        let limit = tolerance(&mut self.random, climate.temperature) - climate.penalty * faults;
        let rough_limit = limit - fares + if self.fit.is_some() { GUESS_SLACK } else { 0 };

        self.cuts.clear();
        self.tree.for_each_cut(self.grid, added, |cut| {
            let (faults, fares) = guess(&self.guesses, &picture, &census, cut);
            if fares + climate.penalty * faults <= rough_limit {
                self.cuts.push((cut, limit - climate.penalty * faults));
            }
        });
        while !self.cuts.is_empty() {
            let (cut, limit) = self.cuts.swap_remove(self.random.u32(..self.cuts.len() as u32) as usize);
            if self.try_exchange(added, cut, limit) {
                return true;
            }
        }
        false
    }

    /// Makes the exchange if it adds no more than `limit` to the fit's cost.
    fn try_exchange(&mut self, added: Edge, cut: Edge, limit: i32) -> bool {
        let mut picture = self.tree.picture;
        let mut census = self.census;
        toggle(added, &mut picture, &mut census);
        toggle(cut, &mut picture, &mut census);
        if let Some(fit) = &mut self.fit {
            let mut changes: [Change; 4] = Default::default();
            let mut count = 0;
            for cell in [added.from, added.to, cut.from, cut.to] {
                if changes[..count].iter().all(|change| change.0 != cell) {
                    changes[count] = (cell, self.tree.picture[cell], picture[cell]);
                    count += 1;
                }
            }
            // The faults have been paid for, so the matching's own charge for them is given back.
            let refund = UNMATCHED * (census.errors() - self.census.errors());
            if census.worst() > SPARE || !fit.try_changes(&changes[..count], limit + refund) {
                return false;
            }
        }
        self.tree.exchange(added, cut);
        self.census = census;
        true
    }
}

/// What it would add to the faults, and about what to the fares, to add or remove `edge`.
#[inline(always)]
fn guess(guesses: &ByCell<[i32; KINDS]>, picture: &Picture, census: &Census, edge: Edge) -> (i32, i32) {
    let ends = edge.ends();
    let kinds = ends.map(|(cell, line)| (picture[cell], picture[cell] ^ line));
    let fare = |cell: Cell, kind: Kind| guesses[cell][usize::from(kind) % KINDS];
    let change = |end: usize| fare(ends[end].0, kinds[end].1) - fare(ends[end].0, kinds[end].0);
    (census.faults_of(kinds), change(0) + change(1))
}

fn toggle(edge: Edge, picture: &mut Picture, census: &mut Census) {
    for (cell, line) in edge.ends() {
        census.change(picture[cell], picture[cell] ^ line);
        picture[cell] ^= line;
    }
}
