//! What the teacher asks to have compared.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use judge_report::internal::SIMILARITY_PAGE;

use crate::platform::Platform;
use crate::store::files;

/// What to compare, and where the page goes.
pub struct SimilarityRequest {
    /// The download of the class.
    pub hand_ins: PathBuf,
    /// The files, folders and archives with the starter code.
    pub base: Vec<PathBuf>,
    /// The downloads of earlier years.
    pub archives: Vec<PathBuf>,
    /// How many pairs are listed. `None` stands for all.
    pub top: Option<NonZeroUsize>,
    /// The folder for the page. If it holds the results of grading, the wrong outputs are read from there.
    pub out: Option<PathBuf>,
    /// The platform of `hand_ins`, instead of recognising it.
    pub platform: Option<Platform>,
}

impl SimilarityRequest {
    pub(super) fn page(&self) -> Option<PathBuf> {
        self.out.as_ref().map(|out| out.join(SIMILARITY_PAGE))
    }

    /// All its paths in canonical form, and the folders that hold nothing else. Any of them may lie in another, and is
    /// then no part of that.
    pub(super) fn own_paths(&self) -> Vec<PathBuf> {
        let page = self.page();
        let given = self.base.iter().chain(&self.archives).chain(&self.out).chain(&page);
        let mut paths = Vec::from_iter(given.chain([&self.hand_ins]).flat_map(|path| path.canonicalize()));
        for path in paths.clone() {
            for folder in path.ancestors().skip(1) {
                let is_listed = files(folder).next().is_some();
                if !is_listed || files(folder).any(|inner| !paths.contains(&inner)) {
                    break;
                }
                paths.push(folder.to_owned());
            }
        }
        paths
    }
}

/// The name of a folder, or that of a file without its ending.
pub(super) fn title_of(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or(path.to_owned());
    let title = if real.is_dir() { real.file_name() } else { real.file_stem() };
    title.unwrap_or_default().to_string_lossy().into_owned()
}
