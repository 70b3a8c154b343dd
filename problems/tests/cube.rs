//! The cube's parser, validator and generator.

use judge_problems::cube::{Cube, Face, Input, generate, validate};

const SAMPLE: &[u8] = b"5 GOWWYORRGGBWRWBOBOYGYRYB\n";
const LIST: &str = "DBD\nDBU\nDFL\nDFR\nULB\nULF\nURD\nURU\n";
/// One move from solved: `D` and `U` solve it.
const NEAR: &str = "WWWWBBOOOOGGGGRRRRBBYYYY";

fn message(input: &[u8], output: &str) -> String {
    let review = validate(&Input::parse(input).unwrap(), output.as_bytes());
    assert_eq!((review.accepted, review.score), (false, 0), "{output}");
    review.message
}

#[test]
fn the_list_is_accepted_however_its_lines_end() {
    let input = Input::parse(SAMPLE).unwrap();
    for output in [LIST, LIST.trim_end(), &LIST.replace('\n', " \t\r\n"), &format!("{LIST}\n\n")] {
        let review = validate(&input, output.as_bytes());
        assert_eq!(
            (review.accepted, review.score, review.message.as_str()),
            (true, 1, "8 solutions"),
            "{output:?}"
        );
    }
}

#[test]
fn each_fault_is_named() {
    let table = [
        (LIST.replace("DFL\n", ""), "solution DFL is missing: the output has 7 of the 8 solutions"),
        (String::new(), "solution DBD is missing: the output has 0 of the 8 solutions"),
        (LIST.replace("DFL", "DFF"), "line 3 (DFF) does not solve the cube"),
        (format!("{LIST}UUUUURU"), "line 9 (UUUUURU) is longer than n: it has 7 moves and n is 5"),
        (LIST.replace("DBU", "DBUF"), "line 2 (DBUF) runs on past a solved cube: it is solved after 3 moves"),
        (format!("{LIST}DBU"), "line 9 (DBU) is repeated: it is already on line 2"),
        (
            LIST.replace("DFL\nDFR", "DFR\nDFL"),
            "the order is wrong: DFL on line 4 must come before DFR (B < D < F < L < R < U)",
        ),
        (LIST.replace("DBD", "D B D"), "line 1 (D B D) has a space; the moves are B, D, F, L, R and U"),
        (
            LIST.replace("DBD", "\x1b[2J"),
            "line 1 (\\x1b[2J) has the byte 0x1b; the moves are B, D, F, L, R and U",
        ),
        (format!("\n{LIST}"), "line 1 is empty, which does not solve the cube"),
    ];
    for (output, expected) in table {
        assert_eq!(message(SAMPLE, &output), expected);
    }
}

#[test]
fn a_wrong_list_comes_with_a_diff() {
    let review = validate(&Input::parse(SAMPLE).unwrap(), LIST.replace("ULB", "UUU").as_bytes());
    let explanation = review.explanation.unwrap();
    assert!(explanation.ends_with("@@ line 3\n DFL\n DFR\n-ULB\n+UUU\n ULF\n URD\n"), "{explanation}");
    assert!(explanation.starts_with("     G O\n     W W\nY O  G G  R W  B O\n"), "{explanation}");
}

#[test]
fn a_sequence_stops_at_the_solved_cube() {
    assert!(message(format!("5 {NEAR}").as_bytes(), "").ends_with("0 of the 66 solutions"));
}

#[test]
fn malformed_inputs_are_refused_with_the_cause() {
    let table = [
        (String::new(), "expected one line"),
        (format!("1 {NEAR} x"), "expected one line"),
        (format!("6 {NEAR}"), "from 1 to 5, not \"6\""),
        (format!("1 {}", &NEAR[1..]), "23 letters"),
        (format!("1 {}", NEAR.replace('Y', "X")), "sticker 20 is 'X'"),
        (format!("1 {}", NEAR.replacen('Y', "W", 1)), "5 stickers of colour W"),
        ("1 WWWWOOOOGGGGRRRRBBBBYYYY".to_owned(), "already solved"),
        ("2 GOWWYORRGGBWRWBOBOYGYRYB".to_owned(), "unsolvable in at most 2 moves"),
    ];
    for (input, cause) in table {
        let error = Input::parse(input.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{input}: {error}");
    }
}

/// The lengths of the sequences that solve `cube`, whether or not they pass a solved cube on the way.
fn lengths(cube: Cube, made: usize, n: usize) -> Vec<usize> {
    let is_solved = cube.stickers().chunks(4).all(|face| face == [face[0]; 4]);
    let deeper =
        Face::ALL.iter().filter(|_| made < n).flat_map(|&face| lengths(cube.turned(face), made + 1, n));
    deeper.chain(is_solved.then_some(made)).collect()
}

#[test]
fn the_generator_covers_every_depth_and_slack_but_the_ambiguous_one() {
    let mut shapes = std::collections::BTreeSet::new();
    let mut tops = std::collections::BTreeSet::new();
    for seed in 0..84 {
        let input = generate(seed, &[]).unwrap();
        let lengths = lengths(input.cube(), 0, input.n());
        assert_eq!(
            validate(&input, b"").details,
            [("solutions", lengths.len() as u64)],
            "running on changes seed {seed}"
        );
        shapes.insert((input.n(), lengths.into_iter().min().unwrap()));
        tops.insert(generate(seed, &["n=1".to_owned()]).unwrap().cube().stickers());
    }
    assert_eq!(shapes.len(), 14);
    assert!(!shapes.contains(&(5, 1)));
    // 24 orientations and 6 moves make 72 cubes.
    assert!(tops.len() > 40, "{}", tops.len());
    assert!(generate(0, &["n=5".to_owned(), "depth=1".to_owned()]).is_err());
    assert!(
        generate(0, &["size=5".to_owned()])
            .unwrap_err()
            .to_string()
            .contains("it takes n=NUMBER and depth=NUMBER")
    );
}
