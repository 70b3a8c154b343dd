//! `problem.toml` as it is written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::test_table::TestTable;
use super::tests::Building;
use crate::config::{Format, LimitChanges, Pattern};
use crate::location::Location;
use crate::problem::{
    Aggregation, FrameworkName, GeneratorCall, Origin, Protocol, Recipe, ReportFormat, Scoring,
};
use crate::units::Seeds;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    #[serde(default, rename = "format")]
    _format: Format,
    pub(super) title: Option<String>,
    #[serde(default)]
    pub(super) scoring: Scoring,
    pub(super) objective: Option<Spanned<Objective>>,
    #[serde(default)]
    pub(super) languages: Vec<Spanned<String>>,
    pub(super) passes: Option<Spanned<u32>>,
    #[serde(default)]
    pub(super) limits: LimitChanges,
    #[serde(default)]
    pub(super) language_limits: BTreeMap<Spanned<String>, LimitChanges>,
    #[serde(default)]
    pub(super) margins: Margins,
    pub(super) validator: Option<Spanned<ProgramTable>>,
    pub(super) interactor: Option<Spanned<ProgramTable>>,
    pub(super) generator: Option<Spanned<ProgramTable>>,
    #[serde(default)]
    pub(super) generators: BTreeMap<String, Spanned<ProgramTable>>,
    #[serde(default)]
    pub(super) input_validators: Vec<Spanned<ProgramTable>>,
    pub(super) reference: Option<Spanned<ProgramTable>>,
    #[serde(default)]
    pub(super) harness: BTreeMap<String, HarnessTable>,
    pub(super) whole_programs: Option<Spanned<bool>>,
    pub(super) reveal_answers: Option<bool>,
    #[serde(default)]
    pub(super) build: BuildTable,
    #[serde(default)]
    pub(super) libraries: super::libraries::LibrariesTable,
    pub(super) unit_tests: Option<Spanned<UnitTestsTable>>,
    #[serde(default)]
    pub(super) tests: Vec<Spanned<TestTable>>,
    pub(super) groups: Option<Spanned<Vec<GroupTable>>>,
}

impl Manifest {
    /// Whether unit tests are looked for. A problem with other tests has them only if it says so.
    pub(super) fn may_have_unit_tests(&self, data: &Location) -> bool {
        let has_patterns =
            self.groups.iter().flat_map(Spanned::get_ref).any(|group| !group.patterns.is_empty());
        self.unit_tests.is_some() || (self.tests.is_empty() && (has_patterns || !self.has_inputs(data)))
    }

    /// Whether any group has inputs, which are made by its recipes or lie in the folder `data`.
    pub(super) fn has_inputs(&self, data: &Location) -> bool {
        let mut groups = self.groups.iter().flat_map(Spanned::get_ref);
        groups.any(|group| !group.tests.is_empty() || data.join(group.name.get_ref()).is_dir())
    }

    pub(super) fn building(&self, has_layout: bool) -> Building {
        let has_command = self.build.command.is_some() || has_layout;
        let is_folder = has_command || self.unit_tests.is_some();
        Building { has_command, has_program: self.build.program.is_some() || !is_folder }
    }

