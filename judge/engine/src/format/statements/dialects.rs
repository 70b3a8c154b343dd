//! Reads a statement's text, in whichever dialect, as Markdown.

use std::collections::BTreeMap;
use std::path::Path;

use judge_statement::{Converted, code_block, tighten_formulas, to_markdown};
use serde::Deserialize;

use super::library_checker;
use crate::config::SETTINGS_LIMIT;
use crate::error::Result;
use crate::problem::{Dialect, Problem, PublicFile};

/// Polygon's sections between the legend and the samples, each with the command that gives its heading.
const SECTIONS: [(&str, &str); 4] = [
    ("input", "InputFile"),
    ("output", "OutputFile"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
];
const MOST_EXAMPLES: usize = 50;

/// Reads the text at `path`. LaTeX that is past a limit is given as source, with a warning.
pub(crate) fn read_statement(
    problem: &Problem,
    path: &Path,
    dialect: Dialect,
    language: Option<&str>,
) -> Result<Converted> {
    let source = read(problem, path)?;
    let folder = path.parent().unwrap_or(path);
    let latex = |whole: &str| {
        let mut include = |name: &str| {
            let mut names = [format!("{name}.tex"), name.to_owned()].into_iter();
            names.find_map(|name| read(problem, &folder.join(name)).ok())
        };
        to_markdown(whole, &mut include).unwrap_or_else(|refusal| Converted {
            text: code_block("latex", &source) + "\n",
            warnings: vec![format!("it is shown as source: {refusal}")],
        })
    };
    let text = match dialect {
        Dialect::Latex => return Ok(latex(&source)),
        Dialect::PolygonSections => return Ok(latex(&joined_sections(problem, folder))),
        Dialect::Markdown => source,
        // Hydro embeds a PDF as `@[pdf](file://NAME)`.
        Dialect::ContestMarkdown => {
            tighten_formulas(&source).replace("@[pdf](", "[The statement, as a PDF](")
        }
        Dialect::LibraryChecker => {
            tighten_formulas(&library_checker::markdown(&source, language, &problem.folder))
        }
    };
    Ok(Converted { text, warnings: Vec::new() })
}

/// Reads a file with the problem's constants filled in. LaTeX names them as `\constant{NAME}`.
fn read(problem: &Problem, path: &Path) -> Result<String> {
    let mut text = PublicFile::find(&problem.folder, path)?.text()?;
    if !problem.constants.values.is_empty() {
        text = regex!(r"\\constant\{([\w.]+)\}").replace_all(&text, "{{$1}}").into_owned();
    }
    problem.constants.fill(text, problem.folder.join(path))
}

/// Writes the LaTeX that includes Polygon's sections in their order.
fn joined_sections(problem: &Problem, folder: &Path) -> String {
    let has = |name: &str| read(problem, &folder.join(name)).is_ok_and(|text| !text.trim().is_empty());
    let section = |(name, heading): (&str, &str)| match has(&format!("{name}.tex")) {
        true => format!("\\{heading} {{\\input{{{name}}}}}\n\n"),
        false => String::new(),
    };
    let examples = (1..=MOST_EXAMPLES).map(|number| format!("example.{number:02}"));
    let examples = examples.take_while(|name| problem.folder.join(folder).join(name).is_file());
    let examples = String::from_iter(examples.map(|name| format!("\\exmpfile{{{name}}}{{{name}.a}}")));
    let samples =
        if examples.is_empty() { "\\remainingsamples".to_owned() } else { format!("\\Examples {examples}") };
    let title = section(("name", "problemname"));
    let middle = String::from_iter(SECTIONS.map(section));
    format!("{title}\\input{{legend}}\n\n{middle}{samples}\n\n{}", section(("notes", "Notes")))
}

/// Gives the problem's name in a language, if its `problem.yaml` has one for each.
pub(crate) fn translated_title(problem: &Problem, language: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Names {
        name: BTreeMap<String, String>,
    }
    let text = problem.folder.join("problem.yaml").read(SETTINGS_LIMIT).ok()?.into_string().ok()?;
    serde_saphyr::from_str::<Names>(&text).ok()?.name.remove(language)
}
