//! Rewrites one of JavaScript's regular expressions, which has no flags, in the syntax of `regex-lite`.

/// All that `\s` matches in JavaScript, as the inside of a class.
const SPACES: &str = r"\s\u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}\u{feff}";

/// The error names a feature that cannot be searched for in bounded time.
pub(super) fn translate(pattern: &str) -> Result<String, String> {
    let tokens = regex!(
        r"(?s)\[(\^?)((?:\\.|[^\]\\])*)\]|\(\?<?[=!]|\{\d+(?:,\d*)?\}|\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|k<|.)|."
    );
    let mut translated = String::new();
    for token in tokens.captures_iter(pattern) {
        translated += &match &token[0] {
            "[]" => r"[^\s\S]".to_owned(),
            "[^]" => r"[\s\S]".to_owned(),
            _ if token.get(2).is_some() => format!("[{}{}]", &token[1], class(&token[2])),
            "(?=" | "(?!" | "(?<=" | "(?<!" => return Err(unsupported("looks ahead or behind", &token[0])),
            text if regex!(r"^\\(?:[1-9]|k<)").is_match(text) => {
                return Err(unsupported("refers back", text));
            }
            "." => r"[^\n\r\u{2028}\u{2029}]".to_owned(),
            "{" | "}" | "]" => regex_lite::escape(&token[0]),
            r"\s" => format!("[{SPACES}]"),
            r"\S" => format!("[^{SPACES}]"),
            r"\b" | r"\B" => token[0].to_owned(),
            text => escape(text).unwrap_or(text.to_owned()),
        };
    }
    Ok(translated)
}

/// Translates the inside of a class, where only `-` between two characters and `\` are special in JavaScript.
fn class(inside: &str) -> String {
    let tokens = regex!(r"(?s)\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|.)|.").find_iter(inside);
    let tokens: Vec<&str> = tokens.map(|token| token.as_str()).collect();
    let is_set = |token: &str| regex!(r"^\\[dDsSwW]").is_match(token);
    let member = |token: &str| match token {
        r"\s" => SPACES.to_owned(),
        r"\b" => r"\x08".to_owned(),
        _ => escape(token).unwrap_or_else(|| regex_lite::escape(token)),
    };
    let mut translated = String::new();
    let mut rest = &tokens[..];
    loop {
        rest = match rest {
            [low, "-", high, after @ ..] if !is_set(low) && !is_set(high) => {
                translated += &format!("{}-{}", member(low), member(high));
                after
            }
            [single, after @ ..] => {
                translated += &member(single);
                after
            }
            [] => return translated,
        };
    }
}

/// Translates a token that starts with a backslash. Before a letter without a meaning, JavaScript ignores that.
fn escape(token: &str) -> Option<String> {
    Some(match token.strip_prefix('\\')? {
        "0" => r"\x00".to_owned(),
        rest if rest.is_empty() || regex!(r"^(?:[dDsSwWfnrtv]|[ux].+)$").is_match(rest) => token.to_owned(),
        literal => regex_lite::escape(literal),
    })
}

fn unsupported(what: &str, token: &str) -> String {
    format!("its regular expression {what} with `{token}`, which the judge cannot search for in bounded time")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_what_it_does_in_javascript() {
        let table = [
            (r"^a[^]b$", "a\nb", "ab"),
            (r"^{a: \d{2}}$", "{a: 12}", "{a: 1}"),
            (r"^[\w-.]+\/[[a]$", "a-b.c/[", "a,/["),
            (r"^[a&&b~~+--]+$", "a&~,", "c"),
            (r"\<a\>\A\z\:", "<a>Az:", "a"),
            (r"a\sb", "a\u{a0}b", "a_b"),
            (r"^a.b]$", "a-b]", "a\rb]"),
            (r"^(?<n>\u00e9|\x41)[^\s\]]\b", "Ab", "A]"),
        ];
        for (pattern, matching, other) in table {
            let regex = regex_lite::Regex::new(&translate(pattern).unwrap()).unwrap();
            assert!(regex.is_match(matching) && !regex.is_match(other), "{pattern}");
        }
        assert!(translate("(?=a)").unwrap_err().contains("looks ahead"));
        assert!(translate(r"(a)\1").unwrap_err().contains("refers back"));
    }
}
