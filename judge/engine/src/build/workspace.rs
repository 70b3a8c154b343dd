//! The temporary folder of one build, and its copy in the cache.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::submission::Layout;

const SOURCES: &str = "src";
const OUT: &str = "out";
const LOG: &str = "log";
const LAYOUT: &str = "layout";

pub(super) struct Workspace(TempDir);

impl Workspace {
    /// The layout's files, and an empty folder for the products.
    pub(super) fn new(scratch: &Path, layout: &Layout) -> io::Result<Self> {
        let workspace = Self(tempfile::Builder::new().prefix("build-").tempdir_in(scratch)?);
        fs::create_dir(workspace.out())?;
        for (name, bytes) in layout.contents() {
            write_file(&workspace.sources().join(name), bytes)?;
        }
        for (link, target) in &layout.links {
            let link = workspace.sources().join(link);
            link.parent().map_or(Ok(()), fs::create_dir_all)?;
            match std::os::unix::fs::symlink(target, link) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        Ok(workspace)
    }

    /// The build that [`Self::save`] wrote, with the place of its layout and its log. Damage fails the archive's
    /// checksums.
    pub(super) fn restore(
        scratch: &Path,
        layouts: &[Layout],
        archive: File,
    ) -> io::Result<(usize, Self, String)> {
        let mut archive = zip::ZipArchive::new(BufReader::new(archive))?;
        let place: usize = io::read_to_string(archive.by_name(LAYOUT)?)?.parse().map_err(io::Error::other)?;
        let workspace = Self::new(scratch, layouts.get(place).ok_or(io::ErrorKind::InvalidData)?)?;
        archive.extract(workspace.path())?;
        let log = fs::read_to_string(workspace.path().join(LOG))?;
        Ok((place, workspace, log))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn sources(&self) -> PathBuf {
        self.path().join(SOURCES)
    }

    pub(super) fn out(&self) -> PathBuf {
        self.path().join(OUT)
    }

    /// Writes what the compiler has added to the layout at `place`. It fails on a build that would not be the same in
    /// another folder: one that holds its own path, or anything but files and folders. The compiler made it, so no
    /// link is followed and nothing special is opened.
    pub(super) fn save(
        &self,
        layouts: &[Layout],
        place: usize,
        log: &str,
        file: &mut File,
    ) -> io::Result<()> {
        let layout = &layouts[place];
        let mut archive = zip::ZipWriter::new(BufWriter::new(file));
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        let own_path = memchr::memmem::Finder::new(self.path().as_os_str().as_bytes());
        for entry in [self.sources(), self.out()].into_iter().flat_map(walkdir::WalkDir::new) {
            let entry = entry?;
            let name = entry.path().strip_prefix(self.path()).ok().and_then(Path::to_str);
            let source =
                name.and_then(|name| name.strip_prefix(SOURCES)?.strip_prefix('/')).unwrap_or_default();
            if entry.path_is_symlink() && layout.links.contains_key(source) {
                continue;
            }
            let bytes = entry.file_type().is_file().then(|| fs::read(entry.path())).transpose()?;
            let mode = entry.path().symlink_metadata()?.permissions().mode();
            if bytes.is_some() && bytes.as_deref() == layout.file(source) && mode & 0o100 == 0 {
                continue;
            }
            let name = name.filter(|name| !name.contains('\\')).ok_or(io::ErrorKind::InvalidFilename)?;
            if entry.file_type().is_dir() {
                archive.add_directory(name, stored)?;
                continue;
            }
            let bytes =
                bytes.filter(|bytes| own_path.find(bytes).is_none()).ok_or(io::ErrorKind::InvalidData)?;
            archive.start_file(name, stored.unix_permissions(mode))?;
            archive.write_all(&bytes)?;
        }
        archive.start_file(LAYOUT, stored)?;
        write!(archive, "{place}")?;
        archive.start_file(LOG, stored)?;
        archive.write_all(log.as_bytes())?;
        archive.finish()?.flush()
    }

    /// Messages name files as the submission does, not by their temporary path.
    pub(super) fn unveil(&self, message: &str) -> String {
        [self.sources(), self.path().to_owned()].iter().fold(message.to_owned(), |message, folder| {
            message.replace(&format!("{}/", folder.display()), "")
        })
    }
}

pub(super) fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)
}
