//! Problems that a teacher uploads, and hidden tests that are drawn from a secret.

use super::*;

/// The input and the answer of each test are its seed.
const ECHO: &str = "
    == problem.toml
    title = 'Echo'
    generator.program = 'generator.sh'
    reference.program = 'reference.sh'
    groups = [{ name = 'samples', points = 0, tests = [{ seeds = '1-1' }] }, { name = 'main', points = 9, tests = [{ seeds = '2-4' }] }]
    == generator.sh: echo $1
    == reference.sh: cat
    == statement.md: Copy it.";

/// Zips the problem with the tests that `judge gen` would make.
fn echo_zip(problem: &str) -> Vec<u8> {
    let mut files = listing(problem);
    for (group, seed) in [("samples", 1), ("main", 2), ("main", 3), ("main", 4)] {
        files.extend(
            ["in", "ans"].map(|ending| (format!("testdata/{group}/000{seed}.{ending}"), format!("{seed}\n"))),
        );
    }
    zipped(&files)
}

fn with_link(name: &str, target: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_append(std::io::Cursor::new(echo_zip(ECHO))).unwrap();
    zip.add_symlink(name, target, zip::write::SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap().into_inner()
}

fn submit(student: &Person, problem: &str, source: &str) -> i64 {
    let mut body = script(source);
    body["problem"] = json!(problem);
    eventually("the problem", || {
        Some(student.api.post("submissions", &body)).filter(|answer| answer.status != 503)
    })
    .id()
}

on_both_databases! {
    fn an_upload_is_verified_read_corrected_and_judged_by_a_worker_elsewhere(site) {
        let server = site.serve("--no-worker");
        let Course { ada, tom, bo, .. } = Course::new(site);
        let wrong = format!("{}\n== submissions/AC/right.sh: {RIGHT}", TWICE.replace("8282824", "1"));
        let page = ada.upload(1, "Lab 1 (2).zip", &zipped(&listing(&wrong))).with(303, &[]).header("location").to_owned();
        assert_eq!(page, "/courses/1/problem?key=courses%2F1%2FLab-1-2");
        let verified = || eventually("verify", || Some(tom.get(&page)).filter(|page| !page.text.contains("being checked")));
        assert_lacks(&verified().with(200, &["has faults", "AC/right.sh", "3 tests", "secret/2", "statement.md"]).text, &["judge-parcel"]);
        tom.get(&format!("{page}&test=1")).with(200, &["4141411", "8282822"]);
        assert_eq!(tom.get(&format!("{page}&test=2&download=input")).text, "4141412\n");
        tom.get(&format!("{page}&file=statement.md")).with(200, &["Print **twice**"]);
        for part in ["test=3", "file=../../class.db", "file=/etc/passwd"] {
            tom.get(&format!("{page}&{part}")).with(404, &[]);
        }

        ada.does("/courses/1/new-assignment", "title=Lab&problem-0=courses/1/Lab-1-2&weight-0=10");
        ada.post(&page, "").with(422, &["An assignment has this problem"]);
        let id = submit(&bo, "Lab-1-2", RIGHT);

        // The problem is back before the submission that waited through a restart is taken.
        server.stop();
        let _server = site.serve("--no-worker");
        let elsewhere = Desk::with_shell();
        let _worker = site.work_at(&elsewhere);
        assert_eq!(ada.api.result(id, "PA")["problem"], "Lab-1-2");

        ada.upload(1, "Lab-1-2.zip", b"no zip").with(422, &["Nothing was changed. Lab-1-2.zip: cannot unpack it"]);
        let pointless = TWICE.replace("points = 10", "points = 0").replace("points = 90", "points = 0");
        ada.upload(1, "Lab-1-2.zip", &zipped(&listing(&pointless))).with(422, &["Nothing was changed", "full marks"]);
        ada.upload(1, "Lab-1-2.zip", &zipped(&listing(TWICE))).with(303, &[]);
        verified().with(200, &["no fault", "has changed since 1 submission got a mark"]);
        ada.does("/assignments/1", "action=rejudge&subject=Lab-1-2");
        assert_eq!(ada.totals(), ["10", ""]);
    }

    fn a_waiting_submission_waits_for_the_secret_tests(site) {
        let _server = site.serve("--no-worker");
        let Course { ada, bo, .. } = Course::new(site);
        ada.upload(1, "echo.zip", &echo_zip(&ECHO.replace("echo $1", "[ $1 -lt 5 ] || sleep 1; echo $1"))).with(303, &[]);
        let settings = "title=Lab&problem-0=courses/1/echo&weight-0=9";
        ada.does("/courses/1/new-assignment", settings);
        let id = submit(&bo, "echo", "cat");
        ada.sets(1, &format!("{settings}&secret=on"));
        let _worker = site.work();
        ada.api.result(id, "AC");
    }

    fn each_assignment_draws_hidden_tests_of_its_own(site) {
        let _server = site.serve("");
        let Course { ada, bo, cy, .. } = Course::new(site);
        ada.upload(1, "echo.zip", &echo_zip(ECHO)).with(303, &[]);
        let settings = "title=Lab&problem-0=courses/1/echo&weight-0=9";
        ada.does("/courses/1/new-assignment", &format!("{settings}&secret=on"));
        let knows_the_public_tests = submit(&bo, "echo", "read n; [ $n -lt 5 ] && echo $n");
        submit(&cy, "echo", "cat");
        assert_eq!(ada.totals(), ["0", "9"]);

        ada.does("/courses/1/new-assignment", &format!("{settings}&secret=on"));
        let input = |assignment: u32| {
            let path = format!("/courses/1/problem?key=assignments/{assignment}/echo&test=1&download=input");
            eventually("the tests", || Some(ada.get(&path)).filter(|answer| answer.header("content-type").ends_with("stream"))).text
        };
        assert_ne!(input(1), input(2));
        ada.does("/assignments/1", "action=release&released=marks");
        let secret = site.sql("SELECT secret FROM assignments WHERE id = 1");
        let shown = bo.get(&format!("/submissions/{knows_the_public_tests}")).text + &bo.api.submission(knows_the_public_tests).to_string();
        assert_lacks(&(shown + &ada.get("/assignments/1/settings").text), &[input(1).trim(), &secret]);

        ada.sets(1, settings);
        ada.does("/assignments/1", "action=rejudge&subject=echo");
        assert_eq!(ada.totals(), ["9", "9"]);
        eventually("the copy to go", || (site.sql("SELECT count(*) FROM course_problems") == "2").then_some(()));
    }
}

#[test]
fn an_upload_reaches_nothing_outside_its_zip() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let Course { ada, .. } = Course::new(&site);
    let outside = site.desk.write("outside.sh", "cat").path("outside.sh");
    let climbing = format!("../../../../../../../..{}", outside.display());
    for path in [outside.to_str().unwrap(), &climbing] {
        let problem = ECHO.replace("'reference.sh'", &format!("'{path}'"));
        ada.upload(1, "echo.zip", &echo_zip(&problem)).with(422, &["which is outside the zip"]);
    }
    // The loaders pass over these names, but a setting can name them.
    for (link, target) in
        [(".cat.sh", outside.to_str().unwrap()), ("node_modules/a", &climbing), (".a", "b/../..")]
    {
        ada.upload(1, "echo.zip", &with_link(link, target)).with(422, &[link, "may lead out of the zip"]);
    }
    ada.upload(1, "....zip", b"").with(422, &["choose a zip whose name"]);
    ada.upload(1, "notes.zip", &zipped(&[("notes.txt", "none")])).with(422, &["notes.zip: is no problem"]);
    assert_eq!(site.sql("SELECT count(*) FROM course_problems"), "0");
    ada.upload(1, "echo.zip", &with_link("node_modules/.bin/a", "../a/bin.js")).with(303, &[]);
}

