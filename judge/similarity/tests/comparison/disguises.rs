//! Whole programs, disguised in several ways at once.

use fastrand::Rng;
use judge_similarity::internal::{Comparison, HandIn, NOTABLE};

use crate::programs::{function, program};
use crate::support::{compare, file, hand_in, ranked, similarity};

#[test]
fn names_and_the_order_of_functions_do_not_matter() {
    assert_eq!(similarity("a.c", &program(&[1, 2, 3], "a"), &program(&[3, 1, 2], "other")), 1.0);
}

#[test]
fn it_does_not_matter_which_file_a_function_is_in() {
    let files = vec![file("x.cpp", &program(&[2], "b")), file("y.h", &program(&[1], "b"))];
    let class = vec![hand_in("a.c", &program(&[1, 2], "a")), HandIn { files, ..HandIn::default() }];
    assert_eq!(Comparison::new(class, Vec::new(), None).pairs[0].similarity, 1.0);
}

#[test]
fn a_disguised_copy_is_the_only_notable_pair() {
    for seed in 0..10 {
        let mut random = Rng::with_seed(seed);
        let mut class =
            Vec::from_iter((0..8).map(|student| program(&[100 * seed + student, 50 + student], "a")));
        let mut copy = program(&[9999], "padding");
        for original in [50, 100 * seed] {
            let mut lines = function(original, "z");
            for place in 0..4 {
                let moved = random.usize(1..lines.len() - 2);
                lines.swap(moved, moved + 1);
                lines.insert(random.usize(1..lines.len()), format!("int unused{place} = z_1 * {place};"));
            }
            copy += &lines.join("\n");
        }
        class.push(copy);
        let comparison = compare("a.c", &class);
        assert_eq!(ranked(&comparison)[0], (0, 8), "seed {seed}");
        assert!(comparison.pairs[0].similarity > 0.6, "seed {seed}: {:?}", comparison.pairs[0]);
        assert!(comparison.pairs[1].similarity < NOTABLE / 2.0, "seed {seed}: {:?}", comparison.pairs[1]);
    }
}

#[test]
fn code_that_does_not_parse_is_compared() {
    let original = program(&[1, 2], "a");
    let copy = program(&[1, 2], "b");
    let broken =
        [copy.replacen('{', "", 1), copy.replacen(';', "", 3), copy.replacen("if (", "if ((", 1) + "}} @"];
    for broken in broken {
        assert!(similarity("a.c", &original, &broken) > 0.7, "{broken}");
    }
}

#[test]
fn a_language_without_a_grammar_is_compared_by_its_tokens() {
    for (path, comment) in
        [("a.go", "// A comment."), ("a.rb", "# A comment."), ("a.hs", "{- A\ncomment. -}")]
    {
        let copy = program(&[1, 2], "other").replace('\n', &format!(" {comment}\n\n")).replace('(', "(\n");
        let comparison = compare(path, &[program(&[1, 2], "a"), program(&[3, 4], "a"), copy]);
        assert_eq!(ranked(&comparison)[0], (0, 2));
        assert_eq!(comparison.pairs[0].similarity, 1.0, "{path}");
        assert!(comparison.pairs[1].similarity < NOTABLE);
    }
}
