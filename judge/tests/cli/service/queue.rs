//! Turns, leases and revisions.

use rustix::process::Signal;

use super::*;

/// It outlasts any test that waits for it to run, and then ends by itself.
const SLEEPER: &str = "sleep 25";

fn submissions(worker: &Process, message: &str) -> Value {
    column(&json!(worker.logged(message)), "submission")
}

on_both_databases! {
    fn students_take_turns_and_a_rejudge_waits_for_its_own(site) {
        let server = site.serve("");
        let teacher = site.teacher();
        let [bo, cy, dee] = ["bo", "cy", "dee"].map(|name| site.student(name));
        let old = [(); 3].map(|()| dee.judged(RIGHT, "AC"));
        server.stop();
        let _server = site.serve("--no-worker");
        let burst = [(); 5].map(|()| bo.submit(RIGHT));
        teacher.post("problems/twice/rejudge", &json!({})).with(202, &["\"queued\":3"]);
        let late = [(); 2].map(|()| cy.submit(RIGHT));
        let later = dee.submit(RIGHT);
        let worker = site.work();
        eventually("all results", || (worker.logged("judged").len() == 11).then_some(()));
        let rounds = [burst[0], old[0], burst[1], late[0], later, old[1], burst[2], late[1], old[2], burst[3], burst[4]];
        assert_eq!(submissions(&worker, "claimed"), json!(rounds));
    }

    fn several_workers_judge_each_submission_once(site) {
        let _server = site.serve("--no-worker");
        let teacher = site.teacher();
        let workers = [(); 3].map(|()| site.work());
        eventually("the workers", || (teacher.get("health").ok()["workers"] == 3).then_some(()));
        let ids = [(); 18].map(|()| teacher.submit(&format!("sleep 0.1; {RIGHT}")));
        ids.iter().for_each(|&id| drop(teacher.result(id, "AC")));
        let all = || workers.iter().flat_map(|worker| worker.logged("judged")).map(|entry| entry["submission"].as_i64().unwrap());
        let mut judged: Vec<i64> = eventually("the logs", || (all().count() >= ids.len()).then(|| all().collect()));
        judged.sort_unstable();
        assert_eq!(judged, ids);
        assert_ne!(site.sql("SELECT count(DISTINCT worker) FROM results"), "1");
    }

    fn only_the_holder_of_the_lease_stores_a_result(site) {
        let _server = site.serve("--no-worker");
        let teacher = site.teacher();
        let first = site.work();
        let id = teacher.submit("read n; [ $n = 4141412 ] && sleep 3; echo $((2 * n))");
        // It is in its last test, and so will come back with a whole result.
        eventually("two tests", || (site.sql("SELECT count(*) FROM queue WHERE progress LIKE '%secret/1%'") == "1").then_some(()));
        site.sql("UPDATE queue SET lease = 'another', worker = 'another', expires = expires + 600000");
        let other = teacher.judged(RIGHT, "AC");
        eventually("the log", || (submissions(&first, "judged") == json!([other])).then_some(()));
        assert_eq!((teacher.submission(id)["state"].as_str(), site.sql("SELECT lease FROM queue").as_str()), (Some("running"), "another"));
        assert_eq!(site.sql("SELECT count(*) FROM results"), "1");
    }

    fn heartbeats_keep_a_long_run_and_a_clean_stop_gives_it_back(site) {
        let _server = site.serve("--no-worker");
        let teacher = site.teacher();
        let worker = site.work();
        let id = teacher.submit(SLEEPER);
        eventually("a start", || (site.sql("SELECT count(*) FROM queue WHERE progress <> ''") == "1").then_some(()));
        let expires = || site.sql("SELECT expires FROM queue").parse::<u128>().unwrap();
        let first = expires();
        let renewed = eventually("a heartbeat", || Some(expires()).filter(|&time| time > first));
        assert!(renewed <= std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() + 10_000, "a dead worker would keep it too long");
        worker.stop();
        assert_eq!((teacher.submission(id)["state"].as_str(), site.sql("SELECT attempts FROM queue").as_str()), (Some("queued"), "0"));
        assert_eq!(teacher.get("health").ok()["workers"], 0);
    }

    fn a_submission_that_keeps_killing_workers_ends_alone_as_je(site) {
        let _server = site.serve("--no-worker");
        let teacher = site.teacher();
        let killer = teacher.submit(SLEEPER);
        let bystander = teacher.submit(&format!("sleep 1; {RIGHT}"));
        for death in 1..=5 {
            let worker = Process::start(&site.desk, &site.line("worker -j 2"));
            teacher.wait_until(killer, "running");
            if death <= 2 {
                teacher.wait_until(bystander, "running");
            }
            drop(worker);
            site.lapse_leases();
        }
        assert_eq!(site.sql(&format!("SELECT attempts FROM queue WHERE submission = {bystander}")), "2");
        let _worker = site.work();
        assert_has(teacher.result(killer, "JE")["error"].as_str().unwrap(), &["5 workers died"]);
        teacher.result(bystander, "AC");
    }

    fn a_worker_that_lacks_a_toolchain_leaves_it_to_one_that_has_it(site) {
        let _server = site.serve("--no-worker");
        let teacher = site.teacher();
        let student = site.student("bo");
        let lacking = Site::desk();
        lacking.edit("config.toml", "['sh', '{folder}", "['no-such-shell', '{folder}");
        let _first = site.work_at(&lacking);
        let id = student.submit(RIGHT);
        assert_has(student.result(id, "JE")["error"].as_str().unwrap(), &["no working toolchain"]);
        assert_has(teacher.result(id, "JE")["error"].as_str().unwrap(), &["no-such-shell"]);

        let _second = site.work();
        eventually("both", || (site.sql("SELECT count(*) FROM workers WHERE revisions <> ''") == "2").then_some(()));
        [(); 4].map(|()| student.submit(RIGHT)).iter().for_each(|&id| drop(student.result(id, "AC")));
    }

    fn a_worker_judges_only_by_the_servers_revision(site) {
        let _server = site.serve("--no-worker");
        let teacher = site.teacher();
        let stale = Site::desk();
        stale.write("twice/testdata/secret/2.ans", "0\n");
        let id = teacher.submit(RIGHT);
        let worker = site.work_at(&stale);
        if site.psql.is_none() {
            assert_has(&worker.wait_for("problem is left to other workers").to_string(), &["not the same here"]);
            assert_eq!(teacher.submission(id)["state"], "queued");
        }
        let _beside = site.psql.is_none().then(|| site.work());
        teacher.result(id, "AC");

        // A run under the old revision is thrown away.
        let slow = teacher.submit(&format!("sleep 1; {RIGHT}"));
        teacher.wait_until(slow, "running");
        site.desk.write("twice/testdata/sample/1.ans", "9\n");
        assert_eq!(teacher.post("reload", &json!({})).ok()["faults"], json!([]));
        assert_eq!(teacher.result(slow, "PA")["score"], 90);
    }
}

