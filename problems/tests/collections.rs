//! Collections of Sokoban levels, and run-length notation.

use judge_problems::sokoban::{self, collection, expand_moves};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn boards(text: &str) -> Vec<String> {
    collection(text.as_bytes()).unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn the_notations_of_sok_files() {
    let plain = ["#####\n#@$.#\n#####\n"];
    assert_eq!(boards("5#|#pb.#|5#"), plain);
    assert_eq!(boards("Comment:\n###\n#@#\nComment-End:\n#####\n#@$.#\n#####\nSolution\nR\n"), plain);
    assert_eq!(boards("Comment:\n#####\n#@$.#\n#####\n#2\n"), plain);
    assert_eq!(boards("###\n#@#\n###\n-\n###\n#*#\n###\n").len(), 1);
    assert_eq!(boards("Only words, * and #.\n"), [""; 0]);
}

#[test]
fn groups_nest_and_counts_have_several_digits() {
    assert_eq!(expand_moves(b"2(u2(lr))1\n0D").unwrap(), b"ulrlrulrlrDDDDDDDDDD");
    for text in ["3", "(u", "u)", "(2)", "0u", "99999999999999999999999u"] {
        assert!(expand_moves(text.as_bytes()).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn levels_come_back_from_between_any_titles(seed in 0..1000u64, floor in "[ _-]", between in "(;[ -~]{0,9}|[a-z ]{2}e[ -~]{0,9}|)\n") {
        let levels = [seed, seed + 1].map(|seed| sokoban::generate(seed, &["boxes=1".into()]).unwrap().to_string());
        let text: String = levels.iter().map(|level| format!("{between}{}", level.replace(' ', &floor))).collect();
        prop_assert_eq!(boards(&text), levels);
    }

    #[test]
    fn no_text_is_a_panic(text in "[<>/L#@$.*|()0-9 \n-]{0,60}") {
        let levels = collection(text.as_bytes()).unwrap_or_default();
        prop_assert!(levels.iter().all(|board| board.boxes().count() == board.goals().count()));
    }
}
