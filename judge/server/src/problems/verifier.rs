//! Runs `verify` on each problem that a teacher uploads, and stores what it finds.

use judge_engine::internal::verify;
use judge_engine::{Error, Finding, Verification};
use judge_report::internal::compact;
use serde::{Deserialize, Serialize};
use tracing::info;

use super::archive::Archive;
use super::library::{Library, POLL};
use crate::threads::pause;

/// What `verify` found, as it is stored. Keys may be added with a default.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    pub(crate) faults: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) examples: Vec<Example>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Example {
    pub(crate) name: String,
    /// This is the code of its verdict, if it was judged.
    pub(crate) verdict: Option<String>,
    pub(crate) score: f64,
    pub(crate) is_as_expected: bool,
    /// This says why it was not judged.
    pub(crate) skipped: Option<String>,
}

/// Runs until the service stops. A problem whose check was cut off is checked again at the next start.
pub(crate) fn verify_uploads(library: &Library) {
    while pause(POLL, &library.machine().options.cancel) {
        let _ = verify_next(library);
    }
}

fn verify_next(library: &Library) -> Result<(), Error> {
    let machine = library.machine();
    let Some(upload) = machine.database.unverified_problem()? else { return Ok(()) };
    let archive = library.fetch(&upload.key)?;
    let problem = machine.catalog.find(&archive.path());
    let findings = match problem.and_then(|problem| machine.with_context(&problem, verify)) {
        Ok(verification) => findings(verification, &archive),
        Err(Error::Interrupted) => return Ok(()),
        Err(error) => {
            Findings { faults: vec![archive.without_folder(&error.to_string())], ..Findings::default() }
        }
    };
    info!(problem = upload.key, faults = findings.faults.len(), "problem verified");
    Ok(machine.database.put_verification(&upload, &compact(findings))?)
}

fn findings(verification: Verification, archive: &Archive) -> Findings {
    let messages =
        |all: &[Finding]| all.iter().map(|finding| archive.without_folder(&finding.message)).collect();
    let examples = verification.examples.into_iter().map(|example| Example {
        name: example.name,
        verdict: example.verdict.map(|verdict| verdict.code().to_owned()),
        score: example.score,
        is_as_expected: example.is_as_expected,
        skipped: example.skipped.map(|cause| archive.without_folder(&cause)),
    });
    Findings {
        faults: messages(&verification.faults),
        warnings: messages(&verification.warnings),
        examples: examples.collect(),
    }
}
