//! A file or folder of a problem, on disk or inside the binary.

use std::fmt;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::{Document, Error};

/// Paths such as `problems/cube/problem.toml`, and their contents.
pub(crate) type Bundle = &'static [(&'static str, &'static [u8])];

#[derive(Debug, Clone)]
pub(crate) struct Location {
    path: PathBuf,
    bundle: Option<Bundle>,
}

impl Location {
    pub(crate) fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), bundle: None }
    }

    pub(crate) fn bundled(bundle: Bundle) -> Self {
        Self { path: PathBuf::new(), bundle: Some(bundle) }
    }

    pub(crate) fn join(&self, name: impl AsRef<Path>) -> Self {
        Self { path: self.path.join(name), ..*self }
    }

    pub(crate) fn with_extension(&self, extension: &str) -> Self {
        Self { path: self.path.with_extension(extension), ..*self }
    }

    /// Its path on disk, or within the bundle.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_bundled(&self) -> bool {
        self.bundle.is_some()
    }

    pub(crate) fn is_file(&self) -> bool {
        if self.is_bundled() { self.bundled_bytes().is_some() } else { self.path.is_file() }
    }

    pub(crate) fn read(&self, limit: ByteSize) -> Result<Document, Error> {
        if !self.is_bundled() {
            return Document::open_up_to(&self.path, limit);
        }
        let bytes =
            self.bundled_bytes().ok_or_else(|| Error::io(self, &std::io::ErrorKind::NotFound.into()))?;
        Document::read_up_to(self.to_string(), bytes, bytes.len() as u64, limit)
    }

    /// What the folder holds, apart from hidden files, with `2` before `10`.
    pub(crate) fn entries(&self) -> Result<Vec<Self>, Error> {
        let mut names: Vec<std::ffi::OsString> = match self.bundle {
            Some(bundle) => {
                let inside =
                    bundle.iter().filter_map(|(path, _)| Path::new(path).strip_prefix(&self.path).ok());
                inside.filter_map(|rest| Some(rest.iter().next()?.to_owned())).collect()
            }
            None => std::fs::read_dir(Path::new(".").join(&self.path))
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect())
                .map_err(|error| Error::io(self, &error))?,
        };
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort_by(|a, b| {
            natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
        });
        names.dedup();
        Ok(names.into_iter().map(|name| self.join(name)).collect())
    }

    fn bundled_bytes(&self) -> Option<&'static [u8]> {
        self.bundle?.iter().find(|(path, _)| self.path.as_os_str() == *path).map(|&(_, bytes)| bytes)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_bundled() { "bundled " } else { "" }, self.path.display())
    }
}
