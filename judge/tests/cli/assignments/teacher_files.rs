//! Which of the teacher's files a submission gets, where its own are put, and the teacher's build.

use super::*;

/// A file of tests with these imports, and one test for each of these conditions.
fn tests(imports: &str, conditions: &[&str]) -> String {
    let test = |(number, condition)| format!("    def test_{number}(self): assert {condition}\n");
    let tests: String = conditions.iter().enumerate().map(test).collect();
    format!("import unittest\n{imports}\nclass Tests(unittest.TestCase):\n{tests}")
}

#[test]
fn the_teachers_solution_never_stands_in_for_the_students() {
    let desk = Desk::with_system_python();
    let loads = [
        "__import__('stack').OK",
        "__import__('heap').OK",
        "__import__('helpers').OK and __import__('heap_test_data').OK",
    ];
    for (problem, test) in [("named", "test_stack.py"), ("unnamed", "test_lab.py")] {
        desk.write(&format!("{problem}/{test}"), tests("", &loads));
        for file in ["stack.py", "heap.py", "helpers.py", "heap_test_data.py", "stack_old.py", "solution2.py"]
        {
            desk.write(&format!("{problem}/{file}"), "OK = True\n");
        }
        let result = desk
            .write("stack.py", "OK = True\n")
            .judge(&format!("run {problem} stack.py --json"))
            .verdict("PA");
        assert_eq!(verdicts(&result), ["Tests.test_0 AC", "Tests.test_1 RE", "Tests.test_2 AC"]);
        assert_has(&result.to_string(), &["heap.py: warning"]);
        for module in ["solution2", "stack_old"] {
            desk.write("stack.py", format!("from {module} import OK\n"));
            assert_eq!(
                desk.judge(&format!("run {problem} stack.py --json")).verdict("PA")["score"],
                1.0,
                "{module}"
            );
        }
    }
}

#[test]
fn what_students_are_given_is_there_when_they_leave_it_out() {
    let desk = Desk::with_system_python();
    desk.write("stack.py", "import node\nOK = node.OK\n");
    let conditions = ["stack.OK and node.OK", "open('data.txt').read() == 'teacher'"];
    let sides = [
        ("test_stack.py", "no starter"),
        ("test_stack.py", "stack.py"),
        ("test_lab.py", "solution/stack.py"),
        ("test_lab.py", "problem.toml"),
    ];
    for (number, (test, sign)) in sides.into_iter().enumerate() {
        let at = |name: &str| format!("p{number}/{name}");
        let text = if sign == "problem.toml" { "build.required = ['stack.py']" } else { "import node" };
        desk.write(&at(test), tests("import stack, node", &conditions)).write(&at(sign), text);
        desk.write(&at("node.py"), "OK = True\n").write(&at("data.txt"), "teacher");
        desk.judge(&format!("run p{number} stack.py --json")).verdict("AC");
    }
    desk.lay("own", "== stack.py: OK = True\n== node.py: OK = False\n== data.txt: student");
    assert_eq!(
        verdicts(&desk.judge("run p0 own --json").verdict("PA")),
        ["Tests.test_0 WA", "Tests.test_1 AC"]
    );
    let result = desk.write("other.py", "OK = True\n").judge("run p3 other.py --json").verdict("CE");
    assert_has(&result.to_string(), &["stack.py: error: this file is required"]);
}

#[test]
fn a_students_files_are_moved_to_where_the_tests_look() {
    let desk = Desk::with_system_python();
    desk.write("flat/test_calc.py", tests("import calc", &["calc.OK"]));
    desk.write("nested/tests/test_lab.py", tests("from src.calc import OK", &["OK"]));
    let hand_ins = [
        "== calc.py: OK = 1",
        "== src/calc.py: from os import sep as OK",
        "== README.md: Hello\n== Lab 3/final/src/calc.py: OK = 1\n== Lab 3/final/src/old/calc.py: OK = 0",
        "== calc/calc.py: OK = 1\n== notes.txt: Hello",
    ];
    for (number, files) in hand_ins.into_iter().enumerate() {
        desk.lay(&format!("s{number}"), files);
        for problem in ["flat", "nested"] {
            desk.judge(&format!("run {problem} s{number} --json")).verdict("AC");
        }
    }
    desk.write("Calc (1).py", "OK = 1\n")
        .reply(desk.command(&["run", "flat", "Calc (1).py", "--json"]), "")
        .verdict("AC");
}

