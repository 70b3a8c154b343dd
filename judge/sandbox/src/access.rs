//! Which files a confined command can reach.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use crate::procfs::entries;

/// The system's programs and libraries are here. The rest of `/usr` is left out, since people work in `/usr/src`.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_FOLDERS: [&str; 7] = ["bin", "include", "lib", "lib32", "lib64", "libexec", "share"];
/// The loader and the languages' runtimes fail without these settings. A final `*` stands for any ending.
const SYSTEM_FILES: [&str; 15] = [
    "/etc/alternatives",
    "/etc/crypto-policies",
    "/etc/fpc*",
    "/etc/java*",
    "/etc/ld-musl*",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mono",
    "/etc/perl",
    "/etc/pki/tls/openssl*",
    "/etc/pylintrc",
    "/etc/python*",
    "/etc/ssl/openssl*",
    "/gnu/store",
    "/nix/store",
];
/// The kernel's own limit on links in one path.
const MOST_LINKS: u32 = 40;

/// Symbolic links, each with its target.
type Links = BTreeMap<PathBuf, PathBuf>;

/// What a confined command can reach beside the system's programs and libraries. Paths are the same inside
/// as outside. Those that do not exist are passed over.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Access {
    /// Files and folders to read and run. `/proc/self` stands for the few files there that describe the command
    /// itself. In the `landlock` tier, it makes the opening of every file a little slower.
    pub readable: Vec<PathBuf>,
    /// Folders to write to as well. What is written there stays.
    pub writable: Vec<PathBuf>,
    /// Files and folders that stay out of reach even where they lie inside a readable folder.
    pub hidden: Vec<PathBuf>,
    /// A folder among the readable ones. Each run finds a copy of its files in the fresh folder.
    pub contents: Option<PathBuf>,
}

/// An [`Access`] as mounts and Landlock need it: with links resolved and the hidden paths taken out.
#[derive(Debug, Default)]
pub(crate) struct View {
    /// These paths hold no links, and none is inside another.
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) writable: Vec<PathBuf>,
    /// These links lie on the way to those paths.
    pub(crate) links: Links,
    pub(crate) contents: Option<PathBuf>,
    pub(crate) reads_own_files: bool,
}

impl Access {
    pub(crate) fn view(&self, system: &[PathBuf]) -> View {
        let mut links = BTreeMap::new();
        let mut real = |path: &Path| resolve(&std::path::absolute(path).ok()?, &mut links, MOST_LINKS);
        let writable: Vec<PathBuf> = self.writable.iter().filter_map(|path| real(path)).collect();
        let (own, others): (Vec<_>, Vec<_>) =
            self.readable.iter().partition(|path| path.starts_with("/proc/self"));
        let shown: BTreeSet<PathBuf> = system.iter().chain(others).filter_map(|path| real(path)).collect();
        let hidden: Vec<PathBuf> = self.hidden.iter().filter_map(|path| path.canonicalize().ok()).collect();

        let mut parts = BTreeSet::new();
        for path in shown {
            exclude_hidden(path, &hidden, &mut parts, &mut links);
        }
        // In sorted order, what is inside a folder comes right after it.
        let mut readable: Vec<PathBuf> = parts.into_iter().collect();
        readable.dedup_by(|path, earlier| path.starts_with(earlier));
        // A link inside a shared folder is there already, and need not be made again.
        links.retain(|link, _| !readable.iter().chain(&writable).any(|folder| link.starts_with(folder)));
        View { readable, writable, links, contents: self.contents.clone(), reads_own_files: !own.is_empty() }
    }
}

/// The paths that every command can read.
pub(crate) fn system_paths() -> impl Iterator<Item = PathBuf> {
    let folders =
        SYSTEM_PREFIXES.iter().flat_map(|prefix| SYSTEM_FOLDERS.map(|name| Path::new(prefix).join(name)));
    folders.chain(SYSTEM_FILES.into_iter().flat_map(expand))
}

fn expand(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = Path::new(start).parent().unwrap_or(Path::new("/"));
    entries(folder).filter(|path| path.as_os_str().as_encoded_bytes().starts_with(start.as_bytes())).collect()
}

/// Like `canonicalize`, but notes each link that it follows.
fn resolve(path: &Path, links: &mut Links, links_left: u32) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if real.symlink_metadata().ok()?.is_symlink() {
            let target = real.read_link().ok()?;
            let next = real.with_file_name(&target);
            links.insert(real, target);
            real = resolve(&next, links, links_left.checked_sub(1)?)?;
        }
    }
    Some(real)
}

/// Landlock can only grant access, so a folder with something hidden inside is replaced by its other entries.
fn exclude_hidden(path: PathBuf, hidden: &[PathBuf], parts: &mut BTreeSet<PathBuf>, links: &mut Links) {
    if !hidden.iter().any(|secret| secret.starts_with(&path) && *secret != path) {
        parts.insert(path);
        return;
    }
    for entry in entries(&path).filter(|entry| !hidden.contains(entry)) {
        match entry.read_link() {
            Ok(target) => drop(links.insert(entry, target)),
            Err(_) => exclude_hidden(entry, hidden, parts, links),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_paths_are_carved_out_and_links_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().canonicalize().unwrap().join(name);
        for name in ["tools/bin", "tools/course/answers", "tools/course/notes", "private"] {
            std::fs::create_dir_all(at(name)).unwrap();
        }
        std::os::unix::fs::symlink("tools/../tools", at("current")).unwrap();
        std::os::unix::fs::symlink("../private", at("tools/way-out")).unwrap();
        std::os::unix::fs::symlink("loop", at("loop")).unwrap();
        let access = Access {
            readable: vec![at("current"), at("tools/bin"), at("loop"), at("missing")],
            writable: vec![],
            hidden: vec![at("current/course/answers")],
            contents: None,
        };

        let view = access.view(&[]);
        let own: Vec<_> = view.readable.iter().filter(|path| path.starts_with(at(""))).cloned().collect();
        assert_eq!(own, [at("tools/bin"), at("tools/course/notes")]);
        assert_eq!(view.links[&at("current")], Path::new("tools/../tools"));
        assert_eq!(view.links[&at("tools/way-out")], Path::new("../private"));
    }
}
