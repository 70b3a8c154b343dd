//! Learns `weights.txt` from the beam's own routes.
//!
//! When a beam finishes, one of the positions that it kept at each depth has turned out to lie on the route. A
//! lesson moves the weights so that this winner gets a lower estimate than its rivals at that depth: it is a
//! logistic regression, by the Adam method. Better weights find shorter routes, which make better lessons.
//!
//! ```sh
//! cargo test --release -p judge-reference --lib learn_the_weights -- --ignored --nocapture
//! ```

use std::ops::Range;

use fastrand::Rng;
use judge_problems::sliding_tree::generate;

use super::beam::{Beam, Progress};
use super::estimate::Estimate;
use super::grid::Grid;
use super::plan::{Plan, Position};
use super::weights::{FEATURES, OFFSETS, Offset, PAIRS, Symmetry, UNIT, features};
use super::{trees, twins};
use crate::budget::Budget;

const COUNT: usize = FEATURES + 3 * OFFSETS * OFFSETS;
/// A position whose estimate is lower by this much is e times as likely to win.
const SCALE: f64 = 64.0;
const RIVALS: usize = 7;
/// It pulls the weights of rare pairs towards zero.
const DECAY: f64 = 0.05;

/// A plan, on a board of this size.
type Exercise = (usize, Plan);

/// Where learning starts: distances, and a charge for two tiles that must pass each other in one row or column.
fn plain_weights() -> Vec<i32> {
    let mut weights = vec![0; COUNT];
    weights[1..3].copy_from_slice(&[45, 40]);
    for (first, second) in (-2..=2).flat_map(|first| (-2..first - 1).map(move |second| (first, second))) {
        weights[PAIRS[0].weight(Offset::new((first, 0)), Offset::new((second, 0))).unwrap()] = 190;
    }
    weights
}

/// For each weight, the first that must equal it because the board's symmetries turn the one into the other.
/// `None` holds a weight at zero: two neighbours that both stay as they are cost nothing.
fn ties() -> Vec<Option<usize>> {
    let mut ties: Vec<Option<usize>> = (0..COUNT).map(Some).collect();
    for pair in PAIRS.iter().step_by(2) {
        let along: Symmetry = if pair.down == 0 { |x, y| (x, -y) } else { |x, y| (y, x) };
        let round: Symmetry = |x, y| (-x, -y);
        let is_still = |offset: Offset| offset == Offset::new((0, 0)) || offset == Offset::WALL;
        for at in 0..OFFSETS * OFFSETS {
            let a = Offset((at / OFFSETS) as u8);
            let b = Offset((at % OFFSETS) as u8);
            let images = [(a, b), (b.seen(round), a.seen(round))];
            let images = images.into_iter().flat_map(|(a, b)| [(a, b), (a.seen(along), b.seen(along))]);
            let first = images.filter_map(|(a, b)| pair.weight(a, b)).min();
            ties[pair.weight(a, b).unwrap()] = first.filter(|_| !(is_still(a) && is_still(b)));
        }
    }
    ties
}

fn exercises(weights: &[i32], seeds: Range<u64>, plans_of_a_board: usize) -> Vec<Exercise> {
    let of_board = |seed: u64| {
        let board = generate(seed, &[]).unwrap();
        let grid = Grid::new(board.size());
        let estimate = Estimate::new(&grid, weights.to_vec());
        let plans = trees::search(&estimate, &grid.picture(board.tiles()), plans_of_a_board, Budget::work());
        plans.unwrap().into_iter().map(move |plan| (board.size(), plan))
    };
    seeds.flat_map(of_board).collect()
}

/// For each slide of the route, the winner and some rivals. `None` if the beam stalls.
fn play(estimate: &Estimate, plan: &Plan, width: usize, random: &mut Rng) -> Option<Vec<Vec<Position>>> {
    let mut plan = plan.clone();
    twins::settle(estimate, &mut plan);
    let mut beam = Beam::new(estimate, &plan);
    let mut rounds: Vec<Vec<Position>> = Vec::new();
    while beam.progress() == Progress::Going {
        beam.advance(width);
        let kept = &beam.positions;
        rounds.push((0..=RIVALS).map(|_| kept[random.usize(..kept.len())]).collect());
    }
    let mut winner = plan.position;
    for (step, round) in beam.trail().iter().zip(&mut rounds) {
        step.apply(&mut winner);
        round[0] = winner;
    }
    (beam.progress() == Progress::Finished).then_some(rounds)
}

/// Adds the slope, by each weight, of how unlikely the estimate makes it that the first of `round` wins.
fn add_slopes(estimate: &Estimate, plan: &Plan, round: &[Position], slopes: &mut [f64]) {
    let costs: Vec<i32> = round.iter().map(|position| estimate.of(position, plan.hole)).collect();
    let lowest = costs.iter().min().unwrap();
    let odds: Vec<f64> = costs.iter().map(|cost| (f64::from(lowest - cost) / SCALE).exp()).collect();
    for (index, position) in round.iter().enumerate() {
        let surprise = f64::from(index == 0) - odds[index] / odds.iter().sum::<f64>();
        for &cell in estimate.grid.cells.iter().filter(|&&cell| position.homes[cell] != cell) {
            let sizes = features(estimate.grid, plan.hole, cell, position.homes[cell]);
            for (slope, size) in slopes.iter_mut().zip(sizes) {
                *slope += surprise * f64::from(size) / f64::from(UNIT);
            }
        }
        estimate.for_each_pair(position, |pair, first, second| {
            slopes[PAIRS[pair].weight(first, second).unwrap()] += surprise;
        });
    }
}

