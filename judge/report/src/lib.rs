//! Renders the engine's results for programs to read.

pub mod json;
