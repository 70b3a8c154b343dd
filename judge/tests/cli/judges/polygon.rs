use super::*;

const PACKAGE: &str = r#"
    == problem.xml
    <problem>
    <names><name language="russian" value="Вдвое"/><name language="english" value="Double"/></names>
    <judging input-file="" output-file=""><testset name="tests">
    <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>
    <test method="manual" sample="true"/>
    <test method="generated" cmd="gen 3"/>
    <test method="generated" cmd="many" from-file="2"/>
    </tests>
    </testset></judging>
    <files><executables>
    <executable><source path="files/gen.sh"/></executable><executable><source path="files/many.sh"/></executable>
    </executables></files>
    <assets>
    <checker type="testlib"><source path="files/check.sh"/></checker>
    <validators><validator><source path="files/valid.sh"/></validator></validators>
    <solutions>
    <solution tag="main"><source path="solutions/main.sh"/></solution>
    <solution tag="wrong-answer"><source path="solutions/wrong.sh"/></solution>
    <solution tag="do-not-run"><source path="solutions/draft.sh"/></solution>
    </solutions>
    </assets>
    </problem>
    == tests/01: 2
    == files/gen.sh: echo $1
    == files/many.sh: echo 9 > 1; echo 4 > 2
    == files/check.sh: [ "$(cat $2)" = half ] && { echo points 10 >&2; exit 7; }; cmp -s $2 $3
    == files/valid.sh: [ "$1 $2" = "--testset tests" ] && grep -qx '[0-9]'
    == solutions/main.sh: read n; echo $((2 * n))
    == solutions/wrong.sh: read n; echo $((n * n))
    == solutions/draft.sh: exit 1"#;