    /// The paths of the problem's own programs.
    pub(super) fn program_paths(&self) -> impl Iterator<Item = &String> {
        let single =
            [&self.validator, &self.interactor, &self.generator, &self.reference].into_iter().flatten();
        let tables = single.chain(self.generators.values()).chain(&self.input_validators);
        tables.filter_map(|table| Some(table.get_ref().program.as_ref()?.get_ref()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Objective {
    Max,
    Min,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuildTable {
    pub(super) flags: Option<Spanned<Vec<String>>>,
    pub(super) command: Option<String>,
    pub(super) program: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub(super) provided: Vec<Spanned<String>>,
    #[serde(default)]
    pub(super) required: Vec<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnitTestsTable {
    pub(super) framework: Option<FrameworkName>,
    #[serde(default)]
    pub(super) files: Vec<String>,
    pub(super) run_skipped: Option<bool>,
    pub(super) command: Option<Spanned<String>>,
    pub(super) report: Option<Spanned<String>>,
    pub(super) format: Option<ReportFormat>,
    #[serde(default)]
    pub(super) tests: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Margins {
    pub(super) accepted: Option<Spanned<f64>>,
    pub(super) too_slow: Option<Spanned<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "struct Program")]
pub(super) struct ProgramTable {
    pub(super) builtin: Option<Spanned<String>>,
    pub(super) program: Option<Spanned<String>>,
    pub(super) language: Option<Spanned<String>>,
    pub(super) entry: Option<Spanned<String>>,
    pub(super) args: Option<Spanned<Vec<String>>>,
    pub(super) limits: Option<Spanned<LimitChanges>>,
    pub(super) protocol: Option<Spanned<Protocol>>,
    pub(super) needs_answer: Option<Spanned<bool>>,
    pub(super) ignore_case: Option<Spanned<bool>>,
    pub(super) tolerance: Option<Spanned<f64>>,
    pub(super) absolute_tolerance: Option<Spanned<f64>>,
    pub(super) relative_tolerance: Option<Spanned<f64>>,
}

impl ProgramTable {
    /// The keys that it has, and where in the file.
    pub(super) fn keys(&self) -> impl Iterator<Item = (&'static str, usize)> {
        macro_rules! given {
            ($($key:ident),*) => { [$(self.$key.as_ref().map(|value| (stringify!($key), value.span().start))),*] };
        }
        let basic = given!(builtin, program, language, entry, args, limits, protocol, needs_answer);
        basic
            .into_iter()
            .chain(given!(ignore_case, tolerance, absolute_tolerance, relative_tolerance))
            .flatten()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "struct Harness")]
pub(super) struct HarnessTable {
    pub(super) file: Spanned<String>,
    pub(super) function: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    pub(super) name: Spanned<String>,
    pub(super) points: Option<Spanned<f64>>,
    pub(super) aggregate: Option<Spanned<Aggregation>>,
    #[serde(default)]
    pub(super) gate: bool,
    #[serde(default)]
    pub(super) requires: Vec<Spanned<String>>,
    pub(super) hidden: Option<bool>,
    pub(super) secret: Option<Spanned<bool>>,
    pub(super) validator_args: Option<Spanned<Vec<String>>>,
    #[serde(default)]
    pub(super) input_args: Vec<String>,
    #[serde(default)]
    pub(super) tests: Vec<Spanned<Tests>>,
    #[serde(default, rename = "match")]
    pub(super) patterns: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "TestsTable")]
pub(super) enum Tests {
    One(Recipe),
    /// Seeds with their generator and its arguments. They become recipes once the total is known to be in the limit.
    Seeds(Seeds, String, Vec<String>),
}

impl Tests {
    pub(super) fn count(&self) -> usize {
        if let Self::Seeds(seeds, ..) = self { seeds.0.clone().count() } else { 1 }
    }

    pub(super) fn recipes(&self) -> Vec<Recipe> {
        match self {
            Self::One(recipe) => vec![recipe.clone()],
            Self::Seeds(seeds, generator, arguments) => Recipe::for_seeds(seeds, generator, arguments),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestsTable {
    name: Option<String>,
    seed: Option<u64>,
    #[serde(default)]
    seeds: Option<Seeds>,
    #[serde(default)]
    generator: String,
    #[serde(default)]
    args: Vec<String>,
    secret_args: Option<Vec<String>>,
    input: Option<String>,
    answer: Option<String>,
}

impl TryFrom<TestsTable> for Tests {
    type Error = &'static str;

    fn try_from(table: TestsTable) -> Result<Self, Self::Error> {
        let TestsTable { name, seed, seeds, generator, args, secret_args, input, answer } = table;
        if secret_args.is_some() && seed.is_none() {
            return Err("`secret_args` goes with `name` and `seed`");
        }
        Ok(match (name, seed, seeds, input, answer) {
            (None, None, Some(seeds), None, None) => Self::Seeds(seeds, generator, args),
            (Some(name), Some(seed), None, None, None) => {
                let call = GeneratorCall { generator: generator.into(), arguments: args.into() };
                let secret_arguments = secret_args.map(Into::into);
                Self::One(Recipe { secret_arguments, ..Recipe::new(name, Origin::Seed(seed, call)) })
            }
            (Some(name), None, None, Some(text), answer) if args.is_empty() && generator.is_empty() => {
                Self::One(Recipe::new(name, Origin::Text(text, answer)))
            }
            _ => {
                return Err("a test has `seeds`, or `name` and `seed`, or `name` and `input`; \
                            `args` and `generator` go with seeds, and `answer` with `input`");
            }
        })
    }
}
