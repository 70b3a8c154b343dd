//! The package while it is being written.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::hash::Tree;

/// The versions of the package format that can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PackageVersion {
    /// 2025-09, which BAPCtools reads.
    Modern,
    /// 2023-07-draft as problemtools reads it, which is with the grading of the legacy version.
    Draft,
}

/// Something that could not be carried over as it is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The part of the problem that it concerns, such as `scoring`.
    pub part: &'static str,
    /// What is missing, and what the package has in its place.
    pub message: String,
}

pub(super) struct Package {
    top: PathBuf,
    pub(super) version: PackageVersion,
    pub(super) losses: Vec<Loss>,
    pub(super) warnings: Vec<String>,
}

impl Package {
    pub(super) fn new(top: PathBuf, version: PackageVersion) -> Self {
        Self { top, version, losses: Vec::new(), warnings: Vec::new() }
    }

    pub(super) fn lose(&mut self, part: &'static str, message: impl Into<String>) {
        let loss = Loss { part, message: message.into() };
        if !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
    }

    pub(super) fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(message.into());
    }

    /// Writes a new file. A script that builds or starts a program is made executable.
    pub(super) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.top.join(name);
        let mode = if path.ends_with("build") || path.ends_with("run") { 0o777 } else { 0o666 };
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.top))?;
            File::options().write(true).create_new(true).mode(mode).open(&path)?.write_all(bytes.as_ref())
        };
        write().map_err(|error| Error::io(format!("the package's {name}"), &error))
    }

    pub(super) fn write_tree(&self, folder: &str, tree: &Tree) -> Result<()> {
        tree.iter().try_for_each(|(name, bytes)| self.write(&format!("{folder}/{name}"), bytes))
    }

    /// Makes `name` a link to the package's file `target`, in place of any file of that name.
    pub(super) fn link(&self, name: &str, target: &str) -> Result<()> {
        let path = self.top.join(name);
        let link = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.top))?;
            if path.is_file() {
                fs::remove_file(&path)?;
            }
            symlink("../".repeat(name.matches('/').count()) + target, &path)
        };
        link().map_err(|error| Error::io(format!("the package's {name}"), &error))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.top.join(name).exists()
    }

    /// The `name` as the format allows it, and with a number in front if `folder` has it already.
    pub(super) fn free_name(&self, folder: &str, name: &str) -> String {
        let name = allowed_name(name);
        let mut free = name.clone();
        let mut number = 1;
        while self.has(&format!("{folder}/{free}")) {
            number += 1;
            free = format!("{number}-{name}");
        }
        free
    }
}

/// Replaces the characters that the format forbids in the name of a file.
pub(super) fn allowed_name(name: &str) -> String {
    const LONGEST: usize = 200;
    let allowed = |character: char| match character {
        '/' => '-',
        'a'..='z' | 'A'..='Z' | '0'..='9' | '.' | '-' => character,
        _ => '_',
    };
    let name: String = name.chars().map(allowed).collect();
    // The end is kept, since that has the file's ending.
    let name = name[name.len().saturating_sub(LONGEST)..].trim_start_matches(['.', '-']);
    if name.is_empty() { "_".to_owned() } else { name.to_owned() }
}

impl Display for PackageVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Modern => "2025-09",
            Self::Draft => "2023-07-draft",
        })
    }
}
