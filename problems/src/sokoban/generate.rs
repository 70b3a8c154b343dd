//! Seeded maps that are solvable by construction: lay out rooms, place the goals, pull the boxes away.

use super::Board;
use super::board::members;
use super::rooms::{SIDE, floor_plan, ring, walking_distances};
use super::scramble::{Position, push_distances, region, scramble};
use crate::random::Random;
use crate::{BadInput, arguments};

const MAX_BOXES: usize = 14;
/// Seeds alone go through 2 to this many boxes.
const USUAL_BOXES: u64 = 6;
/// Of this many playable maps, the best rated is kept.
const DRAFTS: usize = 3;
/// These numbers of boxes most often give each difficulty.
const BOXES_BY_DIFFICULTY: [usize; 5] = [2, 3, 6, 9, 12];
/// At most this many maps are rated in the search for one difficulty.
const MOST_RATED: usize = 40;

/// Makes the map of `seed`. The argument `boxes=` (1 to 14) sets its size; otherwise consecutive seeds go
/// through 2 to 6 boxes.
pub fn generate(seed: u64, arguments: &[String]) -> Result<Board, BadInput> {
    let [boxes] = arguments::read(arguments, [("boxes", 1..=MAX_BOXES)])?;
    Ok(map(seed, boxes))
}

/// [`generate`] with one more argument, `difficulty=` (1 to 5): it makes maps until `rate` gives one that figure.
pub fn generate_rated(
    seed: u64,
    arguments: &[String],
    rate: impl Fn(&Board) -> Option<usize>,
) -> Result<Board, BadInput> {
    let known = [("boxes", 1..=MAX_BOXES), ("difficulty", 1..=BOXES_BY_DIFFICULTY.len())];
    let [boxes, difficulty] = arguments::read(arguments, known)?;
    let Some(difficulty) = difficulty else { return Ok(map(seed, boxes)) };
    let usual = BOXES_BY_DIFFICULTY[difficulty - 1];
    let mut random = Random::new(seed);
    let boxes = boxes.unwrap_or(usual);
    let mut maps = std::iter::repeat_with(|| best_draft(&mut random, boxes)).take(MOST_RATED);
    maps.find(|map| rate(map) == Some(difficulty)).ok_or_else(|| {
        bad_input!("none of {MOST_RATED} maps with boxes={boxes} has difficulty {difficulty}, which is usual with boxes={usual}")
    })
}

fn map(seed: u64, boxes: Option<usize>) -> Board {
    best_draft(&mut Random::new(seed), boxes.unwrap_or(2 + (seed % (USUAL_BOXES - 1)) as usize))
}

fn best_draft(random: &mut Random, boxes: usize) -> Board {
    let drafts = std::iter::repeat_with(|| draft(random, boxes)).flatten().take(DRAFTS);
    drafts.max_by_key(|draft| draft.start.rating).expect("drafts are made until enough are playable").board()
}

struct Draft {
    floor: Vec<bool>,
    goals: Vec<usize>,
    start: Position,
}

/// One attempt, which fails when the goals leave no way to pull all the boxes off them.
fn draft(random: &mut Random, boxes: usize) -> Option<Draft> {
    let floor = floor_plan(random, 14 + 7 * boxes);
    let goals = place_goals(&floor, boxes, random)?;
    let mut free = floor.clone();
    goals.iter().for_each(|&cell| free[cell] = false);
    let player = random.pick(&members(&free).collect::<Vec<_>>());
    let mut start = scramble(&floor, &goals, player, random)?;

    let mut free = floor.clone();
    start.boxes.iter().for_each(|&cell| free[cell] = false);
    start.player = random.pick(&members(&region(&free, start.player)).collect::<Vec<_>>());
    Some(Draft { floor, goals, start })
}

/// Places the goals in one or two clusters, which must then be filled in the right order.
fn place_goals(floor: &[bool], boxes: usize, random: &mut Random) -> Option<Vec<usize>> {
    let reach =
        |goal: usize| push_distances(floor, &[goal]).iter().filter(|&&pushes| pushes != usize::MAX).count();
    let mut sites: Vec<usize> = members(floor).filter(|&cell| reach(cell) > 2 * boxes + 1).collect();
    if sites.len() <= 2 * boxes {
        return None;
    }
    let in_first_store = if random.below(3) == 0 { boxes.div_ceil(2) } else { boxes };
    let mut goals = Vec::new();
    for size in [in_first_store, boxes - in_first_store] {
        let distances = walking_distances(floor, random.pick(&sites));
        random.shuffle(&mut sites);
        sites.sort_by_key(|&cell| distances[cell]);
        goals.extend(sites.drain(..size));
    }
    goals.sort_unstable();
    Some(goals)
}

impl Draft {
    /// Crops the canvas and walls in the floor. Cells that touch no floor stay blank, so the outline is ragged.
    fn board(&self) -> Board {
        let span = |coordinate: fn(usize) -> usize| {
            let all = || members(&self.floor).map(coordinate);
            all().min().unwrap_or(1) - 1..all().max().unwrap_or(0) + 2
        };
        let rows = span(|cell| cell / SIDE);
        let columns = span(|cell| cell % SIDE);
        let cells: Vec<usize> =
            rows.flat_map(|row| columns.clone().map(move |column| row * SIDE + column)).collect();
        let layer =
            |has: &dyn Fn(usize) -> bool| -> Vec<bool> { cells.iter().map(|&cell| has(cell)).collect() };

        let mut outside: Vec<bool> = self.floor.iter().map(|&open| !open).collect();
        members(&self.floor).flat_map(ring).for_each(|cell| outside[cell] = false);
        Board {
            width: columns.len(),
            walls: layer(&|cell| !self.floor[cell] && !outside[cell]),
            goals: layer(&|cell| self.goals.contains(&cell)),
            boxes: layer(&|cell| self.start.boxes.contains(&cell)),
            player: cells.partition_point(|&cell| cell < self.start.player),
        }
    }
}
