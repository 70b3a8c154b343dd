//! Decodes, compares and lists the names of people and files, and makes them fit for a path.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP850;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Reads the names in one archive or folder, which need not say what their encoding is.
pub(crate) struct Decoder {
    /// The encoding of the names that are not UTF-8. `None` stands for the DOS code page that Windows uses in the West.
    legacy: Option<&'static Encoding>,
}

impl Decoder {
    pub(crate) fn fitting<'n>(names: impl Iterator<Item = &'n [u8]>) -> Self {
        let sample: Vec<&[u8]> = names.filter(|name| str::from_utf8(name).is_err()).take(2000).collect();
        let sample = sample.join(&b' ');
        // In Latin script, few accented letters follow each other. DOS has most of them in the ranges below.
        let runs: Vec<&[u8]> = sample.split(u8::is_ascii).filter(|run| !run.is_empty()).collect();
        let is_dos = |run: &[u8]| match run {
            [0xb5..=0xb7 | 0xc6] => true,
            _ => run.len() <= 2 && matches!(run[0], 0x80..=0xa5),
        };
        let is_japanese = || {
            let text = encoding_rs::SHIFT_JIS.decode_without_bom_handling_and_without_replacement(&sample);
            runs.iter().any(|run| run.len() > 2) && text.is_some()
        };
        let legacy = (2 * runs.iter().filter(|run| is_dos(run)).count() < runs.len() || is_japanese())
            .then(|| legacy_encoding(&sample));
        Self { legacy }
    }

    /// The result is in composed Unicode, since macOS writes accents apart from their letters.
    pub(crate) fn decode(&self, name: &[u8]) -> String {
        match (str::from_utf8(name), self.legacy) {
            (Ok(name), _) if name.is_ascii() => name.to_owned(),
            (Ok(name), _) => name.nfc().collect(),
            (_, Some(encoding)) => encoding.decode_without_bom_handling(name).0.nfc().collect(),
            (_, None) => oem_cp::decode_string_complete_table(name, &DECODING_TABLE_CP850),
        }
    }
}

/// The encoding that fits text that is not UTF-8.
pub(crate) fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// The words of a text, in lower case and without accents.
pub fn words(text: &str) -> Vec<String> {
    let folded: String =
        text.nfd().filter(|&mark| !is_combining_mark(mark)).flat_map(char::to_lowercase).collect();
    let words = folded.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word.nfc().collect()).collect()
}

/// Whether one name has all the words of the other, as `Okafor, Lina` and `lokafor Lina Okafor` do.
pub(crate) fn may_be_one_person(one: &str, other: &str) -> bool {
    let has_all = |long: &[String], short: &[String]| {
        // Moodle drops an apostrophe from a folder's name, which joins two words.
        short.iter().all(|word| long.contains(word)) || long.concat().ends_with(&short.concat())
    };
    let one = words(one);
    let other = words(other);
    has_all(&one, &other) || has_all(&other, &one)
}

/// A key that is the same for `Okafor, Lina` and `lina_okafor`.
pub(crate) fn person_key(name: &str) -> String {
    let mut words = words(name);
    words.sort_unstable();
    words.join(" ")
}

/// An id in lower case, and without the characters that keep a spreadsheet from taking it for a number.
pub(crate) fn id_key(text: &str) -> String {
    text.trim_start_matches(['#', '\'', '=']).trim_matches('"').trim().to_lowercase()
}

/// The digits of an id that is a number, however a spreadsheet has rewritten it.
pub(crate) fn number_key(id: &str) -> Option<String> {
    let digits = regex!("^(\\d+|\\d{1,3}(?:[,. \u{a0}\u{202f}]\\d{3})+)(?:[.,]00?)?$").captures(id)?;
    let digits = digits[1].replace(|character: char| !character.is_ascii_digit(), "");
    Some(digits.trim_start_matches('0').to_owned())
}

/// Reduces a text to at most 100 bytes of letters, digits and hyphens.
pub(crate) fn slug(text: &str) -> String {
    let mut slug = words(text).join("-");
    while slug.len() > 100 {
        slug.pop();
    }
    slug
}

/// A slug that no other id has.
pub(crate) fn unique_slug(id: &str) -> String {
    match slug(id) {
        slug if slug == id => slug,
        slug => format!("{slug}.{}", &hash(id)[..10]).trim_start_matches('.').to_owned(),
    }
}

/// Lists the first few `items`, and says how many more there are.
pub(crate) fn some_of<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub(crate) fn hash(bytes: impl AsRef<[u8]>) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

pub(crate) fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, IBM866, SHIFT_JIS, WINDOWS_1252};

    use super::*;

    #[test]
    fn legacy_names_are_read_in_their_encoding() {
        let decoded = |bytes: &[u8]| Decoder::fitting([bytes].into_iter()).decode(bytes);
        assert_eq!(decoded(b"Jos\x82 M\x81ller/solve.c"), "José Müller/solve.c");
        assert_eq!(decoded(b"S\x9bren Gon\x87alves Jo\xc6o"), "Søren Gonçalves João");
        assert_eq!(decoded("Zoe\u{308}".as_bytes()), "Zoë");
        let table = [
            (WINDOWS_1252, "José Müller/Zoë Lefèvre"),
            (IBM866, "Иван Петров/решение.c"),
            (SHIFT_JIS, "山田さくら/課題のソース.c"),
            (GBK, "张伟的作业/魔方程序.c"),
            (BIG5, "陳小明的作業/魔術方塊.c"),
            (EUC_KR, "김민준 과제/풀이.c"),
        ];
        for (encoding, name) in table {
            assert_eq!(decoded(&encoding.encode(name).0), name, "{}", encoding.name());
        }
    }

    #[test]
    fn ids_that_look_alike_get_files_of_their_own() {
        let slugs = ["ann-lee", "Ann Lee", "ann_lee", "../ann lee", "..", "?"].map(unique_slug);
        assert_eq!(slugs.iter().collect::<std::collections::BTreeSet<_>>().len(), 6);
        assert!(slugs.iter().all(|slug| !slug.contains('/') && !slug.starts_with('.')));
    }
}
