//! Reads a folder or a zip as a list of entries. Nothing is ever unpacked to disk under a name that it states.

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
/// The files of packages that students have installed count towards no other limit. Any past this one are not listed.
const MOST_INSTALLED: usize = 300_000;

pub(crate) trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

pub(crate) enum Container {
    /// The path of each entry.
    Folder(Vec<PathBuf>),
    Zip(Mutex<ZipArchive<BufReader<Box<dyn Seekable>>>>),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Entry {
    /// The path has `/` between its parts.
    pub(crate) path: String,
    pub(crate) kind: Kind,
    /// The size that an archive states, which may be false.
    pub(crate) size: u64,
    pub(crate) index: usize,
    /// It is greater for a later upload within an attempt, and 0 where that is not known.
    pub(crate) order: u64,
    /// It is a folder that has a `.github` folder, whose entries are not listed.
    pub(crate) has_github_folder: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    #[default]
    Folder,
    Refused(Flaw),
}

/// Why an entry is not read. Each text follows the entry's name in a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("cannot be read")]
    Unreadable,
    #[error("leads out of its folder")]
    Escapes,
    #[error("is a link")]
    Link,
    #[error("is not an ordinary file")]
    Special,
    #[error("is encrypted")]
    Encrypted,
}

impl Entry {
    /// A file that a tool has left is replaced by its folder, so that a hand-in with only such files is still seen.
    pub(crate) fn new(stated: &str, kind: Kind, size: u64, index: usize) -> Option<Self> {
        let parts = stated.split('/').filter(|part| !["", "."].contains(part));
        if regex!("^(?:[A-Za-z]:)?/").is_match(stated) || parts.clone().any(|part| part == "..") {
            let kind = Kind::Refused(Flaw::Escapes);
            return Some(Self { path: stated.to_owned(), kind, size, index, ..Self::default() });
        }
        let count = parts.clone().count();
        let is_own =
            |&(place, part): &(usize, &str)| !is_tools_name(part, place + 1 < count || kind == Kind::Folder);
        let kept: Vec<&str> = parts.clone().enumerate().take_while(is_own).map(|(_, part)| part).collect();
        let has_github_folder = parts.clone().nth(kept.len()) == Some(".github");
        let (kind, size) = if kept.len() < count { (Kind::Folder, 0) } else { (kind, size) };
        (!kept.is_empty()).then(|| Self {
            path: kept.join("/"),
            kind,
            size,
            index,
            order: 0,
            has_github_folder,
        })
    }

    pub(crate) fn escapes(&self) -> bool {
        self.kind == Kind::Refused(Flaw::Escapes)
    }

    /// The path without a start that leads out of the folder, such as `../` or `C:/`.
    pub(crate) fn inner_path(&self) -> &str {
        &self.path[regex!(r"^(?:[A-Za-z]:)?(?:\.{0,2}/)+").find(&self.path).map_or(0, |start| start.end())..]
    }
}

/// The path without its ending, if it is that of an archive.
pub(crate) fn archive_stem(path: &str) -> Option<&str> {
    Some(&path[..regex!(r"(?i)\.(?:zip|tar|tar\.gz|tgz)$").find(path)?.start()])
}

impl Container {
    /// The `skipped` paths are canonical. They may lie in the folder, and are not listed.
    pub(crate) fn open(path: &Path, skipped: &[PathBuf]) -> Result<(Self, Vec<Entry>), Error> {
        let unreadable = |error: io::Error| Error::io(path.display(), &error);
        let fail = |cause: String| Error::file(path.display(), cause);
        let real = path.canonicalize().map_err(unreadable)?;
        let (container, entries) = if real.is_dir() {
            std::fs::read_dir(&real).map_err(unreadable)?;
            Self::folder(&real, skipped)
        } else if real.is_file() {
            Self::zip(Box::new(File::open(path).map_err(unreadable)?))
                .map_err(|error| fail(format!("is neither a folder nor a zip that can be read: {error}")))?
        } else {
            return Err(fail("is neither a zip nor a folder".to_owned()));
        };
        if entries.iter().filter(|entry| !is_installed(&entry.path)).count() > MOST_ENTRIES {
            return Err(fail(format!("it has more than the limit of {MOST_ENTRIES} entries")));
        }
        Ok((container, entries))
    }

    /// Stands for a folder that holds only the file at `path`.
    pub(crate) fn lone_file(path: &Path) -> Result<(Self, Vec<Entry>), Error> {
        let size = path.metadata().map_err(|error| Error::io(path.display(), &error))?.len();
        let entry = Entry::new(&path.file_name().unwrap_or_default().to_string_lossy(), Kind::File, size, 0);
        Ok((Self::Folder(vec![path.to_owned()]), Vec::from_iter(entry)))
    }

    fn folder(top: &Path, skipped: &[PathBuf]) -> (Self, Vec<Entry>) {
        let mut installed = 0;
        let is_listed = |entry: &walkdir::DirEntry| {
            let path = entry.path().strip_prefix(top).unwrap_or(entry.path());
            let folder = path.parent().map(Path::to_string_lossy).unwrap_or_default();
            // A tool's folder is listed itself, so that a hand-in that holds only this folder is still seen.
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
            Ok(entry) if entry.path_is_symlink() => (entry.into_path(), (Kind::Refused(Flaw::Link), 0)),
            Ok(entry) => (entry.into_path(), (Kind::Refused(Flaw::Special), 0)),
            Err(error) => (error.path().unwrap_or(top).to_owned(), (Kind::Refused(Flaw::Unreadable), 0)),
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

    pub(crate) fn zip(source: Box<dyn Seekable>) -> zip::result::ZipResult<(Self, Vec<Entry>)> {
        let archive = ZipArchive::new(BufReader::new(source))?;
        let decoder = Decoder::fitting(archive.file_names_raw());
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            // Some Windows tools write backslashes, which the format forbids.
            let name = decoder.decode(entry.name_raw()).replace('\\', "/");
            let kind = match () {
                () if entry.is_symlink() => Kind::Refused(Flaw::Link),
                () if name.ends_with('/') => Kind::Folder,
                () if entry.encrypted() => Kind::Refused(Flaw::Encrypted),
                () => Kind::File,
            };
            entries.extend(Entry::new(&name, kind, entry.size(), index));
        }
        let paths: BTreeSet<String> = entries.iter().map(|entry: &Entry| entry.path.clone()).collect();
        for entry in entries.iter_mut().filter(|entry| !entry.escapes()) {
            if is_tool_made(&entry.path, &|path| paths.contains(path)) {
                entry.kind = Kind::Folder;
            }
        }
        Ok((Self::Zip(Mutex::new(archive)), entries))
    }

    pub(crate) fn is_archive(&self) -> bool {
        matches!(self, Self::Zip(_))
    }

    /// Other threads wait while `read` reads from a zip.
    pub(crate) fn read<T>(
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
