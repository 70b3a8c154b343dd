//! Finds the programs in a submission, and ranks them by how likely each is to be the one to judge.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::layout::Layout;
use super::project::{Project, Source};
use super::{conventions, planning, purpose};
use crate::config::Language;
use crate::error::Result;
use crate::hash::Key;
use crate::ignored::base_name;
use crate::paths::{ancestors, below, folder_of, stem};

/// At most this many candidates are tried on the samples.
pub(crate) const MOST_TRIED: usize = 10;
/// At most this many entry files become candidates, because following their imports takes time.
const MOST_EXAMINED: usize = 100;

/// A program that may be the one that the student means.
pub(crate) struct Candidate<'a> {
    pub(crate) language: &'a Language,
    /// The ways to build it, likeliest first.
    pub(crate) layouts: Vec<Layout>,
    pub(crate) signs: Signs,
    pub(crate) has_main: bool,
}

/// What a candidate's files say in its favour. Greater is better, and an earlier field outweighs all later ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signs {
    pub(crate) has_harness: bool,
    reads_input: bool,
    /// Its language is not an optional one.
    has_usual_language: bool,
    is_no_draft: bool,
    /// Its file is called `main` or `solution`, or is named after the problem.
    has_usual_name: bool,
    /// No other candidate uses it.
    is_outermost: bool,
    /// No other candidate lies in a folder above its own.
    is_topmost: bool,
}

/// The files that could start the program.
pub(super) struct EntryFiles<'p, 'a> {
    pub(super) sources: Vec<&'p Source<'a>>,
    /// Why other files were ruled out, if any were.
    pub(super) reason: Option<String>,
}

impl Candidate<'_> {
    pub(crate) fn entry(&self) -> &str {
        &self.layouts[0].own_entry
    }
}

impl Signs {
    /// Says why these signs outweigh those of the `other` candidate.
    pub(crate) fn advantage(self, other: &Candidate) -> String {
        let weakness = match other.signs {
            its if self.has_harness != its.has_harness => "lacks the function that the problem asks for",
            its if self.reads_input != its.reads_input => "does not read the input",
            its if self.has_usual_language != its.has_usual_language => "is in a less usual language",
            its if self.is_no_draft != its.is_no_draft => "is named like a draft",
            its if self.has_usual_name != its.has_usual_name => "has a less usual name",
            its if self.is_outermost != its.is_outermost => "is part of another",
            _ => "lies in a folder below another",
        };
        format!("{} {weakness}", other.entry())
    }
}

impl<'p, 'a> EntryFiles<'p, 'a> {
    /// The files that the user means by `name`, which is a path, the end of one, or a name without its ending.
    pub(super) fn called(project: &'p Project<'_, 'a>, name: &str) -> Result<Self, String> {
        let name = name.trim_start_matches("./");
        let readings: [&dyn Fn(&str) -> bool; 3] = [
            &|path| path == name,
            &|path| path.ends_with(&format!("/{name}")) || name.ends_with(&format!("/{path}")),
            &|path| stem(path) == name,
        ];
        for is_meant in readings {
            let sources = Vec::from_iter(project.sources.iter().filter(|source| is_meant(&source.name)));
            if !sources.is_empty() {
                return Ok(Self { sources, reason: Some("it was named as the entry point".to_owned()) });
            }
        }
        Err(format!("it has no source file called {name}"))
    }

    /// Narrows the sources down by one rule after another. If `among` names any sources, only those count.
    pub(super) fn find(project: &'p Project<'_, 'a>, among: &[String]) -> Self {
        let among = BTreeSet::from_iter(among.iter().map(|path| below(project.wrapper, path).to_lowercase()));
        let mut entries = Self { sources: project.sources.iter().collect(), reason: None };
        entries.keep(|source| among.contains(&source.name.to_lowercase()));
        if entries.sources.len() == 1 {
            return entries;
        }
        let imported = conventions::imported(project);
        let is_imported = |source: &Source| imported.contains(source.name.as_str());
        let is_allowed =
            |source: &Source| project.problem.is_none_or(|problem| problem.takes(source.language));
        let can_start = |source: &Source| match source.language.entry {
            _ if source.has_function || has_entry_name(project, source) => true,
            Some(_) => source.has_main && !is_imported(source),
            None => conventions::is_script(source, is_imported(source)),
        };
        if !entries.sources.iter().any(|source| can_start(source)) {
            // The likeliest file is compiled anyway, because the compiler explains best what is missing.
            let rank =
                |source: &&Source| (!is_allowed(source), purpose::is_auxiliary(source), is_imported(source));
            let likeliest = entries.sources.into_iter().min_by_key(rank);
            return Self { sources: Vec::from_iter(likeliest), reason: None };
        }
        entries.keep(can_start);
        entries.prefer("the others are in languages that the problem does not take", is_allowed);
        if project.problem.is_some_and(|problem| problem.submissions.whole_programs != Some(true)) {
            entries.prefer("it defines the function that the problem asks for", |source| source.has_function);
        }
        let is_essential = |source: &Source| !purpose::is_auxiliary(source);
        entries.prefer("the others are tests, examples or documentation", is_essential);
        if entries.sources.iter().any(|source| source.has_function) {
            return entries;
        }
        let declared = conventions::declared(project, &imported);
        let is_declared =
            |source: &Source| declared.contains_key(&source.name) && !purpose::is_template(source);
        if let Some(source) = entries.sources.iter().find(|source| is_declared(source)) {
            entries.prefer(&format!("{} makes it the program", declared[&source.name]), is_declared);
        }
        // A script that makes inputs may well be called `main.py`, so a name counts only within its language.
        let is_usual = |source: &Source| has_entry_name(project, source) && !purpose::is_template(source);
        let usual = entries.sources.iter().filter(|source| is_usual(source));
        let decided_languages: Vec<&String> = usual.map(|source| &source.language.id).collect();
        entries.prefer("it has the name that its language gives to an entry point", |source| {
            is_usual(source) || !decided_languages.contains(&&source.language.id)
        });
        entries
    }

