//! JavaScript: what a program requires or imports, and what `package.json` starts.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::paths::{Links, folder_of};
use crate::submission::layout::Layout;
use crate::submission::project::{Project, Source, Start};
use crate::text;

const MANIFEST: &str = "package.json";
/// Node tries each of these after a path.
const ENDINGS: [&str; 4] = ["", ".js", ".json", "/index.js"];

pub(super) fn layout(project: &Project, start: Start) -> Layout {
    let mut layout = start.layout(project);
    let mut reached = BTreeSet::from([start.source.name.clone()]);
    let mut unread = vec![start.source];
    while let Some(source) = unread.pop() {
        let found =
            source.import_paths().filter_map(|path| resolve(project, &source.name, path, &mut layout.links));
        unread.extend(found.filter(|found| reached.insert(found.name.clone())));
    }
    Layout { reached: reached.into_iter().collect(), ..layout }
}

pub(super) fn imported_by<'p>(project: &'p Project, source: &Source) -> Vec<&'p str> {
    let found =
        source.import_paths().filter_map(|path| resolve(project, &source.name, path, &mut Links::new()));
    found.map(|found| found.name.as_str()).filter(|&name| name != source.name).collect()
}

/// The source that `path` means in the file `from`.
fn resolve<'p>(project: &'p Project, from: &str, path: &str, links: &mut Links) -> Option<&'p Source<'p>> {
    let find = |ending| project.finder.find(folder_of(from), &format!("{path}{ending}"), links);
    project.source(ENDINGS.into_iter().find_map(find)?)
}

/// The entry is the file of the script `start`, or else the only `bin`, or else `main` unless that is `imported`.
pub(super) fn declared(project: &Project, imported: &BTreeSet<&str>) -> Vec<(String, &'static str)> {
    let entry = |file: &str| {
        let manifest: Value = serde_json::from_str(&text::decode(&project.tree()[file])).ok()?;
        let source = |path: &str| Some(resolve(project, file, path, &mut Links::new())?.name.as_str());
        let script = manifest["scripts"]["start"].as_str().unwrap_or_default();
        let started = script.split_whitespace().skip(1).find_map(source);
        let bin = match &manifest["bin"] {
            Value::Object(programs) if programs.len() == 1 => programs.values().next()?.as_str(),
            other => other.as_str(),
        };
        let main = || source(manifest["main"].as_str()?).filter(|main| !imported.contains(main));
        Some((started.or_else(|| source(bin?)).or_else(main)?.to_owned(), MANIFEST))
    };
    project.files_called(MANIFEST).take(20).filter_map(entry).collect()
}
