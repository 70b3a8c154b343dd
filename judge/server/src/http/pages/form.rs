//! A form that a browser has sent, with or without files. There is no way to it that skips the check for forgery.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;

use crate::http::access::{Visitor, expect_own_site};
use crate::http::app::App;
use crate::http::body::Body;
use crate::http::error::{HttpError, HttpResult};
use crate::http::quota::Permit;
use crate::limits::FILES;
use crate::secret::hash;
use crate::store::Caller;

/// Beside the files.
const MOST_FIELDS: usize = 20;

#[derive(Default)]
pub(super) struct Form {
    /// Each has a name, a file's name if it is one, and contents.
    fields: Vec<(String, Option<String>, Vec<u8>)>,
    _permit: Permit,
}

/// A form from someone who is signed in.
pub(super) struct Posted(pub(super) Visitor, pub(super) Arc<Form>);

/// The form that signs in.
pub(super) struct Unsigned(pub(super) Form);

impl FromRequest<Arc<App>> for Posted {
    type Rejection = HttpError;

    async fn from_request(request: Request, app: &Arc<App>) -> HttpResult<Self> {
        let (mut parts, body) = request.into_parts();
        let visitor = Visitor::from_request_parts(&mut parts, app).await?;
        let form = Form::read(app, Some(&visitor.caller), &parts, body).await?;
        // The time that it takes to compare hashes tells nothing of the secret.
        if hash(form.text("csrf")) != hash(visitor.csrf()) {
            return Err(HttpError::forbidden(
                "this form is from another session or another site; open its page again",
            ));
        }
        Ok(Self(visitor, Arc::new(form)))
    }
}

impl FromRequest<Arc<App>> for Unsigned {
    type Rejection = HttpError;

    async fn from_request(request: Request, app: &Arc<App>) -> HttpResult<Self> {
        let (parts, body) = request.into_parts();
        Form::read(app, None, &parts, body).await.map(Self)
    }
}

impl Form {
    async fn read(
        app: &App,
        caller: Option<&Caller>,
        head: &Parts,
        body: axum::body::Body,
    ) -> HttpResult<Self> {
        expect_own_site(&head.headers)?;
        let Body { bytes, permit } = Body::read(app, caller, body).await?;
        let kind = head.headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let fields = match multer::parse_boundary(kind) {
            Ok(boundary) => parts(bytes, boundary)
                .await
                .map_err(|error| HttpError::malformed(format!("the form is damaged: {error}")))?,
            Err(_) => {
                let pairs = form_urlencoded::parse(&bytes).take(MOST_FIELDS);
                pairs.map(|(name, text)| (name.into_owned(), None, text.into_owned().into())).collect()
            }
        };
        if fields.len() > FILES + MOST_FIELDS {
            return Err(HttpError::too_large(format!("the form has more than the limit of {FILES} files")));
        }
        Ok(Self { fields, _permit: permit })
    }

    /// Empty if there is no such field. A browser sends each line end that was typed as CRLF, which is undone.
    pub(super) fn text(&self, name: &str) -> String {
        let field = self.fields.iter().find(|(own, file, _)| own == name && file.is_none());
        field.map(|(.., bytes)| String::from_utf8_lossy(bytes).replace("\r\n", "\n")).unwrap_or_default()
    }

    /// The same on one line; `None` if it is blank.
    pub(super) fn given(&self, name: &str) -> Option<String> {
        Some(self.text(name).trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// The names and contents of the files in this field. With none chosen, a browser sends one without a name.
    pub(super) fn files(&self, name: &str) -> impl Iterator<Item = (&str, &[u8])> {
        let fields = self.fields.iter().filter(move |(own, ..)| own == name);
        fields.filter_map(|(_, file, bytes)| {
            Some((file.as_deref().filter(|file| !file.is_empty())?, &bytes[..]))
        })
    }

    /// The file in this field, or else its text.
    pub(super) fn file_or_text(&self, name: &str) -> Vec<u8> {
        self.files(name).next().map_or_else(|| self.text(name).into(), |(_, bytes)| bytes.to_vec())
    }
}

async fn parts(bytes: Vec<u8>, boundary: String) -> multer::Result<Vec<(String, Option<String>, Vec<u8>)>> {
    let mut parts =
        multer::Multipart::new(futures_util::stream::iter([Ok::<_, Infallible>(bytes)]), boundary);
    let mut fields = Vec::new();
    while let Some(part) = parts.next_field().await?.filter(|_| fields.len() <= FILES + MOST_FIELDS) {
        let name = part.name().unwrap_or_default().to_owned();
        let file = part.file_name().map(str::to_owned);
        fields.push((name, file, part.bytes().await?.into()));
    }
    Ok(fields)
}
