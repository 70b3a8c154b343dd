//! The limits that keep the cost of a statement in proportion to its size.

/// The bytes of LaTeX in one statement, with all that it includes.
pub(crate) const MOST_SOURCE_BYTES: usize = 1 << 20;
/// The characters that the macros of one statement may produce.
pub(crate) const MOST_EXPANDED: usize = 200_000;
/// The groups, environments and formulas that may lie within each other.
pub(crate) const MOST_DEPTH: usize = 50;
pub(crate) const MOST_INCLUDES: usize = 200;
pub(crate) const MOST_COLUMNS: usize = 50;
pub(crate) const MOST_FORMULA_BYTES: usize = 16 << 10;
pub(crate) const MOST_FORMULA_COMMANDS: usize = 1000;

/// The limit that a statement or a formula has passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Its text is too long.
    #[error("its LaTeX is larger than the limit of {} MiB", MOST_SOURCE_BYTES >> 20)]
    Size,
    /// Its macros produce too much, perhaps without end.
    #[error("its macros expand past the limit of {MOST_EXPANDED} characters")]
    Expansion,
    /// It is nested too deeply.
    #[error("its groups are nested past the limit of {MOST_DEPTH} levels")]
    Depth,
    /// It includes files too often, perhaps itself.
    #[error("it includes files past the limit of {MOST_INCLUDES}")]
    Includes,
    /// A formula is too long.
    #[error("it is past the limit of {} KiB or {MOST_FORMULA_COMMANDS} commands", MOST_FORMULA_BYTES >> 10)]
    Formula,
}