/// Gives `lessons` of two routes each, at a rate that falls from `rate` to nothing.
fn learn(start: &[i32], exercises: &[Exercise], lessons: i32, width: usize, rate: f64) -> Vec<i32> {
    let ties = ties();
    let mut random = Rng::with_seed(0);
    let mut weights: Vec<f64> = start.iter().map(|&weight| f64::from(weight) / SCALE).collect();
    let rounded = |weights: &[f64]| -> Vec<i32> {
        ties.iter().map(|tie| tie.map_or(0, |first| (weights[first] * SCALE).round() as i32)).collect()
    };
    let mut means = vec![0.0; COUNT];
    let mut squares = vec![0.0; COUNT];
    for lesson in 1..=lessons {
        let mut slopes = vec![0.0; COUNT];
        for (size, plan) in [(); 2].map(|()| &exercises[random.usize(..exercises.len())]) {
            let grid = Grid::new(*size);
            let estimate = Estimate::new(&grid, rounded(&weights));
            let rounds = play(&estimate, plan, width, &mut random).unwrap_or_default();
            // At first the beam keeps every position, and at the last slide it keeps none.
            for round in rounds.iter().take(rounds.len().saturating_sub(6)).skip(6).step_by(3) {
                add_slopes(&estimate, plan, round, &mut slopes);
            }
        }
        let mut tied = vec![0.0; COUNT];
        ties.iter().zip(slopes).for_each(|(tie, slope)| tie.iter().for_each(|&first| tied[first] += slope));
        let rate = rate * (1.0 - f64::from(lesson - 1) / f64::from(lessons));
        for at in 0..COUNT {
            let slope = tied[at] + if at < FEATURES { 0.0 } else { DECAY * weights[at] };
            means[at] = 0.8 * means[at] + 0.2 * slope;
            squares[at] = 0.99 * squares[at] + 0.01 * slope * slope;
            weights[at] -= rate * means[at] / ((squares[at] / (1.0 - 0.99_f64.powi(lesson))).sqrt() + 0.3);
        }
    }
    rounded(&weights)
}

/// The mean share of the allowed slides that the routes take. A beam that stalls counts as a quarter.
fn examine(weights: &[i32], exercises: &[Exercise], width: usize) -> f64 {
    let share = |(size, plan): &Exercise| {
        let grid = Grid::new(*size);
        let rounds = play(&Estimate::new(&grid, weights.to_vec()), plan, width, &mut Rng::with_seed(0));
        rounds.map_or(0.25, |rounds| rounds.len() as f64 / (2 * size.pow(3)) as f64)
    };
    exercises.iter().map(share).sum::<f64>() / exercises.len() as f64
}

fn text(weights: &[i32]) -> String {
    let mut text = "# Written by training.rs, and read by weights.rs.\n# Features\n".to_owned();
    let line =
        |weights: &[i32]| weights.iter().map(|weight| format!("{weight:5}")).collect::<String>() + "\n";
    text += &line(&weights[..FEATURES]);
    let titles = [
        "A tile and the one on its right",
        "A tile and the one diagonally below that",
        "A home and the one on its right",
    ];
    for (title, table) in titles.iter().zip(weights[FEATURES..].chunks(OFFSETS * OFFSETS)) {
        text +=
            &format!("# {title}: a row for each offset of the first, and a column for each of the second\n");
        text.extend(table.chunks(OFFSETS).map(line));
    }
    text
}

#[test]
fn a_few_lessons_shorten_the_routes_of_other_boards() {
    let plain = plain_weights();
    let learned = learn(&plain, &exercises(&plain, 1000..1002, 10), 60, 100, 0.05);
    let others = exercises(&plain, 2000..2002, 10);
    let before = examine(&plain, &others, 100);
    let after = examine(&learned, &others, 100);
    assert!(after < 0.95 * before, "{before} became {after}");
}

#[test]
#[ignore = "takes minutes, and rewrites weights.txt"]
fn learn_the_weights() {
    let plain = plain_weights();
    // Better weights prefer other trees, so the second course has new exercises.
    let first = learn(&plain, &exercises(&plain, 1000..1100, 3), 1500, 300, 0.03);
    let second = learn(&first, &exercises(&first, 1100..1700, 3), 8000, 500, 0.01);
    let others = exercises(&first, 2000..2100, 3);
    let [before, after] = [&plain, &second].map(|weights| examine(weights, &others, 300));
    println!("routes take {before:.4} of the allowed slides before learning, and {after:.4} after");
    assert!(after < 0.9 * before);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/sliding_tree/weights.txt"), text(&second))
        .unwrap();
}
