//! The sliding tree's parser, validator and generator.

use judge_problems::Review;
use judge_problems::sliding_tree::{Board, generate, validate};

const SAMPLE: &str = "6 432\n62ce43\na068f9\na89da9\n5d93cb\n276253\n424ba8\n";
/// A comb: the first column is its spine. The empty square is in the corner.
const COMB: &str = "6 432\nc55551\ne55551\ne55551\ne55551\ne55551\n655510\n";

fn review(board: &str, output: &str) -> Review {
    validate(&Board::parse(board.as_bytes()).unwrap(), output.as_bytes())
}

#[test]
fn seed_zero_is_the_sample() {
    assert_eq!(generate(0, &[]).unwrap().to_string(), SAMPLE);
}

#[test]
fn scores_follow_the_contest() {
    assert_eq!(review(SAMPLE, "RRRDLUULDDDDLUUUR\n").score, 200_000);
    assert_eq!(review(SAMPLE, "RRRDLUULDDDDLUUUR").details, [("tree_size", 14), ("moves", 17)]);
    assert_eq!(review(SAMPLE, " \n").score, 71_429);
    assert_eq!(review(COMB, "").score, 1_000_000);
    assert_eq!(review(COMB, "\n LR \n").score, 997_685);
    assert_eq!(review(COMB, &"LR".repeat(216)).score, 500_000);
}

#[test]
fn a_half_is_rounded_up() {
    let comb = format!("8 1024\nc5555551\n{}65555510\n", "e5555551\n".repeat(6));
    // 500000 · (2 − 16/1024) = 992187.5
    assert_eq!(review(&comb, &"LR".repeat(8)).score, 992_188);
}

#[test]
fn a_group_with_a_cycle_counts_for_nothing() {
    let looped = COMB.replacen("c55551\ne55551", "cd5551\ne75551", 1).replace("655510", "655410");
    assert_eq!(review(&looped, "").details[0], ("tree_size", 2));
}

#[test]
fn illegal_moves_are_reported_by_number() {
    let table = [
        ("UU".to_owned(), "move 2 (U) takes the empty square off the board from row 1, column 2"),
        ("R D".to_owned(), "move 2 is a space; the output must be one line of U, D, L and R"),
        ("R\nD".to_owned(), "move 2 is a line break; the output must be one line of U, D, L and R"),
        ("RRd".to_owned(), "move 3 is 'd'; the output must be one line of U, D, L and R"),
        ("RL".repeat(216) + "R", "move 433 is one too many: T is 432 and the output has 433 characters"),
    ];
    for (output, message) in table {
        let review = review(SAMPLE, &output);
        assert_eq!((review.accepted, review.score, review.message.as_str()), (false, 0, message));
    }
}

#[test]
fn malformed_boards_are_refused_with_the_cause() {
    let table = [
        (String::new(), "expected N and T"),
        (SAMPLE.replace("6 432", "11 2662"), "from 6 to 10"),
        (SAMPLE.replace("6 432", "6 433"), "T must be 2*N^3 = 432"),
        (SAMPLE.replace("424ba8\n", ""), "5 rows, not 6"),
        (SAMPLE.replace("a068f9", "a068f"), "row 2 has 5 digits"),
        (SAMPLE.replace("a068f9", "a068g9"), "row 2, column 5 is 'g'"),
        (SAMPLE.replace("a068f9", "a168f9"), "0 empty squares"),
        (SAMPLE.replace("a068f9", "a008f9"), "2 empty squares"),
        (format!("{SAMPLE}UDLR"), "\"UDLR\" follows"),
    ];
    for (input, cause) in table {
        let error = Board::parse(input.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{input}: {error}");
    }
}
