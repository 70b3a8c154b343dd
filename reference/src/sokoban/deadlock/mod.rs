//! Proofs that a position cannot be solved. None of them ever rejects a position that can be solved.

mod corral;
mod local_search;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::corral::Corrals;
use self::local_search::{Group, LocalSearch};
use super::barriers::Barriers;
use super::level::{Cell, Level, PerCell, Way};
use super::position::Position;
use super::reach::{Matching, Reach};

/// The cache of [`Reach`] tables is emptied when they have this many cells in all.
const KEPT_CELLS: usize = 1 << 21;

/// A larger group gets no local search.
const LARGEST_GROUP: usize = 20;
/// The positions of one local search have this many cells in all.
const LONGEST_SEARCH: usize = 1 << 21;

#[derive(Clone, Copy)]
enum Status {
    Dead,
    Alive,
    /// The group has been met this often, and no local search has decided.
    Open(u32),
}

pub(super) struct Deadlocks<'a> {
    level: &'a Level,
    way: Way,
    /// The key is a set of frozen boxes.
    reach: FxHashMap<u64, Arc<Reach>>,
    unfrozen: Reach,
    /// The key is a group of boxes around a fenced area.
    statuses: FxHashMap<u64, Status>,
    group: Group,
    position: Position<'a>,
    barriers: Barriers<'a>,
    matching: Matching,
    local_search: LocalSearch<'a>,
    /// For each cell, the number of the last area that held it.
    marks: PerCell<u64>,
    mark: u64,
    pub(super) work: usize,
}

impl<'a> Deadlocks<'a> {
    pub(super) fn new(level: &'a Level, way: Way) -> Self {
        let mut barriers = Barriers::new(level);
        let unfrozen = Reach::new(level, way, &mut barriers, &[]);
        Self {
            level,
            way,
            reach: FxHashMap::default(),
            work: unfrozen.work,
            unfrozen,
            statuses: FxHashMap::default(),
            group: Group::default(),
            position: Position::new(level),
            barriers,
            matching: Matching::default(),
            local_search: LocalSearch::new(level, way),
            marks: level.table(0),
            mark: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.reach.len() * (200 + 9 * self.level.cell_count()) + 20 * self.statuses.capacity()
    }

    /// Where the boxes can go, with the frozen ones as walls. It is `None` if they cannot each reach a target.
    pub(super) fn reach(&mut self, position: &Position, boxes: &[Cell]) -> Option<Arc<Reach>> {
        let Self { level, way, .. } = *self;
        self.work += level.cell_count() / 2 + 4 * boxes.len();
        self.position.copy(position);
        let frozen = &mut self.group.frozen;
        boxes.clone_into(frozen);
        self.position
            .remove_boxes(frozen, |position, cell| position.can_move(way, &self.unfrozen.live, cell));
        frozen.sort_unstable();
        let is_cut_off = way == Way::Backward && !self.position.is_reached(level.player);
        if is_cut_off || !frozen.iter().all(|&cell| level.is_target(way, cell)) {
            return None;
        }
        if self.reach.len() * level.cell_count() > KEPT_CELLS {
            self.reach.clear();
        }
        let reach = self.reach.entry(level.boxes_key(frozen)).or_insert_with(|| {
            let reach = Reach::new(level, way, &mut self.barriers, frozen);
            self.work += reach.work;
            Arc::new(reach)
        });
        self.matching.offer(boxes.iter().map(|_| true));
        boxes.iter().all(|&cell| self.matching.add(reach.targets[cell])).then(|| Arc::clone(reach))
    }

    pub(super) fn is_dead(&mut self, position: &Position, boxes: &[Cell]) -> bool {
        let Some(reach) = self.reach(position, boxes) else { return true };
        let earlier = self.mark;
        self.level.floor().any(|seed| {
            position.is_fenced(seed)
                && self.marks[seed] <= earlier
                && self.is_group_dead(position, seed, &reach)
        })
    }

    /// Collects the fenced area at `seed`, the boxes beside it, and the boxes beside those.
    fn gather(&mut self, position: &Position, seed: Cell) {
        let level = self.level;
        self.mark += 1;
        self.marks[seed] = self.mark;
        let Group { boxes, area, .. } = &mut self.group;
        boxes.clear();
        area.clear();
        area.push(seed);
        let mut done = 0;
        while let Some(&cell) = area.get(done) {
            done += 1;
            let is_box = position.has_box(cell);
            let beside = level.beside(cell);
            if is_box {
                boxes.push(cell);
                if !beside.iter().any(|&next| position.is_fenced(next) && self.marks[next] == self.mark) {
                    continue;
                }
            }
            for next in beside {
                let belongs = position.has_box(next) || (!is_box && position.is_fenced(next));
                if belongs && self.marks[next] != self.mark {
                    self.marks[next] = self.mark;
                    area.push(next);
                }
            }
        }
        self.work += 2 * area.len();
    }

    /// A group that the search keeps meeting gets ever longer local searches, so their cost stays in proportion.
    fn is_group_dead(&mut self, position: &Position, seed: Cell, reach: &Reach) -> bool {
        let level = self.level;
        self.gather(position, seed);
        let Group { boxes, frozen, .. } = &mut self.group;
        boxes.retain(|cell| frozen.binary_search(cell).is_err());
        let around = boxes.iter().flat_map(|&cell| level.rings[cell]);
        let player = around.filter(|&cell| position.is_reached(cell)).min();
        let Some(player) = player.filter(|_| boxes.len() <= LARGEST_GROUP) else { return false };
        let key = level.key(boxes, player) ^ level.boxes_key(frozen);
        self.group.player = player;
        let status = self.statuses.entry(key).or_insert(Status::Open(0));
        if let Status::Open(meetings) = status {
            *meetings += 1;
            if meetings.is_power_of_two() && meetings.ilog2() % 2 == 0 {
                let limit = (8 + 4 * *meetings as usize).min(LONGEST_SEARCH / level.cell_count());
                let fails = self.local_search.fails(&self.group, &reach.live, limit);
                self.work += std::mem::take(&mut self.local_search.work);
                *status = fails.map_or(*status, |fails| if fails { Status::Dead } else { Status::Alive });
            }
        }
        matches!(status, Status::Dead)
    }
}
