//! The levels that the Sokoban reference solves in 10 s each, beside Festival's.
//!
//! `cargo bench --bench sokoban -- [--peer=PATH/TO/FESTIVAL] LEVELS…`
//!
//! Each file of levels is a set. Both solvers get one thread, and a level counts if its answer replays.

#[expect(dead_code, reason = "this benchmark watches its programs itself")]
mod memory;
#[expect(dead_code, reason = "each level is solved once")]
mod support;

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use judge_problems::sokoban::{Board, collection, validate};
use memory::high_water_mib;
use support::{Fallible, JUDGE};

const LIMIT: Duration = Duration::from_secs(10);

/// One solver's results on one set.
#[derive(Default)]
struct Tally {
    /// For each level, the seconds and the pushes; `None` if it is not solved.
    levels: Vec<Option<(f64, u64)>>,
    seconds: f64,
    peak_mib: f64,
}

impl Tally {
    /// Runs `command` on `level.sok` in a new folder. It prints its answer, or writes it to `answer.sok`.
    fn solve(&mut self, command: &mut Command, board: &Board) -> Fallible<()> {
        let folder = tempfile::tempdir()?;
        let file = |name: &str| folder.path().join(name);
        fs::write(file("level.sok"), board.to_string())?;
        command
            .current_dir(&folder)
            .stdin(Stdio::null())
            .stdout(File::create(file("printed"))?)
            .stderr(Stdio::null());

        let started = Instant::now();
        let mut child = command.spawn().map_err(|error| format!("{:?}: {error}", command.get_program()))?;
        while child.try_wait()?.is_none() {
            self.peak_mib = self.peak_mib.max(high_water_mib(child.id())?.unwrap_or(0.0));
            if started.elapsed() > LIMIT {
                child.kill()?;
            }
            std::thread::sleep((started.elapsed() / 50).min(Duration::from_millis(20)));
        }
        let seconds = started.elapsed().as_secs_f64();
        self.seconds += seconds;

        let text = fs::read(file("answer.sok")).or_else(|_| fs::read(file("printed")))?.to_ascii_uppercase();
        let answer = text
            .split(u8::is_ascii_whitespace)
            .filter(|word| word.iter().all(|letter| b"UDLR".contains(letter)));
        let review = validate(board, answer.max_by_key(|word| word.len()).unwrap_or_default());
        let pushes = review.details.iter().find(|(name, _)| *name == "pushes" && review.accepted);
        self.levels.push(pushes.map(|&(_, pushes)| (seconds, pushes)));
        Ok(())
    }

    fn print(&self, name: &str) {
        let missed: Vec<String> = (1..)
            .zip(&self.levels)
            .filter(|(_, level)| level.is_none())
            .map(|(number, _)| format!("{number}"))
            .collect();
        let solved = self.levels.len() - missed.len();
        let all = self.levels.len();
        let Self { seconds, peak_mib, .. } = self;
        println!(
            "  {name:<6}{solved:>4} of {all}{seconds:>8.1} s{peak_mib:>6.0} MiB  missed: {}",
            missed.join(" ")
        );
    }

    fn compare(&self, peer: &Self) {
        let both: Vec<_> =
            self.levels.iter().zip(&peer.levels).filter_map(|(own, peers)| own.zip(*peers)).collect();
        let ratio = |figure: fn(&(f64, u64)) -> f64| {
            both.iter().map(|(_, peers)| figure(peers)).sum::<f64>()
                / both.iter().map(|(own, _)| figure(own)).sum::<f64>()
        };
        let time = ratio(|level| level.0);
        let pushes = ratio(|level| level.1 as f64);
        println!("  peer ÷ judge on the {} that both solve: time {time:.1}, pushes {pushes:.2}", both.len());
    }
}

fn measure(set: &Path, peer: Option<&Path>) -> Fallible<()> {
    let mut own = Tally::default();
    let mut peers = Tally::default();
    for board in collection(&fs::read(set)?)? {
        let limit = format!("{}s", LIMIT.as_secs());
        own.solve(
            Command::new(JUDGE).args(["solve", "sokoban", "level.sok", "--time-limit", &limit]),
            &board,
        )?;
        if let Some(peer) = peer {
            // Festival 3.1 stops with an error when its own `-time` is this short, so it is ended from outside.
            peers.solve(
                Command::new(peer).args(["level.sok", "-cores", "1", "-out_file", "answer.sok"]),
                &board,
            )?;
        }
    }
    println!("{}", set.display());
    own.print("judge");
    if peer.is_some() {
        peers.print("peer");
        own.compare(&peers);
    }
    Ok(())
}

fn main() -> Fallible<()> {
    let (options, sets): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let peer: Option<PathBuf> =
        options.iter().find_map(|option| option.strip_prefix("--peer=")).map(path::absolute).transpose()?;
    if sets.is_empty() {
        return Err("give the path of a file of levels".into());
    }
    sets.iter().try_for_each(|set| {
        measure(Path::new(set), peer.as_deref()).map_err(|error| format!("{set}: {error}").into())
    })
}
