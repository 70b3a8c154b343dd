//! Proofs that a position cannot be solved. None of them ever condemns one that can.

mod corral;
mod trial;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::corral::Corrals;
use self::trial::Trial;
use super::barriers::Barriers;
use super::level::{Cell, Level, PerCell, Way};
use super::position::Position;
use super::prospects::{Matching, Prospects};

/// The prospects that are kept have this many cells in all.
const KEPT_CELLS: usize = 1 << 21;

/// A larger group gets no trial.
const LARGEST_GROUP: usize = 20;
/// The positions of one trial have this many cells in all.
const LONGEST_TRIAL: usize = 1 << 21;

#[derive(Clone, Copy)]
enum Verdict {
    Dead,
    Alive,
    /// The group has been met this often, and no trial has decided.
    Open(u32),
}

pub(super) struct Deadlocks<'a> {
    level: &'a Level,
    way: Way,
    /// For each set of frozen boxes.
    prospects: FxHashMap<u64, Arc<Prospects>>,
    unfrozen: Arc<Prospects>,
    /// For each group of boxes around a fenced area.
    verdicts: FxHashMap<u64, Verdict>,
    frozen: Vec<Cell>,
    group: Vec<Cell>,
    area: Vec<Cell>,
    position: Position<'a>,
    barriers: Barriers<'a>,
    matching: Matching,
    trial: Trial<'a>,
    /// For each cell, the number of the last area that held it.
    marks: PerCell<u64>,
    mark: u64,
    pub(super) work: usize,
}

impl<'a> Deadlocks<'a> {
    pub(super) fn new(level: &'a Level, way: Way) -> Self {
        let mut barriers = Barriers::new(level);
        let unfrozen = Arc::new(Prospects::new(level, way, &mut barriers, &[]));
        Self {
            level,
            way,
            prospects: FxHashMap::default(),
            work: unfrozen.work,
            unfrozen,
            verdicts: FxHashMap::default(),
            frozen: Vec::new(),
            group: Vec::new(),
            area: Vec::new(),
            position: Position::new(level),
            barriers,
            matching: Matching::default(),
            trial: Trial::new(level, way),
            marks: level.table(0),
            mark: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.prospects.len() * (200 + 9 * self.level.cell_count()) + 20 * self.verdicts.capacity()
    }

    /// The prospects of the boxes, with the frozen ones as walls; `None` if that leaves a box or a target hopeless.
    pub(super) fn prospects(&mut self, position: &Position, boxes: &[Cell]) -> Option<Arc<Prospects>> {
        let level = self.level;
        let way = self.way;
        self.work += level.cell_count() / 2 + 4 * boxes.len();
        self.position.copy(position);
        boxes.clone_into(&mut self.frozen);
        self.position.thaw(way, &self.unfrozen.live, &mut self.frozen);
        self.frozen.sort_unstable();
        if !self.frozen.iter().all(|&cell| level.is_target(way, cell))
            || (way == Way::Backward && !self.position.is_reached(level.player))
        {
            return None;
        }
        if self.prospects.len() * level.cell_count() > KEPT_CELLS {
            self.prospects.clear();
        }
        let prospects = self.prospects.entry(level.boxes_key(&self.frozen)).or_insert_with(|| {
            let prospects = Prospects::new(level, way, &mut self.barriers, &self.frozen);
            self.work += prospects.work;
            Arc::new(prospects)
        });
        self.matching.offer(boxes.iter().map(|_| true));
        boxes.iter().all(|&cell| self.matching.add(prospects.targets[cell])).then(|| Arc::clone(prospects))
    }

    pub(super) fn is_dead(&mut self, position: &Position, boxes: &[Cell]) -> bool {
        let Some(prospects) = self.prospects(position, boxes) else { return true };
        let earlier = self.mark;
        self.level.floor().any(|seed| {
            let is_new = position.is_fenced(seed) && self.marks[seed] <= earlier;
            is_new && {
                self.gather(position, seed);
                self.fails_trial(position, &prospects)
            }
        })
    }

    /// Collects the fenced area at `seed`, the boxes beside it, and the boxes beside those.
    fn gather(&mut self, position: &Position, seed: Cell) {
        let level = self.level;
        self.mark += 1;
        self.marks[seed] = self.mark;
        self.area.clear();
        self.group.clear();
        self.area.push(seed);
        let mut done = 0;
        while let Some(&cell) = self.area.get(done) {
            done += 1;
            let is_box = position.has_box(cell);
            let beside = level.beside(cell);
            if is_box {
                self.group.push(cell);
                if !beside.iter().any(|&next| position.is_fenced(next) && self.marks[next] == self.mark) {
                    continue;
                }
            }
            for next in beside {
                if (position.has_box(next) || (!is_box && position.is_fenced(next)))
                    && self.marks[next] != self.mark
                {
                    self.marks[next] = self.mark;
                    self.area.push(next);
                }
            }
        }
        self.work += 2 * self.area.len();
    }

    /// A group that the search keeps meeting gets longer and longer trials, so their cost stays in proportion.
    fn fails_trial(&mut self, position: &Position, prospects: &Prospects) -> bool {
        let level = self.level;
        self.group.retain(|cell| self.frozen.binary_search(cell).is_err());
        let around = self.group.iter().flat_map(|&cell| level.rings[cell]);
        let player = around.filter(|&cell| position.is_reached(cell)).min();
        let Some(player) = player.filter(|_| self.group.len() <= LARGEST_GROUP) else { return false };
        let key = level.key(&self.group, player) ^ level.boxes_key(&self.frozen);
        let verdict = self.verdicts.entry(key).or_insert(Verdict::Open(0));
        if let Verdict::Open(meetings) = verdict {
            *meetings += 1;
            if meetings.is_power_of_two() && meetings.ilog2() % 2 == 0 {
                let limit = (8 + 4 * *meetings as usize).min(LONGEST_TRIAL / level.cell_count());
                let fails =
                    self.trial.fails(&self.group, &self.frozen, &self.area, player, &prospects.live, limit);
                self.work += std::mem::take(&mut self.trial.work);
                *verdict = fails.map_or(*verdict, |fails| if fails { Verdict::Dead } else { Verdict::Alive });
            }
        }
        matches!(verdict, Verdict::Dead)
    }
}
