//! A problem's zip on its way between the database and the engine.

use std::fs::{File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use judge_engine::Error;
use tempfile::TempDir;

/// A temporary zip, which is named after its problem because the engine takes the problem's id from that name.
pub(crate) struct Archive {
    folder: TempDir,
    id: String,
}

impl Archive {
    /// Makes an empty file, and gives it for writing.
    pub(crate) fn new(id: &str) -> Result<(Self, File), Error> {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("judge-parcel-").permissions(private).tempdir();
        let archive = Self { folder: folder.map_err(temporary)?, id: id.to_owned() };
        let file = File::create(archive.path()).map_err(temporary)?;
        Ok((archive, file))
    }

    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    pub(super) fn path(&self) -> PathBuf {
        self.folder.path().join(format!("{}.zip", self.id))
    }

    pub(super) fn read(&self) -> Result<File, Error> {
        File::open(self.path()).map_err(temporary)
    }

    /// Removes the temporary folder from the paths in a message, so that they start with the zip's name.
    pub(super) fn without_folder(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.folder.path().display()), "")
    }
}

pub(crate) fn temporary(error: std::io::Error) -> Error {
    Error::Failed(format!("cannot use a temporary file: {error}"))
}
