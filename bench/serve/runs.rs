//! Runs through Judge0's API, beside bare starts of the same program. The client shares the cores with the server.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::DATABASES;
use super::cluster::Cluster;
use super::site::Site;
use crate::support::{self, Fallible, command, in_turns, median, milliseconds, percentile, write};

const SOURCE: &str =
    "#include <stdio.h>\nint main(void) { int n = 0; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";
const ROUNDS: usize = 9;
const WAITED_RUNS: usize = 100;
const BATCH: usize = 20;
const BATCHES: usize = 100;
/// The client has this many batches under way.
const AHEAD: usize = 10;
const POLL: Duration = Duration::from_millis(10);
/// After this time the server has no process left that is ready for the program.
const PAUSE: Duration = Duration::from_millis(3500);

#[derive(clap::Args)]
pub(crate) struct Options {
    gcc: String,
    /// Measure on PostgreSQL too
    #[arg(long)]
    initdb: Option<PathBuf>,
    /// Measure this binary in place of the one that Cargo has built
    #[arg(long)]
    judge: Option<String>,
}

/// It keeps one connection open, and does little else, so that the cores are the server's.
struct Client {
    connection: BufReader<TcpStream>,
    token: String,
}

pub(crate) fn measure(Options { gcc, initdb, judge }: Options) -> Fallible<()> {
    judge.into_iter().for_each(support::use_judge);
    write("twice.c", SOURCE)?;
    milliseconds(&mut command(&gcc, &["twice.c", "-o", "twice"]), 0)?;
    let program = std::path::absolute("twice")?;
    measure_on(DATABASES[0], &Site::new(None, 1)?, &program)?;
    if let Some(initdb) = initdb {
        let mut cluster = Cluster::start_from(initdb.canonicalize()?.parent().ok_or("no folder")?);
        measure_on(DATABASES[1], &Site::new(Some(&mut cluster), 1)?, &program)?;
    }
    Ok(())
}

fn measure_on(database: &str, site: &Site, program: &Path) -> Fallible<()> {
    let server = site.serve(&["sokoban", "--api", "judge0"])?;
    let connection = TcpStream::connect(server.url.trim_start_matches("http://"))?;
    connection.set_nodelay(true)?;
    let mut client = Client { connection: BufReader::new(connection), token: site.students[0].clone() };
    client.waited(0)?;

    let mut waits = Vec::new();
    let [bare, waited, after_pause, bare_rate, batch_rate] = in_turns(ROUNDS, |contender| match contender {
        0 => Ok(median((0..WAITED_RUNS).map(|_| start(program)).collect::<Fallible<_>>()?)),
        1 => {
            let times: Vec<f64> =
                (0..WAITED_RUNS).map(|number| client.waited(number)).collect::<Fallible<_>>()?;
            waits.extend_from_slice(&times);
            Ok(median(times))
        }
        2 => {
            std::thread::sleep(PAUSE);
            // A machine that has been idle is slower for a moment, so the bare start comes after a pause too.
            let waited = client.waited(0)?;
            std::thread::sleep(PAUSE);
            Ok(waited - start(program)?)
        }
        3 => starts_a_second(program),
        _ => client.runs_a_second(),
    })?
    .map(median);
    println!("{database}: a bare start takes {bare:.2} ms");
    let slow = percentile(waits, 99) - bare;
    println!("  a waited run adds {:.2} ms, and {slow:.2} ms at the 99th percentile", waited - bare);
    println!("  after a pause it adds {after_pause:.2} ms");
    let ratio = batch_rate / bare_rate;
    println!(
        "  batches: {batch_rate:.0} runs a second, {ratio:.2} of the {bare_rate:.0} bare starts on all cores"
    );
    Ok(())
}

fn start(program: &Path) -> Fallible<f64> {
    milliseconds(Command::new(program).env_clear().stdin(std::process::Stdio::null()), 0)
}

fn starts_a_second(program: &Path) -> Fallible<f64> {
    let cores = std::thread::available_parallelism()?.get();
    let each = BATCH * BATCHES / cores;
    let started = Instant::now();
    let has_succeeded = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..cores).map(|_| scope.spawn(|| (0..each).all(|_| start(program).is_ok()))));
        threads.into_iter().all(|thread| thread.join().unwrap_or(false))
    });
    let rate = (each * cores) as f64 / started.elapsed().as_secs_f64();
    Ok(has_succeeded.then_some(rate).ok_or("a bare start has failed")?)
}

fn submission(number: usize) -> Value {
    json!({ "language_id": 50, "source_code": SOURCE, "stdin": number.to_string(), "expected_output": (2 * number).to_string() })
}

/// Tells whether the submission is done. Any result but Accepted is an error.
fn is_done(submission: &Value) -> Fallible<bool> {
    match submission["status"]["id"].as_u64() {
        Some(id @ 1..=3) => Ok(id == 3),
        _ => Err(format!("a run has failed: {submission}").into()),
    }
}

impl Client {
    fn waited(&mut self, number: usize) -> Fallible<f64> {
        let started = Instant::now();
        let reply = self.send("POST", "submissions?wait=true", &submission(number).to_string())?;
        let time = started.elapsed().as_secs_f64() * 1e3;
        Ok(is_done(&reply)?.then_some(time).ok_or("the server has not waited")?)
    }

    /// The time runs from the first request until every result has been read.
    fn runs_a_second(&mut self) -> Fallible<f64> {
        let body = json!({ "submissions": Value::from_iter((0..BATCH).map(submission)) }).to_string();
        let mut unread = VecDeque::new();
        let mut sent = 0;
        let started = Instant::now();
        while sent < BATCHES || !unread.is_empty() {
            if sent < BATCHES && unread.len() < AHEAD {
                let receipts = self.send("POST", "submissions/batch", &body)?;
                let tokens = (0..BATCH).filter_map(|place| receipts[place]["token"].as_str());
                unread.push_back(format!("submissions/batch?tokens={}", Vec::from_iter(tokens).join(",")));
                sent += 1;
                continue;
            }
            let reply = self.send("GET", &unread[0], "")?;
            let done: Vec<bool> =
                (0..BATCH).map(|place| is_done(&reply["submissions"][place])).collect::<Fallible<_>>()?;
            if done.contains(&false) {
                std::thread::sleep(POLL);
            } else {
                unread.pop_front();
            }
        }
        Ok((BATCH * BATCHES) as f64 / started.elapsed().as_secs_f64())
    }

    fn send(&mut self, method: &str, path: &str, body: &str) -> Fallible<Value> {
        let headers =
            format!("host: judge\r\nx-auth-token: {}\r\ncontent-length: {}", self.token, body.len());
        let request = format!("{method} /judge0/{path} HTTP/1.1\r\n{headers}\r\n\r\n{body}");
        self.connection.get_mut().write_all(request.as_bytes())?;
        let mut length = 0;
        for line in self.connection.by_ref().lines() {
            match line?.split_once(": ") {
                Some(("content-length", bytes)) => length = bytes.parse()?,
                None if length > 0 => break,
                _ => {}
            }
        }
        Ok(serde_json::from_reader(self.connection.by_ref().take(length))?)
    }
}
