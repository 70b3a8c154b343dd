use std::path::PathBuf;
use std::time::Duration;

use judge_classroom::{Moment, Platform, Request, Work, grade, grade_set, use_secret_tests};
use judge_engine::{Error, Problem};
use judge_marks::internal::{self as marks, LateRate};

use super::Status;
use crate::arguments::{Global, Judging, ProblemName, one_of, parse_points};
use crate::puzzles;
use crate::terminal::{self, Progress};

const SAFE_SECRET_LENGTH: usize = 12;
const EXAMPLES: &str = "\
Examples:
  judge grade cube class.zip --out lab3                     marks, feedback pages, a class page
  judge grade cube class.zip --out lab3 --sheet export.csv  and the gradebook, filled in
  judge grade cube hand-ins/ --out lab3 --due 2026-03-02 --late-penalty 10%/day --late-cap 50% --grace 15m
  judge grade cube class.zip --out lab3 --adjust by-hand.csv  extensions and marks by hand
  judge grade contest.toml class.zip --out contest          a set of problems, with standings

Run it again after any change: only what has changed is judged.
The exit status is 1 if a mark could not be entered in the sheet, and 3 if the judge failed on a hand-in.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// A download from Canvas, Moodle, Blackboard, D2L or Gradescope, or a folder or file per student; zipped or not
    hand_ins: PathBuf,
    /// The folder for grades.csv, the pages, feedback.zip and the filled sheet
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: PathBuf,
    /// The platform's export of the gradebook, as CSV or .xlsx; a filled copy is written into DIR
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// The sheet's column for the grades, by its title or number [default: the only one]
    #[arg(long, value_name = "NAME", requires = "sheet")]
    column: Option<String>,
    /// What the sheet's grades are out of [default: as the sheet states]
    #[arg(long, value_name = "N", requires = "sheet", value_parser = parse_points)]
    max_points: Option<f64>,
    /// Enter the hand-in with this id in the row that has ROW_ID; may be repeated
    #[arg(long = "match", value_name = "ID=ROW_ID", requires = "sheet", value_parser = parse_match)]
    matches: Vec<(String, String)>,
    /// The file that this student's program starts in, where the judge cannot tell; may be repeated
    #[arg(long = "entry-for", value_name = "ID=FILE", value_parser = parse_entry)]
    entries: Vec<(String, String)>,
    /// The share of its points that a late hand-in loses: 10% once, or 10%/day for each day begun
    #[arg(long, value_name = "PERCENT", value_parser = parse_rate)]
    late_penalty: Option<LateRate>,
    /// The most that a late hand-in loses, such as 50%
    #[arg(long, value_name = "PERCENT", requires = "late_penalty", value_parser = parse_percent)]
    late_cap: Option<f64>,
    /// A hand-in within this time after the deadline is not late, such as 15m
    #[arg(long, value_name = "TIME", value_parser = parse_grace)]
    grace: Option<Duration>,
    /// A sheet of extensions and marks by hand, with `id` and any of `add`, `set`, `due` and `comment`
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// The deadline, such as "2026-03-02 23:59", where the platform says when each student handed in
    #[arg(long, value_name = "TIME")]
    due: Option<Moment>,
    /// Draw the hidden tests from this secret, so that nobody else can make them
    #[arg(long, value_name = "TEXT", env = "JUDGE_SECRET_SEED", hide_env_values = true)]
    #[arg(value_parser = parse_secret)]
    secret_seed: Option<String>,
    /// Put the data of hidden tests on the students' pages
    #[arg(long)]
    show_hidden: bool,
    /// Judge everything again, even what has not changed
    #[arg(long)]
    force: bool,
    /// Drop the earlier marks of students who are not in this download
    #[arg(long)]
    prune: bool,
    /// How the download is laid out [default: recognised]
    #[arg(long, value_parser = one_of(Platform::ALL, Platform::id))]
    platform: Option<Platform>,
    #[command(flatten, next_help_heading = "Judging")]
    judging: Judging,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let mut request = Request::default();
    request.hand_ins = arguments.hand_ins;
    request.out = arguments.out;
    request.platform = arguments.platform;
    request.sheet = arguments.sheet;
    request.column = arguments.column;
    request.max_points = arguments.max_points;
    request.matches = arguments.matches;
    request.entries = arguments.entries;
    request.due = arguments.due;
    request.late_penalty = arguments.late_penalty.map(|rate| rate.percent);
    request.late_period = arguments.late_penalty.and_then(|rate| rate.period);
    request.late_cap = arguments.late_cap;
    request.grace = arguments.grace.unwrap_or_default();
    request.adjust = arguments.adjust;
    request.show_hidden = arguments.show_hidden;
    request.force = arguments.force;
    request.prune = arguments.prune;
    let kept = |error: Error| judge_classroom::with_kept_marks(error, &request.out);
    let config = global.config()?;
    let options = arguments.judging.options()?;
    let prepare = |mut problems: Vec<(&str, &mut Problem)>| {
        for (_, problem) in &mut problems {
            withhold_class(problem, &request);
            super::warn_of_stale_data(problem, &options);
        }
        let secret = arguments.secret_seed.as_deref();
        let undrawn = Progress::during(|listener| {
            use_secret_tests(&config, problems, secret, &options, &request, listener)
        })?;
        secret.iter().for_each(|secret| warn_of_secret(secret, &undrawn));
        Ok::<_, Error>(())
    };
    let summary = match puzzles::catalog().find_set(&arguments.problem.problem).map_err(kept)? {
        Some(mut set) => {
            prepare(
                set.members.iter_mut().map(|member| (member.name.as_str(), &mut member.problem)).collect(),
            )?;
            let all = Progress::during(|listener| grade_set(&config, &set, &options, &request, listener))?;
            global.print(|| all.json(&set), || terminal::standings(&set, &all, &request))?;
            all.totals
        }
        None => {
            let mut problem = arguments.problem.load().map_err(kept)?;
            let id = problem.id().to_owned();
            prepare(vec![(&id, &mut problem)])?;
            let all = Progress::during(|listener| grade(&config, &problem, &options, &request, listener))?;
            global.print(|| all.json(), || terminal::class(&all, &request))?;
            all
        }
    };
    Ok(if summary.students.iter().any(|student| matches!(student.work, Work::Failed(_))) {
        Status::JudgesFailure
    } else if summary.sheet.is_some_and(|sheet| !sheet.left_out.is_empty()) {
        Status::Rejected
    } else {
        Status::Done
    })
}

