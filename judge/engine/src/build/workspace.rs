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
    /// Writes the layout's files, and makes an empty folder for the compiler's products.
    pub(super) fn new(scratch: &Path, layout: &Layout) -> io::Result<Self> {
        let workspace = Self(tempfile::Builder::new().prefix("build-").tempdir_in(scratch)?);
        fs::create_dir(workspace.out())?;
        write_tree(&workspace.sources(), layout.contents())?;
        for (name, target) in &layout.links {
            let path = workspace.sources().join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            link(target.as_ref(), &path)?;
        }
        Ok(workspace)
    }

    /// Unpacks what [`Self::save`] wrote, and returns it between the index of its layout and its log. A damaged
    /// archive fails its checksums.
    pub(super) fn restore(
        scratch: &Path,
        layouts: &[Layout],
        zip: File,
    ) -> io::Result<(usize, Self, String)> {
        let mut archive = zip::ZipArchive::new(BufReader::new(zip))?;
        let index: usize = io::read_to_string(archive.by_name(LAYOUT)?)?.parse().map_err(io::Error::other)?;
        let workspace = Self::new(scratch, layouts.get(index).ok_or(io::ErrorKind::InvalidData)?)?;
        archive.extract(workspace.path())?;
        let log = fs::read_to_string(workspace.path().join(LOG))?;
        Ok((index, workspace, log))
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

    /// The folder that the compiler searches first for headers.
    pub(super) fn header_folder(&self) -> PathBuf {
        self.path().join("precompiled")
    }

    /// Offers the precompiled `file` as the header `name`. If the file does not fit the program's macros, or is gone,
    /// the compiler reads a small header beside it, which includes the real one.
    pub(super) fn add_header(&self, name: &str, file: &Path) -> io::Result<()> {
        let fallback = format!("#pragma GCC system_header\n#include_next <{name}>\n");
        write_file(&self.header_folder().join(name), fallback.as_bytes())?;
        link(file, &self.header_folder().join(format!("{name}.gch")))
    }

    pub(super) fn compiler_cache(&self) -> PathBuf {
        self.path().join("compiler-cache")
    }

    /// Makes the folder of the compiler's own cache, and fills it from the `archive` unless that is gone or damaged.
    pub(super) fn add_compiler_cache(&self, archive: Option<&Path>) -> io::Result<PathBuf> {
        let folder = self.compiler_cache();
        let unpack = |archive| zip::ZipArchive::new(BufReader::new(File::open(archive)?))?.extract(&folder);
        if archive.is_some_and(|archive| unpack(archive).is_err()) && folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// Archives what the compiler has added to the `layout`, which has this `index`. It refuses a build that would
    /// not work in another folder: one that contains its own path, or anything but files and folders. A student
    /// controls what the compiler makes, so no link is followed and no special file is opened.
    pub(super) fn save(&self, layout: &Layout, index: usize, log: &str, file: &mut File) -> io::Result<()> {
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
        write!(archive, "{index}")?;
        archive.start_file(LOG, stored)?;
        archive.write_all(log.as_bytes())?;
        archive.finish()?.flush()
    }

    /// Removes the temporary path from a message, so that it names files as the student does.
    pub(super) fn without_own_path(&self, message: &str) -> String {
        let message = message.replace(&format!("{}/", self.sources().display()), "");
        message.replace(&format!("{}/", self.path().display()), "")
    }
}

pub(super) fn write_tree<'f>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'f String, &'f Vec<u8>)>,
) -> io::Result<()> {
    files.into_iter().try_for_each(|(name, bytes)| write_file(&folder.join(name), bytes))
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, bytes)?;
    // A tree has no permissions, so whatever can be run may be.
    if bytes.starts_with(b"#!")
        || bytes.starts_with(b"\x7fELF")
        || path.extension().is_some_and(|end| end == "sh")
    {
        fs::set_permissions(path, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// Makes a symbolic link at `path`, unless something is there already.
pub(super) fn link(target: &Path, path: &Path) -> io::Result<()> {
    match std::os::unix::fs::symlink(target, path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        result => result,
    }
}
