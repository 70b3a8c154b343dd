//! How long the whole `judge run` of a short program on one test takes, beside the compiler alone.
//!
//! `cargo bench --bench compile -- /usr/bin/g++ /usr/bin/javac`

mod support;

use std::fs;
use std::process::Command;

use support::{Fallible, JUDGE, in_turns, median, milliseconds, peers};

const CPP: &str = "#include <bits/stdc++.h>
int main() { std::vector<std::string> moves{\"R\"}; std::sort(moves.begin(), moves.end()); std::cout << moves[0]; }";
const JAVA: &str = "public class Main { public static void main(String[] a) { System.out.print('R'); } }";
const ROUNDS: usize = 7;

fn main() -> Fallible<()> {
    let [gpp, javac] = peers(["g++", "javac"])?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::create_dir(folder.join("one"))?;
    fs::write(folder.join("one/a.in"), "#####\n#@$.#\n#####\n")?;

    println!("{:<11}{:>12}{:>18}{:>18}{:>18}", "ms", "compiler", "first ever", "new source", "same source");
    let cases =
        [("a.cpp", CPP, &gpp, &["-std=gnu++20", "-O2", "-pipe"][..]), ("Main.java", JAVA, &javac, &[])];
    for (name, text, compiler, flags) in cases {
        let judge = || {
            let mut command = Command::new(JUDGE);
            command
                .args(["run", "sokoban", name, "--data", "one"])
                .current_dir(folder)
                .env("XDG_CACHE_HOME", folder);
            milliseconds(&mut command, 0)
        };
        let figures: [_; 4] = in_turns(ROUNDS, |contender| match contender {
            0 => {
                fs::write(folder.join(name), text)?;
                milliseconds(Command::new(compiler).args(flags).arg(name).current_dir(folder), 0)
            }
            1 => {
                let _ = fs::remove_dir_all(folder.join("judge"));
                judge()
            }
            2 => fs::write(folder.join(name), format!("{text} // changed"))
                .map_err(Into::into)
                .and_then(|()| judge()),
            _ => judge(),
        })?;
        let [peer, own @ ..] = figures.map(median);
        println!(
            "{name:<11}{peer:>12.0}{}",
            own.map(|time| format!("{time:>10.0} ({:.2}×)", time / peer)).concat()
        );
    }
    Ok(())
}
