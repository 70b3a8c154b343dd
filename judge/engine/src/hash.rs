//! Hashes that identify a result by all that it was made from.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

/// The contents of files by their paths, which have `/` between the parts.
pub(crate) type Tree = BTreeMap<String, Vec<u8>>;

/// A hash of a list of parts.
#[derive(Clone, Default)]
pub(crate) struct Key(Sha256);

impl Key {
    /// Each part carries its length, so that no two lists of parts have the same hash.
    pub(crate) fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub(crate) fn add_tree(&mut self, tree: &Tree) -> &mut Self {
        tree.iter().fold(self.add(tree.len().to_le_bytes()), |key, (name, bytes)| key.add(name).add(bytes))
    }

    /// The first 64 bits of the hash.
    pub(crate) fn number(&self) -> u64 {
        self.0.clone().finalize().iter().take(8).fold(0, |number, &byte| (number << 8) | u64::from(byte))
    }

    /// The hash in hexadecimal, which can be a file's name.
    pub(crate) fn name(&self) -> String {
        self.0.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
