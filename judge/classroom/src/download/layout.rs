//! Finds the platform of a download, the folder in it that holds the hand-ins, and whose each entry is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::container::{Container, Entry, Kind};
use crate::platform::Platform;
use crate::platform::github::{self, Clones, Roster};
use crate::platform::upload::Listing;

/// The names in one folder, each with whether it is a folder's.
type Tops<'e> = BTreeMap<&'e str, bool>;

/// How many folders a download may be wrapped in.
const DEEPEST: usize = 8;

/// What is known about a download apart from its entries.
pub(super) struct Clues<'a> {
    /// The name of the folder, or that of the zip without its ending.
    pub(super) title: &'a str,
    pub(super) is_archive: bool,
    /// The platform that the teacher has named.
    pub(super) given: Option<Platform>,
    pub(super) roster: &'a Roster,
}

impl Clues<'_> {
    /// The name of the folder whose path in the download is `prefix`.
    pub(super) fn folder<'p>(&'p self, prefix: &'p str) -> &'p str {
        prefix.strip_suffix('/').map_or(self.title, judge_engine::internal::base_name)
    }
}

/// Finds the platform, unless it is given, and the path of the folder that holds the hand-ins. A name that
/// `is_problem` accepts is not taken for a student's.
pub(super) fn recognise(
    entries: &[Entry],
    clues @ &Clues { title, is_archive, given, .. }: &Clues,
    is_problem: &dyn Fn(&str) -> bool,
) -> (Platform, String) {
    let is_allowed = |platform: &&Platform| given.is_none_or(|given| given == **platform);
    let mut levels = vec![(String::new(), tops(entries, ""))];
    while levels.len() <= DEEPEST {
        let (prefix, names) = &levels[levels.len() - 1];
        let fits = |platform: &&Platform| match platform {
            Platform::Plain => false,
            Platform::GitHubClassroom => are_clones(entries, prefix, names, clues),
            _ => platform.fits(names),
        };
        if let Some(&platform) = Platform::ALL.iter().filter(is_allowed).find(fits) {
            return (platform, prefix.clone());
        }
        let mut own =
            names.iter().filter(|&(name, &is_folder)| Platform::Plain.read_name(name, is_folder).is_some());
        let (Some((folder, true)), None) = (own.next(), own.next()) else { break };
        let inner = format!("{prefix}{folder}/");
        levels.push((inner.clone(), tops(entries, &inner)));
    }
    // A lone folder is either the whole class, or the hand-in of a class of one.
    let is_zipped_folder = levels.len() > 2 && is_archive && levels[1].0 == format!("{title}/");
    let deepest = levels.len() - 1;
    let level =
        if is_class(&levels[deepest].1, is_problem) { deepest } else { usize::from(is_zipped_folder) };
    (given.unwrap_or(Platform::Plain), levels.swap_remove(level).0)
}

/// The names and the paths of the folders and zips in `folder`, if it holds nothing else. Each may be the download of
/// one problem of a set. The `skipped` paths are canonical.
pub(crate) fn parts(folder: &Path, skipped: &[PathBuf]) -> Option<Vec<(String, PathBuf)>> {
    let mut parts = Vec::new();
    for entry in std::fs::read_dir(folder).ok()?.flatten() {
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_skipped = path.canonicalize().is_ok_and(|real| skipped.contains(&real));
        if !is_skipped && !judge_engine::internal::is_ignored(Path::new(&name)) {
            let stem = if path.is_dir() { &name } else { name.strip_suffix(".zip")? };
            parts.push((stem.to_owned(), path));
        }
    }
    parts.sort_unstable();
    Some(parts)
}

/// The students' names that these files would give if they were a download. The files of one program give none.
pub(crate) fn names_as_download<'p>(paths: impl Iterator<Item = &'p str>) -> BTreeSet<String> {
    let entries = Vec::from_iter(paths.filter_map(|path| Entry::new(path, Kind::File, 0, 0)));
    let clues = Clues { title: "", is_archive: false, given: None, roster: &Roster::default() };
    let (platform, prefix) = recognise(&entries, &clues, &|_| false);
    let tops = tops(&entries, &prefix);
    if platform == Platform::Plain && !is_class(&tops, &|_| false) {
        return BTreeSet::new();
    }
    let uploads = tops.iter().filter_map(|(top, &is_folder)| platform.read_name(top, is_folder));
    uploads.map(|upload| upload.student.name).collect()
}

