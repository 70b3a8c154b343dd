//! Run-length notation, in which `3r2(ul)` stands for `rrrulul`.

use crate::BadInput;

const MOST_MOVES: usize = 256 << 20;

/// The moves that a solution in run-length notation stands for.
pub fn expand_moves(text: &[u8]) -> Result<Vec<u8>, BadInput> {
    let compact: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    expand(&compact, MOST_MOVES)
}

/// Refuses to give more than `limit` bytes.
pub(super) fn expand(text: &[u8], limit: usize) -> Result<Vec<u8>, BadInput> {
    let wrong = |cause: &str| Err(bad_input!("it is not in run-length notation: {cause}"));
    // Each open bracket has the place where its group starts, and the count before it.
    let mut expanded = Vec::new();
    let mut open = Vec::new();
    let mut count = None::<usize>;
    for &byte in text {
        let (start, times) = match byte {
            b'0'..=b'9' => {
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
                continue;
            }
            b'(' => {
                open.push((expanded.len(), count.take().unwrap_or(1)));
                continue;
            }
            b')' => match open.pop().filter(|_| count.is_none()) {
                Some(group) => group,
                None => return wrong("a `)` closes nothing, or follows a number"),
            },
            _ => {
                expanded.push(byte);
                (expanded.len() - 1, count.take().unwrap_or(1))
            }
        };
        let end = start.saturating_add((expanded.len() - start).saturating_mul(times));
        if times == 0 {
            return wrong("a count is 0");
        } else if end > limit {
            return Err(bad_input!("it expands past the limit of {limit} characters"));
        }
        while expanded.len() < end {
            expanded.extend_from_within(start..start + (expanded.len() - start).min(end - expanded.len()));
        }
    }
    if open.is_empty() && count.is_none() {
        Ok(expanded)
    } else {
        wrong("it ends with a number or an open bracket")
    }
}
