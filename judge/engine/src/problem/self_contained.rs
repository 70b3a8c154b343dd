//! Keeps a problem that was uploaded as a zip from reading the files of the machine that unpacks it.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::model::Problem;
use crate::error::{Error, Result};

impl Problem {
    /// Refuses a problem from a zip that would read this machine's own files, or bring a Python of its own to run.
    pub fn expect_self_contained(&self) -> Result<()> {
        let Some(unpacked) = &self.unpacked else { return Ok(()) };
        let failed = |error| Error::io(&self.folder, &error);
        let top = unpacked.path().canonicalize().map_err(failed)?;
        let cause = if let Some(path) = self.folder.way_out() {
            format!("it names {}, which is outside the zip", path.display())
        } else if self.libraries.python.as_ref().is_some_and(|python| python.starts_with(&top)) {
            "a Python environment works only where it was made".to_owned()
        } else if let Some(link) = link_out_of(&top).map_err(failed)? {
            format!("{} is a link that may lead out of the zip, so leave it out", link.display())
        } else {
            return Ok(());
        };
        Err(Error::file(&self.folder, cause))
    }
}

/// Looks at every link, also at those that the loaders pass over, since a setting can name any of them.
fn link_out_of(top: &Path) -> std::io::Result<Option<PathBuf>> {
    for entry in WalkDir::new(top).min_depth(1) {
        let entry = entry?;
        if entry.path_is_symlink() && !stays_inside(&entry.path().read_link()?, entry.depth() - 1) {
            return Ok(entry.path().strip_prefix(top).ok().map(Path::to_owned));
        }
    }
    Ok(None)
}

/// The link lies `depth` folders below the top. Its target may go up that far, and then only down. This is decided from
/// the text alone, because where a path leads can change after the check.
fn stays_inside(target: &Path, depth: usize) -> bool {
    let parts = Vec::from_iter(target.components().filter(|part| *part != Component::CurDir));
    let steps_up = parts.iter().take_while(|part| **part == Component::ParentDir).count();
    steps_up <= depth && parts[steps_up..].iter().all(|part| matches!(part, Component::Normal(_)))
}
