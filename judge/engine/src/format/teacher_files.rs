//! Sorts the files of a teacher's folder into those that a submission is given and those that students write.
//!
//! A teacher's folder often holds a solution beside the tests. A student who hands in nothing must not be judged on
//! that, so a source is only given if it is clear that it is not the one under test.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::error::Result;
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::location::Location;
use crate::paths::{ending, folder_of, has_ending, inside, join, stem, without_ending};
use crate::problem::{Assignment, Constants, matches, read_tree};
use crate::text;

/// The first of these folders that a problem has holds the teacher's solution.
pub(super) const SOLUTION_FOLDERS: [&str; 2] = ["solution", "solutions"];
pub(super) const STARTER_FOLDER: &str = "starter";
/// These entries at the top of a problem are for the judge and the teacher alone.
const PRIVATE: [&str; 4] = ["problem.toml", "statement.md", "submissions", "testdata"];

/// What the problem's settings say about its files.
#[derive(Default)]
pub(super) struct Rules {
    /// The globs of the files that are provided, whatever their names suggest.
    pub(super) provided: Vec<String>,
    /// The paths of the files that students must hand in.
    pub(super) required: Vec<String>,
    /// The globs of the files that no submission may see, such as expected outputs.
    pub(super) private: Vec<String>,
}

/// Reads the files of a teacher's folder, without the private ones, the solution and the starter code.
pub(super) fn read(folder: &Location, rules: &Rules) -> Result<Tree> {
    let mut tree = Tree::new();
    for entry in folder.entries()? {
        let name = entry.name();
        let is_apart =
            entry.is_dir() && (name == STARTER_FOLDER || SOLUTION_FOLDERS.contains(&name.as_str()));
        let is_environment = entry.join("pyvenv.cfg").is_file() || entry.join("conda-meta").is_dir();
        if is_apart
            || is_environment
            || PRIVATE.contains(&name.as_str())
            || ignored::is_ignored(name.as_ref())
        {
            continue;
        }
        let top = if entry.is_dir() { name.as_str() } else { "" };
        let files = read_tree(&entry, &Constants::default())?;
        tree.extend(files.into_iter().map(|(path, bytes)| (inside(top, &path), bytes)));
    }
    tree.retain(|path, _| !rules.private.iter().any(|glob| matches(glob, path)));
    for (_, bytes) in
        tree.iter_mut().filter(|(path, bytes)| is_source(path) || ignored::is_script(path, bytes))
    {
        *bytes = text::clean(std::mem::take(bytes));
    }
    Ok(tree)
}

/// Makes the assignment of a folder with these files. `tests` are the paths of its unit tests, if it has any.
pub(super) fn sort(folder: &Location, tree: Tree, tests: &[String], rules: &Rules) -> Result<Assignment> {
    let texts =
        Vec::from_iter(tests.iter().map(|path| (path.as_str(), String::from_utf8_lossy(&tree[path]))));
    let imported: BTreeSet<String> = texts.iter().flat_map(|(path, text)| imports(path, text)).collect();
    let is_word = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let words: BTreeSet<String> =
        texts.iter().flat_map(|(_, text)| text.split(|letter| !is_word(letter))).map(str::to_owned).collect();
    let subjects = Vec::from_iter(tests.iter().map(|path| subject(path, &tree, &imported, &words)));
    let is_clear = !rules.required.is_empty() || (!tests.is_empty() && subjects.iter().all(Option::is_some));
    let subjects: BTreeSet<String> = subjects.into_iter().flatten().collect();

    let mut assignment =
        Assignment { is_folder: true, required: rules.required.clone(), ..Assignment::default() };
    let mut expected: BTreeSet<String> = rules.required.iter().cloned().collect();
    for (path, bytes) in tree {
        let is_subject = subjects.iter().any(|subject| stem(subject) == stem(&path)) && is_source(&path);
        let is_solution =
            regex!(r"(?i)(?:^|[/_.-])(?:solutions?|soln?|solved|answers?)(?:[/_.-]|$)").is_match(&path);
        let is_unclear = !is_clear && is_source(&path) && (tests.is_empty() || is_used(&path, &words));
        let files = if tests.contains(&path) || rules.provided.iter().any(|glob| matches(glob, &path)) {
            &mut assignment.provided
        } else if ignored::is_build_product(&path, &bytes) && !ignored::is_for_tests(&path) {
            continue;
        } else if !expected.contains(&path) && is_declarations(&path, &bytes) && !ignored::is_for_tests(&path)
        {
            &mut assignment.fallback
        } else if expected.contains(&path) || is_subject {
            expected.insert(path.clone());
            &mut assignment.starter
        } else if is_solution && is_source(&path) && !words.contains(stem(&path)) {
            continue;
        } else if !is_solution && is_support(&path, !tests.is_empty()) {
            &mut assignment.provided
        } else if is_unclear || (is_solution && is_source(&path)) {
            expected.insert(path.clone());
            &mut assignment.starter
        } else {
            &mut assignment.fallback
        };
        files.insert(path, bytes);
    }
    let is_known = |subject: &String| expected.iter().any(|path| stem(path) == stem(subject));
    let unknown: Vec<String> = subjects.into_iter().filter(|subject| !is_known(subject)).collect();
    assignment.expected = expected.into_iter().chain(unknown).collect();
    assignment.imported = imported.into_iter().collect();
    let paths = assignment.provided.keys().chain(assignment.fallback.keys()).chain(&assignment.expected);
    assignment.toolchains = languages_of(&Vec::from_iter(paths));
    assignment.solution = read_first(folder, &SOLUTION_FOLDERS)?;
    if folder.join(STARTER_FOLDER).is_dir() {
        assignment.starter = read_first(folder, &[STARTER_FOLDER])?;
    }
    Ok(assignment)
}

