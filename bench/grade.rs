//! Grading a class of cube hand-ins, beside a shell loop that compiles, runs and diffs on as many cores.

use std::fs;

use crate::class::{GRADE, scores, write_class};

use crate::support::{
    self, CHECKOUT, Fallible, command, in_turns, judge, median, milliseconds, peak_mib, printed,
};

/// The size of each class, and the rounds that it gets. Each class is written over the smaller one before it.
const CLASSES: [(usize, usize); 2] = [(200, 5), (2000, 1)];

/// This is what a teacher would write. It has no confinement and no reports, and no limit unless `GUARD` is one.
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

pub(crate) fn measure(bash: &str) -> Fallible<()> {
    println!(
        "hand-ins  judge s  ms each  busy  loop s  loop ÷ judge  with timeout  regrade ms  ÷ first  peak MiB"
    );
    fs::create_dir("programs")?;
    for (size, rounds) in CLASSES {
        write_class(size)?;
        fs::write("main.c", printed(&mut judge(&["show", "cube", "--harness", "c"]))?)?;
        let mut peer = command(bash, &["-c", LOOP, bash]);
        peer.env("TESTS", format!("{CHECKOUT}/testdata/cube"));

        let mut shares = Vec::new();
        let figures = in_turns(rounds, |contender| match contender {
            0 => {
                support::forget_earlier_runs();
                let (idle_before, all_before) = ticks()?;
                let time = milliseconds(&mut judge(GRADE), 0)?;
                let (idle, all) = ticks()?;
                shares.push(1.0 - (idle - idle_before) / (all - all_before));
                Ok(time)
            }
            1 => milliseconds(&mut judge(GRADE), 0),
            2 => milliseconds(peer.env("GUARD", ""), 0),
            _ => milliseconds(peer.env("GUARD", "timeout 1"), 0),
        })?;
        check_agreement(size)?;
        support::forget_earlier_runs();
        let [first, again, peer, guarded] = figures.map(median);
        let busy = 100.0 * median(shares);
        let peak = peak_mib(judge(GRADE))?;
        print!("{size:>8}{:>9.1}{:>9.1}{busy:>5.0}%", first / 1e3, first / size as f64);
        print!("{:>8.1}{:>14.2}{:>14.2}", peer / 1e3, peer / first, guarded / first);
        println!("{again:>12.0}{:>8.2}%{peak:>10.1}", 100.0 * again / first);
    }
    Ok(())
}

/// The time that all cores have been idle, and all their time.
fn ticks() -> Fallible<(f64, f64)> {
    let text = fs::read_to_string("/proc/stat")?;
    let figures: Vec<f64> =
        text.split_whitespace().skip(1).take(8).map(str::parse).collect::<Result<_, _>>()?;
    Ok((figures[3] + figures[4], figures.iter().sum()))
}

/// The loop counts the tests that pass, and the judge gives two points for each.
fn check_agreement(size: usize) -> Fallible<()> {
    let passed = fs::read_to_string("loop.csv")?;
    let agrees =
        |(id, score): &&(String, usize)| passed.lines().any(|row| row == format!("{id},{}", score / 2));
    let agreeing = scores()?.iter().filter(agrees).count();
    if agreeing == size { Ok(()) } else { Err("the judge and the loop disagree".into()) }
}
