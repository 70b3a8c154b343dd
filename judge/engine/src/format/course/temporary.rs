//! A confined command cannot write to `/tmp`. So the files that a course's tests keep there are moved into the working
//! folder, by changing their paths wherever the tests have them.

use std::collections::BTreeSet;
use std::sync::Arc;

use regex_lite::{Captures, Regex};

use super::layout::Layout;
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::is_script;
use crate::location::Location;
use crate::problem::{Input, Invocation, Script};

/// It starts with a dot, so that a test which lists the working folder does not see it.
const FOLDER: &str = ".tmp";
/// A larger file is taken for data, and is not searched.
const LARGEST_TEXT: usize = 1 << 20;

/// The names of the files in `/tmp` that the tests use.
struct Names(BTreeSet<String>);

/// `provided` are the teacher's files, and `folder` is the problem's.
pub(super) fn move_files(layout: &mut Layout, provided: &mut Tree, folder: &Location) -> Result<()> {
    let mut names = Names(BTreeSet::new());
    for test in &layout.tests {
        test.lines().try_for_each(|line| names.add(line, true, &test.script.place))?;
    }
    for (path, bytes) in layout.inputs.iter().chain(provided.iter()) {
        names.add(text_of(bytes), is_script(path, bytes), &folder.join(path).to_string())?;
    }
    if names.0.is_empty() {
        return Ok(());
    }
    let making = format!("mkdir -p {FOLDER}");
    layout.preparation = layout.preparation.take().map(|line| format!("{making}; {line}"));
    layout.opening.push(making);
    layout.inputs.values_mut().chain(provided.values_mut()).for_each(|bytes| names.change_file(bytes));
    for test in &mut layout.tests {
        let Script { files, before, command, input, checks, after, .. } = &mut test.script;
        let own = if let Invocation::Shell(line) = command { Some(line) } else { None };
        for line in before.iter_mut().chain(after).map(|line| &mut line.text).chain(own) {
            *line = names.changed(line);
        }
        let input = if let Input::Bytes(bytes) = input { Some(bytes) } else { None };
        let expected = checks.iter_mut().map(|check| &mut check.expected);
        Arc::make_mut(files)
            .values_mut()
            .chain(input)
            .chain(expected)
            .for_each(|bytes| names.change_file(bytes));
    }
    Ok(())
}

impl Names {
    /// Adds all names in a shell's text. In any other text, such as the input of a student's shell, it adds only
    /// those that an output is redirected to.
    fn add(&mut self, text: &str, is_shell: bool, place: &str) -> Result<()> {
        let paths = temporary_path().captures_iter(text).filter(|path| is_shell || path[1].starts_with('>'));
        let names: Vec<String> = paths.map(|path| path[2].to_owned()).collect();
        if !names.is_empty() && regex!(r"(?m)(?:^|[;&|(])\s*cd\s").is_match(text) {
            let cause = "it both changes its folder and uses /tmp, which is closed to tests; use a file in the working folder";
            return Err(Error::file(place, cause));
        }
        self.0.extend(names);
        Ok(())
    }

    fn changed(&self, text: &str) -> String {
        let moved = |path: &Captures| match self.0.contains(&path[2]) {
            true => format!("{}{FOLDER}/{}", &path[1], &path[2]),
            false => path[0].to_owned(),
        };
        temporary_path().replace_all(text, moved).into_owned()
    }

    fn change_file(&self, bytes: &mut Vec<u8>) {
        if !text_of(bytes).is_empty() {
            *bytes = self.changed(text_of(bytes)).into();
        }
    }
}

/// It matches what comes before a path in `/tmp`, and the name that follows that folder.
fn temporary_path() -> &'static Regex {
    regex!(r"(>\s*|^|[^\w./}-])/tmp/([\w.-]*)")
}

/// The text of a file that could have such a path. It is empty for any other.
fn text_of(bytes: &[u8]) -> &str {
    let text = (bytes.len() <= LARGEST_TEXT).then(|| str::from_utf8(bytes).ok()).flatten();
    text.filter(|text| text.contains("/tmp/")).unwrap_or_default()
}
