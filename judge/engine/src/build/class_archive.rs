//! Keeps the classes of `javac` in the cache as a class-data archive, since loading them is a third of a short build.
//!
//! The archive is made by compiling a program of the judge's own, so no submission has any part in it.

use std::path::PathBuf;

use super::attempt::Attempt;
use super::cache::Cache;
use crate::error::Result;
use crate::hash::Key;
use crate::submission::Layout;

const TRAINING: &str = include_str!("Training.java");
/// The first builds go without the archive, because making it costs about what it would save this many of them.
const BUILDS_BEFORE: u64 = 4;

/// The archive, if the language's compiler takes one and it is in the cache or is worth making now.
pub(super) fn prepared(attempt: Attempt, cache: &Cache, identity: Key) -> Result<Option<PathBuf>> {
    let language = attempt.toolchain.language;
    if !language.compiles_with("{class_archive}") {
        return Ok(None);
    }
    let mut key = identity;
    key.add(format!("{:?}", language.compile())).add(TRAINING);
    // While another judge makes the archive, building without it is quicker than waiting.
    if cache.get(&key).is_none()
        && count_build(cache, &key) > BUILDS_BEFORE
        && let Some(_lock) = cache.try_lock()
        && cache.get(&key).is_none()
    {
        make(attempt, cache, &key)?;
    }
    Ok(cache.product(&key))
}

/// Counts one more build that has no archive, and gives the count. It is the length of a file in the cache.
fn count_build(cache: &Cache, key: &Key) -> u64 {
    let key = key.clone().add("builds without it").clone();
    let earlier = cache.get(&key).and_then(|file| file.metadata().ok()).map_or(0, |about| about.len());
    cache.put(&key, |file| file.set_len(earlier + 1));
    earlier + 1
}

fn make(attempt: Attempt, cache: &Cache, key: &Key) -> Result<()> {
    let layout = Layout::of_file("Training.java", TRAINING);
    let flags = ["-J-XX:ArchiveClassesAtExit={out}/archive".to_owned()];
    let build = Attempt { layout: &layout, flags: &flags, ..attempt }.run()?;
    // Before Java 13, the JVM cannot make one.
    let archive = Some(build.workspace.out().join("archive")).filter(|file| file.exists());
    cache.put_product(key, build.ending, archive.as_deref());
    Ok(())
}
