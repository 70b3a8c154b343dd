//! Writes `feedback.zip`, which has each student's feedback under the name that the platform's upload looks for.

use std::fs::{self, File};
use std::io::{self, BufReader, Seek, Write};

use judge_engine::Error;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::mark::Mark;
use crate::names::hex;
use crate::platform::upload::ReturnName;
use crate::store::{FEEDBACK_ZIP, PAGES, Store, text_file};

/// The name of a student's page in a folder of their own.
pub(crate) const OWN_PAGE: &str = "feedback.html";

/// The paths in the zip of one student's files with their contents, or why the student has none.
pub(crate) type Entries = Result<Vec<(String, Vec<u8>)>, String>;

/// What [`write`] did.
pub(crate) struct Written {
    /// Where an edited zip was moved.
    pub(crate) kept: Option<std::path::PathBuf>,
    /// The students, by their places, who have nothing in the zip, and why.
    pub(crate) left_out: Vec<(usize, String)>,
}

/// The feedback on one problem.
pub(crate) fn entries(store: &Store, mark: &Mark) -> Entries {
    let (name, file) = match &mark.return_name {
        ReturnName::Any => (plain_name(mark).to_owned(), mark.page.clone()),
        ReturnName::Folder(folder) => (format!("{folder}/{OWN_PAGE}"), mark.page.clone()),
        ReturnName::TextFile(name) => (name.clone(), text_file(&mark.student.id)),
        ReturnName::Unknown => return Err(ReturnName::UNKNOWN.to_owned()),
    };
    Ok(vec![(name, read(store, &file)?)])
}

/// The name of a student's page within the folder of pages.
pub(crate) fn plain_name(mark: &Mark) -> &str {
    mark.page.strip_prefix(PAGES).unwrap_or(&mark.page).trim_start_matches('/')
}

pub(crate) fn read(store: &Store, name: &str) -> Result<Vec<u8>, String> {
    fs::read(store.path(name)).map_err(|error| Error::io(store.path(name).display(), &error).to_string())
}

/// Writes the zip from the `entries` of each of this many students. Its comment is a hash of them, so that an
/// unchanged zip is not compressed again.
pub(crate) fn write(
    store: &mut Store,
    students: usize,
    entries: &dyn Fn(&Store, usize) -> Entries,
) -> Result<Written, Error> {
    let mut hasher = Sha256::new();
    let mut left_out = Vec::new();
    for student in 0..students {
        match entries(store, student) {
            Ok(files) => files.iter().for_each(|(name, bytes)| {
                hasher.update(format!("{name:?} {}", bytes.len()));
                hasher.update(bytes);
            }),
            Err(cause) => left_out.push((student, cause)),
        }
    }
    let stamp = hex(hasher);
    let earlier =
        File::open(store.path(FEEDBACK_ZIP)).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    if earlier.is_some_and(|zip| zip.comment() == stamp.as_bytes()) {
        return Ok(Written { kept: None, left_out });
    }
    let kept = store.publish(FEEDBACK_ZIP, |store, out| {
        // Without seeking, the sizes would follow each file, which not every reader of zips allows.
        let mut zip = ZipWriter::new(store.nameless_file()?);
        zip.set_comment(stamp)?;
        for (name, bytes) in (0..students).flat_map(|student| entries(store, student)).flatten() {
            zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
            zip.write_all(&bytes)?;
        }
        let mut file = zip.finish()?;
        file.rewind()?;
        io::copy(&mut file, out).map(drop)
    })?;
    Ok(Written { kept, left_out })
}
