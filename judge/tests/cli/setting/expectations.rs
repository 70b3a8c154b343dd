//! What `judge verify` expects of example submissions.

use super::*;

/// Wrong on `secret/1`, and a crash on `secret/2`.
const MIXED: &str = "read n; case $n in 2) echo 4;; 3) echo 1;; *) exit 1;; esac";

#[test]
fn each_folder_in_each_version() {
    let table = [
        ("accepted", SQUARE, "may only get AC, but gets WA on secret/1", "may only get AC"),
        ("wrong_answer", SQUARE, "", ""),
        ("wrong_answer", DOUBLE, "must get WA on some test, but never does; it is AC", "must get WA"),
        ("wrong_answer", MIXED, "", "may only get AC or WA, but gets RE on secret/2"),
        ("run_time_error", MIXED, "", "may only get AC or RTE, but gets WA on secret/1"),
        ("run_time_error", "yes | head -c 20000000", "", ""),
        ("time_limit_exceeded", SQUARE, "must get TLE", "may only get AC or TLE"),
        ("rejected", MIXED, "", ""),
    ];
    for (folder, program, of_legacy, of_modern) in table {
        for (settings, words) in [(LEGACY, of_legacy), (MODERN, of_modern)] {
            let found = faults(package(settings).write(&format!("p/submissions/{folder}/b.sh"), program));
            assert!(
                found.contains(words) && found.is_empty() == words.is_empty(),
                "{settings}{folder}: {found}"
            );
        }
    }
    assert_has(
        &faults(package(LEGACY).write("p/submissions/wrong_answer/b.c", "oops")),
        &["b.c does not compile"],
    );
}

#[test]
fn rules_of_submissions_yaml() {
    let desk = package(&format!("{MODERN}type: scoring"));
    desk.write("p/submissions/wrong_answer/mixed.sh", MIXED)
        .write("p/submissions/mine/half.sh", failing_on("4"));
    desk.write(
        "p/output_validator/v.sh",
        "cmp -s - $2 && exit 42; echo not $(cat $2) > $3judgemessage.txt; exit 43",
    );
    let table = [
        ("", ""),
        ("mine/*: {score: 50, message: not 8, required: [WA], sample: {permitted: [AC]}}", ""),
        ("mine/{half,all}.sh: {score: [60, 100]}", "mine/half.sh scores 50, which is not from 60 to 100"),
        ("mine: {message: not 6}", "must make the validator say \"not 6\""),
        ("'*/half.sh': {secret/1: {required: [WA]}}", "must get WA on some test of secret/1"),
        ("wrong_answer/*: {permitted: [AC, WA]}", "may only get AC or WA"),
        ("accepted: {use_for_time_limit: upper}", "accepted/a.sh must get TLE"),
    ];
    for (rule, words) in table {
        desk.write(
            "p/submissions/submissions.yaml",
            format!("wrong_answer: {{permitted: [AC, WA, RTE]}}\n{rule}"),
        );
        let found = faults(&desk);
        assert!(found.contains(words) && found.is_empty() == words.is_empty(), "{rule}: {found}");
    }
}

#[test]
fn a_partly_accepted_one_earns_some_points_but_not_all() {
    let desk = package(&format!("{DRAFT}type: scoring"));
    assert_eq!(faults(desk.write("p/submissions/partially_accepted/b.sh", failing_on("4"))), "");
    for program in [DOUBLE, SQUARE] {
        assert_has(
            &faults(desk.write("p/submissions/partially_accepted/b.sh", program)),
            &["must earn some points but not all"],
        );
    }
}
