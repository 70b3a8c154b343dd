//! What one more confined and validated test of an empty C program costs, beside starting that program bare
//! and under bubblewrap. It also measures the judge's peak memory with few tests and with many.

use std::process::Command;

use crate::support::{Fallible, ONE_PUSH, command, in_turns, judge, median, milliseconds, peak_mib, write};

const TIERS: [&str; 3] = ["namespaces", "landlock", "none"];
const FEW: usize = 100;
const MORE: usize = 1100;
const MANY: usize = 10_000;
const ROUNDS: usize = 11;
/// The program prints nothing, so the validator rejects it.
const WRONG_ANSWER: i32 = 1;

pub(crate) fn measure(bwrap: &str) -> Fallible<()> {
    prepare()?;

    let program = std::path::absolute("empty")?;
    let mean = |command: &mut Command, runs: usize| {
        let total: Fallible<f64> = (0..runs).map(|_| milliseconds(command.env_clear(), 0)).sum();
        Ok(total? / runs as f64)
    };
    let time = |tier: &str, tests: usize| milliseconds(&mut run(tier, tests), WRONG_ANSWER);
    let figures: [_; 5] = in_turns(ROUNDS, |contender| match contender {
        0 => mean(&mut Command::new(&program), 1000),
        1 => mean(Command::new(bwrap).args(["--unshare-all", "--ro-bind", "/", "/"]).arg(&program), 150),
        _ => Ok((time(TIERS[contender - 2], MORE)? - time(TIERS[contender - 2], FEW)?) / (MORE - FEW) as f64),
    })?;
    let figures @ [bare, wrapped, ..] = figures.map(median);
    println!("one more test             ms  ÷ bare  ÷ bwrap");
    let names = ["bare spawn", "bwrap"].map(String::from).into_iter();
    for (name, time) in names.chain(TIERS.map(|tier| format!("judge, {tier}"))).zip(figures) {
        println!("{name:<20}{time:>8.3}{:>8.2}{:>9.2}", time / bare, time / wrapped);
    }

    let [few, many] = in_turns(3, |size| peak_mib(run(TIERS[0], [FEW, MANY][size])))?.map(median);
    let growth = many / few;
    println!("\npeak memory: {few:.1} MiB with {FEW} tests, {many:.1} MiB with {MANY} ({growth:.2} times)");
    Ok(())
}

/// Writes the program and its tests, and fills the judge's cache.
fn prepare() -> Fallible<()> {
    write("empty.c", "int main(void) { return 0; }\n")?;
    milliseconds(&mut command("gcc", &["-O2", "empty.c", "-o", "empty"]), 0)?;
    for tests in [FEW, MORE, MANY] {
        for test in 0..tests {
            write(&format!("{tests}/{test}.in"), ONE_PUSH)?;
            write(&format!("{tests}/{test}.ans"), "R\n")?;
        }
    }
    TIERS.iter().try_for_each(|tier| milliseconds(&mut run(tier, FEW), WRONG_ANSWER).map(drop))
}

fn run(tier: &str, tests: usize) -> Command {
    let data = tests.to_string();
    judge(&["run", "sokoban", "empty.c", "--json", "-j", "1", "--isolation", tier, "--data", &data])
}
