use std::path::Path;

use judge_engine::{Config, Error, Problem, show_size, show_time};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Machine};
use crate::puzzles;
use crate::terminal::{self, Table, one_line, points};

pub(crate) fn run(global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let catalog = puzzles::catalog();
    let mut problems: Vec<Problem> = Vec::new();
    for id in catalog.ids() {
        let problem = catalog.find(Path::new(&id))?;
        // A framework that one problem lacks must not hide the other problems.
        match super::discover(&problem, &Machine::default(), &config) {
            Err(Error::Toolchain(cause)) => terminal::remark(&format!("warning: {id} is left out: {cause}")),
            outcome => problems.push(outcome.and(Ok(problem))?),
        }
    }
    let describe = if global.json { json::problems } else { table };
    terminal::print(&describe(&problems, &config)?)?;
    Ok(Status::Done)
}

fn table(problems: &[Problem], config: &Config) -> Result<String, Error> {
    let mut table = Table::new(&["problem", "title", ">tests", ">points", ">time", ">memory", "from"]);
    for problem in problems {
        let groups = problem.summary()?;
        let limits = problem.limits(config);
        table.add([
            one_line(problem.id()),
            one_line(problem.title()),
            groups.iter().map(|group| group.tests).sum::<usize>().to_string(),
            problem.max_score()?.map_or("sum".to_owned(), points),
            if problem.infers_time_limit() { "inferred".to_owned() } else { show_time(limits.cpu) },
            show_size(limits.memory),
            problem.folder().map_or("bundled".to_owned(), |folder| one_line(&folder.to_string_lossy())),
        ]);
    }
    Ok(table.finish())
}
