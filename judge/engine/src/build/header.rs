//! A header that is compiled once and kept in the cache, because parsing it is most of a contest program's build.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use judge_sandbox::Ending;

use super::cache::Cache;
use super::workspace::{Workspace, write_file};
use super::{Compiler, Inputs};
use crate::error::Error;
use crate::hash::Key;
use crate::results::Event;
use crate::submission::Layout;

/// GCC 12 makes about 120 MiB of its standard library. A smaller cache would lose the header at once.
const SMALLEST_CACHE: ByteSize = ByteSize::mib(256);
const LARGEST_HEADER: ByteSize = ByteSize::mib(256);

pub(super) struct Header<'a> {
    name: &'a str,
    cache: &'a Cache,
    key: Key,
}

impl<'a> Header<'a> {
    /// The language's header, if the program includes it and it is in the cache or can be put there now.
    pub(super) fn for_layout(compiler: &Compiler<'a>, inputs: Inputs) -> Result<Option<Self>, Error> {
        let Inputs { layout, standard, .. } = inputs;
        let language = compiler.toolchain.language;
        let (Some(name), Some((cache, identity))) = (&language.precompiled_header, &compiler.cache) else {
            return Ok(None);
        };
        let is_wanted = language.compile().iter().any(|word| word.contains("{precompiled}"))
            && layout.reached_texts().any(|text| text.contains(name));
        if !is_wanted || cache.bound() < SMALLEST_CACHE {
            return Ok(None);
        }
        let key = identity.clone().add(format!("{:?}", language.compile())).add(standard).add(name).clone();
        let header = Self { name, cache, key };
        // While another judge makes it, going without is quicker than waiting.
        if cache.get(&header.key).is_none()
            && !layout.is_one_of_few
            && let Some(_lock) = cache.try_lock()
            && cache.get(&header.key).is_none()
        {
            header.make(compiler, standard)?;
        }
        let is_usable = cache.path(&header.key).metadata().is_ok_and(|about| about.len() > 0);
        Ok(is_usable.then_some(header))
    }

    /// The flags must be those of the later builds, so it is the same command, given a header as its source.
    fn make(&self, compiler: &Compiler, standard: &str) -> Result<(), Error> {
        (compiler.listener)(Event::Precompiling(self.name));
        let include = self.include();
        let mut limits = compiler.limits;
        limits.output = LARGEST_HEADER;
        let layout = Layout::of_file("precompiled.h", &include);
        let build = compiler.build(Inputs { standard, ..Inputs::of(&layout, compiler) }, limits)?;
        let product = walkdir::WalkDir::new(build.workspace.out())
            .into_iter()
            .flatten()
            .find(|entry| entry.file_type().is_file());
        match (build.ending, product) {
            (Ending::Exited(0), Some(product)) => self.cache.put(&self.key, |file| {
                io::copy(&mut File::open(product.path())?, file)?;
                // Unlike a build, it has no checksum that would show a loss of power.
                file.sync_data()
            }),
            // An empty file remembers that this compiler cannot do it.
            (Ending::Exited(_), _) => self.cache.put(&self.key, |_| Ok(())),
            _ => {}
        }
        (compiler.listener)(Event::Compiling(compiler.toolchain.language.name()));
        Ok(())
    }

    pub(super) fn include(&self) -> String {
        format!("#include <{}>\n", self.name)
    }

    pub(super) fn file(&self) -> PathBuf {
        self.cache.path(&self.key)
    }

    /// The folder for the compiler to search first.
    pub(super) fn folder(workspace: &Workspace) -> PathBuf {
        workspace.path().join("precompiled")
    }

    /// Where the compiled header does not fit a program's macros, or is gone, the stand-in leads to the real one.
    pub(super) fn place(&self, folder: &Path) -> io::Result<()> {
        let stand_in = format!("#pragma GCC system_header\n#include_next <{}>\n", self.name);
        write_file(&folder.join(self.name), stand_in.as_bytes())?;
        std::os::unix::fs::symlink(self.file(), folder.join(format!("{}.gch", self.name)))
    }

    pub(super) fn discard(&self) {
        self.cache.remove(&self.key);
    }
}
