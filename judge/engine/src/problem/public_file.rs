//! The one place that decides which of a problem's files its statement may show. Tests, solutions and validators are
//! not among them, whatever a name or a link says.

use std::path::{Component, Path, PathBuf};

use bytesize::ByteSize;

use crate::config::SETTINGS_LIMIT;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::text;

/// This limits a statement in PDF, and any other file that is sent to a browser.
pub(crate) const FILE_LIMIT: ByteSize = ByteSize::mib(16);

/// All that these folders hold is meant for those who solve the problem.
const HANDED_OUT: [&str; 5] = ["attachments", "att", "public", "additional_file", "data/sample"];
/// These hold statements and their pictures, and may hold a description of the solution too.
const OF_STATEMENTS: [&str; 9] = [
    "statement",
    "problem_statement",
    "statement-sections",
    "statements",
    "testo",
    "images",
    "img",
    "pictures",
    "figures",
];
const NAMES_OF_SOLUTIONS: [&str; 4] = ["solution", "soluzione", "tutorial", "editorial"];
/// The pictures that a browser shows, the preferred ones first, with their media types.
pub(crate) const PICTURES: [(&str, &str); 7] = [
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("bmp", "image/bmp"),
];

/// A file that whoever may read the statement may have.
#[derive(Debug, Clone)]
pub struct PublicFile {
    top: Location,
    path: String,
    size: u64,
}

impl PublicFile {
    /// Finds the file at `path` within the problem's folder `top`. An error names it by that path.
    pub(crate) fn find(top: &Location, path: &Path) -> Result<Self> {
        let refusal = |cause: &str| Error::file(path.display(), cause);
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let plain = PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
        let name =
            plain.to_str().filter(|_| is_plain).ok_or_else(|| refusal("is no path within the problem"))?;
        let file = top.join(&plain);
        if !file.is_file() {
            return Err(refusal("no such file"));
        } else if top.is_bundled() {
            return Ok(Self { top: top.clone(), path: name.to_owned(), size: 0 });
        }
        let real = |place: &Location| Path::new(".").join(place.path()).canonicalize();
        let real_top = real(top).map_err(|error| Error::io(".", &error))?;
        let real_file = real(&file).map_err(|error| Error::io(name, &error))?;
        let inside = real_file
            .strip_prefix(real_top)
            .map_err(|_| refusal("is a link that leads out of the problem"))?;
        if !is_public(inside) {
            return Err(refusal("is not one of the statement's files, or is a link to another file"));
        }
        let size = real_file.metadata().map_err(|error| Error::io(name, &error))?.len();
        if size > FILE_LIMIT.as_u64() {
            return Err(text::too_large(name, FILE_LIMIT));
        }
        Ok(Self { top: top.clone(), path: name.to_owned(), size })
    }

    /// Its path within the problem's folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Where a user finds it, with the problem's folder or zip.
    pub fn place(&self) -> String {
        self.top.join(&self.path).to_string()
    }

    /// The last part of its path.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Its size when it was found.
    pub fn size(&self) -> ByteSize {
        ByteSize(self.size)
    }

    /// Whether a browser can show it within a page.
    pub fn is_picture(&self) -> bool {
        picture_type(Path::new(&self.path)).is_some()
    }

    /// Only a picture or a PDF has a type of its own, so no browser takes a file for a script or a page.
    pub fn media_type(&self) -> &'static str {
        let path = Path::new(&self.path);
        picture_type(path).unwrap_or(if ending(path) == "pdf" {
            "application/pdf"
        } else {
            "application/octet-stream"
        })
    }

    /// Reads it, provided that it is still a public file.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        Self::find(&self.top, Path::new(&self.path))?;
        self.top.join(&self.path).bytes(FILE_LIMIT)
    }

    /// Reads it as text with `\n` line ends. Without a byte-order mark, it is UTF-8 or else Windows-1252.
    pub(crate) fn text(&self) -> Result<String> {
        if self.size() > SETTINGS_LIMIT {
            return Err(text::too_large(&self.path, SETTINGS_LIMIT));
        }
        Ok(String::from_utf8_lossy(&text::as_utf8(&text::clean(self.bytes()?))).into_owned())
    }
}

/// `path` has no links, and starts at the problem's folder.
fn is_public(path: &Path) -> bool {
    let is_in = |folders: &[&str]| folders.iter().any(|folder| path.starts_with(folder));
    let is_at_top = path.components().count() == 1;
    if is_in(&HANDED_OUT) {
        return true;
    } else if picture_type(path).is_some() {
        return is_at_top || is_in(&OF_STATEMENTS);
    }
    let is_document = ending(path) == "md" || (ending(path) == "pdf" && is_at_top);
    (is_document || is_in(&OF_STATEMENTS)) && !is_about_the_solution(path)
}

/// Whether a part of the path starts with a word such as `tutorial`.
pub(crate) fn is_about_the_solution(path: &Path) -> bool {
    let mut parts = path.iter().map(|part| part.to_string_lossy().to_lowercase());
    parts.any(|part| NAMES_OF_SOLUTIONS.iter().any(|name| part.starts_with(name)))
}

fn picture_type(path: &Path) -> Option<&'static str> {
    PICTURES.iter().find(|(own, _)| *own == ending(path)).map(|&(_, media_type)| media_type)
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
