//! Processes that are killed, a database that is lost, and a disk that is full.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rustix::process::{Resource, Rlimit, prlimit};

use super::client::script;
use super::*;

const SERVER: &str = "-j 1 --verbose --api judge0";

/// Kills the server and the workers at seeded moments while submissions and runs come in, and lets `restart` strike
/// once.
fn chaos(site: &Site, mut restart: impl FnMut()) {
    let teacher = site.teacher();
    let is_over = AtomicBool::new(false);
    let mut dead = Vec::new();
    let mut processes = [site.serve(SERVER), site.work(), site.work()];
    let mut runs = Vec::new();
    let acknowledged = std::thread::scope(|scope| {
        let sender = scope.spawn(|| {
            let mut acknowledged = BTreeMap::new();
            for number in (0..).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                let (text, verdict) = if number % 2 == 0 { (RIGHT, "AC") } else { (TELLTALE, "PA") };
                let body = script(&format!("sleep 0.1; {text}")).to_string();
                let key = number.to_string();
                let send =
                    || teacher.try_send("POST", "submissions", &[("idempotency-key", &key)], body.as_bytes());
                let answer = eventually("a receipt", || send().filter(|answer| answer.status != 503));
                assert!(acknowledged.insert(answer.json()["id"].as_i64().unwrap(), verdict).is_none());
                runs.extend(super::runs::judge0::try_batch(&teacher, 10));
                std::thread::sleep(Duration::from_millis(120));
            }
            acknowledged
        });
        let mut state = 6u64;
        for round in 0..9 {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            std::thread::sleep(Duration::from_millis(100 + (state >> 33) % 500));
            let victim = &mut processes[round % 3];
            victim.kill();
            let next = if round % 3 == 0 { site.serve(SERVER) } else { site.work() };
            next.wait_for("worker started");
            dead.push(std::mem::replace(victim, next));
            if round == 4 {
                restart();
            }
        }
        is_over.store(true, Ordering::Relaxed);
        sender.join().unwrap()
    });

    assert_ne!(site.sql("SELECT count(*) FROM queue WHERE attempts > 0"), "0", "nothing was interrupted");
    acknowledged.iter().for_each(|(&id, verdict)| drop(teacher.result(id, verdict)));
    let counts =
        ["submissions", "results", "queue"].map(|table| site.sql(&format!("SELECT count(*) FROM {table}")));
    assert_eq!(counts, [acknowledged.len(), acknowledged.len(), 0].map(|count| count.to_string()));
    assert!(!runs.is_empty());
    runs.iter().for_each(|tokens| super::runs::judge0::assert_accepted(&teacher, tokens));
    for (message, key) in [("judged", "submission"), ("ran", "run")] {
        let logs = processes.iter().chain(&dead).flat_map(|process| process.logged(message));
        let mut stored: Vec<i64> = logs.map(|entry| entry[key].as_i64().unwrap()).collect();
        stored.sort_unstable();
        assert!(
            !stored.is_empty() && stored.windows(2).all(|pair| pair[0] != pair[1]),
            "a {key} got two results: {stored:?}"
        );
    }
}

#[test]
fn on_sqlite_each_acknowledged_submission_and_run_gets_one_result_whatever_is_killed() {
    chaos(&Site::sqlite(), || {});
}

#[test]
fn on_postgres_each_acknowledged_submission_and_run_gets_one_result_whatever_is_killed() {
    let mut cluster = Cluster::start();
    chaos(&Site::in_cluster(&mut cluster), || drop(cluster.run("pg_ctl stop -m immediate && start")));
}

#[test]
fn a_database_that_is_lost_or_frozen_is_a_503_until_it_is_back() {
    let mut cluster = Cluster::start();
    let site = Site::in_cluster(&mut cluster);
    let server = site.serve("");
    let teacher = site.teacher();
    let running = teacher.submit(&format!("sleep 0.5; {RIGHT}"));
    teacher.wait_until(running, "running");
    // A process may end between being listed and getting its signal.
    let top = "$(head -n 1 data/postmaster.pid)";
    let rest = "$(cat /proc/$top/task/$top/children)";
    let freeze = format!("top={top}; kill -STOP $top; kill -STOP {rest}; true");
    let thaw = format!("kill -CONT {rest}; kill -CONT $top");
    for (away, back) in [("pg_ctl stop -m fast", "start"), (&freeze, &thaw)] {
        cluster.run(away);
        let answers = std::thread::scope(|scope| {
            let health = scope.spawn(|| teacher.get("health"));
            [teacher.post("submissions", &script(RIGHT)), health.join().unwrap()]
        });
        // A short outage can fall between two of the worker's calls.
        server.wait_for("the database failed; trying again");
        cluster.run(back);
        for answer in answers {
            answer.error(503, &["database cannot be reached"]);
            assert_eq!(answer.header("retry-after"), "2");
        }
        eventually("the database", || (teacher.get("health").status == 200).then_some(()));
        teacher.judged(RIGHT, "AC");
    }
    teacher.result(running, "AC");
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), "3");
    server.wait_for("the database is back");
}

#[test]
fn connections_that_the_database_has_closed_while_they_were_idle_fail_no_request() {
    let mut cluster = Cluster::start();
    let site = Site::in_cluster(&mut cluster);
    let _server = site.serve("--no-worker");
    let teacher = site.teacher();
    teacher.submit(RIGHT);
    cluster.run("pg_ctl stop -m fast && start");
    teacher.submit(RIGHT);
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), "2");
}

#[test]
fn a_full_disk_is_a_503_and_loses_nothing() {
    let site = Site::sqlite();
    let server = site.serve("--no-worker");
    let teacher = site.teacher();
    let limit = |bytes: Option<u64>| {
        prlimit(Some(server.pid()), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap()
    };
    limit(Some(site.desk.path("class.db-wal").metadata().unwrap().len() + 300_000));
    let mut acknowledged = Vec::new();
    let refusal = eventually("the disk to fill", || {
        let answer = teacher.post("submissions", &script(RIGHT));
        acknowledged.extend((answer.status == 201).then(|| answer.id()));
        (answer.status != 201).then_some(answer)
    });
    refusal.error(503, &["disk is full"]);
    assert_eq!(teacher.submission(acknowledged[0])["state"], "queued");
    limit(None);
    acknowledged.push(teacher.submit(RIGHT));

    drop(server);
    let _server = site.serve("");
    acknowledged.iter().for_each(|&id| drop(teacher.result(id, "AC")));
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), acknowledged.len().to_string());
}