#[test]
fn a_worker_in_an_empty_folder_gets_the_problems_libraries() {
    let site = Site::postgres();
    let empty = Desk::with_shell();
    let problem = "
        == own/problem.toml
        title = 'Own'
        libraries = { jars = ['../b.jar', '../a.jar'], node_modules = '../node_modules' }
        groups = [{ name = 'all' }]
        == own/statement.md: Use the libraries.
        == own/testdata/all/1.in
        == own/testdata/all/1.ans: tool second first
        == a.jar: first
        == b.jar: second
        == node_modules/tool/name: tool
        == node_modules/tool/main.sh
        #!/bin/sh
        cat \"$(dirname \"$(realpath \"$0\")\")/name\"
        == node_modules/.bin/other";
    site.desk.lay(".", problem);
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(site.desk.path("node_modules/tool/main.sh"), executable).unwrap();
    std::os::unix::fs::symlink("../tool/main.sh", site.desk.path("node_modules/.bin/tool")).unwrap();
    let _server = site.serve("own --no-worker");
    let teacher = site.teacher();
    let worker = site.work_at(&empty);
    let file = json!({ "name": "a.sh", "content": "tool; IFS=:; cat ${CLASSPATH#.:}" });
    teacher.result(teacher.post("submissions", &json!({ "problem": "own", "files": [file] })).id(), "AC");
    worker.stop();
}

#[test]
fn a_worker_in_an_empty_folder_gets_the_problem_and_its_limits_from_the_server() {
    let site = Site::postgres();
    let empty = Desk::with_shell();
    let shelved = "
        == problems/own/problem.toml
        title = 'Own'
        validator = { program = 'check.sh' }
        groups = [{ name = 'all' }]
        == problems/own/statement.md: Print anything but 3.
        == problems/own/check.sh: read said; [ \"$said\" = 3 ] && exit 43; exit 42
        == testdata/own/all/1.in: 1
        == testdata/own/all/1.ans: 2";
    site.desk
        .lay(".", shelved)
        .write("config.toml", site.desk.read("config.toml") + "[limits]\nmemory = '77MiB'\n");
    let _server = site.serve("own --no-worker");
    let teacher = site.teacher();
    let worker = site.work_at(&empty);
    let id = teacher
        .post("submissions", &json!({ "problem": "own", "files": [{ "name": "a.sh", "content": "echo 7" }] }))
        .id();
    assert_eq!(teacher.result(id, "AC")["limits"]["memory_kib"], 77 << 10);
    worker.stop();
    empty.assert_tidy();
}

#[test]
fn a_worker_in_an_empty_folder_gets_a_course_layout_from_the_server() {
    let site = Site::postgres();
    let layouts = r#"
        == github/.github/classroom/autograding.json: {"tests": [{"run": "sh src/a.sh", "output": "7"}]}
        == github/src/a.sh
        == ostep/tests/1.run: sh a.sh
        == ostep/tests/1.out: 7
        == ostep/tests/1.err
        == ostep/tests/1.rc: 0"#;
    site.desk.lay(".", layouts);
    let _server = site.serve_only("github ostep --no-worker");
    let teacher = site.teacher();
    let empty = Desk::with_shell();
    let _worker = site.work_at(&empty);
    for problem in ["github", "ostep"] {
        let files = json!([{ "name": "a.sh", "content": "echo 7" }]);
        teacher
            .result(teacher.post("submissions", &json!({ "problem": problem, "files": files })).id(), "AC");
    }
}

#[test]
fn a_submission_to_a_problem_that_is_gone_still_gets_a_result() {
    let site = Site::sqlite();
    let server = site.serve("--no-worker");
    let teacher = site.teacher();
    let id = teacher.submit(RIGHT);
    server.stop();
    let _server = site.serve_only("cube");
    assert_has(teacher.result(id, "JE")["error"].as_str().unwrap(), &["no longer has this problem"]);
}

#[test]
fn a_server_whose_helpers_are_killed_starts_new_ones() {
    let site = Site::sqlite();
    let server = site.serve("");
    let teacher = site.teacher();
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.pid())).unwrap();
    let children: String =
        threads.flat_map(|thread| std::fs::read_to_string(thread.unwrap().path().join("children"))).collect();
    assert_ne!(children, "");
    for child in children.split_whitespace() {
        rustix::process::kill_process(
            rustix::process::Pid::from_raw(child.parse().unwrap()).unwrap(),
            Signal::KILL,
        )
        .unwrap();
    }
    teacher.judged(RIGHT, "AC");
}
