//! Verifying a package of 200 tests, beside `verifyproblem` of Kattis's problemtools.
//!
//! `cargo bench --bench verify -- PATH/TO/verifyproblem`

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use support::{Fallible, JUDGE, in_turns, median, milliseconds, peers};

const TESTS: u64 = 200;
const ROUNDS: usize = 3;
/// The judge does not typeset the statement, so the peer is spared that.
const PARTS: [&str; 6] = ["-p", "config", "data", "graders", "submissions", "validators"];

const SUM_IN_C: &str = r#"#include <stdio.h>
int main(void) { TYPE sum = 0; int x; scanf("%*d"); while (scanf("%d", &x) == 1) sum += x; printf("%lld\n", (long long) sum); }
"#;
const SUM_IN_CPP: &str = "#include <iostream>
int main() { long long x, sum = 0; std::cin >> x; while (std::cin >> x) sum += x; std::cout << sum << '\\n'; }
";
const SUM_IN_PYTHON: &str = "#!/usr/bin/env python3\ninput()\nprint(sum(map(int, input().split())))\n";
const ENDLESS: &str = "int main(void) { for (volatile unsigned x = 0;; x++); }\n";
const INPUT_VALIDATOR_IN_C: &str = r#"#include <stdio.h>
int main(void) { int n, x; if (scanf("%d", &n) != 1) return 43; while (scanf("%d", &x) == 1) n--; return n ? 43 : 42; }
"#;
const INPUT_VALIDATOR_IN_PYTHON: &str = "#!/usr/bin/env python3
import sys
count, *numbers = map(int, sys.stdin.read().split())
sys.exit(42 if len(numbers) == count else 43)
";
const VALIDATOR: &str = r#"#include <stdio.h>
int main(int count, char **files) {
    long long right, given; char more;
    fscanf(fopen(files[2], "r"), "%lld", &right);
    return scanf("%lld", &given) == 1 && given == right && scanf(" %c", &more) != 1 ? 42 : 43;
}
"#;

/// Each package's name, and the files that it has beside those of all.
const PACKAGES: [(&str, &[(&str, &str)]); 3] = [
    ("compiled", &[("input_validators/check.c", INPUT_VALIDATOR_IN_C)]),
    (
        "custom",
        &[
            ("input_validators/check.c", INPUT_VALIDATOR_IN_C),
            ("output_validators/check.c", VALIDATOR),
            ("submissions/time_limit_exceeded/endless.c", ENDLESS),
        ],
    ),
    (
        "python",
        &[
            ("input_validators/check.py", INPUT_VALIDATOR_IN_PYTHON),
            ("submissions/accepted/sum.py", SUM_IN_PYTHON),
        ],
    ),
];

fn main() -> Fallible<()> {
    let [peer] = peers(["verifyproblem"])?;
    println!("package   judge s  cached s  peer s  peer ÷ judge  peer -j s  ÷ judge");
    for (name, files) in PACKAGES {
        let folder = tempfile::tempdir()?;
        let package = folder.path().join(name);
        let cache = folder.path().join("cache");
        write_package(&package, files)?;
        share_python(folder.path())?;
        let figures = in_turns(ROUNDS, |contender| {
            let mut command = Command::new(if contender < 2 { JUDGE } else { &peer });
            match contender {
                0 => drop(fs::remove_dir_all(&cache)),
                3 => drop(command.args(["-j", &std::thread::available_parallelism()?.to_string()])),
                _ => {}
            }
            match contender {
                0 | 1 => command.arg("verify").arg(&package).env("XDG_CACHE_HOME", &cache),
                _ => command
                    .arg(&package)
                    .args(PARTS)
                    .env("XDG_CONFIG_HOME", folder.path())
                    .stderr(Stdio::null()),
            };
            // Cargo's library path would slow the loader down, for the peer alone.
            Ok(milliseconds(command.env_remove("LD_LIBRARY_PATH"), 0)? / 1e3)
        })?;
        let [judge, cached, peer, parallel] = figures.map(median);
        println!(
            "{name:<9}{judge:>8.2}{cached:>10.2}{peer:>8.2}{:>14.2}{parallel:>11.2}{:>9.2}",
            peer / judge,
            parallel / judge
        );
    }
    Ok(())
}

/// Makes the peer use the judge's Python instead of PyPy, which starts more slowly.
fn share_python(config: &Path) -> Fallible<()> {
    let path =
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output()?.stdout;
    let python = String::from_utf8(path)?;
    let language =
        format!("python3:\n  compile: '{python} -m py_compile {{files}}'\n  run: '{python} {{mainfile}}'\n");
    fs::create_dir_all(config.join("problemtools"))?;
    Ok(fs::write(config.join("problemtools/languages.yaml"), language)?)
}

fn write_package(package: &Path, files: &[(&str, &str)]) -> Fallible<()> {
    let write = |name: &str, text: &str| {
        let file = package.join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, text))
    };
    let is_custom = files.iter().any(|(name, _)| name.starts_with("output_validators"));
    write(
        "problem.yaml",
        &format!("name: Sum\nvalidation: {}\n", if is_custom { "custom" } else { "default" }),
    )?;
    write("problem_statement/problem.en.tex", "\\problemname{Sum}\nAdd up the numbers.\n")?;
    write("submissions/accepted/sum.c", &SUM_IN_C.replace("TYPE", "long long"))?;
    write("submissions/accepted/sum.cpp", SUM_IN_CPP)?;
    write("submissions/wrong_answer/overflow.c", &SUM_IN_C.replace("TYPE", "unsigned"))?;
    files.iter().try_for_each(|(name, text)| write(name, text))?;
    for test in 0..TESTS {
        let numbers: Vec<u64> =
            (1..=5 * test + 2).map(|place| (place + test) * 2_654_435_761 % 1_000_000_000).collect();
        let name = format!("data/{}/{test:03}", if test < 2 { "sample" } else { "secret" });
        let line = numbers.iter().map(u64::to_string);
        write(
            &format!("{name}.in"),
            &format!("{}\n{}\n", numbers.len(), line.collect::<Vec<_>>().join(" ")),
        )?;
        write(&format!("{name}.ans"), &format!("{}\n", numbers.iter().sum::<u64>()))?;
    }
    Ok(())
}
