//! Hand-ins as students have them: whole trees, with more in them than the program.

mod choice;
mod conventions;
mod harness;

use crate::support::*;
