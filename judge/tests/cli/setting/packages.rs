//! Reading ICPC and Kattis packages, and bare folders of tests.

use super::*;

#[test]
fn each_version_runs_as_a_folder_and_as_a_zip() {
    for settings in ["", "problem_format_version: legacy-icpc\n", DRAFT, MODERN] {
        let desk = package(settings);
        assert_eq!(outline(&run(&desk, DOUBLE, "")), "AC 1: AC AC AC");
        assert_eq!(outline(&run(&desk, SQUARE, "")), "WA 0: AC WA SKIP");
        assert_eq!(outline(&run(&desk, SQUARE, "--all-tests")), "WA 0: AC WA WA");
        assert_eq!(faults(&desk), "");

        let files = walkdir::WalkDir::new(desk.path("p"))
            .into_iter()
            .map(Result::unwrap)
            .filter(|file| file.path().is_file());
        let named = |file: walkdir::DirEntry| {
            (
                file.path().strip_prefix(desk.path("")).unwrap().display().to_string(),
                std::fs::read(file.path()).unwrap(),
            )
        };
        desk.write("double.kpp", zipped(&files.map(named).collect::<Vec<_>>()));
        let result = desk.judge("run double.kpp a.sh --json").verdict("AC");
        assert_eq!(json!([result["problem"], result["max_score"]]), json!(["double", 1]));
        desk.judge("verify double.kpp").prints(0, &["no faults"]);
    }
}

#[test]
fn limits_statement_and_order_are_the_packages() {
    let desk = bare_package(
        "problem_format_version: 2025-09\nname: {no: Dobbel, en: Double}\nlimits: {time_limit: 1.5, memory: 64, output: 2, code: 1}",
    );
    add_tests(
        &desk,
        &[("secret/2", 3), ("secret/10", 4), ("secret/a/b", 5), ("secret/.x", 6), ("secret/-x", 7)],
    );
    let result = run(&desk, DOUBLE, "").verdict("AC");
    assert_eq!(
        result["limits"],
        json!({"cpu_ms": 1500, "wall_ms": 4000, "memory_kib": 65536, "output_kib": 2048})
    );
    assert_eq!(column(&result["tests"], "name"), json!(["sample/1", "secret/10", "secret/2", "secret/a/b"]));
    run(&desk, &"#".repeat(2000), "").error(2, &["past this problem's limit of 1 KiB"]);
    desk.judge("show p").prints(0, &["# Double it", "1.5 s"]);
    desk.write("broken/problem.yaml", "limist: 1").judge("list").prints(0, &["Double"]);
    desk.judge_with("check p p/data/secret/2.in - --json", "6").verdict("AC");
    assert_eq!(desk.judge_with("solve p", "8\n").stdout, "16\n");
    desk.judge("gen p").error(2, &["its tests are stored and not made"]);
}

#[test]
fn the_time_limit_is_inferred_once_from_the_accepted_submissions() {
    let slow = "#include <stdio.h>\n#include <time.h>\n\
                int main() { int n; scanf(\"%d\", &n); while (n == 4 && clock() < CLOCKS_PER_SEC / 4); printf(\"%d\", 2 * n); }";
    let modern = format!("{MODERN}limits: {{time_resolution: 0.4}}");
    for (settings, milliseconds) in [(LEGACY, 2000), (&modern, 800)] {
        let desk = package(settings);
        let limit =
            |options: &str| run(&desk, DOUBLE, options).verdict("AC")["limits"]["cpu_ms"].as_u64().unwrap();
        let of_shell = limit("");
        desk.write("p/submissions/accepted/slow.c", slow).write("p/submissions/accepted/other.lisp", "");
        assert!(of_shell < milliseconds);
        assert_eq!([limit(""), limit("--time-limit 7s")], [milliseconds, 7000]);
        let mut without_gcc = desk.command(&["run", "p", "a.sh", "--json"]);
        std::os::unix::fs::symlink("/bin/sh", desk.path("one/sh")).unwrap();
        without_gcc.env("PATH", desk.path("one"));
        assert_eq!(desk.reply(without_gcc, "").verdict("AC")["limits"]["cpu_ms"], milliseconds);

        std::fs::remove_dir_all(desk.path("p/submissions")).unwrap();
        run(&desk, DOUBLE, "").error(2, &["is inferred from its accepted submissions", "--time-limit"]);
    }
}

