//! What each report shows of unit tests and command-line tests.

use super::*;

/// Every text about a hidden test has `414141` in it.
pub(crate) const MIXED: &str = r#"
    == problem.toml
    title = 'Greetings'
    build.required = ['greet.py']
    unit_tests.framework = 'unittest'
    groups = [{ name = 'secret', match = ['*secret*'], hidden = true }]
    [[tests]]
    title = 'greets <b>everyone</b>'
    hint = 'Read <i>names.txt</i>.'
    run = 'python3 greet.py'
    stdout = 'hello'
    [[tests]]
    title = 'title 414141'
    hint = 'hint 414141'
    run = 'echo 414141; python3 greet.py'
    stdout = '414141 hello'
    hidden = true
    == test_greet.py
    import unittest
    from greet import greet
    class Tests(unittest.TestCase):
        def test_open(self):
            self.assertEqual(greet('<u>'), 'hello')
        def test_secret(self):
            self.assertEqual(greet('414141'), 'hello')"#;

pub(crate) const WRONG: &str = "
def greet(name):
    print('greeting', name)
    return name
if __name__ == '__main__':
    print('<s>\\x1b[2J')";

/// The texts that every report has of the two visible tests, if it escapes nothing.
pub(crate) const SHOWN: [&str; 5] = [
    "greets <b>everyone</b>",
    "Read <i>names.txt</i>.",
    "$ python3 greet.py",
    "'<u>' != 'hello'",
    "greeting <u>",
];

#[test]
fn visible_tests_show_as_text_and_hidden_ones_not_at_all() {
    let desk = Desk::with_system_python();
    desk.lay("lab", MIXED).write("class/ann/greet.py", WRONG);
    let result =
        desk.judge("run lab class/ann --json --html a.html --junit a.xml --gradescope a.json").json();
    let tests = result["tests"].as_array().unwrap();
    assert_eq!(column(&result["tests"], "kind"), json!(["unit", "unit", "command", "command"]));
    assert_eq!(tests[1]["printed"], json!({ "text": "greeting <u>\n", "left_out": 0 }));
    assert_eq!([&tests[2]["title"], &tests[2]["hint"]], SHOWN[..2].iter().collect::<Vec<_>>()[..]);
    assert!(["title", "hint", "terminal"].iter().all(|key| tests[1].get(key).is_none()));

    desk.judge("grade lab class --out out").prints(0, &["1 WA"]);
    let as_markup = SHOWN.map(|text| text.replace('<', "&lt;").replace('>', "&gt;"));
    for file in ["a.html", "a.xml", "a.json", "out/feedback/ann.html"] {
        let text = desk.read(file);
        let shown = if file.ends_with("json") { SHOWN } else { as_markup.each_ref().map(String::as_str) };
        assert_has(&text, &shown);
        assert_has(&text, &["the test fails"]);
        assert!(
            !text.contains("414141") && !text.contains('\x1b') && !text.contains("Input"),
            "{file}: {text}"
        );
    }
    assert_has(&desk.read("out/index.html"), &["tests/1: greets &lt;b&gt;everyone"]);

    desk.judge("run lab class/ann").prints(1, &["Printed during the test:\n  greeting <u>\n"]);
    desk.edit("class/ann/greet.py", "return name", "return 'hello'").judge("run lab class/ann").prints(
        1,
        &["First failure: tests/1: greets <b>", "  $ python3 greet.py\n  <s>\\x1b[2J\n", "Hint:\n  Read <i>"],
    );
}

#[test]
fn a_set_adds_up_assignments() {
    let desk = Desk::with_system_python();
    desk.lay("lab", MIXED).judge("new stats --kind unittest").prints(0, &[]);
    desk.write(
        "term.toml",
        "problems = [{ problem = 'lab', weight = 40 }, { problem = 'stats', weight = 60 }]",
    );
    desk.write("class/ann/lab/greet.py", "def greet(name): return 'hello'");
    desk.write("class/ann/stats/stats.py", desk.read("stats/solution/stats.py"));
    desk.judge("grade term.toml class --out out").prints(0, &[]);
    assert_has(&desk.read("out/grades.csv"), &["ann,ann,PA,80,100"]);
}

#[test]
fn a_test_that_does_not_compile_hides_none_of_the_others() {
    let desk = Desk::new();
    desk.judge("new lab --kind junit").prints(0, &[]);
    desk.write("Stats.java", "class Stats { static double median(double[] all) { all[0] = 0; return 0; } }");
    let reply = desk.judge("run lab Stats.java --html a.html --junit a.xml --gradescope a.json");
    reply.prints(1, &["CE compile error: 0/10 points", "cannot find symbol", "medianOfOddCount"]);
    for file in ["a.html", "a.xml", "a.json"] {
        assert_has(&desk.read(file), &["cannot find symbol", "medianOfOddCount"]);
    }
    assert_eq!(desk.read("a.xml").matches(r#"<failure type="CE""#).count(), 2);
}
