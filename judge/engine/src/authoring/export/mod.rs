//! Writes a problem of any format as a Kattis package, and lists what the package cannot express.
//!
//! `subtasks` reduces the problem's tree of groups to a list, and `modern` and `draft` arrange that into the folders
//! of their version, which `data` fills. The other modules each write the part of the package that they are named for.

mod adapter;
mod data;
mod destination;
mod draft;
mod example_files;
mod examples;
mod expectations;
mod folders;
mod included;
mod input_validators;
mod latex;
mod metadata;
mod modern;
mod output_validator;
mod package;
mod programs;
mod statement;
mod subtasks;
mod test_settings;
mod yaml;

use std::path::Path;

use self::destination::Destination;
use self::examples::ExampleWriter;
use self::folders::{DataFolder, ScoreUse};
use self::input_validators::InputValidators;
use self::output_validator::OutputValidator;
use self::package::Package;
pub use self::package::{Loss, PackageVersion};
use self::test_settings::SettingsWriter;
use crate::error::{Error, Result};
use crate::problem::{Action, Problem, Suite};
use crate::run::{Context, Preparation, PreparedSuite, settle_time_limit};

/// How a problem is to be exported.
pub struct ExportRequest<'a> {
    /// A folder or a zip, which must not be there yet.
    pub out: &'a Path,
    /// The version of the format.
    pub version: PackageVersion,
    /// Whether to leave out the points, so that a submission has to pass every test.
    pub pass_fail: bool,
    /// If the problem's validator is built in, this is a program in Python that does the same by the ICPC protocol.
    pub puzzle_validator: Option<&'a str>,
}

/// What has been written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Export {
    /// The problem's id.
    pub problem: String,
    /// The path of the package.
    pub out: String,
    /// The version of the format.
    pub version: PackageVersion,
    /// Whether the package gives points.
    pub is_scoring: bool,
    /// The number of the problem's tests that it has.
    pub tests: usize,
    /// The number of its example submissions.
    pub examples: usize,
    /// What the problem has, and the package has not or has in another way.
    pub losses: Vec<Loss>,
    /// Why the format's tools may refuse the package.
    pub warnings: Vec<String>,
}

/// Writes the package. It appears whole or not at all.
pub fn export(context: &Context, request: &ExportRequest) -> Result<Export> {
    let problem = context.problem;
    included::refuse_channel(problem)?;
    let suite = exportable_tests(problem)?;
    let destination = Destination::new(request.out)?;
    let mut package = Package::new(destination.draft(), request.version);
    if let Some(warning) = destination.warning() {
        package.warn(warning);
    }
    if problem.tests.listed.awaits_discovery || !problem.tests.listed.tests.is_empty() {
        package.lose("tests", "the unit tests and command-line tests are left out, with their points");
    }

    let validator = OutputValidator::of(context, &suite, request.puzzle_validator)?;
    let is_scoring = !request.pass_fail && !subtasks::is_pass_fail(&suite.scheme);
    let folders = arrange(problem, &suite, is_scoring, validator.gives_scores, &mut package);
    validator.write(context, &mut package)?;
    let prepared = prepare(context, &suite)?;
    let inputs = data::write(context, &suite, &folders, prepared.as_ref(), &mut package)?;
    let input_validators = InputValidators::of(problem, &suite);
    input_validators.write(context, &inputs, &mut package)?;
    let settings =
        SettingsWriter { problem, suite: &suite, validator: &validator, input_validators: &input_validators };
    settings.write(&folders, &mut package)?;
    draft::write_grader(context, &folders, &mut package)?;
    included::write(context, &mut package)?;
    let examples = ExampleWriter { context, suite: &suite, prepared: prepared.as_ref(), is_scoring }
        .write(&folders, &mut package)?;
    let names = statement::write(problem, &mut package)?;
    settle_time_limit(context)?;
    metadata::write(context, is_scoring, &names, &mut package)?;

    destination.finish(&context.options.cancel)?;
    Ok(Export {
        problem: problem.id().to_owned(),
        out: request.out.display().to_string(),
        version: request.version,
        is_scoring,
        tests: suite.tests.len(),
        examples,
        losses: package.losses,
        warnings: package.warnings,
    })
}

/// The tests that give the submission's program an input. They come before all others.
fn exportable_tests(problem: &Problem) -> Result<Suite> {
    let refusal = || {
        let cause = "is graded by unit tests or commands, and a package can only give a program inputs";
        Error::Request(format!("{} {cause}", problem.id()))
    };
    if !problem.has_inputs() {
        return Err(refusal());
    }
    let mut suite = problem.tests.own()?;
    let count = suite.tests.iter().take_while(|test| matches!(test.settings.action, Action::Program)).count();
    suite.tests.truncate(count);
    suite.scheme.tests.end = count;
    suite.scheme.parts.retain(|part| subtasks::tests_of(part).end <= count);
    if count == 0 { Err(refusal()) } else { Ok(suite) }
}

/// Makes the data of a problem whose settings name each test's files or generator, as judging does.
fn prepare(context: &Context, suite: &Suite) -> Result<Option<PreparedSuite>> {
    let stop = |_: &_, error| Err(error);
    let prepare =
        || PreparedSuite::recovering(context, suite.clone(), Preparation::PLAIN, context.listener, stop);
    suite.tests.iter().any(|test| test.named_files().is_some()).then(prepare).transpose()
}

/// Decides on the folders of `data`.
fn arrange(
    problem: &Problem,
    suite: &Suite,
    is_scoring: bool,
    gives_scores: bool,
    package: &mut Package,
) -> DataFolder {
    let samples = folders::samples(problem, suite);
    if subtasks::is_pass_fail(&suite.scheme) {
        if subtasks::decisive_tests(&suite.scheme).len() < suite.tests.len() {
            package.lose("scoring", "the problem forgives some failed tests, and the package forgives none");
        }
        return folders::of_pass_fail(suite, &samples, ScoreUse::Ignored);
    } else if !is_scoring {
        package.lose("scoring", "the points are left out, as asked, so every test must be passed");
        return folders::of_pass_fail(suite, &samples, ScoreUse::MustBeFull);
    }
    if problem.minimizes {
        package.lose("scoring", "a lower score is better, but the format ranks the higher score first");
    }
    if package.version == PackageVersion::Draft && draft::fits_as_it_is(suite) {
        return draft::of_scheme(suite);
    }
    let subtasks = subtasks::of(suite, gives_scores, package);
    match package.version {
        PackageVersion::Modern => modern::arrange(suite, &subtasks, &samples, package),
        PackageVersion::Draft => draft::arrange(suite, &subtasks, &samples),
    }
}
