//! The statement on a problem's page, and the files that go with it.

use axum::http::HeaderValue;
use axum::http::header::CONTENT_SECURITY_POLICY;
use judge_engine::internal::PublicFile;
use judge_engine::{show_size, show_time};
use judge_report::internal::{Outline, pdf_link};
use judge_report::text::{one_line, some_of};
use judge_statement::Flavor;
use maud::{Markup, PreEscaped, html};

use crate::http::download::download;
use crate::http::error::{HttpError, HttpResult};
use crate::http::scope::OwnProblem;
use crate::percent::escaped;
use crate::store::Caller;

/// Should a browser open an SVG picture as a page, it runs no script and belongs to no site.
const FILE_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// A `language` that the problem lacks gives the usual statement, so that a link never leads to an error.
pub(super) fn article(own: &OwnProblem, caller: &Caller, language: Option<&str>) -> Markup {
    let OwnProblem { served, within } = own;
    let statements = &served.statements;
    let (statement, rendered) = statements.choose(language).unwrap_or(statements.usual());
    let address = own.address();
    let query = |language: &Option<String>| {
        language.as_ref().map_or(String::new(), |tag| format!("?lang={}", escaped(tag)))
    };
    let is_staff = within.as_ref().map_or(caller.is_teacher(), |own| own.membership.is_staff());
    let limits = served.opened.limits();
    let Outline { hand_in, provided, .. } = &served.outline;
    html! { article {
        @if statements.all.translations.len() > 1 {
            p.languages role="group" aria-label="The statement's language" { @for other in &statements.all.translations {
                @let is_shown = other.language == statement.language;
                a href={ (address) (query(&other.language)) } lang=[&other.language] aria-current=[is_shown.then_some("true")] {
                    (other.language_name())
                }
            } }
        }
        @if is_staff && !rendered.warnings.is_empty() { details.note {
            summary { "Parts of this statement cannot be shown. Only the staff see this note." }
            ul { @for warning in &rendered.warnings { li { (one_line(warning)) } } }
        } }
        (PreEscaped(&rendered.html))
        @if statement.pdf.is_some() {
            @let is_usual = statement.language == statements.usual().0.language;
            (pdf_link(&format!("{address}/statement.pdf{}", if is_usual { String::new() } else { query(&statement.language) })))
        }
        @if !hand_in.is_empty() || !provided.is_empty() { h2 { "Files" } }
        @if !hand_in.is_empty() { p { "Hand in " (some_of(hand_in)) "." } }
        @if !provided.is_empty() { p { "The judge adds these, in place of any of yours: " (some_of(provided)) "." } }
        h2 { "Limits" }
        p {
            (served.opened.problem().subject_of_limits()) " has " (show_time(limits.cpu)) " of CPU time, "
            (show_size(limits.memory)) " of memory and " (show_size(limits.output)) " of output."
        }
    } }
}

/// Shows a teacher's Markdown that has no files, such as an assignment's instructions.
pub(super) fn instructions(markdown: &str) -> Markup {
    html! { div.statement { (PreEscaped(judge_statement::to_html(markdown, Flavor::Prose, &mut |_| None).text)) } }
}

/// Sends a file to be saved under this `name`. A page can still show it as a picture.
pub(super) fn send(file: &PublicFile, name: &str) -> HttpResult {
    let bytes =
        file.bytes().map_err(|_| HttpError::not_found("this file of the problem is no longer there"))?;
    let mut response = download(name, file.media_type(), bytes);
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(FILE_POLICY));
    Ok(response)
}
