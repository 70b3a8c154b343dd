//! Which of several programs is judged.

use super::*;

const DOUBLE: &str = "read n; echo $((2 * n))";
const SQUARE: &str = "read n; echo $((n * n))";

/// Its sample is `sample`, and its hidden test is 5.
fn doubling(sample: u32) -> Desk {
    let desk = Desk::with_shell();
    desk.lay(
        "p",
        "== problem.toml\ntitle = 'Double'\ngroups = [{ name = 'sample' }, { name = 'secret', points = 1 }]",
    );
    for (group, number) in [("sample", sample), ("secret", 5)] {
        desk.write(&format!("p/testdata/{group}/1.in"), format!("{number}\n"));
        desk.write(&format!("p/testdata/{group}/1.ans"), format!("{}\n", 2 * number));
    }
    desk
}

#[test]
fn the_samples_choose_and_the_report_says_why() {
    let desk = doubling(3);
    desk.write("week/a.sh", SQUARE).write("week/b.sh", DOUBLE).write("week/c.c", "int main( {");
    desk.judge("run p week").prints(0, &["b.sh was taken for the program: it passes 1 of 1 samples"]);
    desk.judge("run p week --entry a.sh").prints(1, &["WA"]);
}

#[test]
fn a_hidden_test_never_breaks_a_tie() {
    let desk = doubling(2);
    desk.write("week/a.sh", SQUARE).write("week/b.sh", DOUBLE);
    desk.judge("run p week").error(2, &["2 entry points: a.sh, b.sh, which do equally well"]);
}

#[test]
fn names_and_places_break_a_tie_of_the_samples() {
    for (chosen, other, reason) in [
        ("new.sh", "first_old.sh", "first_old.sh is named like a draft"),
        ("solution.sh", "a.sh", "a.sh has a less usual name"),
        ("z.sh", "given/a.sh", "given/a.sh lies in a folder below"),
    ] {
        let desk = doubling(2);
        desk.write(&format!("week/{chosen}"), DOUBLE).write(&format!("week/{other}"), SQUARE);
        desk.judge("run p week").prints(0, &[&format!("{chosen} was taken"), reason]);
    }
}

#[test]
fn only_a_few_are_tried() {
    let desk = doubling(3);
    for number in 10..40 {
        desk.write(&format!("week/{number}.sh"), format!("echo {number}"));
    }
    desk.write("week/z.sh", DOUBLE)
        .judge("run p week")
        .error(2, &["31 entry points", "none of the first 10"]);
    desk.judge("run p week --entry z.sh --json").verdict("AC");
}

#[test]
fn programs_that_all_fail_to_compile_are_no_tie() {
    let desk = doubling(3);
    desk.write("week/a.c", "int main(void) { a }").write("week/b.c", "int main(void) { b }");
    desk.judge("run p week").prints(1, &["none of its 2 programs compiles", "a.c:1:"]);
}
