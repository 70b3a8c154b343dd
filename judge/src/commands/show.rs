use judge_engine::internal::{Context, Statement, Statements};
use judge_engine::{Config, Error, Problem, show_size, show_time};
use judge_report::internal::{problem_with, statement_page};
use judge_report::text::{label, one_line, some_of};

use super::Status;
use crate::arguments::{Global, Machine, ProblemName};
use crate::terminal::{self, Progress, plain, points};

const EXAMPLES: &str = "\
Examples:
  judge show sokoban
  judge show hello.zip --statement-language sv --html > hello.html
  judge show cube --harness c > main.c   the rest of the program, which includes solve.c";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// Print the source that completes a function-only submission in this language instead
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    harness: Option<String>,
    /// Print one page that holds the formulas, the pictures and the attachments
    #[arg(long, conflicts_with_all = ["json", "harness"])]
    html: bool,
    /// Take the statement in this language, such as `sv`
    #[arg(long, value_name = "TAG", conflicts_with = "harness")]
    statement_language: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let problem = arguments.problem.load()?;
    if let Some(language) = &arguments.harness {
        terminal::print(&plain(&problem.harness_source(language, &format!("solve.{language}"))?))?;
        return Ok(Status::Done);
    }
    super::discover(&problem, &Machine::default(), &config)?;
    let options = Machine::default().options(true)?;
    let statements = Progress::during(|listener| {
        Statements::complete(&Context::new(Some(&config), &problem, &options, listener))
    })?;
    let position = statements.choose(arguments.statement_language.as_deref())?;
    let statement = &statements.translations[position];

    let ending = format!("{}{}{}", files(&problem), tests(&problem)?, limits(&problem, &config));
    let (text, warnings) = if arguments.html {
        statement_page(problem.title(), &statements, statement, &ending)
    } else {
        let text = match global.json {
            true => problem_with(&problem, &config, &statements, position)?,
            false => plain(&(markdown(&statements, statement) + &ending)),
        };
        (text, statements.warnings_of_text(statement))
    };
    warnings.iter().for_each(|warning| terminal::remark(&format!("warning: {}", one_line(warning))));
    terminal::print(&text)?;
    Ok(Status::Done)
}

/// The statement with its samples, and where its files and other languages are.
fn markdown(statements: &Statements, statement: &Statement) -> String {
    let attachments = statements
        .attachments
        .iter()
        .map(|own| format!("{} ({})", one_line(&own.file.place()), show_size(own.file.size())));
    let others = statements.translations.iter().filter(|other| other.language != statement.language);
    let others = others.filter_map(|other| {
        Some(format!("{}: `--statement-language {}`", other.language_name(), other.language.as_ref()?))
    });
    format!(
        "{}\n{}{}{}",
        statement.whole.trim_end(),
        statement.note_on_pdf().unwrap_or_default(),
        section("Attachments", attachments),
        section("Other languages", others),
    )
}

fn limits(problem: &Problem, config: &Config) -> String {
    let limits = problem.limits(config);
    let time =
        if problem.infers_time_limit() { "an inferred limit".to_owned() } else { show_time(limits.cpu) };
    let memory = show_size(limits.memory);
    let output = show_size(limits.output);
    let subject = problem.subject_of_limits();
    format!("\n## Limits\n\n{subject} has {time} of CPU time, {memory} of memory and {output} of output.\n")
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
