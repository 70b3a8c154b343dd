//! Tells from a file's name whether it is an input or an answer, and which files belong together.

/// Of several answers to one input, the one whose word comes first here counts. A file `.out` comes last, because
/// beside a file `.ans` it is what some program has printed.
const ANSWER_WORDS: [&str; 7] = ["expected", "exp", "answer", "ans", "ok", "output", "out"];
const INPUT_WORDS: [&str; 3] = ["in", "inp", "input"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Input,
    /// The number is its word's place in [`ANSWER_WORDS`].
    Answer(usize),
}

/// A name such as `a_input2.txt`, taken apart at the word that says what the file holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct SampleName {
    pub(super) part: Part,
    /// The other words, such as `a` and `2`.
    pub(super) label: Vec<String>,
    /// How many words of the label come before that word.
    position: usize,
    /// Whether that word is the file's ending, as in `big.in`.
    is_ending: bool,
}

impl Part {
    pub(super) fn of_word(word: &str) -> Option<Self> {
        let answer = ANSWER_WORDS.iter().position(|known| *known == word).map(Self::Answer);
        answer.or(INPUT_WORDS.contains(&word).then_some(Self::Input))
    }
}

impl SampleName {
    pub(super) fn parse(name: &str) -> Option<Self> {
        let bare = without_txt(name);
        let ending = bare.rsplit_once('.').map(|(_, ending)| words(ending)).unwrap_or_default();
        let is_ending = ending.first().is_some_and(|word| Part::of_word(word).is_some());
        let is_text_file = bare.len() < name.len();
        let is_plain_ending = ending.iter().skip(usize::from(is_ending)).all(|word| is_number(word));
        if !is_text_file && !is_plain_ending {
            return None;
        }
        let mut label = words(bare);
        let mut position = label.iter().rposition(|word| Part::of_word(word).is_some())?;
        let mut part = Part::of_word(&label.remove(position))?;
        if part != Part::Input && position > 0 && label[position - 1] == "expected" {
            position -= 1;
            part = Part::of_word(&label.remove(position))?;
        }
        Some(Self { part, label, position, is_ending })
    }

    /// The name of a file in a folder such as `in/`, which says what the file holds.
    pub(super) fn in_folder(name: &str, part: Part) -> Self {
        let plain = || Self { part, label: words(without_txt(name)), position: 0, is_ending: false };
        Self { part, ..Self::parse(name).unwrap_or_else(plain) }
    }

    /// Whether the name alone shows that the file is an input, which `notes in class.txt` does not.
    pub(super) fn is_surely_input(&self) -> bool {
        self.is_ending || self.position == 0 || self.label[self.position..].iter().all(|word| is_number(word))
    }

    /// Whether the two names are built in the same way, as `in1.txt` and `out1.txt` are, and `1.out` is not.
    pub(super) fn has_form_of(&self, other: &Self) -> bool {
        self.position == other.position && self.is_ending == other.is_ending
    }
}

/// Splits a name into numbers and words in lower case. A capital after a small letter starts a word.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in name.chars() {
        let goes_on = previous.is_alphanumeric()
            && previous.is_ascii_digit() == letter.is_ascii_digit()
            && !(previous.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

pub(super) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_txt(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, ending)| ending.eq_ignore_ascii_case("txt"))
        .map_or(name, |(bare, _)| bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_and_its_answer_have_the_same_label() {
        let table = [
            ("sample-1.in", "sample-1.out", "sample 1"),
            ("a_1.in", "a_1.ans", "a 1"),
            ("in1.txt", "ans1.txt", "1"),
            ("in_1.txt", "out_1.txt", "1"),
            ("A.in2", "A.ans2", "a 2"),
            ("a_input0.txt", "a_output0.txt", "a 0"),
            ("input.txt", "expected_output.txt", ""),
            ("INPUT.TXT", "OUTPUT.TXT", ""),
            ("inputB.txt", "outputB.txt", "b"),
            ("hello.01.in", "hello.01.ans", "hello 01"),
            ("way-out.in", "way-out.ok", "way out"),
            ("sum.in.3", "sum.out.3", "sum 3"),
            ("1.in.txt", "1.out.txt", "1"),
            ("in", "out", ""),
        ];
        for (input, answer, label) in table {
            let [input, answer] = [input, answer].map(|name| SampleName::parse(name).unwrap());
            assert!(input.part == Part::Input && answer.part != Part::Input, "{input:?} {answer:?}");
            assert!(input.label == answer.label && input.has_form_of(&answer), "{input:?} {answer:?}");
            assert_eq!(input.label.join(" "), label);
        }
    }

    #[test]
    fn other_files_are_no_samples() {
        for name in ["input.cpp", "main.txt", "1.in.bak", "in.py", "index", "notes.txt", "a.ini", "a.in_old"]
        {
            assert_eq!(SampleName::parse(name), None, "{name}");
        }
    }
}
