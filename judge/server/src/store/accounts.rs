//! Who may use the service: accounts, their tokens, and the sessions that browsers get for those.

use std::time::Duration;

use judge_classroom::Roster;
use judge_engine::Error;
use judge_marks::internal::timestamp;
use judge_report::text::one_line;

use super::tokens::{Asker, Token};
use crate::db::{Database, DbResult, FromRow, Mode, Session, Value, row, values};
use crate::limits::NAME_BYTES;
use crate::secret::hash;

pub(crate) const SESSION: Duration = Duration::from_secs(14 * 24 * 3600);
/// One token may have this many sessions. Starting another ends the oldest.
const MOST_SESSIONS: i64 = 20;
/// These are the columns of a [`Caller`] that come from the account and its token.
const CALLER: &str = "id, name, full_name, accounts.created, role,
    EXISTS (SELECT 1 FROM members WHERE members.account = id),
    EXISTS (SELECT 1 FROM members WHERE members.account = id AND members.role <> 'student'), tokens.hash";

/// A person has the name of an account, and a full name.
type Person = (String, String);

/// What an account may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Submit, and see their own results without the hidden tests.
    Student,
    /// See everything, rejudge, and give out tokens.
    Teacher,
}

row! {
    /// An account is one person's, who may have several tokens for it.
    #[derive(Debug, Clone)]
    #[non_exhaustive]
    pub struct Account {
        /// The name that the account is known by.
        pub name: String,
        /// The person's name on a roster, which is empty if the account was not made from one.
        pub full_name: String,
        /// What the account may do.
        pub role: Role,
        /// How many of its tokens are valid.
        pub tokens: i64,
        created: i64,
    }

    /// The account whose token or session came with a request.
    #[derive(Clone)]
    pub(crate) struct Caller {
        pub(crate) id: i64,
        pub(crate) name: String,
        pub(crate) full_name: String,
        pub(crate) created: i64,
        pub(crate) role: Role,
        pub(crate) is_in_a_course: bool,
        /// They are a teacher or an assistant in at least one course.
        pub(crate) is_course_staff: bool,
        /// This is the hash of the token that they have sent, or have signed in with.
        pub(crate) token: String,
        /// Their session views this course as a student does.
        pub(crate) previewed: Option<i64>,
    }
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] = &[Self::Student, Self::Teacher];

    /// Gives the role's name, as `--role` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Student => "student",
            Self::Teacher => "teacher",
        }
    }

    pub(crate) fn called(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name() == name)
    }
}

impl FromRow for Role {
    fn from_row(columns: &mut dyn Iterator<Item = Value<'static>>) -> Option<Self> {
        Self::called(&String::from_row(columns)?)
    }
}

impl Account {
    /// Gives the time at which the account was made, in RFC 3339.
    pub fn created(&self) -> String {
        timestamp(self.created)
    }
}

impl Caller {
    pub(crate) fn is_teacher(&self) -> bool {
        self.role == Role::Teacher
    }

    /// A student who is in a course has only what is assigned, and neither the service's problems nor its standings.
    pub(crate) fn has_service_problems(&self) -> bool {
        self.is_teacher() || !self.is_in_a_course
    }
}

impl Database {
    /// Adds a token to the account called `name`, which is made if there is none. Without a `role`, an account keeps
    /// its own, and a new one is a student's. The role can change only while the account has no token.
    pub fn add_token(&self, name: &str, role: Option<Role>) -> Result<String, Error> {
        self.add_token_for(Asker::Terminal, name, role)
    }

    pub(crate) fn add_token_for(&self, by: Asker, name: &str, role: Option<Role>) -> Result<String, Error> {
        check_name(name)?;
        let token = Token::new(by)?;
        let add = |session: &mut Session| {
            count_change_to_teams(session)?;
            create(session, name, "", role.unwrap_or(Role::Student))?;
            let sql = "SELECT id, role, EXISTS (SELECT 1 FROM tokens WHERE account = accounts.id)
                       FROM accounts WHERE name = $1";
            let (id, held, has_tokens): (i64, Role, bool) = session.one(sql, values![name])?;
            if let Some(role) = role.filter(|&role| role != held) {
                if has_tokens {
                    let advice = "to change that, revoke their tokens first";
                    return Ok(Err(Error::Request(format!("{name} is a {}; {advice}", held.name()))));
                }
                session.run("UPDATE accounts SET role = $2 WHERE id = $1", values![id, role.name()])?;
            }
            token.grant(session, id).map(Ok)
        };
        self.with(Mode::Transaction, add)?.map(|()| token.text)
    }

    /// Makes an account for each name and full name, and returns them with their tokens. Whoever already has an
    /// account keeps it unchanged, and is not returned.
    pub fn enrol(&self, people: &[(String, String)], role: Role) -> Result<Vec<[String; 3]>, Error> {
        self.enrol_for(Asker::Terminal, people, role)
    }

    /// Does the same for a roster, whose people are also recognised in another letter case or by another of their ids.
    #[doc(hidden)]
    pub fn enrol_roster(&self, roster: &Roster, role: Role) -> Result<Vec<[String; 3]>, Error> {
        self.enrol(&self.newcomers(roster)?, role)
    }

    pub(crate) fn newcomers(&self, roster: &Roster) -> Result<Vec<Person>, Error> {
        roster.newcomers(&self.read("SELECT name, full_name FROM accounts", &[])?)
    }

