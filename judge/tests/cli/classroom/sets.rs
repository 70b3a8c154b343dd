//! Sets of problems: totals and standings.

use serde_json::{Value, json};

use super::*;

/// Beside `stairs`, the problem `count` scores each of its two tests with the number that is printed.
fn desk_with_set(top: &str) -> Desk {
    let desk = quick_desk();
    desk.lay(
        "count",
        "== problem.toml
         title = 'Count'
         scoring = 'sum'
         validator.program = 'score.sh'
         groups = [{ name = 'all' }]
         == score.sh: read n || exit 43; echo $n > $3score.txt; exit 42
         == testdata/all/1.in: 10
         == testdata/all/1.ans: 10
         == testdata/all/2.in: 30
         == testdata/all/2.ans: 30",
    );
    let problems =
        "problems = [{ problem = 'stairs', name = 'A', weight = 30 }, { problem = 'count', weight = 70 }]";
    desk.write("set.toml", format!("{top}\n{problems}\n"));
    desk
}

/// `rank id total` for each student.
fn standings(document: &Value) -> Vec<String> {
    let line = |one: &Value| format!("{} {} {}", one["rank"], one["id"].as_str().unwrap(), one["total"]);
    document["standings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn totals_by_points_and_relative_to_the_class() {
    let desk = desk_with_set("");
    desk.write("in/ann/a.sh", FULL).write("in/ann/Count/main.sh", "echo 10");
    desk.write("in/bob/stairs.sh", PART).write("in/bob/bob_count.sh", "echo 40");
    desk.write("in/cy/a.sh", FULL).write("in/cy/other.sh", "");
    desk.write("in/di/A/main.sh", FULL)
        .write("in/ed/a/one.sh", FULL)
        .write("in/ed/a/two.sh", PART)
        .write("in/flo/main.sh", FULL);
    desk.write("sheet.csv", "id,grade,max points\nann,,10\nbob,,10\ncy,,10\ndi,,10\ned,,10\n");
    let grade = || desk.judge("grade set.toml in --out out --sheet sheet.csv --json").json();

    assert_eq!(
        standings(&grade()),
        ["1 bob 82", "2 ann 65", "3 cy 30", "3 di 30", "null ed null", "null flo null"]
    );
    assert_eq!(
        desk.read("out/sheet.csv"),
        "id,grade,max points\nann,6.5,10\nbob,8.2,10\ncy,3,10\ndi,3,10\ned,,10\n"
    );
    let rows = grades(&desk);
    assert_eq!(
        ["A", "count", "max_score", "verdict"].map(|key| &*rows["bob"][key]),
        ["12", "70", "100", "PA"]
    );
    assert_has(&rows["cy"]["note"], &["count: ", "other.sh after none"]);
    assert_has(&rows["ed"]["note"], &["A: not judged: it has 2 entry points"]);
    assert_has(
        &desk.read("out/standings.csv"),
        &["rank,id,name,total,minutes,A,count\n1,bob,bob,82,,12,70\n"],
    );
    assert_has(&desk.read("out/problems/A/grades.csv"), &["bob,bob,PA,4,10"]);

    desk.edit("set.toml", "\n", "standings = 'relative'\n");
    let again = grade();
    assert_eq!(standings(&again)[..2], ["1 bob 82", "2 ann 47.5"]);
    assert_eq!(column(&again["students"], "tests_run"), json!([0, 0, 0, 0, 0, 0]));
    desk.judge("grade set.toml in --out out").prints(0, &["rank  name  total", "Without a mark (2)"]);
    desk.write("in/di/count.scala", "")
        .judge("grade set.toml in --out out")
        .prints(0, &["di: count: not judged: no source file in a known language, only count.scala"]);
    desk.judge("grade stairs in --out out").error(2, &["it holds the marks for set"]);
}

#[test]
fn icpc_standings_from_a_download_for_each_problem() {
    let desk = desk_with_set("standings = 'icpc'\nstart = '2026-03-02 09:00'");
    desk.edit("set.toml", ", weight = 30", "").edit("set.toml", ", weight = 70", "");
    let name = |id: u32, time: &str| format!("{id}-7 - Student {id} - Mar 2, 2026 {time} AM/main.sh");
    desk.zip("in/a.zip", &[(&name(1, "950"), FULL), (&name(2, "910"), FULL), (&name(3, "901"), PART)]);
    desk.lay(
        "in/count",
        &[(1, "1000"), (2, "1100"), (3, "902")]
            .map(|(id, time)| format!("== {}: cat\n", name(id, time)))
            .concat(),
    );
    let result = desk.judge("grade set.toml in --out out --json").json();
    assert_eq!(standings(&result), ["1 1 2", "2 2 2", "3 3 1"]);
    assert_eq!(column(&result["standings"], "minutes"), json!([110, 130, 2]));
    desk.write("in/ann.sh", "").judge("grade set.toml in --out out").error(2, &["it is laid out by problem"]);
}

#[test]
fn a_broken_validator_costs_no_total() {
    let desk = desk_with_set("");
    desk.write("in/ann/a.sh", FULL).write("in/ann/count.sh", "cat");
    desk.judge("grade set.toml in --out out").prints(0, &["1 AC"]);
    desk.write("count/score.sh", "exit 1").write("in/bob/count.sh", "cat");
    desk.judge("grade set.toml in --out out").prints(3, &["Not graded, because the judge failed (2)"]);
    assert_eq!(scores(&desk), "ann=100 bob=");
}

#[test]
fn a_mistake_in_a_set_is_named() {
    let table = [
        ("'count'", "'cuont'", "set.toml:2: unknown problem `cuont`; did you mean `count`?"),
        ("'A'", "'Count'", "set.toml:2: the name `count` is used twice"),
        ("'A'", "'../A'", "set.toml:2: the problem name"),
        ("= 30", "= -1", "set.toml:2: `weight` must be"),
        ("\n", "standings = 'best'\n", "set.toml:1: unknown variant `best`"),
        ("\n", "start = 'at nine'\n", "set.toml:1: `start`: write a time like"),
    ];
    for (from, to, words) in table {
        desk_with_set("").edit("set.toml", from, to).judge("grade set.toml one --out out").error(2, &[words]);
    }
}
