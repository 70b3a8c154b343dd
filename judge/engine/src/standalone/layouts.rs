//! Works out how a program that belongs to no problem is built.

use super::request::{RunProgram, Start};
use crate::config::{Config, Language};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths;
use crate::submission::{CommandOptions, HashedTree, Layout, OWN_FOLDER, Submission, obstacle};

/// The options that name a standard, in the languages that have some.
const STANDARD_OPTIONS: [&str; 3] = ["-std", "--std", "--edition"];

/// Gives the program's language, and the layouts to try in order. An error is the caller's mistake.
pub(super) fn layouts<'a>(program: &RunProgram, config: &'a Config) -> Result<(&'a Language, Vec<Layout>)> {
    let (language, mut layouts) = match &program.start {
        Start::Detected { .. } => {
            let submission = Submission::of_hand_in(&program.hand_in(), config, None)?;
            let candidate = submission.likeliest()?;
            (candidate.language, candidate.layouts.clone())
        }
        Start::Entry { language, path, class, checks_syntax } => {
            let language = config.language(language)?;
            let mut layout = of_entry(tree(program)?, language, path)?;
            layout.needs_no_build = !language.is_compiled() && !checks_syntax;
            layout.steps.class = class.clone().unwrap_or(layout.steps.class);
            (language, vec![layout])
        }
        Start::Commands { build, .. } => {
            (Language::of_folders(), vec![Layout::of_scripts(tree(program)?).built_by(build)])
        }
    };
    let CommandOptions { compiler, linker, .. } = &program.options;
    let has_compiler_options = !compiler.is_empty() || !linker.is_empty();
    if has_compiler_options && !language.is_compiled() {
        return Err(Error::Request(format!(
            "{} is not compiled, so it takes no compiler options",
            language.name()
        )));
    }
    let mut options = program.options.clone();
    let standard = (!language.standards().is_empty()).then(|| take_standard(&mut options.compiler)).flatten();
    if language.has_java_classes() && matches!(program.start, Start::Entry { .. }) {
        // The classes lie beside the sources, where a class path among the runtime's options expects them.
        options.compiler.splice(0..0, ["-d".to_owned(), ".".to_owned()]);
    }
    for steps in layouts.iter_mut().map(|layout| &mut layout.steps) {
        steps.options = options.clone();
        steps.standard = standard.clone().or(steps.standard.take());
    }
    Ok((language, layouts))
}

/// Checks that the files can be written as they are, and that none leads out of their folder.
fn tree(program: &RunProgram) -> Result<Tree> {
    let mut tree = Tree::new();
    for (path, bytes) in &program.files {
        let is_plain = paths::join("", path).as_ref() == Some(path) && !path.contains(char::is_control);
        let cause = if !is_plain {
            Some("it must be a path inside the program's folder, like src/main.c".to_owned())
        } else if path.split('/').next() == Some(OWN_FOLDER) {
            Some(format!("the name {OWN_FOLDER} is kept for the judge's own files"))
        } else {
            obstacle(path, &tree)
        };
        if let Some(cause) = cause {
            return Err(Error::file(format_args!("{:.80}", path.escape_debug().to_string()), cause));
        }
        tree.insert(path.clone(), bytes.0.clone());
    }
    Ok(tree)
}

fn of_entry(tree: Tree, language: &Language, path: &str) -> Result<Layout> {
    if !tree.contains_key(path) {
        return Err(Error::file(path, "there is no such file"));
    }
    let mut layout = Layout::of_entry(&HashedTree::new(tree), path);
    layout.own_entry = path.to_owned();
    layout.runs_its_copy = true;
    layout.steps.class_path = vec![String::new()];
    // A compiler goes by the ending, so it gets a copy that has one.
    if let Some(copy) = name_with_ending(language, path) {
        if let Some(cause) = obstacle(&copy, &layout.files.tree) {
            return Err(Error::file(path, cause));
        }
        layout.steps.compiled = vec![copy.clone()];
        layout.added.insert(copy, layout.files.tree[path].clone());
    }
    Ok(layout)
}

/// The name under which the compiler sees the entry, if that is not its own.
pub(super) fn name_with_ending(language: &Language, path: &str) -> Option<String> {
    let endings = language.extensions();
    let is_known = endings.iter().any(|ending| ending == paths::ending(path));
    (!is_known && language.compiles_with("{sources}")).then(|| format!("{path}.{}", endings[0]))
}

/// Removes the options that name a standard, since `rustc` refuses to be given two. It returns the last one's.
fn take_standard(options: &mut Vec<String>) -> Option<String> {
    let mut standard = None;
    let mut words = std::mem::take(options).into_iter();
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((name, value)) if STANDARD_OPTIONS.contains(&name) => standard = Some(value.to_owned()),
            None if STANDARD_OPTIONS.contains(&word.as_str()) => standard = words.next(),
            _ => options.push(word),
        }
    }
    standard
}
