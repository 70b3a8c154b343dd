//! The programs in a submission, and which of them the teacher's word and the conventions leave to be tried.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::layout::Layout;
use super::paths::{ancestors, below, folder_of, stem};
use super::project::{Project, Unit};
use super::{conventions, layouts, purpose};
use crate::config::Language;
use crate::error::Error;
use crate::ignored::base_name;
use crate::problem::Problem;

/// The most that are tried on the samples.
pub(crate) const MOST_TRIED: usize = 10;
/// The most whose sources are followed to find those.
const MOST_EXAMINED: usize = 100;

/// A program that may be the one that is meant.
pub(crate) struct Candidate<'a> {
    pub(crate) language: &'a Language,
    /// The ways to build it, likeliest first.
    pub(crate) layouts: Vec<Layout>,
    pub(crate) signs: Signs,
    pub(crate) has_main: bool,
}

/// What speaks for a candidate apart from the samples, the weightiest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signs {
    pub(crate) has_harness: bool,
    reads_input: bool,
    is_no_draft: bool,
    /// It is called `main`, `solution` or as the problem is.
    has_usual_name: bool,
    /// No other candidate uses it.
    is_outermost: bool,
    /// No other candidate lies in a folder above its own.
    is_topmost: bool,
}

/// The files that could start the program, and what has ruled others out, if anything.
pub(super) struct Starts<'p, 'a> {
    pub(super) units: Vec<&'p Unit<'a>>,
    pub(super) reason: Option<String>,
}

impl Candidate<'_> {
    pub(crate) fn entry(&self) -> &str {
        &self.layouts[0].own_entry
    }
}

impl Signs {
    /// Why they outweigh those of the `other` candidate.
    pub(crate) fn advantage(self, other: &Candidate) -> String {
        let name = other.entry();
        match other.signs {
            its if self.has_harness != its.has_harness => {
                format!("{name} lacks the function that the problem asks for")
            }
            its if self.reads_input != its.reads_input => format!("{name} does not read the input"),
            its if self.is_no_draft != its.is_no_draft => format!("{name} is named like a draft"),
            its if self.has_usual_name != its.has_usual_name => format!("{name} has a less usual name"),
            its if self.is_outermost != its.is_outermost => format!("{name} is part of another"),
            _ => format!("{name} lies in a folder below another"),
        }
    }
}

impl<'p, 'a> Starts<'p, 'a> {
    /// The files whose path is or ends with `name`, with or without their ending.
    pub(super) fn called(project: &'p Project<'_, 'a>, name: &str) -> Result<Self, String> {
        let name = name.trim_start_matches("./");
        let ways: [&dyn Fn(&str) -> bool; 3] = [
            &|path| path == name,
            &|path| path.ends_with(&format!("/{name}")) || name.ends_with(&format!("/{path}")),
            &|path| stem(path) == name,
        ];
        let matches =
            ways.map(|is_it| project.units.iter().filter(|unit| is_it(&unit.name)).collect::<Vec<_>>());
        let units = matches.into_iter().find(|units| !units.is_empty());
        let units = units.ok_or_else(|| format!("it has no source file called {name}"))?;
        Ok(Self { units, reason: Some("it was named as the entry point".to_owned()) })
    }

