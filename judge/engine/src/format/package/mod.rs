//! ICPC and Kattis problem packages, in the legacy, 2023-07-draft and 2025-09 versions of their format.

mod attribution;
mod domjudge;
mod folder;
mod generated;
mod keys;
mod legacy;
mod metadata;
mod modern;
mod reader;
mod submissions;

pub(super) use self::domjudge::domjudge_time_limit;
use self::folder::{Folder, entries};
use self::metadata::{Metadata, Version};
use self::reader::Reader;
#[cfg(test)]
pub(crate) use self::reader::matching_of;
use super::examples::is_accepted;
use super::yaml::{self, Yaml};
use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::{
    Check, Constants, Implementation, Listing, MOST_TESTS, Problem, Program, ProgramId, Role, Scale, Scoring,
    SelfTest, Suite, Test, TestSettings, ValidationRules, too_many_tests,
};

pub(super) const SETTINGS: &str = "problem.yaml";

/// Files with these endings lie beside programs, and are none themselves.
#[rustfmt::skip]
const NO_PROGRAMS: &[&str] = &[
    "h", "hpp", "md", "txt", "pdf", "in", "ans", "out", "yaml", "json", "template", "bak", "orig", "old", "o", "class",
    "pyc",
];

/// Whether the folder is a package. DOMjudge takes one that has only its own settings.
pub(super) fn is_in(folder: &Location) -> bool {
    let has_data = || ["data/sample", "data/secret"].iter().any(|data| folder.join(data).is_dir());
    folder.join(SETTINGS).is_file() || (folder.join(domjudge::SETTINGS).is_file() && has_data())
}

pub(super) fn load(id: String, folder: Location) -> Result<Problem> {
    let file = folder.join(SETTINGS);
    let yaml = if file.is_file() { Yaml::read(&file, &Constants::default())? } else { Yaml::empty(&file) };
    let mut problem = Problem::new(id, folder.clone(), folder.join("data"));
    problem.allows_any_language = true;
    problem.tests.shown_output_ending = Some("out");
    problem.validation = ValidationRules {
        hides_judge_messages: true,
        validates_any_input: false,
        zero_means_valid: false,
        ..ValidationRules::default()
    };
    let validators = validators_in(&folder)?;
    let domjudge = domjudge::Settings::read(&folder, !validators.is_empty())?;
    let metadata = Metadata::read(yaml.top(), domjudge, &mut problem)?;
    problem.attribution = attribution::read(yaml.top());
    let unsupported = folder.join("static_validator");
    if !entries(&unsupported)?.is_empty() {
        return Err(Error::file(unsupported, "static validators are not supported"));
    }
    problem.statement = statement(&folder)?.or(problem.statement).filter(Location::is_file);
    problem.submissions.includes = Some(folder.join("include")).filter(Location::is_dir);
    add_validators(&mut problem, validators, &metadata)?;
    add_input_validators(&mut problem)?;
    if problem.statement.is_none() {
        problem.verification.warnings.push(("problem", "it has no statement".to_owned()));
    }

    let data = Folder::read(&problem.tests.data, String::new(), &problem.constants, metadata.version)?;
    add_grader(&mut problem)?;
    let suite = read_tests(&mut problem, &data, &metadata)?;
    add_examples(&mut problem, metadata.version, &suite)?;
    problem.tests.listing = Listing::Stored(suite);
    let ignored = metadata.unknown_keys.take_warnings().into_iter();
    problem.verification.warnings.extend(ignored.map(|warning| ("problem", warning)));
    Ok(problem)
}

