//! One test: a cube and the number of moves allowed.

use std::fmt;

use super::Cube;
use crate::BadInput;
use crate::wording::{character, count, excerpt, number, words};

pub(super) const MAX_MOVES: usize = 5;
const COLOURS: &[u8] = b"WOBGYR";

/// An unsolved cube that `n` moves can solve.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    n: usize,
    cube: Cube,
    pub(super) solutions: Vec<String>,
}

impl Input {
    /// Reads `n` and the 24 letters.
    pub fn parse(bytes: &[u8]) -> Result<Self, BadInput> {
        let mut words = words(bytes);
        let (Some(n), Some(letters), None) = (words.next(), words.next(), words.next()) else {
            return Err(bad_input!("expected one line with a number n, a space and 24 letters"));
        };
        let n = number(n)
            .filter(|n| (1..=MAX_MOVES).contains(n))
            .ok_or_else(|| bad_input!("n must be a number from 1 to {MAX_MOVES}, not \"{}\"", excerpt(n)))?;
        if let Some(at) = letters.iter().position(|letter| !COLOURS.contains(letter)) {
            let found = character(&letters[at..]);
            return Err(bad_input!("sticker {at} is {found}; the colours are W, O, B, G, Y and R"));
        }
        let stickers: [u8; 24] = letters
            .try_into()
            .map_err(|_| bad_input!("the cube has {}, not 24", count(letters.len(), "letter")))?;
        for &colour in COLOURS {
            let found = stickers.iter().filter(|&&sticker| sticker == colour).count();
            if found != 4 {
                let found = count(found, "sticker");
                let colour = char::from(colour);
                return Err(bad_input!("the cube has {found} of colour {colour}, not 4"));
            }
        }
        Self::new(n, Cube(stickers))
    }

    pub(super) fn new(n: usize, cube: Cube) -> Result<Self, BadInput> {
        if cube.is_solved() {
            return Err(bad_input!("the cube is already solved"));
        }
        let solutions = cube.solutions(n);
        if solutions.is_empty() {
            return Err(bad_input!("the cube is unsolvable in at most {}", count(n, "move")));
        }
        Ok(Self { n, cube, solutions })
    }

    /// The most moves that a solution may have.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The cube to solve.
    pub fn cube(&self) -> Cube {
        self.cube
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.n, self.cube.0.escape_ascii())
    }
}
