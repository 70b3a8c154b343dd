//! Finds the parts of the sources that a test needs, by the names in them.
//!
//! Only the parts that some test needs are compiled, and an error in a part costs only the tests that need it. A file
//! of tests has a part for each test, helper method, `@Nested` class and single import. What is left of it is one more
//! part, and so is every other file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::listing::Test;
use super::syntax::{Class, Method, Source, simple_name};
use crate::frameworks::Teacher;
use crate::frameworks::tokens::{is_in_name, is_name, lines_of, string_value};

/// Code with one of these words loads classes by their names.
const LOADERS: [&str; 3] = ["forName", "loadClass", "ServiceLoader"];
/// Java or JUnit calls these methods, though no source names them.
const CALLED_UNNAMED: [&str; 8] =
    ["toString", "equals", "hashCode", "readObject", "writeObject", "readResolve", "writeReplace", "suite"];

pub(super) struct Part<'s> {
    pub(super) source: &'s Source<'s>,
    /// The indices of its tokens, with those of the parts within it.
    pub(super) range: Range<usize>,
    kind: Kind<'s>,
    /// Whether the teacher provides its file. No other file can ask for a part of a file of tests.
    is_provided: bool,
    /// The index of the part that it lies in.
    outer: Option<usize>,
    /// The names that it uses, with their dots, as in `java.util.List.of`.
    pub(super) names: BTreeSet<String>,
    /// The methods that it calls on itself.
    calls: BTreeSet<&'s str>,
    /// Every word of its code and of its strings.
    words: BTreeSet<&'s str>,
    strings: Vec<String>,
}

#[derive(Clone, Copy)]
enum Kind<'s> {
    File,
    /// It is needed wherever its file has this word.
    Import(&'s str),
    /// A helper method or a nested class is needed wherever a file of the teacher's has this word.
    Member(&'s str),
    /// A test of this class is needed where it is called.
    Test(&'s Class<'s>, &'s Method<'s>),
}

/// A set of parts is a set of their indices in `all`.
pub(super) struct Parts<'s> {
    pub(super) all: Vec<Part<'s>>,
    /// The part of each file, by the full names of its top-level classes.
    files: BTreeMap<&'s str, usize>,
    /// The other parts, by their names.
    named: BTreeMap<&'s str, Vec<usize>>,
}

