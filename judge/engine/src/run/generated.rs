//! Makes the inputs and answers that a package does not store, and keeps them in the cache for the next run.

use std::io::{Read, Write};

use judge_sandbox::Ending;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::context::Context;
use super::reference::{Solution, reference, run_reference};
use crate::build::FileContents;
use crate::error::{Error, Result};
use crate::hash::{Key, Tree};
use crate::plugin::Fault;
use crate::problem::{AnswerSource, GeneratorRun, TestData, TestFiles};
use crate::text::{self, DATA_LIMIT};

/// Data that takes a larger part of the cache is not kept, since a few such tests would push all the builds out.
const LARGEST_PART_OF_CACHE: u64 = 32;

/// An entry of the cache has a header and two texts. In its file, the length of the first text follows the header.
type Entry<T> = (T, Vec<u8>, Vec<u8>);

/// Runs the generator of the test called `name`. It gives the input, and the answer if the generator makes that too.
pub(super) fn generate(
    context: &Context,
    files: &TestFiles,
    run: &GeneratorRun,
    name: &str,
) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let makes_answer = matches!(files.answer, AnswerSource::Generator);
    let mut key = context.programs.key(run.program)?;
    key.add(format!("input {:?} {:?} {makes_answer}", run.arguments, run.file));
    let (input, answer) = match recall(context, &key)? {
        Some(((), input, answer)) => (input, answer),
        None => {
            let (input, stderr) = run_generator(context, run, name)?;
            let answer = if makes_answer { stderr } else { Vec::new() };
            keep(context, &key, &(), &input, &answer)?;
            (input, answer)
        }
    };
    Ok((files.framed(text::clean(input)), makes_answer.then_some(answer)))
}

/// Like `run_reference`, but an answer that the reference has given before comes from the cache.
pub(super) fn solve(context: &Context, data: TestData) -> Result<Result<Solution, Fault>> {
    let problem = context.problem;
    let mut key = Key::default();
    for program in reference(context)?.program().into_iter().chain(problem.validators()) {
        key.add(context.programs.key(program)?.name());
    }
    problem.add_validation_to(&mut key);
    problem.add_terms_to(&mut key)?;
    data.settings.add_to(key.add("answer").add(data.input))?;
    if let Some((validation, answer, _)) = recall(context, &key)? {
        return Ok(Ok(Solution { answer, validation }));
    }
    let solution = run_reference(context, data)?;
    if let Ok(Solution { answer, validation }) = &solution {
        keep(context, &key, validation, answer, &[])?;
    }
    Ok(solution)
}

/// Gives the input, and what the generator wrote to standard error.
fn run_generator(context: &Context, run: &GeneratorRun, name: &str) -> Result<(Vec<u8>, Vec<u8>)> {
    let generator = context.programs.get(run.program)?;
    let command = match run.file.as_deref() {
        Some(file) => {
            generator.executable.command_in_new_folder(&Tree::new(), &[file])?.with_arguments(&run.arguments)
        }
        None => generator.executable.command(&run.arguments, None)?,
    };
    let outcome = command.run(&[], generator.program.limits)?;
    if outcome.ending != Ending::Exited(0) {
        return Err(Error::file(name, generator.with_stderr(generator.failure(&outcome), &outcome)));
    }
    let Some(file) = &run.file else { return Ok((outcome.stdout, outcome.stderr)) };
    match command.written(file, DATA_LIMIT)? {
        FileContents::Bytes(input) => Ok((input, outcome.stderr)),
        _ => Err(Error::file(name, format!("{} wrote no file {file}", generator.program.title()))),
    }
}

fn recall<T: DeserializeOwned>(context: &Context, key: &Key) -> Result<Option<Entry<T>>> {
    let read = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let ((header, length), texts) = postcard::take_from_bytes::<(T, usize)>(&bytes).ok()?;
        let (first, second) = texts.split_at_checked(length)?;
        Some((header, first.to_vec(), second.to_vec()))
    };
    Ok(context.programs.builder()?.cache.as_ref().and_then(|cache| read(cache.get(&versioned(key))?)))
}

fn keep(context: &Context, key: &Key, header: &impl Serialize, first: &[u8], second: &[u8]) -> Result<()> {
    let cache = context.programs.builder()?.cache.as_ref();
    let size = (first.len() + second.len()) as u64;
    if let Some(cache) = cache.filter(|cache| size <= cache.bound().as_u64() / LARGEST_PART_OF_CACHE) {
        cache.put(&versioned(key), |file| {
            let header = postcard::to_stdvec(&(header, first.len())).map_err(std::io::Error::other)?;
            [&header, first, second].iter().try_for_each(|part| file.write_all(part))
        });
    }
    Ok(())
}

fn versioned(key: &Key) -> Key {
    key.clone().add(env!("CARGO_PKG_VERSION")).clone()
}
