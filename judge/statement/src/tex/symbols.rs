//! The commands that stand for a character in text.

use unicode_normalization::UnicodeNormalization;

use super::tree::{Cursor, Node, plain_text};

/// Each name is followed by its character.
const LETTERS_AND_SIGNS: &str = r#"
    aa å  AA Å  ae æ  AE Æ  oe œ  OE Œ  o ø  O Ø  ss ß  l ł  L Ł  i ı  j ȷ  dh ð  DH Ð  th þ  TH Þ  dj đ  DJ Đ
    ng ŋ  NG Ŋ  # #  $ $  % %  & &  _ _  { {  } }  textbackslash \  backslash \  textasciitilde ~  slash /
    textasciicircum ^  textunderscore _  textbar |  textless <  textgreater >  textbraceleft {  textbraceright }
    textdollar $  textasteriskcentered *  textasciigrave `  textquotesingle '  textquotedbl "  lq ‘  rq ’
    textquoteleft ‘  textquoteright ’  textquotedblleft “  textquotedblright ”  glqq „  grqq “
    guillemotleft «  guillemotright »  guillemetleft «  guillemetright »  textendash –  textemdash —
    ldots …  dots …  textellipsis …  textbullet •  textperiodcentered ·  textdegree °  degree °  textcelsius ℃
    texttrademark ™  textregistered ®  copyright ©  textcopyright ©  S §  P ¶  dag †  ddag ‡  textnumero №  No №
    pounds £  textsterling £  euro €  texteuro €  textyen ¥  textcent ¢  texttimes ×  textmu µ  textpm ±
    textvisiblespace ␣  checkmark ✓  textexclamdown ¡  textquestiondown ¿  textrightarrow →  textleftarrow ←
"#;

/// Each has the combining character, and what it gives without a letter.
const ACCENTS: [(&str, char, &str); 14] = [
    ("`", '\u{300}', "`"),
    ("'", '\u{301}', "´"),
    ("^", '\u{302}', "^"),
    ("~", '\u{303}', "~"),
    ("=", '\u{304}', "¯"),
    ("u", '\u{306}', "˘"),
    (".", '\u{307}', "˙"),
    ("\"", '\u{308}', "¨"),
    ("r", '\u{30a}', "˚"),
    ("H", '\u{30b}', "˝"),
    ("v", '\u{30c}', "ˇ"),
    ("d", '\u{323}', "."),
    ("c", '\u{327}', "¸"),
    ("k", '\u{328}', "˛"),
];

/// Gives the text of the command with this `name`, if it is a symbol, a space or an accent. An accent takes its
/// letter from the `arguments`.
pub(crate) fn symbol(name: &str, arguments: &mut Cursor) -> Option<String> {
    let text = match name {
        " " | ";" | ":" | "space" | "enspace" | "quad" | "qquad" => " ",
        "," | "thinspace" => "\u{202f}",
        "!" => "",
        "symbol" => return character_with_code(&plain_text(arguments.argument())),
        "char" => {
            let count = arguments
                .0
                .iter()
                .map_while(Node::character)
                .take(7)
                .take_while(char::is_ascii_digit)
                .count();
            return character_with_code(&plain_text(arguments.0.split_off(..count)?));
        }
        _ => return accented(name, arguments).or_else(|| named(name).map(str::to_owned)),
    };
    Some(text.to_owned())
}

fn named(name: &str) -> Option<&'static str> {
    let mut words = LETTERS_AND_SIGNS.split_ascii_whitespace();
    std::iter::from_fn(|| words.next().zip(words.next())).find(|(own, _)| *own == name).map(|(_, text)| text)
}

fn character_with_code(code: &str) -> Option<String> {
    char::from_u32(code.parse().ok()?).filter(|character| !character.is_control()).map(String::from)
}

fn accented(name: &str, arguments: &mut Cursor) -> Option<String> {
    let &(_, accent, alone) = ACCENTS.iter().find(|(own, ..)| *own == name)?;
    let argument = arguments.argument();
    let letters = match argument.first().and_then(Node::command) {
        // The forms without a dot only make room for the accent.
        Some(dotless @ ("i" | "j")) => dotless.to_owned(),
        Some(other) => named(other).unwrap_or_default().to_owned(),
        None => plain_text(argument),
    };
    let mut letters = letters.chars();
    let Some(first) = letters.next() else { return Some(alone.to_owned()) };
    Some([first, accent].into_iter().chain(letters).nfc().collect())
}
