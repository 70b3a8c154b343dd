//! What a teacher's unit tests say about the files that they test: by their own names, their imports and their words.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::paths::{ending, folder_of, has_ending, inside, join, stem, without_ending};
use crate::python_modules::is_library;
use crate::text::words;

pub(super) struct Usage {
    /// The paths, without an ending, of what the tests import or include.
    pub(super) imported: BTreeSet<String>,
    /// The paths of the sources that the tests are known to be about, whether the teacher has them or not. Most are
    /// those that a file of tests is named after, as `test_stack.py` is after `stack.py`.
    pub(super) subjects: BTreeSet<String>,
    /// Whether there are tests, and each of their files is named after a source.
    is_clear: bool,
    pub(super) words: BTreeSet<String>,
    /// The folders in which the tests look for a module.
    roots: BTreeSet<String>,
}

impl Usage {
    /// `tests` are the paths of the files of tests in `tree`.
    pub(super) fn of(tree: &Tree, tests: &[String]) -> Self {
        // Beside tests in a usual place, those in another folder may be a student's own.
        let folders = || tests.iter().map(|path| folder_of(path));
        let is_usual = |folder: &&str| folder.is_empty() || ignored::is_for_tests(folder);
        let has_usual = folders().any(|folder| is_usual(&folder));
        let own_folders = folders().filter(|folder| !has_usual || is_usual(folder));
        let roots = ["", "src"].into_iter().chain(own_folders).map(str::to_owned);
        let mut usage = Self {
            imported: BTreeSet::new(),
            subjects: BTreeSet::new(),
            is_clear: !tests.is_empty(),
            words: BTreeSet::new(),
            roots: roots.collect(),
        };
        let is_helper = |path: &str| {
            ending(path) == "py" && (ignored::is_for_tests(path) || ignored::is_test_setting(path))
        };
        for (path, bytes) in
            tree.iter().filter(|(path, _)| tests.contains(path) || (!tests.is_empty() && is_helper(path)))
        {
            let text = String::from_utf8_lossy(bytes);
            usage.imported.extend(imports(path, &text));
            usage.words.extend(words(&text).map(str::to_owned));
        }
        let subjects = Vec::from_iter(tests.iter().map(|path| usage.subject(path, tree)));
        usage.subjects.extend(subjects.iter().flatten().cloned());
        // `TestStackExtra.java` is about the same class as `TestStack.java`.
        let has_subject =
            |path: &str| usage.subjects.iter().any(|subject| stem(path).contains(stem(subject)));
        let mut unnamed = tests.iter().zip(&subjects).filter(|(_, subject)| subject.is_none());
        usage.is_clear &= unnamed.all(|(path, _)| ending(path) == "java" && has_subject(path));
        // A module that the teacher's folder lacks must be the students'. The folder then holds no whole solution.
        let absent = usage.absent_modules(tree, tests);
        if !absent.is_empty() {
            usage
                .subjects
                .retain(|subject| tree.contains_key(subject) || !is_library(without_ending(subject)));
            usage.is_clear = true;
            if usage.subjects.is_empty() {
                usage.subjects = absent;
            }
        }
        // Several versions of an imported module are solutions to try the tests with.
        let versions = |module: &str| tree.keys().filter(|path| is_module(path, base_name(module))).count();
        let tried = usage.imported.iter().filter(|module| versions(module) > 1);
        let tried: Vec<String> = tried.map(|module| usage.place_of(module, tree)).collect();
        usage.subjects.extend(tried);
        usage
    }

    /// Whether the source at `path` is one of the subjects, or the header of one.
    pub(super) fn is_subject(&self, path: &str) -> bool {
        self.subjects.iter().any(|subject| stem(subject) == stem(path))
    }

    /// Whether the source is a subject's namesake in another folder, or is named like `stack_old.py`.
    pub(super) fn is_other_version(&self, path: &str) -> bool {
        let variant = regex!(r"(?i)^(.+?)[_.-](?:old|new|ref|key|done|full|good|correct|wrong|v\d+)$");
        let is_variant = variant.captures(stem(path)).is_some_and(|parts| self.words.contains(&parts[1]));
        let is_namesake = self.subjects.iter().any(|subject| base_name(subject) == base_name(path));
        !self.subjects.contains(path) && (is_namesake || (is_variant && !self.names(path)))
    }

    /// Whether the tests have the name of the source at `path` among their words.
    pub(super) fn names(&self, path: &str) -> bool {
        self.words.contains(stem(path))
    }

    /// Whether students may be meant to write the teacher's source at `path`, which is no subject.
    pub(super) fn may_test(&self, path: &str, tree: &Tree) -> bool {
        if !self.is_clear {
            // Python reaches a module only by its name, or by that of its package.
            let is_named = without_ending(path).split('/').any(|part| self.words.contains(part));
            return is_named || ending(path) != "py" || self.words.is_empty();
        }
        // The teacher's own versions of the subjects may be solutions, and then so may a source beside them. One that
        // they use is more likely given to students, as a list's node is.
        let own: Vec<&Vec<u8>> = self.subjects.iter().filter_map(|subject| tree.get(subject)).collect();
        let is_used =
            |bytes: &&Vec<u8>| words(&String::from_utf8_lossy(bytes)).any(|word| word == stem(path));
        self.names(path) && !own.is_empty() && !own.iter().any(is_used)
    }

