//! Finds a [`Plan`] by playing the other way, in an easier game: a box that gets back to an *exit*, a square where some
//! box starts, leaves the board.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::barriers::Barriers;
use super::cells::Cells;
use super::level::{Cell, Level, PerCell, Way};
use super::moves::{Move, Mover, Stop};
use super::plan::{Layout, Plan};
use super::position::Position;
use super::reach::{Matching, Reach};
use crate::budget::Budget;

/// The parking places that are tried for one box in one position.
const PARKINGS: usize = 8;
/// After this much work on one position, its other boxes are left for later. Only huge boards come near it.
const ALLOWANCE: usize = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exits {
    /// Each exit takes one box.
    Each,
    /// Only the exits from which the most others can be reached are open, but they take any number of boxes.
    Main,
    /// One exit is drawn by chance, and takes all the boxes.
    One,
}

/// A variant of the game.
#[derive(Clone, Copy)]
pub(super) struct Planning {
    pub(super) exits: Exits,
    /// The most boxes that leave in one stage.
    pub(super) layer: usize,
    /// The most that chance adds to a parking's score.
    pub(super) noise: i32,
}

struct Node {
    parent: Option<u32>,
    boxes: Vec<Cell>,
    /// The boxes that each of the level's targets can still take as an exit.
    room: Vec<u16>,
    player: Cell,
    weight: u32,
}

/// A move that takes no box off the board, but may make room.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Parking {
    weight: u32,
    score: i32,
    node: u32,
    step: Move,
}

/// A box that can leave, with the pushes to each exit that it can reach, and that exit's number. The nearest is first.
type Leaver = (Cell, Vec<(u16, usize)>);

pub(super) struct Planner<'a> {
    level: &'a Level,
    /// The way of the planner's own moves.
    way: Way,
    planning: Planning,
    nodes: Vec<Node>,
    /// The nodes that have not been looked at.
    fresh: Vec<u32>,
    /// The node with the fewest boxes.
    best: u32,
    seen: FxHashSet<u64>,
    /// Parkings are filed by the number of boxes, and the number that have not left their first square.
    cells: Cells<(usize, usize), Parking>,
    reach: Reach,
    exit_numbers: PerCell<Option<usize>>,
    position: Position<'a>,
    barriers: Barriers<'a>,
    mover: Mover<'a>,
    matching: Matching,
    random: fastrand::Rng,
    pub(super) work: usize,
}

impl<'a> Planner<'a> {
    /// Prepares a plan for a search that goes `way`.
    pub(super) fn new(level: &'a Level, way: Way, planning: Planning, seed: u64) -> Self {
        let way = way.reverse();
        let mut barriers = Barriers::new(level);
        let mut exit_numbers = level.table(None);
        level.targets(way).iter().zip(0..).for_each(|(&cell, number)| exit_numbers[cell] = Some(number));
        let mut planner = Self {
            level,
            way,
            planning,
            nodes: Vec::new(),
            fresh: Vec::new(),
            best: 0,
            seen: FxHashSet::default(),
            cells: Cells::new(),
            reach: Reach::new(level, way, &mut barriers, &[]),
            exit_numbers,
            position: Position::new(level),
            barriers,
            mover: Mover::new(level),
            matching: Matching::default(),
            random: fastrand::Rng::with_seed(seed),
            work: 0,
        };
        let mut room = vec![0; level.box_count()];
        match planning.exits {
            Exits::Each => room.fill(1),
            Exits::Main => planner.main_exits().into_iter().for_each(|exit| room[exit] = u16::MAX),
            Exits::One => planner.random.choice(&mut room).into_iter().for_each(|room| *room = u16::MAX),
        }
        for player in planner.position.beginnings(way) {
            let mut boxes = level.origins(way).to_vec();
            planner.random.shuffle(&mut boxes);
            planner.add(Node { parent: None, boxes, room: room.clone(), player, weight: 0 });
        }
        planner
    }

    fn main_exits(&mut self) -> Vec<usize> {
        let Self { level, way, .. } = *self;
        let onward = Reach::new(level, way, &mut self.barriers, level.origins(way));
        let count = |&cell: &Cell| {
            if level.is_target(way.reverse(), cell) { 0 } else { onward.targets[cell].count_ones() }
        };
        let most = level.targets(way).iter().map(count).max();
        (0..level.box_count()).filter(|&exit| Some(count(&level.targets(way)[exit])) == most).collect()
    }

    fn add(&mut self, node: Node) {
        self.fresh.push(self.nodes.len() as u32);
        self.nodes.push(node);
    }

    /// Looks at one more position. Returns whether there is any use in going on.
    pub(super) fn step(&mut self) -> bool {
        if let Some(id) = self.fresh.pop() {
            self.expand(id);
            return !self.nodes[self.best as usize].boxes.is_empty();
        }
        let Some((_, Parking { weight, node, step, .. })) = self.cells.pop() else { return false };
        let parent = &self.nodes[node as usize];
        let mut boxes = parent.boxes.clone();
        let room = parent.room.clone();
        step.apply(&mut boxes);
        self.add(Node { parent: Some(node), boxes, room, player: step.player, weight });
        true
    }

