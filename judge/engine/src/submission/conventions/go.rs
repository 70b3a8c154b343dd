//! Go: the files of the package `main`. The compiler finds the other packages by itself, through `go.mod`.

use crate::paths::folder_of;
use crate::submission::layout::Layout;
use crate::submission::project::{Project, Source, Start};

/// The first layout has the entry's package without other programs and tests. The second has the entry alone, in case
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
    vec![whole, alone]
}
