//! `problem.toml` with programs of the problem's own, and `judge gen` on it.

use super::*;
use crate::settings::assert_kept;

#[test]
fn each_kind_of_new_problem_verifies_at_once_and_nothing_is_overwritten() {
    let desk = Desk::with_system_python();
    for kind in ["checker", "score", "interactive"] {
        desk.judge(&format!("new {kind} --kind {kind}")).prints(0, &[&format!("judge verify {kind}")]);
        desk.judge(&format!("verify {kind}")).prints(0, &["no faults, 0 warnings"]);
    }
    desk.judge("new one").error(2, &["one: it is there already"]);
    desk.judge("new a\"b\\c").prints(0, &["Made"]);
    assert_eq!(desk.judge("show a\"b\\c --json").json()["title"], "a\"b\\c");
}

#[test]
fn gen_runs_only_what_has_changed() {
    let desk = native("");
    let work = || {
        let generation = desk.judge("gen p --json").json();
        (generation["outdated"].as_array().unwrap().len(), generation["reused"].as_u64().unwrap())
    };
    assert_eq!([work(), work()], [(6, 0), (0, 6)]);
    assert_eq!(desk.read("p/testdata/main/0003.ans"), "6\n");
    desk.write("p/solve.sh", SQUARE);
    assert_eq!(work(), (2, 3));
    desk.edit("p/problem.toml", "2-4", "2-5").write("p/testdata/main/0002.in", "7\n");
    assert_eq!(work(), (3, 5));
    desk.write("p/valid.sh", "read n; [ $n != 5 ] || { echo no fives >&2; exit 1; }");
    desk.judge("gen p").error(2, &["0005.in: the input validator valid.sh rejects this input", "no fives"]);
    desk.write("p/valid.sh", "").write("p/testdata/.stamps", b"\xff");
    assert_eq!(work(), (0, 0));
}

#[test]
fn a_check_runs_everything_and_so_finds_a_generator_that_does_not_keep_to_its_seed() {
    let desk = native("");
    desk.write("p/gen.sh", "od -An -N4 -tu4 /dev/urandom | tr -d ' '")
        .judge("gen p")
        .prints(0, &["6 files written"]);
    desk.judge("gen p").prints(0, &["all current"]);
    desk.judge("gen p --check").prints(1, &["0002.in is missing or differs"]);
}

#[test]
fn data_that_gen_has_not_made_again_is_warned_of() {
    let desk = native("");
    let warning = || desk.judge("run p a.sh").stderr;
    for (file, from, to) in [("problem.toml", "'2-4'", "'2-4', args = ['x']"), ("solve.sh", "2 * n", "n + n")]
    {
        desk.judge("gen p").prints(0, &[]);
        assert_eq!(warning(), "");
        desk.edit(&format!("p/{file}"), from, to);
        assert_has(&warning(), &["the test data of p is stale"]);
    }
}

#[test]
fn a_program_that_fails_is_named() {
    let desk = native("");
    desk.write("p/solve.sh", "echo oh no >&2; exit 7");
    desk.judge("gen p").error(3, &["0002.in: the reference solve.sh exited with status 7", "oh no"]);
    desk.write("p/gen.sh", "kill -SEGV $$").judge("gen p").error(2, &["the generator gen.sh crashed"]);
    desk.edit("p/problem.toml", "gen.sh", "gen.c").write("p/gen.c", "int main() { oops }");
    desk.judge("gen p").error(2, &["p/gen.c: the generator does not compile", "oops"]);
}

#[test]
fn every_program_of_a_problem_is_confined() {
    let desk = native("validator.program = 'check.sh'");
    let secret = desk.write("secret", "1\n").path("secret").display().to_string();
    let probe = format!("if cat {secret} || echo 2 > {secret}; then exit 9; fi 2>/dev/null\n");
    desk.write("p/check.sh", "cmp -s - $2 && exit 42; exit 43");
    for name in ["gen", "solve", "valid", "check"].map(|name| format!("p/{name}.sh")) {
        desk.write(&name, probe.clone() + &desk.read(&name));
    }
    for tier in ["namespaces", "landlock"] {
        desk.judge(&format!("gen p --no-cache --isolation {tier}")).prints(0, &["3 tests"]);
        run(&desk, DOUBLE, &format!("--isolation {tier}")).verdict("AC");
    }
    assert_eq!(desk.read("secret"), "1\n");
    desk.judge("gen p --no-cache --isolation none").error(2, &["exited with status 9"]);
}

#[test]
fn check_and_solve_find_the_answer_themselves() {
    let desk = native("");
    desk.write("in", "21\n").write("bad", "x\n");
    assert_eq!(desk.judge("solve p in").stdout, "42\n");
    desk.judge_with("check p in - --json", "42").verdict("AC");
    desk.judge_with("check p in -", "41").prints(1, &["line 1: expected `42`, found `41`"]);
    desk.judge("solve p bad").error(2, &["bad: the input validator valid.sh rejects this input"]);
    assert_eq!(outline(&run(&desk, SQUARE, "--seeds 1-3 --no-reference")), "PA 1: WA AC WA");
}

