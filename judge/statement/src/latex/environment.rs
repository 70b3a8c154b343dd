//! Tells what an environment is, and what it means for its contents.

use super::picture;
use crate::tex::{Cursor, Node, source};

pub(super) enum Kind {
    Formula {
        is_display: bool,
    },
    List {
        is_numbered: bool,
    },
    Table,
    Quotation,
    /// Only TeX can draw it.
    Drawing,
    /// It describes the solution, and is left out.
    Solution,
    /// It only places its contents on paper.
    Layout,
    Unknown,
}

/// What the environments around a node mean for it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// In a table's cell, everything must fit on one line of Markdown.
    pub(super) is_in_cell: bool,
    /// The word that a caption starts with, if it is numbered.
    pub(super) caption: Option<&'static str>,
    /// The share of the text's width that there is.
    pub(super) room: f64,
}

impl Place {
    pub(super) const TOP: Self = Self { is_in_cell: false, caption: Some("Figure"), room: 1.0 };

    /// Enters the environment with this `name`, and takes the arguments that only lay it out from its `body`.
    pub(super) fn enter(&mut self, name: &str, body: &mut Cursor) -> Kind {
        match name.trim_end_matches('*') {
            "math" => return Kind::Formula { is_display: false },
            "displaymath" | "equation" | "align" | "alignat" | "flalign" | "eqnarray" | "gather"
            | "multline" => {
                return Kind::Formula { is_display: true };
            }
            "itemize" | "description" | "compactitem" => return Kind::List { is_numbered: false },
            "enumerate" | "compactenum" => return Kind::List { is_numbered: true },
            "tabular" | "longtable" | "tabularx" | "tabulary" => {
                if ["tabular*", "tabularx", "tabulary"].contains(&name) {
                    body.argument();
                }
                return Kind::Table;
            }
            "quote" | "quotation" | "verse" => return Kind::Quotation,
            "tikzpicture" | "picture" | "pspicture" | "asy" => return Kind::Drawing,
            "tutorial" | "solution" => return Kind::Solution,
            "minipage" | "subfigure" => {
                while body.optional().is_some() {}
                self.narrow(body.argument());
                self.caption = self.caption.filter(|_| name == "minipage");
            }
            "wrapfigure" | "wraptable" => {
                body.optional();
                body.argument();
                body.optional();
                self.narrow(body.argument());
            }
            "figure" | "table" => {
                body.optional();
                self.caption = Some(if name.starts_with("table") { "Table" } else { "Figure" });
            }
            "multicols" | "otherlanguage" | "spacing" | "adjustbox" => {
                body.argument();
            }
            "center" | "centering" | "flushleft" | "flushright" | "document" | "samepage" | "small"
            | "framed" => {}
            _ => return Kind::Unknown,
        }
        Kind::Layout
    }

    fn narrow(&mut self, width: &[Node]) {
        self.room = picture::share(&source(width), self.room).unwrap_or(self.room);
    }
}
