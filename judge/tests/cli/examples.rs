//! Every example submission gets the verdict that its folder names.

use std::fs;

use crate::support::*;

/// Programs that are meant to run out of time get less of it, to keep the tests quick.
fn options(problem: &str, verdict: &str) -> &'static [&'static str] {
    match (problem, verdict) {
        ("cube", "TLE") => &["--time-limit", "50ms"],
        ("sokoban", "PA") => &["--time-limit", "1s"],
        ("cube", "MLE") => &["--seeds", "0-0"],
        _ => &[],
    }
}

/// They also get a copy of `sokoban` with only the easiest and the hardest of its scored maps.
fn shortened_sokoban(desk: &Desk) -> &'static str {
    let manifest = fs::read_to_string(checkout().join("problems/sokoban/problem.toml")).unwrap();
    let is_kept = |line: &&str| !(2..20).any(|map| line.contains(&format!("name = \"{map:02}\"")));
    desk.write("short/problem.toml", manifest.lines().filter(is_kept).collect::<Vec<_>>().join("\n"));
    desk.copy("testdata/sokoban", "short/testdata");
    "short"
}

fn judge_examples(problem: &str) {
    let desk = Desk::new();
    let mut judged = 0;
    for folder in fs::read_dir(checkout().join("problems").join(problem).join("submissions")).unwrap() {
        let folder = folder.unwrap();
        let verdict = folder.file_name().into_string().unwrap();
        let id =
            if (problem, verdict.as_str()) == ("sokoban", "PA") { shortened_sokoban(&desk) } else { problem };
        for example in fs::read_dir(folder.path()).unwrap() {
            let example = example.unwrap().path();
            let mut command = desk.command(&["run", id, example.to_str().unwrap(), "--json"]);
            command.args(options(problem, &verdict));
            let result = desk.reply(command, "").json();
            assert_eq!(result["verdict"], verdict, "{}: {result:#}", example.display());
            judged += 1;
        }
    }
    assert!(judged >= 4);
}

#[test]
fn cube() {
    judge_examples("cube");
}

#[test]
fn sliding_tree() {
    judge_examples("sliding-tree");
}

#[test]
fn sokoban() {
    judge_examples("sokoban");
}
