//! Catch2, a framework for C++, in versions 2 and 3. It lies in the teacher's folder, or it is installed.

mod listing;

use self::listing::Test;
use super::compiled::c::{self, Build, OWN_HEADERS, literal};
use super::compiled::{self, is_among, text_of};
use super::{Blamed, Framework, Plan, Teacher};
use crate::error::Result;
use crate::hash::Tree;
use crate::ignored::{base_name, is_framework};
use crate::paths::{folder_of, has_ending, join, way_up, without_ending};
use crate::problem::Case;
use crate::submission::Layout;
use crate::syntax::preprocessor::Preprocessed;
use crate::syntax::{Edits, closing, has_at, span};

const VERSION_2: &str = "catch2/catch.hpp";
const VERSION_3: &str = "catch2/catch_all.hpp";
/// The names of the headers that hold all of version 2 and of version 3. The latter has a source beside it.
const SINGLE_HEADERS: [&str; 2] = ["catch.hpp", "catch_amalgamated.hpp"];
/// In version 2, this macro changes the classes that the driver and the tests share.
const BENCHMARKING: &str = "CATCH_CONFIG_ENABLE_BENCHMARKING";

pub(super) struct Catch2;

/// Where Catch2 comes from.
enum Origin<'t> {
    /// The teacher's folder has a single header at this path.
    Bundled(&'t String),
    Installed(&'static str),
}

impl Framework for Catch2 {
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>> {
        if let Origin::Installed(header) = origin(teacher) {
            let file = SINGLE_HEADERS[usize::from(header == VERSION_3)];
            let advice = format!(
                "To install it: sudo apt install catch2\n\
                 If that is another version, copy {file} into the problem's folder."
            );
            c::check_installed(teacher, header, &advice)?;
        }
        let mut cases = Vec::new();
        for path in &teacher.tests.files {
            let text = text_of(teacher, path);
            let file = preprocess(teacher, &text);
            c::check_libraries(teacher, &file)?;
            for test in
                listing::tests(&file).iter().filter(|test| teacher.tests.runs_skipped || !test.is_skipped())
            {
                let case = case(path, test);
                file.check_is_certain(case.lines.start).map_err(|cause| teacher.fault(path, cause))?;
                cases.push(case);
            }
        }
        Ok(cases)
    }

    fn plan(&self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Result<Plan> {
        let origin = origin(teacher);
        let mut files = forwarding_headers(teacher, &origin);
        for path in compiled::roots(cases) {
            files.insert(path.to_owned(), for_driver(teacher, path, cases).into());
        }
        let mut flags = flags(teacher);
        if teacher.tests.files.iter().any(|path| text_of(teacher, path).contains(BENCHMARKING)) {
            flags.push(format!("-D{BENCHMARKING}="));
        }
        // Exercises that differ only in this flag share their driver.
        let for_driver = Vec::from_iter(flags.iter().filter(|flag| !flag.starts_with("-DEXERCISM")).cloned());
        let driver = c::driver(teacher, driver_files(teacher, &origin), "driver.cpp", &for_driver)?;
        let libraries =
            Vec::from_iter(matches!(origin, Origin::Installed(VERSION_3)).then(|| "-lCatch2".to_owned()));
        Ok(Build { files, driver, flags, libraries, extensions: Vec::new() }.plan(teacher, layout, cases))
    }

    fn blamed(&self, _: &Teacher, _: &Layout, log: &str, cases: &[&Case]) -> Result<Blamed> {
        Ok(compiled::blamed(log, cases))
    }
}

/// Exercism marks tests as skipped by a condition.
fn flags(teacher: &Teacher) -> Vec<String> {
    let all_tests = teacher.tests.runs_skipped.then(|| "-DEXERCISM_RUN_ALL_TESTS".to_owned());
    all_tests.into_iter().chain(c::flags(teacher)).collect()
}

fn preprocess<'t>(teacher: &Teacher, text: &'t str) -> Preprocessed<'t> {
    Preprocessed::of(text, &flags(teacher), &teacher.assignment.provided)
}

fn case(path: &str, test: &Test) -> Case {
    Case { weight: test.weight(), ..compiled::case(path, path, test.name.clone(), test.tokens) }
}

