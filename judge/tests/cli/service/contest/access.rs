//! Who may reach which page of a contest.

use super::*;

const JURY_PAGES: [&str; 12] = [
    "/jury",
    "/jury/balloons",
    "/jury/record",
    "/jury/rejudge",
    "/jury/reveal",
    "/jury/slips?made=x",
    "/jury/submissions/1",
    "/jury/teams",
    "/scoreboard?view=jury",
    "/scoreboard/table?view=jury",
    "/scoreboard.csv?view=jury",
    "/scoreboard.html?view=jury",
];
const JURY_FORMS: [&str; 6] =
    ["/jury", "/jury/balloons", "/jury/rejudge", "/jury/reveal", "/jury/submissions/1", "/jury/teams"];
const PUBLIC_PAGES: [&str; 5] =
    ["/scoreboard", "/scoreboard/table", "/scoreboard.csv", "/scoreboard.html", "/contest/status"];

#[test]
fn only_the_jury_reaches_its_desk() {
    let site = Site::sqlite();
    let hall = Hall::new(&site);
    let [ants, bees, _] = hall.teams();
    hall.go_to(1);
    let id = earn(&ants, "A", RIGHT, "AC");
    let team = hall.browser(&bees);
    for path in JURY_PAGES {
        hall.jury.get(path).with(200, &[]);
        team.get(path).with(403, &[]);
        assert!(hall.public.get(path).with(303, &[]).header("location").starts_with("/sign-in"), "{path}");
    }
    for path in JURY_FORMS {
        team.post(path, "action=extend&minutes=5&subject=0").with(403, &[]);
        hall.jury.forge(path).with(403, &[]);
    }
    team.get(&format!("/submissions/{id}")).with(404, &[]);
    bees.get("standings").error(403, &[]);
    assert_eq!(team.get("/standings").with(303, &[]).header("location"), "/scoreboard");
    hall.jury.get("/courses").with(404, &[]);
}

#[test]
fn the_scoreboard_is_public_only_if_the_file_says_so() {
    let site = Site::sqlite();
    let mut hall = Hall::new(&site);
    for path in PUBLIC_PAGES {
        let unescaped: &[&str] = if path.ends_with(".csv") { &[",=East"] } else { &["<img", "<b>"] };
        assert_lacks(&hall.public.get(path).with(200, &[]).text, unescaped);
    }
    assert_eq!(hall.public.get("/").header("location"), "/scoreboard");
    hall.public.get("/clarifications").with(303, &[]);

    site.desk.edit("contest.toml", "public = true", "");
    hall.restart("");
    let team = hall.browser(&site.student("team1"));
    for path in PUBLIC_PAGES {
        hall.public.get(path).with(303, &[]);
        team.get(path).with(200, &[]);
    }
}

#[test]
fn a_table_that_the_reader_has_is_not_sent_again() {
    let site = Site::sqlite();
    let hall = Hall::new(&site);
    hall.go_to(1);
    let tag = hall.public.get("/scoreboard/table").header("etag").to_owned();
    let again = || hall.public.send("GET", "/scoreboard/table", &[("if-none-match", &tag)], b"");
    again().with(304, &[]);
    earn(&site.student("team1"), "A", RIGHT, "AC");
    eventually("the solve", || Some(again()).filter(|table| table.text.contains("first to solve")));
}

#[test]
fn teams_can_run_their_own_input_once_it_has_started_unless_that_is_switched_off() {
    let site = Site::sqlite();
    let mut hall = Hall::new(&site);
    let ants = site.student("team1");
    let mut run = json!({ "problem": "B", "stdin": "7", "files": [{ "name": "a.sh", "content": ECHO }] });
    ants.post("runs", &run).error(403, &["not started"]);
    hall.go_to(1);
    assert_eq!(ants.post("runs?wait=true", &run).json()["result"]["stdout"], "7");
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), "0");

    site.desk.edit("contest.toml", "public = true", "own_input = false");
    hall.restart("");
    assert_lacks(&hall.browser(&ants).get("/problems/echo").with(200, &[]).text, &["own input"]);
    run["problem"].take();
    ants.post("runs", &run).error(403, &["switched off"]);
}
