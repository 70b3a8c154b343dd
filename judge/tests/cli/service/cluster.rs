//! A throwaway PostgreSQL, from the programs on the `PATH` or in Debian's place for them.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

/// It runs each line that it is given. When its input closes, however its owner has ended, it removes all.
const KEEPER: &str = r#"
cd "$(mktemp -d /tmp/judge-postgres-XXXXXX)" || exit
trap 'pg_ctl stop -m immediate >/dev/null 2>&1; rm -rf "$PWD"' EXIT
trap '' INT PIPE
export PGDATA=$PWD/data PGHOST=$PWD PGUSER=judge
start() { pg_ctl start -l log -o "-k $PWD -c listen_addresses=127.0.0.1 -c max_connections=300"; }
while read -r line; do
    if eval "$line" </dev/null >said 2>&1; then echo "ok $(tail -n 1 said)"; else echo "failed $(cat said log | tr '\n' ' ')"; fi
done"#;

pub(crate) struct Cluster {
    keeper: Child,
    replies: BufReader<ChildStdout>,
    programs: PathBuf,
    pub(crate) port: u16,
}

impl Cluster {
    pub(crate) fn start() -> Self {
        let path = std::env::var("PATH").unwrap();
        let debian = std::fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten()
            .map(|version| version.unwrap().path().join("bin"));
        let initdb = std::env::split_paths(&path)
            .chain(debian)
            .find_map(|folder| folder.join("initdb").canonicalize().ok());
        Self::start_from(initdb.expect("PostgreSQL is not installed").parent().unwrap())
    }

    pub(crate) fn start_from(programs: &Path) -> Self {
        let port = free_port();
        let mut command = Command::new("sh");
        command.args(["-c", KEEPER]).current_dir("/").env_clear().env("PGPORT", port.to_string());
        command
            .env("PATH", format!("{}:/usr/bin:/bin", programs.display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        if rustix::process::getuid().is_root() {
            // PostgreSQL refuses to run as root.
            command.uid(65534).gid(65534);
        }
        let mut keeper = command.spawn().unwrap();
        let replies = BufReader::new(keeper.stdout.take().unwrap());
        let mut cluster = Self { keeper, replies, programs: programs.to_owned(), port };
        cluster.run("initdb -U judge -A trust -E UTF8 --no-locale --no-sync && start");
        cluster
    }

    /// Runs a line of shell beside its data, and gives the last line that this prints.
    #[track_caller]
    pub(crate) fn run(&mut self, line: &str) -> String {
        writeln!(self.keeper.stdin.as_ref().unwrap(), "{line}").unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        reply.strip_prefix("ok ").unwrap_or_else(|| panic!("{line}: {reply}")).trim().to_owned()
    }

    /// The address of a new, empty database.
    pub(crate) fn database(&mut self, name: &str) -> String {
        self.run(&format!("createdb {name}"));
        format!("postgres://judge@127.0.0.1:{}/{name}", self.port)
    }

    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.programs.join(name)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        drop(self.keeper.stdin.take());
        let _ = self.keeper.wait();
    }
}

/// Below those that the system hands out by itself, so that it stays free while its server restarts.
pub(crate) fn free_port() -> u16 {
    static TAKEN: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
    let next = || TAKEN.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 97 * std::process::id();
    let mut ports = std::iter::repeat_with(|| (12_000 + next() % 20_000) as u16);
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// The first value that these statements give, in an SQLite file or through `psql`.
#[track_caller]
pub(crate) fn sql(psql: Option<&Path>, address: &str, statements: &str) -> String {
    let Some(psql) = psql else {
        let connection = rusqlite::Connection::open(address.strip_prefix("sqlite://").unwrap()).unwrap();
        if !statements.starts_with("SELECT") {
            return connection.execute_batch(statements).map(|()| String::new()).unwrap();
        }
        return connection
            .query_row(&format!("SELECT CAST(({statements}) AS TEXT)"), [], |row| row.get(0))
            .unwrap();
    };
    let output = Command::new(psql).args(["-XqAt", "-d", address, "-c", statements]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
