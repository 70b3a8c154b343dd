//! A problem's statements, read and ready to be shown. Reading never fails: a fault becomes a warning.

mod files;
pub(super) mod samples;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use judge_statement::{Flavor, Sample, Target, escape, has_sample_blocks, place_samples, to_html};

pub use self::files::Attachment;
use super::context::Context;
use crate::error::{Error, Result};
use crate::format::{language_name, language_tag, read_statement, translated_title};
use crate::location::Location;
use crate::problem::{Dialect, Problem, PublicFile, Translation};
use crate::units::show_size;

/// No further language is read once the statements so far, with their samples, have this size.
const TRANSLATIONS_LIMIT: ByteSize = ByteSize::mib(4);

/// All that is shown of a problem, apart from its limits.
pub struct Statements {
    /// There is at least one. The first is shown unless the reader chooses another.
    pub translations: Vec<Statement>,
    /// They are the same in each language. A statement that has samples in its text does not show these.
    pub samples: Vec<Sample>,
    /// They are in the order of their names.
    pub attachments: Vec<Attachment>,
    /// What is wrong with the samples and the attachments.
    warnings: Vec<String>,
    top: Location,
}

/// The statement in one language.
pub struct Statement {
    /// A tag such as `en`, if the problem says which language it is.
    pub language: Option<String>,
    /// Its text in Markdown, with the samples that it asks for. Without a text, this is the title.
    pub text: String,
    /// The text after its title, and followed by the other samples.
    pub whole: String,
    /// The problem may have it as a PDF, besides the text or in its place.
    pub pdf: Option<PublicFile>,
    warnings: Vec<String>,
    path: PathBuf,
    flavor: Flavor,
}

/// A statement in HTML.
pub struct RenderedStatement {
    /// It runs no script, and loads only the `files`.
    pub html: String,
    /// The keys are the addresses by which the statement names them.
    pub files: BTreeMap<String, PublicFile>,
    /// Each names a file, and says what of it is not shown as it was meant to be.
    pub warnings: Vec<String>,
}

impl Statements {
    /// Reads them with the samples that are stored, and runs nothing.
    pub fn stored(problem: &Problem) -> Self {
        Self::new(problem, samples::stored(problem))
    }

    /// Reads them, and has the problem's programs make the samples that are not stored.
    pub fn complete(context: &Context) -> Result<Self> {
        match samples::made(context) {
            Ok(samples) => Ok(Self::new(context.problem, samples)),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(error) => {
                let mut statements = Self::stored(context.problem);
                let warning = format!("the samples cannot be made: {error}");
                statements
                    .warnings
                    .extend(warning.lines().next().map(|line| line.trim_end_matches(':').to_owned()));
                Ok(statements)
            }
        }
    }

    pub(super) fn new(problem: &Problem, samples: Vec<Sample>) -> Self {
        let mut warnings = Vec::new();
        let attachments = files::attachments(problem, &mut warnings);
        let read = |translation: &Translation| Statement::read(problem, translation, &samples);
        let mut translations = Vec::new();
        let mut size = ByteSize(0);
        for translation in &problem.statements.translations {
            if size > TRANSLATIONS_LIMIT {
                let limit = show_size(TRANSLATIONS_LIMIT);
                warnings.push(format!(
                    "some languages are left out: the statements are past the limit of {limit} in all"
                ));
                break;
            }
            let statement = read(translation);
            size += statement.whole.len() as u64;
            translations.push(statement);
        }
        if translations.is_empty() {
            translations.push(read(&Translation::default()));
        }
        Self { translations, samples, attachments, warnings, top: problem.folder.clone() }
    }

    /// Gives the position of the statement in a language such as `sv` or `swedish`, or else of the usual one.
    pub fn choose(&self, language: Option<&str>) -> Result<usize> {
        let Some(asked) = language else { return Ok(0) };
        let tag = language_tag(asked).unwrap_or_default().to_lowercase();
        let tags =
            || self.translations.iter().map(|own| own.language.as_deref().unwrap_or("?").to_lowercase());
        let regional = || tags().position(|own| own.split('-').next() == Some(&tag));
        tags().position(|own| own == tag).or_else(regional).ok_or_else(|| {
            let others = match self.languages().join(", ") {
                known if known.is_empty() => "the problem does not say which language it is in".to_owned(),
                known => format!("there is one in {known}"),
            };
            Error::Request(format!(
                "there is no statement in `{}`; {others}",
                String::from_iter(asked.chars().take(40))
            ))
        })
    }

