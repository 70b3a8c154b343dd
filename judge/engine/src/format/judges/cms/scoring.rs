//! The tests of a task, and its subtasks by `task.yaml` or else by the list of tests.

use regex_lite::Regex;

use super::cases::{self, DEFAULT, Line, Origin, Plan};
use crate::error::{Error, Result};
use crate::format::judges::loader::Loader;
use crate::format::judges::subtasks::{Case, Rule, Subtask, check_count, plain};
use crate::format::yaml::Entry;
use crate::problem::{AnswerSource, InputCheck, InputSource, Role, Sources, TestFiles};

const MOST_POINTS: f64 = 1e9;

pub(super) fn subtasks(loader: &mut Loader, top: Entry, is_output_only: bool) -> Result<Vec<Subtask>> {
    let plan = cases::read(loader)?.unwrap_or_default();
    let stated = top.get("n_input").map(|key| key.number(0.0, 1e9)).transpose()?.map(|count| count as usize);
    let own_scoring =
        top.get("score_type").zip(top.get("score_type_parameters")).filter(|_| stated.is_some());
    let stored =
        || (0..).take_while(|number| loader.at(&format!("input/input{number}.txt")).is_file()).count();
    let count = match stated {
        Some(count) if plan.lines.is_empty() || own_scoring.is_some() => count,
        None if plan.lines.is_empty() => stored(),
        _ => plan.lines.len(),
    };
    check_count(count, &loader.problem.folder)?;
    let cases =
        (0..count).map(|number| case(loader, &plan, number, is_output_only)).collect::<Result<Vec<_>>>()?;
    let mut subtasks = match own_scoring {
        Some((kind, parameters)) => by_parameters(kind, parameters, cases)?,
        None if plan.subtasks.is_empty() => {
            let points = top.get("total_value").map_or(Ok(100.0), |key| key.number(0.0, MOST_POINTS))?;
            vec![Subtask { cases, ..Subtask::new("tests", Rule::Spread(points)) }]
        }
        None => by_plan(loader, &plan, cases)?,
    };
    // The samples are by custom the first subtask, which has no points.
    if let Some(samples) = subtasks.first_mut().filter(|first| first.points() == 0.0) {
        samples.cases.iter_mut().for_each(|case| case.is_sample = true);
    }
    Ok(subtasks)
}

fn case(loader: &mut Loader, plan: &Plan, number: usize, is_output_only: bool) -> Result<Case> {
    let stored = loader.at(&format!("input/input{number}.txt"));
    let line = plan.lines.get(number);
    let input = match line.map(|line| &line.origin) {
        _ if stored.is_file() => InputSource::File(stored),
        Some(Origin::Copy(path)) => InputSource::File(loader.file(path)?),
        Some(Origin::Run(name, arguments)) => {
            let generator = program(loader, plan.generators.get(name), name, &["generator", "generatore"])?;
            let missing = || {
                Error::file(&stored, format!("no such file, and the task has no {name} generator to make it"))
            };
            loader.generated(generator.ok_or_else(missing)?, arguments.clone())
        }
        None => return Err(Error::file(stored, "no such file, and the task has no gen/GEN that makes it")),
    };
    let mut files = TestFiles::new(
        input,
        AnswerSource::file_or_reference(loader.at(&format!("output/output{number}.txt"))),
    );
    if is_output_only {
        files.output_names = vec![format!("output_{number:03}.txt"), format!("output{number}.txt")];
    }
    let input_checks = line.map(|line| input_check(loader, plan, line)).transpose()?.flatten();
    Ok(Case { input_checks: input_checks.into_iter().collect(), ..Case::new(&format!("{number:03}"), files) })
}

/// The program that `cases.gen` has `declared` under this `name`, or else the default one with one of the `stems`.
fn program(
    loader: &Loader,
    declared: Option<&Vec<String>>,
    name: &str,
    stems: &[&str],
) -> Result<Option<Sources>> {
    match declared.and_then(|call| call.first()) {
        Some(path) => Ok(Some(loader.sources(loader.file(path)?))),
        None => Ok(loader.program_in(&loader.at("gen"), stems).filter(|_| name == DEFAULT)),
    }
}

