//! Gives a platform's users their accounts and their places in a course.
//!
//! Whoever registers a platform can make it say anything. So a user is known only by the registration and the `sub`,
//! and a login that the platform claims leads only to an account that is a student of the linked course and no other.

use std::collections::{HashMap, HashSet};

use judge_report::text::one_line;
use serde::{Deserialize, Serialize};

use super::links::{Context, lock_platform, update_context};
use super::platforms::Platform;
use crate::db::{Database, DbResult, Mode, Session, values};
use crate::store::accounts::{Role, create, start_session};
use crate::store::courses::{CourseRole, add_member, change_member};

/// The name of an account has at most this many bytes of a login, and as many of the platform's name.
const NAME_PART: usize = 90;

/// Someone as a launch or a roster describes them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Person {
    pub(crate) subject: String,
    pub(crate) full_name: String,
    /// These are the logins and the email address that the platform claims for them.
    pub(crate) logins: Vec<String>,
    pub(crate) role: CourseRole,
}

/// A launch that is to let someone into a linked course.
pub(crate) struct Admission<'a> {
    pub(crate) nonce: &'a str,
    pub(crate) course: i64,
    pub(crate) context: &'a Context,
    pub(crate) person: &'a Person,
    /// This becomes the hash of the person's token if they have none.
    pub(crate) spare_token: &'a str,
    /// A session is started if there is a cookie for it.
    pub(crate) cookie: Option<&'a str>,
    /// The browser has a session of this account already.
    pub(crate) signed_in: Option<i64>,
}

/// Why a verified launch does not let its person in.
pub(crate) enum Barred {
    /// Their account was found by its login, and now reaches further than the platform may.
    OutOfReach,
    /// They are a teacher of the service whose tokens were revoked. They may control the platform, so its word alone
    /// must not undo that.
    Revoked,
}

#[derive(Default)]
pub(crate) struct RosterChanges {
    pub(crate) added: usize,
    pub(crate) dropped: usize,
}

/// One course of one platform, within a transaction.
struct Class<'a> {
    session: &'a mut Session,
    platform: &'a Platform,
    course: i64,
    /// This lists the accounts that a login may lead to, with their names in lower case. It is read when needed.
    matchable: Option<Vec<(i64, String)>>,
}

impl Database {
    /// Tells whether this user of the platform, or this account, has been seen there.
    pub(crate) fn knows_either(&self, platform: i64, subject: &str, account: i64) -> DbResult<bool> {
        let sql = "SELECT account FROM lti_users WHERE platform = $1 AND (subject = $2 OR account = $3)";
        Ok(!self.read::<i64>(sql, values![platform, subject, account])?.is_empty())
    }

    /// Makes a platform's user the teacher who registered the platform, unless either is known there already.
    pub(crate) fn identify_owner(&self, platform: i64, subject: &str, owner: i64) -> DbResult<()> {
        let sql = "INSERT INTO lti_users (platform, subject, account, is_matched) VALUES ($1, $2, $3, 0)
                   ON CONFLICT DO NOTHING";
        self.write(sql, values![platform, subject, owner])
    }

    /// Gives the person their account and their role in the course, unless they are barred.
    pub(crate) fn admit(&self, platform: &Platform, admission: &Admission) -> DbResult<Result<(), Barred>> {
        let &Admission { nonce, course, context, person, spare_token, cookie, signed_in } = admission;
        self.with(Mode::Transaction, |session| {
            let mut class = Class::lock(session, platform, course)?;
            let account = class.account(person)?;
            if class.is_out_of_reach(account)? {
                return Ok(Err(Barred::OutOfReach));
            }
            if signed_in != Some(account) && class.is_revoked_teacher(account)? {
                return Ok(Err(Barred::Revoked));
            }
            class.place(account, person.role)?;
            let token = class.token(account, spare_token)?;
            update_context(session, course, context)?;
            session.run("UPDATE lti_launches SET token = $2 WHERE nonce = $1", values![nonce, &token])?;
            cookie.map(|cookie| start_session(session, &token, cookie)).transpose().map(|_| Ok(()))
        })
    }

