//! Writes the settings of the groups and the tests, and the tests of the problem's own validators.

use super::folders::{DataFolder, ScoreUse};
use super::input_validators::InputValidators;
use super::output_validator::OutputValidator;
use super::package::{Package, PackageVersion};
use super::yaml::Table;
use crate::error::Result;
use crate::problem::{Problem, SelfTest, Suite, Test};
use crate::text::DATA_LIMIT;

pub(super) struct SettingsWriter<'a> {
    pub(super) problem: &'a Problem,
    pub(super) suite: &'a Suite,
    pub(super) validator: &'a OutputValidator<'a>,
    pub(super) input_validators: &'a InputValidators,
}

impl SettingsWriter<'_> {
    pub(super) fn write(&self, top: &DataFolder, package: &mut Package) -> Result<()> {
        let has_named =
            self.suite.tests.iter().any(|test| !test.settings.validator_arguments.named.is_empty());
        if has_named && self.problem.validators().count() > 1 {
            package.lose("validator", "the arguments for only one of several validators are left out");
        }
        for (path, folder) in top.all() {
            match package.version {
                PackageVersion::Modern => self.write_modern(&path, folder, package)?,
                PackageVersion::Draft => self.write_draft(&path, folder, package)?,
            }
        }
        self.write_self_tests(package)
    }

    /// Settings that all tests of the folder share go into its own file, and otherwise each test gets a file.
    fn write_modern(&self, path: &str, folder: &DataFolder, package: &Package) -> Result<()> {
        let is_secret = path.starts_with("data/secret") && !folder.is_repetition;
        let table_of = |test: &Test| {
            let mut table = self.modern_table(test, folder.score_use);
            if is_secret && !test.hidden {
                table.flag("full_feedback", true);
            }
            table
        };
        let tables = Vec::from_iter(self.tests_in(folder).map(table_of));
        let mut own = folder.scoring.clone();
        if let Some(table) = shared(&tables) {
            own.extend(table);
        } else {
            for ((name, _), table) in folder.tests.iter().zip(&tables).filter(|(_, table)| !table.is_empty())
            {
                package.write(&format!("{path}/{name}.yaml"), table.written())?;
            }
        }
        // If one folder in `secret` has this file, all must have it.
        if !own.is_empty() || path.starts_with("data/secret/") {
            package.write(&format!("{path}/test_group.yaml"), own.written())?;
        }
        Ok(())
    }

    /// This version has settings only for whole folders, and none for the submission.
    fn write_draft(&self, path: &str, folder: &DataFolder, package: &mut Package) -> Result<()> {
        if self.tests_in(folder).any(|test| !test.settings.arguments.is_empty()) {
            package.lose("tests", "the arguments that tests give a submission are left out");
        }
        let for_input = Vec::from_iter(self.tests_in(folder).map(|test| self.for_input(test)));
        let for_output =
            Vec::from_iter(self.tests_in(folder).map(|test| self.for_output(test, folder.score_use)));
        let mut own = folder.scoring.clone();
        if let Some(first) = for_output.first() {
            if shared(&for_output).is_none() {
                package.lose(
                    "validator",
                    format!("all tests in {path} get the validator's arguments for the first"),
                );
            }
            // Repeated tests are validated where they come from.
            if shared(&for_input).is_none() && !folder.is_repetition {
                package.lose(
                    "inputs",
                    format!("the input validators' arguments differ within {path}, and are left out"),
                );
            }
            let for_input =
                shared(&for_input).cloned().unwrap_or_else(|| self.input_validators.weakest_arguments());
            if first
                .iter()
                .chain(&for_input)
                .any(|word| word.is_empty() || word.contains(char::is_whitespace))
            {
                package.lose("validator", "a validator's arguments are split at white space");
            }
            own.text("input_validator_flags", &for_input.join(" "));
            own.text("output_validator_flags", &first.join(" "));
        }
        if own.is_empty() { Ok(()) } else { package.write(&format!("{path}/testdata.yaml"), own.written()) }
    }

    fn write_self_tests(&self, package: &mut Package) -> Result<()> {
        for (kind, test) in &self.problem.verification.self_tests {
            let (folder, endings) = match kind {
                SelfTest::InvalidInput => ("data/invalid_input", &["in"][..]),
                SelfTest::InvalidOutput => ("data/invalid_output", &["in", "ans", "out"][..]),
                SelfTest::ValidOutput => ("data/valid_output", &["in", "ans", "out"][..]),
                SelfTest::ShownOutput(_) => continue,
            };
            let Some(input) = test.file().filter(|_| package.version == PackageVersion::Modern) else {
                package.lose("tests", "the tests of the validators are left out");
                continue;
            };
            let name = package.free_name(folder, &input.name());
            let path = format!("{folder}/{}", name.trim_end_matches(".in"));
            for ending in endings.iter().filter(|ending| input.with_extension(ending).is_file()) {
                // Their flaws may be the very line ends that reading a text would mend.
                package
                    .write(&format!("{path}.{ending}"), input.with_extension(ending).bytes(DATA_LIMIT)?)?;
            }
            let table = self.modern_table(test, ScoreUse::Ignored);
            if !table.is_empty() {
                package.write(&format!("{path}.yaml"), table.written())?;
            }
        }
        Ok(())
    }

    fn modern_table(&self, test: &Test, score_use: ScoreUse) -> Table {
        let mut table = Table::default();
        table.list("args", &test.settings.arguments);
        table.list("input_validator_args", &self.for_input(test));
        table.list("output_validator_args", &self.for_output(test, score_use));
        table
    }

    fn for_input(&self, test: &Test) -> Vec<String> {
        self.input_validators.arguments(self.problem, &test.settings)
    }

    fn for_output(&self, test: &Test, score_use: ScoreUse) -> Vec<String> {
        self.validator.arguments(self.problem, &test.settings, score_use)
    }

    fn tests_in(&self, folder: &DataFolder) -> impl Iterator<Item = &Test> {
        folder.tests.iter().map(|(_, index)| &self.suite.tests[*index])
    }
}

/// The value that all the items have, if there is one.
fn shared<T: PartialEq>(items: &[T]) -> Option<&T> {
    items.first().filter(|&first| items.iter().all(|item| item == first))
}
