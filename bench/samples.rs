//! The time from saving a C++ file to the verdicts on its samples, beside `g++` followed by `oj test`.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{self, Fallible, command, in_turns, judge, median, milliseconds, write};

/// Both sides compile with these flags, which are the judge's own but for the standard that it would choose.
const FLAGS: [&str; 6] = ["-std=gnu++20", "-O2", "-pipe", "-pthread", "-DONLINE_JUDGE", "-fuse-ld=gold"];
const CONFIG: &str = "[languages.cpp]\nstandards = ['gnu++20']\n";
const HEADERS: [&str; 2] = ["bits/stdc++.h", "algorithm iostream queue vector"];
/// It prints the distances from the first node in ascending order. Each save gives it another bound for them.
const PROGRAM: &str = r"
using namespace std;
const long long FAR = BOUND;
int main() {
    int nodes, edges;
    cin >> nodes >> edges;
    vector<vector<pair<int, long long>>> next(nodes);
    for (int a, b, length; edges-- && cin >> a >> b >> length;) {
        next[a].push_back({b, length});
        next[b].push_back({a, length});
    }
    vector<long long> distance(nodes, FAR);
    priority_queue<pair<long long, int>, vector<pair<long long, int>>, greater<>> open;
    for (open.push({0, 0}); !open.empty();) {
        auto [far, node] = open.top();
        open.pop();
        if (distance[node] != FAR) continue;
        distance[node] = far;
        for (auto [other, length] : next[node]) open.push({far + length, other});
    }
    sort(distance.begin(), distance.end());
    for (long long far : distance) cout << far << '\n';
}
";
const SAMPLES: [(&str, &str); 3] =
    [("1 0\n", "0\n"), ("2 1\n0 1 5\n", "0\n5\n"), ("3 3\n0 1 9\n0 2 1\n2 1 2\n", "0\n1\n3\n")];

#[derive(clap::Args)]
pub(crate) struct Options {
    gpp: String,
    oj: String,
    /// Measure this binary in place of the one that Cargo has built
    #[arg(long)]
    judge: Option<String>,
    #[arg(long, default_value_t = 11)]
    rounds: usize,
}

/// A running `judge test --watch`, which is stopped when it is dropped.
struct Watcher {
    process: Child,
    results: BufReader<ChildStdout>,
}

pub(crate) fn measure(options: Options) -> Fallible<()> {
    options.judge.into_iter().for_each(support::use_judge);
    write("config.toml", CONFIG)?;
    for ((input, answer), number) in SAMPLES.iter().zip(1..) {
        write(&format!("test/sample-{number}.in"), input)?;
        write(&format!("test/sample-{number}.out"), answer)?;
    }
    let mut saves = 0;
    println!("{:<32}{:>8}{:>8}{:>18}{:>18}{:>18}", "ms", "g++", "oj", "judge test", "--watch", "first ever");
    for headers in HEADERS {
        let includes: String = headers.split(' ').map(|name| format!("#include <{name}>\n")).collect();
        let mut save = |name: &str| {
            saves += 1;
            write(name, &(includes.clone() + &PROGRAM.replace("BOUND", &(1_000_000 + saves).to_string())))
        };
        let compile = || milliseconds(command(&options.gpp, &FLAGS).arg("main.cpp"), 0);
        let oj = || milliseconds(command(&options.oj, &["test"]).stderr(Stdio::null()), 0);
        let test = || milliseconds(&mut judge(&["test", "main.cpp"]), 0);

        // The first run of `oj` may ask for its newest version, and that of the judge precompiles the headers.
        support::forget_earlier_runs();
        save("main.cpp")?;
        compile().and_then(|_| oj())?;
        let first = test()?;
        save("watched.cpp")?;
        let mut watcher = Watcher::start()?;
        let figures: [_; 4] = in_turns(options.rounds, |contender| match contender {
            0 => save("main.cpp").and_then(|()| compile()),
            1 => oj(),
            2 => save("main.cpp").and_then(|()| test()),
            _ => {
                let started = Instant::now();
                save("watched.cpp")?;
                watcher.wait_for_verdicts()?;
                Ok(started.elapsed().as_secs_f64() * 1e3)
            }
        })?;
        let [compiling, testing, once, watching] = figures.map(median);
        let own = [once, watching, first]
            .map(|time| format!("{time:>10.0} ({:.2}×)", time / (compiling + testing)));
        println!("{headers:<32}{compiling:>8.0}{testing:>8.0}{}", own.concat());
    }
    Ok(())
}

impl Watcher {
    fn start() -> Fallible<Self> {
        let mut process =
            judge(&["test", "watched.cpp", "--watch", "--json"]).stdout(Stdio::piped()).spawn()?;
        let results = BufReader::new(process.stdout.take().ok_or("it has no output")?);
        let mut watcher = Self { process, results };
        watcher.wait_for_verdicts()?;
        Ok(watcher)
    }

    /// Fails unless the source was really compiled, and has passed every sample.
    fn wait_for_verdicts(&mut self) -> Fallible<()> {
        let mut line = String::new();
        self.results.read_line(&mut line)?;
        let result: serde_json::Value = serde_json::from_str(&line)?;
        let has_all_samples = result["tests"].as_array().is_some_and(|tests| tests.len() == SAMPLES.len());
        let is_as_meant =
            result["verdict"] == "AC" && result["compile"]["cached"] == false && has_all_samples;
        if is_as_meant { Ok(()) } else { Err(line.into()) }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        let _ = self.process.wait();
    }
}
