//! Gradescope, which numbers its folders and says in `submission_metadata.yml` whose each one is.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use serde::Deserialize;
use serde_json::Value;

use super::upload::{Listing, Upload};
use crate::container::Kind;
use crate::student::Student;

/// The metadata is large because it holds every earlier result of every student. Those are not kept in memory.
const METADATA_BYTES: usize = 1 << 30;

#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    /// It is either a time, or a Ruby object that has the time under `utc`.
    #[serde(rename = ":created_at", default)]
    created_at: Value,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

pub(super) fn read_name(top: &str, is_folder: bool) -> Option<Upload> {
    let id = regex!(r"^submission_(\d+)$").captures(top).filter(|_| is_folder)?;
    Some(Upload::new(&id[1], top, ""))
}

/// Gives each upload its student. A group's uploads are repeated for each member.
pub(super) fn read_metadata(listing: &mut Listing) -> Result<(), String> {
    let Listing { container, prefix, uploads, others, ignored } = listing;
    let path = format!("{prefix}submission_metadata.yml");
    let Some(metadata) = others.iter().find(|entry| entry.path == path && entry.kind == Kind::File) else {
        return Ok(());
    };
    let submissions = container.read(metadata, parse).map_err(|error| format!("{path}: {error}"))?;
    ignored.remove(&path);
    let given = |text: &Option<String>| {
        text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
    };
    // Students type their own number, so two can have the same.
    let mut owners: BTreeMap<String, BTreeSet<Option<String>>> = BTreeMap::new();
    for submitter in submissions.values().flat_map(|submission| &submission.submitters) {
        owners.entry(given(&submitter.sid).unwrap_or_default()).or_default().insert(given(&submitter.email));
    }

    for (upload, entry) in std::mem::take(uploads) {
        let Student { id: number, name: folder, .. } = &upload.student;
        let Some(submission) = submissions.get(folder).filter(|found| !found.submitters.is_empty()) else {
            uploads.push((upload, entry));
            continue;
        };
        let time = submission.created_at.as_str().or(submission.created_at["utc"].as_str());
        let time = time.and_then(|time| time.parse().ok());
        for (place, submitter) in submission.submitters.iter().enumerate() {
            let sid = given(&submitter.sid).filter(|sid| owners[sid].len() == 1);
            let fallback = if place == 0 { number.clone() } else { format!("{number}-{}", place + 1) };
            let id = sid.or(given(&submitter.email)).unwrap_or(fallback);
            let name = given(&submitter.name).unwrap_or(id.clone());
            let mut student = Student::new(&id, &name);
            student.aliases.extend(given(&submitter.email));
            let own = Upload { student, attempt: folder.clone(), time, ..upload.clone() };
            uploads.push((own, entry.clone()));
        }
    }
    Ok(())
}

/// Some exports consist of several YAML documents.
fn parse(mut reader: &mut dyn Read) -> io::Result<BTreeMap<String, Submission>> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_reader_input_bytes: Some(METADATA_BYTES),
            max_total_scalar_bytes: METADATA_BYTES,
            max_events: METADATA_BYTES,
            max_nodes: METADATA_BYTES,
            max_documents: METADATA_BYTES,
            max_anchors: 1_000_000,
            max_aliases: 1_000_000,
            enforce_alias_anchor_ratio: false,
        },
        with_snippet: false,
    };
    let mut submissions = BTreeMap::new();
    for document in serde_saphyr::read_with_options::<_, BTreeMap<String, Submission>>(&mut reader, options) {
        submissions.extend(document.map_err(|error| io::Error::other(error.to_string()))?);
    }
    Ok(submissions)
}
