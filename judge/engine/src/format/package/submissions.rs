//! A package's example submissions, with what their folders and `submissions.yaml` expect of them.

use super::domjudge;
use super::folder::is_named_well;
use super::metadata::Version;
use super::yaml::{Entry, Yaml};
use crate::error::Result;
use crate::format::examples;
use crate::problem::{Example, Expectation, Problem, Suite, VerdictSet, matches};
use crate::results::Verdict;

const EXPECTATION_KEYS: &[&str] = &["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: &[&str] = &["language", "entrypoint", "authors", "model_solution"];

pub(super) fn read(problem: &Problem, version: Version, suite: &Suite) -> Result<Vec<Example>> {
    let folder = problem.folder.join("submissions");
    let mut examples = examples::read(&folder, version == Version::Legacy)?;
    examples.retain(|example| is_named_well(&example.sources.location));
    for example in &mut examples {
        if version != Version::Modern
            && let Ok(sources) = problem.read(&example.sources)
            && let Some(label) = domjudge::label_in(&sources, !example.expectations.is_empty())
        {
            example.expectations = vec![label];
        }
        // To see that a slow example fails in no other way would take the whole time limit for every test.
        let may_be_slow = |one: &Expectation| one.required.has(Verdict::TimeLimit) && !one.must_be_fast();
        let is_slow = example.expectations.iter().any(may_be_slow);
        example.runs_all = version == Version::Modern || (version == Version::Draft && !is_slow);
    }
    let file = folder.join("submissions.yaml");
    if !file.is_file() {
        return Ok(examples);
    }
    let yaml = Yaml::read(&file, &problem.constants)?;
    for rule in yaml.top().entries()? {
        let own = expectations(rule, Expectation::default())?;
        let mut scoped = Vec::new();
        let known_keys = [EXPECTATION_KEYS, OTHER_KEYS].concat();
        for scope in rule.entries()?.into_iter().filter(|entry| !known_keys.contains(&entry.key)) {
            if !suite.tests.iter().any(|test| matches(scope.key, &test.name)) {
                return Err(scope.error("it is no known key, and matches no test or group"));
            }
            let base = Expectation { tests: Some(scope.key.to_owned()), ..Expectation::default() };
            scoped.extend(expectations(scope.allow(&[EXPECTATION_KEYS])?, base)?);
        }
        for example in examples.iter_mut().filter(|example| matches(rule.key, &example.name)) {
            // A rule that is named after a folder changes that folder's expectation. Any other rule adds one.
            if examples::expectation_of(rule.key, false).is_some() {
                let changed = expectations(rule, example.expectations[0].clone())?;
                example.expectations.splice(0..1, changed);
            } else if rule.any_of(EXPECTATION_KEYS).is_some() {
                example.expectations.extend(own.clone());
            }
            example.expectations.extend(scoped.clone());
            example.runs_all |= rule.any_of(EXPECTATION_KEYS).is_some() || !scoped.is_empty();
            let text = |key: &str| rule.get(key).map(Entry::text).transpose();
            let sources = &mut example.sources;
            sources.language = text("language")?.map(str::to_owned).or(sources.language.take());
            sources.entry = text("entrypoint")?.map(entry_file).or(sources.entry.take());
        }
    }
    Ok(examples)
}

/// Applies `rule` to `base`. Its `use_for_time_limit` may add a second expectation.
fn expectations(rule: Entry, mut base: Expectation) -> Result<Vec<Expectation>> {
    let verdicts = |key: &str, usual: VerdictSet| match rule.get(key) {
        Some(key) => VerdictSet::parse(key.words()?).map_err(|cause| key.error(cause)),
        None => Ok(usual),
    };
    base.permitted = verdicts("permitted", base.permitted)?;
    base.required = verdicts("required", base.required)?;
    base.score = rule.get("score").map(Entry::bounds).transpose()?;
    base.message = rule.get("message").map(Entry::text).transpose()?.map(str::to_owned);
    let uses = ["true", "false", "lower", "upper"].map(|name| (name, name));
    let bare = Expectation { tests: base.tests.clone(), ..Expectation::default() };
    Ok(match rule.get("use_for_time_limit").map(|key| key.choice(&uses)).transpose()? {
        Some("false") => vec![Expectation { is_untimed: true, ..base }],
        Some("lower") => vec![base, Expectation { permitted: VerdictSet::IN_TIME, ..bare }],
        Some("upper") => vec![base, Expectation { required: VerdictSet::TOO_SLOW, ..bare }],
        _ => vec![base],
    })
}

/// For Java, an entry point is the name of a class.
fn entry_file(name: &str) -> String {
    let last = name.rsplit('.').next().unwrap_or(name);
    if last.starts_with(char::is_uppercase) && last.len() > 1 {
        format!("{last}.java")
    } else {
        name.to_owned()
    }
}
