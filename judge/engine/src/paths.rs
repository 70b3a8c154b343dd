//! Paths within a tree of files. They have `/` between their parts, and the top folder is the empty path.

use std::collections::BTreeMap;

use crate::hash::Tree;
use crate::ignored::base_name;

/// Symbolic links to add to a submission, and their targets.
pub(crate) type Links = BTreeMap<String, String>;

/// Finds files as Windows and macOS do: in any letter case, and with `\` for `/`.
pub(crate) struct Finder<'t> {
    tree: &'t Tree,
    by_lower_case: BTreeMap<String, &'t str>,
    /// The paths of the files, by their last part in lower case.
    by_name: BTreeMap<String, Vec<&'t str>>,
}

impl<'t> Finder<'t> {
    pub(crate) fn new(tree: &'t Tree) -> Self {
        let mut finder = Self { tree, by_lower_case: BTreeMap::new(), by_name: BTreeMap::new() };
        for path in tree.keys() {
            finder.by_lower_case.insert(path.to_lowercase(), path);
            finder.by_name.entry(base_name(path).to_lowercase()).or_default().push(path);
        }
        finder
    }

    /// The files in any folder whose paths end with the `written` one.
    pub(crate) fn ending_with(&self, written: &str) -> impl Iterator<Item = &'t str> {
        let suffix = format!("/{}", written.replace('\\', "/").to_lowercase());
        let namesakes = self.by_name.get(base_name(&suffix)).into_iter().flatten().copied();
        namesakes.filter(move |path| format!("/{}", path.to_lowercase()).ends_with(&suffix))
    }

    /// Finds the file at the path `written`, as seen from `folder`. Adds the `links` that make the path work on Linux.
    pub(crate) fn find(&self, folder: &str, written: &str, links: &mut Links) -> Option<&'t str> {
        let path = join(folder, &written.replace('\\', "/"))?;
        let exact = self.tree.get_key_value(&path).map(|(name, _)| name.as_str());
        let real = exact.or_else(|| self.by_lower_case.get(&path.to_lowercase()).copied())?;
        if written.contains('\\') && !written.contains('/') {
            links.insert(inside(folder, written), format!("{}{real}", way_up(folder)));
        }
        let mut parent = String::new();
        for (own, real) in path.split('/').zip(real.split('/')) {
            if own != real {
                links.insert(inside(&parent, own), real.to_owned());
            }
            parent = inside(&parent, real);
        }
        Some(real)
    }

    /// Whether the path of any file, as seen from `folder`, starts with `written`.
    pub(crate) fn has_start(&self, folder: &str, written: &str) -> bool {
        let start = join(folder, &written.replace('\\', "/")).unwrap_or_default().to_lowercase();
        let next = self.by_lower_case.range(start.clone()..).next();
        let is_found = next.is_some_and(|(path, _)| path.starts_with(&start));
        is_found && !start.is_empty() && start != folder.to_lowercase()
    }
}

/// Follows the path `relative` from `folder`. Returns `None` if it leads out of the submission.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(crate) fn inside(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The path from `folder` to the top, such as `../../`.
pub(crate) fn way_up(folder: &str) -> String {
    "../".repeat(folder.split('/').filter(|part| !part.is_empty()).count())
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that `path` lies in, from its own to the top.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end]).chain([""])
}

/// The deepest folder that holds all of these files.
pub(crate) fn shared_folder<'p>(mut paths: impl Iterator<Item = &'p str>) -> &'p str {
    let first = paths.next().map_or("", folder_of);
    paths.fold(first, |shared, path| ancestors(path).find(|folder| is_within(shared, folder)).unwrap_or(""))
}

/// Whether `path` is `folder` or lies in it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Removes `folder` from the start of `path`, if the path lies in it.
pub(crate) fn below<'p>(folder: &str, path: &'p str) -> &'p str {
    if is_within(path, folder) { path[folder.len()..].trim_start_matches('/') } else { path }
}

/// Counts the steps up and the steps down that lead from the folder of one file to the folder of another.
pub(crate) fn distance(from: &str, to: &str) -> (usize, usize) {
    let shared = shared_folder([from, to].into_iter());
    (below(shared, from).matches('/').count(), below(shared, to).matches('/').count())
}

/// The name of a file, without its folders and its ending.
pub fn stem(path: &str) -> &str {
    base_name(path).rsplit_once('.').map_or(base_name(path), |(stem, _)| stem)
}

pub(crate) fn without_ending(path: &str) -> &str {
    &path[..path.len() - base_name(path).len() + stem(path).len()]
}

pub(crate) fn ending(path: &str) -> &str {
    base_name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Whether the name has one of these endings, in any letter case.
pub fn has_ending(name: &str, endings: &[String]) -> bool {
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_as_on_windows_and_gets_its_links() {
        let tree = Tree::from([("inc/util.h".to_owned(), Vec::new())]);
        let finder = Finder::new(&tree);
        let mut links = Links::new();
        assert_eq!(finder.find("src", "../Inc/Util.h", &mut links), Some("inc/util.h"));
        assert_eq!(finder.find("src", "..\\inc\\util.h", &mut links), Some("inc/util.h"));
        assert_eq!(finder.find("", "../inc/util.h", &mut links), None);
        let expected = [("Inc", "inc"), ("inc/Util.h", "util.h"), ("src/..\\inc\\util.h", "../inc/util.h")];
        assert_eq!(links, expected.map(|(link, target)| (link.to_owned(), target.to_owned())).into());
    }
}
