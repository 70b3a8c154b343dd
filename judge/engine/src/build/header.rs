//! Compiles a language's large header once and keeps it in the cache, since parsing it is most of a short build.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use bytesize::ByteSize;
use judge_sandbox::Ending;

use super::attempt::Attempt;
use super::cache::Cache;
use crate::config::Language;
use crate::error::Result;
use crate::hash::Key;
use crate::results::{Event, Listener};
use crate::submission::Layout;

/// GCC 12 makes about 120 MiB of its standard library. A smaller cache would lose the header at once.
const SMALLEST_CACHE: ByteSize = ByteSize::mib(256);
const LARGEST_HEADER: ByteSize = ByteSize::mib(256);

/// The file of the precompiled header, if the program includes the header and it is in the cache or can be made now.
pub(super) fn precompiled(
    attempt: Attempt,
    cache: Option<&(&Cache, Key)>,
    listener: Listener,
) -> Result<Option<PathBuf>> {
    let language = attempt.toolchain.language;
    let Some((name, (cache, identity))) = language.precompiled_header.as_ref().zip(cache) else {
        return Ok(None);
    };
    let is_wanted = language.compiles_with("{precompiled}")
        && attempt.layout.reached_texts().any(|text| text.contains(name));
    if !is_wanted || cache.bound() < SMALLEST_CACHE {
        return Ok(None);
    }
    let mut key = identity.clone();
    key.add(format!("{:?}", language.compile())).add(attempt.standard).add(name);
    // While another judge makes the header, building without it is quicker than waiting.
    if cache.get(&key).is_none()
        && !attempt.layout.is_one_of_few
        && let Some(_lock) = cache.try_lock()
        && cache.get(&key).is_none()
    {
        listener(Event::Precompiling(name));
        make(attempt, cache, &key)?;
        listener(Event::Compiling(language.name()));
    }
    Ok(Some(cache.path(&key)).filter(|file| file.metadata().is_ok_and(|metadata| metadata.len() > 0)))
}

/// The flags must be those of the later builds, so this runs the usual command with a header as its source.
fn make(mut attempt: Attempt, cache: &Cache, key: &Key) -> Result<()> {
    attempt.limits.output = LARGEST_HEADER;
    let layout = Layout::of_file("precompiled.h", &include(attempt.toolchain.language));
    let build = Attempt { layout: &layout, ..attempt }.run()?;
    let mut made = walkdir::WalkDir::new(build.workspace.out()).into_iter().flatten();
    match (build.ending, made.find(|entry| entry.file_type().is_file())) {
        (Ending::Exited(0), Some(product)) => cache.put(key, |file| {
            io::copy(&mut File::open(product.path())?, file)?;
            // Unlike a build, the header has no checksum that would reveal damage after a power cut.
            file.sync_data()
        }),
        // An empty file records that this compiler cannot precompile the header.
        (Ending::Exited(_), _) => cache.put(key, |_| Ok(())),
        _ => {}
    }
    Ok(())
}

/// The line that includes the language's header.
pub(super) fn include(language: &Language) -> String {
    format!("#include <{}>\n", language.precompiled_header.as_deref().unwrap_or_default())
}
