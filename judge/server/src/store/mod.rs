//! Every statement that the service makes, by what it is about. The tables are in `migrations/`.

mod accounts;
mod intake;
mod problems;
mod queue;
mod standings;
mod submissions;
mod tokens;
mod workers;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
pub(crate) use judge_marks::internal::timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::accounts::{Account, Role};
pub(crate) use self::accounts::{Caller, SESSION};
pub(crate) use self::intake::{Arrival, Receipt, Sources};
pub(crate) use self::problems::Edition;
pub(crate) use self::queue::{Claim, LEASE, Mark, Outcome, Rejudging};
pub(crate) use self::standings::Best;
pub(crate) use self::submissions::{Entry, Filter, Progress, State};
pub(crate) use self::tokens::{Issue, SHOWN_FOR};
pub(crate) use self::workers::{Overview, Presence};
use crate::db::Lost;

/// JSON, compressed.
pub(crate) fn packed(value: &impl Serialize) -> Vec<u8> {
    let pack = || {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
        std::io::Write::write_all(&mut encoder, &serde_json::to_vec(value)?)?;
        encoder.finish()
    };
    pack().expect("memory takes any bytes, and every key is a string")
}

fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Lost> {
    let unpack = || Ok(serde_json::from_str(&std::io::read_to_string(ZlibDecoder::new(bytes))?)?);
    unpack().map_err(|error: std::io::Error| Lost(format!("a stored document is damaged: {error}")))
}
