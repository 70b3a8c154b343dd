//! `config.toml` and `problem.toml`.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn files_of_format_1_keep_their_meaning() {
    let desk = Desk::new();
    desk.copy("judge/tests/fixtures/format-1", ".").write("a.sh", "solve() { echo R; }\n");
    let result = desk.judge("run stairs a.sh --json").verdict("PA");
    assert_eq!(
        json!([result["language"], result["compile"]["harness"], result["score"], result["max_score"]]),
        json!(["shell", true, 5, 13])
    );
    assert_eq!(
        result["limits"],
        json!({"cpu_ms": 2000, "wall_ms": 5000, "memory_kib": 131_072, "output_kib": 64})
    );
    let names = [
        "warm-up/right",
        "mine/down",
        "mine/left",
        "mine/right",
        "mine/roomy",
        "made/first",
        "made/0002",
        "made/0003",
    ];
    assert_eq!(column(&result["tests"], "name"), json!(names));
    assert_eq!(column(&result["tests"], "score"), json!([0, 0, 0, 2.5, 2.5, 0, 0, 0]));
    desk.judge("list").prints(0, &["Stairs", "problems/stairs"]);
}

/// Every key of `old` is in `new`, with the same value unless it is a measurement.
pub(crate) fn assert_kept(old: &Value, new: &Value, path: &str) {
    match old {
        Value::Object(old) => old.iter().for_each(|(key, old)| {
            assert_kept(
                old,
                new.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone")),
                &format!("{path}.{key}"),
            )
        }),
        Value::Array(old) => (0..old.len()).for_each(|at| assert_kept(&old[at], &new[at], path)),
        _ if path.ends_with("_ms") || path.ends_with("_kib") => assert!(new.is_number(), "{path}"),
        // Wording may improve.
        _ if ["message", "explanation", "enforces", "cause", "fix"].iter().any(|key| path.ends_with(key)) => {
            assert_eq!(old.is_string(), new.is_string(), "{path}")
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn json_of_format_1_keeps_its_keys() {
    let desk = Desk::new();
    desk.copy("judge/tests/fixtures/format-1", ".").write("a.sh", "solve() { echo R; }\n");
    let input = "testdata/stairs/mine/left.in";
    let commands = [
        "run stairs a.sh --data testdata/stairs/mine --isolation none".to_owned(),
        format!("check stairs {input} testdata/stairs/mine/right.ans --answer testdata/stairs/mine/left.ans"),
        format!("solve stairs {input}"),
        "gen stairs --seeds 1 --out new".to_owned(),
        "show stairs".to_owned(),
        "list".to_owned(),
    ];
    for command in commands {
        let name = command.split(' ').next().unwrap();
        let old = serde_json::from_str(&desk.read(&format!("results/{name}.json"))).unwrap();
        assert_kept(&old, &desk.judge(&format!("{command} --json")).json(), name);
    }
}

#[test]
fn the_keys_of_format_1_for_confinement_are_kept() {
    let desk = Desk::new();
    desk.copy("judge/tests/fixtures/format-1/confined", ".")
        .write("a.sh", r#"[ "$*" = "60 102400" ] && echo R"#);
    let old =
        |name: &str| -> Value { serde_json::from_str(&desk.read(&format!("results/{name}.json"))).unwrap() };
    let run = || desk.run_once("a.sh", "--memory-limit 100MiB").verdict("AC");
    assert_eq!(run()["compile"]["cached"], false);
    assert_kept(&old("run"), &run(), "run");

    let mut doctor = desk.command(&["doctor", "--json"]);
    doctor.env("PATH", "/nowhere");
    let mut expected = old("doctor");
    expected["cache"]["folder"] = json!(desk.path("kept/builds-1").canonicalize().unwrap());
    assert_kept(&expected, &desk.reply(doctor, "").json(), "doctor");
}

#[test]
fn a_users_file_changes_only_the_keys_that_it_has() {
    let desk = Desk::new();
    desk.write("a.c", RIGHT_IN_C.replace("\"R\"", "MOVE"));
    desk.run_once("a.c", "").verdict("CE");
    let settings = "[languages.c]\ncompile = ['gcc', '-DMOVE=\"R\"', '-o', '{out}/program', '{sources}']\n";
    desk.write("mine.toml", ways_of_saving(settings).swap_remove(2))
        .run_once("a.c", "--config mine.toml")
        .verdict("AC");
    desk.copy("config.toml", "config.toml").run_once("a.c", "").verdict("CE");
}

#[test]
fn a_mistake_in_the_config_names_the_file_the_line_and_the_key() {
    let desk = Desk::new();
    let table = [
        (
            "[limits]\nmemroy = '1GiB'",
            "config.toml:2: unknown field `memroy`, expected one of `time`, `memory`, `output`",
        ),
        ("[language.c]", "config.toml:1: unknown field `language`"),
        ("[languages.c]\n\nrun = 'a.out'", "config.toml:3: invalid type"),
        ("[limits]\ntime = 'long'", "config.toml:2: `long` is not a time"),
        ("[limits]\ntime = 2", "time = 2"),
        ("[languages.c]\nentry = '('", "config.toml:2: not a regular expression"),
        ("[languages.go]\nextensions = ['go']", "[languages.go] needs the key `run`"),
        ("[languages.c]\nextensions = ['.c']", "without a dot"),
        ("[languages.c]\nrun = ['{outt}/program']", "unknown placeholder `outt`; did you mean `out`?"),
        (
            "colour = true\nformat = 2",
            "config.toml: it is of format 2, and this release of judge reads format 1",
        ),
        ("isolation = 'docker'", "config.toml:1: unknown variant `docker`"),
        ("[cache]\nsize = 'big'", "config.toml:2: `big` is not a size"),
        ("[languages.c]\nreadable = ['lib']", "start with / or ~/"),
        ("[languages.c]\nprecompiled_header = '../a.h'", "`../a.h` as `precompiled_header`"),
        ("[limits", "config.toml:1:"),
    ];
    for (text, words) in table {
        desk.write("config.toml", text).judge("list").error(2, &[words]);
    }
    desk.judge("run sokoban a.c").error(2, &["config.toml:1:"]);
    desk.judge("list --config other.toml").error(2, &["other.toml: no such file"]);
}

#[test]
fn a_mistake_in_a_problem_is_named() {
    let desk = Desk::new();
    let good = desk.copy("judge/tests/fixtures/format-1", ".").read("problems/stairs/problem.toml");
    let table = [
        ("points = 10", "pionts = 10", "problem.toml:31: unknown field `pionts`"),
        ("points = 10", "points = -1", "`points` of group `mine`"),
        ("points = 10", "points = nan", "`points` of group `mine`"),
        ("\"sokoban\"", "\"sokobn\"", "unknown builtin validator `sokobn`; did you mean `sokoban`?"),
        ("\"mine\"", "\"../mine\"", "the group name \"../mine\" must be"),
        ("\"mine\"", "\"made\"", "the group name `made` is used twice"),
        ("\"first\"", "\"0002\"", "the test name `0002` is used twice"),
        ("seed = 1,", "", "problem.toml:35: a test has `seeds`, or"),
        ("title = \"Stairs\"", "", "missing field `title`"),
    ];
    for (from, to, words) in table {
        desk.write("problems/stairs/problem.toml", good.replacen(from, to, 1))
            .judge("show stairs")
            .error(2, &["problems/stairs/problem.toml", words]);
    }
}
