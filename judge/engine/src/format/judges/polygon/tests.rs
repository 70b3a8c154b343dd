//! The tests and groups of a testset.

use super::xml::{self, Element};
use crate::error::Result;
use crate::format::judges::loader::{Loader, is_plain_name, place_in, words_of};
use crate::format::judges::subtasks::{Case, Rule, Subtask, check_count, plain};
use crate::location::Location;
use crate::paths::stem;
use crate::problem::{AnswerSource, GeneratorRun, InputSource, ProgramId, Role, TestFiles};

pub(super) fn read(loader: &mut Loader, top: Element, testset: Element) -> Result<Vec<Subtask>> {
    let tests = testset.all("tests/test");
    check_count(tests.len(), &loader.problem.folder)?;
    let groups = testset.all("groups/group");
    let has_points = |element: &Element| element.number("points").is_ok_and(|points| points > Some(0.0));
    let is_scored = tests.iter().chain(&groups).any(has_points);
    let gives_percent = top.child("judging")?.get("treat-points-from-checker-as-percent") == Some("true");
    let validators = validators(loader, top)?;

    let mut subtasks: Vec<Subtask> = Vec::new();
    for (test, number) in tests.into_iter().zip(1..) {
        let answer =
            AnswerSource::file_or_reference(numbered(loader, testset, "answer-path-pattern", number)?);
        let stored = numbered(loader, testset, "input-path-pattern", number)?;
        let mut case =
            Case::new(&format!("{number:02}"), TestFiles::new(input(loader, top, test, stored)?, answer));
        case.points = test.number("points")?.unwrap_or_default();
        case.checkers_maximum =
            if gives_percent { Some(100.0) } else { Some(case.points).filter(|&own| own > 0.0) };
        case.is_sample = test.get("sample") == Some("true");
        let group = test.get("group").filter(|name| !name.is_empty());
        let mut arguments = vec!["--testset", testset.get("name").unwrap_or("tests")];
        arguments.extend(group.into_iter().flat_map(|group| ["--group", group]));
        let arguments = Vec::from_iter(arguments.into_iter().map(str::to_owned));
        case.input_checks = validators.iter().map(|&id| (id, arguments.clone())).collect();

        let name = plain(group.unwrap_or(if case.is_sample { "samples" } else { "tests" }));
        let known = subtasks.iter().rposition(|subtask| subtask.name == name);
        let index = known.unwrap_or(subtasks.len());
        if known.is_none() {
            subtasks.push(Subtask::new(&name, if is_scored { Rule::EachTest } else { Rule::PassFail }));
        }
        subtasks[index].cases.push(case);
    }
    for group in groups.into_iter().filter(|_| is_scored) {
        apply_group(group, &mut subtasks)?;
    }
    Ok(subtasks)
}

/// Gives a subtask the policy and the dependencies of its `<group>`.
fn apply_group(group: Element, subtasks: &mut Vec<Subtask>) -> Result<()> {
    let name = plain(group.attribute("name")?);
    let Some(subtask) = subtasks.iter_mut().find(|subtask| subtask.name == name) else {
        subtasks.push(Subtask::new(&name, Rule::EachTest));
        return Ok(());
    };
    match group.get("points-policy") {
        Some("complete-group") => {
            subtask.rule = Rule::Least(group.number("points")?.unwrap_or(subtask.points()))
        }
        Some("each-test") | None => {}
        Some(other) => return Err(group.error(format!("the points policy `{other}` is not supported"))),
    }
    for dependency in group.all("dependencies/dependency") {
        subtask.requires.push(plain(dependency.attribute("group")?));
    }
    Ok(())
}

fn validators(loader: &mut Loader, top: Element) -> Result<Vec<ProgramId>> {
    let all = [top.all("assets/validators/validator"), top.all("assets/validator")].concat();
    all.into_iter()
        .map(|validator| Ok(loader.program(Role::InputValidator, xml::sources(loader, validator)?)))
        .collect()
}

/// The file of the test with this `number`, by a pattern such as `tests/%02d.a`.
fn numbered(loader: &Loader, testset: Element, pattern: &str, number: usize) -> Result<Location> {
    let pattern = testset.child(pattern)?;
    let parts = regex!(r"\A([^%]*)%0?(\d?)d([^%]*)\z").captures(pattern.content());
    let parts = parts.ok_or_else(|| pattern.error("expected a pattern such as tests/%02d"))?;
    let width = parts[2].parse().unwrap_or(0);
    place_in(&loader.problem.folder, &format!("{}{number:0width$}{}", &parts[1], &parts[3]))
}

fn input(loader: &mut Loader, top: Element, test: Element, stored: Location) -> Result<InputSource> {
    if stored.is_file() {
        return Ok(InputSource::File(stored));
    }
    let line =
        test.get("cmd").ok_or_else(|| test.error(format!("the input {stored} of this test is missing")))?;
    let mut arguments = words_of(line, loader.at(super::SETTINGS))?;
    let name = if arguments.is_empty() { String::new() } else { arguments.remove(0) };
    let is_named = |executable: &Element| {
        let path = executable.child("source").ok().and_then(|source| source.get("path"));
        path.is_some_and(|path| stem(path) == name)
    };
    let generator = top.all("files/executables/executable").into_iter().find(is_named);
    let generator = generator.ok_or_else(|| test.error(format!("the package has no generator `{name}`")))?;
    let file = test.get("from-file").map(str::to_owned);
    if file.as_deref().is_some_and(|name| !is_plain_name(name)) {
        return Err(test.error("`from-file` must be the name of a file, without a folder"));
    }
    let run = loader.generator_run(xml::sources(loader, generator)?, arguments);
    Ok(InputSource::Generator(GeneratorRun { file, ..run }))
}
