//! Validators that are programs: both protocols, their scores, and their failures.

use super::*;

const CUSTOM: &str =
    "problem_format_version: 2025-09\nlimits: {time_limit: 1, validation_time: 0.2, validation_memory: 16}";
const COMPARING: &str = "cmp -s - $2 && exit 42; exit 43\n";

#[test]
fn a_validator_that_breaks_down_is_the_judges_error() {
    let desk = bare_package(CUSTOM);
    let table = [
        ("exit 0", "exited with status 0; 42 accepts and 43 rejects"),
        ("echo oh no >&2; kill -SEGV $$", "crashed with a segmentation fault"),
        (BUSY, "used more than the 0.2 s of CPU time"),
        ("sleep 5; exit 42", "mostly idle"),
        ("dd if=/dev/zero of=/dev/null bs=40M count=1; exit 42", "of memory allowed"),
        ("touch $3/nextpass.in; exit 42", "more passes than the problem's 1"),
        ("ln -s $2 $3/score.txt; exit 42", "cannot read score.txt"),
    ];
    for (validator, words) in table {
        let result = run(desk.write("p/output_validator/v.sh", validator), DOUBLE, "").verdict("JE");
        assert_has(result["tests"][0]["message"].as_str().unwrap(), &["the validator", words]);
    }
    desk.judge("check p p/data/sample/1.in a.sh --json").verdict("JE");
    desk.judge("run p a.sh --html page.html").prints(3, &["no mark"]);
    let page = desk.read("page.html");
    assert!(
        page.contains("That is not a zero") && !page.contains(">0<") && !page.contains(">0 / "),
        "{page}"
    );
    desk.write("p/output_validator/v.sh", "").write("p/output_validator/v.c", "int main() { oops }");
    std::fs::remove_file(desk.path("p/output_validator/v.sh")).unwrap();
    run(&desk, DOUBLE, "").error(2, &["p/output_validator: the validator does not compile"]);
}

#[test]
fn it_gets_its_files_and_arguments_and_a_fresh_folder() {
    let desk = package("validation: custom\nvalidator_flags: a");
    let validator = r#"case $3 in */) ;; *) exit 1;; esac; [ -z "$(ls $3)" ] || exit 2
                       echo "$(cat $1) $(cat $2) $(cat) $4$5" > $3judgemessage.txt; exit 42"#;
    desk.write("p/output_validators/a.sh", "exit 42").write("p/output_validators/b.sh", validator);
    desk.write("p/data/secret/testdata.yaml", "output_validator_flags: b");
    let result = run(&desk, SQUARE, "-j 1").verdict("AC");
    assert_eq!(column(&result["tests"], "message"), json!(["2 4 4 a", "3 6 9 ab", "4 8 16 ab"]));
    desk.write("p/output_validators/shared.h", "");
    run(desk.write("p/output_validators/a.sh", COMPARING), SQUARE, "").verdict("WA");
    run(desk.write("p/output_validators/c.lisp", ""), DOUBLE, "")
        .error(3, &["c.lisp: its language is not in the config"]);
}

#[test]
fn an_output_that_was_validated_before_gets_the_same_result() {
    let desk = bare_package("type: scoring\nvalidation: custom score");
    desk.write("p/output_validators/v.sh", "od -An -N4 -tu4 /dev/urandom > $3score.txt; exit 42");
    desk.write("b.sh", SQUARE).write("c.sh", "echo 5");
    let result = desk.judge("compare p a.sh b.sh c.sh -j 1 --time-limit 1s --json").json();
    let [double, square, other] = [0, 1, 2].map(|place| &result["submissions"][place]["tests"][0]["score"]);
    assert!(double == square && double != other, "{result:#}");
}

#[test]
fn a_folder_may_build_and_start_itself() {
    let desk = package(&CUSTOM.replace("0.2", "5"));
    desk.write(
        "p/output_validator/build",
        "#!/bin/sh\r\ncc -o program main.c && python3 -c 'print(43)' > status\r\n",
    );
    desk.write("p/output_validator/main.c", "int main(void) { return 0; }");
    desk.write(
        "p/output_validator/run",
        "#!/bin/sh\ncd $(dirname $0); ./program && cmp -s - $2 && exit 42; exit $(cat status)",
    );
    for tier in ["namespaces", "landlock"] {
        assert_eq!(outline(&run(&desk, SQUARE, &format!("--isolation {tier}"))), "WA 0: AC WA SKIP");
    }
}

