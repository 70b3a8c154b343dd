//! Canvas, which gives each uploaded file a name like `okaforlina_LATE_48213_9920417_solve.c`.

use super::upload::{ReturnName, Upload};
use crate::names::words;

/// The first number is the user's id, and the second is the file's.
pub(super) fn read_name(top: &str) -> Option<Upload> {
    let parts = regex!(
        r"(?s)^(?:(.*?)_)??(?:(LATE|late)_)?(?:anon_([A-Za-z0-9]+)|(\d+))_(?:(\d+)_(.+)|((?:text|link)\.html))$"
    )
    .captures(top)?;
    let part = |group: usize| parts.get(group).map(|part| part.as_str());
    let mut upload = Upload::new(part(3).or(part(4))?, part(1).unwrap_or_default(), part(6).or(part(7))?);
    upload.late = part(2).is_some();
    upload.order = part(5).and_then(|id| id.parse().ok()).unwrap_or(0);
    upload.student.is_anonymous = part(3).is_some();

    // In `team_7_48213_9920417_a.c`, either the group's name ends in a number or the file's starts with one.
    let shifted = regex!(r"(?s)^(?:(\d+)_(.+)|((?:text|link)\.html))$").captures(part(6).unwrap_or_default());
    if let (Some(name), Some(first), Some(second), Some(shifted)) = (part(1), part(4), part(5), shifted)
        && !upload.late
    {
        let file = shifted.get(2).or(shifted.get(3))?.as_str();
        if first.len() <= 2 && second.len() > 2 {
            upload = Upload::new(second, &format!("{name}_{first}"), file);
            upload.order = shifted.get(1).and_then(|id| id.as_str().parse().ok()).unwrap_or(0);
        }
        upload.student.other_id = Some(if upload.student.id == first { second } else { first }.to_owned());
    }
    upload.return_name = return_name(&upload);
    Some(upload)
}

/// Canvas takes the first two numbers in a name for the ids of the user and of one of their files, and ignores feedback
/// on a text or a link.
fn return_name(Upload { student, order: file, .. }: &Upload) -> ReturnName {
    let letters: String =
        words(&student.name).concat().chars().filter(char::is_ascii_alphabetic).take(60).collect();
    let name = match letters.as_str() {
        _ if student.is_anonymous => "anon",
        "" | "anon" => "student",
        letters => letters,
    };
    if *file == 0 {
        ReturnName::Unknown
    } else {
        ReturnName::TextFile(format!("{name}_{}_{file}_feedback.txt", student.id))
    }
}
