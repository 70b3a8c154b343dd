//! Two greedy searches, one pushing and one pulling, that share a table of positions and stop when they meet.
//!
//! A position is the boxes and the region that the player is in. Its estimate is the cheapest way to give
//! each box a target of its own; where there is no way, the position is dead. Pushing copes with boxes that
//! start in a tangle and pulling with goals that must be filled in one order, so each covers the other's weakness.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::corral::Corrals;
use super::level::{Cell, Level, Push, Side, UNREACHABLE};
use super::position::Position;
use crate::assignment::Assignment;
use crate::{Budget, Unsolved};

/// In cells and box pairs looked at.
const WORK_LIMIT: u64 = 600_000_000;
/// The tables double as they grow, so this keeps the process under 1024 MiB.
const MEMORY_LIMIT: usize = 600 << 20;
/// The cost of a pair that no moves join. It exceeds any real total, and 1000 of them fit in an `i32`.
const IMPOSSIBLE: i32 = 1_000_000;

/// The pushes of a solution, in order.
pub(super) fn find_pushes(level: &Level, budget: Budget) -> Result<Vec<Push>, Unsolved> {
    if level.boxes.iter().all(|&cell| level.is_goal[usize::from(cell)]) {
        return Ok(Vec::new());
    }
    let mut search = Search::new(level, budget);
    search.start()?;
    loop {
        for side in [Side::Forward, Side::Backward] {
            let Some(candidate) = search.queues[side as usize].pop() else {
                return Err(Unsolved::Unsolvable("no order of pushes puts every box on a goal".to_owned()));
            };
            if let Some(pushes) = search.play(side, candidate)? {
                return Ok(pushes);
            }
        }
    }
}

/// A position that has been visited.
struct Node {
    side: Side,
    /// The previous node, and the push that leads between the two in the direction of play.
    step: Option<(u32, Push)>,
}

/// A move that is waiting to be played. The lowest estimate goes first, and of those the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    estimate: Reverse<i32>,
    node: u32,
    box_index: u16,
    direction: u8,
}

struct Search<'a> {
    level: &'a Level,
    budget: Budget,
    work: u64,
    next_check: u64,
    nodes: Vec<Node>,
    /// The boxes of every node, end to end.
    node_boxes: Vec<Cell>,
    /// Nodes by their position's Zobrist hash.
    visited: FxHashMap<u64, u32>,
    /// For each cell, the keys of a box and of the player.
    keys: Vec<[u64; 2]>,
    queues: [BinaryHeap<Candidate>; 2],
    /// The position at hand.
    boxes: Vec<Cell>,
    position: Position<'a>,
    corrals: Corrals,
    assignments: [Assignment; 2],
}

