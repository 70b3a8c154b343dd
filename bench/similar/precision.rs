//! How well the ranked pairs tell copies from independent work, on public data with known copies.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::{dolos, entries, sources};
use crate::support::{Fallible, judge, printed};

/// Each is a folder of `datasets`, and the folder in it that has the disguises.
const DISGUISED: [(&str, &str); 5] = [
    ("Progpedia19", "insert"),
    ("Progpedia19", "refactor"),
    ("Progpedia19", "gptobf"),
    ("z5z1", "insert"),
    ("z5z1", "gptobf"),
];

/// A pair of hand-ins whose relation is known.
struct Labelled {
    ids: [String; 2],
    is_copy: bool,
}

/// A row of JPlag's published scores.
#[derive(Deserialize)]
struct Published {
    first: String,
    second: String,
    #[serde(rename = "tupleType")]
    relation: String,
    similarity: f64,
}

#[derive(Deserialize)]
struct Report {
    pairs: Vec<Scored>,
}

#[derive(Deserialize)]
struct Scored {
    a: String,
    b: String,
    similarity: f64,
}

pub(crate) fn measure(library: &str, emse: &Path, ir_plag: &Path) -> Fallible<()> {
    println!("set                   JPlag  Dolos  judge");
    for (set, disguise) in DISGUISED {
        let mut hand_ins = Vec::new();
        for folder in ["human", disguise] {
            let listed = entries(&emse.join("datasets").join(set).join(folder))?;
            hand_ins.extend(listed.into_iter().map(|path| (name(&path), path)));
        }
        let scores = emse.join(format!("raw-results/{set}-{disguise}-Both.csv"));
        let mut scores = csv::ReaderBuilder::new().delimiter(b';').from_path(scores)?;
        let published: Vec<Published> = scores.deserialize().collect::<Result<_, _>>()?;
        let pairs = Vec::from_iter(published.iter().map(|row| Labelled {
            ids: [row.first.clone(), row.second.clone()],
            is_copy: row.relation == "Plag-Original",
        }));
        let jplag = average_precision(&pairs, published.iter().map(|row| row.similarity));
        let [dolos, judge] = run_both(library, &hand_ins, &pairs)?;
        println!("{:21} {jplag:.3}  {dolos:.3}  {judge:.3}", format!("{set} {disguise}"));
    }

    let tasks = entries(ir_plag)?;
    let mut means = [0.0; 2];
    for task in &tasks {
        let (hand_ins, pairs) = ir_plag_task(task)?;
        for (mean, figure) in means.iter_mut().zip(run_both(library, &hand_ins, &pairs)?) {
            *mean += figure / tasks.len() as f64;
        }
    }
    println!("IR-Plag                   -  {:.3}  {:.3}", means[0], means[1]);
    Ok(())
}

/// An id, and the folder that has its sources.
type HandIn = (String, PathBuf);

/// The original is paired with each copy of it, and with each independent solution.
fn ir_plag_task(task: &Path) -> Fallible<(Vec<HandIn>, Vec<Labelled>)> {
    let mut hand_ins = vec![("original".to_owned(), task.join("original"))];
    let mut pairs = Vec::new();
    let levels = entries(&task.join("plagiarized"))?.into_iter().map(|level| (level, true));
    for (folder, is_copy) in levels.chain([(task.join("non-plagiarized"), false)]) {
        for path in entries(&folder)? {
            let id = format!("{}-{}", name(&folder), name(&path));
            pairs.push(Labelled { ids: ["original".to_owned(), id.clone()], is_copy });
            hand_ins.push((id, path));
        }
    }
    Ok((hand_ins, pairs))
}

/// Gives the average precision of Dolos and of the judge. Dolos compares files, so it gets each hand-in as one.
fn run_both(library: &str, hand_ins: &[HandIn], pairs: &[Labelled]) -> Fallible<[f64; 2]> {
    fs::create_dir("joined")?;
    for (id, folder) in hand_ins {
        fs::create_dir_all(format!("class/{id}"))?;
        let mut joined = Vec::new();
        let mut ending = String::new();
        for source in sources(folder)? {
            fs::copy(&source, format!("class/{id}/{}", name(&source)))?;
            joined.extend(fs::read(&source)?);
            joined.push(b'\n');
            ending = source.extension().unwrap_or_default().display().to_string();
        }
        fs::write(format!("joined/{id}.{ending}"), joined)?;
    }
    let of_dolos = rank(dolos(library, "joined"), pairs)?;
    let of_judge = rank(judge(&["similar", "class", "--top", "0", "--json"]), pairs)?;
    fs::remove_dir_all("joined")?;
    fs::remove_dir_all("class")?;
    Ok([of_dolos, of_judge])
}

/// A pair that the tool does not list has the similarity 0.
fn rank(mut tool: Command, pairs: &[Labelled]) -> Fallible<f64> {
    let report: Report = serde_json::from_str(&printed(&mut tool)?)?;
    let in_both_orders = report
        .pairs
        .into_iter()
        .flat_map(|Scored { a, b, similarity }| [([a.clone(), b.clone()], similarity), ([b, a], similarity)]);
    let similarities = BTreeMap::from_iter(in_both_orders);
    Ok(average_precision(pairs, pairs.iter().map(|pair| similarities.get(&pair.ids).copied().unwrap_or(0.0))))
}

/// The mean, over the copies, of the share of copies among the pairs that rank at least as high. Ties count against
/// the tool.
fn average_precision(pairs: &[Labelled], similarities: impl Iterator<Item = f64>) -> f64 {
    let mut ranked = Vec::from_iter(similarities.zip(pairs.iter().map(|pair| pair.is_copy)));
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    let ranks = ranked.iter().zip(1..).filter(|((_, is_copy), _)| *is_copy).map(|(_, rank)| rank);
    let precisions = Vec::from_iter(ranks.zip(1..).map(|(rank, copies)| f64::from(copies) / f64::from(rank)));
    precisions.iter().sum::<f64>() / precisions.len() as f64
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
