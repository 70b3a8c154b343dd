//! Unity, a framework for C. The teacher's folder has its source.

mod listing;

use std::collections::BTreeSet;

use self::listing::{Function, Test};
use super::compiled::c::{self, Build, literal};
use super::compiled::{self, is_among, text_of};
use super::{Blamed, Framework, Plan, Teacher};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::{base_name, is_framework};
use crate::paths::ending;
use crate::problem::Case;
use crate::submission::Layout;
use crate::syntax::preprocessor::Preprocessed;
use crate::syntax::{Edits, Syntax, Token, has_at, texts, tokens};

const SOURCES: [&str; 3] = ["unity.c", "unity.h", "unity_internals.h"];
const SETTINGS: &str = "unity_config.h";
const EXTENSIONS: [&str; 2] = ["unity_fixture.c", "unity_memory.c"];
/// The linker reads this script after the sources, and uses it for a function that none of them defines.
const DEFAULTS: (&str, &str) =
    (".judge/defaults.ld", "PROVIDE(setUp = judge_nothing);\nPROVIDE(tearDown = judge_nothing);\n");

pub(super) struct Unity;

impl Framework for Unity {
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>> {
        own_files(teacher)?;
        let started = started(teacher);
        let mut cases = Vec::new();
        for path in &teacher.tests.files {
            let text = text_of(teacher, path);
            let file = preprocess(teacher, &text);
            c::check_libraries(teacher, &file)?;
            let tests = listing::tests(&file.code, &started);
            check_is_understood(&file, &tests).map_err(|cause| teacher.fault(path, cause))?;
            let wanted = tests.iter().filter(|test| teacher.tests.runs_skipped || !test.is_skipped());
            cases.extend(wanted.map(|test| case(path, &file.code, test)));
        }
        Ok(cases)
    }

    fn without(&self, text: &str, cases: &[&Case]) -> String {
        let mut code = tokens(text, Syntax::C);
        code.retain(|token| !token.text.starts_with('#'));
        let mut edits = Edits::default();
        for test in
            listing::functions(&code).into_iter().filter_map(|function| listing::as_test(&code, function))
        {
            if cases.iter().any(|case| case.name == test.name) {
                cut(&code, &test, &mut edits);
            }
        }
        edits.applied_to(text)
    }

    fn plan(&self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Result<Plan> {
        let started = started(teacher);
        let mut files = Tree::from([(DEFAULTS.0.to_owned(), DEFAULTS.1.into())]);
        for path in compiled::roots(cases) {
            files.insert(path.to_owned(), for_driver(teacher, path, &started, cases).into());
        }
        let flags = flags(teacher);
        let mut own = own_files(teacher)?;
        own.insert("driver.c".to_owned(), include_str!("driver.c").into());
        let driver = c::driver(teacher, own, "driver.c", &[&flags[..], &["-std=gnu11".to_owned()]].concat())?;
        let extensions = EXTENSIONS.iter().filter_map(|name| find(teacher, name)).cloned().collect();
        let libraries = vec![DEFAULTS.0.to_owned()];
        Ok(Build { files, driver, flags, libraries, extensions }.plan(teacher, layout, cases))
    }

    fn blamed(&self, _: &Teacher, _: &Layout, log: &str, cases: &[&Case]) -> Result<Blamed> {
        Ok(compiled::blamed(log, cases))
    }
}

/// The teacher's file of this name that is nearest to the top.
fn find<'t>(teacher: &Teacher<'t, '_>, name: &str) -> Option<&'t String> {
    teacher.assignment.provided.keys().filter(|path| base_name(path) == name).min_by_key(|path| path.len())
}

/// The path of the teacher's settings for Unity. Those of the examples that come with Unity do not count.
fn settings<'t>(teacher: &Teacher<'t, '_>) -> Option<&'t String> {
    find(teacher, SETTINGS).filter(|path| !path.contains("examples/"))
}

/// Unity's own files, by their names.
fn own_files(teacher: &Teacher) -> Result<Tree> {
    let provided = &teacher.assignment.provided;
    let mut files =
        Tree::from_iter(settings(teacher).map(|path| (SETTINGS.to_owned(), provided[path].clone())));
    for name in SOURCES {
        let path = find(teacher, name).ok_or_else(|| {
            Error::Toolchain(format!(
                "the tests need Unity, but the problem's folder has no {name}\n\
                 To install it, run there: git clone https://github.com/ThrowTheSwitch/Unity"
            ))
        })?;
        files.insert(name.to_owned(), provided[path].clone());
    }
    Ok(files)
}

fn flags(teacher: &Teacher) -> Vec<String> {
    let own = if settings(teacher).is_some() { "-DUNITY_INCLUDE_CONFIG_H" } else { "-DUNITY_INCLUDE_DOUBLE" };
    [own.to_owned()].into_iter().chain(c::flags(teacher)).collect()
}

fn preprocess<'t>(teacher: &Teacher, text: &'t str) -> Preprocessed<'t> {
    Preprocessed::of(text, &teacher.assignment.flags, &teacher.assignment.provided)
}

