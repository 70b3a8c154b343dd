//! Changes a layout so that its build suits a memory check, or the search for a crash.

use crate::config::Language;
use crate::problem::MemoryCheck;
use crate::submission::Layout;

/// With these flags a report names the student's lines, and the optimiser removes no fault.
const DEBUGGING: [&str; 2] = ["-g", "-O0"];
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// It goes before the script that builds a folder. It puts a script that adds `$flags` in front of each compiler, since
/// a makefile need not heed any variable. `make` must also build anew what the student has handed in built.
const WRAP_COMPILERS: &str = r#"wrappers="$PWD/.compilers"
mkdir -p "$wrappers"
for name in cc c++ gcc g++ clang clang++; do
    if compiler=$(command -v "$name"); then
        printf '#!/usr/bin/env bash\nPATH=%q exec %q "$@" %s\n' "$PATH" "$compiler" "$flags" >"$wrappers/$name"
        chmod +x "$wrappers/$name"
    fi
done
export PATH="$wrappers:$PATH" MAKEFLAGS=--always-make
"#;

/// This line fails if one of the compilers that are installed cannot link a program with the sanitizers.
pub(super) const PROBE: &str = r#"for compiler in $(command -v gcc clang); do
    "$compiler" -fsanitize=address,undefined -x c -o "$TMPDIR/probe" - <<<'int main(void) { return 0; }' || exit
done"#;

/// The layout of a program in C or C++ that the judge compiles itself.
pub(super) fn program(layout: &Layout, check: MemoryCheck) -> Layout {
    let mut layout = layout.clone();
    let sanitizers = if check == MemoryCheck::Sanitizers { &SANITIZERS[..] } else { &[] };
    // A build that holds the path of its own folder cannot be cached.
    let flags = [&DEBUGGING, sanitizers, &["-fdebug-prefix-map={folder}=."]].concat();
    layout.steps.flags.extend(flags.into_iter().map(str::to_owned));
    layout
}

/// Adds the flags and the variables of the language's `debug` table, if it has one.
pub(crate) fn prepare_for_debugging(layout: &mut Layout, language: &Language) {
    if let Some(debug) = &language.debug {
        layout.steps.flags.extend_from_slice(&debug.flags);
        layout.steps.variables.extend(debug.variables.clone());
    }
}

/// The layout of a folder whose script then builds with the sanitizers.
pub(super) fn folder(layout: &Layout) -> Layout {
    let script = String::from_utf8_lossy(layout.file(Language::BUILD_SCRIPT).unwrap_or_default());
    let flags = [DEBUGGING, SANITIZERS].concat().join(" ");
    layout.clone().built_by(&format!("flags='{flags}'\n{WRAP_COMPILERS}{script}"))
}
