//! Compares a fast solution with a slow one on generated inputs, without a problem.

use std::fs;
use std::path::{Path, PathBuf};

use super::find::find_settings;
use super::owners::STRESS_WORD;
use super::runner::{SampleOptions, problem_for};
use super::source::SourceFiles;
use super::stamps::Stamps;
use crate::authoring::{Counterexample, Stress, StressRequest, search};
use crate::config::{Config, Options};
use crate::error::{Error, Result};
use crate::location::Location;
use crate::results::{Event, Listener};
use crate::run::{Context, compile};
use crate::text;

/// The three programs of a search for a failing input.
#[derive(Debug, Clone, Copy)]
pub struct LooseFiles<'a> {
    /// It is given a seed, and prints an input.
    pub generator: &'a Path,
    /// Its output is taken for the answer.
    pub slow: &'a Path,
    /// It is the one that is tested, with the limits and the comparison that its samples have.
    pub fast: &'a Path,
}

/// Runs the fast solution on generated inputs until its output differs from the slow one's.
pub fn stress_loose_files(
    config: &Config,
    options: &Options,
    choices: &SampleOptions,
    files: LooseFiles,
    request: &StressRequest,
    listener: Listener,
) -> Result<Stress> {
    for path in [files.generator, files.slow] {
        path.metadata().map_err(|error| Error::io(path.display(), &error))?;
    }
    let source = SourceFiles::read(files.fast, config, options, &mut Stamps::default())?;
    let settings = find_settings(files.fast)?;
    if settings.interactive || settings.input_file.is_some() || settings.output_file.is_some() {
        let cause =
            "its problem is interactive or has files for input and output, which `stress` does not support";
        return Err(Error::file(files.fast.display(), cause));
    }
    let mut problem = problem_for(files.fast, &settings, choices);
    problem.set_generator(files.generator);
    problem.set_reference(files.slow);
    let context = Context::new(Some(config), &problem, options, listener);
    let submission = source.submission(config, options, &choices.flags)?;
    listener(Event::Compiling(submission.language().name()));
    search(&context, &compile(&context, &submission, None, listener)?, request)
}

/// Saves the failure in `folder` as a sample of the source `fast`, and gives the path of its input. Another input
/// that is saved for the same seed stays.
pub fn save_failure(found: &Counterexample, fast: &Path, folder: &Path) -> Result<PathBuf> {
    let start = format!("{}.{STRESS_WORD}-{}", Location::on_disk(fast).stem(), found.seed);
    let file = |number: usize, ending: &str| match number {
        1 => folder.join(format!("{start}.{ending}")),
        _ => folder.join(format!("{start}-{number}.{ending}")),
    };
    let files = [("in", &found.input[..]), ("ans", found.answer.as_deref().unwrap_or_default())];
    let is_free = |path: &Path, bytes: &[u8]| !path.exists() || fs::read(path).is_ok_and(|old| old == bytes);
    let mut number = 1;
    while !files.iter().all(|(ending, bytes)| is_free(&file(number, ending), bytes)) {
        number += 1;
    }
    for (ending, bytes) in files {
        let path = file(number, ending);
        text::replace(&path, bytes).map_err(|error| Error::io(path.display(), &error))?;
    }
    Ok(file(number, "in"))
}
