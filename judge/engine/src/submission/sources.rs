//! The files of one language in a submission, and which of them could start the program.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::files::Files;
use crate::language::Language;
use crate::problem::Harness;

pub(super) struct Sources<'a> {
    pub(super) language: &'a Language,
    /// Never empty.
    pub(super) units: Vec<Unit>,
    pub(super) headers: Files,
}

pub(super) struct Unit {
    pub(super) name: String,
    pub(super) text: String,
    /// It matches the language's `entry` pattern.
    pub(super) has_main: bool,
    /// It defines the function that the problem's harness calls.
    pub(super) has_function: bool,
    /// Another file includes or imports it, or the folder that it is in.
    pub(super) is_imported: bool,
}

impl<'a> Sources<'a> {
    /// The part of `files` that is in `language` and in no other of `languages`, if there is any.
    pub(super) fn of(
        language: &'a Language,
        languages: &[&Language],
        files: &Files,
        harness: Option<&Harness>,
    ) -> Option<Self> {
        let is_own = |name: &str| language_of(languages, name).is_some_and(|found| found.id == language.id);
        let own: Vec<(&String, &String)> = files.iter().filter(|(name, _)| is_own(name)).collect();
        if own.is_empty() {
            return None;
        }
        let headers: Files = files
            .iter()
            .filter(|(name, _)| has_ending(name, language.headers()))
            .map(|(name, text)| (name.clone(), text.clone()))
            .collect();
        let imported: BTreeSet<&str> = own
            .iter()
            .copied()
            .chain(&headers)
            .flat_map(|(name, text)| {
                imports(language, text).filter(|&other| other != stem(name) || !is_own(name))
            })
            .collect();
        let unit = |&(name, text): &(&String, &String)| {
            let code =
                if language.entry.is_some() || harness.is_some() { code_only(text) } else { String::new() };
            Unit {
                name: with_known_ending(name, language),
                text: text.clone(),
                has_main: language.entry.as_ref().is_some_and(|entry| entry.0.is_match(&code)),
                has_function: harness.is_some_and(|harness| harness.function.0.is_match(&code)),
                is_imported: name.split('/').chain([stem(name)]).any(|part| imported.contains(part)),
            }
        };
        let units = own.iter().map(unit).collect();
        Some(Self { language, units, headers })
    }

    /// The files that could start the program, by the first of these signs that any file has.
    pub(super) fn entry_points(&self) -> Vec<&str> {
        let is_script = self.language.entry.is_none();
        let signs: [&dyn Fn(&Unit) -> bool; 5] = [
            &|unit| self.language.entry_names().contains(&unit.name),
            &|unit| unit.has_main && !unit.is_imported,
            &|unit| unit.has_function,
            &|unit| is_script && !unit.is_imported && !unit.text.trim().is_empty(),
            &|_| is_script,
        ];
        signs.into_iter().map(|sign| self.names(sign)).find(|names| !names.is_empty()).unwrap_or_default()
    }

    /// The one of the problem's own files that starts the program, if any does. No other is then its rival.
    pub(super) fn drive_by(&mut self, is_included: impl Fn(&str) -> bool) -> Option<String> {
        let starts = |unit: &Unit| unit.has_main || self.language.entry_names().contains(&unit.name);
        let driver = self.names(&|unit| is_included(&unit.name) && starts(unit)).first()?.to_string();
        self.units.iter_mut().for_each(|unit| unit.has_main = unit.name == driver);
        Some(driver)
    }

    /// The files whose path is or ends with `name`.
    pub(super) fn called(&self, name: &str) -> Vec<&str> {
        let name = name.trim_start_matches("./");
        let exact = self.names(&|unit| unit.name == name);
        if !exact.is_empty() {
            return exact;
        }
        self.names(&|unit| {
            unit.name.ends_with(&format!("/{name}")) || name.ends_with(&format!("/{}", unit.name))
        })
    }

    pub(super) fn first(&self) -> &str {
        &self.units.iter().find(|unit| !unit.is_imported).unwrap_or(&self.units[0]).name
    }

    fn names(&self, is_named: &dyn Fn(&Unit) -> bool) -> Vec<&str> {
        self.units.iter().filter(|unit| is_named(unit)).map(|unit| unit.name.as_str()).collect()
    }
}

/// The language whose source this is. `.C` is C++, but `.PY` is only Python in capitals.
pub(super) fn language_of<'a>(languages: &[&'a Language], name: &str) -> Option<&'a Language> {
    let exact =
        languages.iter().find(|language| language.extensions().iter().any(|known| known == ending(name)));
    exact
        .or_else(|| {
            languages.iter().find(|language| {
                has_ending(name, language.extensions()) && ending(name) != ending(name).to_lowercase()
            })
        })
        .copied()
}

pub(super) fn belongs_to(language: &Language, name: &str) -> bool {
    has_ending(name, language.extensions()) || has_ending(name, language.headers())
}

/// The text without comments and literals in the style of C, so that a `main` in a comment is not taken for one.
pub(super) fn code_only(text: &str) -> String {
    // No closing mark is required, so that no failed match scans the rest of the file again.
    static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"//[^\n]*|/\*(?s:.*?)(?:\*/|\z)|"""(?s:.*?)(?:"""|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'"#,
        )
        .expect("it is valid")
    });
    SKIPPED.replace_all(text, " ").into_owned()
}

/// The names that `text` imports. A file's path gives the file's name; anything else, such as `a.b, c`, gives
/// each of its words, since any may be a module or a package.
fn imports<'t>(language: &'t Language, text: &'t str) -> impl Iterator<Item = &'t str> {
    let found = language.imports.iter().flat_map(move |pattern| pattern.0.captures_iter(text));
    let paths = found
        .flat_map(|groups| groups.iter().skip(1).flatten().map(|group| group.as_str()).collect::<Vec<_>>());
    paths.flat_map(|path| {
        if has_ending(path, language.extensions()) {
            vec![base_name(path)]
        } else {
            path.split(['.', '/', ',', ' ']).collect()
        }
    })
}

/// Compilers go by the ending, and know it only in their own case.
fn with_known_ending(name: &str, language: &Language) -> String {
    let (known, own) = (language.extensions(), ending(name));
    match known.iter().find(|known| known.eq_ignore_ascii_case(own)) {
        Some(usual) if !known.iter().any(|known| known == own) => {
            format!("{}{usual}", &name[..name.len() - own.len()])
        }
        _ => name.to_owned(),
    }
}

pub(super) fn has_ending(name: &str, endings: &[String]) -> bool {
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending(name)))
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn stem(path: &str) -> &str {
    base_name(path).rsplit_once('.').map_or(base_name(path), |(stem, _)| stem)
}

fn ending(path: &str) -> &str {
    base_name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}