    /// The tags of the languages that can be chosen.
    pub fn languages(&self) -> Vec<String> {
        self.translations.iter().filter_map(|own| own.language.clone()).collect()
    }

    /// Lists what is wrong with a statement in Markdown. A page may have more warnings, on formulas and pictures.
    pub fn warnings_of_text(&self, statement: &Statement) -> Vec<String> {
        [&statement.warnings[..], &self.warnings].concat()
    }

    /// Converts `markdown`, which is the `statement`'s whole text or a copy made safe to show. `address` tells where a
    /// page finds a file.
    pub fn render(
        &self,
        statement: &Statement,
        markdown: &str,
        address: &mut (dyn FnMut(&PublicFile) -> Option<String> + Send),
    ) -> RenderedStatement {
        let folder = statement.path.parent().unwrap_or(Path::new(""));
        let mut found: BTreeMap<String, Option<PublicFile>> = BTreeMap::new();
        let converted = to_html(markdown, statement.flavor, &mut |name| {
            let find = || files::named_file(&self.top, folder, &self.attachments, name);
            let file = found.entry(name.to_owned()).or_insert_with(find).as_ref()?;
            let address = address(file)?;
            Some(if file.is_picture() {
                Target::Picture(address)
            } else {
                Target::Download(address, file.name().to_owned())
            })
        });
        let files = found.into_iter().filter_map(|(name, file)| Some((name, file?))).collect();
        let mut warnings = self.warnings_of_text(statement);
        warnings.extend(about(&statement.path, converted.warnings));
        RenderedStatement { html: converted.text, files, warnings }
    }
}

impl Statement {
    fn read(problem: &Problem, translation: &Translation, samples: &[Sample]) -> Self {
        let language = translation.language.as_deref();
        let title = language.and_then(|language| translated_title(problem, language));
        let heading = format!("# {}\n", escape(title.as_deref().unwrap_or(problem.title())));
        let (path, dialect) = translation.text.clone().unwrap_or((PathBuf::new(), Dialect::Markdown));
        let mut warnings = Vec::new();
        let mut source = heading.clone();
        match translation.text.as_ref().map(|_| read_statement(problem, &path, dialect, language)) {
            Some(Ok(converted)) => {
                warnings.extend(about(&path, converted.warnings));
                source = converted.text;
            }
            Some(Err(error)) => {
                warnings.push(error.to_string());
                source += "\nThe statement cannot be shown.\n";
            }
            None => {}
        }
        let pdf = translation.pdf.as_ref().map(|path| PublicFile::find(&problem.folder, path));
        let pdf = pdf.and_then(|found| found.map_err(|error| warnings.push(error.to_string())).ok());

        let (text, other_samples) = place_samples(&source, samples);
        let mut whole =
            if text.trim_start().starts_with("# ") { text.clone() } else { format!("{heading}\n{text}") };
        if !other_samples.is_empty() && !has_own_samples(problem, &source) {
            whole = format!("{}\n\n## Samples\n\n{other_samples}\n", whole.trim_end());
        }
        let flavor = match dialect {
            Dialect::Markdown => Flavor::Prose,
            Dialect::LibraryChecker => Flavor::FormulasInCode,
            _ => Flavor::Contest,
        };
        Self { language: translation.language.clone(), text, whole, pdf, warnings, path, flavor }
    }

    /// Says where its PDF is, in a paragraph of Markdown, if it has one.
    pub fn note_on_pdf(&self) -> Option<String> {
        let also = if self.is_only_pdf() { "" } else { " also" };
        self.pdf.as_ref().map(|pdf| format!("\nThe statement is{also} in {}.\n", pdf.place()))
    }

    /// Whether it has a PDF and no text.
    pub fn is_only_pdf(&self) -> bool {
        self.pdf.is_some() && self.path.as_os_str().is_empty()
    }

    /// The name of its language, for that language's readers.
    pub fn language_name(&self) -> String {
        self.language.as_deref().map_or("Original".to_owned(), language_name)
    }
}

/// A statement with a heading such as "Example" has its samples there. That of a Kattis package never has.
fn has_own_samples(problem: &Problem, source: &str) -> bool {
    let has_heading = ["# Sample", "# Example"].iter().any(|heading| source.contains(heading));
    has_sample_blocks(source) || (has_heading && problem.statements.sample_folder.is_none())
}

fn about(path: &Path, warnings: Vec<String>) -> impl Iterator<Item = String> {
    warnings.into_iter().map(move |warning| format!("{}: {warning}", path.display()))
}
