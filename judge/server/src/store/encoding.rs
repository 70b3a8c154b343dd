//! Documents are kept in the database as compressed JSON.

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::db::{DbError, DbResult};

pub(crate) fn packed(value: &impl Serialize) -> Vec<u8> {
    let pack = || {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
        std::io::Write::write_all(&mut encoder, &serde_json::to_vec(value)?)?;
        encoder.finish()
    };
    pack().expect("memory takes any bytes, and every key is a string")
}

pub(super) fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> DbResult<T> {
    let unpack = || Ok(serde_json::from_str(&std::io::read_to_string(ZlibDecoder::new(bytes))?)?);
    unpack().map_err(|error: std::io::Error| DbError(format!("a stored document is damaged: {error}")))
}