impl<'s> Parts<'s> {
    /// If several `sources` define a class, the first counts.
    pub(super) fn of(sources: &[&'s Source<'s>], teacher: &Teacher, tests: &[Test<'s>]) -> Self {
        let mut parts = Self { all: Vec::new(), files: BTreeMap::new(), named: BTreeMap::new() };
        let test_methods = BTreeSet::from_iter(tests.iter().map(|test| std::ptr::from_ref(test.method)));
        for &source in sources {
            let mut kinds = vec![(0..source.tokens.all.len(), Kind::File)];
            if teacher.tests.files.iter().any(|file| file == source.path) {
                kinds.extend(inner_parts(source, &test_methods));
            }
            for class in source.top_classes() {
                parts.files.entry(&class.binary_name).or_insert(parts.all.len());
            }
            parts.add(source, kinds, teacher.assignment.provided.contains_key(source.path));
        }
        parts
    }

    /// Adds the parts of one file. Each of its `kinds` comes after the one that it lies in.
    fn add(&mut self, source: &'s Source<'s>, kinds: Vec<(Range<usize>, Kind<'s>)>, is_provided: bool) {
        let mut owners = vec![self.all.len(); source.tokens.all.len()];
        for (range, kind) in kinds {
            let index = self.all.len();
            let name = match kind {
                Kind::File => None,
                Kind::Import(name) | Kind::Member(name) => Some(name),
                Kind::Test(_, method) => Some(method.head.name),
            };
            let outer = name.and_then(|_| owners.get(range.start).copied());
            name.into_iter().for_each(|name| self.named.entry(name).or_default().push(index));
            owners.iter_mut().take(range.end).skip(range.start).for_each(|owner| *owner = index);
            let (names, calls, words, strings) = Default::default();
            self.all.push(Part { source, range, kind, is_provided, outer, names, calls, words, strings });
        }
        for (index, owner) in owners.into_iter().enumerate() {
            self.all[owner].note(index);
        }
    }

    pub(super) fn defines(&self, class: &str) -> bool {
        self.files.contains_key(class)
    }

    /// The parts that these tests need.
    pub(super) fn needed_by(&self, tests: &[&Test]) -> BTreeSet<usize> {
        let mut roots = Vec::new();
        for test in tests {
            let classes = test.classes.iter().map(|located| (located.source, &located.class.head));
            for (source, head) in classes.chain([(test.source, &test.method.head)]) {
                let holds =
                    |part: &Part| std::ptr::eq(part.source, source) && part.range.contains(&head.name_index);
                roots.extend(self.all.iter().rposition(holds));
            }
        }
        let needed = self.reach(roots.clone(), false);
        if self.load_classes(&needed) { self.reach(roots, true) } else { needed }
    }

    /// Whether these parts load classes by their names.
    pub(super) fn load_classes(&self, parts: &BTreeSet<usize>) -> bool {
        parts.iter().any(|&index| LOADERS.iter().any(|word| self.all[index].words.contains(word)))
    }

    fn reach(&self, mut unread: Vec<usize>, strings_name_classes: bool) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        while let Some(index) = unread.pop() {
            if !reached.insert(index) {
                continue;
            }
            let part = &self.all[index];
            unread.extend(part.outer);
            unread.extend(part.names.iter().filter_map(|name| self.file_of(part.source, name)));
            let namesakes = part.words.iter().filter_map(|word| self.named.get(word)).flatten();
            unread.extend(namesakes.filter(|&&other| part.uses(&self.all[other])));
            // A `@MethodSource` names a method of another class as `CLASS#METHOD`.
            for text in part.strings.iter().filter(|text| strings_name_classes || text.contains('#')) {
                let name = text.split(['#', '$']).next().unwrap_or(text);
                let meant =
                    self.files.iter().filter(|(class, _)| **class == name || simple_name(class) == name);
                unread.extend(meant.map(|(_, &file)| file));
            }
        }
        reached
    }

    /// The file of the class that `name` starts with.
    fn file_of(&self, source: &Source, name: &str) -> Option<usize> {
        source.meanings(name).iter().find_map(|full| {
            let ends = full.match_indices('.').map(|(end, _)| end).chain([full.len()]);
            ends.filter_map(|end| self.files.get(&full[..end])).next().copied()
        })
    }

    /// The innermost of the parts `among` that have this `line` of the `source`.
    pub(super) fn at_line(&self, among: &BTreeSet<usize>, source: &Source, line: usize) -> Vec<usize> {
        let has_line = |&index: &usize| {
            let part = &self.all[index];
            let lines = || lines_of(source.text, &source.tokens.span(part.range.clone()));
            std::ptr::eq(part.source, source) && (part.is_file() || lines().contains(&line))
        };
        let found: Vec<usize> = among.iter().copied().filter(has_line).collect();
        let is_outer = |index: usize| found.iter().any(|&inner| self.all[inner].outer == Some(index));
        found.iter().copied().filter(|&index| !is_outer(index)).collect()
    }
}

impl<'s> Part<'s> {
    pub(super) fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File)
    }

    /// Notes one of its own tokens.
    fn note(&mut self, index: usize) {
        let tokens = &self.source.tokens;
        let token = tokens.text(index);
        if let Some(text) = token.starts_with('"').then(|| string_value(token)).flatten() {
            self.words.extend(token.split(|letter| !is_in_name(letter)));
            self.strings.push(text);
        } else if is_name(token) {
            self.words.insert(token);
            let is_qualified = tokens.before(index) == ".";
            if !is_qualified && tokens.before(index) != "package" {
                self.names.insert(self.source.dotted_name(index).0);
            }
            // A test does not call the tests that share its name, but it does need the one that it overrides.
            let is_own_name = matches!(self.kind, Kind::Test(_, Method { head, .. })
                if head.name_index == index && head.annotation("Override").is_none());
            let is_on_itself = !is_qualified || matches!(tokens.before(index - 1), "this" | "super");
            if tokens.text(index + 1) == "(" && is_on_itself && !is_own_name {
                self.calls.insert(token);
            }
        }
    }

    /// Whether it uses the `other` part, whose name is among its words.
    fn uses(&self, other: &Part) -> bool {
        let is_same_file = std::ptr::eq(self.source, other.source);
        match other.kind {
            _ if !self.is_provided => false,
            Kind::File | Kind::Member(_) => true,
            Kind::Import(_) => is_same_file,
            Kind::Test(class, method) => {
                let may_inherit = self.source.classes.iter().any(|own| !own.parents.is_empty());
                let names_class = !is_same_file && self.words.contains(class.head.name);
                names_class || ((is_same_file || may_inherit) && self.calls.contains(method.head.name))
            }
        }
    }
}

/// The parts within a file of tests, each after the one that it lies in.
fn inner_parts<'s>(source: &'s Source, tests: &BTreeSet<*const Method>) -> Vec<(Range<usize>, Kind<'s>)> {
    let single = source.imports.iter().filter(|import| !import.name.ends_with('*'));
    let mut kinds = Vec::from_iter(single.map(|it| (it.range.clone(), Kind::Import(simple_name(&it.name)))));
    for class in &source.classes {
        if class.head.annotation("Nested").is_some() {
            kinds.push((class.head.range.clone(), Kind::Member(class.head.name)));
        }
        for method in class.methods.iter().filter(|method| method.has_body) {
            let head = &method.head;
            let may_override = !head.is("private") && !head.is("static") && !class.parents.is_empty();
            let is_unnamed = head.name == class.head.name || CALLED_UNNAMED.contains(&head.name);
            if tests.contains(&std::ptr::from_ref(method)) {
                kinds.push((head.range.clone(), Kind::Test(class, method)));
            } else if head.annotations.is_empty() && !may_override && !is_unnamed {
                kinds.push((head.range.clone(), Kind::Member(head.name)));
            }
        }
    }
    kinds
}
