//! A temporary file that holds each test's data and result, so that memory does not grow with the number of tests.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Debug)]
pub(crate) struct Spool {
    file: File,
    end: AtomicU64,
}

/// Where some bytes are in a spool.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Slot {
    start: u64,
    size: usize,
}

impl Spool {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { file: tempfile::tempfile().map_err(Error::temporary)?, end: 0.into() })
    }

    pub(crate) fn put_bytes(&self, bytes: &[u8]) -> Result<Slot> {
        let start = self.end.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.file.write_all_at(bytes, start).map_err(Error::temporary)?;
        Ok(Slot { start, size: bytes.len() })
    }

    pub(crate) fn bytes(&self, slot: Slot) -> Result<Vec<u8>> {
        let mut bytes = vec![0; slot.size];
        self.file.read_exact_at(&mut bytes, slot.start).map_err(Error::temporary)?;
        Ok(bytes)
    }

    pub(crate) fn put(&self, value: &impl Serialize) -> Result<Slot> {
        self.put_bytes(&postcard::to_stdvec(value).map_err(unreadable)?)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, slot: Slot) -> Result<T> {
        postcard::from_bytes(&self.bytes(slot)?).map_err(unreadable)
    }
}

fn unreadable(error: postcard::Error) -> Error {
    Error::temporary(io::Error::other(error))
}
