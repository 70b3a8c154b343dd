//! The feature-space search: each cell plays its lightest move in turn, and advised moves weigh next to nothing.

use std::cmp::Reverse;

use super::advisors::ADVISORS;
use super::cells::Cells;
use super::deadlock::{Corrals, Deadlocks};
use super::features::{Candidate, Evaluator};
use super::level::{Cell, Level, PerCell, Way};
use super::moves::Move;
use super::novelty::Novelty;
use super::plan::Plan;
use super::position::{Position, State};
use super::strategy::{Strategy, Weighting};
use super::tables::Tables;
use super::tree::{Node, NodeId, Tree};

/// Of a node's moves this many are stored at first. Few nodes ever need the rest.
const LISTED: usize = 12;
/// An advisor tries up to this many of its favourites, until one leads to a new and live position.
const TRIES: usize = 3;

/// A move that has not been played. Those of a node lie in a row, cheapest first, and only one of them is queued.
#[derive(Clone, Copy)]
struct Waiting {
    step: Move,
    cost: u8,
    then: Then,
    score: i32,
}

/// What follows a move in its row.
#[derive(Clone, Copy)]
enum Then {
    Next,
    Unlisted,
    Nothing,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    weight: u32,
    score: i32,
    node: Reverse<NodeId>,
    /// One of the node's moves, or `None` for the node itself.
    waiting: Option<u32>,
}

pub(super) enum End {
    Solved(Vec<Move>),
    /// The search ran out of moves. Only moves that are proved useless are left out, so there is no solution.
    Exhausted,
}

