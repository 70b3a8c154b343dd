//! The tables of a comparison, as text for a terminal or a page.

use judge_engine::{ByteSize, Comparison, Contestant, Duel, SizeBand, Verdict, show_size};

use crate::text::{one_line, out_of};

/// A table whose cells are safe to show.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The title stands above the table.
    pub title: &'static str,
    /// A heading that starts with `>` marks a column of numbers.
    pub headings: Vec<String>,
    /// The cells of each row.
    pub rows: Vec<Vec<String>>,
}

/// Gives the tables of totals, of pairs and of scores by size, and leaves out any that is empty.
pub fn tables(comparison: &Comparison) -> Vec<Table> {
    let contestants = &comparison.contestants;
    let tests = comparison.sizes.len();
    let names = short_names(comparison);
    let total = |(contestant, name): (&Contestant, &String)| {
        let judgement = &contestant.judgement;
        vec![
            name.clone(),
            judgement.verdict.to_string(),
            out_of(judgement.score, judgement.max_score),
            percent(contestant.mean_relative()),
            format!("{}/{tests}", judgement.tests().filter(|test| test.verdict == Verdict::Accepted).count()),
            contestant.wins.to_string(),
            contestant.losses.to_string(),
            format!("{} ms", contestant.slowest().as_millis()),
        ]
    };
    let pair = |duel: &Duel| {
        let p_value = if duel.p_value < 0.001 { "<0.001".to_owned() } else { format!("{:.3}", duel.p_value) };
        let [leader, trailer] = [duel.leader, duel.trailer].map(|place| &contestants[place].judgement);
        let is_total_worse = if leader.minimizes {
            leader.score > trailer.score && trailer.verdict == Verdict::Accepted
        } else {
            leader.score < trailer.score
        };
        let leads_by_mark = duel.lead <= 0.0 && leader.score > trailer.score;
        let finding = match duel.is_significant() {
            _ if is_total_worse => "test by test, though the other has the better total",
            false if leads_by_mark => "by its mark, as its tests are worth more",
            true => "beyond noise",
            false if duel.wins + duel.losses == 0 => "no difference",
            false => "could be noise",
        };
        let counts = [duel.wins, duel.losses, tests - duel.wins - duel.losses].map(|count| count.to_string());
        let pair = [duel.leader, duel.trailer].map(|place| names[place].clone());
        [&pair[..], &counts, &[percent(duel.lead), p_value, finding.to_owned()]].concat()
    };
    let band = |band: &SizeBand| {
        let [from, to] = [band.smallest, band.largest].map(|size| show_size(ByteSize(size as u64)));
        let sizes = if from == to { from } else { format!("{from} to {to}") };
        let scores = band.relative.iter().copied().map(percent);
        [sizes, band.tests.to_string()].into_iter().chain(scores).collect()
    };
    let split = |headings: &str| headings.split('|').map(str::to_owned).collect();
    let table = |title, headings, rows| Table { title, headings: split(headings), rows };
    let totals = contestants.iter().zip(&names).map(total).collect();
    let bands = comparison.bands.iter().map(band).collect();
    let mut by_size = table("Relative score by size of input", "input|>tests", bands);
    by_size.headings.extend(names.iter().map(|name| format!(">{name}")));
    let pairs = comparison.duels.iter().map(pair).collect();
    let mut tables = vec![
        table("Totals", "submission||>score|>relative|>passed|>wins|>losses|>slowest", totals),
        table("Pairs", "better|worse|>wins|>losses|>ties|>lead|>p|", pairs),
        by_size,
    ];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// Gives the submissions' paths, without the folders that they are all in.
pub(crate) fn short_names(comparison: &Comparison) -> Vec<String> {
    let names: Vec<&str> = comparison.contestants.iter().map(|one| one.name.trim_end_matches('/')).collect();
    let first = names.first().copied().unwrap_or_default();
    let ends = first.match_indices('/').map(|(slash, _)| slash + 1);
    let shared = ends.take_while(|&end| names.iter().all(|name| name.starts_with(&first[..end]))).last();
    names.iter().map(|name| one_line(&name[shared.unwrap_or(0)..])).collect()
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
