//! Makes a test's input from its recipe.

use judge_sandbox::Ending;

use super::context::Context;
use crate::error::{Error, Result};
use crate::problem::{Implementation, Origin, Recipe, Role, Source, Test, TestData};
use crate::text;
use crate::validator::validate_input;

/// Reads a test's input, or generates it and has the input validators check it.
pub(crate) fn load_input(context: &Context, test: &Test) -> Result<Vec<u8>> {
    let Source::Recipe(recipe) = &test.source else { return test.read_input() };
    let input = generate_input(context, recipe)?;
    let data = TestData { input: &input, answer: None, settings: &test.settings };
    validate_input(&context.programs, data, &format!("test {}", recipe.name))?;
    Ok(input)
}

/// Makes the input that `recipe` describes, in the exact form that submissions get.
pub(crate) fn generate_input(context: &Context, recipe: &Recipe) -> Result<Vec<u8>> {
    let problem = context.problem;
    let name = format!("test {}", recipe.name);
    let (seed, call) = match &recipe.origin {
        Origin::Text(text, _) => return problem.tests.usual.normalized(text::with_line_end(text), name),
        Origin::Seed(seed, call) => (*seed, call),
    };
    let input = match problem.generators.get(&*call.generator) {
        None => return Err(problem.lacks(Role::Generator)),
        Some(Implementation::Builtin(generator)) => {
            generator.generate(seed, &call.arguments).map_err(|fault| fault.about(&name))?
        }
        Some(Implementation::Program(id)) => {
            let generator = context.programs.get(*id)?;
            let arguments = [&[seed.to_string()], &generator.program.arguments[..], &call.arguments].concat();
            let outcome = generator.run(&arguments, None, &[])?;
            if outcome.ending != Ending::Exited(0) {
                return Err(Error::file(name, generator.with_stderr(generator.failure(&outcome), &outcome)));
            }
            text::clean(outcome.stdout)
        }
    };
    problem.tests.usual.normalized(input, name)
}
