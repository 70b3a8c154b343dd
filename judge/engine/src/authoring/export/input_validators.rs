//! Writes the input validators, of which the format demands at least one.

use std::collections::BTreeSet;

use serde_json::Value;

use super::package::Package;
use super::programs::{Bundle, PortableProgram, flattened, script};
use crate::config::SETTINGS_LIMIT;
use crate::error::Result;
use crate::problem::{Problem, ProgramId, Role, Suite, Test, TestSettings};
use crate::run::Context;

const FOLDER: &str = "input_validators";
const INPUT_CHECKS: &str = include_str!("scripts/input_checks.py");
const KNOWN_INPUTS: &str = include_str!("scripts/known_inputs.py");
/// This argument tells `input_checks.py` to run no validator.
const NO_CHECKS: &str = "run=";

pub(super) struct InputValidators {
    /// If this is set, they run under `input_checks.py`, whose arguments say which to run and how. It takes these if
    /// it is given none. Otherwise they speak the format's protocol, and all get the same arguments.
    usual_checks: Option<Vec<String>>,
}

impl InputValidators {
    pub(super) fn of(problem: &Problem, suite: &Suite) -> Self {
        let has_own_ways = |test: &Test| {
            !test.settings.input_arguments.named.is_empty() || test.settings.input_checks.is_some()
        };
        let has_any = problem.programs_in(Role::InputValidator).next().is_some();
        let is_adapted =
            has_any && (problem.validation.zero_means_valid || suite.tests.iter().any(has_own_ways));
        let mut all = suite.tests.iter().map(|test| checks(problem, &test.settings));
        Self { usual_checks: is_adapted.then(|| all.find(|words| !words.is_empty()).unwrap_or_default()) }
    }

    /// The arguments that the package gives its input validators for a test with these settings.
    pub(super) fn arguments(&self, problem: &Problem, settings: &TestSettings) -> Vec<String> {
        let Some(usual) = &self.usual_checks else { return settings.input_arguments.common.clone() };
        match checks(problem, settings) {
            own if own == *usual => Vec::new(),
            own if own.is_empty() => self.weakest_arguments(),
            own => own,
        }
    }

    /// The arguments that ask the least of an input.
    pub(super) fn weakest_arguments(&self) -> Vec<String> {
        Vec::from_iter(self.usual_checks.as_ref().map(|_| NO_CHECKS.to_owned()))
    }

    /// `inputs` has the SHA-256 of every input.
    pub(super) fn write(
        &self,
        context: &Context,
        inputs: &BTreeSet<String>,
        package: &mut Package,
    ) -> Result<()> {
        let problem = context.problem;
        let mut bundle = Bundle::default();
        for id in problem.programs_in(Role::InputValidator) {
            let validator = PortableProgram::read(context, id)?;
            if self.usual_checks.is_some() {
                bundle.add(&folder_of(problem, id), validator.with_scripts(package)?);
            } else {
                let name = package.free_name(FOLDER, &validator.program.sources.location.stem());
                let files = validator.standalone(package)?;
                package.write_tree(&format!("{FOLDER}/{name}"), &files)?;
            }
        }
        if let Some(usual) = &self.usual_checks {
            let mut files = bundle.finish();
            files.insert("input_checks.py".to_owned(), INPUT_CHECKS.into());
            files.insert("usual.json".to_owned(), format!("{}\n", Value::from(usual.clone())).into());
            files.insert("run".to_owned(), script("exec python3 \"$here/input_checks.py\" \"$@\"\n"));
            package.write_tree(&format!("{FOLDER}/input_checks"), &flattened(files))?;
        }
        for script in &problem.verification.input_grammars {
            let text = problem.constants.applied(script.read(SETTINGS_LIMIT)?.into_clean()?, script)?;
            package.write(&format!("{FOLDER}/{}", package.free_name(FOLDER, &script.name())), text)?;
        }
        if package.has(FOLDER) { Ok(()) } else { write_known_inputs(problem, inputs, package) }
    }
}

/// The arguments with which `input_checks.py` checks a test with these settings.
fn checks(problem: &Problem, settings: &TestSettings) -> Vec<String> {
    let with_arguments = |id: ProgramId| {
        let program = &problem.programs[id];
        let given = settings.input_arguments.of(&program.sources.location);
        (id, program.arguments.iter().chain(given).cloned().collect())
    };
    let all = || problem.programs_in(Role::InputValidator).map(with_arguments).collect();
    let mut words = Vec::new();
    for (id, arguments) in settings.input_checks.clone().unwrap_or_else(all) {
        words.push(format!("run={}", folder_of(problem, id)));
        words.extend(arguments);
    }
    words
}

fn folder_of(problem: &Problem, id: ProgramId) -> String {
    let number = problem.programs_in(Role::InputValidator).take_while(|&other| other != id).count() + 1;
    format!("{number}-validator")
}

fn write_known_inputs(problem: &Problem, inputs: &BTreeSet<String>, package: &mut Package) -> Result<()> {
    let cause =
        if problem.puzzle().is_some() { "the built-in one is left out" } else { "the problem has none" };
    let instead = "so known_inputs.py admits the exported inputs and no others";
    package.lose("inputs", format!("the format demands an input validator and {cause}, {instead}"));
    let hashes: String = inputs.iter().flat_map(|hash| [hash, "\n"]).collect();
    package.write(&format!("{FOLDER}/known_inputs.py"), KNOWN_INPUTS.replace("{{hashes}}\n", &hashes))
}
