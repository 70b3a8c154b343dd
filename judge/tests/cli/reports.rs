//! `judge run --html`, `--junit` and `--gradescope`. The pages' scripts are tested in `../browser`.

use serde_json::{Value, json};

use crate::support::*;

const ALL: &str = "--html r/page.html --junit r/junit.xml --gradescope r/results.json";

fn results(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read("r/results.json")).unwrap()
}

/// The counts of tests, failures, errors and skipped ones, which the cases must bear out.
fn junit_counts(desk: &Desk) -> [usize; 4] {
    let text = desk.read("r/junit.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    [("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")].map(
        |(count, tag)| {
            let found = document.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(document.root_element().attribute(count), Some(&*found.to_string()));
            found
        },
    )
}

#[test]
fn nothing_of_a_hidden_test_is_in_a_report_unless_it_is_asked_for() {
    let desk = Desk::new();
    let echo = "#include <stdio.h>\nint main(void) { int n; char s[25]; scanf(\"%d %24s\", &n, s); \
                puts(s); fputs(s, stderr); return n == 2 ? 100 + s[0] : 0; }";
    desk.write("in/echo.c", echo);
    let data = walkdir::WalkDir::new(checkout().join("testdata/cube"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let inputs = data.filter(|path| path.extension().is_some_and(|ending| ending == "in"));
    // Validators quote only the start of a line.
    let cubes: Vec<String> =
        inputs.map(|path| std::fs::read_to_string(path).unwrap()[2..14].to_owned()).collect();
    for (options, is_shown) in [("", false), ("--show-hidden", true)] {
        desk.judge(&format!("run cube in/echo.c {ALL} {options}")).prints(1, &[]);
        desk.judge(&format!("grade cube in --out out {options}")).prints(0, &[]);
        for file in ["r/page.html", "r/junit.xml", "r/results.json", "out/feedback/echo.html"] {
            let text = desk.read(file);
            let shown = cubes.iter().filter(|cube| text.contains(*cube)).count();
            assert_eq!(
                (shown, text.contains("exited with status 1")),
                (if is_shown { 50 } else { 1 }, is_shown),
                "{file}"
            );
            assert_has(&text, &[CUBE.trim()]);
        }
    }
}

#[test]
fn scores_and_counts_are_those_of_the_judgement() {
    let desk = Desk::new();
    desk.copy("problems/cube/submissions/PA/one_move.c", "a.c");
    desk.judge(&format!("run cube a.c {ALL} --max-points 10 --json")).verdict("PA");
    let document = results(&desk);
    let sum = |key: &str| {
        column(&document["tests"], key).as_array().unwrap().iter().flat_map(Value::as_f64).sum::<f64>()
    };
    assert_eq!(
        [document["score"].as_f64().unwrap(), sum("score"), sum("max_score")].map(f64::round),
        [2.0, 2.0, 10.0]
    );
    assert_eq!(
        json!([document["output_format"], document["tests"][0]["status"], document["tests"][10]["status"]]),
        json!(["text", "passed", "failed"])
    );
    assert_eq!(junit_counts(&desk), [51, 40, 0, 0]);

    desk.write("b.c", "int main(void) { oops }").judge(&format!("run sokoban b.c {ALL}")).prints(1, &["CE"]);
    assert_eq!((results(&desk)["score"].as_f64(), junit_counts(&desk)), (Some(0.0), [28, 1, 0, 27]));
    ["r/page.html", "r/junit.xml", "r/results.json"]
        .iter()
        .for_each(|file| assert_has(&desk.read(file), &["oops"]));

    desk.write("c.c", "int main(void) {}").write("tiles/a.in", TILES);
    let run =
        desk.judge(&format!("run sliding-tree c.c --data tiles {ALL} --max-points 100 --json")).verdict("AC");
    let share = 100.0 * run["score"].as_f64().unwrap() / run["reference_score"].as_f64().unwrap();
    assert!((results(&desk)["score"].as_f64().unwrap() - share).abs() < 1e-3);
    assert_eq!(results(&desk)["leaderboard"][0]["value"].as_f64(), run["score"].as_f64());
}

#[test]
fn output_stays_text() {
    let desk = Desk::new();
    let program = r#"#include <stdio.h>
int main(void) { const char *text = "]]></pre><b a=\"\x1b\x01\xff\xef\xbf\xbf\">&"; puts(text); fputs(text, stderr); }"#;
    desk.write("<i>.c", program).run_once("<i>.c", ALL).verdict("WA");
    assert_eq!(junit_counts(&desk), [2, 1, 0, 0]);
    for file in ["r/page.html", "r/junit.xml"] {
        let text = desk.read(file);
        assert!(
            text.contains("&lt;b a=&quot;\\x1b\\x01") && !text.contains("<b a") && !text.contains("<i>"),
            "{text}"
        );
    }
}

#[test]
fn without_a_judgement_only_the_students_own_mistake_has_a_score() {
    let desk = Desk::new();
    desk.write("pdf/report.pdf", "").run_once("pdf", ALL).error(2, &["no source file"]);
    assert_eq!((&results(&desk)["score"], junit_counts(&desk)), (&json!(0), [1, 0, 1, 0]));
    assert_has(results(&desk)["output"].as_str().unwrap(), &["no source file"]);

    desk.write("a.c", RIGHT_IN_C).write("config.toml", "[languages.c]\ncompile = ['no-such-cc']");
    desk.run_once("a.c", ALL).error(3, &["not installed"]);
    assert_eq!((results(&desk).get("score"), junit_counts(&desk)), (None, [1, 0, 1, 0]));

    desk.run_once("a.c", "--html a.c").error(2, &["a.c: cannot write the report: it is the submission"]);
    assert_eq!(desk.read("a.c"), RIGHT_IN_C);
}
