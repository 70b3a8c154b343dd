//! A submission's files, with its sources read as text so that they can be searched.

use std::cell::OnceCell;
use std::sync::Arc;

use super::conventions::Indexes;
use super::layout::HashedTree;
use super::paths::{self, Finder, ending, has_ending};
use crate::config::{Conventions, Language};
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::problem::Problem;

pub(super) struct Project<'p, 'a> {
    pub(super) files: &'p Arc<HashedTree>,
    pub(super) finder: Finder<'p>,
    /// The names of the folders that held everything.
    pub(super) wrapper: &'p str,
    /// In the order of their names.
    pub(super) units: Vec<Unit<'a>>,
    pub(super) indexes: Indexes,
}

/// One source file.
pub(super) struct Unit<'a> {
    pub(super) name: String,
    pub(super) language: &'a Language,
    pub(super) text: String,
    /// It matches the language's `entry` pattern.
    pub(super) has_main: bool,
    /// It defines the function that the problem's harness calls.
    pub(super) has_function: bool,
    code: OnceCell<String>,
}

impl<'p, 'a> Project<'p, 'a> {
    pub(super) fn new(
        files: &'p Arc<HashedTree>,
        wrapper: &'p str,
        languages: &[&'a Language],
        problem: Option<&Problem>,
    ) -> Self {
        let unit = |(name, bytes): (&String, &Vec<u8>)| {
            let language = language_of(languages, name).filter(|_| ignored::may_be_source(name))?;
            let mut unit = Unit::new(name, language, String::from_utf8_lossy(bytes).into_owned());
            unit.has_main = language.entry.as_ref().is_some_and(|entry| entry.0.is_match(unit.code()));
            let harness = problem.and_then(|problem| problem.harness(&language.id));
            unit.has_function = harness.is_some_and(|harness| harness.function.0.is_match(unit.code()));
            Some(unit)
        };
        let units = files.tree.iter().filter_map(unit).collect();
        Self { files, finder: Finder::new(&files.tree), wrapper, units, indexes: Indexes::default() }
    }

    pub(super) fn tree(&self) -> &'p Tree {
        &self.files.tree
    }

    pub(super) fn unit(&self, name: &str) -> Option<&Unit<'a>> {
        self.units.binary_search_by(|unit| unit.name.as_str().cmp(name)).ok().map(|place| &self.units[place])
    }

    pub(super) fn units_in(&self, language: &Language) -> impl Iterator<Item = &Unit<'a>> {
        self.units.iter().filter(move |unit| unit.language.id == language.id)
    }

    /// The text of any of its files; empty if there is no such file.
    pub(super) fn text(&self, name: &str) -> std::borrow::Cow<'p, str> {
        String::from_utf8_lossy(self.tree().get(name).map_or(&[], Vec::as_slice))
    }

    /// The files with this name, in whichever folder.
    pub(super) fn files_called(&self, name: &str) -> impl Iterator<Item = &'p str> {
        let all = self.tree().keys().map(String::as_str);
        all.filter(move |path| base_name(path) == name && !ignored::is_installed(path))
    }

    /// The deepest folder that holds all the sources and headers in `language`.
    pub(super) fn source_folder(&self, language: &Language) -> &'p str {
        let names = self.tree().keys().map(String::as_str);
        paths::shared_folder(names.filter(|name| ignored::may_be_source(name) && belongs_to(language, name)))
    }
}

impl<'a> Unit<'a> {
    /// Its text is not yet searched for a `main` or a function.
    pub(super) fn new(name: &str, language: &'a Language, text: String) -> Self {
        Self {
            name: name.to_owned(),
            language,
            text,
            has_main: false,
            has_function: false,
            code: OnceCell::new(),
        }
    }

    /// Its text without comments and literals.
    pub(super) fn code(&self) -> &str {
        self.code.get_or_init(|| code_only(&self.text))
    }

    pub(super) fn follows(&self, conventions: Conventions) -> bool {
        self.language.conventions() == Some(conventions)
    }
}

/// The language whose source this is. `.C` is C++, but `.PY` is only Python in capitals.
pub(super) fn language_of<'a>(languages: &[&'a Language], name: &str) -> Option<&'a Language> {
    let own = ending(name);
    let exact = languages.iter().find(|language| language.extensions().iter().any(|known| known == own));
    let in_capitals = || {
        languages.iter().find(|language| has_ending(name, language.extensions()) && own != own.to_lowercase())
    };
    exact.or_else(in_capitals).copied()
}

pub(super) fn belongs_to(language: &Language, name: &str) -> bool {
    has_ending(name, language.extensions()) || has_ending(name, language.headers())
}

/// Compilers go by the ending, and know it only in their own case.
pub(super) fn with_known_ending(name: &str, language: &Language) -> String {
    let own = ending(name);
    match language.extensions().iter().find(|known| known.eq_ignore_ascii_case(own)) {
        Some(usual) if !language.extensions().iter().any(|known| known == own) => {
            format!("{}{usual}", &name[..name.len() - own.len()])
        }
        _ => name.to_owned(),
    }
}

/// The text without comments and literals in the style of C, so that a `main` in a comment is not taken for one.
pub(super) fn code_only(text: &str) -> String {
    // No closing mark is required, so that no failed match scans the rest of the file again.
    let skipped = regex!(
        r#"//[^\n]*|/\*(?s:.*?)(?:\*/|\z)|"""(?s:.*?)(?:"""|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'"#
    );
    skipped.replace_all(text, " ").into_owned()
}

/// The names and numbers of `code`, and each other character that is no space.
pub(super) fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let first = code.chars().next()?;
        let length = if is_name(code) {
            code.find(|letter| !is_in_name(letter)).unwrap_or(code.len())
        } else {
            first.len_utf8()
        };
        let (token, rest) = code.split_at(length);
        code = rest;
        Some(token)
    })
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}
