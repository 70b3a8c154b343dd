//! The time that each page takes in a course with 1,000 students, 12 assignments and 100,000 submissions.

use std::io::{Cursor, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::cluster::Cluster;
use super::site::{Server, Site};
use super::{DATABASES, multipart};
use crate::support::{CHECKOUT, Fallible, percentile};

const STUDENTS: usize = 1000;
const ASSIGNMENTS: usize = 12;
const SUBMISSIONS: usize = 100_000;
const REQUESTS: usize = 200;
/// The server has this file in memory, so it shows what a request costs on this machine before any work is done.
const PEER: &str = "/assets/page.css";

const GRADEBOOK: &str = "/courses/1/gradebook";

/// In these addresses, `{a}` stands for an assignment, `{u}` for a student and `{s}` for a submission of theirs.
const STUDENTS_PAGES: [&str; 8] = [
    "/",
    "/courses/1",
    "/assignments/{a}",
    "/assignments/{a}/problems/lab{a}",
    "/assignments/{a}/students/{u}",
    "/submissions",
    "/submissions/{s}",
    "/check",
];
const TEACHERS_PAGES: [&str; 26] = [
    "/courses/1",
    GRADEBOOK,
    "/courses/1/gradebook.csv",
    "/courses/1/people",
    "/courses/1/platform",
    "/courses/1/problems",
    "/courses/1/problem?key=courses/1/lab{a}",
    "/assignments/{a}",
    "/assignments/{a}/marks",
    "/assignments/{a}/marks.csv",
    "/assignments/{a}/next-unmarked?after={u}",
    "/assignments/{a}/platform",
    "/assignments/{a}/settings",
    "/assignments/{a}/students/{u}",
    "/assignments/{a}/teams",
    "/submissions",
    "/submissions?assignment={a}",
    "/submissions?name=nobody",
    "/submissions?problem=cube",
    "/submissions?state=running",
    "/submissions?verdict=JE",
    "/submissions/{s}",
    "/problems",
    "/standings",
    "/teacher",
    "/accounts",
];

/// Someone who is signed in.
struct Browser<'s> {
    server: &'s Server,
    agent: ureq::Agent,
    cookie: String,
}

pub(crate) fn measure(initdb: &Path) -> Fallible<()> {
    let mut cluster = Cluster::start_from(initdb.canonicalize()?.parent().ok_or("no folder")?);
    for (kind, name) in DATABASES.iter().enumerate() {
        let site = Site::new((kind == 1).then_some(&mut cluster), STUDENTS)?;
        set_up(&site)?;
        if kind == 1 {
            // PostgreSQL does this by itself while a real course grows.
            site.sql("VACUUM ANALYZE");
        }
        let server = site.serve(&[])?;
        println!(
            "\n{name}: the median and the 99th percentile of {REQUESTS} requests, and that beside {PEER}"
        );
        let teacher = Browser::sign_in(&server, &site.teacher)?;
        let after_one_change = time_after_changes(&site, "id = 1", &teacher)?;
        let after_all_changes = time_after_changes(&site, "true", &teacher)?;
        let peer = percentile(time(PEER, |_| &teacher)?, 99);
        println!("the peer's 99th percentile: {peer:.2} ms");
        let report = |role: &str, page: &str, times: Vec<f64>| {
            let [middle, high] = [50, 99].map(|percent| percentile(times.clone(), percent));
            println!("{middle:6.1} ms {high:6.1} ms {:5.0} ×  {role} {page}", high / peer);
        };
        report("teacher, after a change to one assignment,", GRADEBOOK, after_one_change);
        report("teacher, after changes to all,", GRADEBOOK, after_all_changes);
        for page in TEACHERS_PAGES {
            report("teacher", page, time(page, |_| &teacher)?);
        }
        let students = site.students[..REQUESTS].iter().map(|token| Browser::sign_in(&server, token));
        let students = students.collect::<Fallible<Vec<_>>>()?;
        for page in STUDENTS_PAGES {
            report("student", page, time(page, |student| &students[student])?);
        }
        println!("peak memory: {:.1} MiB", server.peak_mib()?);
    }
    Ok(())
}

/// Asks for a page once for each of the first students.
fn time<'b>(page: &str, browser: impl Fn(usize) -> &'b Browser<'b>) -> Fallible<Vec<f64>> {
    let request = |student: usize| {
        let assignment = student % ASSIGNMENTS + 1;
        let submission = copy_id(student + (assignment - 1) * STUDENTS);
        let path = page.replace("{a}", &assignment.to_string()).replace("{u}", &(student + 2).to_string());
        browser(student).time(&path.replace("{s}", &submission.to_string()))
    };
    (0..REQUESTS).map(request).collect()
}

/// Asks for the gradebook each time after the marks of the assignments that meet the `condition` have become outdated.
fn time_after_changes(site: &Site, condition: &str, teacher: &Browser) -> Fallible<Vec<f64>> {
    let request = |_| {
        site.sql(&format!("UPDATE assignments SET changes = changes + 1 WHERE {condition}"));
        teacher.time(GRADEBOOK)
    };
    (0..REQUESTS).map(request).collect()
}

