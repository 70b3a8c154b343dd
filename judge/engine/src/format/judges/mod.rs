//! The formats of other judges and of the tools that prepare their problems.
//!
//! Each has a module whose `load` reads its settings, and hands the programs to a `Loader` and the tests to
//! `subtasks`. `labels` has what the formats expect of their example solutions.

mod cms;
mod dmoj;
mod hydro;
mod labels;
mod library_checker;
mod loader;
mod polygon;
mod subtasks;
mod tps;

use self::loader::Loader;
use crate::error::Result;
use crate::location::Location;
use crate::problem::Problem;

/// The files that mark a problem's folder, and that a user may name in its place.
pub(super) const SETTINGS: [&str; 5] =
    [polygon::SETTINGS, cms::SETTINGS, tps::SETTINGS, dmoj::SETTINGS, library_checker::SETTINGS];

#[derive(Clone, Copy)]
pub(super) enum Format {
    Polygon,
    Cms,
    Tps,
    Dmoj,
    Hydro,
    LibraryChecker,
}

impl Format {
    /// The format of this folder, if it is one of these. A Kattis package that was converted from one of them may
    /// still have the old settings, so it is told by its `data`.
    pub(super) fn of(folder: &Location) -> Option<Self> {
        let has = |name: &str| folder.join(name).is_file();
        if folder.join("data").is_dir() && has(crate::format::package::SETTINGS) {
            return None;
        }
        let marks = [
            (has(polygon::SETTINGS), Self::Polygon),
            (has(cms::SETTINGS), Self::Cms),
            (has(tps::SETTINGS), Self::Tps),
            (has(dmoj::SETTINGS), Self::Dmoj),
            (has(library_checker::SETTINGS), Self::LibraryChecker),
            (hydro::is_in(folder), Self::Hydro),
        ];
        marks.into_iter().find_map(|(is_marked, format)| is_marked.then_some(format))
    }

    pub(super) fn load(self, id: String, folder: Location) -> Result<Problem> {
        let mut loader = Loader::new(id, folder);
        match self {
            Self::Polygon => polygon::load(&mut loader),
            Self::Cms => cms::load(&mut loader),
            Self::Tps => tps::load(&mut loader),
            Self::Dmoj => dmoj::load(&mut loader),
            Self::Hydro => hydro::load(&mut loader),
            Self::LibraryChecker => library_checker::load(&mut loader),
        }?;
        Ok(loader.problem)
    }
}
