//! Compiles a program's standard headers once and keeps them in the cache, since parsing them is most of a short build.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::attempt::Attempt;
use super::cache::Cache;
use crate::error::Result;
use crate::hash::Key;
use crate::results::{Event, Listener};
use crate::submission::Layout;

/// GCC 12 makes about 120 MiB of its standard library. A smaller cache would lose the header at once.
const SMALLEST_CACHE: ByteSize = ByteSize::mib(256);
const LARGEST_HEADER: ByteSize = ByteSize::mib(256);

/// A file in the cache that the compiler reads in place of the header `name`.
pub(super) struct Precompiled {
    pub(super) name: String,
    pub(super) file: PathBuf,
}

/// What a precompiled header is made from.
struct Recipe {
    /// The headers in the order in which they are included. The file stands in for the first.
    names: Vec<String>,
    /// The flags beside those of the language's command.
    flags: Vec<String>,
}

impl Precompiled {
    pub(super) fn name_and_file(&self) -> (&str, &Path) {
        (&self.name, &self.file)
    }
}

/// The precompiled header, if the program has use for one and it is in the cache or can be made now.
pub(super) fn precompiled(
    attempt: Attempt,
    cache: Option<&(&Cache, Key)>,
    listener: Listener,
) -> Result<Option<Precompiled>> {
    let language = attempt.toolchain.language;
    let Some((cache, identity)) = cache.filter(|(cache, _)| cache.bound() >= SMALLEST_CACHE) else {
        return Ok(None);
    };
    let Some(recipe) = recipe(attempt) else { return Ok(None) };
    let mut key = identity.clone();
    key.add(format!("{:?}", language.compile())).add(attempt.standard).add(recipe.names.join(" "));
    for flag in &recipe.flags {
        key.add(flag);
    }
    // While another judge makes the header, building without it is quicker than waiting.
    if cache.get(&key).is_none()
        && !attempt.layout.is_one_of_few
        && let Some(_lock) = cache.try_lock()
        && cache.get(&key).is_none()
    {
        listener(Event::Precompiling(&recipe.names.join(">, <")));
        make(attempt, &recipe, cache, &key)?;
        listener(Event::Compiling(language.name()));
    }
    Ok(cache.product(&key).map(|file| Precompiled { name: recipe.names[0].clone(), file }))
}

/// All submissions share the language's large header. A source that is being edited gets one that fits its own flags
/// and headers, which would not pay for a single build.
fn recipe(attempt: Attempt) -> Option<Recipe> {
    let language = attempt.toolchain.language;
    let layout = attempt.layout;
    let large = language.precompiled_header.as_ref().filter(|_| language.compiles_with("{precompiled}"))?;
    let mut flags = if layout.is_being_edited { layout.steps.flags.clone() } else { Vec::new() };
    // A header that was optimised does not fit a build that is not.
    let level = layout.steps.options.compiler.iter().rfind(|option| option.starts_with("-O"));
    flags.extend(level.filter(|&level| level == "-O0").cloned());
    // A second source that starts with the same header must not get the rest of the list with it.
    let source = match &layout.steps.compiled[..] {
        [only] if layout.is_being_edited => layout.file(only),
        _ => None,
    };
    let mut names = leading_headers(&String::from_utf8_lossy(source.unwrap_or_default()));
    let starts_otherwise = names.first().is_some_and(|first| first != large);
    if !starts_otherwise && layout.reached_texts().any(|text| text.contains(large)) {
        names = vec![large.clone()];
    }
    (!names.is_empty()).then_some(Recipe { names, flags })
}

/// The standard headers that `source` includes before it does anything else. To read all of them in place of the first
/// changes nothing, since each has a guard against being read twice.
fn leading_headers(source: &str) -> Vec<String> {
    let next = regex!(r"\A(?:\s|//[^\n\\]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#[ \t]*include[ \t]*<([^>\n]+)>");
    // Any other header may change without the cache's knowledge.
    let standard =
        regex!(r"^(?:[a-z_]+|(?:bits/stdc\+\+|std[a-z]+|assert|ctype|limits|math|string|time)\.h)$");
    let mut names = Vec::new();
    let mut rest = source;
    while let Some(found) = next.captures(rest).filter(|found| standard.is_match(&found[1])) {
        names.push(found[1].to_owned());
        rest = &rest[found[0].len()..];
    }
    names
}

/// The flags must be those of the later builds, so this runs the usual command with a header as its source.
fn make(mut attempt: Attempt, recipe: &Recipe, cache: &Cache, key: &Key) -> Result<()> {
    attempt.limits.output = LARGEST_HEADER;
    let text: String = recipe.names.iter().map(|name| include(name)).collect();
    let layout = Layout::of_file("precompiled.h", &text);
    let build = Attempt { layout: &layout, flags: &recipe.flags, ..attempt }.run()?;
    let mut made = walkdir::WalkDir::new(build.workspace.out()).into_iter().flatten();
    let product = made.find(|entry| entry.file_type().is_file());
    cache.put_product(key, build.ending, product.as_ref().map(walkdir::DirEntry::path));
    Ok(())
}

/// The line that includes the header `name`.
pub(super) fn include(name: &str) -> String {
    format!("#include <{name}>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_of_headers_ends_at_anything_that_could_change_their_meaning() {
        let table = [
            (
                "// A\n/* B\n **/\n#include <map> // C\n\n# include<math.h>\nint a;\n#include <set>",
                "map math.h",
            ),
            ("#include <map>\n#include <bits/stdc++.h>", "map bits/stdc++.h"),
            ("#include <map>\n#define NDEBUG\n#include <cassert>", "map"),
            ("#include <map>\n#include \"own.h\"\n#include <set>", "map"),
            ("#include <map>\n#include <atcoder/all>\n#include <set>", "map"),
            ("#pragma GCC optimize(\"O3\")\n#include <map>", ""),
            ("// a comment that goes on \\\n#include <map>", ""),
            ("/* #include <map> */", ""),
        ];
        for (source, names) in table {
            assert_eq!(leading_headers(source).join(" "), names, "{source}");
        }
    }
}
