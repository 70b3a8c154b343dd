//! The Sokoban solver against exhaustive search, and the bundled gate against its promise.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use judge_problems::sokoban::Board;
use judge_reference::sokoban::solve;
use judge_reference::{Budget, Unsolved};

/// Breadth-first search over the player's steps. Returns whether there is a solution, and the states seen.
fn plain_search(board: &Board) -> (bool, usize) {
    let goals: Vec<usize> = board.goals().collect();
    let start = (board.player(), board.boxes().collect::<Vec<_>>());
    let (mut seen, mut queue) = (HashSet::from([start.clone()]), VecDeque::from([start]));
    while let Some((player, boxes)) = queue.pop_front() {
        if boxes == goals {
            return (true, seen.len());
        }
        for step in [-1, 1, -(board.width() as isize), board.width() as isize] {
            let next = player.wrapping_add_signed(step);
            let mut after = boxes.clone();
            if let Ok(index) = boxes.binary_search(&next) {
                after[index] = next.wrapping_add_signed(step);
                if board.is_wall(after[index]) || boxes.contains(&after[index]) {
                    continue;
                }
                after.sort_unstable();
            }
            if !board.is_wall(next) && seen.insert((next, after.clone())) {
                queue.push_back((next, after));
            }
        }
    }
    (false, seen.len())
}

/// Five by four cells with a few walls. Boxes start away from the edge, or most boards would be dead at once.
fn random_board(random: &mut fastrand::Rng) -> Board {
    let mut cells: Vec<u8> = format!("#######\n{}#######\n", "#     #\n".repeat(4)).into();
    let mut free: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == b' ').collect();
    random.shuffle(&mut free);
    free.drain(..random.usize(0..4)).for_each(|at| cells[at] = b'#');
    let boxes = random.usize(1..5);
    free.iter().take(boxes).for_each(|&at| cells[at] = b'.');
    random.shuffle(&mut free);
    free.sort_by_key(|&at| cells[at] != b'.' && !((2..5).contains(&(at % 8)) && (2..4).contains(&(at / 8))));
    let player = free.remove(random.usize(..free.len()));
    cells[player] = if cells[player] == b'.' { b'+' } else { b'@' };
    free.iter().take(boxes).for_each(|&at| cells[at] = if cells[at] == b'.' { b'*' } else { b'$' });
    Board::parse(&cells).unwrap()
}

#[test]
fn it_agrees_with_exhaustive_search_on_what_can_be_solved() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut counts = [0, 0];
    for _ in 0..1500 {
        let board = random_board(&mut random);
        let (is_solvable, _) = plain_search(&board);
        match solve(&board, Budget::work()) {
            Ok(_) => assert!(is_solvable, "\n{board}"),
            Err(error) => {
                assert!(!is_solvable && matches!(error, Unsolved::Unsolvable(_)), "{error}\n{board}")
            }
        }
        counts[usize::from(is_solvable)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn it_says_why_a_board_has_no_answer() {
    let outcome = |board: &str, budget| {
        solve(&Board::parse(board.as_bytes()).unwrap(), budget).unwrap_or_else(|error| error.to_string())
    };
    let wall = "#".repeat(129);
    let table = [
        ("#####\n#$@.#\n#####", "the board is unsolvable: the box at row 2, column 2 can never reach a goal"),
        ("#######\n#@$$..#\n#######", "the board is unsolvable: no order of pushes puts every box on a goal"),
        ("######\n#@$#.#\n######", "the board is unsolvable: walls cut off row 2, column 5 from the player"),
        ("#######\n#@$.#*#\n#######", "R\n"),
        ("###\n#@#\n###", "\n"),
        (
            &format!("{wall}\n#@$.#\n{wall}"),
            "the board is too large to solve: the limit is 128 rows and columns and 1000 boxes",
        ),
    ];
    for (board, expected) in table {
        assert_eq!(outcome(board, Budget::work()), expected);
    }
    assert_eq!(
        outcome("#####\n#@$.#\n#####", Budget::time(Duration::ZERO)),
        "no solution found within the solver's time limit"
    );
}

#[test]
fn a_plain_search_passes_the_gate_in_under_50_000_states() {
    let gate = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata/sokoban/gate")).unwrap();
    let inputs: Vec<_> =
        gate.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "in").collect();
    assert!(inputs.len() > 3);
    for path in inputs {
        let (is_solved, states) = plain_search(&Board::parse(&std::fs::read(&path).unwrap()).unwrap());
        assert!(is_solved && states < 50_000, "{}: {states}", path.display());
    }
}
