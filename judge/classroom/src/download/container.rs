//! A folder or a zip as a list of entries. Nothing is ever unpacked to disk under a name that it states.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use judge_engine::Error;
use judge_engine::internal::{is_installed, is_tool_made, is_tools_folder, is_tools_name};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::names::Decoder;

const MOST_ENTRIES: usize = 1_000_000;
/// Of the packages that students have installed, which count towards no other limit. Any more are not listed.
const MOST_INSTALLED: usize = 300_000;
pub(super) const UNREADABLE: &str = "cannot be read";
pub(super) const CLIMBS: &str = "leads out of its folder";
pub(super) const LINK: &str = "is a link";
pub(super) const SPECIAL: &str = "is not an ordinary file";

pub(super) trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

pub(super) enum Container {
    /// The path of each entry.
    Folder(Vec<PathBuf>),
    Zip(Mutex<ZipArchive<BufReader<Box<dyn Source>>>>),
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    /// With `/` between its parts.
    pub(super) path: String,
    pub(super) kind: Kind,
    /// As stated, which may be a lie.
    pub(super) size: u64,
    pub(super) index: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    /// With the words that follow its name.
    Refused(&'static str),
}

impl Entry {
    /// Litter becomes the folder that it lies in, so that a hand-in of nothing else is still seen.
    pub(super) fn new(stated: &str, kind: Kind, size: u64, index: usize) -> Option<Self> {
        let parts = stated.split('/').filter(|part| !["", "."].contains(part));
        if stated.starts_with('/')
            || regex!("^[A-Za-z]:/").is_match(stated)
            || parts.clone().any(|part| part == "..")
        {
            return Some(Self { path: stated.to_owned(), kind: Kind::Refused(CLIMBS), size, index });
        }
        let count = parts.clone().count();
        let is_own =
            |&(place, part): &(usize, &str)| !is_tools_name(part, place + 1 < count || kind == Kind::Folder);
        let kept: Vec<&str> = parts.enumerate().take_while(is_own).map(|(_, part)| part).collect();
        let (kind, size) = if kept.len() < count { (Kind::Folder, 0) } else { (kind, size) };
        (!kept.is_empty()).then(|| Self { path: kept.join("/"), kind, size, index })
    }
}

impl Container {
    /// The `skipped` paths are real ones that may lie in the folder, and are no part of it.
    pub(super) fn open(path: &Path, skipped: &[PathBuf]) -> Result<(Self, Vec<Entry>), Error> {
        let real = path.canonicalize().map_err(|error| Error::io(path.display(), &error))?;
        let (container, entries) = if real.is_dir() {
            std::fs::read_dir(&real).map_err(|error| Error::io(path.display(), &error))?;
            Self::folder(&real, skipped)
        } else if !real.is_file() {
            return Err(Error::file(path.display(), "is neither a zip nor a folder"));
        } else {
            let file = File::open(path).map_err(|error| Error::io(path.display(), &error))?;
            Self::zip(Box::new(file)).map_err(|error| {
                Error::file(
                    path.display(),
                    format!("is neither a folder nor a zip that can be read: {error}"),
                )
            })?
        };
        if entries.iter().filter(|entry| !is_installed(&entry.path)).count() > MOST_ENTRIES {
            return Err(Error::file(
                path.display(),
                format!("it has more than the limit of {MOST_ENTRIES} entries"),
            ));
        }
        Ok((container, entries))
    }

    fn folder(top: &Path, skipped: &[PathBuf]) -> (Self, Vec<Entry>) {
        let mut installed = 0;
        let is_listed = |entry: &walkdir::DirEntry| {
            let path = entry.path().strip_prefix(top).unwrap_or(entry.path());
            let folder = path.parent().map(Path::to_string_lossy).unwrap_or_default();
            // A tool's folder is listed itself, so that a hand-in of nothing else is still seen.
            let is_in_tools = !folder.is_empty() && is_tools_folder(&folder, &|path| top.join(path).exists());
            installed += usize::from(is_installed(&folder));
            !is_in_tools
                && (installed < MOST_INSTALLED || !is_installed(&folder))
                && !skipped.iter().any(|path| path == entry.path())
        };
        let walk = WalkDir::new(top).min_depth(1).into_iter().filter_entry(is_listed);
        let describe = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let size = entry.metadata().map_or(0, |about| about.len());
                (entry.into_path(), (Kind::File, size))
            }
            Ok(entry) if entry.file_type().is_dir() => (entry.into_path(), (Kind::Folder, 0)),
            Ok(entry) if entry.path_is_symlink() => (entry.into_path(), (Kind::Refused(LINK), 0)),
            Ok(entry) => (entry.into_path(), (Kind::Refused(SPECIAL), 0)),
            Err(error) => (error.path().unwrap_or(top).to_owned(), (Kind::Refused(UNREADABLE), 0)),
        };
        let (paths, about): (Vec<PathBuf>, Vec<(Kind, u64)>) =
            walk.take(MOST_ENTRIES + MOST_INSTALLED + 1).map(describe).unzip();
        let names = paths.iter().map(|path| path.strip_prefix(top).unwrap_or(path).as_os_str().as_bytes());
        let decoder = Decoder::fitting(names.clone());
        let entries = (names.zip(about).enumerate())
            .filter_map(|(index, (name, (kind, size)))| Entry::new(&decoder.decode(name), kind, size, index))
            .collect();
        (Self::Folder(paths), entries)
    }

    pub(super) fn zip(source: Box<dyn Source>) -> zip::result::ZipResult<(Self, Vec<Entry>)> {
        let archive = ZipArchive::new(BufReader::new(source))?;
        let decoder = Decoder::fitting(archive.file_names_raw());
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            // Some Windows tools write backslashes, which the format forbids.
            let name = decoder.decode(entry.name_raw()).replace('\\', "/");
            let kind = match () {
                () if entry.is_symlink() => Kind::Refused(LINK),
                () if name.ends_with('/') => Kind::Folder,
                () if entry.encrypted() => Kind::Refused("is encrypted"),
                () => Kind::File,
            };
            entries.extend(Entry::new(&name, kind, entry.size(), index));
        }
        let paths: BTreeSet<String> = entries.iter().map(|entry: &Entry| entry.path.clone()).collect();
        for entry in entries.iter_mut().filter(|entry| entry.kind != Kind::Refused(CLIMBS)) {
            if is_tool_made(&entry.path, &|path| paths.contains(path)) {
                entry.kind = Kind::Folder;
            }
        }
        Ok((Self::Zip(Mutex::new(archive)), entries))
    }

    pub(super) fn is_archive(&self) -> bool {
        matches!(self, Self::Zip(_))
    }

    /// Other threads wait while `read` reads from a zip.
    pub(super) fn read<T>(
        &self,
        entry: &Entry,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        match self {
            Self::Folder(paths) => read(&mut File::open(&paths[entry.index])?),
            Self::Zip(archive) => {
                read(&mut archive.lock().unwrap_or_else(PoisonError::into_inner).by_index(entry.index)?)
            }
        }
    }
}
