//! Renders the engine's results: as pages for people, and as documents for programs.

pub mod comparison;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod text;

mod view;

pub use view::View;
