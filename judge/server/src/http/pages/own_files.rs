//! What can be done with a submission's files: download them, edit them, and say which program among them is meant.

use std::sync::Arc;

use axum::extract::Path;
use judge_engine::HandIn;
use judge_report::text::{one_line, plain};
use maud::{Markup, html};

use super::frame::csrf;
use super::hand_in::add_missing_ending;
use crate::http::access::Visitor;
use crate::http::app::{App, Shared};
use crate::http::download::{download, zipped};
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::submission_id;
use crate::http::scope::problem_address;
use crate::problems::ServedProblem;
use crate::store::Submission;

/// A tie offers this many programs as buttons. Any other can be named in the editor.
const MOST_CHOICES: usize = 20;

/// A submission's files, under the names that its compiler saw.
pub(super) struct OwnFiles<'a> {
    submission: &'a Submission,
    pub(super) hand_in: HandIn,
    pub(super) served: Option<Arc<ServedProblem>>,
}

impl<'a> OwnFiles<'a> {
    /// Damaged sources give no files.
    pub(super) fn read(app: &App, submission: &'a Submission) -> HttpResult<Self> {
        let mut hand_in = app.database.hand_in(submission.id)?.unwrap_or_default();
        let served = app.problems.get(&submission.served);
        if let Some(served) = &served {
            add_missing_ending(&mut hand_in, &served.opened.languages());
        }
        Ok(Self { submission, hand_in, served })
    }

    pub(super) fn links(&self) -> Markup {
        html! { p.trail {
            @if self.served.is_some() { a href=(self.editor_address()) { "Edit and send again" } " · " }
            a href={ "/submissions/" (self.submission.id) "/files" } { "Download" } " · "
            a href="#sources" { "Sources" }
        } }
    }

    /// Asks which program is meant. A button sends the same files again, with that program as the entry.
    pub(super) fn question(&self, tie: &str, visitor: &Visitor) -> Markup {
        let is_own = self.submission.account == visitor.caller.id || !self.submission.is_for_staff;
        let served = self.served.as_ref().filter(|_| is_own);
        let entries = served.map(|served| served.opened.entries(&self.hand_in)).unwrap_or_default();
        html! { section.result.SKIP {
            p.verdict { "Which program is meant?" }
            p { "This submission has no mark: " (plain(tie)) "." }
            form.choices method="post" action=(self.editor_address()) {
                (csrf(visitor))
                @for entry in entries.iter().take(MOST_CHOICES) {
                    button.main name="entry" value=(entry) { "Judge " (one_line(entry)) }
                }
            }
        } }
    }

    fn editor_address(&self) -> String {
        let Submission { id, assignment, problem, .. } = self.submission;
        format!("{}?from={id}#submit", problem_address(*assignment, problem))
    }
}

/// Gives a lone file as it is, and several as a zip.
pub(super) async fn serve(app: Shared, visitor: Visitor, Path(id): Path<String>) -> HttpResult {
    let id = submission_id(&id)?;
    app.work(&visitor.caller, move |app, caller| {
        let hand_in = OwnFiles::read(app, &app.submission(caller, id, false)?)?.hand_in;
        match Vec::from_iter(hand_in.contents())[..] {
            [] => Err(HttpError::not_found("the files of this submission are damaged")),
            [(name, bytes)] if !name.contains('/') => Ok(download(name, "application/octet-stream", bytes)),
            _ => {
                let zip = zipped(&hand_in).map_err(HttpError::internal)?;
                Ok(download(&format!("submission-{id}.zip"), "application/zip", zip))
            }
        }
    })
    .await
}