#[test]
fn the_built_in_comparisons() {
    let table = [
        ("", "a 1.0\n", "a  1.0 \\r\\n\\n", "AC", ""),
        ("", "a 1.0\n", "A 1.0", "WA", "the case differs"),
        ("builtin = 'tokens', ignore_case = true", "a 1.0\n", "A 1.0", "AC", ""),
        ("builtin = 'exact'", "a 1.0\n", "a 1.0\\n", "AC", ""),
        ("builtin = 'exact'", "a 1.0\n", "a 1.0\\r\\n", "WA", "only the white space differs"),
        ("builtin = 'float', tolerance = 0.5", "16.0 inf\n", "1.6e1 inf", "AC", ""),
        ("builtin = 'float', absolute_tolerance = 0.5", "16.0\n", "17", "WA", "off by 1.0e0, where 5.0e-1"),
        ("builtin = 'float', relative_tolerance = 0.5", "16.0\n", "17", "AC", ""),
    ];
    let desk = Desk::with_shell();
    for (keys, answer, output, verdict, words) in table {
        let validator = if keys.is_empty() { String::new() } else { format!("validator = {{ {keys} }}") };
        desk.write("p/problem.toml", format!("title = ''\n{validator}\ngroups = [{{ name = 'g' }}]"));
        desk.write("p/testdata/g/1.in", "").write("p/testdata/g/1.ans", answer);
        let result = run(&desk, &format!("printf '{output}'"), "").verdict(verdict);
        assert_has(result["tests"][0]["message"].as_str().unwrap(), &[words]);
    }
}

#[test]
fn a_mistake_names_its_line_and_key_before_anything_is_run() {
    let table = [
        ("validator.program = 'nothing.py'", "`program`: there is no file or folder p/nothing.py"),
        ("validator = { builtin = 'float' }", "`float` needs a `tolerance`"),
        ("validator = { builtin = 'float', tolerance = -1 }", "a tolerance is a number from 0 up"),
        ("validator = { builtin = 'exact', tolerance = 1 }", "`tolerance` does not go with `exact`"),
        ("validator = { builtin = 'token' }", "did you mean `tokens`?"),
        ("validator = { builtin = 'exact', program = 'gen.sh' }", "`builtin` does not go with"),
        ("validator = { args = ['a'] }", "the validator needs the key `program`"),
        ("validator = { program = 'gen.sh', protocol = 'cms' }", "unknown variant `cms`"),
        ("validator = { program = 'gen.sh', language = 'cobol' }", "unknown language `cobol`"),
        ("language_limits.pyton.time = '3s'", "did you mean `python`?"),
        ("passes = 2", "`passes` is from 1 to 1000, and needs a program"),
        ("objective = 'min'", "needs `scoring = \"sum\"`"),
        ("margins.accepted = 0.5", "a margin is a factor from 1"),
    ];
    for (line, words) in table {
        run(&native(line), DOUBLE, "").error(2, &["p/problem.toml:2: ", words]);
    }
    let table = [
        ("requires = ['main']", "no earlier group is called `main`"),
        ("aggregate = 'all'", "needs the group's `points`"),
        ("validator_args = ['a']", "needs a validator or interactor that is a `program`"),
        ("tests = [{ seeds = '1', generator = 'big' }]", "there is no [generators.big]"),
    ];
    for (line, words) in table {
        let desk = native("");
        desk.edit("p/problem.toml", "tests = [{ seeds = '2-4' }]", line);
        run(&desk, DOUBLE, "").error(2, &["p/problem.toml:8: ", words, line]);
    }
}

#[test]
fn a_setters_files_of_format_1_keep_their_meaning() {
    let desk = Desk::new();
    desk.copy("judge/tests/fixtures/format-1/setter", ".");
    let commands = [
        ("gen", "gen double --check"),
        ("run", "run double double/submissions/PA/small.sh --isolation none"),
        ("verify", "verify set.toml"),
        ("stress", "stress double double/submissions/PA/small.sh --seeds 7-8 -j 1"),
        ("compare", "compare double double/solve.sh double/submissions/PA/small.sh"),
        // A second worker may start a test that is then skipped, which `tests_run` counts.
        ("grade", "grade set.toml class --out out -j 1"),
    ];
    for (name, command) in commands {
        let mut old: Value = serde_json::from_str(&desk.read(&format!("results/{name}.json"))).unwrap();
        old.as_object_mut().unwrap().remove("tried");
        assert_kept(&old, &desk.judge(&format!("{command} --json")).json(), name);
    }
    assert_eq!(desk.judge("run double double/solve.sh --json").json()["limits"]["cpu_ms"], 3000);
    desk.write("a.c", "")
        .judge("run double a.c")
        .error(2, &["a.c: it is in C, and this problem takes only shell"]);
}
