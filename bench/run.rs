//! What one more confined and validated test of an empty C program costs, beside starting that program bare
//! and under bubblewrap. Then the judge's peak memory with few tests and with many.
//!
//! `cargo bench --bench run -- /usr/bin/bwrap`

mod memory;
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use memory::peak_mib;
use support::{Fallible, JUDGE, in_turns, median, milliseconds, peers};

const TIERS: [&str; 3] = ["namespaces", "landlock", "none"];
const FEW: usize = 100;
const MORE: usize = 1100;
const MANY: usize = 10_000;
const ROUNDS: usize = 11;
/// The program prints nothing, so the validator rejects it.
const WRONG_ANSWER: i32 = 1;

fn main() -> Fallible<()> {
    let [bwrap] = peers(["bwrap"])?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    prepare(folder)?;

    let program = folder.join("empty");
    let mut bare = Command::new(&program);
    let mut wrapped = Command::new(bwrap);
    wrapped.args(["--unshare-all", "--ro-bind", "/", "/"]).arg(&program);
    // Cargo's library path would slow the loader down, for the peers alone.
    let mean = |command: &mut Command, runs: usize| {
        let total: Fallible<f64> = (0..runs).map(|_| milliseconds(command.env_clear(), 0)).sum();
        Ok(total? / runs as f64)
    };
    let figures: [_; 5] = in_turns(ROUNDS, |contender| match contender {
        0 => mean(&mut bare, 1000),
        1 => mean(&mut wrapped, 150),
        _ => {
            let time =
                |tests: usize| milliseconds(&mut judge(folder, TIERS[contender - 2], tests), WRONG_ANSWER);
            Ok((time(MORE)? - time(FEW)?) / (MORE - FEW) as f64)
        }
    })?;
    let figures = figures.map(median);
    println!("{:<20}{:>8}{:>8}{:>9}", "one more test", "ms", "÷ bare", "÷ bwrap");
    let names = ["bare spawn".to_owned(), "bwrap".to_owned()]
        .into_iter()
        .chain(TIERS.map(|tier| format!("judge, {tier}")));
    for (name, time) in names.zip(figures) {
        println!("{name:<20}{time:>8.3}{:>8.2}{:>9.2}", time / figures[0], time / figures[1]);
    }

    let [few, many] =
        in_turns(3, |contender| peak_mib(judge(folder, TIERS[0], [FEW, MANY][contender])))?.map(median);
    println!(
        "\npeak memory: {few:.1} MiB with {FEW} tests, {many:.1} MiB with {MANY} ({:.2} times)",
        many / few
    );
    Ok(())
}

fn prepare(folder: &Path) -> Fallible<()> {
    fs::write(folder.join("empty.c"), "int main(void) { return 0; }\n")?;
    milliseconds(Command::new("gcc").args(["-O2", "empty.c", "-o", "empty"]).current_dir(folder), 0)?;
    for tests in [FEW, MORE, MANY] {
        fs::create_dir(folder.join(tests.to_string()))?;
        for test in 0..tests {
            fs::write(folder.join(format!("{tests}/{test}.in")), "#####\n#@$.#\n#####\n")?;
            fs::write(folder.join(format!("{tests}/{test}.ans")), "R\n")?;
        }
    }
    TIERS.iter().try_for_each(|tier| milliseconds(&mut judge(folder, tier, FEW), WRONG_ANSWER).map(drop))
}

fn judge(folder: &Path, tier: &str, tests: usize) -> Command {
    let mut command = Command::new(JUDGE);
    command.args([
        "run",
        "sokoban",
        "empty.c",
        "--json",
        "-j",
        "1",
        "--isolation",
        tier,
        "--data",
        &tests.to_string(),
    ]);
    command.current_dir(folder).env("XDG_CACHE_HOME", folder);
    command
}