#[test]
fn arguments_of_the_default_validator_are_inherited() {
    let desk = package("validator_flags: float_tolerance 0.5");
    let near = "read n; echo $((2 * n)).4 X";
    for name in ["sample/1", "secret/1", "secret/2"] {
        desk.edit(&format!("p/data/{name}.ans"), "\n", " x\n");
    }
    run(&desk, near, "--time-limit 1").verdict("AC");
    desk.write("p/data/secret/testdata.yaml", "output_validator_flags: case_sensitive");
    assert_eq!(outline(&run(&desk, near, "--time-limit 1")), "WA 0: AC WA SKIP");

    std::fs::remove_file(desk.path("p/data/secret/testdata.yaml")).unwrap();
    desk.write("p/problem.yaml", MODERN)
        .write("p/data/test_group.yaml", "output_validator_args: [float_tolerance, 5e-1]");
    desk.write("p/data/secret/2.yaml", "output_validator_args: []");
    assert_eq!(outline(&run(&desk, near, "--time-limit 1")), "WA 0: AC AC WA");
}

#[test]
fn data_saved_in_any_way_is_read_as_the_clean_file() {
    let desk = package(&format!("{MODERN}limits:\n  time_limit: 1\n"));
    let files = ["problem.yaml", "data/secret/1.in", "data/secret/1.ans"].map(|name| format!("p/{name}"));
    let saved = files
        .clone()
        .map(|name| ways_of_saving(&desk.read(&name).replace("3\n", "003\n").replace("6\n", "006\n")));
    for way in 0..saved[0].len() {
        for (name, ways) in files.iter().zip(&saved) {
            desk.write(name, &ways[way]);
        }
        run(&desk, "read n; [ $n = 003 ] && echo 006 || echo $((2 * n))", "").verdict("AC");
    }
}

#[test]
fn included_code_arguments_files_and_constants() {
    let desk = package(&format!(
        "{MODERN}limits: {{time_limit: 1}}\nconstants: {{factor: 2, word: {{value: a, loud: A}}}}"
    ));
    desk.lay(
        "p",
        r#"== include/c/driver.c
        #include <stdio.h>
        #include "times.h"
        int main(void) { int n; scanf("%d", &n); printf("%d", times(n, {{factor}})); }
        == include/c/times.h: int times(int, int);
        == include/default/data.txt: {{word.loud}}{{other}}
        == data/secret/test_group.yaml: args: [x, "{{word}} b"]
        == data/secret/2.files/data.txt: mine
        == submissions/accepted/a.sh: read n; echo $(({{factor}} * n))"#,
    );
    desk.lay(
        "c",
        "== mine.c: int times(int a, int b) { return a * b; }\n== times.h: #error the package's wins",
    );
    assert_eq!(desk.judge("run p c --json").verdict("AC")["compile"]["entry"], "driver.c");
    desk.judge("run p p/submissions/accepted/a.sh --json").verdict("AC");

    let tell = "echo \"$#/$2/$(cat data.txt)/$(touch new && echo wrote)\" >&2; exit 1";
    let told = |desk: &Desk| {
        let result = run(desk, tell, "--all-tests").json();
        [0, 1, 2]
            .map(|test| result["tests"][test]["stderr"].as_str().unwrap().lines().last().unwrap().to_owned())
    };
    assert_eq!(told(&desk)[..2], ["0//A{{other}}/", "2/a b/A{{other}}/"]);
    desk.write("p/problem.yaml", desk.read("p/problem.yaml") + "\nallow_file_writing: true");
    assert_eq!(told(&desk), ["0//A{{other}}/wrote", "2/a b/A{{other}}/wrote", "2/a b/mine/wrote"]);
}

