//! Turns the files of one hand-in into its profile.

use crate::hand_in::File;
use crate::language::Language;
use crate::left_out::{self, Cause, LeftOut, MOST_HAND_IN_BYTES};
use crate::profile::Profile;
use crate::tokens;
use crate::tree::{Form, Program};

/// Takes the files that cannot be compared out of `files`, and lists them as those of `hand_in`.
pub(crate) fn analyse(files: &mut Vec<File>, hand_in: Option<usize>, form: Form) -> (Profile, Vec<LeftOut>) {
    let mut profile = Profile::default();
    let mut program = Program::default();
    let mut room = MOST_HAND_IN_BYTES;
    let mut kept = 0;
    let mut causes = Vec::new();
    for file in files.iter() {
        let added = left_out::check(&file.path, &file.text).and_then(|()| {
            room = room.checked_sub(file.text.len()).ok_or(Cause::NoRoom)?;
            add(file, kept, &mut program, &mut profile)
        });
        kept += u32::from(added.is_ok());
        causes.push(added.err());
    }
    program.add_to(&mut profile, form);

    let mut left_out = Vec::new();
    for (file, cause) in std::mem::take(files).into_iter().zip(causes) {
        match cause {
            Some(cause) => left_out.push(LeftOut { hand_in, path: file.path, cause }),
            None => files.push(file),
        }
    }
    (profile, left_out)
}

fn add<'s>(
    file: &'s File,
    index: u32,
    program: &mut Program<'s>,
    profile: &mut Profile,
) -> Result<(), Cause> {
    let is_parsed =
        Language::of(&file.path).map_or(Ok(false), |language| program.parse(index, language, &file.text))?;
    if !is_parsed {
        tokens::add_to(profile, index, file);
    }
    Ok(())
}
