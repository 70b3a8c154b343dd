//! Splits markup into tags and text. Nothing of it is copied to a page: callers write the tags that they know anew.

/// A tag longer than this is text, which bounds the search for its end.
const MOST_TAG_BYTES: usize = 2048;

pub(crate) enum Piece<'a> {
    Text(&'a str),
    Tag(Tag<'a>),
}

pub(crate) struct Tag<'a> {
    pub(crate) source: &'a str,
    /// It is in lower case, and so are the names of the attributes.
    pub(crate) name: String,
    pub(crate) is_end: bool,
    pub(crate) attributes: Vec<(String, &'a str)>,
}

impl<'a> Tag<'a> {
    pub(crate) fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|&(_, value)| value)
    }

    /// Reads the tag at the start of `text`.
    fn read(text: &'a str) -> Option<Self> {
        let mut bytes = text.bytes().enumerate().take(MOST_TAG_BYTES).skip(1);
        let (end, _) = bytes.find(|(_, byte)| b"<>".contains(byte)).filter(|&(_, byte)| byte == b'>')?;
        let is_end = text.starts_with("</");
        let (name, mut rest) = split_name(&text[1 + usize::from(is_end)..end]);
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return None;
        }
        let mut attributes = Vec::new();
        while !rest.trim_start().trim_start_matches('/').is_empty() {
            let (key, after) = split_name(rest.trim_start());
            if key.is_empty() {
                return None;
            }
            let (value, after) = match after.trim_start().strip_prefix('=') {
                Some(value) => split_value(value.trim_start())?,
                None => ("", after),
            };
            attributes.push((key.to_ascii_lowercase(), value));
            rest = after;
        }
        Some(Self { source: &text[..=end], name: name.to_ascii_lowercase(), is_end, attributes })
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "-:_".contains(next));
    text.split_at(text.len() - rest.len())
}

fn split_value(text: &str) -> Option<(&str, &str)> {
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote),
        _ => Some(text.split_once(char::is_whitespace).unwrap_or((text, ""))),
    }
}

/// Comments are left out.
pub(crate) fn pieces(markup: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut copied = 0;
    for (start, _) in markup.match_indices('<') {
        if start < copied {
            continue;
        }
        let rest = &markup[start..];
        if rest.starts_with("<!--") {
            pieces.push(Piece::Text(&markup[copied..start]));
            copied = start + rest.find("-->").map_or(rest.len(), |end| end + "-->".len());
        } else if let Some(tag) = Tag::read(rest) {
            pieces.push(Piece::Text(&markup[copied..start]));
            copied = start + tag.source.len();
            pieces.push(Piece::Tag(tag));
        }
    }
    pieces.push(Piece::Text(&markup[copied..]));
    pieces.retain(|piece| !matches!(piece, Piece::Text("")));
    pieces
}

/// Makes text safe between tags and in a quoted attribute.
pub(crate) fn escaped(text: &str) -> String {
    escaped_but_entities(&text.replace('&', "&amp;"))
}

/// Like [`escaped`], for text that was written as HTML. A browser never takes an entity for markup.
pub(crate) fn escaped_but_entities(text: &str) -> String {
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Replaces the entities that an address or a formula needs when it is written in HTML.
pub(crate) fn unescaped(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", " ").replace("&amp;", "&")
}