    /// The paths of the modules that tests in Python import, and that are neither the teacher's nor a library's.
    fn absent_modules(&self, tree: &Tree, tests: &[String]) -> BTreeSet<String> {
        if tests.iter().any(|path| ending(path) != "py") {
            return BTreeSet::new();
        }
        let mut present: BTreeSet<&str> =
            tree.keys().flat_map(|path| without_ending(path).split('/')).collect();
        let requirements = tree.get("requirements.txt").map(|bytes| String::from_utf8_lossy(bytes));
        let requirements = requirements.unwrap_or_default().to_lowercase().replace('-', "_");
        present.extend(words(&requirements));
        let absent =
            self.imported.iter().filter(|module| !is_library(module) && !present.contains(base_name(module)));
        absent.map(|module| format!("{module}.py")).collect()
    }

    /// The path of the source that a file of tests is named after.
    fn subject(&self, test: &str, tree: &Tree) -> Option<String> {
        let parts = regex!(r"^(?:[Tt]ests?[_-]?(.+)|(.+?)[_.-]?(?:[Tt]ests?|spec))$").captures(stem(test));
        let name =
            parts.and_then(|parts| parts.get(1).or(parts.get(2))).map_or(stem(test), |name| name.as_str());
        let module = self.imported.iter().find(|module| base_name(module) == name);
        if let Some(module) = module.filter(|_| ending(test) == "py") {
            // Students may write a `statistics.py`, but no module within a library, such as `os/path.py`.
            let is_within_library = module.contains('/') && is_library(module);
            let is_written = |place: &String| tree.contains_key(place) || !is_within_library;
            return Some(self.place_of(module, tree))
                .filter(|place| stem(place) == name && is_written(place));
        }
        let named = tree
            .keys()
            .filter(|path| stem(path) == name && is_source(path) && *path != test && !is_in_java_tests(path));
        let rank = |path: &&String| {
            (!self.roots.contains(folder_of(path)) && !path.starts_with("src/"), ending(path) != ending(test))
        };
        if let Some(path) = named.min_by_key(rank) {
            return Some(path.clone());
        }
        match ending(test) {
            "java" if self.words.contains(name) => {
                Some(inside(&folder_of(test).replace("src/test", "src/main"), &format!("{name}.java")))
            }
            own => Some(format!("{}.{own}", module?)),
        }
    }

    /// The path at which the tests find a Python module. That of a package is its `__init__.py`.
    fn place_of(&self, module: &str, tree: &Tree) -> String {
        let files = [format!("{module}.py"), format!("{module}/__init__.py")];
        let mut places = self.roots.iter().flat_map(|root| files.iter().map(|file| inside(root, file)));
        let mut namesakes = tree.keys().filter(|path| is_module(path, base_name(module)));
        // The tests may add the folder of a module to the search path themselves.
        let is_reached =
            |path: &&String| self.words.contains(base_name(folder_of(path))) && !path.starts_with("solution");
        let found =
            places.find(|path| tree.contains_key(path)).or_else(|| namesakes.find(is_reached).cloned());
        found.unwrap_or(files[0].clone())
    }
}

/// Whether the file is a source or a header in one of the judge's own languages. A shell script that is named for
/// building or checking is none, since it is not what students write.
pub(super) fn is_source(path: &str) -> bool {
    let mut languages = Config::built_in().languages.iter();
    languages.any(|language| has_ending(path, language.extensions()) || has_ending(path, language.headers()))
        && !regex!(r"(?i)^(?:run|build|compile|make|setup|install|check|lint|clean|common).*\.(?:ba)?sh$")
            .is_match(base_name(path))
}

/// Whether the file lies where Maven and Gradle keep the tests and their helpers.
pub(super) fn is_in_java_tests(path: &str) -> bool {
    format!("/{path}").contains("/src/test/java/")
}

fn is_module(path: &str, name: &str) -> bool {
    ending(path) == "py" && stem(path) == name
}

/// The paths, without an ending, of what the `text` of the file at `path` imports or includes.
pub(super) fn imports(path: &str, text: &str) -> Vec<String> {
    if ending(path) == "py" {
        let statements =
            regex!(r"(?m)^[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import\b|import[ \t]+([\w., \t]+)(?:[#;].*)?$)");
        let by_name = regex!(
            r#"(?:["']|python3? (?:-\w )?)(?:\./)?(\w[\w/]*)\.py["' ]|\b(?:run_module|import_module|importorskip)\(["']([\w.]+)"#
        );
        let found = statements.captures_iter(text).chain(by_name.captures_iter(text));
        let lists = found.filter_map(|import| import.get(1).or(import.get(2)));
        let modules =
            lists.flat_map(|list| list.as_str().split(',').filter_map(|part| part.split_whitespace().next()));
        return modules.map(|module| module.replace('.', "/")).collect();
    }
    let pattern = regex!(r#"#\s*include\s*"([^"\n]+)"|\b(?:require\s*\(|from|import)\s*['"](\.[^'"\n]+)"#);
    let written = pattern.captures_iter(text).filter_map(|import| import.get(1).or(import.get(2)));
    written.filter_map(|import| join(folder_of(path), without_ending(import.as_str()))).collect()
}
