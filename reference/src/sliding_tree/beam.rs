//! A beam search over slides: after each slide, only the `width` cheapest boards are kept. A board's cost
//! is the sum of its tiles' distances from home.

use super::grid::{Direction, Grid, MAX_CELLS};
use super::lines::Route;
use super::plan::Plan;
use crate::Budget;

/// The search has stalled when this many slides bring no cheaper board.
const STALL: usize = 30;

/// The slides that carry out `plan`, or `None` if the time runs out.
pub(super) fn route(grid: &Grid, plan: &Plan, width: usize, budget: Budget) -> Option<String> {
    let mut random = fastrand::Rng::with_seed(0);
    let keys: Keys = (0..grid.cell_count()).map(|_| std::array::from_fn(|_| random.u32(..))).collect();
    let mut route = Route::new(grid, plan);
    loop {
        for direction in descend(grid, &keys, &route, width, budget)? {
            route.slide(direction);
        }
        if route.is_finished() {
            return Some(route.moves);
        }
        route.finish_line();
    }
}

/// For each cell and each home of the tile on it, a Zobrist key.
type Keys = Vec<[u32; MAX_CELLS]>;

struct State {
    plan: Plan,
    cost: i32,
    hash: u32,
    /// The slide that would undo the last one.
    undo: Option<Direction>,
}

/// A slide from one of the beam's states. Its order is total, so the beam does not depend on how it is sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: i32,
    hash: u32,
    /// The state's index times four, plus the direction.
    link: u32,
}

/// The slides to the cheapest board that is found before the search stalls.
fn descend(grid: &Grid, keys: &Keys, from: &Route, width: usize, budget: Budget) -> Option<Vec<Direction>> {
    let plan = from.plan.clone();
    let tiles = (0..grid.cell_count()).filter(|&cell| cell != plan.empty);
    let cost = tiles.map(|cell| grid.distance(cell, plan.home(cell))).sum();
    let mut beam = vec![State { plan, cost, hash: 0, undo: None }];
    let mut next_beam = Vec::new();
    let mut candidates = Vec::new();
    let mut links: Vec<Vec<u32>> = Vec::new();
    let (mut best_cost, mut best_depth) = (cost, 0);

    while best_cost > 0 && links.len() < best_depth + STALL {
        if budget.is_out_of_time() {
            return None;
        }
        candidates.clear();
        for (index, state) in beam.iter().enumerate() {
            for direction in (0..4).filter(|&direction| Some(direction) != state.undo) {
                let Some(cell) = grid.next(state.plan.empty, direction).filter(|&cell| !from.locked[cell])
                else {
                    continue;
                };
                let (empty, home) = (state.plan.empty, state.plan.home(cell));
                let cost = state.cost + grid.distance(empty, home) - grid.distance(cell, home);
                let hash = state.hash ^ keys[empty][home] ^ keys[cell][home];
                candidates.push(Candidate { cost, hash, link: (4 * index + direction) as u32 });
            }
        }
        // Equal boards have equal costs and hashes, so sorting brings them together.
        candidates.sort_unstable();
        candidates.dedup_by_key(|candidate| (candidate.cost, candidate.hash));
        candidates.truncate(width);

        next_beam.clear();
        next_beam.extend(candidates.iter().map(|&Candidate { cost, hash, link }| {
            let (mut plan, direction) = (beam[link as usize / 4].plan.clone(), link as usize % 4);
            plan.slide(grid, direction);
            State { plan, cost, hash, undo: Some(direction ^ 2) }
        }));
        std::mem::swap(&mut beam, &mut next_beam);
        links.push(candidates.iter().map(|candidate| candidate.link).collect());
        if let Some(first) = beam.first().filter(|first| first.cost < best_cost) {
            (best_cost, best_depth) = (first.cost, links.len());
        }
    }

    let mut directions = vec![0; best_depth];
    let mut index = 0;
    for depth in (0..best_depth).rev() {
        let link = links[depth][index] as usize;
        (index, directions[depth]) = (link / 4, link % 4);
    }
    Some(directions)
}