/// Returns the tests that are judged, and gives `problem` the tests of its own validators.
fn read_tests(problem: &mut Problem, data: &Folder, metadata: &Metadata) -> Result<Suite> {
    if !data.judged().any(|folder| folder.name == "secret") {
        generated::refuse(&problem.folder, &data.place.join("secret"))?;
    }
    if data.judged().next().is_none() {
        return Err(Error::file(&data.place, "there are no tests (*.in files) in `sample` or `secret`"));
    } else if data.count() > MOST_TESTS {
        return Err(too_many_tests(&data.place));
    }
    let may_give_scores = metadata.version == Version::Draft && mentions_scores(problem);
    let mut reader = Reader { problem, metadata, may_give_scores, tests: Vec::new() };
    let inherited = reader.start()?;
    let has_legacy_grading = match metadata.version {
        Version::Draft => data.find(legacy::KEYS).is_some() || metadata.has_scorer,
        version => version == Version::Legacy,
    };
    let (keys, scheme) = match has_legacy_grading {
        true => (legacy::KEYS, legacy::scheme(&mut reader, data, &inherited)?),
        false => (modern::KEYS, modern::scheme(&mut reader, data, &inherited)?),
    };
    let tests = std::mem::take(&mut reader.tests);

    let inherited = reader.inherit(data, &inherited, keys)?;
    let mut self_tests: Vec<(SelfTest, Test)> = tests.iter().filter_map(shown_output).collect();
    for folder in data.folders() {
        let kind = match folder.name.trim_end_matches('s') {
            "invalid_input" => SelfTest::InvalidInput,
            "invalid_output" => SelfTest::InvalidOutput,
            "valid_output" => SelfTest::ValidOutput,
            _ => continue,
        };
        reader.add_all(folder, &reader.inherit(folder, &inherited, keys)?)?;
        self_tests.extend(reader.tests.drain(..).map(|test| (kind, test)));
    }
    problem.verification.self_tests = self_tests;
    if !tests.iter().any(|test| test.name.starts_with("secret/")) {
        problem.verification.suite_warning = Some("it has no secret tests");
    }
    if let Some(last) = tests.last() {
        problem.tests.usual = TestSettings { scale: Scale::Free, files: None, ..(*last.settings).clone() };
    }
    Ok(Suite { tests, scheme })
}

/// Whether the sources of a validator name the file that holds a score.
fn mentions_scores(problem: &Problem) -> bool {
    let sources = problem.validators().filter_map(|id| problem.read(&problem.programs[id].sources).ok());
    sources.flatten().any(|(_, bytes)| memchr::memmem::find(&bytes, b"score.txt").is_some())
}

/// An answer file need not be a right output, unless the statement shows it as a sample's output.
fn shown_output(test: &Test) -> Option<(SelfTest, Test)> {
    let input = test.file().filter(|_| test.name.starts_with("sample/"))?;
    let has = |ending: &str| input.with_extension(ending).is_file();
    let ending = if has("out") { Some("out") } else { (!has("ans.statement")).then_some("ans") };
    Some((SelfTest::ShownOutput(ending?), test.clone()))
}

/// Each accepted example can also serve as the reference.
fn add_examples(problem: &mut Problem, version: Version, suite: &Suite) -> Result<()> {
    let examples = submissions::read(problem, version, suite)?;
    for example in examples.iter().filter(|example| is_accepted(example)) {
        let reference = Program::new(Role::Reference, example.sources.location.clone());
        let reference = problem.add(Program { sources: example.sources.clone(), ..reference });
        problem.references.push(Implementation::Program(reference));
    }
    if !problem.has_reference() {
        problem.verification.missing_examples_fault = Some("there is no submission in submissions/accepted");
    }
    problem.verification.examples = examples;
    problem.verification.was_run_with_pypy = true;
    Ok(())
}

/// Lists a folder of programs, without the headers, notes and leftovers that lie beside them.
fn programs_in(folder: &Location) -> Result<Vec<Location>> {
    let is_program = |entry: &Location| match entry.is_dir() {
        true => entry.entries().is_ok_and(|inside| !inside.is_empty()),
        false => !entry.has_ending(NO_PROGRAMS),
    };
    Ok(entries(folder)?.into_iter().filter(is_program).collect())
}

