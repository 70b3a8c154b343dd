//! What a caller may reach: their courses, the assignments in those, and the problems that they may submit to.
//!
//! Whatever belongs to a course that the caller is not in is not found, which hides whether it exists. Before a
//! contest starts, only its jury can reach a problem.

use std::sync::Arc;

use axum::http::StatusCode;

use super::app::App;
use super::error::{HttpError, HttpResult, start_of};
use crate::gradebook::deadline;
use crate::percent::escaped;
use crate::problems::ServedProblem;
use crate::store::{AssignedProblem, Assignment, Caller, CourseRole, Membership};

/// An assignment as one member of its course has it.
#[derive(Clone)]
pub(super) struct OwnAssignment {
    pub(super) membership: Membership,
    pub(super) assignment: Assignment,
}

/// A problem that the caller may read and submit to.
pub(super) struct OwnProblem {
    pub(super) served: Arc<ServedProblem>,
    pub(super) within: Option<OwnAssignment>,
}

impl OwnProblem {
    pub(super) fn address(&self) -> String {
        problem_address(self.within.as_ref().map(|own| own.assignment.id), self.served.id())
    }

    /// The key by which a worker finds the problem. It is the problem's id, unless an assignment has another for it.
    pub(super) fn served_key(&self) -> String {
        let id = self.served.id();
        let assigned = self.within.as_ref().and_then(|own| own.assignment.problem(id));
        assigned.map_or(id, |assigned| &assigned.served).to_owned()
    }
}

pub(super) fn problem_address(assignment: Option<i64>, id: &str) -> String {
    let within = assignment.map(|assignment| format!("/assignments/{assignment}")).unwrap_or_default();
    format!("{within}/problems/{}", escaped(id))
}

impl Membership {
    pub(super) fn expect(&self, role: CourseRole) -> HttpResult<()> {
        let those = if role == CourseRole::Teacher { "teachers" } else { "teachers and assistants" };
        if self.role >= role {
            Ok(())
        } else {
            Err(HttpError::forbidden(format!("this is for the course's {those}")))
        }
    }

    /// Students know nothing of an assignment before it opens.
    fn sees(&self, assignment: &Assignment) -> bool {
        assignment.course == self.course.id && (self.is_staff() || assignment.has_opened())
    }
}

impl OwnAssignment {
    /// Gives the caller's deadline, with any extension.
    pub(super) fn due(&self, app: &App, caller: &Caller) -> HttpResult<Option<i64>> {
        Ok(deadline(&self.assignment, &app.database.decisions(self.assignment.id, Some(caller.id))?))
    }
}

impl App {
    /// Tells whether the caller may use the problems' validators and reference solvers. A contest's teams may not
    /// until it has ended.
    pub(super) fn offers_checks(&self, caller: &Caller) -> bool {
        caller.is_teacher() || self.contest.as_ref().is_none_or(|contest| contest.current().state.has_ended())
    }

    /// It is checked before a problem's name is, so that the answer does not tell which problems there are.
    fn expect_start(&self, caller: &Caller) -> HttpResult<()> {
        if caller.is_teacher()
            || self.contest.as_ref().is_none_or(|contest| contest.current().state.has_started())
        {
            return Ok(());
        }
        Err(HttpError::new(StatusCode::FORBIDDEN, "not_started", "the contest has not started yet"))
    }

    /// Gives the id of the contest's problem with this label. Any other name is given as it is.
    pub(super) fn id_of_label<'a>(&'a self, name: &'a str) -> &'a str {
        let mut problems = self.contest.iter().flat_map(|contest| &contest.file.problems);
        problems.find(|problem| problem.label.eq_ignore_ascii_case(name)).map_or(name, |problem| &problem.id)
    }
}

/// These read the database, and so block.
impl App {
    /// Finds a course in which the caller has at least this `role`.
    pub(super) fn course(&self, caller: &Caller, id: &str, role: CourseRole) -> HttpResult<Membership> {
        let own = self.database.memberships(caller)?.into_iter().find(|own| id.parse() == Ok(own.course.id));
        let own =
            own.ok_or_else(|| HttpError::not_found(format!("you are in no course {}", start_of(id))))?;
        own.expect(role).map(|()| own)
    }

    /// Finds an assignment of a course in which the caller has at least this `role`.
    pub(super) fn assignment(
        &self,
        caller: &Caller,
        id: &str,
        role: CourseRole,
    ) -> HttpResult<OwnAssignment> {
        let missing = || HttpError::not_found(format!("you have no assignment {}", start_of(id)));
        let assignment = self.database.assignment(id.parse().map_err(|_| missing())?)?.ok_or_else(missing)?;
        let membership = self.database.memberships(caller)?.into_iter().find(|own| own.sees(&assignment));
        let membership = membership.ok_or_else(missing)?;
        membership.expect(role).map(|()| OwnAssignment { membership, assignment })
    }

