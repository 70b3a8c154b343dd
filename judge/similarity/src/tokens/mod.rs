//! Profiles a source that has no grammar, from runs of its tokens.

mod lexer;

use self::lexer::{Token, TokenKind};
use crate::hand_in::File;
use crate::hash::hash;
use crate::profile::{Origin, Profile};

/// Each run of this many tokens is a feature, which outlasts a change a few tokens away.
const SHORT_RUN: usize = 4;
/// So is each run of this many, which fewer hand-ins share by chance.
const LONG_RUN: usize = 8;

pub(crate) fn add_to(profile: &mut Profile, origin: &Origin, file: &File) {
    let mut tokens = lexer::split(&file.path, &file.text);
    let lines = tokens.chunk_by(|a, b| a.line == b.line);
    profile
        .statements
        .extend(lines.map(|line| origin.statement(shape(line), line.len() as u32, line[0].line)));
    tokens.retain(|token| !origin.is_starter(token.line));

    let features = &mut profile.features;
    for run in tokens.windows(SHORT_RUN).chain(tokens.windows(LONG_RUN)) {
        features.add("tokens", shape(run));
    }
    for run in tokens.windows(SHORT_RUN) {
        features.add_named(run.iter().fold(0, |before, token| hash((before, token.text))));
    }
    for literal in tokens.iter().filter(|token| token.kind == TokenKind::Literal) {
        features.add_literal(literal.text);
    }
}

/// In place of a name, the hash has how far back the same name stands in the run. So `a = a + b` is `x = x + y`, and
/// is not `x = y + z`.
fn shape(run: &[Token]) -> u64 {
    run.iter().enumerate().fold(0, |before, (place, token)| match token.kind {
        TokenKind::Name => {
            let mut earlier = run[..place].iter().rev().take(LONG_RUN);
            hash((before, earlier.position(|other| other.text == token.text)))
        }
        _ => hash((before, token.text)),
    })
}
