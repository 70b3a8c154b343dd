//! Pieces of messages. Whatever comes from a file is escaped and shortened here.

/// `1 move`, `2 moves`, `2 boxes`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Names the character that `bytes` starts with.
pub(crate) fn character(bytes: &[u8]) -> String {
    let first =
        bytes[..bytes.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    match first {
        Some(' ') => "a space".to_owned(),
        Some('\t') => "a tab".to_owned(),
        Some('\n' | '\r') => "a line break".to_owned(),
        Some(plain) if plain.is_ascii_graphic() => format!("'{plain}'"),
        Some(other) if !other.is_ascii() => format!("the character U+{:04X}", u32::from(other)),
        _ => format!("the byte 0x{:02x}", bytes[0]),
    }
}

/// The start of `bytes` as printable ASCII.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 32;
    let more = if bytes.len() > SHOWN { "..." } else { "" };
    format!("{}{more}", bytes[..bytes.len().min(SHOWN)].escape_ascii())
}

/// The words of an input. Nothing is collected, so a huge file costs no memory.
pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(crate) fn number(word: &[u8]) -> Option<usize> {
    std::str::from_utf8(word).ok()?.parse().ok()
}
