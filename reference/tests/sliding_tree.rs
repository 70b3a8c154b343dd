//! The sliding-tree solver at its edges.

use std::time::Duration;

use judge_problems::sliding_tree::{Board, generate, validate};
use judge_reference::Budget;
use judge_reference::sliding_tree::solve;

#[test]
fn tiles_that_form_no_complete_tree_get_a_better_partial_one() {
    // Only straight pieces and corners: a tree needs ends.
    let board = Board::parse(b"6 432\n5a5a5a\n3c963c\na5a5a5\n96c396\n5a3c5a\nc369a0\n").unwrap();
    let review = validate(&board, solve(&board, Budget::work()).as_bytes());
    assert!(review.accepted && review.score > validate(&board, b"").score, "{}", review.message);
}

#[test]
fn a_finished_board_needs_no_move() {
    let board = Board::parse(b"6 432\nc55551\ne55551\ne55551\ne55551\ne55551\n655510\n").unwrap();
    assert_eq!(solve(&board, Budget::work()), "\n");
}

#[test]
fn there_is_a_legal_answer_when_there_is_no_time() {
    for seed in 0..200 {
        let board = generate(seed, &[]).unwrap();
        assert!(
            validate(&board, solve(&board, Budget::time(Duration::ZERO)).as_bytes()).accepted,
            "seed {seed}"
        );
    }
}
