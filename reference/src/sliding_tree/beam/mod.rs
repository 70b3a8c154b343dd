//! A beam search over slides: after each slide, only the `width` positions of the lowest estimates are kept.
//!
//! The tile that slides may trade homes with a twin as it does. So the search goes on choosing between twins to
//! the end, and finds for itself where to mend the plan's parity.

mod node;
mod selection;

use fastrand::Rng;

use self::node::{Node, Step};
use self::selection::Selection;
use super::estimate::{Estimate, Singles};
use super::grid::{ByCell, Cell, KINDS};
use super::plan::{Plan, Position};
use super::twins::NearestHomes;

/// The search has stalled when this many slides bring the tiles no nearer to their homes.
const STALL: usize = 60;
/// A trade is looked at closely unless it adds more than this to the tiles' own terms.
const TRADE_SLACK: i32 = 128;
/// An odd plan costs this much, divided by the tiles' distance from home.
const ODD_COST: i32 = 800;
/// After this many slides without progress, each further one adds [`ODD_RISE`] to that.
const ODD_DELAY: usize = 20;
const ODD_RISE: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Going,
    Finished,
    Stalled,
}

pub(super) struct Beam<'a> {
    estimate: &'a Estimate<'a>,
    singles: &'a Singles,
    plan: &'a Plan,
    nearest_homes: NearestHomes<'a>,
    keys: Box<ByCell<[u32; KINDS]>>,
    finished_hash: u32,
    nodes: Vec<Node>,
    pub(super) positions: Vec<Position>,
    spare_positions: Vec<Position>,
    candidates: Vec<Node>,
    selection: Selection,
    /// For each slide so far, the steps that were kept.
    steps: Vec<Vec<Step>>,
    nearest: Nearest,
}

/// The position whose tiles were nearest to home, of those that led the beam.
#[derive(Clone, Copy)]
struct Nearest {
    distance: i32,
    depth: usize,
    index: usize,
}

impl<'a> Beam<'a> {
    pub(super) fn new(estimate: &'a Estimate<'a>, plan: &'a Plan) -> Self {
        let grid = estimate.grid;
        let mut random = Rng::with_seed(0);
        let keys = Box::new(ByCell::from_fn(|_| std::array::from_fn(|_| random.u32(..) & !1)));
        let key = |cell: Cell, home: Cell| keys[cell][usize::from(plan.picture[home])];
        let hash = plan.position.tiles(grid).fold(0, |hash, (cell, home)| hash ^ key(cell, home));
        let finished_hash = plan.position.tiles(grid).fold(0, |hash, (_, home)| hash ^ key(home, home));
        let step = Step { empty: plan.empty, ..Step::default() };
        let cost = estimate.of(&plan.position, plan.hole);
        Self {
            estimate,
            singles: estimate.singles(plan.hole),
            plan,
            nearest_homes: NearestHomes::new(grid, &plan.picture),
            keys,
            finished_hash,
            nodes: vec![Node { step, cost, hash: hash | u32::from(plan.is_odd(grid)) }],
            positions: vec![plan.position],
            spare_positions: Vec::new(),
            candidates: Vec::new(),
            selection: Selection::default(),
            steps: Vec::new(),
            nearest: Nearest { distance: plan.position.distance(grid), depth: 0, index: 0 },
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.steps.len()
    }

    /// How near to their homes the tiles have come.
    pub(super) fn distance(&self) -> i32 {
        self.nearest.distance
    }

    pub(super) fn progress(&self) -> Progress {
        match self.nearest {
            Nearest { distance: 0, .. } => Progress::Finished,
            Nearest { depth, .. } if self.depth() >= depth + STALL => Progress::Stalled,
            _ => Progress::Going,
        }
    }

    /// Goes one slide deeper.
    pub(super) fn advance(&mut self, width: usize) {
        let odd_cost = self.odd_cost();
        self.candidates.clear();
        (0..self.nodes.len()).for_each(|parent| self.expand(parent, odd_cost));
        if let Some(last) = self.candidates.iter().find(|&&node| self.is_finished(node)) {
            self.steps.push(vec![last.step]);
            self.nearest = Nearest { distance: 0, depth: self.depth(), index: 0 };
            return;
        }
        let leader = self.selection.choose(&self.candidates, width, odd_cost, &mut self.nodes);

        std::mem::swap(&mut self.positions, &mut self.spare_positions);
        self.positions.resize(self.nodes.len(), self.plan.position);
        for (position, node) in self.positions.iter_mut().zip(&self.nodes) {
            *position = self.spare_positions[node.step.parent as usize];
            node.step.apply(position);
        }
        self.steps.push(self.nodes.iter().map(|node| node.step).collect());
        let distance = self.positions[leader].distance(self.estimate.grid);
        if distance < self.nearest.distance {
            self.nearest = Nearest { distance, depth: self.depth(), index: leader };
        }
    }

    /// The steps to the finished picture, or else to the position that came nearest.
    pub(super) fn trail(&self) -> Vec<Step> {
        let mut trail = vec![Step::default(); self.nearest.depth];
        let mut index = self.nearest.index;
        for depth in (0..trail.len()).rev() {
            trail[depth] = self.steps[depth][index];
            index = trail[depth].parent as usize;
        }
        trail
    }

    /// Returns the extra cost of an odd plan. Early on there are many chances of a cheap trade; towards the end, and
    /// once the search begins to stall, there are few.
    fn odd_cost(&self) -> i32 {
        let stalled = (self.depth() - self.nearest.depth).saturating_sub(ODD_DELAY);
        ODD_COST / (self.nearest.distance + 1) + ODD_RISE * stalled as i32
    }

    /// Adds the steps from one position to the candidates.
    fn expand(&mut self, parent: usize, odd_cost: i32) {
        let Self { estimate, singles, .. } = *self;
        let node = self.nodes[parent];
        let position = &mut self.positions[parent];
        let cell = node.step.empty;
        let undo = (!self.steps.is_empty()).then_some(node.step.direction ^ 2);
        let slack = TRADE_SLACK + if node.is_odd() { odd_cost } else { -odd_cost };
        for direction in 0..4 {
            let empty = cell.next(direction);
            let home = position.homes[empty];
            if home == Cell::WALL || Some(direction) == undo {
                continue;
            }
            let kind = self.plan.picture[home];
            let key = |cell: Cell| self.keys[cell][usize::from(kind) % KINDS];
            let step = Step { parent: parent as u32, direction, twin: Cell::WALL, empty };
            let cost = node.cost + estimate.slide(singles, position, empty, cell);
            let hash = node.hash ^ key(empty) ^ key(cell);
            self.candidates.push(Node { step, cost, hash });
            for twin in self.nearest_homes.besides(kind, cell, home) {
                if Estimate::trade_roughly(singles, position, home, twin) <= slack {
                    let cost = cost + estimate.trade(singles, position, home, twin);
                    self.candidates.push(Node { step: Step { twin, ..step }, cost, hash: hash ^ 1 });
                    position.trade(home, twin);
                }
            }
            position.slide(cell, empty);
        }
    }

    fn is_finished(&self, node: Node) -> bool {
        node.hash & !1 == self.finished_hash && {
            let mut position = self.positions[node.step.parent as usize];
            let picture = &self.plan.picture;
            node.step.apply(&mut position);
            position.tiles(self.estimate.grid).all(|(cell, home)| picture[cell] == picture[home])
        }
    }
}
