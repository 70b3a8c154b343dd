//! Takes from a test's result what two hand-ins may have in common by more than chance.

use judge_engine::{TestKind, TestResult, Verdict, regex};
use judge_similarity::internal::WrongOutput;

/// Gives what the program has answered, if that is wrong and is known in full. `test` is the name to show.
pub fn wrong_output(test: &str, result: &TestResult) -> Option<WrongOutput> {
    if result.verdict != Verdict::WrongAnswer {
        None
    } else if result.kind == TestKind::Unit {
        let message = &result.validation.message;
        WrongOutput::new(test, message).filter(|_| shows_a_value(message))
    } else {
        // Two outputs that were cut may differ in what is missing.
        let output = result.output.as_ref().filter(|output| output.left_out.as_u64() == 0)?;
        WrongOutput::new(test, &output.text)
    }
}

/// Whether a unit test's message compares two values. A truth value is none, since it can be wrong in only one way.
fn shows_a_value(message: &str) -> bool {
    regex!(r"(?i)[!=]=|\bexpected\b.*\b(?:was|got)\b").is_match(message)
        && !regex!(r"(?i)\b(?:true|false)\b").is_match(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_test_s_message_counts_only_if_it_shows_a_value() {
        let table = [
            ("expected: <3> but was: <4>", true),
            ("Expected 3 Was 4", true),
            ("assert 4 == 3", true),
            ("AssertionError: 4 != 3", true),
            ("expected: <true> but was: <false>", false),
            ("AssertionError: False is not true", false),
            ("the test fails", false),
        ];
        for (message, counts) in table {
            let mut result = TestResult::unrun("", Verdict::WrongAnswer, message.to_owned());
            result.kind = TestKind::Unit;
            assert_eq!(wrong_output("a", &result).is_some(), counts, "{message}");
        }
    }
}