/// The paths by which the teacher's files include Catch2.
fn included_paths(teacher: &Teacher) -> Vec<String> {
    let language = teacher.language;
    let is_source =
        |path: &&String| has_ending(path, language.extensions()) || has_ending(path, language.headers());
    let mut paths = Vec::new();
    for path in teacher.assignment.provided.keys().filter(is_source).filter(|path| !is_framework(path)) {
        let text = text_of(teacher, path);
        paths.extend(preprocess(teacher, &text).includes.iter().map(|path| path[1..].to_owned()));
    }
    paths.retain(|path| is_framework(path));
    paths
}

fn origin<'t>(teacher: &Teacher<'t, '_>) -> Origin<'t> {
    let is_version_3 = included_paths(teacher).iter().any(|path| base_name(path).starts_with("catch_"));
    let name = SINGLE_HEADERS[usize::from(is_version_3)];
    match teacher.assignment.provided.keys().find(|path| base_name(path) == name) {
        Some(path) => Origin::Bundled(path),
        None => Origin::Installed(if is_version_3 { VERSION_3 } else { VERSION_2 }),
    }
}

/// Headers that lead the tests to the driver's Catch2, by whatever path they include it.
fn forwarding_headers(teacher: &Teacher, origin: &Origin) -> Tree {
    let forward = |written: String| {
        let path = join("", &written)?;
        let target = match origin {
            Origin::Bundled(header) => {
                format!("\"../../{}{header}\"", way_up(folder_of(&path)))
            }
            Origin::Installed(_) if path.starts_with("catch2/") => return None,
            Origin::Installed(header) => format!("<{header}>"),
        };
        Some((format!("{OWN_HEADERS}/{path}"), format!("#include {target}\n").into()))
    };
    included_paths(teacher).into_iter().filter_map(forward).collect()
}

/// The driver includes Catch2 with its implementation as `catch2.hpp`.
fn driver_files(teacher: &Teacher, origin: &Origin) -> Tree {
    let provided = &teacher.assignment.provided;
    let mut files = Tree::from([("driver.cpp".to_owned(), include_str!("driver.cpp").into())]);
    let whole = match *origin {
        Origin::Installed(VERSION_2) => format!("#include <{VERSION_2}>\n").into(),
        Origin::Installed(header) => {
            format!("#include <{header}>\n#include <catch2/internal/catch_run_context.hpp>\n").into()
        }
        Origin::Bundled(header) => match provided.get(&format!("{}.cpp", without_ending(header))) {
            Some(source) if base_name(header) == SINGLE_HEADERS[1] => {
                files.insert(base_name(header).to_owned(), provided[header].clone());
                source.clone()
            }
            _ => provided[header].clone(),
        },
    };
    files.insert("catch2.hpp".to_owned(), whole);
    files
}

/// The file at `path` with only these `cases` and without a `main`, and with what the driver needs to know of them.
fn for_driver(teacher: &Teacher, path: &str, cases: &[&Case]) -> String {
    let text = text_of(teacher, path);
    let file = preprocess(teacher, &text);
    let code = &file.code;
    let mut edits = Edits::default();
    for definition in regex!(r"#[ \t]*define[ \t]+CATCH_CONFIG_(?:MAIN|RUNNER)\b.*").find_iter(&text) {
        edits.remove(definition.range());
    }
    for index in (0..code.len()).filter(|&index| has_at(code, index, &["int", "main"])) {
        if let Some(end) = closing(code, index + 2, "(").and_then(|close| closing(code, close + 1, "{")) {
            edits.remove(span(&code[index..=end]));
        }
    }
    let mut entries = String::new();
    for test in listing::tests(&file) {
        let case = case(path, &test);
        if is_among(&case, cases) {
            entries += &format!("{{{}, {}, {}}},\n", literal(&case.id), case.lines.start, case.lines.end - 1);
        } else {
            edits.remove(span(test.tokens));
        }
    }
    format!(
        "{}\nstruct judge_case {{ const char *id; unsigned first_line, last_line; }};\n\
         extern const judge_case judge_cases[] = {{\n{entries}{{nullptr, 0, 0}}}};\n\
         extern const char judge_file[] = __FILE__;\n",
        edits.applied_to(&text),
    )
}
