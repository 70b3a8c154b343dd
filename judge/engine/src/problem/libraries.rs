//! The libraries that a problem names. Its programs and all submissions can read them, and cannot change them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::hash::Key;
use crate::text::{DATA_LIMIT, Document};

/// Every Python environment has some version of these, which no program depends on.
const INSTALLERS: [&str; 3] = ["pip-", "setuptools-", "wheel-"];

/// All paths are absolute, and were found when the problem was loaded.
#[derive(Default)]
pub(crate) struct Libraries {
    /// The folder of a venv or of a conda environment.
    pub(crate) python: Option<PathBuf>,
    /// These are in the order of the class path.
    pub(crate) jars: Vec<PathBuf>,
    pub(crate) node_modules: Option<PathBuf>,
    hash: OnceLock<Result<String>>,
}

impl Libraries {
    /// The interpreter of the Python environment.
    pub(crate) fn interpreter(&self) -> Option<PathBuf> {
        Some(self.python.as_ref()?.join("bin/python3"))
    }

    /// Adds what they hold to `key`, wherever they lie. Nothing is added for a problem without libraries.
    pub(crate) fn add_to(&self, key: &mut Key) -> Result<()> {
        if self.python.is_some() || !self.jars.is_empty() || self.node_modules.is_some() {
            key.add(self.hash.get_or_init(|| self.hash_contents()).clone()?);
        }
        Ok(())
    }

    fn hash_contents(&self) -> Result<String> {
        let mut key = Key::default();
        key.add(format!("{:?}", self.python.as_deref().map(python_versions)));
        for jar in &self.jars {
            add_file(&mut key, jar)?;
        }
        if let Some(folder) = &self.node_modules {
            add_node_modules(&mut key, folder)?;
        }
        Ok(key.name())
    }
}

/// The folders of packages within a Python environment, or within the folder of `pip install --user`.
pub(crate) fn site_packages(prefix: &Path) -> Vec<PathBuf> {
    let folders = entries(&prefix.join("lib")).into_iter().filter(|version| !version.is_symlink());
    folders.map(|version| version.join("site-packages")).filter(|folder| folder.is_dir()).collect()
}

/// The folders that describe the Python packages under `prefix`, such as `numpy-2.1.0.dist-info`.
pub(crate) fn distributions(prefix: &Path) -> Vec<PathBuf> {
    let all = site_packages(prefix).into_iter().flat_map(|folder| entries(&folder));
    all.filter(|path| path.extension().is_some_and(|ending| ending == "dist-info" || ending == "egg-info"))
        .collect()
}

fn python_versions(environment: &Path) -> Vec<String> {
    let distributions = distributions(environment);
    let names = distributions.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_lowercase()));
    names.filter(|name| !INSTALLERS.iter().any(|start| name.starts_with(start))).collect()
}

/// npm's own list has a hash of each package, which spares reading tens of thousands of files.
fn add_node_modules(key: &mut Key, folder: &Path) -> Result<()> {
    let list = folder.join(".package-lock.json");
    if list.is_file() {
        return add_file(key, &list);
    }
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::io(folder.display(), &io::Error::from(error)))?;
        if entry.file_type().is_file() {
            key.add(entry.path().strip_prefix(folder).unwrap_or(entry.path()).as_os_str().as_encoded_bytes());
            add_file(key, entry.path())?;
        }
    }
    Ok(())
}

fn add_file(key: &mut Key, path: &Path) -> Result<()> {
    key.add(Document::open_up_to(path, DATA_LIMIT)?.into_bytes()?);
    Ok(())
}

/// The sorted entries of a folder. One that cannot be read has none.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.sort();
    paths
}
