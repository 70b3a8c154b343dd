//! Blackboard, which adds a receipt to each attempt, with the student's name and the names of the files.

use std::collections::BTreeMap;
use std::io::{self, Read};

use judge_engine::Document;
use judge_marks::internal::Moment;

use super::upload::{Listing, Upload};
use crate::container::Kind;
use crate::student::Student;

const RECEIPT_BYTES: u64 = 1 << 20;

/// Reads `Lab 3_lokafor_attempt_2026-03-02-09-12-44_solve.c`, or a receipt's name, which has `.txt` after the time.
/// The id still starts with the assignment's name, which [`read_receipts`] takes off.
pub(super) fn read_name(top: &str) -> Option<Upload> {
    let parts = regex!(r"(?s)^(.+?_.+?)_[^_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$").captures(top)?;
    let numbers: Vec<u32> = parts[2].split('-').flat_map(str::parse).collect();
    let upload = Upload::new(&parts[1], "", parts.get(3).map_or("", |file| file.as_str()));
    Some(Upload { attempt: parts[2].to_owned(), time: Moment::new(numbers.try_into().ok()?), ..upload })
}

/// Gives each upload its student and its original name. A receipt stays as an empty folder, so that an attempt
/// without files is still seen.
pub(super) fn read_receipts(Listing { container, uploads, .. }: &mut Listing) {
    let read = |reader: &mut dyn Read| {
        let receipt = Document::read("", reader.take(RECEIPT_BYTES));
        receipt.and_then(Document::into_string).map_err(io::Error::other)
    };
    let mut students = BTreeMap::new();
    let mut originals = BTreeMap::new();
    for (upload, entry) in uploads.iter_mut().filter(|(upload, _)| upload.file.is_empty()) {
        let is_file = std::mem::replace(&mut entry.kind, Kind::Folder) == Kind::File;
        // A hand-in can do without its receipt.
        let Some(Ok(text)) = is_file.then(|| container.read(entry, read)) else { continue };
        // The labels are translated, so only the shape of the lines counts.
        let head = &upload.student.id;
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
        None => shared_prefix(uploads.iter().map(|(upload, _)| upload.student.id.as_str())).to_owned(),
    };
    for (upload, entry) in uploads {
        let head = std::mem::take(&mut upload.student.id);
        let id = head.strip_prefix(&prefix).unwrap_or(&head).to_owned();
        upload.student = students.get(&head).cloned().unwrap_or(Student::new(&id, &id));
        let top = entry.path.rsplit('/').next().unwrap_or_default();
        if let Some(original) = originals.get(&(head, top.to_owned())) {
            upload.file.clone_from(original);
        }
    }
}

/// Finds the assignment's name with the `_` after it. Both that name and a user's may have a `_` of their own.
fn shared_prefix<'h>(heads: impl Iterator<Item = &'h str> + Clone) -> &'h str {
    let first = heads.clone().next().unwrap_or_default();
    let is_shared = |prefix: &&str| heads.clone().all(|head| head.starts_with(prefix) && head != *prefix);
    first.rmatch_indices('_').map(|(at, _)| &first[..=at]).find(is_shared).unwrap_or_default()
}