#[test]
fn a_check_uses_the_problem_of_its_own_assignment() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let Course { ada, bo, .. } = Course::new(&site);
    ada.does("/courses", "title=Other&zone=UTC");
    ada.does("/courses/2/people", "action=add&role=student&roster=bo");
    for (course, reference) in [(1, "cat"), (2, "echo other")] {
        ada.upload(
            course,
            "echo.zip",
            &echo_zip(&ECHO.replace("reference.sh: cat", &format!("reference.sh: {reference}"))),
        )
        .with(303, &[]);
        ada.does(
            &format!("/courses/{course}/new-assignment"),
            &format!("title=Lab&problem-0=courses/{course}/echo&weight-0=1"),
        );
    }
    for (assignment, verdict) in [(1, "result AC"), (2, "result WA")] {
        let query = format!("problem=echo&assignment={assignment}");
        bo.get(&format!("/assignments/{assignment}/problems/echo"))
            .with(200, &[&format!("/check?{}", query.replace('&', "&amp;"))]);
        assert_eq!(hidden_value(&bo.get(&format!("/check?{query}")), "assignment"), assignment.to_string());
        bo.post("/check", &format!("{query}&input=7&output=7")).with(200, &[verdict]);
    }
}

#[test]
fn a_teacher_is_told_what_students_will_miss_and_sees_only_points_that_add_up() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let Course { ada, bo, .. } = Course::new(&site);
    let whole = TWICE.replace("points = 90", "points = 90, aggregate = 'all'");
    let whole = format!("{whole}\n== testdata/sample/2.in: 5\n== testdata/sample/2.ans: 10");
    let bare = "== 1.in: 4\n== 1.ans: 8";
    for (name, problem, has_text, has_points) in
        [("whole", &*whole, true, false), ("bare", bare, false, true)]
    {
        let page =
            ada.get(ada.upload(1, &format!("{name}.zip"), &zipped(&listing(problem))).header("location"));
        assert_eq!(
            ["get no text", "whole groups"].map(|words| !page.text.contains(words)),
            [has_text, has_points],
            "{name}"
        );
    }

    // Points on a part of the shown tests make a submission partly accepted before the release too.
    ada.does("/courses/1/new-assignment", "title=Lab&problem-0=courses/1/whole&weight-0=1");
    bo.api.result(submit(&bo, "whole", TELLTALE), "PA");
}

#[test]
fn a_skipped_test_does_not_name_the_hidden_test_that_failed() {
    let site = Site::sqlite();
    let groups = "{ name = 'secret', points = 90 }, { name = 'sample', points = 10, requires = ['secret'] }";
    site.desk.write("twice/problem.toml", format!("title = 'Twice'\ngroups = [{groups}]\n"));
    let _server = site.serve("");
    let Course { ada, bo, .. } = Course::with_lab(&site, "");
    let id = bo.api.judged(TELLTALE, "SKIP");
    assert_lacks(&bo.api.submission(id)["result"]["tests"].to_string(), &["secret"]);
    assert_has(&ada.api.submission(id).to_string(), &["the group secret must be passed"]);
}
