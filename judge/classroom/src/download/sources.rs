//! Reads the sources that `judge similar` compares, and no other file.

use std::path::{Path, PathBuf};

use judge_engine::internal::{base_name, is_framework, is_in_any_language, is_surely_source, may_be_source};
use judge_engine::{Config, Error, Options};
use judge_similarity::internal::MOST_FILE_BYTES;

use super::hand_in::{File, refusal};
use super::kinds::{ADDED_ENDING, FileKinds};
use super::unpack::{self, EXPANDED_LIMIT, is_archive};
use super::versions;
use crate::container::{Container, Entry};
use crate::names::hash;

/// The endings of programming languages whose sources are compared even though no settings name them.
const OTHER_ENDINGS: &str = "adb ads asm awk clj cob coffee cr cu dart el elm erl ex exs f f03 f90 f95 fs fsx gd glsl \
                             groovy hrl ino jl jsx kts lean lhs lisp lua m mm mts nim pde pl pm ps1 r rkt s sc scala \
                             scm sml sol sql sv svelte swift tcl ts tsx v vb vhd vhdl vue zig";

/// The rules by which files are chosen for comparing.
pub(crate) struct ComparedKinds<'a> {
    config: &'a Config,
    options: Options,
}

impl<'a> ComparedKinds<'a> {
    pub(crate) fn new(config: &'a Config) -> Self {
        Self { config, options: Options::default() }
    }

    /// Whether the file is a source, perhaps with an ending added to its name.
    fn may_hold_code(&self, path: &str) -> bool {
        may_be_source(path) && self.is_source(path.strip_suffix(ADDED_ENDING).unwrap_or(path))
    }
}

impl FileKinds for ComparedKinds<'_> {
    fn is_source(&self, path: &str) -> bool {
        let ending = base_name(path).rsplit_once('.').map_or("", |(_, ending)| ending);
        is_in_any_language(self.config, path)
            || OTHER_ENDINGS.split(' ').any(|other| other.eq_ignore_ascii_case(ending))
    }

    fn is_surely_source(&self, path: &str) -> bool {
        is_surely_source(self.config, &self.options, path)
    }

    fn stands_for_source(&self, _: &str) -> bool {
        false
    }

    fn is_read(&self, path: &str, size: u64) -> bool {
        if is_archive(path) {
            size <= EXPANDED_LIMIT.as_u64()
        } else {
            size <= MOST_FILE_BYTES as u64 && self.may_hold_code(path)
        }
    }
}

/// The sources of one hand-in, or of starter code.
#[derive(Default)]
pub(crate) struct Sources {
    /// The paths and the contents of those that are compared.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// The paths of the sources and archives that are too large to be read.
    pub(crate) too_large: Vec<String>,
    /// The paths of the sources that are not compared because they only support the program.
    pub(crate) supporting: Vec<String>,
}

impl Sources {
    /// Reads the latest version of each file. Supporting files are compared only if there are no others.
    pub(super) fn of_hand_in(
        container: &Container,
        entries: &[Entry],
        kinds: &ComparedKinds,
    ) -> Result<Self, Error> {
        let (mut files, too_large) = read(container, entries, kinds)?;
        versions::keep_latest(&mut files, false, &mut Vec::new());
        versions::restore_names(&mut files);
        let has_own = !too_large.is_empty() || files.iter().any(|file| !is_supporting(&file.path));
        let supporting = files.extract_if(.., |file| has_own && is_supporting(&file.path));
        let supporting = supporting.map(|file| file.path).collect();
        Ok(Self { files: contents(files), too_large, supporting })
    }

    /// Reads all the sources in a file, a folder or an archive. The `skipped` paths are canonical.
    pub(crate) fn at(path: &Path, skipped: &[PathBuf], kinds: &ComparedKinds) -> Result<Self, Error> {
        let (container, entries) =
            if path.is_file() { Container::lone_file(path)? } else { Container::open(path, skipped)? };
        let (files, too_large) = read(&container, &entries, kinds)
            .map_err(|error| Error::file(path.display(), cause_of(error)))?;
        Ok(Self { files: contents(files), too_large, supporting: Vec::new() })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.files.iter().map(|(_, bytes)| bytes.len() as u64).sum()
    }

    /// Adds the `other` sources, as if they lay in this `folder`. A folder's name ends with `/`.
    pub(crate) fn add(&mut self, folder: &str, other: Self) {
        let moved = |path: String| format!("{folder}{path}");
        self.files.extend(other.files.into_iter().map(|(path, bytes)| (moved(path), bytes)));
        self.too_large.extend(other.too_large.into_iter().map(moved));
        self.supporting.extend(other.supporting);
    }
}

/// Gives the sources, and the paths of those that are too large. It is an error if there are neither.
fn read(
    container: &Container,
    entries: &[Entry],
    kinds: &ComparedKinds,
) -> Result<(Vec<File>, Vec<String>), Error> {
    let mut unpacked = unpack::files(container, entries, kinds, &mut Vec::new())?;
    if let Some(cause) = unpacked.lack_of_room() {
        return Err(refusal(cause));
    }
    let too_large = unpacked.unread.iter().filter(|path| kinds.may_hold_code(path) || is_archive(path));
    let too_large: Vec<String> = too_large.cloned().collect();
    if too_large.is_empty() {
        unpacked.check_has_source()?;
    }
    unpacked.files.retain(|file| file.is_code);
    Ok((unpacked.files, too_large))
}

fn contents(mut files: Vec<File>) -> Vec<(String, Vec<u8>)> {
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.into_iter().map(|file| (file.path, file.bytes)).collect()
}

/// The words of an error from reading sources. A refusal names no file, so it has only its cause.
pub(crate) fn cause_of(error: Error) -> String {
    match error {
        Error::File { name, cause } if name.is_empty() => cause,
        other => other.to_string(),
    }
}

/// Whether it is a build script, a part of generated documentation, or a library that was copied into the project.
fn is_supporting(path: &str) -> bool {
    let folder =
        regex!(r"(?:^|/)(?:javadoc|apidocs|htmlcov|lcov-report|venv|vendor|third_party|googletest)/");
    let build_script = regex!(
        r"^(?:setup\.py|build\.rs|.+\.gradle\.kts|.+\.config\.[cm]?[jt]s|(?:build|compile|install|make|run|setup)\.sh)$"
    );
    is_framework(path) || folder.is_match(path) || build_script.is_match(base_name(path))
}

/// The hashes of those graded `sources` that would be compared. They show later whether a hand-in has changed.
pub(crate) fn compared_hashes(sources: &[(String, Vec<u8>)]) -> Vec<String> {
    let compared =
        sources.iter().filter(|(path, bytes)| bytes.len() <= MOST_FILE_BYTES && !is_supporting(path));
    compared.map(|(_, bytes)| hash(bytes)).collect()
}
