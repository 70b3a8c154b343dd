//! Reads the files of one hand-in, through the archives in it, within limits.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use judge_engine::internal::{Room, is_installed, is_tool_made, may_be_source};
use judge_engine::{ByteSize, Error, show_size};
use tempfile::SpooledTempFile;

use super::hand_in::{File, no_source, refusal};
use super::kinds::{ADDED_ENDING, FileKinds};
use super::versions;
use crate::container::{Container, Entry, Flaw, Kind, archive_stem};
use crate::names::{Decoder, some_of};

/// It limits all that one student has in archives and that is to be read, whether there is room for it or not.
pub(super) const EXPANDED_LIMIT: ByteSize = ByteSize::mib(256);
/// It limits the sources as they are stored. The engine has a limit of its own on their decoded text.
const SOURCE_LIMIT: ByteSize = ByteSize::mib(16);
const MOST_SOURCES: usize = 2000;
const MOST_ENTRIES: usize = 20_000;
/// This limit also counts the files that tools have left, since each takes memory as soon as a zip is opened.
const MOST_ZIP_ENTRIES: usize = 200_000;
const DEEPEST: usize = 4;
/// How much a tar may have between the contents of two files. The `tar` crate keeps all of that in memory.
const TAR_HEADER_BYTES: u64 = 64 * 1024;

/// What [`files`] has found in a hand-in.
#[derive(Default)]
pub(super) struct Unpacked {
    pub(super) files: Vec<File>,
    /// The names of the files that were not to be read.
    pub(super) unread: Vec<String>,
    /// The names of the files for which there was no room.
    left_out: Vec<String>,
    /// What was wrong with the first entry that is no source and that could not be taken.
    passed_over: Option<String>,
}

impl Unpacked {
    /// Refuses the hand-in unless at least one of its files is a source.
    pub(super) fn check_has_source(&self) -> Result<(), Error> {
        if self.files.iter().any(|file| file.is_code) {
            return Ok(());
        }
        let paths = self.files.iter().map(|file| &file.path);
        let names: Vec<&String> = paths.chain(&self.left_out).chain(&self.unread).collect();
        Err(match &self.passed_over {
            Some(cause) => refusal(cause),
            None if names.is_empty() => refusal("the hand-in is empty"),
            None if names.iter().any(|name| regex!(r"(?i)\.(?:rar|7z|bz2|xz)$").is_match(name)) => refusal(
                format!("only zip and tar.gz archives are unpacked, and it has {}", some_of(&names, 3)),
            ),
            None => no_source(&names),
        })
    }

    /// Names the files for which there was no room, if there are any.
    pub(super) fn lack_of_room(&self) -> Option<String> {
        (!self.left_out.is_empty()).then(|| format!("there was no room for {}", some_of(&self.left_out, 3)))
    }
}

/// Reads a hand-in's files, and marks those that are sources.
pub(super) fn files(
    container: &Container,
    entries: &[Entry],
    kinds: &dyn FileKinds,
    notes: &mut Vec<String>,
) -> Result<Unpacked, Error> {
    let mut unpacker = Unpacker {
        kinds,
        found: Unpacked::default(),
        entries: 0,
        expanded: 0,
        depth: 0,
        sources: Room { bytes: SOURCE_LIMIT.as_u64(), files: MOST_SOURCES },
        data: Room::USUAL,
    };
    let mut entries = entries.to_vec();
    entries.retain(|entry| entry.kind != Kind::File || !is_tool_made(&entry.path, &|_| false));
    versions::keep_latest_archives(&mut entries, notes);
    unpacker.list(container, entries, "")?;

    let found = &mut unpacker.found.files;
    let is_surely_source: &dyn Fn(&str) -> bool = &|path| kinds.is_surely_source(path);
    // The optional languages come second, so that `run.sh` is not taken for the program in `Main.java.txt`.
    for wants in [is_surely_source, &|path| kinds.is_source(path)] {
        found.iter_mut().for_each(|file| file.is_code |= may_be_source(&file.path) && wants(&file.path));
        if found.iter().any(|file| file.is_code) {
            continue;
        }
        for file in found.iter_mut().filter(|file| file.path.strip_suffix(ADDED_ENDING).is_some_and(wants)) {
            file.path.truncate(file.path.len() - ADDED_ENDING.len());
            file.is_code = true;
        }
    }
    if !found.iter().any(|file| file.is_code) {
        found.iter_mut().for_each(|file| file.is_code = kinds.stands_for_source(&file.path));
    }
    Ok(unpacker.found)
}

