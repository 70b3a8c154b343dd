//! The service under load, on both databases: a rush of submissions beside `judge grade`, checks beside
//! `judge check`, memory, the time to take over from a killed server, and the queue's cost beside `pgbench`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../judge/tests/cli/service/cluster.rs"]
mod cluster;
pub(crate) mod contest;
pub(crate) mod course;
#[path = "../../judge/tests/cli/service/multipart.rs"]
mod multipart;
pub(crate) mod runs;
mod site;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use self::cluster::Cluster;
use self::site::{Server, Site};
use crate::class::{GRADE, scores, write_class};

use crate::support::{self, CHECKOUT, Fallible, in_turns, judge, median, milliseconds, percentile};

const STUDENTS: usize = 200;
const RUSH: usize = 1000;
const RUSH_TIME: Duration = Duration::from_secs(10);
const ROUNDS: usize = 3;
const STORED: usize = 100_000;
const DATABASES: [&str; 2] = ["SQLite", "PostgreSQL"];
/// A test of each problem, with the reference's answer as the output.
const CHECKS: [(&str, &str); 3] =
    [("cube", "general/sample"), ("sliding-tree", "seeds/0004"), ("sokoban", "scored/20")];
/// This program sleeps in each test, and so has progress to report as often as a worker ever does.
const SLEEPER: &str = "#include <unistd.h>\nint main(void) { usleep(200000); }\n";

pub(crate) fn measure(wrk: &str, pgbench: &Path) -> Fallible<()> {
    let mut cluster = Cluster::start_from(pgbench.canonicalize()?.parent().ok_or("no folder")?);
    let sources = write_class(RUSH)?;

    let mut sites = [None, None];
    let mut waits = [Vec::new(), Vec::new()];
    let mut costs = Vec::new();
    let times = in_turns::<3>(ROUNDS, |contender| {
        let Some(kind) = contender.checked_sub(1) else {
            support::forget_earlier_runs();
            return Ok(milliseconds(&mut judge(GRADE), 0)? / 1e3);
        };
        let site = sites[kind].insert(Site::new((kind == 1).then_some(&mut cluster), STUDENTS)?);
        let server = site.serve(&[])?;
        let before = database_ms(&mut cluster)?;
        let time = rush(site, &server, &sources, &mut waits[kind])?;
        costs.extend((kind == 1).then_some((database_ms(&mut cluster)? - before) / RUSH as f64));
        check_agreement(site).map(|()| time)
    })?;
    println!("judge grade: {:.1?} s", times[0]);

    for (kind, site) in sites.iter().flatten().enumerate() {
        let name = DATABASES[kind];
        let [middle, high, most] = [50, 99, 100].map(|percent| percentile(waits[kind].clone(), percent));
        let rate = median(times[0].clone()) / median(times[kind + 1].clone());
        println!("\n{name}: receipts in {middle:.1} ms, 99th percentile {high:.1} ms, slowest {most:.1} ms");
        println!("all judged in {:.1?} s, at {:.0}% of judge grade's rate", times[kind + 1], 100.0 * rate);
        println!("a killed server's run is taken up again after {:.1} s", take_over(site)?);
        copy_submissions(site);
        let server = site.serve(&[])?;
        CHECKS.iter().try_for_each(|(problem, test)| checks(wrk, site, &server, problem, test))?;
        use_all(site, &server)?;
        println!("peak memory with {STORED} submissions: {:.1} MiB", server.peak_mib()?);
    }
    queue_cost(&mut cluster, median(costs))
}

