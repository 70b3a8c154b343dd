//! Carries chosen files in a hidden field when their form is shown again, since a page cannot choose files itself.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use judge_engine::ByteSize;

use crate::http::error::{HttpError, HttpResult};
use crate::limits::{BODY, FILES};

/// The field leaves half of a request's body to the rest of the form.
const MOST_PACKED: ByteSize = ByteSize::mib(2);

/// A file's name and its contents.
pub(super) type File = (String, Vec<u8>);

/// Gives the field's value, or `None` if the files are too large for it.
pub(super) fn pack<'f>(files: impl IntoIterator<Item = (&'f str, &'f [u8])>) -> Option<String> {
    let mut parts = Vec::new();
    for (name, bytes) in files {
        let mut packed = Vec::new();
        ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).ok()?;
        parts.push(format!("{}:{}", BASE64_STANDARD.encode(name), BASE64_STANDARD.encode(packed)));
    }
    Some(parts.join(",")).filter(|value| value.len() as u64 <= MOST_PACKED.as_u64() && parts.len() <= FILES)
}

/// Reads the field. It holds no more than a request could have held unpacked.
pub(super) fn unpack(value: &str) -> HttpResult<Vec<File>> {
    let mut room = BODY.as_u64();
    let file = |(index, part): (usize, &str)| {
        let (name, packed) = part.split_once(':').filter(|_| index < FILES)?;
        let name = String::from_utf8(BASE64_STANDARD.decode(name).ok()?).ok()?;
        let packed = BASE64_STANDARD.decode(packed).ok()?;
        let mut bytes = Vec::new();
        ZlibDecoder::new(&packed[..]).take(room + 1).read_to_end(&mut bytes).ok()?;
        room = room.checked_sub(bytes.len() as u64)?;
        Some((name, bytes))
    };
    let files: Option<_> = value.split_terminator(',').enumerate().map(file).collect();
    files.ok_or_else(|| {
        HttpError::malformed("the files that this form has kept are damaged; choose them again")
    })
}

#[test]
fn files_come_back_whole_and_within_the_limit() {
    let files = [("a,b:é.c", &b"\xff\0\r\n"[..]), ("empty", b"")];
    assert_eq!(
        unpack(&pack(files).unwrap()).unwrap(),
        files.map(|(name, bytes)| (name.into(), bytes.into()))
    );
    let half = vec![0; BODY.as_u64() as usize / 2 + 1];
    for value in [&pack([("a", &half[..]); 2]).unwrap(), "a", "YQ==:YQ=="] {
        assert!(unpack(value).is_err());
    }
}
