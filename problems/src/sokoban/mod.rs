//! `sokoban`: push every box onto a goal.

mod board;
mod generate;
mod rooms;
mod scramble;
mod validate;

pub use board::Board;
pub use generate::generate;
pub use validate::validate;
