//! Files that a platform or a browser has renamed: `solve-1.c`, `solve (2).c`, `solve-<uuid>.c`.

use std::collections::BTreeMap;

use judge_engine::Document;

use super::container::{Entry, Kind};
use super::unpack::{Source, archive_stem};

/// A file's place among those that may be versions of one.
struct Version {
    index: usize,
    /// The upload's order, and then the number in its name.
    rank: (u64, u64),
    suffix: String,
}

/// The path as it may have been before, and what was added to it.
fn original(path: &str) -> (String, &str) {
    let pattern =
        regex!(r"(?s)^(.*?[^/])(-\d{1,3}|-[0-9a-f]{8}-[0-9a-f-]{27}| ?\(\d+\))((?:\.tar)?\.[\w+]+)$");
    match pattern
        .captures(path)
        .and_then(|parts| Some((format!("{}{}", &parts[1], &parts[3]), parts.get(2)?)))
    {
        Some((original, suffix)) => (original, suffix.as_str()),
        None => (path.to_owned(), ""),
    }
}

/// The sets of two or more files with one original name, each with the latest last. `part-1.c` and `part-2.c`
/// may well be two parts, so such a set is there only if `is_eager`.
fn sets<'p>(files: impl Iterator<Item = (&'p str, u64)>, is_eager: bool) -> BTreeMap<String, Vec<Version>> {
    let mut sets: BTreeMap<String, Vec<Version>> = BTreeMap::new();
    for (index, (path, order)) in files.enumerate() {
        let (name, suffix) = original(path);
        let number = suffix.trim_matches(['-', ' ', '(', ')']).parse().unwrap_or(1000 * suffix.len() as u64);
        sets.entry(name).or_default().push(Version {
            index,
            rank: (order, number),
            suffix: suffix.to_owned(),
        });
    }
    sets.retain(|_, set| {
        set.sort_by_key(|version| version.rank);
        let has = |suffix: &str| set.iter().any(|version| version.suffix == suffix);
        let is_telling = |version: &Version| version.suffix.ends_with(')') || version.suffix.len() > 4;
        let is_renamed = (has("") && (has("-1") || set[0].rank.0 > 0)) || set.iter().any(is_telling);
        set.len() > 1 && set[set.len() - 1].rank > set[set.len() - 2].rank && (is_eager || is_renamed)
    });
    sets
}

fn note(path: &str, versions: usize) -> String {
    format!("{path} counts, as the latest of {versions} versions")
}

/// Drops all but the latest version of each file, which gets the original name.
pub(super) fn keep_latest(files: &mut Vec<Source>, is_eager: bool, notes: &mut Vec<String>) {
    for (name, set) in sets(files.iter().map(|file| (file.path.as_str(), file.order)), is_eager) {
        let is_used = |version: &Version| !version.suffix.is_empty() && is_mentioned(files, version.index);
        if let Some((latest, earlier)) = set.split_last().filter(|_| !set.iter().any(is_used)) {
            notes.push(note(&std::mem::replace(&mut files[latest.index].path, name), set.len()));
            earlier.iter().for_each(|version| files[version.index].path.clear());
        }
    }
    files.retain(|file| !file.path.is_empty());
}

/// The same for a hand-in's archives, before they are opened.
pub(super) fn keep_latest_archives(entries: &mut Vec<&(Entry, u64)>, notes: &mut Vec<String>) {
    let is_archive = |entry: &Entry| entry.kind == Kind::File && archive_stem(&entry.path).is_some();
    let archives: Vec<&(Entry, u64)> =
        entries.iter().copied().filter(|(entry, _)| is_archive(entry)).collect();
    let is_ordered = archives.iter().all(|&&(_, order)| order > 0);
    for set in
        sets(archives.iter().map(|(entry, order)| (entry.path.as_str(), *order)), is_ordered).into_values()
    {
        let Some((latest, earlier)) = set.split_last() else { continue };
        notes.push(note(&archives[latest.index].0.path, set.len()));
        entries.retain(|(entry, _)| {
            earlier.iter().all(|version| archives[version.index].0.index != entry.index)
        });
    }
}

/// Gives `level-1.h` its name back, if another file asks for `level` and none for `level-1.h`.
pub(super) fn restore_names(files: &mut [Source]) {
    for index in 0..files.len() {
        let (name, suffix) = original(&files[index].path);
        if suffix.is_empty() || files.iter().any(|other| other.path == name) || is_mentioned(files, index) {
            continue;
        }
        let siblings = files.iter().filter(|other| original(&other.path).0 == name).count();
        let stem = base_name(&name).split('.').next().unwrap_or_default();
        let has_word = |text: String| {
            text.split(|c: char| c.is_whitespace() || "\"'<>/.,;".contains(c)).any(|word| word == stem)
        };
        if siblings == 1 && others(files, index).any(has_word) {
            files[index].path = name;
        }
    }
}

fn is_mentioned(files: &[Source], index: usize) -> bool {
    let name = base_name(&files[index].path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // As in `#include "part-1.h"` and `require('./part-1')`, and not as in a comment that names the file.
    let quoted = [name, stem].into_iter().flat_map(|name| ['"', '\''].map(|quote| format!("{name}{quote}")));
    others(files, index).any(|text| quoted.clone().any(|quoted| text.contains(&quoted)))
}

fn others(files: &[Source], index: usize) -> impl Iterator<Item = String> {
    let others = files.iter().enumerate().filter(move |&(other, _)| other != index);
    others.filter_map(|(_, file)| Document::read("", &file.bytes[..]).and_then(Document::into_string).ok())
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
