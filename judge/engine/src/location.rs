//! A file or folder of a problem, on disk, from a zip or inside the binary.

use std::borrow::Cow;
use std::fmt;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bytesize::ByteSize;

use crate::error::{Error, Result};
use crate::text::{self, Document};

/// Paths such as `problems/cube/problem.toml`, and their contents.
pub(crate) type Bundle = &'static [(&'static str, &'static [u8])];

#[derive(Debug, Clone)]
pub(crate) struct Location {
    path: PathBuf,
    medium: Option<Arc<Medium>>,
}

#[derive(Debug)]
enum Medium {
    Bundle(Bundle),
    /// A temporary folder, which messages call by the name of the zip that was unpacked there.
    Unpacked {
        folder: PathBuf,
        zip: PathBuf,
        /// The first name that was joined to a place in the zip, and that leads out of it.
        way_out: OnceLock<PathBuf>,
    },
}

impl Location {
    pub(crate) fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), medium: None }
    }

    pub(crate) fn bundled(bundle: Bundle) -> Self {
        Self { path: PathBuf::new(), medium: Some(Medium::Bundle(bundle).into()) }
    }

    pub(crate) fn unpacked(folder: &Path, zip: &Path) -> Self {
        let medium = Medium::Unpacked { folder: folder.into(), zip: zip.into(), way_out: OnceLock::new() };
        Self { path: folder.into(), medium: Some(medium.into()) }
    }

    pub(crate) fn join(&self, name: impl AsRef<Path>) -> Self {
        let path = self.path.join(&name);
        if let Some(Medium::Unpacked { folder, way_out, .. }) = self.medium.as_deref()
            && is_within(&self.path, folder)
            && !is_within(&path, folder)
        {
            way_out.get_or_init(|| name.as_ref().to_owned());
        }
        self.at(path)
    }

    /// If it came from a zip, this gives a path outside that zip which the problem's settings have named.
    pub(crate) fn way_out(&self) -> Option<&PathBuf> {
        if let Some(Medium::Unpacked { way_out, .. }) = self.medium.as_deref() { way_out.get() } else { None }
    }

    pub(crate) fn with_extension(&self, extension: &str) -> Self {
        self.at(self.path.with_extension(extension))
    }

    pub(crate) fn parent(&self) -> Self {
        self.at(self.path.parent().unwrap_or(&self.path).into())
    }

    /// Its path on disk, or within the bundle.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, or that of the zip that it came from.
    pub(crate) fn origin(&self) -> &Path {
        if let Some(Medium::Unpacked { zip, .. }) = self.medium.as_deref() { zip } else { &self.path }
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn ending(&self) -> Cow<'_, str> {
        self.path.extension().unwrap_or_default().to_string_lossy()
    }

    pub(crate) fn has_ending(&self, endings: &[&str]) -> bool {
        endings.contains(&&*self.ending())
    }

    pub(crate) fn is_bundled(&self) -> bool {
        self.bundle().is_some()
    }

    pub(crate) fn is_file(&self) -> bool {
        if self.is_bundled() { self.bundled_bytes().is_some() } else { self.path.is_file() }
    }

    /// Whether it is a folder on disk.
    pub(crate) fn is_dir(&self) -> bool {
        !self.is_bundled() && Path::new(".").join(&self.path).is_dir()
    }

    pub(crate) fn read(&self, limit: ByteSize) -> Result<Document> {
        if !self.is_bundled() {
            return Document::open_as(self.to_string(), &self.path, limit);
        }
        let bytes = self.bundled_bytes().ok_or_else(|| Error::io(self, &io::ErrorKind::NotFound.into()))?;
        Document::read_up_to(self.to_string(), bytes, bytes.len() as u64, limit)
    }

    /// Its text, if it can be read.
    pub(crate) fn text(&self) -> Option<Vec<u8>> {
        self.read(text::DATA_LIMIT).and_then(Document::into_clean).ok()
    }

    /// Whether it contains these bytes. Text may differ in its line ends and byte-order mark, as when saved on Windows.
    pub(crate) fn holds(&self, bytes: &[u8]) -> bool {
        self.bytes(text::DATA_LIMIT).is_ok_and(|stored| stored == bytes || text::cleaned(&stored) == bytes)
    }

    /// Its bytes as they are stored.
    pub(crate) fn bytes(&self, limit: ByteSize) -> Result<Vec<u8>> {
        self.read(limit)?.into_bytes()
    }

    /// Lists the folder without its hidden files, in natural order: `2` comes before `10`.
    pub(crate) fn entries(&self) -> Result<Vec<Self>> {
        let mut names: Vec<std::ffi::OsString> = match self.bundle() {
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

    fn at(&self, path: PathBuf) -> Self {
        Self { path, medium: self.medium.clone() }
    }

    fn bundle(&self) -> Option<Bundle> {
        if let Some(&Medium::Bundle(bundle)) = self.medium.as_deref() { Some(bundle) } else { None }
    }

    fn bundled_bytes(&self) -> Option<&'static [u8]> {
        self.bundle()?.iter().find(|(path, _)| self.path.as_os_str() == *path).map(|&(_, bytes)| bytes)
    }
}

/// Whether `path` stays within `folder`. A `..` after a link could lead anywhere, so the real path decides then.
fn is_within(path: &Path, folder: &Path) -> bool {
    if !path.components().any(|part| part == Component::ParentDir) {
        return path.starts_with(folder);
    }
    path.canonicalize().is_ok_and(|path| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)))
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.medium.as_deref() {
            None if self.path.as_os_str().is_empty() => f.write_str("."),
            None => self.path.display().fmt(f),
            Some(Medium::Bundle(_)) => write!(f, "bundled {}", self.path.display()),
            Some(Medium::Unpacked { folder, zip, .. }) => {
                let inside = self.path.strip_prefix(folder).unwrap_or(&self.path);
                zip.iter().chain(inside).collect::<PathBuf>().display().fmt(f)
            }
        }
    }
}
