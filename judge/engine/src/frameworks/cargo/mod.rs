//! The tests of `cargo test`. They are built by rustc alone, as the teacher's `Cargo.toml` says, so nothing is
//! downloaded and no build script runs.

mod listing;
mod rewriting;

use std::collections::BTreeMap;

use self::listing::{Conditions, Test};
use super::compiled::{self, is_among, quoted, text_of};
use super::{Framework, Plan, Teacher};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::paths::{ending, folder_of, is_within, stem};
use crate::problem::Case;
use crate::submission::{CargoPackage, Layout, Library};
use crate::syntax::rust::{split, tested_path, tests_path};
use crate::syntax::{Syntax, tokens};

const DRIVER: &str = ".judge/libjudge_driver.rlib";
const LIBRARIES: &str = ".judge/libraries";
/// The files that `build.sh` tries second are kept below this folder.
const LENIENT: &str = ".judge/lenient";
const MAIN: &str = "src/main.rs";

pub(super) struct Cargo;

impl Framework for Cargo {
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>> {
        let package = package(teacher, &Layout::default())?;
        check_dependencies(teacher, &package)?;
        let conditions = conditions(teacher, &package);
        let mut cases = Vec::new();
        for path in &teacher.tests.files {
            let text = text_of(teacher, path);
            let tokens = tokens(&text, Syntax::Rust);
            let root = root(teacher, &package, path)?;
            let tests = conditions.tests(&tokens).map_err(|cause| fault(teacher, path, cause))?;
            let wanted = tests.iter().filter(|test| teacher.tests.runs_skipped || !test.is_ignored);
            cases.extend(wanted.map(|test| case(&root, path, test)));
        }
        Ok(cases)
    }

