//! The formats that a problem can come in. Each has a module whose `load` gives a `Problem`, and the
//! [`Catalog`] decides which one a folder is in.
//!
//! `native` reads `problem.toml`, `package` reads ICPC and Kattis packages, and `bare` reads a plain folder of tests.
//! `judges` reads the formats of Polygon, CMS and other judges, and `course` the layouts of OSTEP and GitHub Classroom.
//! `foreign` names the formats that are refused.
//! `set` and `contest` read the files that list several problems.

mod archive;
mod bare;
mod colour;
mod compiled_tests;
mod contest;
mod course;
mod examples;
mod exercism;
mod foreign;
mod java_tests;
mod judges;
mod native;
mod other_runner;
mod package;
mod set;
mod statements;
mod teacher_files;
mod test_usage;
mod unit_tests;
mod yaml;

use std::path::Path;

pub(crate) use self::archive::{files_of, pack, pack_with};
pub use self::colour::Colour;
pub use self::contest::{ContestFile, ContestProblem};
use self::native::MANIFEST;
#[cfg(test)]
pub(crate) use self::package::matching_of;
pub use self::set::{Member, ProblemSet, Standings};
pub(crate) use self::statements::{
    language_name, language_tag, read_statement, stored_samples, translated_title,
};
use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{Error, Result};
use crate::location::{Bundle, Location};
use crate::plugin::{Builtins, Replay};
use crate::problem::Problem;

const SETTINGS: [&str; 2] = [MANIFEST, package::SETTINGS];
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

    /// Loads the problem with this id, or the one at this path: a folder, its `problem.toml` or `problem.yaml`,
    /// or a zip.
    pub fn find(&self, name: &Path) -> Result<Problem> {
        self.find_from(&Location::on_disk(""), name)
    }

    /// Loads the set in this file; `None` unless it is a `.toml` file with another name than `problem.toml`.
    pub fn find_set(&self, path: &Path) -> Result<Option<ProblemSet>> {
        let Some(text) = list_of_problems(path)? else { return Ok(None) };
        let file = Location::on_disk(path);
        let find = |name: &Path| self.find_from(&file.parent(), name);
        if contest::is_contest(&text) {
            return contest::load(path, &text, find)
                .map(|(file, loaded)| Some(contest::into_set(file, loaded)));
        }
        set::load(&file, &text, find).map(Some)
    }

    /// Loads the contest in this file; `None` unless it is a `.toml` file with another name than `problem.toml`.
    #[doc(hidden)]
    pub fn find_contest(&self, path: &Path) -> Result<Option<ContestFile>> {
        let Some(text) = list_of_problems(path)? else { return Ok(None) };
        let folder = Location::on_disk(path).parent();
        contest::load(path, &text, |name| self.find_from(&folder, name)).map(|(file, _)| Some(file))
    }

    /// Loads a problem as [`Self::find`] would if this `folder` were the current one.
    #[doc(hidden)]
    pub fn find_in(&self, folder: &Path, name: &Path) -> Result<Problem> {
        self.find_from(&Location::on_disk(folder), name)
    }

    fn find_from(&self, base: &Location, name: &Path) -> Result<Problem> {
        let place = base.join(name);
        let is_settings = SETTINGS.iter().chain(&judges::SETTINGS).any(|file| name.ends_with(file));
        if is_settings || name.file_name() != Some(name.as_os_str()) {
            return self.load(if is_settings { place.parent() } else { place });
        }
        let described = self.search_path(base).into_iter().map(|folder| folder.join(name)).find(is_problem);
        let is_path = || place.is_dir() || archive::is_archive(&place);
        if let Some(folder) = described.or_else(|| is_path().then(|| place.clone())) {
            return self.load(folder);
        }
        let ids = self.ids();
        let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
        Err(Error::unknown("problem", &name.to_string_lossy(), &ids))
    }

    /// The ids of all problems, sorted. A package counts only if it can be loaded.
    pub fn ids(&self) -> Vec<String> {
        let parents = self.search_path(&Location::on_disk("")).into_iter();
        let folders = parents.flat_map(|parent| parent.entries().unwrap_or_default()).filter(is_problem);
        let is_sound =
            |folder: &Location| folder.join(MANIFEST).is_file() || self.load(folder.clone()).is_ok();
        let mut ids: Vec<String> = folders.filter(is_sound).map(|folder| folder.name()).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// The replay of the built-in validator with this name, if it has one.
    pub fn replay(&self, validator: &str) -> Option<Replay> {
        self.builtins.validators.get(validator)?.replay()
    }

    /// The folders that hold problems, in the order in which they are searched.
    fn search_path(&self, base: &Location) -> [Location; 3] {
        [base.join(PROBLEMS), base.clone(), Location::bundled(self.bundle).join(PROBLEMS)]
    }

    fn load(&self, place: Location) -> Result<Problem> {
        if place.is_bundled() {
            let data = Location::bundled(self.bundle).join(TEST_DATA).join(place.name());
            let mut problem = native::load(place.name(), place, data, &self.builtins)?;
            statements::find_statements(&mut problem);
            return Ok(problem);
        } else if archive::is_archive(&place) {
            let (folder, unpacked) = archive::unpack(place.path())?;
            let mut problem = self.load_any(place.stem(), folder.clone(), folder.join(TEST_DATA))?;
            problem.unpacked = Some(unpacked);
            return Ok(problem);
        }
        let real =
            Path::new(".").join(place.path()).canonicalize().map_err(|error| Error::io(&place, &error))?;
        let real = Location::on_disk(real);
        let is_package = package::is_in(&place) || other_judges_format(&place).is_some();
        if !place.join(MANIFEST).is_file() && is_package {
            archive::check_links(&place, archive::contest_folder(real.path()))?;
        }
        self.load_any(real.name(), place.clone(), test_data(&place, &real))
    }

    /// Tells the folder's format and loads it. If it has a `problem.toml`, its tests are in `data`.
    fn load_any(&self, id: String, folder: Location, data: Location) -> Result<Problem> {
        let mut problem = self.load_by_format(id, folder, data)?;
        statements::find_statements(&mut problem);
        // An assignment's own `node_modules` needs no setting.
        if problem.assignment.is_folder && problem.libraries.node_modules.is_none() {
            let places = [archive::PACKED_NODE_MODULES, "node_modules"].map(|name| problem.folder.join(name));
            let own = places.into_iter().find(Location::is_dir);
            problem.libraries.node_modules = own.and_then(|folder| folder.path().canonicalize().ok());
        }
        Ok(problem)
    }

    fn load_by_format(&self, id: String, folder: Location, data: Location) -> Result<Problem> {
        if folder.join(MANIFEST).is_file() {
            native::load(id, folder, data, &self.builtins)
        } else if let Some(format) = other_judges_format(&folder) {
            format.load(id, folder)
        } else if package::is_in(&folder) {
            package::load(id, folder)
        } else if folder.join("data/secret").is_dir() {
            Err(Error::file(folder.join(package::SETTINGS), "no such file; a package needs it"))
        } else if let Some(problem) = course::load(id.clone(), folder.clone())? {
            Ok(problem)
        } else if let Err(refusal) = foreign::refuse(&folder) {
            Err(refusal)
        } else if bare::has_tests(&folder) {
            // Inputs without answers may be the data of unit tests.
            bare::load(id.clone(), folder.clone()).or_else(|error| unit_tests::load(id, folder)?.ok_or(error))
        } else if let Some(problem) = unit_tests::load(id, folder.clone())? {
            Ok(problem)
        } else {
            let cause =
                "is no problem: it has no problem.toml, no problem.yaml and no *.in files, and no unit tests";
            Err(Error::file(folder, cause))
        }
    }
}

