//! Writes the files that the problem adds to a submission, and names the other rules for submissions that are lost.

use super::package::Package;
use super::programs::cleaned;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths::stem;
use crate::problem::{Channel, Problem, read_tree};
use crate::run::Context;

pub(super) fn write(context: &Context, package: &mut Package) -> Result<()> {
    let problem = context.problem;
    let assignment = &problem.assignment;
    let graders = &problem.submissions.graders;
    let of_grader = |(id, files): (&String, &Tree)| (language_code(context.config(), id), with_main(files));
    let mut folders = Vec::from_iter(graders.files.iter().map(of_grader));
    for folder in
        problem.submissions.includes.iter().map(|top| top.entries()).next().transpose()?.unwrap_or_default()
    {
        let code = language_code(context.config(), &folder.name());
        folders.push((code, read_tree(&folder, &problem.constants)?));
    }
    if !folders.iter().any(|(code, _)| code == "default") {
        folders.push(("default".to_owned(), Tree::new()));
    }
    for (code, mut files) in folders {
        // A language that has a folder of its own gets nothing from `default`.
        files.extend(assignment.provided.clone());
        let folder = format!("include/{code}");
        if !package.has(&folder) {
            package.write_tree(&folder, &cleaned(files))?;
        }
    }

    let libraries = &problem.libraries;
    let has_libraries =
        libraries.python.is_some() || libraries.node_modules.is_some() || !libraries.jars.is_empty();
    let has_flags = !assignment.flags.is_empty() || !problem.submissions.flags.is_empty();
    let losses = [
        (
            !problem.submissions.harnesses.is_empty(),
            "the harnesses are left out, so a submission is a whole program",
        ),
        (
            assignment.is_folder,
            "the problem's own build is left out, so the other judge compiles a submission",
        ),
        (has_flags, "the flags for the compiler are left out"),
        (!assignment.required.is_empty(), "the names of a submission's files are not checked"),
        (
            !graders.preamble.is_empty(),
            "the lines that are put before a source are left out, so it must have them itself",
        ),
        (
            !problem.submissions.output_names.is_empty(),
            "a submission is a program, and not the outputs themselves",
        ),
        (has_libraries, "the libraries are left out"),
    ];
    for (_, message) in losses.into_iter().filter(|(is_lost, _)| *is_lost) {
        package.lose("submissions", message);
    }
    if let Some(module) = &graders.module
        && graders.files.keys().any(|language| !["c", "cpp"].contains(&language.as_str()))
    {
        let message =
            format!("a source that the grader imports is not renamed, so it must be called `{module}`");
        package.lose("submissions", message);
    }
    if let Channel::Files { input, output } = &problem.submissions.channel {
        let names = Vec::from_iter(input.iter().chain(output).cloned()).join(" and ");
        package.lose(
            "submissions",
            format!("standard input and output take the place of {names}, in the examples too"),
        );
    }
    Ok(())
}

/// Gives the grader a file called `main`, because other judges start that file, or else the first by name. In Java and
/// Python the new file calls the grader, since a submission may refer to it by its name.
fn with_main(grader: &Tree) -> Tree {
    let mut files = grader.clone();
    if grader.keys().any(|name| stem(name).eq_ignore_ascii_case("main")) {
        return files;
    }
    for (name, bytes) in grader {
        match name.split_once('.') {
            Some((class @ ("grader" | "stub"), "java")) => {
                let method = format!(
                    "public static void main(String[] words) throws Throwable {{ {class}.main(words); }}"
                );
                files.insert(
                    "Main.java".to_owned(),
                    format!("public class Main {{\n    {method}\n}}\n").into(),
                );
            }
            Some((module @ ("grader" | "stub"), "py")) => {
                let source = format!("import runpy\n\nrunpy.run_module('{module}', run_name='__main__')\n");
                files.insert("main.py".to_owned(), source.into());
            }
            Some(("grader" | "stub", ending @ ("pas" | "php" | "rs"))) => {
                files.remove(name);
                files.insert(format!("main.{ending}"), bytes.clone());
            }
            _ => {}
        }
    }
    files
}

/// Refuses a problem that starts a submission in a way for which a package has nothing.
pub(super) fn refuse_channel(problem: &Problem) -> Result<()> {
    let way = match problem.submissions.channel {
        Channel::TwoSteps => "runs a submission in two steps",
        Channel::Manager(rules) if rules.processes > 1 => "runs several processes of a submission at once",
        Channel::Manager(rules) if rules.names_pipes => "gives a submission named pipes to a manager",
        Channel::Manager(rules) if rules.numbers_processes => "tells a submission the number of its process",
        _ => return Ok(()),
    };
    Err(Error::Request(format!("{} {way}, which a package cannot do", problem.id())))
}

/// The format's code for the language that the config knows by this name.
pub(super) fn language_code(config: &Config, name: &str) -> String {
    let id = config.language(name).map_or(name, |language| &language.id);
    let code = match id {
        "python" | "pypy" => "python3",
        "dotnet" => "csharp",
        other => other,
    };
    code.to_owned()
}
