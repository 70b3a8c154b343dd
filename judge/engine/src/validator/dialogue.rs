//! Checks that a program has asked for each line of a dialogue, and shows the dialogue as a terminal would.

use super::matching::search::quoted;
use crate::problem::Turn;

/// A dialogue as it has gone.
#[derive(Clone, Copy)]
pub(crate) struct Dialogue<'a> {
    pub(crate) turns: &'a [Turn],
    /// For each time that the program asked for a line, this is how much of `stdout` it had printed.
    pub(crate) requests: &'a [usize],
    pub(crate) stdout: &'a [u8],
}

impl<'a> Dialogue<'a> {
    /// Says where the program has left the turns that it had to take, if it has.
    pub(crate) fn fault(self) -> Option<String> {
        let mut start = 0;
        let mut moment = "at the start".to_owned();
        for (index, Turn { prompt, reply }) in self.turns.iter().enumerate() {
            let Some(&end) = self.requests.get(index) else {
                return Some(format!("it should have asked for input {moment}, but it ended"));
            };
            let has_prompt = |text: &[u8]| memchr::memmem::find(text, prompt.as_bytes()).is_some();
            if !has_prompt(&self.stdout[start..end]) {
                let is_late = start == end && has_prompt(&self.stdout[end..]);
                let advice = if is_late { "; print it first, and flush the output" } else { "" };
                let prompt = quoted(prompt.as_bytes());
                return Some(format!("it asked for input {moment} without the prompt {prompt}{advice}"));
            }
            start = end;
            moment = match reply.as_deref() {
                None | Some("") => "after an empty line".to_owned(),
                Some(reply) => format!("after {}", quoted(reply.as_bytes())),
            };
        }
        let has_asked_more = self.requests.len() > self.turns.len();
        has_asked_more.then(|| format!("it should have ended {moment}, but it asked for more input"))
    }

    /// What the program printed after the last line that was typed.
    pub(crate) fn rest(self) -> &'a [u8] {
        &self.stdout[self.typed().last().map_or(0, |(place, _)| place)..]
    }

    /// The output, with each typed line in its place.
    pub(crate) fn shown(self) -> Vec<u8> {
        let mut shown = Vec::new();
        let mut start = 0;
        for (place, line) in self.typed() {
            shown.extend([&self.stdout[start..place], line.as_bytes(), b"\n"].concat());
            start = place;
        }
        shown.extend(self.rest());
        shown
    }

    /// The lines that the program has read, each with its place in the output.
    fn typed(self) -> impl Iterator<Item = (usize, &'a str)> {
        self.requests.iter().copied().zip(self.turns.iter().filter_map(|turn| turn.reply.as_deref()))
    }
}
