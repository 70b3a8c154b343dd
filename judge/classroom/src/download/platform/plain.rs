//! A download from no platform, with a folder, a file or an archive that is named after each student.

use super::format::{Format, Upload};

pub(super) const FORMAT: Format = Format {
    id: "plain",
    name: "a folder or file per student",
    read_name,
    read_extras: |_| Ok(()),
    has_private_ids: false,
};

/// The teacher's own notes and sheets are no student's.
fn read_name(top: &str, is_folder: bool) -> Option<Upload> {
    if is_folder {
        return Some(Upload::new(top, top, ""));
    } else if regex!(r"(?i)^(?:readme(?:\..*)?|makefile|index\.html|.*\.(?:csv|tsv|xlsx?|md|toml|yml))$")
        .is_match(top)
    {
        return None;
    }
    let ending = regex!(r"(?i)(?:\.tar\.\w+|\.(?:c|cpp|java|js|py|rs)\.txt|\.[\w+]+)$").find(top);
    let id = &top[..ending.map_or(top.len(), |ending| ending.start())];
    Some(Upload::new(id, id, top))
}
