//! The files that the compiler is given: the submission's, renamed where needed, and perhaps a harness.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::sources::{Unit, stem};
use super::{Submission, java};
use crate::cache::Key;
use crate::language::Language;
use crate::problem::Tree;

#[derive(Default)]
pub(crate) struct Layout<'a> {
    /// Everything to write into the build folder.
    pub(crate) files: BTreeMap<String, Cow<'a, str>>,
    /// More to write there, which is no source.
    pub(crate) data: Option<&'a Tree>,
    /// The files to name on the command line.
    pub(crate) compiled: Vec<String>,
    pub(crate) headers: Vec<String>,
    pub(crate) entry: String,
    /// The class to start, in a language that has them; otherwise the entry's name without its ending.
    pub(crate) class: String,
    /// The entry as its author knows it.
    pub(crate) own_entry: String,
    pub(crate) has_harness: bool,
    pub(crate) is_one_of_few: bool,
}

impl Submission<'_> {
    /// The ways to compile it, likeliest first. Only the compiler can tell a real `main` from one that an
    /// `#ifdef` hides or a macro makes, so where the problem has a harness the other way is worth a try.
    pub(crate) fn layouts(&self) -> Vec<Layout<'_>> {
        let mut layouts = vec![self.layout(None)];
        if let Some(harness) = &self.harness {
            let entry = self.sources.units.iter().find(|unit| unit.name == self.entry);
            let has_main = entry.is_some_and(|unit| unit.has_main);
            if !has_main || entry.is_some_and(|unit| unit.has_function) {
                layouts.insert(usize::from(has_main), self.layout(Some(harness.clone())));
            }
        }
        layouts
    }

    fn layout(&self, harness: Option<String>) -> Layout<'_> {
        let mut layout = Layout {
            own_entry: self.entry.clone(),
            has_harness: harness.is_some(),
            data: Some(&self.data),
            is_one_of_few: self.is_one_of_few,
            ..Layout::default()
        };
        for (name, text) in &self.sources.headers {
            layout.files.insert(name.clone(), text.into());
            layout.headers.push(name.clone());
        }
        // Other programs that came along are left out.
        let is_rival =
            |unit: &Unit| !unit.is_imported && (unit.has_main || (layout.has_harness && unit.has_function));
        let (entry, others): (Vec<&Unit>, Vec<&Unit>) =
            self.sources.units.iter().partition(|unit| unit.name == self.entry);
        let units: Vec<&Unit> =
            entry.into_iter().chain(others.into_iter().filter(|unit| !is_rival(unit))).collect();
        for unit in units {
            let is_entry = unit.name == self.entry;
            let is_compiled = if is_entry { harness.is_none() } else { !unit.is_imported };
            layout.add(self.language, &unit.name, unit.text.as_str().into(), is_compiled, is_entry);
        }
        if let Some(harness) = harness {
            layout.add(
                self.language,
                &format!("judge-harness.{}", self.language.extensions()[0]),
                harness.into(),
                true,
                true,
            );
        }
        layout
    }
}

impl<'a> Layout<'a> {
    /// A program of one file.
    pub(crate) fn of_text(language: &Language, text: &'a str) -> Self {
        Self::of_file(language, &format!("probe.{}", language.extensions()[0]), text)
    }

    pub(crate) fn of_file(language: &Language, name: &str, text: &'a str) -> Self {
        let mut layout = Self::default();
        layout.add(language, name, text.into(), true, true);
        layout
    }

    /// A folder that builds itself.
    pub(crate) fn of_scripts(files: &'a Tree) -> Self {
        Self { data: Some(files), ..Self::default() }
    }

    pub(crate) fn add_to(&self, key: &mut Key) {
        if let Some(data) = self.data.filter(|data| !data.is_empty()) {
            key.add_tree(data);
        }
        for (name, text) in &self.files {
            key.add(name).add(text.as_bytes());
        }
    }

    fn add(
        &mut self,
        language: &Language,
        name: &str,
        text: Cow<'a, str>,
        is_compiled: bool,
        is_entry: bool,
    ) {
        let classes =
            if language.has_java_classes() { java::classes(&text) } else { java::Classes::default() };
        let renamed = classes.public.filter(|class| class.len() < 200).map(|class| {
            let folder = name.rfind('/').map_or("", |slash| &name[..=slash]);
            format!("{folder}{class}.{}", language.extensions()[0])
        });
        let name =
            renamed.filter(|renamed| !self.files.contains_key(renamed)).unwrap_or_else(|| name.to_owned());
        if is_entry {
            self.class = classes.main.unwrap_or_else(|| stem(&name).to_owned());
            self.entry = name.clone();
        }
        if is_compiled {
            self.compiled.push(name.clone());
        }
        self.files.insert(name, text);
    }
}
