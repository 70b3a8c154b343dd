//! The script that builds a package's libraries and tests with rustc. Its steps are in `build.sh`.

use crate::frameworks::Teacher;
use crate::frameworks::compiled::{quoted, roots, text_of};
use crate::problem::Case;
use crate::submission::{CargoPackage, Library};

pub(super) const DRIVER: &str = ".judge/libjudge_driver.rlib";
/// The files that `build.sh` tries second are kept below this folder.
pub(super) const LENIENT: &str = ".judge/lenient";
const LIBRARIES: &str = ".judge/libraries";
const PROGRAM: &str = ".judge/program";

pub(super) fn of(teacher: &Teacher, package: &CargoPackage, cases: &[&Case]) -> String {
    let teachers_flags = quoted(&teacher.assignment.flags);
    let flags = format!("{} {teachers_flags}", crate_flags(&package.edition, &package.flags));
    let mut steps = Vec::new();
    for library in &package.dependencies {
        steps.push(format!("{} --cap-lints=allow", build_library(library)));
    }
    let mut own_library = String::new();
    if let Some(library) = &package.library {
        steps.push(format!("{} {teachers_flags}", build_library(library)));
        own_library = quoted([format!("--extern={0}={LIBRARIES}/lib{0}.rlib", library.name)]);
    }

    let mut variables = vec!["CARGO_MANIFEST_DIR=.".to_owned(), format!("CARGO_PKG_NAME={}", package.name)];
    let program_variable = format!("CARGO_BIN_EXE_{}", package.name);
    if teacher.tests.files.iter().any(|path| text_of(teacher, path).contains(&program_variable)) {
        variables.push(format!("{program_variable}={PROGRAM}"));
        steps.push(format!("build_crate -o {PROGRAM} src/main.rs {flags} {own_library}"));
    }
    for root in roots(cases) {
        let is_library = package.library.as_ref().is_some_and(|library| library.entry == root);
        let linked = if is_library { "" } else { &own_library };
        let step = quoted(["for_tests", root, "build_tests", root, "--crate-name=tests"]);
        steps.push(format!("{step} {flags} {linked}"));
    }
    steps.push(format!("stop_after_failure\ncat .judge/warnings\nrm -rf {LIBRARIES} {DRIVER}"));

    let compiler = format!("env {} rustc -Cstrip=debuginfo -Ldependency={LIBRARIES}", quoted(variables));
    format!("compile() {{ {compiler} \"$@\"; }}\n{}{}\n", include_str!("build.sh"), steps.join("\n"))
}

fn build_library(library: &Library) -> String {
    let Library { name, entry, standard, flags } = library;
    let source = quoted([&format!("--crate-name={name}"), entry]);
    format!("build_crate --crate-type=lib --out-dir={LIBRARIES} {source} {}", crate_flags(standard, flags))
}

fn crate_flags(edition: &str, flags: &[String]) -> String {
    let flags = flags.iter().map(|flag| flag.replace("{out}", LIBRARIES));
    quoted(flags.chain([format!("--edition={edition}")]))
}
