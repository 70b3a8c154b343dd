//! The one place where files become text, however they were saved.

use std::fs::{File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bytesize::ByteSize;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, show_size};

/// The most that is read of an input, an answer or an output to check.
pub(crate) const DATA_LIMIT: ByteSize = ByteSize::mib(256);

/// An input, answer or output of at most 256 MiB, as UTF-8 with `\n` line ends.
#[derive(Debug)]
pub struct Document {
    name: String,
    limit: ByteSize,
    /// `None` when it is past the limit, which is an error for an input and a verdict for an output.
    bytes: Option<Vec<u8>>,
}

impl Document {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_up_to(path, DATA_LIMIT)
    }

    /// Reads a stream, which messages will call `name`.
    pub fn read(name: &str, reader: impl Read) -> Result<Self, Error> {
        Self::read_up_to(name.to_owned(), reader, 0, DATA_LIMIT)
    }

    pub(crate) fn open_up_to(path: &Path, limit: ByteSize) -> Result<Self, Error> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::io(&name, &error))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Self::read_up_to(name, file, size, limit)
    }

    pub(crate) fn read_up_to(
        name: String,
        reader: impl Read,
        stated_size: u64,
        limit: ByteSize,
    ) -> Result<Self, Error> {
        let bytes =
            read_up_to(reader, stated_size, limit).map_err(|error| Error::io(&name, &error))?.map(clean);
        Ok(Self { name, limit, bytes })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn bytes(&self) -> Result<&[u8], Error> {
        self.bytes.as_deref().ok_or_else(|| self.too_large())
    }

    pub(crate) fn into_bytes(mut self) -> Result<Vec<u8>, Error> {
        self.bytes.take().ok_or_else(|| self.too_large())
    }

    /// Its text. What is not Unicode is read in the legacy encoding that fits it best.
    pub fn into_string(self) -> Result<String, Error> {
        self.into_bytes().map(to_string)
    }

    fn too_large(&self) -> Error {
        too_large(&self.name, self.limit)
    }
}

/// `None` past the limit. `stated_size` allows a refusal without reading, but is not trusted.
pub(crate) fn read_up_to(
    reader: impl Read,
    stated_size: u64,
    limit: ByteSize,
) -> std::io::Result<Option<Vec<u8>>> {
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

/// Drops a byte-order mark, converts UTF-16, and makes every line end `\n`. Other bytes stay as they are.
pub(crate) fn clean(mut bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes).or_else(|| unmarked_utf16(&bytes)) {
        Some((encoding, mark)) if encoding == UTF_8 => drop(bytes.drain(..mark)),
        Some((encoding, mark)) => {
            bytes = encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into()
        }
        None => {}
    }
    if bytes.contains(&b'\r') {
        // `\r\r\n` is one line end too: it is what CRLF becomes when Windows converts it again.
        let mut is_before_newline = false;
        bytes.reverse();
        bytes.retain_mut(|byte| {
            let is_dropped = *byte == b'\r' && is_before_newline;
            is_before_newline = is_dropped || *byte == b'\n';
            *byte = if *byte == b'\r' { b'\n' } else { *byte };
            !is_dropped
        });
        bytes.reverse();
    }
    bytes
}

/// Text from a settings file, as a file would hold it.
pub(crate) fn with_line_end(text: &str) -> Vec<u8> {
    clean(if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n").into() })
}

/// Writes a file whole or not at all.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// Text in UTF-16 starts with mostly ASCII characters, each of which has a zero byte on the same side.
fn unmarked_utf16(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    if bytes.len() < 4 || !bytes.len().is_multiple_of(2) {
        return None;
    }
    let units = bytes[..bytes.len().min(512)].chunks(2);
    [(UTF_16LE, 1), (UTF_16BE, 0)].into_iter().find_map(|(encoding, high)| {
        let ascii =
            units.clone().filter(|unit| unit[high] == 0 && matches!(unit[1 - high], b'\t'..=b'~')).count();
        (2 * ascii > units.len()).then_some((encoding, 0))
    })
}

/// Cleaned bytes as a string. What is not UTF-8 is taken to be in a legacy encoding, such as Windows-1252 or Big5.
fn to_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(error.as_bytes(), true);
        detector.guess(None, Utf8Detection::Deny).decode_without_bom_handling(error.as_bytes()).0.into_owned()
    })
}

/// A program's messages, with the middle visibly left out if they are longer than `head + tail` bytes.
pub(crate) fn shorten(bytes: &[u8], head: usize, tail: usize) -> String {
    if bytes.len() <= head + tail {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let (start, end) = (&bytes[..head], &bytes[bytes.len() - tail..]);
    let start = start.iter().rposition(|&byte| byte == b'\n').map_or(start, |at| &start[..at]);
    let end = end
        .iter()
        .position(|&byte| byte == b'\n')
        .filter(|at| at + 1 < tail)
        .map_or(end, |at| &end[at + 1..]);
    let left_out = bytes.len() - start.len() - end.len();
    let [start, end] = [start, end].map(String::from_utf8_lossy);
    format!("{start}\n[... shortened: {left_out} bytes left out ...]\n{end}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_kind_of_line_end_is_one_line_end() {
        assert_eq!(clean(b"a\r\n\r\nb\r\rc\r\r\nd\r".to_vec()), b"a\n\nb\n\nc\nd\n");
    }

    #[test]
    fn binary_is_left_alone() {
        for bytes in [&b"\0\0\0\0"[..], b"U\0", b"UDLR\0\n", b"\x80\x81\xff"] {
            assert_eq!(clean(bytes.to_vec()), bytes);
        }
    }

    #[test]
    fn a_big5_comment_does_not_end_in_a_backslash() {
        let source = "// 這個函式會檢查魔術方塊是否已經轉成功\nint x;\n";
        let (saved, ..) = encoding_rs::BIG5.encode(source);
        assert!(saved.windows(2).any(|pair| pair == b"\\\n"));
        assert_eq!(to_string(saved.into_owned()), source);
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
        fn every_way_of_saving_reads_the_same(text in "[a-z ]{4}([a-z #]{3,9}é?\n){0,9}", crlf: bool, marked: bool) {
            let saved = format!("{}{text}", if marked { "\u{feff}" } else { "" });
            let saved = if crlf { saved.replace('\n', "\r\n") } else { saved };
            let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, saved.into_bytes()] {
                prop_assert_eq!(clean(bytes), text.as_bytes());
            }
        }

        #[test]
        fn no_bytes_keep_a_carriage_return(bytes: Vec<u8>, head in 0..9usize, tail in 0..9usize) {
            prop_assert!(shorten(&bytes, head, tail).len() <= 3 * (head + tail) + 50);
            prop_assert!(!to_string(clean(bytes)).contains('\r'));
        }
    }
}
