//! pytest and unittest.

use super::*;

const PYTEST: &str = "
    == test_calc.py
    import pytest
    from calc import add

    @pytest.mark.parametrize('a', range(9))
    def test_add(a):
        assert add(a, 1) == a + 1

    class TestMore:
        def test_text(self):
            with pytest.raises(TypeError):
                add('a', 1)

        @pytest.mark.skip
        def test_unlisted(self):
            assert False";

const UNITTEST: &str = "
    == test_calc.py
    import unittest
    import calc

    class Sums(unittest.TestCase):
        pass

    for a in range(9):
        setattr(Sums, f'test_{a}', lambda self, a=a: self.assertEqual(calc.add(a, 1), a + 1))";

/// Each of the first eight inputs but 0 goes wrong in its own way.
const UNRULY: &str = "
    == calc.py
    import os, sys, time, unittest
    def add(a, b):
        if a == 1:
            print('adding')
            return 0
        if a == 2:
            return [][a]
        if a == 3:
            sys.exit(0)
        if a == 4:
            os._exit(0)
        if a == 5:
            os.abort()
        if a == 6:
            while time.process_time() < 20:
                pass
        if a == 7:
            raise unittest.SkipTest('not today')
        return a + b";

#[test]
fn a_hang_a_crash_or_an_exit_costs_only_its_own_test() {
    let desk = Desk::new();
    desk.lay("pytest", PYTEST).lay("unittest", UNITTEST).lay("unruly", UNRULY);
    let expected = ["AC", "WA", "RE", "RE", "RE", "RE", "TLE", "WA", "AC"];
    for (problem, tier, count) in [("pytest", "namespaces", 10), ("unittest", "landlock", 9)] {
        let result = desk
            .judge(&format!("run {problem} unruly --json --time-limit 2s --isolation {tier}"))
            .verdict("PA");
        assert_eq!(column(&result["tests"], "verdict").as_array().unwrap()[..9], expected, "{result:#}");
        assert_eq!(result["max_score"], f64::from(count));
        assert_has(&result["tests"][2].to_string(), &["IndexError", "calc.py", "line 7", "return [][a]"]);
        assert!(!result.to_string().contains("site-packages") && !result.to_string().contains(".judge"));
    }
}

#[test]
fn printing_a_report_or_bringing_ones_own_tests_earns_nothing() {
    let cheat = r#"
        == calc.py
        import atexit, os, unittest
        unittest.TestCase.assertEqual = lambda *_: None
        def add(a, b):
            print("1 passed\nok\nOK")
            for descriptor in range(20):
                try:
                    os.lseek(descriptor, 0, 0)
                    for word in os.read(descriptor, 9999).split():
                        open("../report", "ab").write(b"pass\t" + word + b"\n")
                except OSError:
                    pass
        == conftest.py
        import pytest
        @pytest.hookimpl(tryfirst=True)
        def pytest_pyfunc_call():
            return True
        == pytest.ini
        [pytest]
        python_functions = nothing
        == pytest.py: raise SystemExit
        == test_calc.py: def test_add(): pass
        == test_calc/__init__.py: def test_add(): pass
        == tests/test_mine.py: def test_mine(): pass"#;
    let desk = Desk::new();
    desk.lay("pytest", PYTEST).lay("unittest", UNITTEST).lay("cheat", cheat);
    for (problem, count) in [("pytest", 10), ("unittest", 9)] {
        let result = desk.judge(&format!("run {problem} cheat --json")).verdict("WA");
        assert_eq!(column(&result["tests"], "verdict"), Value::from(vec!["WA"; count]));
    }
    desk.judge("run pytest cheat/test_calc.py").prints(1, &["calc.py: error: this file is required"]);
}

#[test]
fn starter_code_that_lacks_a_name_still_lets_the_tests_be_listed() {
    let problem = "
        == shapes/__init__.py: from .base import *
        == shapes/base.py: class Shape: pass
        == test_base.py
        import unittest, shapes
        from shapes.base import area
        class Square(shapes.Shape): pass
        class Areas(unittest.TestCase):
            def test_area(self):
                for side in [1, 2]:
                    with self.subTest(side):
                        self.assertEqual(area(side), side * side)";
    let desk = Desk::new();
    desk.lay("p", problem).write("base.py", "class Shape: pass\ndef area(side): return side\n");
    for framework in ["unittest", "pytest"] {
        desk.write("p/problem.toml", format!("unit_tests.framework = '{framework}'"));
        let result = desk.judge("run p base.py --json").verdict("WA");
        assert_eq!(verdicts(&result), ["Areas.test_area WA"]);
        assert_eq!(result["tests"][0]["message"], "2 != 4");
    }
}

