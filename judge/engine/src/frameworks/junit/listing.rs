//! Lists the tests that JUnit would find in the teacher's classes, from their sources alone.

use std::collections::BTreeSet;
use std::ops::Range;

use super::syntax::{Annotation, Class, Declaration, Method, Source, simple_name};
use crate::frameworks::tokens::{lines_of, string_value};
use crate::paths::stem;
use crate::problem::Case;

/// The annotations that make a method a test.
const TEST_ANNOTATIONS: [(&str, Engine); 7] = [
    ("org.junit.jupiter.api.Test", Engine::Jupiter),
    ("org.junit.jupiter.api.RepeatedTest", Engine::Jupiter),
    ("org.junit.jupiter.api.TestFactory", Engine::Jupiter),
    ("org.junit.jupiter.api.TestTemplate", Engine::Jupiter),
    ("org.junit.jupiter.params.ParameterizedTest", Engine::Jupiter),
    ("org.junit.Test", Engine::JUnit4),
    ("org.junit.experimental.theories.Theory", Engine::JUnit4),
];
pub(super) const SKIP_ANNOTATIONS: [&str; 2] = ["Disabled", "Ignore"];
/// A constant may be defined by another, up to this many times over.
const LONGEST_CHAIN: usize = 8;

/// Each is named like the class of the driver that runs its tests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Engine {
    Jupiter,
    JUnit4,
}

impl Engine {
    /// The start of the full names of its classes.
    pub(super) fn package(self) -> &'static str {
        match self {
            Self::Jupiter => "org.junit.jupiter.",
            Self::JUnit4 => "org.junit.",
        }
    }
}

/// A test of one class. It may be inherited from another.
pub(super) struct Test<'s> {
    pub(super) id: String,
    pub(super) engine: Engine,
    pub(super) is_skipped: bool,
    /// The class that JUnit is given, and then the `@Nested` classes that lead to the test.
    pub(super) classes: Vec<Located<'s>>,
    pub(super) method: &'s Method<'s>,
    /// The file that defines the method.
    pub(super) source: &'s Source<'s>,
    /// The method's name, with the types of its parameters if it is overloaded.
    signature: String,
}

#[derive(Clone, Copy)]
pub(super) struct Located<'s> {
    pub(super) source: &'s Source<'s>,
    pub(super) class: &'s Class<'s>,
}

/// All classes of the teacher's.
pub(super) struct Classes<'s>(Vec<Located<'s>>);

impl<'s> Classes<'s> {
    pub(super) fn of(sources: impl Iterator<Item = &'s Source<'s>>) -> Self {
        let located = |source: &'s Source| source.classes.iter().map(move |class| Located { source, class });
        Self(sources.flat_map(located).collect())
    }

