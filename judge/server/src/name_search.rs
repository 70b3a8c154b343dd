//! Finds people by any part of their names, whatever the letter case and the accents.

use judge_classroom::name_words;

/// These letters have no accent to take off, yet someone whose keyboard lacks them types the plain ones.
const PLAIN_LETTERS: [(char, &str); 11] = [
    ('ß', "ss"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ø', "o"),
    ('đ', "d"),
    ('ð', "d"),
    ('þ', "th"),
    ('ħ', "h"),
    ('ı', "i"),
    ('ł', "l"),
    ('ς', "σ"),
];

/// The words that someone has typed into a search field.
pub(crate) struct NameSearch(Vec<String>);

impl NameSearch {
    pub(crate) fn new(typed: &str) -> Self {
        Self(typed.split([' ', ',']).map(folded).filter(|word| !word.is_empty()).collect())
    }

    /// Each word must be part of one of the names, in any order. A search without words finds everyone.
    pub(crate) fn finds(&self, name: &str, full_name: &str) -> bool {
        self.0.is_empty() || {
            let names = format!("{} {}", folded(name), folded(full_name));
            self.0.iter().all(|word| names.contains(word))
        }
    }
}

/// Gives only the letters and digits, in lower case and without accents. Names also sort well by it.
pub(crate) fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in name_words(text).concat().chars() {
        match PLAIN_LETTERS.iter().find(|(own, _)| *own == letter) {
            Some((_, plain)) => folded.push_str(plain),
            None => folded.push(letter),
        }
    }
    folded
}

#[test]
fn a_person_is_found_however_the_name_is_typed() {
    let cases = [
        (
            "Zoë O'Brien-Núñez",
            &["zoe", "ZOË", "Zoe\u{308}", "nunez, zoe", "obrien", "o’brien", "Brien-Nu", "S12"][..],
        ),
        ("Łukasz Sørensen Weiß", &["lukasz sorensen", "WEISS", " "]),
        ("İlkay Işık", &["ilkay", "ISIK"]),
        ("Οδυσσέας", &["ΟΔΥΣΣΕΑΣ"]),
        ("王小明", &["小明"]),
    ];
    for (full_name, searches) in cases {
        for typed in searches {
            assert!(NameSearch::new(typed).finds("s123", full_name), "{typed}");
        }
        assert!(!NameSearch::new(&format!("{} x", searches[0])).finds("s123", full_name));
    }
}
