//! Files as bytes, and the one place where they become text.

use std::borrow::Cow;
use std::fs::{File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::units::show_size;

/// The most that is read of an input, an answer or an output to check.
pub(crate) const DATA_LIMIT: ByteSize = ByteSize::mib(256);

/// An input, answer or output of at most 256 MiB.
#[derive(Debug)]
pub struct Document {
    name: String,
    limit: ByteSize,
    /// They are `None` past the limit, which is an error for an input and a verdict for an output.
    bytes: Option<Vec<u8>>,
}

impl Document {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_up_to(path, DATA_LIMIT)
    }

    /// Reads a stream, which messages will call `name`.
    pub fn read(name: &str, reader: impl Read) -> Result<Self> {
        Self::read_up_to(name.to_owned(), reader, 0, DATA_LIMIT)
    }

    pub(crate) fn open_up_to(path: &Path, limit: ByteSize) -> Result<Self> {
        Self::open_as(path.display().to_string(), path, limit)
    }

    /// Reads the file at `path`, which messages will call `name`.
    pub(crate) fn open_as(name: String, path: &Path, limit: ByteSize) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io(&name, &error))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Self::read_up_to(name, file, size, limit)
    }

    pub(crate) fn read_up_to(name: String, reader: impl Read, size: u64, limit: ByteSize) -> Result<Self> {
        let bytes = read_up_to(reader, size, limit).map_err(|error| Error::io(&name, &error))?;
        Ok(Self { name, limit, bytes })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes as they are stored.
    pub(crate) fn bytes(&self) -> Result<&[u8]> {
        self.bytes.as_deref().ok_or_else(|| too_large(&self.name, self.limit))
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        self.bytes.ok_or_else(|| too_large(&self.name, self.limit))
    }

    /// Its bytes after [`clean`].
    pub(crate) fn into_clean(self) -> Result<Vec<u8>> {
        self.into_bytes().map(clean)
    }

    /// Its text, with `\n` line ends. It is UTF-8 unless a byte-order mark says otherwise.
    pub fn into_string(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&with_newlines(decode(self.bytes()?).as_bytes())).into_owned())
    }
}

/// Returns `None` past the limit. `stated_size` allows a refusal without reading, but is not trusted.
pub(crate) fn read_up_to(
    reader: impl Read,
    stated_size: u64,
    limit: ByteSize,
) -> io::Result<Option<Vec<u8>>> {
    if stated_size > limit.as_u64() {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(stated_size as usize);
    reader.take(limit.as_u64() + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit.as_u64()).then_some(bytes))
}

pub(crate) fn too_large(name: impl std::fmt::Display, limit: ByteSize) -> Error {
    Error::file(name, format!("is larger than the limit of {}", show_size(limit)))
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Converts a source to UTF-8. Any other encoding is read as Windows-1252, in which every byte is a character.
pub(crate) fn as_utf8(source: &[u8]) -> Vec<u8> {
    let encoding = if str::from_utf8(source).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode_without_bom_handling(source).0.into_owned().into()
}

/// Removes the byte-order mark of a text, and gives it `\n` line ends. Binary data stays as it is.
pub(crate) fn clean(bytes: Vec<u8>) -> Vec<u8> {
    let changed = if let Cow::Owned(cleaned) = cleaned(&bytes) { Some(cleaned) } else { None };
    changed.unwrap_or(bytes)
}

/// Like [`clean`], for borrowed bytes. They are copied only if they change.
pub(crate) fn cleaned(bytes: &[u8]) -> Cow<'_, [u8]> {
    match unmarked(bytes) {
        Cow::Borrowed(text) if memchr::memchr(b'\r', text).is_none() || !is_text(text) => text.into(),
        text => with_newlines(&text).into(),
    }
}

/// The text after a byte-order mark, as UTF-8. Bytes that have no mark, or only start like one, stay as they are.
pub(crate) fn unmarked(bytes: &[u8]) -> Cow<'_, [u8]> {
    let Some((encoding, mark)) = Encoding::for_bom(bytes) else { return bytes.into() };
    let rest = &bytes[mark..];
    let decoded =
        || Some(encoding.decode_without_bom_handling_and_without_replacement(rest)?.into_owned().into());
    let text = if encoding == UTF_8 { Some(rest.to_vec()) } else { decoded() };
    text.filter(|text| is_text(text)).map_or(bytes.into(), Cow::Owned)
}

