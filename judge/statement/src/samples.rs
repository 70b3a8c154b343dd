//! Samples in Markdown. Each part of one is a fenced block with a label such as `input1`, as in Hydro's statements.

use crate::markdown::code_block;

/// The next sample takes the place of this mark, which is that of Kattis's Markdown.
pub const NEXT_SAMPLE: &str = "{{nextsample}}";
pub(crate) const REMAINING_SAMPLES: &str = "{{remainingsamples}}";

/// What a statement shows of one test.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sample {
    /// An input, and its answer if it has one.
    Files(String, Option<String>),
    /// A dialogue. The submission reads the lines that start with `<`, and writes those that start with `>`.
    Interaction(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Input,
    Output,
    Interaction,
}

impl Part {
    const ALL: [Self; 3] = [Self::Input, Self::Output, Self::Interaction];

    fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Interaction => "interaction",
        }
    }

    /// Gives the part and the number of the sample, if a fenced block with this label is one.
    pub(crate) fn of_label(label: &str) -> Option<(Self, usize)> {
        Self::ALL.into_iter().find_map(|part| Some((part, label.strip_prefix(part.word())?.parse().ok()?)))
    }
}

impl Sample {
    pub(crate) fn markdown(&self, number: usize) -> String {
        let block = |part: Part, text: &str| code_block(&format!("{}{number}", part.word()), text);
        match self {
            Self::Files(input, None) => block(Part::Input, input),
            Self::Files(input, Some(answer)) => {
                format!("{}\n\n{}", block(Part::Input, input), block(Part::Output, answer))
            }
            Self::Interaction(lines) => block(Part::Interaction, lines),
        }
    }
}

/// Tells whether a statement has a sample's block in its text.
pub fn has_sample_blocks(markdown: &str) -> bool {
    let mut fences = markdown.lines().filter(|line| line.starts_with("```"));
    fences.any(|line| Part::of_label(line.trim_start_matches('`').trim()).is_some())
}

/// Puts the samples in place of the statement's marks. It also gives the Markdown of those that no mark asked for.
pub fn place_samples(markdown: &str, samples: &[Sample]) -> (String, String) {
    let mut blocks = samples.iter().zip(1..).map(|(sample, number)| sample.markdown(number));
    let mut placed = String::new();
    let mut copied = 0;
    for (start, _) in markdown.match_indices("{{") {
        let marks = [(NEXT_SAMPLE, 1), (REMAINING_SAMPLES, usize::MAX)];
        // A mark may follow a brace, and is then found one byte further on.
        let start = start + usize::from(markdown[start..].starts_with("{{{"));
        let Some((mark, count)) = marks.into_iter().find(|(mark, _)| markdown[start..].starts_with(mark))
        else {
            continue;
        };
        placed += &markdown[copied..start];
        for block in blocks.by_ref().take(count) {
            placed.truncate(placed.trim_end().len());
            placed += &format!("\n\n{block}\n\n");
        }
        copied = markdown.len() - markdown[start + mark.len()..].trim_start_matches('\n').len();
    }
    (placed + &markdown[copied..], Vec::from_iter(blocks).join("\n\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_take_the_samples_in_order() {
        let samples = [
            Sample::Files("```\n".into(), Some("2".into())),
            Sample::Interaction("<1\n".into()),
            Sample::Files(String::new(), None),
        ];
        let (placed, rest) = place_samples("a\n\n{{nextsample}}\n\nb {{other}}", &samples);
        assert_eq!(placed, "a\n\n````input1\n```\n````\n\n```output1\n2\n```\n\nb {{other}}");
        assert_eq!(rest, "```interaction2\n<1\n```\n\n```input3\n```");
        assert!(has_sample_blocks(&placed));

        let (placed, rest) = place_samples("{{remainingsamples}}x{{nextsample}}", &samples[1..2]);
        assert_eq!(placed.trim(), "```interaction1\n<1\n```\n\nx");
        assert_eq!(rest, "");
    }
}
