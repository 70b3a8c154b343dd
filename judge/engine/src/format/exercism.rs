//! The hidden folders of an exercise of Exercism's, and the example solution that it keeps there under other names.

use serde::Deserialize;

use crate::config::SETTINGS_LIMIT;
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::location::Location;
use crate::paths::{ending, folder_of, inside, join};

/// Either of these folders marks an exercise.
pub(super) const FOLDERS: [&str; 2] = [".meta", ".exercism"];
const SETTINGS: &str = ".meta/config.json";

#[derive(Deserialize)]
struct Settings {
    #[serde(default)]
    files: Files,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Files {
    /// The paths of the files that students write.
    solution: Vec<String>,
    example: Vec<String>,
    /// A concept exercise has these in place of `example`.
    exemplar: Vec<String>,
}

/// Gives the example's files at the paths of the students' files. There are none if the folder is no such exercise.
pub(super) fn read_example(folder: &Location) -> Result<Tree> {
    let file = folder.join(SETTINGS);
    if !file.is_file() {
        return Ok(Tree::new());
    }
    let settings = serde_json::from_str::<Settings>(&file.read(SETTINGS_LIMIT)?.into_string()?);
    let Files { solution, example, exemplar } = settings.map_err(|error| Error::file(&file, error))?.files;
    let within = |path: &String| join("", path);
    let solution: Vec<String> = solution.iter().filter_map(within).collect();
    let examples: Vec<String> = example.iter().chain(&exemplar).filter_map(within).collect();
    let mut tree = Tree::new();
    // A teacher may have removed the example, to publish the folder.
    for path in examples.iter().filter(|path| folder.join(path).is_file()) {
        let name = base_name(path);
        let is_free = |target: &&String| {
            !tree.contains_key(*target) && examples.iter().all(|other| base_name(other) != base_name(target))
        };
        let namesake = solution.iter().find(|target| base_name(target) == name);
        let alike = solution.iter().filter(is_free).find(|target| ending(target) == ending(path));
        let beside = inside(solution.first().map_or("", |first| folder_of(first)), name);
        tree.insert(namesake.or(alike).cloned().unwrap_or(beside), folder.join(path).bytes(SETTINGS_LIMIT)?);
    }
    Ok(tree)
}
