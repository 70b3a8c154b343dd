//! The winner and the tables of a comparison, as text for a terminal or a page.

use judge_engine::{ByteSize, Comparison, Duel, SizeBand, Verdict, show_size};

use crate::text::{one_line, out_of};

/// Each column's heading, and what it means. A heading that starts with `>` marks a column of numbers.
type Columns = &'static [(&'static str, &'static str)];

const TOTALS: Columns = &[
    (
        "submission",
        "the best comes first: by its score where the problem has a maximum, and then by its relative score",
    ),
    ("verdict", "its verdict on all the tests together"),
    (">score", "its points, or the sum of its scores"),
    (
        ">relative",
        "the mean, over all tests, of its score beside the best one here; a failed test counts as 0",
    ),
    (">passed", "the tests on which it is accepted"),
    (">best alone", "the tests on which it is better than every other submission"),
    (">beaten", "the tests on which some other submission is better"),
    (">slowest", "the CPU time of its slowest test"),
];
const PAIRS: Columns = &[
    ("better", "the one of the two that comes first in the totals"),
    ("worse", "the other one"),
    (">ahead on", "the tests on which the better one scores better than the other"),
    (">behind on", "the tests on which it scores worse"),
    (">level on", "the tests on which they score the same"),
    (">lead", "the difference of their relative scores"),
    (">p", "how often chance would give such a lead, by a paired permutation test with Holm's correction"),
    ("finding", "a lead is beyond noise if p is below 0.05"),
];
const BY_SIZE: Columns = &[
    ("input", "the sizes of the inputs in this row; each submission's column has its relative score on them"),
    (">tests", "the number of those tests"),
];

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
    pub(crate) columns: Columns,
}

impl Table {
    fn new(title: &'static str, columns: Columns, rows: impl Iterator<Item = Vec<String>>) -> Self {
        let headings = columns.iter().map(|&(heading, _)| heading.to_owned()).collect();
        Self { title, headings, rows: rows.collect(), columns }
    }
}

/// Gives the tables of totals, of pairs and of scores by size, and leaves out any that is empty. The best submission
/// comes first in each.
pub fn tables(comparison: &Comparison) -> Vec<Table> {
    let names = short_names(comparison);
    let ranking = comparison.ranking();
    let totals = ranking.iter().map(|&place| total(comparison, place, &names));
    let pairs = comparison.duels.iter().map(|duel| pair(comparison, duel, &names));
    let bands = comparison.bands.iter().map(|one| band(one, &ranking));
    let mut by_size = Table::new("Relative score by size of input", BY_SIZE, bands);
    by_size.headings.extend(ranking.iter().map(|&place| format!(">{}", names[place])));
    let mut tables = vec![Table::new("Totals", TOTALS, totals), Table::new("Pairs", PAIRS, pairs), by_size];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// Says which submission is the best, and how sure that is. There is nothing to say of a single one.
#[doc(hidden)]
pub fn winner(comparison: &Comparison) -> Option<String> {
    let names = short_names(comparison);
    let duel = comparison.duels.first()?;
    let best = &comparison.contestants[duel.leader];
    let is_level = |duel: &&Duel| {
        let other = &comparison.contestants[duel.trailer];
        let has_same_mark =
            best.judgement.max_score.is_none() || best.judgement.score == other.judgement.score;
        has_same_mark && duel.lead.abs() < 1e-12
    };
    let own = comparison.duels.iter().filter(|other| other.leader == duel.leader);
    let level = Vec::from_iter(own.filter(is_level).map(|duel| names[duel.trailer].as_str()));
    let [name, second] = [duel.leader, duel.trailer].map(|place| &names[place]);
    Some(match &level[..] {
        [] if is_total_worse(comparison, duel) => {
            format!("{name} is the best test by test, though {second} has the better total.")
        }
        [] if duel.is_significant() => format!("{name} is the best. Its lead over {second} is beyond noise."),
        [] if leads_by_mark(comparison, duel) => {
            format!("{name} is the best by its mark, as its tests are worth more.")
        }
        [] => format!("{name} is the best, but its lead over {second} could be noise."),
        level => format!("No submission is the best alone: {name} is level with {}.", level.join(" and ")),
    })
}

fn total(comparison: &Comparison, place: usize, names: &[String]) -> Vec<String> {
    let contestant = &comparison.contestants[place];
    let judgement = &contestant.judgement;
    let passed = judgement.tests().filter(|test| test.verdict == Verdict::Accepted).count();
    vec![
        names[place].clone(),
        judgement.verdict.to_string(),
        out_of(judgement.score, judgement.max_score),
        percent(contestant.mean_relative()),
        format!("{passed}/{}", comparison.sizes.len()),
        contestant.wins.to_string(),
        contestant.losses.to_string(),
        format!("{} ms", contestant.slowest().as_millis()),
    ]
}

fn pair(comparison: &Comparison, duel: &Duel, names: &[String]) -> Vec<String> {
    let p_value = if duel.p_value < 0.001 { "<0.001".to_owned() } else { format!("{:.3}", duel.p_value) };
    let finding = match duel.is_significant() {
        _ if is_total_worse(comparison, duel) => "test by test, though the other has the better total",
        false if leads_by_mark(comparison, duel) => "by its mark, as its tests are worth more",
        true => "beyond noise",
        false if duel.wins + duel.losses == 0 => "no difference",
        false => "could be noise",
    };
    let ties = comparison.sizes.len() - duel.wins - duel.losses;
    let counts = [duel.wins, duel.losses, ties].map(|count| count.to_string());
    let pair = [duel.leader, duel.trailer].map(|place| names[place].clone());
    [&pair[..], &counts, &[percent(duel.lead), p_value, finding.to_owned()]].concat()
}

fn is_total_worse(comparison: &Comparison, duel: &Duel) -> bool {
    let [leader, trailer] = [duel.leader, duel.trailer].map(|place| &comparison.contestants[place].judgement);
    if leader.minimizes {
        leader.score > trailer.score && trailer.verdict == Verdict::Accepted
    } else {
        leader.score < trailer.score
    }
}

fn leads_by_mark(comparison: &Comparison, duel: &Duel) -> bool {
    let [leader, trailer] = [duel.leader, duel.trailer].map(|place| &comparison.contestants[place].judgement);
    duel.lead <= 0.0 && leader.score > trailer.score
}

fn band(band: &SizeBand, ranking: &[usize]) -> Vec<String> {
    let [from, to] = [band.smallest, band.largest].map(|size| show_size(ByteSize(size as u64)));
    let sizes = if from == to { from } else { format!("{from} to {to}") };
    let scores = ranking.iter().map(|&place| percent(band.relative[place]));
    [sizes, band.tests.to_string()].into_iter().chain(scores).collect()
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
