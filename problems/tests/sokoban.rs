//! Sokoban's parser and validator.

use judge_problems::Review;
use judge_problems::sokoban::{Board, validate};

const SAMPLE: &str = "########\n#     .#\n#   $$.#\n####   #\n   #@ ##\n   ####\n";

fn review(board: &str, output: &str) -> Review {
    validate(&Board::parse(board.as_bytes()).unwrap(), output.as_bytes())
}

#[test]
fn a_solution_is_accepted_in_any_spelling() {
    for output in ["U U R L L U R R", "UuRlluRR\n", "\tUU\r\nRL\x0bLURR"] {
        let review = review(SAMPLE, output);
        assert_eq!((review.accepted, review.score, review.message.as_str()), (true, 1, "8 moves, 4 pushes"));
        assert_eq!(review.details, [("moves", 8), ("pushes", 4)]);
    }
    assert!(review("####\n#@*#\n####", "").accepted);
}

#[test]
fn faults_name_the_move_and_the_place() {
    let table = [
        ("U l", "move 2 (L) walks into the wall at row 4, column 4"),
        ("UUU", "move 3 (U) is blocked: it pushes the box at row 2, column 5 into a wall"),
        ("RUR UL", "move 5 (L) is blocked: it pushes the box at row 3, column 6 into another box"),
        ("U,U", "move 2 is ',', not U, D, L or R; the player is at row 4, column 5"),
        ("", "the output is empty, so 2 of the 2 boxes are not on goals"),
        ("UUR", "after 3 moves, the box at row 2, column 5 is not on a goal"),
    ];
    for (output, message) in table {
        let review = review(SAMPLE, output);
        assert_eq!((review.accepted, review.score, review.message.as_str()), (false, 0, message));
    }
}

#[test]
fn the_board_is_shown_as_it_was_at_the_fault() {
    let picture = "The board after 2 moves:\n########\n#   $ .#\n#   @$.#\n####   #\n   #  ##\n   ####\n";
    assert_eq!(review(SAMPLE, "UUU").explanation.unwrap(), picture);
}

#[test]
fn only_the_end_counts() {
    let review = review("######\n#@$. #\n######", "RR");
    assert!(!review.accepted);
    assert_eq!(review.explanation.unwrap(), "The final board:\n######\n#  +$#\n######\n");
}

#[test]
fn a_large_board_is_shown_in_part() {
    let wall = "#".repeat(1000);
    let picture = review(&format!("{wall}\n#{:>998}#\n{wall}", "@$."), "U").explanation.unwrap();
    assert!(
        picture.contains("@$.#\n") && picture.ends_with("from row 1, column 901 is shown)\n"),
        "{picture}"
    );
}

#[test]
fn blank_lines_comments_and_trailing_spaces_are_not_part_of_the_board() {
    let saved = format!("; a title\n\n{}", SAMPLE.replace('\n', "  \n\n"));
    assert_eq!(Board::parse(saved.as_bytes()).unwrap().to_string(), SAMPLE);
}

#[test]
fn malformed_boards_are_refused_with_the_cause() {
    let table = [
        ("\n \n".to_owned(), "empty"),
        (SAMPLE.replace('@', " "), "0 players"),
        (SAMPLE.replace("#     .", "#    @."), "2 players"),
        (SAMPLE.replace("$$", "$ "), "1 box and 2 goals"),
        (SAMPLE.replace("$$", "$\t"), "line 3, column 6 is a tab"),
        (SAMPLE.replace("#   $", "    $"), "not enclosed by walls: they are open at row 3, column 1"),
        (SAMPLE.replace("####   #", "####"), "not enclosed"),
        ("#\n".repeat(1001), "too large"),
    ];
    for (input, cause) in table {
        let error = Board::parse(input.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{input}: {error}");
    }
}
