//! A problem's statements as the service shows them. They are converted once, when the problem is opened.

use std::collections::BTreeMap;

use judge_engine::Error;
use judge_engine::internal::{PublicFile, RenderedStatement, Statement, Statements};
use judge_report::internal::statement_body;
use tracing::warn;

use crate::percent::escaped;

pub(crate) struct ServedStatements {
    pub(crate) all: Statements,
    /// There is one for each of the translations, in their order.
    rendered: Vec<RenderedStatement>,
    /// Only these files are served. The keys are their paths within the problem.
    files: BTreeMap<String, PublicFile>,
}

impl ServedStatements {
    pub(super) fn new(id: &str, all: Statements) -> Self {
        let pdfs = all.translations.iter().filter_map(|statement| statement.pdf.as_ref());
        let mut files = BTreeMap::from_iter(pdfs.map(|pdf| (pdf.path().to_owned(), pdf.clone())));
        // The address is relative to the problem's page, so it also holds within any assignment.
        let mut address = |file: &PublicFile| {
            files.insert(file.path().to_owned(), file.clone());
            Some(format!("./{}{}", escaped(id), file_address(file)))
        };
        let rendered =
            Vec::from_iter(all.translations.iter().map(|own| statement_body(&all, own, &mut address)));
        if let Some(cause) = rendered.iter().find_map(|own| own.warnings.first()) {
            warn!(problem = id, cause, "statement is not shown in full");
        }
        Self { all, rendered, files }
    }

    /// Gives the statement that is shown unless the reader chooses another.
    pub(crate) fn usual(&self) -> (&Statement, &RenderedStatement) {
        (&self.all.translations[0], &self.rendered[0])
    }

    pub(crate) fn choose(&self, language: Option<&str>) -> Result<(&Statement, &RenderedStatement), Error> {
        let position = self.all.choose(language)?;
        Ok((&self.all.translations[position], &self.rendered[position]))
    }

    pub(crate) fn file(&self, path: &str) -> Option<&PublicFile> {
        self.files.get(path)
    }
}

/// Gives what follows the problem's address in that of a file.
pub(crate) fn file_address(file: &PublicFile) -> String {
    format!("/files/{}", Vec::from_iter(file.path().split('/').map(escaped)).join("/"))
}