    fn plan(&self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Result<Plan> {
        let package = package(teacher, layout)?;
        let mut files = sources_without_tests(teacher, layout);
        let conditions = conditions(teacher, &package);
        for path in &teacher.tests.files {
            let text = text_of(teacher, path);
            let tokens = tokens(&text, Syntax::Rust);
            let root = root(teacher, &package, path)?;
            let tests = conditions.tests(&tokens).map_err(|cause| fault(teacher, path, cause))?;
            let tests = tests
                .iter()
                .map(|test| (test, Some(case(&root, path, test)).filter(|case| is_among(case, cases))));
            let text = rewriting::for_driver(&text, tests);
            if let Some(source) = files.get_mut(&root).filter(|_| is_module_of_tests(path)) {
                rewriting::declare(source, stem(path));
            }
            files.extend(
                rewriting::lenient(&text, &package.name)
                    .map(|text| (format!("{LENIENT}/{path}"), text.into())),
            );
            files.insert(path.clone(), text.into());
        }
        let source = Tree::from([("judge_driver.rs".to_owned(), include_str!("driver.rs").into())]);
        let script = "rustc --edition=2021 --crate-type=lib --remap-path-prefix=\"$PWD\"= judge_driver.rs";
        files.insert(DRIVER.to_owned(), compiled::driver(teacher, source, script, base_name(DRIVER))?);
        let plan = compiled::plan(files, &build_script(teacher, &package, cases));
        // The judge's own tests are the only ones with this name.
        let options = format!("--nocapture --test-threads=1 --format=terse {}", rewriting::PREFIX);
        Ok(Plan { command: format!("{} {options}", plan.command), ..plan })
    }

    fn blamed(&self, log: &str, cases: &[&Case]) -> BTreeMap<String, String> {
        compiled::blamed(log, cases)
    }
}

/// Names the teacher's own file, if `path` is that of the tests that were taken out of it.
fn fault(teacher: &Teacher, path: &str, cause: impl std::fmt::Display) -> Error {
    teacher.fault(&tested_path(path).unwrap_or(path.to_owned()), cause)
}

/// What the teacher's manifests say. A source counts as present if the teacher or the `layout` has it.
fn package(teacher: &Teacher, layout: &Layout) -> Result<CargoPackage> {
    let assignment = teacher.assignment;
    let paths = assignment.provided.keys().chain(assignment.fallback.keys()).chain(&assignment.expected);
    let with_manifest = |path: &String| {
        let manifest = assignment.provided.get(path).filter(|_| ending(path) == "toml");
        (path.clone(), manifest.cloned().unwrap_or_default())
    };
    let tree: Tree = paths.chain(layout.files.tree.keys()).map(with_manifest).collect();
    if assignment.provided.contains_key("build.rs") || assignment.starter.contains_key("build.rs") {
        return Err(teacher.fault("build.rs", "build scripts are not supported"));
    }
    CargoPackage::of(&tree)
        .ok_or_else(|| teacher.fault("Cargo.toml", "the tests need this file, with a valid [package]"))
}

/// A dependency for tests alone does no harm unless they use it.
fn check_dependencies(teacher: &Teacher, package: &CargoPackage) -> Result<()> {
    let texts = Vec::from_iter(teacher.tests.files.iter().map(|path| text_of(teacher, path)));
    let is_used = |name: &&String| {
        texts.iter().any(|text| tokens(text, Syntax::Rust).iter().any(|token| token.text == *name))
    };
    let Some(name) = package.absent.iter().chain(package.absent_for_tests.iter().filter(is_used)).next()
    else {
        return Ok(());
    };
    Err(Error::Toolchain(format!(
        "the assignment needs the crate {name}, and nothing is downloaded while judging\n\
         To install it, copy it into vendor/ in the problem's folder, and give its `path` in Cargo.toml"
    )))
}

/// Whether the file is a whole module of the teacher's, which the file at the top of its crate must declare.
fn is_module_of_tests(path: &str) -> bool {
    folder_of(path) == "src" && tested_path(path).is_none() && !["lib", "main"].contains(&stem(path))
}

fn conditions(teacher: &Teacher, package: &CargoPackage) -> Conditions {
    Conditions::new(&[&package.flags[..], &teacher.assignment.flags].concat())
}

fn case(root: &str, path: &str, test: &Test) -> Case {
    compiled::case(root, path, test.name.clone(), test.tokens)
}

/// The file at which the crate starts that has the tests at `path`.
fn root(teacher: &Teacher, package: &CargoPackage, path: &str) -> Result<String> {
    let assignment = teacher.assignment;
    let source = tested_path(path).unwrap_or(path.to_owned());
    let is_root =
        |path: &str| regex!(r"^(?:tests|src/bin)/[^/]+(?:\.rs|/main\.rs)$|^src/main\.rs$").is_match(path);
    let library = package.library.as_ref().map(|library| &library.entry);
    if is_root(&source) || library == Some(&source) {
        return Ok(source);
    }
    let (folder, below) = source.split_once('/').unwrap_or_default();
    let module = stem(below.split('/').next().unwrap_or_default());
    let own_main = format!("{folder}/{module}/main.rs");
    let mut files = assignment.provided.iter().chain(&assignment.fallback).chain(&assignment.starter);
    let declaring = files.find(|(path, bytes)| {
        **path == own_main || (is_root(path) && is_within(path, folder) && rewriting::declares(bytes, module))
    });
    let found = declaring.map(|(path, _)| path).or(library.filter(|_| folder == "src"));
    found.cloned().ok_or_else(|| fault(teacher, path, "no crate of the package has this file as a module"))
}

/// The sources without the student's own tests. Those that had tests of the teacher's include these.
fn sources_without_tests(teacher: &Teacher, layout: &Layout) -> Tree {
    let tests = &teacher.tests.files;
    let mut files = Tree::new();
    if tests.iter().all(|path| is_within(path, "tests")) {
        return files;
    }
    for (path, bytes) in layout
        .contents()
        .filter(|(path, _)| ending(path) == "rs" && is_within(path, "src") && !tests.contains(path))
    {
        let Some((mut code, _)) = split(&String::from_utf8_lossy(bytes)) else { continue };
        if tests.contains(&tests_path(path)) {
            code += &format!("\n#[cfg(test)] include!({:?});\n", base_name(&tests_path(path)));
        }
        files.insert(path.clone(), code.into());
    }
    files
}

fn build_script(teacher: &Teacher, package: &CargoPackage, cases: &[&Case]) -> String {
    let with_folder = |flags: &[String]| quoted(flags.iter().map(|flag| flag.replace("{out}", LIBRARIES)));
    let build_library = |library: &Library| {
        let Library { name, entry, standard, flags } = library;
        let words = quoted([format!("--edition={standard}"), format!("--crate-name={name}"), entry.clone()]);
        format!("build_crate --crate-type=lib --out-dir={LIBRARIES} {words} {}", with_folder(flags))
    };
    let teachers_flags = quoted(&teacher.assignment.flags);
    let own = format!(
        "{} {} {teachers_flags}",
        quoted([format!("--edition={}", package.edition)]),
        with_folder(&package.flags)
    );
    let mut steps = Vec::from_iter(
        package.dependencies.iter().map(|library| build_library(library) + " --cap-lints=allow"),
    );
    steps
        .extend(package.library.iter().map(|library| format!("{} {teachers_flags}", build_library(library))));
    let link =
        package.library.iter().map(|library| format!("--extern={0}={LIBRARIES}/lib{0}.rlib", library.name));
    let link = quoted(link);

    let mut variables = vec!["CARGO_MANIFEST_DIR=.".to_owned(), format!("CARGO_PKG_NAME={}", package.name)];
    let program = format!("CARGO_BIN_EXE_{}", package.name);
    if teacher.tests.files.iter().any(|path| text_of(teacher, path).contains(&program)) {
        variables.push(format!("{program}=.judge/program"));
        steps.push(format!("build_crate -o .judge/program {MAIN} {own} {link}"));
    }
    for root in compiled::roots(cases) {
        let is_library = package.library.as_ref().is_some_and(|library| library.entry == root);
        let words = quoted(["for_tests", root, "build_tests", root, "--crate-name=tests"]);
        steps.push(format!("{words} {own} {}", if is_library { "" } else { &link }));
    }
    format!(
        "compile() {{ env {} rustc -Cstrip=debuginfo -Ldependency={LIBRARIES} \"$@\"; }}\n{}{}\n\
         stop_after_failure\ntouch .judge/warnings\ncat .judge/warnings\nrm -rf {LIBRARIES} {DRIVER}\n",
        quoted(variables),
        include_str!("build.sh"),
        steps.join("\n"),
    )
}
