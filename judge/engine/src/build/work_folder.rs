//! A copy of a build's files in which commands run one after another, and whose files the judge can read afterwards.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use judge_sandbox::{Job, Limits, Outcome, Sandbox};
use rustix::fs::{Mode, OFlags};
use tempfile::TempDir;

use super::workspace::{link, write_tree};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::text::read_up_to;

pub(crate) struct WorkFolder {
    pub(super) sandbox: Sandbox<'static>,
    pub(super) environment: Vec<(OsString, OsString)>,
    pub(super) path: PathBuf,
    /// This folder holds the one at `path`, and is removed with it.
    pub(super) _parent: TempDir,
}

/// What the judge finds at a path that a submission could write to.
#[derive(Debug, PartialEq)]
pub(crate) enum FileContents {
    Bytes(Vec<u8>),
    Missing,
    /// It is a link, a pipe or a folder, or it lies behind a link, or it may not be read.
    NoPlainFile,
    TooLarge,
}

#[allow(dead_code)]
impl WorkFolder {
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The path of a file outside the folder, which its commands can write to as well.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }

    /// Removes the folder's path from a message, so that it names files as the student does.
    pub(crate) fn without_own_path(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.path.display()), "")
    }

    /// Adds files. It follows links, so it must not be called once a submission's code has run in the folder.
    pub(crate) fn write(&self, files: &Tree) -> Result<()> {
        write_tree(&self.path, files).map_err(Error::temporary)
    }

    /// Runs a command in the folder. Its first word is a path. The `variables` replace those of the toolchain.
    pub(crate) fn run(
        &self,
        command: &[OsString],
        variables: &[(OsString, OsString)],
        input: &[u8],
        limits: Limits,
    ) -> Result<Outcome> {
        let mut environment = self.environment.clone();
        environment.retain(|(name, _)| variables.iter().all(|(replaced, _)| replaced != name));
        environment.extend_from_slice(variables);
        let mut job = Job::new(command, limits);
        job.environment = &environment;
        job.input = input;
        job.folder = Some(&self.path);
        Ok(self.sandbox.run(&job)?)
    }

    /// Has bash run a line in the folder. It finds the toolchain's programs by their names.
    pub(crate) fn shell(
        &self,
        line: &str,
        variables: &[(OsString, OsString)],
        input: &[u8],
        limits: Limits,
    ) -> Result<Outcome> {
        self.run(&["/usr/bin/env", "bash", "-c", line].map(OsString::from), variables, input, limits)
    }

    /// Reads the file at this path within the folder.
    pub(crate) fn read(&self, path: &str, limit: ByteSize) -> Result<FileContents> {
        read_within(&self.path, path, limit).map_err(Error::temporary)
    }
}

/// Reads a file that a confined command has left in `folder`. It follows no link and waits for no pipe.
pub(super) fn read_within(folder: &Path, path: &str, limit: ByteSize) -> io::Result<FileContents> {
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut file = File::open(folder)?;
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        file = match rustix::fs::openat(&file, part, flags, Mode::empty()) {
            Ok(inner) if part != ".." => inner.into(),
            Err(rustix::io::Errno::NOENT) => return Ok(FileContents::Missing),
            _ => return Ok(FileContents::NoPlainFile),
        };
    }
    let about = file.metadata()?;
    if !about.is_file() {
        return Ok(FileContents::NoPlainFile);
    }
    Ok(read_up_to(file, about.len(), limit)?.map_or(FileContents::TooLarge, FileContents::Bytes))
}

/// Copies the files, folders and links that a build has left. The files keep their times, so that `make` finds
/// nothing to do. No link is followed, and whatever the build has made unreadable is left out.
pub(super) fn copy_build(from: &Path, to: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from).min_depth(1).into_iter().flatten() {
        let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_symlink() {
            link(&entry.path().read_link()?, &copy)?;
        } else if entry.file_type().is_file()
            && let Ok(mut original) = File::open(entry.path())
        {
            let about = original.metadata()?;
            let mut file = File::create(copy)?;
            io::copy(&mut original, &mut file)?;
            file.set_permissions(about.permissions())?;
            file.set_modified(about.modified()?)?;
        }
    }
    Ok(())
}
