//! Deals with files that a platform or a browser has renamed: `solve-1.c`, `solve (2).c`, `solve-<uuid>.c`.

use std::collections::{BTreeMap, BTreeSet};

use judge_engine::internal::{base_name, stem};

use super::hand_in::File;
use crate::container::{Entry, Kind, archive_stem};

/// One of several files that may be versions of the same file.
struct Version {
    index: usize,
    /// Versions are sorted by the upload's order, and then by the number in their names.
    rank: (u64, u64),
    suffix: String,
}

/// Gives the path as it may have been before it was renamed, and the suffix that was added to it.
fn original(path: &str) -> (String, &str) {
    let pattern = regex!(r"(?s)^(.*?[^/])(-\d{1,3}|-[0-9a-f]{8}-[0-9a-f-]{27}| ?\(\d+\))((?:\.[\w+]+)+)$");
    let Some(parts) = pattern.captures(path) else { return (path.to_owned(), "") };
    (format!("{}{}", &parts[1], &parts[3]), parts.get(2).map_or("", |suffix| suffix.as_str()))
}

/// Finds the sets of two or more files with one original name, and sorts the latest of each last. `part-1.c` and
/// `part-2.c` may well be two parts of a program, so they count as a set only if `is_eager`.
fn sets<'p>(files: impl Iterator<Item = (&'p str, u64)>, is_eager: bool) -> BTreeMap<String, Vec<Version>> {
    let mut sets: BTreeMap<String, Vec<Version>> = BTreeMap::new();
    for (index, (path, order)) in files.enumerate() {
        let (name, suffix) = original(path);
        let number = suffix.trim_matches(['-', ' ', '(', ')']).parse().unwrap_or(1000 * suffix.len() as u64);
        let version = Version { index, rank: (order, number), suffix: suffix.to_owned() };
        sets.entry(name).or_default().push(version);
    }
    sets.retain(|_, set| {
        set.sort_by_key(|version| version.rank);
        let has = |suffix: &str| set.iter().any(|version| version.suffix == suffix);
        let is_clear = |version: &Version| version.suffix.ends_with(')') || version.suffix.len() > 4;
        let is_renamed = (has("") && (has("-1") || set[0].rank.0 > 0)) || set.iter().any(is_clear);
        set.len() > 1 && set[set.len() - 1].rank > set[set.len() - 2].rank && (is_eager || is_renamed)
    });
    sets
}

fn note(path: &str, versions: usize) -> String {
    format!("{path} counts, as the latest of {versions} versions")
}

/// Drops all but the latest version of each file, which gets the original name.
pub(super) fn keep_latest(files: &mut Vec<File>, is_eager: bool, notes: &mut Vec<String>) {
    let used = used_as_they_are(files);
    for (name, set) in sets(files.iter().map(|file| (file.path.as_str(), file.order)), is_eager) {
        // Numbered data files, such as levels, are rarely versions of the same file.
        let is_used =
            set.iter().any(|version| used.contains(&version.index) || !files[version.index].is_code);
        if let Some((latest, earlier)) = set.split_last().filter(|_| !is_used) {
            notes.push(note(&std::mem::replace(&mut files[latest.index].path, name), set.len()));
            earlier.iter().for_each(|version| files[version.index].path.clear());
        }
    }
    files.retain(|file| !file.path.is_empty());
}

/// Drops all but the latest version of each archive, before any is opened.
pub(super) fn keep_latest_archives(entries: &mut Vec<Entry>, notes: &mut Vec<String>) {
    let is_archive = |entry: &&Entry| entry.kind == Kind::File && archive_stem(&entry.path).is_some();
    let archives: Vec<&Entry> = entries.iter().filter(is_archive).collect();
    let is_ordered = archives.iter().all(|archive| archive.order > 0);
    let mut dropped = BTreeSet::new();
    let paths = archives.iter().map(|archive| (archive.path.as_str(), archive.order));
    for set in sets(paths, is_ordered).into_values() {
        let Some((latest, earlier)) = set.split_last() else { continue };
        notes.push(note(&archives[latest.index].path, set.len()));
        dropped.extend(earlier.iter().map(|version| archives[version.index].index));
    }
    entries.retain(|entry| !dropped.contains(&entry.index));
}

/// Renames `level-1.h` to `level.h` if the sources mention `level` and never `level-1.h`. For a data file, they must
/// mention its name with the ending.
pub(super) fn restore_names(files: &mut [File]) {
    let used = used_as_they_are(files);
    let names = Vec::from_iter(files.iter().map(|file| original(&file.path).0));
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    let is_alone = |index: usize| counts[names[index].as_str()] == 1;
    let renamed =
        (0..files.len()).filter(|&index| names[index] != files[index].path && !used.contains(&index));
    let (code, data): (Vec<usize>, Vec<usize>) =
        renamed.filter(|&index| is_alone(index)).partition(|&index| files[index].is_code);
    let stems = code.into_iter().map(|index| (stem(&names[index]), index)).collect();
    let whole_names = data.into_iter().map(|index| (base_name(&names[index]), index)).collect();
    let mut restored =
        mentioned(files, stems, |letter| letter.is_whitespace() || "\"'<>/.,;".contains(letter));
    restored.extend(mentioned(files, whole_names, |letter| "\"'/".contains(letter)));
    for index in restored {
        files[index].path.clone_from(&names[index]);
    }
}

/// The files whose numbered names are in the code, as in `#include "part-1.h"` and `require('./part-1')`.
fn used_as_they_are(files: &[File]) -> BTreeSet<usize> {
    let numbered = files.iter().zip(0..).filter(|(file, _)| !original(&file.path).1.is_empty());
    let names =
        numbered.flat_map(|(file, index)| [(base_name(&file.path), index), (stem(&file.path), index)]);
    mentioned(files, names.collect(), |letter| "\"'/".contains(letter))
}

/// The indices of those `names` that stand between two separators in any source.
fn mentioned(files: &[File], names: BTreeMap<&str, usize>, separates: fn(char) -> bool) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for file in files.iter().filter(|file| file.is_code && !names.is_empty()) {
        found.extend(file.text().split(separates).filter_map(|piece| names.get(piece).copied()));
    }
    found
}
