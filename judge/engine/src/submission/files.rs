//! Collects the files of a file, a folder or a zip, within limits.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Component, Path};

use bytesize::ByteSize;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored;
use crate::paths;
use crate::text::{read_up_to, too_large};
use crate::units::show_size;

const SOURCE_LIMIT: ByteSize = ByteSize::mib(8);
const MOST_SOURCES: usize = 1000;
/// This limit counts files of any kind, apart from those that tools have made.
const MOST_ENTRIES: usize = 20_000;
/// This limit also counts the files that tools have made.
const MOST_LISTED: usize = 200_000;
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 1000;

/// How much a submission may hold beside its sources. What does not fit is left out, the largest files first, since
/// a video or a build product must not cost a mark.
#[derive(Clone, Copy)]
pub struct Room {
    /// The size of the files that are no sources.
    pub bytes: u64,
    /// The number of all files.
    pub files: usize,
}

impl Room {
    /// The room of a submission that is read on the judge's own machine.
    pub const USUAL: Self = Self { bytes: 64 << 20, files: 5000 };
}

#[derive(Default)]
pub(super) struct Files {
    pub(super) tree: Tree,
    /// The folder that held all the files, such as the one that a zip was made from. The tree's paths start below it.
    pub(super) wrapper: String,
    /// The files for which there was no room.
    pub(super) left_out: Vec<String>,
}

pub(super) enum Found {
    /// A lone file, whatever its name.
    File(String, Vec<u8>),
    Tree(Files),
}

pub(super) struct Collector<'a> {
    /// What messages call the submission.
    pub(super) submission: &'a Path,
    /// Whether a file of this name is a source or a header.
    pub(super) is_source: &'a dyn Fn(&str) -> bool,
    pub(super) room: Room,
}

/// A file that has not been read yet. Its `handle` is a path, an index in a zip, or the bytes themselves.
struct Entry<T> {
    name: String,
    size: u64,
    /// Why it cannot be read, in the words that follow its name.
    fault: Option<&'static str>,
    handle: T,
}

