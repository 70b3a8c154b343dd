//! A package's example submissions, with the demands of their folders and of `submissions.yaml`.

use super::is_named_well;
use super::metadata::Version;
use super::yaml::{Entry, Yaml};
use crate::error::Error;
use crate::problem::{Example, Expectation, Problem, Suite, VerdictSet, matches};
use crate::results::Verdict;

const DEMANDS: &[&str] = &["permitted", "required", "score", "message", "use_for_time_limit"];
const ABOUT: &[&str] = &["language", "entrypoint", "authors", "model_solution"];

pub(super) fn examples(problem: &Problem, version: Version, suite: &Suite) -> Result<Vec<Example>, Error> {
    let folder = problem.folder.join("submissions");
    let mut examples = Example::all_in(&folder, version == Version::Legacy)?;
    examples.retain(|example| is_named_well(&example.sources.location));
    for example in &mut examples {
        // Seeing that a slow example fails in no other way takes the whole time limit for every test.
        let is_slow = example
            .demands
            .iter()
            .any(|demand| demand.required.has(Verdict::TimeLimit) && !demand.is_lower_bound());
        example.runs_all = version == Version::Modern || (version == Version::Draft && !is_slow);
    }
    let file = folder.join("submissions.yaml");
    if !file.is_file() {
        return Ok(examples);
    }
    let yaml = Yaml::read(&file, &problem.constants)?;
    for rule in yaml.top().entries()? {
        let own = demands(rule, Expectation::default())?;
        let mut scoped = Vec::new();
        for scope in
            rule.entries()?.into_iter().filter(|entry| ![DEMANDS, ABOUT].concat().contains(&entry.key))
        {
            if !suite.tests.iter().any(|test| matches(scope.key, &test.name)) {
                return Err(scope.error("it is no known key, and matches no test or group"));
            }
            let tests = Some(scope.key.to_owned());
            scoped
                .extend(demands(scope.allow(&[DEMANDS])?, Expectation { tests, ..Expectation::default() })?);
        }
        for example in examples.iter_mut().filter(|example| matches(rule.key, &example.name)) {
            // The name of a folder changes its built-in demand, and any other glob adds one.
            if Expectation::of_folder(rule.key, false).is_some() {
                let changed = demands(rule, example.demands[0].clone())?;
                example.demands.splice(0..1, changed);
            } else if rule.any_of(DEMANDS).is_some() {
                example.demands.extend(own.clone());
            }
            example.demands.extend(scoped.clone());
            example.runs_all |= rule.any_of(DEMANDS).is_some() || !scoped.is_empty();
            let text = |key: &str| rule.get(key).map(Entry::text).transpose();
            let sources = &mut example.sources;
            sources.language = text("language")?.map(str::to_owned).or(sources.language.take());
            sources.entry = text("entrypoint")?.map(entry_file).or(sources.entry.take());
        }
    }
    Ok(examples)
}

/// `base` with the changes of `rule`, and what its `use_for_time_limit` adds.
fn demands(rule: Entry, mut base: Expectation) -> Result<Vec<Expectation>, Error> {
    let endings = |key: &str, usual: VerdictSet| match rule.get(key) {
        Some(key) => VerdictSet::parse(key.words()?).map_err(|cause| key.error(cause)),
        None => Ok(usual),
    };
    (base.permitted, base.required) =
        (endings("permitted", base.permitted)?, endings("required", base.required)?);
    base.score = rule.get("score").map(Entry::bounds).transpose()?;
    base.message = rule.get("message").map(Entry::text).transpose()?.map(str::to_owned);
    let uses = ["true", "false", "lower", "upper"];
    let bare = Expectation { tests: base.tests.clone(), ..Expectation::default() };
    Ok(
        match rule
            .get("use_for_time_limit")
            .map(|key| key.choice(&uses.map(|name| (name, name))))
            .transpose()?
        {
            Some("false") => vec![Expectation { is_untimed: true, ..base }],
            Some("lower") => vec![base, Expectation { permitted: VerdictSet::IN_TIME, ..bare }],
            Some("upper") => vec![base, Expectation { required: VerdictSet::TOO_SLOW, ..bare }],
            _ => vec![base],
        },
    )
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
