//! `judge check` and `judge solve`.

use serde_json::json;

use crate::support::*;

#[test]
fn check_gives_the_score_and_the_details() {
    let desk = Desk::new();
    desk.write("tiles", TILES).write("answer", "R");
    let result = desk.judge_with("check sliding-tree tiles - --json", "RRRDLUULDDDDLUUUR\n").verdict("AC");
    assert_eq!(
        (&result["score"], &result["details"]),
        (&json!(200_000), &json!({"tree_size": 14, "moves": 17}))
    );

    let result = desk.judge_with("check sokoban one/a.in - --answer answer --json", "RLR").verdict("AC");
    assert_eq!(result["details"], json!({"moves": 3, "pushes": 1}));
    assert_eq!(result["reference"]["details"], json!({"moves": 1, "pushes": 1}));
    desk.judge_with("check sokoban - answer", BOARD).prints(0, &["AC accepted: 1 move, 1 push"]);
}

#[test]
fn a_wrong_output_is_explained() {
    let desk = Desk::new();
    desk.write("cube", CUBE);
    desk.judge_with("check sokoban one/a.in -", "RR")
        .prints(1, &["WA wrong answer: move 2 (R) is blocked", "\n  # @*#\n"]);
    desk.judge_with("check cube cube -", CUBE_LIST.replace("ULB\n", ""))
        .prints(1, &["ULB is missing", "\n  -ULB\n"]);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let desk = Desk::new();
    for (problem, input, output) in
        [("cube", CUBE, CUBE_LIST), ("sliding-tree", TILES, "RRRD\n"), ("sokoban", BOARD, "R\nL\n")]
    {
        let check = |input: &[u8], output: &[u8]| {
            desk.write("in", input)
                .write("out", output)
                .judge(&format!("check {problem} in out --answer out --json"))
                .verdict("AC")
        };
        let clean = check(input.as_bytes(), output.as_bytes());
        for (input, output) in ways_of_saving(input).iter().zip(ways_of_saving(output)) {
            assert_eq!(check(input, &output), clean);
        }
    }
}

#[test]
fn binary_and_huge_outputs_are_verdicts() {
    let desk = Desk::new();
    desk.write("cube", CUBE).write("sliding-tree", TILES).write("sokoban", BOARD);
    desk.write("binary", (0..=255).cycle().take(100_000).collect::<Vec<u8>>())
        .write("long", "U".repeat(5_000_000));
    std::fs::File::create(desk.path("huge")).unwrap().set_len(1 << 30).unwrap();
    for problem in ["cube", "sliding-tree", "sokoban"] {
        for (output, verdict) in [("binary", "WA"), ("long", "WA"), ("huge", "OLE")] {
            let reply = desk.judge(&format!("check {problem} {problem} {output} --json"));
            assert_eq!(reply.verdict(verdict)["score"], 0);
            // Only `cube` shows a diff, in which a byte may take five characters.
            let most = if (problem, output) == ("cube", "binary") { 2400 } else { 2000 };
            assert!(reply.stdout.len() < most);
        }
    }
    desk.judge("check cube huge long").error(2, &["huge: is larger than the limit of 256 MiB"]);
}

#[test]
fn bad_files_are_errors_that_name_them() {
    let desk = Desk::new();
    desk.write("open.txt", "#####\n#@$.\n#####\n").write("out", "R").write("wrong.ans", "L");
    desk.judge("check sokoban open.txt out").error(2, &["open.txt: the player is not enclosed"]);
    desk.judge("check sokoban nothing out").error(2, &["nothing: no such file"]);
    desk.judge("check sokoban one/a.in nothing --json").error(2, &["nothing: no such file"]);
    desk.judge("check sokoban one out").error(2, &["one: is a folder"]);
    desk.judge("check sokoban - -").error(2, &["only one"]);
    desk.judge("check sokoban one/a.in out --answer wrong.ans")
        .error(2, &["wrong.ans: this answer is itself wrong"]);
}

#[test]
fn solve_prints_an_answer_that_check_accepts() {
    let desk = Desk::new();
    assert_eq!(desk.judge_with("solve cube", CUBE).stdout, CUBE_LIST);
    assert_eq!(desk.judge("solve sokoban one/a.in --json").json()["answer"], "R\n");
    desk.write("tiles", TILES);
    for options in ["", "--time-limit 0.5s"] {
        let answer = desk.judge(&format!("solve sliding-tree tiles {options}")).stdout;
        assert_eq!(
            desk.judge_with("check sliding-tree tiles - --json", answer).verdict("AC")["details"]["tree_size"],
            35
        );
    }
}

#[test]
fn solve_tells_unsolvable_from_given_up() {
    let desk = Desk::new();
    desk.judge_with("solve sokoban", "#####\n#$@.#\n#####\n")
        .error(2, &["standard input: the board is unsolvable"]);
    desk.judge_with("solve cube", CUBE.replace('5', "2")).error(2, &["unsolvable in at most 2 moves"]);
    desk.judge("gen sokoban --seeds 1 --arg boxes=12 --no-answers --out hard").prints(0, &["1 file written"]);
    desk.judge("solve sokoban hard/0001.in --time-limit 5ms")
        .error(3, &["no solution found within the solver's time limit"]);
}

#[test]
fn a_map_of_a_chosen_difficulty_has_one_answer_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.judge("gen sokoban --seeds 1 --arg difficulty=4 --out maps").prints(0, &["2 files written"]);
    let answer = desk.judge("solve sokoban maps/0001.in -j 4").stdout;
    assert_eq!(answer, desk.read("maps/0001.ans"));
    desk.judge("gen sokoban --seeds 1 --arg difficulty=6 --out maps")
        .error(2, &["difficulty must be a number from 1 to 5"]);
}

#[test]
fn whoever_edits_the_puzzles_decides_whether_marks_stay_current() {
    let mut checksum = flate2::Crc::new();
    for entry in walkdir::WalkDir::new(checkout().join("problems/src")).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|ending| ending == "rs") {
            checksum.update(&std::fs::read(path).unwrap());
        }
    }
    assert_eq!(
        checksum.sum(),
        1_479_433_168,
        "problems/src has changed. If an output may now get another verdict or score, change RULES_REVISION in \
         judge/src/puzzles.rs. In either case, put the new checksum into this test."
    );
}