    /// Brings a course's members in line with the platform's roster. Members whom the platform never knew stay.
    pub(crate) fn take_roster(
        &self,
        platform: &Platform,
        course: i64,
        people: &[Person],
    ) -> DbResult<RosterChanges> {
        self.with(Mode::LongTransaction, |session| {
            let mut class = Class::lock(session, platform, course)?;
            let mut absent = class.members()?;
            let mut seen = HashSet::new();
            let mut changes = RosterChanges::default();
            for person in people.iter().filter(|person| seen.insert(&person.subject)) {
                let account = class.account(person)?;
                match absent.remove(&account) {
                    // Moodle launches its non-editing teachers as instructors, and lists them as learners.
                    Some(role) if role == person.role || role == CourseRole::Teacher => {}
                    _ => changes.added += usize::from(class.place(account, person.role)?),
                }
            }
            for account in absent.into_keys() {
                changes.dropped += usize::from(class.change(account, None)?);
            }
            Ok(changes)
        })
    }

    /// Maps the accounts of a course's members to their ids at the platform.
    pub(crate) fn subjects(&self, platform: i64, course: i64) -> DbResult<HashMap<i64, String>> {
        let sql = "SELECT account, subject FROM members JOIN lti_users USING (account)
                   WHERE platform = $1 AND course = $2";
        Ok(self.read(sql, values![platform, course])?.into_iter().collect())
    }
}

impl<'a> Class<'a> {
    fn lock(session: &'a mut Session, platform: &'a Platform, course: i64) -> DbResult<Self> {
        lock_platform(session, platform.id)?;
        Ok(Self { session, platform, course, matchable: None })
    }

    /// Gives the roles of the members whom the platform knows.
    fn members(&mut self) -> DbResult<HashMap<i64, CourseRole>> {
        let sql = "SELECT account, role FROM members JOIN lti_users USING (account)
                   WHERE platform = $1 AND course = $2";
        Ok(self.session.all(sql, values![self.platform.id, self.course])?.into_iter().collect())
    }

    fn account(&mut self, person: &Person) -> DbResult<i64> {
        let find = "SELECT account FROM lti_users WHERE platform = $1 AND subject = $2";
        if let Some(account) = self.session.first(find, values![self.platform.id, &person.subject])? {
            return Ok(account);
        }
        let matched = self.match_student(person)?;
        let account = matched.map_or_else(|| self.new_account(person), Ok)?;
        let add = "INSERT INTO lti_users (platform, subject, account, is_matched) VALUES ($1, $2, $3, $4)";
        self.session
            .run(add, values![self.platform.id, &person.subject, account, i64::from(matched.is_some())])?;
        Ok(account)
    }

    /// Finds the one student of this course, and of no other, whose account is named like a login of this student.
    fn match_student(&mut self, person: &Person) -> DbResult<Option<i64>> {
        if person.role != CourseRole::Student {
            return Ok(None);
        }
        let matchable = self.matchable.take().map_or_else(|| self.read_matchable(), Ok)?;
        let matchable = self.matchable.insert(matchable);
        let logins = Vec::from_iter(person.logins.iter().map(|login| login.to_lowercase()));
        let places =
            Vec::from_iter((0..matchable.len()).filter(|&place| logins.contains(&matchable[place].1)));
        Ok(if let [only] = places[..] { Some(matchable.swap_remove(only).0) } else { None })
    }

    fn read_matchable(&mut self) -> DbResult<Vec<(i64, String)>> {
        let sql = "SELECT id, name FROM members AS own JOIN accounts ON id = own.account
                   WHERE own.course = $1 AND own.role = 'student' AND accounts.role = 'student'
                   AND NOT EXISTS (SELECT 1 FROM members WHERE account = id AND course <> $1)
                   AND NOT EXISTS (SELECT 1 FROM lti_users WHERE account = id)";
        let accounts: Vec<(i64, String)> = self.session.all(sql, values![self.course])?;
        Ok(accounts.into_iter().map(|(id, name)| (id, name.to_lowercase())).collect())
    }