/// Returns the seconds until the last result. The wait for a receipt counts from when the submission was due, so
/// that a sender which falls behind cannot make the waits look shorter.
fn rush(site: &Site, server: &Server, sources: &[String], waits: &mut Vec<f64>) -> Fallible<f64> {
    let started = Instant::now();
    std::thread::scope(|scope| {
        let mut senders = Vec::new();
        for (number, source) in sources.iter().enumerate() {
            let due = started + RUSH_TIME * number as u32 / RUSH as u32;
            let token = &site.students[number % site.students.len()];
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let send = move || server.submit(token, source).map_err(|error| error.to_string());
            senders.push(scope.spawn(move || send().map(|()| due.elapsed())));
        }
        for sender in senders {
            waits.push(sender.join().map_err(|_| "a sender panicked")??.as_secs_f64() * 1e3);
        }
        Fallible::Ok(())
    })?;
    // Asking about one submission takes less of the server's time than listing them.
    let last = format!("submissions/{RUSH}");
    while server.send(&site.teacher, &last, None)?.contains("\"queued\"") {
        std::thread::sleep(Duration::from_millis(250));
    }
    ["queued", "running"].iter().try_for_each(|state| site.wait_out(server, state))?;
    Ok(started.elapsed().as_secs_f64())
}

fn check_agreement(site: &Site) -> Fallible<()> {
    let sum: usize = scores()?.iter().map(|(_, score)| score).sum();
    let stored = site.sql("SELECT count(score) || ' ' || CAST(sum(score) AS BIGINT) FROM submissions");
    if stored == format!("{RUSH} {sum}") {
        Ok(())
    } else {
        Err("the service and judge grade disagree".into())
    }
}