/// The files of the first of the folders with these `names` that there is.
fn read_first(folder: &Location, names: &[&str]) -> Result<Tree> {
    let found = names.iter().map(|name| folder.join(name)).find(Location::is_dir);
    found.map_or(Ok(Tree::new()), |place| read_tree(&place, &Constants::default()))
}

/// The path of the source that a file of tests is named after, as `test_stack.py` is after `stack.py`.
fn subject(test: &str, tree: &Tree, imported: &BTreeSet<String>, words: &BTreeSet<String>) -> Option<String> {
    let name = regex!(r"^(?:[Tt]ests?[_-]?(.+)|(.+?)[_.-]?(?:[Tt]ests?|spec))$").captures(stem(test));
    let name = name.and_then(|parts| parts.get(1).or(parts.get(2))).map_or(stem(test), |name| name.as_str());
    let is_named = |path: &&String| stem(path) == name && is_source(path) && *path != test;
    if let Some(path) = tree.keys().find(is_named) {
        return Some(path.clone());
    }
    let module = match ending(test) {
        "java" if words.contains(name) => inside(&folder_of(test).replace("src/test", "src/main"), name),
        _ => imported.iter().find(|module| base_name(module) == name)?.clone(),
    };
    Some(format!("{module}.{}", ending(test)))
}

/// The paths, without an ending, of what the `text` of the file at `path` imports or includes.
fn imports(path: &str, text: &str) -> Vec<String> {
    if ending(path) == "py" {
        let found = regex!(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w[\w.]*)").captures_iter(text);
        return found.map(|import| import[1].replace('.', "/")).collect();
    }
    let found = regex!(r#"#\s*include\s*"([^"\n]+)"|\b(?:require\s*\(|from|import)\s*['"](\.[^'"\n]+)"#)
        .captures_iter(text);
    let written = found.filter_map(|import| import.get(1).or(import.get(2)));
    written.filter_map(|import| join(folder_of(path), without_ending(import.as_str()))).collect()
}

/// Whether the tests have a word that names the source at `path`, or one of its folders.
fn is_used(path: &str, words: &BTreeSet<String>) -> bool {
    without_ending(path).split('/').any(|part| words.contains(part)) || ending(path) != "py"
}

/// Whether the file belongs to the tests or the build. Beside unit tests, so does all that is no source.
fn is_support(path: &str, has_unit_tests: bool) -> bool {
    let is_helper =
        regex!(r"(?i)^(?:conftest|fixtures?|oracle|reference|.*(?:grader|grading).*)$").is_match(stem(path));
    let is_build_file =
        regex!(r"(?i)^(?:(?:GNU)?makefile|CMakeLists\.txt|package\.json|pom\.xml|build\.gradle)$");
    ignored::is_for_tests(path)
        || ignored::is_test_setting(path)
        || is_helper
        || is_build_file.is_match(base_name(path))
        || (has_unit_tests && !is_source(path))
}

/// Whether it is a header without a function's body, which gives no solution away.
fn is_declarations(path: &str, bytes: &[u8]) -> bool {
    Config::built_in().languages.iter().any(|language| has_ending(path, language.headers()))
        && !regex!(r"\)[\s\w]*\{").is_match(&String::from_utf8_lossy(bytes))
}

/// A shell script that is named for building or checking is no source, since it is not what students write.
fn is_source(path: &str) -> bool {
    let mut languages = Config::built_in().languages.iter();
    let is_helper =
        regex!(r"(?i)^(?:run|build|compile|make|setup|install|check|lint|clean|common).*\.(?:ba)?sh$");
    languages.any(|language| has_ending(path, language.extensions()) || has_ending(path, language.headers()))
        && !is_helper.is_match(base_name(path))
}

/// The ids of the languages of these files. PyPy is used only on request.
fn languages_of(paths: &[&String]) -> Vec<String> {
    let languages = Config::built_in().languages.iter().filter(|language| language.id != "pypy");
    let used = languages.filter(|language| paths.iter().any(|path| has_ending(path, language.extensions())));
    used.map(|language| language.id.clone()).collect()
}