/// Text has no control characters but white space, escapes and the mark with which DOS ends a file.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().any(|byte| matches!(byte, 0..=6 | 0x0e..=0x19 | 0x1c..=0x1f))
}

/// `\r\r\n` counts as one line end, because Windows makes it when it converts `\r\n` again. A lone `\r` ends a line
/// only in a file that has no `\n`.
fn with_newlines(text: &[u8]) -> Vec<u8> {
    if !text.contains(&b'\n') {
        return text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    let mut clean = Vec::with_capacity(text.len());
    for &byte in text {
        while byte == b'\n' && clean.last() == Some(&b'\r') {
            clean.pop();
        }
        clean.push(byte);
    }
    clean
}

/// Gives a string from a settings file the final line end that it would have in a file of its own.
pub(crate) fn with_line_end(text: &str) -> Vec<u8> {
    clean(if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n").into() })
}

/// Writes a file whole or not at all.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// A program's messages, with the middle visibly left out if they are longer than `head + tail` bytes.
pub(crate) fn shorten(bytes: &[u8], head: usize, tail: usize) -> String {
    if bytes.len() <= head + tail {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let start = &bytes[..head];
    let end = &bytes[bytes.len() - tail..];
    let start = start.iter().rposition(|&byte| byte == b'\n').map_or(start, |at| &start[..at]);
    let first_line_end = end.iter().position(|&byte| byte == b'\n').filter(|at| at + 1 < tail);
    let end = first_line_end.map_or(end, |at| &end[at + 1..]);
    let left_out = bytes.len() - start.len() - end.len();
    let start = String::from_utf8_lossy(start);
    let end = String::from_utf8_lossy(end);
    format!("{start}\n[... shortened: {left_out} bytes left out ...]\n{end}")
}

/// The runs of letters, digits, hyphens and underscores in a source. One of them may be the name of another file.
pub(crate) fn words(source: &str) -> impl Iterator<Item = &str> {
    source.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_kind_of_line_end_is_one_line_end() {
        assert_eq!(clean(b"a\r\n\r\nb\rc\r\r\n".to_vec()), b"a\n\nb\rc\n");
        assert_eq!(clean(b"a\r\rb\r".to_vec()), b"a\n\nb\n");
    }

    #[test]
    fn binary_is_left_alone() {
        for bytes in [
            &b"\0\0\0\0"[..],
            b"U\0",
            b"UDLR\0\n",
            b"\x80\x81\xff",
            b"a\0b\0\r\n",
            b"\xff\xfe\x02\0",
            b"\xfe\xff\xd8\0\r\n",
        ] {
            assert_eq!(clean(bytes.to_vec()), bytes);
        }
    }

    #[test]
    fn a_stream_is_refused_past_its_limit_whatever_size_it_states() {
        let read = |length| {
            Document::read_up_to("x".into(), std::io::repeat(b'a').take(length), 0, ByteSize::kib(1)).unwrap()
        };
        assert_eq!(read(1024).into_bytes().unwrap().len(), 1024);
        assert_eq!(
            read(u64::MAX).into_bytes().unwrap_err().to_string(),
            "x: is larger than the limit of 1 KiB"
        );
    }

    #[test]
    fn shortening_keeps_whole_lines_from_both_ends() {
        assert_eq!(
            shorten(b"one\ntwo\nthree\nfour\n", 6, 7),
            "one\n[... shortened: 11 bytes left out ...]\nfour\n"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_way_of_saving_reads_the_same(text in "[a-z ]{4}([a-z #]{3,9}é?\n){0,9}", crlf: bool) {
            let saved = format!("\u{feff}{text}");
            let saved = if crlf { saved.replace('\n', "\r\n") } else { saved };
            let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, saved.into_bytes()] {
                prop_assert_eq!(clean(bytes), text.as_bytes());
            }
        }

        #[test]
        fn any_bytes_are_shortened_and_cleaned(bytes: Vec<u8>, head in 0..9usize, tail in 0..9usize) {
            prop_assert!(shorten(&bytes, head, tail).len() <= 3 * (head + tail) + 50);
            prop_assert!(clean(bytes.clone()).len() <= 2 * bytes.len());
        }

        #[test]
        fn text_without_a_mark_loses_crlf_and_nothing_else(text in "[a-cé \r\n]{0,30}") {
            let cleaned = String::from_utf8(clean(text.clone().into())).unwrap();
            prop_assert!(!cleaned.contains("\r\n"));
            prop_assert_eq!(cleaned.replace(['\r', '\n'], ""), text.replace(['\r', '\n'], ""));
        }
    }
}
