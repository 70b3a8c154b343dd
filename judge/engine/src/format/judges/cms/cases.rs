//! The lists of tests in `gen/GEN`, which CMS reads, and in `gen/cases.gen`, which task-maker prefers.

use std::collections::BTreeMap;

use crate::config::Text;
use crate::error::Result;
use crate::format::judges::loader::{Loader, read_text, words_of};
use crate::format::judges::subtasks::check_count;

/// The name of the generator and of the validator that a test has unless it names another.
pub(super) const DEFAULT: &str = "default";

#[derive(Default)]
pub(super) struct Plan {
    pub(super) lines: Vec<Line>,
    /// Tests that come before the first subtask are in none.
    pub(super) subtasks: Vec<Heading>,
    /// The keys are their names. The values are their paths, followed by their arguments.
    pub(super) generators: BTreeMap<String, Vec<String>>,
    pub(super) validators: BTreeMap<String, Vec<String>>,
}

/// The start of a subtask.
#[derive(Default)]
pub(super) struct Heading {
    pub(super) name: Option<String>,
    pub(super) points: f64,
    /// The names of the subtasks whose tests it has too. `*` stands for all earlier ones.
    pub(super) includes: Vec<String>,
}

/// One test.
pub(super) struct Line {
    pub(super) origin: Origin,
    pub(super) validator: String,
    /// The number of subtasks that have begun so far.
    pub(super) subtask: usize,
}

pub(super) enum Origin {
    Copy(String),
    /// The name of a generator, and its arguments.
    Run(String, Vec<String>),
}

struct Reader {
    plan: Plan,
    generator: String,
    validator: String,
}

/// Gives `None` if the task has neither file.
pub(super) fn read(loader: &Loader) -> Result<Option<Plan>> {
    let newer = loader.at("gen/cases.gen");
    let is_newer = newer.is_file();
    let file = if is_newer { newer } else { loader.at("gen/GEN") };
    if !file.is_file() {
        return Ok(None);
    }
    let text = Text::new(&file, read_text(&file)?);
    let mut reader =
        Reader { plan: Plan::default(), generator: DEFAULT.to_owned(), validator: DEFAULT.to_owned() };
    for (line, number) in text.text.lines().zip(1..) {
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        let read = if is_newer {
            let command = code.trim().strip_prefix(':');
            let words = words_of(command.unwrap_or(code), format!("{file}:{number}"))?;
            if command.is_some() { reader.command(&words) } else { reader.run(words) }
        } else if code.trim().is_empty() {
            reader.comment(comment)
        } else {
            reader.run(code.split_whitespace().map(str::to_owned).collect())
        };
        read.map_err(|cause| text.error_on(Some(number), cause))?;
    }
    check_count(reader.plan.lines.len(), &file)?;
    Ok(Some(reader.plan))
}

impl Reader {
    /// In `GEN`, a command is a comment that starts with its name and a colon.
    fn comment(&mut self, comment: &str) -> Result<(), String> {
        let Some((name, rest)) = comment.trim().split_once(':') else { return Ok(()) };
        let name = match name {
            "ST" => "SUBTASK",
            "COPY" | "STNAME" | "STDEP" => name,
            _ => return Ok(()),
        };
        let rest = rest.split('#').next().unwrap_or_default();
        self.command(&Vec::from_iter([name].into_iter().chain(rest.split_whitespace()).map(str::to_owned)))
    }

    fn command(&mut self, words: &[String]) -> Result<(), String> {
        let Some((command, rest)) = words.split_first() else { return Ok(()) };
        match (command.as_str(), rest, self.plan.subtasks.last_mut()) {
            ("GEN", [name], _) => self.generator = name.clone(),
            ("VAL", [name], _) => self.validator = name.clone(),
            ("GEN", [name, call @ ..], _) => drop(self.plan.generators.insert(name.clone(), call.to_vec())),
            ("VAL", [name, call @ ..], _) => drop(self.plan.validators.insert(name.clone(), call.to_vec())),
            ("SUBTASK", [points, name @ ..], _) => {
                let points = points.parse().map_err(|_| format!("`{points}` is not a number of points"))?;
                self.plan.subtasks.push(Heading {
                    name: name.first().cloned(),
                    points,
                    includes: Vec::new(),
                });
                self.generator = DEFAULT.to_owned();
                self.validator = DEFAULT.to_owned();
            }
            ("STNAME", [name, ..], Some(subtask)) => subtask.name = Some(name.clone()),
            ("STDEP", names, Some(subtask)) => subtask.includes.extend_from_slice(names),
            ("COPY", [path], _) => self.add(Origin::Copy(path.clone())),
            ("RUN", [name, arguments @ ..], _) => self.add(Origin::Run(name.clone(), arguments.to_vec())),
            // A constraint only checks the arguments of a generator, and changes no test.
            ("CONSTRAINT", ..) => {}
            _ => {
                return Err(format!("the command `{command}` is not supported here, or lacks its arguments"));
            }
        }
        Ok(())
    }

    fn run(&mut self, arguments: Vec<String>) -> Result<(), String> {
        if !arguments.is_empty() {
            self.add(Origin::Run(self.generator.clone(), arguments));
        }
        Ok(())
    }

    fn add(&mut self, origin: Origin) {
        self.plan.lines.push(Line {
            origin,
            validator: self.validator.clone(),
            subtask: self.plan.subtasks.len(),
        });
    }
}