/// Prefers a statement in English, and then Markdown to LaTeX and LaTeX to PDF.
fn statement(folder: &Location) -> Result<Option<Location>> {
    let files = [entries(&folder.join("statement"))?, entries(&folder.join("problem_statement"))?].concat();
    let rank = |file: &Location| {
        let form = ["md", "tex", "pdf"].iter().position(|ending| file.has_ending(&[ending]))?;
        let language = file.stem().strip_prefix("problem")?.to_owned();
        Some((!["", ".en"].contains(&language.as_str()), form))
    };
    Ok(files.into_iter().filter(|file| rank(file).is_some()).min_by_key(rank))
}

/// Lists the output validators, in the places that any version has for them.
fn validators_in(package: &Location) -> Result<Vec<Location>> {
    let mut programs = programs_in(&package.join("output_validators"))?;
    // Old versions of BAPCtools check the format of the answers with such scripts.
    programs.retain(|program| !program.has_ending(&["ctd", "viva"]));
    let one = package.join("output_validator");
    programs.extend((!entries(&one)?.is_empty()).then_some(one));
    Ok(programs)
}

fn add_validators(problem: &mut Problem, programs: Vec<Location>, metadata: &Metadata) -> Result<()> {
    let several = problem.folder.join("output_validators");
    if metadata.version == Version::Modern
        && programs.iter().any(|program| program.parent().path() == several.path())
    {
        let cause = "in this version of the format, `output_validator/` is itself the program";
        return Err(Error::file(several, cause));
    }
    let is_alone = metadata.is_interactive || problem.validation.passes > 1;
    let is_opt_in = metadata.version == Version::Legacy && !metadata.domjudge.names_program();
    match (&programs[..], metadata.validation) {
        ([], Some((key, true))) => return Err(key.error("the package has no output validator")),
        ([], _) => return Ok(()),
        // BAPCtools starts every problem with a validator, which many setters have left there unused.
        ([first, ..], Some((_, false))) if is_opt_in => {
            let warning = format!("{first} is not used, since problem.yaml has `validation: default`");
            problem.verification.warnings.push(("problem", warning));
            return Ok(());
        }
        ([first, ..], None) if is_opt_in && problem.folder.join(SETTINGS).is_file() => {
            let cause = "this validator would not be used: problem.yaml lacks `validation: custom`";
            return Err(Error::file(first, cause));
        }
        ([_, second, ..], _) if is_alone => {
            return Err(Error::file(second, "an interactive or multi-pass problem has only one validator"));
        }
        _ => {}
    }
    let role = if metadata.is_interactive { Role::Interactor } else { Role::Validator };
    let add = |place: Location| {
        problem.add(Program { limits: metadata.validation_limits, ..Program::new(role, place) })
    };
    let programs: Vec<ProgramId> = programs.into_iter().map(add).collect();
    // An interactor gives the verdict itself, and leaves no output to check.
    let validators = programs.into_iter().filter(|_| role == Role::Validator);
    problem.tests.usual.check_output_by(validators.map(Check::Program));
    problem.validation.needs_answers = role == Role::Validator;
    problem.tests.scoring = if metadata.is_scoring { Scoring::Sum } else { Scoring::Points };
    Ok(())
}

fn add_input_validators(problem: &mut Problem) -> Result<()> {
    for name in ["input_validators", "input_format_validators"] {
        for place in programs_in(&problem.folder.join(name))? {
            if place.has_ending(&["ctd", "viva"]) {
                let warning = format!("{place} is skipped: Checktestdata and VIVA scripts are not run");
                problem.verification.warnings.push(("inputs", warning));
                problem.verification.input_grammars.push(place);
            } else {
                problem.add(Program::new(Role::InputValidator, place));
            }
        }
    }
    Ok(())
}

fn add_grader(problem: &mut Problem) -> Result<Option<ProgramId>> {
    match &programs_in(&problem.folder.join("graders"))?[..] {
        [] => Ok(None),
        [grader] => Ok(Some(problem.add(Program::new(Role::Grader, grader.clone())))),
        [_, second, ..] => Err(Error::file(second, "a package has at most one grader")),
    }
}
