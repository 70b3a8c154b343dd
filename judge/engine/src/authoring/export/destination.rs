//! Where a package goes. It is written into a hidden folder beside that place, and moved there when it is whole.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use judge_sandbox::Cancel;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{Error, Result};
use crate::location::Location;

const TAKEN: &str = "is there already, and is never overwritten; remove it, or give another --out";

pub(super) struct Destination<'a> {
    out: &'a Path,
    is_zip: bool,
    /// The name of the package's folder, which a zip holds too.
    name: String,
    hidden: TempDir,
}

impl<'a> Destination<'a> {
    pub(super) fn new(out: &'a Path) -> Result<Self> {
        let place = Location::on_disk(out);
        let is_zip = ["zip", "kpp"].contains(&&*place.ending().to_lowercase());
        let is_empty = || !is_zip && fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
        let is_taken = out.symlink_metadata().is_ok_and(|about| !(about.is_dir() && is_empty()));
        if is_taken || out.file_name().is_none() {
            return Err(Error::file(place, TAKEN));
        }
        let parent = Path::new(".").join(place.parent().path());
        let hidden = fs::create_dir_all(&parent)
            .and_then(|()| tempfile::Builder::new().prefix(".judge-export-").tempdir_in(&parent))
            .map_err(|error| Error::io(place.parent(), &error))?;
        let name = if is_zip { place.stem() } else { place.name() };
        Ok(Self { out, is_zip, name, hidden })
    }

    /// The folder to write the package in.
    pub(super) fn draft(&self) -> PathBuf {
        self.hidden.path().join("package")
    }

    pub(super) fn warning(&self) -> Option<String> {
        let is_allowed = self.name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        let cause = "the format allows only lower-case letters and digits in a package's name";
        (!is_allowed).then(|| format!("{cause}, and this one is called `{}`", self.name))
    }

    pub(super) fn finish(self, cancel: &Cancel) -> Result<()> {
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::DirectoryNotEmpty => {
                Error::file(self.out.display(), TAKEN)
            }
            _ => Error::io(self.out.display(), &error),
        };
        let zip = self.is_zip.then(|| self.zipped(cancel)).transpose().map_err(failed)?;
        if cancel.is_set() {
            return Err(Error::Interrupted);
        }
        match zip {
            Some(zip) => zip.persist_noclobber(self.out).map(drop).map_err(|refused| failed(refused.error)),
            // Renaming a folder replaces nothing but an empty folder.
            None => fs::rename(self.draft(), self.out).map_err(failed),
        }
    }

    /// Links become copies, since many programs that unpack zips would turn them into text files.
    fn zipped(&self, cancel: &Cancel) -> io::Result<tempfile::NamedTempFile> {
        let usual = Permissions::from_mode(0o666);
        let mut file = tempfile::Builder::new().permissions(usual).tempfile_in(self.hidden.path())?;
        let mut zip = ZipWriter::new(file.as_file_mut());
        let top = self.draft();
        let entries = WalkDir::new(&top).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.take_while(|_| !cancel.is_set()) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let inside = entry.path().strip_prefix(&top).unwrap_or(entry.path());
                let options = SimpleFileOptions::default()
                    .unix_permissions(entry.path().metadata()?.permissions().mode());
                zip.start_file_from_path(Path::new(&self.name).join(inside), options)?;
                io::copy(&mut File::open(entry.path())?, &mut zip)?;
            }
        }
        zip.finish()?;
        Ok(file)
    }
}
