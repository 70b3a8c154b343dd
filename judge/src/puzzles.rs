//! Plugs the bundled puzzles and their solvers into the engine.

use std::collections::HashMap;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use judge_engine::{
    Builtins, Catalog, Document, Error, Fault, Generator, Problem, Replay, Solver, Validation, Validator,
};
use judge_problems::{BadInput, Review, cube, sliding_tree, sokoban};
use judge_reference::{self as reference, Budget, Unsolved};

static BUNDLE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// Stored marks stay current only while this is the same. Change it whenever a validator in `problems/src` may give
/// an output another verdict or score, and at no other time.
const RULES_REVISION: &str = "14d4eb3a24547b67";

/// Embeds the script and the style sheet with this name in `problems/replays`.
macro_rules! replay {
    ($name:literal) => {
        Replay {
            script: include_str!(concat!("../../problems/replays/", $name, ".js")),
            style: include_str!(concat!("../../problems/replays/", $name, ".css")),
        }
    };
}

/// The ids of the bundled problems.
pub(crate) fn bundled_ids() -> impl Iterator<Item = &'static str> {
    BUNDLE.iter().filter_map(|(path, _)| path.strip_prefix("problems/")?.strip_suffix("/problem.toml"))
}

pub(crate) fn catalog() -> Catalog {
    let cube = Puzzle {
        known: Mutex::default(),
        split: None,
        parse: cube::Input::parse,
        validate: cube::validate,
        generate: cube::generate,
        solve: |input, _| Ok(reference::cube::solve(input)),
        replay: replay!("cube"),
    };
    let sliding_tree = Puzzle {
        known: Mutex::default(),
        split: None,
        parse: sliding_tree::Board::parse,
        validate: sliding_tree::validate,
        generate: sliding_tree::generate,
        solve: |board, budget| Ok(reference::sliding_tree::solve(board, budget)),
        replay: replay!("sliding-tree"),
    };
    let sokoban = Puzzle {
        known: Mutex::default(),
        split: Some(sokoban::collection),
        parse: sokoban::Board::parse,
        validate: sokoban::validate,
        generate: |seed, arguments| sokoban::generate_rated(seed, arguments, reference::sokoban::rate),
        solve: reference::sokoban::solve,
        replay: replay!("sokoban"),
    };
    let builtins = Builtins::default()
        .with_puzzle("cube", cube)
        .with_puzzle("sliding-tree", sliding_tree)
        .with_puzzle("sokoban", sokoban);
    Catalog::new(BUNDLE, builtins)
}

/// The Sokoban solution that `output`, the file at `path`, gives in run-length notation.
pub(crate) fn expand_run_length(problem: &Problem, output: Document, path: &Path) -> Result<Document, Error> {
    if problem.validator_name() != "sokoban" {
        return Err(Error::Request("--run-length is only for Sokoban solutions".to_owned()));
    }
    let name = path.display().to_string();
    let moves =
        sokoban::expand_moves(output.into_string()?.as_bytes()).map_err(|cause| Error::file(&name, cause))?;
    Document::read(&name, &moves[..])
}

type Parser<T> = fn(&[u8]) -> Result<T, BadInput>;

/// A puzzle whose input is an `I`, which displays in its exact form.
struct Puzzle<I> {
    parse: Parser<I>,
    /// Reads a collection of inputs. Only Sokoban has those.
    split: Option<Parser<Vec<I>>>,
    validate: fn(&I, &[u8]) -> Review,
    generate: fn(u64, &[String]) -> Result<I, BadInput>,
    solve: fn(&I, Budget) -> Result<String, Unsolved>,
    replay: Replay,
    /// Recent small inputs are kept, because parsing a cube solves it, which a class would repeat for every student.
    known: Mutex<HashMap<Vec<u8>, Arc<I>>>,
}

impl<I> Puzzle<I> {
    fn parsed(&self, input: &[u8]) -> Result<Arc<I>, Fault> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let is_small = input.len() <= 64;
        if let Some(parsed) = is_small.then(|| known().get(input).cloned()).flatten() {
            return Ok(parsed);
        }
        let parsed = Arc::new((self.parse)(input).map_err(bad_input)?);
        if is_small {
            let mut known = known();
            if known.len() == 1024 {
                known.clear();
            }
            known.insert(input.to_vec(), Arc::clone(&parsed));
        }
        Ok(parsed)
    }
}

