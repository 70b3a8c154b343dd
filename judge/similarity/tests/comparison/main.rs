//! Tests of the comparison through its interface. The command's own tests are with those of the binary.

mod bad_input;
mod class;
mod disguises;
mod programs;
mod regions;
mod rewrites;
mod support;
