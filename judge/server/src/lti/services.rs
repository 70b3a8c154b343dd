//! A client of one platform's services: Names and Roles, and Assignments and Grades.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use judge_engine::{Cancel, show_time};
use serde::Deserialize;
use serde_json::Value;

use super::address::{encoded, with_query, with_segment};
use super::http::{Failure, Reply};
use super::launch::check_service;
use super::messages::{self, Column, LINE_ITEM_SCOPE, ROSTER_SCOPE, SCORE_SCOPE};
use super::person::{Names, id};
use super::tool::{Tool, milliseconds};
use crate::outgoing::origin;
use crate::store::lti::{Person, Platform, Score};

const ROSTER: &str = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json";
const LINE_ITEMS: &str = "application/vnd.ims.lis.v2.lineitemcontainer+json";
const LINE_ITEM: &str = "application/vnd.ims.lis.v2.lineitem+json";
const SCORE: &str = "application/vnd.ims.lis.v1.score+json";

const MOST_PAGES: usize = 1000;
/// All pages of one list must come within this time.
const LIST_TIME: Duration = Duration::from_secs(300);
const MOST_MEMBERS: usize = 10_000;

pub(super) struct Services<'a> {
    tool: &'a Tool,
    platform: &'a Platform,
    stop: &'a Cancel,
    /// Each scope has an access token of its own, since a platform may grant only some of them.
    tokens: HashMap<&'static str, String>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
}

#[derive(Deserialize)]
struct Members {
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    user_id: Value,
    roles: Vec<String>,
    status: Option<String>,
    #[serde(flatten)]
    names: Names,
}

#[derive(Deserialize)]
struct LineItem {
    id: String,
    #[serde(rename = "resourceId")]
    resource_id: Option<String>,
}

impl<'a> Services<'a> {
    pub(super) fn new(tool: &'a Tool, platform: &'a Platform, stop: &'a Cancel) -> Self {
        Self { tool, platform, stop, tokens: HashMap::new() }
    }

    /// Lists the active teachers, assistants and students of a course. It gives all of them, or fails.
    pub(super) fn roster(&mut self, address: &str) -> Result<Vec<Person>, Failure> {
        let mut people = Vec::new();
        self.each_page(ROSTER_SCOPE, address, ROSTER, |reply| {
            for member in reply.json::<Members>("roster")?.members {
                let subject = id(&member.user_id).ok_or("someone on the roster has no id".to_owned())?;
                if member.status.is_none_or(|status| status.eq_ignore_ascii_case("Active")) {
                    people.extend(member.names.person(subject, &member.roles));
                }
            }
            match people.len() {
                0..=MOST_MEMBERS => Ok(()),
                _ => Err(format!("the roster has more than the limit of {MOST_MEMBERS} people").into()),
            }
        })?;
        // Taking such a roster would drop the whole class.
        if people.is_empty() { Err("the platform's roster is empty".to_owned().into()) } else { Ok(people) }
    }

    /// Finds the line item of a column among those at `address`, or else makes it there.
    pub(super) fn line_item(&mut self, address: &str, column: &Column) -> Result<String, Failure> {
        let wanted = column.resource_id();
        let mut found = None;
        self.each_page(
            LINE_ITEM_SCOPE,
            &with_query(address, &[("resource_id", &wanted)]),
            LINE_ITEMS,
            |reply| {
                let items: Vec<LineItem> = reply.json("list of line items")?;
                found = found
                    .take()
                    .or(items.into_iter().find(|item| item.resource_id.as_ref() == Some(&wanted)));
                Ok(())
            },
        )?;
        let item = match found {
            Some(item) => item,
            None => {
                self.call(LINE_ITEM_SCOPE, address, LINE_ITEM, Some(column.line_item()))?.json("line item")?
            }
        };
        check_service(&self.platform.settings, &item.id)?;
        Ok(item.id)
    }

    pub(super) fn send_score(
        &mut self,
        line_item: &str,
        subject: &str,
        score: Option<Score>,
    ) -> Result<(), Failure> {
        let message = messages::score(subject, score, milliseconds());
        self.call(SCORE_SCOPE, &with_segment(line_item, "scores"), SCORE, Some(message)).map(drop)
    }

    fn each_page(
        &mut self,
        scope: &'static str,
        first: &str,
        kind: &str,
        mut read: impl FnMut(&Reply) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut address = first.to_owned();
        let started = Instant::now();
        for _ in (0..MOST_PAGES).take_while(|_| started.elapsed() < LIST_TIME) {
            if self.stop.is_set() {
                return Err("the server was stopped meanwhile".to_owned().into());
            }
            let reply = self.call(scope, &address, kind, None)?;
            read(&reply)?;
            match reply.next {
                None => return Ok(()),
                Some(next) if origin(&next) == origin(first) => address = next,
                Some(_) => return Err("the platform's list goes on at another host".to_owned().into()),
            }
        }
        Err(format!(
            "the platform's list is past the limit of {MOST_PAGES} pages or {}",
            show_time(LIST_TIME)
        )
        .into())
    }

    /// `kind` is the media type of the `body`, or without one, of the reply.
    fn call(
        &mut self,
        scope: &'static str,
        address: &str,
        kind: &str,
        body: Option<Value>,
    ) -> Result<Reply, Failure> {
        let bearer = format!("Bearer {}", self.token(scope)?);
        let headers =
            [("authorization", &*bearer), (if body.is_some() { "content-type" } else { "accept" }, kind)];
        self.tool.http.send(address, &headers, body.map(|body| body.to_string()))
    }

    fn token(&mut self, scope: &'static str) -> Result<String, Failure> {
        if let Some(token) = self.tokens.get(scope) {
            return Ok(token.clone());
        }
        let form = encoded(&[
            ("grant_type", "client_credentials"),
            ("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"),
            ("client_assertion", &self.tool.client_assertion(self.platform)?),
            ("scope", scope),
        ]);
        let headers = [("content-type", "application/x-www-form-urlencoded")];
        let reply = self.tool.http.send(&self.platform.settings.token_url, &headers, Some(form));
        let reply = reply.map_err(|failure| format!("no access token was granted: {}", failure.cause))?;
        let Grant { access_token } = reply.json("access token")?;
        self.tokens.insert(scope, access_token.clone());
        Ok(access_token)
    }
}
