//! TLS to PostgreSQL. Where `psql` knows a setting, it must fare as the judge does.

use std::process::Command;

use super::*;

const MAKE: &str = "openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
const SIGNED: &str = "-x509 -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE";

struct Trial {
    cluster: Cluster,
    site: Site,
    folder: String,
}

impl Trial {
    /// It has the authorities `ca` and `other`, and a certificate from the first that is only for 127.0.0.1.
    fn new() -> Self {
        let mut cluster = Cluster::start();
        let site = Site::in_cluster(&mut cluster);
        cluster.run(&format!(
            "for name in ca other; do {MAKE} -x509 -subj /CN=$name -keyout $name.key -out $name.crt; done"
        ));
        cluster.run("psql -d postgres -c \"ALTER USER judge PASSWORD 'hunter2'\"");
        cluster.run(&format!(
            "{MAKE} {SIGNED} -subj /CN=db -addext subjectAltName=IP:127.0.0.1 -keyout data/server.key -out data/server.crt"
        ));
        let folder = cluster.run("pwd");
        Self { cluster, site, folder }
    }

    fn restart(&mut self, settings: &str, rule: &str) {
        self.cluster.run(&format!("echo \"{settings}\" >> data/postgresql.conf"));
        self.cluster.run(&format!(
            "printf 'local all all trust\\n{rule}\\n' > data/pg_hba.conf && pg_ctl stop && start"
        ));
    }

    /// Each word of `settings` is a variable, or else a pair of the query. `@` stands for the folder with the keys.
    fn connect(&self, mut command: Command, host: &str, settings: &str) -> Reply {
        let settings = settings.replace('@', &format!("{}/", self.folder));
        let (variables, query): (Vec<&str>, Vec<&str>) =
            settings.split_whitespace().partition(|word| word.starts_with(char::is_uppercase));
        command.env("PGPASSWORD", "hunter2").env("HOME", &self.folder);
        command.envs(variables.iter().filter_map(|pair| pair.split_once('=')));
        command.arg(format!("{}?{}", self.site.database.replace("127.0.0.1", host), query.join("&")));
        command.output().unwrap().into()
    }

    fn judge(&self, host: &str, settings: &str) -> Reply {
        self.connect(self.site.desk.command(&["token", "add", "bo", "--database"]), host, settings)
    }

    #[track_caller]
    fn expect(&self, host: &str, accepted: &[&str], refused: &[&str]) {
        for settings in accepted.iter().chain(refused) {
            let mut psql = Command::new(self.cluster.program("psql"));
            psql.args(["-X", "-c", "SELECT 1", "-d"]);
            let replies = [self.judge(host, settings), self.connect(psql, host, settings)];
            assert_eq!(
                replies.each_ref().map(|reply| reply.status == 0),
                [accepted.contains(settings); 2],
                "{settings}: {replies:#?}"
            );
        }
    }
}

#[test]
fn the_mode_decides_whether_a_connection_may_be_plain() {
    let mut trial = Trial::new();
    let lenient = ["", "PGSSLMODE=allow", "sslmode=prefer", "PGSSLMODE=require sslmode=disable"];
    let strict =
        ["PGSSLMODE=require", "PGREQUIRESSL=1", "ssl=true", "PGSSLMODE=verify-ca PGSSLROOTCERT=@ca.crt"];
    trial.expect("127.0.0.1", &lenient, &strict);
    trial.expect(&trial.folder.replace('/', "%2F"), &["PGSSLMODE=verify-full"], &["PGSSLMODE=sometimes"]);
    trial.judge("127.0.0.1", "PGSSLMODE=sometimes").error(2, &["PGSSLMODE=sometimes", "verify-full"]);

    trial.restart("ssl = on", "hostnossl all all all scram-sha-256");
    trial.expect("127.0.0.1", &lenient, &strict);
    trial.restart("", "hostssl all all all scram-sha-256");
    trial.expect("127.0.0.1", &[&lenient[..3], &strict].concat(), &lenient[3..]);
    trial.restart("ssl_max_protocol_version = 'TLSv1.2'", "hostssl all all all scram-sha-256");
    trial.expect("127.0.0.1", &["PGCHANNELBINDING=require"], &["PGSSLMINPROTOCOLVERSION=TLSv1.3"]);
}

