//! The scores of the sliding-tree reference on seeds 0 to 49, for each N, beside a baseline's.
//!
//! `cargo bench --bench sliding_tree -- PATH/TO/BASELINE`
//!
//! The baseline is a program that reads a board and prints its moves, or a `.tsv` file whose first two columns are
//! a seed and its score, under a line of headings.

mod memory;
#[expect(dead_code, reason = "this benchmark compares scores, not times")]
mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use judge_problems::sliding_tree::{Board, generate, validate};
use memory::peak_mib;
use support::{Fallible, JUDGE, peers};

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
    fn solve(&mut self, mut command: Command, board: &Board, input: &Path) -> Fallible<()> {
        let started = Instant::now();
        let output = command.stdin(File::open(input)?).output()?;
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
        let ratio = mean(&self.scores, 1) / mean(&baseline.scores, 1);
        let complete = self.scores.iter().filter(|&&score| score >= 500_000).count();
        let ahead = self.scores.iter().zip(&baseline.scores).filter(|(own, other)| own > other).count();
        let slowest =
            if self.slowest_seconds > 0.0 { format!("{:.3} s", self.slowest_seconds) } else { String::new() };
        println!("{name:<10}{means}{all:>9.0}{ratio:>8.3}{complete:>10}{ahead:>7}{slowest:>10}");
    }
}

/// Of the first score and each `step`-th after it.
fn mean(scores: &[u64], step: usize) -> f64 {
    scores.iter().step_by(step).sum::<u64>() as f64 / scores.len().div_ceil(step) as f64
}

fn judge(limit: Option<&str>) -> Command {
    let mut command = Command::new(JUDGE);
    command.args(["solve", "sliding-tree"]).args(limit.iter().flat_map(|limit| ["--time-limit", limit]));
    command
}

fn recorded_score(table: &str, seed: u64) -> Option<u64> {
    table.lines().find_map(|line| line.strip_prefix(&format!("{seed}\t"))?.split('\t').next()?.parse().ok())
}

fn main() -> Fallible<()> {
    let [peer] = peers(["a solver, or a .tsv file of its scores"])?;
    let table = peer.ends_with(".tsv").then(|| fs::read_to_string(&peer)).transpose();
    let table = table.map_err(|error| format!("{peer}: {error}"))?;
    let folder = tempfile::tempdir()?;
    let input = folder.path().join("board");

    let mut baseline = Contender::default();
    let mut own = LIMITS.map(|_| Contender::default());
    for seed in 0..SEEDS {
        let board = generate(seed, &[])?;
        fs::write(&input, board.to_string())?;
        match &table {
            Some(table) => {
                baseline.scores.push(recorded_score(table, seed).ok_or(format!("{peer} lacks seed {seed}"))?)
            }
            None => baseline.solve(Command::new(&peer), &board, &input)?,
        }
        for (contender, limit) in own.iter_mut().zip(LIMITS) {
            contender.solve(judge(limit), &board, &input)?;
        }
    }

    let sizes: String = (6..6 + SIZES).map(|size| format!("{:>9}", format!("N = {size}"))).collect();
    println!("{:<10}{sizes}{:>9}{:>8}{:>10}{:>7}{:>10}", "", "all", "ratio", "complete", "ahead", "slowest");
    baseline.print("baseline", &baseline);
    own.iter()
        .zip(LIMITS)
        .for_each(|(contender, limit)| contender.print(limit.unwrap_or("by work"), &baseline));
    let mut last = judge(Some("3s"));
    last.arg(&input);
    println!("\npeak memory in 3 s with N = 10: {:.0} MiB", peak_mib(last)?);
    Ok(())
}
