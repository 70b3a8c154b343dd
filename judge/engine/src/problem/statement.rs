//! Where a problem's statements are, and the files that go with them.

use std::path::PathBuf;

/// All paths start at the problem's folder. Nothing is read until a statement is shown.
#[derive(Debug, Default)]
pub(crate) struct StatementFiles {
    /// The one that is shown unless the reader chooses another comes first.
    pub(crate) translations: Vec<Translation>,
    /// Whoever may read the statement may download the files in these folders.
    pub(crate) attachment_folders: Vec<PathBuf>,
    /// If this is set, the samples are the files in this folder, and not the tests that are not hidden.
    pub(crate) sample_folder: Option<PathBuf>,
}

/// The statement in one language.
#[derive(Debug, Clone, Default)]
pub(crate) struct Translation {
    /// A tag such as `en` or `pt-BR`, if the problem says which language it is.
    pub(crate) language: Option<String>,
    pub(crate) text: Option<(PathBuf, Dialect)>,
    pub(crate) pdf: Option<PathBuf>,
}

/// How the text of a statement is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// The judge's own `statement.md`.
    Markdown,
    /// Markdown that was written for MathJax or KaTeX.
    ContestMarkdown,
    /// Markdown in several languages, with commands such as `@{lang.en}`.
    LibraryChecker,
    Latex,
    /// The path is that of `legend.tex`, and each other section has a file beside it.
    PolygonSections,
}
