//! JavaScript: what a program requires or imports, and what `package.json` starts.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Declared, Start, import_paths};
use crate::submission::layout::Layout;
use crate::submission::paths::{Links, folder_of};
use crate::submission::project::{Project, Unit};
use crate::text;

const MANIFEST: &str = "package.json";
/// What Node adds to a path that names no file.
const ENDINGS: [&str; 4] = ["", ".js", ".json", "/index.js"];

pub(super) fn layout(project: &Project, start: Start) -> Layout {
    let mut layout = start.layout(project);
    let mut reached = BTreeSet::from([start.unit.name.as_str()]);
    let mut unread = vec![start.unit];
    while let Some(unit) = unread.pop() {
        for path in import_paths(unit) {
            let found = resolve(project, folder_of(&unit.name), path, &mut layout.links)
                .and_then(|name| project.unit(name));
            unread.extend(found.filter(|found| reached.insert(&found.name)));
        }
    }
    layout.reached = reached.into_iter().map(str::to_owned).collect();
    layout
}

pub(super) fn imported_by<'p>(project: &Project<'p, '_>, unit: &Unit) -> Vec<&'p str> {
    let found = import_paths(unit)
        .filter_map(|path| resolve(project, folder_of(&unit.name), path, &mut Links::new()));
    found.filter(|&name| name != unit.name).collect()
}

fn resolve<'p>(project: &Project<'p, '_>, folder: &str, path: &str, links: &mut Links) -> Option<&'p str> {
    ENDINGS.iter().find_map(|ending| project.finder.find(folder, &format!("{path}{ending}"), links))
}

/// The file of the script `start`, or else the only `bin`, or else `main` unless that is another file's library.
pub(super) fn declared(project: &Project) -> Declared {
    let entry = |file: &str| {
        let manifest: Value = serde_json::from_str(&text::decode(&project.tree()[file])).ok()?;
        let source = |path: &str| {
            resolve(project, folder_of(file), path, &mut Links::new())
                .filter(|name| project.unit(name).is_some())
        };
        let started = manifest["scripts"]["start"]
            .as_str()
            .and_then(|line| line.split_whitespace().skip(1).find_map(source));
        let bin = match &manifest["bin"] {
            Value::Object(programs) if programs.len() == 1 => programs.values().next()?.as_str(),
            other => other.as_str(),
        };
        let main =
            || source(manifest["main"].as_str()?).filter(|main| !super::imported(project).contains(main));
        Some((started.or_else(|| source(bin?)).or_else(main)?.to_owned(), MANIFEST.to_owned()))
    };
    project.files_called(MANIFEST).take(20).filter_map(entry).collect()
}
