//! The result of `judge similar`. It says what is alike, and leaves the judgement to the teacher.

use judge_classroom::SimilarityReport;
use judge_report::text::some_of;
use judge_similarity::internal::{Comparison, HandIn};

use super::{BOLD, DIM, Table, count, list, one_line, path, student};

const SHOWN_PAIRS: usize = 20;

pub(crate) fn similar(report: &SimilarityReport) -> String {
    let comparison = &report.comparison;
    let archived = report.compared().filter(|hand_in| hand_in.is_archived).count();
    let current = count(report.compared().count() - archived, "hand-in");
    let earlier = if archived == 0 { String::new() } else { format!(", and {archived} from archives") };
    let mut text = format!("{BOLD}{}{BOLD:#}: {current}{earlier}\n", one_line(&report.title));
    if !comparison.pairs.is_empty() {
        text += &format!("\n{}", pairs(comparison));
    }
    text += &match &report.page {
        Some(page) => format!("\npage  {}\n", path(page)),
        None => format!("\n{DIM}Add --out DIR for a page that shows each pair side by side.{DIM:#}\n"),
    };

    let clusters = comparison.clusters.iter().map(|cluster| {
        some_of(&Vec::from_iter(cluster.iter().map(|&index| label(&comparison.hand_ins[index]))))
    });
    let left_out = report.left_out().map(|left_out| {
        let owner = left_out.id.zip(left_out.name).map(|(id, name)| student(&id, &name));
        let file = left_out.file.map_or(String::new(), |file| format!("{file}: "));
        one_line(&format!("{}: {file}{}", owner.as_deref().unwrap_or("starter code"), left_out.cause))
    });
    text += &list("Clusters of hand-ins that are alike", clusters);
    text += &list("Not compared", left_out);
    text + &list("Notes", report.notes.iter().map(|note| one_line(note)))
}

fn pairs(comparison: &Comparison) -> String {
    let shown = &comparison.pairs[..comparison.pairs.len().min(SHOWN_PAIRS)];
    let outputs = Vec::from_iter(shown.iter().map(|pair| comparison.shared_wrong_outputs(pair).len()));
    let has_outputs = outputs.iter().any(|&shared| shared > 0);
    let mut headings = vec![">similarity", "hand-in", "hand-in"];
    headings.extend(has_outputs.then_some(">same wrong outputs"));
    let mut table = Table::new(&headings);
    for (pair, shared) in shown.iter().zip(outputs) {
        let mut cells = vec![pair.percentage()];
        cells.extend([pair.a, pair.b].map(|index| label(&comparison.hand_ins[index])));
        cells.extend(has_outputs.then(|| shared.to_string()));
        table.add(cells);
    }
    let more = match comparison.pairs.len() - shown.len() {
        0 => String::new(),
        more => format!("and {more} more, which --json lists\n"),
    };
    let caution = "A high similarity is a reason to read both hand-ins, and no proof of copying.";
    format!("{}{DIM}{more}{caution}{DIM:#}\n", table.finish())
}

fn label(hand_in: &HandIn) -> String {
    student(&hand_in.id, &hand_in.name) + if hand_in.is_archived { " [archive]" } else { "" }
}
