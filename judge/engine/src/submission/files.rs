//! Collects the source files of a file, a folder or a zip.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Component, Path};

use bytesize::ByteSize;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{Document, Error, show_size};

const SOURCE_LIMIT: ByteSize = ByteSize::mib(8);
const MOST_SOURCES: usize = 1000;
/// Of any kind: build products and documents count here, and nowhere else.
const MOST_ENTRIES: usize = 20_000;
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 1000;

/// Folders that tools fill, whose sources are not the student's.
const LITTER: [&str; 7] =
    ["__MACOSX", "__pycache__", "CMakeFiles", "node_modules", "site-packages", "target", "venv"];
/// The starts of the names of files that systems and editors leave.
const LITTER_FILES: [&str; 3] = ["Thumbs.db", "desktop.ini", "tempCodeRunnerFile."];

/// Texts by their path from the submission's top, with `/` between the parts.
pub(super) type Files = BTreeMap<String, String>;

pub(super) enum Found {
    /// A lone file, whatever its name.
    File(String, String),
    /// The files of a folder or a zip whose names are wanted.
    Tree(Files),
}

pub(super) fn read(path: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Result<Found, Error> {
    if path.is_dir() {
        let mut collector = Collector::new(path, is_wanted);
        collector.read_folder()?;
        return Ok(Found::Tree(collector.finish()));
    }
    let file = File::open(path).map_err(|error| Error::io(path.display(), &error))?;
    let (size, mut start) = (file.metadata().map_or(0, |metadata| metadata.len()), [0; 4]);
    // A pipe cannot be read at a place, and is no zip.
    let _ = file.read_exact_at(&mut start, 0);
    read_stream(path, BufReader::new(file), size, is_zip(path, &start), is_wanted)
}

pub(super) fn is_zip(path: &Path, start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04")
        || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

pub(super) fn read_stream(
    path: &Path,
    stream: impl Read + Seek,
    size: u64,
    is_zip: bool,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Found, Error> {
    if is_zip {
        let mut collector = Collector::new(path, is_wanted);
        collector.read_zip(stream)?;
        return Ok(Found::Tree(collector.finish()));
    }
    let text = Document::read_up_to(path.display().to_string(), stream, size, SOURCE_LIMIT)?.into_string()?;
    Ok(Found::File(plain_name(Path::new(path.file_name().unwrap_or_default())), text))
}

/// The wanted ones of these files, which messages call `name`.
pub(super) fn collect<'f>(
    name: &str,
    files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Files, Error> {
    let mut collector = Collector::new(Path::new(name), is_wanted);
    for (stated, bytes) in files {
        let name = collector.inner_name(stated, "submission")?;
        if !is_litter(Path::new(&name)) && is_wanted(&name) {
            collector.add(name, bytes)?;
        }
    }
    Ok(collector.finish())
}

struct Collector<'a> {
    submission: &'a Path,
    is_wanted: &'a dyn Fn(&str) -> bool,
    files: Files,
    bytes: u64,
}

impl<'a> Collector<'a> {
    fn new(submission: &'a Path, is_wanted: &'a dyn Fn(&str) -> bool) -> Self {
        Self { submission, is_wanted, files: Files::new(), bytes: 0 }
    }

    fn read_folder(&mut self) -> Result<(), Error> {
        let top = self.submission.canonicalize().map_err(|error| self.error(error))?;
        let walk = WalkDir::new(&top).min_depth(1).into_iter();
        for (count, entry) in walk.filter_entry(|entry| !is_litter(Path::new(entry.file_name()))).enumerate()
        {
            self.check_entries(count + 1)?;
            let entry = entry.map_err(|error| self.error(error))?;
            let name = plain_name(entry.path().strip_prefix(&top).unwrap_or(entry.path()));
            if !(self.is_wanted)(&name) {
                continue;
            }
            match entry.path().canonicalize().ok().filter(|real| real.starts_with(&top)) {
                None => {
                    return Err(self
                        .error(format!("{name} is a link that does not lead to a file of the submission")));
                }
                Some(real) if real.is_file() => {
                    let file = File::open(real).map_err(|error| self.error(format!("{name}: {error}")))?;
                    self.add(name, file)?;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn read_zip(&mut self, stream: impl Read + Seek) -> Result<(), Error> {
        let submission = self.submission;
        let damaged = |error: zip::result::ZipError| {
            Error::file(submission.display(), format!("cannot read the zip: {error}"))
        };
        let mut archive = ZipArchive::new(stream).map_err(damaged)?;
        self.check_entries(archive.len())?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            // Some Windows tools write backslashes, which the format forbids.
            let name = self.inner_name(&entry.name().map_err(damaged)?.replace('\\', "/"), "zip")?;
            if entry.is_dir() || is_litter(Path::new(&name)) || !(self.is_wanted)(&name) {
                continue;
            }
            if entry.is_symlink() || entry.encrypted() {
                return Err(self
                    .error(format!("{name} is {}", if entry.encrypted() { "encrypted" } else { "a link" })));
            }
            drop(entry);
            self.add(name, archive.by_index(index).map_err(damaged)?)?;
        }
        Ok(())
    }

    fn inner_name(&self, stated: &str, container: &str) -> Result<String, Error> {
        let path = Path::new(stated);
        if path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            Ok(plain_name(path))
        } else {
            Err(self.error(format!("the entry {stated} leads out of the {container}")))
        }
    }

    fn add(&mut self, name: String, reader: impl Read) -> Result<(), Error> {
        if name.len() > LONGEST_PATH || name.split('/').any(|part| part.len() > LONGEST_NAME) {
            return Err(self.error(format!(
                "a path is past the limit of {LONGEST_NAME} bytes a name and {LONGEST_PATH} in all"
            )));
        }
        let mut others = self.files.keys();
        if others.any(|other| Path::new(other).starts_with(&name) || Path::new(&name).starts_with(other)) {
            return Err(self.error(format!("two entries are called {name}")));
        }
        let text =
            Document::read_up_to(format!("{}: {name}", self.submission.display()), reader, 0, SOURCE_LIMIT)?
                .into_string()?;
        self.bytes += text.len() as u64;
        self.files.insert(name, text);
        if self.bytes > SOURCE_LIMIT.as_u64() || self.files.len() > MOST_SOURCES {
            return Err(self.error(format!(
                "its sources are past the limit of {} in {MOST_SOURCES} files",
                show_size(SOURCE_LIMIT)
            )));
        }
        Ok(())
    }

    fn check_entries(&self, count: usize) -> Result<(), Error> {
        if count > MOST_ENTRIES {
            Err(self.error(format!("it has more than the limit of {MOST_ENTRIES} entries")))
        } else {
            Ok(())
        }
    }

    /// Drops the folders that hold everything, such as the one that a zip was made from.
    fn finish(self) -> Files {
        let first = self.files.keys().next().cloned().unwrap_or_default();
        let ends = first.match_indices('/').map(|(slash, _)| slash + 1);
        let shared = ends
            .take_while(|&end| self.files.keys().all(|name| name.starts_with(&first[..end])))
            .last()
            .unwrap_or(0);
        self.files.into_iter().map(|(name, text)| (name[shared..].to_owned(), text)).collect()
    }

    fn error(&self, cause: impl Display) -> Error {
        Error::file(self.submission.display(), cause)
    }
}

/// Whether this path within a submission is one that a tool made, and is never read.
pub fn is_litter(path: &Path) -> bool {
    let is_litter = |part: &str| {
        part.starts_with('.')
            || LITTER.contains(&part)
            || LITTER_FILES.iter().any(|name| part.starts_with(name))
    };
    path.components()
        .any(|part| matches!(part, Component::Normal(name) if is_litter(&name.to_string_lossy())))
}

/// A path that can stand between quotes in source code, and on one line of a message.
fn plain_name(path: &Path) -> String {
    let parts: Vec<_> = path.iter().filter(|&part| part != ".").map(|part| part.to_string_lossy()).collect();
    parts.join("/").replace(|character: char| character.is_control() || "\"\\".contains(character), "_")
}