struct Unpacker<'a> {
    kinds: &'a dyn FileKinds,
    found: Unpacked,
    entries: usize,
    expanded: u64,
    /// How many archives are open within each other.
    depth: usize,
    /// The room that is left for sources, and for other files.
    sources: Room,
    data: Room,
}

/// A stream with the number of bytes that may still be read from it. Past that, reading fails.
struct LimitedReader<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(stream, allowed) = self;
        let length = stream.read(buffer)?;
        let rest = allowed.get().checked_sub(length as u64);
        allowed.set(rest.ok_or_else(|| io::Error::other("a header is past the limit of 64 KiB"))?);
        Ok(length)
    }
}

/// Opens one file, and calls the given function with a reader of its contents.
type Contents<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut dyn Read) -> io::Result<()>) -> io::Result<()>;

impl Unpacker<'_> {
    /// All entries are checked before one is read. Archives come last, and small files get their room first.
    fn list(&mut self, container: &Container, mut entries: Vec<Entry>, folder: &str) -> Result<(), Error> {
        entries.retain(|entry| entry.kind != Kind::Folder);
        for entry in &entries {
            self.check(entry, container.is_archive() && self.kinds.is_read(&entry.path, entry.size))?;
        }
        entries.retain(|entry| entry.kind == Kind::File);
        entries.sort_by_cached_key(|entry| {
            (archive_stem(&entry.path).is_some(), is_installed(&entry.path), entry.size, entry.path.clone())
        });
        entries.iter().try_for_each(|entry| self.take(entry, folder, &mut |read| container.read(entry, read)))
    }

    /// Counts an entry against the limits. A flaw refuses the hand-in only if the entry could be part of the program.
    fn check(&mut self, entry: &Entry, is_expanded: bool) -> Result<(), Error> {
        // Installed packages are not counted, since their files are expanded only as far as there is room.
        if !is_installed(&entry.path) {
            self.entries += usize::from(entry.kind != Kind::Folder);
            self.expanded = self.expanded.saturating_add(if is_expanded { entry.size } else { 0 });
        }
        let is_needed = || entry.escapes() || self.is_code(&entry.path) || is_archive(&entry.path);
        match entry.kind {
            Kind::Refused(flaw @ Flaw::Unreadable) => Err(Error::Failed(format!("{} {flaw}", entry.path))),
            Kind::Refused(flaw) if is_needed() => Err(refusal(format!("{} {flaw}", entry.path))),
            _ if self.entries > MOST_ENTRIES => Err(too_many(MOST_ENTRIES)),
            Kind::Refused(flaw) => {
                self.found.passed_over.get_or_insert(format!("{} {flaw}", entry.path));
                Ok(())
            }
            _ if self.expanded > EXPANDED_LIMIT.as_u64() => Err(too_large()),
            _ => Ok(()),
        }
    }

    fn is_code(&self, path: &str) -> bool {
        may_be_source(path) && self.kinds.is_surely_source(path)
    }

    fn take(&mut self, entry: &Entry, folder: &str, contents: Contents) -> Result<(), Error> {
        let path = format!("{folder}{}", entry.path);
        if !self.kinds.is_read(&path, entry.size) {
            self.found.unread.push(path);
            return Ok(());
        }
        // An error of the operating system is not the student's fault, unless a bad offset in an archive caused it.
        let damaged = |error: io::Error| match error.raw_os_error() {
            Some(_) if error.kind() != io::ErrorKind::InvalidInput => {
                Error::Failed(format!("cannot read {path}: {error}"))
            }
            _ => refusal(format!("{} is damaged or cannot be read: {error}", entry.path)),
        };
        if let Some(stem) = archive_stem(&path).filter(|_| is_archive(&path)) {
            if self.depth == DEEPEST {
                return Err(refusal(format!("it has archives nested past the limit of {DEEPEST} deep")));
            } else if entry.size > EXPANDED_LIMIT.as_u64() {
                return Err(too_large());
            }
            let mut file = SpooledTempFile::new(1 << 20);
            let mut headers = 0;
            contents(&mut |reader| copy(reader.take(entry.size + 1), &mut file).map(|count| headers = count))
                .map_err(damaged)?;
            if headers > MOST_ZIP_ENTRIES {
                return Err(too_many(MOST_ZIP_ENTRIES));
            }
            // An archive often lies beside the folder that it was made from.
            let is_within = |other: &File| format!("{}/", other.path).starts_with(&format!("{stem}/"));
            let is_taken = self.found.files.iter().any(is_within);
            let folder = format!("{}/", if is_taken { &path } else { stem });
            self.depth += 1;
            self.archive(file, entry, &folder, &damaged)?;
            self.depth -= 1;
            return Ok(());
        }

        let is_code = self.is_code(&path);
        let room = if is_code { &mut self.sources } else { &mut self.data };
        if entry.size <= room.bytes && room.files > 0 {
            let mut bytes = Vec::new();
            contents(&mut |reader| reader.take(entry.size + 1).read_to_end(&mut bytes).map(drop))
                .map_err(damaged)?;
            if bytes.len() as u64 > entry.size {
                let cause = "it is longer than it is said to be";
                return Err(refusal(format!("{} is damaged: {cause}", entry.path)));
            }
            *room = Room { bytes: room.bytes - bytes.len() as u64, files: room.files - 1 };
            self.found.files.push(File { path, bytes, is_code, order: entry.order });
        } else if is_code {
            let limit = format!("{} in {MOST_SOURCES} files", show_size(SOURCE_LIMIT));
            return Err(refusal(format!("its sources are past the limit of {limit}")));
        } else {
            self.found.left_out.push(path);
        }
        Ok(())
    }

    /// Unpacks the `file` that holds the contents of `entry`, as if it were this `folder`.
    fn archive(
        &mut self,
        mut file: SpooledTempFile,
        &Entry { ref path, order, .. }: &Entry,
        folder: &str,
        damaged: &dyn Fn(io::Error) -> Error,
    ) -> Result<(), Error> {
        let mut magic = [0; 2];
        file.rewind().map_err(damaged)?;
        file.read_exact(&mut magic).map_err(damaged)?;
        file.rewind().map_err(damaged)?;
        let stream: Box<dyn Read> = match &magic {
            b"\x1f\x8b" => Box::new(flate2::read::GzDecoder::new(file)),
            _ if magic == *b"PK" || path.to_lowercase().ends_with(".zip") => {
                let (container, entries) =
                    Container::zip(Box::new(file)).map_err(|error| damaged(error.into()))?;
                let entries = entries.into_iter().map(|entry| Entry { order, ..entry }).collect();
                return self.list(&container, entries, folder);
            }
            _ => Box::new(file),
        };
        let allowed = Cell::new(TAR_HEADER_BYTES);
        let mut archive =
            tar::Archive::new(LimitedReader(stream.take(2 * EXPANDED_LIMIT.as_u64()), &allowed));
        for member in archive.entries().map_err(damaged)? {
            let mut member = member.map_err(damaged)?;
            allowed.set(member.size().saturating_add(TAR_HEADER_BYTES));
            let kind = match member.header().entry_type() {
                tar::EntryType::Regular => Kind::File,
                tar::EntryType::Directory | tar::EntryType::XGlobalHeader => Kind::Folder,
                tar::EntryType::Symlink | tar::EntryType::Link => Kind::Refused(Flaw::Link),
                _ => Kind::Refused(Flaw::Special),
            };
            let name = member.path_bytes();
            let name = Decoder::fitting([&*name].into_iter()).decode(&name);
            // Even a tool's files count here, since a tar has to be expanded to get past them.
            let size = member.size().max(512);
            let entry = Entry { size, order, ..Entry::new(&name, kind, 0, 0).unwrap_or_default() };
            self.check(&entry, true)?;
            if entry.kind == Kind::File {
                self.take(&entry, folder, &mut |read| read(&mut member))?;
            }
        }
        Ok(())
    }
}

/// An archive among installed packages is not unpacked, since it is one of their files.
pub(super) fn is_archive(path: &str) -> bool {
    archive_stem(path).is_some() && may_be_source(path)
}

/// Copies an archive. If it is a zip, the result is an estimate of the number of its entries.
fn copy(from: impl Read, to: &mut impl Write) -> io::Result<usize> {
    let mut from = BufReader::with_capacity(1 << 16, from);
    let mut headers = 0;
    while let chunk @ [_, ..] = from.fill_buf()? {
        headers += memchr::memmem::find_iter(chunk, b"PK\x01\x02").count();
        to.write_all(chunk)?;
        let length = chunk.len();
        from.consume(length);
    }
    Ok(headers)
}

fn too_large() -> Error {
    refusal(format!("it expands past the limit of {}", show_size(EXPANDED_LIMIT)))
}

fn too_many(limit: usize) -> Error {
    refusal(format!("it has more than the limit of {limit} files"))
}
