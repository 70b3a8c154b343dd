//! Finds the cases of a problem that does not list them, by the names of its files.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::judges::loader::files_in;
use crate::location::Location;

/// The cases of one subtask, each with the paths of its input and its answer.
#[derive(Default)]
pub(super) struct Found {
    /// Whether the names have the subtask's number, as `2-1.in` does. Its worst case then decides its points.
    pub(super) is_numbered: bool,
    pub(super) cases: Vec<(String, String)>,
}

/// The keys are the numbers of the subtasks.
pub(super) fn find(data: &Location) -> BTreeMap<u64, Found> {
    let mut paths = Vec::from_iter(files_in(data).iter().map(Location::name));
    for folder in ["input", "output"] {
        paths.extend(files_in(&data.join(folder)).iter().map(|file| format!("{folder}/{}", file.name())));
    }
    let all = BTreeSet::from_iter(&paths);
    let mut found = BTreeMap::<u64, Found>::new();
    for path in &paths {
        let Some((subtask, answers)) = reading_of(path) else { continue };
        let variants = answers.iter().flat_map(|answer| {
            [answer.clone(), answer.replace("input", "output").replace("INPUT", "OUTPUT")]
        });
        if let Some(answer) = variants.into_iter().find(|answer| answer != path && all.contains(answer)) {
            let own = found.entry(subtask.unwrap_or(1)).or_default();
            own.is_numbered |= own.cases.is_empty() && subtask.is_some();
            own.cases.push((path.clone(), answer));
        }
    }
    found
}

/// If `path` is named like an input, this gives the number of its subtask and the names that its answer may have.
fn reading_of(path: &str) -> Option<(Option<u64>, Vec<String>)> {
    let with_endings = |stem: &str| {
        let endings = ["out", "OUT", "out.txt", "OUT.TXT", "ans", "ANS", "ans.txt", "ANS.TXT", "txt"];
        Vec::from_iter(endings.map(|ending| format!("{stem}.{ending}")))
    };
    let numbered = regex!(r"^((?:input/)?[\w.-]*?(?:(\d*)[-_])?\d+)\.(?:in|IN|txt|TXT|in\.txt|IN\.TXT)$");
    if let Some(parts) = numbered.captures(path) {
        return Some((parts.get(2).and_then(|number| number.as_str().parse().ok()), with_endings(&parts[1])));
    } else if let Some(parts) = regex!(r"^(\D*)\.(?:in|IN)(\d+)$").captures(path) {
        return Some((
            None,
            ["ou", "out", "OU", "OUT"].map(|ending| format!("{}.{ending}{}", &parts[1], &parts[2])).into(),
        ));
    } else if let Some(parts) = regex!(r"^(\D*(\d+)[-_]\d+)\.(?:in|IN)$").captures(path) {
        return Some((parts[2].parse().ok(), with_endings(&parts[1])));
    }
    Some((None, with_endings(&regex!(r"^(\d+[-_].*)\.(?:in|IN)$").captures(path)?[1])))
}
