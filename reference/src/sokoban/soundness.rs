//! Every strategy and every deadlock proof, against exhaustive search on small random boards.

use std::collections::HashSet;

use judge_problems::sokoban::{Board, validate};

use super::attempt::Attempt;
use super::deadlock::Deadlocks;
use super::level::{Cell, Level, Way};
use super::position::Position;
use super::search::End;
use super::strategy::{BREADTH_FIRST, STEADY, draw};
use super::tables::Tables;
use super::{shorten, solve, steps};
use crate::{Budget, Unsolved};

/// Up to six by five cells with some walls. Few boxes start at the edge, or most boards would be dead at once.
fn random_board(random: &mut fastrand::Rng) -> Board {
    let width = random.usize(4..7);
    let height = random.usize(4..6);
    let wall = "#".repeat(width + 2) + "\n";
    let row = format!("#{}#\n", " ".repeat(width));
    let mut cells: Vec<u8> = format!("{wall}{}{wall}", row.repeat(height)).into();
    let mut free: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == b' ').collect();
    random.shuffle(&mut free);
    free.drain(..free.len() - random.usize(14..21).min(free.len())).for_each(|at| cells[at] = b'#');
    let boxes = random.usize(1..6);
    free.iter().take(boxes).for_each(|&at| cells[at] = b'.');
    random.shuffle(&mut free);
    let is_inner =
        |at: usize| [1, width + 3].iter().any(|step| cells[at - step] != b'#' && cells[at + step] != b'#');
    free.sort_by_key(|&at| cells[at] != b'.' && !is_inner(at));
    let player = free.remove(random.usize(..free.len()));
    cells[player] = if cells[player] == b'.' { b'+' } else { b'@' };
    free.iter().take(boxes).for_each(|&at| cells[at] = if cells[at] == b'.' { b'*' } else { b'$' });
    Board::parse(&cells).unwrap()
}

/// All that single steps lead to: from the start, or with pulls from the solved board.
fn reachable(level: &Level, way: Way) -> HashSet<(Vec<Cell>, Cell)> {
    let origins = level.origins(way);
    let players = level
        .floor()
        .filter(|cell| if way == Way::Forward { *cell == level.player } else { !origins.contains(cell) });
    let mut pending: Vec<_> = players.map(|player| (origins.to_vec(), player)).collect();
    let mut seen = HashSet::new();
    while let Some((boxes, player)) = pending.pop() {
        if !seen.insert((boxes.clone(), player)) {
            continue;
        }
        let is_free = |cell: Cell| cell >= level.islands && !boxes.contains(&cell);
        for direction in 0..4 {
            let next = level.next(player, direction);
            let (from, to) = match way {
                Way::Forward => (next, level.next(next, direction)),
                Way::Backward => (level.next(player, direction ^ 2), player),
            };
            if is_free(next) {
                pending.push((boxes.clone(), next));
            }
            if boxes.contains(&from) && is_free(to) && (way == Way::Forward || is_free(next)) {
                let mut after: Vec<Cell> =
                    boxes.iter().map(|&cell| if cell == from { to } else { cell }).collect();
                after.sort_unstable();
                pending.push((after, next));
            }
        }
    }
    seen
}

#[test]
fn every_strategy_agrees_with_exhaustive_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut counts = [0, 0];
    let mut saved = 0;
    for _ in 0..4000 {
        let board = random_board(&mut random);
        let Ok(level) = Level::new(&board) else { continue };
        let is_solvable =
            reachable(&level, Way::Forward).iter().any(|(boxes, _)| boxes == level.targets(Way::Forward));
        counts[usize::from(is_solvable)] += 1;
        match solve(&board, Budget::work()) {
            Ok(_) => assert!(is_solvable, "\n{board}"),
            Err(error) => {
                assert!(!is_solvable && matches!(error, Unsolved::Unsolvable(_)), "{error}\n{board}")
            }
        }

        let tables = Tables::new(&level, Budget::work());
        for strategy in STEADY.into_iter().chain([BREADTH_FIRST, draw(&mut random), draw(&mut random)]) {
            match Attempt::new(&tables, strategy, 10_000).advance(usize::MAX).unwrap() {
                End::Exhausted => assert!(!is_solvable, "\n{board}"),
                End::Solved(mut moves) => {
                    let pushes = |moves: &[_]| {
                        let review = validate(&board, steps::spell(&level, moves).as_bytes());
                        assert!(review.accepted, "{}\n{board}", review.message);
                        review.details.iter().find(|(name, _)| *name == "pushes").unwrap().1
                    };
                    let before = pushes(&moves);
                    shorten::shorten(&level, &mut moves, Budget::work());
                    saved += before.checked_sub(pushes(&moves)).expect("shortening adds no push");
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 500) && saved > 50, "{counts:?} {saved}");
}

#[test]
fn no_position_that_can_be_solved_is_called_dead() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut counts = [0, 0];
    for _ in 0..1500 {
        let board = random_board(&mut random);
        let Ok(level) = Level::new(&board) else { continue };
        let reached = [Way::Forward, Way::Backward].map(|way| reachable(&level, way));
        for way in [Way::Forward, Way::Backward] {
            let mut deadlocks = Deadlocks::new(&level, way);
            let mut position = Position::new(&level);
            let mut is_dead = |(boxes, player): &&(Vec<Cell>, Cell)| {
                position.set(boxes, *player);
                deadlocks.is_dead(&position, boxes)
            };
            assert_eq!(reached[way.reverse() as usize].iter().find(&mut is_dead), None, "{way:?}\n{board}");
            counts[way as usize] += reached[way as usize].iter().filter(is_dead).count();
        }
    }
    assert!(counts.iter().all(|&dead| dead > 10_000), "{counts:?}");
}