impl<'a> Search<'a> {
    fn new(level: &'a Level, budget: Budget) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        Self {
            level,
            budget,
            work: 0,
            next_check: 0,
            nodes: Vec::new(),
            node_boxes: Vec::new(),
            visited: FxHashMap::default(),
            keys: (0..level.cell_count()).map(|_| [random.u64(..), random.u64(..)]).collect(),
            queues: Default::default(),
            boxes: Vec::new(),
            position: Position::new(level),
            corrals: Corrals::new(level),
            assignments: Default::default(),
        }
    }

    /// Visits the start, and the solved board with the player in each of its regions.
    fn start(&mut self) -> Result<(), Unsolved> {
        let level = self.level;
        self.boxes.clone_from(&level.boxes);
        self.visit(level.player, Node { side: Side::Forward, step: None })?;

        self.boxes.clone_from(&level.goals);
        let mut solved = Position::new(level);
        solved.arrange(&level.goals);
        for player in 0..level.cell_count() as Cell {
            if solved.is_open(player) && !solved.is_reached(player) {
                solved.walk_from(player);
                self.visit(player, Node { side: Side::Backward, step: None })?;
            }
        }
        Ok(())
    }

    /// Plays one move. Returns the whole solution if it reaches a position that the other side knows.
    fn play(&mut self, side: Side, candidate: Candidate) -> Result<Option<Vec<Push>>, Unsolved> {
        let Candidate { node, box_index, direction, .. } = candidate;
        let count = self.boxes.len();
        self.boxes.copy_from_slice(&self.node_boxes[node as usize * count..][..count]);
        let from = self.boxes[usize::from(box_index)];
        let to = self.level.next(from, direction.into());
        self.boxes[usize::from(box_index)] = to;
        let (player, push) = match side {
            Side::Forward => (from, Push { from, direction }),
            Side::Backward => {
                (self.level.next(to, direction.into()), Push { from: to, direction: direction ^ 2 })
            }
        };

        let known = self.visit(player, Node { side, step: Some((node, push)) })?;
        Ok(known.filter(|&other| self.nodes[other as usize].side != side).map(|other| {
            let (forward, backward) = if side == Side::Forward { (node, other) } else { (other, node) };
            let mut pushes: Vec<Push> = self.trail(forward).collect();
            pushes.reverse();
            pushes.into_iter().chain([push]).chain(self.trail(backward)).collect()
        }))
    }

    /// Stores the position at hand and queues its moves, or returns the node that already has it.
    fn visit(&mut self, player: Cell, node: Node) -> Result<Option<u32>, Unsolved> {
        self.spend(self.level.cell_count())?;
        self.position.arrange(&self.boxes);
        let region = self.position.walk_from(player);
        let key = |cell: Cell| self.keys[usize::from(cell)];
        let hash = self.boxes.iter().fold(key(region)[1], |hash, &cell| hash ^ key(cell)[0]);
        let (id, side) = (self.nodes.len() as u32, node.side);
        match self.visited.entry(hash) {
            Entry::Occupied(known) => return Ok(Some(*known.get())),
            Entry::Vacant(slot) => slot.insert(id),
        };
        self.nodes.push(node);
        self.node_boxes.extend(&self.boxes);
        if side == Side::Backward || !self.position.shuts_out_a_goal(&self.boxes) {
            self.queue_moves(side, id)?;
        }
        Ok(None)
    }

    fn queue_moves(&mut self, side: Side, node: u32) -> Result<(), Unsolved> {
        let (level, count) = (self.level, self.boxes.len());
        let cost = |cell: Cell, target: usize| match level.distances(side, cell)[target] {
            UNREACHABLE => IMPOSSIBLE,
            distance => i32::from(distance).min(IMPOSSIBLE / count as i32 - 1),
        };
        self.assignments[0].solve(count, |index, target| cost(self.boxes[index], target));
        self.spend(3 * count * count)?;
        let is_fenced = side == Side::Forward && self.corrals.find(level, &self.position);
        for (box_index, direction) in
            (0..count).flat_map(|index| (0..4).map(move |direction| (index, direction)))
        {
            let from = self.boxes[box_index];
            let to = level.next(from, direction);
            let is_possible = level.is_live(side, to)
                && match side {
                    Side::Forward => {
                        self.position.is_reached(level.next(from, direction ^ 2))
                            && self.position.is_open(to)
                            && (!is_fenced || self.corrals.holds(from))
                            && !self.position.push_freezes(from, to)
                    }
                    Side::Backward => {
                        self.position.is_reached(to) && self.position.is_open(level.next(to, direction))
                    }
                };
            if !is_possible {
                continue;
            }
            self.spend(count * count)?;
            let [before, after] = &mut self.assignments;
            let cell_of = |index: usize| if index == box_index { to } else { self.boxes[index] };
            after.revise(before, box_index, |index, target| cost(cell_of(index), target));
            if after.total() < IMPOSSIBLE {
                let (estimate, box_index, direction) =
                    (Reverse(after.total()), box_index as u16, direction as u8);
                self.queues[side as usize].push(Candidate { estimate, node, box_index, direction });
            }
        }
        Ok(())
    }

    /// The pushes from `node` back to where its side started.
    fn trail(&self, node: u32) -> impl Iterator<Item = Push> {
        let step = |node: u32| self.nodes[node as usize].step;
        std::iter::successors(step(node), move |&(previous, _)| step(previous)).map(|(_, push)| push)
    }

    /// Counts work, and now and then checks the limits.
    fn spend(&mut self, work: usize) -> Result<(), Unsolved> {
        self.work += work as u64;
        if self.work < self.next_check {
            return Ok(());
        }
        self.next_check = self.work + 50_000;
        let queued = self.queues[0].len() + self.queues[1].len();
        let bytes = self.nodes.len() * (56 + 2 * self.boxes.len()) + queued * size_of::<Candidate>();
        match self.budget.is_timed() {
            true if self.budget.is_out_of_time() => Err(Unsolved::GaveUp("time")),
            false if self.work > WORK_LIMIT => Err(Unsolved::GaveUp("work")),
            _ if bytes > MEMORY_LIMIT => Err(Unsolved::GaveUp("memory")),
            _ => Ok(()),
        }
    }
}
