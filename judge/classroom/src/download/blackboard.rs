//! Blackboard's receipts, which have the student's names and those of the files.

use std::collections::BTreeMap;
use std::io::{self, Read};

use judge_engine::Document;

use super::container::{Container, Kind};
use super::{Part, Student};

const RECEIPT_BYTES: u64 = 1 << 20;

/// Gives each part its student, and its name as it was uploaded. The receipts remain as empty folders.
pub(super) fn read_receipts(container: &Container, parts: &mut [Part]) {
    let mut students = BTreeMap::new();
    let mut originals = BTreeMap::new();
    for Part { claim, entry } in parts.iter_mut().filter(|part| part.claim.file.is_empty()) {
        let read = |reader: &mut dyn Read| {
            Document::read("", reader.take(RECEIPT_BYTES))
                .and_then(Document::into_string)
                .map_err(io::Error::other)
        };
        // A hand-in can do without its receipt.
        let text = if entry.kind == Kind::File {
            container.read(entry, read).unwrap_or_default()
        } else {
            String::new()
        };
        entry.kind = Kind::Folder;
        // The labels are translated, so only the shape of the lines counts.
        let head = &claim.student.id;
        if let Some(line) = regex!(r"\A[^:\n]+: *(.*?) *\(([^()\n]+)\) *(?:\n|\z)").captures(&text)
            && head.ends_with(&format!("_{}", &line[2]))
        {
            students.insert(head.clone(), Student::new(&line[2], &line[1]));
        }
        for pair in regex!(r"(?m)^[ \t]+[^:\n]+: (.+)\n[ \t]+[^:\n]+: (.+)$").captures_iter(&text) {
            originals.insert((head.clone(), pair[2].trim().to_owned()), pair[1].trim().replace('/', "_"));
        }
    }

    let prefix = match students.iter().next() {
        Some((head, student)) => head[..head.len() - student.id.len()].to_owned(),
        None => shared_prefix(parts.iter().map(|part| part.claim.student.id.as_str())).to_owned(),
    };
    for Part { claim, entry } in parts {
        let head = std::mem::take(&mut claim.student.id);
        let id = head.strip_prefix(&prefix).unwrap_or(&head).to_owned();
        let known = students.get(&head).cloned();
        claim.student = known.unwrap_or(Student::new(&id, &id));
        let top = entry.path.rsplit('/').next().unwrap_or_default();
        if let Some(original) = originals.get(&(head, top.to_owned())) {
            claim.file.clone_from(original);
        }
    }
}

/// The assignment's name and the `_` after it. Both it and a user's name may hold more of those.
fn shared_prefix<'h>(heads: impl Iterator<Item = &'h str> + Clone) -> &'h str {
    let first = heads.clone().next().unwrap_or_default();
    let mut prefixes = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    prefixes
        .find(|prefix| heads.clone().all(|head| head.starts_with(prefix) && head != *prefix))
        .unwrap_or_default()
}
