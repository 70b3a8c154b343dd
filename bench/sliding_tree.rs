//! The scores of the sliding-tree reference on seeds 0 to 49, for each N, beside a baseline's.
//!
//! The baseline is a program that reads a board and prints its moves, or a `.tsv` file whose first two columns are
//! a seed and its score, under a line of headings.

use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;

use judge_problems::sliding_tree::{Board, generate, validate};

use crate::support::{Fallible, judge, peak_mib};

const SEEDS: u64 = 50;
/// Seed s has N = 6 + s mod 5.
const SIZES: usize = 5;
const LIMITS: [Option<&str>; 4] = [None, Some("50ms"), Some("300ms"), Some("3s")];

#[derive(Default)]
struct Contender {
    scores: Vec<u64>,
    slowest_seconds: f64,
}

impl Contender {
    /// Runs `command` on the file `board`, which holds that board.
    fn solve(&mut self, mut command: Command, board: &Board) -> Fallible<()> {
        let started = Instant::now();
        let output = command.stdin(File::open("board")?).output()?;
        self.slowest_seconds = self.slowest_seconds.max(started.elapsed().as_secs_f64());
        let review = validate(board, &output.stdout);
        if !output.status.success() || !review.accepted {
            return Err(format!("{command:?} ended with {}: {}", output.status, review.message).into());
        }
        self.scores.push(review.score);
        Ok(())
    }

    fn print(&self, name: &str, baseline: &Self) {
        let means: String =
            (0..SIZES).map(|size| format!("{:>9.0}", mean(&self.scores[size..], SIZES))).collect();
        let all = mean(&self.scores, 1);
        let ratio = all / mean(&baseline.scores, 1);
        let complete = self.scores.iter().filter(|&&score| score >= 500_000).count();
        let ahead = self.scores.iter().zip(&baseline.scores).filter(|(own, other)| own > other).count();
        let slowest =
            if self.slowest_seconds > 0.0 { format!("{:.3} s", self.slowest_seconds) } else { String::new() };
        println!("{name:<10}{means}{all:>9.0}{ratio:>8.3}{complete:>10}{ahead:>7}{slowest:>10}");
    }
}

/// The mean of the first score and each `step`-th after it.
fn mean(scores: &[u64], step: usize) -> f64 {
    scores.iter().step_by(step).sum::<u64>() as f64 / scores.len().div_ceil(step) as f64
}

fn recorded_score(table: &str, seed: u64) -> Option<u64> {
    table.lines().find_map(|line| line.strip_prefix(&format!("{seed}\t"))?.split('\t').next()?.parse().ok())
}

pub(crate) fn measure(peer: &str) -> Fallible<()> {
    let table = peer.ends_with(".tsv").then(|| fs::read_to_string(peer)).transpose();
    let table = table.map_err(|error| format!("{peer}: {error}"))?;

    let mut baseline = Contender::default();
    let mut own = LIMITS.map(|_| Contender::default());
    for seed in 0..SEEDS {
        let board = generate(seed, &[])?;
        fs::write("board", board.to_string())?;
        match table.as_ref().map(|table| recorded_score(table, seed)) {
            Some(score) => baseline.scores.push(score.ok_or(format!("{peer} lacks seed {seed}"))?),
            None => baseline.solve(Command::new(peer), &board)?,
        }
        for (contender, limit) in own.iter_mut().zip(LIMITS) {
            let mut reference = judge(&["solve", "sliding-tree"]);
            reference.args(limit.map(|limit| format!("--time-limit={limit}")));
            contender.solve(reference, &board)?;
        }
    }

    println!(
        "              N = 6    N = 7    N = 8    N = 9   N = 10      all   ratio  complete  ahead   slowest"
    );
    baseline.print("baseline", &baseline);
    for (contender, limit) in own.iter().zip(LIMITS) {
        contender.print(limit.unwrap_or("by work"), &baseline);
    }
    let last = judge(&["solve", "sliding-tree", "--time-limit", "3s", "board"]);
    println!("\npeak memory in 3 s with N = 10: {:.0} MiB", peak_mib(last)?);
    Ok(())
}
