//! Writes what decides a test's verdict as the one output validator of the package.

use super::adapter::{Adapter, may_give_scores, points_argument, report_argument};
use super::folders::ScoreUse;
use super::package::{Package, PackageVersion};
use super::programs::{PortableProgram, flattened, script};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::problem::{
    Channel, Check, Comparison, Matching, Method, NormalForm, Problem, ProgramId, Protocol, Role, Scale,
    Scoring, Suite, TestSettings,
};
use crate::run::Context;
use crate::scoring::Worth;

const COMPARE: &str = include_str!("scripts/compare.py");

pub(super) struct OutputValidator<'a> {
    /// An output must pass these in order. If there are none, the format's default validator is enough.
    steps: Vec<Step<'a>>,
    /// Whether an accepted output may earn anything else than its test's full points.
    pub(super) gives_scores: bool,
    /// Whether the steps run under `adapter.py`. Otherwise there is at most one, which speaks the format's protocol.
    is_adapted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Step<'a> {
    Program(ProgramId),
    /// `compare.py`, whose arguments say how it compares.
    Comparison,
    /// The source of a puzzle's validator.
    Puzzle(&'a str),
}

impl<'a> OutputValidator<'a> {
    pub(super) fn of(context: &Context, suite: &Suite, puzzle_source: Option<&'a str>) -> Result<Self> {
        let problem = context.problem;
        let first = &suite.tests[0];
        let mut steps = steps_of(problem, &first.settings, puzzle_source)?;
        for test in &suite.tests {
            if steps_of(problem, &test.settings, puzzle_source)? != steps {
                let cause =
                    format!("it has another validator than {}, and a package has only one", first.name);
                return Err(Error::file(test.display_name(), cause));
            }
        }
        if steps == [Step::Comparison] && suite.tests.iter().all(|test| test.settings.matching().is_some()) {
            steps.clear();
        }
        let takes_scores = |settings: &TestSettings| match settings.scale {
            Scale::Nothing => false,
            Scale::Free => settings.worth == Worth::VALIDATOR_SCORE,
            _ => true,
        };
        let mut gives_scores = problem.puzzle().is_some() && problem.tests.scoring == Scoring::Sum;
        for id in problem.validators() {
            gives_scores |= may_give_scores(&PortableProgram::read(context, id)?);
        }
        gives_scores &= suite.tests.iter().any(|test| takes_scores(&test.settings));
        let is_foreign = |id: ProgramId| {
            let program = &problem.programs[id];
            program.protocol != Protocol::Icpc || !program.arguments.is_empty()
        };
        let is_adapted = gives_scores || steps.len() > 1 || problem.validators().any(is_foreign);
        Ok(Self { steps, gives_scores, is_adapted })
    }

    /// The arguments that the package gives its validator for a test with these settings.
    pub(super) fn arguments(
        &self,
        problem: &Problem,
        settings: &TestSettings,
        score_use: ScoreUse,
    ) -> Vec<String> {
        let mut words = Vec::from_iter(self.gives_scores.then(|| report_argument(settings.scale, score_use)));
        words.extend(
            problem.validators().find_map(|id| points_argument(&problem.programs[id], settings.scale)),
        );
        for check in &settings.checks {
            match check {
                Check::Normalized(form, matching) => {
                    words.push(form_word(*form).to_owned());
                    words.extend(matching_words(Matching { keeps_spaces: true, ..*matching }));
                }
                Check::Matching(matching) => words.extend(matching_words(*matching)),
                Check::Comparison(comparison) => words.extend(comparison_words(*comparison)),
                _ => {}
            }
        }
        let given = &settings.validator_arguments;
        match Vec::from_iter(problem.validators())[..] {
            [] => {}
            [only] => words.extend(given.of(&problem.programs[only].sources.location).cloned()),
            _ => words.extend(given.common.clone()),
        }
        words
    }

