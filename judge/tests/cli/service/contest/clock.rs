//! Before the start, delays and extensions, and practice after the end.

use super::client::script;
use super::*;

on_both_databases! {
    fn nothing_of_a_problem_is_reached_before_the_start(site) {
        let hall = Hall::new(site);
        let ants = site.student("team1");
        let team = hall.browser(&ants);
        hall.act("/clarifications", "action=announce&problem=B&text=Welcome");
        let secrets = ["twice", "Twice", "echo", "Say it", "#e6194b"];
        for path in ["/problems", "/submissions", "/clarifications", "/scoreboard", "/scoreboard.csv", "/scoreboard.html"] {
            assert_lacks(&team.get(path).with(200, &[]).text, &secrets);
        }
        assert_eq!(ants.get("problems").ok()["problems"], json!([]));
        // A problem that exists and one that does not get the same answer.
        for name in ["twice", "A", "nothing"] {
            for path in [format!("/problems/{name}"), format!("/problems/{name}/statement.pdf"), format!("/problems/{name}/files/attachments/a"), format!("problems/{name}")] {
                assert_lacks(&team.get(&path).with(403, &["has not started"]).text, &secrets);
            }
            let refusal = ants.post("submissions", &json!({ "problem": name, "files": script(RIGHT)["files"] }));
            assert_eq!(refusal.with(403, &[]).json()["code"], "not_started");
            ants.post(&format!("problems/{name}/check"), &json!({ "input": "4", "output": "8" })).error(403, &[]);
            team.get(&format!("/problems/{name}/similar")).with(403, &[]);
        }
        team.get("/check?problem=twice").with(403, &[]);

        // The jury can try the problems, and is on no scoreboard.
        earn(&hall.judge, "A", RIGHT, "AC");
        hall.act("/jury", "action=start");
        team.get("/problems").with(200, &["Twice", "Say it again"]);
        team.get("/problems/A").with(200, &["Print <strong>twice</strong>", "Ends in"]);
        team.get("/check?problem=twice").with(403, &[]);
        assert_eq!(hall.standings(), ["1,1,0,0,0,,0,,0", "1,2,0,0,0,,0,,0", "1,3,0,0,0,,0,,0"]);
    }

    fn the_jurys_changes_to_the_clock_outlast_a_restart(site) {
        let mut hall = Hall::new(site);
        let minutes = || site.sql("SELECT ((starts - planned_start) / 60000) || '|' || ((freezes - starts) / 60000)
                                   || '|' || ((ends - starts) / 60000) FROM contests");
        // A second click sends the same key.
        hall.act("/jury", "action=delay&minutes=15&key=k&reason=No+power");
        hall.act("/jury", "action=delay&minutes=15&key=k&reason=No+power");
        hall.act("/jury", "action=extend&minutes=10");
        hall.jury.post("/jury", "action=extend&minutes=-5").with(422, &["must be a number from 1"]);
        hall.restart("");
        assert_eq!(minutes(), "15|250|310");
        hall.jury.get("/jury/record").with(200, &["ada", "delayed the start by 0:15:00", "No power"]);

        // A time that has changed in the file replaces the jury's, and the others stay.
        site.desk.edit("contest.toml", "'5h'", "'4h'");
        hall.restart("");
        assert_eq!(minutes(), "15|180|240");

        hall.go_to(200);
        hall.jury.post("/jury", "action=delay&minutes=5").with(422, &["has started already"]);
        hall.act("/jury", "action=extend&minutes=60");
        assert!(minutes().ends_with("|180|300"), "the freeze has moved, which shows frozen results");

        // The server may have been down at the end.
        hall.go_to(310);
        hall.jury.post("/jury", "action=extend&minutes=5").with(422, &["in the past too"]);
        hall.act("/jury", "action=extend&minutes=30");
        hall.public.get("/scoreboard").with(200, &["ends in"]);
        hall.go_to(330);
        hall.act("/jury/reveal", "action=thaw&subject=0");
        hall.jury.post("/jury", "action=extend&minutes=5").with(422, &["the reveal has begun"]);
    }

    fn a_submission_counts_when_it_is_received_and_is_practice_after_the_end(site) {
        Hall::lay(site);
        let mut hall = Hall::serve(site, "--no-worker");
        let [ants, bees, _] = hall.teams();
        hall.go_to(7);
        let in_time = send(&ants, "A", RIGHT);
        hall.go_to(300);
        let late = send(&bees, "A", RIGHT);
        assert_eq!(hall.jury_standings()[0], "1,1,0,0,1,,0,,0");
        hall.restart("");
        ants.result(in_time, "AC");
        bees.result(late, "AC");
        assert_eq!(hall.jury_standings(), ["1,1,1,7,0,7,1,,0", "2,2,0,0,0,,0,,0", "2,3,0,0,0,,0,,0"]);
        let team = hall.browser(&bees);
        team.get(&format!("/submissions/{late}")).with(200, &["practice, which does not count"]);
        team.get("/submissions").with(200, &[">practice<", "A</span> twice"]);
        team.get("/problems/A").with(200, &["judged as practice", "Check an output"]);
    }
}

#[test]
fn an_edit_of_the_file_cannot_change_the_past() {
    let site = Site::sqlite();
    let mut hall = Hall::new(&site);
    hall.go_to(250);
    earn(&site.student("team1"), "A", RIGHT, "AC");
    let standings = hall.standings();
    hall.server.kill();
    for (earlier, later) in
        [("10:00:00", "11:00:00"), ("'5h'", "'4h'"), ("'1h'", "'30m'"), ("freeze = '1h'", "")]
    {
        Hall::lay(&site).edit("contest.toml", earlier, later);
        site.judge("serve contest.toml --listen 127.0.0.1:0")
            .error(2, &["contest.toml: its times", "put them back"]);
    }
    site.judge("serve twice --listen 127.0.0.1:0")
        .error(2, &["class.db: it has the contest `contest`, which is not over"]);

    Hall::lay(&site).edit("contest.toml", "'5h'", "'6h'");
    hall.restart("");
    assert_eq!(hall.standings(), standings);
    site.desk.edit("contest.toml", "{ problem = 'twice', colour = 'red' }, ", "");
    hall.restart("");
    hall.jury.get("/jury").with(200, &["Teams have submitted to <strong>twice", "6:00:00"]);

    // After the end it can grow longer only while no practice would begin to count.
    hall.go_to(370);
    site.desk.edit("contest.toml", "'6h'", "'7h'");
    hall.restart("");
    hall.go_to(430);
    earn(&site.student("team2"), "echo", ECHO, "AC");
    site.desk.edit("contest.toml", "'7h'", "'8h'");
    site.judge("serve contest.toml --listen 127.0.0.1:0").error(2, &["put them back"]);
}

#[test]
fn a_second_contest_in_a_database_starts_afresh() {
    let site = Site::sqlite();
    let mut hall = Hall::new(&site);
    let ants = site.student("team1");
    let team = hall.browser(&ants);
    let paste = |source: &str| {
        let answer = team.post("/problems/B", &format!("language=shell&source={source}"));
        answer.with(303, &[]).header("location").rsplit('/').next().unwrap().parse::<i64>().unwrap()
    };
    hall.go_to(5);
    let first = paste("echo+1");
    ants.result(first, "WA");
    assert_eq!(paste("echo+1"), first);

    // The same source counts again, and the first contest's rule for feedback no longer holds.
    site.desk.edit("contest.toml", "public = true", "id = 'final'\nscoring = 'ioi'");
    hall.restart("");
    hall.act("/jury", "action=start");
    ants.result(paste("echo+1"), "PA");
    assert_eq!(hall.standings()[0], "1,1,30,0,0,0,30,1");
}
