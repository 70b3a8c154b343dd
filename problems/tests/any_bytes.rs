//! No bytes make a parser or a validator panic, and none reach a message unescaped.

use std::fmt::{Debug, Display};

use judge_problems::{BadInput, Review, cube, sliding_tree, sokoban};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Mostly the puzzles' own characters, so that the checks behind the first are reached too.
fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![4 => select(&b"UDLRBFudlr \n#.@+$*0159afWOGY;"[..]), 1 => any::<u8>()]
}

fn outputs() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![vec(byte(), 0..40), vec(select(&b"UDLR"[..]), 0..40), vec(select(&b"BDFLRU\n\n"[..]), 0..900)]
}

/// Damages a good input by replacing, inserting and removing bytes, then uses whatever still parses.
fn survives<I: Display + Debug + PartialEq>(
    good: &I,
    edits: &[(Index, u8, u8)],
    output: &[u8],
    parse: fn(&[u8]) -> Result<I, BadInput>,
    validate: fn(&I, &[u8]) -> Review,
) {
    let mut bytes = good.to_string().into_bytes();
    for &(at, kind, byte) in edits {
        let at = at.index(bytes.len());
        drop(bytes.splice(at..at + usize::from(kind != 1), (kind != 2).then_some(byte)));
    }
    for bytes in [&bytes, output] {
        let message = match parse(bytes) {
            Err(error) => error.to_string(),
            Ok(input) => {
                assert_eq!(parse(input.to_string().as_bytes()).as_ref(), Ok(&input));
                let review = validate(&input, output);
                assert!(review.accepted || review.score == 0);
                assert!(
                    !review.explanation.unwrap_or_default().contains(|c: char| c.is_control() && c != '\n')
                );
                review.message
            }
        };
        assert!(
            !message.is_empty() && message.bytes().all(|byte| (b' '..=b'~').contains(&byte)),
            "{message:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_inputs_and_any_outputs(seed: u64, edits in vec((any::<Index>(), 0..3u8, byte()), 0..4), output in outputs()) {
        survives(&cube::generate(seed, &[]).unwrap(), &edits, &output, cube::Input::parse, cube::validate);
        survives(&sliding_tree::generate(seed, &[]).unwrap(), &edits, &output, sliding_tree::Board::parse, sliding_tree::validate);
        survives(&sokoban::generate(seed, &["boxes=1".to_owned()]).unwrap(), &edits, &output, sokoban::Board::parse, sokoban::validate);
    }
}
