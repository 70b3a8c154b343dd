//! Finds the platform of a download, and the folder in it that holds the hand-ins.

use std::collections::{BTreeMap, BTreeSet};

use super::Platform;
use super::container::{CLIMBS, Entry, Kind};

/// The names in one folder, each with whether it is a folder's.
type Tops<'e> = BTreeMap<&'e str, bool>;

/// How many folders a download may be wrapped in.
const DEEPEST: usize = 8;

/// The platform, unless it is `given`, and the start of the paths that are hand-ins. `title` is the name of
/// the zip without its ending. No student has a name that `is_problem`.
pub(super) fn recognise(
    entries: &[Entry],
    title: Option<&str>,
    given: Option<Platform>,
    is_problem: &dyn Fn(&str) -> bool,
) -> (Platform, String) {
    let mut levels = vec![(String::new(), tops(entries, ""))];
    while levels.len() <= DEEPEST {
        let (prefix, names) = &levels[levels.len() - 1];
        let is_wanted = |platform: &&Platform| given.is_none_or(|given| given == **platform);
        let mut platforms =
            Platform::ALL.iter().filter(|&&platform| platform != Platform::Plain).filter(is_wanted);
        if let Some(&platform) = platforms.find(|platform| platform.fits(names)) {
            return (platform, prefix.clone());
        }
        let mut own =
            names.iter().filter(|&(name, &is_folder)| Platform::Plain.claim(name, is_folder).is_some());
        let (Some((folder, true)), None) = (own.next(), own.next()) else { break };
        let inner = format!("{prefix}{folder}/");
        levels.push((inner.clone(), tops(entries, &inner)));
    }
    // A lone folder is either the whole class, or the hand-in of a class of one.
    let is_zipped_folder = levels.len() > 2 && title.is_some_and(|title| levels[1].0 == format!("{title}/"));
    let level = if is_class(&levels[levels.len() - 1].1, is_problem) {
        levels.len() - 1
    } else {
        usize::from(is_zipped_folder)
    };
    (given.unwrap_or(Platform::Plain), levels.swap_remove(level).0)
}

fn tops<'e>(entries: &'e [Entry], prefix: &str) -> Tops<'e> {
    let mut tops = Tops::new();
    for entry in entries.iter().filter(|entry| entry.kind != Kind::Refused(CLIMBS)) {
        if let Some((top, rest)) = split(&entry.path, prefix).filter(|(top, _)| !is_nobodys(top)) {
            *tops.entry(top).or_default() |= !rest.is_empty() || entry.kind == Kind::Folder;
        }
    }
    tops
}

/// Whether a name beside those of the students is that of a tool's file or folder.
pub(super) fn is_nobodys(top: &str) -> bool {
    top.starts_with('.') || judge_engine::internal::is_installed(top)
}

/// The first name after `prefix`, and the rest.
pub(super) fn split<'p>(path: &'p str, prefix: &str) -> Option<(&'p str, &'p str)> {
    let inner = path.strip_prefix(prefix)?;
    Some(inner.split_once('/').unwrap_or((inner, "")))
}

/// Whether these are the names of several students, and not of one program's parts.
fn is_class(tops: &Tops, is_problem: &dyn Fn(&str) -> bool) -> bool {
    let of_program = regex!(r"(?i)^(?:src|(?:_*main_*|solve|solution)(?:[ .-].*)?|.*\.(?:h|hpp))$");
    let usual = tops.iter().filter(|(top, _)| !judge_engine::is_litter(top.as_ref()));
    let claims = usual.filter_map(|(top, &is_folder)| Platform::Plain.claim(top, is_folder));
    let students: BTreeSet<String> = claims.map(|claim| claim.student.id).collect();
    students.len() > 1
        && 2 * students.iter().filter(|id| is_problem(id)).count() < students.len()
        && 4 * tops.keys().filter(|top| of_program.is_match(top)).count() < tops.len()
}