/// The package with the groups `small` (2 and 3) and `large` (4), which depends on it.
fn scored() -> Desk {
    let desk = problem(PACKAGE);
    let groups = r#"</tests><groups>
        <group name="large" points-policy="each-test"><dependencies><dependency group="small"/></dependencies></group>
        <group name="small" points="40" points-policy="complete-group"/></groups>"#;
    desk.edit("p/problem.xml", "</tests>", groups)
        .edit("p/problem.xml", r#"sample="true""#, r#"group="small""#)
        .edit("p/problem.xml", r#"cmd="gen 3""#, r#"cmd="gen 3" group="small""#)
        .edit("p/problem.xml", r#"from-file="2""#, r#"from-file="2" group="large" points="60""#);
    desk
}

#[test]
fn a_standard_package_makes_its_tests_and_holds_solutions_to_their_tags() {
    let desk = problem(PACKAGE);
    let right = run(&desk, DOUBLE);
    assert_eq!(outline(&right), "AC 1: samples/01=AC tests/02=AC tests/03=AC");
    assert_eq!(right.json()["limits"]["cpu_ms"], 1500);
    assert_eq!(outline(&run(&desk, &failing_on("4"))), "WA 0: samples/01=AC tests/02=AC tests/03=WA");
    assert_eq!(
        verified(&desk),
        "solutions/main.sh AC 1\nsolutions/wrong.sh WA 0\nsolutions/draft.sh null null\n"
    );
    desk.edit("p/problem.xml", "wrong-answer", "time-limit-exceeded").edit(
        "p/problem.xml",
        "gen 3",
        "gen 33",
    );
    assert_has(
        &verified(&desk),
        &["wrong.sh may only get AC or TLE", "tests/02: the input validator valid.sh rejects"],
    );
    assert!(!desk.path("p/tests/02").exists());
}

#[test]
fn made_tests_follow_a_change_of_the_generator_or_the_main_solution() {
    let desk = problem(PACKAGE);
    assert_eq!(mark(&run(&desk, &failing_on("7"))), "AC 1");
    assert_eq!(mark(&run(desk.write("p/files/gen.sh", "echo 7"), &failing_on("7"))), "WA 0");
    assert_eq!(mark(&run(desk.write("p/solutions/main.sh", failing_on("7")), &failing_on("7"))), "AC 1");
}

#[test]
fn a_full_package_from_windows_is_judged_by_its_stored_tests_also_as_a_zip() {
    let stored = "\n    == tests/02: 5\n    == tests/02.a: 10\n    == tests/03: 6\n    == tests/03.a: 13";
    let saved = |(name, text): (String, String)| (format!("double/{name}"), text.replace('\n', "\r\n"));
    let desk = Desk::with_shell();
    desk.write(
        "p.zip",
        zipped(&Vec::from_iter(listing(&format!("{PACKAGE}{stored}")).into_iter().map(saved))),
    );
    let reply = desk.write("a.sh", DOUBLE).judge("run p.zip a.sh --json");
    assert_eq!(outline(&reply), "WA 0: samples/01=AC tests/02=AC tests/03=WA");
    desk.judge("show p.zip").prints(0, &["Double"]);
}

#[test]
fn groups_have_their_policies_and_dependencies_and_a_checker_may_give_points() {
    let desk = scored();
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 100");
    assert_eq!(outline(&run(&desk, &failing_on("3"))), "WA 0: small/01=AC small/02=WA large/03=SKIP");
    let half = "read n; [ $n = 4 ] && echo half || echo $((2 * n))";
    assert_eq!(mark(&run(&desk, half)), "PA 50");
    desk.edit("p/problem.xml", "<judging", r#"<judging treat-points-from-checker-as-percent="true""#);
    assert_eq!(mark(&run(&desk, half)), "PA 46");
    let extra = r#"wrong.sh"/><extra-tags><extra-tag group="small" tag="accepted"/></extra-tags>"#;
    assert_has(&verified(desk.edit("p/problem.xml", r#"wrong.sh"/>"#, extra)), &["but gets WA on small/02"]);
}

#[test]
fn an_interactor_leaves_an_output_for_the_checker() {
    let desk = problem(PACKAGE);
    desk.edit(
        "p/problem.xml",
        "<assets>",
        r#"<assets><interactor><source path="files/talk.sh"/></interactor>"#,
    );
    desk.write("p/files/talk.sh", "cat $1; read reply; echo \"got $reply\" > $2");
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 1");
    assert_eq!(outline(&run(&desk, &failing_on("3"))), "WA 0: samples/01=AC tests/02=WA tests/03=SKIP");
}

#[test]
fn what_is_unsupported_or_broken_is_refused_with_its_line() {
    let table = [
        ("<judging", r#"<judging run-count="2""#, "problem.xml:3: problems that run a solution twice"),
        ("files/check.sh", "../a.sh", "name ../a.sh, which is outside it"),
        ("files/check.sh", "/etc/passwd", "name /etc/passwd, which is outside it"),
        ("tests/%02d<", "../%02d<", "which is outside it"),
        (r#"from-file="2""#, r#"from-file="../2""#, "problem.xml:9: `from-file` must be the name of a file"),
        (r#"output-file="""#, r#"output-file="/tmp/x""#, "must be the name of a file, without a folder"),
        ("gen 3", "lost 3", "problem.xml:8: the package has no generator `lost`"),
        ("1500", "soon", "problem.xml:4: `soon` is not a number"),
        ("1500", "-1", "the time limit must be"),
        ("</assets>", "", "it is not valid XML"),
    ];
    for (from, to, message) in table {
        run(problem(PACKAGE).edit("p/problem.xml", from, to), DOUBLE).error(2, &[message]);
    }
    let desk = scored();
    desk.edit("p/problem.xml", r#"dependency group="small""#, r#"dependency group="large""#);
    run(&desk, DOUBLE).error(2, &["the subtask `large` depends on itself"]);
}

#[test]
fn a_link_may_lead_into_the_repository_that_tracks_the_package() {
    let desk = Desk::with_shell();
    desk.lay("clone/round/p", PACKAGE).write("clone/shared/02", "8\n").write("a.sh", DOUBLE);
    std::os::unix::fs::symlink("../../../shared/02", desk.path("clone/round/p/tests/02")).unwrap();
    let git = |arguments: &[&str]| {
        let mut command = std::process::Command::new("git");
        assert!(command.args(arguments).current_dir(desk.path("clone")).output().unwrap().status.success());
    };
    git(&["init"]);
    desk.write("clone/other/round/p/notes.txt", "");
    git(&["add", "shared", "other"]);
    desk.judge("run clone/round/p a.sh").error(2, &["tests/02: is a link that leads out of the package"]);
    git(&["add", "round"]);
    desk.judge("run clone/round/p a.sh --json").verdict("AC");
}
