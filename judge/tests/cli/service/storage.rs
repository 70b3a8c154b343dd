//! Opening a database: one of an earlier release, and a newer or a foreign one.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use flate2::Compression;
use flate2::read::ZlibEncoder;

use super::browser::Browser;
use super::*;
use crate::settings::assert_kept;

/// Serves the database in this folder of fixtures, and checks that the API still gives the replies beside it.
fn serve_fixture(site: &Site, format: &str) -> Process {
    let fixtures = checkout().join("judge/tests/fixtures").join(format).join("service");
    let read = |name: &str| std::fs::read_to_string(fixtures.join(name)).unwrap();
    site.sql(&read(if site.psql.is_some() { "postgres.sql" } else { "sqlite.sql" }));
    let server = site.serve("--no-worker --api judge0,jobe");
    let replies: Value = serde_json::from_str(&read("replies.json")).unwrap();
    for (token, replies) in replies.as_object().unwrap() {
        for (path, reply) in replies.as_object().unwrap() {
            assert_kept(reply, &site.holder_of(token).get(path).ok(), path);
        }
    }
    // A new release alone makes no mark outdated.
    let standings = site.holder_of("judge_teacher").get("standings").ok();
    assert_eq!(standings["standings"][0]["problems"][0]["outdated"], false);
    server
}

/// Replaces the result that students are shown.
fn store_result(site: &Site, result: &Value) {
    let mut packed = Vec::new();
    ZlibEncoder::new(result.to_string().as_bytes(), Compression::fast()).read_to_end(&mut packed).unwrap();
    let digits: String = packed.iter().map(|byte| format!("{byte:02x}")).collect();
    let bytes = if site.psql.is_some() { format!("'\\x{digits}'") } else { format!("x'{digits}'") };
    site.sql(&format!("UPDATE results SET for_student = {bytes}"));
}

on_both_databases! {
    fn a_database_of_format_5_opens_whole(site) {
        let server = serve_fixture(site, "format-5");
        // The last run is still in the queue.
        let _worker = site.work();
        let waiting = site.sql("SELECT name FROM runs ORDER BY id DESC LIMIT 1");
        let student = site.holder_of("judge_student");
        assert_eq!(student.get(&format!("runs/{waiting}?wait=true")).ok()["result"]["stdout"], "later one\n");
        let file = student.send("HEAD", "/jobe/files/0123456789abcdef", &[("x-api-key", "judge_student")], b"");
        assert_eq!(file.status, 204, "{}", server.log());
    }

    fn a_database_of_format_3_opens_whole(site) {
        let _server = serve_fixture(site, "format-3");
        let teacher = Browser::sign_in(site, &site.holder_of("judge_teacher"));
        let rows = ["\nbo,Bo Li,16,20,16,", "\ncy,Cy Oh,16,20,16,", "\ndi,Di Ng,4,20,4,"];
        teacher.get("/courses/1/gradebook.csv").with(200, &rows);
        teacher.get("/assignments/1/students/2").with(200, &["a.sh, line 1", "Quote it", "withdrawn by ada"]);
        teacher.get("/assignments/1/platform").with(200, &["3 marks sent"]);
        teacher.get("/courses/1/problem?key=courses/1/echo").with(200, &["no fault", "4 tests"]);

        // The uploaded problem judges as before, with the secret tests that were drawn for the assignment.
        let _worker = site.work();
        let input = teacher.get("/courses/1/problem?key=assignments/1/echo&test=1&download=input");
        assert_eq!(input.text, if site.psql.is_some() { "1463497562\n" } else { "2072075042\n" });
        let own = teacher.post("/assignments/1/problems/echo", "language=shell&source=cat");
        let id = own.with(303, &[]).header("location").rsplit('/').next().unwrap().parse().unwrap();
        site.holder_of("judge_teacher").result(id, "AC");
    }

    fn a_database_of_format_2_opens_whole(site) {
        let _server = serve_fixture(site, "format-2");
        let page = site.holder_of("").send("GET", "/submissions/4", &[("cookie", "judge_session=fixture")], b"");
        page.with(200, &["accepted", "factor.bin"]);
    }

    fn a_database_of_format_1_opens_whole(site) {
        let server = serve_fixture(site, "format-1");
        let visitor = |path: &str| site.holder_of("").send("GET", path, &[("cookie", "judge_session=fixture")], b"");
        visitor("/submissions/1").with(200, &["partly accepted", "Your output"]);

        let _worker = site.work();
        let student = site.holder_of("judge_student");
        student.result(3, "AC");
        assert!(student.judged(RIGHT, "AC") > 3);
        drop(server);
    }

    fn a_database_of_a_later_release_is_left_alone(site) {
        site.teacher();
        site.sql("INSERT INTO judge_migrations VALUES (6, 0)");
        site.judge("token add bo").error(2, &["its format is 6", "upgrade judge"]);
        assert_eq!(site.sql("SELECT count(*) FROM accounts"), "1");
    }

    fn a_result_of_a_newer_release_keeps_its_unknown_keys(site) {
        let _server = site.serve("");
        let student = site.student("bo");
        let id = student.judged(RIGHT, "AC");
        let mut newer = student.submission(id)["result"].take();
        newer["energy"] = json!({ "joules": 1.5 });
        newer["compile"]["flags"] = json!(["-O2"]);
        newer["tests"][0]["exit_status"] = json!(0);
        let mut stored = newer.clone();
        stored["tests"][0]["input"] = json!({ "text": "4", "left_out": 0 });
        store_result(site, &stored);
        assert_eq!(student.unchecked_result(id).to_string(), newer.to_string());
        assert_eq!(student.events(id).last().unwrap().1["result"], newer);

        // Its tests are still sent as events if this release cannot read the rest.
        newer["limits"] = json!("none");
        store_result(site, &newer);
        assert_eq!(student.unchecked_result(id), newer);
        assert_eq!(student.events(id).iter().filter(|(name, _)| name == "test").count(), 3);
    }

    fn processes_that_start_together_migrate_once(site) {
        std::thread::scope(|scope| (0..6).for_each(|number| drop(scope.spawn(move || site.student(&number.to_string())))));
        assert_eq!(site.sql("SELECT count(*) FROM accounts"), "6");
    }
}

