//! Writes the example submissions into the folders that say what is expected of them.

use std::collections::BTreeMap;

use super::example_files::{files_of, write_files};
use super::expectations::{Label, folder_rule};
use super::folders::DataFolder;
use super::included::language_code;
use super::package::{Package, PackageVersion};
use super::yaml::Table;
use crate::error::Result;
use crate::problem::{Example, Expectation, Problem, Sources, Suite};
use crate::results::Verdict;
use crate::run::{Context, Judging, PreparedSuite, compile_example};

pub(super) struct ExampleWriter<'a, 'c> {
    pub(super) context: &'a Context<'c>,
    pub(super) suite: &'a Suite,
    pub(super) prepared: Option<&'a PreparedSuite>,
    pub(super) is_scoring: bool,
}

/// An example in the package.
struct Placed<'e> {
    example: &'e Example,
    label: Label,
    /// Its path within `submissions`.
    path: String,
    has_several_files: bool,
}

impl ExampleWriter<'_, '_> {
    /// Returns how many have been written.
    pub(super) fn write(&self, data: &DataFolder, package: &mut Package) -> Result<usize> {
        let problem = self.context.problem;
        let references = unlisted_references(problem);
        let mut folders: BTreeMap<&str, Vec<Placed>> = BTreeMap::new();
        for example in problem.verification.examples.iter().chain(&references) {
            match self.place(example, package)? {
                Ok(placed) => folders.entry(placed.label.folder).or_default().push(placed),
                Err(cause) => {
                    package.lose("examples", format!("{} is left out, since {cause}", example.name))
                }
            }
        }
        if !folders.contains_key("accepted") {
            package.warn("the format demands an accepted submission, so put one into submissions/accepted");
        }

        let rules = self.rules(&folders, data);
        let mut expectations = problem.verification.examples.iter().flat_map(|example| &example.expectations);
        let has_more =
            |one: &Expectation| one.tests.is_some() || one.score.is_some() || one.message.is_some();
        match package.version {
            PackageVersion::Modern if !rules.is_empty() => {
                package.write("submissions/submissions.yaml", rules.written())?;
            }
            PackageVersion::Draft if expectations.any(has_more) => {
                package.lose("examples", "of what is expected of an example, only the verdict is kept");
            }
            _ => {}
        }
        Ok(folders.values().map(Vec::len).sum())
    }

    /// Writes the example. The inner error says why it is left out.
    fn place<'e>(&self, example: &'e Example, package: &Package) -> Result<Result<Placed<'e>, &'static str>> {
        let files = match files_of(self.context, example)? {
            Ok(files) => files,
            Err(cause) => return Ok(Err(cause)),
        };
        let mut label = Label::of(&example.expectations, example.runs_all, self.is_scoring, package.version);
        let is_open =
            !example.expectations.is_empty() && !label.as_ref().is_ok_and(|label| label.folder == "accepted");
        if is_open
            && self.is_scoring
            && package.version == PackageVersion::Draft
            && let Some(verdict) = self.verdict_of(example)?
        {
            label = Label::of(&[Expectation::of_verdict(verdict)], false, self.is_scoring, package.version);
        }
        let label = match label {
            Ok(label) => label,
            Err(cause) => return Ok(Err(cause)),
        };
        let has_several_files = files.len() > 1;
        let path = write_files(example, label.folder, files, package)?;
        Ok(Ok(Placed { example, label, path, has_several_files }))
    }

    /// The labels of other judges say what happens on some test. problemtools goes by the verdict on all of them,
    /// which depends on whether the example earns any points, so only running it can tell.
    fn verdict_of(&self, example: &Example) -> Result<Option<Verdict>> {
        let Some(suite) = self.prepared else { return Ok(None) };
        let Ok(compiled) = compile_example(self.context, example)? else { return Ok(None) };
        let judging = Judging::new(self.context, suite);
        let judgement = judging.run_with(&compiled, |runner, test| runner.run(test))?.load()?;
        let is_full = judgement.max_score.is_some_and(|maximum| judgement.score >= maximum - 1e-9);
        Ok(Some(if is_full { Verdict::Accepted } else { judgement.verdict }))
    }

    /// The contents of `submissions.yaml`.
    fn rules(&self, folders: &BTreeMap<&str, Vec<Placed>>, data: &DataFolder) -> Table {
        let mut rules = Table::default();
        for (folder, examples) in folders {
            let (shared, permitted) =
                folder_rule(&Vec::from_iter(examples.iter().map(|placed| &placed.label)));
            rules.table(folder, &shared);
            for Placed { example, label, path, has_several_files } in examples {
                let mut own = label.own_rule(example, permitted, self.suite, data);
                if let Some(language) = &example.sources.language {
                    own.text("language", &language_code(self.context.config(), language));
                }
                let has_entry =
                    |name: &&String| *has_several_files && regex!(r"\.(py|java|js)\z").is_match(name);
                if let Some(entry) = example.sources.entry.as_ref().filter(has_entry) {
                    own.text("entrypoint", entry.strip_suffix(".java").unwrap_or(entry));
                }
                rules.table(path, &own);
            }
        }
        rules
    }
}

/// The references that are not among the examples. One with limits of its own need not be accepted.
fn unlisted_references(problem: &Problem) -> Vec<Example> {
    let real = |sources: &Sources| sources.location.path().canonicalize().ok();
    let listed = Vec::from_iter(problem.verification.examples.iter().map(|example| real(&example.sources)));
    let programs =
        problem.references.iter().filter_map(|reference| Some(&problem.programs[reference.program()?]));
    programs
        .filter(|program| !program.has_own_limits && !listed.contains(&real(&program.sources)))
        .map(|program| Example {
            name: format!("reference/{}", program.sources.location.name()),
            sources: program.sources.clone(),
            files: None,
            expectations: vec![Expectation::of_verdict(Verdict::Accepted)],
            runs_all: false,
        })
        .collect()
}
