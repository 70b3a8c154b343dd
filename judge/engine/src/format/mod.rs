//! Finds a problem by its id or path.

mod archive;
mod bare;
mod foreign;
mod native;
mod package;
mod set;

use std::path::Path;

use self::native::MANIFEST;
pub(crate) use self::native::{Harness, Scoring};
pub use self::set::{Member, ProblemSet, Standings};
use crate::error::Error;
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
    pub fn find(&self, name: &Path) -> Result<Problem, Error> {
        self.find_from(&Location::on_disk(""), name)
    }

    pub(super) fn find_from(&self, base: &Location, name: &Path) -> Result<Problem, Error> {
        let place = base.join(name);
        let is_settings = SETTINGS.iter().any(|file| name.ends_with(file));
        if is_settings || name.file_name() != Some(name.as_os_str()) {
            return self.load(if is_settings { place.parent() } else { place });
        }
        let described = self.shelves(base).into_iter().map(|shelf| shelf.join(name)).find(is_problem);
        match described.or_else(|| (place.is_dir() || archive::is_archive(&place)).then_some(place)) {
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

    /// The ids of all problems, sorted. A package counts only if it can be loaded.
    pub fn ids(&self) -> Vec<String> {
        let shelves = self.shelves(&Location::on_disk(""));
        let folders =
            shelves.into_iter().flat_map(|shelf| shelf.entries().unwrap_or_default()).filter(is_problem);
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
    fn shelves(&self, base: &Location) -> [Location; 3] {
        [base.join(PROBLEMS), base.clone(), Location::bundled(self.bundle).join(PROBLEMS)]
    }

    fn load(&self, place: Location) -> Result<Problem, Error> {
        if place.is_bundled() {
            let data = Location::bundled(self.bundle).join(TEST_DATA).join(place.name());
            return native::load(place.name(), place, data, &self.builtins);
        } else if archive::is_archive(&place) {
            let (folder, unpacked) = archive::unpack(place.path())?;
            let problem = self.load_any(place.stem(), folder.clone(), folder.join(TEST_DATA))?;
            return Ok(Problem { _unpacked: Some(unpacked), ..problem });
        }
        let real =
            Path::new(".").join(place.path()).canonicalize().map_err(|error| Error::io(&place, &error))?;
        let real = Location::on_disk(real);
        if !place.join(MANIFEST).is_file() && place.join(package::SETTINGS).is_file() {
            archive::check_links(&place, archive::contest_folder(real.path()))?;
        }
        self.load_any(real.name(), place.clone(), test_data(&place, &real))
    }

    /// `data` is where the tests are if it has a `problem.toml`.
    fn load_any(&self, id: String, folder: Location, data: Location) -> Result<Problem, Error> {
        if folder.join(MANIFEST).is_file() {
            native::load(id, folder, data, &self.builtins)
        } else if folder.join(package::SETTINGS).is_file() {
            package::load(id, folder)
        } else if folder.join("data/secret").is_dir() {
            Err(Error::file(folder.join(package::SETTINGS), "no such file; a package needs it"))
        } else if let Err(refusal) = foreign::refuse(&folder) {
            Err(refusal)
        } else if bare::is_bare(&folder) {
            bare::load(id, folder)
        } else {
            Err(Error::file(
                folder,
                "is no problem: it has no problem.toml, no problem.yaml and no *.in files",
            ))
        }
    }
}

/// The tests of `ROOT/problems/ID` are in `ROOT/testdata/ID`, unless it has a `testdata` folder of its own, as
/// any other problem does.
fn test_data(folder: &Location, real: &Location) -> Location {
    let shown = if folder.path().ends_with(Path::new(PROBLEMS).join(real.name())) { folder } else { real };
    let root = shown.path().parent().filter(|shelf| shelf.ends_with(PROBLEMS)).and_then(Path::parent);
    match root {
        Some(root) if !folder.join(TEST_DATA).is_dir() => {
            Location::on_disk(root).join(TEST_DATA).join(real.name())
        }
        _ => folder.join(TEST_DATA),
    }
}

fn is_problem(folder: &Location) -> bool {
    SETTINGS.iter().any(|file| folder.join(file).is_file())
}