    fn expand(&mut self, id: u32) {
        let Self { level, way, .. } = *self;
        let node = &self.nodes[id as usize];
        self.work += 2 * level.cell_count();
        if !self.seen.insert(self.position.set(&node.boxes, node.player)) {
            return;
        }
        if node.boxes.len() < self.nodes[self.best as usize].boxes.len() {
            self.best = id;
        }
        let is_origin = |cell: Cell| level.is_target(way.reverse(), cell);
        let features = (node.boxes.len(), node.boxes.iter().filter(|&&cell| is_origin(cell)).count());

        let mut leavers = Vec::new();
        let mut parkings = Vec::new();
        let last_work = self.work + ALLOWANCE;
        self.barriers.arrange(&node.boxes);
        for &from in &node.boxes {
            let sides = self.position.reached_sides(from);
            if sides == 0 || self.work > last_work {
                continue;
            }
            self.barriers.lift(from);
            let stops = self.mover.stops(way, &self.barriers, &self.reach.live, [(from, sides)], u16::MAX);
            self.work += 6 * stops.len() + 4 * node.boxes.len();
            let exit = |stop: &Stop| {
                Some((stop.pushes, self.exit_numbers[stop.cell].filter(|&exit| node.room[exit] > 0)?))
            };
            let exits: Vec<_> = stops.iter().filter_map(exit).collect();
            if !exits.is_empty() {
                leavers.push((from, exits));
            }

            let first = parkings.len();
            parkings.extend(stops[1..].iter().map(|stop| {
                let score = 150 * (i32::from(is_origin(stop.cell)) - i32::from(is_origin(from)))
                    + 100 * i32::from(stop.cut.regions - stops[0].cut.regions)
                    + 30 * i32::from(stop.cut.blocked - stops[0].cut.blocked)
                    + i32::from(stop.pushes)
                    + self.random.i32(0..=self.planning.noise);
                let step = Move { from, to: stop.cell, player: stop.player };
                Parking { weight: node.weight + 2, score, node: id, step }
            }));
            parkings[first..].sort_unstable();
            parkings.truncate(first + PARKINGS);
            parkings.get_mut(first).into_iter().for_each(|best| best.weight -= 1);
        }
        if !self.take_off(id, leavers) {
            let cell = self.cells.cell(features);
            parkings.into_iter().for_each(|parking| self.cells.push(cell, parking));
        }
    }

    /// Adds the node without the boxes that can leave, and returns whether there are any.
    fn take_off(&mut self, id: u32, mut leavers: Vec<Leaver>) -> bool {
        let node = &self.nodes[id as usize];
        let mut boxes = node.boxes.clone();
        let mut room = node.room.clone();
        // A box that only stands on an exit may be in the way of others for a long time.
        let moves = |exits: &[(u16, usize)]| exits.iter().any(|&(pushes, _)| pushes > 0);
        if leavers.iter().any(|(_, exits)| moves(exits)) {
            leavers.retain(|(_, exits)| moves(exits));
        }
        leavers.sort_by_key(|(_, exits)| exits[0].0);
        let mut demand = vec![0; room.len()];
        leavers.iter().flat_map(|(_, exits)| exits).for_each(|&(_, exit)| demand[exit] += 1);
        let last_work = self.work + ALLOWANCE;
        for (from, mut exits) in leavers {
            boxes.retain(|&cell| cell != from);
            // It takes the exit that the others need least, as long as they can all have one still.
            exits.sort_by_key(|&(pushes, exit)| (demand[exit], Reverse(pushes)));
            let exit = exits.iter().map(|&(_, exit)| exit).filter(|&exit| room[exit] > 0).find(|&exit| {
                self.planning.exits != Exits::Each || {
                    self.work += 2 * room.len();
                    self.matching.offer(room.iter().map(|&room| room > 0));
                    self.matching.withdraw(exit);
                    boxes.iter().all(|&cell| self.matching.add(self.reach.targets[cell]))
                }
            });
            match exit {
                Some(exit) => room[exit] -= 1,
                None => boxes.push(from),
            }
            if node.boxes.len() - boxes.len() == self.planning.layer || self.work > last_work {
                break;
            }
        }
        let is_any = boxes.len() < node.boxes.len();
        if is_any {
            self.add(Node { parent: Some(id), boxes, room, player: node.player, weight: node.weight });
        }
        is_any
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.len() * (2 * size_of::<Node>() + 4 * self.level.box_count()) + self.cells.bytes()
    }

    /// Makes the plan from the node with the fewest boxes. The boxes that are left there are packed first, in any order.
    pub(super) fn plan(&self, budget: Budget) -> Plan {
        let node = |id: u32| self.nodes.get(id as usize);
        let trail = std::iter::successors(node(self.best), |child| node(child.parent?));
        let mut layouts: Vec<Layout> =
            trail.map(|node| Layout { boxes: node.boxes.clone(), player: Some(node.player) }).collect();
        if layouts.first().is_none_or(|first| !first.boxes.is_empty()) {
            layouts.insert(0, Layout { boxes: Vec::new(), player: None });
        }
        Plan::new(self.level, self.way.reverse(), &layouts, budget)
    }
}