#[test]
fn a_problem_of_inputs_can_have_the_teachers_flags_and_files() {
    let problem = "
        == problem.toml
        title = 'Twice'
        languages = ['c']
        build = { flags = ['-Wall', '-Werror'], provided = ['main.c'], required = ['twice.c'] }
        groups = [{ name = 'all' }]
        == main.c
        #include <stdio.h>
        int twice(int);
        int main(void) { int n; return scanf(\"%d\", &n) != 1 || printf(\"%d\\n\", twice(n)) < 0; }
        == testdata/all/1.in: 4
        == testdata/all/1.ans: 8";
    let desk = Desk::new();
    desk.lay("p", problem)
        .lay("s", "== twice.c: int twice(int n) { return 2 * n; }\n== main.c: int main(void) {}");
    desk.judge("run p s --json").verdict("AC");
    let result = desk.edit("s/twice.c", "{ ", "{ int unused; ").judge("run p s --json").verdict("CE");
    assert_has(&result.to_string(), &["-Werror=unused-variable"]);
    desk.judge("run p s/main.c").prints(1, &["twice.c: error: this file is required"]);
    desk.edit("p/problem.toml", "['main.c']", "['mian.c']")
        .judge("run p s")
        .error(2, &["problem.toml:3", "no file mian.c"]);
}

#[test]
fn make_builds_a_folder_and_a_handed_in_binary_counts_for_nothing() {
    let problem = "
        == problem.toml
        title = 'Hello'
        build = { command = 'make', program = ['./hello'] }
        groups = [{ name = 'all' }]
        == Makefile: hello: hello.c
        == testdata/all/1.in: 1
        == testdata/all/1.ans: hello";
    let desk = Desk::new();
    desk.lay("p", problem).write("s/hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n");
    desk.write("s/hello", std::fs::read("/bin/true").unwrap()).write("s/Makefile", "all:\n\tfalse\n");
    for tier in ["namespaces", "landlock"] {
        desk.judge(&format!("run p s --json --isolation {tier}")).verdict("AC");
    }
    desk.edit("s/hello.c", ";", "").judge("run p s").prints(1, &["hello.c:2", "CE"]);
}

#[test]
fn a_students_own_tests_do_not_hide_the_teachers_folder_of_tests() {
    let desk = Desk::with_system_python();
    desk.write("p/tests/test_calc.py", tests("import calc\nfrom tests.helpers import OK", &["OK"]));
    desk.write("p/tests/helpers.py", "OK = True\n").lay("s", "== calc.py: pass\n== tests.py: import calc");
    desk.judge("run p s --json").verdict("AC");
}

#[test]
fn a_module_within_a_library_is_not_asked_of_students() {
    let desk = Desk::with_system_python();
    desk.write("p/test_path.py", tests("import os.path, calc", &["calc.OK"])).write("p/calc.py", "");
    assert_eq!(desk.judge("show p --json").json()["hand_in"], json!(["calc.py"]));
}

#[test]
fn each_unit_test_has_its_verdict_in_a_group_that_needs_all() {
    let desk = Desk::with_system_python();
    desk.write("p/test_calc.py", tests("import calc", &["False", "True"])).write("calc.py", "pass\n");
    desk.write("p/problem.toml", "groups = [{ name = 'test_calc', aggregate = 'all', points = 5 }]");
    let result = desk.judge("run p calc.py --json").verdict("WA");
    assert_eq!(verdicts(&result), ["Tests.test_0 WA", "Tests.test_1 AC"]);
    assert_eq!(result["score"], 0.0);
}

#[test]
fn teachers_files_that_would_fill_the_folder_are_an_error() {
    let desk = Desk::with_system_python();
    desk.write("p/test_calc.py", tests("import calc", &["True"]))
        .write("p/problem.toml", "limits.output = '1MiB'");
    desk.write("p/data.bin", vec![0; 17 << 20]).write("calc.py", "pass\n");
    desk.judge("run p calc.py").error(2, &["its files take 17", "set `output` under [limits]"]);
}

#[test]
fn a_hand_in_of_something_else_earns_nothing() {
    let desk = Desk::new();
    let sides = [
        "== conftest.py\nimport pytest, bank\n@pytest.fixture\ndef ok(): return bank.OK\n\
         == bank.py: OK = 1\n== test_lab.py: def test_a(ok): assert ok",
        "== utils.py: OK = 1\n== test_lab.py\nimport utils\ndef test_a(): assert utils.OK",
        "== test_statistics.py\nimport statistics\ndef test_a(): assert statistics.mean([1]) == 1",
    ];
    desk.lay("s", "== one.py: pass\n== two.py: pass");
    for (number, files) in sides.into_iter().enumerate() {
        let result =
            desk.lay(&format!("p{number}"), files).judge(&format!("run p{number} s --json")).verdict("CE");
        assert_has(&result.to_string(), &[".py: error: this file is required"]);
    }
}

#[test]
fn the_tests_say_what_students_write_and_what_they_are_given() {
    let desk = Desk::with_system_python();
    let by_subprocess = "subprocess.getoutput('python3 calc.py') == 'hi'";
    let sides = [
        ("test_math.py", "import math, calc", "calc.OK and math.pi", "unused.txt"),
        ("test_lab.py", "import calc, card", "calc.OK and card.OK", "card.py"),
        ("test_calc.py", "import calc, calc_solution", "calc.OK == calc_solution.OK", "calc_solution.py"),
        ("test_lab.py", "import subprocess", by_subprocess, "unused.txt"),
        ("test_calc.py", "import calc", "open('testdata/a').read()", "testdata/a"),
    ];
    desk.lay("s", "== old/calc.py: OK = 0\n== lab3/calc.py: OK = 1; print('hi')\n== notes.txt: Hello");
    for (number, (test, imports, condition, file)) in sides.into_iter().enumerate() {
        desk.write(&format!("p{number}/{test}"), tests(imports, &[condition]));
        desk.write(&format!("p{number}/{file}"), "OK = 1\n")
            .judge(&format!("run p{number} s --json"))
            .verdict("AC");
    }
}

#[test]
fn a_class_and_backups_in_the_teachers_folder_are_none_of_its_files() {
    let desk = Desk::with_system_python();
    desk.write("p/test_calc.py", tests("import calc", &["calc.OK", "not calc.SEEN"]));
    let looks = "import os\nSEEN = [name for name in os.listdir() if name[0] != '.' and not name.endswith('calc.py')]\n";
    desk.lay(
        "p",
        "== calc.py.bak: OK = 1\n== solution.ipynb: {}\n== judge.db: tables\n== autograder.zip: PK",
    );
    desk.write("p/class/ann/calc.py", format!("{looks}OK = 1\n"))
        .write("p/class/bob/calc.py", format!("{looks}OK = 0\n"));
    desk.write("p/class/bob/test_mine.py", tests("import calc", &["True"]));
    for _ in 0..2 {
        let class = desk.judge("grade p p/class --out p/out --json").json();
        assert_eq!(column(&class["students"], "score"), json!([2, 1]));
    }
}
