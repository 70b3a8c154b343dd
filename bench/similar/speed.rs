//! The time and the memory that comparing a class takes.

use std::fs;
use std::path::Path;

use super::{dolos, entries, sources};
use crate::support::{Fallible, in_turns, judge, median, milliseconds, peak_mib};

const BESIDE_DOLOS: usize = 400;
const SMALL_AND_LARGE: [usize; 2] = [200, 2000];
const ROUNDS: usize = 3;

pub(crate) fn measure(library: &str, emse: &Path) -> Fallible<()> {
    println!("400 files    judge s  Dolos s  Dolos ÷ judge");
    for set in ["Progpedia19", "z5z1"] {
        let class = write_class(emse, set, BESIDE_DOLOS)?;
        let [ours, peers] = in_turns(ROUNDS, |contender| match contender {
            0 => milliseconds(&mut similar(&class), 0),
            _ => milliseconds(&mut dolos(library, &class), 0),
        })?
        .map(median);
        println!("{set:12} {:7.2}  {:7.2}  {:13.1}", ours / 1e3, peers / 1e3, peers / ours);
    }

    println!("\nset          200 s  2,000 s  ratio  peak MiB");
    for set in ["Progpedia19", "z5z1"] {
        let classes =
            [write_class(emse, set, SMALL_AND_LARGE[0])?, write_class(emse, set, SMALL_AND_LARGE[1])?];
        let [small, large] =
            in_turns(ROUNDS, |size| milliseconds(&mut similar(&classes[size]), 0))?.map(median);
        let peak = peak_mib(similar(&classes[1]))?;
        println!("{set:12} {:5.2}  {:7.2}  {:5.1}  {peak:8.0}", small / 1e3, large / 1e3, large / small);
    }
    Ok(())
}

/// The judge also writes its page, which Dolos's library does not.
fn similar(class: &str) -> std::process::Command {
    judge(&["similar", class, "--out", "out"])
}

/// Makes a class from the real hand-ins of a set, and gives its folder. Each file is one of them without a random
/// fifth of its simple statements, so that no two are the same.
fn write_class(emse: &Path, set: &str, size: usize) -> Fallible<String> {
    let mut originals = Vec::new();
    for hand_in in entries(&emse.join("datasets").join(set).join("human"))? {
        originals.extend(sources(&hand_in)?);
    }
    let class = format!("{set}-{size}");
    fs::create_dir(&class)?;
    let mut random = fastrand::Rng::with_seed(1);
    for (student, original) in originals.iter().cycle().take(size).enumerate() {
        let text = String::from_utf8_lossy(&fs::read(original)?).into_owned();
        let is_simple = |line: &str| line.trim_end().ends_with(';') && !line.contains(['{', '}']);
        let lines = text.lines().map(|line| if is_simple(line) && random.u8(..5) == 0 { ";" } else { line });
        let ending = original.extension().unwrap_or_default().display();
        fs::write(format!("{class}/student{student}.{ending}"), Vec::from_iter(lines).join("\n"))?;
    }
    Ok(class)
}
