//! Checks against results that others produced. They are not in the repository, so these tests are ignored
//! unless asked for; `docs/development.md` describes the folder that `JUDGE_OUTSIDE_DATA` must name.

use std::path::PathBuf;

use crate::support::*;

fn read(name: &str) -> String {
    let folder =
        PathBuf::from(std::env::var_os("JUDGE_OUTSIDE_DATA").expect("JUDGE_OUTSIDE_DATA names the folder"));
    std::fs::read_to_string(checkout().join(folder).join(name)).unwrap()
}

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect()).collect()
}

#[test]
#[ignore = "needs outside data"]
fn the_contests_inputs_verdicts_and_scores() {
    let desk = Desk::new();
    desk.judge("gen sliding-tree --seeds 0-49 --no-answers --out in").prints(0, &["50 files written"]);
    for seed in 0..50 {
        assert_eq!(desk.read(&format!("in/{seed:04}.in")), read(&format!("sliding-tree/in/{seed:04}.txt")));
    }
    let table = read("sliding-tree/scores.tsv");
    assert!(rows(&table).len() >= 200);
    for row in rows(&table) {
        let result = desk
            .judge_with(&format!("check sliding-tree in/{:0>4}.in - --json", row[0]), row[4])
            .verdict(row[2]);
        assert_eq!(result["score"].to_string(), row[3], "{row:?}");
    }
}

#[test]
#[ignore = "needs outside data"]
fn the_original_cube_lists() {
    let desk = Desk::new();
    let table = read("cube/solutions.tsv");
    assert_eq!(rows(&table).len(), 60);
    for row in rows(&table) {
        assert_eq!(desk.judge_with("solve cube", row[0]).stdout, row[1].replace(' ', "\n") + "\n");
    }
}

#[test]
#[ignore = "needs outside data"]
fn all_of_microban() {
    let desk = Desk::with_shell();
    let collection = read("sokoban/microban1.txt");
    let levels: Vec<&str> =
        collection.split("\n\n").filter(|block| !block.starts_with(';') && block.contains('#')).collect();
    assert_eq!(levels.len(), 155);
    desk.write("microban.txt", &collection).write("a.sh", "");
    let whole = desk.judge("run sokoban a.sh --data microban.txt --no-reference --json").json();
    assert_eq!(whole["max_score"], 155);
    for level in levels {
        let answer = desk.write("level", level).judge("solve sokoban level --time-limit 10s");
        assert_eq!(answer.status, 0, "{}{level}", answer.stderr);
        desk.judge_with("check sokoban level - --json", answer.stdout).verdict("AC");
    }
}
