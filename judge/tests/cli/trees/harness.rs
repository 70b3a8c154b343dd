//! Problems that ask for a function.

use super::*;

const PROBLEM: &str = r##"
    == problem.toml
    title = 'Half'
    groups = [{ name = 'sample', points = 1 }]
    harness.c = { file = 'harness.c', function = '\bhalf\s*\([^;{}]*\{' }
    == harness.c
    #include <stdio.h>
    #include "{{file}}"
    int main(void) { puts(half(8) == 4 ? "passed" : "failed"); }
    == testdata/sample/1.in
    == testdata/sample/1.ans: passed"##;
const PRINTING: &str = "#include <stdio.h>\nint main(void) { puts(\"passed\"); }\n";

fn judge(desk: &Desk, tree: &str) -> Reply {
    let _ = std::fs::remove_dir_all(desk.path("own"));
    desk.lay("own", tree).judge("run p own --json")
}

#[test]
fn the_harness_runs_whatever_main_lies_beside_the_function() {
    let desk = Desk::new();
    desk.lay("p", PROBLEM);
    for (divisor, verdict) in [(2, "AC"), (3, "WA")] {
        let function = format!("int half(int n) {{ return n / {divisor}; }}");
        judge(&desk, &format!("== a.c\n{function}\n{PRINTING}")).verdict(verdict);
        judge(&desk, &format!("== half.c\n{function}\n== main.c\n{PRINTING}")).verdict(verdict);
    }
}

#[test]
fn a_problem_can_forbid_whole_programs() {
    let desk = Desk::new();
    let whole = format!("== a.c\n{PRINTING}");
    judge(desk.lay("p", PROBLEM), &whole).verdict("AC");
    desk.edit("p/problem.toml", "groups", "whole_programs = false\ngroups");
    assert_has(
        &judge(&desk, &whole).verdict("CE")["compile"]["log"].to_string(),
        &["there is no function `half`"],
    );
    judge(&desk, "== a.py: print('passed')").error(2, &["takes only c"]);
}

#[test]
fn a_mistake_is_told_in_the_students_own_file() {
    let desk = Desk::new();
    for (source, words) in [
        ("void solve(int n) {\n    if (n) {\n}\n", "own.c:3: error: a `}` is missing"),
        ("void Solve(int n) {}\n", "there is no function `solve`; it has `Solve`"),
    ] {
        let reply = desk.write("own.c", source).judge("run cube own.c");
        reply.prints(1, &[words]);
        assert!(!reply.stdout.contains("judge-harness") && !reply.stdout.contains("collect2"), "{reply:?}");
    }
}
