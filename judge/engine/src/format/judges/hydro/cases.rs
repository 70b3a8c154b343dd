//! The subtasks and cases of a problem. Whatever has no score of its own shares what is left of 100 points.

use super::names;
use crate::error::{Error, Result};
use crate::format::judges::loader::{file_in, read_text};
use crate::format::judges::subtasks::{Case, Rule, Subtask, check_count};
use crate::format::yaml::Entry;
use crate::location::Location;
use crate::problem::{AnswerSource, InputSource, TestFiles};

const USUAL_LIMITS: Limits = Limits { seconds: 1.0, bytes: 256.0 * MIB };
const MIB: f64 = (1 << 20) as f64;
const NO_FILE: &str = "/dev/null";

pub(super) struct Tests {
    pub(super) subtasks: Vec<Subtask>,
    pub(super) limits: Limits,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Limits {
    pub(super) seconds: f64,
    pub(super) bytes: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Min,
    Max,
    Sum,
}

/// A subtask before its points are known.
struct Draft<'y> {
    id: u64,
    kind: Kind,
    settings: Option<Entry<'y>>,
    cases: Vec<DraftCase<'y>>,
}

struct DraftCase<'y> {
    input: Option<String>,
    answer: Option<String>,
    settings: Option<Entry<'y>>,
}

pub(super) fn read(top: Option<Entry>, data: &Location, is_output_only: bool) -> Result<Tests> {
    let mut drafts = listed(top)?;
    if drafts.iter().all(|draft| draft.cases.is_empty()) {
        add_found(&mut drafts, data);
    }
    drafts.sort_by_key(|draft| draft.id);
    check_count(drafts.iter().map(|draft| draft.cases.len()).sum(), data)?;
    let scores = shared(100.0, drafts.iter().map(|draft| draft.settings))?;
    let mut subtasks = Vec::new();
    for (draft, score) in drafts.iter().zip(scores) {
        let rule = match draft.kind {
            Kind::Min => Rule::Least(score),
            Kind::Max => Rule::Most(score),
            Kind::Sum => Rule::EachTest,
        };
        let mut subtask = Subtask::new(&format!("subtask{}", draft.id), rule);
        let required = get(draft.settings, "if").map(Entry::words).transpose()?.unwrap_or_default();
        subtask.requires = required.iter().map(|id| format!("subtask{id}")).collect();
        let all_points = shared(score, draft.cases.iter().map(|case| case.settings))?;
        for ((case, points), number) in draft.cases.iter().zip(all_points).zip(1..) {
            let mut files = case.files(data)?;
            if is_output_only {
                files.output_names = vec![output_name(top, &files, number)?];
            }
            let name = files.input_file().map_or(number.to_string(), Location::stem);
            subtask.cases.push(Case { points, ..Case::new(&name, files) });
        }
        subtasks.push(subtask);
    }
    Ok(Tests { subtasks, limits: common_limits(top, &drafts, data)? })
}

fn get<'y>(table: Option<Entry<'y>>, key: &str) -> Option<Entry<'y>> {
    table?.get(key)
}

fn listed(top: Option<Entry>) -> Result<Vec<Draft>> {
    let items = |table, key| get(table, key).map_or(Ok(Vec::new()), Entry::items);
    let cases = |table| items(table, "cases")?.into_iter().map(DraftCase::of).collect::<Result<Vec<_>>>();
    let loose = cases(top)?;
    if !loose.is_empty() {
        return Ok(vec![Draft { id: 1, kind: Kind::Sum, settings: None, cases: loose }]);
    }
    let mut drafts = Vec::new();
    for (subtask, number) in items(top, "subtasks")?.into_iter().zip(1..) {
        let id = subtask.get("id").map_or(Ok(f64::from(number)), |key| key.number(0.0, 1e9))? as u64;
        let kinds = [("min", Kind::Min), ("max", Kind::Max), ("sum", Kind::Sum)];
        let kind = subtask.get("type").map_or(Ok(Kind::Min), |key| key.choice(&kinds))?;
        drafts.push(Draft { id, kind, settings: Some(subtask), cases: cases(Some(subtask))? });
    }
    Ok(drafts)
}

