//! Gradescope's `submission_metadata.yml`, which alone says whose each folder is.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};

use serde::Deserialize;
use serde_json::Value;

use super::container::{Container, Entry};
use super::{Part, Student};

pub(super) const METADATA: &str = "submission_metadata.yml";
/// It holds every earlier result of every student, which are passed over as they are read.
const METADATA_BYTES: usize = 1 << 30;

#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    /// A time, or Ruby's object that has one under `utc`.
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

/// Gives each part its student. A group's parts are repeated for each member.
pub(super) fn read_metadata(
    container: &Container,
    metadata: &Entry,
    parts: Vec<Part>,
) -> io::Result<Vec<Part>> {
    let submissions = container.read(metadata, parse)?;
    let given = |text: &Option<String>| {
        text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
    };
    // Students type their own number, so two can have the same.
    let mut owners: BTreeMap<String, BTreeSet<Option<String>>> = BTreeMap::new();
    for submitter in submissions.values().flat_map(|submission| &submission.submitters) {
        owners.entry(given(&submitter.sid).unwrap_or_default()).or_default().insert(given(&submitter.email));
    }

    let mut owned = Vec::new();
    for part in parts {
        let Student { id: number, name: folder, .. } = &part.claim.student;
        let Some(submission) = submissions.get(folder).filter(|found| !found.submitters.is_empty()) else {
            owned.push(part);
            continue;
        };
        let time = submission.created_at.as_str().or(submission.created_at["utc"].as_str());
        for (place, submitter) in submission.submitters.iter().enumerate() {
            let sid = given(&submitter.sid).filter(|sid| owners[sid].len() == 1);
            let fallback = if place == 0 { number.clone() } else { format!("{number}-{}", place + 1) };
            let id = sid.or(given(&submitter.email)).unwrap_or(fallback);
            let name = given(&submitter.name).unwrap_or(id.clone());
            let mut own = part.clone();
            own.claim.student = Student::new(&id, &name);
            own.claim.student.aliases.extend(given(&submitter.email));
            (own.claim.attempt, own.claim.time) = (folder.clone(), time.and_then(|time| time.parse().ok()));
            owned.push(own);
        }
    }
    Ok(owned)
}

/// Some exports are several documents.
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
