//! A live contest. The tests move its clock in the database, so that none of them waits for it.

mod access;
mod audit;
mod clarifications;
mod clics;
mod clock;
mod crashes;
mod file;
mod freeze;
mod rulings;
mod scoring;
mod storage;
mod teams;

use std::time::SystemTime;

use regex_lite::Regex;

use super::browser::Browser;
use super::*;

/// It starts in the far future, lasts for 300 minutes, and is frozen from minute 240 on.
const CONTEST: &str = "
    == contest.toml
    title = 'Spring <b>Open</b>'
    start = 2999-03-06T10:00:00+01:00
    length = '5h'
    freeze = '1h'
    public = true
    teams = 'teams.csv'
    problems = [{ problem = 'twice', colour = 'red' }, { problem = 'echo' }]
    == teams.csv
    ID,Team,University,Category,Room
    1,Ants,North,Students,B12
    2,Bees <img src=x>,South,Students,B14
    3,Cats,=East,Open,B16
    == echo/problem.toml
    title = 'Say it again'
    limits = { time = '20s' }
    groups = [{ name = 'small', points = 30 }, { name = 'large', points = 70 }]
    == echo/statement.md: Print the number.
    == echo/testdata/small/1.in: 1
    == echo/testdata/small/1.ans: 1
    == echo/testdata/large/1.in: 1000
    == echo/testdata/large/1.ans: 1000";
const ECHO: &str = "cat";
const WRONG: &str = "echo 0";

/// A server that runs the contest, with its jury signed in.
struct Hall<'a> {
    site: &'a Site,
    server: Process,
    jury: Browser,
    /// The jury's account, for the API.
    judge: User,
    /// Someone who is not signed in.
    public: User,
}

impl<'a> Hall<'a> {
    /// Lays the files of [`CONTEST`], which a test may then edit.
    fn lay(site: &Site) -> &Desk {
        site.desk.lay(".", CONTEST)
    }

    /// Serves [`CONTEST`] as it is, before its start.
    fn new(site: &'a Site) -> Self {
        Self::lay(site);
        Self::serve(site, "")
    }

    /// Serves the contest whose files have been laid.
    fn serve(site: &'a Site, options: &str) -> Self {
        let judge = site.teacher();
        let server = site.serve_only(&format!("contest.toml {options}"));
        Self { site, server, jury: Browser::sign_in(site, &judge), judge, public: site.holder_of("") }
    }

    /// Kills the server, and starts another.
    fn restart(&mut self, options: &str) {
        self.server.kill();
        self.server = self.site.serve_only(&format!("contest.toml {options}"));
    }

    /// Gives the accounts of Ants, Bees and Cats.
    fn teams(&self) -> [User; 3] {
        ["team1", "team2", "team3"].map(|login| self.site.student(login))
    }

    fn browser(&self, team: &User) -> Browser {
        Browser::sign_in(self.site, team)
    }

    /// Moves the contest and its submissions into the past, so that this minute of it begins now.
    fn go_to(&self, minute: i64) {
        let starts = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - minute * 60_000;
        self.site.sql(&format!(
            "BEGIN;
             UPDATE submissions SET created = created + (SELECT {starts} - starts FROM contests) WHERE created >= (
                 SELECT starts FROM contests);
             UPDATE contests SET starts = {starts}, freezes = freezes - starts + {starts}, ends = ends - starts + {starts},
                 changes = changes + 1;
             COMMIT"
        ));
        self.refresh();
    }

    /// Makes the server read the database now, as it does for each of the jury's pages.
    fn refresh(&self) {
        self.jury.get("/jury/record").with(200, &[]);
    }

    /// Gives the rows of the public's scoreboard as its sheet has them, without the teams' names.
    fn standings(&self) -> Vec<String> {
        self.standings_of("")
    }

    fn jury_standings(&self) -> Vec<String> {
        self.standings_of("view=jury")
    }

    fn standings_of(&self, query: &str) -> Vec<String> {
        self.refresh();
        let sheet = self.jury.get(&format!("/scoreboard.csv?{query}"));
        let rows = sheet.with(200, &[]).text.lines().skip(1).map(|row| Vec::from_iter(row.split(',')));
        rows.map(|cells| [&cells[..2], &cells[5..]].concat().join(",")).collect()
    }

    /// Sends a form of the jury's, which must be taken.
    #[track_caller]
    fn act(&self, path: &str, fields: &str) {
        self.jury.post(path, fields).with(303, &[]);
    }

    /// Gives the id of the account with this name.
    fn account(&self, login: &str) -> String {
        self.site.sql(&format!("SELECT id FROM accounts WHERE name = '{login}'"))
    }
}

/// Submits a shell script to the problem with this label or id.
#[track_caller]
fn send(team: &User, problem: &str, text: &str) -> i64 {
    team.post("submissions", &json!({ "problem": problem, "files": [{ "name": "a.sh", "content": text }] }))
        .id()
}

/// Submits a shell script, and waits for this verdict on it.
#[track_caller]
fn earn(team: &User, problem: &str, text: &str, verdict: &str) -> i64 {
    let id = send(team, problem, text);
    team.result(id, verdict);
    id
}

/// Gives the first group of each match of `pattern`.
fn found(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|parts| parts[1].to_owned()).collect()
}

/// Gives the subject of the page's first form that has one.
fn subject(page: &str) -> String {
    found(r#"name="subject" value="([^"]*)""#, page).remove(0)
}

/// Waits until the open rejudge has judged all its submissions, and gives its page.
fn preview(hall: &Hall) -> String {
    eventually("the rejudge", || {
        Some(hall.jury.get("/jury/rejudge").text).filter(|page| !page.contains("still to be"))
    })
}
