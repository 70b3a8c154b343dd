//! Grading a class of cube hand-ins, beside a shell loop that compiles, runs and diffs on as many cores.
//!
//! `cargo bench --bench grade -- /usr/bin/bash`

mod class;
mod memory;
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use memory::peak_mib;
use support::{Fallible, JUDGE, in_turns, median, milliseconds, peers};

/// The size of a class, and the rounds that it gets.
const CLASSES: [(usize, usize); 2] = [(200, 5), (2000, 1)];

/// What a teacher would write. It has no confinement and no reports, and no limit unless `GUARD` is one.
const LOOP: &str = r#"
grade() {
    passed=0
    if gcc -O2 -pipe -I "$1" main.c -o "programs/${1##*/}" -lm 2>/dev/null; then
        for input in "$TESTS"/*/*.in; do
            $GUARD "programs/${1##*/}" <"$input" | diff -q - "${input%.in}.ans" >/dev/null && passed=$((passed + 1))
        done
    fi
    echo "${1##*/},$passed"
}
export -f grade
printf '%s\n' class/* | xargs -P "$(nproc)" -n 1 "$0" -c 'grade "$1"' "$0" >loop.csv
"#;

fn main() -> Fallible<()> {
    let [shell] = peers(["bash"])?;
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    println!(
        "hand-ins  judge s  ms each  busy  loop s  loop ÷ judge  with timeout  regrade ms  ÷ first  peak MiB"
    );
    for (size, rounds) in CLASSES {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        prepare(folder, size)?;
        let mut peer = Command::new(&shell);
        peer.args(["-c", LOOP, &shell]).current_dir(folder).env("TESTS", checkout.join("testdata/cube"));
        // Cargo's library path would slow the loader down, for the peer alone.
        peer.env_remove("LD_LIBRARY_PATH");

        let mut shares = Vec::new();
        let figures = in_turns(rounds, |contender| match contender {
            0 => {
                let mut judge = fresh_judge(folder);
                let before = ticks()?;
                let time = milliseconds(&mut judge, 0)?;
                let after = ticks()?;
                shares.push(1.0 - (after.0 - before.0) / (after.1 - before.1));
                Ok(time)
            }
            1 => milliseconds(&mut judge(folder), 0),
            2 => milliseconds(peer.env("GUARD", ""), 0),
            _ => milliseconds(peer.env("GUARD", "timeout 1"), 0),
        })?;
        check_agreement(folder, size)?;
        shares.sort_by(f64::total_cmp);
        let [first, again, peer, guarded] = figures.map(median);
        let busy = 100.0 * median(shares);
        println!(
            "{size:>8}{:>9.1}{:>9.1}{busy:>5.0}%{:>8.1}{:>14.2}{:>14.2}{again:>12.0}{:>8.2}%{:>10.1}",
            first / 1e3,
            first / size as f64,
            peer / 1e3,
            peer / first,
            guarded / first,
            100.0 * again / first,
            peak_mib(fresh_judge(folder))?,
        );
    }
    Ok(())
}

fn prepare(folder: &Path, size: usize) -> Fallible<()> {
    class::write_class(folder, size)?;
    fs::create_dir(folder.join("programs"))?;
    Ok(fs::write(
        folder.join("main.c"),
        Command::new(JUDGE).args(["show", "cube", "--harness", "c"]).output()?.stdout,
    )?)
}

fn judge(folder: &Path) -> Command {
    let mut command = Command::new(JUDGE);
    command.args(["grade", "cube", "class", "--out", "out"]).current_dir(folder);
    command.env("XDG_CACHE_HOME", folder.join("cache"));
    command
}

/// With no earlier results and an empty cache.
fn fresh_judge(folder: &Path) -> Command {
    ["out", "cache"].iter().for_each(|name| drop(fs::remove_dir_all(folder.join(name))));
    judge(folder)
}

/// The time that all cores have been idle, and all their time.
fn ticks() -> Fallible<(f64, f64)> {
    let text = fs::read_to_string("/proc/stat")?;
    let figures: Vec<f64> =
        text.split_whitespace().skip(1).take(8).map(str::parse).collect::<Result<_, _>>()?;
    Ok((figures[3] + figures[4], figures.iter().sum()))
}

/// Each test is worth two points.
fn check_agreement(folder: &Path, size: usize) -> Fallible<()> {
    let grades = fs::read_to_string(folder.join("out/grades.csv"))?;
    let passed = fs::read_to_string(folder.join("loop.csv"))?;
    let agrees = |row: &&str| {
        let cells: Vec<&str> = row.split(',').collect();
        cells[3]
            .parse::<u32>()
            .is_ok_and(|score| passed.lines().any(|line| line == format!("{},{}", cells[0], score / 2)))
    };
    if grades.lines().filter(agrees).count() == size {
        Ok(())
    } else {
        Err("the judge and the loop disagree".into())
    }
}