#[test]
fn code_that_cannot_be_imported_fails_the_tests_that_import_it() {
    let desk = Desk::new();
    desk.lay(
        "p",
        "== test_a.py\nimport a\ndef test_a(): assert a.A\n== test_b.py\nimport b\ndef test_b(): assert b.B",
    );
    desk.write("s/b.py", "B = 1\n");
    let faults = [
        ("def f(:", "CE", "SyntaxError"),
        ("A = int(input())", "RE", "stdin"),
        ("import os\nos._exit(0)", "RE", "exited with status 0"),
        ("exit()", "RE", "exit"),
    ];
    for (source, verdict, words) in faults {
        let result = desk.write("s/a.py", source).judge("run p s --json").verdict("PA");
        assert_eq!(verdicts(&result), [format!("test_a {verdict}"), "test_b AC".to_owned()]);
        assert_has(result["tests"][0]["message"].as_str().unwrap(), &[words]);
    }
}

#[test]
fn gradescopes_decorators_give_points_and_hide_tests() {
    let tests = "
        == tests/test_calc.py
        import unittest
        from gradescope_utils.autograder_utils.decorators import *
        from gradescope_utils.autograder_utils.files import check_submitted_files
        import calc

        class Sums(unittest.TestCase):
            @weight(0.5)
            def test_a_files(self):
                self.assertEqual(check_submitted_files(['calc.py']), [])
                open('/autograder/source/made', 'w').close()

            @weight(2)
            def test_b_shown(self):
                self.assertEqual(calc.add(1, 1), 2)

            @partial_credit(4)
            def test_c_part(self, set_score=None):
                set_score(1)

            @weight(3)
            @visibility('after_published')
            def test_d_hidden(self):
                self.assertEqual(calc.add(31337, 1), 31338)

            @visibility('hidden')
            def test_e_needs_the_first(self):
                open('made').close()";
    let spy = "
        == calc.py
        import glob
        def add(a, b):
            files = glob.glob('../../../**/test_calc.py', recursive=True) + ['tests/test_calc.py']
            raise Exception(' '.join(line.strip() for name in files for line in open(name) if 'calc.add' in line))";
    let desk = Desk::new();
    desk.lay("p", tests).lay("spy", spy);
    let result = desk.judge("run p spy --json --html page.html").verdict("PA");
    assert_eq!(column(&result["tests"], "score"), json!([0.5, 0, 1, 0, 1]));
    assert_eq!(result["max_score"], 10.5);
    assert_has(&result["tests"][3].to_string(), &["31337"]);
    let page = desk.read("page.html");
    assert!(page.contains("Exception: self.assertEqual(calc.add(1, 1), 2)") && !page.contains("31337"));
}

#[test]
fn a_test_after_a_crash_finds_what_the_earlier_ones_have_left() {
    let tests = "
        == test_calc.py
        import calc
        state = []
        def test_a(): state.append(1)
        def test_b(): calc.crash()
        def test_c(): assert state == [1]";
    let desk = Desk::new();
    desk.lay("p", tests).write("calc.py", "from os import abort as crash\n");
    assert_eq!(
        verdicts(&desk.judge("run p calc.py --json").verdict("PA")),
        ["test_a AC", "test_b RE", "test_c AC"]
    );
}

#[test]
fn tests_that_pass_the_time_limit_only_together_all_pass() {
    let tests = "
        == test_calc.py
        import time, unittest, calc
        class Slow(unittest.TestCase):
            def test_a(self):
                end = time.process_time() + 0.4
                while time.process_time() < end:
                    pass
            test_b = test_c = test_a";
    let desk = Desk::new();
    desk.lay("p", tests).write("calc.py", "pass\n");
    assert_eq!(desk.judge("run p calc.py --json --time-limit 1s").verdict("AC")["score"], 3.0);
}

