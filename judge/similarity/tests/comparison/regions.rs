//! The lines that are shown as matching. Each generated function has 14 lines.

use std::ops::RangeInclusive;

use judge_similarity::internal::{Comparison, HandIn};

use crate::programs::program;
use crate::support::{compare, file, hand_in};

type Lines = RangeInclusive<usize>;

fn regions(comparison: &Comparison) -> Vec<(Lines, Lines, bool)> {
    let matches = comparison.matches(&comparison.pairs[0]).into_iter();
    matches.map(|found| (found.a.lines, found.b.lines, found.is_common)).collect()
}

#[test]
fn moved_functions_are_found_with_and_without_a_grammar() {
    for path in ["a.c", "a.go"] {
        let comparison = compare(path, &[program(&[1, 2], "a"), format!("\n{}", program(&[2, 1], "b"))]);
        assert_eq!(regions(&comparison), [(1..=14, 16..=29, false), (15..=28, 2..=15, false)], "{path}");
    }
}

#[test]
fn an_inserted_statement_does_not_split_a_region() {
    let mut copy = Vec::from_iter(program(&[1], "b").lines().map(str::to_owned));
    copy.insert(7, "puts(\"inserted\");".to_owned());
    assert_eq!(regions(&compare("a.c", &[program(&[1], "a"), copy.join("\n")])), [(1..=14, 1..=15, false)]);
}

#[test]
fn starter_code_is_in_no_region_and_common_code_is_told_apart() {
    let class = [[1, 2], [2, 1], [1, 3], [1, 4]].map(|seeds| program(&seeds, "a"));
    assert_eq!(regions(&compare("a.c", &class)), [(1..=14, 15..=28, true), (15..=28, 1..=14, false)]);
    let class = class.iter().map(|text| hand_in("a.c", text)).collect();
    let with_base = Comparison::new(class, vec![file("a.c", &program(&[1], "a"))], None);
    assert_eq!(regions(&with_base), [(15..=28, 1..=14, false)]);
}

#[test]
fn a_region_stays_in_its_file() {
    let files =
        vec![file("lost.c", "\0\0\0\0"), file("x.c", &program(&[1], "a")), file("y.c", &program(&[2], "a"))];
    let class = vec![HandIn { files, ..HandIn::default() }, hand_in("a.c", &program(&[1, 2], "a"))];
    let comparison = Comparison::new(class, Vec::new(), None);
    let matches = comparison.matches(&comparison.pairs[0]);
    let paths = matches.iter().map(|found| &*comparison.hand_ins[0].files[found.a.file].path);
    assert_eq!(Vec::from_iter(paths), ["x.c", "y.c"]);
    assert_eq!(regions(&comparison), [(1..=14, 1..=14, false), (1..=14, 15..=28, false)]);
}

#[test]
fn the_step_of_a_loop_does_not_stretch_a_region_over_its_body() {
    let class = ["puts(\"a\");\n", "a = -a;\n"].map(|own| {
        format!("void f(int a) {{\nfor (; a; a--) {{\n{}g(a * 2, a / 3, a + 4);\n}} }}", own.repeat(10))
    });
    assert_eq!(regions(&compare("a.c", &class)), [(1..=2, 1..=2, false), (13..=13, 13..=13, false)]);
}
