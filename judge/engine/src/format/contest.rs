//! The file of a live contest: its problems, its times and its way of scoring.

use std::path::{Path, PathBuf};

use judge_marks::internal::{Scoring, parse_length, parse_start};
use serde::Deserialize;
use toml::Spanned;

use super::colour::Colour;
use super::set::{Member, ProblemSet, Standings};
use crate::config::{Format, Text};
use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::Problem;

const MOST_PROBLEMS: usize = 1000;
const TITLE_CHARACTERS: usize = 200;
const USUAL_PENALTY_MINUTES: u16 = 20;

/// A contest as its file describes it. Times are in milliseconds.
#[derive(Debug)]
pub struct ContestFile {
    /// The file's name, for messages.
    pub name: String,
    /// The names of its problems are looked up from this folder.
    pub folder: PathBuf,
    /// The database and the CLICS API know the contest by this.
    pub id: String,
    /// Its name for people.
    pub title: String,
    /// It starts this long after 1970, unless the jury moves the start.
    pub start: i64,
    /// It lasts this long, unless the jury extends it.
    pub length: i64,
    /// The scoreboard is frozen this long before the end. It is 0 if there is no freeze.
    pub freeze: i64,
    /// How teams are ranked.
    pub scoring: Scoring,
    /// Until the end, a team gets one verdict on each submission, and nothing else of its hidden tests.
    pub gives_verdicts_only: bool,
    /// The scoreboard can be seen without signing in.
    pub is_public: bool,
    /// Teams may run a program on an input of their own.
    pub allows_own_input: bool,
    /// This file lists the teams. Without one, every student's account is a team.
    pub teams: Option<PathBuf>,
    /// They are in the file's order.
    pub problems: Vec<ContestProblem>,
}