/// Whether the folder `prefix` holds GitHub Classroom's repositories, which their names alone do not show.
fn are_clones(entries: &[Entry], prefix: &str, tops: &Tops, clues: &Clues) -> bool {
    let folder = clues.folder(prefix);
    let uploads =
        tops.iter().filter_map(|(top, &is_folder)| Platform::GitHubClassroom.read_name(top, is_folder));
    let names: BTreeSet<String> = uploads.map(|upload| upload.student.id).collect();
    let is_wrapper = names.len() == 1 && names.iter().all(|name| github::is_class_folder(name));
    let repositories = entries.iter().filter(|entry| entry.has_github_folder);
    let repositories = repositories.filter_map(|entry| entry.path.strip_prefix(prefix));
    let with_github = BTreeSet::from_iter(repositories.filter(|name| names.contains(*name))).len();
    let has_roster = names.len() > 1 && tops.keys().any(|top| github::is_roster(top));
    !is_wrapper && (has_roster || Clones { folder, names, roster: clues.roster }.are_recognised(with_github))
}

/// Finds the student of each entry in the folder `prefix`.
pub(super) fn list(container: Container, entries: Vec<Entry>, platform: Platform, prefix: String) -> Listing {
    let mut uploads = Vec::with_capacity(entries.len());
    let mut others = Vec::new();
    let mut ignored = BTreeSet::new();
    for entry in entries {
        let Some((top, rest)) = split(entry.inner_path(), &prefix) else {
            let is_hidden = entry.path.split('/').any(is_tools) && !entry.escapes();
            ignored.extend((entry.kind != Kind::Folder && !is_hidden).then_some(entry.path));
            continue;
        };
        if is_tools(top) && !entry.escapes() {
            continue;
        }
        if let Some(mut upload) = platform.read_name(top, !rest.is_empty() || entry.kind == Kind::Folder) {
            upload.file = format!("{}/{rest}", upload.file).trim_matches('/').to_owned();
            uploads.push((upload, entry));
        } else {
            ignored.insert(if entry.escapes() { entry.path.clone() } else { format!("{prefix}{top}") });
            others.push(entry);
        }
    }
    Listing { container, prefix, uploads, others, ignored }
}

fn tops<'e>(entries: &'e [Entry], prefix: &str) -> Tops<'e> {
    let mut tops = Tops::new();
    for entry in entries.iter().filter(|entry| !entry.escapes()) {
        if let Some((top, rest)) = split(&entry.path, prefix).filter(|(top, _)| !is_tools(top)) {
            *tops.entry(top).or_default() |= !rest.is_empty() || entry.kind == Kind::Folder;
        }
    }
    tops
}

/// Whether a name beside those of the students is that of a tool's file or folder.
fn is_tools(top: &str) -> bool {
    top.starts_with('.') || judge_engine::internal::is_installed(top)
}

/// Splits what follows `prefix` into the first name and the rest.
fn split<'p>(path: &'p str, prefix: &str) -> Option<(&'p str, &'p str)> {
    let inner = path.strip_prefix(prefix)?;
    Some(inner.split_once('/').unwrap_or((inner, "")))
}

/// Whether these are the names of several students, and not of one program's parts.
fn is_class(tops: &Tops, is_problem: &dyn Fn(&str) -> bool) -> bool {
    let of_program = regex!(r"(?i)^(?:src|(?:_*main_*|solve|solution)(?:[ .-].*)?|.*\.(?:h|hpp))$");
    let usual = tops.iter().filter(|(top, _)| !judge_engine::internal::is_ignored(top.as_ref()));
    let uploads = usual.filter_map(|(top, &is_folder)| Platform::Plain.read_name(top, is_folder));
    let students: BTreeSet<String> = uploads.map(|upload| upload.student.id).collect();
    students.len() > 1
        && 2 * students.iter().filter(|id| is_problem(id)).count() < students.len()
        && 4 * tops.keys().filter(|top| of_program.is_match(top)).count() < tops.len()
}