/// The names of the tests that any of the teacher's files starts.
fn started(teacher: &Teacher) -> BTreeSet<String> {
    let sources =
        teacher.assignment.provided.keys().filter(|path| ending(path) == "c" && !is_framework(path));
    let names = sources.flat_map(|path| listing::started(&preprocess(teacher, &text_of(teacher, path))));
    names.map(|(name, _)| name).collect()
}

/// Fails if the file may have tests beside those that were found.
fn check_is_understood(file: &Preprocessed, tests: &[Test]) -> Result<(), String> {
    let code = &file.code;
    let functions = listing::functions(code);
    for (name, line) in listing::started(file) {
        file.check_is_certain(line)?;
        let is_declared = (0..code.len()).any(|index| has_at(code, index, &["void", &name, "("]));
        let is_defined = functions.iter().any(|function| function.name == name);
        let is_listed = tests.iter().any(|test| test.name == name);
        if !is_listed && (is_defined || !is_declared) && !name.contains('.') {
            return Err(format!(
                "line {line}: {name} is not written as `void {name}(void)`, so it is not supported"
            ));
        }
    }
    if let Some(token) =
        code.iter().find(|token| ["TEST_CASE", "TEST_RANGE", "TEST_MATRIX"].contains(&token.text))
    {
        return Err(format!(
            "line {}: tests with parameters, as by {}, are not supported",
            token.line, token.text
        ));
    }
    tests.iter().try_for_each(|test| file.check_is_certain(code[test.function.name_index].line))
}

fn case(path: &str, code: &[Token], test: &Test) -> Case {
    compiled::case(path, path, test.name.clone(), &code[test.function.tokens()])
}

/// Leaves a test without its statements and its comment. The function stays, since other lines may mention it.
fn cut(code: &[Token], test: &Test, edits: &mut Edits) {
    let Function { first, body, .. } = &test.function;
    edits.remove(code[*first].gap_start..code[*first].start);
    edits.remove(code[body.start - 1].end()..code[body.end].start);
}

/// The file at `path` with only these `cases`, and with what the driver needs to know of them.
fn for_driver(teacher: &Teacher, path: &str, started: &BTreeSet<String>, cases: &[&Case]) -> String {
    let text = text_of(teacher, path);
    let file = preprocess(teacher, &text);
    let code = &file.code;
    let mut edits = Edits::default();
    let mut entries = String::new();
    for test in listing::tests(code, started) {
        let case = case(path, code, &test);
        if !is_among(&case, cases) {
            cut(code, &test, &mut edits);
            continue;
        }
        if let Some(ignoring) = &test.ignoring {
            edits.remove(code[ignoring.start].start..code[ignoring.end - 1].end());
        }
        let functions = match test.fixture {
            Some((group, name)) => {
                format!("TEST_{group}_SETUP, TEST_{group}_{name}_, TEST_{group}_TEAR_DOWN")
            }
            None => format!("setUp, {}, tearDown", test.name),
        };
        entries += &format!("{{{}, {functions}}},\n", literal(&case.id));
    }
    let call = call_of_main(&file, &mut edits);
    format!(
        "{}\nvoid setUp(void);\nvoid tearDown(void);\n\
         const struct {{ const char *id; void (*set_up)(void), (*test)(void), (*tear_down)(void); }}\n\
         judge_cases[] = {{\n\
         {entries}{{0, 0, 0, 0}}}};\n\
         const char judge_file[] = {};\n\
         void judge_run_main(void);\nvoid judge_run_main(void) {{ {call} }}\n",
        edits.applied_to(&text),
        literal(path),
    )
}

/// Renames the teacher's `main`, and gives the statement that calls it. There is none unless it starts the tests by
/// Unity's own `RUN_TEST`, and whatever its arguments are.
fn call_of_main(file: &Preprocessed, edits: &mut Edits) -> &'static str {
    let code = &file.code;
    let Some(main) = listing::functions(code).into_iter().find(|function| function.name == "main") else {
        return "";
    };
    edits.replace(code[main.first].start..code[main.name_index].end(), "static int judge_main");
    edits.insert(code[main.body.end].start, "return 0;");
    let body = texts(&code[main.body]);
    if !body.contains(&"RUN_TEST") || body.contains(&"argv") || file.macros.contains_key("RUN_TEST") {
        ""
    } else if main.parameters.len() > 1 {
        "static char *none[1]; judge_main(0, (void *)none);"
    } else {
        "judge_main();"
    }
}
