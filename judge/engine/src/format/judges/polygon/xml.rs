//! The elements of `problem.xml`, with errors that name the line.

use std::fmt::Display;

use roxmltree::{Document, Node};

use crate::config::Text;
use crate::error::{Error, Result};
use crate::format::judges::loader::Loader;
use crate::problem::Sources;

#[derive(Clone, Copy)]
pub(super) struct Element<'x> {
    node: Node<'x, 'x>,
    text: &'x Text,
}

pub(super) fn parse(text: &Text) -> Result<Document<'_>> {
    Document::parse(&text.text).map_err(|error| {
        text.error_on(Some(error.pos().row as usize), format!("it is not valid XML: {error}"))
    })
}

/// The program in the `<source>` of `element`.
pub(super) fn sources(loader: &Loader, element: Element) -> Result<Sources> {
    let source = element.child("source")?;
    let mut sources = loader.sources(loader.file(source.attribute("path")?)?);
    let kind = source.get("type").unwrap_or_default();
    if kind.starts_with("python.") {
        let is_second = kind.starts_with("python.2") || kind.starts_with("python.pypy2");
        sources.language = is_second.then(|| "python2".to_owned());
    }
    Ok(sources)
}

impl<'x> Element<'x> {
    pub(super) fn top(document: &'x Document<'x>, text: &'x Text) -> Self {
        Self { node: document.root_element(), text }
    }

    pub(super) fn error(self, cause: impl Display) -> Error {
        self.text.error_at(self.node.range().start, cause)
    }

    /// The elements at a path of names with `/` between them.
    pub(super) fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.iter().flat_map(|parent| parent.node.children());
            children.filter(|node| node.has_tag_name(name)).map(|node| Self { node, ..self }).collect()
        })
    }

    pub(super) fn child(self, name: &str) -> Result<Self> {
        let own = self.node.tag_name().name();
        self.all(name).first().copied().ok_or_else(|| self.error(format!("<{own}> lacks its <{name}>")))
    }

    pub(super) fn get(self, name: &str) -> Option<&'x str> {
        self.node.attribute(name)
    }

    pub(super) fn attribute(self, name: &str) -> Result<&'x str> {
        self.get(name).ok_or_else(|| self.error(format!("the attribute `{name}` is missing")))
    }

    pub(super) fn number(self, name: &str) -> Result<Option<f64>> {
        self.get(name).map(|value| self.parse(value)).transpose()
    }

    pub(super) fn content(self) -> &'x str {
        self.node.text().unwrap_or_default().trim()
    }

    pub(super) fn content_number(self) -> Result<f64> {
        self.parse(self.content())
    }

    fn parse(self, text: &str) -> Result<f64> {
        text.trim().parse().map_err(|_| self.error(format!("`{text:.40}` is not a number")))
    }
}
