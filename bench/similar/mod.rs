//! Finding copied hand-ins, beside Dolos and JPlag.

pub(crate) mod precision;
pub(crate) mod speed;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Fallible, command};

/// This runs Dolos with its defaults on the files in a folder, and prints its pairs as `judge similar --json` does.
const DOLOS: &str = r#"
const [library, folder] = process.argv.slice(1);
const { Dolos } = await import(`${library}/dist/index.js`);
const { readdirSync } = await import("node:fs");
const { parse } = await import("node:path");
const report = await new Dolos().analyzePaths(readdirSync(folder).map((name) => `${folder}/${name}`));
const pairs = report.allPairs().map((pair) => ({
  a: parse(pair.leftFile.path).name, b: parse(pair.rightFile.path).name, similarity: pair.similarity,
}));
console.log(JSON.stringify({ pairs }));
"#;

/// `library` is the folder of the package `@dodona/dolos-lib`.
fn dolos(library: &str, folder: &str) -> Command {
    command("node", &["--max-old-space-size=16000", "--input-type=module", "-e", DOLOS, library, folder])
}

/// The entries of a folder, in order.
fn entries(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths = listed.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The sources in the folder of one hand-in.
fn sources(hand_in: &Path) -> Fallible<Vec<PathBuf>> {
    let mut files = entries(hand_in)?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "java" || ending == "cpp"));
    Ok(files)
}