    /// Goes by each convention in turn. One that would leave nothing is passed over. Unless `among` is empty, only
    /// the files with those paths count.
    pub(super) fn find(project: &'p Project<'_, 'a>, among: &[String], problem: Option<&Problem>) -> Self {
        let is_allowed = |language: &Language| problem.is_none_or(|problem| problem.takes(language));
        let among: BTreeSet<String> =
            among.iter().map(|path| below(project.wrapper, path).to_lowercase()).collect();
        let mut units: Vec<&Unit> =
            project.units.iter().filter(|unit| among.contains(&unit.name.to_lowercase())).collect();
        if units.is_empty() {
            units = project.units.iter().collect();
        }
        if units.len() == 1 {
            return Self { units, reason: None };
        }
        let imported = conventions::imported(project);
        let can_start = |unit: &&Unit| match unit.language.entry {
            _ if unit.has_function || is_entry_name(project, unit) => true,
            Some(_) => unit.has_main && !imported.contains(unit.name.as_str()),
            None => conventions::is_script(unit, imported.contains(unit.name.as_str())),
        };
        let mut starts = Self { units: units.iter().copied().filter(can_start).collect(), reason: None };
        if starts.units.is_empty() {
            // The compiler says best what is missing.
            let first = units.into_iter().min_by_key(|unit| {
                (
                    !is_allowed(unit.language),
                    purpose::is_auxiliary(unit),
                    imported.contains(unit.name.as_str()),
                )
            });
            starts.units.extend(first);
        }
        starts.keep("the others are in languages that the problem does not take", |unit| {
            is_allowed(unit.language)
        });
        if problem.is_some_and(|problem| problem.whole_programs != Some(true)) {
            starts.keep("it defines the function that the problem asks for", |unit| unit.has_function);
        }
        starts.keep("the others are tests, examples or documentation", |unit| !purpose::is_auxiliary(unit));
        if starts.units.iter().all(|unit| !unit.has_function) {
            let declared = conventions::declared(project);
            let is_declared = |unit: &Unit| declared.contains_key(&unit.name) && !purpose::is_template(unit);
            if let Some(unit) = starts.units.iter().find(|unit| is_declared(unit)) {
                starts.keep(&format!("{} makes it the program", declared[&unit.name]), is_declared);
            }
            // A script that makes inputs may well be called `main.py`, so a name counts only within its language.
            let is_usual = |unit: &Unit| is_entry_name(project, unit) && !purpose::is_template(unit);
            let decided: Vec<&str> = starts
                .units
                .iter()
                .filter(|unit| is_usual(unit))
                .map(|unit| unit.language.id.as_str())
                .collect();
            starts.keep("it has the name that its language gives to an entry point", |unit| {
                is_usual(unit) || !decided.contains(&unit.language.id.as_str())
            });
        }
        starts
    }

    fn keep(&mut self, reason: &str, is_kept: impl Fn(&Unit) -> bool) {
        let kept: Vec<&Unit> = self.units.iter().copied().filter(|unit| is_kept(unit)).collect();
        if !kept.is_empty() && kept.len() < self.units.len() {
            *self = Self { units: kept, reason: Some(reason.to_owned()) };
        }
    }

    /// The likeliest first. Copies of one program count once.
    pub(super) fn candidates(
        mut self,
        project: &Project<'_, 'a>,
        problem: Option<&Problem>,
    ) -> Result<Vec<Candidate<'a>>, Error> {
        let is_alone = self.units.len() == 1;
        let has_usual_name = |unit: &Unit| {
            let name = stem(&unit.name).trim_matches('_').to_lowercase();
            ["main", "solution"].contains(&name.as_str())
                || problem.is_some_and(|problem| problem.id().to_lowercase() == name)
        };
        self.units.sort_by_cached_key(|unit| {
            (!has_usual_name(unit), purpose::is_draft(&unit.name), unit.name.matches('/').count())
        });
        let folders: BTreeSet<&str> = self.units.iter().map(|unit| folder_of(&unit.name)).collect();
        let mut candidates = Vec::new();
        for unit in self.units.iter().take(MOST_EXAMINED) {
            for (language, layouts) in layouts::of(project, unit, problem)? {
                let signs = Signs {
                    has_harness: layouts[0].harness.is_some(),
                    reads_input: !is_alone
                        && layouts[0].reached_texts().any(|text| purpose::reads_input(&text)),
                    is_no_draft: is_alone || !purpose::is_draft(&unit.name),
                    has_usual_name: has_usual_name(unit),
                    is_outermost: true,
                    is_topmost: !ancestors(&unit.name).skip(1).any(|folder| folders.contains(folder)),
                };
                candidates
                    .push((&unit.name, Candidate { language, layouts, signs, has_main: unit.has_main }));
            }
        }
        let used: BTreeSet<String> = candidates
            .iter()
            .flat_map(|(own, candidate)| {
                candidate.layouts[0].reached.iter().filter(move |name| name != own).cloned()
            })
            .collect();
        let mut candidates: Vec<Candidate> = candidates
            .into_iter()
            .map(|(name, mut candidate)| {
                candidate.signs.is_outermost = !used.contains(name);
                candidate
            })
            .collect();
        candidates.sort_by_key(|candidate| Reverse(candidate.signs));
        if !is_alone {
            let mut seen = BTreeSet::new();
            candidates.retain(|candidate| {
                seen.insert((candidate.signs.has_harness, super::fingerprint([candidate])))
            });
        }
        Ok(candidates)
    }
}

/// Whether it lies at the top of its language's sources under one of the language's `entry_names`.
fn is_entry_name(project: &Project, unit: &Unit) -> bool {
    let is_listed = |name: &str| unit.language.entry_names().iter().any(|usual| usual == name);
    is_listed(base_name(&unit.name)) && is_listed(below(project.source_folder(unit.language), &unit.name))
}
