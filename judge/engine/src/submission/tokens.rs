//! Splits sources with the syntax of C or Java into tokens.

/// Removes comments and literals, so that a `main` in a comment is not taken for an entry point.
pub(super) fn code_only(text: &str) -> String {
    // No closing mark is required, so that no failed match scans the rest of the file again.
    let skipped = regex!(
        r#"//[^\n]*|/\*(?s:.*?)(?:\*/|\z)|"""(?s:.*?)(?:"""|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'"#
    );
    skipped.replace_all(text, " ").into_owned()
}

/// A token is a name, a number, or any other single character but white space.
pub(super) fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let first = code.chars().next()?;
        let name_length = code.find(|letter| !is_in_name(letter)).unwrap_or(code.len());
        let (token, rest) = code.split_at(name_length.max(first.len_utf8()));
        code = rest;
        Some(token)
    })
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}
