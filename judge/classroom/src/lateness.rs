//! Works out who is late and what that costs, from the deadline and from what the platform says.

use judge_engine::Error;
use judge_marks::internal::{LateRule, Moment, UnknownLateness, seconds_late};

use crate::adjust::Changes;
use crate::change::{Change, OwnDeadline};
use crate::download::hand_in::HandIn;
use crate::names::some_of;
use crate::platform::status::Delay;
use crate::request::Request;

/// What follows from the time of one hand-in.
#[derive(Clone, Copy)]
pub(crate) struct Lateness {
    pub(crate) delay: Delay,
    pub(crate) is_late: bool,
    /// The percentage that is taken off.
    pub(crate) penalty: Option<f64>,
}

/// The lateness of each hand-in. It is an error if too little is known of any to tell its penalty.
pub(crate) fn of_class(
    request: &Request,
    hand_ins: &[HandIn],
    changes: &Changes,
) -> Result<Vec<Lateness>, Error> {
    let rule = request.late_rule();
    let due = request.due.map(|due| due.0);
    let has_time =
        |hand_in: &HandIn| changes.of(&hand_in.student).submitted.or(hand_in.known_time()).is_some();
    let has_times = hand_ins.iter().any(has_time);
    let mut all = Vec::new();
    let mut undecided = Vec::new();
    for hand_in in hand_ins {
        let change = changes.of(&hand_in.student);
        // A deadline that cannot be compared with any hand-in is a mistake.
        let lacks_time =
            due.is_some() && !has_time(hand_in) && (!has_times || hand_in.stated.delay.is_none());
        if lacks_time && change.set.is_none() && change.due != Some(OwnDeadline::Waived) {
            return Err(Error::Request(format!(
                "--due: the download does not say when {} handed in",
                hand_in.student
            )));
        }
        let delay = delay(hand_in, due, &change)?;
        let penalty = rule.penalty(delay.least);
        if penalty != rule.penalty(delay.most) && change.set.is_none() {
            undecided.push(hand_in.student.to_string());
        }
        all.push(Lateness { delay, is_late: rule.is_late(delay.most), penalty });
    }
    if undecided.is_empty() { Ok(all) } else { Err(too_little_known(&rule, &undecided)) }
}

fn delay(hand_in: &HandIn, due: Option<Moment>, change: &Change) -> Result<Delay, Error> {
    let stated = hand_in.stated.delay.unwrap_or_default();
    let time = change.submitted.or(hand_in.known_time());
    let own_due = match change.due {
        Some(OwnDeadline::Waived) => return Ok(Delay::default()),
        Some(OwnDeadline::At(own)) => Some(due.map_or(own, |due| own.or_in_zone_of(due))),
        None if change.submitted.is_some() && due.is_none() => {
            let cause = format!(
                "`submitted` says when {} handed in, so give the deadline with --due",
                hand_in.student
            );
            return Err(Error::Request(format!("--adjust: {cause}")));
        }
        None => None,
    };
    let is_teachers = own_due.is_some() || change.submitted.is_some();
    let deadline = own_due.or(due.filter(|_| is_teachers || !hand_in.stated.is_extended));
    match deadline.map(|deadline| seconds_late(time, deadline)) {
        // The platform may have had an earlier deadline for this student.
        Some(Ok(0)) if !is_teachers => Ok(stated),
        Some(Ok(seconds)) => Ok(Delay::exactly(seconds)),
        // An extension makes a hand-in less late, by an amount that is not known.
        Some(Err(UnknownLateness::NoTime)) if own_due.is_some() => Ok(Delay { least: 0, ..stated }),
        None | Some(Err(UnknownLateness::NoTime)) => Ok(stated),
        Some(Err(UnknownLateness::NoZone)) => {
            let source = if own_due.is_some() {
                format!("--adjust: `due` of {}", hand_in.student)
            } else {
                "--due".into()
            };
            let advice = "give the deadline's too, as in \"2026-03-02 23:59 +01:00\"";
            Err(Error::Request(format!("{source}: the download's times have a time zone, so {advice}")))
        }
    }
}

fn too_little_known(rule: &LateRule, students: &[String]) -> Error {
    let grace = if rule.grace.is_zero() { "" } else { " and a grace" };
    Error::Request(format!(
        "the platform does not say exactly when these late students handed in, so with {}{grace}, or with an \
         extension, their penalty cannot be worked out: {}\n\
         Give --due, and their times in the column `submitted` of --adjust; or write `none` as their `due`; or take \
         off one percentage for all",
        rule.rate,
        some_of(students, 300)
    ))
}
