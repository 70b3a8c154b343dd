//! Turns the files of one hand-in into its profile.

use crate::hand_in::File;
use crate::language::Language;
use crate::left_out::{self, Cause, LeftOut, MOST_HAND_IN_BYTES};
use crate::profile::{Origin, Profile};
use crate::starter::Starter;
use crate::tokens;
use crate::tree::Program;

/// Takes the files that cannot be compared out of `files`, and lists them as those of `hand_in`.
pub(crate) fn analyse(
    files: &mut Vec<File>,
    hand_in: Option<usize>,
    starter: &Starter,
) -> (Profile, Vec<LeftOut>) {
    let mut profile = Profile::default();
    let mut program = Program::new();
    let mut room = MOST_HAND_IN_BYTES;
    let mut kept = 0;
    let mut causes = Vec::new();
    for file in files.iter() {
        let added = left_out::check(&file.path, &file.text).and_then(|()| {
            room = room.checked_sub(file.text.len()).ok_or(Cause::NoRoom)?;
            let origin = Origin { file: kept, starter: starter.lines_in(&file.text) };
            match Language::of(&file.path) {
                Some(language) => program.parse(origin, language, &file.text)?,
                None => tokens::add_to(&mut profile, &origin, file),
            }
            Ok(())
        });
        kept += u32::from(added.is_ok());
        causes.push(added.err());
    }
    program.add_to(&mut profile);
    // Regions are shown in the order of the source, which the passes over the tree have changed.
    profile.statements.sort_by_key(|statement| (statement.file, statement.lines.first));

    let mut left_out = Vec::new();
    for (file, cause) in std::mem::take(files).into_iter().zip(causes) {
        match cause {
            Some(cause) => left_out.push(LeftOut { hand_in, path: file.path, cause }),
            None => files.push(file),
        }
    }
    (profile, left_out)
}
