use judge_engine::{Error, Problem, show_size, show_time};
use judge_report::json;
use judge_report::text::{label, some_of};

use super::Status;
use crate::arguments::{Global, Machine, ProblemName};
use crate::terminal::{self, plain, points};

const EXAMPLES: &str = "\
Examples:
  judge show sokoban
  judge show cube --harness c > main.c   the rest of the program, which includes solve.c";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// Print the source that completes a function-only submission in this language instead
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    harness: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let problem = arguments.problem.load()?;
    if arguments.harness.is_none() {
        super::discover(&problem, &Machine::default(), &config)?;
    }
    let text = if let Some(language) = &arguments.harness {
        plain(&problem.harness_source(language, &format!("solve.{language}"))?)
    } else if global.json {
        json::problem(&problem, &config)?
    } else {
        let limits = problem.limits(&config);
        let time =
            if problem.infers_time_limit() { "an inferred limit".to_owned() } else { show_time(limits.cpu) };
        let memory = show_size(limits.memory);
        let output = show_size(limits.output);
        plain(&format!(
            "{}\n{}{}\n## Limits\n\n{} has {time} of CPU time, {memory} of memory and {output} of output.\n",
            problem.statement()?.trim_end(),
            files(&problem),
            tests(&problem)?,
            problem.subject_of_limits(),
        ))
    };
    terminal::print(&text)?;
    Ok(Status::Done)
}

/// The section on an assignment's files, if the problem names any.
fn files(problem: &Problem) -> String {
    let lists = [
        ("To hand in", problem.files_to_hand_in()),
        ("Provided", problem.provided_files()),
        ("Provided unless handed in", problem.fallback_files()),
    ];
    let lists = lists.iter().filter(|(_, paths)| !paths.is_empty());
    section("Files", lists.map(|(heading, paths)| format!("{heading}: {}", some_of(paths))))
}

/// The section on its unit tests and command-line tests, if it has any.
fn tests(problem: &Problem) -> Result<String, Error> {
    let lines = problem.listed_tests()?.into_iter().map(|test| {
        let label = label(&test.name, test.title.as_deref());
        let worth = test.max_score.unwrap_or_default();
        let plural = if worth == 1.0 { "" } else { "s" };
        let hidden = if test.hidden { ", hidden" } else { "" };
        format!("{label} ({} point{plural}{hidden})", points(worth))
    });
    Ok(section("Tests", lines))
}

/// A list in Markdown under its heading, or nothing if it has no items.
fn section(heading: &str, items: impl Iterator<Item = String>) -> String {
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    if list.is_empty() { list } else { format!("\n## {heading}\n\n{list}") }
}
