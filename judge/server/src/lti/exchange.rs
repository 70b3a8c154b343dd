//! Brings one linked course and its platform up to date: it takes the roster, and sends the marks that are due.

use std::time::Duration;

use judge_engine::Cancel;
use judge_report::text::count;
use tracing::{info, warn};

use super::delivery::{Delivery, State};
use super::http::Failure;
use super::messages::Column;
use super::services::Services;
use super::tool::Tool;
use crate::db::{Database, DbResult};
use crate::store::lti::{Link, Platform, RosterChanges};
use crate::store::{Assignment, Released};

const FIRST_WAIT: Duration = Duration::from_secs(60);
/// This is the longest wait after a failure, and also the time between two readings of a roster.
const LONGEST_WAIT: Duration = Duration::from_secs(6 * 3600);

pub(super) struct Exchange<'a> {
    database: &'a Database,
    services: Services<'a>,
    platform: &'a Platform,
    link: &'a Link,
    stop: &'a Cancel,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(tool: &'a Tool, platform: &'a Platform, link: &'a Link, stop: &'a Cancel) -> Self {
        Self { database: &tool.database, services: Services::new(tool, platform, stop), platform, link, stop }
    }

    pub(super) fn take_roster(&mut self) -> DbResult<()> {
        let Link { course, context, is_roster_due, .. } = self.link;
        let Some(address) = context.members_url.as_ref().filter(|_| *is_roster_due) else { return Ok(()) };
        match self.services.roster(address) {
            Ok(people) => {
                let RosterChanges { added, dropped } =
                    self.database.take_roster(self.platform, *course, &people)?;
                let note =
                    format!("{} listed, {added} added, {dropped} dropped", count(people.len(), "member"));
                self.database.note_roster(*course, 0, &note, LONGEST_WAIT)?;
                info!(course, added, dropped, "roster taken");
                Ok(())
            }
            Err(Failure { cause, .. }) => {
                warn!(course, cause, "cannot take a roster");
                let failures = self.link.roster_failures;
                self.database.note_roster(*course, failures + 1, &cause, wait_after(failures))
            }
        }
    }

    /// Sends those of an assignment's marks that are `due`. A failure that is not about one student ends that, and
    /// counts for all who are left.
    pub(super) fn send_marks(&mut self, assignment: &Assignment, due: &[&Delivery]) -> DbResult<()> {
        let line_item = match self.line_item(assignment)? {
            Ok(line_item) => line_item,
            Err(failure) => return self.postpone(assignment, due, &failure),
        };
        for (place, delivery) in due.iter().enumerate() {
            let State::Waiting { subject, score } = &delivery.state else { continue };
            if !self.may_go_on(assignment)? {
                break;
            }
            match self.services.send_score(&line_item, subject, *score) {
                Ok(()) => {
                    self.database.note_score(assignment.id, delivery.student.account, &line_item, *score)?
                }
                Err(failure) if is_about_one_score(&failure) => {
                    // The column may have been deleted, so the next attempt looks for it again.
                    if failure.status == Some(404) && self.link.context.line_items_url.is_some() {
                        self.database.forget_line_item(assignment.id)?;
                    }
                    self.postpone(assignment, &[delivery], &failure)?;
                }
                Err(failure) => return self.postpone(assignment, &due[place..], &failure),
            }
        }
        Ok(())
    }

    /// A large class takes minutes, in which the teacher may take the release back or end the link.
    fn may_go_on(&self, assignment: &Assignment) -> DbResult<bool> {
        let is_released =
            self.database.assignment(assignment.id)?.is_some_and(|now| now.released == Released::Marks);
        Ok(is_released && !self.stop.is_set() && self.database.link(self.link.course)?.is_some())
    }

    fn line_item(&mut self, assignment: &Assignment) -> DbResult<Result<String, Failure>> {
        if let Some(known) = self.database.line_item(assignment.id)? {
            return Ok(Ok(known));
        }
        let Some(address) = &self.link.context.line_items_url else {
            let cause = "the platform has named no column for these marks; allow grade services there, \
                         and open the assignment's link once";
            return Ok(Err(cause.to_owned().into()));
        };
        let found = self.services.line_item(address, &Column::of(assignment));
        if let Ok(line_item) = &found {
            self.database.keep_line_item(assignment.course, assignment.id, line_item, false)?;
        }
        Ok(found)
    }

    fn postpone(&self, assignment: &Assignment, deliveries: &[&Delivery], failure: &Failure) -> DbResult<()> {
        let wait = |delivery: &&Delivery| (delivery.student.account, wait_after(delivery.record.failures));
        self.database.note_failures(
            assignment.id,
            &Vec::from_iter(deliveries.iter().map(wait)),
            &failure.cause,
        )?;
        warn!(
            assignment = assignment.id,
            marks = deliveries.len(),
            cause = failure.cause,
            "cannot send marks"
        );
        Ok(())
    }
}

fn is_about_one_score(failure: &Failure) -> bool {
    matches!(failure.status, Some(400 | 403 | 404 | 409 | 422))
}

/// The wait doubles with each of the `earlier` failures.
fn wait_after(earlier: i64) -> Duration {
    LONGEST_WAIT.min(FIRST_WAIT * (1 << earlier.clamp(0, 16)))
}
