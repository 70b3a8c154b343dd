//! What Python, Java and Node cost: one more test beside a bare start, and a class beside a shell loop. It also
//! measures what a test pays for writing a file.

use std::fs::{self, File};
use std::process::Command;

use crate::class::scores;
use crate::support::{self, Fallible, command, in_turns, judge, median, milliseconds, write};

const TIERS: [&str; 2] = ["namespaces", "landlock"];
const FEW_TESTS: usize = 10;
const STUDENTS: usize = 200;
const TESTS_OF_CLASS: usize = 20;
const ROUNDS: usize = 7;

/// Each program adds up numbers, in the way that a first-year student would.
const PYTHON: &str = "import sys\nfrom collections import Counter\n\ninput()
counts = Counter(map(int, sys.stdin.read().split()))\nprint(sum(number * count for number, count in counts.items()))\n";
const JAVA: &str =
    "import java.util.Scanner;\npublic class Main { public static void main(String[] arguments) {
    Scanner in = new Scanner(System.in); long sum = 0;
    for (int count = in.nextInt(); count > 0; count--) sum += in.nextInt();
    System.out.println(sum);\n} }\n";
const NODE: &str =
    "const [, ...numbers] = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/).map(Number);
console.log(numbers.reduce((sum, number) => sum + number));\n";
const C: &str = r#"#include <stdio.h>
int main(void) { long sum = 0; int x; scanf("%*d"); while (scanf("%d", &x) == 1) sum += x; printf("%ld\n", sum); WRITE }
"#;
const WRITE: &str = r#"FILE *notes = fopen("notes.txt", "w"); fputs("done", notes); fclose(notes);"#;

