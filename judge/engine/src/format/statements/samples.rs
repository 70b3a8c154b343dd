//! Reads the samples of a Kattis package as its statement shows them.

use std::collections::HashSet;

use judge_statement::Sample;

use crate::location::Location;
use crate::problem::Problem;

/// Lists the samples in `folder`. `read` gives a file's text unless it is too large to show.
pub(crate) fn stored_samples(
    problem: &Problem,
    folder: &Location,
    read: impl Fn(&Location) -> Option<String>,
) -> impl Iterator<Item = Sample> {
    let mut seen = HashSet::new();
    let names = folder.entries().unwrap_or_default().into_iter().filter_map(move |file| {
        let name = file.name();
        let stem =
            [".in", ".in.statement", ".interaction"].iter().find_map(|ending| name.strip_suffix(ending))?;
        seen.insert(stem.to_owned()).then(|| stem.to_owned())
    });
    // The plain files of an interactive or multi-pass test are not what the submission reads and writes.
    let inputs: &[&str] = if problem.has_outputs() { &["in.statement", "in"] } else { &["in.statement"] };
    let answers: &[&str] =
        if problem.has_outputs() { &["ans.statement", "out", "ans"] } else { &["ans.statement", "out"] };
    names.filter_map(move |name| {
        let first = |endings: &[&str]| {
            endings.iter().map(|ending| folder.join(format!("{name}.{ending}"))).find(Location::is_file)
        };
        if let Some(interaction) = first(&["interaction"]) {
            return read(&interaction).map(Sample::Interaction);
        }
        let input = read(&first(inputs)?)?;
        let answer = match first(answers) {
            Some(file) => Some(read(&file)?),
            None => None,
        };
        Some(Sample::Files(input, answer))
    })
}
