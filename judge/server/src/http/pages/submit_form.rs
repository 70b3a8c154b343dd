//! The form that submits to a problem. It takes pasted text or files, and edits the files of an earlier submission.

use judge_engine::{HandIn, LanguageSummary};
use judge_report::text::{count, one_line};
use maud::{Markup, html};

use super::editable;
use super::frame::{alert, csrf, editor, options};
use super::hand_in::{Entered, FileFields, only_file};
use super::kept::{self, File};
use crate::http::access::Visitor;
use crate::http::error::{Cause, HttpError};
use crate::limits::BODY;
use crate::problems::ServedProblem;

/// The editors of one form hold this much. A file that does not fit is sent again as it is.
const EDITED_BYTES: usize = 512 << 10;
const EDITED_FILES: usize = 40;

/// A form that is refused comes back with all that was entered into it. The `conditions` are those of an assignment,
/// and `own_input` is the part that runs the program.
pub(super) fn submit_form(
    served: &ServedProblem,
    visitor: &Visitor,
    entered: &Entered,
    conditions: Markup,
    own_input: Markup,
    error: Option<&HttpError>,
) -> Markup {
    let languages = served.opened.languages();
    let (kept, files) = carried(entered, &languages);
    let pasted = entered.form.text("source");
    let takes_pasted = served.outline.hand_in.len() <= 1 && (files.is_empty() || !pasted.trim().is_empty());
    let choose = match (files.is_empty(), takes_pasted) {
        (false, _) => "Add or replace files",
        (true, true) => "or choose its files",
        (true, false) => "Choose the files",
    };
    html! { form #submit method="post" action="#submit" enctype="multipart/form-data" data-draft data-posted[entered.form.has("csrf")] {
        h2 { @if let Some((id, _)) = entered.earlier { "Edit submission " (id) } @else { "Submit" } }
        (alert(error))
        (conditions)
        (csrf(visitor))
        @if !kept.is_empty() { input type="hidden" name="kept" value=(kept); }
        @if takes_pasted {
            label for="source" { "Paste " (one_line(only_file(served).unwrap_or("your program"))) }
            (editor("source", &pasted))
        }
        (editors(entered, &files))
        div.fields {
            div {
                label for="files" { (choose) ", or a zip" }
                input #files name="files" type="file" multiple data-limit=(BODY.as_u64());
            }
            @if served.outline.hand_in.is_empty() { (language(entered, &languages)) }
            button.main { "Submit" }
        }
        @if !served.opened.problem().takes_whole_folders() { (entry(entered, error)) }
        (own_input)
    } }
}

/// Gives the value that keeps the chosen files, and all files of the form. If those that were chosen last cannot be
/// read or kept, the form has only the others.
fn carried(entered: &Entered, languages: &[LanguageSummary]) -> (String, Vec<File>) {
    let all =
        entered.chosen(languages).ok().and_then(|chosen| Some((kept::pack(chosen.contents())?, chosen)));
    let (kept, chosen) = all.unwrap_or_else(|| {
        let mut before = HandIn::default();
        entered.kept().unwrap_or_default().into_iter().for_each(|(name, bytes)| before.add_file(name, bytes));
        (kept::pack(before.contents()).unwrap_or_default(), before)
    });
    (kept, entered.files(&chosen, languages))
}

fn editors(entered: &Entered, files: &[File]) -> Markup {
    let mut room = (EDITED_FILES, EDITED_BYTES);
    let mut text_within_room = |bytes: &[u8]| {
        let left = (room.0.checked_sub(1)?, room.1.checked_sub(bytes.len())?);
        editable::text_of(bytes).inspect(|_| room = left)
    };
    html! { @for (name, bytes) in files {
        @let FileFields { text: field, left_out } = FileFields::of(name, bytes);
        @let text = text_within_room(bytes);
        div.file-name {
            label for=[text.as_ref().map(|_| &field)] { code { (one_line(name)) } }
            label {
                input type="checkbox" name=(left_out) checked[entered.form.has(&left_out)]
                    aria-label={ "Leave out " (one_line(name)) };
                " Leave out"
            }
        }
        @match text {
            Some(_) if entered.form.has(&field) => (editor(&field, &entered.form.text(&field))),
            Some(text) => (editor(&field, &text)),
            None => small.dim { "Its " (count(bytes.len(), "byte")) " cannot be edited here, and are sent as they are." },
        }
    } }
}

/// The page's script presets the list with the language that was chosen last, and then says so in the field `preset`.
fn language(entered: &Entered, languages: &[LanguageSummary]) -> Markup {
    let offered = languages.iter().map(|language| (language.id.as_str(), language.name.as_str()));
    html! { div {
        input type="hidden" name="preset";
        label for="language" { "Language" }
        select #language name="language" data-preset[entered.earlier.is_none()] {
            (options([("", "as the judge finds it")].into_iter().chain(offered), entered.language().as_deref()))
        }
    } }
}

fn entry(entered: &Entered, error: Option<&HttpError>) -> Markup {
    let is_asked_for = error.is_some_and(|error| error.cause == Some(Cause::Entry));
    html! { details.source open[is_asked_for || entered.entry().is_some()] {
        summary { "Choose among several programs" }
        label for="entry" { "Entry: the file to start from" }
        input #entry name="entry" value=[entered.entry()];
    } }
}