/// The class's files are none of the teacher's, even where they lie in the problem's folder.
fn withhold_class(problem: &mut Problem, request: &Request) {
    for path in [&request.hand_ins, &request.out].into_iter().chain(&request.sheet).chain(&request.adjust) {
        problem.withhold(path);
    }
}

fn warn_of_secret(secret: &str, undrawn: &[&str]) {
    if secret.chars().count() < SAFE_SECRET_LENGTH {
        terminal::remark(&format!(
            "warning: a secret seed of under {SAFE_SECRET_LENGTH} characters can be guessed"
        ));
    }
    for name in undrawn {
        terminal::remark(&format!(
            "warning: no hidden test of {name} is made from a seed, so it keeps its tests"
        ));
    }
}

fn parse_secret(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text.to_owned()) }
}

fn parse_match(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.rsplit_once('=').map(|(id, row)| (id.to_owned(), row.to_owned()));
    pair.ok_or("write the hand-in's id, `=`, and an id in the student's row")
}

fn parse_entry(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').map(|(id, file)| (id.to_owned(), file.to_owned()));
    pair.ok_or("write the hand-in's id, `=`, and the name of one of its files")
}

fn parse_rate(text: &str) -> Result<LateRate, &'static str> {
    parse_percent(text.split_once('/').map_or(text, |(percent, _)| percent.trim_end()))?;
    text.parse()
}

/// The unit is required. `15M` is taken for minutes too, and not for months.
fn parse_grace(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(&text.to_lowercase())
        .map_err(|_| "write a time with its unit, like 15m, 2h or 1d")
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let number = marks::parse_percent(text).ok();
    // `0.1` could be meant as a tenth.
    let is_clear = |&number: &f64| text.ends_with('%') || number == 0.0 || number > 1.0;
    number.filter(is_clear).ok_or("write a percentage from 0% to 100%, like 10%")
}
