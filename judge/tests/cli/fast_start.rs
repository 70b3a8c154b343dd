//! Each program is run the fast way and afresh, with equal verdicts and output.

use serde_json::{Value, json};

use crate::support::*;

const FIXTURES: &str = "judge/tests/fixtures";
const ENDINGS: [&str; 3] = ["py", "java", "js"];

/// Runs a command both ways, and gives the tests of the fast run after checking that the others are the same.
#[track_caller]
fn both_ways(desk: &Desk, line: &str) -> Value {
    desk.write("fresh.toml", "fast_start = false\n");
    let [fast, fresh] = ["", "--config fresh.toml"].map(|option| {
        let mut tests = desk.judge(&format!("{line} --json {option}")).json()["tests"].take();
        for test in tests.as_array_mut().unwrap() {
            let test = test.as_object_mut().unwrap();
            test.retain(|key, _| !["cpu_ms", "wall_ms", "memory_kib", "attempts"].contains(&key.as_str()));
            // A program that the interactor has rejected may or may not find the end of its input before it is killed.
            if line.starts_with("run interactive") {
                test.retain(|key, _| key != "stderr" && key != "explanation");
            }
        }
        tests
    });
    assert!(!fast.as_array().unwrap().is_empty(), "{line}");
    for (fast, fresh) in fast.as_array().unwrap().iter().zip(fresh.as_array().unwrap()) {
        assert_eq!(fast, fresh, "{line}");
    }
    fast
}

/// Copies a program of `fixtures/starts`, and gives it a sample for each task that it names in quotes after `before`.
fn with_tasks(desk: &Desk, name: &str, before: &str) -> usize {
    let source = desk.copy(&format!("{FIXTURES}/starts/{name}"), name).read(name);
    let tasks = Vec::from_iter(source.split(before).skip(1).map(|rest| rest.split('"').nth(1).unwrap()));
    for task in &tasks {
        desk.write(&format!("tests/{task}.in"), format!("{task}\nrest\n"))
            .write(&format!("tests/{task}.out"), "");
    }
    tasks.len()
}

#[test]
fn python_starts_and_ends_as_it_would_afresh() {
    for (desk, language) in [(Desk::new(), "python"), (Desk::with_system_python(), "pypy")] {
        let tasks = with_tasks(&desk, "surroundings.py", "task == ");
        let tests = both_ways(&desk, &format!("test surroundings.py --language {language}"));
        assert_eq!(tests.as_array().unwrap().len(), tasks);
        assert_has(&tests.to_string(), &["__main__ FOLDER/surroundings.py", "IndexError", "first\\nlast"]);
    }
}

#[test]
fn java_starts_and_ends_as_it_would_afresh() {
    let desk = Desk::new();
    with_tasks(&desk, "Surroundings.java", "case ");
    let tests = both_ways(&desk, "test Surroundings.java -j 1");
    assert_eq!(column(&tests, "verdict"), json!(["RE", "WA", "RE", "MLE"]));
}

#[test]
fn node_has_its_whole_stack_whether_or_not_it_catches_an_overflow() {
    let desk = Desk::new();
    let depth = "const depth = (calls) => (calls ? 1 + depth(calls - 1) : 0);";
    for rest in ["depth(100000); console.log('R');", "try { depth(100000); console.log('R'); } catch {}"] {
        desk.write("a.js", format!("{depth}\n{rest}\n"));
        assert_eq!(both_ways(&desk, "run sokoban a.js --data one")[0]["verdict"], "AC");
    }
}

#[test]
fn a_students_own_module_wins_over_a_standard_one() {
    let desk = Desk::with_system_python();
    let main =
        "import heapq, random, copy\nraise SystemExit([hasattr(one, 'own') for one in (heapq, random)])\n";
    for (name, expected) in
        [("heapq", "[True, False]"), ("random", "[False, True]"), ("other", "[False, False]")]
    {
        desk.write(&format!("{name}/main.py"), main).write(&format!("{name}/{name}.py"), "own = 1\n");
        assert_has(
            &both_ways(&desk, &format!("run sokoban {name} --data one --entry main.py")).to_string(),
            &[expected],
        );
    }
    // The standard module `random` imports this one in turn.
    desk.write("inner/main.py", "import random\n").write("inner/bisect.py", "raise SystemExit('mine')\n");
    assert_has(&both_ways(&desk, "run sokoban inner --data one --entry main.py").to_string(), &["mine"]);
    desk.lay(
        "package",
        "== app/__init__.py\n== app/moves.py: R = 'R'\n== app/main.py: from .moves import R; print(R)",
    );
    assert_eq!(both_ways(&desk, "run sokoban package --data one")[0]["verdict"], "AC");
}

