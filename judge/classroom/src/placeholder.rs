//! The page that stands where `judge similar` writes its report, so that the class page's link always leads somewhere.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use judge_engine::Error;
use judge_engine::internal::replace_file;
use judge_report::internal::{SIMILARITY_PAGE, similarity_placeholder};

use crate::request::Request;

/// A placeholder ends with this line, by which it is told from a report.
const LAST_LINE: &str = "<!-- This is no report, and `judge grade` may replace it. -->\n";
/// No placeholder is longer, so no more of a report is read.
const MOST_BYTES: u64 = 1 << 16;

/// Writes the placeholder, unless something other than an outdated placeholder is there.
pub(crate) fn write(request: &Request, title: &str) -> Result<(), Error> {
    let path = request.out.join(SIMILARITY_PAGE);
    let page = similarity_placeholder(title, &command(request)) + LAST_LINE;
    let mut earlier = Vec::new();
    let is_needed = match File::open(&path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut earlier)) {
        Ok(_) => earlier.ends_with(LAST_LINE.as_bytes()) && earlier != page.as_bytes(),
        Err(error) => error.kind() == ErrorKind::NotFound,
    };
    if is_needed {
        replace_file(&path, page.as_bytes()).map_err(|error| Error::io(path.display(), &error))?;
    }
    Ok(())
}

/// The command that makes the report. Its paths are absolute, so that it works in any folder.
fn command(request: &Request) -> String {
    let quoted = |path: &Path| {
        let path = std::path::absolute(path).unwrap_or(path.to_owned());
        shlex::try_quote(&path.to_string_lossy()).expect("a path that was opened has no NUL").into_owned()
    };
    let platform =
        request.platform.map_or(String::new(), |platform| format!(" --platform {}", platform.id()));
    format!("judge similar {} --out {}{platform}", quoted(&request.hand_ins), quoted(&request.out))
}
