//! Verifying a package of 200 tests, beside `verifyproblem` of Kattis's problemtools.

use std::process::Stdio;

use crate::support::{self, Fallible, command, in_turns, judge, median, milliseconds, printed, write};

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

/// Each package has these files, beside or in place of those that [`write_package`] gives to all.
const COMPILED: &[(&str, &str)] = &[("input_validators/check.c", INPUT_VALIDATOR_IN_C)];
const CUSTOM: &[(&str, &str)] = &[
    ("input_validators/check.c", INPUT_VALIDATOR_IN_C),
    ("output_validators/check.c", VALIDATOR),
    ("submissions/time_limit_exceeded/endless.c", ENDLESS),
    ("problem.yaml", "name: Sum\nvalidation: custom\n"),
];
const PYTHON: &[(&str, &str)] = &[
    ("input_validators/check.py", INPUT_VALIDATOR_IN_PYTHON),
    ("submissions/accepted/sum.py", SUM_IN_PYTHON),
];

pub(crate) fn measure(verifyproblem: &str, only: Option<&str>) -> Fallible<()> {
    let cores = std::thread::available_parallelism()?.to_string();
    println!("package   judge s  cached s  peer s  peer ÷ judge  peer -j s  ÷ judge");
    let config = std::env::current_dir()?;
    share_python()?;
    let packages = [("compiled", COMPILED), ("custom", CUSTOM), ("python", PYTHON)];
    for (name, files) in packages.into_iter().filter(|(name, _)| only.is_none_or(|wanted| wanted == *name)) {
        write_package(name, files)?;
        let peer = |options: &[&str]| {
            let mut peer = command(verifyproblem, options);
            milliseconds(peer.arg(name).args(PARTS).env("XDG_CONFIG_HOME", &config).stderr(Stdio::null()), 0)
        };
        let figures = in_turns(ROUNDS, |contender| match contender {
            0 => {
                support::forget_earlier_runs();
                milliseconds(&mut judge(&["verify", name]), 0)
            }
            1 => milliseconds(&mut judge(&["verify", name]), 0),
            2 => peer(&[]),
            _ => peer(&["-j", &cores]),
        })?;
        let [own, cached, peer, parallel] = figures.map(|times| median(times) / 1e3);
        print!("{name:<9}{own:>8.2}{cached:>10.2}{peer:>8.2}{:>14.2}", peer / own);
        println!("{parallel:>11.2}{:>9.2}", parallel / own);
    }
    Ok(())
}

/// Makes the peer use the judge's Python instead of PyPy, which starts more slowly.
fn share_python() -> Fallible<()> {
    let python = printed(&mut command("python3", &["-c", "import sys; print(sys.executable, end='')"]))?;
    let language =
        format!("python3:\n  compile: '{python} -m py_compile {{files}}'\n  run: '{python} {{mainfile}}'\n");
    write("problemtools/languages.yaml", &language)
}

fn write_package(package: &str, files: &[(&str, &str)]) -> Fallible<()> {
    let write = |name: &str, text: &str| write(&format!("{package}/{name}"), text);
    write("problem.yaml", "name: Sum\nvalidation: default\n")?;
    write("problem_statement/problem.en.tex", "\\problemname{Sum}\nAdd up the numbers.\n")?;
    write("submissions/accepted/sum.c", &SUM_IN_C.replace("TYPE", "long long"))?;
    write("submissions/accepted/sum.cpp", SUM_IN_CPP)?;
    write("submissions/wrong_answer/overflow.c", &SUM_IN_C.replace("TYPE", "unsigned"))?;
    files.iter().try_for_each(|(name, text)| write(name, text))?;
    for test in 0..TESTS {
        let numbers = (1..=5 * test + 2).map(|place| (place + test) * 2_654_435_761 % 1_000_000_000);
        let words: Vec<String> = numbers.clone().map(|number| number.to_string()).collect();
        let name = format!("data/{}/{test:03}", if test < 2 { "sample" } else { "secret" });
        write(&format!("{name}.in"), &format!("{}\n{}\n", words.len(), words.join(" ")))?;
        write(&format!("{name}.ans"), &format!("{}\n", numbers.sum::<u64>()))?;
    }
    Ok(())
}
