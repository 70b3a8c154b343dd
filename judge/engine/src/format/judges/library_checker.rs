//! A problem of Library Checker: `info.toml`, generators in `gen/` and solutions in `sol/`.

use serde::Deserialize;

use super::labels;
use super::loader::{Loader, files_in, read_files, read_text};
use super::subtasks::{Case, Rule, Subtask, check_count, set_tests};
use crate::config::Text;
use crate::error::{Error, Result};
use crate::format::archive::PACKED_HEADERS;
use crate::location::Location;
use crate::paths::stem;
use crate::problem::{AnswerSource, Expectation, InputSource, Protocol, Role, TestFiles};

pub(super) const SETTINGS: &str = "info.toml";
/// The site gives every problem this much memory.
const MEMORY_BYTES: f64 = (1u64 << 30) as f64;

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Generator>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

/// A generator, or with the ending `.in` a series of stored inputs.
#[derive(Deserialize)]
struct Generator {
    name: String,
    number: usize,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Failure>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// It is only a function, which the program in `grader/` calls.
    function: bool,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "UPPERCASE")]
enum Failure {
    Wa,
    Tle,
    Re,
}

pub(super) fn load(loader: &mut Loader) -> Result<()> {
    let file = loader.at(SETTINGS);
    let info: Info = Text::new(&file, read_text(&file)?).toml()?;
    loader.problem.title = info.title.clone().unwrap_or(loader.problem.id.clone());
    loader.set_limits(&file, Some(info.timelimit), Some(MEMORY_BYTES))?;
    loader.problem.shared_headers = common_folder(&loader.problem.folder);
    loader.surroundings.header_folders.extend(loader.problem.shared_headers.clone());
    loader.surroundings.made.insert("params.h".to_owned(), parameters(&info.params, &file)?.into());

    let checker = loader.file(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    loader.check_with(loader.sources(checker), Protocol::Testlib, &[]);
    let subtasks = tests(loader, &info)?;
    set_tests(&mut loader.problem, subtasks, &file)?;
    add_solutions(loader, &info.solutions)
}

/// The repository keeps `testlib.h` and `random.h` for all its problems, two folders above each.
fn common_folder(folder: &Location) -> Option<Location> {
    if folder.origin() != folder.path() {
        return Some(folder.join(PACKED_HEADERS)).filter(Location::is_dir);
    }
    let real = std::path::Path::new(".").join(folder.path()).canonicalize().ok()?;
    let repository = real.ancestors().skip(1).take(3).find(|above| above.join("generate.py").is_file())?;
    Some(Location::on_disk(repository.join("common"))).filter(Location::is_dir)
}

/// The header `params.h`, which has a macro for each parameter.
fn parameters(table: &toml::Table, file: &Location) -> Result<String> {
    let line = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        toml::Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        toml::Value::String(text) => Ok(format!("#define {name} {text:?}\n")),
        _ => Err(Error::file(file, format!("the parameter `{name}` must be a number or a string"))),
    };
    table.iter().map(line).collect()
}

fn tests(loader: &mut Loader, info: &Info) -> Result<Vec<Subtask>> {
    let count = info.tests.iter().fold(0, |count: usize, generator| count.saturating_add(generator.number));
    check_count(count, &loader.at(SETTINGS))?;
    let verifier = loader.file(info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    let verifier = loader.program(Role::InputValidator, loader.sources(verifier));
    let mut samples = Subtask::new("samples", Rule::PassFail);
    let mut others = Subtask::new("tests", Rule::PassFail);
    for Generator { name, number } in &info.tests {
        for index in 0..*number {
            let test = format!("{}_{index:02}", stem(name));
            let input = if name.ends_with(".in") {
                InputSource::File(loader.file(&format!("gen/{test}.in"))?)
            } else {
                let generator = loader.sources(loader.file(&format!("gen/{name}"))?);
                loader.generated(generator, vec![index.to_string()])
            };
            let is_sample = name == "example.in";
            let case = Case::new(&test, TestFiles::new(input, AnswerSource::Reference));
            let subtask = if is_sample { &mut samples } else { &mut others };
            subtask.cases.push(Case { is_sample, input_checks: vec![(verifier, Vec::new())], ..case });
        }
    }
    Ok(vec![samples, others])
}

fn add_solutions(loader: &mut Loader, solutions: &[Solution]) -> Result<()> {
    let correct = loader.sources(loader.file("sol/correct.cpp")?);
    loader.add_reference(correct.clone());
    loader.add_example(correct, vec![labels::correct()]);
    for solution in solutions.iter().filter(|solution| solution.name != "correct.cpp") {
        let file = loader.file(&format!("sol/{}", solution.name))?;
        let mut sources = loader.sources(file.clone());
        if solution.function {
            let grader = read_files(&files_in(&loader.at("grader")))?;
            sources = loader.sources_with(file, |surroundings| surroundings.added = grader);
            sources.entry = Some("grader.cpp".to_owned());
        }
        loader.add_example(sources, vec![solution.expectation()]);
    }
    Ok(())
}

impl Solution {
    fn expectation(&self) -> Expectation {
        let required = self.expect.map(|failure| match failure {
            Failure::Wa => "WA",
            Failure::Tle => "TLE",
            Failure::Re => "RTE",
        });
        let allowed = [(true, "AC"), (self.allow_wa, "WA"), (self.allow_re, "RTE"), (self.allow_tle, "TLE")];
        let allowed = allowed.into_iter().filter_map(|(is_allowed, code)| is_allowed.then_some(code));
        labels::verdicts(&Vec::from_iter(allowed.chain(required)).join(" "), required.unwrap_or(labels::ANY))
    }
}