    pub(super) fn assignments_in(&self, membership: &Membership) -> HttpResult<Vec<Assignment>> {
        let mut assignments = self.database.assignments(membership.course.id)?;
        assignments.retain(|assignment| membership.sees(assignment));
        Ok(assignments)
    }

    /// Lists the assignments of all the caller's courses.
    pub(super) fn own_assignments(&self, caller: &Caller) -> HttpResult<Vec<OwnAssignment>> {
        let mut all = Vec::new();
        if !caller.is_in_a_course {
            return Ok(all);
        }
        for membership in self.database.memberships(caller)? {
            let own = |assignment| OwnAssignment { membership: membership.clone(), assignment };
            all.extend(self.assignments_in(&membership)?.into_iter().map(own));
        }
        Ok(all)
    }

    /// Lists the problems that the caller may read, each name once.
    pub(super) fn own_problems(&self, caller: &Caller) -> HttpResult<Vec<Arc<ServedProblem>>> {
        if self.expect_start(caller).is_err() {
            return Ok(Vec::new());
        }
        let mut problems =
            if caller.has_service_problems() { self.problems.of_service() } else { Vec::new() };
        let assignments = self.own_assignments(caller)?;
        let assigned = assignments.iter().flat_map(|own| &own.assignment.problems);
        problems.extend(assigned.filter_map(|problem| self.problems.get(&problem.served)));
        problems.sort_by(|one, other| one.id().cmp(other.id()));
        problems.dedup_by(|one, other| one.id() == other.id());
        Ok(problems)
    }

    /// Finds a problem by its name. If a member of a course names no `assignment`, the one that has it is taken.
    pub(super) fn own_problem(
        &self,
        caller: &Caller,
        assignment: Option<&str>,
        name: &str,
    ) -> HttpResult<OwnProblem> {
        self.expect_start(caller)?;
        let name = self.id_of_label(name);
        let own = match assignment {
            Some(id) => self.assignment(caller, id, CourseRole::Student)?,
            None if !caller.is_in_a_course || self.is_service_problem(caller, name) => {
                return Ok(OwnProblem { served: self.problem(name)?, within: None });
            }
            None => self.assignment_with(caller, name)?,
        };
        let problem = own.assignment.problem(name).ok_or_else(|| unassigned(name))?;
        Ok(OwnProblem { served: self.assigned_problem(problem)?, within: Some(own) })
    }

    pub(super) fn assigned_problem(&self, problem: &AssignedProblem) -> HttpResult<Arc<ServedProblem>> {
        self.problems.get(&problem.served).ok_or_else(|| {
            let advice = "try again soon, and tell your teacher if it stays so";
            HttpError::unavailable(format!("the problem {} is not ready; {advice}", problem.name))
        })
    }

    /// Gives the id of the first assignment with this problem in the caller's newest course that has one.
    pub(super) fn any_assignment_with(&self, caller: &Caller, name: &str) -> HttpResult<Option<String>> {
        if self.is_service_problem(caller, name) {
            return Ok(None);
        }
        let own =
            self.own_assignments(caller)?.into_iter().find(|own| own.assignment.problem(name).is_some());
        Ok(own.map(|own| own.assignment.id.to_string()))
    }

    fn is_service_problem(&self, caller: &Caller, name: &str) -> bool {
        caller.has_service_problems() && self.problem(name).is_ok()
    }

    /// Of several assignments with this problem, it takes the only one that is not closed.
    fn assignment_with(&self, caller: &Caller, name: &str) -> HttpResult<OwnAssignment> {
        let mut all = self.own_assignments(caller)?;
        all.retain(|own| own.assignment.problem(name).is_some());
        let mut open = Vec::new();
        for own in &all {
            if !own.assignment.is_closed(own.due(self, caller)?) {
                open.push(own);
            }
        }
        match open[..] {
            [] => all.last().cloned().ok_or_else(|| unassigned(name)),
            [only] => Ok(only.clone()),
            _ => {
                let label =
                    |own: &&OwnAssignment| format!("{} ({})", own.assignment.id, own.assignment.rules.title);
                let choices = Vec::from_iter(open.iter().map(label)).join(", ");
                Err(HttpError::refused(format!(
                    "several assignments have {name}, so give `assignment`: {choices}"
                )))
            }
        }
    }
}

pub(super) fn unassigned(name: &str) -> HttpError {
    HttpError::not_found(format!("no problem `{}` is assigned to you", start_of(name)))
}