/// The seconds from `kill -9` to the next attempt.
fn take_over(site: &Site) -> Fallible<f64> {
    let attempts = |count: &str| {
        while site.sql("SELECT max(attempts) FROM queue") != count {
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    let server = site.serve(&[])?;
    server.submit(&site.teacher, SLEEPER)?;
    attempts("1");
    drop(server);
    let killed = Instant::now();
    let server = site.serve(&[])?;
    attempts("2");
    let seconds = killed.elapsed().as_secs_f64();
    site.wait_out(&server, "running").map(|()| seconds)
}

/// Copies the rush's submissions, with their sources and results.
fn copy_submissions(site: &Site) {
    let copies = format!(
        "(WITH RECURSIVE n(k) AS (SELECT 2 UNION ALL SELECT k + 1 FROM n WHERE k < {})
          SELECT k * {RUSH} AS shift FROM n) AS copies",
        STORED / RUSH
    );
    let columns = "account, problem, language, created, idempotency_key, digest,
                   verdict, score, max_score, full_score, merit, terms";
    site.sql(&format!(
        "INSERT INTO submissions (id, {columns}) SELECT id + shift, {columns} FROM submissions, {copies} WHERE id <= {RUSH};
         INSERT INTO sources SELECT submission + shift, hand_in FROM sources, {copies} WHERE submission <= {RUSH};
         INSERT INTO results SELECT submission + shift, revision, worker, judged, for_student, for_teacher
             FROM results, {copies} WHERE submission <= {RUSH}"
    ));
}

/// `wrk` shares the cores. The peer is one `judge check` after another.
fn checks(wrk: &str, site: &Site, server: &Server, problem: &str, test: &str) -> Fallible<()> {
    let [input, output] =
        ["in", "ans"].map(|ending| format!("{CHECKOUT}/testdata/{problem}/{test}.{ending}"));
    let body = json!({ "input": fs::read_to_string(&input)?, "output": fs::read_to_string(&output)? });
    let header = format!("wrk.headers.Authorization = 'Bearer {}'", site.teacher);
    fs::write("check.lua", format!("wrk.method = 'POST'\nwrk.body = [==[{body}]==]\n{header}"))?;
    let url = format!("{}/api/v1/problems/{problem}/check", server.url);
    let mut load = support::command(wrk, &["-t1", "-c32", "-d5s", &url, "-s", "check.lua"]);
    let report = support::printed(&mut load)?;
    let rate = report.lines().find_map(|line| line.strip_prefix("Requests/sec:")?.trim().parse::<f64>().ok());
    let rate = rate.filter(|_| !report.contains("Non-2xx") && !report.contains("errors")).ok_or(report)?;
    let [alone] = in_turns(101, |_| milliseconds(&mut judge(&["check", problem, &input, &output]), 0))?;
    println!("{problem}: {rate:.0} checks a second, {:.0} times judge check's", rate * median(alone) / 1e3);
    Ok(())
}

/// Reads every page of the list and a thousand results, and at last queues everything again.
fn use_all(site: &Site, server: &Server) -> Fallible<()> {
    let get = |path: String| server.send(&site.teacher, &path, None).map(drop);
    for page in 1..=STORED / 500 + 4 {
        get(format!("submissions?limit=500&before={}", page * 500))?;
    }
    (2 * RUSH + 1..STORED).step_by(STORED / 1000).try_for_each(|id| get(format!("submissions/{id}")))?;
    let reads = ["standings", "grades.csv", "/metrics"].map(|path| (path, None));
    for (path, body) in reads.into_iter().chain([("problems/cube/rejudge", Some(&json!({})))]) {
        let started = Instant::now();
        server.send(&site.teacher, path, body)?;
        println!("{path}: {} ms", started.elapsed().as_millis());
    }
    std::thread::sleep(Duration::from_secs(3));
    Ok(())
}

/// The CPU time of PostgreSQL for a submission, for a job that reports progress, and for one of pgbench's transactions.
fn queue_cost(cluster: &mut Cluster, submission_ms: f64) -> Fallible<()> {
    const JOBS: usize = 40;
    const TRANSACTIONS: usize = 5000;
    // The cluster is made anew, because the copied submissions would keep its vacuum busy.
    cluster.run("pg_ctl stop && rm -r data && initdb -U judge -A trust -E UTF8 --no-locale && start");
    let site = Site::new(Some(cluster), STUDENTS)?;
    let server = site.serve(&["--no-worker"])?;
    (0..JOBS).try_for_each(|_| server.submit(&site.teacher, SLEEPER))?;
    drop(server);
    let server = site.serve(&["-j", &JOBS.to_string()])?;
    std::thread::sleep(Duration::from_secs(3));
    let started = Instant::now();
    let before = database_ms(cluster)?;
    std::thread::sleep(Duration::from_secs(5));
    let spent = (database_ms(cluster)? - before) / started.elapsed().as_secs_f64();
    // The first few jobs had idle cores to themselves and are done, so only the others are counted.
    let running: usize = site.sql("SELECT count(*) FROM queue WHERE progress LIKE '%name%'").parse()?;
    let job_ms = (running > JOBS / 2).then(|| spent / running as f64).ok_or("few jobs were running")?;
    drop(server);

    cluster.run("createdb peer && pgbench -i peer");
    let before = database_ms(cluster)?;
    cluster.run(&format!("pgbench -M prepared -t {TRANSACTIONS} peer"));
    let peer_ms = (database_ms(cluster)? - before) / TRANSACTIONS as f64;
    println!("\nPostgreSQL's CPU time: {peer_ms:.2} ms for a pgbench transaction");
    println!("a submission: {submission_ms:.2} ms, {:.1} of those", submission_ms / peer_ms);
    println!("a second of a job that reports progress: {job_ms:.2} ms, {:.1} of those", job_ms / peer_ms);
    Ok(())
}

/// The CPU time of all of PostgreSQL's processes so far, including those that have ended.
fn database_ms(cluster: &mut Cluster) -> Fallible<f64> {
    let processes =
        "top=$(head -n 1 data/postmaster.pid); for pid in $top $(cat /proc/$top/task/$top/children)";
    let sum = "awk '{ sum += $14 + $15 + $16 + $17 } END { print sum }'";
    let ticks = cluster.run(&format!("{processes}; do cat /proc/$pid/stat; done | {sum}"));
    Ok(ticks.parse::<f64>()? * 1e3 / rustix::param::clock_ticks_per_second() as f64)
}
