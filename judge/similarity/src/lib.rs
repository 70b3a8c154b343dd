//! Finds the hand-ins of a class that are alike. It reads no file.

mod comparison;
mod hand_in;

/// What the judge's other crates use. It is no interface, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::comparison::*;
    pub use crate::hand_in::{File, HandIn, WrongOutput};
}
