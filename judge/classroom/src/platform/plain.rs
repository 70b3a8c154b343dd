//! A download from no platform, with a folder, a file or an archive that is named after each student.

use super::upload::Upload;

/// The teacher's own notes and sheets are no student's.
pub(super) fn read_name(top: &str, is_folder: bool) -> Option<Upload> {
    let teachers_file =
        regex!(r"(?i)^(?:readme(?:\..*)?|makefile|index\.html|.*\.(?:csv|tsv|xlsx?|md|toml|yml))$");
    if is_folder {
        return Some(Upload::new(top, top, ""));
    } else if teachers_file.is_match(top) {
        return None;
    }
    let ending = regex!(r"(?i)(?:\.tar\.\w+|\.(?:c|cpp|java|js|py|rs)\.txt|\.[\w+]+)$").find(top);
    let id = &top[..ending.map_or(top.len(), |ending| ending.start())];
    Some(Upload::new(id, id, top))
}
