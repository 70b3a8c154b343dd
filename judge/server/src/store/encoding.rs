//! Documents are kept in the database as JSON, which is compressed unless it is only kept for a day.

use std::fmt::Display;
use std::io::Write;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use judge_engine::Error;
use judge_report::View;
use judge_report::internal::{Record, compact};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::db::{DbError, DbResult};

/// A compressed record may have this size, and [`BYTES_PER_TEST`] more for each test's verdict and measurements.
const RECORD_BYTES: usize = 32 << 10;
const BYTES_PER_TEST: usize = 32;
/// These allowances for a record's texts are tried in turn. The last fits even texts that cannot be compressed.
const TEXT_BYTES: [usize; 6] = [256 << 10, 128 << 10, 64 << 10, 32 << 10, 16 << 10, 8 << 10];

/// Records a judgement with as much of its texts as is small when it is compressed. Gives the record and its bytes.
pub(crate) fn packed_record(view: View) -> Result<(Record, Vec<u8>), Error> {
    let mut record = Record::within(view, TEXT_BYTES[0])?;
    let mut bytes = compressed(&record, Compression::default());
    let most = RECORD_BYTES + BYTES_PER_TEST * record.test_count();
    for &allowance in &TEXT_BYTES[1..] {
        if bytes.len() > most {
            record.shorten(allowance);
            bytes = compressed(&record, Compression::default());
        }
    }
    Ok((record, bytes))
}

pub(crate) fn packed(value: &impl Serialize) -> Vec<u8> {
    compressed(value, Compression::new(2))
}

fn compressed(value: &impl Serialize, effort: Compression) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), effort);
    encoder.write_all(compact(value).as_bytes()).and(encoder.finish()).expect("memory takes any bytes")
}

pub(super) fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> DbResult<T> {
    parsed(std::io::read_to_string(ZlibDecoder::new(bytes)).map_err(damaged)?.as_bytes())
}

pub(super) fn parsed<T: DeserializeOwned>(json: &[u8]) -> DbResult<T> {
    serde_json::from_slice(json).map_err(damaged)
}

fn damaged(error: impl Display) -> DbError {
    DbError(format!("a stored document is damaged: {error}"))
}
