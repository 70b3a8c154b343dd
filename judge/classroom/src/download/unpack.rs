//! Reads the source files of one hand-in, through the archives in it, within limits.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use judge_engine::{ByteSize, Error, is_litter, show_size};
use tempfile::SpooledTempFile;

use super::container::{Container, Entry, Kind, LINK, SPECIAL};
use super::versions;
use crate::names::Decoder;
use crate::some_of;

/// Of all that one student has in archives, whether it is read or not.
const EXPANDED_LIMIT: ByteSize = ByteSize::mib(256);
/// As the files are stored. The engine's limit is on their text.
const SOURCE_LIMIT: ByteSize = ByteSize::mib(16);
const MOST_SOURCES: usize = 2000;
const MOST_ENTRIES: usize = 20_000;
/// With the litter, which takes memory as soon as a zip is opened.
const MOST_ZIP_ENTRIES: usize = 200_000;
const DEEPEST: usize = 4;

pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) bytes: Vec<u8>,
    /// Greater for a later upload; 0 where that is not known.
    pub(super) order: u64,
}

/// What is wrong with a hand-in, as opposed to the judge.
pub(super) fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::file("", cause)
}

/// The files that `wants` takes. There is at least one. The names of the others come with them.
pub(super) fn sources(
    container: &Container,
    entries: &[(Entry, u64)],
    wants: &dyn Fn(&str) -> bool,
    notes: &mut Vec<String>,
) -> Result<(Vec<Source>, Vec<String>), Error> {
    let mut unpacker =
        Unpacker { wants, found: Vec::new(), others: Vec::new(), entries: 0, expanded: 0, read: 0 };
    let mut entries: Vec<&(Entry, u64)> = entries.iter().collect();
    entries.retain(|(entry, _)| entry.kind != Kind::File || !is_litter(Path::new(&entry.path)));
    versions::keep_latest_archives(&mut entries, notes);
    unpacker.list(container, entries.into_iter().map(|(entry, order)| (entry, *order)), "", 0)?;

    let Unpacker { mut found, mut others, .. } = unpacker;
    if found.iter().all(|file| !wants(&file.path)) {
        // Some platforms and editors add this ending.
        found.iter_mut().for_each(|file| file.path.truncate(file.path.len() - ".txt".len()));
    }
    others.extend(found.extract_if(.., |file| !wants(&file.path)).map(|file| file.path));
    match (&found[..], &others[..]) {
        ([], []) => Err(refusal("the hand-in is empty")),
        ([], _) if others.iter().any(|name| regex!(r"(?i)\.(?:rar|7z|bz2|xz)$").is_match(name)) => Err(
            refusal(format!("only zip and tar.gz archives are unpacked, and it has {}", some_of(&others, 3))),
        ),
        ([], _) => Err(no_source(&others)),
        _ => Ok((found, others)),
    }
}

pub(crate) fn no_source(others: &[impl AsRef<str>]) -> Error {
    refusal(format!("no source file in a known language, only {}", some_of(others, 3)))
}

/// Where the name of an archive's contents ends.
pub(super) fn archive_stem(path: &str) -> Option<&str> {
    Some(&path[..regex!(r"(?i)\.(?:zip|tar|tar\.gz|tgz)$").find(path)?.start()])
}

struct Unpacker<'a> {
    wants: &'a dyn Fn(&str) -> bool,
    found: Vec<Source>,
    /// The names of the files that are not read.
    others: Vec<String>,
    entries: usize,
    expanded: u64,
    read: u64,
}

/// Gives a function the contents of one file.
type Contents<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> io::Result<()>;

