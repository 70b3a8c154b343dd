//! Reads the table `[libraries]` of `problem.toml`.
//!
//! Submissions can read whatever it names. So each path must lead to what its key says, and not to just any file.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, SeqAccess, Visitor};
use toml::Spanned;

use crate::config::{Text, expand_home};
use crate::error::Result;
use crate::format::archive::{PACKED_JARS, PACKED_NODE_MODULES};
use crate::problem::Problem;
use crate::problem::libraries::entries;

/// The class path must fit into one argument of a command.
const MOST_JARS: usize = 500;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LibrariesTable {
    python: Option<Spanned<String>>,
    jars: Option<Spanned<Paths>>,
    node_modules: Option<Spanned<String>>,
}

/// One path, or a list of them.
struct Paths(Vec<String>);

impl<'de> Deserialize<'de> for Paths {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Paths {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a path or a list of paths")
    }

    fn visit_str<E>(self, path: &str) -> Result<Self, E> {
        Ok(Self(vec![path.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Self)
    }
}

pub(super) fn read(problem: &mut Problem, table: &LibrariesTable, text: &Text) -> Result<()> {
    let top = Path::new(".").join(problem.folder.path());
    let libraries = &mut problem.libraries;
    if let Some(path) = &table.python {
        let found =
            python(&top, path.get_ref()).map_err(|cause| text.error(path, format!("`python`: {cause}")))?;
        libraries.python = Some(found);
    }
    if let Some(paths) = &table.jars {
        let packed = top.join(PACKED_JARS).is_dir().then(|| vec![PACKED_JARS.to_owned()]);
        let found = jars(&top, packed.as_ref().unwrap_or(&paths.get_ref().0));
        libraries.jars = found.map_err(|cause| text.error(paths, format!("`jars`: {cause}")))?;
    }
    if let Some(path) = &table.node_modules {
        let is_packed = top.join(PACKED_NODE_MODULES).is_dir();
        let found = node_modules(&top, if is_packed { PACKED_NODE_MODULES } else { path.get_ref() });
        libraries.node_modules =
            Some(found.map_err(|cause| text.error(path, format!("`node_modules`: {cause}")))?);
    }
    Ok(())
}

/// The real path of what a problem in the folder `top` has `written`.
fn real(top: &Path, written: &str) -> Result<PathBuf, String> {
    let path = expand_home(written.as_ref()).and_then(|path| top.join(path).canonicalize().ok());
    path.ok_or_else(|| format!("there is no {written} on this machine"))
}

fn python(top: &Path, written: &str) -> Result<PathBuf, String> {
    let advice = format!("to make one: python3 -m venv {written}");
    let folder = real(top, written).map_err(|cause| format!("{cause}; {advice}"))?;
    if !folder.join("pyvenv.cfg").is_file() && !folder.join("conda-meta").is_dir() {
        return Err(format!("{written} is neither a venv nor a conda environment; {advice}"));
    }
    let is_python = |program: PathBuf| {
        program.file_name().is_some_and(|name| regex!("^(?:python|pypy)").is_match(&name.to_string_lossy()))
    };
    if !folder.join("bin/python3").canonicalize().is_ok_and(is_python) {
        return Err(format!("{written} has no working bin/python3, so make it again on this machine"));
    }
    Ok(folder)
}

fn jars(top: &Path, written: &[String]) -> Result<Vec<PathBuf>, String> {
    let is_jar = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "jar") && path.is_file();
    let mut jars = Vec::new();
    for name in written {
        let path = real(top, name)?;
        let files = if path.is_dir() { entries(&path) } else { vec![path] };
        let found = Vec::from_iter(files.iter().filter_map(|file| file.canonicalize().ok()).filter(is_jar));
        if found.is_empty() {
            return Err(format!("{name} is neither a jar nor a folder that holds any"));
        }
        jars.extend(found);
    }
    match jars.iter().find(|jar| jar.as_os_str().as_encoded_bytes().contains(&b':')) {
        Some(jar) => Err(format!("a class path cannot hold {}, which has a colon", jar.display())),
        None if jars.len() > MOST_JARS => Err(format!("there are more than the limit of {MOST_JARS}")),
        None => Ok(jars),
    }
}

/// Node finds what a package needs in turn only within a folder of this name.
fn node_modules(top: &Path, written: &str) -> Result<PathBuf, String> {
    let folder = real(top, written).map_err(|cause| format!("{cause}; `npm install` makes it"))?;
    let is_right = folder.is_dir() && folder.ends_with("node_modules");
    is_right.then_some(folder).ok_or_else(|| format!("{written} is no folder that is called node_modules"))
}
