//! Lists a problem's attachments, and finds the files that a statement names.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::location::Location;
use crate::problem::{PICTURES, Problem, PublicFile};

const MOST_ATTACHMENTS: usize = 500;

/// A file that is handed out with the statement.
#[derive(Debug, Clone)]
pub struct Attachment {
    /// Its path within the folder of attachments.
    pub name: String,
    /// The file itself.
    pub file: PublicFile,
}

/// Adds a warning for each file that is left out.
pub(super) fn attachments(problem: &Problem, warnings: &mut Vec<String>) -> Vec<Attachment> {
    let mut attachments = Vec::new();
    for folder in &problem.statements.attachment_folders {
        let top = problem.folder.join(folder);
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(top.path()).follow_root_links(false).sort_by_file_name();
        let files =
            walk.into_iter().filter_entry(is_visible).flatten().filter(|entry| !entry.file_type().is_dir());
        for (count, entry) in files.enumerate() {
            let name = entry.path().strip_prefix(top.path()).unwrap_or(entry.path());
            let path = PathBuf::from_iter(folder.iter().chain(name));
            if count == MOST_ATTACHMENTS {
                warnings.push(format!(
                    "{}: the files past the limit of {MOST_ATTACHMENTS} are left out",
                    folder.display()
                ));
                break;
            }
            match PublicFile::find(&problem.folder, &path) {
                // This is TPS's list of the files that its own tools pack.
                Ok(file) if file.path() == "public/files" => {}
                Ok(file) => attachments.push(Attachment { name: name.display().to_string(), file }),
                Err(error) => warnings.push(format!("{error}; this attachment is left out")),
            }
        }
    }
    attachments
}

/// Finds the picture or the attachment that a statement in `folder` means by an address. As in LaTeX, a picture's
/// ending may be left out. In place of a PDF, a picture of the same name is taken if there is one.
pub(super) fn named_file(
    top: &Location,
    folder: &Path,
    attachments: &[Attachment],
    address: &str,
) -> Option<PublicFile> {
    // Hydro writes `file://NAME`, perhaps with a query.
    let name = address.strip_prefix("file://").and_then(|name| name.split('?').next()).unwrap_or(address);
    let name = percent_encoding::percent_decode_str(name).decode_utf8().ok()?;
    let stem = name.strip_suffix(".pdf").or(name.strip_suffix(".eps")).unwrap_or(&name);
    let endings = PICTURES.iter().map(|&(ending, _)| ending).chain(["pdf"]);
    let endings = endings.flat_map(|ending| [ending.to_owned(), ending.to_uppercase()]);
    let find = |name: &str| PublicFile::find(top, &folder.join(name)).ok();
    let attached = || {
        let is_meant = |own: &&Attachment| own.name == name || own.file.path() == name;
        attachments.iter().find(is_meant).map(|own| own.file.clone())
    };
    let picture = find(&name).filter(PublicFile::is_picture);
    picture
        .or_else(|| endings.filter_map(|ending| find(&format!("{stem}.{ending}"))).next())
        .or_else(attached)
}
