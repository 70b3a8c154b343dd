//! `sliding-tree`: slide the tiles until their lines form one tree.

mod board;
mod generate;
mod validate;

pub use board::Board;
pub use generate::generate;
pub use validate::validate;