/// The tests of `ROOT/problems/ID` are in `ROOT/testdata/ID`, unless it has a `testdata` folder of its own, as
/// any other problem does.
fn test_data(folder: &Location, real: &Location) -> Location {
    let shown = if folder.path().ends_with(Path::new(PROBLEMS).join(real.name())) { folder } else { real };
    let root = shown.path().parent().filter(|parent| parent.ends_with(PROBLEMS)).and_then(Path::parent);
    match root {
        Some(root) if !folder.join(TEST_DATA).is_dir() => {
            Location::on_disk(root).join(TEST_DATA).join(real.name())
        }
        _ => folder.join(TEST_DATA),
    }
}

fn is_problem(folder: &Location) -> bool {
    SETTINGS.iter().chain(&judges::SETTINGS).any(|file| folder.join(file).is_file())
}

/// A course's repository may have a `config.yaml` or a `problem.json` for its own ends.
fn other_judges_format(folder: &Location) -> Option<judges::Format> {
    judges::Format::of(folder).filter(|_| !course::is_in(folder))
}

/// Reads the file at `path` if its name is that of a set or a contest.
fn list_of_problems(path: &Path) -> Result<Option<Text>> {
    let file = Location::on_disk(path);
    let is_list = file.has_ending(&["toml"]) && file.name() != MANIFEST && !file.is_dir();
    is_list.then(|| Ok(Text::new(&file, file.read(SETTINGS_LIMIT)?.into_string()?))).transpose()
}
