//! Reads the tables `[build]` and `[unit_tests]` of `problem.toml`.

use std::sync::OnceLock;

use toml::Spanned;

use super::manifest::{BuildTable, Manifest, UnitTestsTable};
use super::tests::CommandTests;
use crate::config::Text;
use crate::error::Result;
use crate::format::course::{self, Layout};
use crate::format::other_runner;
use crate::format::teacher_files::{self, Rules};
use crate::format::unit_tests::{self, Choices};
use crate::location::Location;
use crate::paths::{ending, join};
use crate::problem::{OtherRunner, Problem, ReportFormat, matches};

/// Gives the problem its unit tests, the teacher's files and the teacher's build. If its folder has a course's layout,
/// that takes the place of unit tests, and is returned.
pub(super) fn read(
    problem: &mut Problem,
    manifest: &Manifest,
    commands: &CommandTests,
    text: &Text,
) -> Result<Option<Layout>> {
    let build = &manifest.build;
    let mut rules = rules(manifest, &problem.tests.data, text)?;
    rules.private.extend(commands.private_globs(&rules.provided));
    let choices = manifest.unit_tests.as_ref().map(Spanned::get_ref).map_or_else(Choices::default, |table| {
        Choices { framework: table.framework, files: table.files.clone(), runs_skipped: table.run_skipped }
    });
    let layout = read_layout(problem, manifest, &rules)?;
    let has_unit_tests = match manifest.unit_tests.as_ref().map_or(Ok(None), |table| runner(table, text))? {
        Some(runner) => other_runner::add_to(problem, runner, &rules).map(|()| true)?,
        None => {
            layout.is_none()
                && manifest.may_have_unit_tests(&problem.tests.data)
                && unit_tests::add_to(problem, &choices, &rules)?
        }
    };
    if layout.is_some() {
        // The layout has sorted the teacher's files.
    } else if let Some(table) = manifest.unit_tests.as_ref().filter(|_| !has_unit_tests) {
        return Err(text.error(table, "no file in the problem's folder defines such unit tests"));
    } else if !has_unit_tests && (build.command.is_some() || build.program.is_some()) {
        let files = teacher_files::read(&problem.folder, &rules)?;
        problem.assignment = teacher_files::sort(&problem.folder, files, &[], &rules)?;
    } else if !has_unit_tests && !rules.provided.is_empty() {
        let mut files = teacher_files::read(&problem.folder, &rules)?;
        files.retain(|path, _| rules.provides(path));
        problem.assignment.provided = files;
    }

    let assignment = &mut problem.assignment;
    if !assignment.is_folder && !commands.tests.is_empty() {
        assignment.solution = teacher_files::read_solution(&problem.folder)?;
        assignment.starter = teacher_files::read_starter(&problem.folder)?;
    }
    let is_unmatched =
        |glob: &&Spanned<String>| assignment.provided.keys().all(|path| !matches(glob.get_ref(), path));
    if let Some(glob) = build.provided.iter().find(is_unmatched) {
        return Err(text.error(glob, format!("`provided`: the problem has no file {}", glob.get_ref())));
    } else if let Some(path) =
        build.required.iter().find(|path| assignment.provided.contains_key(path.get_ref()))
    {
        return Err(text.error(path, format!("{} cannot be both required and provided", path.get_ref())));
    } else if let Some(program) = build.program.as_ref().filter(|program| program.get_ref().is_empty()) {
        return Err(text.error(program, "`program` is empty"));
    }

    if let Some(flags) = &build.flags {
        let takes_flags = assignment.unit_tests.is_some()
            || layout.as_ref().is_some_and(|layout| layout.compiles() && build.command.is_none());
        if assignment.is_folder && !takes_flags {
            return Err(text.error(flags, "`flags` are for the judge's own build; put them into `command`"));
        } else if !assignment.is_folder && problem.submissions.languages.is_empty() {
            return Err(text.error(flags, "`flags` need `languages`, since compilers take different flags"));
        }
        assignment.flags.clone_from(flags.get_ref());
    }
    assignment.required = rules.required;
    assignment.command = assignment.command.take().or(build.command.clone());
    assignment.program = build.program.iter().flat_map(Spanned::get_ref).cloned().collect();
    Ok(layout)
}

/// A problem with `[unit_tests]` or with groups of inputs has tests of its own, whatever else lies in its folder.
pub(super) fn has_layout(problem: &Problem, manifest: &Manifest) -> bool {
    !manifest.has_inputs(&problem.tests.data)
        && manifest.unit_tests.is_none()
        && course::is_in(&problem.folder)
}

fn read_layout(problem: &mut Problem, manifest: &Manifest, rules: &Rules) -> Result<Option<Layout>> {
    if !has_layout(problem, manifest) {
        return Ok(None);
    }
    let BuildTable { command, flags, .. } = &manifest.build;
    let flags = flags.as_ref().map_or(&[][..], |flags| flags.get_ref());
    course::read(problem, rules, &course::Build { command: command.as_deref(), flags })
}

/// The teacher's own runner, if the table has a `command`.
fn runner(table: &Spanned<UnitTestsTable>, text: &Text) -> Result<Option<OtherRunner>> {
    let UnitTestsTable { framework, files, run_skipped, command, report, format, tests } = table.get_ref();
    let Some(command) = command else {
        let needs_command = report.is_some() || format.is_some() || !tests.is_empty();
        let cause = "`report`, `format` and `tests` need a `command`";
        return if needs_command { Err(text.error(table, cause)) } else { Ok(None) };
    };
    if framework.is_some() || !files.is_empty() || run_skipped.is_some() {
        return Err(
            text.error(command, "`command` takes the place of `framework`, `files` and `run_skipped`")
        );
    }
    let report = report.as_ref().map(|path| inner_path(path, text)).transpose()?;
    let by_ending = match report.as_deref().map(ending) {
        Some("xml") => Some(ReportFormat::Junit),
        Some("json") => Some(ReportFormat::Gradescope),
        _ => None,
    };
    Ok(Some(OtherRunner {
        command: command.get_ref().clone(),
        report,
        format: format.or(by_ending),
        names: tests.clone(),
        place: text.place(command.span().start),
        expected: OnceLock::new(),
    }))
}

fn inner_path(path: &Spanned<String>, text: &Text) -> Result<String> {
    let plain = join("", path.get_ref()).filter(|plain| !plain.is_empty());
    plain.ok_or_else(|| text.error(path, format!("{:?} is no path within the folder", path.get_ref())))
}

fn rules(manifest: &Manifest, data: &Location, text: &Text) -> Result<Rules> {
    let inner = |path| inner_path(path, text);
    Ok(Rules {
        provided: manifest.build.provided.iter().map(inner).collect::<Result<_>>()?,
        required: manifest.build.required.iter().map(inner).collect::<Result<_>>()?,
        private: manifest.program_paths().filter_map(|path| join("", path)).collect(),
        has_inputs: manifest.has_inputs(data),
    })
}