/// A validator gets the input's file and the number of its subtask, unless `cases.gen` gives it other arguments.
fn input_check(loader: &mut Loader, plan: &Plan, line: &Line) -> Result<Option<InputCheck>> {
    let declared = plan.validators.get(&line.validator);
    let Some(validator) = program(loader, declared, &line.validator, &["validator", "valida"])? else {
        return Ok(None);
    };
    let heading = line.subtask.checked_sub(1).map(|index| &plan.subtasks[index]);
    // `GEN` counts the subtasks from 1, and `cases.gen` from 0.
    let number = if declared.is_some() { line.subtask.saturating_sub(1) } else { line.subtask.max(1) };
    let usual = ["$INPUT".to_owned(), "$ST_NUM".to_owned()];
    let words = declared.map(|call| &call[1..]).filter(|words| !words.is_empty()).unwrap_or(&usual);
    let value = |word: &String| match word.as_str() {
        "$INPUT" => "{input}".to_owned(),
        "$ST_NUM" => number.to_string(),
        "$ST_NAME" => heading.and_then(|heading| heading.name.clone()).unwrap_or_default(),
        _ => generator_argument(plan, line, word).unwrap_or(word).clone(),
    };
    Ok(Some((loader.program(Role::InputValidator, validator), words.iter().map(value).collect())))
}

/// The value of a `variable` such as `$N`, which names one of the generator's arguments.
fn generator_argument<'p>(plan: &Plan, line: &'p Line, variable: &str) -> Option<&'p String> {
    let Origin::Run(generator, arguments) = &line.origin else { return None };
    let name = variable.strip_prefix('$')?;
    arguments.get(plan.generators.get(generator)?.iter().skip(1).position(|declared| declared == name)?)
}

fn by_plan(loader: &Loader, plan: &Plan, cases: Vec<Case>) -> Result<Vec<Subtask>> {
    let fault = |cause: String| Error::file(loader.at("gen"), cause);
    let mut subtasks = Vec::new();
    for (index, heading) in plan.subtasks.iter().enumerate() {
        let name = heading.name.clone().unwrap_or_else(|| format!("subtask{}", index + 1));
        subtasks.push(Subtask::new(&name, Rule::Least(heading.points)));
    }
    for (line, case) in plan.lines.iter().zip(cases) {
        let index = line
            .subtask
            .checked_sub(1)
            .ok_or_else(|| fault("a test comes before the first subtask".into()))?;
        subtasks[index].cases.push(case);
    }
    let mut count = 0;
    for (index, heading) in plan.subtasks.iter().enumerate() {
        let (earlier, later) = subtasks.split_at_mut(index);
        let is_named = |name: &String, other: &Subtask| name == "*" || plain(name) == other.name;
        let is_unknown = |name: &&String| *name != "*" && !earlier.iter().any(|other| is_named(name, other));
        if let Some(name) = heading.includes.iter().find(is_unknown) {
            return Err(fault(format!("`STDEP` names `{name}`, which is no earlier subtask")));
        }
        for other in earlier.iter().filter(|other| heading.includes.iter().any(|name| is_named(name, other)))
        {
            later[0].include(&other.cases);
        }
        count += later[0].cases.len();
        check_count(count, &loader.problem.folder)?;
    }
    Ok(subtasks)
}

/// The parameters of `GroupMin` give each subtask's points, and its tests as a number, a pattern or a list of names.
fn by_parameters(kind: Entry, parameters: Entry, cases: Vec<Case>) -> Result<Vec<Subtask>> {
    match kind.text()? {
        "Sum" => {
            let points = parameters.number(0.0, MOST_POINTS)? * cases.len() as f64;
            return Ok(vec![Subtask { cases, ..Subtask::new("tests", Rule::Spread(points)) }]);
        }
        "GroupMin" => {}
        other => return Err(kind.error(format!("the score type `{other}` is not supported"))),
    }
    let mut unused = cases.iter();
    let mut subtasks = Vec::new();
    for (group, number) in parameters.items()?.into_iter().zip(1..) {
        let [points, tests, ..] = group.items()?[..] else {
            return Err(group.error("expected points and tests"));
        };
        let mut subtask =
            Subtask::new(&format!("subtask{number}"), Rule::Least(points.number(0.0, MOST_POINTS)?));
        if tests.is_list() {
            let names = tests.words()?;
            subtask.cases.extend(cases.iter().filter(|case| names.contains(&case.name)).cloned());
        } else if let Some(count) = count_in(tests.text()?) {
            subtask.cases.extend(unused.by_ref().take(count).cloned());
        } else {
            let pattern =
                Regex::new(&format!("^(?:{})", tests.text()?)).map_err(|error| tests.error(error))?;
            subtask.cases.extend(cases.iter().filter(|case| pattern.is_match(&case.name)).cloned());
        }
        subtasks.push(subtask);
    }
    Ok(subtasks)
}

/// A number of tests. With a leading zero it is the name of a test, such as `007`.
fn count_in(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| !text.starts_with('0'))
}
