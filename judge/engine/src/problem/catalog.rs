//! Finds a problem by its id or path.

use std::path::Path;

use super::location::{Bundle, Location};
use super::{MANIFEST, Problem};
use crate::{Builtins, Error};

const PROBLEMS: &str = "problems";
const TEST_DATA: &str = "testdata";

/// The problems of the working folder, and behind them the bundled ones.
pub struct Catalog {
    bundle: Bundle,
    builtins: Builtins,
}

impl Catalog {
    /// `bundle` holds the files `problems/ID/*` and `testdata/ID/GROUP/*` of the bundled problems.
    pub fn new(bundle: &'static [(&'static str, &'static [u8])], builtins: Builtins) -> Self {
        Self { bundle, builtins }
    }

    /// Loads the problem with this id, or the one in this folder or `problem.toml`.
    pub fn find(&self, name: &Path) -> Result<Problem, Error> {
        let is_id = name.file_name() == Some(name.as_os_str()) && name != Path::new(MANIFEST);
        if !is_id {
            let folder = if name.ends_with(MANIFEST) { name.parent().unwrap_or(name) } else { name };
            return self.load(Location::on_disk(folder));
        }
        match self.shelves().into_iter().map(|shelf| shelf.join(name)).find(is_problem) {
            Some(folder) => self.load(folder),
            None => {
                let ids = self.ids();
                Err(Error::unknown(
                    "problem",
                    &name.to_string_lossy(),
                    &ids.iter().map(String::as_str).collect::<Vec<_>>(),
                ))
            }
        }
    }

    /// The ids of all problems, sorted.
    pub fn ids(&self) -> Vec<String> {
        let folders = self.shelves().into_iter().flat_map(|shelf| shelf.entries().unwrap_or_default());
        let mut ids: Vec<String> = folders.filter(is_problem).map(|folder| name_of(folder.path())).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// The folders that hold problems, in the order in which they are searched.
    fn shelves(&self) -> [Location; 3] {
        [Location::on_disk(PROBLEMS), Location::on_disk(""), Location::bundled(self.bundle).join(PROBLEMS)]
    }

    /// The tests of `ROOT/problems/ID` are in `ROOT/testdata/ID`, unless it has a `testdata` folder of its own,
    /// as any other problem does.
    fn load(&self, folder: Location) -> Result<Problem, Error> {
        if folder.is_bundled() {
            let id = name_of(folder.path());
            let data = Location::bundled(self.bundle).join(TEST_DATA).join(&id);
            return Problem::load(id, folder, data, &self.builtins);
        }
        let real =
            Path::new(".").join(folder.path()).canonicalize().map_err(|error| Error::io(&folder, &error))?;
        let shown = if folder.path().ends_with(Path::new(PROBLEMS).join(name_of(&real))) {
            folder.path()
        } else {
            &real
        };
        let (id, own_data) = (name_of(&real), folder.join(TEST_DATA));
        let root = shown.parent().filter(|shelf| shelf.ends_with(PROBLEMS)).and_then(Path::parent);
        let data = match root {
            Some(root) if !own_data.path().exists() => Location::on_disk(root).join(TEST_DATA).join(&id),
            _ => own_data,
        };
        Problem::load(id, folder, data, &self.builtins)
    }
}

fn is_problem(folder: &Location) -> bool {
    folder.join(MANIFEST).is_file()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
