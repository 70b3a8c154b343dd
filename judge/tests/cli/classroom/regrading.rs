//! A second run into the same folder.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use super::*;

fn graded_desk() -> Desk {
    let desk = quick_desk();
    desk.write("in/ann/a.sh", FULL).write("in/bob/a.sh", PART).write("in/cy/a.sh", PART);
    assert_eq!(tests_run(&desk, ""), 4, "identical hand-ins are run once");
    desk
}

/// Grades again, and gives the number of tests that were run.
#[track_caller]
fn tests_run(desk: &Desk, options: &str) -> u64 {
    let students = &desk.judge(&format!("grade stairs in --out out --json {options}")).json()["students"];
    students.as_array().unwrap().iter().map(|student| student["tests_run"].as_u64().unwrap()).sum()
}

#[test]
fn only_what_has_changed_is_run() {
    let desk = graded_desk();
    desk.judge("grade stairs in --out out")
        .prints(0, &["0 judged (0 tests run), 3 unchanged; no mark moved"]);

    desk.write("in/bob/a.sh", NONE).write("in/di/a.sh", FULL);
    let reply = desk.judge("grade stairs in --out out");
    reply.prints(0, &["2 unchanged", "Marks that moved (1)\n  bob: PA 4 -> WA 0\n"]);

    desk.write("stairs/testdata/left/b.in", BOARD);
    assert_eq!((tests_run(&desk, ""), scores(&desk).as_str()), (3, "ann=10 bob=0 cy=7 di=10"));
    desk.write("stairs/testdata/left/a.in", BOARD);
    assert_eq!((tests_run(&desk, ""), scores(&desk).as_str()), (3, "ann=10 bob=0 cy=10 di=10"));
    desk.write("stairs/problem.toml", STAIRS.replace('6', "16"));
    assert_eq!((tests_run(&desk, ""), scores(&desk).as_str()), (0, "ann=20 bob=0 cy=20 di=20"));

    assert_eq!([tests_run(&desk, "--show-hidden"), tests_run(&desk, "--force")], [0, 9]);
    assert_eq!([tests_run(&desk, "--time-limit 5s"), tests_run(&desk, "--time-limit 5s")], [9, 0]);
    desk.write("config.toml", desk.read("config.toml").replace("'sh', '{", "'sh', '-u', '{"));
    assert_eq!(tests_run(&desk, "--time-limit 5s"), 9);
    assert_eq!(snapshot(&desk, "out/.judge/transcripts").len(), 3);
}

#[test]
fn force_reaches_each_of_several_identical_hand_ins() {
    let desk = graded_desk();
    desk.judge("grade stairs in --out out --force -j1").prints(0, &["2 judged (4 tests run), 1 marked from"]);
    desk.judge("grade stairs in --out out").prints(0, &["3 unchanged"]);
}

#[test]
fn tests_behind_a_gate_are_run_once_it_opens() {
    let desk = quick_desk();
    let gated = "title = 'Gated'\nvalidator = { builtin = 'sokoban' }\ngroups = [{ name = 'left', gate = true }, { name = 'right' }]";
    desk.write("stairs/problem.toml", gated).write("in/bob/a.sh", PART);
    assert_eq!([tests_run(&desk, ""), tests_run(&desk, "--show-hidden")], [1, 0]);
    desk.write("stairs/problem.toml", gated.replace("true", "false"));
    assert_eq!((tests_run(&desk, ""), scores(&desk).as_str()), (1, "bob=1"));
}

#[test]
fn the_judges_failure_costs_no_earlier_mark() {
    let desk = graded_desk();
    let config = desk.read("config.toml");
    let page = desk.read("out/feedback/ann.html");
    desk.write("config.toml", config.replace("['sh', '{", "['no-such-shell', '{")).write("in/di/a.sh", FULL);
    let words = [
        "Not graded, because the judge failed (4)",
        "ann: not graded, so the earlier mark stays",
        "not installed",
    ];
    desk.judge("grade stairs in --out out").prints(3, &words);
    assert_eq!(
        (scores(&desk).as_str(), grades(&desk)["di"]["verdict"].as_str()),
        ("ann=10 bob=4 cy=4 di=", "JE")
    );
    assert_eq!(desk.read("out/feedback/ann.html"), page);

    desk.write("config.toml", config)
        .judge("grade stairs in --out out")
        .prints(0, &["3 unchanged", "di: no mark -> AC 10"]);
    let before = snapshot(&desk, "out");
    for validator in ["cube", "missing"] {
        desk.write("stairs/problem.toml", STAIRS.replace("sokoban", validator));
        desk.judge("grade stairs in --out out").error(2, &["their earlier marks stay: ann, bob, cy, di"]);
        assert!(snapshot(&desk, "out") == before);
    }
}

