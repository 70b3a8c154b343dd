//! The result of comparing a class. This first form only fixes the types.
#![allow(missing_docs)]

use std::ops::RangeInclusive;

use crate::hand_in::{File, HandIn, WrongOutput};

pub const MOST_HAND_INS: usize = 10_000;
pub const MOST_FILE_BYTES: usize = 512 * 1024;
pub const NOTABLE: f64 = 0.5;

pub struct Comparison {
    pub hand_ins: Vec<HandIn>,
    pub pairs: Vec<Pair>,
    pub distribution: [usize; 20],
    pub clusters: Vec<Vec<usize>>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub similarity: f64,
}

pub struct LeftOut {
    pub hand_in: Option<usize>,
    pub path: String,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Binary,
    TooLarge,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "it is {self:?}")
    }
}

pub struct Match {
    pub a: Region,
    pub b: Region,
    pub is_common: bool,
}

pub struct Region {
    pub file: usize,
    pub lines: RangeInclusive<usize>,
}

pub struct SharedOutput<'c> {
    pub output: &'c WrongOutput,
    pub hand_ins: usize,
}

impl Comparison {
    pub fn new(hand_ins: Vec<HandIn>, _base: Vec<File>, _top: Option<usize>) -> Self {
        Self { hand_ins, pairs: vec![], distribution: [0; 20], clusters: vec![], left_out: vec![] }
    }

    pub fn matches(&self, _pair: &Pair) -> Vec<Match> {
        vec![]
    }

    pub fn shared_wrong_outputs(&self, pair: &Pair) -> Vec<SharedOutput<'_>> {
        self.hand_ins[pair.a]
            .wrong_outputs
            .iter()
            .filter(|output| output.key == 0)
            .map(|output| SharedOutput { output, hand_ins: 2 })
            .collect()
    }
}
