//! Keeps the tests that a secret seed gives among the results, so that a regrade need not draw them again.

use std::fs;

use judge_engine::internal::{Context, draw_secret_tests, has_drawable_tests};
use judge_engine::{Config, Error, Listener, Options, Problem, Selection};

use crate::request::Request;
use crate::store::{self, SECRET_TESTS};

/// Gives each of the `problems` that can have them the hidden tests of `secret`, and returns the names of the others.
/// Without a secret, it makes sure that the results in `request.out` had none either.
pub fn use_secret_tests<'p>(
    config: &Config,
    problems: Vec<(&'p str, &mut Problem)>,
    secret: Option<&str>,
    options: &Options,
    request: &Request,
    listener: Listener,
) -> Result<Vec<&'p str>, Error> {
    let Some(secret) = secret else { return expect_no_secret(request).map(|()| Vec::new()) };
    let refusal = |cause: &str| Err(Error::Request(format!("--secret-seed: {cause}")));
    let (drawable, others): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|(_, problem)| has_drawable_tests(problem));
    let others: Vec<&str> = others.into_iter().map(|(name, _)| name).collect();
    if !matches!(options.tests, Selection::Own) {
        return refusal("it draws the problem's own tests, so it does not go with --data or --seeds");
    } else if drawable.is_empty() {
        return refusal(&format!("no hidden test of {} is made from a seed", others.join(" or ")));
    }
    request.check_paths(&[])?;
    let _lock = store::lock(&request.out)?;
    for (name, problem) in drawable {
        let folder = request.out.join(SECRET_TESTS).join(name);
        draw_secret_tests(&Context::new(Some(config), problem, options, listener), secret, &folder)?;
        problem.use_secret_tests(&folder)?;
    }
    Ok(others)
}

/// A regrade that forgets the secret would replace every mark with one for tests that anyone can make.
fn expect_no_secret(request: &Request) -> Result<(), Error> {
    let folder = request.out.join(SECRET_TESTS);
    if !fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Ok(());
    } else if !request.force {
        let cause =
            "it was graded with a secret seed; give --secret-seed again, or --force for the public tests";
        return Err(Error::file(request.out.display(), cause));
    }
    let _lock = store::lock(&request.out)?;
    fs::remove_dir_all(&folder).map_err(|error| Error::io(folder.display(), &error))
}