#[test]
fn students_see_neither_hidden_data_nor_what_is_for_the_staff() {
    let desk = package(CUSTOM);
    desk.write("p/data/secret/1.in", "classified\n");
    desk.write("p/output_validator/v.sh", "cat > $3judgemessage.txt; echo staff-only >> $3judgemessage.txt; echo chin up > $3teammessage.txt; exit 43");
    let page = |options: &str| {
        run(&desk, "tee /dev/stderr", &format!("--all-tests --html page.html {options}")).verdict("WA");
        ["chin up", "staff-only", "classified"].map(|words| desk.read("page.html").contains(words))
    };
    assert_eq!(page(""), [true, false, false]);
    assert_eq!(page("--show-hidden"), [true, true, true]);
    desk.write("p/data/secret/1.yaml", "full_feedback: true");
    assert_eq!(page(""), [true, false, true]);
}

#[test]
fn a_regrade_that_meets_a_broken_validator_keeps_the_marks() {
    let desk = package(CUSTOM);
    desk.write("p/output_validator/v.sh", COMPARING)
        .write("class/ann.sh", DOUBLE)
        .write("class/bob.sh", SQUARE);
    let marks = |status: i32| {
        let reply = desk.judge("grade p class --out out --json");
        assert_eq!(reply.status, status);
        json!([column(&reply.json()["students"], "score"), column(&reply.json()["students"], "work")])
    };
    assert_eq!(marks(0), json!([[1, 0], ["judged", "judged"]]));
    assert_eq!(marks(0), json!([[1, 0], ["unchanged", "unchanged"]]));
    desk.write("p/output_validator/v.sh", "exit 1");
    assert_eq!(marks(3), json!([[1, 0], ["failed", "failed"]]));
    desk.write("p/output_validator/v.sh", "exit 42");
    assert_eq!(marks(0), json!([[1, 1], ["judged", "judged"]]));
}

#[test]
fn a_checker_in_testlibs_style() {
    let desk = Desk::with_shell();
    desk.lay("p", "== 1.in: 3\n== 1.ans: 6");
    let table = [
        ("[ $(cat $1)$(cat $2)$(cat $3) = 396 ] && echo ok fine >&2", "AC 1: AC", "fine"),
        ("echo wrong answer too big >&2; exit 1", "WA 0: WA", "too big"),
        ("echo wrong output format Unexpected end >&2; exit 2", "WA 0: WA", "Unexpected end"),
        ("echo points 0.25 nearly >&2; exit 7", "AC 0.25: AC", "nearly"),
        ("echo reading >&2; echo points 0.5 half >&2; exit 7", "AC 0.5: AC", "half"),
        ("echo points 0 nothing >&2; exit 7", "WA 0: WA", "nothing"),
        ("echo 0.0", "JE 0: JE", "only testlib's exit statuses"),
        ("echo points 25 >&2; exit 7", "JE 0: JE", "not from 0 to 1"),
        ("echo FAIL the jury is wrong >&2; exit 3", "JE 0: JE", "status 3"),
        ("echo 'partially correct (0) x' >&2", "JE 0: JE", "`_pc` is not supported"),
        ("echo 'Traceback (most recent call last):' >&2; exit 1", "JE 0: JE", "status 1"),
    ];
    for (checker, expected, words) in table {
        let reply = run(desk.write("p/checker.sh", checker), SQUARE, "");
        assert_eq!(outline(&reply), expected, "{checker}");
        assert_has(reply.json()["tests"][0]["message"].as_str().unwrap(), &[words]);
    }
    run(desk.write("p/checker.sh", "echo Mismatch"), SQUARE, "")
        .error(2, &["checker.sh: it accepts nonsense"]);
    std::fs::remove_file(desk.path("p/checker.sh")).unwrap();
    desk.lay(
        "p",
        "== check.c: #include \"lib.h\"\n== lib.h: int main(void) { return 1; }\n== check: an old build",
    );
    run(&desk, DOUBLE, "").verdict("WA");
}

#[test]
fn a_scorer_of_the_problems_own() {
    let desk = native("scoring = 'sum'\nvalidator.program = 'score.sh'");
    desk.write("p/score.sh", "cat > $3score.txt; exit 42").judge("gen p").prints(0, &["3 tests"]);
    let result = run(&desk, SQUARE, "").verdict("AC");
    assert_eq!(
        json!([result["score"], result["reference_score"], result["max_score"]]),
        json!([29, 18, null])
    );
    assert_eq!(outline(&run(&desk, "echo nan", "")), "JE 0: JE JE JE");
    assert_eq!(outline(&run(desk.write("p/score.sh", "exit 42"), DOUBLE, "")), "JE 0: JE JE JE");
}
