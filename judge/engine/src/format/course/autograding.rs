//! GitHub Classroom's `autograding.json` as it is written.

use serde::Deserialize;
use serde_json::Value;

use crate::config::{SETTINGS_LIMIT, Text};
use crate::error::{Error, Result};
use crate::location::Location;

pub(super) const FILE: &str = ".github/classroom/autograding.json";
/// The minutes that the action waits for a test whose timeout is missing or 0.
const USUAL_TIMEOUT: f64 = 1.0;

/// One test, from this file or from the workflow.
#[derive(Default)]
pub(super) struct Definition {
    pub(super) file: String,
    pub(super) name: String,
    pub(super) setup: Vec<String>,
    pub(super) run: String,
    pub(super) input: String,
    pub(super) output: String,
    pub(super) comparison: String,
    pub(super) minutes: f64,
    pub(super) points: Option<f64>,
    /// It has no command, and shares its points among all tests that pytest finds.
    pub(super) is_pytest: bool,
}

#[derive(Deserialize)]
struct File {
    tests: Vec<Test>,
}

/// The action ignores any other key. GitHub's own form writes `null` and empty strings for what is left out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Test {
    name: Option<String>,
    setup: Option<String>,
    run: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    timeout: Value,
    points: Value,
}

pub(super) fn read(folder: &Location) -> Result<Vec<Definition>> {
    let file = folder.join(FILE);
    let text = Text::new(&file, file.read(SETTINGS_LIMIT)?.into_string()?);
    let File { tests } =
        serde_json::from_str(&text.text).map_err(|error| text.error_on(Some(error.line()), error))?;
    if tests.is_empty() {
        return Err(Error::file(file, "it has no tests"));
    }
    let definition = |test: Test| {
        let name = test.name.unwrap_or_default();
        let number = |key: &str, value: &Value| {
            let written = if value.is_null() { String::new() } else { value.to_string() };
            number(key, written.trim_matches('"'))
                .map_err(|cause| Error::file(&file, format!("test {name:?}: {cause}")))
        };
        Ok(Definition {
            file: file.to_string(),
            setup: test.setup.into_iter().collect(),
            run: test.run.unwrap_or_default(),
            input: test.input.unwrap_or_default(),
            output: test.output.unwrap_or_default(),
            comparison: test.comparison.unwrap_or_default(),
            minutes: number("timeout", &test.timeout)?.unwrap_or(USUAL_TIMEOUT),
            points: number("points", &test.points)?,
            is_pytest: false,
            name,
        })
    };
    tests.into_iter().map(definition).collect()
}

/// Reads the value of `key`. GitHub takes 0 for a missing value.
pub(super) fn number(key: &str, written: &str) -> Result<Option<f64>, String> {
    match written.parse::<f64>() {
        _ if written.is_empty() => Ok(None),
        Ok(number) if (0.0..=1e6).contains(&number) => Ok(Some(number).filter(|&number| number > 0.0)),
        _ => Err(format!("`{key}` must be a number from 0 to 1000000")),
    }
}
