//! GitHub Classroom's workflow. Newer assignments have a step for each test in it, and older ones a step that runs
//! `autograding.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::autograding::{self, Definition};
use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{Error, Result};
use crate::location::Location;

pub(super) const FILE: &str = ".github/workflows/classroom.yml";
/// The minutes that a grader waits by default.
const USUAL_TIMEOUT: f64 = 10.0;

#[derive(Deserialize)]
struct Workflow {
    #[serde(default)]
    jobs: BTreeMap<String, Job>,
}

#[derive(Deserialize)]
struct Job {
    #[serde(default)]
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    uses: Option<String>,
    run: Option<String>,
    #[serde(default)]
    with: BTreeMap<String, Option<String>>,
}

/// Reads the tests of the workflow and of `autograding.json`. The `run` steps before a test become part of its set-up.
pub(super) fn read(folder: &Location) -> Result<Vec<Definition>> {
    let file = folder.join(FILE);
    let mut tests = Vec::new();
    for job in read_jobs(&file)? {
        let mut lines = Vec::new();
        for step in job.steps {
            let action = step.uses.as_deref().unwrap_or_default().split('@').next().unwrap_or_default();
            let mut found = match action.rsplit('/').next().unwrap_or_default() {
                "autograding" if action == "education/autograding" => autograding::read(folder)?,
                name if name.ends_with("-grader") => {
                    vec![step.test(name, &file).map_err(|cause| Error::file(&file, cause))?]
                }
                _ => Vec::new(),
            };
            lines.extend(step.run.filter(|line| !line.contains("${{")));
            if let Some(first) = found.first_mut() {
                first.setup.splice(..0, lines.drain(..));
            }
            tests.extend(found);
        }
    }
    if tests.is_empty() && folder.join(autograding::FILE).is_file() {
        autograding::read(folder)
    } else {
        Ok(tests)
    }
}

fn read_jobs(file: &Location) -> Result<Vec<Job>> {
    if !file.is_file() {
        return Ok(Vec::new());
    }
    let text = Text::new(file, file.read(SETTINGS_LIMIT)?.into_string()?);
    let options = serde_saphyr::options! { with_snippet: false };
    let workflow: Workflow = serde_saphyr::from_str_with_options(&text.text, options).map_err(|error| {
        text.error_on(
            error.location().map(|place| place.line() as usize),
            format!("it is no workflow: {error}"),
        )
    })?;
    Ok(workflow.jobs.into_values().collect())
}

impl Step {
    /// An action gets each of its inputs without the white space around it.
    fn input(&self, key: &str) -> String {
        self.with.get(key).and_then(Option::as_deref).unwrap_or_default().trim().to_owned()
    }

    fn number(&self, key: &str) -> Result<Option<f64>, String> {
        autograding::number(key, &self.input(key))
    }

    /// The test of a step that uses the `grader` of this name.
    fn test(&self, grader: &str, file: &Location) -> Result<Definition, String> {
        let mut test = Definition {
            file: file.to_string(),
            name: self.input("test-name"),
            setup: vec![self.input("setup-command")],
            run: self.input("command"),
            minutes: self.number("timeout")?.unwrap_or(USUAL_TIMEOUT),
            points: self.number("max-score")?.map(f64::trunc),
            ..Definition::default()
        };
        match grader {
            "autograding-command-grader" => {}
            "autograding-io-grader" => {
                test.input = self.input("input");
                test.output = self.input("expected-output");
                test.comparison = self.input("comparison-method");
            }
            "autograding-python-grader" => test.is_pytest = true,
            _ => return Err(format!("the grader {grader} is not supported")),
        }
        if self.with.values().flatten().any(|value| value.contains("${{")) {
            return Err(format!(
                "the test {:?} has an expression in `${{{{ }}}}`, which only GitHub can evaluate",
                test.name
            ));
        }
        Ok(test)
    }
}
