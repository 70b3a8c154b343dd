//! The levels that the Sokoban reference solves in 10 s each, beside Festival's.
//!
//! Each file of levels is a set. Both solvers get one thread, and a level counts if its answer replays.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use judge_problems::sokoban::{Board, collection, validate};

use crate::support::{Fallible, high_water_mib, judge};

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
        let printed = File::create(file("printed"))?;
        command.current_dir(&folder).stdin(Stdio::null()).stdout(printed).stderr(Stdio::null());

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
        let is_moves = |word: &&[u8]| word.iter().all(|letter| b"UDLR".contains(letter));
        let answer = text.split(u8::is_ascii_whitespace).filter(is_moves).max_by_key(|word| word.len());
        let review = validate(board, answer.unwrap_or_default());
        let pushes = review.details.iter().find(|(name, _)| *name == "pushes" && review.accepted);
        self.levels.push(pushes.map(|&(_, pushes)| (seconds, pushes)));
        Ok(())
    }

    fn print(&self, name: &str) {
        let all = self.levels.len();
        let missed = (1..=all).filter(|number| self.levels[number - 1].is_none());
        let missed = missed.map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
        let solved = self.levels.iter().flatten().count();
        let Self { seconds, peak_mib, .. } = self;
        println!("  {name:<6}{solved:>4} of {all}{seconds:>8.1} s{peak_mib:>6.0} MiB  missed: {missed}");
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

fn measure_set(set: &Path, peer: Option<&Path>) -> Fallible<()> {
    let mut own = Tally::default();
    let mut peers = Tally::default();
    let limit = format!("{}s", LIMIT.as_secs());
    let mut reference = judge(&["solve", "sokoban", "level.sok", "--time-limit", &limit]);
    for board in collection(&fs::read(set)?)? {
        own.solve(&mut reference, &board)?;
        if let Some(peer) = peer {
            // Festival 3.1 stops with an error when its own `-time` is this short, so it is ended from outside.
            let arguments = ["level.sok", "-cores", "1", "-out_file", "answer.sok"];
            peers.solve(Command::new(peer).args(arguments), &board)?;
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

pub(crate) fn measure(peer: Option<&Path>, sets: &[PathBuf]) -> Fallible<()> {
    let measure = |set: &Path| measure_set(set, peer).map_err(|error| format!("{}: {error}", set.display()));
    Ok(sets.iter().try_for_each(|set| measure(set))?)
}
