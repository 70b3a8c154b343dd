//! How long `judge check` takes to start, and how its time grows with the output, beside `cmp` on the same bytes.

use crate::support::{Fallible, command, in_turns, judge, median, milliseconds, percentile, write};

const CUBE: &str = "5 GOWWYORRGGBWRWBOBOYGYRYB\n";
const CUBE_SOLUTIONS: [&str; 8] = ["DBD", "DBU", "DFL", "DFR", "ULB", "ULF", "URD", "URU"];

/// Just under the most that `judge check` reads, and two smaller sizes to compare it with.
const SIZES_MIB: [usize; 3] = [16, 64, 255];

pub(crate) fn measure(cmp: &str) -> Fallible<()> {
    println!("problem          output   judge ms   peer ms   ratio  ns/byte");
    for problem in ["cube", "sliding-tree", "sokoban"] {
        let [own, peer] = times(problem, 0, 301, cmp)?.map(median);
        println!("{problem:<14}    small{own:>11.2}{peer:>10.2}{:>8.1}", own / peer);
        for mib in SIZES_MIB {
            // Noise only adds time, so the fastest round shows growth best.
            let [own, peer] = times(problem, mib << 20, 7, cmp)?.map(|times| percentile(times, 0));
            let per_byte = own * 1e6 / (mib << 20) as f64;
            println!("{problem:<14}{mib:>5} MiB{own:>11.2}{peer:>10.2}{:>8.1}{per_byte:>9.2}", own / peer);
        }
    }
    Ok(())
}

/// Returns an input, and a right output of about `size` bytes, all of which the validator must read.
fn example(problem: &str, size: usize) -> (String, String) {
    match problem {
        "cube" => {
            let lines = CUBE_SOLUTIONS.map(|moves| moves.to_owned() + &" ".repeat(size / 8) + "\n");
            (CUBE.to_owned(), lines.concat())
        }
        "sliding-tree" => {
            let board = format!("10 2000\nc555555551\n{}6555555510\n", "e555555551\n".repeat(8));
            // The output has as many moves as are allowed. Only whitespace can make it any longer.
            (board, "LR".repeat(1000) + &" ".repeat(size))
        }
        _ => ("######\n# @$.#\n######\n".to_owned(), "LR".repeat(size / 2) + "R"),
    }
}

/// Returns the milliseconds of the judge and of the peer, in each round.
fn times(problem: &str, size: usize, rounds: usize, cmp: &str) -> Fallible<[Vec<f64>; 2]> {
    let (input, output) = example(problem, size);
    write("input", &input)?;
    write("output", &output)?;
    write("copy", &output)?;
    let mut commands = [judge(&["check", problem, "input", "output"]), command(cmp, &["copy", "output"])];
    in_turns(rounds, |contender| milliseconds(&mut commands[contender], 0))
}
