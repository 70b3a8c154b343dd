//! `cube`: list every short solution of a 2×2×2 cube.

mod generate;
mod input;
mod state;
mod validate;

pub use generate::generate;
pub use input::Input;
pub use state::{Cube, Face};
pub use validate::validate;
