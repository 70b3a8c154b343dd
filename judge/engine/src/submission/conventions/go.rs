//! Go: the files of the package `main`. The compiler finds the other packages by itself, through `go.mod`.

use crate::paths::folder_of;
use crate::submission::layout::Layout;
use crate::submission::project::{Project, Source, Start};

const MANIFEST: &str = "go.mod";
/// These versions changed what programs mean: 1.22 the variables of loops, and 1.18 brought generics.
const OLDER_VERSIONS: [u32; 2] = [22, 18];

/// The first layouts have the entry's package without other programs and tests. The last has the entry alone, in case
/// the rest are drafts.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let entry = &start.source.name;
    let is_part = |source: &&Source| {
        source.name != *entry && !source.name.ends_with("_test.go") && !start.is_other_program(source)
    };
    let mut alone = start.layout(project);
    if start.harness.is_some() {
        alone.steps.compiled.push(entry.clone());
    }
    let mut whole = alone.clone();
    for source in project.sources_in(start.source.language).filter(is_part) {
        let is_in_main = regex!(r"(?m)^\s*package\s+main\b").is_match(source.code());
        if !is_in_main {
            whole.reached.push(source.name.clone());
        } else if folder_of(&source.name) == folder_of(entry) {
            whole.reached.push(source.name.clone());
            whole.steps.compiled.push(source.name.clone());
        }
    }
    let with_manifest = |text: String| {
        let mut layout = whole.clone();
        layout.added.insert(MANIFEST.to_owned(), text.into());
        layout
    };
    let mut older = Vec::from_iter(older_manifests(&project.text(MANIFEST)).into_iter().map(with_manifest));
    // The messages of the first layout may only be about the version, and so hide the student's mistake.
    if let Some(newest) = older.first_mut() {
        newest.is_reported = true;
    }
    [whole.clone()].into_iter().chain(older).chain([alone]).collect()
}

/// `go mod init` writes the version on the student's machine, which an older compiler refuses even for a program that
/// it could build.
fn older_manifests(text: &str) -> Vec<String> {
    let stated =
        regex!(r"(?m)^go 1\.(\d+)").captures(text).and_then(|found| found[1].parse().ok()).unwrap_or(0);
    let rest = regex!(r"(?m)^(?:go|toolchain) .*").replace_all(text, "");
    let older = OLDER_VERSIONS.into_iter().filter(|&version| version <= stated);
    older.map(|version| format!("{rest}\ngo 1.{version}\n")).collect()
}
