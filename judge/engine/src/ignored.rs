//! Recognises the files that systems, editors and build tools leave among those of a student or a problem.

use std::path::{Component, Path};

/// Folders that only tools make.
const TOOLS_FOLDERS: [&str; 4] = ["__MACOSX", "__pycache__", "CMakeFiles", "site-packages"];
/// Folders that tools usually make, but whose names a person or a package may have too.
const USUAL_FOLDERS: [&str; 3] = ["node_modules", "target", "venv"];
/// The starts of the names of files that systems and editors leave.
const TOOLS_FILES: [&str; 6] = ["Thumbs.db", "desktop.ini", "tempCodeRunnerFile.", ".DS_Store", "._", ".#"];
/// The folders of a Python environment, which may have been made in the project's own folder.
const ENVIRONMENTS_FOLDERS: [&str; 6] = ["bin", "Scripts", "include", "Include", "share", "etc"];
/// No tool's folder lies deeper, and looking further would let a long path cost much time.
const DEEPEST: usize = 32;

/// Whether this path within a problem is hidden or was made by a tool. Such a file is never read.
pub fn is_ignored(path: &Path) -> bool {
    let is_ignored = |part: &str| {
        part.starts_with('.')
            || USUAL_FOLDERS.contains(&part)
            || is_tools_name(part, true)
            || is_tools_name(part, false)
    };
    path.components()
        .any(|part| matches!(part, Component::Normal(name) if is_ignored(&name.to_string_lossy())))
}

/// Whether a file or folder of this name is a tool's, wherever it lies.
pub fn is_tools_name(name: &str, is_folder: bool) -> bool {
    if is_folder {
        name.starts_with('.') || TOOLS_FOLDERS.contains(&name)
    } else {
        // A compiler would take an old precompiled header in place of the header itself.
        TOOLS_FILES.iter().any(|start| name.starts_with(start)) || name.ends_with(".gch")
    }
}

/// Whether the file at `path` is no part of the submission. `exists` tells which other files there are.
pub fn is_tool_made(path: &str, exists: &dyn Fn(&str) -> bool) -> bool {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]).take(DEEPEST);
    is_tools_name(base_name(path), false) || folders.any(|folder| is_tools_folder(folder, exists))
}

/// Whether a tool has made this folder. `exists` tells which files there are.
pub fn is_tools_folder(folder: &str, exists: &dyn Fn(&str) -> bool) -> bool {
    let name = base_name(folder);
    let parent = &folder[..folder.len() - name.len()];
    let has = |file: &str| exists(&format!("{folder}/{file}"));
    let lies_beside = |file: &str| exists(&format!("{parent}{file}"));
    is_tools_name(name, true)
        || (ENVIRONMENTS_FOLDERS.contains(&name) && lies_beside("pyvenv.cfg"))
        || (name == "target" && (lies_beside("Cargo.toml") || lies_beside("pom.xml")))
        || (name == "obj" && has("project.assets.json"))
        || has("conda-meta/history")
        || (has("CACHEDIR.TAG") && !has("pyvenv.cfg"))
        || (has("CMakeCache.txt") && !has("CMakeLists.txt"))
}

/// Whether the file belongs to a package that the student has installed.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| part == "node_modules")
}

/// Whether the file could be one of the student's own sources, if it has the ending of one.
pub fn may_be_source(path: &str) -> bool {
    !is_installed(path) && !base_name(path).starts_with('.')
}

/// The last part of a path.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a hidden file or folder of this name, at the top of a course's repository, is one that its tests may read.
pub(crate) fn is_course_setting(name: &str) -> bool {
    regex!(r"^\.(?:github|flake8|rspec|clang-format|clang-tidy|(?:babel|eslint|mocha|prettier|pylint|coverage)rc(?:\.\w+)?)$")
        .is_match(name)
}

/// Whether a compiler or a linker has made the file with these contents.
pub(crate) fn is_build_product(path: &str, bytes: &[u8]) -> bool {
    regex!(r"\.(?:o|obj|a|so|dylib|dll|exe|class|pyc|pyd|rlib)$").is_match(path)
        || [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"]
            .iter()
            .any(|magic| bytes.starts_with(magic))
}

/// Whether it is a script or a makefile, which a byte-order mark or CRLF would keep from working.
pub(crate) fn is_script(path: &str, bytes: &[u8]) -> bool {
    regex!(r"(?i)\.(?:sh|mk)$|(?:^|/)(?:GNU)?makefile$").is_match(path)
        || bytes.windows(2).take(4).any(|pair| pair == b"#!")
}

/// Whether the file is named like one of tests, or lies in a folder that is.
pub(crate) fn is_for_tests(path: &str) -> bool {
    let name = regex!(
        r"^(?:[Tt]ests?(?:[_.-].*|\d.*|[A-Z].*)?|__tests__|specs?|.+[_.-](?:tests?|spec)(?:\.\w+)?|.+[a-z0-9]Tests?\.\w+)$"
    );
    path.split('/').any(|part| name.is_match(part))
}

/// Whether the file belongs to Unity or Catch2, which are often copied into a project.
pub fn is_framework(path: &str) -> bool {
    let folder = regex!(r"(?i)(?:^|/)(?:unity|catch2)/");
    let name = regex!(
        r"^(?:unity(?:_config|_fixture|_memory)?(?:_internals)?\.[ch]|catch(?:_amalgamated)?\.[ch]pp)$"
    );
    folder.is_match(path) || name.is_match(base_name(path))
}

/// Whether the file tells a framework how to find and run tests.
pub(crate) fn is_test_setting(path: &str) -> bool {
    let for_python =
        regex!(r"^(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$");
    // The files that declare Java's services are named after their interfaces.
    let for_java = regex!(r"^(?:junit-platform\.properties$|org\.(?:junit|assertj|mockito)\.)");
    for_python.is_match(base_name(path)) || for_java.is_match(base_name(path))
}
