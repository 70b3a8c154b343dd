//! Sources, inputs and outputs reach their readers as the bytes that they are.

use super::*;

#[test]
fn a_binary_input_is_not_taken_for_text() {
    let desk = Desk::with_shell();
    for input in [&b"\xfe\xff\x00\x01\x00\r\x00\n"[..], b"a\0b\0c\0\r\0\n\0", b"\x01\r\n\x02\r"] {
        desk.write("p/1.in", input).write("p/1.ans", format!("{}\n", input.len()));
        run(&desk, "wc -c", "").verdict("AC");
    }
}

#[test]
fn a_source_and_an_answer_in_one_legacy_encoding_agree() {
    let desk = Desk::with_system_python();
    let greeting = b"\xcf\xf0\xe8\xe2\xe5\xf2";
    desk.write("p/1.in", "").write("p/1.ans", greeting);
    desk.write("a.c", [b"#include <stdio.h>\nint main(void) { puts(\"", &greeting[..], b"\"); }"].concat());
    let python =
        [b"# coding: cp1251\nimport sys\nsys.stdout.buffer.write('", &greeting[..], b"'.encode('cp1251'))"];
    desk.write("a.py", python.concat());
    for source in ["a.c", "a.py"] {
        desk.judge(&format!("run p {source} --json")).verdict("AC");
    }
}

#[test]
fn an_exact_answer_with_crlf_takes_those_bytes_or_the_clean_text() {
    let desk = Desk::with_shell();
    desk.lay("p", "== problem.toml\ntitle = 'Lines'\nvalidator.builtin = 'exact'\ngroups = [{ name = 'all' }]\n== testdata/all/1.in");
    desk.write("p/testdata/all/1.ans", "a\r\nb\r\n");
    for (output, verdict) in [(r"a\r\nb\r\n", "AC"), (r"a\nb\n", "AC"), (r"a\r\nb\n", "WA")] {
        run(&desk, &format!("printf '{output}'"), "").verdict(verdict);
    }
    run(desk.write("p/testdata/all/1.ans", "a\nb\n"), r"printf 'a\r\nb\r\n'", "").verdict("WA");
}

#[test]
fn the_first_failure_that_is_shown_is_one_that_the_student_can_see() {
    let desk = package(MODERN);
    desk.write("p/data/secret/2.yaml", "full_feedback: true").write("b.sh", failing_on("3 4"));
    desk.judge("run p b.sh --all-tests --html page.html").prints(1, &["First failure: secret/2"]);
    let page = desk.read("page.html");
    assert_has(&page.split_once("Start with").unwrap().1[..40], &["secret/2"]);
}
