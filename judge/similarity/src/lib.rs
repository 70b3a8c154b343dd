//! Finds the hand-ins of a class that are alike: sources in, ranked pairs and matching regions out. It reads no file.
//!
//! `analysis` turns each hand-in into a profile, through `tree` or, without a grammar, through `tokens`. A profile is a
//! bag of features, which are hashes of small pieces of the program. `index` weighs each feature by how rare it is in
//! the class and scores the pairs, `ranking` orders them, and `regions` finds the lines to show.

mod analysis;
mod comparison;
mod hand_in;
mod hash;
mod index;
mod language;
mod left_out;
mod parser;
mod profile;
mod ranking;
mod regions;
mod starter;
mod tokens;
mod tree;

/// What the judge's other crates use. It is no interface, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::comparison::{Comparison, MOST_HAND_INS, SharedOutput};
    pub use crate::hand_in::{File, HandIn, WrongOutput};
    pub use crate::left_out::{Cause, LeftOut, MOST_FILE_BYTES};
    pub use crate::parser::syntax_tree;
    pub use crate::ranking::{NOTABLE, Pair};
    pub use crate::regions::{Match, Region};
}
