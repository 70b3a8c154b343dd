//! Reads a form that a browser has sent, with or without files. Every way to read one checks for forgery.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;

use crate::http::access::{Visitor, expect_own_site};
use crate::http::app::App;
use crate::http::body::{Body, RawBody};
use crate::http::error::{HttpError, HttpResult};
use crate::http::quota::Permit;
use crate::limits::FILES;
use crate::store::Caller;

/// A form may have this many fields besides its files.
const MOST_FIELDS: usize = 60;

#[derive(Default)]
pub(super) struct Form {
    /// Each field has a name, a file name if it is a file, and its contents.
    fields: Vec<(String, Option<String>, Vec<u8>)>,
    _permit: Permit,
}

/// A form from someone who is signed in.
pub(super) struct Posted(pub(super) Visitor, pub(super) Arc<Form>);

impl FromRequest<Arc<App>> for Posted {
    type Rejection = HttpError;

    async fn from_request(request: Request, app: &Arc<App>) -> HttpResult<Self> {
        let (mut parts, body) = request.into_parts();
        let visitor = Visitor::from_request_parts(&mut parts, app).await?;
        let form = Form::read(app, Some(&visitor.caller), &parts, body).await?;
        visitor.expect_csrf(&form.text("csrf"))?;
        Ok(Self(visitor, Arc::new(form)))
    }
}

impl Form {
    /// Reads a form that signs in, with a token or with the ticket of a launch. All others need a session.
    pub(super) async fn without_session(app: &App, head: &Parts, body: RawBody) -> HttpResult<Self> {
        Self::read(app, None, head, body).await
    }

    async fn read(app: &App, caller: Option<&Caller>, head: &Parts, body: RawBody) -> HttpResult<Self> {
        expect_own_site(&head.headers)?;
        let Body { bytes, permit } = Body::read(app, caller, body).await?;
        let kind = head.headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let damaged = |error| HttpError::malformed(format!("the form is damaged: {error}"));
        let fields = match multer::parse_boundary(kind) {
            Ok(boundary) => parts(bytes, boundary).await.map_err(damaged)?,
            Err(_) => {
                let pairs = form_urlencoded::parse(&bytes).take(FILES + MOST_FIELDS + 1);
                pairs.map(|(name, text)| (name.into_owned(), None, text.into_owned().into())).collect()
            }
        };
        if fields.len() > FILES + MOST_FIELDS {
            return Err(HttpError::too_large(format!("the form has more than the limit of {FILES} files")));
        }
        Ok(Self { fields, _permit: permit })
    }

    /// A missing field is empty. Browsers send typed line ends as CRLF, and this turns them back into LF.
    pub(super) fn text(&self, name: &str) -> String {
        let field = self.fields.iter().find(|(own, file, _)| own == name && file.is_none());
        field.map(|(.., bytes)| String::from_utf8_lossy(bytes).replace("\r\n", "\n")).unwrap_or_default()
    }

    /// Tells a field that is empty from one that was not sent.
    pub(super) fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|(own, ..)| own == name)
    }

    /// Gives the field's text without the white space around it, or `None` if it is blank.
    pub(super) fn given(&self, name: &str) -> Option<String> {
        Some(self.text(name).trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Lists the names and contents of a field's files. If none was chosen, a browser sends one without a name.
    pub(super) fn files(&self, name: &str) -> impl Iterator<Item = (&str, &[u8])> {
        let fields = self.fields.iter().filter(move |(own, ..)| own == name);
        let files = fields.filter_map(|(_, file, bytes)| Some((file.as_deref()?, &bytes[..])));
        files.filter(|(file, _)| !file.is_empty())
    }

    /// Gives the file in this field, or else the field's text.
    pub(super) fn file_or_text(&self, name: &str) -> Vec<u8> {
        self.files(name).next().map_or_else(|| self.text(name).into(), |(_, bytes)| bytes.to_vec())
    }
}

async fn parts(bytes: Vec<u8>, boundary: String) -> multer::Result<Vec<(String, Option<String>, Vec<u8>)>> {
    let stream = futures_util::stream::iter([Ok::<_, Infallible>(bytes)]);
    let mut parts = multer::Multipart::new(stream, boundary);
    let mut fields = Vec::new();
    while let Some(part) = parts.next_field().await?.filter(|_| fields.len() <= FILES + MOST_FIELDS) {
        let name = part.name().unwrap_or_default().to_owned();
        let file = part.file_name().map(str::to_owned);
        fields.push((name, file, part.bytes().await?.into()));
    }
    Ok(fields)
}