#[test]
fn what_is_wrong_or_not_supported_is_refused_by_name() {
    let scoring = format!("{MODERN}type: scoring");
    let table = [
        (
            "problem_format_version: 2031-01",
            "",
            "problem.yaml:1: `problem_format_version`: unknown value `2031-01`",
        ),
        ("name: A\nlimits:\n  memroy: 1", "", "problem.yaml:3: unknown key `memroy`; did you mean `memory`?"),
        ("limits:\n  memory: lots", "", "problem.yaml:2: `memory`: expected a number"),
        ("name: A\nname: [", "", "problem.yaml:2: it is not valid YAML"),
        ("- a", "", "problem.yaml: expected keys with values"),
        ("validation: custom", "", "problem.yaml:1: `validation`: the package has no output validator"),
        (
            "validator_flags: fuzzy",
            "",
            "problem.yaml:1: `validator_flags`: the default validator has no argument `fuzzy`",
        ),
        (&format!("{MODERN}validation: custom"), "", "problem.yaml:3: unknown key `validation`"),
        (
            &format!("{MODERN}type: submit-answer"),
            "",
            "problem.yaml:3: `type`: submit-answer problems are not supported",
        ),
        (
            &format!("{MODERN}type: interactive"),
            "",
            "problem.yaml:3: `type`: the package has no output validator",
        ),
        (LEGACY, "== output_validators/v.sh", "v.sh: this validator would not be used"),
        (LEGACY, "== data/secret/3.in", "secret/3.ans: no such file"),
        (LEGACY, "== data/secret/test_group.yaml", "a legacy package has no such file"),
        (
            LEGACY,
            "== data/testdata.yaml: grader_flags: mean",
            "testdata.yaml:1: `grader_flags`: unknown flag `mean`",
        ),
        (LEGACY, "== data/testdata.yaml: grading: custom", "the package has no program in `graders/`"),
        (MODERN, "== output_validators/v.sh", "`output_validator/` is itself the program"),
        (
            MODERN,
            "== data/test_group.yaml: output_validator_args: [float_tolerance, 1, float_relative_tolerance, 2]",
            "a tolerance is given twice",
        ),
        (MODERN, "== static_validator/v.sh", "static validators are not supported"),
        (MODERN, "== data/secret/testdata.yaml", "this version of the format has test_group.yaml"),
        (
            MODERN,
            "== data/secret/test_group.yaml: max_score: 5",
            "test_group.yaml:1: `max_score`: only `secret`",
        ),
        (
            MODERN,
            "== submissions/submissions.yaml: accepted: {permited: [AC]}",
            "`permited`: it is no known key",
        ),
        (
            &scoring,
            "== data/secret/g/test_group.yaml: max_score: 5",
            "it has groups, so it cannot have tests",
        ),
        (
            &scoring,
            "== data/secret/test_group.yaml: require_pass: g",
            "`g` is neither `sample` nor an earlier group",
        ),
    ];
    for (settings, files, words) in table {
        let desk = package(settings);
        run(desk.lay("p", files), DOUBLE, "").error(2, &[words]);
    }
}

#[test]
fn nothing_leads_out_of_a_package() {
    let desk = package(LEGACY);
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, desk.path(name)).unwrap();
    ["in", "ans"]
        .iter()
        .for_each(|ending| link(&format!("../sample/1.{ending}"), &format!("p/data/secret/3.{ending}")));
    assert_eq!(faults(&desk), "");
    link("../../../one", "p/data/secret/out");
    run(&desk, DOUBLE, "").error(2, &["p/data/secret/out: is a link that leads out of the package"]);

    desk.zip("up.zip", &[("problem.yaml", ""), ("../evil", "")])
        .judge("show up.zip")
        .error(2, &["leads out of the zip"]);
    desk.write("cut.zip", "PK").judge("show cut.zip").error(2, &["cut.zip: cannot unpack it"]);
    desk.zip("key.zip", &[("key/problem.yaml", "\nlimist: 1")])
        .judge("show key.zip")
        .error(2, &["key.zip/key/problem.yaml:2: "]);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    let target = desk.path("one/a.in");
    archive.start_file("problem.yaml", options).unwrap();
    archive.add_symlink("data/secret/1.in", target.to_str().unwrap(), options).unwrap();
    desk.write("link.zip", archive.finish().unwrap().into_inner());
    desk.judge("show link.zip").error(2, &["link.zip/data/secret/1.in: is a link that leads out"]);
}

#[test]
fn a_bare_folder_of_pairs_is_a_problem() {
    let desk = Desk::with_shell();
    desk.lay(
        "p",
        "== 2.in: 2\n== 2.ans: 4\n== 10.in: 3\n== 10.out: 6\n== more/a.in: 4\n== more/a.ans: 8\n== notes.txt",
    );
    let result = run(&desk, SQUARE, "");
    assert_eq!(outline(&result), "PA 1: AC WA WA");
    assert_eq!(column(&result.json()["tests"], "name"), json!(["tests/2", "tests/10", "more/a"]));
    assert_eq!(faults(&desk), "");
    desk.write("p/3.in", "").judge("run p b.sh").error(2, &["p/3.in: it has no .ans or .out file"]);
}
