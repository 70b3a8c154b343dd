//! A copy of a build's files in which commands run one after another, and whose files the judge can read afterwards.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use judge_sandbox::{Job, Limits, Outcome, Sandbox, TypedRun};
use rustix::fs::{Mode, OFlags};
use tempfile::TempDir;

use super::workspace::{link, write_tree};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths::{folder_of, inside};
use crate::text::read_up_to;

pub(crate) struct WorkFolder {
    pub(super) sandbox: Sandbox<'static>,
    pub(super) environment: Vec<(OsString, OsString)>,
    /// Commands can change anything within this folder, but cannot put a link in its place.
    pub(super) root: PathBuf,
    /// The path within `root` at which commands start.
    pub(super) start: String,
    /// This folder holds `root`, and is removed with it.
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

/// The teacher's files count towards what a folder may hold. They may take half, so that the submission has room too.
pub(crate) fn room_for_files(limits: Limits) -> ByteSize {
    ByteSize(limits.space().as_u64() / 2)
}

pub(crate) fn size_of_files(files: &Tree) -> ByteSize {
    ByteSize(files.values().map(|bytes| bytes.len() as u64).sum())
}

impl WorkFolder {
    pub(crate) fn path(&self) -> PathBuf {
        self.root.join(&self.start)
    }

    /// The path of a file outside the folder, which its commands can write to as well.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Makes an empty file [beside](Self::beside) the folder, in place of whatever has its name.
    pub(crate) fn create_beside(&self, name: &str) -> Result<(PathBuf, File)> {
        let path = self.beside(name);
        let file = self.clear_way(name).and_then(|()| File::create_new(&path)).map_err(Error::temporary)?;
        Ok((path, file))
    }

    /// Removes the folder's path from a message, so that it names files as the student does.
    pub(crate) fn without_own_path(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.path().display()), "")
    }

    /// Adds files, in place of whatever has their paths. It follows no link.
    pub(crate) fn write(&self, files: &Tree) -> Result<()> {
        let write = |file @ (path, _): (&String, _)| {
            self.clear_way(&inside(&self.start, path)).and_then(|()| write_tree(&self.path(), [file]))
        };
        files.iter().try_for_each(write).map_err(Error::temporary)
    }

    /// Runs a command in the folder. Its first word is a path. The `variables` replace those of the toolchain.
    pub(crate) fn run(
        &self,
        command: &[OsString],
        variables: &[(OsString, OsString)],
        input: &[u8],
        limits: Limits,
    ) -> Result<Outcome> {
        self.run_by(Sandbox::run, command, variables, input, limits)
    }

    /// Like [`Self::run`], but the command gets each of the `lines` only when it asks for one.
    pub(crate) fn run_typing(
        &self,
        command: &[OsString],
        lines: &[&str],
        limits: Limits,
    ) -> Result<TypedRun> {
        let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
        self.run_by(Sandbox::run_typing, command, &[], input.as_bytes(), limits)
    }

    fn run_by<T>(
        &self,
        run: fn(&Sandbox<'static>, &Job) -> Result<T, judge_sandbox::Error>,
        command: &[OsString],
        variables: &[(OsString, OsString)],
        input: &[u8],
        limits: Limits,
    ) -> Result<T> {
        let folder = self.make_folder(&self.start).map_err(Error::temporary)?;
        let mut environment = self.environment.clone();
        environment.retain(|(name, _)| variables.iter().all(|(replaced, _)| replaced != name));
        environment.extend_from_slice(variables);
        let mut job = Job::new(command, limits);
        job.environment = &environment;
        job.input = input;
        job.folder = Some(&folder);
        Ok(run(&self.sandbox, &job)?)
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
        self.make_folder("").map_err(Error::temporary)?;
        read_within(&self.root, &inside(&self.start, path), limit).map_err(Error::temporary)
    }

    /// Makes each part of a `path` within the root a real folder that its owner can use, whatever an earlier command
    /// has left there. No command runs meanwhile, so nothing can change between a look and its use.
    fn make_folder(&self, path: &str) -> io::Result<PathBuf> {
        let mut folder = self.root.clone();
        for part in [""].into_iter().chain(path.split('/').filter(|part| !part.is_empty())) {
            folder.push(part);
            match folder.symlink_metadata() {
                Ok(about) if about.is_dir() => fs::set_permissions(
                    &folder,
                    fs::Permissions::from_mode(about.permissions().mode() | 0o700),
                )?,
                Ok(_) => fs::remove_file(&folder).and_then(|()| fs::create_dir(&folder))?,
                Err(_) => fs::create_dir(&folder)?,
            }
        }
        Ok(folder)
    }

    /// Frees a `path` within the root for a new file.
    fn clear_way(&self, path: &str) -> io::Result<()> {
        let folder = self.make_folder(folder_of(path))?;
        let path = self.root.join(path);
        match path.symlink_metadata() {
            // A folder is moved aside, since it may hold others that cannot be entered.
            Ok(about) if about.is_dir() => fs::rename(path, TempDir::new_in(folder)?.keep()),
            Ok(_) => fs::remove_file(path),
            Err(_) => Ok(()),
        }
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
