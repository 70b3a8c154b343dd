//! How long `judge check` takes to start, and how its time grows with the output, beside `cmp` on the same bytes.
//!
//! `cargo bench --bench check -- /usr/bin/cmp`

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use support::{Fallible, JUDGE, in_turns, median, milliseconds, peers};

struct Case {
    problem: &'static str,
    input: &'static str,
    /// A right output of about this many bytes, all of which the validator must read.
    output: fn(usize) -> String,
}

const CASES: [Case; 3] = [
    Case {
        problem: "cube",
        input: "5 GOWWYORRGGBWRWBOBOYGYRYB\n",
        output: |size| {
            ["DBD", "DBU", "DFL", "DFR", "ULB", "ULF", "URD", "URU"]
                .map(|line| line.to_owned() + &" ".repeat(size / 8) + "\n")
                .concat()
        },
    },
    Case {
        problem: "sliding-tree",
        input: "10 2000\nc555555551\ne555555551\ne555555551\ne555555551\ne555555551\ne555555551\ne555555551\ne555555551\ne555555551\n6555555510\n",
        // All T moves. Only whitespace can make a legal output any longer.
        output: |size| "LR".repeat(1000) + &" ".repeat(size),
    },
    Case {
        problem: "sokoban",
        input: "######\n# @$.#\n######\n",
        output: |size| "LR".repeat(size / 2) + "R",
    },
];

/// Just under the most that `judge check` reads, and two smaller sizes to compare it with.
const SIZES_MIB: [usize; 3] = [16, 64, 255];

fn main() -> Fallible<()> {
    let [peer] = peers(["cmp"])?;
    let folder = tempfile::tempdir()?;
    println!(
        "{:<14}{:>9}{:>11}{:>10}{:>8}{:>9}",
        "problem", "output", "judge ms", "peer ms", "ratio", "ns/byte"
    );
    for case in &CASES {
        let [judge, other] = measure(case, 0, 301, &peer, folder.path())?.map(median);
        println!("{:<14}{:>9}{judge:>11.2}{other:>10.2}{:>8.1}", case.problem, "small", judge / other);
        for mib in SIZES_MIB {
            // Noise only adds time, so the fastest round shows growth best. Start-up is the median.
            let [judge, other] = measure(case, mib << 20, 7, &peer, folder.path())?.map(|times| times[0]);
            let per_byte = judge * 1e6 / (mib << 20) as f64;
            println!(
                "{:<14}{mib:>5} MiB{judge:>11.2}{other:>10.2}{:>8.1}{per_byte:>9.2}",
                case.problem,
                judge / other
            );
        }
    }
    Ok(())
}

/// The sorted milliseconds of the judge and of the peer.
fn measure(case: &Case, size: usize, rounds: usize, peer: &str, folder: &Path) -> Fallible<[Vec<f64>; 2]> {
    let output = (case.output)(size);
    fs::write(folder.join("input"), case.input)?;
    fs::write(folder.join("output"), &output)?;
    fs::write(folder.join("copy"), &output)?;
    let commands: [&[&str]; 2] =
        [&[JUDGE, "check", case.problem, "input", "output"], &[peer, "copy", "output"]];
    in_turns(rounds, |contender| {
        let words = commands[contender];
        milliseconds(Command::new(words[0]).args(&words[1..]).current_dir(folder), 0)
    })
}
