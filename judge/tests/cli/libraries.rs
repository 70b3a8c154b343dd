//! The table `[libraries]`. The service's part is in `service/queue.rs`.

use std::process::Command;

use serde_json::json;

use crate::support::*;

const TIERS: [&str; 2] = ["namespaces", "landlock"];

/// A desk with the problem `p`, which has these `libraries` and one test with the answer 42.
fn problem(libraries: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "p/problem.toml",
        format!("title = 'P'\ngroups = [{{ name = 'all' }}]\n[libraries]\n{libraries}"),
    );
    desk.write("p/testdata/all/1.in", "").write("p/testdata/all/1.ans", "42");
    desk
}

/// Gives what the shell line prints.
fn shell(desk: &Desk, line: &str) -> String {
    let reply =
        Reply::from(Command::new("sh").args(["-ec", line]).current_dir(desk.path("")).output().unwrap());
    assert_eq!(reply.status, 0, "{reply:?}");
    reply.stdout.trim().to_owned()
}

/// Makes a venv that also has the packages of this machine, and gives the folder of its own packages.
fn venv(desk: &Desk, folder: &str) -> String {
    let make = format!("python3 -m venv --without-pip --system-site-packages {folder}");
    shell(desk, &format!("{make}; echo {folder}/lib/*/site-packages"))
}

#[test]
fn a_python_environment_can_be_read_and_not_changed() {
    let desk = problem("python = '.venv'");
    let packages = venv(&desk, "p/.venv");
    desk.write(&format!("{packages}/course.py"), "FACTOR = 7").write("p/.venv/notes", "");
    let program = "
import os, sys, course, numpy
for path, mode in [(course.__file__, 'a'), (sys.prefix + '/notes', 'r'), (sys.prefix + '/../testdata/all/1.ans', 'r')]:
    try:
        open(path, mode)
        sys.exit(path)
    except OSError:
        pass
print(int((numpy.ones((200, 6)) @ numpy.ones((6, 200)))[0, 0]) * course.FACTOR)
";
    desk.write("a.py", program);
    for tier in TIERS {
        desk.judge(&format!("run p a.py --json --memory-limit 64MiB --isolation {tier}")).verdict("AC");
    }
    // The first array is touched, and the second is refused.
    for size in ["1 << 25", "1 << 50"] {
        desk.write("a.py", format!("import numpy\nnumpy.ones({size})"));
        desk.judge("run p a.py --json --memory-limit 64MiB").verdict("MLE");
    }
}

#[test]
fn unit_tests_use_the_environment_or_else_the_users_packages() {
    let desk = Desk::new();
    let tests = "import unittest, subprocess, course, answer
class Test(unittest.TestCase):
    def test_answer(self):
        self.assertEqual(answer.VALUE, course.VALUE)
        self.assertEqual(subprocess.getoutput('course-tool; own-tool 2>/dev/null'), 'found')
";
    desk.write("p/test_answer.py", tests).write("answer.py", "VALUE = 1");
    let tool = |path: &str| shell(desk.write(path, "#!/bin/sh\necho found"), &format!("chmod +x {path}"));
    let run = |options: &str| {
        let mut command = desk.command(&["run", "p", "answer.py", "--json", "--isolation", options]);
        command.env("PYTHONUSERBASE", desk.path("user"));
        desk.reply(command, "")
    };
    let packages = venv(&desk, "env");
    let users = packages.replacen("env", "user", 1);
    desk.lay(
        &users,
        "== course.py: VALUE = 1
         == course-1.dist-info/entry_points.txt
         == course-1.dist-info/RECORD: ../../../bin/course-tool,,",
    );
    tool("user/bin/course-tool");
    tool("user/bin/own-tool");
    for tier in TIERS {
        run(tier).verdict("AC");
    }

    desk.write("p/problem.toml", "libraries.python = '../env'");
    desk.write(&format!("{packages}/course.py"), "VALUE = 2").write("answer.py", "VALUE = 2");
    tool("env/bin/course-tool");
    for tier in ["landlock", "none"] {
        run(tier).verdict("AC");
    }
}

#[test]
fn jars_are_on_the_class_path_and_a_changed_one_is_noticed() {
    let desk = problem("jars = 'lib'");
    let make_jar = |value: u32| {
        desk.write(
            "Course.java",
            format!("public class Course {{ public static final int VALUE = {value}; }}"),
        );
        shell(&desk, "javac -J-XX:TieredStopAtLevel=1 Course.java");
        let class = std::fs::read(desk.path("Course.class")).unwrap();
        desk.write("p/lib/course.jar", zipped(&[("Course.class", class)]));
    };
    // The compiler copies the constant into the program, so only a new build has its new value.
    let main = "public static void main(String[] a) { new Course(); System.out.println(Course.VALUE); }";
    desk.write("in/ann/Main.java", format!("class Main {{ {main} }}"));
    make_jar(41);
    desk.judge("run p in/ann --json --isolation landlock").verdict("WA");
    make_jar(42);
    desk.judge("run p in/ann --json --isolation landlock").verdict("AC");
}

#[test]
fn node_modules_serve_require_and_import_and_a_change_is_regraded() {
    let desk = problem("node_modules = '../node_modules'");
    desk.lay(
        ".",
        "== node_modules/outer/index.js: exports.value = require('inner');
         == node_modules/inner/index.js: module.exports = 42;
         == in/ann/a.js: console.log(require('outer').value);
         == in/bob/a.mjs: import { value } from 'outer'; console.log(value);",
    );
    let scores = |tier: &str| {
        let class = desk.judge(&format!("grade p in --out out --json --isolation {tier}")).json();
        column(&class["students"], "verdict")
    };
    for tier in TIERS {
        assert_eq!(scores(tier), json!(["AC", "AC"]));
    }
    desk.edit("node_modules/inner/index.js", "42", "43");
    assert_eq!(scores("landlock"), json!(["WA", "WA"]));
}

#[test]
fn an_assignments_own_node_modules_need_no_setting_and_win_over_the_students() {
    let desk = Desk::new();
    desk.lay(
        ".",
        "== p/problem.toml
         title = 'P'
         build.program = ['node', 'a.js']
         groups = [{ name = 'all' }]
         == p/testdata/all/1.in
         == p/testdata/all/1.ans: 42
         == p/node_modules/course/index.js: module.exports = 42;
         == hw/a.js: console.log(require('course'));
         == hw/node_modules/course/index.js: module.exports = 0;",
    );
    desk.judge("run p hw --json").verdict("AC");
}

#[test]
fn a_library_that_is_missing_is_an_error_that_names_the_line() {
    let table = [
        ("python = 'env'", "there is no env on this machine; to make one: python3 -m venv env"),
        ("python = 'testdata'", "testdata is neither a venv nor a conda environment"),
        ("python = 'moved'", "moved has no working bin/python3"),
        ("jars = ['a.jar']", "there is no a.jar"),
        ("jars = 'testdata'", "testdata is neither a jar nor a folder that holds any"),
        ("jars = 'problem.toml'", "problem.toml is neither a jar"),
        ("jars = 'a:b'", "which has a colon"),
        ("jars = 3", "expected a path or a list of paths"),
        ("node_modules = 'node_modules'", "`npm install` makes it"),
        ("node_modules = 'testdata'", "testdata is no folder that is called node_modules"),
        ("ruby = 'gems'", "unknown field `ruby`"),
    ];
    for (line, words) in table {
        let desk = problem(line);
        desk.write("p/moved/pyvenv.cfg", "").write("p/a:b/c.jar", "").write("a.py", "");
        desk.judge("run p a.py").error(2, &["p/problem.toml:4: ", words]);
    }
}