/// The programs in Python, Java and JavaScript among the examples in `folder`.
fn examples(folder: &std::path::Path) -> Vec<String> {
    let paths =
        walkdir::WalkDir::new(folder.join("submissions")).into_iter().map(|entry| entry.unwrap().into_path());
    let programs =
        paths.filter(|path| ENDINGS.iter().any(|ending| path.extension().is_some_and(|own| own == *ending)));
    let programs = Vec::from_iter(programs.map(|path| path.display().to_string()));
    assert!(!programs.is_empty());
    programs
}

#[test]
fn the_bundled_examples_get_the_same_results() {
    let desk = Desk::with_system_python();
    desk.write("cube/a.in", CUBE).write("sliding-tree/a.in", TILES).write("sokoban/a.in", BOARD);
    for problem in ["cube", "sliding-tree", "sokoban"] {
        for example in examples(&checkout().join("problems").join(problem)) {
            both_ways(&desk, &format!("run {problem} {example} --data {problem}/a.in --no-reference"));
        }
    }
}

#[test]
fn the_templates_with_their_validators_and_interactors_get_the_same_results() {
    let desk = Desk::with_system_python();
    for kind in ["answer", "checker", "interactive", "score"] {
        assert_eq!(desk.judge(&format!("new {kind} --kind {kind}")).status, 0);
        for example in examples(&desk.path(kind)) {
            both_ways(&desk, &format!("run {kind} {example} --all-tests"));
        }
    }
}

#[test]
fn javac_gets_an_archive_after_a_few_builds_and_says_the_same_with_it() {
    let desk = Desk::new();
    let largest = || {
        let files = walkdir::WalkDir::new(desk.cache()).into_iter();
        files.map(|entry| entry.unwrap().metadata().unwrap().len()).max().unwrap()
    };
    let program = "public class Main { public static void main(String[] a) { System.out.print('R'); } }";
    desk.write("Main.java", program).write("bad/Main.java", program.replace("print", "paint"));
    let log = || desk.run_once("bad/Main.java", "").verdict("CE")["compile"]["log"].take();
    let without = log();
    assert!(largest() < 1 << 20);
    // Each of these runs builds the language's probe too.
    assert_eq!([log(), log()], [without.clone(), without]);
    assert!(largest() > 1 << 20);
    let result = desk.write("Main.java", format!("{program}\n")).run_once("Main.java", "").verdict("AC");
    assert_eq!((&result["compile"]["cached"], &result["compile"]["log"]), (&json!(false), &json!("")));
}

#[test]
fn where_the_fast_way_cannot_work_tests_start_afresh_and_the_doctor_says_why() {
    let desk = Desk::with_system_python();
    desk.write("a.py", "print('R')\n").write("wrapper", "#!/bin/sh\nexec /usr/bin/python3 -E \"$@\"\n");
    std::fs::set_permissions(desk.path("wrapper"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let table = |id: &str, keys: &str| {
        format!("[languages.{id}]\nextensions = ['{id}']\nconventions = 'python'\nprobe = 'pass'\n{keys}\n")
    };
    let cases = [
        ("flags", "run = ['python3', '-I', '{start}']".to_owned(), "more words than the interpreter"),
        (
            "noisy",
            "run = ['python3', '{start}']\nvariables = { PYTHONVERBOSE = '1' }".to_owned(),
            "prints while it",
        ),
        ("wrapped", format!("run = [{:?}, '{{start}}']", desk.path("wrapper")), "before it is ready to fork"),
    ];
    desk.write("config.toml", String::from_iter(cases.iter().map(|(id, keys, _)| table(id, keys))));
    let report = desk.judge("doctor --json").json();
    let start_of = |id: &str| {
        report["languages"].as_array().unwrap().iter().find(|own| own["id"] == id).unwrap()["fast_start"]
            .clone()
    };
    assert_eq!((start_of("python"), start_of("c")), (json!({"works": true, "cause": null}), json!(null)));
    for (id, _, cause) in cases {
        assert_has(start_of(id)["cause"].as_str().unwrap(), &[cause]);
        desk.run_once("a.py", &format!("--language {id}")).verdict("AC");
    }
}
