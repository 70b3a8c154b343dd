//! Assignments in the service.

use super::*;
use crate::assignments::reports::{MIXED, SHOWN, WRONG};

fn submit(site: &Site, user: &User, problem: &str, path: &str) -> Reply {
    site.run(&["submit", problem, path, "--server", &user.base, "--token", &user.token])
}

#[test]
fn a_student_sees_all_of_the_visible_tests_and_nothing_of_the_hidden_ones() {
    let site = Site::sqlite();
    site.desk.lay("lab", MIXED).write("greet.py", WRONG);
    let _server = site.serve_only("lab");
    let teacher = site.teacher();
    let student = site.student("bo");
    let about = student.get("problems/lab").ok();
    assert_eq!([&about["hand_in"], &about["provided"]], [&json!(["greet.py"]), &json!(["test_greet.py"])]);
    assert_eq!(about["max_score"], 4);

    let reply = submit(&site, &student, "lab", "greet.py");
    reply.prints(1, &["tests/1: greets", "Printed during the test:\n  greeting <u>", "the test fails"]);
    assert_no_secret(&reply.stdout);
    assert_no_secret(&student.get("submissions/1").with(200, &SHOWN).text);
    assert_no_secret(&student.get("submissions/1/events").text);
    teacher.get("submissions/1").with(200, &["title 414141", "hint 414141", "greeting 414141"]);
    student.post("problems/lab/check", &json!({ "input": "", "output": "" })).error(422, &["has no inputs"]);
}

#[test]
fn a_worker_elsewhere_judges_a_folder_without_settings_and_no_file_is_dropped() {
    let site = Site::postgres();
    let empty = Desk::with_shell();
    let files = "
        == lab/.meta/tests.toml
        == lab/tests/test_words.py
        import subprocess, unittest
        import words
        class Tests(unittest.TestCase):
            @unittest.skip('Exercism runs it all the same')
            def test_files(self):
                self.assertEqual(subprocess.check_output(['make', '-s']), words.FIRST)
        == own/words.py: FIRST = b'apple\\n'
        == own/Makefile: all: ; cat data/words.txt
        == own/data/words.txt: apple";
    site.desk.lay(".", files);
    let _server = site.serve_only("lab --no-worker");
    let worker = site.work_at(&empty);
    worker.wait_for("problem ready");
    submit(&site, &site.student("bo"), "lab", "own").prints(0, &["1 of 1 test passed"]);
    worker.stop();
}
