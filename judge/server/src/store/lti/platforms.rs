//! The platforms that teachers have registered.

use crate::db::{Database, DbResult, Mode, row, values};

const COLUMNS: &str = "id, owner, (SELECT name FROM accounts WHERE accounts.id = owner), name,
    issuer, client_id, deployments, login_url, token_url, keys_url";

row! {
    #[derive(Clone)]
    pub(crate) struct Platform {
        pub(crate) id: i64,
        /// This is the teacher who registered it, unless their account has been removed.
        pub(crate) owner: Option<i64>,
        pub(crate) owner_name: Option<String>,
        pub(crate) name: String,
        pub(crate) settings: Settings,
    }

    /// What a platform gives out when the service is added to it.
    #[derive(Clone, PartialEq)]
    pub(crate) struct Settings {
        pub(crate) issuer: String,
        pub(crate) client_id: String,
        /// It has one id on each line.
        pub(crate) deployments: String,
        pub(crate) login_url: String,
        pub(crate) token_url: String,
        pub(crate) keys_url: String,
    }
}

impl Settings {
    /// The settings are saved all together, so one of them tells about all.
    pub(crate) fn is_complete(&self) -> bool {
        !self.issuer.is_empty()
    }
}

impl Database {
    pub(crate) fn platform(&self, id: i64) -> DbResult<Option<Platform>> {
        Ok(self.read(&format!("SELECT {COLUMNS} FROM lti_platforms WHERE id = $1"), values![id])?.pop())
    }

    /// Lists the platforms that a teacher looks after: their own, and those whose owner's account has been removed.
    pub(crate) fn platforms_of(&self, teacher: i64) -> DbResult<Vec<Platform>> {
        let sql =
            format!("SELECT {COLUMNS} FROM lti_platforms WHERE owner = $1 OR owner IS NULL ORDER BY id");
        self.read(&sql, values![teacher])
    }

    /// Gives the new platform's id. The same `form` gives the same platform again.
    pub(crate) fn add_platform(&self, name: &str, owner: i64, form: &str) -> DbResult<i64> {
        let sql = "INSERT INTO lti_platforms (name, owner, form) VALUES ($1, $2, $3)
                   ON CONFLICT (form) DO UPDATE SET form = $3 RETURNING id";
        self.with(Mode::Transaction, |session| session.one(sql, values![name, owner, form]))
    }

    pub(crate) fn change_platform(&self, id: i64, settings: &Settings) -> DbResult<()> {
        let Settings { issuer, client_id, deployments, login_url, token_url, keys_url } = settings;
        let sql = "UPDATE lti_platforms SET issuer = $2, client_id = $3, deployments = $4, login_url = $5,
                   token_url = $6, keys_url = $7 WHERE id = $1";
        self.write(sql, values![id, issuer, client_id, deployments, login_url, token_url, keys_url])
    }

    /// Tells whether a launch could let someone into a course that this teacher does not teach.
    pub(crate) fn reaches_other_courses(&self, platform: i64, teacher: i64) -> DbResult<bool> {
        let sql =
            "SELECT course FROM lti_users JOIN members USING (account) WHERE platform = $1 AND account <> $2
                   UNION SELECT course FROM lti_links WHERE platform = $1
                   EXCEPT SELECT course FROM members WHERE account = $2 AND role = 'teacher'";
        Ok(!self.read::<i64>(sql, values![platform, teacher])?.is_empty())
    }

    /// Removes a platform and ends the sessions that it has started. Accounts and courses stay. If it is linked to a
    /// course that this teacher does not teach, this changes nothing and gives `false`.
    pub(crate) fn remove_platform(&self, platform: i64, teacher: i64) -> DbResult<bool> {
        self.with(Mode::LongTransaction, |session| {
            let others = "SELECT course FROM lti_links WHERE platform = $1
                          EXCEPT SELECT course FROM members WHERE account = $2 AND role = 'teacher'";
            if session.first::<i64>(others, values![platform, teacher])?.is_some() {
                return Ok(false);
            }
            let revoke = "DELETE FROM tokens WHERE hash IN (SELECT token FROM lti_users WHERE platform = $1)";
            session.run(revoke, values![platform])?;
            session.run("DELETE FROM lti_platforms WHERE id = $1", values![platform]).map(|()| true)
        })
    }

    pub(crate) fn platform_key(&self, platform: i64) -> DbResult<Option<Vec<u8>>> {
        let sql = "SELECT private_key FROM lti_platforms WHERE id = $1 AND private_key IS NOT NULL";
        Ok(self.read(sql, values![platform])?.pop())
    }

    /// A key that the platform already has is kept instead.
    pub(crate) fn keep_platform_key(&self, platform: i64, key: &[u8]) -> DbResult<()> {
        let sql = "UPDATE lti_platforms SET private_key = $2 WHERE id = $1 AND private_key IS NULL";
        self.write(sql, values![platform, key])
    }
}
