//! A random walk over spanning trees, one exchange of edges at a time.
//!
//! Few exchanges keep the count of every kind, so the walk passes through trees that cannot be built, at a penalty
//! for each fault in their counts.

use fastrand::Rng;

use super::counts::Counts;
use super::fit::{Change, Fit};
use super::matching::{SPARE, UNMATCHED};
use super::tree::{Edge, Tree};
use crate::sliding_tree::annealing::tolerance;
use crate::sliding_tree::grid::{ByCell, Cell, DOWN, Grid, KINDS, Kind, Picture, RIGHT};

/// An exchange is costed in full unless the guess is too high by more than this.
const GUESS_SLACK: i32 = 28;
/// A tile is guessed to cost this much of its travel cost, since others can often shift to make way.
const GUESS_PERCENT: i32 = 65;

/// What a step is judged by.
#[derive(Clone, Copy)]
pub(super) struct Acceptance {
    pub(super) temperature: i32,
    /// Each fault in the counts adds this to a step's cost.
    pub(super) penalty: i32,
}

pub(super) struct Walk<'a> {
    grid: &'a Grid,
    pub(super) tree: Tree,
    pub(super) counts: Counts,
    /// Without it, steps are judged by the guess alone.
    pub(super) fit: Option<Fit<'a>>,
    /// For each cell and kind, a guess at the travel cost of fetching such a tile.
    guesses: Box<ByCell<[i32; KINDS]>>,
    /// All edges are tried in turn, row by row. Neighbours are mostly near in the tree too, so re-rooting is short.
    edges: Vec<Edge>,
    turn: usize,
    /// The edges to remove that pass the guess, each with the most that it may add to the cost.
    cuts: Vec<(Edge, i32)>,
    random: Rng,
}

impl<'a> Walk<'a> {
    pub(super) fn new(grid: &'a Grid, board: &Picture) -> Self {
        let mut guesses = Box::new(ByCell::filled([0; KINDS]));
        for kind in 1..KINDS {
            let tiles = grid.cells_of(board, kind as Kind);
            for &cell in &grid.cells {
                let mut travel: Vec<i32> = tiles.iter().map(|&tile| grid.travel_cost(tile, cell)).collect();
                travel.sort_unstable();
                // Another cell may need the nearest tile, so the second nearest counts too.
                let travel_cost = match travel[..] {
                    [] => 0,
                    [only] => only,
                    [nearest, second, ..] => (4 * nearest + second) / 5,
                };
                guesses[cell][kind] = travel_cost * GUESS_PERCENT / 100;
            }
        }
        let tree = Tree::comb(grid);
        let counts = Counts::new(grid, board, &tree.picture);
        let edges = grid.cells.iter().flat_map(|&cell| [Edge::new(cell, RIGHT), Edge::new(cell, DOWN)]);
        let edges: Vec<Edge> = edges.filter(|edge| grid.contains(edge.to)).collect();
        let random = Rng::with_seed(0);
        Self { grid, tree, counts, fit: None, guesses, edges, turn: 0, cuts: Vec::new(), random }
    }

    /// Takes the next edge that the tree lacks, and makes an exchange for it if one is good enough.
    /// Returns whether it did.
    pub(super) fn step(&mut self, acceptance: Acceptance) -> bool {
        let added = loop {
            self.turn = if self.turn == 0 { self.edges.len() } else { self.turn } - 1;
            if !self.tree.has(self.edges[self.turn]) {
                break self.edges[self.turn];
            }
        };
        let mut picture = self.tree.picture;
        let mut counts = self.counts;
        let (faults, travel) = guess(&self.guesses, &picture, &counts, added);
        toggle(added, &mut picture, &mut counts);
        let limit = tolerance(&mut self.random, acceptance.temperature) - acceptance.penalty * faults;
        let rough_limit = limit - travel + if self.fit.is_some() { GUESS_SLACK } else { 0 };

        self.cuts.clear();
        self.tree.for_each_cut(self.grid, added, |cut| {
            let (faults, travel) = guess(&self.guesses, &picture, &counts, cut);
            if travel + acceptance.penalty * faults <= rough_limit {
                self.cuts.push((cut, limit - acceptance.penalty * faults));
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
        let mut counts = self.counts;
        toggle(added, &mut picture, &mut counts);
        toggle(cut, &mut picture, &mut counts);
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
            let refund = UNMATCHED * (counts.errors() - self.counts.errors());
            if counts.worst() > SPARE || !fit.try_changes(&changes[..count], limit + refund) {
                return false;
            }
        }
        self.tree.exchange(added, cut);
        self.counts = counts;
        true
    }
}

/// Returns the faults, and roughly the travel costs, that adding or removing `edge` would add.
#[inline(always)]
fn guess(guesses: &ByCell<[i32; KINDS]>, picture: &Picture, counts: &Counts, edge: Edge) -> (i32, i32) {
    let ends = edge.ends();
    let kinds = ends.map(|(cell, line)| (picture[cell], picture[cell] ^ line));
    let travel_cost = |cell: Cell, kind: Kind| guesses[cell][usize::from(kind) % KINDS];
    let change = |end: usize| travel_cost(ends[end].0, kinds[end].1) - travel_cost(ends[end].0, kinds[end].0);
    (counts.faults_of(kinds), change(0) + change(1))
}

fn toggle(edge: Edge, picture: &mut Picture, counts: &mut Counts) {
    for (cell, line) in edge.ends() {
        counts.change(picture[cell], picture[cell] ^ line);
        picture[cell] ^= line;
    }
}
