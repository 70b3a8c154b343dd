//! Fills a compiler's own cache once, by building a program from the config, and keeps that in the judge's cache.
//!
//! Each build gets a copy. Nothing that a submission's build adds is kept, because it could change other programs.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;

use super::attempt::Attempt;
use super::cache::Cache;
use crate::error::Result;
use crate::hash::Key;
use crate::submission::Layout;

/// A compiler that may have to build its standard library gets this many times the usual time.
pub(super) const TIME_FACTOR: u32 = 5;

/// The path of the archive, if the language has such a cache. The file is missing if it could not be made.
pub(super) fn prepared(attempt: Attempt, cache: Option<&(&Cache, Key)>) -> Result<Option<PathBuf>> {
    let language = attempt.toolchain.language;
    let Some((settings, (cache, identity))) = language.compiler_cache.as_ref().zip(cache) else {
        return Ok(None);
    };
    let mut key = identity.clone();
    key.add(format!("{:?} {settings:?}", language.compile()));
    // While another judge fills it, this one builds without it.
    if cache.get(&key).is_none()
        && let Some(_lock) = cache.try_lock()
        && cache.get(&key).is_none()
    {
        let layout = Layout::of_text(language, &settings.source);
        let build = Attempt { layout: &layout, ..attempt }.run()?;
        if build.has_succeeded() {
            cache.put(&key, |file| archive(&build.workspace.compiler_cache(), file));
        }
    }
    Ok(Some(cache.path(&key)))
}

fn archive(folder: &Path, file: &mut File) -> io::Result<()> {
    let mut archive = zip::ZipWriter::new(BufWriter::new(file));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            archive
                .start_file_from_path(entry.path().strip_prefix(folder).map_err(io::Error::other)?, stored)?;
            io::copy(&mut File::open(entry.path())?, &mut archive)?;
        }
    }
    archive.finish()?.flush()
}