/// Makes the course on its pages, with one uploaded problem and one judged submission in each assignment.
fn set_up(site: &Site) -> Fallible<()> {
    let server = site.serve(&[])?;
    let teacher = Browser::sign_in(&server, &site.teacher)?;
    teacher.post("/courses", &[("title", "Algorithms"), ("zone", "UTC")], None)?;
    let roster = std::fs::read_to_string("roster")?;
    teacher.post(
        "/courses/1/people",
        &[("action", "add"), ("role", "student"), ("roster", &roster)],
        None,
    )?;
    let zip = zip_of_cube()?;
    let source = std::fs::read_to_string(format!("{CHECKOUT}/problems/cube/submissions/AC/solve.c"))?;
    for number in 1..=ASSIGNMENTS {
        let name = format!("lab{number}");
        teacher.post("/courses/1/problems", &[("id", &name)], Some(&zip))?;
        let settings = [
            ("title", &*name),
            ("problem-0", &format!("courses/1/{name}")),
            ("weight-0", "10"),
            ("due-date", "2026-03-02"),
            ("due-time", "23:59"),
            ("late", "on"),
            ("penalty", "10"),
            ("period", "day"),
        ];
        teacher.post("/courses/1/new-assignment", &settings, None)?;
        teacher.post(
            &format!("/assignments/{number}"),
            &[("action", "release"), ("released", "marks")],
            None,
        )?;
        let submission = [("language", "c"), ("source", &*source)];
        teacher.post(&format!("/assignments/{number}/problems/{name}"), &submission, None)?;
    }
    while site
        .sql("SELECT (SELECT count(*) FROM queue) + count(*) FROM course_problems WHERE verification IS NULL")
        != "0"
    {
        std::thread::sleep(Duration::from_millis(200));
    }
    drop(server);
    copy_submissions(site);
    link_platform(site);
    Ok(())
}

/// The platform offers no service, so nothing is sent. The server still compares all marks with it in the background.
fn link_platform(site: &Site) {
    site.sql(
        "INSERT INTO lti_platforms (owner, name) VALUES (1, 'Campus');
         INSERT INTO lti_links (course, platform, deployment, context, title) VALUES (1, 1, '1', '1', 'Algorithms');
         INSERT INTO lti_users (platform, subject, account, is_matched) SELECT 1, name, id, 0 FROM accounts",
    );
}

fn zip_of_cube() -> Fallible<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (folder, inside) in [("problems", ""), ("testdata", "testdata")] {
        let top = Path::new(CHECKOUT).join(folder).join("cube");
        // Verifying the example submissions would take minutes.
        let entries =
            walkdir::WalkDir::new(&top).into_iter().filter_entry(|entry| entry.file_name() != "submissions");
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            let name = Path::new(inside).join(entry.path().strip_prefix(&top)?);
            zip.start_file_from_path(name, zip::write::SimpleFileOptions::default())?;
            zip.write_all(&std::fs::read(entry.path())?)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}

/// Gives the id of the copy with this number.
fn copy_id(number: usize) -> usize {
    ASSIGNMENTS + 1 + number
}

/// Each student gets about eight submissions to each assignment, with many scores and times, and two comments.
fn copy_submissions(site: &Site) {
    let first = copy_id(0);
    let copies = format!(
        "(WITH RECURSIVE n(k) AS (SELECT 0 UNION ALL SELECT k + 1 FROM n WHERE k + 1 < {SUBMISSIONS})
          SELECT k, k / {STUDENTS} % {ASSIGNMENTS} + 1 AS original FROM n) AS copies"
    );
    let kept = "problem, language, digest, verdict, visible_verdict, max_score, full_score, merit, terms, assignment";
    site.sql(&format!(
        "INSERT INTO submissions (id, account, created, score, {kept})
             SELECT {first} + k, k % {STUDENTS} + 2, 1772300000000 + CAST(k AS BIGINT) * 3000, k * 37 % 101, {kept}
             FROM submissions JOIN {copies} ON id = original ORDER BY k;
         INSERT INTO sources SELECT {first} + k, hand_in FROM sources JOIN {copies} ON submission = original;
         INSERT INTO results SELECT {first} + k, revision, worker, judged, for_student, for_teacher
             FROM results JOIN {copies} ON submission = original;
         INSERT INTO decisions (assignment, account, kind, points, reason, author, made)
             SELECT assignment, account, 'add', -1, 'Comment number ' || id % 20, 1, created FROM submissions
             WHERE id >= {first} AND id < {first} + 2 * {STUDENTS} * {ASSIGNMENTS}"
    ));
}

impl<'s> Browser<'s> {
    fn sign_in(server: &'s Server, token: &str) -> Fallible<Self> {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).max_redirects(0).build().into();
        let response = agent.post(format!("{}/sign-in", server.url)).send_form([("token", token)])?;
        let cookie = response.headers().get("set-cookie").ok_or("no cookie")?.to_str()?;
        Ok(Self { server, agent, cookie: cookie.split(';').next().unwrap_or_default().to_owned() })
    }

    /// Gives the milliseconds that a page takes.
    fn time(&self, path: &str) -> Fallible<f64> {
        let started = Instant::now();
        self.get(path)?;
        Ok(started.elapsed().as_secs_f64() * 1e3)
    }

    /// Any status of 400 or more is an error.
    fn get(&self, path: &str) -> Fallible<String> {
        let response =
            self.agent.get(format!("{}{path}", self.server.url)).header("cookie", &self.cookie).call();
        Ok(response.map_err(|error| format!("{path}: {error}"))?.into_body().read_to_string()?)
    }

    fn post(&self, path: &str, fields: &[(&str, &str)], zip: Option<&[u8]>) -> Fallible<()> {
        let page = self.get("/courses")?;
        let csrf = page
            .split_once("name=\"csrf\" value=\"")
            .and_then(|(_, rest)| rest.get(..64))
            .ok_or("no form")?;
        let (kind, body) =
            multipart::encode(&[&[("csrf", csrf)], fields].concat(), zip.map(|zip| ("zip", "lab.zip", zip)));
        let request = self.agent.post(format!("{}{path}", self.server.url)).header("cookie", &self.cookie);
        request.content_type(kind).send(&body[..]).map_err(|error| format!("{path}: {error}"))?;
        Ok(())
    }
}
