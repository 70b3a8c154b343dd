//! The result of comparing a class, and its JSON document.

use std::path::PathBuf;

use judge_report::internal::{compact, print};
use judge_similarity::internal::{Comparison, HandIn, Pair, SharedOutput};

use crate::student::Student;

/// What `judge similar` has found.
pub struct SimilarityReport {
    /// The id of the graded problem, or else the name of the download.
    pub title: String,
    /// The hand-ins that could be read, and their ranked pairs.
    pub comparison: Comparison,
    /// Sentences about what was decided on the teacher's behalf.
    pub notes: Vec<String>,
    /// Where the page was written, if one was asked for.
    pub page: Option<PathBuf>,
    /// The hand-ins that could not be read, each with the cause.
    pub(super) unread: Vec<(Student, String)>,
}

impl SimilarityReport {
    /// The hand-ins that have at least one file that was compared.
    pub fn compared(&self) -> impl Iterator<Item = &HandIn> {
        self.comparison.hand_ins.iter().filter(|hand_in| !hand_in.files.is_empty())
    }

    /// The hand-ins and then the files that were not compared.
    pub fn left_out(&self) -> impl Iterator<Item = LeftOut> {
        let unread = self
            .unread
            .iter()
            .map(|(student, cause)| LeftOut::new(Some((&student.id, &student.name)), None, cause));
        let files = self.comparison.left_out.iter().map(|file| {
            let owner = file.hand_in.map(|index| &self.comparison.hand_ins[index]);
            LeftOut::new(
                owner.map(|owner| (&*owner.id, &*owner.name)),
                Some(&file.path),
                &file.cause.to_string(),
            )
        });
        unread.chain(files)
    }

    /// Writes the document of `judge similar` in pieces, since there may be millions of pairs. Each pair has one line.
    pub fn json(&self) -> impl Iterator<Item = String> {
        // The pairs are the last key, so the document without any is cut off where their list is open.
        let head = print(Document::new(self)).trim_end_matches("]\n}\n").to_owned();
        let pairs = self.comparison.pairs.iter().enumerate().map(|(index, pair)| {
            let comma = if index == 0 { "" } else { "," };
            format!("{comma}\n    {}", compact(PairEntry::new(pair, &self.comparison)))
        });
        std::iter::once(head).chain(pairs).chain(["\n  ]\n}\n".to_owned()])
    }
}

judge_report::documents! {
    struct Document from (report: &SimilarityReport) {
        page: Option<String> = report.page.as_ref().map(|page| page.display().to_string()),
        hand_ins: Vec<HandInEntry> = report.compared().map(HandInEntry::new).collect(),
        left_out: Vec<LeftOut> = report.left_out().collect(),
        notes: Vec<String> = report.notes.clone(),
        clusters: Vec<Vec<String>> = cluster_ids(&report.comparison),
        pairs: Vec<PairEntry> = Vec::new(),
    }

    struct HandInEntry from (hand_in: &HandIn) {
        id: String = hand_in.id.clone(),
        name: String = hand_in.name.clone(),
        archived: bool = hand_in.is_archived,
        files: Vec<String> = hand_in.files.iter().map(|file| file.path.clone()).collect(),
    }

    pub struct LeftOut from (id_and_name: Option<(&str, &str)>, file: Option<&str>, cause: &str) {
        /// It is `None` for a file of the starter code.
        id: Option<String> = id_and_name.map(|(id, _)| id.to_owned()),
        name: Option<String> = id_and_name.map(|(_, name)| name.to_owned()),
        /// It is `None` for a whole hand-in.
        file: Option<String> = file.map(str::to_owned),
        cause: String = cause.to_owned(),
    }

    struct PairEntry from (pair: &Pair, comparison: &Comparison) {
        a: String = comparison.hand_ins[pair.a].id.clone(),
        b: String = comparison.hand_ins[pair.b].id.clone(),
        similarity: f64 = (pair.similarity * 1e6).round() / 1e6,
        archived: bool = comparison.hand_ins[pair.b].is_archived,
        shared_wrong_outputs: Vec<OutputEntry> =
            comparison.shared_wrong_outputs(pair).iter().map(OutputEntry::new).collect(),
    }

    struct OutputEntry from (shared: &SharedOutput) {
        test: String = shared.output.test.clone(),
        output: String = shared.output.start.clone(),
        hand_ins: usize = shared.hand_ins,
    }
}

fn cluster_ids(comparison: &Comparison) -> Vec<Vec<String>> {
    let id = |&index: &usize| comparison.hand_ins[index].id.clone();
    comparison.clusters.iter().map(|cluster| cluster.iter().map(id).collect()).collect()
}
