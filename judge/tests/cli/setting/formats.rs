//! What a problem says is honoured, or refused by name.

use super::*;

#[test]
fn domjudges_time_limits_hold() {
    let desk = package(LEGACY);
    let limit = || run(&desk, DOUBLE, "").verdict("AC")["limits"]["cpu_ms"].take();
    desk.write("p/domjudge-problem.ini", "name = Double\r\ntimelimit = \"2.5\"\r\n");
    assert_eq!(limit(), 2500);
    desk.write("p/.timelimit", "4\n");
    assert_eq!(limit(), 4000);
    run(desk.write("p/.timelimit", "soon"), DOUBLE, "")
        .error(2, &[".timelimit: its time limit is not a number"]);
    desk.write("p/domjudge-problem.ini", "special_compare = float");
    run(&desk, DOUBLE, "").error(2, &["`special_compare` names a program on a DOMjudge server"]);
}

#[test]
fn another_judges_format_is_not_taken_for_a_folder_of_tests() {
    let table = [
        ("problem.conf", ["problem.conf", "UOJ"]),
        ("tests/init.yml", ["p/tests", "another judge's format"]),
        ("tests/1.args", ["tests/1.args", "a command line"]),
    ];
    for (file, [place, words]) in table {
        let desk = Desk::with_shell();
        desk.lay("p", "== tests/1.in: 3\n== tests/1.out: 6").write(&format!("p/{file}"), "");
        run(&desk, DOUBLE, "").error(2, &[place, words, "not supported"]);
    }
}

#[test]
fn a_link_may_lead_into_the_contests_folder_and_no_further() {
    let desk = package(LEGACY);
    desk.write("round/common/6.ans", "6\n").write("round/.private/6.ans", "6\n").write("6.ans", "6\n");
    std::fs::rename(desk.path("p"), desk.path("round/p")).unwrap();
    let linked_to = |target: &str| {
        let link = desk.path("round/p/data/secret/1.ans");
        std::fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(format!("../../../{target}/6.ans"), link).unwrap();
        desk.judge("run round/p a.sh --json")
    };
    linked_to("common").error(2, &["leads out of the package", "contest.yaml"]);
    desk.write("round/contest.yaml", "");
    linked_to("common").verdict("AC");
    for target in ["..", ".private"] {
        linked_to(target).error(2, &["leads out of the package and its contest"]);
    }
}

#[test]
fn constants_keep_their_spelling_and_have_a_limit_on_their_total() {
    let desk = package(&format!(
        "{MODERN}limits: {{time_limit: 1}}\nconstants: {{big: 2e5, small: 0.50, mask: 0x1F}}"
    ));
    desk.write("p/output_validator/v.sh", "echo {{big}} {{small}} {{mask}} > $3judgemessage.txt; exit 42");
    assert_eq!(run(&desk, DOUBLE, "").verdict("AC")["tests"][0]["message"], "2e5 0.50 0x1F");
    desk.edit("p/problem.yaml", "2e5", &"a".repeat(50_000))
        .write("p/output_validator/v.sh", "{{big}}".repeat(400));
    run(&desk, DOUBLE, "").error(2, &["constants expand past the limit of 16 MiB"]);
}

#[test]
fn aliases_seeds_and_entities_have_limits_on_their_totals() {
    let nine = |name: String| format!("[{}]", vec![name; 9].join(", "));
    let levels: String =
        (1..12).map(|level| format!("a{level}: &a{level} {}\n", nine(format!("*a{}", level - 1)))).collect();
    run(&package(&format!("a0: &a0 text\n{levels}")), DOUBLE, "").error(2, &["problem.yaml:7", "budget"]);

    let desk = native("");
    desk.edit("p/problem.toml", "{ seeds = '2-4' }", "{ seeds = '0-59999' }, { seeds = '60000-119999' }");
    desk.judge("gen p").error(2, &["problem.toml", "limit of 100000 tests"]);

    desk.write("nested.slc", "<?xml version='1.0'?><!DOCTYPE a [<!ENTITY b 'bb'><!ENTITY c '&b;&b;'>]><SokobanLevels>&c;</SokobanLevels>");
    desk.judge("run sokoban a.sh --data nested.slc")
        .error(2, &["nested.slc", "XML entities are past the limit"]);
}

#[test]
fn a_validator_of_2025_starts_among_the_submissions_files() {
    let desk = package(&format!("{MODERN}limits: {{time_limit: 1}}"));
    desk.write(
        "p/output_validator/v.py3",
        "import sys\nsys.exit(43 if 'expr' in open('b.sh').read() else 42)",
    );
    run(&desk, DOUBLE, "").verdict("AC");
    run(&desk, "read n; expr $n + $n", "").verdict("WA");
}

#[test]
fn verify_warns_of_a_scored_rejection_and_of_a_repeated_sample() {
    let desk = package("type: scoring\nvalidation: custom score");
    desk.write(
        "p/output_validators/v.sh",
        "if cmp -s - $2; then echo 1 > $3score.txt; exit 42; fi; echo 0 > $3score.txt; exit 43",
    );
    add_tests(&desk, &[("secret/3", 2)]);
    assert_eq!(faults(&desk), "");
    desk.judge("verify p")
        .prints(0, &["writes a score of 0 when it rejects", "secret/3 is the same as sample/1"]);
}

/// Marks are stored with these hashes, so another value would make them all stale after an upgrade.
#[test]
fn the_terms_of_each_format_keep_their_hash() {
    let own = native("validator = { builtin = 'float', tolerance = 0.5 }\nlanguage_limits.shell.time = '3s'");
    own.judge("gen p").prints(0, &[]);
    let legacy = package("type: scoring\nvalidation: custom\nlimits: {time_limit: 1}");
    legacy.write("p/output_validators/v.sh", "exit 42").write("p/data/testdata.yaml", "grader_flags: min");
    let modern = package(&format!("{MODERN}type: scoring\nlimits: {{time_limit: 1}}"));
    let plain = Desk::with_shell();
    plain.lay("p", "== 1.in: 3\n== 1.out: 6\n== checker.sh: cmp -s $2 $3");

    let terms = [own, legacy, modern, plain].map(|desk| {
        desk.write("class/ann.sh", DOUBLE).judge("grade p class --out out").prints(0, &[]);
        let file = std::fs::read_dir(desk.path("out/.judge/marks")).unwrap().next().unwrap().unwrap();
        let mark: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        mark["revision"].as_str().unwrap()[..16].to_owned()
    });
    assert_eq!(terms, ["4558212d4170a9e2", "d95ce014e784f816", "c9c7e97c0744fd37", "ab1cc9420ea9c0bd"]);
}

#[test]
fn a_statement_that_is_a_broken_link_counts_as_none() {
    let desk = package(&format!("{LEGACY}limits: {{time_limit: 1}}"));
    let statement = desk.path("p/statement/problem.en.md");
    std::fs::remove_file(&statement).unwrap();
    std::os::unix::fs::symlink("gone.md", statement).unwrap();
    desk.judge("show p").prints(0, &["Double"]);
    desk.judge("verify p").prints(0, &["it has no statement"]);
}