/// This is what a teacher would write. It confines nothing, limits nothing, and writes no reports.
const LOOP: &str = r#"
grade() {
    cd "$1" && eval "$BUILD" || return
    passed=0
    for input in ../../sum-20/*.in; do
        $RUN <"$input" | diff -q - "${input%.in}.ans" >/dev/null && passed=$((passed + 1))
    done
    echo "$passed"
}
export -f grade
printf '%s\n' copy/* | xargs -P "$(nproc)" -n 1 "$0" -c 'grade "$1"' "$0" >loop.txt
"#;

/// The programs that the peer starts. The judge must find the same ones on the `PATH`.
#[derive(clap::Args)]
pub(crate) struct Options {
    python: String,
    javac: String,
    java: String,
    node: String,
    bash: String,
    /// Measure only the rows whose name has this text, such as "python" or "class"
    #[arg(long, default_value = "")]
    only: String,
    /// Measure this binary, such as an earlier release
    #[arg(long)]
    judge: Option<String>,
}

pub(crate) fn measure(options: Options) -> Fallible<()> {
    let Options { python, javac, java, node, bash, only, judge } = options;
    judge.into_iter().for_each(support::use_judge);
    for (name, text) in [("main.py", PYTHON), ("Main.java", JAVA), ("main.js", NODE)] {
        write(name, text)?;
    }
    milliseconds(&mut command(&javac, &["Main.java"]), 0)?;
    fs::create_dir("classes")?;
    fs::rename("Main.class", "classes/Main.class")?;
    let wants = |row: &str| row.contains(&only);

    println!("{:<14}{:>10}{:>22}{:>22}", "", "peer", TIERS[0], TIERS[1]);
    let tests = [
        ("python test", "main.py", command(&python, &["main.py"]), 300),
        ("java test", "Main.java", command(&java, &["-cp", "classes", "Main"]), 30),
        ("node test", "main.js", command(&node, &["main.js"]), 30),
    ];
    for (row, source, bare, more) in tests.into_iter().filter(|(row, ..)| wants(row)) {
        one_more_test(row, source, bare, more)?;
    }
    if wants("written file") {
        written_file()?;
    }
    if wants("python class") {
        class("python class", &bash, ("main.py", PYTHON, "#"), "true", &format!("{python} main.py"))?;
    }
    if wants("java class") {
        let build = format!("{javac} Main.java");
        class("java class", &bash, ("Main.java", JAVA, "//"), &build, &format!("{java} Main"))?;
    }
    Ok(())
}

/// Prints the judge's time for each test beyond the first few, and its ratio to a `bare` start.
fn one_more_test(row: &str, source: &str, mut bare: Command, more: usize) -> Fallible<()> {
    write_problem(FEW_TESTS)?;
    plain_environment(&mut bare);
    let [bare, tiers @ ..] = in_turns::<3>(ROUNDS, |contender| match contender {
        0 => {
            let start = |_| milliseconds(bare.stdin(File::open("sum-10/0.in")?), 0);
            Ok((0..30).map(start).sum::<Fallible<f64>>()? / 30.0)
        }
        _ => marginal(source, TIERS[contender - 1], more),
    })?
    .map(median);
    println!(
        "{row:<14}{bare:>7.2} ms{}",
        tiers.map(|time| format!("{time:>10.2} ms ({:>5.2}×)", time / bare)).concat()
    );
    Ok(())
}

/// Here the peer is the same program in C without the lines that write the file.
fn written_file() -> Fallible<()> {
    write("plain.c", &C.replace("WRITE", ""))?;
    write("writing.c", &C.replace("WRITE", WRITE))?;
    let sources = ["plain.c", "writing.c"];
    let times =
        in_turns::<4>(ROUNDS, |contender| marginal(sources[contender % 2], TIERS[contender / 2], 1000))?;
    let times = times.map(median);
    let tiers = times.chunks(2).map(|pair| format!("{:>10.2} ms ({:>5.2}×)", pair[1], pair[1] / pair[0]));
    println!("{:<14}{:>7.2} ms{}", "written file", times[0], String::from_iter(tiers));
    Ok(())
}

/// The time that each of `more` further tests adds to a run on one core. The build is in the cache.
fn marginal(source: &str, tier: &str, more: usize) -> Fallible<f64> {
    let time = |tests: usize| {
        let problem = write_problem(tests)?;
        milliseconds(&mut judge(&["run", &problem, source, "--json", "-j", "1", "--isolation", tier]), 0)
    };
    time(1)?;
    Ok((time(FEW_TESTS + more)? - time(FEW_TESTS)?) / more as f64)
}

/// Prints the time to grade a class with an empty cache, and how many times as long the loop takes. No two hand-ins are
/// the same, since each ends with a comment of its own.
fn class(
    row: &str,
    bash: &str,
    (name, text, comment): (&str, &str, &str),
    build: &str,
    run: &str,
) -> Fallible<()> {
    let problem = write_problem(TESTS_OF_CLASS)?;
    for folder in ["class", "copy"] {
        drop(fs::remove_dir_all(folder));
        for student in 0..STUDENTS {
            write(&format!("{folder}/{student}/{name}"), &format!("{text}{comment} {student}\n"))?;
        }
    }
    let mut peer = command(bash, &["-c", LOOP, bash]);
    plain_environment(&mut peer).env("BUILD", build).env("RUN", run);
    let [peer, tiers @ ..] = in_turns::<3>(1, |contender| {
        let Some(tier) = contender.checked_sub(1) else { return milliseconds(&mut peer, 0) };
        support::forget_earlier_runs();
        let time = milliseconds(
            &mut judge(&["grade", &problem, "class", "--out", "out", "--isolation", TIERS[tier]]),
            0,
        )?;
        let by_judge = scores()?.iter().map(|(_, score)| score).sum::<usize>();
        let by_loop =
            fs::read_to_string("loop.txt")?.lines().map(str::parse::<usize>).sum::<Result<usize, _>>()?;
        if [by_judge, by_loop] == [STUDENTS * TESTS_OF_CLASS; 2] {
            Ok(time)
        } else {
            Err("a test has failed".into())
        }
    })?
    .map(|times| median(times) / 1e3);
    println!(
        "{row:<14}{peer:>8.1} s{}",
        tiers.map(|time| format!("{time:>11.1} s ({:>5.2}×)", peer / time)).concat()
    );
    Ok(())
}

/// Variables such as `NODE_EXTRA_CA_CERTS` would slow the peer down, and the judge passes none on.
fn plain_environment(peer: &mut Command) -> &mut Command {
    peer.env_clear().env("PATH", "/usr/bin:/bin").env("LANG", "C.UTF-8")
}

/// Writes a problem with this many tests unless it is there, and gives its folder.
fn write_problem(tests: usize) -> Fallible<String> {
    let folder = format!("sum-{tests}");
    if !fs::exists(&folder)? {
        for test in 0..tests {
            write(&format!("{folder}/{test}.in"), &format!("3\n1 2 {test}\n"))?;
            write(&format!("{folder}/{test}.ans"), &format!("{}\n", test + 3))?;
        }
    }
    Ok(folder)
}