impl<I: Display + Send + Sync> Validator for Puzzle<I> {
    fn read_input(&self, input: &[u8]) -> Result<Vec<u8>, Fault> {
        Ok(self.parsed(input)?.to_string().into())
    }

    /// These validators work the right answer out for themselves.
    fn validate(&self, input: &[u8], _answer: Option<&[u8]>, output: &[u8]) -> Result<Validation, Fault> {
        let review = (self.validate)(&*self.parsed(input)?, output);
        let mut validation = Validation::default();
        validation.accepted = review.accepted;
        validation.score = review.score as f64;
        validation.message = review.message;
        validation.explanation = review.explanation;
        validation.details =
            review.details.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect();
        Ok(validation)
    }

    fn revision(&self) -> &str {
        RULES_REVISION
    }

    fn replay(&self) -> Option<Replay> {
        Some(self.replay)
    }

    fn collection_endings(&self) -> &[&str] {
        if self.split.is_some() { &["sok", "xsb", "slc"] } else { &[] }
    }

    fn split(&self, collection: &[u8]) -> Result<Vec<Vec<u8>>, Fault> {
        let inputs = self.split.map(|split| split(collection)).transpose().map_err(bad_input)?;
        Ok(inputs.iter().flatten().map(|input| input.to_string().into()).collect())
    }
}

impl<I: Display + Send + Sync> Generator for Puzzle<I> {
    fn generate(&self, seed: u64, arguments: &[String]) -> Result<Vec<u8>, Fault> {
        Ok((self.generate)(seed, arguments).map_err(bad_input)?.to_string().into())
    }
}

impl<I: Send + Sync> Solver for Puzzle<I> {
    fn solve(&self, input: &[u8], time_limit: Option<Duration>) -> Result<Vec<u8>, Fault> {
        self.solve_on_threads(input, time_limit, NonZeroUsize::MIN)
    }

    fn solve_on_threads(
        &self,
        input: &[u8],
        time_limit: Option<Duration>,
        threads: NonZeroUsize,
    ) -> Result<Vec<u8>, Fault> {
        let budget = time_limit.map_or_else(Budget::work, Budget::time).on_threads(threads);
        match (self.solve)(&*self.parsed(input)?, budget) {
            Ok(answer) => Ok(answer.into()),
            Err(proof @ Unsolved::Unsolvable(_)) => Err(bad_input(proof)),
            Err(other) => Err(Fault::Failed(other.to_string())),
        }
    }
}

fn bad_input(cause: impl Display) -> Fault {
    Fault::BadInput(cause.to_string())
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use judge_engine::Options;
    use judge_engine::internal::{
        Context, check_test_data, has_drawable_tests, pack_with_secret_tests, stale_data,
    };

    use super::*;

    #[test]
    fn a_bundled_problem_with_secret_tests_loads_from_its_zip() {
        let catalog = catalog();
        assert!(bundled_ids().all(|id| has_drawable_tests(&catalog.find(Path::new(id)).unwrap())));
        let options = Options::default();
        let cube = catalog.find(Path::new("cube")).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let zip = folder.path().join("lab-3.zip");
        let context = Context::new(None, &cube, &options, &|_| {});
        pack_with_secret_tests(&context, "a secret", &mut File::create(&zip).unwrap()).unwrap();

        let drawn = catalog.find(&zip).unwrap();
        assert_eq!((drawn.id(), drawn.validator_name()), ("lab-3", "cube"));
        assert_eq!(drawn.statement().unwrap(), cube.statement().unwrap());
        assert_eq!(drawn.harness_source("c", "a.c").unwrap(), cube.harness_source("c", "a.c").unwrap());
        assert!(drawn.replay().is_some() && !has_drawable_tests(&drawn) && stale_data(&drawn).is_none());
        let checked = check_test_data(&Context::new(None, &drawn, &options, &|_| {})).unwrap();
        assert_eq!((checked.tests, checked.outdated.len(), checked.stray.len()), (50, 0, 0));
    }
}