#[test]
fn what_is_no_database_of_the_judges_is_named_and_not_changed() {
    let site = Site::sqlite();
    site.judge("token list").error(2, &["class.db: no such database"]);
    site.judge("worker").error(2, &["class.db: no such database"]);
    site.sql("CREATE TABLE recipes (name)");
    let before = std::fs::read(site.desk.path("class.db")).unwrap();
    site.judge("token add bo").error(2, &["class.db: it is another program's", "recipes"]);
    assert_eq!(std::fs::read(site.desk.path("class.db")).unwrap(), before);

    let add = |address: &str| site.run(&["token", "add", "bo", "--database", address]);
    add("sqlite://config.toml").error(2, &["config.toml: is not an SQLite database"]);
    add("sqlite://nowhere/a.db").error(2, &["nowhere/a.db: no such file or folder"]);
    add("a.db").error(2, &["sqlite://PATH or postgres://"]);
    let lost = add(&format!("postgres://bo:hunter2@{}/class", site.address));
    lost.error(3, &["cannot open the database postgres://127.0.0.1:", "refused"]);
    assert!(!lost.stderr.contains("hunter2"));
    add("sqlite://new.db?mode=rwc").prints(0, &["judge_"]);
    assert_eq!(site.desk.path("new.db").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_receipt_waits_for_postgres_disk_even_where_that_is_not_the_default() {
    let site = Site::postgres();
    let student = site.student("bo");
    let name = site.database.rsplit('/').next().unwrap();
    site.sql(&format!(
        "ALTER DATABASE {name} SET synchronous_commit = off;
         ALTER TABLE submissions ADD waits TEXT DEFAULT current_setting('synchronous_commit');
         ALTER TABLE results ADD waits TEXT DEFAULT current_setting('synchronous_commit')"
    ));
    let _server = site.serve("");
    student.judged(RIGHT, "AC");
    assert_eq!(site.sql("SELECT waits FROM submissions UNION SELECT waits FROM results"), "on");
}