    pub(super) fn write(&self, context: &Context, package: &mut Package) -> Result<()> {
        let files = match self.steps[..] {
            [] => return Ok(()),
            _ if self.is_adapted => self.adapted(context, package)?,
            [Step::Program(id), ..] => PortableProgram::read(context, id)?.standalone(package)?,
            [Step::Comparison, ..] => Tree::from([("compare.py".to_owned(), COMPARE.into())]),
            [Step::Puzzle(source), ..] => Tree::from([("validator.py".to_owned(), source.into())]),
        };
        if context.problem.puzzle().is_some() {
            let instead =
                "a program in Python gives the same verdicts and scores, with shorter messages and no replay";
            package.lose("validator", format!("the validator is built into the judge, so {instead}"));
        }
        let folder = match package.version {
            PackageVersion::Modern => "output_validator",
            PackageVersion::Draft => "output_validator/validator",
        };
        package.write_tree(folder, &files)
    }

    fn adapted(&self, context: &Context, package: &mut Package) -> Result<Tree> {
        let has_manager = matches!(context.problem.submissions.channel, Channel::Manager(_));
        let mut adapter = Adapter::default();
        for step in &self.steps {
            let (name, source) = match *step {
                Step::Comparison => ("compare.py", COMPARE),
                Step::Puzzle(source) => ("validator.py", source),
                Step::Program(id) => {
                    let portable = PortableProgram::read(context, id)?;
                    let program = portable.program;
                    let role = match program.role {
                        Role::Interactor if has_manager => "manager",
                        Role::Interactor => "interactor",
                        _ => "validator",
                    };
                    adapter.add(role, program.protocol, &program.arguments, portable.with_scripts(package)?);
                    continue;
                }
            };
            let run = script(&format!("exec python3 \"$here/{name}\" \"$@\"\n"));
            let files = Tree::from([(name.to_owned(), source.into()), ("run".to_owned(), run)]);
            adapter.add("validator", Protocol::Icpc, &[], files);
        }
        adapter.finish().map(flattened)
    }
}

fn steps_of<'a>(
    problem: &Problem,
    settings: &TestSettings,
    puzzle_source: Option<&'a str>,
) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::from_iter(problem.interactor().map(Step::Program));
    for check in &settings.checks {
        steps.push(match check {
            Check::ExitStatus => continue,
            Check::Matching(_) | Check::Normalized(..) | Check::Comparison(_) => Step::Comparison,
            Check::Program(id) => Step::Program(*id),
            Check::Puzzle(name, _) => Step::Puzzle(puzzle_source.ok_or_else(|| {
                Error::Request(format!(
                    "the validator `{name}` is built into the judge, and cannot be exported"
                ))
            })?),
        });
    }
    Ok(steps)
}

/// The arguments of the format's default validator, which `compare.py` takes too.
fn matching_words(matching: Matching) -> Vec<String> {
    let flags =
        [("case_sensitive", !matching.ignores_case), ("space_change_sensitive", matching.keeps_spaces)];
    let mut words =
        Vec::from_iter(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.to_string()));
    let tolerances =
        [("float_absolute_tolerance", matching.absolute), ("float_relative_tolerance", matching.relative)];
    for (name, tolerance) in tolerances {
        words.extend(tolerance.into_iter().flat_map(|tolerance| [name.to_owned(), format!("{tolerance:e}")]));
    }
    words
}

fn comparison_words(Comparison { method, ignores_case, trims }: Comparison) -> Vec<String> {
    let method = match method {
        Method::Exact => "space_change_sensitive",
        Method::Tokens => "tokens",
        Method::Contains => "contains",
        Method::Regex => "regex",
        Method::Lines => "lines",
    };
    let words = [Some(method), (!ignores_case).then_some("case_sensitive"), trims.then_some("trim")];
    words.into_iter().flatten().map(str::to_owned).collect()
}

fn form_word(form: NormalForm) -> &'static str {
    match form {
        NormalForm::LineEnds => "line_ends",
        NormalForm::TrimmedLines => "trimmed_lines",
        NormalForm::TokensByLine => "tokens_by_line",
        NormalForm::TokensByFilledLine => "tokens_by_filled_line",
        NormalForm::SortedLines => "sorted_lines",
        NormalForm::SortedTokens => "sorted_tokens",
        NormalForm::SortedLetters => "sorted_letters",
    }
}
