//! Takes detours out of a solution. The search moves a box aside when in doubt, which often turns out to be needless.

use super::attempt::Attempt;
use super::level::{Cell, Level, Way};
use super::moves::Move;
use super::search::End;
use super::steps::Router;
use super::strategy::BREADTH_FIRST;
use super::tables::Tables;
use crate::budget::Budget;

const WORK_LIMIT: usize = 20_000_000;

/// The moves of a solution with the fewest pushes, if the level is so small that it takes milliseconds to find.
pub(super) fn shortest(tables: &Tables) -> Option<Vec<Move>> {
    const MOST_BOXES: usize = 4;
    const WORK: usize = 500_000;
    if tables.level.box_count() > MOST_BOXES {
        return None;
    }
    let End::Solved(moves) = Attempt::new(tables, BREADTH_FIRST, 0).advance(WORK)? else { return None };
    Some(moves)
}

/// Joins two moves of one box into one, wherever the moves between them then need no more pushes in all.
pub(super) fn shorten(level: &Level, moves: &mut Vec<Move>, budget: Budget) {
    let mut router = Router::new(level);
    loop {
        let mut boxes = level.origins(Way::Forward).to_vec();
        let mut player = level.player;
        let before = moves.len();
        let mut first = 0;
        while first < moves.len() && router.work < WORK_LIMIT && !budget.is_out_of_time() {
            if let Some((count, joined)) = join(&mut router, &boxes, player, &moves[first..]) {
                moves.splice(first..first + count, joined);
            } else {
                moves[first].apply(&mut boxes);
                player = moves[first].player;
                first += 1;
            }
        }
        if moves.len() == before {
            return;
        }
    }
}

/// Tries to join the first of `moves` with the next one of its box, at the time of either. Returns how many moves are
/// replaced, and by which.
fn join(router: &mut Router, boxes: &[Cell], player: Cell, moves: &[Move]) -> Option<(usize, Vec<Move>)> {
    let second = 1 + moves[1..].iter().position(|step| step.from == moves[0].to)?;
    let joined = [Move { from: moves[0].from, ..moves[second] }];
    // The move after the two shows that the player can go on.
    let window = &moves[..moves.len().min(second + 2)];
    let between = &window[1..second];
    let after = &window[second + 1..];
    let mut pushes = |moves: &[Move]| -> Option<usize> {
        let mut boxes = boxes.to_vec();
        let mut player = player;
        let mut route =
            |step: &Move| router.route(&mut boxes, std::mem::replace(&mut player, step.player), *step);
        moves.iter().map(|step| Some(route(step)?.len())).sum()
    };
    let choices = [[between, &joined, after].concat(), [&joined, between, after].concat()];
    let (fewest, choice) = choices.into_iter().filter_map(|choice| Some((pushes(&choice)?, choice))).min()?;
    (fewest <= pushes(window)?).then_some((window.len(), choice))
}
