//! What the page's script is given. `assets/similarity/data.js` describes the same types.

use judge_similarity::internal::{Comparison, HandIn, Pair, Region};
use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::html::source::SourceFiles;
use crate::text::{one_line, plain};

/// The page takes the sources of no further pair once it holds this much.
const MOST_SOURCE_BYTES: usize = 8_000_000;
/// A pair shows this many of its rare wrong outputs.
const MOST_OUTPUTS: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data {
    title: String,
    /// Every hand-in is here, since its name must be hidden in the sources of the others too.
    hand_ins: Vec<HandInData>,
    pub(super) pairs: Vec<PairData>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HandInData {
    id: String,
    name: String,

    is_archived: bool,
    /// It is `None` unless a pair shows them.
    files: Option<Vec<FileData>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FileData {
    path: String,
    text: String,
    is_cut: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PairData {
    /// It stands for the pair in the address. It shows no id, and stays the same when the ranking changes.
    pub(super) key: String,
    a: usize,
    b: usize,
    pub(super) similarity: String,
    /// It is `None` if the page has no room for the sources.
    pub(super) matches: Option<Vec<MatchData>>,
    outputs: Vec<OutputData>,
    /// This counts the outputs that are not shown too.
    pub(super) output_count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MatchData {
    /// Each side has its file, its first line and its last line.
    regions: [[usize; 3]; 2],
    is_common: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OutputData {
    test: String,
    start: String,
    hand_ins: usize,
}

impl Data {
    pub(super) fn new(title: &str, comparison: &Comparison, pairs: &[Pair]) -> Self {
        let mut hand_ins = Vec::from_iter(comparison.hand_ins.iter().map(HandInData::new));
        let mut bytes = 0;
        for index in pairs.iter().flat_map(|pair| [pair.a, pair.b]) {
            if bytes < MOST_SOURCE_BYTES && hand_ins[index].files.is_none() {
                let files = shown_files(&comparison.hand_ins[index]);
                bytes += files.iter().map(|file| file.path.len() + file.text.len()).sum::<usize>();
                hand_ins[index].files = Some(files);
            }
        }
        let has_sources = |pair: &Pair| hand_ins[pair.a].files.is_some() && hand_ins[pair.b].files.is_some();
        let pairs = pairs.par_iter().map(|pair| PairData::new(comparison, pair, has_sources(pair))).collect();
        Self { title: one_line(title), hand_ins, pairs }
    }

    /// The JSON has no `<`, so no text in it can end the element.
    pub(super) fn element(&self) -> Markup {
        let json = serde_json::to_string(self).expect("the data has only strings, numbers and lists");
        html! { script #data type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) } }
    }
}

impl HandInData {
    fn new(hand_in: &HandIn) -> Self {
        Self {
            id: one_line(&hand_in.id),
            name: one_line(&hand_in.name),

            is_archived: hand_in.is_archived,
            files: None,
        }
    }
}

/// Shows as much of a hand-in as its feedback page does.
fn shown_files(hand_in: &HandIn) -> Vec<FileData> {
    let sources =
        SourceFiles::new(hand_in.files.iter().map(|file| (file.path.as_str(), file.text.as_bytes())));
    let files = sources.files.into_iter().map(|file| FileData {
        path: one_line(&file.name),
        text: plain(&file.text.unwrap_or_default()),
        is_cut: file.is_cut,
    });
    files.collect()
}

impl PairData {
    fn new(comparison: &Comparison, pair: &Pair, has_sources: bool) -> Self {
        let place = |region: Region| [region.file, *region.lines.start(), *region.lines.end()];
        let matches = has_sources.then(|| {
            let matches = comparison.matches(pair).into_iter();
            matches
                .map(|found| MatchData { regions: [found.a, found.b].map(place), is_common: found.is_common })
        });
        let shared = comparison.shared_wrong_outputs(pair);
        let outputs = shared.iter().take(MOST_OUTPUTS).map(|shared| OutputData {
            test: one_line(&shared.output.test),
            start: plain(&shared.output.start),
            hand_ins: shared.hand_ins,
        });
        Self {
            key: key(comparison, pair),
            a: pair.a,
            b: pair.b,
            similarity: pair.percentage(),
            matches: matches.map(Vec::from_iter),
            outputs: outputs.collect(),
            output_count: shared.len(),
        }
    }
}

fn key(comparison: &Comparison, pair: &Pair) -> String {
    let mut ids = [pair.a, pair.b].map(|index| comparison.hand_ins[index].id.as_str());
    ids.sort_unstable();
    let hash = Sha256::digest(ids.join("\0"));
    let letters = hash[..10].iter().map(|byte| char::from(b'a' + byte % 26));
    format!("pair-{}", String::from_iter(letters))
}
