//! Finds the statements in a problem's folder, by the names that each format gives them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::languages::{known_tag, language_tag};
use super::library_checker;
use crate::location::Location;
use crate::problem::{Dialect, Problem, PublicFile, StatementFiles, Translation, is_about_the_solution};

const MOST_LANGUAGES: usize = 100;

/// Finds the problem's statements, whatever its format. A folder that cannot be read has none.
pub(in crate::format) fn find_statements(problem: &mut Problem) {
    let mut found = Found { top: &problem.folder, translations: BTreeMap::new() };
    found.kattis();
    let is_kattis = !found.translations.is_empty();
    if found.translations.is_empty() {
        found.text(None, "statement.md", Dialect::Markdown);
    }
    if found.translations.is_empty() {
        found.polygon();
        found.library_checker();
        found.hydro();
        found.tps_and_cms(&problem.id);
    }
    if let Some(file) = problem.statement.as_ref().filter(|_| found.translations.is_empty()) {
        found.named_by_loader(file);
    }
    let mut translations = Vec::from_iter(found.translations.into_values());
    translations
        .sort_by_key(|own| (own.language.as_ref().is_some_and(|tag| !is_english(tag)), own.text.is_none()));
    translations.truncate(MOST_LANGUAGES);

    let first =
        translations.first().and_then(|own| own.text.as_ref().map(|(path, _)| path).or(own.pdf.as_ref()));
    if let Some(path) = first.filter(|_| !problem.has_statement()) {
        problem.statement = Some(problem.folder.join(path));
        problem.verification.warnings.retain(|(_, warning)| warning != "it has no statement");
    }
    let has = |name: &str| problem.folder.join(name).is_file();
    let is_package = has("problem.yaml") && !has("problem.toml");
    let sample_folder = PathBuf::from("data/sample");
    let has_samples = is_package && (is_kattis || problem.folder.join(&sample_folder).is_dir());
    let sample_folder = has_samples.then_some(sample_folder);
    problem.statements =
        StatementFiles { translations, attachment_folders: attachment_folders(problem), sample_folder };
}

fn is_english(tag: &str) -> bool {
    tag == "en" || tag.starts_with("en-")
}

/// An assignment's folders hold its tests under any name, so none of them is taken for attachments.
fn attachment_folders(problem: &Problem) -> Vec<PathBuf> {
    let has = |name: &str| problem.folder.join(name).is_file();
    let folders = [
        ("attachments", true),
        ("additional_file", true),
        ("att", has("task.yaml") || has("task.yaml.orig")),
        ("public", has("problem.json")),
    ];
    let is_there = |name: &str| !problem.assignment.is_folder && problem.folder.join(name).is_dir();
    folders
        .into_iter()
        .filter(|&(name, counts)| counts && is_there(name))
        .map(|(name, _)| name.into())
        .collect()
}

/// Of several texts or PDFs in one language, the first that is found counts.
struct Found<'a> {
    top: &'a Location,
    translations: BTreeMap<Option<String>, Translation>,
}

impl Found<'_> {
    /// Lists the names in one of the problem's folders.
    fn names_in(&self, folder: &str) -> Vec<String> {
        self.top.join(folder).entries().unwrap_or_default().iter().map(Location::name).collect()
    }

    /// Gives the translation that a file belongs to, if the file is there.
    fn translation(&mut self, language: Option<String>, path: &str) -> Option<&mut Translation> {
        let new = Translation { language: language.clone(), ..Translation::default() };
        self.top.join(path).is_file().then(|| self.translations.entry(language).or_insert(new))
    }

    fn text(&mut self, language: Option<String>, path: &str, dialect: Dialect) {
        if let Some(translation) = self.translation(language, path) {
            translation.text.get_or_insert((path.into(), dialect));
        }
    }

    fn pdf(&mut self, language: Option<String>, path: &str) {
        if let Some(translation) = self.translation(language, path) {
            translation.pdf.get_or_insert(path.into());
        }
    }

    /// `problem.tex` is in English, which old packages do not say.
    fn kattis(&mut self) {
        for ending in [".md", ".tex", ".pdf"] {
            for folder in ["statement", "problem_statement"] {
                for name in self.names_in(folder) {
                    let language =
                        match name.strip_prefix("problem").and_then(|rest| rest.strip_suffix(ending)) {
                            Some("") => Some("en".to_owned()),
                            other => other.and_then(|middle| language_tag(middle.strip_prefix('.')?)),
                        };
                    let path = format!("{folder}/{name}");
                    match ending {
                        _ if language.is_none() => {}
                        ".md" => self.text(language, &path, Dialect::ContestMarkdown),
                        ".tex" => self.text(language, &path, Dialect::Latex),
                        _ => self.pdf(language, &path),
                    }
                }
            }
        }
    }

    fn named_by_loader(&mut self, file: &Location) {
        let Some(path) = file.path().strip_prefix(self.top.path()).ok().and_then(Path::to_str) else {
            return;
        };
        match &*file.ending() {
            "pdf" => self.pdf(None, path),
            "tex" => self.text(None, path, Dialect::Latex),
            _ => self.text(None, path, Dialect::ContestMarkdown),
        }
    }

    fn polygon(&mut self) {
        for name in self.names_in("statement-sections") {
            self.text(
                language_tag(&name),
                &format!("statement-sections/{name}/legend.tex"),
                Dialect::PolygonSections,
            );
        }
        for name in self.names_in("statements") {
            self.text(language_tag(&name), &format!("statements/{name}/problem.tex"), Dialect::Latex);
        }
        for name in self.names_in("statements/.pdf") {
            self.pdf(language_tag(&name), &format!("statements/.pdf/{name}/problem.pdf"));
        }
    }

    fn library_checker(&mut self) {
        if !self.top.join(library_checker::SETTINGS).is_file() {
            return;
        }
        let text = PublicFile::find(self.top, Path::new("task.md")).and_then(|file| file.text());
        let languages = library_checker::languages(&text.unwrap_or_default());
        if languages.is_empty() {
            self.text(None, "task.md", Dialect::LibraryChecker);
        }
        for language in languages {
            self.text(Some(language), "task.md", Dialect::LibraryChecker);
        }
    }

    fn hydro(&mut self) {
        for name in self.names_in("") {
            let language =
                name.strip_prefix("problem_").and_then(|rest| known_tag(rest.strip_suffix(".md")?));
            if language.is_some() || name == "problem.md" {
                self.text(language, &name, Dialect::ContestMarkdown);
            }
        }
    }

    /// A PDF counts only if its name says that it is the statement, since pictures and solutions lie beside it.
    fn tps_and_cms(&mut self, id: &str) {
        self.text(None, "statement/index.md", Dialect::ContestMarkdown);
        for folder in ["statement", "testo"] {
            for name in self.names_in(folder) {
                let Some(stem) = name.strip_suffix(".pdf").filter(|_| !is_about_the_solution(name.as_ref()))
                else {
                    continue;
                };
                let path = format!("{folder}/{name}");
                let starts = ["statement", "testo", "index", id];
                let after_start =
                    starts.iter().find_map(|start| stem.strip_prefix(start)?.strip_prefix(['-', '_', '.']));
                if starts.contains(&stem) {
                    self.pdf(None, &path);
                } else if let Some(language) = known_tag(after_start.unwrap_or(stem)) {
                    self.pdf(Some(language), &path);
                }
            }
        }
    }
}
