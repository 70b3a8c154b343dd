//! How long the whole `judge run` of a short program on one test takes, beside the compiler alone.

use crate::support::{self, Fallible, ONE_PUSH, command, in_turns, judge, median, milliseconds, write};

const CPP: &str = "#include <bits/stdc++.h>
int main() { std::vector<std::string> moves{\"R\"}; std::sort(moves.begin(), moves.end()); std::cout << moves[0]; }";
const JAVA: &str = "public class Main { public static void main(String[] a) { System.out.print('R'); } }";
const ROUNDS: usize = 7;

pub(crate) fn measure(gpp: &str, javac: &str) -> Fallible<()> {
    write("one/a.in", ONE_PUSH)?;

    println!("ms             compiler        first ever        new source       same source");
    let cases = [("a.cpp", CPP, gpp, &["-std=gnu++20", "-O2", "-pipe"][..]), ("Main.java", JAVA, javac, &[])];
    for (name, text, compiler, flags) in cases {
        let figures: [_; 4] = in_turns(ROUNDS, |contender| {
            write(name, &format!("{text}{}", if contender < 2 { "" } else { " // changed" }))?;
            match contender {
                0 => return milliseconds(command(compiler, flags).arg(name), 0),
                1 => support::forget_earlier_runs(),
                _ => {}
            }
            milliseconds(&mut judge(&["run", "sokoban", name, "--data", "one"]), 0)
        })?;
        let [peer, own @ ..] = figures.map(median);
        let own = own.map(|time| format!("{time:>10.0} ({:.2}×)", time / peer));
        println!("{name:<11}{peer:>12.0}{}", own.concat());
    }
    Ok(())
}
