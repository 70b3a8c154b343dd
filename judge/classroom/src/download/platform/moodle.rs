//! Moodle, which writes `Lina Okafor_310577_assignsubmission_file` as a folder's name or before `_solve.c`.

use super::format::{Format, Upload};

pub(super) const FORMAT: Format =
    Format { id: "moodle", name: "Moodle", read_name, read_extras: |_| Ok(()), has_private_ids: true };

fn read_name(top: &str, _is_folder: bool) -> Option<Upload> {
    let parts = regex!(r"(?s)^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$").captures(top)?;
    let part = |group: usize| parts.get(group).map(|part| part.as_str());
    Some(Upload::new(part(2).or(part(1))?, &parts[1], part(3).unwrap_or_default()))
}
