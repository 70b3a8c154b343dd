//! Makes an example's files a submission that another judge can build.

use std::collections::BTreeSet;

use super::package::Package;
use super::programs::cleaned;
use crate::error::Result;
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::problem::{Channel, Example};
use crate::run::Context;
use crate::submission::{Submission, fitted};
use crate::text::is_text;

/// The files of the example. The inner error says why the package can have none.
pub(super) fn files_of(context: &Context, example: &Example) -> Result<Result<Tree, &'static str>> {
    const PLACEHOLDER: &str = "the submission";
    let problem = context.problem;
    let rules = &problem.submissions;
    let read = cleaned(example.files.clone().map_or_else(|| problem.read(&example.sources), Ok)?);
    let mut files = named_after_class(without_folders(read));
    if let Channel::Files { input, output } = &rules.channel {
        for (name, stream) in [(input, "stdin"), (output, "stdout")] {
            name.iter().for_each(|name| replace_with_stream(&mut files, name, stream));
        }
    }
    if files.is_empty() {
        return Ok(Err("it has no files"));
    } else if files.keys().any(|path| problem.takes_as_output(path)) {
        return Ok(Err("it is no program"));
    } else if !files.values().any(|bytes| is_text(bytes)) {
        return Ok(Err("it has no source"));
    } else if rules.harnesses.is_empty() && rules.graders.files.is_empty() {
        return Ok(Ok(files));
    }
    let submission = Submission::of_tree(&example.sources, files.clone(), context.config(), Some(problem));
    let Some(candidate) = submission.as_ref().ok().and_then(|submission| submission.likeliest().ok()) else {
        return Ok(Ok(files));
    };
    if let Some(grader) = rules.graders.files.get(&candidate.language.id) {
        return Ok(Ok(fitted(files, candidate.language, &rules.graders, grader)));
    }
    let is_whole = candidate.has_main && rules.whole_programs != Some(false);
    let Some((_, entry)) = candidate.layouts[0].harness.as_ref().filter(|_| !is_whole) else {
        return Ok(Ok(files));
    };
    let harness = problem.harness_source(&candidate.language.id, PLACEHOLDER)?;
    let parts = harness.split_once(&format!("#include \"{PLACEHOLDER}\""));
    let Some(((before, after), function)) = parts.zip(files.get_mut(entry)).filter(|_| !candidate.has_main)
    else {
        return Ok(Err("it needs the harness"));
    };
    *function = [before.as_bytes(), function, after.as_bytes()].concat();
    Ok(Ok(files))
}

/// Returns the example's path within `submissions`.
pub(super) fn write_files(example: &Example, folder: &str, files: Tree, package: &Package) -> Result<String> {
    let parent = format!("submissions/{folder}");
    let location = &example.sources.location;
    if let (1, Some((name, bytes))) = (files.len(), files.first_key_value())
        && !location.is_dir()
        // The name of a source may matter, to its language or to the grader that imports it.
        && *name == location.name()
        && !(name.ends_with(".java") && package.has(&format!("{parent}/{name}")))
    {
        let name = package.free_name(&parent, name);
        package.write(&format!("{parent}/{name}"), bytes)?;
        return Ok(format!("{folder}/{name}"));
    }
    let name = package.free_name(&parent, &location.stem());
    package.write_tree(&format!("{parent}/{name}"), &files)?;
    Ok(format!("{folder}/{name}"))
}

/// Puts the path of a standard stream into the sources, wherever the `old` name stands between quotes.
fn replace_with_stream(files: &mut Tree, old: &str, stream: &str) {
    for (path, bytes) in files {
        // PHP follows the links in /dev by itself, and fails where they lead to no file.
        let new = if path.ends_with(".php") { format!("php://{stream}") } else { format!("/dev/{stream}") };
        for quote in ['"', '\''] {
            let old = format!("{quote}{old}{quote}");
            let places = Vec::from_iter(memchr::memmem::find_iter(bytes, &old));
            for place in places.into_iter().rev() {
                bytes.splice(place..place + old.len(), format!("{quote}{new}{quote}").into_bytes());
            }
        }
    }
}

/// Gives a lone source in Java the name of its public class, as `javac` demands.
fn named_after_class(files: Tree) -> Tree {
    if let (1, Some((name, bytes))) = (files.len(), files.first_key_value())
        && name.ends_with(".java")
        && let Some(found) =
            regex!(r"(?m)^public\s+(?:final\s+)?class\s+(\w+)").captures(&String::from_utf8_lossy(bytes))
    {
        return Tree::from([(format!("{}.java", &found[1]), bytes.clone())]);
    }
    files
}

/// BAPCtools takes no folders within a submission. A program in C or C++ can do without them, if its includes change.
fn without_folders(files: Tree) -> Tree {
    let names = BTreeSet::from_iter(files.keys().map(|path| base_name(path).to_owned()));
    let is_c = |(path, bytes): (&String, &Vec<u8>)| {
        regex!(r"\.(c|cc|cpp|cxx|h|hpp)\z").is_match(path) && str::from_utf8(bytes).is_ok()
    };
    if names.len() < files.len() || !files.iter().all(is_c) {
        return files;
    }
    let shorter = |found: &regex_lite::Captures| match names.contains(&found[2]) {
        true => format!("{}{}\"", &found[1], &found[2]),
        false => found[0].to_owned(),
    };
    let include = regex!(r#"(#\s*include\s*")[^"\n]*/([^"/\n]+)""#);
    let moved = |(path, bytes): (&String, &Vec<u8>)| {
        let text = include.replace_all(&String::from_utf8_lossy(bytes), &shorter).into_owned();
        (base_name(path).to_owned(), text.into_bytes())
    };
    files.iter().map(moved).collect()
}
