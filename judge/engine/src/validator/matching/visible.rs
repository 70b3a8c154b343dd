//! Shows what a reader could not see in a difference.

/// The text with each invisible character as `<U+00A0>`, and each byte that is not UTF-8 as `<0xE9>`.
pub(super) fn shown(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_invisible(character) {
                text += &format!("<{}>", code(character));
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("<0x{byte:02X}>")));
    }
    text
}

/// Names the first characters that differ, if they may look alike, as a Latin and a Cyrillic `a` do.
pub(super) fn first_difference(right: &[u8], given: &[u8]) -> Option<String> {
    let mut pairs = str::from_utf8(right).ok()?.chars().zip(str::from_utf8(given).ok()?.chars());
    let (right, given) = pairs.find(|(right, given)| right != given)?;
    let may_look_alike = [right, given].iter().any(|letter| !letter.is_ascii())
        && ![right, given].into_iter().any(is_invisible);
    may_look_alike.then(|| format!("; it has {} where {} is expected", code(given), code(right)))
}

/// At most `most` bytes from `start` on, without a part of a character at either end.
pub(super) fn whole_characters(text: &[u8], start: usize, most: usize) -> std::ops::Range<usize> {
    let is_inside = |at: &usize| text.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let boundary = |at: usize| (at.saturating_sub(3)..=at).rfind(|at| !is_inside(at)).unwrap_or(at);
    boundary(start)..boundary(text.len().min(start + most)).max(boundary(start))
}

fn code(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

fn is_invisible(character: char) -> bool {
    let has_no_width = matches!(
        character,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{ffa0}' | '\u{e0000}'..='\u{e01ef}'
    );
    has_no_width
        || ((character.is_whitespace() || character.is_control()) && !character.is_ascii_whitespace())
}
