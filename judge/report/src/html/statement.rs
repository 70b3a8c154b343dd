//! A problem's statement: the parts of the service's page, and the page of `judge show --html`.

use base64::Engine;
use judge_engine::internal::{PublicFile, RenderedStatement, Statement, Statements};
use judge_engine::{ByteSize, show_size};
use maud::{Markup, PreEscaped, html};

use super::parts::frame_with_pictures;
use crate::text::{one_line, plain};

/// The style sheet that a page with a statement adds.
pub const STATEMENT_STYLE: &str = include_str!("../../assets/statement.css");
/// The script of the samples' buttons.
pub const SAMPLES_SCRIPT: &str = include_str!("../../assets/samples.js");
/// The files that one page holds within itself have at most this size together.
const EMBEDDED_LIMIT: ByteSize = ByteSize::mib(64);
/// A longer list of attachments is folded.
const MOST_UNFOLDED: usize = 12;

/// It tells where a page finds a file, unless the page cannot have it.
type Address<'a> = &'a mut (dyn FnMut(&PublicFile) -> Option<String> + Send);

/// Converts one of the `statements`, with its samples and the list of attachments.
pub fn statement_body(statements: &Statements, statement: &Statement, address: Address) -> RenderedStatement {
    let mut rendered = statements.render(statement, &plain(&statement.whole), address);
    let list = html! { ul.attachments { @for attachment in &statements.attachments { li {
        a href=[address(&attachment.file)] download=(attachment.file.name()) { (one_line(&attachment.name)) }
        " " span.dim { (show_size(attachment.file.size())) }
    } } } };
    let count = statements.attachments.len();
    let body = html! {
        div.statement lang=[&statement.language] dir="auto" { (PreEscaped(&rendered.html)) }
        @if count > 0 { h2 { "Attachments" } }
        @if count > MOST_UNFOLDED { details { summary { (count) " files" } (list) } } @else if count > 0 { (list) }
    };
    rendered.html = body.0;
    rendered
}

/// Makes a page that holds its pictures and attachments within itself, and gives it with its warnings. `ending` is
/// Markdown that follows the attachments.
pub fn statement_page(
    title: &str,
    statements: &Statements,
    statement: &Statement,
    ending: &str,
) -> (String, Vec<String>) {
    let mut room = EMBEDDED_LIMIT.as_u64();
    let mut is_full = false;
    let mut embed = |file: &PublicFile| {
        is_full |= file.size().as_u64() > room;
        room = room.checked_sub(file.size().as_u64())?;
        let data = base64::engine::general_purpose::STANDARD.encode(file.bytes().ok()?);
        Some(format!("data:{};base64,{data}", file.media_type()))
    };
    let pdf = statement.pdf.as_ref().and_then(&mut embed);
    let RenderedStatement { html, mut warnings, .. } = statement_body(statements, statement, &mut embed);
    if is_full {
        warnings
            .push(format!("the files past the page's limit of {} are left out", show_size(EMBEDDED_LIMIT)));
    }
    let ending = statements.render(statement, &plain(ending), &mut |_| None).html;
    let body = html! { article {
        @if let Some(pdf) = pdf { (pdf_link(&pdf)) }
        (PreEscaped(html))
        (PreEscaped(ending))
    } };
    let (start, end) = frame_with_pictures(title, STATEMENT_STYLE, &[SAMPLES_SCRIPT]);
    (start + &body.0 + &end, warnings)
}

/// The link to the statement's PDF at this address.
pub fn pdf_link(address: &str) -> Markup {
    html! { p { a href=(address) download="statement.pdf" { "The statement, as a PDF" } } }
}
