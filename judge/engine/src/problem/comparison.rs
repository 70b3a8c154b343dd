//! The ways in which a text that a program wrote is compared with the one that is expected.

use regex_lite::{Regex, RegexBuilder};

use crate::text;

/// A search takes time in proportion to the size of the compiled pattern times that of the text. This limit on their
/// product, both in bytes, keeps the worst search to a few seconds.
const MOST_SEARCH_WORK: usize = 1 << 32;
/// The sizes of compiled patterns that are told apart, as powers of two.
const PATTERN_SIZES: std::ops::RangeInclusive<u32> = 10..=20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub(crate) method: Method,
    /// Whether the letters from A to Z match in either case.
    pub(crate) ignores_case: bool,
    /// Whether CRLF becomes LF, and white space at both ends is dropped, as GitHub Classroom does it. That holds for
    /// both texts, but never for a regular expression.
    pub(crate) trims: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// The bytes are the same.
    Exact,
    /// The words are the same, whatever white space lies between them.
    Tokens,
    /// The expected text is somewhere in the output.
    Contains,
    /// The expected text is a regular expression, which matches somewhere in the output.
    Regex,
    /// The lines are the same, in any order.
    Lines,
}

/// What is made the same in an output and its answer before they are compared. Each forgives all that the one before
/// it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NormalForm {
    /// A line may end with CRLF, and the last one with nothing.
    LineEnds,
    /// White space at the end of a line and of the text does not matter.
    TrimmedLines,
    /// Each line has the same tokens.
    TokensByLine,
    /// Blank lines do not matter.
    TokensByFilledLine,
    SortedLines,
    SortedTokens,
    /// Only the number of each letter matters, in either case.
    SortedLetters,
}

/// A regular expression whose search takes a bounded time.
pub(crate) struct BoundedRegex {
    pub(crate) regex: Regex,
    /// The size of the longest text that may be searched.
    pub(crate) most_bytes: usize,
}

impl Comparison {
    /// The error says why `expected` is no regular expression, if it has to be one.
    pub(crate) fn check_expected(self, expected: &[u8]) -> Result<(), String> {
        if self.method == Method::Regex {
            BoundedRegex::new(expected, self.ignores_case)?;
        }
        Ok(())
    }
}

impl Method {
    /// What a file with these contents expects. The line end that closes it is no part of what is searched for.
    pub(crate) fn expected_in(self, contents: Vec<u8>) -> Vec<u8> {
        if !matches!(self, Self::Contains | Self::Regex) {
            return contents;
        }
        let mut expected = text::clean(contents);
        expected.pop_if(|last| *last == b'\n');
        expected
    }
}

impl From<Method> for Comparison {
    fn from(method: Method) -> Self {
        Self { method, ignores_case: false, trims: false }
    }
}

impl BoundedRegex {
    /// The error says what is wrong with the pattern.
    pub(crate) fn new(pattern: &[u8], ignores_case: bool) -> Result<Self, String> {
        let pattern = String::from_utf8_lossy(pattern);
        let mut builder = RegexBuilder::new(&pattern);
        builder.case_insensitive(ignores_case);
        // The crate does not tell a pattern's size, but it refuses one that is past a limit.
        let mut cause = String::new();
        for size in PATTERN_SIZES.map(|power| 1 << power) {
            match builder.size_limit(size).build() {
                Ok(regex) => return Ok(Self { regex, most_bytes: MOST_SEARCH_WORK / size }),
                Err(error) => cause = error.to_string(),
            }
        }
        Err(format!("not a regular expression that the judge can use: {cause}"))
    }
}