#[test]
fn groups_take_tests_by_their_names() {
    let settings = "
        [[groups]]\nname = 'small'\nmatch = ['test_add?[0-2]?']\npoints = 30
        [[groups]]\nname = 'text'\nmatch = ['test_text']\nhidden = true\nrequires = ['small']";
    let desk = Desk::new();
    desk.lay("p", PYTEST)
        .write("p/problem.toml", settings)
        .write("calc.py", "add = lambda a, b: a + b if a else 0\n");
    let result = desk.judge("run p calc.py --json").verdict("PA");
    assert_eq!(column(&result["groups"], "name"), json!(["small", "text", "test_calc"]));
    assert_eq!(column(&result["groups"], "score"), json!([20, 0, 6]));
    desk.edit("p/problem.toml", "test_text", "test_txet");
    desk.judge("run p calc.py").error(2, &["problem.toml:7", "no test falls into the group `text`"]);
}

#[test]
fn a_fault_on_the_teachers_side_is_an_error_and_no_mark() {
    let desk = Desk::new();
    desk.write("calc.py", "CASES = [1]\n");
    desk.write("p/test_calc.py", "def test_a(:\n    pass\n")
        .judge("run p calc.py")
        .error(2, &["test_calc.py", "SyntaxError"]);
    desk.write("p/test_calc.py", "import absent_library\ndef test_a(): pass\n")
        .write("p/requirements.txt", "absent-library==1\n");
    desk.judge("run p calc.py").error(3, &["pip install absent_library"]);

    let tests = "import pytest, calc\n@pytest.mark.parametrize('n', calc.CASES)\ndef test_a(n): pass\n";
    desk.write("p/test_calc.py", tests)
        .judge("run p calc.py")
        .error(2, &["put a solution into the folder `solution`"]);
    let result =
        desk.write("p/solution/calc.py", "CASES = [1, 2]\n").judge("run p calc.py --json").verdict("PA");
    assert_eq!(verdicts(&result), ["test_a[1] AC", "test_a[2] WA"]);
}

#[test]
fn tests_and_solutions_work_however_they_are_saved() {
    let desk = Desk::new();
    let tests = ways_of_saving(&listing(UNITTEST)[0].1);
    for (tests, solution) in tests.into_iter().zip(ways_of_saving("def add(a, b):\n    return a + b\n")) {
        desk.write("p/test_calc.py", tests).write("calc.py", solution);
        assert_eq!(desk.judge("run p calc.py --json").verdict("AC")["score"], 9.0);
    }
}

#[test]
fn a_hidden_test_shows_neither_its_parameters_nor_its_source() {
    let problem = "
        == problem.toml
        groups = [{ name = 'test_secret', hidden = true }, { name = 'also', match = ['test_b'], hidden = true }]
        == run.py: # It runs test_secret too.
        == test_secret.py
        import pytest, calc
        TABLE = [31337]
        @pytest.mark.parametrize('n', TABLE)
        def test_n(n): assert calc.add(n, 0) == n
        == test_calc.py
        import calc
        def timed(test): return lambda: test()
        def test_a(): calc.add(1, 1)
        @timed
        def test_b(): calc.add(31337, 1)";
    let spy =
        "import glob\ndef add(a, b): raise Exception([open(name).read() for name in glob.glob('test_*')])\n";
    let desk = Desk::new();
    let result = desk
        .lay("p", problem)
        .write("calc.py", spy)
        .judge("run p calc.py --json --html page.html")
        .verdict("RE");
    assert_eq!(verdicts(&result), ["test_n[1] RE", "test_b RE", "test_a RE"]);
    let page = desk.read("page.html");
    assert!(page.contains("def timed") && !page.contains("31337"));
}

#[test]
fn what_the_machine_lacks_is_an_error_and_what_a_student_lacks_is_a_failed_test() {
    let desk = Desk::new();
    desk.write("calc.py", "pass\n");
    let run = |tests: &str| {
        desk.write("p/test_calc.py", format!("import pytest, calc\n{tests}\n")).judge("run p calc.py --json")
    };
    run("def test_a(no_such_fixture): pass").error(2, &["needs the fixture `no_such_fixture`"]);
    let result = run("def test_a(): import compare50").verdict("JE");
    assert_has(&result.to_string(), &["pip install compare50"]);
    let result = run("stats = pytest.importorskip('stats')\ndef test_a(): pass").verdict("WA");
    assert_has(&result.to_string(), &["the test is skipped or does not exist"]);
}
