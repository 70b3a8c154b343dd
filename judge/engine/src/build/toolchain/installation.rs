//! The files that belong to a toolchain, which may lie in a home folder among files that do not.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::config::{Language, expand_home};

/// Programs need these entries of the prefix that they are installed under. The rest stays hidden, because a prefix
/// such as `~/.cargo` or a conda installation also holds tokens and other environments.
const PARTS: [&str; 9] = ["bin", "conf", "include", "lib", "lib64", "libexec", "pyvenv.cfg", "share", "ssl"];
/// A file that marks a whole folder as one toolchain's.
const MARKER: &str = "go.env";

/// The paths that the program at `path` needs. If it is a link, those that its target needs are included.
pub(super) fn parts(path: &Path) -> Vec<PathBuf> {
    let real = path.canonicalize().ok().filter(|real| real != path);
    [path].into_iter().chain(real.as_deref()).flat_map(parts_beside).collect()
}

fn parts_beside(program: &Path) -> Vec<PathBuf> {
    let folder = program.parent().unwrap_or(program);
    let prefix = if folder.ends_with("bin") { folder.parent().unwrap_or(folder) } else { folder };
    let is_home = |home: PathBuf| {
        home.starts_with(prefix) || home.canonicalize().is_ok_and(|real| real.starts_with(prefix))
    };
    if prefix == Path::new("/usr") || prefix.parent().is_none() || std::env::home_dir().is_some_and(is_home) {
        return vec![program.to_owned()];
    } else if prefix.join(MARKER).is_file() {
        return vec![prefix.to_owned()];
    }
    let is_part = |name: &str| match name {
        // Desktop programs keep their users' data there.
        "share" => !prefix.ends_with(".local"),
        // A compiler's own system root is named after its target, as in `x86_64-conda-linux-gnu`.
        _ => PARTS.contains(&name) || name.starts_with(&format!("{}-", std::env::consts::ARCH)),
    };
    let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
    let parts = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_part));
    parts.map(|entry| entry.path()).chain([program.to_owned()]).collect()
}

/// The language's `readable` list, and the absolute paths in its commands, as in `-I/opt/library`.
pub(super) fn named_by(language: &Language) -> impl Iterator<Item = PathBuf> {
    let listed = language.readable().iter().filter_map(|path| expand_home(path.as_ref()));
    let commands = [language.compile(), language.run(), language.short_run()];
    let words = commands.into_iter().flat_map(|command| command.iter().skip(1));
    let parts = words.flat_map(|word| word.split([':', '=', ',']));
    listed.chain(parts.filter_map(absolute_path).map(PathBuf::from))
}

fn absolute_path(word: &str) -> Option<&Path> {
    let is_option = |letter: char| letter == '-' || letter.is_ascii_alphabetic();
    let path = Path::new(if word.starts_with('-') { word.trim_start_matches(is_option) } else { word });
    // A whole folder such as `/tmp` is not meant as a library, and the sandbox has devices of its own.
    let is_special = ["/dev", "/proc", "/sys"].iter().any(|special| path.starts_with(special));
    (path.is_absolute() && path.components().count() > 2 && !is_special).then_some(path)
}

/// Whether the program may only start another: it is a script, or a link to a program of another name.
pub(super) fn may_be_wrapper(path: &Path) -> bool {
    let mut magic = [0; 4];
    let is_binary =
        File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"\x7fELF";
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    !is_binary || !path.canonicalize().is_ok_and(|real| name(&real).contains(&name(path)))
}

/// Whether the program may be a version manager's stand-in. Some of those are hard links under each program's name.
pub(super) fn may_be_shim(path: &Path) -> bool {
    may_be_wrapper(path) || path.metadata().is_ok_and(|metadata| metadata.nlink() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_paths_below_a_top_folder_are_named() {
        for word in ["/opt/acl", "-I/opt/acl", "-isystem/opt/acl"] {
            assert_eq!(absolute_path(word), Some(Path::new("/opt/acl")));
        }
        for word in ["/", "/tmp", "s/a/b/", "{out}/a/b", "-I{folder}/a/b", "/dev/stdin", "-O2"] {
            assert_eq!(absolute_path(word), None, "{word}");
        }
    }
}
