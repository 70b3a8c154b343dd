//! Reads a request's body, within the limits on its size and its time.

pub(super) use axum::body::Body as RawBody;
use axum::body::HttpBody;
use axum::http::StatusCode;
use futures_util::StreamExt;
use judge_engine::{ByteSize, show_size, show_time};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout_at};

use super::app::App;
use super::error::{HttpError, HttpResult};
use super::quota::Permit;
use crate::limits::{ANONYMOUS_BODY, BODY, SILENCE, UPLOAD};
use crate::store::Caller;

/// A body counts against its sender's quota until it is dropped.
pub(super) struct Body {
    pub(super) bytes: Vec<u8>,
    pub(super) permit: Permit,
}

pub(super) fn too_slow(limit: &str) -> HttpError {
    HttpError::new(
        StatusCode::REQUEST_TIMEOUT,
        "too_slow",
        format!("the body came too slowly: the limit is {limit}"),
    )
}

fn check_size(bytes: u64, limit: ByteSize) -> HttpResult<()> {
    if bytes > limit.as_u64() {
        return Err(HttpError::too_large(format!(
            "the body is larger than the limit of {}",
            show_size(limit)
        )));
    }
    Ok(())
}

impl Body {
    pub(super) async fn read(app: &App, caller: Option<&Caller>, source: RawBody) -> HttpResult<Self> {
        Self::read_up_to(if caller.is_some() { BODY } else { ANONYMOUS_BODY }, app, caller, source).await
    }

    pub(super) async fn read_up_to(
        limit: ByteSize,
        app: &App,
        caller: Option<&Caller>,
        source: RawBody,
    ) -> HttpResult<Self> {
        check_size(source.size_hint().lower(), limit)?;
        caller.map(|caller| app.quotas.count_post(caller)).transpose()?;
        Self::read_uncounted(limit, app, caller, source).await
    }

    /// The request does not count towards the caller's rate, since one token may stand for a whole site.
    pub(super) async fn read_uncounted(
        limit: ByteSize,
        app: &App,
        caller: Option<&Caller>,
        source: RawBody,
    ) -> HttpResult<Self> {
        let too_slow =
            |_| too_slow(&format!("{} of silence, and {} in all", show_time(SILENCE), show_time(UPLOAD)));
        check_size(source.size_hint().lower(), limit)?;
        let mut pieces = source.into_data_stream();
        let end = Instant::now() + UPLOAD;
        let deadline = || end.min(Instant::now() + SILENCE);
        let mut body = Self { bytes: Vec::new(), permit: None };
        while let Some(piece) = timeout_at(deadline(), pieces.next()).await.map_err(too_slow)? {
            let piece = piece.map_err(|_| HttpError::malformed("the body was cut off"))?;
            check_size((body.bytes.len() + piece.len()) as u64, limit)?;
            caller.map(|caller| app.quotas.hold_bytes(caller, piece.len(), &mut body.permit)).transpose()?;
            body.bytes.extend_from_slice(&piece);
        }
        Ok(body)
    }

    /// Parses the body and frees its bytes. It may be in any encoding that a shell or an editor saves files in.
    pub(super) fn json<T: DeserializeOwned>(&mut self) -> HttpResult<T> {
        let bytes = std::mem::take(&mut self.bytes);
        let parsed = match bytes.first() {
            Some(b'{') if bytes.get(1) != Some(&0) => serde_json::from_slice(&bytes),
            _ => match judge_engine::Document::read("the body", &bytes[..])?.into_string()? {
                text if text.trim_start().starts_with('{') => serde_json::from_str(&text),
                _ => return Err(HttpError::malformed("the body must be a JSON object")),
            },
        };
        parsed.map_err(|error| {
            let cause: String = error.to_string().chars().take(300).collect();
            HttpError::malformed(format!("the body is not the JSON that is expected: {cause}"))
        })
    }
}
