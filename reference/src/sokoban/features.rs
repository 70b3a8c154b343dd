//! The few numbers that describe a position, worked out for every move from it.

use super::barriers::Barriers;
use super::level::{Cell, Level, PerCell, SIDES, Way, places};
use super::moves::{Move, Mover};
use super::plan::{Plan, Progress};
use super::position::{Position, State};
use super::reach::Matching;
use super::tables::{Distances, Hindrances, Tables};
use crate::assignment::Assignment;

/// After this much work on one position of a huge level, its other boxes get single pushes at most.
const ALLOWANCE: usize = 400_000;

/// Lower is better in each.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Features {
    /// Boxes that the plan would wall in.
    pub(super) strays: i32,
    /// The steps of the plan that are done, negated so that lower is better.
    pub(super) unpacked: i32,
    /// The regions that the boxes cut the floor into.
    pub(super) regions: i32,
    /// Passages between islands that boxes block.
    pub(super) blocked: i32,
    /// Pairs of boxes of which one keeps the other from a target.
    pub(super) hindrances: i32,
    /// The pushes that the cheapest matching of boxes to targets needs. For a move it is a lower bound.
    pub(super) distance: i32,
}

/// A move, and the features after it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) step: Move,
    pub(super) pushes: u16,
    /// Whether the box stood beside a fenced area.
    pub(super) opens: bool,
    pub(super) features: Features,
}

impl Candidate {
    /// Whether it gets further with the plan than a position with the features `own`, and walls in no more boxes.
    pub(super) fn packs(&self, own: &Features) -> bool {
        self.features.unpacked < own.unpacked && self.features.strays <= own.strays
    }
}

