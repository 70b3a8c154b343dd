//! Numbers as sheets write them.

use unicode_normalization::UnicodeNormalization;

/// Reads a maximum such as `10`, `10,00` or `1,000.00`.
pub(crate) fn parse(text: &str) -> Result<f64, &'static str> {
    let text = text.nfkc().collect::<String>().replace([' ', '\''], "");
    if regex!(r"^[1-9]\d{0,2}[.,]\d{3}$").is_match(&text) {
        return Err("can be read in two ways");
    }
    let pattern = regex!(r"^(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d+))?([eE][+-]\d+)?$");
    let parts = pattern.captures(&text).ok_or("is not a number")?;
    let [whole, fraction, exponent] =
        [1, 2, 3].map(|group| parts.get(group).map_or("", |part| part.as_str()));
    let number: f64 =
        format!("{}.{fraction}0{exponent}", whole.replace(['.', ','], "")).parse().unwrap_or(0.0);
    if number > 0.0 && number < 1e15 { Ok(number) } else { Err("is no use as a maximum") }
}

/// Gives the message for an id that has become a number such as `2.02312E+11`, if `text` is one.
pub(crate) fn rounded_id(text: &str, row: usize) -> Option<String> {
    let advice = "export the file again, and do not save it from a spreadsheet";
    let cause =
        || format!("row {} has the id \"{text}\", which a spreadsheet has rounded; {advice}", row + 1);
    regex!(r"^\d(?:[.,]\d+)?[eE]\+\d+$").is_match(text).then(cause)
}

/// The decimal mark in `text`, if it is a number that surely has one.
pub(crate) fn decimal_mark(text: &str) -> Option<char> {
    regex!(r"^[\d.,]*\d([.,])(?:\d\d?|\d{4,})$").captures(text)?[1].chars().next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maxima_are_read_or_refused_and_never_guessed() {
        for (text, number) in [
            ("10", 10.0),
            ("7,5", 7.5),
            ("100.00000", 100.0),
            ("1.000,00", 1e3),
            ("1\u{a0}000", 1e3),
            ("1,250E+01", 12.5),
        ] {
            assert_eq!(parse(text), Ok(number), "{text}");
        }
        for text in ["1,000", "10.000", "0", "-5", "", "inf", "Pass", "1e3"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
