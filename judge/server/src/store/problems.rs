//! What the server tells workers of its problems: their revisions, their limits and their files.

use std::fs::File;
use std::io::{Read, Write};
use std::time::Duration;

use judge_engine::internal::OpenProblem;
use judge_engine::{ByteSize, Limits};

use crate::db::{Database, DbError, DbResult, Mode, Session, Signal, row, values};

const PIECE_BYTES: u64 = 1 << 20;

row! {
    /// One revision of a problem.
    pub(crate) struct PublishedProblem {
        pub(crate) key: String,
        pub(crate) revision: String,
        cpu_us: i64,
        memory_bytes: i64,
        output_bytes: i64,
    }
}

impl PublishedProblem {
    pub(crate) fn limits(&self) -> Limits {
        let [memory, output] = [self.memory_bytes, self.output_bytes].map(|bytes| ByteSize(bytes as u64));
        Limits::new(Duration::from_micros(self.cpu_us as u64), memory, output)
    }
}

impl Database {
    pub(crate) fn published_problems(&self) -> DbResult<Vec<PublishedProblem>> {
        self.read("SELECT id, revision, cpu_us, memory_bytes, output_bytes FROM problems ORDER BY id", &[])
    }

    /// Replaces the list of served problems. Each comes with its key and its maximum score.
    pub(crate) fn publish(&self, problems: &[(&str, &OpenProblem, Option<f64>)]) -> DbResult<()> {
        let add = "INSERT INTO problems (id, revision, cpu_us, memory_bytes, output_bytes)
                   VALUES ($1, $2, $3, $4, $5)";
        // A mark that was current when the database left format 1 still is, unless the scale has changed.
        let fill_terms = "UPDATE submissions
            SET terms = CASE WHEN COALESCE(max_score = $3, max_score IS NULL AND $3 IS NULL) THEN $2 ELSE '' END
            WHERE problem = $1 AND terms IS NULL";
        self.with(Mode::LongTransaction, |session| {
            session.run("DELETE FROM problems", &[])?;
            for &(key, opened, max_score) in problems {
                let Limits { cpu, memory, output, .. } = opened.limits();
                let cpu = cpu.as_micros() as i64;
                let memory = memory.as_u64() as i64;
                let output = output.as_u64() as i64;
                session.run(add, values![key, opened.revision(), cpu, memory, output])?;
                session.run(fill_terms, values![key, opened.terms(), max_score])?;
            }
            session.run("DELETE FROM parcels WHERE revision NOT IN (SELECT revision FROM problems)", &[])?;
            session.signal(Signal::Queued);
            Ok(())
        })
    }

    pub(crate) fn has_archive(&self, revision: &str) -> DbResult<bool> {
        let sql = "SELECT piece FROM parcels WHERE revision = $1 AND piece = 0";
        Ok(!self.read::<i64>(sql, values![revision])?.is_empty())
    }

    pub(crate) fn put_archive(&self, revision: &str, zip: &mut File) -> DbResult<()> {
        self.with(Mode::LongTransaction, |session| {
            session.run("DELETE FROM parcels WHERE revision = $1", values![revision])?;
            write_pieces(
                session,
                "INSERT INTO parcels (revision, piece, bytes) VALUES ($1, $2, $3)",
                revision,
                zip,
            )
        })
    }

    /// Writes nothing if no archive has this revision.
    pub(crate) fn get_archive(&self, revision: &str, zip: &mut File) -> DbResult<()> {
        read_pieces(self, "SELECT bytes FROM parcels WHERE revision = $1 AND piece = $2", revision, zip)
    }
}

/// Stores a zip with a statement that takes its `name`, the number of a piece and the piece's bytes.
pub(super) fn write_pieces(session: &mut Session, sql: &str, name: &str, zip: &mut File) -> DbResult<()> {
    for piece in 0i64.. {
        let mut bytes = Vec::new();
        zip.take(PIECE_BYTES).read_to_end(&mut bytes).map_err(|error| DbError(error.to_string()))?;
        if bytes.is_empty() {
            break;
        }
        session.run(sql, values![name, piece, &bytes[..]])?;
    }
    Ok(())
}

/// Reads a zip with a statement that takes its `name` and the number of a piece.
pub(super) fn read_pieces(database: &Database, sql: &str, name: &str, zip: &mut File) -> DbResult<()> {
    for piece in 0i64.. {
        let Some(bytes) = database.read::<Vec<u8>>(sql, values![name, piece])?.pop() else { break };
        zip.write_all(&bytes)
            .map_err(|error| DbError(format!("cannot keep the problem's files: {error}")))?;
    }
    Ok(())
}