    /// The name ends with the platform's, so that no teacher's list of logins picks this account by mistake. Even an
    /// instructor's account is a student's to the service, whose teachers can give out anybody's tokens.
    fn new_account(&mut self, person: &Person) -> DbResult<i64> {
        let names = person.logins.iter().chain([&person.full_name, &person.subject]);
        let login =
            names.map(|name| start_of(name, NAME_PART)).find(|name| !name.is_empty()).unwrap_or_default();
        let platform = start_of(&self.platform.name, NAME_PART);
        let full_name = start_of(&person.full_name, 2 * NAME_PART);
        let mut name = format!("{login} ({platform})");
        let mut number = 1;
        loop {
            if let Some(account) = create(self.session, &name, &full_name, Role::Student)? {
                return Ok(account);
            }
            number += 1;
            name = format!("{login} ({platform} {number})");
        }
    }

    /// Tells whether a matched account has since become a teacher's, or joined a course that is neither linked to the
    /// platform nor taught by its owner.
    fn is_out_of_reach(&mut self, account: i64) -> DbResult<bool> {
        let sql = "SELECT id FROM lti_users JOIN accounts ON id = account
                   WHERE platform = $1 AND id = $2 AND is_matched = 1 AND (role <> 'student' OR EXISTS (
                       SELECT course FROM members WHERE account = $2
                       EXCEPT SELECT course FROM lti_links WHERE platform = $1
                       EXCEPT SELECT course FROM members WHERE account = $3 AND role = 'teacher'))";
        Ok(self.session.first::<i64>(sql, values![self.platform.id, account, self.platform.owner])?.is_some())
    }

    fn is_revoked_teacher(&mut self, account: i64) -> DbResult<bool> {
        let sql = "SELECT id FROM lti_users JOIN accounts ON id = account
                   WHERE platform = $1 AND id = $2 AND role = 'teacher'
                   AND NOT EXISTS (SELECT 1 FROM tokens WHERE hash = token)";
        Ok(self.session.first::<i64>(sql, values![self.platform.id, account])?.is_some())
    }

    /// Gives an account this role in the course, and tells whether it is new there.
    fn place(&mut self, account: i64, role: CourseRole) -> DbResult<bool> {
        let is_new = add_member(self.session, self.course, account, role)?;
        if !is_new {
            self.change(account, Some(role))?;
        }
        Ok(is_new)
    }

    /// Tells whether the change was made. The platform's owner and the course's last teacher keep their places.
    fn change(&mut self, account: i64, role: Option<CourseRole>) -> DbResult<bool> {
        if self.platform.owner == Some(account) && role != Some(CourseRole::Teacher) {
            return Ok(false);
        }
        change_member(self.session, self.course, account, role)
    }

    /// Gives the hash of the one token on which all of the person's launches hang, and replaces it if it was revoked.
    fn token(&mut self, account: i64, spare: &str) -> DbResult<String> {
        let find = "SELECT hash FROM lti_users JOIN tokens ON hash = token
                    WHERE platform = $1 AND lti_users.account = $2";
        if let Some(token) = self.session.first(find, values![self.platform.id, account])? {
            return Ok(token);
        }
        let add = "INSERT INTO tokens (hash, account, created) VALUES ($1, $2, {now})";
        self.session.run(add, values![spare, account])?;
        let keep = "UPDATE lti_users SET token = $3 WHERE platform = $1 AND account = $2";
        self.session.run(keep, values![self.platform.id, account, spare])?;
        Ok(spare.to_owned())
    }
}

/// Gives as much of the text as fits into `bytes`, on one line and without spaces at its ends.
fn start_of(text: &str, bytes: usize) -> String {
    let line = one_line(text.trim());
    let fitting = line.char_indices().take_while(|(start, character)| start + character.len_utf8() <= bytes);
    fitting.map(|(_, character)| character).collect::<String>().trim_end().to_owned()
}
