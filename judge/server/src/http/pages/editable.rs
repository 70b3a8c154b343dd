//! A file as a text area holds it. A browser changes line ends and knows one encoding, and this undoes both.

use judge_engine::Document;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Gives the text for the text area, or `None` if the file is not text.
pub(super) fn text_of(bytes: &[u8]) -> Option<String> {
    let text = match str::from_utf8(bytes) {
        Ok(text) => text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).to_owned(),
        Err(_) if is_utf_16(bytes) => Document::read("", bytes).and_then(Document::into_string).ok()?,
        // In an unknown encoding each byte stands for one character, so that it can be written back.
        Err(_) => bytes.iter().copied().map(char::from).collect(),
    };
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Gives the file that the text area's `text` stands for. If it was not edited, that is exactly the `original`.
pub(super) fn saved(original: &[u8], text: &str) -> Vec<u8> {
    if text_of(original).is_none_or(|shown| shown == text) {
        return original.to_vec();
    }
    let has_crlf = original.windows(2).any(|pair| pair == b"\r\n");
    let text = if has_crlf { &text.replace('\n', "\r\n") } else { text };
    if str::from_utf8(original).is_err() && !is_utf_16(original) {
        let bytes: Option<_> = text.chars().map(|character| u8::try_from(character).ok()).collect();
        return bytes.unwrap_or_else(|| text.into());
    }
    let mark = if original.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    [mark, text].concat().into()
}

fn is_utf_16(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff")
}

#[test]
fn an_edit_changes_only_what_was_edited() {
    let cases: [(&[u8], &[u8]); 5] = [
        (b"\na\n", b"\nb\n"),
        (b"\xef\xbb\xbfa\r\n\r\n", b"\xef\xbb\xbfb\r\n\r\n"),
        (b"a\r\xe9", b"b\n\xe9"),
        (b"a\r\n\n", b"b\r\n\r\n"),
        (b"\xff\xfea\0\xe9\0", b"b\xc3\xa9"),
    ];
    for (original, edited) in cases {
        let text = text_of(original).unwrap();
        assert_eq!(saved(original, &text), original);
        assert_eq!(saved(original, &text.replace('a', "b")), edited);
    }
    assert_eq!(text_of(b"\x89PNG\0"), None);
    assert_eq!(saved(b"\x89PNG\0", "a"), b"\x89PNG\0");
}