/// One problem of a contest.
#[derive(Debug)]
pub struct ContestProblem {
    /// Its id or its path, as the file writes it.
    pub name: PathBuf,
    /// Its id, by which submissions know it.
    pub id: String,
    /// What the scoreboard calls it, such as `A`.
    pub label: String,
    /// The colour of its balloons.
    pub colour: Colour,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(default, rename = "format")]
    _format: Format,
    id: Option<Spanned<String>>,
    title: Option<Spanned<String>>,
    start: Spanned<toml::Value>,
    length: Spanned<toml::Value>,
    freeze: Option<Spanned<toml::Value>>,
    #[serde(default)]
    scoring: ScoringName,
    penalty_minutes: Option<Spanned<u16>>,
    feedback: Option<Spanned<Feedback>>,
    #[serde(default)]
    public: bool,
    own_input: Option<bool>,
    teams: Option<PathBuf>,
    problems: Spanned<Vec<ProblemTable>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ScoringName {
    #[default]
    #[serde(alias = "ICPC")]
    Icpc,
    #[serde(alias = "IOI")]
    Ioi,
    Relative,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Feedback {
    Verdict,
    Tests,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProblemTable {
    problem: Spanned<PathBuf>,
    label: Option<Spanned<String>>,
    #[serde(alias = "color")]
    colour: Option<Colour>,
}

/// A file with a `length` is a contest's, and any other is a set's.
pub(super) fn is_contest(text: &Text) -> bool {
    text.toml::<toml::Table>().is_ok_and(|keys| keys.contains_key("length"))
}

/// Loads the contest whose file at `path` holds `text`, and each of its problems with `find`.
pub(super) fn load(
    path: &Path,
    text: &Text,
    find: impl Fn(&Path) -> Result<Problem>,
) -> Result<(ContestFile, Vec<Problem>)> {
    let settings: Settings = text.toml()?;
    let start = time(text, "start", &settings.start, parse_start)?;
    let length = time(text, "length", &settings.length, parse_length)?;
    if length == 0 {
        return Err(text.error(&settings.length, "`length` must be more than 0"));
    }
    let freeze = settings.freeze.as_ref().map_or(Ok(0), |own| time(text, "freeze", own, parse_length))?;
    if let Some(key) = settings.freeze.as_ref().filter(|_| freeze > length) {
        return Err(text.error(key, "the freeze is longer than the contest"));
    }
    let stem = Location::on_disk(path).stem();
    let scoring = scoring(text, &settings)?;
    let (problems, loaded) = problems(text, &settings.problems, scoring, find)?;
    let folder = path.parent().unwrap_or(path);
    let file = ContestFile {
        name: path.display().to_string(),
        folder: folder.to_owned(),
        id: id(text, &settings, &stem)?,
        title: title(text, &settings)?.unwrap_or(stem),
        start,
        length,
        freeze,
        scoring,
        gives_verdicts_only: gives_verdicts_only(text, &settings)?,
        is_public: settings.public,
        allows_own_input: settings.own_input.unwrap_or(true),
        teams: settings.teams.map(|teams| folder.join(teams)),
        problems,
    };
    Ok((file, loaded))
}

/// Gives the contest's problems as a set, so that they can be verified together.
pub(super) fn into_set(file: ContestFile, loaded: Vec<Problem>) -> ProblemSet {
    let (standings, weight) = match file.scoring {
        Scoring::Icpc { .. } => (Standings::Icpc, 1.0),
        Scoring::Ioi => (Standings::Points, 100.0),
        Scoring::Relative => (Standings::Relative, 100.0),
    };
    let member = |(own, problem): (ContestProblem, Problem)| Member { name: own.label, weight, problem };
    let members = file.problems.into_iter().zip(loaded).map(member).collect();
    ProblemSet { id: file.id, title: file.title, standings, start: None, members, teams: file.teams }
}

/// A start may be one of TOML's own times, or a string.
fn time(
    text: &Text,
    key: &str,
    value: &Spanned<toml::Value>,
    parse: fn(&str) -> Result<i64, String>,
) -> Result<i64> {
    let written = match value.get_ref() {
        toml::Value::Datetime(time) => time.to_string(),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    parse(&written).map_err(|cause| text.error(value, format!("`{key}` {cause}")))
}

fn id(text: &Text, settings: &Settings, stem: &str) -> Result<String> {
    let is_valid = |id: &str| regex!(r"^\w[\w-]{0,35}$").is_match(id);
    match &settings.id {
        Some(id) if is_valid(id.get_ref()) => Ok(id.get_ref().clone()),
        Some(id) => Err(text.error(id, "`id` must be up to 36 of the letters a to z, digits, `_` and `-`")),
        None if is_valid(stem) => Ok(stem.to_owned()),
        None => Ok("contest".to_owned()),
    }
}

fn title(text: &Text, settings: &Settings) -> Result<Option<String>> {
    let Some(title) = &settings.title else { return Ok(None) };
    let words = Vec::from_iter(title.get_ref().split_whitespace()).join(" ");
    if !(1..=TITLE_CHARACTERS).contains(&words.chars().count()) || words.contains(char::is_control) {
        return Err(
            text.error(title, format!("`title` must be from 1 to {TITLE_CHARACTERS} printable characters"))
        );
    }
    Ok(Some(words))
}

fn scoring(text: &Text, settings: &Settings) -> Result<Scoring> {
    match (settings.scoring, &settings.penalty_minutes) {
        (ScoringName::Icpc, minutes) => {
            let minutes = minutes.as_ref().map_or(USUAL_PENALTY_MINUTES, |minutes| *minutes.get_ref());
            Ok(Scoring::Icpc { penalty_minutes: minutes.into() })
        }
        (_, Some(minutes)) => Err(text.error(minutes, "only ICPC scoring has `penalty_minutes`")),
        (ScoringName::Ioi, None) => Ok(Scoring::Ioi),
        (ScoringName::Relative, None) => Ok(Scoring::Relative),
    }
}

/// Where points count, the scoreboard shows them anyway.
fn gives_verdicts_only(text: &Text, settings: &Settings) -> Result<bool> {
    let is_icpc = matches!(settings.scoring, ScoringName::Icpc);
    match &settings.feedback {
        None => Ok(is_icpc),
        Some(feedback) if *feedback.get_ref() == Feedback::Tests => Ok(false),
        Some(_) if is_icpc => Ok(true),
        Some(feedback) => Err(text.error(feedback, "only ICPC scoring can give a verdict without points")),
    }
}

fn problems(
    text: &Text,
    tables: &Spanned<Vec<ProblemTable>>,
    scoring: Scoring,
    find: impl Fn(&Path) -> Result<Problem>,
) -> Result<(Vec<ContestProblem>, Vec<Problem>)> {
    if !(1..=MOST_PROBLEMS).contains(&tables.get_ref().len()) {
        return Err(text.error(tables, format!("`problems` must list from 1 to {MOST_PROBLEMS}")));
    }
    let mut listed: Vec<ContestProblem> = Vec::new();
    let mut loaded = Vec::new();
    for (place, table) in tables.get_ref().iter().enumerate() {
        let problem = match find(table.problem.get_ref()) {
            Err(Error::Request(cause)) => return Err(text.error(&table.problem, cause)),
            found => found?,
        };
        let own = ContestProblem {
            name: table.problem.get_ref().clone(),
            id: problem.id().to_owned(),
            label: table.label.as_ref().map_or_else(|| usual_label(place), |label| label.get_ref().clone()),
            colour: table.colour.clone().unwrap_or_else(|| Colour::usual(place)),
        };
        if scoring == Scoring::Ioi && problem.minimizes() {
            let cause = format!("a lower score is better in {}, so it needs relative scoring", own.id);
            return Err(text.error(&table.problem, cause));
        }
        if let Some(cause) = fault_of_names(&own, &listed) {
            let key = table.label.as_ref().map_or(table.problem.span(), Spanned::span);
            return Err(text.error_at(key.start, cause));
        }
        listed.push(own);
        loaded.push(problem);
    }
    Ok((listed, loaded))
}

/// A contestant names a problem by its label or by its id, so none of those may stand for two problems.
fn fault_of_names(own: &ContestProblem, earlier: &[ContestProblem]) -> Option<String> {
    let ContestProblem { id, label, .. } = own;
    if !regex!(r"^[A-Za-z0-9]{1,8}$").is_match(label) {
        return Some("a label must be up to 8 of the letters A to Z and digits".to_owned());
    }
    earlier.iter().find_map(|other| {
        if other.label.eq_ignore_ascii_case(label) {
            Some(format!("the label `{label}` is used twice, for {} and for {id}", other.id))
        } else if other.id == *id {
            Some(format!("two of the problems are called {id}"))
        } else if other.id.eq_ignore_ascii_case(label) || other.label.eq_ignore_ascii_case(id) {
            Some(format!("the label of one of {} and {id} is the id of the other", other.id))
        } else {
            None
        }
    })
}

/// Labels run from `A` to `Z`, and go on with `AA`.
fn usual_label(place: usize) -> String {
    let letter = char::from(b'A' + (place % 26) as u8);
    let before = if place < 26 { String::new() } else { usual_label(place / 26 - 1) };
    format!("{before}{letter}")
}

#[test]
fn labels_run_as_a_spreadsheets_columns_do() {
    assert_eq!([0, 25, 26, 27, 701, 702].map(usual_label), ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
}