#[test]
fn nothing_in_the_folder_is_lost() {
    let desk = graded_desk();
    let edited = desk.read("out/grades.csv") + "by hand\n";
    desk.write("out/grades.csv", &edited).write("later/di.sh", FULL).write("later/bob.pdf", "");
    let words = ["--prune drops them (2)", "bob: PA 4 -> no mark", "out/grades.kept-1.csv"];
    desk.judge("grade stairs later --out out").prints(0, &words);
    assert_eq!(
        (scores(&desk).as_str(), desk.read("out/grades.kept-1.csv")),
        ("ann=10 bob= cy=4 di=10", edited)
    );
    desk.judge("grade stairs later --out out --prune").prints(0, &[]);
    assert_eq!((scores(&desk).as_str(), snapshot(&desk, "out/feedback").len()), ("bob= di=10", 2));
    desk.judge("grade cube in --out out").error(2, &["out: it holds the marks for stairs"]);

    let lock = std::fs::File::open(desk.path("out/.judge/lock")).unwrap();
    lock.lock().unwrap();
    desk.judge("grade stairs in --out out").error(2, &["another `judge grade`"]);
}

#[test]
fn damaged_and_missing_files_are_made_again() {
    let desk = graded_desk();
    let before = snapshot(&desk, "out/feedback");
    desk.write("out/feedback/ann.html", "<!DOCTYPE").write("out/.judge/marks/bob.json", "{");
    std::fs::remove_file(desk.path("out/feedback/cy.html")).unwrap();
    assert_eq!(tests_run(&desk, ""), 0);
    assert!(snapshot(&desk, "out/feedback") == before);
}

#[test]
fn killed_at_any_point_it_resumes_and_tells_what_moved() {
    let desk = quick_desk();
    let hand_in = |program: &str| {
        (0..24).for_each(|id| _ = desk.write(&format!("in/{id}.sh"), format!("sleep 0.02 # {id}\n{program}")))
    };
    hand_in(PART);
    tests_run(&desk, "");
    let before = desk.read("out/grades.csv");
    hand_in(FULL);

    let done = || {
        snapshot(&desk, "out/.judge/marks")
            .values()
            .filter(|mark| mark.windows(12).any(|text| text == b"\"score\":10.0"))
            .count()
    };
    for (round, wanted) in [0, 1, 5, 9].into_iter().enumerate() {
        let mut judge = desk
            .command(&["grade", "stairs", "in", "--out", "out", "-j2"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while done() < wanted && judge.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        std::thread::sleep(Duration::from_millis(7 * round as u64));
        judge.kill().unwrap();
        judge.wait().unwrap();
        assert_eq!(desk.read("out/grades.csv"), before);
        assert!(snapshot(&desk, "out/feedback").values().all(|page| page.ends_with(b" -->\n")));
    }
    // The fork server of a killed judge is still tidying up.
    (0..1000)
        .take_while(|_| !desk.temporary_files().is_empty())
        .for_each(|_| std::thread::sleep(Duration::from_millis(10)));
    let finished = done();
    let students = &desk.judge("grade stairs in --out out --json").json()["students"];
    let works = column(students, "work");
    assert!(
        finished >= 9
            && works.as_array().unwrap().iter().filter(|work| *work == "unchanged").count() == finished
    );
    assert_eq!(column(students, "before"), json!(vec![json!({"verdict": "PA", "score": 4}); 24]));
    assert_eq!(column(students, "score"), json!(vec![10; 24]));
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let desk = quick_desk();
    desk.copy("judge/tests/fixtures/format-1/graded", ".")
        .write("in/Cy Fox_3_assignsubmission_file/a.sh", FULL);
    let stored = grades(&desk);
    desk.write("sheet.csv", "id,grade\n1,\n2,\n3,\n4,\n");
    let document = desk.judge("grade stairs in --out out --sheet sheet.csv --json").json();
    assert_eq!(
        (&document["students"][0]["before"], &document["kept"]),
        (&json!({"verdict": "WA", "score": 0}), &json!([]))
    );
    assert_eq!(desk.read("out/sheet.csv"), "id,grade\n1,10\n2,2\n3,10\n4,\n");
    let page = desk.read("out/feedback/cy-fox_3.html");
    assert!(page.contains("#.$@#") && !page.contains("#@$.#"), "`hidden` counts before a test's name");
    for id in ["1", "2", "4"] {
        let mut now = grades(&desk)[id].clone();
        let mut then = stored[id].clone();
        assert!(now.remove("note").unwrap().ends_with(&then.remove("note").unwrap()));
        assert_eq!(now, then);
    }

    let earlier: serde_json::Value =
        serde_json::from_str(include_str!("../../fixtures/format-1/graded/grade.json")).unwrap();
    for path in ["", "/sheet", "/students/0"] {
        for key in earlier.pointer(path).unwrap().as_object().unwrap().keys() {
            assert!(document.pointer(path).unwrap().get(key).is_some(), "{path}/{key} is gone");
        }
    }
    desk.write("out/.judge/class.json", r#"{"format": 2}"#);
    desk.judge("grade stairs in --out out").error(2, &["class.json: it is of format 2"]);
}