impl Unpacker<'_> {
    /// All entries are checked before one is read, and archives come last.
    fn list<'e>(
        &mut self,
        container: &Container,
        entries: impl Iterator<Item = (&'e Entry, u64)>,
        folder: &str,
        depth: usize,
    ) -> Result<(), Error> {
        let mut entries: Vec<(&Entry, u64)> =
            entries.filter(|(entry, _)| entry.kind != Kind::Folder).collect();
        entries.iter().try_for_each(|(entry, _)| self.admit(entry, container.is_archive()))?;
        entries.sort_by_key(|(entry, _)| archive_stem(&entry.path).is_some());
        entries.into_iter().try_for_each(|(entry, order)| {
            self.take(entry, folder, order, depth, &mut |read| container.read(entry, read))
        })
    }

    fn admit(&mut self, entry: &Entry, is_packed: bool) -> Result<(), Error> {
        self.entries += usize::from(entry.kind != Kind::Folder);
        self.expanded = self.expanded.saturating_add(if is_packed { entry.size } else { 0 });
        match entry.kind {
            Kind::Refused(cause) => Err(refusal(format!("{} {cause}", entry.path))),
            _ if self.entries > MOST_ENTRIES => Err(too_many(MOST_ENTRIES)),
            _ if self.expanded > EXPANDED_LIMIT.as_u64() => Err(too_large()),
            _ => Ok(()),
        }
    }

    fn take(
        &mut self,
        entry: &Entry,
        folder: &str,
        order: u64,
        depth: usize,
        contents: Contents,
    ) -> Result<(), Error> {
        let path = format!("{folder}{}", entry.path);
        let damaged = |error: io::Error| match error.kind() {
            io::ErrorKind::StorageFull => Error::Failed(format!("cannot unpack {path}: {error}")),
            _ => refusal(format!("{} is damaged or cannot be read: {error}", entry.path)),
        };
        if let Some(stem) = archive_stem(&path) {
            if depth == DEEPEST {
                return Err(refusal(format!("it has archives nested past the limit of {DEEPEST} deep")));
            } else if entry.size > EXPANDED_LIMIT.as_u64() {
                return Err(too_large());
            }
            let (mut file, mut headers) = (SpooledTempFile::new(1 << 20), 0);
            contents(&mut |reader| copy(reader.take(entry.size + 1), &mut file).map(|count| headers = count))
                .map_err(damaged)?;
            if headers > MOST_ZIP_ENTRIES {
                return Err(too_many(MOST_ZIP_ENTRIES));
            }
            return self.archive(file, &path, &format!("{stem}/"), order, depth + 1, &damaged);
        }
        if !(self.wants)(&path) && !path.strip_suffix(".txt").is_some_and(self.wants) {
            self.others.push(entry.path.clone());
            return Ok(());
        }

        let (room, mut bytes) = (SOURCE_LIMIT.as_u64() - self.read, Vec::new());
        if entry.size <= room {
            contents(&mut |reader| reader.take(room + 1).read_to_end(&mut bytes).map(drop))
                .map_err(damaged)?;
        }
        if entry.size.max(bytes.len() as u64) > room || self.found.len() == MOST_SOURCES {
            return Err(refusal(format!(
                "its sources are past the limit of {} in {MOST_SOURCES} files",
                show_size(SOURCE_LIMIT)
            )));
        }
        self.read += bytes.len() as u64;
        // An archive often lies beside the files that it was made from.
        let is_copy = |other: &Source| {
            other.bytes == bytes && Path::new(&other.path).file_name() == Path::new(&path).file_name()
        };
        // An empty file may mark a package in each of several folders.
        let is_marker = bytes.is_empty() && self.found.iter().all(|other| other.path != path);
        if depth == 0 || is_marker || !self.found.iter().any(is_copy) {
            self.found.push(Source { path, bytes, order });
        }
        Ok(())
    }

    /// Unpacks the archive called `path` as the `folder`.
    fn archive(
        &mut self,
        mut file: SpooledTempFile,
        path: &str,
        folder: &str,
        order: u64,
        depth: usize,
        damaged: &dyn Fn(io::Error) -> Error,
    ) -> Result<(), Error> {
        let mut magic = [0; 2];
        file.rewind()
            .and_then(|()| file.read_exact(&mut magic))
            .and_then(|()| file.rewind())
            .map_err(damaged)?;
        let stream: Box<dyn Read> = match &magic {
            b"\x1f\x8b" => Box::new(flate2::read::GzDecoder::new(file)),
            _ if magic == *b"PK" || path.to_lowercase().ends_with(".zip") => {
                let (container, entries) =
                    Container::zip(Box::new(file)).map_err(|error| damaged(error.into()))?;
                return self.list(&container, entries.iter().map(|entry| (entry, order)), folder, depth);
            }
            _ => Box::new(file),
        };
        let mut archive = tar::Archive::new(stream.take(2 * EXPANDED_LIMIT.as_u64()));
        for member in archive.entries().map_err(damaged)? {
            let mut member = member.map_err(damaged)?;
            let kind = match member.header().entry_type() {
                tar::EntryType::Regular => Kind::File,
                tar::EntryType::Directory | tar::EntryType::XGlobalHeader => Kind::Folder,
                tar::EntryType::Symlink | tar::EntryType::Link => Kind::Refused(LINK),
                _ => Kind::Refused(SPECIAL),
            };
            let name = member.path_bytes();
            let name = Decoder::fitting([&*name].into_iter()).decode(&name);
            // Litter counts here, since it has to be expanded to be passed over.
            let blank = Entry { path: String::new(), kind: Kind::Folder, size: 0, index: 0 };
            let entry =
                Entry { size: member.size().max(512), ..Entry::new(&name, kind, 0, 0).unwrap_or(blank) };
            self.admit(&entry, true)?;
            if entry.kind == Kind::File {
                self.take(&entry, folder, order, depth, &mut |read| read(&mut member))?;
            }
        }
        Ok(())
    }
}

/// Copies an archive, and tells about how many entries it has if it is a zip.
fn copy(from: impl Read, to: &mut impl Write) -> io::Result<usize> {
    let (mut from, mut headers) = (BufReader::with_capacity(1 << 16, from), 0);
    loop {
        let chunk = from.fill_buf()?;
        if chunk.is_empty() {
            return Ok(headers);
        }
        headers += memchr::memmem::find_iter(chunk, b"PK\x01\x02").count();
        to.write_all(chunk)?;
        let length = chunk.len();
        from.consume(length);
    }
}

fn too_large() -> Error {
    refusal(format!("it expands past the limit of {}", show_size(EXPANDED_LIMIT)))
}

fn too_many(limit: usize) -> Error {
    refusal(format!("it has more than the limit of {limit} files"))
}