/// A subtask that is listed without cases gives its settings to those that are found for its number.
fn add_found(drafts: &mut Vec<Draft>, data: &Location) {
    for (id, found) in names::find(data) {
        let to_case =
            |(input, answer)| DraftCase { input: Some(input), answer: Some(answer), settings: None };
        let cases = found.cases.into_iter().map(to_case).collect();
        match drafts.iter_mut().find(|draft| draft.id == id) {
            Some(draft) => draft.cases = cases,
            None => drafts.push(Draft {
                id,
                kind: if found.is_numbered { Kind::Min } else { Kind::Sum },
                settings: None,
                cases,
            }),
        }
    }
}

/// The score of each part. Those that state none share the rest of the `total` in whole points, and the last of them
/// get one more.
fn shared<'y>(total: f64, parts: impl Iterator<Item = Option<Entry<'y>>>) -> Result<Vec<f64>> {
    let stated = parts.map(|part| get(part, "score").map_or(Ok(0.0), |key| key.number(0.0, 1e9)));
    let mut scores = stated.collect::<Result<Vec<f64>>>()?;
    let rest = (total - scores.iter().sum::<f64>()).max(0.0) as usize;
    let open = Vec::from_iter(scores.iter_mut().filter(|score| **score == 0.0));
    let count = open.len();
    for (index, score) in open.into_iter().enumerate() {
        *score = (rest / count + usize::from(index >= count - rest % count)) as f64;
    }
    Ok(scores)
}

/// The judge has one time limit and one memory limit for all the tests of a problem.
fn common_limits(top: Option<Entry>, drafts: &[Draft], data: &Location) -> Result<Limits> {
    let outer = USUAL_LIMITS.changed_by(top)?;
    let mut common = None;
    for draft in drafts {
        for case in &draft.cases {
            let own = outer.changed_by(draft.settings)?.changed_by(case.settings)?;
            if *common.get_or_insert(own) != own {
                return Err(Error::file(data, "limits that differ from test to test are not supported"));
            }
        }
    }
    Ok(common.unwrap_or(outer))
}

/// The key `filename` has `#` for the case's number. Without it, the input holds the name.
fn output_name(top: Option<Entry>, files: &TestFiles, number: usize) -> Result<String> {
    match get(top, "filename") {
        Some(key) => Ok(key.text()?.replacen('#', &number.to_string(), 1)),
        None => Ok(files
            .input_file()
            .map(read_text)
            .transpose()?
            .unwrap_or_default()
            .trim()
            .chars()
            .take(200)
            .collect()),
    }
}

impl<'y> DraftCase<'y> {
    fn of(case: Entry<'y>) -> Result<Self> {
        let path = |key: &str| {
            let path = case.get(key).map(Entry::text).transpose()?;
            Ok::<_, Error>(path.filter(|path| !["", NO_FILE].contains(path)).map(str::to_owned))
        };
        Ok(Self { input: path("input")?, answer: path("output")?, settings: Some(case) })
    }

    fn files(&self, data: &Location) -> Result<TestFiles> {
        let file = |path: &Option<String>| path.as_deref().map(|path| file_in(data, path)).transpose();
        let input = file(&self.input)?.map_or(InputSource::Empty, InputSource::File);
        Ok(TestFiles::new(input, file(&self.answer)?.map_or(AnswerSource::Empty, AnswerSource::File)))
    }
}

impl Limits {
    /// A plain number is in milliseconds or in MiB.
    fn changed_by(self, table: Option<Entry>) -> Result<Self> {
        let times = [("", 1e-3), ("ms", 1e-3), ("s", 1.0), ("us", 1e-6)];
        let sizes = [("", MIB), ("m", MIB), ("k", 1024.0), ("g", 1024.0 * MIB)];
        let seconds = get(table, "time").map_or(Ok(self.seconds), |key| quantity(key, &times, "1000ms"))?;
        let bytes = get(table, "memory").map_or(Ok(self.bytes), |key| quantity(key, &sizes, "256m"))?;
        Ok(Self { seconds, bytes })
    }
}

fn quantity(key: Entry, units: &[(&str, f64)], example: &str) -> Result<f64> {
    let text = key.text()?.to_lowercase();
    let value = regex!(r"^([\d.]+)\s*([a-z]*?)(?:i?b)?$").captures(&text).and_then(|parts| {
        let (_, size) = units.iter().find(|(unit, _)| *unit == &parts[2])?;
        Some(parts[1].parse::<f64>().ok()? * size)
    });
    value.ok_or_else(|| key.error(format!("expected a limit such as {example}")))
}