    /// Drops the files that fail `is_kept`, unless all do. Returns whether any were dropped.
    fn keep(&mut self, is_kept: impl Fn(&Source) -> bool) -> bool {
        let kept: Vec<&Source> = self.sources.iter().copied().filter(|source| is_kept(source)).collect();
        let drops_some = !kept.is_empty() && kept.len() < self.sources.len();
        if drops_some {
            self.sources = kept;
        }
        drops_some
    }

    /// Like [`Self::keep`], but records the `reason` for the student.
    fn prefer(&mut self, reason: &str, is_kept: impl Fn(&Source) -> bool) {
        if self.keep(is_kept) {
            self.reason = Some(reason.to_owned());
        }
    }
}

/// The programs that start in these `sources`, likeliest first. Copies of one program count once.
pub(super) fn ranked<'a>(
    project: &Project<'_, 'a>,
    mut sources: Vec<&Source<'a>>,
) -> Result<Vec<Candidate<'a>>> {
    let has_usual_name = |source: &Source| {
        let name = stem(&source.name).trim_matches('_').to_lowercase();
        ["main", "solution"].contains(&name.as_str())
            || project.problem.is_some_and(|problem| problem.id().to_lowercase() == name)
    };
    sources.sort_by_cached_key(|source| {
        (!has_usual_name(source), purpose::is_draft(&source.name), source.name.matches('/').count())
    });
    let mut programs = Vec::new();
    let mut used_by_others = BTreeSet::new();
    for source in sources.iter().take(MOST_EXAMINED) {
        for (language, layouts) in planning::programs(project, source)? {
            used_by_others.extend(layouts[0].reached.iter().filter(|&name| *name != source.name).cloned());
            programs.push((source, language, layouts));
        }
    }
    let is_alone = sources.len() == 1;
    let folders: BTreeSet<&str> = sources.iter().map(|source| folder_of(&source.name)).collect();
    let mut candidates = Vec::new();
    for (source, language, layouts) in programs {
        let signs = Signs {
            has_harness: layouts[0].harness.is_some(),
            reads_input: !is_alone
                && layouts[0].reached_texts().any(|text| purpose::reads_input(language, &text)),
            has_usual_language: !language.is_optional(),
            is_no_draft: is_alone || !purpose::is_draft(&source.name),
            has_usual_name: has_usual_name(source),
            is_outermost: !used_by_others.contains(&source.name),
            is_topmost: !ancestors(&source.name).skip(1).any(|folder| folders.contains(folder)),
        };
        candidates.push(Candidate { language, layouts, signs, has_main: source.has_main });
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.signs));
    if !is_alone {
        let mut seen = BTreeSet::new();
        candidates.retain(|candidate| seen.insert((candidate.signs.has_harness, fingerprint([candidate]))));
    }
    Ok(candidates)
}

/// Whether the source lies at the top of its language's sources, under one of the language's `entry_names`.
fn has_entry_name(project: &Project, source: &Source) -> bool {
    let is_listed = |name: &str| source.language.entry_names().iter().any(|usual| usual == name);
    is_listed(base_name(&source.name))
        && is_listed(below(project.source_folder(source.language), &source.name))
}

/// Hashes the code of these programs, without file names, blank lines and white space at the ends of lines.
pub(super) fn fingerprint<'c, 'a: 'c>(candidates: impl IntoIterator<Item = &'c Candidate<'a>>) -> String {
    let mut texts = BTreeSet::new();
    for text in candidates.into_iter().flat_map(|candidate| candidate.layouts[0].reached_texts()) {
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        texts.insert(lines.join("\n"));
    }
    texts.iter().fold(&mut Key::default(), |key, text| key.add(text)).name()
}
