//! Documents are kept in the database as compressed JSON.

use std::io::Write;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use judge_report::internal::compact;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::db::{DbError, DbResult};

pub(crate) fn packed(value: &impl Serialize) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(compact(value).as_bytes()).and(encoder.finish()).expect("memory takes any bytes")
}

pub(super) fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> DbResult<T> {
    let unpack = || Ok(serde_json::from_str(&std::io::read_to_string(ZlibDecoder::new(bytes))?)?);
    unpack().map_err(|error: std::io::Error| DbError(format!("a stored document is damaged: {error}")))
}
