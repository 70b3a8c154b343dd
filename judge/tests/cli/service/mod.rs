//! The service: real servers and workers, on SQLite and on a real PostgreSQL.

/// Makes a test on each database of each function, which takes a [`Site`] that has one.
macro_rules! on_both_databases {
    ($(fn $name:ident($site:ident) $body:block)*) => {
        $(fn $name($site: &Site) $body)*
        on_both_databases!(sqlite: $($name)*);
        on_both_databases!(postgres: $($name)*);
    };
    ($kind:ident: $($name:ident)*) => {
        mod $kind {
            $(#[test]
            fn $name() {
                super::$name(&super::Site::$kind());
            })*
        }
    };
}

mod access;
mod accounts;
mod api;
mod assignments;
mod browser;
mod client;
mod cluster;
mod contest;
mod courses;
mod failures;
mod hand_ins;
mod limits;
mod long_running;
mod lti;
mod marks;
mod multipart;
mod pages;
mod process;
mod queue;
mod runs;
mod schema;
mod statements;
mod storage;
mod teaching;
mod tls;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::client::User;
use self::cluster::{Cluster, free_port};
use self::process::Process;
use crate::support::*;

/// The inputs and answers of its hidden tests have [`SECRET`] or twice that in them.
const TWICE: &str = "
    == problem.toml
    format = 1
    title = 'Twice'
    limits = { time = '20s' }
    groups = [{ name = 'sample', points = 10 }, { name = 'secret', points = 90 }]
    == statement.md: Print **twice** the number.
    == testdata/sample/1.in: 4
    == testdata/sample/1.ans: 8
    == testdata/secret/1.in: 4141411
    == testdata/secret/1.ans: 8282822
    == testdata/secret/2.in: 4141412
    == testdata/secret/2.ans: 8282824";
const SECRET: [&str; 2] = ["414141", "828282"];
const RIGHT: &str = "read n; echo $((2 * n))";
/// It passes the sample alone, and gives each input away.
const TELLTALE: &str = "read n; echo $n >&2; if [ $n = 4 ]; then echo 8; else echo $n; fi";

/// A folder with the problem `twice` and a language that needs no compiler, and a database.
pub(crate) struct Site {
    desk: Desk,
    database: String,
    psql: Option<PathBuf>,
    /// The same for each of its servers.
    address: String,
}

impl Site {
    fn sqlite() -> Self {
        let desk = Self::desk();
        let database = format!("sqlite://{}", desk.path("class.db").display());
        Self { desk, database, psql: None, address: format!("127.0.0.1:{}", free_port()) }
    }

    /// In a cluster that the tests share.
    fn postgres() -> Self {
        static SHARED: LazyLock<Mutex<Cluster>> = LazyLock::new(|| Cluster::start().into());
        Self::in_cluster(&mut SHARED.lock().unwrap())
    }

    fn in_cluster(cluster: &mut Cluster) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let database = cluster.database(&format!("class{}", MADE.fetch_add(1, Ordering::Relaxed)));
        Self { database, psql: Some(cluster.program("psql")), ..Self::sqlite() }
    }

    fn desk() -> Desk {
        let desk = Desk::with_shell();
        desk.lay("twice", TWICE);
        desk
    }

    /// A server of `twice` alone, unless the options name more.
    fn serve(&self, options: &str) -> Process {
        self.serve_only(&format!("twice {options}"))
    }

    fn serve_only(&self, options: &str) -> Process {
        let server =
            Process::start(&self.desk, &self.line(&format!("serve --listen {} {options}", self.address)));
        server.wait_for("listening");
        server
    }

    /// One with a single job, in this `desk`.
    fn work_at(&self, desk: &Desk) -> Process {
        Process::start(desk, &self.line("worker -j 1 --verbose"))
    }

    fn work(&self) -> Process {
        self.work_at(&self.desk)
    }

    fn line(&self, line: &str) -> String {
        format!("{line} --database {}", self.database)
    }

    fn judge(&self, line: &str) -> Reply {
        self.run(&self.line(line).split_whitespace().collect::<Vec<_>>())
    }

    /// Unlike the desk's commands, it may run beside a server's temporary files.
    fn run(&self, arguments: &[&str]) -> Reply {
        self.desk.command(arguments).output().unwrap().into()
    }

    fn user(&self, name: &str, role: &str) -> User {
        let reply = self.run(&["token", "add", "--role", role, "--database", &self.database, "--", name]);
        assert_eq!((reply.status, reply.stderr.as_str(), reply.stdout.lines().count()), (0, "", 1));
        self.holder_of(reply.stdout.trim())
    }

    fn holder_of(&self, token: &str) -> User {
        User::new(&self.address, token)
    }

    fn teacher(&self) -> User {
        self.user("ada", "teacher")
    }

    fn student(&self, name: &str) -> User {
        self.user(name, "student")
    }

    #[track_caller]
    fn sql(&self, statements: &str) -> String {
        cluster::sql(self.psql.as_deref(), &self.database, statements)
    }

    /// Makes the servers work the marks out again, after a test has changed rows behind their back.
    fn outdate_marks(&self) {
        self.sql("UPDATE assignments SET changes = changes + 1");
    }

    /// Spares a test the wait for a dead worker's leases.
    fn lapse_leases(&self) {
        self.sql("UPDATE queue SET expires = 1 WHERE expires > 0");
    }
}

#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(90), "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

#[track_caller]
fn assert_no_secret(text: &str) {
    assert!(!SECRET.iter().any(|secret| text.contains(secret)), "a hidden test shows in:\n{text}");
}
