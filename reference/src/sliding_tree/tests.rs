//! Checks what the search keeps up to date step by step against the same thing worked out afresh.

use fastrand::Rng;
use judge_problems::sliding_tree::generate;

use super::estimate::Estimate;
use super::grid::{Direction, Grid, Picture};
use super::plan::Plan;
use super::router::Router;
use super::{lines, shorten, weights};
use crate::budget::Budget;

pub(super) fn board(seed: u64) -> (Grid, Picture) {
    let board = generate(seed, &[]).unwrap();
    let grid = Grid::new(board.size());
    let tiles = grid.picture(board.tiles());
    (grid, tiles)
}

/// A plan for the tiles in any order, which has any hole and either parity.
fn any_plan(grid: &Grid, tiles: &Picture, random: &mut Rng) -> Plan {
    let mut kinds: Vec<u8> = grid.cells.iter().map(|&cell| tiles[cell]).collect();
    random.shuffle(&mut kinds);
    Plan::cheapest(grid, tiles, &grid.picture(&kinds))
}

fn any_direction(grid: &Grid, plan: &Plan, random: &mut Rng) -> Direction {
    std::iter::repeat_with(|| random.u8(..4))
        .find(|&direction| grid.contains(plan.empty.next(direction)))
        .unwrap()
}

#[test]
fn the_estimate_follows_slides_and_trades_and_only_trades_change_the_parity() {
    for seed in 0..10 {
        let (grid, tiles) = board(seed);
        let mut random = Rng::with_seed(seed);
        let estimate = Estimate::new(&grid, weights::learned());
        let mut plan = any_plan(&grid, &tiles, &mut random);
        let singles = estimate.singles(plan.hole);
        let twins = plan.twins(&grid).collect::<Vec<_>>();
        let mut cost = estimate.of(&plan.position, plan.hole);
        let mut is_odd = plan.is_odd(&grid);
        for _ in 0..300 {
            if random.bool() {
                let from = plan.empty.next(any_direction(&grid, &plan, &mut random));
                cost += estimate.slide(singles, &mut plan.position, from, plan.empty);
                plan.empty = from;
            } else {
                let (a, b) = twins[random.usize(..twins.len())];
                cost += estimate.trade(singles, &mut plan.position, a, b);
                is_odd = !is_odd;
            }
            assert_eq!((cost, is_odd), (estimate.of(&plan.position, plan.hole), plan.is_odd(&grid)));
        }
    }
}

#[test]
fn lines_carry_out_any_plan() {
    for seed in 0..40 {
        let (grid, tiles) = board(seed);
        let plan = any_plan(&grid, &tiles, &mut Rng::with_seed(seed));
        assert_eq!(Plan::of_route(&grid, &tiles, &lines::route(&grid, plan.clone())).picture, plan.picture);
    }
}

#[test]
fn a_shortened_route_makes_the_same_picture() {
    for seed in 0..3 {
        let (grid, tiles) = board(seed);
        let plan = any_plan(&grid, &tiles, &mut Rng::with_seed(seed));
        let mut route = lines::route(&grid, plan.clone());
        let estimate = Estimate::new(&grid, weights::learned());
        let before = route.len();
        shorten::run(&mut Router::new(&estimate, Budget::work()), &tiles, &mut route);
        assert_eq!(Plan::of_route(&grid, &tiles, &route).picture, plan.picture);
        assert!(route.len() < before * 3 / 4, "{before} slides became {}", route.len());
    }
}
