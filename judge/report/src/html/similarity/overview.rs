//! The first view of the page: the distribution, the clusters, the ranked pairs and what was left out.

use judge_similarity::internal::{Comparison, NOTABLE, Pair};
use maud::{Markup, html};

use super::data::{Data, PairData};
use crate::html::parts::{Bar, figure, histogram, table};
use crate::text::{count, one_line};

const MOST_CLUSTERS: usize = 100;
/// A cluster names this many of its hand-ins.
const MOST_MEMBERS: usize = 30;
/// The page lists this many files that were left out, and as many notes.
const MOST_LEFT_OUT: usize = 1_000;

pub(super) struct Overview<'a> {
    pub(super) comparison: &'a Comparison,
    /// The pairs that the page lists.
    pub(super) pairs: &'a [Pair],
    pub(super) data: &'a Data,
    pub(super) notes: &'a [String],
}

impl Overview<'_> {
    pub(super) fn markup(&self) -> Markup {
        let clusters = &self.comparison.clusters;
        let clusters = &clusters[..clusters.len().min(MOST_CLUSTERS)];
        html! {
            (self.figures())
            div.panels { (self.distribution()) (self.clusters(clusters)) }
            (self.ranking(clusters))
            (self.left_out())
        }
    }

    fn all_pairs(&self) -> usize {
        self.comparison.distribution.iter().sum()
    }

    fn figures(&self) -> Markup {
        let Comparison { hand_ins, distribution, left_out, .. } = self.comparison;
        let archived = hand_ins.iter().filter(|hand_in| hand_in.is_archived).count();
        let notable: usize = distribution[(NOTABLE * distribution.len() as f64) as usize..].iter().sum();

        html! { ul.figures {
            li { strong { (hand_ins.len() - archived) } " hand-ins" }
            @if archived > 0 { li { strong { (archived) } " archived" } }
            li { strong { (figure(self.all_pairs() as f64)) } " pairs compared" }
            li { strong { (figure(notable as f64)) } " at " (NOTABLE * 100.0) "% or more" }
            @if !left_out.is_empty() { li { strong { (left_out.len()) } " " a href="#left-out" { "left out" } } }
            @if !self.notes.is_empty() { li { strong { (self.notes.len()) } " " a href="#left-out" { "in the notes" } } }
        } }
    }

    /// The scale is logarithmic, so that one pair is seen beside a million.
    fn distribution(&self) -> Markup {
        let bins = &self.comparison.distribution;
        html! { section {
            h2 { "Pairs by similarity " span.dim { "in percent; logarithmic heights" } }
            (histogram(bins.iter().enumerate().map(|(bin, &pairs)| {
                let from = 100 * bin / bins.len();
                Bar {
                    title: format!("{} from {from}%", count(pairs, "pair")),
                    value: abbreviated(pairs),
                    height: (pairs as f64).ln_1p(),
                    label: from.to_string(),
                    is_faint: (from as f64) < NOTABLE * 100.0,
                }
            })))
        } }
    }

    fn clusters(&self, clusters: &[Vec<usize>]) -> Markup {
        html! { section {
            h2 {
                (count(self.comparison.clusters.len(), "cluster")) " "
                span.dim { "linked by pairs at " (NOTABLE * 100.0) "% or more" }
            }
            ul #clusters { @for (cluster, number) in clusters.iter().zip(1..) { li {
                button value=(number) title="List the pairs of this cluster" { "Cluster " (number) }
                div {
                    span.dim { (count(cluster.len(), "hand-in")) ": " }
                    @for (place, &member) in cluster.iter().take(MOST_MEMBERS).enumerate() {
                        @if place > 0 { ", " }
                        (name(member))
                    }
                    @if cluster.len() > MOST_MEMBERS { " and " (cluster.len() - MOST_MEMBERS) " more" }
                }
            } } }
            (rest(self.comparison.clusters.len(), MOST_CLUSTERS, "cluster"))
        } }
    }

    fn ranking(&self, clusters: &[Vec<usize>]) -> Markup {
        let has_outputs = self.comparison.hand_ins.iter().any(|hand_in| !hand_in.wrong_outputs.is_empty());
        let mut headings = vec![">rank", "similarity", "hand-in", "and", ">cluster"];
        headings.extend(has_outputs.then_some(">rare wrong outputs"));
        let row = |((pair, data), rank): ((&Pair, &PairData), usize)| {
            let cluster = clusters.iter().position(|cluster| is_within(pair, cluster));
            vec![
                html! { span.dim { (rank) } },
                html! { a href={ "#" (data.key) } { (data.similarity) } meter value=(pair.similarity) {} },
                name(pair.a),
                name(pair.b),
                html! { @if let Some(index) = cluster { span.cluster { (index + 1) } } },
                html! { @if data.output_count > 0 { strong { (data.output_count) } } },
            ]
        };
        let without_sources = self.data.pairs.iter().filter(|pair| pair.matches.is_none()).count();
        html! { section #ranking {
            h2 { "Pairs " span.dim { "the most alike first" } }
            (rest(self.all_pairs(), self.pairs.len(), "pair"))
            div.filter {
                label { "Name or id " input #filter type="search" autocomplete="off"; }
                label { "Cluster " select #cluster autocomplete="off" {
                    option value="" { "any" }
                    @for number in 1..=clusters.len() { option { (number) } }
                } }
                output #shown.dim {}
            }
            (table(&headings, self.pairs.iter().zip(&self.data.pairs).zip(1..).map(row)))
            @if without_sources > 0 {
                p.dim { "The page has no room for the sources of " (count(without_sources, "listed pair")) "." }
            }
        } }
    }

    /// A note can name somebody whom the comparison does not know, so the notes are hidden whole with the names.
    fn left_out(&self) -> Markup {
        let files = &self.comparison.left_out;
        html! { @if !files.is_empty() || !self.notes.is_empty() { section #left-out {
            h2 { "Notes, and what was left out" }
            ul {
                @for file in files.iter().take(MOST_LEFT_OUT) { li {
                    @match file.hand_in { Some(index) => (name(index)), None => "The starter code" }
                    ": " code.named { (one_line(&file.path)) } span.unnamed { "a file" }
                    " was left out, because " (file.cause) "."
                } }
                @for note in self.notes.iter().take(MOST_LEFT_OUT) { li.named { (one_line(note)) } }
                @if !self.notes.is_empty() {
                    li.unnamed { "Hidden with the names: " (count(self.notes.len(), "note")) "." }
                }
            }
            (rest(files.len(), MOST_LEFT_OUT, "file"))
            (rest(self.notes.len(), MOST_LEFT_OUT, "note"))
        } } }
    }
}

fn is_within(pair: &Pair, cluster: &[usize]) -> bool {
    cluster.contains(&pair.a) && cluster.contains(&pair.b)
}

/// The script puts the name of the hand-in here, or what stands for it.
fn name(hand_in: usize) -> Markup {
    html! { span data-hand-in=(hand_in) {} }
}

/// Says that a list is cut, if it is.
fn rest(all: usize, listed: usize, noun: &str) -> Markup {
    html! { @if all > listed { p.dim { "The page lists the first " (listed) " of " (count(all, noun)) "." } } }
}

/// Writes a number in at most four characters, to fit above a bar.
fn abbreviated(number: usize) -> String {
    match number {
        0 => String::new(),
        1..1_000 => number.to_string(),
        1_000..1_000_000 => format!("{}k", number / 1_000),
        _ => format!("{}M", number / 1_000_000),
    }
}