#[test]
fn the_authority_and_the_name_are_checked_where_libpq_checks_them() {
    let mut trial = Trial::new();
    trial.restart("ssl = on", "hostssl all all all scram-sha-256");
    let full = "sslmode=verify-full sslrootcert=@ca.crt";
    let strangers = [
        "sslmode=verify-full sslrootcert=@other.crt",
        "PGSSLMODE=require PGSSLROOTCERT=@other.crt",
        "sslmode=verify-ca sslrootcert=@missing.crt",
        "sslmode=verify-ca",
    ];
    trial.expect("127.0.0.1", &[full, "sslmode=require sslrootcert=@missing.crt"], &strangers);
    trial.expect(
        "localhost",
        &["sslmode=verify-ca sslrootcert=@ca.crt", "sslmode=require sslrootcert=@ca.crt"],
        &[full],
    );
    trial.judge("127.0.0.1", strangers[0]).error(3, &["UnknownIssuer"]);

    trial.judge("127.0.0.1", "SSL_CERT_FILE=@ca.crt sslrootcert=system").prints(0, &["judge_"]);
    trial.judge("localhost", "SSL_CERT_FILE=@ca.crt sslrootcert=system").error(3, &["NotValidForName"]);
    trial.judge("127.0.0.1", "sslrootcert=system sslmode=require").error(2, &["too weak"]);

    trial.cluster.run("mkdir .postgresql && cp other.crt .postgresql/root.crt");
    trial.expect("127.0.0.1", &[full], &["sslmode=require"]);
    trial.cluster.run("cp ca.crt .postgresql/root.crt");
    trial.expect("127.0.0.1", &["sslmode=verify-full"], &[]);

    let revoke = "openssl ca -config ca.cnf -keyfile ca.key -cert ca.crt";
    trial.cluster.run("printf '[ca]\\ndefault_ca=own\\n[own]\\ndatabase=list\\ncrlnumber=number\\ndefault_md=sha256\\n' > ca.cnf");
    trial
        .cluster
        .run(&format!("touch list && echo 01 > number && {revoke} -gencrl -crldays 1 -out none.crl"));
    trial
        .cluster
        .run(&format!("{revoke} -revoke data/server.crt && {revoke} -gencrl -crldays 1 -out one.crl"));
    trial.expect(
        "127.0.0.1",
        &["sslmode=verify-ca PGSSLCRL=@none.crl"],
        &["sslmode=verify-ca PGSSLCRL=@one.crl"],
    );
}

#[test]
fn certificates_that_are_made_as_in_postgres_manual_are_understood() {
    let mut trial = Trial::new();
    let recipes = [
        ("data/server.crt", "-x509 -out data/server.crt"),
        ("ca.crt", "| openssl x509 -req -CA ca.crt -CAkey ca.key -CAcreateserial -out data/server.crt"),
    ];
    for (root, recipe) in recipes {
        trial.cluster.run(&format!(
            "{MAKE} -subj /CN=localhost -keyout data/server.key {recipe} && cp {root} root.crt"
        ));
        trial.restart("ssl = on", "hostssl all all all scram-sha-256");
        let full = "sslmode=verify-full sslrootcert=@root.crt";
        trial.expect("localhost", &["sslmode=require", full], &["sslmode=verify-ca sslrootcert=@other.crt"]);
        trial.expect("127.0.0.1", &[], &[full]);
    }
    // An authority of the same name has another key.
    trial.cluster.run(&format!("{MAKE} -x509 -subj /CN=ca -keyout other.key -out other.crt"));
    trial.expect("localhost", &[], &["sslmode=verify-ca sslrootcert=@other.crt"]);
}

#[test]
fn a_client_can_sign_in_with_its_certificate() {
    let mut trial = Trial::new();
    trial.cluster.run(&format!("{MAKE} {SIGNED} -subj /CN=judge -keyout own.key -out own.crt"));
    trial.restart("ssl = on\\nssl_ca_file = '$PWD/ca.crt'", "hostssl all all all cert");
    trial.expect(
        "127.0.0.1",
        &["sslcert=@own.crt sslkey=@own.key", "PGSSLCERT=@own.crt PGSSLKEY=@own.key"],
        &["", "sslcert=@own.crt"],
    );
    trial.cluster.run("chmod 644 own.key");
    trial.judge("127.0.0.1", "sslcert=@own.crt sslkey=@own.key").error(2, &["own.key: others have access"]);
}
