//! Writes the statement with its pictures, and the attachments.

use std::collections::{BTreeMap, BTreeSet};

use super::latex;
use super::package::{Package, PackageVersion, allowed_name};
use crate::error::Result;
use crate::location::Location;
use crate::problem::{Constants, Problem, read_tree};
use crate::text::DATA_LIMIT;

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "svg", "pdf", "gif"];
const FORMS: &[&str] = &["md", "tex", "pdf"];

/// Returns the problem's name in each language in which the package has a statement.
pub(super) fn write(problem: &Problem, package: &mut Package) -> Result<BTreeMap<String, String>> {
    let attachments = problem.folder.join("attachments");
    if attachments.is_dir() {
        package.write_tree("attachments", &read_tree(&attachments, &Constants::default())?)?;
    }
    let mut names = BTreeMap::new();
    for (language, file) in statements(problem)? {
        let name = write_one(problem, &language, &file, package)?;
        names.insert(language, name.unwrap_or(problem.title().to_owned()));
    }
    if names.is_empty() {
        package.lose("statement", "the problem has no statement, so the package's only says that");
        write_markdown("en", "This problem has no statement.\n", package)?;
        names.insert("en".to_owned(), problem.title().to_owned());
    }
    Ok(names)
}

/// The problem's statements by the codes of their languages. One whose name gives no language counts as English.
fn statements(problem: &Problem) -> Result<BTreeMap<String, Location>> {
    let Some(main) = problem.statement.clone().filter(Location::is_file) else { return Ok(BTreeMap::new()) };
    let language = |file: &Location| {
        let name = file.name();
        Some(regex!(r"\Aproblem\.([a-z]{2,3}(?:-[A-Z]{2})?)\.\w+\z").captures(&name)?[1].to_owned())
    };
    let others = main.parent().entries()?.into_iter().filter(|file| file.has_ending(FORMS));
    let mut all: BTreeMap<_, _> = others.filter_map(|file| Some((language(&file)?, file))).collect();
    all.insert(language(&main).unwrap_or("en".to_owned()), main);
    Ok(all)
}

/// Returns the problem's name, if the statement gives it as plain text.
fn write_one(
    problem: &Problem,
    language: &str,
    file: &Location,
    package: &mut Package,
) -> Result<Option<String>> {
    if file.has_ending(&["pdf"]) && package.version == PackageVersion::Modern {
        package.warn("the statement is a PDF, and BAPCtools reads only LaTeX");
        package.write(&format!("statement/problem.{language}.pdf"), file.bytes(DATA_LIMIT)?)?;
        return Ok(None);
    } else if !file.has_ending(&["md", "tex"]) {
        let name = package.free_name("attachments", &file.name());
        package.lose(
            "statement",
            format!("this version takes no statement like {name}, so that is an attachment"),
        );
        package.write(&format!("attachments/{name}"), file.bytes(DATA_LIMIT)?)?;
        write_markdown(language, &format!("The statement is in the attachment `{name}`.\n"), package)?;
        return Ok(None);
    }
    let text = filled(problem, file)?;
    write_used_files(problem, &file.parent(), &text, package)?;
    if file.has_ending(&["tex"]) {
        write_latex(language, &latex::without_polygons_commands(&text), package)?;
        let name = regex!(r"(?m)^[^%\n]*\\problemname\{([^{}\\$]+)\}").captures(&text);
        return Ok(name.map(|name| name[1].trim().to_owned()).filter(|name| !name.is_empty()));
    } else if package.version == PackageVersion::Modern {
        let lost = "the targets of links, HTML and pictures in SVG";
        package.lose("statement", format!("Markdown is turned into LaTeX for BAPCtools, without {lost}"));
    }
    // The other judge puts the problem's name above the statement.
    write_markdown(language, &regex!(r"\A\s*# .*\n+").replace(&text, ""), package)?;
    Ok(None)
}

fn write_markdown(language: &str, text: &str, package: &Package) -> Result<()> {
    match package.version {
        PackageVersion::Modern => write_latex(language, &latex::of_markdown(text), package),
        PackageVersion::Draft => package.write(&format!("statement/problem.{language}.md"), text),
    }
}

fn write_latex(language: &str, text: &str, package: &Package) -> Result<()> {
    // Without an argument, the command takes the name from `problem.yaml`.
    let heading = if text.contains("\\problemname") { "" } else { "\\problemname{}\n\n" };
    package.write(&format!("statement/problem.{language}.tex"), format!("{heading}{text}"))
}

/// The text of the file with the problem's constants filled in, since the package has none.
fn filled(problem: &Problem, file: &Location) -> Result<String> {
    let text = file.read(DATA_LIMIT)?.into_string()?;
    let value = |found: &regex_lite::Captures| {
        problem
            .constants
            .values
            .get(&found[1])
            .map_or(found[0].to_owned(), |_| format!("{{{{{}}}}}", &found[1]))
    };
    problem.constants.fill(regex!(r"\\constant\{([\w.]+)\}").replace_all(&text, value).into_owned(), file)
}

/// Copies the pictures and the pieces of LaTeX that `text` names, if they lie in its `folder` or below that.
fn write_used_files(problem: &Problem, folder: &Location, text: &str, package: &mut Package) -> Result<()> {
    let is_inside = |file: &Location| {
        let real = |place: &Location| std::path::Path::new(".").join(place.path()).canonicalize().ok();
        file.is_bundled()
            || real(file).zip(real(&problem.folder)).is_some_and(|(file, top)| file.starts_with(top))
    };
    let names = regex!(r#"[({"](?:\./)?(\w[\w./-]*)"#).captures_iter(text).map(|found| found[1].to_owned());
    for name in BTreeSet::from_iter(names) {
        if name.split('/').any(|part| part != allowed_name(part)) {
            continue;
        }
        // LaTeX finds a file without its ending.
        let endings = PICTURES.iter().chain(&["tex", "tikz"]);
        let with_ending = |ending: &&str| match name.ends_with(&format!(".{ending}")) {
            true => name.clone(),
            false => format!("{name}.{ending}"),
        };
        for name in endings.map(with_ending).filter(|name| !name.starts_with("problem.")) {
            let file = folder.join(&name);
            let path = format!("statement/{name}");
            if !file.is_file() || !is_inside(&file) || package.has(&path) {
                continue;
            } else if file.has_ending(PICTURES) {
                package.write(&path, file.bytes(DATA_LIMIT)?)?;
            } else {
                let piece = filled(problem, &file)?;
                package.write(&path, &piece)?;
                write_used_files(problem, folder, &piece, package)?;
            }
        }
    }
    Ok(())
}
