//! Reads from a folder of results what the hand-ins printed on the tests that they answered wrongly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_engine::Verdict;
use judge_report::internal::wrong_output;
use judge_similarity::internal::WrongOutput;

use crate::download::filter::ProblemFilter;
use crate::download::sources::Sources;
use crate::mark::Mark;
use crate::names::hash;
use crate::set::totals::PROBLEMS;
use crate::store::{Store, files};

/// The results of one problem, or of each problem of a set. There are none if the class has not been graded.
#[derive(Default)]
pub(super) struct GradedClass {
    /// The id of the problem or the set.
    pub(super) id: Option<String>,
    problems: Vec<GradedProblem>,
}

struct GradedProblem {
    /// Its name in the set. It is empty for a problem that was graded by itself.
    name: String,
    id: String,
    folder: PathBuf,
}

/// What grading has shown of one hand-in.
#[derive(Default)]
pub(super) struct GradedHandIn {
    /// The student's name, which a sheet may have spelt better than the download does.
    pub(super) name: Option<String>,
    pub(super) wrong_outputs: Vec<WrongOutput>,
    /// Some wrong outputs are left out, because they are those of other sources.
    pub(super) has_changed: bool,
}

impl GradedClass {
    pub(super) fn open(out: &Path) -> Self {
        let open = |name: String, folder: PathBuf| {
            Some(GradedProblem { name, id: Store::problem_in(&folder)?, folder })
        };
        let Some(whole) = open(String::new(), out.to_owned()) else { return Self::default() };
        let id = Some(whole.id.clone());
        let members = files(&out.join(PROBLEMS))
            .filter_map(|folder| open(folder.file_name()?.to_string_lossy().into_owned(), folder));
        let mut problems: Vec<GradedProblem> = members.collect();
        problems.sort_by(|a, b| a.name.cmp(&b.name));
        Self { id, problems: if problems.is_empty() { vec![whole] } else { problems } }
    }

    /// Whether the class was graded in a set, and this is the name of the download of one of its problems.
    pub(super) fn is_problem(&self, name: &str) -> bool {
        let members = self.problems.iter().filter(|problem| !problem.name.is_empty());
        let names = members.map(|problem| [&*problem.name, &*problem.id]);
        ProblemFilter::of_names(names, 0).of_download(name).is_some()
    }

    /// Looks up the student who has these `sources`, and one of these `ids` in each problem.
    pub(super) fn hand_in(&self, ids: &[String], sources: &Sources) -> GradedHandIn {
        let mut graded = GradedHandIn::default();
        for problem in &self.problems {
            let Some(mark) = ids.iter().find_map(|id| Store::mark_in(&problem.folder, id)) else { continue };
            let outputs = problem.wrong_outputs(&mark);
            if outputs.is_empty() || has_graded_sources(sources, &mark) {
                graded.wrong_outputs.extend(outputs);
            } else {
                graded.has_changed = true;
            }
            graded.name = Some(mark.student.name);
        }
        graded
    }
}

impl GradedProblem {
    /// They are in the order of the tests.
    fn wrong_outputs(&self, mark: &Mark) -> Vec<WrongOutput> {
        let wrong =
            Vec::from_iter(mark.tests.iter().filter(|(_, verdict, _)| *verdict == Verdict::WrongAnswer));
        let key = mark.transcript.as_ref().filter(|_| !wrong.is_empty());
        let transcript = key.and_then(|key| Store::transcript_in(&self.folder, key)).unwrap_or_default();
        let results = BTreeMap::from_iter(transcript.results().map(|result| (&result.name, result)));
        let output = |test: &String| {
            let name = if self.name.is_empty() { test.clone() } else { format!("{}/{test}", self.name) };
            wrong_output(&name, results.get(test)?)
        };
        wrong.into_iter().filter_map(|(test, ..)| output(test)).collect()
    }
}

/// Whether each source that was graded is among these `sources`. That is assumed of a mark without hashes.
fn has_graded_sources(sources: &Sources, mark: &Mark) -> bool {
    let hashes = BTreeSet::from_iter(sources.files.iter().map(|(_, bytes)| hash(bytes)));
    mark.source_hashes.iter().all(|graded| hashes.contains(graded))
}