impl Collector<'_> {
    pub(super) fn read(&self) -> Result<Found> {
        if self.submission.is_dir() {
            return self.read_folder().map(Found::Tree);
        }
        let file =
            File::open(self.submission).map_err(|error| Error::io(self.submission.display(), &error))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        let mut start = [0; 4];
        // This fails on a pipe, which cannot be read as a zip anyway.
        let _ = file.read_exact_at(&mut start, 0);
        self.read_stream(BufReader::new(file), size, &start)
    }

    /// Like [`Self::read`], for a file or a zip that is in memory.
    pub(super) fn read_bytes(&self, bytes: &[u8]) -> Result<Found> {
        self.read_stream(Cursor::new(bytes), bytes.len() as u64, bytes)
    }

    fn read_stream(&self, stream: impl Read + Seek, size: u64, start: &[u8]) -> Result<Found> {
        let ending = self.submission.extension().unwrap_or_default();
        if start.starts_with(b"PK\x03\x04") || ending.eq_ignore_ascii_case("zip") {
            return self.read_zip(stream).map(Found::Tree);
        }
        let name = self.submission.display();
        let bytes = read_up_to(stream, size, SOURCE_LIMIT).map_err(|error| Error::io(&name, &error))?;
        let bytes = bytes.ok_or_else(|| too_large(&name, SOURCE_LIMIT))?;
        Ok(Found::File(plain_name(Path::new(self.submission.file_name().unwrap_or_default())), bytes))
    }

    /// Like [`Self::read`], for files that are in memory.
    pub(super) fn collect<'f>(&self, files: impl IntoIterator<Item = (&'f str, &'f [u8])>) -> Result<Files> {
        let mut entries = Vec::new();
        for (stated, bytes) in files {
            let name = self.inner_name(stated, "submission")?;
            entries.push(Entry { name, size: bytes.len() as u64, fault: None, handle: bytes });
        }
        self.gather(entries, |bytes, limit| read_up_to(*bytes, bytes.len() as u64, limit))
    }

    fn read_folder(&self) -> Result<Files> {
        let top = self.submission.canonicalize().map_err(|error| self.error(error))?;
        let name_of = |path: &Path| plain_name(path.strip_prefix(&top).unwrap_or(path));
        let is_entered = |entry: &walkdir::DirEntry| {
            !entry.file_type().is_dir()
                || !ignored::is_tools_folder(&name_of(entry.path()), &|path| top.join(path).exists())
        };
        let mut entries = Vec::new();
        let walk = WalkDir::new(&top).min_depth(1).into_iter().filter_entry(is_entered);
        for entry in walk.take(MOST_LISTED + 1) {
            let entry = entry.map_err(|error| self.error(error))?;
            let name = name_of(entry.path());
            let real = match entry.path_is_symlink() {
                true => entry.path().canonicalize().ok().filter(|real| real.starts_with(&top)),
                false => Some(entry.into_path()),
            };
            let Some(real) = real else {
                let fault = Some("is a link that does not lead to a file of the submission");
                entries.push(Entry { name, size: 0, fault, handle: top.clone() });
                continue;
            };
            let metadata = real.metadata().map_err(|error| self.error(format!("{name}: {error}")))?;
            if metadata.is_file() {
                entries.push(Entry { name, size: metadata.len(), fault: None, handle: real });
            }
        }
        let mut files = self.gather(entries, |path, limit| read_up_to(File::open(path)?, 0, limit))?;
        let own_name = plain_name(Path::new(top.file_name().unwrap_or_default()));
        files.wrapper = paths::join(&own_name, &files.wrapper).unwrap_or_default();
        Ok(files)
    }

    fn read_zip(&self, stream: impl Read + Seek) -> Result<Files> {
        let damaged = |error: zip::result::ZipError| self.error(format!("cannot read the zip: {error}"));
        let mut archive = ZipArchive::new(stream).map_err(damaged)?;
        let mut entries = Vec::new();
        for index in 0..archive.len().min(MOST_LISTED + 1) {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            // Some Windows tools write backslashes, which the format forbids.
            let stated = entry.name().map_err(damaged)?.replace('\\', "/");
            let name = self.inner_name(&stated, "zip")?;
            let fault =
                entry.encrypted().then_some("is encrypted").or(entry.is_symlink().then_some("is a link"));
            if !stated.ends_with('/') {
                entries.push(Entry { name, size: entry.size(), fault, handle: index });
            }
        }
        self.gather(entries, |&index, limit| read_up_to(archive.by_index(index)?, 0, limit))
    }

    /// Reads all the sources, and as many of the other files as there is room for.
    fn gather<T>(
        &self,
        mut entries: Vec<Entry<T>>,
        mut read: impl FnMut(&T, ByteSize) -> io::Result<Option<Vec<u8>>>,
    ) -> Result<Files> {
        let listed = entries.len();
        let names: BTreeSet<String> = entries.iter().map(|entry| entry.name.clone()).collect();
        entries.retain(|entry| !ignored::is_tool_made(&entry.name, &|path| names.contains(path)));
        let counted = entries.iter().filter(|entry| !ignored::is_installed(&entry.name)).count();
        if listed > MOST_LISTED || counted > MOST_ENTRIES {
            return Err(self.error(format!("it has more than the limit of {MOST_ENTRIES} entries")));
        }
        let is_source =
            |entry: &Entry<T>| ignored::may_be_source(&entry.name) && (self.is_source)(&entry.name);
        let (sources, mut others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_source);
        let mut read = |entry: &Entry<T>, limit: ByteSize| {
            read(&entry.handle, limit).map_err(|error| self.error(format!("{}: {error}", entry.name)))
        };

        let mut files = Files::default();
        let mut source_bytes = 0;
        for entry in &sources {
            let fault = entry.fault.map(|fault| format!("{} {fault}", entry.name));
            if let Some(cause) = fault.or(obstacle(&entry.name, &files.tree)) {
                return Err(self.error(cause));
            }
            let bytes =
                read(entry, SOURCE_LIMIT)?.ok_or_else(|| self.error(too_large(&entry.name, SOURCE_LIMIT)))?;
            source_bytes += bytes.len() as u64;
            files.tree.insert(entry.name.clone(), bytes);
            check_sources(files.tree.len(), source_bytes).map_err(|cause| self.error(cause))?;
        }

        others.retain(|entry| entry.fault.is_none());
        others
            .sort_by_cached_key(|entry| (ignored::is_installed(&entry.name), entry.size, entry.name.clone()));
        let mut room = self.room.bytes;
        for entry in &others {
            let fits = entry.size <= room
                && files.tree.len() < self.room.files
                && obstacle(&entry.name, &files.tree).is_none();
            match if fits { read(entry, ByteSize(room))? } else { None } {
                Some(bytes) => {
                    room -= bytes.len() as u64;
                    files.tree.insert(entry.name.clone(), bytes);
                }
                None => files.left_out.push(entry.name.clone()),
            }
        }
        let wrapper = paths::shared_folder(files.tree.keys().map(String::as_str)).to_owned();
        let tree =
            files.tree.into_iter().map(|(name, bytes)| (paths::below(&wrapper, &name).to_owned(), bytes));
        Ok(Files { tree: tree.collect(), wrapper, left_out: files.left_out })
    }

    fn inner_name(&self, stated: &str, container: &str) -> Result<String> {
        let path = Path::new(stated);
        if path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            Ok(plain_name(path))
        } else {
            Err(self.error(format!("the entry {stated} leads out of the {container}")))
        }
    }

    fn error(&self, cause: impl Display) -> Error {
        Error::file(self.submission.display(), cause)
    }
}

/// Checks the number and the total size of a submission's sources.
pub(super) fn check_sources(count: usize, bytes: u64) -> Result<(), String> {
    if bytes > SOURCE_LIMIT.as_u64() || count > MOST_SOURCES {
        return Err(format!(
            "its sources are past the limit of {} in {MOST_SOURCES} files",
            show_size(SOURCE_LIMIT)
        ));
    }
    Ok(())
}

/// Says why a file of this name cannot be written beside the files of `tree`, if it cannot.
pub(crate) fn obstacle(name: &str, tree: &Tree) -> Option<String> {
    let holds_others =
        tree.range(format!("{name}/")..).next().is_some_and(|(other, _)| paths::is_within(other, name));
    if name.is_empty() || name.len() > LONGEST_PATH || name.split('/').any(|part| part.len() > LONGEST_NAME) {
        Some(format!("a path is past the limit of {LONGEST_NAME} bytes a name and {LONGEST_PATH} in all"))
    } else if holds_others || paths::ancestors(name).chain([name]).any(|path| tree.contains_key(path)) {
        Some(format!("two entries are called {name}"))
    } else {
        None
    }
}

/// Replaces the characters that could not stand between quotes in source code, or on one line of a message.
fn plain_name(path: &Path) -> String {
    let parts: Vec<_> = path.iter().filter(|&part| part != ".").map(|part| part.to_string_lossy()).collect();
    parts.join("/").replace(|character: char| character.is_control() || "\"\\".contains(character), "_")
}
