//! The Sokoban solver's outcomes and ratings, and the bundled gate against its promise.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use judge_problems::sokoban::{Board, generate, generate_rated, validate};
use judge_reference::Budget;
use judge_reference::sokoban::{rate, solve};

/// Breadth-first search over the player's steps. Returns whether there is a solution, and the states seen.
fn plain_search(board: &Board) -> (bool, usize) {
    let goals: Vec<usize> = board.goals().collect();
    let start = (board.player(), board.boxes().collect::<Vec<_>>());
    let mut seen = HashSet::from([start.clone()]);
    let mut queue = VecDeque::from([start]);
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
fn a_tiny_level_is_solved_with_the_fewest_pushes() {
    let board = Board::parse(b"########\n#     .#\n#   $$.#\n####   #\n   #@ ##\n   ####").unwrap();
    let review = validate(&board, solve(&board, Budget::work()).unwrap().as_bytes());
    assert!(review.details.contains(&("pushes", 4)), "{}", review.message);
}

#[test]
fn threads_do_not_change_the_answer() {
    for seed in 0..8 {
        let board = generate(seed, &["boxes=10".to_owned()]).unwrap();
        let on =
            |threads: usize| solve(&board, Budget::work().on_threads(threads.try_into().unwrap())).unwrap();
        assert_eq!([on(3), on(64)], [on(1), on(1)]);
    }
}

#[test]
fn it_solves_a_hall_of_100_by_100_with_hundreds_of_boxes() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cells: Vec<u8> =
        format!("{0}\n{1}{0}\n", "#".repeat(100), format!("#{:98}#\n", "").repeat(98)).into();
    let mut places: Vec<usize> =
        (1..33).flat_map(|row| (1..33).map(move |column| 3 * (101 * row + column))).collect();
    random.shuffle(&mut places);
    places
        .iter()
        .zip(b"$.".repeat(200).into_iter().chain(*b"@"))
        .for_each(|(&at, letter)| cells[at] = letter);
    let answer = solve(&Board::parse(&cells).unwrap(), Budget::work()).unwrap();
    assert!(answer.len() > 600);
}

/// Problems name their maps by seed, so a change to the solver must leave these as they are.
#[test]
fn a_difficulty_gives_the_same_map_in_every_release() {
    let map = |arguments: &str| {
        generate_rated(7, &arguments.split(' ').map(str::to_owned).collect::<Vec<_>>(), rate)
    };
    let maps: Vec<Board> =
        (1..=5).map(|difficulty| map(&format!("difficulty={difficulty}")).unwrap()).collect();
    assert_eq!(maps.iter().map(|map| rate(map).unwrap()).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
    let marks: Vec<_> = maps.iter().map(|map| (map.boxes().count(), map.boxes().sum::<usize>())).collect();
    assert_eq!(marks, [(2, 93), (3, 181), (6, 416), (9, 765), (12, 1359)]);
    assert!(plain_search(&maps[0]).1 < plain_search(&maps[1]).1);

    assert_eq!(map("boxes=4").unwrap(), generate(7, &["boxes=4".to_owned()]).unwrap());
    assert_eq!(map("boxes=5 difficulty=3").unwrap().boxes().count(), 5);
    assert_eq!(
        map("boxes=1 difficulty=4").unwrap_err().to_string(),
        "none of 40 maps with boxes=1 has difficulty 4, which is usual with boxes=9"
    );
    assert_eq!(rate(&Board::parse(b"#######\n#@$$..#\n#######").unwrap()), None);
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