pub(super) struct Evaluator<'a> {
    level: &'a Level,
    way: Way,
    plan: Plan,
    hindrances: Option<&'a Hindrances>,
    distances: Option<&'a Distances>,
    most_pushes: u16,
    barriers: Barriers<'a>,
    mover: Mover<'a>,
    position: Position<'a>,
    matching: Matching,
    /// The cheapest matching, and the boxes that it is for.
    assignment: Assignment,
    assigned: Vec<Cell>,
    tally: Vec<i32>,
    /// The hindrances of one more box on each cell.
    hindering: PerCell<u8>,
    pub(super) own: Features,
    pub(super) candidates: Vec<Candidate>,
    pub(super) work: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(tables: &'a Tables, way: Way, weights: Features, most_pushes: u16, plan: Plan) -> Self {
        let level = tables.level;
        Self {
            level,
            way,
            hindrances: (weights.hindrances > 0).then(|| tables.hindrances(way)).flatten(),
            distances: (weights.distance > 0).then(|| tables.distances(way)).flatten(),
            most_pushes,
            barriers: Barriers::new(level),
            mover: Mover::new(level),
            position: Position::new(level),
            matching: Matching::default(),
            assignment: Assignment::default(),
            assigned: Vec::new(),
            tally: Vec::new(),
            hindering: level.table(0),
            own: Features::default(),
            candidates: Vec::new(),
            work: plan.work,
            plan,
        }
    }

    /// Puts the features of a position in `own`, and the moves of its `movable` boxes in `candidates`. Returns whether
    /// they include every single push. On a huge level they may not, unless `is_thorough` is set.
    pub(super) fn evaluate(&mut self, state: State, movable: &mut Vec<Cell>, is_thorough: bool) -> bool {
        let progress = self.measure(state.position, state.boxes);
        movable.retain(|&from| state.position.can_move(self.way, state.live, from));
        self.candidates.clear();
        if !self.level.is_huge() {
            movable.iter().for_each(|&from| self.list_moves(state, progress, from, self.most_pushes));
            return true;
        }

        // The allowance goes to boxes that are not packed, and to other ones each time.
        fastrand::Rng::with_seed(self.work as u64).shuffle(movable);
        movable.sort_by_key(|&cell| self.plan.is_packed(progress, cell));
        let last_work = self.work + ALLOWANCE;
        for &mut from in movable {
            if is_thorough {
                let most_pushes = if self.work < last_work { self.most_pushes } else { 1 };
                self.list_moves(state, progress, from, most_pushes);
                continue;
            }
            // One box that can be packed is enough, and most have a target nearby.
            let first = self.candidates.len();
            for most_pushes in [4, 16, u16::MAX] {
                self.candidates.truncate(first);
                self.list_moves(state, progress, from, most_pushes);
                let packs = |candidate: &Candidate| candidate.packs(&self.own);
                if self.work > last_work || self.candidates[first..].iter().any(packs) {
                    return false;
                }
            }
        }
        true
    }

    fn measure(&mut self, position: &Position, boxes: &[Cell]) -> Progress {
        let level = self.level;
        let plan = &self.plan;
        self.work += level.cell_count() + (10 + plan.stages() / 4) * boxes.len();
        plan.count(boxes, &mut self.tally);
        let progress = plan.progress(&self.tally);
        self.position.copy(position);
        self.own = Features {
            strays: plan.strays(progress, boxes.iter().copied(), &mut self.matching),
            unpacked: -progress.steps,
            regions: 1 + self.position.other_regions().count() as i32,
            blocked: self.barriers.arrange(boxes),
            ..Features::default()
        };
        if let Some(table) = self.hindrances {
            self.hindering.0.fill(0);
            for &cell in boxes.iter().filter(|&&cell| !plan.is_packed(progress, cell)) {
                self.own.hindrances += i32::from(self.hindering[cell]);
                for (sum, more) in self.hindering.0.iter_mut().zip(&table[cell]) {
                    *sum = sum.saturating_add(*more);
                }
            }
        }
        if let Some(table) = self.distances {
            let cost = |row: usize, target: usize| i32::from(table[boxes[row]][target]);
            let is_changed = |row: usize| self.assigned.get(row) != Some(&boxes[row]);
            self.work +=
                (0..boxes.len()).filter(|&row| is_changed(row)).count() * boxes.len() * boxes.len() / 4;
            if self.assigned.is_empty() {
                self.assignment.solve(boxes.len(), cost);
            } else {
                self.assignment.revise(is_changed, cost);
            }
            boxes.clone_into(&mut self.assigned);
            self.own.distance = self.assignment.total();
        }
        progress
    }

    /// Works out the features without the box on `from` once, and then what the box adds on each of its stops.
    fn list_moves(&mut self, state: State, progress: Progress, from: Cell, most_pushes: u16) {
        let State { position, boxes, live } = state;
        let level = self.level;
        let plan = &self.plan;
        self.barriers.lift(from);
        let start = (from, position.reached_sides(from));
        let stops = self.mover.stops(self.way, &self.barriers, live, [start], most_pushes);
        self.work += 8 * stops.len() + 3 * boxes.len();

        plan.add(&mut self.tally, from, -1);
        let lifted = plan.progress(&self.tally);
        let was_packed = plan.is_packed(progress, from);
        let others = boxes.iter().copied().filter(|&cell| cell != from);
        let price = |cell: Cell| self.distances.map_or(0, |table| self.assignment.price(&table[cell]));
        let without = Features {
            strays: plan.strays(lifted, others.clone(), &mut self.matching),
            unpacked: -lifted.steps,
            regions: self.own.regions - i32::from(stops[0].cut.regions),
            blocked: self.own.blocked - i32::from(stops[0].cut.blocked),
            hindrances: self.own.hindrances - if was_packed { 0 } else { i32::from(self.hindering[from]) },
            distance: self.own.distance - price(from),
        };
        let own_share = self.hindrances.filter(|_| !was_packed).map(|table| &table[from]);
        let spare = self.matching.spare();
        let opens = level.beside(from).into_iter().any(|cell| position.is_fenced(cell));

        let is_allowed = |cell: Cell| self.way == Way::Backward || !is_block(level, &self.barriers, cell);
        for stop in stops[1..].iter().filter(|stop| is_allowed(stop.cell)) {
            let to = stop.cell;
            let mut features = Features {
                strays: without.strays + i32::from(plan.serves[to] & spare == 0),
                regions: without.regions + i32::from(stop.cut.regions),
                blocked: without.blocked + i32::from(stop.cut.blocked),
                distance: without.distance + price(to),
                ..without
            };
            if plan.uses(to) {
                plan.add(&mut self.tally, to, 1);
                let after = plan.progress(&self.tally);
                plan.add(&mut self.tally, to, -1);
                self.work += plan.stages() / 2;
                if after != lifted {
                    self.work += 2 * boxes.len();
                    features.strays = plan.strays(after, others.clone().chain([to]), &mut self.matching);
                    features.unpacked = -after.steps;
                }
            }
            if features.unpacked >= without.unpacked {
                features.hindrances +=
                    i32::from(self.hindering[to]) - own_share.map_or(0, |row| row[usize::from(to)].into());
            }
            let step = Move { from, to, player: stop.player };
            self.candidates.push(Candidate { step, pushes: stop.pushes, opens, features });
        }
        plan.add(&mut self.tally, from, 1);
    }

    pub(super) fn bytes(&self) -> usize {
        self.plan.bytes() + self.candidates.capacity() * size_of::<Candidate>()
    }
}

/// Whether a box on `cell` would complete a block of 2 × 2 with a box that is not on a goal.
fn is_block(level: &Level, barriers: &Barriers, cell: Cell) -> bool {
    let taken = barriers.taken[cell];
    let corners = taken & taken.rotate_left(1) & taken.rotate_right(1) & !SIDES;
    let block = corners | corners.rotate_left(1) | corners.rotate_right(1);
    let is_astray = |cell: Cell| cell >= level.islands && !level.is_target(Way::Forward, cell);
    block != 0 && (is_astray(cell) || places(block.into()).any(|place| is_astray(level.rings[cell][place])))
}