    /// Lists the names of the accounts that the roster's people have.
    pub(crate) fn accounts_on(&self, roster: &Roster) -> Result<Vec<String>, Error> {
        let accounts = self.read("SELECT name, full_name FROM accounts", &[])?;
        Ok(roster.accounts_among(&accounts)?.into_iter().flatten().map(str::to_owned).collect())
    }

    pub(crate) fn enrol_for(&self, by: Asker, all: &[Person], role: Role) -> Result<Vec<[String; 3]>, Error> {
        let with_token = |(name, _): &Person| check_name(name).and_then(|()| Token::new(by));
        let tokens: Vec<Token> = all.iter().map(with_token).collect::<Result<_, _>>()?;
        Ok(self.with(Mode::Transaction, |session| {
            let mut added = Vec::new();
            for ((name, full_name), token) in all.iter().zip(tokens) {
                let full_name = stored_full_name(full_name);
                if let Some(id) = create(session, name, &full_name, role)? {
                    token.grant(session, id)?;
                    added.push([name.clone(), full_name, token.text]);
                }
            }
            Ok(added)
        })?)
    }

    /// Lists all accounts in the order of their names.
    pub fn accounts(&self) -> Result<Vec<Account>, Error> {
        let sql = "SELECT name, full_name, role, (SELECT count(*) FROM tokens WHERE account = accounts.id),
                   created FROM accounts";
        let mut accounts: Vec<Account> = self.read(sql, &[])?;
        accounts.sort_by_cached_key(|account| (account.name.to_lowercase(), account.name.clone()));
        Ok(accounts)
    }

    /// Ends all tokens and sessions of an account, and gives the number of tokens. Its submissions stay.
    pub fn revoke(&self, name: &str) -> Result<usize, Error> {
        check_name(name)?;
        let revoked = self.with(Mode::Transaction, |session| {
            let account = session.first::<i64>("SELECT id FROM accounts WHERE name = $1", values![name])?;
            let delete = "DELETE FROM tokens WHERE account = $1 RETURNING account";
            account.map(|id| session.all::<i64>(delete, values![id])).transpose()
        })?;
        let revoked = revoked.ok_or_else(|| unknown_account(name))?;
        Ok(revoked.len())
    }

    pub(crate) fn bearer(&self, token: &str) -> DbResult<Option<Caller>> {
        let sql = format!("SELECT {CALLER}, NULL FROM tokens JOIN accounts ON id = account WHERE hash = $1");
        Ok(self.read(&sql, values![&hash(token)])?.pop())
    }

    pub(crate) fn visitor(&self, cookie: &str) -> DbResult<Option<Caller>> {
        let sql = format!(
            "SELECT {CALLER}, previewed FROM sessions JOIN tokens ON tokens.hash = token JOIN accounts ON id = account
             WHERE sessions.hash = $1 AND expires > {{now}}"
        );
        Ok(self.read(&sql, values![&hash(cookie)])?.pop())
    }

    pub(crate) fn sign_in(&self, token: &str, cookie: &str) -> DbResult<()> {
        self.with(Mode::Transaction, |session| start_session(session, &hash(token), cookie))
    }

    pub(crate) fn sign_out(&self, cookie: &str) -> DbResult<()> {
        let sql = "DELETE FROM sessions WHERE hash = $1";
        self.with(Mode::Transaction, |session| session.run(sql, values![&hash(cookie)]))
    }
}

/// An account may be a contest's team. Call this before any account is locked, since a contest's changes lock in that
/// order too.
pub(super) fn count_change_to_teams(session: &mut Session) -> DbResult<()> {
    session.run("UPDATE contests SET changes = changes + 1", &[])
}

/// `token` is the hash of the token that the session hangs on.
pub(super) fn start_session(session: &mut Session, token: &str, cookie: &str) -> DbResult<()> {
    let forget = "DELETE FROM sessions WHERE token = $1 AND hash NOT IN
                  (SELECT hash FROM sessions WHERE token = $1 AND expires > {now}
                      ORDER BY expires DESC LIMIT $2)";
    session.run(forget, values![token, MOST_SESSIONS - 1])?;
    let add = "INSERT INTO sessions (hash, token, expires)
               SELECT $1, hash, {now} + $3 FROM tokens WHERE hash = $2";
    session.run(add, values![&hash(cookie), token, SESSION.as_millis() as i64])
}

/// Gives the new account's id, or `None` if the name is taken.
pub(super) fn create(
    session: &mut Session,
    name: &str,
    full_name: &str,
    role: Role,
) -> DbResult<Option<i64>> {
    let sql = "INSERT INTO accounts (name, full_name, role, created) VALUES ($1, $2, $3, {now})
               ON CONFLICT DO NOTHING RETURNING id";
    session.first(sql, values![name, full_name, role.name()])
}

pub(super) fn stored_full_name(full_name: &str) -> String {
    one_line(full_name).chars().take(NAME_BYTES).collect()
}

pub(super) fn unknown_account(name: &str) -> Error {
    Error::Request(format!("there is no account called {name}"))
}

pub(super) fn check_name(name: &str) -> Result<(), Error> {
    if (1..=NAME_BYTES).contains(&name.len()) && name == name.trim() && name == one_line(name) {
        return Ok(());
    }
    let start: String = name.chars().take(40).collect();
    let rule = format!("from 1 to {NAME_BYTES} bytes, no control character, and no space at an end");
    Err(Error::Request(format!("{start:?} cannot be a name: it must have {rule}")))
}