    /// The tests of the classes in these `files`, in the order of their sources.
    pub(super) fn tests(&self, files: &[String]) -> Vec<Test<'s>> {
        let is_run = |Located { source, class }: &&Located| {
            let is_inner = class.outer.is_some() && !class.head.is("static");
            files.iter().any(|file| file == source.path) && is_concrete(class) && !is_inner
        };
        let mut tests = Vec::new();
        for class in self.0.iter().filter(is_run) {
            self.add_tests(&[*class], &mut tests);
        }
        tests
    }

    /// Adds the tests of the last class of the `chain`, and those of its `@Nested` classes.
    fn add_tests(&self, chain: &[Located<'s>], tests: &mut Vec<Test<'s>>) {
        let lineage = self.lineage(chain[chain.len() - 1]);
        let methods = self.test_methods(&lineage);
        let is_class_skipped = chain.iter().any(|located| is_skipped(&located.class.head));
        for &(source, method, engine) in &methods {
            let name = method.head.name;
            let signature = match methods.iter().filter(|(_, other, _)| other.head.name == name).count() {
                1 => name.to_owned(),
                _ => format!("{name}({})", method.parameters.join(",")),
            };
            let nested = chain[1..].iter().map(|located| located.class.head.name);
            let member = Vec::from_iter(nested.chain([signature.as_str()])).join(".");
            let id = format!("{engine:?}:{}#{member}", chain[0].class.binary_name);
            let is_skipped = is_class_skipped || is_skipped(&method.head);
            tests.push(Test { id, engine, is_skipped, classes: chain.to_vec(), method, source, signature });
        }
        for Located { source, class: parent } in lineage {
            for class in &source.classes {
                let is_member = class.outer.is_some_and(|outer| std::ptr::eq(&source.classes[outer], parent));
                let is_nested = class.head.annotation("Nested").is_some() && !class.head.is("static");
                let is_circle = chain.iter().any(|outer| std::ptr::eq(outer.class, class));
                if is_member && is_nested && is_concrete(class) && !is_circle {
                    self.add_tests(&[chain, &[Located { source, class }]].concat(), tests);
                }
            }
        }
    }

    /// The test methods that the first class of the `lineage` has or inherits.
    fn test_methods(&self, lineage: &[Located<'s>]) -> Vec<(&'s Source<'s>, &'s Method<'s>, Engine)> {
        let mut parents = lineage.iter().flat_map(|located| &located.class.parents);
        let is_test_case = parents.any(|parent| simple_name(parent) == "TestCase");
        let mut declared = BTreeSet::new();
        let mut listed = BTreeSet::new();
        let mut methods = Vec::new();
        for &Located { source, class } in lineage {
            for method in &class.methods {
                let head = &method.head;
                let is_old_style =
                    head.name.starts_with("test") && head.is("public") && method.parameters.is_empty();
                let annotated =
                    head.annotations.iter().find_map(|annotation| self.engine(source, annotation));
                let engine = match annotated {
                    Some(Engine::Jupiter) => annotated,
                    _ if is_test_case => is_old_style.then_some(Engine::JUnit4),
                    _ => annotated,
                };
                let signature = (head.name, &method.parameters);
                let is_overridden = !declared.insert(signature);
                // In JUnit 4, a method stays a test even if the method that overrides it has no annotation.
                let is_test = match engine {
                    Some(Engine::Jupiter) => !is_overridden && is_run_by_jupiter(source, head),
                    other => other.is_some(),
                };
                methods.extend(
                    engine.filter(|_| is_test && listed.insert(signature)).map(|it| (source, method, it)),
                );
            }
        }
        methods
    }

    /// The engine whose test the `annotation` marks. It may be one of the teacher's own that has JUnit's on it.
    fn engine(&self, source: &'s Source, annotation: &Annotation) -> Option<Engine> {
        let direct = |source: &Source, annotation: &Annotation| {
            let meanings = source.meanings(&annotation.name);
            let known = TEST_ANNOTATIONS.iter().find(|(name, _)| meanings.iter().any(|full| full == name));
            known.map(|&(_, engine)| engine)
        };
        direct(source, annotation).or_else(|| {
            let own = self.resolve(source, &annotation.name)?;
            own.class.head.annotations.iter().find_map(|annotation| direct(own.source, annotation))
        })
    }

    /// The class, and then those of its parents and their parents that are the teacher's.
    fn lineage(&self, class: Located<'s>) -> Vec<Located<'s>> {
        let mut lineage = vec![class];
        let mut next = 0;
        while let Some(&Located { source, class }) = lineage.get(next) {
            for parent in class.parents.iter().filter_map(|parent| self.resolve(source, parent)) {
                if !lineage.iter().any(|known| std::ptr::eq(known.class, parent.class)) {
                    lineage.push(parent);
                }
            }
            next += 1;
        }
        lineage
    }

    /// The class that `written` stands for in this `source`.
    fn resolve(&self, source: &'s Source, written: &str) -> Option<Located<'s>> {
        if let Some(class) = source.classes.iter().find(|class| class.head.name == written) {
            return Some(Located { source, class });
        }
        let namesakes = self.0.iter().filter(|located| located.class.head.name == simple_name(written));
        let called =
            |full: &String| namesakes.clone().find(|it| it.class.binary_name.replace('$', ".") == *full);
        source.meanings(written).iter().find_map(called).copied()
    }

    /// Describes a test, with what `@DisplayName` and `@GradedTest` say. The error is a value that it cannot read.
    pub(super) fn case(&self, test: &Test<'s>) -> Result<Case, String> {
        let Test { source, method: Method { head, .. }, .. } = test;
        let argument = |annotation, keys| source.argument(head.annotation(annotation)?, keys);
        let unreadable = |range| {
            let written = &source.text[source.tokens.span(range)];
            format!("the points of {} must be a number or a constant, and not `{written}`", head.name)
        };
        let number = |range: Range<usize>| {
            let written = self.value(source, range.clone(), 0).unwrap_or_default();
            written.trim_end_matches(['d', 'D', 'f', 'F']).parse::<f64>().map_err(|_| unreadable(range))
        };
        let is_hidden = |range: Range<usize>| {
            let constant = source.tokens.before(range.end).to_owned();
            !self.value(source, range, 0).unwrap_or(constant).eq_ignore_ascii_case("visible")
        };
        let title = argument("GradedTest", &["name"]).or(argument("DisplayName", &["value"]));
        // The name leaves out the class that its file is named after.
        let Located { source: file, class } = test.classes[0];
        let top = class.binary_name.replace('$', ".");
        let top = top[file.package.len()..].split('.');
        let classes = top.chain(test.classes[1..].iter().map(|located| located.class.head.name));
        let classes = classes.skip_while(|&name| name == stem(file.path));
        let lines = || lines_of(source.text, &source.tokens.span(head.range.clone()));
        Ok(Case {
            id: test.id.clone(),
            name: Vec::from_iter(classes.chain([test.signature.as_str()])).join("."),
            file: file.path.to_owned(),
            // A test that is inherited from another file has no lines in its own.
            lines: if std::ptr::eq(*source, file) { lines() } else { 0..0 },
            title: title.and_then(|range| self.value(source, range, 0)),
            weight: argument("GradedTest", &["max_score", "points"]).map(number).transpose()?,
            hidden: argument("GradedTest", &["visibility"]).is_some_and(is_hidden),
        })
    }

    /// The text of a number, of a constant, or of strings and constants with `+` between them.
    fn value(&self, source: &'s Source, range: Range<usize>, depth: usize) -> Option<String> {
        let term = |range: Range<usize>| {
            let written = &source.text[source.tokens.span(range.clone())];
            if regex!(r"^-?[\d.][\w.]*$").is_match(written) {
                return Some(written.replace('_', ""));
            } else if range.len() == 1
                && let Some(text) = string_value(written)
            {
                return Some(text);
            }
            let (source, value) = self.constant(source, written).filter(|_| depth < LONGEST_CHAIN)?;
            self.value(source, value, depth + 1)
        };
        let terms: Vec<String> =
            source.tokens.split(range, "+").into_iter().map(term).collect::<Option<_>>()?;
        let is_sum = terms.len() > 1 && terms.iter().all(|term| term.parse::<f64>().is_ok());
        (!is_sum).then(|| terms.concat())
    }

    /// The file and the tokens of the value of the field that `written` names.
    fn constant(&self, source: &'s Source, written: &str) -> Option<(&'s Source<'s>, Range<usize>)> {
        let owners: Vec<Located> = match written.rsplit_once('.') {
            Some((owner, _)) => self.lineage(self.resolve(source, owner)?),
            None => source.classes.iter().flat_map(|class| self.lineage(Located { source, class })).collect(),
        };
        owners.iter().find_map(|Located { source, class }| {
            let (_, value) = class.fields.iter().find(|(name, _)| *name == simple_name(written))?;
            Some((*source, value.clone()))
        })
    }
}

fn is_concrete(class: &Class) -> bool {
    !class.is_interface && !class.head.is("abstract") && !class.head.is("private")
}

/// Jupiter ignores an annotated method that is private or static, or that returns a value and is no factory.
fn is_run_by_jupiter(source: &Source, head: &Declaration) -> bool {
    let must_be_void =
        ["Test", "RepeatedTest", "ParameterizedTest"].iter().any(|name| head.annotation(name).is_some());
    let is_void = source.tokens.before(head.name_index) == "void";
    !head.is("private") && !head.is("static") && (is_void || !must_be_void)
}

fn is_skipped(head: &Declaration) -> bool {
    SKIP_ANNOTATIONS.iter().any(|name| head.annotation(name).is_some())
}
