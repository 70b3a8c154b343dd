//! A package of Polygon, which `problem.xml` describes. A full package stores its tests, and a standard one only those
//! that were written by hand.

mod solutions;
mod tests;
mod xml;

use self::xml::Element;
use super::loader::{Loader, read_text};
use super::subtasks::set_tests;
use crate::config::Text;
use crate::error::Result;
use crate::problem::Protocol;

pub(super) const SETTINGS: &str = "problem.xml";

pub(super) fn load(loader: &mut Loader) -> Result<()> {
    let file = loader.at(SETTINGS);
    let text = Text::new(&file, read_text(&file)?);
    let document = xml::parse(&text)?;
    let top = Element::top(&document, &text);
    let judging = top.child("judging")?;
    if judging.number("run-count")?.is_some_and(|runs| runs != 1.0) {
        return Err(judging.error("problems that run a solution twice (`run-count`) are not supported"));
    }
    let testsets = judging.all("testset");
    let testset = testsets.iter().find(|set| set.get("name") == Some("tests")).or(testsets.first());
    let testset = *testset.ok_or_else(|| judging.error("it has no <testset>"))?;

    let names = top.all("names/name");
    let name = names.iter().find(|name| name.get("language") == Some("english")).or(names.first());
    if let Some(title) = name.and_then(|name| name.get("value")) {
        loader.problem.title = title.to_owned();
    }
    let milliseconds = testset.child("time-limit")?.content_number()?;
    loader.set_limits(
        &file,
        Some(milliseconds / 1000.0),
        Some(testset.child("memory-limit")?.content_number()?),
    )?;
    loader.surroundings.header_folders.push(loader.at("files"));
    loader.start_generators_in("files", &["files"]);
    link_graders(loader, top)?;
    add_checks(loader, top, judging)?;
    let subtasks = tests::read(loader, top, testset)?;
    solutions::add(loader, top, &subtasks)?;
    set_tests(&mut loader.problem, subtasks, &file)
}

/// A grader is a resource that is marked for the solutions.
fn link_graders(loader: &mut Loader, top: Element) -> Result<()> {
    let is_for_solutions =
        |file: &Element| file.all("assets/asset").iter().any(|asset| asset.get("name") == Some("solution"));
    let resources = top.all("files/resources/file").into_iter().filter(is_for_solutions);
    let files = resources.map(|file| loader.file(file.attribute("path")?)).collect::<Result<Vec<_>>>()?;
    if files.is_empty() { Ok(()) } else { loader.link_graders(&files, "solution") }
}

fn add_checks(loader: &mut Loader, top: Element, judging: Element) -> Result<()> {
    let file = |key: &str, stream: &str| judging.get(key).filter(|name| *name != stream).unwrap_or_default();
    match top.all("assets/interactor").first() {
        Some(interactor) => loader.interact_with(xml::sources(loader, *interactor)?, Protocol::Testlib, &[]),
        None => loader.set_files(
            loader.at(SETTINGS),
            file("input-file", "stdin"),
            file("output-file", "stdout"),
        )?,
    }
    if let Some(&checker) = top.all("assets/checker").first() {
        if let Some(kind) = checker.get("type").filter(|kind| *kind != "testlib") {
            return Err(checker.error(format!("a checker of the type `{kind}` is not supported")));
        }
        loader.check_with(xml::sources(loader, checker)?, Protocol::Testlib, &[]);
    }
    Ok(())
}
