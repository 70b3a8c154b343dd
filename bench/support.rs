//! What the benchmarks have in common.

use std::process::{Command, Stdio};
use std::time::Instant;

pub(crate) type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub(crate) const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// The paths on the command line, of the programs with these names.
pub(crate) fn peers<const N: usize>(names: [&str; N]) -> Fallible<[String; N]> {
    let paths: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    paths.try_into().map_err(|_| format!("give the path of {}", names.join(" and ")).into())
}

/// The time that `command` takes. It must end with `status`.
pub(crate) fn milliseconds(command: &mut Command, status: i32) -> Fallible<f64> {
    let started = Instant::now();
    let ended = command.stdout(Stdio::null()).status()?;
    if ended.code() != Some(status) {
        return Err(format!("{command:?} ended with {ended}").into());
    }
    Ok(started.elapsed().as_secs_f64() * 1e3)
}

/// The sorted figures of each contender. They take turns, so that all meet the same noise.
pub(crate) fn in_turns<const N: usize>(
    rounds: usize,
    mut measure: impl FnMut(usize) -> Fallible<f64>,
) -> Fallible<[Vec<f64>; N]> {
    let mut figures = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (contender, figures) in figures.iter_mut().enumerate() {
            figures.push(measure(contender)?);
        }
    }
    figures.iter_mut().for_each(|figures| figures.sort_by(f64::total_cmp));
    Ok(figures)
}

pub(crate) fn median(sorted: Vec<f64>) -> f64 {
    sorted[sorted.len() / 2]
}
