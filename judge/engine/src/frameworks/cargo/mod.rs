//! The tests of `cargo test`. They are built by rustc alone, as the teacher's `Cargo.toml` says, so nothing is
//! downloaded and no build script runs.

mod listing;
mod rewriting;
mod script;

use self::listing::{Conditions, Test};
use self::script::{DRIVER, LENIENT};
use super::compiled::{self, is_among, text_of};
use super::{Blamed, Framework, Plan, Teacher};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::paths::{ending, folder_of, is_within, stem};
use crate::problem::Case;
use crate::submission::{CargoPackage, Layout};
use crate::syntax::rust::{split, tested_path, tests_path};
use crate::syntax::{Syntax, tokens};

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
            if let Some(lenient) = rewriting::lenient(&text, &package.name) {
                files.insert(format!("{LENIENT}/{path}"), lenient.into());
            }
            files.insert(path.clone(), text.into());
        }
        let source = Tree::from([("judge_driver.rs".to_owned(), include_str!("driver.rs").into())]);
        let command = "rustc --edition=2021 --crate-type=lib --remap-path-prefix=\"$PWD\"= judge_driver.rs";
        files.insert(DRIVER.to_owned(), compiled::driver(teacher, source, command, base_name(DRIVER))?);
        let plan = compiled::plan(files, &script::of(teacher, &package, cases));
        // The judge's own tests are the only ones with this name.
        let options = format!("--nocapture --test-threads=1 --format=terse {}", rewriting::PREFIX);
        Ok(Plan { command: format!("{} {options}", plan.command), ..plan })
    }

    fn blamed(&self, _: &Teacher, _: &Layout, log: &str, cases: &[&Case]) -> Result<Blamed> {
        Ok(compiled::blamed(log, cases))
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
    let is_source = |path: &String| ending(path) == "rs" && is_within(path, "src") && !tests.contains(path);
    for (path, bytes) in layout.contents().filter(|(path, _)| is_source(path)) {
        let Some((mut code, _)) = split(&String::from_utf8_lossy(bytes)) else { continue };
        if tests.contains(&tests_path(path)) {
            code += &format!("\n#[cfg(test)] include!({:?});\n", base_name(&tests_path(path)));
        }
        files.insert(path.clone(), code.into());
    }
    files
}
