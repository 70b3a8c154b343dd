//! Parses a stranger's source with tree-sitter, within limits of time and memory.
//!
//! The parser can be stopped between its steps, but not within the last one. If a source ends within something long
//! and ambiguous, such as `a < b < c,` many times over, that step takes quadratic time and memory, and a few kilobytes
//! can exhaust the machine. So the source is given piece by piece, each as an edit of the tree so far. That makes the
//! last step run early and often, and its cost shows while it is still small.

use std::ops::ControlFlow;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Point, Tree};

use crate::language::Language;
use crate::left_out::{Cause, DEEPEST};

const PIECE_BYTES: usize = 2048;
/// A piece usually takes less than a millisecond.
const PIECE_TIME: Duration = Duration::from_millis(150);

/// Gives `None` if the path's language has no grammar, or if parsing would take more CPU time than is `allowed`. What
/// it does take is subtracted from that.
pub fn syntax_tree(path: &str, text: &str, allowed: &mut Duration) -> Option<Tree> {
    parse(Language::of(path)?, text, allowed).ok()
}

pub(crate) fn parse(language: Language, text: &str, allowed: &mut Duration) -> Result<Tree, Cause> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).expect("the grammars fit the parser");
    let mut tree: Option<Tree> = None;
    let mut edit = appending(Point::default(), 0, &[]);
    loop {
        let start = edit.new_end_byte;
        let end = text.len().min(start + PIECE_BYTES);
        edit = appending(edit.new_end_position, start, &text.as_bytes()[start..end]);
        tree.iter_mut().for_each(|tree| tree.edit(&edit));
        let before = *allowed;
        let longer = run(&mut parser, &text.as_bytes()[..end], tree.as_ref(), allowed)?;
        if before - *allowed > PIECE_TIME {
            return Err(Cause::Unparsable);
        }
        if end == text.len() {
            // How the parser recovers from an error depends on where the pieces end. Parsing such a source once more
            // as a whole keeps its tree the same whatever its layout.
            let needs_whole_parse = start > 0 && longer.root_node().has_error();
            return if needs_whole_parse {
                run(&mut parser, text.as_bytes(), None, allowed)
            } else {
                Ok(longer)
            };
        } else if ends_deeply(&longer) {
            return Err(Cause::DeeplyNested);
        }
        tree = Some(longer);
    }
}

/// The edit that adds a `piece` to a text which ends at this position and this byte.
fn appending(position: Point, byte: usize, piece: &[u8]) -> InputEdit {
    let step = |Point { row, column }, byte: &u8| match byte {
        b'\n' => Point::new(row + 1, 0),
        _ => Point::new(row, column + 1),
    };
    InputEdit {
        start_byte: byte,
        old_end_byte: byte,
        new_end_byte: byte + piece.len(),
        start_position: position,
        old_end_position: position,
        new_end_position: piece.iter().fold(position, step),
    }
}

/// Runs the parser once, and subtracts the time that it takes from what is `allowed`.
fn run(parser: &mut Parser, text: &[u8], old: Option<&Tree>, allowed: &mut Duration) -> Result<Tree, Cause> {
    let started = cpu_time();
    let is_late = || cpu_time() - started > *allowed;
    let mut progress =
        |_: &ParseState| if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    let tree =
        parser.parse_with_options(&mut read, old, Some(ParseOptions::new().progress_callback(&mut progress)));
    *allowed = allowed.saturating_sub(cpu_time() - started);
    tree.ok_or(Cause::Unparsable)
}

/// Whether the last token lies deeper in the tree than the limit. The parser finishes quickly if the text so far
/// happens to be valid, so its time does not show how much a syntax error in the next piece would cost.
fn ends_deeply(tree: &Tree) -> bool {
    let mut cursor = tree.walk();
    (0..DEEPEST).all(|_| cursor.goto_last_child())
}

/// The time that this thread has computed, which other work on the machine does not add to.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