pub(super) struct Search<'a> {
    level: &'a Level,
    way: Way,
    strategy: Strategy,
    pub(super) tree: Tree,
    waiting: Vec<Waiting>,
    cells: Cells<[i32; 4], Entry>,
    novelty: Novelty,
    /// A solved node, or one that the opposite search has too, with its number there.
    found: Option<(NodeId, Option<NodeId>)>,
    /// The position at hand.
    boxes: Vec<Cell>,
    position: Position<'a>,
    movable: Vec<Cell>,
    /// The score and the number of each of its moves.
    scores: Vec<(i32, u32)>,
    /// Whether those include every move that a proof of unsolvability must try.
    is_whole: bool,
    ranks: PerCell<u32>,
    corrals: Corrals<'a>,
    deadlocks: Deadlocks<'a>,
    evaluator: Evaluator<'a>,
    random: fastrand::Rng,
    own_work: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(tables: &'a Tables, way: Way, strategy: Strategy, plan: Plan) -> Self {
        let level = tables.level;
        let mut search = Self {
            level,
            way,
            strategy,
            tree: Tree::default(),
            waiting: Vec::new(),
            cells: Cells::new(),
            novelty: Novelty::default(),
            found: None,
            boxes: level.origins(way).to_vec(),
            position: Position::new(level),
            movable: Vec::new(),
            scores: Vec::new(),
            is_whole: true,
            ranks: level.table(0),
            corrals: Corrals::new(level),
            deadlocks: Deadlocks::new(level, way),
            evaluator: Evaluator::new(tables, way, strategy.weights, strategy.most_pushes, plan),
            random: fastrand::Rng::with_seed(strategy.seed),
            own_work: 0,
        };
        let cell = search.cells.cell([i32::MAX; 4]);
        let beginnings = search.position.beginnings(way);
        for player in beginnings.into_iter().take_while(|_| !tables.budget.is_out_of_time()) {
            let root = Node { parent: None, step: Move { from: 0, to: 0, player }, weight: 0 };
            if let Some(node) = search.visit(root, None) {
                search.cells.push(cell, Entry { weight: 0, score: 0, node: Reverse(node), waiting: None });
            }
        }
        search
    }

    pub(super) fn work(&self) -> usize {
        self.own_work + self.deadlocks.work + self.evaluator.work
    }

    pub(super) fn bytes(&self) -> usize {
        let queues = size_of_val(&self.waiting[..]) + self.cells.bytes();
        queues + self.tree.bytes() + self.novelty.bytes() + self.deadlocks.bytes() + self.evaluator.bytes()
    }

    /// Plays one move. `opposite` is the tree of a search that goes the other way; the two are done when they meet.
    pub(super) fn step(&mut self, opposite: Option<&Tree>) -> Option<End> {
        if self.found.is_none() {
            let Some((cell, entry)) = self.cells.pop() else { return Some(End::Exhausted) };
            self.play(cell, &entry, opposite);
        }
        let (own, met) = self.found?;
        let mut forward = self.tree.trail(own);
        let mut backward = opposite.zip(met).map_or(Vec::new(), |(tree, met)| tree.trail(met));
        if self.way == Way::Backward {
            std::mem::swap(&mut forward, &mut backward);
        }
        let pushes = forward.into_iter().rev().map(|(step, _)| step);
        let pulls = backward.into_iter().map(|(step, player)| Move { from: step.to, to: step.from, player });
        Some(End::Solved(pushes.chain(pulls).collect()))
    }

    fn play(&mut self, cell: u32, entry: &Entry, opposite: Option<&Tree>) {
        let Reverse(node) = entry.node;
        let Some(index) = entry.waiting else { return self.expand(node, cell, opposite) };
        let Waiting { step, then, .. } = self.waiting[index as usize];
        match then {
            Then::Next => self.queue(cell, node, index + 1),
            Then::Unlisted => self.list_all(node, cell),
            Then::Nothing => {}
        }
        if let Some(child) = self.child(node, step, entry.weight, opposite) {
            self.expand(child, cell, opposite);
        }
    }

    fn child(&mut self, parent: NodeId, step: Move, weight: u32, opposite: Option<&Tree>) -> Option<NodeId> {
        self.tree.load(parent, &mut self.boxes);
        step.apply(&mut self.boxes);
        self.visit(Node { parent: Some(parent), step, weight }, opposite)
    }

    /// Stores the position at hand, unless it is known or dead.
    fn visit(&mut self, node: Node, opposite: Option<&Tree>) -> Option<NodeId> {
        let Self { level, way, .. } = *self;
        self.own_work += level.cell_count() + 30;
        let key = self.position.set(&self.boxes, node.step.player);
        if self.tree.seen.contains_key(&key) {
            return None;
        }
        let is_solved = self.boxes.iter().all(|&cell| level.is_target(way, cell))
            && (way == Way::Forward || self.position.is_reached(level.player));
        let met = opposite.filter(|_| !is_solved).and_then(|tree| *tree.seen.get(&key)?);
        if is_solved || met.is_some() {
            self.found = Some((self.tree.nodes.len() as NodeId, met));
        } else if self.deadlocks.is_dead(&self.position, &self.boxes) {
            self.tree.seen.insert(key, None);
            return None;
        }
        Some(self.tree.add(key, node, &self.boxes))
    }

    fn expand(&mut self, node: NodeId, cell: u32, opposite: Option<&Tree>) {
        let Some(cell) = self.evaluate(node, cell, false) else { return };
        if let Weighting::Advised { memory, repeat_cost } = self.strategy.weighting {
            let staleness = self.novelty.count(self.level, cell, &self.boxes, self.position.trail());
            let weight = &mut self.tree.nodes[node as usize].weight;
            *weight = *weight * memory / 2 + repeat_cost * staleness;
            self.take_advice(node, cell, opposite);
        }
        self.list(node, cell, LISTED);
    }

    /// Scores the moves of a node that came from `cell`, and returns the cell for them.
    fn evaluate(&mut self, node: NodeId, cell: u32, is_thorough: bool) -> Option<u32> {
        self.tree.load(node, &mut self.boxes);
        self.position.set(&self.boxes, self.tree.nodes[node as usize].step.player);
        let reach = self.deadlocks.reach(&self.position, &self.boxes)?;
        self.movable.clone_from(&self.boxes);
        let state = State { position: &self.position, boxes: &self.boxes, live: &reach.live };
        if self.way == Way::Forward {
            self.corrals.narrow(state, &mut self.movable);
        }
        self.is_whole = self.evaluator.evaluate(state, &mut self.movable, is_thorough);
        let score = |candidate: &Candidate| self.strategy.score(candidate, &mut self.random);
        self.scores.clear();
        self.scores.extend(self.evaluator.candidates.iter().map(score).zip(0..));
        self.own_work += 2 * self.level.cell_count() + 4 * self.scores.len();
        let own = (self.strategy.space)(&self.evaluator.own);
        let changes_cell = own < self.cells.features(cell) || !self.strategy.keeps_best_cell;
        Some(if changes_cell { self.cells.cell(own) } else { cell })
    }

    fn take_advice(&mut self, node: NodeId, cell: u32, opposite: Option<&Tree>) {
        let mut played = [None; ADVISORS.len()];
        for (index, (favours, cost)) in ADVISORS.iter().enumerate() {
            let weight = self.tree.nodes[node as usize].weight + cost;
            for _ in 0..TRIES {
                let Evaluator { own, candidates, .. } = &self.evaluator;
                let is_favoured = |option: &Candidate| favours(own, &option.features, option);
                let scores = self.scores.iter().copied().enumerate();
                let favourite = scores
                    .filter(|(_, (_, number))| is_favoured(&candidates[*number as usize]))
                    .min_by_key(|&(_, score)| score)
                    .filter(|(_, (_, number))| !played.contains(&Some(*number)));
                let Some((place, (score, number))) = favourite else { break };
                if let Some(child) = self.child(node, candidates[number as usize].step, weight, opposite) {
                    self.cells.push(cell, Entry { weight, score, node: Reverse(child), waiting: None });
                    played[index] = Some(number);
                    break;
                }
                self.scores.swap_remove(place);
            }
        }
    }

    /// Stores up to `most` of the moves that have been scored, and queues the cheapest.
    fn list(&mut self, node: NodeId, cell: u32, most: usize) {
        let first = self.waiting.len();
        self.scores.sort_unstable();
        for &(score, number) in &self.scores {
            let step = self.evaluator.candidates[number as usize].step;
            self.ranks[step.from] += 1;
            let cost = match self.strategy.weighting {
                Weighting::Even(cost) => cost,
                // Each box gets a turn before one of them gets many.
                Weighting::Advised { .. } => 4 + 2 * self.ranks[step.from].ilog2(),
            };
            self.waiting.push(Waiting { step, cost: cost as u8, then: Then::Next, score });
        }
        self.movable.iter().for_each(|&from| self.ranks[from] = 0);
        self.waiting[first..].sort_by_key(|waiting| waiting.cost);
        self.waiting.truncate(first.saturating_add(most));
        let is_all = self.is_whole && self.scores.len() <= most;
        if let Some(last) = self.waiting[first..].last_mut() {
            last.then = if is_all { Then::Nothing } else { Then::Unlisted };
            self.queue(cell, node, first as u32);
        } else if !is_all {
            self.list_all(node, cell);
        }
    }

    fn list_all(&mut self, node: NodeId, cell: u32) {
        if let Some(cell) = self.evaluate(node, cell, true) {
            self.list(node, cell, usize::MAX);
        }
    }

    fn queue(&mut self, cell: u32, node: NodeId, index: u32) {
        let Waiting { cost, score, .. } = self.waiting[index as usize];
        let weight = self.tree.nodes[node as usize].weight + u32::from(cost);
        self.cells.push(cell, Entry { weight, score, node: Reverse(node), waiting: Some(index) });
    }
}
