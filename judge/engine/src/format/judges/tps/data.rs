//! The subtasks of a task in its repository: `subtasks.json` has their points and validators, and `gen/data` their
//! tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::stored;
use crate::config::Text;
use crate::error::{Error, Result};
use crate::format::judges::loader::{Loader, is_plain_name, read_json, read_text, words_of};
use crate::format::judges::subtasks::{Case, Rule, Subtask, check_count};
use crate::paths::without_ending;
use crate::problem::{AnswerSource, Frame, InputCheck, InputSource, Role, TestFiles};

const SUBTASKS: &str = "subtasks.json";

#[derive(Deserialize)]
struct Settings {
    #[serde(default)]
    global_validators: Vec<String>,
    #[serde(default)]
    subtask_sensitive_validators: Vec<String>,
    subtasks: BTreeMap<String, SubtaskSettings>,
}

#[derive(Deserialize)]
struct SubtaskSettings {
    index: usize,
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

/// Reads `gen/data`, in which a subtask is a set of tests that `subtasks.json` gives points.
struct Reader<'l> {
    loader: &'l mut Loader,
    frame: Arc<Frame>,
    is_output_only: bool,
    sets: BTreeMap<String, Subtask>,
    /// The name of the set that is being read, and the start of the names of its tests.
    current: Option<(String, String)>,
    subtasks_so_far: usize,
    tests_so_far: usize,
    tests_in_set: usize,
}

pub(super) fn read(loader: &mut Loader, is_output_only: bool) -> Result<Vec<Subtask>> {
    let settings: Settings = read_json(&loader.at(SUBTASKS))?;
    let mut tests = match stored::mapped(loader, is_output_only)? {
        Some(tests) => tests,
        None => generated(loader, is_output_only)?,
    };
    let mut listed = Vec::from_iter(&settings.subtasks);
    listed.sort_by_key(|(_, own)| own.index);
    let mut subtasks = Vec::new();
    for (name, own) in listed {
        let lines = [&settings.global_validators, &settings.subtask_sensitive_validators, &own.validators];
        let checks =
            lines.into_iter().flatten().map(|line| input_check(loader, &line.replace("{subtask}", name)));
        let checks = checks.collect::<Result<Vec<_>>>()?;
        let mut cases = tests.remove(name).unwrap_or_default();
        for case in &mut cases {
            case.input_checks = checks.clone();
            case.is_sample = name == "samples";
        }
        subtasks.push(Subtask { cases, ..Subtask::new(name, Rule::Least(own.score)) });
    }
    Ok(subtasks)
}

/// A validator is named by its file, which its arguments follow.
fn input_check(loader: &mut Loader, line: &str) -> Result<InputCheck> {
    let mut words = words_of(line, loader.at(SUBTASKS))?.into_iter();
    let name = words.next().unwrap_or_default();
    let folder = loader.at("validator");
    let validator =
        is_plain_name(&name).then(|| loader.program_in(&folder, &[without_ending(&name)])).flatten();
    let validator = validator.ok_or_else(|| Error::file(&folder, format!("it has no validator `{name}`")))?;
    Ok((loader.program(Role::InputValidator, validator), words.collect()))
}

fn generated(loader: &mut Loader, is_output_only: bool) -> Result<BTreeMap<String, Vec<Case>>> {
    let file = loader.at("gen/data");
    if !file.is_file() && loader.at("gen/data.py").is_file() {
        return Err(Error::file(
            file,
            "no such file; a list of tests that gen/data.py prints is not supported, so save it here",
        ));
    }
    let text = Text::new(&file, read_text(&file)?);
    let [header, footer] =
        ["gen/input.header", "gen/input.footer"].map(|name| loader.at(name).text().unwrap_or_default());
    let mut reader = Reader {
        loader,
        frame: Arc::new(Frame { header, footer, ..Frame::default() }),
        is_output_only,
        sets: BTreeMap::new(),
        current: None,
        subtasks_so_far: 0,
        tests_so_far: 0,
        tests_in_set: 0,
    };
    let mut count = 0;
    for (line, number) in text.text.lines().zip(1..) {
        let words = words_of(line, format!("{file}:{number}"))?;
        if let Some((command, arguments)) = words.split_first() {
            count += reader.line(command, arguments, &|cause| text.error_on(Some(number), cause))?;
            check_count(count, &file)?;
        }
    }
    Ok(reader.sets.into_iter().map(|(name, set)| (name, set.cases)).collect())
}

impl Reader<'_> {
    /// Gives the number of tests that the line adds to its set.
    fn line(
        &mut self,
        command: &str,
        arguments: &[String],
        fault: &dyn Fn(String) -> Error,
    ) -> Result<usize> {
        if let ("@subtask" | "@testset", [name, ..]) = (command, arguments) {
            let is_subtask = command == "@subtask";
            self.current = Some((
                name.clone(),
                if is_subtask { self.subtasks_so_far.to_string() } else { name.clone() },
            ));
            self.subtasks_so_far += usize::from(is_subtask);
            self.tests_in_set = 0;
            self.sets.entry(name.clone()).or_insert_with(|| Subtask::new(name, Rule::PassFail));
            return Ok(0);
        }
        let (set, prefix) =
            self.current.clone().ok_or_else(|| fault("this comes before the first @subtask".into()))?;
        let mut cases = Vec::new();
        if command == "@include" {
            for name in arguments {
                let included =
                    self.sets.get(name).ok_or_else(|| fault(format!("there is no earlier set `{name}`")))?;
                cases.push(included.cases.clone());
            }
        } else {
            let input = self
                .input(command, arguments)?
                .ok_or_else(|| fault(format!("there is no generator `{command}`")))?;
            cases.push(vec![self.case(&prefix, input)]);
        }
        let set = self.sets.get_mut(&set).expect("it was added when it began");
        let before = set.cases.len();
        match &mut cases[..] {
            [only] if command != "@include" => set.cases.append(only),
            included => included.iter().for_each(|cases| set.include(cases)),
        }
        Ok(set.cases.len() - before)
    }

    fn input(&mut self, command: &str, arguments: &[String]) -> Result<Option<InputSource>> {
        Ok(Some(match (command, arguments) {
            ("manual", [path]) => InputSource::File(self.loader.file(&format!("gen/manual/{path}"))?),
            ("copy", [path]) => InputSource::File(self.loader.file(&format!("gen/{path}"))?),
            _ if !is_plain_name(command) => return Ok(None),
            _ => match self.loader.program_in(&self.loader.at("gen"), &[command, without_ending(command)]) {
                Some(generator) => self.loader.generated(generator, arguments.to_vec()),
                None => return Ok(None),
            },
        }))
    }

    fn case(&mut self, prefix: &str, input: InputSource) -> Case {
        self.tests_so_far += 1;
        self.tests_in_set += 1;
        let name = match self.is_output_only {
            true => format!("{:02}", self.tests_so_far),
            false => format!("{prefix}-{:02}", self.tests_in_set),
        };
        let files = TestFiles {
            frame: Some(Arc::clone(&self.frame)),
            output_names: stored::output_names(&name, self.is_output_only),
            ..TestFiles::new(input, AnswerSource::Reference)
        };
        Case::new(&name, files)
    }
}
