//! The hash that all features are made with.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// It is the same in every run, so a class always gets the same result.
pub(crate) fn hash(value: impl Hash) -> u64 {
    // The fast hash is nearly linear in its last word, so a hash of hashes needs its bits mixed.
    let fast = FxBuildHasher.hash_one(value);
    (fast ^ (fast >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
